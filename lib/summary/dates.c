/* Dates as people and their programs write them. */
#include "base/memory.h"
#include "platform/float_mode.h"
#include "summary/calendar.h"
#include "summary/folding.h"

#include <math.h>

enum {
    MOST_NUMBERS = 3,
    MOST_DIGITS = 9,
    CENTURY_PIVOT = 69, /* as in POSIX: 69 is 1969, and 68 is 2068 */
    SHOWN_BYTES = 60
};

/* In English, French, German, Spanish, Portuguese, Italian and Dutch, in full and in short. */
static const char *const MONTHS[12] = {
    " january jan janvier janv januar jänner enero ene janeiro gennaio gen januari ",
    " february feb février fevrier févr fév februar febrero fevereiro fev febbraio februari ",
    " march mar mars märz mär mrz marzo março maart mrt ",
    " april apr avril avr abril abr aprile ",
    " may mai mayo maio maggio mag mei ",
    " june jun juin juni junio junho giugno giu ",
    " july jul juillet juil juli julio julho luglio lug ",
    " august aug août aout agosto augustus ",
    " september sep sept septembre septiembre setembro set settembre ",
    " october oct octobre oktober okt octubre outubro out ottobre ott ",
    " november nov novembre noviembre novembro ",
    " december dec décembre decembre déc dezember dez diciembre dic dezembro dicembre "};

static const char MISSING[] = " na n a nan nat null none nil ";

typedef struct {
    int32_t value, digits;
} number;

