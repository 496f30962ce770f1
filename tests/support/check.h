/* CMocka, and the assertions that it lacks. */
#ifndef CTRF_TESTS_SUPPORT_CHECK_H
#define CTRF_TESTS_SUPPORT_CHECK_H

#include <ctrf/ctrf.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))

/* Unlike CMocka's assertions, static analysis sees that this one stops. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Calls a function that takes an error last, and fails the test with its message:
 * OK(ctrf_corpus_create, &corpus). */
#define OK(function, ...)                                                                          \
    do {                                                                                           \
        ctrf_error_t error_ = {0};                                                                 \
        REQUIRE(function(__VA_ARGS__, &error_) == CTRF_OK, #function ": %s", error_.message);      \
    } while (0)

/* NaN fails each of these. */
#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        double value_ = (value), low_ = (low), high_ = (high);                                     \
        REQUIRE(value_ >= low_ && value_ <= high_, "%s is %.9g, outside %.9g to %.9g", #value,     \
                value_, low_, high_);                                                              \
    } while (0)
#define assert_at_least(value, low) assert_between(value, low, INFINITY)
#define assert_at_most(value, high) assert_between(value, -INFINITY, high)
#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        double centre_ = (expected), radius_ = (tolerance);                                        \
        assert_between(value, centre_ - radius_, centre_ + radius_);                               \
    } while (0)

#define assert_contains(text, part)                                                                \
    REQUIRE(strstr(text, part), "\"%s\" lacks \"%s\"", (const char *)(text), (const char *)(part))

/* Zeroed memory, to be freed with free. */
static inline void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    REQUIRE(memory, "no memory for %zu items", count);
    return memory;
}

#endif
