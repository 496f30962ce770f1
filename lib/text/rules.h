/* The settings that decide a text's tokens. A model keeps them, so that it always reads alike. */
#ifndef CTRF_TEXT_RULES_H
#define CTRF_TEXT_RULES_H

#include "base/memory.h"

/* Version 1 is that of ctrf 0.1.0. Version 2 differs only where ctrf_rules_2 is called:
 *   characters.c  more scripts are unspaced, and full-width ASCII reads as ASCII
 *   entities.c    all of HTML's names count, and some need no semicolon
 *   markup.c      scripts, styles and comments are passed over, as are more tags
 *   normal.c      a dot above an "i" is dropped
 *   sentences.c   more marks end a sentence
 *   tokens.c      unspaced scripts are broken into words, and private data is masked */
typedef struct {
    uint8_t version;
    bool fold_case;
    bool mask_private;
    bool dotless_i; /* "I" folds to "ı", as in Turkish */
} ctrf_text_rules;

/* Those of a new model under default options. */
#define CTRF_LATEST_RULES ((ctrf_text_rules){.version = 2, .fold_case = true, .mask_private = true})

static inline bool ctrf_rules_2(ctrf_text_rules rules) {
    return rules.version >= 2;
}

static inline bool ctrf_masks(ctrf_text_rules rules) {
    return ctrf_rules_2(rules) && rules.mask_private;
}

/* Where a text ends, and how to read it. */
typedef struct {
    const char *end;
    ctrf_text_rules rules;
} ctrf_input;

#endif
