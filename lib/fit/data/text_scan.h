/* What a fit learns about its text before it can count words: the dictionary of scripts without
 * spaces, the languages, and how they fold case. */
#ifndef CTRF_FIT_DATA_TEXT_SCAN_H
#define CTRF_FIT_DATA_TEXT_SCAN_H

#include "corpus/word_breaks.h"
#include "fit/data/languages.h"

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_word_breaker breaker;
    ctrf_tally proposals;
    size_t tokens, documents, dotless; /* the last counts documents that have an "ı" */
} ctrf_text_worker;

typedef struct {
    bool proposing;
    ctrf_text_worker *workers;
    ctrf_tally proposals;
    ctrf_language_counts languages;
} ctrf_text_scan;

/* `scan` starts as zeros, and must be freed even after a failure. */
ctrf_status_t ctrf_text_scan_open(ctrf_text_scan *scan, ctrf_text_rules rules, size_t workers,
                                  ctrf_error_t *error);
void ctrf_text_scan_free(ctrf_text_scan *scan);

ctrf_status_t ctrf_text_scan_add(ctrf_text_scan *scan, size_t worker, const ctrf_tokens *tokens,
                                 bool raw, ctrf_error_t *error);

/* Bounds the memory. Call it after the same documents whatever the number of threads. */
ctrf_status_t ctrf_text_scan_collect(ctrf_text_scan *scan, ctrf_error_t *error);

/* After the first pass: settles how the pipeline makes tokens. If that sets `changed`, the words
 * must be counted again. `base` is the pipeline of the model that is being updated, or NULL. */
ctrf_status_t ctrf_settle_tokens(ctrf_text_scan *scan, ctrf_pipeline *pipeline,
                                 const ctrf_pipeline *base, ctrf_cluster *cluster, bool *changed,
                                 ctrf_error_t *error);

#endif
