/* JSON of text or tokens. Where Jansson reads a line too, both must find the same strings. */
#include "input/json_lines.h"
#include "read_file.h"

#include <jansson.h>

static void compare_with_jansson(slice_t line) {
    json_t *object = json_loadb(line.bytes, line.length, JSON_REJECT_DUPLICATES, NULL);
    record_t record = {0};
    ctrf_error_t error;
    record_clear(&record);
    require(!json_is_object(object) || json_line_parse(line, &record, &error) == 0);
    for (size_t i = 0; i < record.fields.count; i++) {
        const field_t *field = &record.fields.items[i];
        const char *name = field_name(&record, field);
        json_t *value = strchr(name, '.') ? NULL : json_object_get(object, name);
        require(!json_is_string(value) ||
                strcmp(json_string_value(value), field_value(&record, field).bytes) == 0);
    }
    record_free(&record);
    json_decref(object);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_file(data, size, (file_options_t){.format = size % 2 ? "json" : "jsonl"});
    slice_t rest = {(const char *)data, size};
    /* Jansson lets a NUL byte pass after a number. */
    if (size > 0 && !memchr(data, '\0', size))
        compare_with_jansson(take_until(&rest, '\n'));
    return 0;
}
