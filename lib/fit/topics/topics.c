#include "fit/topics/topics.h"

#include "fit/topics/diagnostics.h"

#include <math.h>

/* In nats a word: less than this is not worth reading half as many topics again. */
static const double LEAST_GAIN = 0.01;

/* K topics recur in other samples of reviews once those have about this times K^2 topic words. */
static const double WORDS_PER_SQUARED_TOPIC = 150;
enum { FEWEST_FREE_TOPICS = 2 };

size_t ctrf_supported_topics(const ctrf_training_set *set, size_t named) {
    double supported = sqrt(ctrf_vocabulary_total(set->vocabulary) / WORDS_PER_SQUARED_TOPIC);
    return CTRF_MAX((size_t)supported, named + FEWEST_FREE_TOPICS);
}

/* More topics are taken for as long as they make held-out documents clearly more probable. */
static ctrf_status_t choose_count(const ctrf_training_set *set, ctrf_em_plan plan,
                                  ctrf_topics *chosen, ctrf_em_outcome *outcome,
                                  ctrf_error_t *error) {
    static const size_t counts[] = {3, 5, 8, 12, 20, 30, 45, 70, 100};
    size_t named = plan.guides->named.topics.size, choices = CTRF_LENGTH(counts);
    double best = -INFINITY, share = (plan.to - plan.from) / (double)choices;
    plan.checkpoints.path = ""; /* resuming would fix the number too early */
    for (size_t i = 0, misses = 0; i < choices && misses < 2; i++, plan.from += share) {
        if (counts[i] < named && i + 1 < choices)
            continue;
        ctrf_topics topics = {0};
        ctrf_em_outcome trial;
        plan.to = plan.from + share;
        ctrf_status_t status =
            ctrf_run_em(set, plan, CTRF_MAX(counts[i], named), &topics, &trial, error);
        bool better = status == CTRF_OK && trial.completion > best + LEAST_GAIN;
        misses = better ? 0 : misses + 1;
        if (better) {
            ctrf_topics beaten = *chosen;
            *chosen = topics;
            topics = beaten;
            *outcome = trial;
            best = trial.completion;
        }
        ctrf_topics_free(&topics);
        CTRF_TRY(status);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_fit_topics(const ctrf_training_set *set, ctrf_em_plan plan, ctrf_topics *topics,
                              ctrf_em_outcome *outcome, ctrf_bytes *warning, ctrf_error_t *error) {
    size_t count = plan.start ? plan.start->topics.count : set->settings->topics;
    CTRF_TRY(count ? ctrf_run_em(set, plan, count, topics, outcome, error)
                   : choose_count(set, plan, topics, outcome, error));
    return ctrf_warn_of_collapse(set, topics, warning, error);
}
