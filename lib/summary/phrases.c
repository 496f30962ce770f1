#include "summary/phrases.h"

/* Room grows by more than the table does, since the arena cannot take the old room back. */
enum { GROWTH = 4 };

ctrf_status_t ctrf_phrases_expect(ctrf_phrases *phrases, size_t count, size_t most, bool spelled,
                                  ctrf_arena *arena, ctrf_error_t *error) {
    phrases->expected = (uint16_t)CTRF_MIN(phrases->expected + count, UINT16_MAX);
    size_t capacity = CTRF_MAX(phrases->capacity, 1);
    while (capacity < most &&
           (size_t)phrases->used + phrases->expected > CTRF_BUCKET_LOAD * capacity)
        capacity = CTRF_MIN(GROWTH * capacity, most);
    if (capacity == phrases->capacity)
        return CTRF_OK;
    size_t spelling_bytes = spelled ? CTRF_BUCKET_SLOTS * sizeof(ctrf_spelling) : 0;
    void *room;
    CTRF_TRY(
        ctrf_arena_take(arena, capacity * (sizeof(ctrf_bucket) + spelling_bytes), &room, error));
    if (!room)
        return CTRF_OK;
    ctrf_bucket *buckets = room;
    ctrf_copy_items(buckets, phrases->buckets, phrases->size, sizeof(ctrf_bucket));
    ctrf_copy_items(buckets + capacity, phrases->spellings, phrases->size, spelling_bytes);
    phrases->buckets = buckets;
    phrases->spellings = spelled ? (ctrf_spelling *)(buckets + capacity) : NULL;
    phrases->capacity = (uint16_t)capacity;
    phrases->size = CTRF_MAX(phrases->size, 1);
    return CTRF_OK;
}

/* Each phrase stays, or moves to the same slot of its bucket's new twin. */
static void double_in_place(ctrf_phrases *phrases) {
    size_t size = phrases->size;
    for (size_t slot = 0; slot < size * CTRF_BUCKET_SLOTS; slot++) {
        ctrf_bucket *from = &phrases->buckets[slot / CTRF_BUCKET_SLOTS], *to = from + size;
        size_t i = slot % CTRF_BUCKET_SLOTS;
        if (!(from->keys[i] & size))
            continue;
        to->keys[i] = from->keys[i];
        to->counts[i] = from->counts[i];
        from->keys[i] = from->counts[i] = 0;
        if (phrases->spellings)
            phrases->spellings[slot + size * CTRF_BUCKET_SLOTS] = phrases->spellings[slot];
    }
    phrases->size *= 2;
}

void ctrf_phrases_widen(ctrf_phrases *phrases, size_t size) {
    while (phrases->size < CTRF_MIN(size, phrases->capacity))
        double_in_place(phrases);
}

/* The slot of the key in its bucket, or else that of the least count. */
static size_t find_slot(const ctrf_bucket *bucket, uint32_t key) {
    /* One minimum decides, since a branch on each slot would be mispredicted. */
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < CTRF_BUCKET_SLOTS; i++) {
        uint64_t rank = (bucket->counts[i] + (uint64_t)1) * (bucket->keys[i] != key);
        least = CTRF_MIN(least, rank * CTRF_BUCKET_SLOTS + i);
    }
    return least % CTRF_BUCKET_SLOTS;
}

ctrf_spelling *ctrf_phrases_count(ctrf_phrases *phrases, uint32_t key, uint32_t count) {
    if (!phrases->size)
        return NULL;
    phrases->expected = 0;
    if (phrases->used >= CTRF_BUCKET_LOAD * phrases->size && phrases->size < phrases->capacity)
        double_in_place(phrases);
    size_t number = key & (phrases->size - 1U);
    ctrf_bucket *bucket = &phrases->buckets[number];
    size_t i = find_slot(bucket, key);
    ctrf_spelling *spelling =
        phrases->spellings ? &phrases->spellings[number * CTRF_BUCKET_SLOTS + i] : NULL;
    if (bucket->keys[i] == key && bucket->counts[i]) {
        bucket->counts[i] += CTRF_MIN(count, UINT32_MAX - bucket->counts[i]);
        return spelling;
    }
    if (bucket->counts[i] > count) {
        bucket->counts[i]--;
        return NULL;
    }
    phrases->used += bucket->counts[i] == 0;
    bucket->keys[i] = key;
    bucket->counts[i] = count;
    if (spelling)
        spelling->text[0] = '\0';
    return spelling;
}

void ctrf_phrases_count_all(ctrf_phrases *phrases, const ctrf_phrases *others) {
    ctrf_phrases_widen(phrases, others->size);
    for (size_t slot = 0; slot < (size_t)others->size * CTRF_BUCKET_SLOTS; slot++) {
        const ctrf_bucket *bucket = &others->buckets[slot / CTRF_BUCKET_SLOTS];
        size_t i = slot % CTRF_BUCKET_SLOTS;
        ctrf_spelling *spelling =
            bucket->counts[i] ? ctrf_phrases_count(phrases, bucket->keys[i], bucket->counts[i])
                              : NULL;
        if (spelling && ctrf_spelling_gives_way(spelling, others->spellings[slot].text,
                                                strlen(others->spellings[slot].text)))
            *spelling = others->spellings[slot];
    }
}

const char *ctrf_phrases_spelling(const ctrf_phrases *phrases, uint32_t key) {
    if (!phrases->spellings)
        return NULL;
    size_t number = key & (phrases->size - 1U);
    const ctrf_bucket *bucket = &phrases->buckets[number];
    size_t i = find_slot(bucket, key);
    return bucket->keys[i] == key && bucket->counts[i]
               ? phrases->spellings[number * CTRF_BUCKET_SLOTS + i].text
               : NULL;
}
