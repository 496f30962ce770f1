#include "model/sketch.h"

/* A radix sort, through `spare`, which has room for as many. */
static void sort(uint64_t *entries, uint64_t *spare, size_t count) {
    for (unsigned shift = 0; shift < 64; shift += 8) {
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(entries[i] >> shift) + 1]++;
        for (size_t digit = 0; digit < UINT8_MAX; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[(uint8_t)(entries[i] >> shift)]++] = entries[i];
        uint64_t *sorted = spare;
        spare = entries;
        entries = sorted;
    }
}

ctrf_status_t ctrf_sketch_add(ctrf_sketch *sketch, const uint64_t *entries, size_t count,
                              ctrf_error_t *error) {
    ctrf_entries *kept = &sketch->entries;
    size_t room = kept->size + CTRF_MIN(count, CTRF_SKETCH_ENTRIES);
    room = room < CTRF_SKETCH_ENTRIES ? room : (size_t)2 * CTRF_SKETCH_ENTRIES;
    uint64_t *spare;
    CTRF_TRY(CTRF_RESERVE(*kept, room, error));
    CTRF_TRY(CTRF_NEW(spare, room, error));
    for (size_t next = 0; next < count;) {
        size_t size = kept->size;
        for (; next < count && size < room; next++)
            if (ctrf_sketch_samples(sketch, entries[next]))
                kept->at[size++] = entries[next];
        sort(kept->at, spare, size);
        kept->size = CTRF_MIN(size, CTRF_SKETCH_ENTRIES);
    }
    free(spare);
    return CTRF_OK;
}

size_t ctrf_sketch_find(const ctrf_sketch *sketch, uint64_t entry) {
    size_t low = 0, high = sketch->entries.size;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sketch->entries.at[middle] < entry)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool ctrf_sketch_is_sound(const ctrf_sketch *sketch) {
    bool sound = sketch->partial <= 1 && sketch->entries.size <= CTRF_SKETCH_ENTRIES;
    for (size_t i = 1; i < sketch->entries.size; i++)
        sound &= sketch->entries.at[i - 1] <= sketch->entries.at[i];
    return sound;
}
