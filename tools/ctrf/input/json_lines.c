#include "input/json_lines.h"

#include "input/json_scan.h"
#include "input/json_tokens.h"

#include <jansson.h>

enum { MAX_PATH_BYTES = 256 };

static int take_literal(slice_t *rest, field_t *field, buffer_t *out, ctrf_error_t *error) {
    slice_t number = *rest;
    field->kind = FIELD_LITERAL;
    if (json_take_number(&number)) {
        buffer_add(out, rest->bytes, rest->length - number.length);
        *rest = number;
    } else if (take_prefix(rest, "true")) {
        buffer_text(out, "true");
    } else if (take_prefix(rest, "false")) {
        buffer_text(out, "false");
    } else if (take_prefix(rest, "null") || take_prefix(rest, "NaN")) {
        field->kind = FIELD_ABSENT;
    } else {
        return json_expected("a value", *rest, error);
    }
    return 0;
}

static void add_inner_fields(record_t *record, json_t *object, buffer_t *path) {
    size_t outer_length = path->length;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        path->length = outer_length;
        buffer_char(path, '.');
        buffer_text(path, key);
        slice_t name = {path->bytes, path->length};
        if (name.length > MAX_PATH_BYTES)
            continue;
        if (json_is_object(value)) {
            add_inner_fields(record, value, path);
        } else if (json_is_string(value)) {
            slice_t text = {json_string_value(value), json_string_length(value)};
            record_add(record, name, FIELD_TEXT, text);
        } else if (json_is_number(value) || json_is_boolean(value)) {
            char text[64];
            size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
            size_t length = json_dumpb(value, text, sizeof text, flags);
            record_add(record, name, FIELD_LITERAL, (slice_t){text, length});
        }
    }
}

/* `inner` is left NULL for the parts of an annotated document, which json_tokens.c reads. */
static int take_nested(slice_t *rest, const char *name, json_t **inner, ctrf_error_t *error) {
    if (is_token_field(name))
        return json_skip_nested(rest, error);
    json_error_t outcome;
    size_t flags = JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL;
    *inner = json_loadb(rest->bytes, rest->length, flags, &outcome);
    if (!*inner)
        return FAIL(error, "bad JSON in '%s': %s", shown(name).text, shown(outcome.text).text);
    skip_bytes(rest, (size_t)outcome.position);
    return 0;
}

static int take_value(slice_t *rest, field_t *field, buffer_t *out, json_t **inner,
                      ctrf_error_t *error) {
    if (json_take_symbol(rest, '"')) {
        field->kind = FIELD_TEXT;
        return json_take_string(rest, out, error);
    }
    if (rest->length == 0 || (rest->bytes[0] != '[' && rest->bytes[0] != '{'))
        return take_literal(rest, field, out, error);
    slice_t start = *rest;
    field->kind = FIELD_NESTED;
    if (take_nested(rest, out->bytes + field->name, inner, error))
        return -1;
    buffer_add(out, start.bytes, start.length - rest->length);
    return 0;
}

static int take_member(slice_t *rest, record_t *record, ctrf_error_t *error) {
    buffer_t *out = &record->bytes;
    field_t field = {.name = out->length};
    json_t *inner = NULL;
    if (json_take_name(rest, out, error))
        return -1;
    buffer_char(out, '\0');
    field.start = out->length;
    if (take_value(rest, &field, out, &inner, error))
        return -1;
    field.length = out->length - field.start;
    buffer_char(out, '\0');
    LIST_PUSH(record->fields, field);
    if (json_is_object(inner)) {
        buffer_t path = {0};
        buffer_text(&path, field_name(record, &field));
        add_inner_fields(record, inner, &path);
        free(path.bytes);
    }
    json_decref(inner);
    if (record->fields.count > MAX_FIELDS)
        return FAIL(error, "the object has more than the limit of %d fields", MAX_FIELDS);
    return 0;
}

int json_line_parse(slice_t line, record_t *record, ctrf_error_t *error) {
    if (json_take_symbol(&line, '['))
        return FAIL(error, "this is a JSON list, and JSON Lines has one object on each line; "
                           "`jq -c '.[]'` converts it");
    if (!json_take_symbol(&line, '{'))
        return json_expected("'{'", line, error);
    if (!json_take_symbol(&line, '}')) {
        do {
            if (take_member(&line, record, error))
                return -1;
        } while (json_take_symbol(&line, ','));
        if (!json_take_symbol(&line, '}'))
            return json_expected("a comma or '}'", line, error);
    }
    json_skip_space(&line);
    return line.length ? json_expected("a new line", line, error) : 0;
}
