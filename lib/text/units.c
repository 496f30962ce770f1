#include "text/units.h"

#include <utf8proc.h>

/* Thai and Lao vowels that are written before their consonant, and the Khmer and Burmese signs that
 * put the next consonant below. */
static bool holds_next(int32_t code) {
    return ctrf_within(code, 0xE40, 0xE44) || ctrf_within(code, 0xEC0, 0xEC4) || code == 0x17D2 ||
           code == 0x1039;
}

/* Thai and Lao vowels that follow their consonant, and the kana that only alter a syllable. */
static bool holds_last(int32_t code) {
    if (code < 0x1000)
        return ctrf_within(code, 0xE30, 0xE33) || code == 0xE45 || ctrf_within(code, 0xEB0, 0xEB3);
    if (code > 0x30FF)
        return code == 0xFF70 || code == 0xFF9E || code == 0xFF9F;
    return code == 0x30FC || code == 0x3083 || code == 0x3085 || code == 0x3087 || code == 0x30E3 ||
           code == 0x30E5 || code == 0x30E7;
}

/* NFC composes only one Southeast Asian mark, U+102E, but it sorts them. */
static bool mark_is_normal(ctrf_char last, ctrf_char mark, const char *at) {
    if (!ctrf_southeast_asian(mark.code) || mark.code == 0x102E || *at == '&')
        return false;
    if (last.kind != CTRF_CHAR_ACCENT)
        return true;
    int rank = utf8proc_get_property(mark.code)->combining_class;
    return !rank || utf8proc_get_property(last.code)->combining_class <= rank;
}

ctrf_unit ctrf_read_unit(const char *at, ctrf_input in, ctrf_char first) {
    bool normal = first.normal;
    for (ctrf_char last = first;;) {
        at += last.size;
        ctrf_char c = ctrf_read_char(at, in);
        if (c.kind == CTRF_CHAR_ACCENT)
            normal &= mark_is_normal(last, c, at);
        else if (c.kind == CTRF_CHAR_INVISIBLE ||
                 (c.kind == CTRF_CHAR_UNSPACED && (holds_next(last.code) || holds_last(c.code))))
            normal &= c.normal;
        else
            return (ctrf_unit){at, c, normal};
        last = c;
    }
}

bool ctrf_is_unspaced(const char *word, size_t length) {
    return length >= 3 && (uint8_t)*word >= 0xE0 &&
           ctrf_read_char(word, ctrf_normal_input(word, length)).kind == CTRF_CHAR_UNSPACED;
}

bool ctrf_is_hiragana(const char *word, size_t length) {
    ctrf_input in = ctrf_normal_input(word, length);
    for (ctrf_char c; word < in.end; word += c.size) {
        c = ctrf_read_char(word, in);
        if (!ctrf_within(c.code, 0x3041, 0x309F))
            return false;
    }
    return length > 0;
}

bool ctrf_is_one_syllable(const char *word, size_t length) {
    ctrf_char c = ctrf_read_char(word, ctrf_normal_input(word, length));
    return c.size == length &&
           ((c.kind == CTRF_CHAR_UNSPACED && c.code >= 0x3400 && !ctrf_katakana(c.code)) ||
            ctrf_within(c.code, 0xAC00, 0xD7A3));
}

bool ctrf_is_fragment(const char *word, size_t length) {
    enum { CHARACTER = 3 }; /* bytes, in all these scripts */
    if (!ctrf_is_unspaced(word, length) || ctrf_is_one_syllable(word, length))
        return false;
    if (length == CHARACTER || (length == 2 * (size_t)CHARACTER && ctrf_is_hiragana(word, length)))
        return true;
    return ctrf_southeast_asian(ctrf_read_char(word, ctrf_normal_input(word, length)).code) &&
           !memcmp(word, word + CHARACTER, length - CHARACTER);
}
