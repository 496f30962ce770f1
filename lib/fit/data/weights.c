#include "fit/data/weights.h"

#include <math.h>

/* Over the documents that have a response, or that are of a class. */
typedef struct {
    double weight, targets, squares;
} sums;

static ctrf_status_t sum_outputs(const ctrf_training_set *set, sums *totals, ctrf_error_t *error) {
    const ctrf_targets *targets = &set->targets;
    memset(totals, 0, targets->outputs * sizeof *totals);
    for (size_t d = 0; d < set->documents; d++) {
        for (size_t i = 0; i < targets->width; i++) {
            double target = targets->values.at[d * targets->width + i];
            double weight = targets->weights.at[d];
            if (isnan(target))
                continue;
            sums *total = &totals[targets->task == CTRF_TASK_CLASSES ? (size_t)target : i];
            total->weight += weight;
            total->targets += weight * target;
            total->squares += weight * target * target;
        }
    }
    return CTRF_CLUSTER_SUM(set->cluster, &totals->weight,
                            targets->outputs * (sizeof *totals / sizeof(double)), error);
}

/* Sets `even` if all weights on all ranks were 1 already. */
static ctrf_status_t normalise(ctrf_training_set *set, bool *even, ctrf_error_t *error) {
    ctrf_floats *weights = &set->targets.weights;
    double weight = 0, rated = 0, uneven = 0;
    for (size_t d = 0; d < weights->size; d++) {
        bool counts = false;
        for (size_t i = 0; i < set->targets.width; i++)
            counts |= !isnan(set->targets.values.at[d * set->targets.width + i]);
        weight += counts ? weights->at[d] : 0;
        rated += counts;
        uneven += weights->at[d] != 1;
    }
    double totals[] = {weight, rated, uneven};
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, totals, CTRF_LENGTH(totals), error));
    for (size_t d = 0; totals[0] > 0 && d < weights->size; d++)
        weights->at[d] = (float)(weights->at[d] * (totals[1] / totals[0]));
    *even = totals[2] == 0;
    return CTRF_OK;
}

static void standardise(ctrf_targets *targets, size_t output, sums total, ctrf_output *scale) {
    /* Weights that leave a single value would otherwise stretch the rest without end. */
    const double LEAST_VARIANCE = 1e-4;
    double mean = total.targets / total.weight;
    double deviation = sqrt(fmax(total.squares / total.weight - mean * mean, LEAST_VARIANCE));
    scale->mean += scale->deviation * mean;
    scale->deviation *= deviation;
    for (size_t i = output; i < targets->values.size; i += targets->width)
        targets->values.at[i] = (float)((targets->values.at[i] - mean) / deviation);
    for (size_t i = 2 * output; i < 2 * output + 2; i++)
        targets->ends.at[i] = (float)((targets->ends.at[i] - mean) / deviation);
}

ctrf_status_t ctrf_weigh_documents(ctrf_training_set *set, ctrf_readout *readout,
                                   ctrf_error_t *error) {
    ctrf_targets *targets = &set->targets;
    bool classes = targets->task == CTRF_TASK_CLASSES, even;
    sums totals[CTRF_MAX_OUTPUTS];
    if (classes && set->settings->class_weights == CTRF_CLASS_WEIGHTS_BALANCED) {
        CTRF_TRY(sum_outputs(set, totals, error));
        for (size_t d = 0; d < set->documents; d++)
            if (!isnan(targets->values.at[d]))
                targets->weights.at[d] /= (float)totals[(size_t)targets->values.at[d]].weight;
    }
    CTRF_TRY(normalise(set, &even, error));
    if (even || !readout)
        return CTRF_OK;
    CTRF_TRY(sum_outputs(set, totals, error));
    double weight = 0;
    for (size_t output = 0; output < targets->outputs; output++)
        weight += totals[output].weight;
    for (size_t output = 0; output < targets->outputs; output++) {
        if (classes)
            readout->outputs.at[output].mean = totals[output].weight / weight;
        else
            standardise(targets, output, totals[output], &readout->outputs.at[output]);
    }
    return CTRF_OK;
}
