#include "summary/calendar.h"

#include <stdio.h>

const char *const ctrf_unit_names[CTRF_UNITS] = {"day", "week", "month", "quarter", "year"};

enum {
    DAYS_BEFORE_1970 = 719162, /* from 0001-01-01, a Monday */
    DAYS_IN_400_YEARS = 146097,
    MONTHS_IN_400_YEARS = 4800
};

static const int32_t MONTHS_IN[CTRF_UNITS] = {
    [CTRF_MONTH] = 1, [CTRF_QUARTER] = 3, [CTRF_YEAR] = 12};

/* Months count from January of the year 1. */
static int32_t first_day_of_month(int32_t months) {
    static const int32_t before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    int32_t years = months / 12, month = months % 12;
    int32_t februaries = years + (month >= 2);
    int32_t leap_days = februaries / 4 - februaries / 100 + februaries / 400;
    return 365 * years + leap_days + before[month] - DAYS_BEFORE_1970;
}

static int32_t month_of_day(int32_t day) {
    /* The mean length of a month is never off by a whole one. */
    int32_t months =
        (int32_t)((int64_t)(day + DAYS_BEFORE_1970) * MONTHS_IN_400_YEARS / DAYS_IN_400_YEARS) + 1;
    while (first_day_of_month(months) > day)
        months--;
    return months;
}

int32_t ctrf_day_of_date(int32_t year, int32_t month, int32_t day) {
    return first_day_of_month(12 * (year - 1) + month - 1) + day - 1;
}

int32_t ctrf_period_of_day(ctrf_unit unit, int32_t day) {
    if (unit < CTRF_MONTH)
        return (day + DAYS_BEFORE_1970) / (unit == CTRF_WEEK ? 7 : 1);
    return month_of_day(day) / MONTHS_IN[unit];
}

int32_t ctrf_first_day(ctrf_unit unit, int32_t period) {
    if (unit < CTRF_MONTH)
        return period * (unit == CTRF_WEEK ? 7 : 1) - DAYS_BEFORE_1970;
    return first_day_of_month(period * MONTHS_IN[unit]);
}

void ctrf_name_period(ctrf_unit unit, int32_t period, char name[CTRF_PERIOD_NAME_SIZE]) {
    int32_t day = ctrf_first_day(unit, period), months = month_of_day(day);
    int year = months / 12 + 1, month = months % 12 + 1;
    if (unit == CTRF_YEAR)
        snprintf(name, CTRF_PERIOD_NAME_SIZE, "%04d", year);
    else if (unit == CTRF_QUARTER)
        snprintf(name, CTRF_PERIOD_NAME_SIZE, "%04d-Q%d", year, (month + 2) / 3);
    else if (unit == CTRF_MONTH)
        snprintf(name, CTRF_PERIOD_NAME_SIZE, "%04d-%02d", year, month);
    else
        snprintf(name, CTRF_PERIOD_NAME_SIZE, "%04d-%02d-%02d", year, month,
                 day - first_day_of_month(months) + 1);
}
