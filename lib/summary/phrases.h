/* Counts of the commonest phrases, in bounded memory. A phrase's key leads to one bucket. In a full
 * bucket a newcomer wears the least count down, and takes its place once that is spent. So a count
 * is never too high, and that of a common phrase is exact or nearly so. */
#ifndef CTRF_SUMMARY_PHRASES_H
#define CTRF_SUMMARY_PHRASES_H

#include "summary/arena.h"

enum { CTRF_BUCKET_SLOTS = 8, CTRF_PHRASE_SIZE = 64 };

/* A table doubles when a quarter full, so that a full bucket is rare until it can grow no more. */
enum { CTRF_BUCKET_LOAD = CTRF_BUCKET_SLOTS / 4 };

/* One cache line. A free slot has a count of 0. */
typedef struct {
    uint32_t keys[CTRF_BUCKET_SLOTS], counts[CTRF_BUCKET_SLOTS];
} ctrf_bucket;

typedef struct {
    char text[CTRF_PHRASE_SIZE];
} ctrf_spelling;

/* The first of a phrase's shortest wordings stands for it, in lower case if that has been seen. */
static inline bool ctrf_spelling_gives_way(const ctrf_spelling *spelling, const char *text,
                                           size_t length) {
    size_t own = strlen(spelling->text), alike = 0;
    if (own != length)
        return own == 0 || length < own;
    while (alike < own && (text[alike] | 0x20) == (spelling->text[alike] | 0x20))
        alike++;
    return alike == own && memcmp(text, spelling->text, own) > 0;
}

/* All zeros has no room, and counts nothing. */
typedef struct {
    ctrf_bucket *buckets;
    ctrf_spelling *spellings; /* one a slot, or NULL if they are not kept */
    uint16_t size, capacity;  /* in buckets: powers of two */
    uint16_t used;            /* slots */
    uint16_t expected;        /* phrases that room was made for, and that have not come yet */
} ctrf_phrases;

/* Makes room for `count` more phrases, within `most` buckets and as far as the arena's budget
 * allows. */
ctrf_status_t ctrf_phrases_expect(ctrf_phrases *phrases, size_t count, size_t most, bool spelled,
                                  ctrf_arena *arena, ctrf_error_t *error);

__attribute__((always_inline)) static inline void ctrf_phrases_prefetch(const ctrf_phrases *phrases,
                                                                        uint32_t key) {
    if (phrases->size)
        __builtin_prefetch(&phrases->buckets[key & (phrases->size - 1U)]);
}

/* Returns the phrase's spelling, which is empty if it is new; or NULL if none is kept. */
ctrf_spelling *ctrf_phrases_count(ctrf_phrases *phrases, uint32_t key, uint32_t count);

/* Uses `size` buckets, as far as there is room. Phrases that come bucket by bucket need this first,
 * or they would overflow a table that is still growing. */
void ctrf_phrases_widen(ctrf_phrases *phrases, size_t size);

void ctrf_phrases_count_all(ctrf_phrases *phrases, const ctrf_phrases *others);

/* NULL if the phrase is not there. */
const char *ctrf_phrases_spelling(const ctrf_phrases *phrases, uint32_t key);

#endif
