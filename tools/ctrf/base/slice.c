#include "base/slice.h"

#include <ctype.h>
#include <stdint.h>
#include <strings.h>
#include <utf8proc.h>

static bool is_no_break_space(const char *bytes) {
    return bytes[0] == '\xC2' && bytes[1] == '\xA0';
}

slice_t trimmed(slice_t text) {
    while (text.length > 0) {
        if (isspace((unsigned char)text.bytes[0]))
            skip_bytes(&text, 1);
        else if (isspace((unsigned char)text.bytes[text.length - 1]))
            text.length--;
        else if (text.length > 1 && is_no_break_space(text.bytes))
            skip_bytes(&text, 2);
        else if (text.length > 1 && is_no_break_space(text.bytes + text.length - 2))
            text.length -= 2;
        else
            break;
    }
    return text;
}

slice_t take_until(slice_t *rest, char separator) {
    const char *found = memchr(rest->bytes, separator, rest->length);
    slice_t taken = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->length};
    skip_bytes(rest, taken.length + (found != NULL));
    return taken;
}

bool take_prefix(slice_t *rest, const char *prefix) {
    size_t length = strlen(prefix);
    if (rest->length < length || strncasecmp(rest->bytes, prefix, length) != 0)
        return false;
    skip_bytes(rest, length);
    return true;
}

static bool is_listed(slice_t text, const char *words,
                      int (*compare)(const char *, const char *, size_t)) {
    for (const char *word = words, *end = words; *end; word = end + 1) {
        for (end = word; *end && *end != '|';)
            end++;
        if ((size_t)(end - word) == text.length && compare(word, text.bytes, text.length) == 0)
            return true;
    }
    return false;
}

bool is_one_of(slice_t text, const char *words) {
    return is_listed(text, words, strncasecmp);
}

bool is_exactly_one_of(slice_t text, const char *words) {
    return is_listed(text, words, strncmp);
}

size_t count_byte(slice_t text, char byte) {
    size_t count = 0;
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; (at = memchr(at, byte, (size_t)(end - at))); at++)
        count++;
    return count;
}

size_t utf8_length(slice_t text) {
    size_t at = 0;
    while (at < text.length) {
        uint64_t words[4];
        if (text.length - at >= sizeof words) {
            memcpy(words, text.bytes + at, sizeof words);
            if (!((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U)) {
                at += sizeof words;
                continue;
            }
        }
        for (size_t stop = at + sizeof words; at < stop && at < text.length;) {
            const utf8proc_uint8_t *next = (const utf8proc_uint8_t *)text.bytes + at;
            utf8proc_int32_t character;
            utf8proc_ssize_t left = (utf8proc_ssize_t)(text.length - at);
            utf8proc_ssize_t width = *next < 0x80 ? 1 : utf8proc_iterate(next, left, &character);
            if (width < 0)
                return at;
            at += (size_t)width;
        }
    }
    return at;
}
