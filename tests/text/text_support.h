/* Shared by the tests of the tokeniser and the English features. */
#ifndef CTRF_TESTS_TEXT_SUPPORT_H
#define CTRF_TESTS_TEXT_SUPPORT_H

#include "base/random.h"
#include "text/english.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

/* Unlike CMocka's assertions, static analysis sees that this one stops. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        ctrf_status_t must_ = (call);                                                              \
        assert_int_equal(must_, CTRF_OK);                                                          \
        if (must_ != CTRF_OK)                                                                      \
            abort();                                                                               \
    } while (0)

/* Tokenises a copy whose padding is letters, which a careless reader would take for text. */
ctrf_status_t tokenize_copy(const char *text, size_t length, ctrf_text_rules rules,
                            const ctrf_dictionary *dictionary, ctrf_tokens *tokens);

/* `expected` has a space between tokens, and " | " between sentences. */
void assert_tokens(const ctrf_tokens *tokens, const char *expected);
void assert_reads(const char *text, size_t length, ctrf_text_rules rules,
                  const ctrf_dictionary *dictionary, const char *expected);

#define RULES_1 ((ctrf_text_rules){.version = 1, .fold_case = true})
#define UNMASKED ((ctrf_text_rules){.version = 2, .fold_case = true})

/* Fills an empty dictionary from words that spaces part, each with a count of 10 or else the number
 * after its colon. */
void dictionary_of(const char *words, ctrf_dictionary *dictionary);

/* Replaces `text` by a mix of random bytes and fragments that the rules care about. */
void random_text(ctrf_random *random, size_t pieces, ctrf_bytes *text);

/* Replaces `text` by `count` copies of `unit`. */
void repeat_text(const char *unit, size_t count, ctrf_bytes *text);

/* The built-in tagger and English denying words with this polarity table. */
ctrf_english *english_with(const char *polarity);

#endif
