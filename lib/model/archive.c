#include "model/archive.h"

void ctrf_archive_refuse(ctrf_archive *archive, const char *cause) {
    if (archive->status == CTRF_OK)
        archive->status =
            CTRF_FAIL(archive->error, CTRF_ERROR_FORMAT, "the model is damaged at byte %zu: %s",
                      archive->position, cause);
}

/* Reading: steps over `size` bytes and returns them, or NULL. */
static const char *take(ctrf_archive *archive, size_t size) {
    if (size > archive->size - archive->position)
        ctrf_archive_refuse(archive, "it ends too early");
    if (archive->status != CTRF_OK)
        return NULL;
    archive->position += size;
    return archive->from + archive->position - size;
}

void ctrf_archive_bytes(ctrf_archive *archive, void *bytes, size_t size) {
    if (archive->from) {
        const char *taken = take(archive, size);
        if (taken)
            ctrf_copy(bytes, taken, size);
        return;
    }
    if (archive->to)
        ctrf_copy(archive->to + archive->position, bytes, size);
    archive->position += size;
}

void ctrf_archive_count(ctrf_archive *archive, size_t *count, size_t item_size) {
    uint64_t wide = *count;
    CTRF_ARCHIVE_VALUE(archive, wide);
    if (!archive->from)
        return;
    if (wide > (archive->size - archive->position) / item_size)
        ctrf_archive_refuse(archive, "a count is larger than the file");
    *count = archive->status == CTRF_OK ? (size_t)wide : 0;
}

void ctrf_archive_items(ctrf_archive *archive, void *slot, size_t *size, size_t *capacity,
                        size_t item_size) {
    ctrf_archive_count(archive, size, item_size);
    if (archive->from && archive->status == CTRF_OK)
        archive->status = ctrf_grow(slot, 0, capacity, *size, item_size, archive->error);
    void *items;
    memcpy(&items, slot, sizeof items);
    if (archive->status == CTRF_OK)
        ctrf_archive_bytes(archive, items, *size * item_size);
}

void ctrf_archive_strings(ctrf_archive *archive, ctrf_strings *strings, size_t width) {
    size_t count = ctrf_strings_size(strings);
    ctrf_archive_count(archive, &count, width ? width : sizeof(uint32_t));
    if (archive->from && archive->status == CTRF_OK)
        archive->status = ctrf_strings_reserve(strings, count, count * width, archive->error);
    for (size_t i = 0; i < count && archive->status == CTRF_OK; i++) {
        size_t length = width;
        const char *text = archive->from ? NULL : ctrf_strings_get(strings, i, &length);
        uint32_t narrow = (uint32_t)length;
        if (!width)
            CTRF_ARCHIVE_VALUE(archive, narrow);
        if (!archive->from) {
            ctrf_archive_bytes(archive, (char *)text, length);
            continue;
        }
        text = take(archive, narrow);
        if (text)
            archive->status = ctrf_strings_add(strings, text, narrow, NULL, archive->error);
        if (ctrf_strings_size(strings) != i + 1)
            ctrf_archive_refuse(archive, "a name stands twice");
    }
}
