#include "input/json_lines.h"

#include "input/json_scan.h"
#include "input/json_tokens.h"

/* Objects below a longer name are not opened, which also bounds the recursion. */
enum { MAX_PATH_BYTES = 256 };

static int take_members(slice_t *rest, record_t *record, const field_t *outer, ctrf_error_t *error);

static bool ends_literal(char byte) {
    return byte == ',' || byte == '}' || byte == '"' || (unsigned char)byte <= ' ';
}

static int take_literal(slice_t *rest, field_t *field, buffer_t *out, ctrf_error_t *error) {
    slice_t word = {rest->bytes, 0};
    while (word.length < rest->length && !ends_literal(word.bytes[word.length]))
        word.length++;
    if (word.length == 0)
        return json_expected("a value", *rest, error);
    skip_bytes(rest, word.length);
    slice_t after_number = word;
    field->kind = FIELD_LITERAL;
    if (json_take_number(&after_number) && after_number.length == 0) {
        buffer_add(out, word.bytes, word.length);
    } else if (is_one_of(word, "true|false")) {
        buffer_text(out, is_one_of(word, "true") ? "true" : "false");
    } else if (is_one_of(word, "null|NaN")) {
        field->kind = FIELD_ABSENT;
    } else {
        field->kind = FIELD_BROKEN;
        buffer_add(out, word.bytes, word.length);
    }
    return 0;
}

static int take_as_written(slice_t *rest, buffer_t *out, ctrf_error_t *error) {
    slice_t start = *rest;
    if (!json_skip_enclosed(rest))
        return json_expected(start.bytes[0] == '"' ? "a closing quote" : "a closing bracket",
                             slice_of(""), error);
    buffer_add(out, start.bytes, start.length - rest->length);
    return 0;
}

static int take_text(slice_t *rest, field_t *field, buffer_t *out, ctrf_error_t *error) {
    slice_t start = *rest;
    skip_bytes(rest, 1);
    field->kind = FIELD_TEXT;
    if (json_take_string(rest, out, error) == 0)
        return 0;
    *rest = start;
    out->length = field->start;
    field->kind = FIELD_BROKEN;
    return take_as_written(rest, out, error);
}

static int take_name(slice_t *rest, buffer_t *out, const field_t *outer, ctrf_error_t *error) {
    if (outer) {
        size_t length = outer->start - outer->name - 1;
        buffer_room(out, length); /* so that the name does not move while it is copied */
        buffer_add(out, out->bytes + outer->name, length);
        buffer_char(out, '.');
    }
    if (json_take_name(rest, out, error))
        return -1;
    buffer_char(out, '\0');
    return 0;
}

static int take_member(slice_t *rest, record_t *record, const field_t *outer, ctrf_error_t *error) {
    buffer_t *out = &record->bytes;
    field_t field = {.kind = FIELD_NESTED, .name = out->length};
    if (take_name(rest, out, outer, error))
        return -1;
    field.start = out->length;
    json_skip_space(rest);
    int first = rest->length > 0 ? (unsigned char)rest->bytes[0] : 0;
    bool opens = first == '{' && field.start - field.name <= MAX_PATH_BYTES &&
                 !is_token_field(out->bytes + field.name);
    if (opens)
        buffer_char(out, '{');
    else if (first == '"'                   ? take_text(rest, &field, out, error)
             : first == '{' || first == '[' ? take_as_written(rest, out, error)
                                            : take_literal(rest, &field, out, error))
        return -1;
    field.length = out->length - field.start;
    buffer_char(out, '\0');
    if (record->fields.count >= (size_t)2 * MAX_FIELDS)
        return FAIL(error, "the object has more than the limit of %d fields", MAX_FIELDS);
    /* A huge inner object, such as a table of counts, must leave room for the members after it. */
    if (outer && record->fields.count >= MAX_FIELDS) {
        out->length = field.name;
        return opens && !json_skip_enclosed(rest) ? json_expected("'}'", slice_of(""), error) : 0;
    }
    LIST_PUSH(record->fields, field);
    return opens ? take_members(rest, record, &field, error) : 0;
}

static int take_members(slice_t *rest, record_t *record, const field_t *outer,
                        ctrf_error_t *error) {
    if (!json_take_symbol(rest, '{'))
        return json_expected("'{'", *rest, error);
    if (json_take_symbol(rest, '}'))
        return 0;
    do {
        if (take_member(rest, record, outer, error))
            return -1;
    } while (json_take_symbol(rest, ','));
    return json_take_symbol(rest, '}') ? 0 : json_expected("a comma or '}'", *rest, error);
}

int json_line_parse(slice_t line, record_t *record, ctrf_error_t *error) {
    if (json_take_symbol(&line, '['))
        return FAIL(error, "this is a JSON list, and JSON Lines has one object on each line");
    if (take_members(&line, record, NULL, error))
        return -1;
    json_skip_space(&line);
    return line.length ? json_expected("a new line", line, error) : 0;
}
