#include "input/record.h"

#include <ctype.h>
#include <strings.h>
#include <utf8proc.h>

void record_clear(record_t *record) {
    record->fields.count = 0;
    buffer_clear(&record->bytes);
    tokens_clear(&record->tokens);
}

void record_free(record_t *record) {
    free(record->fields.items);
    free(record->bytes.bytes);
    tokens_free(&record->tokens);
}

void record_add(record_t *record, slice_t name, field_kind_t kind, slice_t value) {
    field_t field = {.kind = kind, .length = value.length};
    field.name = buffer_store(&record->bytes, name.bytes, name.length);
    field.start = buffer_store(&record->bytes, value.bytes, value.length);
    LIST_PUSH(record->fields, field);
}

slice_t record_cell(const record_t *record, size_t index) {
    return trimmed(
        field_value(record, index < record->fields.count ? &record->fields.items[index] : NULL));
}

size_t record_extent(const record_t *record) {
    size_t extent = record->fields.count;
    while (extent > 0 && record_cell(record, extent - 1).length == 0)
        extent--;
    return extent;
}

static bool same_value(const record_t *record, const field_t *a, const field_t *b) {
    return a->length == b->length &&
           memcmp(field_value(record, a).bytes, field_value(record, b).bytes, a->length) == 0;
}

int record_find(const record_t *record, const char *name, const field_t **found,
                ctrf_error_t *error) {
    const field_t *exact = NULL, *alike = NULL;
    for (size_t i = 0; i < record->fields.count; i++) {
        const field_t *field = &record->fields.items[i];
        if ((field_name(record, field)[0] | 0x20) != (name[0] | 0x20) ||
            strcasecmp(field_name(record, field), name) != 0)
            continue;
        alike = field;
        if (strcmp(field_name(record, field), name) != 0)
            continue;
        if (exact && !same_value(record, exact, field))
            return FAIL(error, "'%s' is given twice, with different values", shown(name).text);
        exact = field;
    }
    *found = exact ? exact : alike;
    return 0;
}

char *folded_name(slice_t name) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_option_t folding =
        UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_IGNORE;
    bool valid = utf8proc_map((const utf8proc_uint8_t *)name.bytes, (utf8proc_ssize_t)name.length,
                              &mapped, folding) >= 0;
    slice_t text = valid ? slice_of((char *)mapped) : name;
    buffer_t folded = {0};
    buffer_clear(&folded);
    bool gap = false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        bool parts = isspace((unsigned char)byte) || byte == '_' || byte == '-' || byte == '.';
        if (!parts && gap && folded.length > 0)
            buffer_char(&folded, ' ');
        if (!parts)
            buffer_char(&folded, byte);
        gap = parts;
    }
    free(mapped);
    return folded.bytes;
}

bool is_among(slice_t name, const names_t *names) {
    char *folded = folded_name(name);
    bool found = false;
    for (size_t i = 0; !found && i < names->count; i++) {
        char *other = folded_name(slice_of(names->items[i]));
        found = strcmp(folded, other) == 0;
        free(other);
    }
    free(folded);
    return found;
}
