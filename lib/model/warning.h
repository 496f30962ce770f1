/* What a fit has to tell its user: sentences, and a NUL after the last. */
#ifndef CTRF_MODEL_WARNING_H
#define CTRF_MODEL_WARNING_H

#include "base/memory.h"

/* `warning` must hold at least its NUL. */
ctrf_status_t ctrf_warn(ctrf_bytes *warning, ctrf_error_t *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
