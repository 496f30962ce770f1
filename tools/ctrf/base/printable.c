#include "base/printable.h"

#include <utf8proc.h>

enum { BLOCK = 64, REPLACEMENT_CHARACTER = 0xFFFD };

/* Unicode's Cc and Bidi_Control, and its separators of lines and paragraphs. */
static bool is_harmful(utf8proc_int32_t character) {
    if (character < 0xA0)
        return (character < ' ' && character != '\n' && character != '\t') || character >= 0x7F;
    return character == 0x61C || character == 0x200E || character == 0x200F ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* Negative, and one byte wide, if it is not UTF-8. */
static utf8proc_int32_t first_character(slice_t text, size_t *width) {
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.bytes;
    utf8proc_int32_t character = bytes[0];
    utf8proc_ssize_t taken =
        character < 0x80 ? 1 : utf8proc_iterate(bytes, (utf8proc_ssize_t)text.length, &character);
    *width = taken > 0 ? (size_t)taken : 1;
    return taken > 0 ? character : -1;
}

/* Without a branch, so that the compiler takes the block a vector at a time. */
static bool is_plain_block(const char *bytes) {
    unsigned char odd = 0;
    for (size_t i = 0; i < BLOCK; i++)
        odd |=
            (unsigned char)(((unsigned char)(bytes[i] - ' ') >= 0x7F - ' ') & (bytes[i] != '\n'));
    return !odd;
}

size_t harmless_length(slice_t text) {
    size_t at = 0;
    while (at < text.length) {
        if (text.length - at >= BLOCK && is_plain_block(text.bytes + at)) {
            at += BLOCK;
            continue;
        }
        for (size_t stop = at + BLOCK, width; at < stop && at < text.length; at += width) {
            utf8proc_int32_t character =
                first_character((slice_t){text.bytes + at, text.length - at}, &width);
            if (is_harmful(character) &&
                !(character == '\r' && at + 1 < text.length && text.bytes[at + 1] == '\n'))
                return at;
        }
    }
    return at;
}

void add_escaped(buffer_t *out, slice_t text) {
    for (size_t width;; skip_bytes(&text, width)) {
        size_t harmless = harmless_length(text);
        buffer_add(out, text.bytes, harmless);
        skip_bytes(&text, harmless);
        if (text.length == 0)
            return;
        utf8proc_int32_t character = first_character(text, &width);
        buffer_format(out, "\\u%04x",
                      (unsigned)(character < 0 ? REPLACEMENT_CHARACTER : character));
    }
}

void add_printable(buffer_t *out, const char *text, size_t length, size_t limit) {
    size_t at = 0;
    for (size_t width; at < length; at += width) {
        utf8proc_int32_t character = first_character((slice_t){text + at, length - at}, &width);
        if (at + width > limit)
            break;
        bool blank = character < ' ' || is_harmful(character);
        buffer_add(out, blank ? " " : text + at, blank ? 1 : width);
    }
    buffer_text(out, at < length ? "..." : "");
}
