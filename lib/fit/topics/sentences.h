/* A sample of the training sentences, as lists of topic words: what word vectors and named topics
 * are learned from. */
#ifndef CTRF_FIT_TOPICS_SENTENCES_H
#define CTRF_FIT_TOPICS_SENTENCES_H

#include "base/cluster.h"
#include "corpus/record.h"

/* The words in a full sample, over all ranks. More did not improve the named topics. */
enum { CTRF_SAMPLE_WORDS = 1 << 20 };

/* All zeros is empty; free(words.at) releases it. */
typedef struct {
    ctrf_ids words; /* each sentence's, then CTRF_NONE */
} ctrf_sentence_sample;

/* Whether this rank has its part of a full sample. */
static inline bool ctrf_sentence_sample_is_full(const ctrf_sentence_sample *sample,
                                                const ctrf_cluster *cluster) {
    return sample->words.size * cluster->size >= CTRF_SAMPLE_WORDS;
}

/* Adds a document's sentences. A document without links may be a bag of words, so its words are
 * dealt at random into sentences of a usual length. */
ctrf_status_t ctrf_sentence_sample_add(ctrf_sentence_sample *sample, const ctrf_record *record,
                                       size_t topic_words, ctrf_error_t *error);

/* Gives every rank the sentences of all. */
ctrf_status_t ctrf_sentence_sample_gather(ctrf_sentence_sample *sample, ctrf_cluster *cluster,
                                          ctrf_error_t *error);

#endif
