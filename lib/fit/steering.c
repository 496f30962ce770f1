#include "fit/steering.h"

#include <math.h>

enum { PASSES = 4 };
static const double COST = 0.05;
/* At feedback 1: the bound on the SVR's duals, and the weight of the response's likelihood. */
static const double MARGIN_FEEDBACK = 18, LIKELIHOOD_FEEDBACK = 9;
/* Errors on training documents shrink towards 0, and the tilt must not grow without end. */
static const double LEAST_VARIANCE = 0.2;

void ctrf_steering_free(ctrf_steering *steering) {
    CTRF_FREE_ALL(steering->weights.at, steering->costs.at, steering->solved.at,
                  steering->variances.at, steering->alphas.at, steering->cells.at,
                  steering->sums.at);
}

static double dot(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += (double)a[k] * b[k];
    return sum;
}

/* A standardised response, or 1 for the document's class and -1 for the others; NaN if missing. */
static double target_of(const ctrf_fit *fit, size_t document, size_t output) {
    if (fit->model->readout.task == CTRF_TASK_REGRESSION)
        return fit->targets.at[document * fit->responses + output];
    float label = fit->targets.at[document];
    return isnan(label) ? NAN : label == (float)output ? 1 : -1;
}

static ctrf_goal goal_of(const ctrf_fit *fit, size_t document, size_t output) {
    double target = target_of(fit, document, output);
    if (fit->margin || isnan(target))
        return ctrf_fit_goal(fit, document, output, false);
    return (ctrf_goal){CTRF_LOSS_SQUARED, target, target};
}

/* A row is the shares less their means, then a constant. All have one prior variance, which gives
 * the average row a length of 1. */
static ctrf_status_t make_rows(ctrf_steering *steering, ctrf_fit *fit, const ctrf_topics *topics,
                               ctrf_sample sample, ctrf_error_t *error) {
    size_t count = topics->count;
    CTRF_TRY(CTRF_RESIZE(steering->cells, sample.count * (count + 1), error));
    CTRF_TRY(CTRF_RESIZE(steering->variances, count + 1, error));
    double sums[2] = {0, (double)sample.count};
    ctrf_cell *cell = steering->cells.at;
    for (size_t i = 0; i < sample.count; i++) {
        for (uint32_t k = 0; k < count; k++) {
            float centred = sample.shares[i * count + k] - topics->shares.at[k];
            sums[0] += centred * centred;
            *cell++ = (ctrf_cell){k, centred};
        }
        *cell++ = (ctrf_cell){(uint32_t)count, 1};
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, sums, 2, error));
    for (size_t k = 0; k < count; k++)
        steering->variances.at[k] = (float)(1 / (sums[0] / fmax(sums[1], 1) + 1e-3));
    steering->variances.at[count] = 0.2F;
    return CTRF_OK;
}

static void solve_pass(ctrf_steering *steering, const ctrf_fit *fit, ctrf_sample sample) {
    size_t width = steering->variances.size, outputs = fit->model->readout.outputs.size;
    for (size_t i = 0; i < sample.count; i++) {
        ctrf_row row = {.plain = {steering->cells.at + i * width, width}};
        row.squares = ctrf_cells_squares(row.plain, steering->variances.at);
        for (size_t output = 0; output < outputs; output++)
            ctrf_dual_step(&row, goal_of(fit, sample.documents[i], output), COST, fit->cluster.size,
                           steering->variances.at, steering->solved.at + output * width,
                           &steering->alphas.at[i * outputs + output]);
    }
}

