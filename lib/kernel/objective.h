/* The variational objective of one document, and its gradient:
 *
 *   L = sum over features of -KL(N(lambda, nu^2) | prior) + log Z(posterior) - log Z(prior chains)
 *
 * Log-potentials are sum(a lambda) in the posterior chains, plus sum(a^2 nu^2) / 2 in the prior's.
 */
#ifndef CTRF_KERNEL_OBJECTIVE_H
#define CTRF_KERNEL_OBJECTIVE_H

#include "kernel/long_chains.h"

/* Within these bounds no product in a sweep leaves the range of a float or loses its accuracy. */
static const float LEAST_TOKEN_POTENTIAL = -30, LEAST_LINK = -9, MOST_LINK = 15;
static const float LEAST_LOG_VARIANCE = -30, MOST_LOG_VARIANCE = 10;

/* The rest shape the preconditioner. They were tuned on reviews for the most gain in few steps, and
 * since inference stops early, changing one changes what saved models predict. */

/* Keeps a run's length below about 33 tokens, however strong the links. */
static const float STAY_DAMPING = 0.97F;
static const float LEAST_TOKENS = 1e-10F; /* for a topic, or a lane, that has none */
/* The posterior's own spread cancels the rest of the curvature that an expected count gives. */
static const float EXPECTED_CURVATURE = 0.35F;
/* A count far below the observed one grows exponentially, so part of the gap counts too. */
static const float SURPLUS_CURVATURE = 0.5F;
/* Other features take shorter steps, and leave to the default one what they share with it. */
static const float FEATURE_STEP = 0.25F;
/* It is divided by 2 or more near the optimum: a little short of 2, which is Newton's step. */
static const float LOG_VARIANCE_STEP = 3.4F;

INLINE vec narrow(const double *x, size_t index) {
    vec result;
    for (size_t i = 0; i < LANES; i++)
        result[i] = (float)x[index * LANES + i];
    return result;
}

INLINE void widen(double *x, size_t index, vec values) {
    for (size_t i = 0; i < LANES; i++)
        x[index * LANES + i] = values[i];
}

/* Writes a token's log-potentials less the largest, which it returns. */
INLINE float lower_to_zero(vec *lowered, const vec *logs, size_t width) {
    vec top = logs[0];
    for (size_t v = 1; v < width; v++)
        top = larger(top, logs[v]);
    top = largest(top);
    for (size_t v = 0; v < width; v++)
        lowered[v] = logs[v] - top;
    return top[0];
}

/* Returns what taking out the largest potentials took from the log ratio of the two Z. */
INLINE double set_potentials(const ctrf_objective *o, size_t width) {
    double shift = 0;
    const ctrf_entry *entry = o->entries;
    for (size_t s = 0; s < o->sets; s++) {
        vec posterior[MAX_WIDTH], prior[MAX_WIDTH];
        for (size_t v = 0; v < width; v++)
            posterior[v] = prior[v] = row(o->bases, s, width)[v];
        for (; entry < o->entries + o->set_ends[s]; entry++) {
            const vec *lambda = row(o->weights, entry->feature, width);
            const vec *variance = row(o->weights, o->features + entry->feature, width);
            float a = entry->value;
            for (size_t v = 0; v < width; v++) {
                posterior[v] += a * lambda[v];
                prior[v] += a * (lambda[v] + 0.5F * a * variance[v]);
            }
        }
        vec *potential = row(o->potentials, 2 * s, width);
        if (s >= o->token_sets) {
            for (size_t v = 0; v < width; v++) {
                potential[v] = exp_within(posterior[v], LEAST_LINK, MOST_LINK) - 1;
                potential[width + v] = exp_within(prior[v], LEAST_LINK, MOST_LINK) - 1;
            }
            continue;
        }
        for (size_t v = 0; o->tilt && v < width; v++)
            posterior[v] += row(o->tilt, 0, width)[v];
        shift += (double)o->set_sizes[s] * (lower_to_zero(potential, posterior, width) -
                                            lower_to_zero(potential + width, prior, width));
    }
    /* In a loop of their own, the exponentials of many sets overlap. */
    vec *potentials = row(o->potentials, 0, width);
    for (size_t i = 0; i < 2 * o->token_sets * width; i++)
        potentials[i] = exp_within(potentials[i], LEAST_TOKEN_POTENTIAL, 0);
    return shift;
}

/* Fills the marginals and counts, and returns log Z of the posterior chains less the prior's. */
INLINE double sweep(const ctrf_objective *o, const ctrf_objective *shared, size_t width) {
    for (size_t i = 0; i < 2 * o->sets * width; i++)
        row(o->counts, 0, width)[i] = splat(0);
    double log_ratio = o->in_order ? sweep_in_order(shared, width) : sweep_forest(o, width);
    for (size_t i = 2 * o->token_sets * width; i < 2 * o->sets * width; i++)
        row(o->counts, 0, width)[i] *= row(o->potentials, 0, width)[i] + 1;
    return log_ratio;
}

