/* Reading text one character at a time, with HTML entities standing for their characters. */
#ifndef CTRF_TEXT_CHARACTERS_H
#define CTRF_TEXT_CHARACTERS_H

#include "text/rules.h"

typedef enum {
    CTRF_CHAR_END,
    CTRF_CHAR_SPACE,
    CTRF_CHAR_PUNCTUATION,
    CTRF_CHAR_PICTURE,   /* emoji and the like */
    CTRF_CHAR_UNSPACED,  /* a letter of a script that puts no spaces between words */
    CTRF_CHAR_INVISIBLE, /* soft hyphens, joiners, variation selectors */
    CTRF_CHAR_ACCENT,    /* combines with the character before */
    CTRF_CHAR_DIGIT,
    CTRF_CHAR_LETTER
} ctrf_char_kind;

typedef struct {
    int32_t code; /* with quotes, apostrophes and hyphens made plain */
    uint8_t size; /* in bytes of the text */
    uint8_t kind;
    bool capital;
    bool normal; /* its bytes are its normal form, but for ASCII case */
} ctrf_char;

enum { CTRF_REPLACEMENT = 0xFFFD, CTRF_ELLIPSIS = 0x2026 };

static inline bool ctrf_ascii_letter(int32_t code) {
    return (uint32_t)((code | 32) - 'a') < 26;
}

static inline bool ctrf_ascii_digit(int32_t code) {
    return (uint32_t)(code - '0') < 10;
}

static inline int32_t ctrf_ascii_lower(int32_t code) {
    return (uint32_t)(code - 'A') < 26 ? code | 32 : code;
}

static inline bool ctrf_is_alphanumeric(ctrf_char c) {
    return c.kind >= CTRF_CHAR_DIGIT;
}

static inline ctrf_char ctrf_ascii_char(int32_t code) {
    uint8_t kind = ctrf_ascii_letter(code)      ? CTRF_CHAR_LETTER
                   : ctrf_ascii_digit(code)     ? CTRF_CHAR_DIGIT
                   : code <= ' ' || code == 127 ? CTRF_CHAR_SPACE
                                                : CTRF_CHAR_PUNCTUATION;
    return (ctrf_char){code, 1, kind, (uint32_t)(code - 'A') < 26, true};
}

static inline bool ctrf_within(int32_t code, int32_t first, int32_t last) {
    return code >= first && code <= last;
}

/* Thai, Lao, Burmese and Khmer. */
static inline bool ctrf_southeast_asian(int32_t code) {
    return ctrf_within(code, 0xE00, 0xEFF) || ctrf_within(code, 0x1000, 0x109F) ||
           ctrf_within(code, 0x1780, 0x17FF);
}

static inline bool ctrf_katakana(int32_t code) {
    return ctrf_within(code, 0x30A1, 0x30FF) || ctrf_within(code, 0xFF66, 0xFF9F);
}

/* The main block of Chinese characters, as far as Unicode 1.1 filled it. */
static inline bool ctrf_common_ideograph(int32_t code) {
    return ctrf_within(code, 0x4E00, 0x9FA5);
}

/* What three bytes of UTF-8 stand for, or 0 if they are no lead and two continuations. */
static inline int32_t ctrf_three_byte_code(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    int32_t all = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
    return (all & 0xF0C0C0) == 0xE08080 ? (all >> 4 & 0xF000) | (all >> 2 & 0xFC0) | (all & 0x3F)
                                        : 0;
}

ctrf_char ctrf_decode_char(const char *at, ctrf_input in);

/* The character at `at`. An invalid byte reads as U+FFFD. */
static inline ctrf_char ctrf_read_char(const char *at, ctrf_input in) {
    if (at >= in.end)
        return (ctrf_char){0};
    uint8_t byte = (uint8_t)*at;
    return byte < 128 && byte != '&' && byte != '`' ? ctrf_ascii_char(byte)
                                                    : ctrf_decode_char(at, in);
}

/* Up to eight bytes of ASCII as one number, in lower case; 0 for an empty or longer string. Eight
 * bytes must be readable. */
static inline uint64_t ctrf_short_word(const char *text, size_t length) {
    if (length - 1 >= 8)
        return 0;
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes &= UINT64_MAX >> (64 - 8 * length);
    return bytes | (bytes & 0x4040404040404040U) >> 1;
}

/* Lists for ctrf_listed are arrays of these. */
typedef union {
    char text[8];
    uint64_t bytes;
} ctrf_short;

static inline bool ctrf_listed(uint64_t word, const ctrf_short *list, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= list[i].bytes == word;
    return found;
}
#define CTRF_LISTED(word, list) ctrf_listed(word, list, CTRF_LENGTH(list))

/* The run of ASCII letters at `at` as a short word, or 0 if more of a word follows. */
static inline uint64_t ctrf_short_word_at(const char *at, ctrf_input in, size_t *length) {
    size_t count = 0;
    while (count <= 8 && at + count < in.end && ctrf_ascii_letter(at[count]))
        count++;
    *length = count;
    return ctrf_is_alphanumeric(ctrf_read_char(at + count, in)) ? 0 : ctrf_short_word(at, count);
}

#endif