/* For each output: documents, targets, squared targets and squared errors. */
static ctrf_status_t sum_errors(ctrf_steering *steering, ctrf_fit *fit, size_t topics,
                                ctrf_sample sample, ctrf_error_t *error) {
    size_t outputs = fit->model->readout.outputs.size;
    CTRF_TRY(CTRF_ZEROED(steering->sums, 4 * outputs, error));
    for (size_t i = 0; i < sample.count; i++) {
        for (size_t output = 0; output < outputs; output++) {
            double target = target_of(fit, sample.documents[i], output);
            if (isnan(target))
                continue;
            double miss = target - dot(steering->weights.at + output * topics,
                                       sample.shares + i * topics, topics);
            double *sums = steering->sums.at + 4 * output;
            sums[0]++;
            sums[1] += target;
            sums[2] += target * target;
            sums[3] += miss * miss;
        }
    }
    return CTRF_CLUSTER_SUM(&fit->cluster, steering->sums.at, steering->sums.size, error);
}

ctrf_status_t ctrf_steering_fit(ctrf_steering *steering, ctrf_fit *fit, const ctrf_topics *topics,
                                ctrf_sample sample, ctrf_error_t *error) {
    size_t count = topics->count, outputs = fit->model->readout.outputs.size;
    CTRF_TRY(make_rows(steering, fit, topics, sample, error));
    CTRF_TRY(CTRF_ZEROED(steering->solved, outputs * (count + 1), error));
    CTRF_TRY(CTRF_ZEROED(steering->alphas, sample.count * outputs, error));
    CTRF_TRY(CTRF_RESIZE(steering->weights, outputs * count, error));
    CTRF_TRY(CTRF_RESIZE(steering->costs, outputs, error));
    for (size_t pass = 0; pass < PASSES; pass++) {
        solve_pass(steering, fit, sample);
        CTRF_TRY(ctrf_fit_average(fit, &steering->solved, error));
        CTRF_TRY(ctrf_pool_report(&fit->pool, error));
    }
    for (size_t output = 0; output < outputs; output++) {
        const float *solved = steering->solved.at + output * (count + 1);
        double intercept = solved[count] - dot(solved, topics->shares.at, count);
        for (size_t k = 0; k < count; k++)
            steering->weights.at[output * count + k] = (float)(solved[k] + intercept);
    }

    CTRF_TRY(sum_errors(steering, fit, count, sample, error));
    for (size_t output = 0; output < outputs; output++) {
        const double *sums = steering->sums.at + 4 * output;
        double variance = fmax(sums[3] / fmax(sums[0], 1), LEAST_VARIANCE);
        steering->costs.at[output] =
            fit->settings->feedback *
            (fit->margin ? MARGIN_FEEDBACK : LIKELIHOOD_FEEDBACK / variance);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_steering_score(ctrf_steering *steering, ctrf_fit *fit, size_t topics,
                                  ctrf_sample sample, double *score, ctrf_error_t *error) {
    CTRF_TRY(sum_errors(steering, fit, topics, sample, error));
    double errors = 0, spread = 0;
    for (const double *sums = steering->sums.at; sums < steering->sums.at + steering->sums.size;
         sums += 4) {
        spread += sums[2] - sums[1] * sums[1] / fmax(sums[0], 1);
        errors += sums[3];
    }
    *score = spread > 0 ? 1 - errors / spread : 0;
    return CTRF_OK;
}

bool ctrf_steering_tilt(const ctrf_steering *steering, const ctrf_fit *fit, size_t document,
                        const ctrf_posterior *posterior, float *tilt) {
    size_t count = posterior->topics->count, sites = posterior->forest.node_of.size;
    bool tilted = false;
    memset(tilt, 0, posterior->topics->stride * sizeof *tilt);
    for (size_t output = 0; sites && output < steering->costs.size; output++) {
        const float *eta = steering->weights.at + output * count;
        double score = dot(eta, posterior->shares, count), spread = 0;
        for (size_t k = 0; k < count; k++)
            spread += posterior->shares[k] * (eta[k] - score) * (eta[k] - score);
        /* To first order the tilt moves the score by its dual times the variance of the score. */
        double dual = ctrf_dual_optimum(goal_of(fit, document, output), steering->costs.at[output],
                                        score, spread / (double)sites, 0);
        for (size_t k = 0; k < count; k++)
            tilt[k] += (float)(dual * (eta[k] - score) / (double)sites);
        tilted |= dual != 0;
    }
    return tilted;
}
