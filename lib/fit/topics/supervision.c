#include "fit/topics/supervision.h"

#include "fit/data/loss.h"
#include "model/model.h"
#include "readout/explainer.h"

#include <math.h>

enum { PASSES = 4 };
static const double COST = 0.05;
/* The prior: shares that never vary are not stretched without end, and the targets are centred. */
static const double LEAST_SQUARES = 1e-3;
static const float CONSTANT_VARIANCE = 0.2F;
/* At feedback 1: the bound on the SVR's duals, and the weight of the response's likelihood. */
static const double MARGIN_FEEDBACK = 18, LIKELIHOOD_FEEDBACK = 9;
/* Errors on training documents shrink towards 0, and the tilt must not grow without end. */
static const double LEAST_VARIANCE = 0.2;

void ctrf_supervision_free(ctrf_supervision *supervision) {
    CTRF_FREE_ALL(supervision->weights.at, supervision->costs.at, supervision->solved.at,
                  supervision->variances.at, supervision->alphas.at, supervision->cells.at,
                  supervision->sums.at);
}

static ctrf_goal goal_of(const ctrf_training_set *set, size_t document, size_t output) {
    const ctrf_targets *targets = &set->targets;
    const ctrf_loss *loss = targets->method == CTRF_METHOD_MARGIN ? ctrf_choose_loss(targets, false)
                                                                  : &ctrf_squared_loss;
    return ctrf_goal_of(loss, targets, document, output);
}

/* A row is the shares less their means, then a constant. All have one prior variance, which gives
 * the average row a length of 1. */
static ctrf_status_t make_rows(ctrf_supervision *supervision, const ctrf_training_set *set,
                               const ctrf_topics *topics, ctrf_sample sample, ctrf_error_t *error) {
    size_t count = topics->count;
    CTRF_TRY(CTRF_RESIZE(supervision->cells, sample.count * (count + 1), error));
    CTRF_TRY(CTRF_RESIZE(supervision->variances, count + 1, error));
    double sums[2] = {0, (double)sample.count};
    ctrf_cell *cell = supervision->cells.at;
    for (size_t i = 0; i < sample.count; i++) {
        for (uint32_t k = 0; k < count; k++) {
            float centred = sample.shares[i * count + k] - topics->shares.at[k];
            sums[0] += centred * centred;
            *cell++ = (ctrf_cell){k, centred};
        }
        *cell++ = (ctrf_cell){(uint32_t)count, 1};
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, sums, 2, error));
    for (size_t k = 0; k < count; k++)
        supervision->variances.at[k] = (float)(1 / (sums[0] / fmax(sums[1], 1) + LEAST_SQUARES));
    supervision->variances.at[count] = CONSTANT_VARIANCE;
    return CTRF_OK;
}

static void solve_pass(ctrf_supervision *supervision, const ctrf_training_set *set,
                       ctrf_sample sample) {
    size_t width = supervision->variances.size, outputs = set->targets.outputs;
    for (size_t i = 0; i < sample.count; i++) {
        ctrf_row row = {.plain = {supervision->cells.at + i * width, width}};
        row.squares = ctrf_cells_squares(row.plain, supervision->variances.at);
        for (size_t output = 0; output < outputs; output++)
            ctrf_dual_step(&row, goal_of(set, sample.documents[i], output),
                           COST * set->targets.weights.at[sample.documents[i]], set->cluster->size,
                           supervision->variances.at, supervision->solved.at + output * width,
                           &supervision->alphas.at[i * outputs + output]);
    }
}

/* For each output: documents, targets, squared targets and squared errors. */
static ctrf_status_t sum_errors(ctrf_supervision *supervision, const ctrf_training_set *set,
                                size_t topics, ctrf_sample sample, ctrf_error_t *error) {
    size_t outputs = set->targets.outputs;
    CTRF_TRY(CTRF_ZEROED(supervision->sums, 4 * outputs, error));
    for (size_t i = 0; i < sample.count; i++) {
        for (size_t output = 0; output < outputs; output++) {
            double target = ctrf_target(&set->targets, sample.documents[i], output);
            if (isnan(target))
                continue;
            double miss = target - ctrf_weigh(supervision->weights.at + output * topics,
                                              sample.shares + i * topics, topics);
            double *sums = supervision->sums.at + 4 * output;
            double weight = set->targets.weights.at[sample.documents[i]];
            sums[0] += weight;
            sums[1] += weight * target;
            sums[2] += weight * target * target;
            sums[3] += weight * miss * miss;
        }
    }
    return CTRF_CLUSTER_SUM(set->cluster, supervision->sums.at, supervision->sums.size, error);
}

