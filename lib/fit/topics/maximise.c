#include "fit/topics/maximise.h"

#include "fit/topics/gaussians.h"

#include <math.h>

/* While sharpening, a word moves as if it were this much more frequent, so that rare words cannot
 * learn their few documents' responses by heart. */
static const float STEADYING_COUNT = 100;
/* A hurried hyperprior's sums forget as much in one batch as the others do in this many. */
static const double HURRY = 4;

static const double LEAST_TOPIC_COUNT = 1e-3; /* keeps an empty topic's share above 0 */

/* A sharpening step at most halves or doubles a count, and lets one near 0 grow by this. */
static const float LEAST_ROOM = 0.1F;
/* Of a sharpening step on a feature's means, which are exponents. The share of an average topic's
 * words steadies rare features. */
static const double STEADYING_SHARE = 0.0005, LEAST_DAMPING = 0.33, DENSITY_DAMPING = 330;
static const double LONGEST_STEP = 0.5, LARGEST_MEAN = 8;

/* A word's anchors count as this many of its uses, and for at least this share of them. */
static const float LEAST_PULL = 0.5F, ANCHOR_COUNT = 10;

typedef struct {
    ctrf_statistics *statistics;
    float keep, add;
} blending;

/* Shares a part of a word's count in the free topics out again, by its anchors. */
static void draw_to_anchors(const ctrf_statistics *s, size_t word, float *restrict counts) {
    size_t count = s->topics->count;
    const float *anchors = s->anchors.at + word * count;
    const uint32_t *names = s->topics->names.at;
    float frequency = s->set->vocabulary->frequencies.at[word], total = 0, anchored = 0;
    float pull = LEAST_PULL + (1 - LEAST_PULL) * ANCHOR_COUNT / (ANCHOR_COUNT + frequency);
    for (size_t k = 0; k < count; k++) {
        total += names[k] == CTRF_NONE ? counts[k] : 0;
        anchored += anchors[k];
    }
    for (size_t k = 0; k < count; k++)
        counts[k] +=
            pull * (total * anchors[k] - (names[k] == CTRF_NONE ? anchored * counts[k] : 0));
}

/* Blends the batch into the running counts of some words, and sums those by topic. A topic gets
 * only the part of a word that it, and not the background, explains. */
static ctrf_status_t blend_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    const blending *job = context;
    ctrf_statistics *s = job->statistics;
    const ctrf_topics *topics = s->topics;
    size_t count = topics->count, each = ctrf_words_per_task(topics);
    float totals[CTRF_MAX_TOPICS], keep = job->keep, add = job->add;
    memset(totals, 0, count * sizeof *totals);
    for (size_t word = task * each; word < ctrf_task_end(task, topics->words, each); word++) {
        float *restrict counts = s->counts.at + word * count;
        const float *batch = s->batch_counts.at + word * count;
        const float *emissions = topics->emissions.at + word * topics->stride;
        float shared = topics->background.at[word];
        if (s->sharpening) {
            float frequency = s->set->vocabulary->frequencies.at[word];
            float rate = add * frequency / (frequency + STEADYING_COUNT);
            for (size_t k = 0; k < count; k++)
                counts[k] += CTRF_CLAMP(rate * batch[k], -counts[k] / 2, counts[k] + LEAST_ROOM);
        } else {
            float own[CTRF_MAX_TOPICS];
            for (size_t k = 0; k < count; k++)
                own[k] = add * batch[k] * (emissions[k] - shared) / emissions[k];
            if (s->anchors.size)
                draw_to_anchors(s, word, own);
            for (size_t k = 0; k < count; k++)
                counts[k] = keep * counts[k] + own[k];
        }
        for (size_t k = 0; k < count; k++)
            totals[k] += counts[k];
    }
    for (size_t k = 0; k < count; k++)
        s->totals.at[(task + 1) * count + k] = totals[k];
    return CTRF_OK;
}

static ctrf_status_t normalise_task(void *context, size_t task, size_t worker,
                                    ctrf_error_t *error) {
    (void)worker;
    (void)error;
    ctrf_statistics *s = context;
    ctrf_topics *topics = s->topics;
    size_t count = topics->count, each = ctrf_words_per_task(topics);
    size_t end = ctrf_task_end(task, topics->words, each);
    /* A topic's pseudo-count follows its size: a fixed one would starve the small topics. */
    float scales[CTRF_MAX_TOPICS], smoothing[CTRF_MAX_TOPICS];
    for (size_t k = 0; k < count; k++) {
        smoothing[k] = (float)(s->set->settings->smoothing * topics->own_share *
                               topics->shares.at[k] * (double)count);
        scales[k] = (float)(1 / (s->totals.at[k] + smoothing[k] * (double)topics->words));
    }
    for (size_t word = task * each; word < end; word++) {
        float *restrict probabilities = topics->probabilities.at + word * count;
        const float *counts = s->counts.at + word * count;
        for (size_t k = 0; k < count; k++)
            probabilities[k] = topics->names.at[k] == CTRF_NONE
                                   ? (counts[k] + smoothing[k]) * scales[k]
                                   : probabilities[k];
    }
    ctrf_topics_derive_words(topics, task * each, end);
    return CTRF_OK;
}

