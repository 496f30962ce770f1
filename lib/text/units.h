/* The units of scripts without spaces: a character, with those that cannot be parted from it. Words
 * are made of whole units. */
#ifndef CTRF_TEXT_UNITS_H
#define CTRF_TEXT_UNITS_H

#include "text/characters.h"

typedef struct {
    const char *end;
    ctrf_char next; /* the character at `end` */
    bool normal;    /* its bytes are its normal form */
} ctrf_unit;

/* The unit that starts at `at` with `first`. */
ctrf_unit ctrf_read_unit(const char *at, ctrf_input in, ctrf_char first);

/* Whether a token's normal form, or any padded word, starts in such a script. */
bool ctrf_is_unspaced(const char *word, size_t length);

/* Whether it is all in hiragana. */
bool ctrf_is_hiragana(const char *word, size_t length);

/* Whether a word is one Chinese character or Korean syllable, which may well name a thing. */
bool ctrf_is_one_syllable(const char *word, size_t length);

/* Whether breaking words left this one over: a Japanese ending, a lone kana, or the repeats of a
 * Thai letter that draw a word out. */
bool ctrf_is_fragment(const char *word, size_t length);

/* For reading a word that is in its normal form already. */
static inline ctrf_input ctrf_normal_input(const char *word, size_t length) {
    return (ctrf_input){word + length, {.version = 2}};
}

#endif