/* What a date says, before the order of day and month is known. */
typedef struct {
    number numbers[MOST_NUMBERS];
    size_t count;
    int32_t named_month, quarter;
    double seconds; /* into the day, less the zone's offset; or all of a Unix time */
    bool has_clock, is_unix, missing, unreadable;
} parts;

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte) {
    return (byte & 0x80) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

static number read_number(const char **text) {
    number read = {0};
    for (; is_digit(**text); ++*text)
        if (read.digits++ < MOST_DIGITS)
            read.value = 10 * read.value + (**text - '0');
    return read;
}

static const char *past_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* Reads a number that stands alone and is large enough to be a Unix time. Below 10^8, which is in
 * 1973, it is more likely a year, 20200325 or a spreadsheet's count of days. */
static bool read_unix_time(const char *text, double *seconds) {
    double value = 0, scale = 1;
    for (; is_digit(*text); text++)
        value = 10 * value + (*text - '0');
    if (*text == '.')
        for (text++; is_digit(*text); text++)
            value += (scale /= 10) * (*text - '0');
    if ((*text | 0x20) == 'e') {
        text += 1 + (text[1] == '+');
        value *= pow(10, read_number(&text).value);
    }
    if (*past_spaces(text) || !(value >= 1e8 && value < 1e20))
        return false;
    /* 10^11 seconds are in the year 5138, and so many milliseconds in 1973. */
    while (value >= 1e11)
        value /= 1000;
    *seconds = value;
    return true;
}

/* Reads the rest of "10:30:15.25 PM +01:00" after its hour. */
static void read_clock(const char **text, int32_t hour, parts *date) {
    ++*text;
    int32_t minute = read_number(text).value, second = 0;
    if (**text == ':') {
        ++*text;
        second = read_number(text).value;
        if ((**text == '.' || **text == ',') && is_digit((*text)[1]))
            *text += 1 + strspn(*text + 1, "0123456789");
    }
    date->unreadable |= date->has_clock || hour > 24 || minute > 59 || second > 60;
    date->has_clock = true;
    const char *next = past_spaces(*text);
    if (*next && strchr("aApP", *next) && ((next[1] | 0x20) == 'm' || next[1] == '.')) {
        hour = hour % 12 + ((*next | 0x20) == 'p' ? 12 : 0);
        next = past_spaces(next + strspn(next, "aApPmM."));
    }
    date->seconds = 3600.0 * hour + 60.0 * minute + second;
    if (strncmp(next, "GMT", 3) == 0 || strncmp(next, "UTC", 3) == 0)
        next += 3;
    if ((*next == '+' || *next == '-') && is_digit(next[1])) {
        double sign = *next++ == '+' ? 1 : -1;
        number zone = read_number(&next);
        int32_t hours = zone.digits > 2 ? zone.value / 100 : zone.value;
        int32_t minutes = zone.digits > 2 ? zone.value % 100 : 0;
        if (*next == ':') {
            next++;
            minutes = read_number(&next).value;
        }
        date->unreadable |= hours > 14 || minutes > 59;
        date->seconds -= sign * (3600.0 * hours + 60.0 * minutes);
        *text = next;
    }
}

/* Other words, such as a weekday or "Reviewed on", say nothing that the rest does not. */
static void read_word(const char **text, parts *date) {
    const char *start = *text;
    while (is_letter(**text))
        ++*text;
    bool numbered = *text - start == 1 && is_digit(**text);
    if (numbered && (*start | 0x20) == 'q') {
        date->quarter = read_number(text).value;
        date->unreadable |= date->quarter < 1 || date->quarter > 4;
    }
    date->unreadable |= numbered && (*start | 0x20) == 'w';
    char word[CTRF_FOLDED_SIZE];
    if (ctrf_fold_words(start, (size_t)(*text - start), word) == 1)
        return;
    /* The last name wins, since "mar" is also a Tuesday. */
    for (int32_t month = 0; month < 12; month++)
        if (strstr(MONTHS[month], word))
            date->named_month = month + 1;
}

static void add_number(parts *date, number read) {
    if (date->count == MOST_NUMBERS || read.digits > 4 || read.digits == 3)
        date->unreadable = true;
    else
        date->numbers[date->count++] = read;
}

static parts read_parts(const char *text) {
    parts date = {0};
    text = past_spaces(text ? text : "");
    char folded[CTRF_FOLDED_SIZE];
    if (!is_digit(*text)) {
        ctrf_fold_words(text, strlen(text), folded);
        date.missing = strstr(MISSING, folded);
    }
    date.is_unix = read_unix_time(text, &date.seconds);
    while (*text && !date.is_unix && !date.unreadable) {
        if (is_letter(*text)) {
            read_word(&text, &date);
            continue;
        }
        number read = read_number(&text);
        if (!read.digits) {
            text++;
        } else if (*text == ':' && is_digit(text[1])) {
            read_clock(&text, read.value, &date);
        } else if (read.digits == 8) {
            add_number(&date, (number){read.value / 10000, 4});
            add_number(&date, (number){read.value / 100 % 100, 2});
            add_number(&date, (number){read.value % 100, 2});
            if (*text == 'T' && !strchr(text, ':'))
                break;
        } else {
            add_number(&date, read);
        }
    }
    return date;
}

/* NaN unless there is such a day. */
static double time_of(const parts *date, number year, int32_t month, number day) {
    if (year.digits == 2)
        year.value += year.value < CENTURY_PIVOT ? 2000 : 1900;
    if (year.digits < 2 || year.value < CTRF_FIRST_YEAR || month < 1 || month > 12 ||
        day.digits > 2 || day.value < 1)
        return NAN;
    int32_t days = ctrf_day_of_date(year.value, month, day.value);
    if (days >= ctrf_day_of_date(year.value, month + 1, 1))
        return NAN;
    return (double)days * CTRF_SECONDS_A_DAY + date->seconds;
}

/* The time under one order, which matters only where nothing else tells the numbers apart. */
static double time_in_order(const parts *date, int32_t order) {
    static const number FIRST = {1, 1};
    if (date->is_unix)
        return date->seconds;
    if (date->unreadable || date->count == 0)
        return NAN;
    const number *n = date->numbers;
    int32_t month = date->quarter ? 3 * date->quarter - 2 : date->named_month;
    if (date->count == 1)
        return n[0].digits == 4 ? time_of(date, n[0], month ? month : 1, FIRST) : NAN;
    bool year_first =
        n[0].digits == 4 || (order == CTRF_DATES_YMD && n[date->count - 1].digits < 4);
    if (date->count == 2) {
        number year = n[!year_first], other = n[year_first];
        if (month)
            return date->quarter ? NAN : time_of(date, year, month, other);
        return year.digits == 4 ? time_of(date, year, other.value, FIRST) : NAN;
    }
    if (month)
        return NAN;
    if (year_first)
        return time_of(date, n[0], n[1].value, n[2]);
    if (order == CTRF_DATES_YMD)
        return NAN;
    bool day_first = order == CTRF_DATES_DMY;
    return time_of(date, n[2], n[day_first].value, n[!day_first]);
}

static ctrf_status_t refuse(const char *text, const parts *date, int32_t order,
                            ctrf_error_t *error) {
    static const char *const names[] = {"", "day, month, year", "month, day, year",
                                        "year, month, day"};
    int shown = (int)CTRF_MIN(strlen(text), SHOWN_BYTES);
    while (shown > 0 && (text[shown] & 0xC0) == 0x80)
        shown--;
    if (isnan(time_in_order(date, CTRF_DATES_DMY)) && isnan(time_in_order(date, CTRF_DATES_MDY)))
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "'%.*s' is not a date such as 2020-03-25, 25 March 2020 or a Unix time",
                         shown, text);
    if (order != CTRF_DATES_UNKNOWN)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "'%.*s' is not in the order of the other dates, which is %s", shown, text,
                         names[order]);
    return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                     "'%.*s' may have the day or the month first; give the format, dmy or mdy",
                     shown, text);
}

