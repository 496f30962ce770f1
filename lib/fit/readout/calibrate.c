#include "fit/readout/calibrate.h"

#include "fit/readout/link.h"

#include <float.h>
#include <math.h>

enum { FEWEST_IN_BIN = 200 };
typedef struct {
    double count, loss, slope, curvature, right;
    double observed[CTRF_MAX_OUTPUTS], expected[CTRF_MAX_OUTPUTS];
} class_sums;

/* The log loss of the softmax of the final scores, with its derivatives in their common slope. */
static void score_classes(ctrf_trial trial, double slope, const double *shifts, class_sums *sums) {
    size_t classes = trial.targets->outputs;
    *sums = (class_sums){0};
    double p[CTRF_MAX_OUTPUTS];
    for (size_t i = 0; i < trial.count; i++) {
        const float *scores = trial.rows + i * ctrf_trial_width(trial.targets);
        if (isnan(scores[classes]))
            continue;
        size_t label = (size_t)scores[classes];
        double weight = scores[classes + 1];
        for (size_t c = 0; c < classes; c++)
            p[c] = slope * scores[c] + shifts[c];
        sums->right += weight * (ctrf_softmax(p, classes, p) == label);
        double mean = 0, square = 0;
        for (size_t c = 0; c < classes; c++) {
            mean += p[c] * scores[c];
            square += p[c] * scores[c] * scores[c];
            sums->expected[c] += weight * p[c];
        }
        sums->count += weight;
        sums->observed[label] += weight;
        sums->loss -= weight * log(p[label] + 1e-30);
        sums->slope += weight * (mean - scores[label]);
        sums->curvature += weight * (square - mean * mean);
    }
}

/* Newton steps in the slope alternate with scaling each class to its held-out count. */
static void calibrate_classes(ctrf_readout *readout, ctrf_trial trial) {
    /* A weak pull towards 1 keeps the slope finite when every held-out class is right. */
    const double PULL = 0.02;
    /* A small trial gets more steps, since they are cheap. */
    enum { FEWEST_STEPS = 6, SPARE_CELLS = 2000000, CELLS_OF_OVERHEAD = 100000 };
    size_t classes = readout->outputs.size;
    size_t steps = FEWEST_STEPS + SPARE_CELLS / (trial.count * classes + CELLS_OF_OVERHEAD);
    double slope = 1, shifts[CTRF_MAX_OUTPUTS] = {0};
    for (size_t i = 0; i < steps; i++) {
        class_sums sums;
        score_classes(trial, slope, shifts, &sums);
        double step = (sums.slope + PULL * (slope - 1)) / (sums.curvature + PULL);
        if (i % 2 == 0)
            slope = CTRF_CLAMP(slope - step, slope / 2, slope * 3);
        for (size_t c = 0; i % 2 && c < classes; c++)
            shifts[c] += log((sums.observed[c] + 1) / (sums.expected[c] + 1));
    }
    for (size_t c = 0; c < classes; c++) {
        readout->outputs.at[c].slope = slope;
        readout->outputs.at[c].shift = shifts[c];
        readout->outputs.at[c].intercept = log(readout->outputs.at[c].mean);
    }
}

static ctrf_assessment assess_classes(const ctrf_readout *readout, ctrf_trial trial) {
    double shifts[CTRF_MAX_OUTPUTS] = {0};
    for (size_t c = 0; c < readout->outputs.size; c++)
        shifts[c] = readout->outputs.at[c].shift;
    class_sums sums;
    score_classes(trial, readout->outputs.at[0].slope, shifts, &sums);
    /* Accuracy cannot tell: a good classifier of a rare class may never choose it. */
    double count = fmax(sums.count, 1), trivial_loss = 0;
    for (size_t c = 0; c < readout->outputs.size; c++)
        trivial_loss -= sums.observed[c] > 0 ? sums.observed[c] * log(sums.observed[c] / count) : 0;
    return (ctrf_assessment){sums.loss / count, sums.right / sums.count,
                             sums.loss + trial.parameters < trivial_loss};
}

