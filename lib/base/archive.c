#include "base/archive.h"

void ctrf_archive_refuse(ctrf_archive *archive, const char *cause) {
    if (archive->status == CTRF_OK)
        archive->status =
            CTRF_FAIL(archive->error, CTRF_ERROR_FORMAT, "the %s is damaged at byte %zu: %s",
                      archive->noun, archive->position, cause);
}

void ctrf_archive_refuse_newer(ctrf_archive *archive, const char *kind, const char *name) {
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.")])
        ctrf_archive_refuse(archive, "a name is garbled");
    if (archive->status == CTRF_OK)
        archive->status = CTRF_FAIL(archive->error, CTRF_ERROR_VERSION,
                                    "ctrf %s cannot read the %s's %s '%.60s': upgrade ctrf",
                                    CTRF_VERSION, archive->noun, kind, name);
}

const char *ctrf_archive_take(ctrf_archive *archive, size_t size) {
    if (size > archive->size - archive->position)
        ctrf_archive_refuse(archive, "it ends too early");
    if (archive->status != CTRF_OK)
        return NULL;
    archive->position += size;
    return archive->from + archive->position - size;
}

void ctrf_archive_put(ctrf_archive *archive, const void *bytes, size_t size) {
    if (archive->to)
        ctrf_copy(archive->to + archive->position, bytes, size);
    archive->position += size;
}

const char *ctrf_archive_section(ctrf_archive *archive, const char *tag, size_t *size) {
    size_t tag_size = strlen(tag) + 1;
    uint64_t wide;
    if (!archive->from) {
        wide = *size;
        ctrf_archive_put(archive, tag, tag_size);
        ctrf_archive_put(archive, &wide, sizeof wide);
        return NULL;
    }
    if (tag_size > archive->size - archive->position ||
        memcmp(archive->from + archive->position, tag, tag_size) != 0)
        return NULL;
    const char *head = ctrf_archive_take(archive, tag_size + sizeof wide);
    if (!head)
        return NULL;
    memcpy(&wide, head + tag_size, sizeof wide);
    *size = (size_t)wide;
    return ctrf_archive_take(archive, *size);
}

ctrf_status_t ctrf_archive_finish(ctrf_archive *archive) {
    const char *rest = archive->from + archive->position;
    size_t left = archive->size - archive->position;
    if (left)
        ctrf_archive_refuse_newer(archive, "section", memchr(rest, '\0', left) ? rest : "");
    return archive->status;
}

void ctrf_archive_value(ctrf_archive *archive, const char *tag, void *value, size_t size) {
    size_t found = size;
    const char *bytes = ctrf_archive_section(archive, tag, &found);
    if (!archive->from)
        ctrf_archive_put(archive, value, size);
    else if (found != size)
        ctrf_archive_refuse(archive, "a value has the wrong size");
    else if (bytes)
        memcpy(value, bytes, size);
}

static void copy_column(char *to, size_t to_step, const char *from, size_t from_step, size_t count,
                        size_t width) {
    if (to_step == from_step)
        ctrf_copy(to, from, count * width);
    for (size_t i = 0; to_step != from_step && i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, width);
}

void ctrf_archive_column(ctrf_archive *archive, const char *tag, void *slot, size_t *size,
                         size_t *capacity, size_t item_size, size_t offset, size_t width) {
    char *items;
    memcpy(&items, slot, sizeof items);
    size_t byte_count = *size * width;
    const char *bytes = ctrf_archive_section(archive, tag, &byte_count);
    if (!archive->from) {
        if (archive->to && *size)
            copy_column(archive->to + archive->position, width, items + offset, item_size, *size,
                        width);
        archive->position += byte_count;
        return;
    }
    if (bytes && !items) {
        size_t count = byte_count / width;
        archive->status = ctrf_allocate(slot, count, item_size, archive->error);
        if (archive->status != CTRF_OK)
            return;
        *size = *capacity = count;
        memcpy(&items, slot, sizeof items);
    }
    if (byte_count != *size * width)
        ctrf_archive_refuse(archive, "an array has the wrong size");
    else if (bytes)
        copy_column(items + offset, item_size, bytes, width, *size, width);
}

void ctrf_archive_take_strings(ctrf_archive *archive, ctrf_strings *strings, size_t count,
                               size_t width) {
    uint32_t length = (uint32_t)width;
    if (count > (archive->size - archive->position) / (width ? width : sizeof length))
        ctrf_archive_refuse(archive, "a count is larger than the file");
    if (archive->status == CTRF_OK)
        archive->status = ctrf_strings_reserve(strings, count, count * width, archive->error);
    for (size_t i = 0; i < count && archive->status == CTRF_OK; i++) {
        const char *text = width ? NULL : ctrf_archive_take(archive, sizeof length);
        if (text)
            memcpy(&length, text, sizeof length);
        text = ctrf_archive_take(archive, length);
        if (text)
            archive->status = ctrf_strings_add(strings, text, length, NULL, archive->error);
        if (ctrf_strings_size(strings) != i + 1)
            ctrf_archive_refuse(archive, "a name stands twice");
    }
}

static void put_strings(ctrf_archive *archive, const char *tag, const ctrf_strings *strings,
                        size_t width) {
    uint64_t count = ctrf_strings_size(strings);
    size_t letters = strings->bytes.size - count; /* less each string's NUL */
    size_t size = sizeof count + letters + (width ? 0 : count * sizeof(uint32_t));
    ctrf_archive_section(archive, tag, &size);
    if (!archive->to) {
        archive->position += size;
        return;
    }
    ctrf_archive_put(archive, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        size_t length;
        const char *text = ctrf_strings_get(strings, i, &length);
        if (!width)
            ctrf_archive_put(archive, &(uint32_t){(uint32_t)length}, sizeof(uint32_t));
        ctrf_archive_put(archive, text, length);
    }
}

void ctrf_archive_strings(ctrf_archive *archive, const char *tag, ctrf_strings *strings,
                          size_t width) {
    if (!archive->from) {
        put_strings(archive, tag, strings, width);
        return;
    }
    size_t size;
    if (!ctrf_archive_section(archive, tag, &size))
        return;
    ctrf_archive inside = *archive;
    inside.size = archive->position;
    inside.position -= size;
    uint64_t count = 0;
    const char *head = ctrf_archive_take(&inside, sizeof count);
    if (head)
        memcpy(&count, head, sizeof count);
    ctrf_archive_take_strings(&inside, strings, count, width);
    if (inside.position != inside.size)
        ctrf_archive_refuse(&inside, "bytes follow a list of names");
    archive->status = inside.status;
}
