#include "fit/topics/memberships.h"

#include "base/best.h"

#include <math.h>

/* From one regression on labelled sentences of two domains: with five seeds and with names alone,
 * with one to eight topics, and with and without outside vectors. */
static const float BASE = -3.66F, NEAREST = 4.56F, BROAD = 1.42F, CONTEXT = 11.5F, CROWDING = 6.96F;

/* A word votes for the topics by the softmax of its mean cosines times this sharpness, against "no
 * topic" at a fixed cosine. */
static const float VOTE_SHARPNESS = 7, NO_TOPIC_COSINE = 0.7F;
/* A word's context starts as this many average words, and each of its words also gives this much to
 * no topic, so that a lone named topic does not have every context to itself. */
static const float AVERAGE_WORDS = 20, NO_TOPIC_VOTE = 0.15F;

/* Crowding is the cosine of the frequent word at this rank; in a small vocabulary, at this share.
 */
enum { CROWD_RANK = 50, CROWD_ONE_IN = 10 };

typedef struct {
    size_t words, names;
    float *nearest;
    ctrf_floats broad, votes;
    ctrf_floats contexts,
        companions;            /* for each word: the votes of those beside it, and their number */
    ctrf_floats sum, crowding; /* a value for each name */
    ctrf_doubles average;
    ctrf_best crowd;
} scorer;

static void cast_votes(scorer *s) {
    for (size_t first = 0; first < s->words * s->names; first += s->names) {
        float *votes = s->votes.at + first, total = 1;
        for (size_t name = 0; name < s->names; name++) {
            float cosine = (s->nearest[first + name] + s->broad.at[first + name]) / 2;
            total += votes[name] = expf(VOTE_SHARPNESS * (cosine - NO_TOPIC_COSINE));
        }
        for (size_t name = 0; name < s->names; name++)
            votes[name] /= total;
    }
}

/* Gives each word of a sentence the votes of the others. */
static void count_sentence(scorer *s, const uint32_t *words, size_t count) {
    size_t names = s->names;
    float *restrict sum = memset(s->sum.at, 0, names * sizeof *sum);
    for (size_t i = 0; i < count; i++)
        for (size_t name = 0; words[i] < s->words && name < names; name++)
            sum[name] += s->votes.at[words[i] * names + name];
    for (size_t i = 0; i < count; i++) {
        if (words[i] >= s->words)
            continue;
        float *restrict context = s->contexts.at + words[i] * names;
        const float *own = s->votes.at + words[i] * names;
        for (size_t name = 0; name < names; name++)
            context[name] += sum[name] - own[name];
        s->companions.at[words[i]] += (float)(count - 1);
    }
}

static ctrf_status_t count_contexts(scorer *s, const ctrf_ids *sample, ctrf_pool *pool,
                                    ctrf_error_t *error) {
    enum { SENTENCES_PER_REPORT = 1024 };
    for (size_t first = 0, end = 0, sentences = 0; end < sample->size; end++) {
        if (sample->at[end] != CTRF_NONE)
            continue;
        count_sentence(s, sample->at + first, end - first);
        first = end + 1;
        if (++sentences % SENTENCES_PER_REPORT == 0)
            CTRF_TRY(ctrf_pool_report(pool, error));
    }
    return CTRF_OK;
}

/* From sums of votes to each topic's share. */
static void smooth_contexts(scorer *s) {
    double all = 1;
    for (size_t word = 0; word < s->words; word++) {
        all += s->companions.at[word];
        for (size_t name = 0; name < s->names; name++)
            s->average.at[name] += s->contexts.at[word * s->names + name];
    }
    for (size_t word = 0; word < s->words; word++) {
        float *context = s->contexts.at + word * s->names;
        float total = NO_TOPIC_VOTE * (s->companions.at[word] + AVERAGE_WORDS);
        for (size_t name = 0; name < s->names; name++)
            total += context[name] += AVERAGE_WORDS * (float)(s->average.at[name] / all);
        for (size_t name = 0; name < s->names; name++)
            context[name] /= total;
    }
}

static ctrf_status_t find_crowding(scorer *s, size_t frequent, ctrf_error_t *error) {
    for (size_t name = 0; name < s->names; name++) {
        s->crowd.list.size = 0;
        s->crowd.full = false;
        s->crowd.most = CTRF_MIN(CROWD_RANK, frequent / CROWD_ONE_IN) + 1;
        for (size_t word = 0; word < frequent; word++)
            CTRF_TRY(ctrf_best_offer(&s->crowd, s->nearest[word * s->names + name], word, error));
        ctrf_best_sort(&s->crowd);
        s->crowding.at[name] = (float)s->crowd.list.at[s->crowd.list.size - 1].score;
    }
    return CTRF_OK;
}

static ctrf_status_t allocate(scorer *s, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(s->broad, s->words * s->names, error));
    CTRF_TRY(CTRF_RESIZE(s->votes, s->words * s->names, error));
    CTRF_TRY(CTRF_ZEROED(s->contexts, s->words * s->names, error));
    CTRF_TRY(CTRF_ZEROED(s->companions, s->words, error));
    CTRF_TRY(CTRF_RESIZE(s->sum, s->names, error));
    CTRF_TRY(CTRF_RESIZE(s->crowding, s->names, error));
    return CTRF_ZEROED(s->average, s->names, error);
}

static ctrf_status_t score(scorer *s, ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                           const ctrf_sentence_sample *sample, const ctrf_vocabulary *vocabulary,
                           ctrf_pool *pool, ctrf_error_t *error) {
    CTRF_TRY(allocate(s, error));
    CTRF_TRY(ctrf_anchors_widen(anchors, vectors, error));
    CTRF_TRY(ctrf_nearest_cosines(anchors, vectors, pool, s->nearest, error));
    CTRF_TRY(ctrf_broad_cosines(anchors, vectors, sample, vocabulary, pool, s->broad.at, error));
    cast_votes(s);
    CTRF_TRY(count_contexts(s, &sample->words, pool, error));
    smooth_contexts(s);
    CTRF_TRY(find_crowding(s, ctrf_frequent_words(vectors), error));
    for (size_t i = 0; i < s->words * s->names; i++)
        s->nearest[i] = BASE + NEAREST * s->nearest[i] + BROAD * s->broad.at[i] +
                        CONTEXT * s->contexts.at[i] - CROWDING * s->crowding.at[i % s->names];
    return CTRF_OK;
}

ctrf_status_t ctrf_membership_log_odds(ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                       const ctrf_sentence_sample *sample,
                                       const ctrf_vocabulary *vocabulary, ctrf_pool *pool,
                                       float *log_odds, ctrf_error_t *error) {
    scorer s = {.words = vectors->words, .names = anchors->names};
    s.nearest = log_odds;
    ctrf_status_t status = score(&s, anchors, vectors, sample, vocabulary, pool, error);
    CTRF_FREE_ALL(s.broad.at, s.votes.at, s.contexts.at, s.companions.at, s.sum.at, s.crowding.at,
                  s.average.at, s.crowd.list.at);
    return status;
}
