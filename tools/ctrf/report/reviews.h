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
    buffer_t numbers, labels, texts, marks; /* the blocks being filled */
    buffer_t written;                       /* the full ones, as part of the page */
} reviews_t;

/* Appends bytes `start` to `end` of the text, with spaces between own tokens. */
void reviews_put_text(buffer_t *block, const ctrf_result_t *result, size_t row,
                      const report_document_t *document, size_t start, size_t end);

void reviews_add(reviews_t *reviews, const ctrf_result_t *result, size_t row,
                 const report_document_t *document);

/* Writes the last blocks, which may not be full. */
void reviews_finish(reviews_t *reviews);

void reviews_free(reviews_t *reviews);

#endif
