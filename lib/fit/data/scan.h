/* The second pass of a fit: counting words, and summing up features and responses. */
#ifndef CTRF_FIT_DATA_SCAN_H
#define CTRF_FIT_DATA_SCAN_H

#include "corpus/pipeline.h"
#include "corpus/tally.h"
#include "fit/data/moments.h"
#include "fit/data/source.h"
#include "fit/data/text_scan.h"

/* A word's counters: its occurrences, and those before punctuation or the end of a sentence. */
enum { CTRF_OCCURRENCES, CTRF_CLOSINGS, CTRF_WORD_COUNTERS };

/* A distribution for each of some names. */
typedef struct {
    ctrf_strings names;
    CTRF_VECTOR(ctrf_distribution) list;
} ctrf_distributions;

/* All zeros is empty. */
typedef struct {
    size_t documents; /* on this rank */
    ctrf_tally words;
    ctrf_text_scan text;
    ctrf_distributions features; /* each name follows a digit for its kind */
    ctrf_distributions responses, labels;

    /* Of all ranks, once shared. */
    size_t all_documents, mean_tokens;
} ctrf_scan;

/* Leaves it empty. */
void ctrf_scan_free(ctrf_scan *scan);

/* Replaces `scan` by one of this rank's documents. */
ctrf_status_t ctrf_scan_documents(ctrf_scan *scan, ctrf_source *source,
                                  const ctrf_pipeline *pipeline, ctrf_error_t *error);

/* Makes it one of all ranks' documents. */
ctrf_status_t ctrf_scan_share(ctrf_scan *scan, const ctrf_source *source, ctrf_error_t *error);

/* Gives the pipeline the dictionary and the lists that suit the documents of a shared scan, and
 * counts the words again if that changes their tokens. An update passes its base model's pipeline
 * and words; other fits pass NULL. */
ctrf_status_t ctrf_scan_settle_text(ctrf_scan *scan, ctrf_source *source, ctrf_pipeline *pipeline,
                                    const ctrf_pipeline *base, const ctrf_strings *base_words,
                                    ctrf_error_t *error);

#endif
