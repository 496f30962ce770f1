#include "fit/readout/calibrate.h"

#include <float.h>
#include <math.h>

enum { RISES = CTRF_LINK_POINTS - 1, FEWEST_IN_BIN = 200 };
/* The deviation of final scores under a bounded link: most of the logistic's range, but not all. */
static const double SCORE_SPREAD = 1.5;
/* Draws the link's rises towards each other, which matters only on a few dozen documents. */
static const double STIFFNESS = 0.3;
static const double LEAST_CURVATURE =
    0.01;                             /* of that, on their sum, so that there is one solution */
static const double WIDEST_SCORE = 6; /* the logistic is flat beyond */
enum { LINK_SWEEPS = 500, BISECTIONS = 50 };

typedef struct {
    double score, target, weight;
} point;

/* False if the document lacks this response. */
static bool point_of(ctrf_trial trial, size_t i, size_t output, point *p) {
    const float *row = trial.rows + i * ctrf_trial_width(trial.targets);
    size_t width = trial.targets->width;
    *p = (point){row[output], row[width + output], row[2 * width]};
    return !isnan(p->target) && p->weight > 0;
}

/* The least-squares link whose points never fall, on standardised targets, by coordinate descent on
 * the rises from each point to the next. */
static void fit_link(ctrf_trial trial, size_t output, ctrf_output *scale) {
    double *link = scale->link;
    double gram[RISES][RISES] = {{0}}, sums[RISES] = {0}, moments[RISES] = {0};
    double count = 0, total = 0;
    point p;
    for (size_t i = 0; i < trial.count; i++) {
        if (!point_of(trial, i, output, &p))
            continue;
        double basis[CTRF_LINK_POINTS];
        ctrf_link_basis(scale->slope * p.score + scale->shift, basis);
        for (size_t a = RISES; a-- > 1;)
            basis[a] += basis[a + 1];
        for (size_t a = 0; a < RISES; a++) {
            sums[a] += p.weight * basis[a + 1];
            moments[a] += p.weight * basis[a + 1] * p.target;
            for (size_t b = 0; b < RISES; b++)
                gram[a][b] += p.weight * basis[a + 1] * basis[b + 1];
        }
        count += p.weight;
        total += p.weight * p.target;
    }
    count = count > 0 ? count : 1;
    for (size_t a = 0; a < RISES; a++) {
        moments[a] -= sums[a] * total / count;
        for (size_t b = 0; b < RISES; b++)
            gram[a][b] +=
                STIFFNESS * ((a == b) - (1 - LEAST_CURVATURE) / RISES) - sums[a] * sums[b] / count;
    }
    double rises[RISES] = {0};
    for (size_t sweep = 0; sweep < LINK_SWEEPS; sweep++) {
        for (size_t a = 0; a < RISES; a++) {
            double residual = moments[a];
            for (size_t b = 0; b < RISES; b++)
                residual -= gram[a][b] * rises[b];
            rises[a] = fmax(0, rises[a] + residual / gram[a][a]);
        }
    }
    link[0] = total / count;
    for (size_t a = 0; a < RISES; a++)
        link[0] -= rises[a] * sums[a] / count;
    for (size_t a = 0; a < RISES; a++)
        link[a + 1] = link[a] + rises[a];
}

/* The score of an average response, which is what a document with no known word gets. */
static double score_of_mean(const ctrf_readout *readout, size_t output) {
    double low = -WIDEST_SCORE, high = WIDEST_SCORE;
    for (size_t i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(ctrf_readout_link(readout, output, middle) < readout->outputs.at[output].mean ? &low
                                                                                        : &high) =
            middle;
    }
    return low;
}

/* On the fitted scale. */
static double error_at(const ctrf_readout *readout, size_t output, point p) {
    const ctrf_output *scale = &readout->outputs.at[output];
    return scale->mean + scale->deviation * p.target -
           ctrf_readout_link(readout, output, scale->slope * p.score + scale->shift);
}

/* Squares and products are of the distances from the mean. */
typedef struct {
    double count, score_squares, target_squares, products;
    point mean;
} point_sums;

