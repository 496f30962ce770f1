/* Every review's text and numbers, in blocks that the page unpacks as it needs them. page/data.js
 * reads what this writes. */
#ifndef CTRF_COMMAND_REPORT_REVIEWS_H
#define CTRF_COMMAND_REPORT_REVIEWS_H

#include "report/block.h"
#include "report/report.h"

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

/* Appends bytes `start` to `end` of the text, with spaces between own tokens. */
void reviews_put_text(buffer_t *block, const ctrf_result_t *result, size_t row,
                      const report_document_t *document, size_t start, size_t end);

void reviews_add(reviews_t *reviews, const ctrf_result_t *result, size_t row,
                 const report_document_t *document);

/* Adds the numbers and labels to `overview`, and the last texts and marks to `written`. */
void reviews_finish(reviews_t *reviews, buffer_t *overview);

void reviews_free(reviews_t *reviews);

#endif
