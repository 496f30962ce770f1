/* Growing arrays. The command owns its process, so running out of memory ends it with a message. */
#ifndef CTRF_COMMAND_BUFFER_H
#define CTRF_COMMAND_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns `pointer`, the result of an allocation, unless it is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *pointer);

/* Returns `items`, moved if need be so that it has room for `count` of them. */
__attribute__((returns_nonnull)) void *grow(void *items, size_t *capacity, size_t count,
                                            size_t size);

/* All zeros is an empty list; free its `items`. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

#define LIST_PUSH(list, ...)                                                                       \
    ((list).items = grow((list).items, &(list).capacity, (list).count + 1,                         \
                         sizeof(__typeof__(*(list).items))),                                       \
     (list).items[(list).count++] = (__VA_ARGS__))

/* Strings that belong to someone else. */
typedef LIST(const char *) names_t;

/* All zeros is empty; free its `bytes`. Once anything is added, NUL follows the last byte. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} buffer_t;

/* The end of the buffer, with room for `count` more bytes and a NUL. */
static inline char *buffer_room(buffer_t *buffer, size_t count) {
    if (!buffer->bytes || buffer->length + count >= buffer->capacity)
        buffer->bytes = grow(buffer->bytes, &buffer->capacity, buffer->length + count + 1, 1);
    return buffer->bytes + buffer->length;
}

/* Takes in what has been written into that room, up to `end`. */
static inline void buffer_end_at(buffer_t *buffer, char *end) {
    *end = '\0';
    buffer->length = (size_t)(end - buffer->bytes);
}

static inline void buffer_add(buffer_t *buffer, const char *bytes, size_t count) {
    char *end = buffer_room(buffer, count);
    if (count)
        memcpy(end, bytes, count);
    end[count] = '\0';
    buffer->length += count;
}

static inline void buffer_text(buffer_t *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

static inline void buffer_char(buffer_t *buffer, char byte) {
    buffer_add(buffer, &byte, 1);
}

static inline void buffer_clear(buffer_t *buffer) {
    buffer->length = 0;
    buffer_add(buffer, "", 0);
}

/* Adds a string that keeps its own NUL, and returns where it starts. */
size_t buffer_store(buffer_t *buffer, const char *bytes, size_t count);

__attribute__((format(printf, 2, 3))) void buffer_format(buffer_t *buffer, const char *format, ...);

#endif
