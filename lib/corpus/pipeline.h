/* From a document in any form to its tokens and feature values, under settings that a model keeps.
 */
#ifndef CTRF_CORPUS_PIPELINE_H
#define CTRF_CORPUS_PIPELINE_H

#include "base/options.h"
#include "corpus/corpus.h"
#include "text/english.h"

typedef struct {
    ctrf_options_t *options; /* every kept option is given, and built-in lists are written out */
    ctrf_bytes tagger;
    ctrf_strings stop_words, denying_words, contrast_words;
    ctrf_english *english; /* NULL without english_features */
} ctrf_pipeline;

/* Fixes the options and tables from `options`; those not given there come from `inherited`, if that
 * is not NULL. Then opens the pipeline. */
ctrf_status_t ctrf_pipeline_create(ctrf_pipeline *pipeline, const ctrf_options_t *options,
                                   const ctrf_options_t *inherited, ctrf_error_t *error);

/* Builds the rest from `options` and `tagger`. */
ctrf_status_t ctrf_pipeline_open(ctrf_pipeline *pipeline, ctrf_error_t *error);
void ctrf_pipeline_free(ctrf_pipeline *pipeline);

typedef struct {
    const char *name;
    int32_t kind;
    const float *values;
    const char *given_name; /* of a category that was respelled; else NULL */
} ctrf_feature_values;

/* Reusable. All zeros is empty. */
typedef struct {
    ctrf_tokens tokens;
    CTRF_VECTOR(ctrf_feature_values) features;
    ctrf_ids marks;
    ctrf_floats english_values;
} ctrf_annotation;

void ctrf_annotation_free(ctrf_annotation *annotation);

static inline int32_t ctrf_english_kind(size_t bit) {
    return bit < CTRF_ENGLISH_FIRST_LINK ? CTRF_FEATURE_TOKEN : CTRF_FEATURE_LINK;
}

/* The tokens alone. */
ctrf_status_t ctrf_find_tokens(const ctrf_pipeline *pipeline, const ctrf_corpus_t *corpus,
                               size_t number, ctrf_tokens *tokens, ctrf_error_t *error);

ctrf_status_t ctrf_annotate(const ctrf_pipeline *pipeline, const ctrf_corpus_t *corpus,
                            size_t document, ctrf_annotation *annotation, ctrf_error_t *error);

/* The value of a link from token `from` to a later token `to`, over the ones dropped between them:
 * that of the weakest link on the way. */
static inline float ctrf_joined_link(const float *values, size_t from, size_t to) {
    float weakest = values[from];
    for (size_t i = from + 1; i < to; i++)
        weakest = __builtin_fabsf(values[i]) < __builtin_fabsf(weakest) ? values[i] : weakest;
    return weakest;
}

#endif
