/* Reporting a failure and passing it up. */
#ifndef CTRF_BASE_ERROR_H
#define CTRF_BASE_ERROR_H

#include <ctrf/ctrf.h>

void ctrf_describe(ctrf_error_t *error, ctrf_status_t status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A macro, so that static analysis sees that the value is not CTRF_OK. */
#define CTRF_FAIL(error, status, ...) (ctrf_describe(error, status, __VA_ARGS__), (status))

/* Describes `errno` after a failed system call: "cannot <action> '<path>': <cause>". */
void ctrf_describe_errno(ctrf_error_t *error, const char *action, const char *path);
#define CTRF_FAIL_IO(error, action, path) (ctrf_describe_errno(error, action, path), CTRF_ERROR_IO)

/* Puts "document N: " before the message of a failure, and returns `status`. */
ctrf_status_t ctrf_in_document(ctrf_status_t status, size_t document, ctrf_error_t *error);

#define CTRF_TRY(call)                                                                             \
    do {                                                                                           \
        ctrf_status_t tried_ = (call);                                                             \
        if (tried_ != CTRF_OK)                                                                     \
            return tried_;                                                                         \
    } while (0)

/* For a public function's pointer arguments. */
#define CTRF_REQUIRE(pointer, error)                                                               \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "%s: '%s' is NULL", __func__, #pointer);  \
    } while (0)

#endif
