#include "output/json.h"

#include <math.h>

void add_number(buffer_t *out, double value, int digits) {
    buffer_end_at(out, write_number(buffer_room(out, NUMBER_ROOM), value, digits));
}

static void separate(buffer_t *out) {
    int last = out->length ? (unsigned char)out->bytes[out->length - 1] : '\n';
    if (last != '\n' && last != '[' && last != '{' && last != ':')
        buffer_char(out, ',');
}

void put_open(buffer_t *out, char bracket) {
    separate(out);
    buffer_char(out, bracket);
}

void put_key(buffer_t *out, const char *key) {
    put_string(out, slice_of(key));
    buffer_char(out, ':');
}

void put_raw(buffer_t *out, slice_t json) {
    separate(out);
    buffer_add(out, json.bytes, json.length);
}

char *write_string(char *at, slice_t text) {
    *at++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte >= ' ' && byte != '"' && byte != '\\') {
            *at++ = (char)byte;
        } else if (byte >= ' ' || byte == '\n') {
            *at++ = '\\';
            *at++ = (char)(byte == '\n' ? 'n' : byte);
        } else {
            at = WRITE_LITERAL(at, "\\u00");
            *at++ = (char)('0' + byte / 16);
            *at++ = "0123456789abcdef"[byte % 16];
        }
    }
    *at = '"';
    return at + 1;
}

void put_string(buffer_t *out, slice_t text) {
    separate(out);
    buffer_end_at(out, write_string(buffer_room(out, string_room(text)), text));
}

void put_number(buffer_t *out, double value, int digits) {
    separate(out);
    if (isfinite(value))
        add_number(out, value, digits);
    else
        buffer_text(out, "null");
}

void put_count(buffer_t *out, size_t count) {
    separate(out);
    buffer_end_at(out, write_count(buffer_room(out, NUMBER_ROOM), count));
}

void put_floats(buffer_t *out, const float *values, size_t count, int digits) {
    put_open(out, '[');
    for (size_t i = 0; i < count; i++) {
        char *at = buffer_room(out, NUMBER_ROOM + 1);
        *at = ',';
        at += i > 0;
        at = isfinite(values[i]) ? write_number(at, values[i], digits) : WRITE_LITERAL(at, "null");
        out->length = (size_t)(at - out->bytes);
    }
    buffer_char(out, ']');
}

void put_doubles(buffer_t *out, const double *values, size_t count) {
    put_open(out, '[');
    for (size_t i = 0; i < count; i++)
        put_number(out, values[i], EXACT_DIGITS);
    buffer_char(out, ']');
}