/* The order of the first date that can be read in only one. */
static int32_t find_order(const char *const *dates, size_t count) {
    for (size_t i = 0; i < count; i++) {
        parts date = read_parts(dates[i]);
        bool day_first = !isnan(time_in_order(&date, CTRF_DATES_DMY));
        if (day_first == isnan(time_in_order(&date, CTRF_DATES_MDY)))
            return day_first ? CTRF_DATES_DMY : CTRF_DATES_MDY;
    }
    return CTRF_DATES_UNKNOWN;
}

ctrf_status_t ctrf_parse_times(const char *const *dates, size_t count, int32_t *order,
                               double *times, size_t *failed, ctrf_error_t *error) {
    CTRF_REQUIRE(dates, error);
    CTRF_REQUIRE(order, error);
    CTRF_REQUIRE(times, error);
    if (*order < CTRF_DATES_UNKNOWN || *order > CTRF_DATES_YMD)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "there is no order %d of dates", *order);
    CTRF_OWN_FLOAT_MODE(host);
    int32_t found = *order == CTRF_DATES_UNKNOWN ? find_order(dates, count) : *order;
    for (size_t i = 0; i < count; i++) {
        parts date = read_parts(dates[i]);
        times[i] = time_in_order(&date, found == CTRF_DATES_UNKNOWN ? CTRF_DATES_DMY : found);
        bool open = found == CTRF_DATES_UNKNOWN && times[i] != time_in_order(&date, CTRF_DATES_MDY);
        if (!date.missing && (isnan(times[i]) || open)) {
            if (failed)
                *failed = i;
            return refuse(dates[i], &date, found, error);
        }
    }
    *order = found;
    return CTRF_OK;
}

int32_t ctrf_date_order(const char *format) {
    static const char *const orders[] = {"dmy", "mdy", "ymd"};
    char letters[4] = "";
    size_t count = 0;
    for (; format && *format && count < 3; format++) {
        char letter = (char)(*format | 0x20);
        if (letter == 'b') /* strftime's name of a month */
            letter = 'm';
        if (strchr("dmy", letter) && !strchr(letters, letter))
            letters[count++] = letter;
        else if (is_letter(*format) && !strchr(letters, letter))
            return CTRF_DATES_UNKNOWN;
    }
    for (int32_t i = 0; i < 3; i++)
        if (strcmp(letters, orders[i]) == 0)
            return CTRF_DATES_DMY + i;
    return CTRF_DATES_UNKNOWN;
}
