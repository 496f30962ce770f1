/* A table that numbers distinct byte strings in the order they were added. */
#ifndef CTRF_BASE_STRINGS_H
#define CTRF_BASE_STRINGS_H

#include "base/memory.h"

/* Finding a word touches a single cache line. */
typedef struct {
    uint64_t head; /* the bytes of a string of up to eight, or a hash of a longer one */
    uint32_t length;
    uint32_t number; /* the string's number plus one; 0 in a free slot */
} ctrf_string_slot;

/* All zeros is an empty table. */
typedef struct {
    ctrf_bytes bytes; /* the strings, each followed by NUL */
    ctrf_ids ends;    /* where each string's NUL stands */
    ctrf_string_slot *slots;
    size_t mask;
} ctrf_strings;

void ctrf_strings_free(ctrf_strings *table);

/* Empties the table and keeps its memory. */
void ctrf_strings_clear(ctrf_strings *table);

/* Keeps the first `count` strings. */
void ctrf_strings_truncate(ctrf_strings *table, size_t count);

/* Makes room for `count` strings of `bytes` bytes in all. */
ctrf_status_t ctrf_strings_reserve(ctrf_strings *table, size_t count, size_t bytes,
                                   ctrf_error_t *error);

/* Gives the number of the string, adding it if it is new. `id` may be NULL. */
ctrf_status_t ctrf_strings_add(ctrf_strings *table, const char *text, size_t length, uint32_t *id,
                               ctrf_error_t *error);

ctrf_status_t ctrf_strings_add_all(ctrf_strings *to, const ctrf_strings *from, ctrf_error_t *error);

/* The number of the string, or CTRF_NONE. */
uint32_t ctrf_strings_find(const ctrf_strings *table, const char *text, size_t length);

static inline size_t ctrf_strings_size(const ctrf_strings *table) {
    return table->ends.size;
}

/* `length` may be NULL. */
static inline const char *ctrf_strings_get(const ctrf_strings *table, size_t id, size_t *length) {
    size_t start = id ? table->ends.at[id - 1] + 1 : 0;
    if (length)
        *length = table->ends.at[id] - start;
    return table->bytes.at + start;
}

/* The number in `other` of a string of `table`, or CTRF_NONE. */
static inline uint32_t ctrf_strings_translate(const ctrf_strings *table, size_t id,
                                              const ctrf_strings *other) {
    size_t length;
    const char *text = ctrf_strings_get(table, id, &length);
    return ctrf_strings_find(other, text, length);
}

static inline size_t ctrf_strings_home(const ctrf_strings *table, uint64_t head) {
    return (size_t)(((head ^ (head >> 29)) * 0x9E3779B97F4A7C15U) >> 32) & table->mask;
}

/* The longest string whose head takes no call and no branch. */
enum { CTRF_SHORT_STRING = 16 };

/* These are for hot loops: CTRF_SHORT_STRING bytes must be readable at `text`, as in any vector. */

/* A string's first eight bytes, or as many as it has. */
static inline uint64_t ctrf_strings_head(const char *text, size_t length) {
    uint64_t head;
    memcpy(&head, text, sizeof head);
    return head & UINT64_MAX >> (64 - 8 * CTRF_MIN(length, 8)) % 64;
}

/* The head of a short string. For a longer one it is wrong, but harmless. */
static inline uint64_t ctrf_slot_head(const char *text, size_t length) {
    static const uint64_t ONES_THEN_ZEROS[4] = {UINT64_MAX, UINT64_MAX};
    uint64_t halves[2], masks[2];
    memcpy(halves, text, sizeof halves);
    memcpy(masks,
           (const char *)ONES_THEN_ZEROS + CTRF_SHORT_STRING -
               CTRF_MIN(length, (size_t)CTRF_SHORT_STRING),
           sizeof masks);
    __uint128_t spread = (__uint128_t)(halves[1] & masks[1]) * 0xD6E8FEB86659FD93U;
    return (halves[0] & masks[0]) ^ (uint64_t)spread ^ (uint64_t)(spread >> 64);
}

/* The table must not be empty. */
static inline void ctrf_strings_prefetch(const ctrf_strings *table, const char *text,
                                         size_t length) {
    __builtin_prefetch(&table->slots[ctrf_strings_home(table, ctrf_slot_head(text, length))]);
}

/* Takes a short string's head and length for the string. Two words share those by a chance of one
 * in 2^64, and comparing the bytes would cost two more cache misses. */
static inline bool ctrf_slot_holds(const ctrf_string_slot *slot, uint64_t head, size_t length) {
    return ((slot->head ^ head) | (slot->length ^ length) | (length - 1) / CTRF_SHORT_STRING) == 0;
}

static inline uint32_t ctrf_strings_find_padded(const ctrf_strings *table, const char *text,
                                                size_t length) {
    if (length - 1 >= CTRF_SHORT_STRING || !table->slots)
        return ctrf_strings_find(table, text, length);
    uint64_t head = ctrf_slot_head(text, length);
    for (size_t i = ctrf_strings_home(table, head);; i = (i + 1) & table->mask) {
        const ctrf_string_slot *slot = &table->slots[i];
        if (ctrf_slot_holds(slot, head, length) | !slot->number)
            return slot->number - 1;
    }
}

#endif
