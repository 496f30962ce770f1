/* The examples give up at the first error. A server would log the message and go on. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <ctrf/ctrf.h>
#include <stdio.h>
#include <stdlib.h>

static inline _Noreturn void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static inline void check(ctrf_status_t status, const ctrf_error_t *error) {
    if (status != CTRF_OK)
        fail(error->message);
}

#endif
