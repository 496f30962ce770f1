#include "fit/readout/link.h"

#include "math/regression.h"

#include <math.h>

/* The deviation of final scores under a bounded link: most of the logistic's range, but not all. */
static const double SCORE_SPREAD = 1.5;
/* Draws the link's rises towards each other, which matters only on a few dozen documents. */
static const double STIFFNESS = 0.3;
static const double LEAST_CURVATURE =
    0.01;                              /* of that, on their sum, so that there is one solution */
static const double WIDEST_SCORE = 16; /* the logistic is flat beyond */
enum { RISES = CTRF_LINK_POINTS - 1, CENTRING_STEPS = 8, LINK_SWEEPS = 500, BISECTIONS = 50 };

/* The least-squares link whose points never fall, on standardised targets, by coordinate descent on
 * the rises from each point to the next. */
static void fit_points(ctrf_trial trial, size_t output, ctrf_output *scale) {
    double *link = scale->link;
    double gram[RISES][RISES] = {{0}}, sums[RISES] = {0}, moments[RISES] = {0};
    double count = 0, total = 0;
    ctrf_point p;
    for (size_t i = 0; i < trial.count; i++) {
        if (!ctrf_point_of(trial, i, output, &p))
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

double ctrf_error_at(const ctrf_readout *readout, size_t output, ctrf_point p) {
    const ctrf_output *scale = &readout->outputs.at[output];
    return scale->mean + scale->deviation * p.target -
           ctrf_readout_link(readout, output, scale->slope * p.score + scale->shift);
}

/* Squares and products are of the distances from the mean. */
typedef struct {
    double count, score_squares, target_squares, products;
    ctrf_point mean;
} point_sums;

static bool varies(const point_sums *s) {
    return s->score_squares > 1e-10 * s->count;
}

static point_sums sum_points(ctrf_trial trial, size_t output) {
    point_sums s = {0};
    ctrf_point p;
    for (size_t i = 0; i < trial.count; i++) {
        if (!ctrf_point_of(trial, i, output, &p))
            continue;
        ctrf_point gap = {p.score - s.mean.score, p.target - s.mean.target, p.weight};
        s.count += p.weight;
        s.mean.score += p.weight * gap.score / s.count;
        s.mean.target += p.weight * gap.target / s.count;
        s.score_squares += p.weight * gap.score * (p.score - s.mean.score);
        s.target_squares += p.weight * gap.target * (p.target - s.mean.target);
        s.products += p.weight * gap.score * (p.target - s.mean.target);
    }
    return s;
}

typedef struct {
    double mean, squares; /* of the standardised errors; the second is a sum */
    double inside;        /* the share of predictions that are not cut off at an end */
} error_sums;

static error_sums sum_errors(const ctrf_readout *readout, ctrf_trial trial, size_t output) {
    const ctrf_output *scale = &readout->outputs.at[output];
    error_sums sums = {0};
    double count = 0, ends[2];
    ctrf_point p;
    ctrf_readout_range(readout, output, ends);
    for (size_t i = 0; i < trial.count; i++) {
        if (!ctrf_point_of(trial, i, output, &p))
            continue;
        double fitted = ctrf_readout_link(readout, output, scale->slope * p.score + scale->shift);
        double error = p.target - (fitted - scale->mean) / scale->deviation;
        count += p.weight;
        sums.mean += p.weight * error;
        sums.squares += p.weight * error * error;
        sums.inside += p.weight * (fitted > ends[0] && fitted < ends[1]);
    }
    sums.mean /= count > 0 ? count : 1;
    sums.inside /= count > 0 ? count : 1;
    return sums;
}

/* A curve of any rising shape. Cutting it off at the ends of the range moves its mean, most where
 * the responses crowd at one end, so it is then raised or lowered to be right on average. */
static void fit_curve(ctrf_readout *readout, ctrf_trial trial, size_t output, const point_sums *s) {
    const double NO_BIAS = 1e-3; /* in deviations of the response */
    ctrf_output *scale = &readout->outputs.at[output];
    scale->slope = varies(s) ? SCORE_SPREAD / sqrt(s->score_squares / s->count) : 0;
    scale->shift = -scale->slope * s->mean.score;
    fit_points(trial, output, scale);
    for (size_t i = 0; i < CTRF_LINK_POINTS; i++)
        scale->link[i] = scale->mean + scale->deviation * scale->link[i];
    for (size_t step = 0; step < CENTRING_STEPS; step++) {
        error_sums errors = sum_errors(readout, trial, output);
        if (!(fabs(errors.mean) > NO_BIAS && errors.inside > 0))
            break;
        for (size_t i = 0; i < CTRF_LINK_POINTS; i++)
            scale->link[i] += scale->deviation * errors.mean / errors.inside;
    }
}

typedef struct {
    ctrf_trial trial;
    size_t output;
} column;

static ctrf_case place_case(const void *context, size_t number) {
    const column *c = context;
    ctrf_point p;
    if (!ctrf_point_of(c->trial, number, c->output, &p))
        return (ctrf_case){0};
    const float *ends = c->trial.targets->ends.at + 2 * c->output;
    double place = (p.target - ends[0]) / (ends[1] - ends[0]);
    return (ctrf_case){{(float)p.score}, (float)place, (float)p.weight};
}

/* The plain logistic from end to end of the range (Platt scaling). It has fewer parameters to get
 * wrong, and follows a rare response into the corner where the curve cannot. */
static bool fit_logistic(ctrf_readout *readout, ctrf_trial trial, size_t output) {
    ctrf_output *scale = &readout->outputs.at[output];
    ctrf_regression problem = {true, 1, trial.count, place_case, &(column){trial, output}};
    ctrf_coefficients found = ctrf_regress(&problem, 1);
    scale->slope = found.slopes[0];
    scale->shift = found.intercept;
    const float *ends = trial.targets->ends.at + 2 * output;
    for (size_t i = 0; i < CTRF_LINK_POINTS; i++)
        scale->link[i] =
            scale->mean + scale->deviation * (ends[0] + (ends[1] - ends[0]) * (double)i / RISES);
    return scale->slope > 0;
}

static bool has_two_values(ctrf_trial trial, size_t output) {
    const float *ends = trial.targets->ends.at + 2 * output;
    ctrf_point p;
    for (size_t i = 0; i < trial.count; i++)
        if (ctrf_point_of(trial, i, output, &p) && p.target > ends[0] && p.target < ends[1])
            return false;
    return true;
}

/* A response of two values is a probability, and keeps the logistic. For any other, Akaike's
 * criterion chooses. */
static void fit_bounded(ctrf_readout *readout, ctrf_trial trial, size_t output,
                        const point_sums *s) {
    const double EXTRA_PARAMETERS = CTRF_LINK_POINTS - 2;
    ctrf_output *scale = &readout->outputs.at[output];
    bool rises = fit_logistic(readout, trial, output);
    if (rises && has_two_values(trial, output))
        return;
    ctrf_output logistic = *scale;
    double logistic_errors = sum_errors(readout, trial, output).squares;
    fit_curve(readout, trial, output, s);
    if (rises && logistic_errors < sum_errors(readout, trial, output).squares *
                                       exp(2 * EXTRA_PARAMETERS / fmax(s->count, 1)))
        *scale = logistic;
}

void ctrf_fit_link(ctrf_readout *readout, ctrf_trial trial, size_t output) {
    ctrf_output *scale = &readout->outputs.at[output];
    point_sums s = sum_points(trial, output);
    if (readout->bounded) {
        fit_bounded(readout, trial, output, &s);
        scale->intercept = score_of_mean(readout, output);
        return;
    }
    double slope = varies(&s) ? fmax(s.products / s.score_squares, 0) : 0;
    scale->slope = scale->deviation * slope;
    scale->shift = scale->mean + scale->deviation * (s.mean.target - slope * s.mean.score);
    scale->intercept = scale->mean;
}

/* The squared error of a rare event's probability is too noisy to choose a penalty by. */
static double log_loss(const ctrf_readout *readout, ctrf_trial trial, size_t output) {
    const double LEAST_PROBABILITY = 1e-6;
    const float *ends = trial.targets->ends.at + 2 * output;
    double loss = 0, range = readout->outputs.at[output].deviation * (ends[1] - ends[0]);
    ctrf_point p;
    for (size_t i = 0; i < trial.count; i++)
        if (ctrf_point_of(trial, i, output, &p))
            loss -= p.weight * log(fmax(1 - fabs(ctrf_error_at(readout, output, p)) / range,
                                        LEAST_PROBABILITY));
    return loss;
}

/* Each parameter that was fitted to the trial flatters it, by Akaike's final prediction error. */
ctrf_assessment ctrf_assess_link(const ctrf_readout *readout, ctrf_trial trial, size_t output) {
    point_sums sums = sum_points(trial, output);
    double errors = sum_errors(readout, trial, output).squares, count = fmax(sums.count, 1);
    double optimism = (count + trial.parameters) / fmax(count - trial.parameters, 1);
    double r2 = 1 - optimism * errors / sums.target_squares;
    if (!readout->bounded || !has_two_values(trial, output) || !(sums.target_squares > 0))
        return (ctrf_assessment){errors / count, r2, r2 > 0};
    const float *ends = trial.targets->ends.at + 2 * output;
    double rate = (sums.mean.target - ends[0]) / (ends[1] - ends[0]);
    double trivial = -count * (rate * log(rate) + (1 - rate) * log(1 - rate));
    double loss = log_loss(readout, trial, output);
    return (ctrf_assessment){loss / trivial, r2, loss + trial.parameters < trivial};
}
