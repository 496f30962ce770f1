/* Reading dates, and cutting time into periods. */
#include "summary/opinions.h"

#include <time.h>

#define MARCH_25 1585094400.0 /* of 2020 */

static double time_of(const char *date, int32_t order) {
    double time;
    OK(ctrf_parse_times, &date, 1, &order, &time, NULL);
    return time;
}

static void dates_are_read_as_people_write_them(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double hours; /* after the start of that day */
    } dates[] = {{"2020-03-25", 0},
                 {" 2020/3/25 ", 0},
                 {"20200325", 0},
                 {"20200325T101500Z", 0},
                 {"2020-03-25T10:30:00Z", 10.5},
                 {"2020-03-25 10:30:00.250", 10.5},
                 {"2020-03-25T10:30:00+02:00", 8.5},
                 {"2020-03-25T10:30-0530", 16},
                 {"2020-03-25 10:30:00 UTC", 10.5},
                 {"1585094400", 0},
                 {"1585094400.0", 0},
                 {"1585098000000", 1},
                 {"1585094400000000000", 0},
                 {"1.5850944e+09", 0},
                 {"March 25, 2020", 0},
                 {"25th MARCH 2020", 0},
                 {"25-Mar-20", 0},
                 {"Wed, 25 Mar 2020 10:30:00 GMT", 10.5},
                 {"Wed Mar 25 10:30:00 +0100 2020", 9.5},
                 {"Reviewed in the United States on March 25, 2020", 0},
                 {"Mar 25, 2020 at 1:30 p.m.", 13.5},
                 {"3/25/2020 12:30:00 AM", 0.5},
                 {"25 mars 2020", 0},
                 {"25. MÄRZ 2020", 0},
                 {"25 de marzo de 2020", 0},
                 {"2020年3月25日", 0},
                 {"25.03.2020", 0},
                 {"03 25, 2020", 0},
                 {"25/3/20", 0},
                 {"March 2020", -24 * 24},
                 {"2020-03", -24 * 24},
                 {"03/2020", -24 * 24},
                 {"2020-Q2", 7 * 24},
                 {"2020", -84 * 24}};
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        double hours = (time_of(dates[i].text, CTRF_DATES_UNKNOWN) - MARCH_25) / 3600;
        REQUIRE(fabs(hours - dates[i].hours) < 1e-6, "'%s' gives %g hours", dates[i].text, hours);
    }
    static const char *const missing[] = {NULL, "", " ", "NA", "n/a", "NaT", "null", "-"};
    for (size_t i = 0; i < COUNT_OF(missing); i++)
        assert_true(isnan(time_of(missing[i], CTRF_DATES_UNKNOWN)));
}

static void what_is_no_date_is_refused(void **state) {
    (void)state;
    static const char *const others[] = {
        "yesterday", "3 weeks ago", "43915",      "5",           "2021-02-29",       "2020-13-01",
        "Mar-20",    "March",       "2020-W13",   "31/31/2020",  "2020-03-25T25:00", "1e999",
        "10:30",     "0000-00-00",  "1/2/3/2020", "-1585094400", "\xff\xfe 1"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *dates[] = {"2020-03-25", others[i]};
        double times[2];
        size_t failed = 0;
        ctrf_error_t error;
        REQUIRE(ctrf_parse_times(dates, 2, &(int32_t){0}, times, &failed, &error) ==
                    CTRF_ERROR_INPUT,
                "'%s' was read", others[i]);
        assert_int_equal(failed, 1);
        assert_contains(error.message, "is not a date");
    }
}

