/* How far a corpus and a starting model's documents overlap, by the model's sketch. */
#ifndef CTRF_FIT_UPDATE_OVERLAP_H
#define CTRF_FIT_UPDATE_OVERLAP_H

#include "base/cluster.h"
#include "model/sketch.h"

/* What the sketch says of a document. */
enum {
    CTRF_SEEN_EXACTLY = 1, /* it accounts for one entry, with the same responses and features */
    CTRF_SEEN_TEXT = 2     /* its text is that of one earlier document, and not by chance */
};

/* The shares are over all ranks. They leave out stock phrases, which any two files have in common,
 * unless there is little else. All zeros is empty. */
typedef struct {
    double given;    /* the share of the sketch's documents that the corpus has */
    double known;    /* the share of the corpus that the sketch has, where it can tell */
    bool unchanged;  /* the corpus has every one of them, exactly */
    ctrf_flags seen; /* for each of this rank's documents */
} ctrf_overlap;

ctrf_status_t ctrf_measure_overlap(ctrf_cluster *cluster, const ctrf_sketch *sketch,
                                   const ctrf_fingerprint *prints, const ctrf_flags *is_copy,
                                   ctrf_overlap *overlap, ctrf_error_t *error);

#endif