/* How many times the variance of a topic's count exceeds that of independent tokens: a chain that
 * stays in its topic with probability p has (1 + p) / (1 - p). */
INLINE void run_lengths(const ctrf_objective *o, vec *run, size_t width) {
    for (size_t v = 0; v < width; v++) {
        vec tokens = splat(LEAST_TOKENS), stays = splat(0);
        for (size_t s = 0; s < o->token_sets; s++)
            tokens += row(o->counts, 2 * s + 1, width)[v];
        for (size_t s = o->token_sets; s < o->sets; s++)
            stays += row(o->counts, 2 * s + 1, width)[v];
        run[v] = tokens / (tokens - STAY_DAMPING * stays);
    }
}

/* Leaves in `scale`, for each feature, a row of sum(a (posterior - prior counts)), and after all
 * those a row of sum(a^2 prior counts). */
INLINE void sum_counts(const ctrf_objective *o, size_t width) {
    for (size_t i = 0; i < 2 * o->features * width; i++)
        row(o->scale, 0, width)[i] = splat(0);
    const ctrf_entry *entry = o->entries;
    for (size_t s = 0; s < o->sets; s++) {
        /* Copies, since a vector's store may alias anything and would force them to be read again.
         */
        vec surplus[MAX_WIDTH], prior[MAX_WIDTH];
        for (size_t v = 0; v < width; v++) {
            prior[v] = row(o->counts, 2 * s + 1, width)[v];
            surplus[v] = row(o->counts, 2 * s, width)[v] - prior[v];
        }
        for (const ctrf_entry *end = o->entries + o->set_ends[s]; entry < end; entry++) {
            float a = entry->value;
            vec *firsts = row(o->scale, entry->feature, width);
            vec *seconds = firsts + o->features * width;
            for (size_t v = 0; v < width; v++) {
                firsts[v] += a * surplus[v];
                seconds[v] += a * a * prior[v];
            }
        }
    }
}

/* Writes one feature's gradient and scale, and returns its divergence from the prior. */
INLINE double finish_feature(const ctrf_objective *o, size_t m, const vec *run, const double *x,
                             double *gradient, size_t width) {
    const ctrf_prior *prior = &o->priors[m];
    const vec *diagonal = row(prior->diagonal, 0, width);
    vec offset[MAX_WIDTH], pull[MAX_WIDTH];
    for (size_t v = 0; v < width; v++) {
        offset[v] = row(o->weights, m, width)[v] - row(prior->mean, 0, width)[v];
        pull[v] = offset[v] * diagonal[v] * (prior->precision ? 0.0F : 1.0F);
    }
    for (size_t k = 0; prior->precision && k < o->topics; k++) {
        float factor = o->weights[m * o->stride + k] - prior->mean[k];
        for (size_t v = 0; v < width; v++)
            pull[v] += factor * row(prior->precision, k, width)[v];
    }

    vec divergence = {0};
    vec *scale = row(o->scale, 0, width);
    for (size_t v = 0; v < width; v++) {
        size_t lambda = m * width + v, nu = lambda + o->features * width;
        vec variance = row(o->weights, 0, width)[nu];
        vec surplus = scale[lambda], expected = scale[nu];
        vec ratio = variance * (diagonal[v] + expected); /* 1 at the optimum */
        divergence += offset[v] * pull[v] + variance * diagonal[v] - narrow(x, nu) - 1;
        widen(gradient, lambda, pull[v] - surplus);
        widen(gradient, nu, 0.5F * ratio - 0.5F);
        vec curvature = diagonal[v] + run[v] * (EXPECTED_CURVATURE * expected +
                                                SURPLUS_CURVATURE * larger(surplus, splat(0)));
        scale[lambda] = (m ? FEATURE_STEP : 1) / curvature;
        scale[nu] =
            LOG_VARIANCE_STEP / (1 + ratio + 0.5F * variance * variance * expected * run[v]);
    }
    return 0.5 * total(divergence)[0] - prior->constant;
}

INLINE double evaluate_at_width(const ctrf_objective *shared, const double *x, double *gradient,
                                size_t width) {
    const ctrf_objective local = *shared; /* so that no store can be taken to change a field */
    const ctrf_objective *o = &local;
    size_t half = o->features * width;
    for (size_t i = 0; i < half; i++) {
        row(o->weights, 0, width)[i] = narrow(x, i);
        row(o->weights, 0, width)[half + i] =
            exp_within(narrow(x, half + i), LEAST_LOG_VARIANCE, MOST_LOG_VARIANCE);
    }
    double value = set_potentials(o, width);
    value += sweep(o, shared, width);
    sum_counts(o, width);
    vec run[MAX_WIDTH];
    run_lengths(o, run, width);
    for (size_t m = 0; m < o->features; m++)
        value -= finish_feature(o, m, run, x, gradient, width);
    return -value;
}

#endif
