/* Numbers the distinct 64-bit keys of a document or a corpus. It is reset in proportion to their
 * number, so one document's stay in the first-level cache. */
#ifndef CTRF_BASE_INDEX_H
#define CTRF_BASE_INDEX_H

#include "base/memory.h"

typedef struct {
    ctrf_ids slots; /* a key's number plus one */
    CTRF_VECTOR(uint64_t) keys;
    unsigned shift;
} ctrf_index;

static inline void ctrf_index_free(ctrf_index *index) {
    free(index->slots.at);
    free(index->keys.at);
}

/* Forgets all keys, and makes room for `most`. */
static inline ctrf_status_t ctrf_index_reset(ctrf_index *index, size_t most, ctrf_error_t *error) {
    index->shift = (unsigned)__builtin_clzll(2 * most + 1);
    index->keys.size = 0;
    CTRF_TRY(CTRF_RESERVE(index->keys, most, error));
    return CTRF_ZEROED(index->slots, (size_t)1 << (64 - index->shift), error);
}

/* The slot that has the key, or else the empty one where it belongs. */
static inline size_t ctrf_index_slot(const ctrf_index *index, uint64_t key) {
    size_t i = (key * 0x9E3779B97F4A7C15U) >> index->shift;
    while (index->slots.at[i] && index->keys.at[index->slots.at[i] - 1] != key)
        i = (i + 1) & (index->slots.size - 1);
    return i;
}

/* The key's number, or CTRF_NONE. */
static inline uint32_t ctrf_index_find(const ctrf_index *index, uint64_t key) {
    return index->slots.at[ctrf_index_slot(index, key)] - 1;
}

/* A new key gets the next number. */
static inline uint32_t ctrf_index_number(ctrf_index *index, uint64_t key) {
    size_t i = ctrf_index_slot(index, key);
    if (index->slots.at[i])
        return index->slots.at[i] - 1;
    index->keys.at[index->keys.size++] = key;
    index->slots.at[i] = (uint32_t)index->keys.size;
    return index->slots.at[i] - 1;
}

#endif
