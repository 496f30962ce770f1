/* Synthetic reviews whose topics and ratings are known. Review n is always the same, so a range of
 * numbers names a corpus: train on 0 to 399, say, and test from PLANTED_TEST on.
 *
 * Each sentence is about one topic. Word j of topic k is spelt "t<k>w<j>", and "the" is strewn
 * between. Some sentences hold an opinion, "superb" or "dreadful". The rating rises with the shares
 * of the later topics (60% of its variance) and with the opinions (30%); the rest is noise. */
#ifndef CTRF_TESTS_SUPPORT_PLANTED_H
#define CTRF_TESTS_SUPPORT_PLANTED_H

#include "base/random.h"
#include "support/shortcuts.h"

enum {
    PLANTED_TOPICS = 4,
    PLANTED_WORDS = 40, /* in each topic */
    PLANTED_TEST = 1000000,
    REVIEW_TOKENS = 256
};

typedef struct {
    size_t count;
    char bytes[REVIEW_TOKENS * 16];
    size_t offsets[REVIEW_TOKENS + 1];
    uint8_t sentence_starts[REVIEW_TOKENS];
    int topics[REVIEW_TOKENS]; /* of each token's sentence */
    double shares[PLANTED_TOPICS];
    double rating; /* 1 to 5 */
} review;

/* One form, joined by | to any responses. */
enum {
    AS_TEXT = 0,
    AS_TOKENS = 1,
    AS_COUNTS = 2,
    RATED = 4,     /* the response "rating" */
    ASPECT = 8,    /* the response "aspect", missing from every third review */
    LABELLED = 16, /* the class "low", "middle" or "high", by the rating */
};

void planted_review(size_t number, review *made);
/* Follows the share of topic 1, from 10 to 20. */
double planted_aspect(const review *made);
const char *planted_label(const review *made);

/* For reviews of a test's own design. */
void append_token(review *made, const char *word, bool opens_sentence, int topic);
void append_planted_word(review *made, int topic, unsigned word, bool opens_sentence);
double random_normal(ctrf_random *random);

/* These three only return a status, so that callbacks and threads may use them. */
ctrf_status_t add_review(ctrf_corpus_t *corpus, const review *made, int form, ctrf_error_t *error);
ctrf_status_t add_planted(ctrf_corpus_t *corpus, size_t first, size_t count, int form,
                          ctrf_error_t *error);
ctrf_status_t set_newest_response(ctrf_corpus_t *corpus, const char *name, double value,
                                  ctrf_error_t *error);

ctrf_corpus_t *planted_corpus(size_t first, size_t count, int form);

/* The planted topic of a word, or -1. */
int planted_topic_of(const char *word);

/* Writes the model's topic that gives the most probability to each planted topic's words. Returns
 * the least share of such a topic's ten top words that are the planted topic's own, opinions aside,
 * or 0 if two planted topics have the same match. */
double match_planted_topics(const ctrf_model_t *model, size_t matches[PLANTED_TOPICS]);

#endif
