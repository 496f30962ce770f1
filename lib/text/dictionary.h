/* A model's words in scripts without spaces, and the likeliest way to break a run of text into
 * them. All its arithmetic is in integers, so that every machine breaks alike. */
#ifndef CTRF_TEXT_DICTIONARY_H
#define CTRF_TEXT_DICTIONARY_H

#include "base/strings.h"

/* In units. A longer run is broken in pieces, and a longer word is never found. */
enum { CTRF_LONGEST_RUN = 512, CTRF_LONGEST_WORD = 24 };

/* A word, or the first units of one. */
typedef struct {
    uint64_t key : 48;  /* a hash of the units, which is never 0 */
    uint64_t cost : 15; /* the negative log of its probability; 0 if it is no word itself */
    uint64_t continues : 1;
} ctrf_word_prefix;

/* All zeros is empty. A model saves `words` and `counts`. */
typedef struct {
    ctrf_strings words;
    ctrf_ids counts;
    CTRF_VECTOR(ctrf_word_prefix) prefixes; /* a hash table, whose size is a power of two */
    uint32_t unknown_cost;
} ctrf_dictionary;

void ctrf_dictionary_free(ctrf_dictionary *dictionary);

/* Adds a word in its normal form, or raises its count to `count`. */
ctrf_status_t ctrf_dictionary_add(ctrf_dictionary *dictionary, const char *word, size_t length,
                                  uint64_t count, ctrf_error_t *error);

/* Builds the rest from `words` and `counts`. */
ctrf_status_t ctrf_dictionary_open(ctrf_dictionary *dictionary, ctrf_error_t *error);

/* A unit's normal form as a number. Eight bytes past it must be readable. */
static inline uint64_t ctrf_unit_key(const char *unit, size_t length) {
    uint64_t key = ctrf_strings_head(unit, length);
    for (size_t i = 8; i < length; i += 8)
        key = key * 0x9E3779B97F4A7C15U + ctrf_strings_head(unit + i, length - i);
    return key;
}

/* Breaks at most CTRF_LONGEST_RUN units. Where a word starts at unit i, lengths[i] is its number of
 * units, or 0 for one unit that is no known word. */
void ctrf_dictionary_break(const ctrf_dictionary *dictionary, const uint64_t *keys, size_t count,
                           uint8_t *lengths);

#endif
