#include "output/json.h"

#include <math.h>

static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Adds `number` with its last `decimals` digits after the point, less any zeros at the end. */
static void add_scaled(buffer_t *out, uint64_t number, int decimals) {
    char text[48], *end = text + sizeof text, *start = end;
    for (; decimals > 0 && number % 10 == 0; decimals--)
        number /= 10;
    do {
        *--start = (char)('0' + number % 10);
        number /= 10;
        if (--decimals == 0)
            *--start = '.';
    } while (number > 0 || decimals >= 0);
    buffer_add(out, start, (size_t)(end - start));
}

void add_number(buffer_t *out, double value, int digits) {
    double size = fabs(value);
    if (value == 0 || value == 1) {
        buffer_char(out, value == 0 ? '0' : '1');
        return;
    }
    if (size < 1e-12 || size >= POWERS[digits]) {
        buffer_format(out, "%.*g", digits, value);
        return;
    }
    int decimals = 0;
    while (size * POWERS[decimals] < POWERS[digits - 1])
        decimals++;
    if (value < 0)
        buffer_char(out, '-');
    uint64_t scaled = (uint64_t)llrint(size * POWERS[decimals]);
    bool small = size < 1e-4;
    add_scaled(out, scaled, small ? digits - 1 : decimals);
    if (small) {
        buffer_text(out, "e-");
        add_scaled(out, (uint64_t)(decimals - digits) + 1, 0);
    }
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

void put_string(buffer_t *out, slice_t text) {
    put_open(out, '"');
    size_t copied = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        buffer_add(out, text.bytes + copied, i - copied);
        copied = i + 1;
        if (byte >= ' ' || byte == '\n')
            buffer_add(out, (char[]){'\\', (char)(byte == '\n' ? 'n' : byte)}, 2);
        else
            buffer_format(out, "\\u%04x", byte);
    }
    buffer_add(out, text.bytes + copied, text.length - copied);
    buffer_char(out, '"');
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
    add_scaled(out, count, 0);
}

void put_floats(buffer_t *out, const float *values, size_t count, int digits) {
    put_open(out, '[');
    for (size_t i = 0; i < count; i++)
        put_number(out, values[i], digits);
    buffer_char(out, ']');
}

void put_doubles(buffer_t *out, const double *values, size_t count) {
    put_open(out, '[');
    for (size_t i = 0; i < count; i++)
        put_number(out, values[i], EXACT_DIGITS);
    buffer_char(out, ']');
}
