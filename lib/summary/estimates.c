/* Each measure's estimates, comparisons and trends. */
#include "platform/float_mode.h"
#include "summary/summary.h"

#include <math.h>

/* The chance of any false finding in a family of tests, which Bonferroni's rule divides. */
static const double FAMILY_LEVEL = 0.05;

/* A trend is tested by a normal approximation, which needs about this many events. */
static const double TREND_EVENTS = 20;

ctrf_sample ctrf_view_sample(const ctrf_view *view, size_t part, size_t topic, int32_t measure) {
    size_t number = view->order.at[part];
    const ctrf_topic_sums *cell = ctrf_table_cell(view->table, number, topic);
    double reviews = view->table->parts.at[number].reviews;
    if (measure == CTRF_MEASURE_SENTIMENT)
        return (ctrf_sample){cell->mentions, cell->mentions, cell->sentiment,
                             cell->sentiment_squares};
    if (measure == CTRF_MEASURE_COST)
        return (ctrf_sample){reviews, cell->sides[CTRF_COMPLAINT], cell->cost, cell->cost_squares};
    double events =
        measure == CTRF_MEASURE_MENTIONS
            ? cell->mentions
            : cell->sides[measure == CTRF_MEASURE_PRAISE ? CTRF_PRAISE : CTRF_COMPLAINT];
    return (ctrf_sample){reviews, events, events, events};
}

double ctrf_view_estimate(const ctrf_view *view, ctrf_sample sample, size_t topic, int32_t measure,
                          ctrf_range *interval) {
    const ctrf_pooled *all = ctrf_view_pooled(view, topic, measure);
    *interval = measure == CTRF_MEASURE_SENTIMENT ? ctrf_bounded_interval(sample, all->pooled)
                : measure == CTRF_MEASURE_COST    ? ctrf_sparse_interval(sample, all->pooled)
                                                  : ctrf_rate_interval(sample);
    double mean = ctrf_sample_mean(sample),
           weight = all->prior_size / (sample.size + all->prior_size);
    double shrunk = mean + weight * (ctrf_sample_mean(all->pooled) - mean);
    /* A part that is far from the rest is never shrunk to what its own reviews rule out. */
    return CTRF_CLAMP(shrunk, interval->low, interval->high);
}

/* The level of each test, where every measure of every topic is tested `times` times. */
static double test_level(const ctrf_summary_t *summary, size_t times) {
    size_t measures = CTRF_MEASURES - !summary->has_response;
    return FAMILY_LEVEL /
           (double)CTRF_MAX(times * measures * summary->analysis->mentioned_topics, 1);
}

static double verdict(const ctrf_summary_t *summary, ctrf_sample one, ctrf_sample other,
                      size_t topic, int32_t measure, double level) {
    if (one.size < CTRF_TESTABLE_REVIEWS || other.size < CTRF_TESTABLE_REVIEWS)
        return 0;
    ctrf_range bounds =
        measure == CTRF_MEASURE_COST ? summary->topics.at[topic].costs : (ctrf_range){-1, 1};
    bool differ = measure < CTRF_MEASURE_SENTIMENT ? ctrf_rates_differ(one, other, level)
                                                   : ctrf_means_differ(one, other, bounds, level);
    return !differ ? 0 : ctrf_sample_mean(one) > ctrf_sample_mean(other) ? 1 : -1;
}

static void write_estimate(double *row, double value, ctrf_range interval, double observed,
                           double count, double differs) {
    row[CTRF_ESTIMATE_VALUE] = value;
    row[CTRF_ESTIMATE_LOW] = interval.low;
    row[CTRF_ESTIMATE_HIGH] = interval.high;
    row[CTRF_ESTIMATE_OBSERVED] = observed;
    row[CTRF_ESTIMATE_COUNT] = count;
    row[CTRF_ESTIMATE_DIFFERS] = differs;
}

static void pass_over_own_name(const ctrf_summary_t *summary, int32_t kind, size_t part,
                               size_t topic, double *row) {
    if (row[CTRF_ESTIMATE_DIFFERS] != 0 && kind == CTRF_PART_GROUP &&
        ctrf_is_own_name(summary, topic, part))
        row[CTRF_ESTIMATE_DIFFERS] = 0;
}

static void write_nothing(double *row, double count) {
    write_estimate(row, NAN, (ctrf_range){NAN, NAN}, NAN, count, 0);
}

static bool can_measure(const ctrf_summary_t *summary, ctrf_sample sample, int32_t measure) {
    return sample.size > 0 && (measure != CTRF_MEASURE_COST || summary->has_response);
}

static ctrf_status_t check_measure(int32_t measure, ctrf_error_t *error) {
    return measure >= 0 && measure < CTRF_MEASURES
               ? CTRF_OK
               : CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "there is no measure %d", measure);
}

