#include "base/strings.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "ctrf needs a little-endian machine"
#endif

static uint64_t head_of(const char *text, size_t length) {
    if (length > CTRF_SHORT_STRING)
        return XXH3_64bits(text, length);
    char padded[CTRF_SHORT_STRING] = {0};
    ctrf_copy(padded, text, length);
    return ctrf_slot_head(padded, length);
}

/* The slot that holds the string, or the free one where it belongs. */
static ctrf_string_slot *locate(const ctrf_strings *table, uint64_t head, const char *text,
                                size_t length) {
    for (size_t i = ctrf_strings_home(table, head);; i = (i + 1) & table->mask) {
        ctrf_string_slot *slot = &table->slots[i];
        if (!slot->number)
            return slot;
        if (slot->head == head && slot->length == length &&
            (length <= 8 || !memcmp(ctrf_strings_get(table, slot->number - 1, NULL), text, length)))
            return slot;
    }
}

static ctrf_status_t reserve_slots(ctrf_strings *table, size_t count, ctrf_error_t *error) {
    if (table->slots && 2 * count <= table->mask)
        return CTRF_OK;
    size_t capacity = 16;
    while (capacity <= 2 * count)
        capacity *= 2;
    ctrf_string_slot *old = table->slots;
    size_t old_capacity = old ? table->mask + 1 : 0;
    CTRF_TRY(CTRF_NEW(table->slots, capacity, error));
    table->mask = capacity - 1;
    for (size_t i = 0; i < old_capacity; i++) {
        if (!old[i].number)
            continue;
        size_t place = ctrf_strings_home(table, old[i].head);
        while (table->slots[place].number)
            place = (place + 1) & table->mask;
        table->slots[place] = old[i];
    }
    free(old);
    return CTRF_OK;
}

void ctrf_strings_free(ctrf_strings *table) {
    free(table->bytes.at);
    free(table->ends.at);
    free(table->slots);
    *table = (ctrf_strings){0};
}

void ctrf_strings_clear(ctrf_strings *table) {
    if (table->ends.size)
        memset(table->slots, 0, (table->mask + 1) * sizeof *table->slots);
    table->bytes.size = table->ends.size = 0;
}

void ctrf_strings_truncate(ctrf_strings *table, size_t count) {
    if (count >= table->ends.size)
        return;
    ctrf_strings_clear(table);
    for (; table->ends.size < count; table->ends.size++) {
        size_t length;
        const char *text = ctrf_strings_get(table, table->ends.size, &length);
        uint64_t head = head_of(text, length);
        *locate(table, head, text, length) =
            (ctrf_string_slot){head, (uint32_t)length, (uint32_t)table->ends.size + 1};
        table->bytes.size += length + 1;
    }
}

ctrf_status_t ctrf_strings_reserve(ctrf_strings *table, size_t count, size_t bytes,
                                   ctrf_error_t *error) {
    if (count + bytes >= UINT32_MAX)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "the distinct words take more than 4 GiB");
    CTRF_TRY(CTRF_RESERVE(table->bytes, bytes + count, error));
    CTRF_TRY(CTRF_RESERVE(table->ends, count, error));
    return reserve_slots(table, count, error);
}

ctrf_status_t ctrf_strings_add(ctrf_strings *table, const char *text, size_t length, uint32_t *id,
                               ctrf_error_t *error) {
    uint64_t head = head_of(text, length);
    ctrf_string_slot *slot = table->slots ? locate(table, head, text, length) : NULL;
    if (!slot || !slot->number) {
        size_t count = table->ends.size;
        CTRF_TRY(ctrf_strings_reserve(table, count + 1, table->bytes.size - count + length, error));
        ctrf_copy(table->bytes.at + table->bytes.size, text, length);
        table->bytes.size += length;
        table->ends.at[table->ends.size++] = (uint32_t)table->bytes.size;
        table->bytes.at[table->bytes.size++] = '\0';
        slot = locate(table, head, text, length);
        *slot = (ctrf_string_slot){head, (uint32_t)length, (uint32_t)count + 1};
    }
    if (id)
        *id = slot->number - 1;
    return CTRF_OK;
}

uint32_t ctrf_strings_find(const ctrf_strings *table, const char *text, size_t length) {
    return table->slots ? locate(table, head_of(text, length), text, length)->number - 1
                        : CTRF_NONE;
}

ctrf_status_t ctrf_strings_add_all(ctrf_strings *to, const ctrf_strings *from,
                                   ctrf_error_t *error) {
    for (size_t i = 0; i < ctrf_strings_size(from); i++) {
        size_t length;
        const char *name = ctrf_strings_get(from, i, &length);
        CTRF_TRY(ctrf_strings_add(to, name, length, NULL, error));
    }
    return CTRF_OK;
}