static ctrf_status_t update_words(ctrf_statistics *s, double keep, double add,
                                  ctrf_error_t *error) {
    ctrf_topics *topics = s->topics;
    size_t count = topics->count, tasks = ctrf_word_tasks(topics);
    CTRF_TRY(ctrf_pool_run(s->set->pool, tasks, blend_task, &(blending){s, (float)keep, (float)add},
                           error));
    memset(s->totals.at, 0, count * sizeof(double));
    for (size_t task = 1; task <= tasks; task++)
        for (size_t k = 0; k < count; k++)
            s->totals.at[k] += s->totals.at[task * count + k];
    double total = 0;
    for (size_t k = 0; k < count; k++)
        total += s->totals.at[k] = fmax(s->totals.at[k], 0);
    for (size_t k = 0; k < count; k++)
        topics->shares.at[k] = (float)((s->totals.at[k] + LEAST_TOPIC_COUNT) /
                                       (total + LEAST_TOPIC_COUNT * (double)count));
    return ctrf_pool_run(s->set->pool, tasks, normalise_task, s, error);
}

ctrf_status_t ctrf_maximise_words(ctrf_statistics *s, ctrf_error_t *error) {
    return update_words(s, 1, 0, error);
}

ctrf_status_t ctrf_statistics_blend(ctrf_statistics *s, double rate, ctrf_error_t *error) {
    double words = s->batch_sums.at[CTRF_SUM_WORDS];
    if (words == 0)
        return CTRF_OK;
    for (size_t m = 0; m < s->hyperpriors.size; m++) {
        double own = s->hyperpriors.at[m].hurried ? 1 - pow(1 - rate, HURRY) : rate;
        double add = own * s->words / words;
        size_t end = m + 1 < s->hyperpriors.size ? s->hyperpriors.at[m + 1].offset : s->sums.size;
        for (size_t i = s->hyperpriors.at[m].offset; i < end; i++)
            s->sums.at[i] = (1 - own) * s->sums.at[i] + add * s->batch_sums.at[i];
    }
    CTRF_TRY(update_words(s, 1 - rate, rate * s->words / words, error));
    return ctrf_maximise_priors(s, error);
}

static void sharpen_means(ctrf_statistics *s, size_t feature, double rate) {
    size_t count = s->topics->count;
    const double *sums = s->batch_sums.at + s->hyperpriors.at[feature].offset;
    const double *pulls = sums + 1, *sizes = pulls + count;
    float *means = s->topics->means.at + feature * count;
    double steadying = STEADYING_SHARE * s->batch_sums.at[CTRF_SUM_WORDS] / (double)count + 1;
    /* A feature on many tokens moves all of them at once, and so needs a shorter step. */
    double density = 0;
    for (size_t k = 0; k < count; k++)
        density += sizes[k] / s->batch_sums.at[CTRF_SUM_WORDS];
    for (size_t k = 0; k < count; k++) {
        double step =
            rate * pulls[k] / (sizes[k] + steadying) / (LEAST_DAMPING + DENSITY_DAMPING * density);
        means[k] = (float)CTRF_CLAMP(means[k] + CTRF_CLAMP(step, -LONGEST_STEP, LONGEST_STEP),
                                     -LARGEST_MEAN, LARGEST_MEAN);
    }
    ctrf_topics_derive_prior(s->topics, feature);
}

ctrf_status_t ctrf_statistics_sharpen(ctrf_statistics *s, double rate, ctrf_error_t *error) {
    if (s->batch_sums.at[CTRF_SUM_WORDS] == 0)
        return CTRF_OK;
    for (size_t m = 1; m < s->hyperpriors.size; m++)
        if (s->set->vocabulary->features.at[m].kind != CTRF_FEATURE_LINK)
            sharpen_means(s, m, rate);
    return update_words(s, 1, rate * s->words / s->batch_sums.at[CTRF_SUM_WORDS], error);
}
