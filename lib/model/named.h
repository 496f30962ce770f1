/* Named topics: what each word says for each of them, and the emissions that follow.
 *
 * A word's membership m, from 0 to 1, is how surely the word speaks of the topic. With M the word's
 * greatest membership, its lift for the topic is
 *
 *     (exp(sharpness M) - 1) sqrt(m / M),
 *
 * and the topic's own part of the word is that times the word's share of the corpus. The first
 * factor takes the word from the free topics. The second is gentle, so that the named topics share
 * a sentence by all of its words. EM never moves this. */
#ifndef CTRF_MODEL_NAMED_H
#define CTRF_MODEL_NAMED_H

#include "base/memory.h"

/* All zeros is none, as in a model of 0.1.0, whose seeds only named its first topics. */
typedef struct {
    ctrf_ids topics;         /* the topic that has each name */
    ctrf_floats memberships; /* words by names */
    float sharpness;
    uint8_t taught; /* by examples or a file of vectors, which a later fit may lack */
} ctrf_named_topics;

void ctrf_named_free(ctrf_named_topics *named);
ctrf_status_t ctrf_named_copy(ctrf_named_topics *to, const ctrf_named_topics *from,
                              ctrf_error_t *error);

/* Whether they can have come from a fit with these numbers of names, topics and words. */
bool ctrf_named_are_sound(const ctrf_named_topics *named, size_t names, size_t topics,
                          size_t words);

/* The number of a topic's name, or CTRF_NONE for a free topic. */
static inline uint32_t ctrf_name_of_topic(const ctrf_named_topics *named, size_t topic) {
    for (uint32_t name = 0; name < named->topics.size; name++)
        if (named->topics.at[name] == topic)
            return name;
    return CTRF_NONE;
}

static inline const float *ctrf_memberships_of(const ctrf_named_topics *named, size_t word) {
    return named->memberships.at + word * named->topics.size;
}

/* Writes each name's lift, if `lifts` is not NULL, and returns the word's free
 * part: how much of it the named topics leave to the others, from 0 to 1. */
float ctrf_free_part(const ctrf_named_topics *named, size_t word, float *lifts);

/* How surely a stretch of `words` topic words mentions a named topic, if their memberships add up
 * to `evidence`: the log of the odds. A longer stretch needs more evidence, but not in proportion.
 */
float ctrf_mention_log_odds(float evidence, size_t words);

/* The inverse: the evidence that gives these log odds. */
float ctrf_mention_evidence(float log_odds, size_t words);

/* The power of the evidence in those odds, and the evidence that any stretch has. */
#define CTRF_EVIDENCE_POWER 1.5F
#define CTRF_LEAST_EVIDENCE 1e-3F

#endif
