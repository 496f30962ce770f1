/* What the tests of embedding share. */
#ifndef CTRF_TESTS_HOST_HOST_H
#define CTRF_TESTS_HOST_HOST_H

#include "host/faults.h"
#include "host/soundness.h"
#include "support/planted.h"

/* Runs the tests in an empty directory of their own. They fail if GSL's error handler is called or
 * replaced, or if anything calls exit. */
#define RUN_IN_HOST(tests) (enter_host(), leave_host(cmocka_run_group_tests(tests, NULL, NULL)))
void enter_host(void);
int leave_host(int failures);

/* Like OK, for a call that must fail with this status and a message that holds `part`. */
#define FAILS(expected, part, function, ...)                                                       \
    do {                                                                                           \
        ctrf_error_t error_ = {0};                                                                 \
        ctrf_status_t status_ = function(__VA_ARGS__, &error_);                                    \
        REQUIRE(status_ == (expected) && error_.status == status_, #function " gave %d: %s",       \
                status_, error_.message);                                                          \
        assert_contains(error_.message, part);                                                     \
    } while (0)

#define assert_sound(model, result)                                                                \
    do {                                                                                           \
        const char *flaw_ = flaw_in_result(model, result);                                         \
        REQUIRE(!flaw_, "the result has bad %s", flaw_);                                           \
    } while (0)

/* Runs `job` in a forked child, which exits with 0 if it returns true. Gives the wait status. */
int status_of_child(bool (*job)(void *), void *context);

size_t count_entries(const char *directory);
void write_file(const char *path, const void *bytes, size_t size);

/* `piece` many times, then `ending`. */
char *repeated(const char *piece, size_t times, const char *ending);

/* A model of three topics, from a few rounds on `documents` planted reviews. */
ctrf_model_t *quick_model(size_t documents, int form, const char *settings);

/* The calling thread's, which other load on the machine does not raise. */
double cpu_seconds(void);

#endif
