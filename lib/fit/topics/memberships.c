#include "fit/topics/memberships.h"

#include "base/best.h"
#include "fit/topics/company.h"

#include <math.h>

/* What is known of one word and one name. */
enum {
    ONE,
    NEAREST, /* the two cosines of similarity.h */
    BROAD,
    CROWDING, /* the mean of those that many words reach: how densely words lie round these seeds */
    SENTENCES, /* the topic's share of the word's sentences, by the other words' cosines */
    ADJACENT,  /* its share of the words next to the word, by the first estimate */
    RIVALRY,   /* how much the word's sentences speak of any named topic, against the average */
    FREQUENCY, /* the log of the word's uses in a thousand */
    SIGNS
};

/* The weights of a first estimate and of the last. Each set comes from one regression on labelled
 * sentences of two domains: with five seeds and with names alone, with one to eight topics, and
 * with and without outside vectors. */
static const float FIRST[SIGNS] = {-3.22F, 2.34F, 2.09F, -6.72F, 15.4F};
static const float LAST[SIGNS] = {-2.71F, 2.83F, 2.48F, -4.83F, 3.7F, 4.82F, -1.33F, -0.135F};

/* A word votes for the topics by the softmax of its mean cosines times this sharpness, against "no
 * topic" at a fixed cosine. */
static const float VOTE_SHARPNESS = 7, NO_TOPIC_COSINE = 0.7F;
/* In a share, each word also gives this much to no topic, so that a lone named topic does not have
 * every word's company to itself. */
static const float NO_TOPIC_VOTE = 0.15F, NO_TOPIC_MEMBERSHIP = 0.1F;

/* Crowding is the cosine of the frequent word at this rank; in a small vocabulary, at this share.
 */
enum { CROWD_RANK = 50, CROWD_ONE_IN = 10 };

typedef struct {
    size_t words, names;
    const ctrf_vocabulary *vocabulary;
    ctrf_floats nearest, broad, sentences, adjacent; /* words by names */
    ctrf_floats rivalries;                           /* for each word */
    ctrf_floats crowding;                            /* for each name */
    ctrf_best crowd;
} scorer;

static float mean_cosine(const scorer *s, size_t word, size_t name) {
    return (s->nearest.at[word * s->names + name] + s->broad.at[word * s->names + name]) / 2;
}

static float sum_of(const float *row, size_t count) {
    float total = 0;
    for (size_t j = 0; j < count; j++)
        total += row[j];
    return total;
}

/* Divides each word's row by its sum plus `rest`. */
static void share_out(const scorer *s, float *rows, float rest) {
    for (float *row = rows; row < rows + s->words * s->names; row += s->names) {
        float total = sum_of(row, s->names) + rest;
        for (size_t name = 0; name < s->names; name++)
            row[name] /= total;
    }
}

static void cast_votes(const scorer *s, float *votes) {
    for (size_t word = 0; word < s->words; word++)
        for (size_t name = 0; name < s->names; name++)
            votes[word * s->names + name] =
                expf(VOTE_SHARPNESS * (mean_cosine(s, word, name) - NO_TOPIC_COSINE));
    share_out(s, votes, 1);
}

static ctrf_status_t find_crowding(scorer *s, size_t frequent, ctrf_error_t *error) {
    for (size_t name = 0; name < s->names; name++) {
        s->crowd.list.size = 0;
        s->crowd.full = false;
        s->crowd.most = CTRF_MIN(CROWD_RANK, frequent / CROWD_ONE_IN) + 1;
        for (size_t word = 0; word < frequent; word++)
            CTRF_TRY(ctrf_best_offer(&s->crowd, mean_cosine(s, word, name), word, error));
        ctrf_best_sort(&s->crowd);
        s->crowding.at[name] = (float)s->crowd.list.at[s->crowd.list.size - 1].score;
    }
    return CTRF_OK;
}

