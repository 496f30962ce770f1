#include "fit/topics/run.h"

#include "fit/topics/sharpening.h"
#include "fit/topics/start.h"
#include "infer/completion.h"

#include <math.h>

enum { CLOSING_DOCUMENTS = 32768, SHARES_DOCUMENTS = 1024 };
/* At this pace a document's own counts have all but faded when it comes round again, so it cannot
 * hold its words in whatever topics they first fell into. */
static const double LEARNING_PACE = 2.5;
/* With feedback EM stops sooner, since topics that have set hard are harder to sharpen. */
static const double FEEDBACK_TOLERANCE = 8;
static const double TYPICAL_ROUNDS = 12.5; /* for progress reports */

/* The held-out documents' log-likelihood for each word, by document completion. */
static ctrf_status_t complete(const ctrf_training_set *set, const ctrf_topics *topics,
                              double *score, ctrf_error_t *error) {
    ctrf_completion all = {0};
    for (size_t document = 0; document < set->held_out; document++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(set, document, 0, &record, error));
        CTRF_TRY(ctrf_complete(&set->workers[0].posterior, topics, set->vocabulary->frequencies.at,
                               set->settings->evaluations, &record, &all, error));
        CTRF_TRY(ctrf_pool_report(set->pool, error));
    }
    double sums[2] = {all.log_likelihood, all.words};
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, sums, 2, error));
    *score = sums[0] / fmax(sums[1], 1);
    return CTRF_OK;
}

static ctrf_status_t run_rounds(ctrf_em *em, ctrf_em_plan *plan, bool settled,
                                ctrf_em_outcome *outcome, ctrf_error_t *error) {
    const ctrf_training_set *set = em->set;
    bool feedback = ctrf_has_feedback(set);
    double best = -INFINITY,
           tolerance = set->settings->tolerance * (feedback ? FEEDBACK_TOLERANCE : 1);
    size_t patience = settled || feedback ? 1 : 2;
    if (settled)
        CTRF_TRY(ctrf_em_score(em, &best, error));
    outcome->stop_reason = CTRF_STOP_MAX_ROUNDS;
    for (size_t stalled = 0; outcome->rounds < set->settings->max_rounds;) {
        double done =
            plan->to - (plan->to - plan->from) * exp(-(double)outcome->rounds++ / TYPICAL_ROUNDS);
        ctrf_pool_stage(set->pool, "learning topics", done, done);
        CTRF_TRY(ctrf_em_train(em, CTRF_EM_LEARNING, LEARNING_PACE, error));
        CTRF_TRY(ctrf_em_score(em, &outcome->objective, error));
        CTRF_TRY(ctrf_checkpoint(&plan->checkpoints, set, em->statistics.topics, outcome->rounds,
                                 error));
        stalled = outcome->objective > best + tolerance ? 0 : stalled + 1;
        best = fmax(best, outcome->objective);
        if (stalled == patience) {
            outcome->stop_reason = CTRF_STOP_CONVERGED;
            break;
        }
    }
    return CTRF_OK;
}

/* Anchors move counts from the topics that the documents chose, so the counts' totals are not the
 * documents' shares. A sample gives them. */
static ctrf_status_t take_mean_shares(ctrf_em *em, ctrf_error_t *error) {
    CTRF_TRY(ctrf_em_infer_as_new(em, SHARES_DOCUMENTS, error));
    ctrf_topics *topics = em->statistics.topics;
    double sums[CTRF_MAX_TOPICS + 1] = {0};
    for (size_t i = 0; i < em->documents.size; i++)
        for (size_t k = 0; k < topics->count; k++)
            sums[k] += em->shares.at[i * topics->count + k];
    sums[topics->count] = (double)em->documents.size;
    CTRF_TRY(CTRF_CLUSTER_SUM(em->set->cluster, sums, topics->count + 1, error));
    for (size_t k = 0; k < topics->count; k++)
        topics->shares.at[k] = (float)(sums[k] / sums[topics->count]);
    return CTRF_OK;
}

static ctrf_status_t run(ctrf_em *em, ctrf_em_plan *plan, ctrf_em_outcome *outcome,
                         ctrf_error_t *error) {
    const ctrf_training_set *set = em->set;
    const ctrf_model_t *start = plan->start;
    bool resumed = start && start->training.stop_reason == CTRF_STOP_CHECKPOINT,
         settled = start && !resumed;
    *outcome = (ctrf_em_outcome){
        .rounds = resumed ? CTRF_MIN(start->training.rounds, set->settings->max_rounds - 1) : 0};
    CTRF_TRY(start ? ctrf_start_from_model(&em->statistics, start, 1, error)
                   : ctrf_start_afresh(&em->statistics, plan->guides, error));
    CTRF_TRY(ctrf_em_keep_visits(em, error));
    CTRF_TRY(run_rounds(em, plan, settled, outcome, error));
    if (!set->settings->topics)
        CTRF_TRY(complete(set, em->statistics.topics, &outcome->completion, error));
    CTRF_TRY(ctrf_em_average(em, settled ? CTRF_ROUND_DOCUMENTS : CLOSING_DOCUMENTS, 1, 1, error));
    if (em->statistics.anchors.size)
        CTRF_TRY(take_mean_shares(em, error));
    ctrf_pool_stage(set->pool, "sharpening topics", 0, plan->to);
    return ctrf_has_feedback(set) && set->all_held_out
               ? ctrf_sharpen(em, &outcome->objective, error)
               : CTRF_OK;
}

ctrf_status_t ctrf_run_em(const ctrf_training_set *set, ctrf_em_plan plan, size_t count,
                          ctrf_topics *topics, ctrf_em_outcome *outcome, ctrf_error_t *error) {
    ctrf_em em;
    ctrf_status_t status = ctrf_em_open(&em, set, &plan.guides->named, count, topics, error);
    if (status == CTRF_OK)
        status = run(&em, &plan, outcome, error);
    ctrf_em_free(&em);
    return status;
}
