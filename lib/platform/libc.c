#include "platform/libc.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <xlocale.h>
#endif

const char *ctrf_getenv(const char *name) {
#if defined(__linux__)
    return secure_getenv(name);
#else
    return issetugid() ? NULL : getenv(name);
#endif
}

const char *ctrf_strerror(int number, char *buffer, size_t capacity) {
#if defined(__GLIBC__)
    return strerror_r(number, buffer, capacity);
#else
    return strerror_r(number, buffer, capacity) == 0 ? buffer : "unknown error";
#endif
}

/* glibc and musl hand out a static object, so this cannot fail. macOS reads NULL as "C". */
static locale_t c_locale;

static void make_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

double ctrf_strtod(const char *text, char **end) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return strtod_l(text, end, c_locale);
}
