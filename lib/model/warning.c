#include "model/warning.h"

#include <stdarg.h>
#include <stdio.h>

ctrf_status_t ctrf_warn(ctrf_bytes *warning, ctrf_error_t *error, const char *format, ...) {
    char sentence[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    if (warning->size == 1)
        warning->size = 0;
    else
        warning->at[warning->size - 1] = ' ';
    return CTRF_APPEND(*warning, sentence, strlen(sentence) + 1, error);
}
