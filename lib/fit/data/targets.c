#include "fit/data/targets.h"

#include <math.h>

float ctrf_mean_target(const ctrf_targets *targets, size_t document) {
    float sum = 0, count = 0;
    for (size_t i = 0; targets->task == CTRF_TASK_REGRESSION && i < targets->width; i++) {
        float target = targets->values.at[document * targets->width + i];
        sum += isnan(target) ? 0 : target;
        count += isnan(target) ? 0 : 1;
    }
    return count > 0 ? sum / count : NAN;
}

double ctrf_place_in_range(const float ends[2], double target) {
    /* The ends of a scale count as probabilities this far from 0 and 1, which scores can reach. */
    const double MARGIN = 0.1;
    return MARGIN + (1 - 2 * MARGIN) * (target - ends[0]) / (ends[1] - ends[0]);
}
