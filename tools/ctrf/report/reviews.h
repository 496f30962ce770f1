/* Every review's text and numbers, in blocks that the page unpacks as it needs them. page/data.js
 * reads what this writes. */
#ifndef CTRF_COMMAND_REPORT_REVIEWS_H
#define CTRF_COMMAND_REPORT_REVIEWS_H

#include "report/block.h"

#include <ctrf/ctrf.h>

/* What the input says of one document. Strings are UTF-8, and last only for the call. */
typedef struct report_document {
    const char *text; /* the bytes that the result's spans index; may hold NUL */
    size_t length;
    /* Own tokens are laid end to end in `text`, so the page puts a space between their spans. */
    int own_tokens;
    const double *responses; /* one for each output, NaN if missing; NULL unless a regression */
    const char *label;       /* the true class, or NULL */
    const char *group;       /* the value in the column to compare by, or NULL */
    const char *id;          /* or NULL */
    const char *time;        /* as it was written, or NULL */
} report_document_t;

/* Reviews to a block: showing one review unpacks its whole block. */
enum { REVIEWS_PER_BLOCK = 256 };

/* Starts zeroed but for the model. */
typedef struct reviews {
    const ctrf_model_t *model;
    size_t count;
    buffer_t numbers, labels; /* one block each, of all reviews */
    buffer_t texts, marks;    /* the blocks being filled */
    buffer_t written;         /* their full ones, as part of the page */
} reviews_t;

/* `result` has mentions, and detail at "tokens". */
void reviews_add(reviews_t *reviews, const ctrf_result_t *result, size_t row,
                 const report_document_t *document);

/* A review is explained for every response, or for the one class that was predicted. */
size_t reviews_explained_outputs(const reviews_t *reviews);

/* Of a class these are numbers; a true class that the model lacks has the one after its last. */
enum { OUTCOME_TRUTH, OUTCOME_PREDICTION, OUTCOME_PROBABILITY, OUTCOME_FIELDS };

/* These read a review's numbers back, until it is finished. */
const float *reviews_shares(const reviews_t *reviews, size_t row);
const float *reviews_outcome(const reviews_t *reviews, size_t row, size_t explained);

/* Adds the numbers and labels to `overview`, and the last texts and marks to `written`. */
void reviews_finish(reviews_t *reviews, buffer_t *overview);

void reviews_free(reviews_t *reviews);

#endif
