/* From raw text to case-folded tokens in sentences. */
#ifndef CTRF_TEXT_TOKENS_H
#define CTRF_TEXT_TOKENS_H

#include "text/dictionary.h"
#include "text/rules.h"

enum {
    CTRF_TOKEN_WORD = 1,     /* has a letter; the rest are numbers, punctuation and symbols */
    CTRF_TOKEN_SENTENCE = 2, /* opens a sentence */
    CTRF_TOKEN_CAPITAL = 4,  /* begins with a capital */
    CTRF_TOKEN_NUMBER = 8    /* has a digit and no letter */
};

typedef struct {
    uint32_t start, end;   /* its bytes in the original text */
    uint32_t word, length; /* its normal form in `words` */
    uint32_t flags;
} ctrf_token;

/* All zeros is empty. Reusing one allocates nothing once it has held a text as large. */
typedef struct {
    CTRF_VECTOR(ctrf_token) list;
    ctrf_bytes words;
} ctrf_tokens;

void ctrf_tokens_free(ctrf_tokens *tokens);

/* Replaces `tokens` by those of `text`, which is followed by CTRF_SLACK readable bytes of anything.
 * `dictionary` breaks scripts without spaces into words; if it is NULL, each run is one token.
 * Fails with CTRF_ERROR_LIMIT past CTRF_MAX_DOCUMENT_TOKENS. */
ctrf_status_t ctrf_tokenize(const char *text, size_t length, ctrf_text_rules rules,
                            const ctrf_dictionary *dictionary, ctrf_tokens *tokens,
                            ctrf_error_t *error);

/* Appends text[start] up to text[end] as one token, unsplit but in the normal form, so that a token
 * from ctrf_tokenize comes out the same, with the same WORD and NUMBER flags. It masks nothing.
 * `text` is padded as above. */
ctrf_status_t ctrf_tokens_append(ctrf_tokens *tokens, const char *text, uint32_t start,
                                 uint32_t end, bool opens_sentence, ctrf_text_rules rules,
                                 ctrf_error_t *error);

/* Replaces `tokens` by a caller's `count` tokens, which lie end to end in the padded `text`. */
ctrf_status_t ctrf_tokens_take(ctrf_tokens *tokens, const char *text, const uint32_t *ends,
                               const uint8_t *sentence_starts, size_t count, ctrf_text_rules rules,
                               ctrf_error_t *error);

/* Adds to `words` the normal form of each entry in `list`; white space or commas part them. */
ctrf_status_t ctrf_read_words(const char *list, size_t size, ctrf_text_rules rules,
                              ctrf_strings *words, ctrf_error_t *error);

static inline ctrf_status_t ctrf_read_word_list(const char *list, ctrf_text_rules rules,
                                                ctrf_strings *words, ctrf_error_t *error) {
    return ctrf_read_words(list, strlen(list), rules, words, error);
}

#endif
