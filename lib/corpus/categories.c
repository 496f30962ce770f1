#include "corpus/categories.h"

#include "corpus/corpus.h"

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* `word` is in lower case. Not strncasecmp, which follows the host's locale. */
static bool is_word(const char *text, size_t length, const char *word) {
    size_t same = 0;
    while (same < length && word[same] && (text[same] | 0x20) == word[same])
        same++;
    return same == length && !word[same];
}

/* A column of whole numbers gains ".0" once a data frame finds a gap in it. Other zeros stay, since
 * version 1.10 is not version 1.1. */
static size_t without_zero_fraction(const char *value, size_t length) {
    size_t sign = length && *value == '-', point = sign;
    while (point < length && is_digit(value[point]))
        point++;
    if (point == sign || point + 1 >= length || value[point] != '.')
        return length;
    size_t end = point + 1;
    while (end < length && value[end] == '0')
        end++;
    return end == length ? point : length;
}

size_t ctrf_category_spell(const char *value, size_t length, const char **spelled) {
    static const char *const booleans[] = {"false", "true"};
    if (!value) {
        value = "";
        length = 0;
    }
    length = ctrf_trim(&value, length);
    length = without_zero_fraction(value, length);
    for (size_t i = 0; i < CTRF_LENGTH(booleans); i++)
        if (is_word(value, length, booleans[i]))
            value = booleans[i];
    if (spelled)
        *spelled = value;
    return length;
}

/* Compares the first `prefix` bytes as they are, and the rest by spelling. */
static uint32_t find_alike(const ctrf_strings *names, const char *name, size_t prefix) {
    size_t length = strlen(name);
    uint32_t exact = ctrf_strings_find(names, name, length);
    if (exact != CTRF_NONE)
        return exact;
    const char *wanted, *spelled;
    size_t wanted_length = ctrf_category_spell(name + prefix, length - prefix, &wanted);
    for (uint32_t i = 0; i < ctrf_strings_size(names); i++) {
        const char *other = ctrf_strings_get(names, i, &length);
        if (length >= prefix + wanted_length && !memcmp(other, name, prefix) &&
            ctrf_category_spell(other + prefix, length - prefix, &spelled) == wanted_length &&
            !memcmp(spelled, wanted, wanted_length))
            return i;
    }
    return CTRF_NONE;
}

uint32_t ctrf_find_category(const ctrf_strings *values, const char *value) {
    return find_alike(values, value, 0);
}

uint32_t ctrf_find_category_feature(const ctrf_strings *names, const char *name) {
    const char *equals = strrchr(name, '=');
    return equals ? find_alike(names, name, (size_t)(equals - name) + 1)
                  : ctrf_strings_find(names, name, strlen(name));
}