void ctrf_calibrate(ctrf_readout *readout, ctrf_trial trial) {
    if (readout->task == CTRF_TASK_CLASSES)
        calibrate_classes(readout, trial);
    for (size_t i = 0; readout->task == CTRF_TASK_REGRESSION && i < readout->outputs.size; i++)
        ctrf_fit_link(readout, trial, i);
}

ctrf_assessment ctrf_assess(const ctrf_readout *readout, ctrf_trial trial, size_t response) {
    return readout->task == CTRF_TASK_CLASSES ? assess_classes(readout, trial)
                                              : ctrf_assess_link(readout, trial, response);
}

static int by_score(const void *left, const void *right) {
    const ctrf_point *a = left, *b = right;
    return (a->score > b->score) - (a->score < b->score);
}

static int by_target(const void *left, const void *right) {
    const ctrf_point *a = left, *b = right;
    return (a->target > b->target) - (a->target < b->target);
}

/* `points` are final scores with their errors, sorted by score. A new error falls below the i-th of
 * n with probability i / (n + 1); past the ends, only the response's whole range is safe. A heavy
 * point takes up more than one of those places. */
static void fill_bin(ctrf_error_bin *bin, ctrf_point *points, size_t count, double range) {
    bin->least_score = count ? (float)points[0].score : 0;
    qsort(points, count, sizeof *points, by_target);
    double weight = 0, passed = 0;
    for (size_t i = 0; i < count; i++)
        weight += points[i].weight;
    double low = -range, high = -range, low_place = 0, high_place = 0;
    for (size_t q = 0, next = 0; q < CTRF_QUANTILES; q++) {
        double place = (double)q / (CTRF_QUANTILES - 1) * (double)(count + 1);
        for (; high_place <= place && next <= count; next++) {
            double size = next < count ? points[next].weight * (double)count / weight : 1;
            low = high;
            low_place = high_place;
            high = next < count ? points[next].target : range;
            high_place = passed + (size + 1) / 2;
            passed += size;
        }
        double share = high_place > place ? (place - low_place) / (high_place - low_place) : 1;
        float value = (float)(low + share * (high - low));
        bin->quantiles[q] = q ? fmaxf(value, bin->quantiles[q - 1]) : value;
    }
}

ctrf_status_t ctrf_calibrate_intervals(ctrf_readout *readout, ctrf_trial trial,
                                       ctrf_error_t *error) {
    if (readout->task != CTRF_TASK_REGRESSION)
        return CTRF_OK;
    ctrf_point *points, p;
    CTRF_TRY(CTRF_ZEROED(readout->bins, trial.targets->width * CTRF_INTERVAL_BINS, error));
    CTRF_TRY(CTRF_NEW(points, trial.count, error));
    for (size_t output = 0; output < trial.targets->width; output++) {
        const ctrf_output *scale = &readout->outputs.at[output];
        size_t count = 0;
        for (size_t i = 0; i < trial.count; i++)
            if (ctrf_point_of(trial, i, output, &p))
                points[count++] = (ctrf_point){scale->slope * p.score + scale->shift,
                                               ctrf_error_at(readout, output, p), p.weight};
        qsort(points, count, sizeof *points, by_score);
        size_t used = CTRF_CLAMP(count / FEWEST_IN_BIN, 1, CTRF_INTERVAL_BINS);
        const float *ends = trial.targets->ends.at + 2 * output;
        for (size_t b = 0; b < CTRF_INTERVAL_BINS; b++) {
            ctrf_error_bin *bin = &readout->bins.at[output * CTRF_INTERVAL_BINS + b];
            size_t first = count * b / used;
            if (b < used)
                fill_bin(bin, points + first, count * (b + 1) / used - first,
                         scale->deviation * (ends[1] - ends[0]));
            else
                bin->least_score = FLT_MAX;
        }
    }
    free(points);
    return CTRF_OK;
}
