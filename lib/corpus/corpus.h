/* Documents as the caller gave them. */
#ifndef CTRF_CORPUS_CORPUS_H
#define CTRF_CORPUS_CORPUS_H

#include "base/strings.h"

/* The two features that the library adds by itself. */
#define CTRF_DEFAULT_FEATURE "default"
#define CTRF_NEIGHBOUR_FEATURE "neighbour"

typedef struct {
    size_t byte, token, column; /* where its parts begin in the corpus */
    uint32_t bytes, tokens, columns;
    uint32_t label; /* or CTRF_NONE */
    float weight;
    bool raw;
} ctrf_document;

/* One feature's values in one document. */
typedef struct {
    size_t value;
    uint32_t feature;
    uint32_t given_name; /* for a category that was respelled; else CTRF_NONE */
} ctrf_column;

struct ctrf_corpus {
    CTRF_VECTOR(ctrf_document) documents;
    ctrf_bytes bytes;
    ctrf_ids token_ends; /* counted from the document's first byte */
    ctrf_flags sentence_starts;

    ctrf_strings feature_names;
    ctrf_flags feature_kinds;
    CTRF_VECTOR(ctrf_column) columns;
    ctrf_floats values;
    ctrf_strings given_names;         /* of categories, as the caller spelled them */
    ctrf_bytes category_name;         /* scratch */
    CTRF_VECTOR(ctrf_column) pending; /* scratch: the columns that one call is adding */

    ctrf_strings labels, response_names;
    CTRF_VECTOR(ctrf_doubles) responses; /* each may stop short of the last document */

    ctrf_read_fn read; /* NULL unless streamed */
    ctrf_rewind_fn rewind;
    void *user;
};

/* A guess from the bytes, for dividing work. */
static inline size_t ctrf_corpus_mean_tokens(const ctrf_corpus_t *corpus) {
    return corpus->bytes.size / (5 * corpus->documents.size + 1);
}

/* NaN if missing. */
double ctrf_corpus_response(const ctrf_corpus_t *corpus, size_t response, size_t document);

/* Refuses a streamed corpus, on behalf of `function`. */
ctrf_status_t ctrf_corpus_require_held(const ctrf_corpus_t *corpus, const char *function,
                                       ctrf_error_t *error);

/* Checks of a public call's arguments. */
ctrf_status_t ctrf_corpus_check_range(const ctrf_corpus_t *corpus, size_t first, size_t count,
                                      ctrf_error_t *error);
ctrf_status_t ctrf_check_offsets(const char *bytes, const size_t *offsets, size_t count,
                                 ctrf_error_t *error);

/* Moves `*text` past white space, no-break spaces included, and gives the length without any at the
 * end. */
size_t ctrf_trim(const char **text, size_t length);

const char *ctrf_feature_kind_name(int32_t kind);

#endif
