#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void *allocated(void *pointer) {
    if (!pointer) {
        fputs("ctrf: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return pointer;
}

void *grow(void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity)
        return items;
    *capacity = count + count / 2 + 16;
    return allocated(*capacity > SIZE_MAX / size ? NULL : realloc(items, *capacity * size));
}

size_t buffer_store(buffer_t *buffer, const char *bytes, size_t count) {
    size_t start = buffer->length;
    buffer_add(buffer, bytes, count);
    buffer_char(buffer, '\0');
    return start;
}

void buffer_format(buffer_t *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text;
    int length = vasprintf(&text, format, values);
    va_end(values);
    buffer_text(buffer, allocated(length < 0 ? NULL : text));
    free(text);
}