static void estimate(const scorer *s, const float weights[SIGNS], float *log_odds) {
    float thousands = (float)ctrf_vocabulary_total(s->vocabulary) / 1000;
    for (size_t word = 0, i = 0; word < s->words; word++) {
        float common = weights[ONE] + weights[RIVALRY] * s->rivalries.at[word] +
                       weights[FREQUENCY] * logf(s->vocabulary->frequencies.at[word] / thousands);
        for (size_t name = 0; name < s->names; name++, i++)
            log_odds[i] =
                common + weights[NEAREST] * s->nearest.at[i] + weights[BROAD] * s->broad.at[i] +
                weights[CROWDING] * s->crowding.at[name] + weights[SENTENCES] * s->sentences.at[i] +
                weights[ADJACENT] * s->adjacent.at[i];
    }
}

/* `values` is scratch until it takes the result. */
static ctrf_status_t weigh_company(scorer *s, ctrf_company company, float *values,
                                   ctrf_error_t *error) {
    size_t names = s->names, cells = s->words * names;
    company.values = values;
    cast_votes(s, values);
    CTRF_TRY(ctrf_company_means(&company, s->sentences.at, error));
    share_out(s, s->sentences.at, NO_TOPIC_VOTE);

    estimate(s, FIRST, values);
    ctrf_log_odds_to_memberships(values, cells);
    float *means = s->adjacent.at;
    CTRF_TRY(ctrf_company_means(&company, means, error));
    float average = sum_of(means + cells, names);
    for (size_t word = 0; word < s->words; word++)
        s->rivalries.at[word] = average > 0 ? sum_of(means + word * names, names) / average : 1;
    company.adjacent = true;
    CTRF_TRY(ctrf_company_means(&company, means, error));
    share_out(s, means, NO_TOPIC_MEMBERSHIP);
    estimate(s, LAST, values);
    return CTRF_OK;
}

static ctrf_status_t measure(scorer *s, ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                             const ctrf_sentence_sample *sample, ctrf_pool *pool,
                             ctrf_error_t *error) {
    size_t cells = s->words * s->names;
    CTRF_TRY(CTRF_RESIZE(s->nearest, cells, error));
    CTRF_TRY(CTRF_RESIZE(s->broad, cells, error));
    CTRF_TRY(CTRF_RESIZE(s->sentences, cells + s->names, error));
    CTRF_TRY(CTRF_ZEROED(s->adjacent, cells + s->names, error));
    CTRF_TRY(CTRF_ZEROED(s->rivalries, s->words, error));
    CTRF_TRY(CTRF_RESIZE(s->crowding, s->names, error));
    CTRF_TRY(ctrf_anchors_widen(anchors, vectors, error));
    CTRF_TRY(ctrf_nearest_cosines(anchors, vectors, pool, s->nearest.at, error));
    CTRF_TRY(ctrf_broad_cosines(anchors, vectors, sample, s->vocabulary, pool, s->broad.at, error));
    return find_crowding(s, ctrf_frequent_words(vectors), error);
}

ctrf_status_t ctrf_membership_log_odds(ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                       const ctrf_sentence_sample *sample,
                                       const ctrf_vocabulary *vocabulary, ctrf_pool *pool,
                                       float *log_odds, ctrf_error_t *error) {
    scorer s = {.words = vectors->words, .names = anchors->names, .vocabulary = vocabulary};
    ctrf_company company = {.sample = sample, .pool = pool, .words = s.words, .width = s.names};
    ctrf_status_t status = measure(&s, anchors, vectors, sample, pool, error);
    if (status == CTRF_OK)
        status = weigh_company(&s, company, log_odds, error);
    CTRF_FREE_ALL(s.nearest.at, s.broad.at, s.sentences.at, s.adjacent.at, s.rivalries.at,
                  s.crowding.at, s.crowd.list.at);
    return status;
}

void ctrf_log_odds_to_memberships(float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = 1 / (1 + expf(-values[i]));
}
