/* A corpus's responses, labels and weights. */
#include "corpus/corpus.h"
#include "platform/float_mode.h"

#include <math.h>

/* Squares and sums of responses and weights stay far from overflow, also in floats. */
static const double LARGEST_RESPONSE = 1e15;

ctrf_status_t ctrf_corpus_check_range(const ctrf_corpus_t *corpus, size_t first, size_t count,
                                      ctrf_error_t *error) {
    if (first > corpus->documents.size || count > corpus->documents.size - first)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "%zu documents from number %zu on were named, and the corpus has %zu",
                         count, first, corpus->documents.size);
    return CTRF_OK;
}

/* Refuses a name that would be one output too many, or of the other kind. */
static ctrf_status_t check_output(const ctrf_strings *names, const ctrf_strings *other_kind,
                                  const char *name, ctrf_error_t *error) {
    if (ctrf_strings_size(other_kind))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "a corpus has responses or labels, not both");
    if (ctrf_strings_size(names) == CTRF_MAX_OUTPUTS &&
        ctrf_strings_find(names, name, strlen(name)) == CTRF_NONE)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT,
                         "'%.100s' is past the limit of %d responses or classes", name,
                         CTRF_MAX_OUTPUTS);
    return CTRF_OK;
}

ctrf_status_t ctrf_corpus_set_responses(ctrf_corpus_t *corpus, const char *name, size_t first,
                                        const double *values, size_t count, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_REQUIRE(name, error);
    if (count)
        CTRF_REQUIRE(values, error);
    CTRF_OWN_FLOAT_MODE(host);
    CTRF_TRY(ctrf_corpus_check_range(corpus, first, count, error));
    CTRF_TRY(check_output(&corpus->response_names, &corpus->labels, name, error));
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i]) > LARGEST_RESPONSE)
            return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                             "document %zu: response '%.100s' is %g, and must lie within %g of 0",
                             first + i, name, values[i], LARGEST_RESPONSE);

    size_t known = ctrf_strings_size(&corpus->response_names);
    size_t response = ctrf_strings_find(&corpus->response_names, name, strlen(name));
    response = CTRF_MIN(response, known);
    if (response == corpus->responses.size)
        CTRF_TRY(CTRF_PUSH(corpus->responses, (ctrf_doubles){0}, error));
    ctrf_doubles *column = &corpus->responses.at[response];
    CTRF_TRY(CTRF_RESERVE(*column, first + count, error));
    CTRF_TRY(ctrf_strings_add(&corpus->response_names, name, strlen(name), NULL, error));
    while (column->size < first + count)
        column->at[column->size++] = NAN;
    ctrf_copy(column->at + first, values, count * sizeof *values);
    return CTRF_OK;
}

ctrf_status_t ctrf_corpus_set_label(ctrf_corpus_t *corpus, size_t document, const char *label,
                                    ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_REQUIRE(label, error);
    CTRF_TRY(ctrf_corpus_check_range(corpus, document, 1, error));
    CTRF_TRY(ctrf_in_document(check_output(&corpus->labels, &corpus->response_names, label, error),
                              document, error));
    return ctrf_strings_add(&corpus->labels, label, strlen(label),
                            &corpus->documents.at[document].label, error);
}

ctrf_status_t ctrf_corpus_set_weights(ctrf_corpus_t *corpus, size_t first, const double *weights,
                                      size_t count, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    if (count)
        CTRF_REQUIRE(weights, error);
    CTRF_OWN_FLOAT_MODE(host);
    CTRF_TRY(ctrf_corpus_check_range(corpus, first, count, error));
    for (size_t i = 0; i < count; i++)
        if (!(weights[i] >= 0 && weights[i] <= LARGEST_RESPONSE))
            return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                             "document %zu: its weight is %g, and must lie from 0 to %g", first + i,
                             weights[i], LARGEST_RESPONSE);
    for (size_t i = 0; i < count; i++)
        corpus->documents.at[first + i].weight = (float)weights[i];
    return CTRF_OK;
}

double ctrf_corpus_response(const ctrf_corpus_t *corpus, size_t response, size_t document) {
    const ctrf_doubles *column = &corpus->responses.at[response];
    return document < column->size ? column->at[document] : NAN;
}
