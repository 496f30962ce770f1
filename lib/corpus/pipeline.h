/* From a document in any form to its tokens and feature values, under settings that a model keeps.
 */
#ifndef CTRF_CORPUS_PIPELINE_H
#define CTRF_CORPUS_PIPELINE_H

#include "base/archive.h"
#include "base/options.h"
#include "corpus/corpus.h"
#include "text/english.h"
#include "text/languages.h"

typedef struct {
    /* Saved with a model. */
    ctrf_options_t *options; /* every kept option is given, and built-in lists are written out */
    ctrf_bytes tagger;
    uint32_t builtin_lists; /* a bit for each kind of list that follows the documents' languages */
    uint8_t dotless_i;
    ctrf_dictionary dictionary;

    ctrf_text_rules rules;
    ctrf_strings stop_words, denying_words, denying_words_after, contrast_words;
    ctrf_english *english; /* NULL without english_features */
} ctrf_pipeline;

/* Fixes the options and tables from `options`; those not given there come from `inherited`, if that
 * is not NULL. Then opens the pipeline. Its dictionary is empty until a fit has seen documents. */
ctrf_status_t ctrf_pipeline_create(ctrf_pipeline *pipeline, const ctrf_options_t *options,
                                   const ctrf_pipeline *inherited, ctrf_error_t *error);

/* All that is saved but the options. */
void ctrf_pipeline_transfer(ctrf_archive *archive, ctrf_pipeline *pipeline);

/* Builds the rest from what is saved, or builds it again after a change. */
ctrf_status_t ctrf_pipeline_open(ctrf_pipeline *pipeline, ctrf_error_t *error);
void ctrf_pipeline_free(ctrf_pipeline *pipeline);

ctrf_text_rules ctrf_rules_of(const ctrf_settings *settings);

/* By ctrf_list_kind: each list's option, its text and its words. */
extern const char *const ctrf_list_keys[CTRF_LIST_KINDS];
const char *ctrf_pipeline_list_text(const ctrf_pipeline *pipeline, size_t kind);
const ctrf_strings *ctrf_pipeline_list(const ctrf_pipeline *pipeline, size_t kind);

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
