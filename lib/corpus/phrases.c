#include "corpus/phrases.h"

void ctrf_seed_phrases_free(ctrf_seed_phrases *phrases) {
    ctrf_strings_free(&phrases->starts);
    free(phrases->words.at);
}

ctrf_status_t ctrf_seed_phrases_add(ctrf_seed_phrases *phrases, const char *tokens, uint32_t word,
                                    ctrf_error_t *error) {
    uint32_t start = 0;
    for (size_t end = 0; tokens[end];) {
        end += 1 + strcspn(tokens + end + 1, " ");
        CTRF_TRY(ctrf_strings_add(&phrases->starts, tokens, end, &start, error));
        if (start == phrases->words.size)
            CTRF_TRY(CTRF_PUSH(phrases->words, CTRF_NONE, error));
    }
    phrases->words.at[start] = word;
    return CTRF_OK;
}

ctrf_status_t ctrf_seed_phrases_match(const ctrf_seed_phrases *phrases, const ctrf_tokens *tokens,
                                      size_t first, ctrf_bytes *scratch, uint32_t *word,
                                      size_t *end, ctrf_error_t *error) {
    const ctrf_token *list = tokens->list.at;
    const char *text = tokens->words.at + list[first].word;
    uint32_t start = ctrf_strings_find_padded(&phrases->starts, text, list[first].length);
    *word = CTRF_NONE;
    *end = first + 1;
    if (start == CTRF_NONE)
        return CTRF_OK;
    scratch->size = 0;
    CTRF_TRY(CTRF_APPEND(*scratch, text, list[first].length, error));
    for (size_t i = first + 1; i < tokens->list.size && !(list[i].flags & CTRF_TOKEN_SENTENCE);
         i++) {
        CTRF_TRY(CTRF_PUSH(*scratch, ' ', error));
        CTRF_TRY(CTRF_APPEND(*scratch, tokens->words.at + list[i].word, list[i].length, error));
        start = ctrf_strings_find(&phrases->starts, scratch->at, scratch->size);
        if (start == CTRF_NONE)
            break;
        if (phrases->words.at[start] != CTRF_NONE) {
            *word = phrases->words.at[start];
            *end = i + 1;
        }
    }
    return CTRF_OK;
}
