/* Cuts a document into clauses, and sums what each says of the topics.
 *
 * A clause ends at a pause, before a contrast word, and where the chain moves from one telling word
 * to a telling word of another topic: there it ends before the last stop words between the two, as
 * in "great pasta | and slow service". */
#ifndef CTRF_INFER_CLAUSES_H
#define CTRF_INFER_CLAUSES_H

#include "infer/posterior.h"
#include "model/model.h"

/* A longer sentence is taken in parts, which bounds the work on each. */
enum { CTRF_MOST_CLAUSES = 32 };

/* What parts a clause from the one before, from the weakest to the strongest. */
typedef enum { CTRF_BREAK_TOPIC, CTRF_BREAK_PAUSE, CTRF_BREAK_CONTRAST } ctrf_break;

typedef struct {
    uint32_t first, end; /* tokens, without a closing pause */
    uint32_t words;      /* topic words */
    ctrf_break opening;
    uint32_t free_topic; /* that of its most telling word in a free topic, or CTRF_NONE */
    float free_evidence;
} ctrf_clause;

/* The topic that the chain gives a site, and the site's evidence for it. */
typedef struct {
    uint32_t topic;
    float evidence;
} ctrf_site_reading;

/* Reusable. All zeros is empty. */
typedef struct {
    const ctrf_model_t *model;
    const ctrf_tokens *tokens;
    const ctrf_record *record;
    const ctrf_posterior *posterior;
    uint32_t token, site; /* the next ones */
    ctrf_floats shares;   /* a row: the topics' mean shares */
    CTRF_VECTOR(ctrf_site_reading) readings;

    /* The sentence in hand. */
    size_t count;
    ctrf_clause list[CTRF_MOST_CLAUSES];
    ctrf_floats evidence; /* clauses by names: sums of the words' memberships */
} ctrf_clauses;

void ctrf_clauses_free(ctrf_clauses *clauses);

/* Takes up a document whose posterior has been solved. */
ctrf_status_t ctrf_clauses_begin(ctrf_clauses *clauses, const ctrf_model_t *model,
                                 const ctrf_tokens *tokens, const ctrf_record *record,
                                 const ctrf_posterior *posterior, ctrf_error_t *error);

/* Takes the next sentence; false if there is none. */
bool ctrf_clauses_next(ctrf_clauses *clauses);

#endif
