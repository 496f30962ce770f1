/* Intervals cover, real differences are found, and chance ones are not. */
#include "summary/opinions.h"

enum { GROUPS = 30 };

static const char *group_name(size_t number) {
    static char name[24];
    (void)snprintf(name, sizeof name, "g%zu", number);
    return name;
}

static bool covers(const double *estimate, double truth) {
    return estimate[CTRF_ESTIMATE_LOW] <= truth && truth <= estimate[CTRF_ESTIMATE_HIGH];
}

/* Each rate is up to `spread` times more or less than usual. */
static rates varied(ctrf_random *random, double spread) {
    rates truth = USUAL;
    for (size_t topic = 0; topic < TOPICS; topic++) {
        truth.complaints[topic] *= 1 + spread * (2 * ctrf_random_uniform(random) - 1);
        truth.praise[topic] *= 1 + spread * (2 * ctrf_random_uniform(random) - 1);
    }
    return truth;
}

static void check_coverage(size_t reviews, double spread) {
    enum { RUNS = 25 };
    ctrf_random random = ctrf_random_stream(1, reviews);
    double covered[MEASURES] = {0}, measured[MEASURES] = {0};
    for (size_t run = 0; run < RUNS; run++) {
        ctrf_summary_t *summary = empty_summary(NULL);
        rates truths[GROUPS];
        for (size_t group = 0; group < GROUPS; group++) {
            truths[group] = varied(&random, spread);
            add_drawn(summary, &random, &truths[group], reviews, group_name(group), NAN);
        }
        for (size_t group = 0; group < GROUPS; group++) {
            size_t part = part_named(summary, CTRF_PART_GROUP, group_name(group));
            for (int32_t measure = 0; measure < MEASURES; measure++) {
                estimates found = estimates_of(summary, CTRF_PART_GROUP, part, measure);
                for (size_t topic = 0; topic < TOPICS; topic++) {
                    const double *estimate = found.at[topic];
                    if (isnan(estimate[CTRF_ESTIMATE_VALUE]))
                        continue;
                    assert_true(covers(estimate, estimate[CTRF_ESTIMATE_VALUE]));
                    covered[measure] +=
                        covers(estimate, true_value(&truths[group], measure, topic));
                    measured[measure]++;
                }
            }
        }
        ctrf_summary_free(summary);
    }
    for (int32_t measure = 0; measure < MEASURES; measure++) {
        printf("groups of %zu, spread %.1f, measure %d: %.1f%% covered\n", reviews, spread, measure,
               100 * covered[measure] / measured[measure]);
        assert_between(covered[measure] / measured[measure], 0.92, 0.98);
    }
}

static void intervals_cover_true_values(void **state) {
    (void)state;
    for (size_t reviews = 12; reviews < 1000; reviews *= 6) {
        check_coverage(reviews, 0);
        check_coverage(reviews, 0.6);
    }
}

static void intervals_cover_true_differences_and_trends(void **state) {
    (void)state;
    enum { RUNS = 300, MONTHS = 8 };
    const double slope = 0.01;
    ctrf_random random = {2};
    double differences = 0, slopes = 0;
    for (size_t run = 0; run < RUNS; run++) {
        ctrf_summary_t *summary = empty_summary("month");
        rates truth = USUAL;
        for (size_t month = 0; month < MONTHS; month++) {
            add_drawn(summary, &random, &truth, 60, NULL, YEAR_2020 + (double)month * 31 * DAY);
            for (size_t topic = 0; topic < TOPICS; topic++)
                truth.complaints[topic] += slope;
        }
        estimates gaps, trends;
        OK(ctrf_summary_analyze, summary);
        OK(ctrf_summary_compare, summary, CTRF_PART_PERIOD, MONTHS - 1, 0, CTRF_MEASURE_COMPLAINTS,
           &gaps.at[0][0]);
        OK(ctrf_summary_trends, summary, CTRF_MEASURE_COMPLAINTS, &trends.at[0][0]);
        for (size_t topic = 0; topic < TOPICS; topic++) {
            differences += covers(gaps.at[topic], (MONTHS - 1) * slope);
            slopes += covers(trends.at[topic], slope);
        }
        ctrf_summary_free(summary);
    }
    assert_between(differences / (RUNS * TOPICS), 0.92, 0.98);
    assert_between(slopes / (RUNS * TOPICS), 0.92, 0.98);
}

static size_t count_flags(const estimates *found) {
    size_t flags = 0;
    for (size_t topic = 0; topic < TOPICS; topic++)
        flags += found->at[topic][CTRF_ESTIMATE_DIFFERS] != 0;
    return flags;
}

static void random_groups_and_periods_rarely_differ(void **state) {
    (void)state;
    enum { RUNS = 200 };
    ctrf_random random = {3};
    double clean_groups = 0, clean_trends = 0;
    for (size_t run = 0; run < RUNS; run++) {
        ctrf_summary_t *summary = empty_summary("day");
        for (size_t group = 0; group < GROUPS; group++)
            add_drawn(summary, &random, &USUAL, 3 + group * group / 4, group_name(group),
                      YEAR_2020 + (double)group * DAY);
        size_t flags = 0, trending = 0;
        for (int32_t measure = 0; measure < MEASURES; measure++) {
            estimates found;
            for (size_t group = 0; group < GROUPS; group++) {
                found = estimates_of(summary, CTRF_PART_GROUP, group, measure);
                flags += count_flags(&found);
            }
            OK(ctrf_summary_trends, summary, measure, &found.at[0][0]);
            trending += count_flags(&found);
        }
        clean_groups += flags == 0;
        clean_trends += trending == 0;
        ctrf_summary_free(summary);
    }
    printf("of %d runs, %.0f flag no group and %.0f no trend\n", RUNS, clean_groups, clean_trends);
    assert_at_least(clean_groups / RUNS, 0.91);
    assert_at_least(clean_trends / RUNS, 0.91);
}

