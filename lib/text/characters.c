#include "text/characters.h"

#include "text/entities.h"

#include <utf8proc.h>

/* 0x85 and 0x91 to 0x97 are Windows-1252's marks, which web pages write as numeric entities. */
static int32_t plain_form(int32_t code) {
    if (code == '`' || code == 0xB4 || code == 0x2BC || code == 0x2032 ||
        ctrf_within(code, 0x91, 0x92) || ctrf_within(code, 0x2018, 0x201B))
        return '\'';
    if (ctrf_within(code, 0x93, 0x94) || ctrf_within(code, 0x201C, 0x201F))
        return '"';
    if (ctrf_within(code, 0x2010, 0x2011))
        return '-';
    if (ctrf_within(code, 0x96, 0x97))
        return code - 0x96 + 0x2013;
    return code == 0x85 ? CTRF_ELLIPSIS : code;
}

static bool is_ideograph_or_hiragana(int32_t code) {
    return code >= 0x3040 &&
           (code <= 0x309F || ctrf_within(code, 0x3400, 0x9FFF) ||
            ctrf_within(code, 0xF900, 0xFAFF) || ctrf_within(code, 0x20000, 0x3FFFF));
}

static ctrf_char_kind kind_of(int32_t code, int category) {
    switch (category) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
        return CTRF_CHAR_LETTER;
    case UTF8PROC_CATEGORY_LO:
        if (ctrf_within(code, 0x1160, 0x11FF)) /* Hangul vowels and finals */
            return CTRF_CHAR_ACCENT;
        return is_ideograph_or_hiragana(code) ? CTRF_CHAR_UNSPACED : CTRF_CHAR_LETTER;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ME:
        return ctrf_within(code, 0xFE00, 0xFE0F) ? CTRF_CHAR_INVISIBLE : CTRF_CHAR_ACCENT;
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_NL:
    case UTF8PROC_CATEGORY_NO:
        return CTRF_CHAR_DIGIT;
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
    case UTF8PROC_CATEGORY_CC:
        return CTRF_CHAR_SPACE;
    case UTF8PROC_CATEGORY_CF:
        return code == 0x200B ? CTRF_CHAR_SPACE : CTRF_CHAR_INVISIBLE;
    case UTF8PROC_CATEGORY_SO:
    case UTF8PROC_CATEGORY_SK:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_CO:
        return code == CTRF_REPLACEMENT ? CTRF_CHAR_PUNCTUATION : CTRF_CHAR_PICTURE;
    default:
        return CTRF_CHAR_PUNCTUATION;
    }
}

/* Whether NFC leaves the character alone; false where that takes work to tell. */
static bool is_composed(int32_t code, const utf8proc_property_t *property) {
    return property->decomp_seqindex == UINT16_MAX || property->decomp_type || code < 0x340 ||
           ctrf_within(code, 0x388, 0x52F);
}

/* The full-width comma stays apart, since it never stands inside a number. */
static int32_t narrow_form(int32_t code) {
    return ctrf_within(code, 0xFF01, 0xFF5E) && code != 0xFF0C ? code - 0xFF01 + '!' : code;
}

static ctrf_char describe(int32_t written, size_t size, bool literal, ctrf_text_rules rules) {
    int32_t code = plain_form(ctrf_rules_2(rules) ? narrow_form(written) : written);
    const utf8proc_property_t *property = utf8proc_get_property(code);
    int category = property->category;
    ctrf_char_kind kind = code < 128 ? ctrf_ascii_char(code).kind : kind_of(code, category);
    if (kind == CTRF_CHAR_LETTER && code >= 0xE00 && ctrf_rules_2(rules) &&
        (ctrf_southeast_asian(code) || ctrf_katakana(code) || ctrf_within(code, 0x3005, 0x3006)))
        kind = CTRF_CHAR_UNSPACED;
    bool capital = category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT;
    bool normal = literal && code == written && kind != CTRF_CHAR_ACCENT &&
                  kind != CTRF_CHAR_INVISIBLE && property->casefold_seqindex == UINT16_MAX &&
                  is_composed(code, property);
    return (ctrf_char){code, (uint8_t)size, kind, capital, normal};
}

/* What `describe` would say of the commonest letters of some scripts, or kind 0. It adds that the
 * usual marks of Devanagari are normal, since NFC neither composes nor moves them. */
static inline ctrf_char describe_quickly(int32_t code, uint8_t size, ctrf_text_rules rules) {
    ctrf_char_kind newer = ctrf_rules_2(rules) ? CTRF_CHAR_UNSPACED : CTRF_CHAR_LETTER, kind = 0;
    bool normal = true;
    if (code < 0x900) {
        if ((ctrf_within(code, 0xE0, 0xFF) && code != 0xF7) || ctrf_within(code, 0x430, 0x45F) ||
            ctrf_within(code, 0x621, 0x64A))
            kind = CTRF_CHAR_LETTER;
    } else if (code < 0x1000) {
        if (ctrf_within(code, 0xE01, 0xE30) || code == 0xE32 || ctrf_within(code, 0xE40, 0xE46)) {
            kind = newer;
        } else if (code == 0xE31 || ctrf_within(code, 0xE34, 0xE3A) ||
                   ctrf_within(code, 0xE47, 0xE4E)) {
            kind = CTRF_CHAR_ACCENT;
            normal = false;
        } else if (ctrf_within(code, 0x904, 0x939)) {
            kind = CTRF_CHAR_LETTER;
        } else if (code <= 0x903 || ctrf_within(code, 0x93E, 0x94D)) {
            kind = CTRF_CHAR_ACCENT;
        }
    } else if (ctrf_common_ideograph(code) || ctrf_within(code, 0x3041, 0x3096)) {
        kind = CTRF_CHAR_UNSPACED;
    } else if (ctrf_within(code, 0x30A1, 0x30FA)) {
        kind = newer;
    } else if (ctrf_within(code, 0xAC00, 0xD7A3)) {
        kind = CTRF_CHAR_LETTER;
    }
    return (ctrf_char){code, size, kind, false, normal};
}

static __attribute__((noinline)) ctrf_char decode_slowly(const char *at, ctrf_input in) {
    int32_t code;
    if (*at == '&') {
        size_t size = ctrf_read_entity(at, in, &code);
        return size ? describe(code, size, false, in.rules) : ctrf_ascii_char('&');
    }
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)at, in.end - at, &code);
    return size > 0 ? describe(code, (size_t)size, true, in.rules)
                    : describe(CTRF_REPLACEMENT, 1, false, in.rules);
}

ctrf_char ctrf_decode_char(const char *at, ctrf_input in) {
    const uint8_t *bytes = (const uint8_t *)at;
    ctrf_char c = {0};
    if ((bytes[0] & 0xE0) == 0xC0 && in.end - at >= 2 && (bytes[1] & 0xC0) == 0x80) {
        c = describe_quickly((bytes[0] & 0x1F) << 6 | (bytes[1] & 0x3F), 2, in.rules);
    } else if (in.end - at >= 3) {
        int32_t code = ctrf_three_byte_code(at);
        if (code >= 0x800)
            c = describe_quickly(code, 3, in.rules);
    }
    return c.kind ? c : decode_slowly(at, in);
}
