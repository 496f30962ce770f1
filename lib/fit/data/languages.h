/* Which function words a training set has. Each document's language is told from its own function
 * words, and a word joins a list if most of its uses are in documents of a language that lists it.
 * So "son" is a stop word among French reviews, and a topic word among English ones. */
#ifndef CTRF_FIT_DATA_LANGUAGES_H
#define CTRF_FIT_DATA_LANGUAGES_H

#include "base/cluster.h"
#include "corpus/pipeline.h"

/* For each kind of list, the languages that have the word on it. */
typedef struct {
    uint64_t languages[CTRF_LIST_KINDS], any;
    bool latin;
} ctrf_listing;

typedef struct {
    ctrf_languages languages;
    uint64_t latin;     /* the languages in the Latin script */
    ctrf_strings words; /* of all lists */
    CTRF_VECTOR(ctrf_listing) listings;
    size_t workers, stride;
    ctrf_doubles counts; /* `stride` for each worker; whole numbers, so sums are exact */

    /* Set by ctrf_language_counts_finish. */
    uint32_t main;   /* the language of most documents, or CTRF_NONE */
    bool recognised; /* most documents are in a language that has lists */
} ctrf_language_counts;

/* `counts` starts as zeros, and must be freed even after a failure. */
ctrf_status_t ctrf_language_counts_open(ctrf_language_counts *counts, size_t workers,
                                        ctrf_error_t *error);
void ctrf_language_counts_free(ctrf_language_counts *counts);
void ctrf_language_counts_clear(ctrf_language_counts *counts);

void ctrf_language_counts_add(ctrf_language_counts *counts, size_t worker,
                              const ctrf_tokens *document);

/* Sums the counts of all workers and ranks. */
ctrf_status_t ctrf_language_counts_finish(ctrf_language_counts *counts, ctrf_cluster *cluster,
                                          ctrf_error_t *error);

/* Rewrites those of the pipeline's lists that are built in. An update passes the words of its base
 * as `settled`: their weights were fitted under the old lists, so only other words are added. */
ctrf_status_t ctrf_choose_lists(const ctrf_language_counts *counts, const ctrf_strings *settled,
                                ctrf_pipeline *pipeline, ctrf_error_t *error);

#endif