ctrf_status_t ctrf_supervision_fit(ctrf_supervision *supervision, const ctrf_training_set *set,
                                   const ctrf_topics *topics, ctrf_sample sample,
                                   ctrf_error_t *error) {
    size_t count = topics->count, outputs = set->targets.outputs;
    CTRF_TRY(make_rows(supervision, set, topics, sample, error));
    CTRF_TRY(CTRF_ZEROED(supervision->solved, outputs * (count + 1), error));
    CTRF_TRY(CTRF_ZEROED(supervision->alphas, sample.count * outputs, error));
    CTRF_TRY(CTRF_RESIZE(supervision->weights, outputs * count, error));
    CTRF_TRY(CTRF_RESIZE(supervision->costs, outputs, error));
    for (size_t pass = 0; pass < PASSES; pass++) {
        solve_pass(supervision, set, sample);
        CTRF_TRY(ctrf_average_over_ranks(set->cluster, &supervision->solved, error));
        CTRF_TRY(ctrf_pool_report(set->pool, error));
    }
    for (size_t output = 0; output < outputs; output++) {
        const float *solved = supervision->solved.at + output * (count + 1);
        double intercept = solved[count] - ctrf_weigh(solved, topics->shares.at, count);
        for (size_t k = 0; k < count; k++)
            supervision->weights.at[output * count + k] = (float)(solved[k] + intercept);
    }

    CTRF_TRY(sum_errors(supervision, set, count, sample, error));
    for (size_t output = 0; output < outputs; output++) {
        const double *sums = supervision->sums.at + 4 * output;
        double variance = fmax(sums[3] / fmax(sums[0], 1), LEAST_VARIANCE);
        supervision->costs.at[output] =
            set->settings->feedback * (set->targets.method == CTRF_METHOD_MARGIN
                                           ? MARGIN_FEEDBACK
                                           : LIKELIHOOD_FEEDBACK / variance);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_supervision_score(ctrf_supervision *supervision, const ctrf_training_set *set,
                                     size_t topics, ctrf_sample sample, double *score,
                                     ctrf_error_t *error) {
    CTRF_TRY(sum_errors(supervision, set, topics, sample, error));
    double errors = 0, spread = 0;
    for (const double *sums = supervision->sums.at;
         sums < supervision->sums.at + supervision->sums.size; sums += 4) {
        spread += sums[2] - sums[1] * sums[1] / fmax(sums[0], 1);
        errors += sums[3];
    }
    *score = spread > 0 ? 1 - errors / spread : 0;
    return CTRF_OK;
}

bool ctrf_supervision_tilt(const ctrf_supervision *supervision, const ctrf_training_set *set,
                           size_t document, const ctrf_posterior *posterior, float *tilt) {
    size_t count = posterior->topics->count, sites = posterior->forest.node_of.size;
    bool tilted = false;
    memset(tilt, 0, posterior->topics->stride * sizeof *tilt);
    for (size_t output = 0; sites && output < supervision->costs.size; output++) {
        const float *eta = supervision->weights.at + output * count;
        double score = ctrf_weigh(eta, posterior->shares, count), spread = 0;
        for (size_t k = 0; k < count; k++)
            spread += posterior->shares[k] * (eta[k] - score) * (eta[k] - score);
        /* To first order the tilt moves the score by its dual times the variance of the score. */
        double dual =
            ctrf_dual_optimum(goal_of(set, document, output),
                              supervision->costs.at[output] * set->targets.weights.at[document],
                              score, spread / (double)sites, 0);
        for (size_t k = 0; k < count; k++)
            tilt[k] += (float)(dual * (eta[k] - score) / (double)sites);
        tilted |= dual != 0;
    }
    return tilted;
}
