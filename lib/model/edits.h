/* The user's new names for topics, and which are merged or hidden. They change how a model and its
 * results are shown, and none of its parameters. */
#ifndef CTRF_MODEL_EDITS_H
#define CTRF_MODEL_EDITS_H

#include "base/archive.h"

typedef struct {
    char name[CTRF_MAX_NAME_BYTES + 1]; /* "" keeps the topic's own */
    uint32_t target;                    /* itself, or a topic that is merged into no other */
    uint8_t hidden;
} ctrf_topic_edit;

/* All zeros is no edit. */
typedef struct {
    CTRF_VECTOR(ctrf_topic_edit) topics;
    ctrf_floats shares, effects; /* derived: the model's, with merged topics added up */
} ctrf_edits;

void ctrf_edits_free(ctrf_edits *edits);
void ctrf_edits_transfer(ctrf_archive *archive, ctrf_edits *edits);

/* Checks a model's edits and builds what follows from them, once the rest of it is final. */
ctrf_status_t ctrf_edits_open(ctrf_model_t *model, ctrf_error_t *error);

/* Gives a model that has just been fitted the edits of its start, which may be NULL. */
ctrf_status_t ctrf_edits_inherit(ctrf_model_t *model, const ctrf_model_t *start,
                                 ctrf_error_t *error);

/* Adds each merged topic's value to its target's, in `rows` rows of K. */
void ctrf_merge_floats(const ctrf_edits *edits, float *values, size_t rows);
void ctrf_merge_doubles(const ctrf_edits *edits, double *values, size_t rows);

#endif
