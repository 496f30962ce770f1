#include "output/digits.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_DIGITS = 9,
    MOST_LEADING_ZEROS = 3, /* after the point; %g takes an exponent for more */
    COPIED = 16             /* a fixed length makes each copy one instruction */
};

/* Those that a double holds exactly. */
static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
static const double SMALLEST = 1e-12; /* that those can bring to nine digits */

static const char PAIRS[] = "00010203040506070809101112131415161718192021222324252627282930313233"
                            "34353637383940414243444546474849505152535455565758596061626364656667"
                            "6869707172737475767778798081828384858687888990919293949596979899";

static void write_four(char *at, uint32_t number) {
    memcpy(at, PAIRS + (size_t)(number / 100) * 2, 2);
    memcpy(at + 2, PAIRS + (size_t)(number % 100) * 2, 2);
}

char *write_count(char *at, size_t count) {
    if (count >= 10000) {
        at = write_count(at, count / 10000);
        write_four(at, (uint32_t)(count % 10000));
        return at + 4;
    }
    char four[8] = "";
    size_t zeros = (size_t)(count < 1000) + (count < 100) + (count < 10);
    write_four(four, (uint32_t)count);
    memcpy(at, four + zeros, 4);
    return at + 4 - zeros;
}

/* The places that the point must move right for `size` to have `digits` digits before it. */
static int count_decimals(double size, int digits) {
    enum { FRACTION_BITS = 52, BIAS = 1023 };
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    /* 1233 / 4096 is log10(2). With the next power of two, the guess is never too large. */
    int guess = digits - 1 - (((int)(bits >> FRACTION_BITS) - BIAS + 1) * 1233 >> 12);
    int decimals = guess > 0 ? guess : 0;
    while (size * POWERS[decimals] < POWERS[digits - 1])
        decimals++;
    return decimals;
}

char *write_number(char *at, double value, int digits) {
    double size = fabs(value);
    if (value == 0 || value == 1) {
        *at = value == 0 ? '0' : '1';
        return at + 1;
    }
    if (!(size >= SMALLEST && size < POWERS[digits] - 1))
        return at + snprintf(at, NUMBER_ROOM, "%.*g", digits, value);
    int decimals = count_decimals(size, digits);
    uint32_t scaled = (uint32_t)lrint(size * POWERS[decimals]);
    if (scaled == POWERS[digits]) {
        scaled /= 10;
        decimals--;
    }
    char all[MOST_DIGITS + COPIED] = {(char)('0' + scaled / 100000000)};
    write_four(all + 1, scaled / 10000 % 10000);
    write_four(all + 5, scaled % 10000);
    const char *first = all + MOST_DIGITS - digits;
    int length = digits, whole = digits - decimals;
    while (first[length - 1] == '0')
        length--;

    *at = '-';
    at += value < 0;
    if (whole <= 0 && -whole <= MOST_LEADING_ZEROS) {
        memcpy(at, "0.000000", 8); /* NOLINT(bugprone-not-null-terminated-result) */
        memcpy(at + 2 - whole, first, COPIED);
        return at + 2 - whole + length;
    }
    int before = whole > 0 ? whole : 1;
    memcpy(at, first, COPIED);
    at += before;
    if (length > before) {
        *at = '.';
        memcpy(at + 1, first + before, COPIED);
        at += 1 + length - before;
    }
    if (whole > 0)
        return at;
    *at++ = 'e';
    *at++ = '-';
    return write_count(at, (size_t)(1 - whole));
}