static point_sums sum_points(ctrf_trial trial, size_t output) {
    point_sums s = {0};
    point p;
    for (size_t i = 0; i < trial.count; i++) {
        if (!point_of(trial, i, output, &p))
            continue;
        point gap = {p.score - s.mean.score, p.target - s.mean.target, p.weight};
        s.count += p.weight;
        s.mean.score += p.weight * gap.score / s.count;
        s.mean.target += p.weight * gap.target / s.count;
        s.score_squares += p.weight * gap.score * (p.score - s.mean.score);
        s.target_squares += p.weight * gap.target * (p.target - s.mean.target);
        s.products += p.weight * gap.score * (p.target - s.mean.target);
    }
    return s;
}

static void fit_scale(ctrf_readout *readout, ctrf_trial trial, size_t output, const point_sums *s) {
    ctrf_output *scale = &readout->outputs.at[output];
    bool varies = s->score_squares > 1e-10 * s->count;
    if (readout->bounded) {
        scale->slope = varies ? SCORE_SPREAD / sqrt(s->score_squares / s->count) : 0;
        scale->shift = -scale->slope * s->mean.score;
        fit_link(trial, output, scale);
        for (size_t i = 0; i < CTRF_LINK_POINTS; i++)
            scale->link[i] = scale->mean + scale->deviation * scale->link[i];
        scale->intercept = score_of_mean(readout, output);
    } else {
        double slope = varies ? fmax(s->products / s->score_squares, 0) : 0;
        scale->slope = scale->deviation * slope;
        scale->shift = scale->mean + scale->deviation * (s->mean.target - slope * s->mean.score);
        scale->intercept = scale->mean;
    }
}

static ctrf_assessment assess_response(const ctrf_readout *readout, ctrf_trial trial,
                                       size_t output) {
    const double CHANCE_PARAMETERS = 8; /* a link fitted to noise explains about this over n */
    point_sums sums = sum_points(trial, output);
    point p;
    double errors = 0, count = fmax(sums.count, 1);
    for (size_t i = 0; i < trial.count; i++)
        if (point_of(trial, i, output, &p))
            errors += p.weight *
                      pow(error_at(readout, output, p) / readout->outputs.at[output].deviation, 2);
    return (ctrf_assessment){errors / count, 1 - errors / sums.target_squares,
                             CHANCE_PARAMETERS / count};
}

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
    double count = fmax(sums.count, 1),
           trivial = readout->outputs.at[ctrf_readout_commonest(readout)].mean;
    return (ctrf_assessment){sums.loss / count, sums.right / sums.count,
                             trivial + 2 * sqrt(trivial * (1 - trivial) / count)};
}

void ctrf_calibrate(ctrf_readout *readout, ctrf_trial trial) {
    if (readout->task == CTRF_TASK_CLASSES)
        calibrate_classes(readout, trial);
    for (size_t i = 0; readout->task == CTRF_TASK_REGRESSION && i < readout->outputs.size; i++) {
        point_sums sums = sum_points(trial, i);
        fit_scale(readout, trial, i, &sums);
    }
}

ctrf_assessment ctrf_assess(const ctrf_readout *readout, ctrf_trial trial, size_t response) {
    return readout->task == CTRF_TASK_CLASSES ? assess_classes(readout, trial)
                                              : assess_response(readout, trial, response);
}

static int by_score(const void *left, const void *right) {
    const point *a = left, *b = right;
    return (a->score > b->score) - (a->score < b->score);
}

static int by_target(const void *left, const void *right) {
    const point *a = left, *b = right;
    return (a->target > b->target) - (a->target < b->target);
}

/* `points` are final scores with their errors, sorted by score. A new error falls below the i-th of
 * n with probability i / (n + 1); past the ends, only the response's whole range is safe. A heavy
 * point takes up more than one of those places. */
static void fill_bin(ctrf_error_bin *bin, point *points, size_t count, double range) {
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
    point *points, p;
    CTRF_TRY(CTRF_ZEROED(readout->bins, trial.targets->width * CTRF_INTERVAL_BINS, error));
    CTRF_TRY(CTRF_NEW(points, trial.count, error));
    for (size_t output = 0; output < trial.targets->width; output++) {
        const ctrf_output *scale = &readout->outputs.at[output];
        size_t count = 0;
        for (size_t i = 0; i < trial.count; i++)
            if (point_of(trial, i, output, &p))
                points[count++] = (point){scale->slope * p.score + scale->shift,
                                          error_at(readout, output, p), p.weight};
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
