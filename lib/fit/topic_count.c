/* Choosing the number of topics: more are taken for as long as they make held-out documents clearly
 * more probable, by document completion. */
#include "fit/fit.h"
#include "infer/completion.h"

#include <math.h>

/* In nats a word: less than this is not worth reading half as many topics again. */
static const double LEAST_GAIN = 0.01;

ctrf_status_t ctrf_fit_completion(ctrf_fit *fit, const ctrf_topics *topics, double *score,
                                  ctrf_error_t *error) {
    ctrf_completion all = {0};
    for (size_t document = 0; document < fit->held_out; document++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fit_fetch(fit, document, 0, &record, error));
        CTRF_TRY(ctrf_complete(&fit->workers[0].posterior, topics,
                               fit->model->vocabulary.frequencies.at, fit->settings->evaluations,
                               &record, &all, error));
        CTRF_TRY(ctrf_pool_report(&fit->pool, error));
    }
    double sums[2] = {all.log_likelihood, all.words};
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, sums, 2, error));
    *score = sums[0] / fmax(sums[1], 1);
    return CTRF_OK;
}

ctrf_status_t ctrf_choose_topic_count(ctrf_fit *fit, ctrf_course *course, ctrf_error_t *error) {
    static const size_t counts[] = {3, 5, 8, 12, 20, 30, 45, 70, 100};
    const ctrf_course whole = *course;
    size_t named = ctrf_strings_size(&fit->model->seeds.names), choices = CTRF_LENGTH(counts);
    double best = -INFINITY, share = (whole.to - whole.from) / (double)choices;
    for (size_t i = 0, misses = 0; i < choices && misses < 2; i++) {
        if (counts[i] < named && i + 1 < choices)
            continue;
        ctrf_topics topics = {0};
        ctrf_course trial = {.from = whole.from + share * (double)i,
                             .to = whole.from + share * (double)(i + 1)};
        ctrf_status_t status = ctrf_run_em(fit, CTRF_MAX(counts[i], named), &topics, &trial, error);
        bool better = status == CTRF_OK && trial.completion > best + LEAST_GAIN;
        misses = better ? 0 : misses + 1;
        if (better) {
            ctrf_topics beaten = fit->model->topics;
            fit->model->topics = topics;
            topics = beaten;
            *course = trial;
            best = trial.completion;
        }
        ctrf_topics_free(&topics);
        CTRF_TRY(status);
    }
    return CTRF_OK;
}
