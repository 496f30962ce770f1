#include "readout/pair_table.h"

enum { SLOTS = 4, SPARE_BITS = 64 - CTRF_PAIR_BITS };
/* Searches that are under way at once: enough to cover a trip to the last-level cache. */
enum { AHEAD = 48 };

/* Multiplies by the golden ratio, in the upper CTRF_PAIR_BITS. */
static uint64_t hash_of(uint64_t key) {
    return key * ((0x9E3779B97F4A7C15U >> SPARE_BITS | 1) << SPARE_BITS);
}

static ctrf_pair_bucket *home_of(const ctrf_pair_table *table, uint64_t hash) {
    return table->buckets.at + ((hash >> 32) * table->buckets.size >> 32);
}

static ctrf_pair_bucket *next_bucket(const ctrf_pair_table *table, ctrf_pair_bucket *bucket) {
    return bucket + 1 < table->buckets.at + table->buckets.size ? bucket + 1 : table->buckets.at;
}

/* The slot that a key would have as pair 0. The top bit sets it far apart from a free one. */
static uint64_t base_of(const ctrf_pair_table *table, uint64_t hash) {
    return hash >> SPARE_BITS << table->number_bits | UINT64_C(1) << 63;
}

/* Any other slot less the base is at least `room`, so the least difference decides. */
static inline uint64_t search(const ctrf_pair_table *table, uint64_t key) {
    uint64_t hash = hash_of(key), base = base_of(table, hash);
    for (ctrf_pair_bucket *bucket = home_of(table, hash);; bucket = next_bucket(table, bucket)) {
        const uint64_t *slots = bucket->slots;
        uint64_t left = CTRF_MIN(slots[0] - base, slots[1] - base);
        uint64_t right = CTRF_MIN(slots[2] - base, slots[3] - base);
        uint64_t number = CTRF_MIN(left, right);
        /* One test for both ends of a search, since which of them comes is a matter of chance. */
        if (__builtin_expect(CTRF_MIN(number, slots[SLOTS - 1]) < table->room, true))
            return number;
    }
}

static void place(ctrf_pair_table *table, size_t number) {
    uint64_t hash = hash_of(table->keys.at[number]);
    ctrf_pair_bucket *bucket = home_of(table, hash);
    while (bucket->slots[SLOTS - 1])
        bucket = next_bucket(table, bucket);
    uint64_t *slots = bucket->slots;
    slots[!!slots[0] + !!slots[1] + !!slots[2]] = base_of(table, hash) + number;
}

void ctrf_pair_table_free(ctrf_pair_table *table) {
    CTRF_FREE_ALL(table->keys.at, table->buckets.at);
}

ctrf_status_t ctrf_pair_table_reserve(ctrf_pair_table *table, size_t count, ctrf_error_t *error) {
    if (count <= table->room)
        return CTRF_OK;
    size_t room = CTRF_MAX(count, table->room + table->room / 2);
    if (room > INT32_MAX)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "there are too many pairs of words");
    CTRF_TRY(CTRF_RESERVE(table->keys, room, error));
    /* With one and a half pairs in a bucket, one bucket in fifteen is full. */
    CTRF_TRY(CTRF_ZEROED(table->buckets, room * 2 / 3 + 1, error));
    table->room = room;
    table->number_bits = 64 - (unsigned)__builtin_clzll(room);
    for (size_t number = 0; number < table->keys.size; number++)
        place(table, number);
    return CTRF_OK;
}

ctrf_status_t ctrf_pair_table_add(ctrf_pair_table *table, uint64_t key, ctrf_error_t *error) {
    if (ctrf_pair_table_find(table, key) != CTRF_NONE)
        return CTRF_OK;
    CTRF_TRY(ctrf_pair_table_reserve(table, table->keys.size + 1, error));
    table->keys.at[table->keys.size] = key;
    place(table, table->keys.size++);
    return CTRF_OK;
}

uint32_t ctrf_pair_table_find(const ctrf_pair_table *table, uint64_t key) {
    uint64_t number = table->room ? search(table, key) : 0;
    return number < table->room ? (uint32_t)number : CTRF_NONE;
}

void ctrf_pair_table_find_all(const ctrf_pair_table *table, const uint64_t *keys, size_t count,
                              uint32_t first, uint32_t *numbers) {
    const ctrf_pair_table local = *table; /* so that no store can be taken to change a field */
    for (size_t i = 0; i < CTRF_MIN(count, (size_t)AHEAD); i++)
        __builtin_prefetch(home_of(&local, hash_of(keys[i])));
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(home_of(&local, hash_of(keys[i + AHEAD])));
        uint64_t number = search(&local, keys[i]);
        numbers[i] = (first + (uint32_t)number) & -(uint32_t)(number < local.room);
    }
}

static uint64_t key_at(const char *bytes, size_t number) {
    uint32_t low, high; /* they overlap by a byte */
    memcpy(&low, bytes + number * CTRF_PAIR_BYTES, sizeof low);
    memcpy(&high, bytes + (number + 1) * CTRF_PAIR_BYTES - sizeof high, sizeof high);
    return low | (uint64_t)high << 8 * (CTRF_PAIR_BYTES - sizeof high);
}

void ctrf_pair_table_take(ctrf_archive *archive, ctrf_pair_table *table) {
    uint64_t count = 0;
    const char *bytes = ctrf_archive_take(archive, sizeof count);
    if (bytes)
        memcpy(&count, bytes, sizeof count);
    if (count > (archive->size - archive->position) / CTRF_PAIR_BYTES)
        ctrf_archive_refuse(archive, "a count is larger than the file");
    bytes = ctrf_archive_take(archive, count * CTRF_PAIR_BYTES);
    if (!bytes)
        return;
    archive->status = ctrf_pair_table_reserve(table, count, archive->error);
    for (size_t i = 0; i < count && archive->status == CTRF_OK; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(home_of(table, hash_of(key_at(bytes, i + AHEAD))));
        uint64_t key = key_at(bytes, i);
        archive->status = ctrf_pair_table_add(table, key, archive->error);
        if (key >> CTRF_PAIR_BITS || table->keys.size != i + 1)
            ctrf_archive_refuse(archive, "a pair of words is garbled or stands twice");
    }
}

void ctrf_pair_table_transfer(ctrf_archive *archive, const char *tag, ctrf_pair_table *table) {
    uint64_t count = table->keys.size;
    size_t size = sizeof count + count * CTRF_PAIR_BYTES;
    const char *section = ctrf_archive_section(archive, tag, &size);
    if (!archive->from) {
        ctrf_archive_put(archive, &count, sizeof count);
        for (size_t i = 0; i < count; i++)
            ctrf_archive_put(archive, &table->keys.at[i], CTRF_PAIR_BYTES);
    } else if (section) {
        size_t end = archive->position;
        archive->position -= size;
        ctrf_pair_table_take(archive, table);
        if (archive->position != end)
            ctrf_archive_refuse(archive, "the pairs of words have the wrong size");
    }
}
