/* Calls that C libraries spell differently, or lack. */
#ifndef CTRF_PLATFORM_LIBC_H
#define CTRF_PLATFORM_LIBC_H

#include <stddef.h>

/* NULL if the variable is not set, or if the program has more rights than its caller (setuid). */
const char *ctrf_getenv(const char *name);

/* The text of an errno, which may be in `buffer`. */
const char *ctrf_strerror(int number, char *buffer, size_t capacity);

/* strtod with a decimal point, whatever the locale. */
double ctrf_strtod(const char *text, char **end);

/* The last place of `byte`, or NULL. */
static inline const char *ctrf_memrchr(const char *bytes, char byte, size_t size) {
    while (size--)
        if (bytes[size] == byte)
            return bytes + size;
    return NULL;
}

#endif