static void day_and_month_are_never_guessed(void **state) {
    (void)state;
    const char *dates[] = {"04/04/2020", "03/04/2020", "25/03/2020", "03/25/2020"};
    double times[4];
    size_t failed;
    int32_t order = CTRF_DATES_UNKNOWN;
    ctrf_error_t error;
    assert_int_equal(ctrf_parse_times(dates, 2, &order, times, &failed, &error), CTRF_ERROR_INPUT);
    assert_int_equal(failed, 1);
    assert_contains(error.message, "dmy or mdy");
    /* A later date settles it, also for the next call. */
    OK(ctrf_parse_times, dates, 3, &order, times, NULL);
    assert_int_equal(order, CTRF_DATES_DMY);
    assert_near(times[1], MARCH_25 + 9 * DAY, 0);
    assert_int_equal(ctrf_parse_times(dates + 3, 1, &order, times, NULL, &error), CTRF_ERROR_INPUT);
    assert_contains(error.message, "day, month, year");
    assert_near(time_of("03/04/2020", ctrf_date_order("%m/%d/%Y")), MARCH_25 - 21 * DAY, 0);
    assert_near(time_of("20/03/25", ctrf_date_order("YY/MM/DD")), MARCH_25, 0);
    assert_int_equal(ctrf_date_order("dmy"), CTRF_DATES_DMY);
    assert_int_equal(ctrf_date_order("%d/%m/%Y %H:%M"), CTRF_DATES_DMY);
    assert_int_equal(ctrf_date_order("european"), CTRF_DATES_UNKNOWN);
}

static void the_calendar_is_that_of_the_c_library(void **state) {
    (void)state;
    for (int32_t day = ctrf_day_of_date(1000, 1, 1); day <= ctrf_day_of_date(9999, 12, 31);
         day += day > 0 && day < 22000 ? 1 : 97) {
        struct tm date;
        char expected[CTRF_PERIOD_NAME_SIZE], name[CTRF_PERIOD_NAME_SIZE];
        gmtime_r(&(time_t){(time_t)day * 86400}, &date);
        assert_true(strftime(expected, sizeof expected, "%Y-%m-%d", &date));
        ctrf_name_period(CTRF_DAY, ctrf_period_of_day(CTRF_DAY, day), name);
        assert_string_equal(name, expected);
        assert_int_equal(ctrf_first_day(CTRF_WEEK, ctrf_period_of_day(CTRF_WEEK, day)),
                         day - (date.tm_wday + 6) % 7);
    }
}

static void check_period(const char *asked, const double *days, size_t count, const char *unit,
                         const char *last, size_t offset) {
    ctrf_random random = {1};
    ctrf_summary_t *summary = empty_summary(asked);
    for (size_t i = 0; i < count; i++)
        add_drawn(summary, &random, &USUAL, 2, NULL, YEAR_2020 + days[i] * DAY);
    size_t part = part_named(summary, CTRF_PART_PERIOD, last), reviews = 0;
    assert_string_equal(ctrf_summary_period(summary), unit);
    assert_int_equal(ctrf_summary_period_offset(summary, part), offset);
    for (size_t i = 0; i <= part; i++)
        reviews += ctrf_summary_reviews(summary, CTRF_PART_PERIOD, i);
    assert_int_equal(reviews, 2 * count);
    ctrf_summary_free(summary);
}

static void the_period_suits_the_span(void **state) {
    (void)state;
    const double days[] = {3.5, 20, 100, 500, 1500, -2000};
    check_period(NULL, days, 2, "day", "2020-01-21", 17);
    check_period(NULL, days, 3, "week", "2020-04-06", 14);
    check_period("auto", days, 4, "month", "2021-05", 16);
    check_period(NULL, days, 5, "quarter", "2024-Q1", 16);
    check_period(NULL, days, 6, "year", "2024", 10);
    check_period("week", days, 4, "week", "2021-05-10", 71);
    /* Dates that are only months, or only years. */
    check_period(NULL, (double[]){0, 31, 60}, 3, "month", "2020-03", 2);
    check_period(NULL, (double[]){0, 366}, 2, "year", "2021", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dates_are_read_as_people_write_them),
        cmocka_unit_test(what_is_no_date_is_refused),
        cmocka_unit_test(day_and_month_are_never_guessed),
        cmocka_unit_test(the_calendar_is_that_of_the_c_library),
        cmocka_unit_test(the_period_suits_the_span),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
