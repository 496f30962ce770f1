#include "fit/update/topics.h"

#include "fit/topics/em.h"
#include "fit/topics/start.h"

#include <math.h>

/* A new word starts only faintly, since one pass has to place it. */
static const double NEW_WORD_SHARE = 0.25;

static ctrf_status_t run(ctrf_em *em, const ctrf_model_t *base, ctrf_em_outcome *outcome,
                         ctrf_error_t *error) {
    em->statistics.settled = &base->topics;
    CTRF_TRY(ctrf_start_from_model(&em->statistics, base, NEW_WORD_SHARE, error));
    CTRF_TRY(ctrf_em_score(em, &outcome->objective, error));
    double old_words = ctrf_vocabulary_total(&base->vocabulary);
    double new_words = fmax(em->statistics.words - old_words, 0);
    return ctrf_em_average(em, SIZE_MAX, old_words,
                           new_words / (double)ctrf_em_averaging_batches(em, SIZE_MAX), error);
}

ctrf_status_t ctrf_update_topics(const ctrf_training_set *set, ctrf_em_plan plan,
                                 ctrf_topics *topics, ctrf_em_outcome *outcome,
                                 ctrf_error_t *error) {
    ctrf_pool_stage(set->pool, "learning topics", plan.from, plan.from);
    *outcome = (ctrf_em_outcome){.rounds = 1};
    ctrf_em em;
    ctrf_status_t status =
        ctrf_em_open(&em, set, &plan.guides->named, plan.start->topics.count, topics, error);
    if (status == CTRF_OK)
        status = run(&em, plan.start, outcome, error);
    ctrf_em_free(&em);
    return status;
}
