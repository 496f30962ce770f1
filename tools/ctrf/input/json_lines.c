/* Jansson parses lists and inner objects. The outer object's strings and numbers are read here,
 * since Jansson takes longer over a review than inference does, rounds long ids, and refuses two
 * things that Python writes: NaN, and half of a surrogate pair. */
#include "input/json_lines.h"

#include <ctype.h>
#include <utf8proc.h>

enum { MAX_PATH_BYTES = 256 };

static void skip_space(slice_t *rest) {
    while (rest->length > 0 && isspace((unsigned char)rest->bytes[0]))
        skip_bytes(rest, 1);
}

static bool take_symbol(slice_t *rest, char symbol) {
    skip_space(rest);
    bool found = rest->length > 0 && rest->bytes[0] == symbol;
    skip_bytes(rest, found);
    return found;
}

static int expected(const char *what, slice_t rest, ctrf_error_t *error) {
    if (rest.length == 0)
        return FAIL(error, "the line ends where JSON needs %s; each object must be on one line",
                    what);
    return FAIL(error, "JSON needs %s before '%s'", what, excerpt(rest.bytes, rest.length).text);
}

/* The value of a \uXXXX at the start of `text`, or -1. */
static int32_t code_unit(slice_t text) {
    if (text.length < 6 || text.bytes[0] != '\\' || text.bytes[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int digit = (unsigned char)text.bytes[i];
        if (!isxdigit(digit))
            return -1;
        unit = unit * 16 + (digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return unit;
}

static int take_escape(slice_t *rest, buffer_t *out, ctrf_error_t *error) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter =
        rest->length > 1 ? memchr(letters, rest->bytes[1], sizeof letters - 1) : NULL;
    if (letter) {
        buffer_char(out, meanings[letter - letters]);
        skip_bytes(rest, 2);
        return 0;
    }
    int32_t character = code_unit(*rest);
    if (character < 0)
        return expected("another backslash", *rest, error);
    skip_bytes(rest, 6);
    int32_t low = code_unit(*rest);
    if ((character & 0xFC00) == 0xD800 && (low & ~0x3FF) == 0xDC00) {
        character = 0x10000 + ((character & 0x3FF) << 10) + (low & 0x3FF);
        skip_bytes(rest, 6);
    } else if ((character & 0xF800) == 0xD800) {
        character = 0xFFFD;
    }
    utf8proc_uint8_t bytes[4];
    buffer_add(out, (char *)bytes, (size_t)utf8proc_encode_char(character, bytes));
    return 0;
}

/* Adds the string whose opening quote has been taken. */
static int take_string(slice_t *rest, buffer_t *out, ctrf_error_t *error) {
    for (const char *quote = NULL;;) {
        if (!quote || quote < rest->bytes)
            quote = memchr(rest->bytes, '"', rest->length);
        if (!quote)
            return expected("a closing quote", slice_of(""), error);
        const char *escape = memchr(rest->bytes, '\\', (size_t)(quote - rest->bytes));
        size_t plain = (size_t)((escape ? escape : quote) - rest->bytes);
        buffer_add(out, rest->bytes, plain);
        skip_bytes(rest, plain + !escape);
        if (!escape)
            return 0;
        if (take_escape(rest, out, error))
            return -1;
    }
}

static size_t take_digits(slice_t *rest) {
    size_t count = 0;
    while (count < rest->length && isdigit((unsigned char)rest->bytes[count]))
        count++;
    skip_bytes(rest, count);
    return count;
}

static bool take_number(slice_t *rest) {
    take_prefix(rest, "-");
    if (!take_prefix(rest, "0") && !take_digits(rest))
        return false;
    if (take_prefix(rest, ".") && !take_digits(rest))
        return false;
    bool exponent = take_prefix(rest, "e+") || take_prefix(rest, "e-") || take_prefix(rest, "e");
    return !exponent || take_digits(rest);
}

static int take_literal(slice_t *rest, field_t *field, buffer_t *out, ctrf_error_t *error) {
    slice_t start = *rest;
    field->kind = FIELD_LITERAL;
    if (take_number(rest))
        buffer_add(out, start.bytes, start.length - rest->length);
    else if (rest->length < start.length)
        return expected("a value", start, error);
    else if (take_prefix(rest, "true"))
        buffer_text(out, "true");
    else if (take_prefix(rest, "false"))
        buffer_text(out, "false");
    else if (take_prefix(rest, "null") || take_prefix(rest, "NaN"))
        field->kind = FIELD_ABSENT;
    else
        return expected("a value", start, error);
    return 0;
}

static int take_value(slice_t *rest, field_t *field, buffer_t *out, ctrf_error_t *error) {
    if (take_symbol(rest, '"')) {
        field->kind = FIELD_TEXT;
        return take_string(rest, out, error);
    }
    if (rest->length == 0 || (rest->bytes[0] != '[' && rest->bytes[0] != '{'))
        return take_literal(rest, field, out, error);
    json_error_t outcome;
    field->kind = FIELD_NESTED;
    field->nested =
        json_loadb(rest->bytes, rest->length, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &outcome);
    if (!field->nested)
        return FAIL(error, "bad JSON in '%s': %s", shown(out->bytes + field->name).text,
                    shown(outcome.text).text);
    skip_bytes(rest, (size_t)outcome.position);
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

static int take_member(slice_t *rest, record_t *record, ctrf_error_t *error) {
    buffer_t *out = &record->bytes;
    field_t field = {.name = out->length};
    if (!take_symbol(rest, '"'))
        return expected("a name in double quotes", *rest, error);
    if (take_string(rest, out, error))
        return -1;
    buffer_char(out, '\0');
    if (!take_symbol(rest, ':'))
        return expected("a colon", *rest, error);
    field.start = out->length;
    if (take_value(rest, &field, out, error))
        return -1;
    field.length = out->length - field.start;
    buffer_char(out, '\0');
    LIST_PUSH(record->fields, field);
    const char *name = field_name(record, &field);
    if (json_is_object(field.nested) && strcmp(name, FEATURE_FIELDS[CTRF_FEATURE_DOCUMENT]) != 0) {
        buffer_t path = {0};
        buffer_text(&path, name);
        add_inner_fields(record, field.nested, &path);
        free(path.bytes);
    }
    if (record->fields.count > MAX_FIELDS)
        return FAIL(error, "the object has more than the limit of %d fields", MAX_FIELDS);
    return 0;
}

int json_line_parse(slice_t line, record_t *record, ctrf_error_t *error) {
    if (take_symbol(&line, '['))
        return FAIL(error, "this is a JSON list, and JSON Lines has one object on each line; "
                           "`jq -c '.[]'` converts it");
    if (!take_symbol(&line, '{'))
        return expected("'{'", line, error);
    if (!take_symbol(&line, '}')) {
        do {
            if (take_member(&line, record, error))
                return -1;
        } while (take_symbol(&line, ','));
        if (!take_symbol(&line, '}'))
            return expected("a comma or '}'", line, error);
    }
    skip_space(&line);
    return line.length ? expected("a new line", line, error) : 0;
}
