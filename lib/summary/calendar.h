/* The Gregorian calendar, in days since 1970-01-01, and its periods. */
#ifndef CTRF_SUMMARY_CALENDAR_H
#define CTRF_SUMMARY_CALENDAR_H

#include <stdint.h>

enum { CTRF_SECONDS_A_DAY = 86400, CTRF_FIRST_YEAR = 1, CTRF_LAST_YEAR = 9999 };

typedef enum { CTRF_DAY, CTRF_WEEK, CTRF_MONTH, CTRF_QUARTER, CTRF_YEAR, CTRF_UNITS } ctrf_unit;
extern const char *const ctrf_unit_names[CTRF_UNITS];

/* `month` and `day` start at 1. Month 13 is the next year's first. */
int32_t ctrf_day_of_date(int32_t year, int32_t month, int32_t day);

/* Periods of one unit have consecutive numbers. */
int32_t ctrf_period_of_day(ctrf_unit unit, int32_t day);
int32_t ctrf_first_day(ctrf_unit unit, int32_t period);

enum { CTRF_PERIOD_NAME_SIZE = 40 };
void ctrf_name_period(ctrf_unit unit, int32_t period, char name[CTRF_PERIOD_NAME_SIZE]);

#endif