ctrf_status_t ctrf_summary_estimates(const ctrf_summary_t *summary, int32_t kind, size_t first,
                                     size_t count, int32_t measure, double *estimates,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(estimates, error);
    CTRF_TRY(ctrf_summary_check_parts(summary, kind, first, count, error));
    CTRF_TRY(check_measure(measure, error));
    CTRF_OWN_FLOAT_MODE(host);
    const ctrf_view *view = ctrf_summary_view(summary, kind);
    double level = test_level(summary, view->testable);
    for (size_t i = 0, topics = summary->topics.size; i < count * topics; i++) {
        size_t topic = i % topics;
        double *row = estimates + i * CTRF_ESTIMATE_FIELDS;
        ctrf_sample sample = ctrf_view_sample(view, first + i / topics, topic, measure);
        if (!can_measure(summary, sample, measure)) {
            write_nothing(row, sample.events);
            continue;
        }
        ctrf_range interval;
        double value = ctrf_view_estimate(view, sample, topic, measure, &interval);
        ctrf_sample rest =
            ctrf_sample_join(ctrf_view_pooled(view, topic, measure)->pooled, sample, -1);
        write_estimate(row, value, interval, ctrf_sample_mean(sample), sample.events,
                       verdict(summary, sample, rest, topic, measure, level));
        pass_over_own_name(summary, kind, first + i / topics, topic, row);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_summary_compare(const ctrf_summary_t *summary, int32_t kind, size_t one,
                                   size_t other, int32_t measure, double *estimates,
                                   ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(estimates, error);
    CTRF_TRY(ctrf_summary_check_parts(summary, kind, one, 1, error));
    CTRF_TRY(ctrf_summary_check_parts(summary, kind, other, 1, error));
    CTRF_TRY(check_measure(measure, error));
    if (one == other)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "'%.100s' cannot be compared with itself",
                         ctrf_summary_part_name(summary, kind, one));
    CTRF_OWN_FLOAT_MODE(host);
    const ctrf_view *view = ctrf_summary_view(summary, kind);
    for (size_t topic = 0; topic < summary->topics.size; topic++) {
        double *row = estimates + topic * CTRF_ESTIMATE_FIELDS;
        ctrf_sample a = ctrf_view_sample(view, one, topic, measure);
        ctrf_sample b = ctrf_view_sample(view, other, topic, measure);
        if (!can_measure(summary, a, measure) || !can_measure(summary, b, measure)) {
            write_nothing(row, a.events + b.events);
            continue;
        }
        ctrf_range of_a, of_b;
        ctrf_view_estimate(view, a, topic, measure, &of_a);
        ctrf_view_estimate(view, b, topic, measure, &of_b);
        double mean_a = ctrf_sample_mean(a), mean_b = ctrf_sample_mean(b);
        write_estimate(row, mean_a - mean_b, ctrf_difference_interval(mean_a, of_a, mean_b, of_b),
                       mean_a - mean_b, a.events + b.events,
                       verdict(summary, a, b, topic, measure, test_level(summary, 1)));
        pass_over_own_name(summary, kind, one, topic, row);
        pass_over_own_name(summary, kind, other, topic, row);
    }
    return CTRF_OK;
}

/* The least-squares slope of the reviews' numbers on their periods. For a rate, its test is that of
 * Cochran and Armitage. */
static void write_trend(const ctrf_summary_t *summary, size_t topic, int32_t measure, double *row) {
    const ctrf_view *view = ctrf_summary_view(summary, CTRF_PART_PERIOD);
    ctrf_sample pooled = ctrf_view_pooled(view, topic, measure)->pooled, places = {0};
    double products = 0;
    size_t periods = 0;
    for (size_t part = 0; part < view->order.size; part++) {
        ctrf_sample sample = ctrf_view_sample(view, part, topic, measure);
        double place = (double)ctrf_summary_period_offset(summary, part);
        places = ctrf_sample_join(places, (ctrf_sample){1, 1, place, place * place}, sample.size);
        products += place * sample.sum;
        periods += sample.size > 0;
    }
    if (periods < 2 || !can_measure(summary, pooled, measure)) {
        write_nothing(row, pooled.events);
        return;
    }
    double spread = places.size * ctrf_sample_variance(places);
    double slope = (products - ctrf_sample_mean(places) * pooled.sum) / spread;
    double deviation = sqrt(ctrf_sample_variance(pooled) / spread);
    bool real = pooled.events >= TREND_EVENTS && deviation > 0 &&
                ctrf_normal_tails(slope / deviation) < test_level(summary, 1);
    write_estimate(row, slope,
                   (ctrf_range){slope - CTRF_Z95 * deviation, slope + CTRF_Z95 * deviation}, slope,
                   pooled.events, real ? (slope > 0 ? 1 : -1) : 0);
}

ctrf_status_t ctrf_summary_trends(const ctrf_summary_t *summary, int32_t measure, double *estimates,
                                  ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(estimates, error);
    CTRF_TRY(ctrf_summary_check_parts(summary, CTRF_PART_PERIOD, 0, 0, error));
    CTRF_TRY(check_measure(measure, error));
    CTRF_OWN_FLOAT_MODE(host);
    for (size_t topic = 0; topic < summary->topics.size; topic++)
        write_trend(summary, topic, measure, estimates + topic * CTRF_ESTIMATE_FIELDS);
    return CTRF_OK;
}
