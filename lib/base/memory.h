/* Checked allocation. All of the library's memory comes from here and goes back through free. */
#ifndef CTRF_BASE_MEMORY_H
#define CTRF_BASE_MEMORY_H

#include "base/error.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Every block starts on a cache line, and this many bytes past its end may be read or written, so
 * that wide loads need no special case at the tail. */
enum { CTRF_ALIGNMENT = 64, CTRF_SLACK = 64 };

/* Points `*slot` at `count` zeroed items. */
ctrf_status_t ctrf_allocate(void *slot, size_t count, size_t item_size, ctrf_error_t *error);
#define CTRF_NEW(pointer, count, error)                                                            \
    ctrf_allocate(&(pointer), count, sizeof(__typeof__(*(pointer))), error)

/* A growing array. All zeros is an empty one; free(vector.at) releases it. */
#define CTRF_VECTOR(type)                                                                          \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t size, capacity;                                                                     \
    }

typedef CTRF_VECTOR(char) ctrf_bytes;
typedef CTRF_VECTOR(uint8_t) ctrf_flags;
typedef CTRF_VECTOR(uint32_t) ctrf_ids;
typedef CTRF_VECTOR(float) ctrf_floats;
typedef CTRF_VECTOR(double) ctrf_doubles;

ctrf_status_t ctrf_grow(void *slot, size_t size, size_t *capacity, size_t wanted, size_t item_size,
                        ctrf_error_t *error);

#define CTRF_ITEM_SIZE(vector) sizeof(__typeof__(*(vector).at))

/* Makes room for `count` items, keeping the first `size`. Afterwards `at` is never NULL. */
#define CTRF_RESERVE(vector, count, error)                                                         \
    ((vector).at && (size_t)(count) <= (vector).capacity                                           \
         ? CTRF_OK                                                                                 \
         : ctrf_grow(&(vector).at, (vector).size, &(vector).capacity, count,                       \
                     CTRF_ITEM_SIZE(vector), error))

/* Sets the size; new items hold anything. */
#define CTRF_RESIZE(vector, count, error)                                                          \
    (CTRF_RESERVE(vector, count, error) != CTRF_OK ? CTRF_ERROR_MEMORY                             \
                                                   : ((vector).size = (count), CTRF_OK))

/* Sets the size, and every item to zero. */
#define CTRF_ZEROED(vector, count, error)                                                          \
    (CTRF_RESIZE(vector, count, error) != CTRF_OK                                                  \
         ? CTRF_ERROR_MEMORY                                                                       \
         : (memset((vector).at, 0, (vector).size * CTRF_ITEM_SIZE(vector)), CTRF_OK))

#define CTRF_PUSH(vector, item, error)                                                             \
    (CTRF_RESERVE(vector, (vector).size + 1, error) != CTRF_OK                                     \
         ? CTRF_ERROR_MEMORY                                                                       \
         : ((vector).at[(vector).size] = (item), (vector).size++, CTRF_OK))

#define CTRF_APPEND(vector, items, count, error)                                                   \
    (CTRF_RESERVE(vector, (vector).size + (count), error) != CTRF_OK                               \
         ? CTRF_ERROR_MEMORY                                                                       \
         : (ctrf_copy_items((vector).at + (vector).size, items, count, CTRF_ITEM_SIZE(vector)),    \
            (vector).size += (count), CTRF_OK))

void ctrf_free_all(void *const *blocks, size_t count);
#define CTRF_FREE_ALL(...)                                                                         \
    ctrf_free_all((void *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))

/* memcpy, but an empty array may be NULL. */
static inline void ctrf_copy(void *to, const void *from, size_t bytes) {
    if (bytes)
        memcpy(to, from, bytes);
}

static inline void ctrf_copy_items(void *to, const void *from, size_t count, size_t item_size) {
    ctrf_copy(to, from, count * item_size);
}

#define CTRF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CTRF_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CTRF_CLAMP(x, low, high) CTRF_MIN(CTRF_MAX(x, low), high)
#define CTRF_LENGTH(array) (sizeof(array) / sizeof *(array))

/* No word, no feature, no entry. */
#define CTRF_NONE UINT32_MAX

#endif
