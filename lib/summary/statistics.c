#include "summary/statistics.h"

#include "base/memory.h"

#include <math.h>

/* The pooled variance counts as this many numbers in a sample's own. */
static const double BORROWED_NUMBERS = 4;
/* That of numbers spread evenly from -1 to 1, for want of any data. */
static const double EVEN_VARIANCE = 1.0 / 3;
/* Few samples show the variance between them only roughly, so the prior's size is kept from hiding
 * a large sample's own mean, and from trusting one number alone. */
static const double LEAST_PRIOR_SIZE = 2, MOST_PRIOR_SIZE = 50;
/* Within this many standard errors no test here finds a difference, so none is worked out. */
static const double PLAINLY_ALIKE = 2;

ctrf_sample ctrf_sample_join(ctrf_sample one, ctrf_sample other, double sign) {
    return (ctrf_sample){one.size + sign * other.size, one.events + sign * other.events,
                         one.sum + sign * other.sum, one.squares + sign * other.squares};
}

double ctrf_sample_variance(ctrf_sample sample) {
    double mean = ctrf_sample_mean(sample);
    return fmax(sample.squares / sample.size - mean * mean, 0);
}

/* Wilson's score interval. */
ctrf_range ctrf_rate_interval(ctrf_sample sample) {
    double z2 = CTRF_Z95 * CTRF_Z95, centre = (sample.sum + z2 / 2) / (sample.size + z2);
    double reach =
        CTRF_Z95 * sqrt(sample.size * ctrf_sample_variance(sample) + z2 / 4) / (sample.size + z2);
    return (ctrf_range){sample.sum > 0 ? centre - reach : 0,
                        sample.sum < sample.size ? centre + reach : 1};
}

static double moderated_variance(ctrf_sample sample, double borrowed) {
    return (sample.size * ctrf_sample_variance(sample) + BORROWED_NUMBERS * borrowed) /
           (sample.size - 1 + BORROWED_NUMBERS);
}

/* A moderated t interval; the quantile is from the Cornish-Fisher expansion. */
ctrf_range ctrf_bounded_interval(ctrf_sample sample, ctrf_sample pooled) {
    double variance = moderated_variance(sample, moderated_variance(pooled, EVEN_VARIANCE));
    double z = CTRF_Z95, freedom = sample.size - 1 + BORROWED_NUMBERS;
    double reach = (z + (z * z * z + z) / (4 * freedom)) * sqrt(variance / sample.size);
    double mean = ctrf_sample_mean(sample);
    return (ctrf_range){fmax(mean - reach, -1), fmin(mean + reach, 1)};
}

/* A score interval like Wilson's: the variance grows with the mean, by the size of an event. */
ctrf_range ctrf_sparse_interval(ctrf_sample sample, ctrf_sample pooled) {
    double event = pooled.events > 0 ? sqrt(pooled.squares / pooled.events) : 0;
    double z2 = CTRF_Z95 * CTRF_Z95, shift = z2 * event / (2 * sample.size);
    double reach = sqrt(z2 * ctrf_sample_variance(sample) / sample.size + shift * shift);
    double mean = ctrf_sample_mean(sample);
    return (ctrf_range){fmin(mean + (shift - reach), mean), mean + shift + reach};
}

ctrf_range ctrf_difference_interval(double one, ctrf_range of_one, double other,
                                    ctrf_range of_other) {
    double below = pow(one - of_one.low, 2) + pow(of_other.high - other, 2);
    double above = pow(of_one.high - one, 2) + pow(other - of_other.low, 2);
    return (ctrf_range){one - other - sqrt(below), one - other + sqrt(above)};
}

void ctrf_anova_add(ctrf_anova *anova, ctrf_sample sample) {
    if (sample.size == 0)
        return;
    anova->pooled = ctrf_sample_join(anova->pooled, sample, 1);
    anova->samples++;
    anova->squared_sizes += sample.size * sample.size;
    anova->squared_sums += sample.sum * sample.sum / sample.size;
}

double ctrf_prior_size(const ctrf_anova *anova) {
    ctrf_sample pooled = anova->pooled;
    if (anova->samples < 2 || pooled.size == anova->samples)
        return MOST_PRIOR_SIZE;
    double total = ctrf_sample_variance(pooled), freedom = anova->samples - 1;
    double squares_between = anova->squared_sums - pooled.sum * pooled.sum / pooled.size;
    double between = (squares_between - freedom * total) /
                     (pooled.size - anova->squared_sizes / pooled.size - freedom);
    if (!(between > 0))
        return MOST_PRIOR_SIZE;
    double size = (total - between) / between;
    return CTRF_CLAMP(size, LEAST_PRIOR_SIZE, MOST_PRIOR_SIZE);
}

double ctrf_normal_tails(double z) {
    return 1 - erf(fabs(z) / M_SQRT2);
}

/* Of the mean of `part`, drawn at random from `whole`, times the size of `part`. */
static double variance_of_draw(ctrf_sample part, ctrf_sample whole) {
    return ctrf_sample_variance(whole) * (whole.size - part.size) / (whole.size - 1);
}

static bool plainly_alike(ctrf_sample part, ctrf_sample whole) {
    double gap = ctrf_sample_mean(part) - ctrf_sample_mean(whole);
    double variance = variance_of_draw(part, whole);
    return !(variance > 0 && part.size * gap * gap > PLAINLY_ALIKE * PLAINLY_ALIKE * variance);
}

/* By Stirling's series, since lgamma writes to a global. */
static double log_factorial(double n) {
    enum { SERIES_FROM = 8 }; /* where it is right to seven places */
    double product = 1;
    while (n < SERIES_FROM)
        product *= ++n;
    return (n + 0.5) * log(n) - n + log(2 * M_PI) / 2 + 1 / (12 * n) - 1 / (360 * n * n * n) -
           log(product);
}

static double log_choose(double n, double k) {
    return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

/* Fisher's exact test, with the mid-p value. Rare complaints in small groups are far from normal in
 * the tails that matter here. */
bool ctrf_rates_differ(ctrf_sample one, ctrf_sample other, double level) {
    ctrf_sample whole = ctrf_sample_join(one, other, 1);
    if (plainly_alike(one, whole))
        return false;
    ctrf_sample high = ctrf_sample_mean(one) > ctrf_sample_mean(other) ? one : other;
    double ones = high.sum, zeros = high.size - ones;
    double ones_left = whole.sum - ones, zeros_left = whole.size - whole.sum - zeros;
    double term = exp(log_choose(whole.sum, ones) + log_choose(whole.size - whole.sum, zeros) -
                      log_choose(whole.size, high.size));
    double tail = term / 2;
    const double negligible = 1e-6;
    while (term > negligible * tail && 2 * tail < level) {
        term *= ones_left-- * zeros-- / (++ones * ++zeros_left);
        tail += term;
    }
    return 2 * tail < level;
}

/* Bennett's inequality, which holds however skewed the numbers are. */
bool ctrf_means_differ(ctrf_sample one, ctrf_sample other, ctrf_range bounds, double level) {
    ctrf_sample whole = ctrf_sample_join(one, other, 1);
    ctrf_sample part = one.size < other.size ? one : other;
    if (plainly_alike(part, whole))
        return false;
    double mean = ctrf_sample_mean(whole), gap = ctrf_sample_mean(part) - mean;
    double reach = fmax(gap > 0 ? bounds.high - mean : mean - bounds.low, fabs(gap));
    double variance = variance_of_draw(part, whole), u = reach * fabs(gap) / variance;
    return 2 * exp(-part.size * variance / (reach * reach) * ((1 + u) * log1p(u) - u)) < level;
}
