#include "base/memory.h"

static void *allocate_block(size_t count, size_t item_size, ctrf_error_t *error) {
    void *block = NULL;
    if (count > (SIZE_MAX / 2) / item_size ||
        posix_memalign(&block, CTRF_ALIGNMENT, count * item_size + CTRF_SLACK) != 0) {
        ctrf_describe(error, CTRF_ERROR_MEMORY, "out of memory for %zu items of %zu bytes", count,
                      item_size);
        return NULL;
    }
    return block;
}

ctrf_status_t ctrf_allocate(void *slot, size_t count, size_t item_size, ctrf_error_t *error) {
    void *block = allocate_block(count, item_size, error);
    if (!block)
        return CTRF_ERROR_MEMORY;
    memset(block, 0, count * item_size + CTRF_SLACK);
    memcpy(slot, &block, sizeof block);
    return CTRF_OK;
}

ctrf_status_t ctrf_grow(void *slot, size_t size, size_t *capacity, size_t wanted, size_t item_size,
                        ctrf_error_t *error) {
    wanted = CTRF_MAX(wanted, *capacity + *capacity / 2);
    void *block = allocate_block(wanted, item_size, error);
    if (!block)
        return CTRF_ERROR_MEMORY;
    void *old;
    memcpy(&old, slot, sizeof old);
    ctrf_copy(block, old, size * item_size);
    free(old);
    memcpy(slot, &block, sizeof block);
    *capacity = wanted;
    return CTRF_OK;
}

void ctrf_free_all(void *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(blocks[i]);
}
