#include "fit/update/residuals.h"

#include "fit/readout/calibrate.h"

#include <math.h>

/* A response's cost is this share of its ratio of signal to noise, within these R^2. */
static const double SIGNAL_SHARE = 0.35, LEAST_R2 = 0.02, MOST_R2 = 0.9;
/* The prior variance of a class's logit, and the typical p (1 - p). */
static const double LOGIT_VARIANCE = 2, CLASS_CURVATURE = 0.2;
/* A prediction that has saturated counts as at least this share as steep as a typical one, or one
 * confident mistake would ask for a step without end. */
static const double LEAST_STEEPNESS = 0.3;
/* Half the span of final scores over which a link's steepness is taken: typically, and locally. */
static const double TYPICAL_SPAN = 1.5, LOCAL_SPAN = 0.25;
/* The most by which a fair batch is taken to differ from its predictions on average: in deviations
 * of the response, or in a score that is a logit. */
static const double FAIR_DEVIATIONS = 0.15, FAIR_LOGIT = 0.3;

double ctrf_typical_cost(const ctrf_model_t *base) {
    if (base->readout.task == CTRF_TASK_CLASSES)
        return LOGIT_VARIANCE * CLASS_CURVATURE;
    double r2 = CTRF_CLAMP(1 - base->training.penalty.loss, LEAST_R2, MOST_R2);
    return SIGNAL_SHARE * r2 / (1 - r2);
}

static double steepness(const ctrf_readout *readout, size_t output, double score, double span) {
    return (ctrf_readout_link(readout, output, score + span) -
            ctrf_readout_link(readout, output, score - span)) /
           (2 * span);
}

static void step_responses(const ctrf_readout *readout, const float *row,
                           ctrf_working_response *working, size_t stride) {
    size_t outputs = readout->outputs.size;
    for (size_t i = 0; i < outputs; i++) {
        const ctrf_output *scale = &readout->outputs.at[i];
        double score = scale->slope * row[i] + scale->shift;
        double typical = steepness(readout, i, scale->intercept, TYPICAL_SPAN);
        double local = fmax(steepness(readout, i, score, LOCAL_SPAN), LEAST_STEEPNESS * typical);
        double residual = scale->mean + scale->deviation * row[outputs + i] -
                          ctrf_readout_link(readout, i, score);
        /* A flat link has nothing to learn by. */
        if (!isnan(residual) && typical > 1e-6 * scale->deviation)
            working[i * stride] = (ctrf_working_response){
                (float)(residual / (local * scale->slope)), (float)(local / typical)};
    }
}

static void step_classes(const ctrf_readout *readout, const float *row,
                         ctrf_working_response *working, size_t stride) {
    size_t classes = readout->outputs.size;
    double p[CTRF_MAX_OUTPUTS] = {0};
    for (size_t c = 0; c < classes; c++)
        p[c] = readout->outputs.at[c].slope * row[c] + readout->outputs.at[c].shift;
    ctrf_softmax(p, classes, p);
    for (size_t c = 0; !isnan(row[classes]) && c < classes; c++) {
        double local = fmax(p[c] * (1 - p[c]), LEAST_STEEPNESS * CLASS_CURVATURE);
        double residual = (row[classes] == (float)c) - p[c];
        working[c * stride] =
            (ctrf_working_response){(float)(residual / (local * readout->outputs.at[c].slope)),
                                    (float)(local / CLASS_CURVATURE)};
    }
}

/* The steps lose their mean, wholly if it is twice what a fair sample's could be. A batch of
 * complaints would otherwise make every one of its words a complaint. */
static ctrf_status_t level(const ctrf_training_set *set, const ctrf_output *scale,
                           ctrf_working_response *working, ctrf_error_t *error) {
    double sums[2] = {0, 0};
    for (size_t d = 0; d < set->documents; d++) {
        sums[0] += working[d].cost;
        sums[1] += (double)working[d].cost * working[d].target;
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, sums, 2, error));
    bool linear = set->targets.task == CTRF_TASK_REGRESSION && !set->settings->bounded;
    double most = (linear ? FAIR_DEVIATIONS * scale->deviation : FAIR_LOGIT) / scale->slope;
    double mean = sums[0] > 0 ? sums[1] / sums[0] : 0;
    double lost = mean * CTRF_CLAMP(fabs(mean) / most - 1, 0, 1);
    for (size_t d = 0; d < set->documents; d++)
        working[d].target -= (float)lost;
    return CTRF_OK;
}

ctrf_status_t ctrf_find_working_responses(const ctrf_training_set *set, const ctrf_model_t *base,
                                          const float *rows, ctrf_working_responses *working,
                                          ctrf_error_t *error) {
    const ctrf_readout *readout = &base->readout;
    size_t documents = set->documents, width = ctrf_trial_width(&set->targets);
    CTRF_TRY(CTRF_ZEROED(*working, readout->outputs.size * documents, error));
    for (size_t d = 0; d < documents; d++)
        (readout->task == CTRF_TASK_CLASSES ? step_classes : step_responses)(
            readout, rows + d * width, working->at + d, documents);
    float cost = (float)ctrf_typical_cost(base);
    for (size_t output = 0; output < readout->outputs.size; output++) {
        ctrf_working_response *own = working->at + output * documents;
        for (size_t d = 0; d < documents; d++)
            own[d].cost *= cost * set->targets.weights.at[d];
        CTRF_TRY(level(set, &readout->outputs.at[output], own, error));
        for (size_t d = 0; d < documents; d++)
            own[d].target += rows[d * width + output];
    }
    return CTRF_OK;
}