static void a_planted_difference_is_found(void **state) {
    (void)state;
    ctrf_random random = {4};
    ctrf_summary_t *summary = empty_summary(NULL);
    rates worse = USUAL;
    worse.complaints[1] = 0.32;
    worse.praise[1] = 0.30;
    for (size_t group = 0; group < GROUPS; group++)
        add_drawn(summary, &random, group == 7 ? &worse : &USUAL, 400, group_name(group), NAN);
    size_t odd = part_named(summary, CTRF_PART_GROUP, "g7");
    size_t other = part_named(summary, CTRF_PART_GROUP, "g8");
    const double expected[MEASURES] = {0, 1, -1, -1, 1};
    for (int32_t measure = 0; measure < MEASURES; measure++) {
        estimates found = estimates_of(summary, CTRF_PART_GROUP, odd, measure), gaps;
        OK(ctrf_summary_compare, summary, CTRF_PART_GROUP, other, odd, measure, &gaps.at[0][0]);
        assert_near(found.at[1][CTRF_ESTIMATE_DIFFERS], expected[measure], 0);
        assert_near(gaps.at[1][CTRF_ESTIMATE_DIFFERS], -expected[measure], 0);
        assert_int_equal(count_flags(&found), expected[measure] != 0);
    }
    ctrf_summary_free(summary);
}

static void a_planted_rise_and_spike_are_found(void **state) {
    (void)state;
    ctrf_random random = {5};
    ctrf_summary_t *summary = empty_summary(NULL);
    for (size_t month = 0; month < 24; month++) {
        rates truth = USUAL;
        truth.complaints[1] += 0.005 * (double)month;
        truth.complaints[2] += month == 12 ? 0.2 : 0;
        add_drawn(summary, &random, &truth, 120, NULL,
                  YEAR_2020 + (15 + 30.4 * (double)month) * DAY);
    }
    estimates spike = estimates_of(summary, CTRF_PART_PERIOD,
                                   part_named(summary, CTRF_PART_PERIOD, "2021-01"),
                                   CTRF_MEASURE_COMPLAINTS),
              trends;
    OK(ctrf_summary_trends, summary, CTRF_MEASURE_COMPLAINTS, &trends.at[0][0]);
    assert_near(trends.at[1][CTRF_ESTIMATE_DIFFERS], 1, 0);
    assert_int_equal(count_flags(&trends), 1);
    assert_near(spike.at[2][CTRF_ESTIMATE_DIFFERS], 1, 0);
    assert_int_equal(count_flags(&spike), 1);
    ctrf_summary_free(summary);
}

static void shrinking_brings_small_groups_nearer_the_truth(void **state) {
    (void)state;
    enum { MANY = 400 };
    ctrf_random random = {6};
    ctrf_summary_t *summary = empty_summary(NULL);
    static rates truths[MANY];
    for (size_t group = 0; group < MANY; group++) {
        truths[group] = varied(&random, 0.6);
        add_drawn(summary, &random, &truths[group], group ? 6 : 5000, group_name(group), NAN);
    }
    double shrunk = 0, observed = 0;
    for (size_t group = 0; group < MANY; group++) {
        estimates found = estimates_of(summary, CTRF_PART_GROUP,
                                       part_named(summary, CTRF_PART_GROUP, group_name(group)),
                                       CTRF_MEASURE_COMPLAINTS);
        const double *estimate = found.at[0];
        shrunk += pow(estimate[CTRF_ESTIMATE_VALUE] - truths[group].complaints[0], 2);
        observed += pow(estimate[CTRF_ESTIMATE_OBSERVED] - truths[group].complaints[0], 2);
        if (group == 0)
            assert_near(estimate[CTRF_ESTIMATE_VALUE], estimate[CTRF_ESTIMATE_OBSERVED], 0.002);
    }
    assert_at_most(shrunk, observed / 2);
    ctrf_summary_free(summary);
}

static ctrf_sample ones_in(double ones, double size) {
    return (ctrf_sample){size, ones, ones, ones};
}

/* The expected values are SciPy's: binomtest's Wilson interval, and hypergeom's tail. */
static void rates_agree_with_a_reference(void **state) {
    (void)state;
    ctrf_range interval = ctrf_rate_interval(ones_in(7, 50));
    assert_near(interval.low, 0.06950833, 1e-7);
    assert_near(interval.high, 0.26186194, 1e-7);
    const double mid_p = 9.047984e-05;
    assert_true(ctrf_rates_differ(ones_in(9, 20), ones_in(100, 1000), mid_p * 1.001));
    assert_false(ctrf_rates_differ(ones_in(100, 1000), ones_in(9, 20), mid_p * 0.999));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_true_values),
        cmocka_unit_test(intervals_cover_true_differences_and_trends),
        cmocka_unit_test(random_groups_and_periods_rarely_differ),
        cmocka_unit_test(a_planted_difference_is_found),
        cmocka_unit_test(a_planted_rise_and_spike_are_found),
        cmocka_unit_test(shrinking_brings_small_groups_nearer_the_truth),
        cmocka_unit_test(rates_agree_with_a_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
