/* Reads word vectors in word2vec's text form: a word and its numbers on each line, after an
 * optional line with the count of words and of dimensions. GloVe and fastText write it too. */
#ifndef CTRF_VECTORS_WORD2VEC_H
#define CTRF_VECTORS_WORD2VEC_H

#include "base/pool.h"
#include "base/strings.h"
#include "text/rules.h"

enum { CTRF_MAX_VECTOR_DIMENSIONS = 2048 };

/* Set the first four fields, zero the rest, and free(rows.at) afterwards. */
typedef struct {
    const ctrf_strings *words; /* in their normal form */
    size_t count;              /* only the first so many words are wanted */
    ctrf_text_rules rules;
    ctrf_pool *pool; /* through which a long read is cancelled; may be NULL */

    size_t dimensions;
    ctrf_floats rows; /* one for each wanted word; zeros if the file lacks it */
} ctrf_word2vec;

/* Of several entries with one normal form, the first counts: such files list common words first.
 * Memory does not grow with the file. */
ctrf_status_t ctrf_word2vec_read(ctrf_word2vec *vectors, const char *path, ctrf_error_t *error);

#endif
