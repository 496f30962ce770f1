#include "input/json_scan.h"

#include <ctype.h>
#include <utf8proc.h>

int json_expected(const char *what, slice_t rest, ctrf_error_t *error) {
    if (rest.length == 0)
        return FAIL(error, "the line ends where JSON needs %s", what);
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
        return json_expected("another backslash", *rest, error);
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

int json_take_string(slice_t *rest, buffer_t *out, ctrf_error_t *error) {
    for (const char *quote = NULL;;) {
        if (!quote || quote < rest->bytes)
            quote = memchr(rest->bytes, '"', rest->length);
        if (!quote)
            return json_expected("a closing quote", slice_of(""), error);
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

static bool take_any(slice_t *rest, const char *symbols) {
    bool found = rest->length > 0 && rest->bytes[0] && strchr(symbols, rest->bytes[0]);
    skip_bytes(rest, found);
    return found;
}

static size_t take_digits(slice_t *rest) {
    size_t count = 0;
    while (count < rest->length && isdigit((unsigned char)rest->bytes[count]))
        count++;
    skip_bytes(rest, count);
    return count;
}

bool json_take_number(slice_t *rest) {
    take_any(rest, "-");
    if ((!take_any(rest, "0") && !take_digits(rest)) || (take_any(rest, ".") && !take_digits(rest)))
        return false;
    if (!take_any(rest, "eE"))
        return true;
    take_any(rest, "+-");
    return take_digits(rest);
}

int json_take_name(slice_t *rest, buffer_t *out, ctrf_error_t *error) {
    if (!json_take_symbol(rest, '"'))
        return json_expected("a name in double quotes", *rest, error);
    if (json_take_string(rest, out, error))
        return -1;
    return json_take_symbol(rest, ':') ? 0 : json_expected("a colon", *rest, error);
}

/* The quote that closes a string, of which `at` is the first byte. */
static const char *closing_quote(const char *at, const char *end) {
    for (const char *quote = at; (quote = memchr(quote, '"', (size_t)(end - quote))); quote++) {
        const char *escapes = quote;
        while (escapes > at && escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return NULL;
}

/* Whether eight bytes hold no quote, bracket or letter, as most of a list of numbers does. */
static bool are_plain(const char *at) {
    static const uint64_t ONES = 0x0101010101010101U;
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    uint64_t quotes = bytes ^ (ONES * '"');
    return !((bytes & ONES * 0x40) | ((quotes - ONES) & ~quotes & ONES * 0x80));
}

bool json_skip_enclosed(slice_t *rest) {
    size_t depth = 0;
    for (const char *at = rest->bytes, *end = at + rest->length; at < end; at++) {
        if (*at == '"') {
            at = closing_quote(at + 1, end);
            if (!at)
                return false;
        } else if (*at == '[' || *at == '{') {
            depth++;
        } else if (*at == ']' || *at == '}') {
            depth--;
        }
        if (depth == 0) {
            skip_bytes(rest, (size_t)(at + 1 - rest->bytes));
            return true;
        }
        while (end - at > (ptrdiff_t)sizeof(uint64_t) && are_plain(at + 1))
            at += sizeof(uint64_t);
    }
    return false;
}
