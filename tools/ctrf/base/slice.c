#include "base/slice.h"

#include <ctype.h>
#include <strings.h>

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

bool is_one_of(slice_t text, const char *words) {
    for (slice_t rest = slice_of(words); rest.length > 0;) {
        slice_t word = take_until(&rest, '|');
        if (word.length == text.length && strncasecmp(word.bytes, text.bytes, word.length) == 0)
            return true;
    }
    return false;
}
