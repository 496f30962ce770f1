/* Taking a caller's tokens. They are never split or joined, since features go by their places. */
#include "text/normal.h"
#include "text/plain.h"
#include "text/private.h"

enum { SHORTEST_PRIVATE = 5, LONGEST_SPLIT_NUMBER = 48 };

static ctrf_status_t mask_token(ctrf_tokens *tokens, size_t i, const char *mask,
                                ctrf_error_t *error) {
    ctrf_token *token = &tokens->list.at[i];
    token->word = (uint32_t)tokens->words.size;
    token->length = (uint32_t)strlen(mask);
    token->flags &= CTRF_TOKEN_SENTENCE;
    return CTRF_APPEND(tokens->words, mask, token->length, error);
}

static ctrf_status_t mask_if_private(ctrf_tokens *tokens, size_t i, const char *text,
                                     ctrf_text_rules rules, bool codes, ctrf_error_t *error) {
    const ctrf_token *token = &tokens->list.at[i];
    if (token->end - token->start < SHORTEST_PRIVATE)
        return CTRF_OK;
    ctrf_input in = {text + token->end, rules};
    ctrf_private found = ctrf_find_private(text + token->start, in.end, in, codes);
    return found.end ? mask_token(tokens, i, found.mask, error) : CTRF_OK;
}

/* A number that was split, as in "(", "555", ")", "010", "4477". */
static ctrf_status_t mask_split_number(ctrf_tokens *tokens, size_t first, ctrf_text_rules rules,
                                       ctrf_error_t *error) {
    const ctrf_token *list = tokens->list.at + first;
    char joined[LONGEST_SPLIT_NUMBER + CTRF_SLACK] = "";
    size_t starts[LONGEST_SPLIT_NUMBER], count = 0, size = 0;
    for (; first + count < tokens->list.size && count < LONGEST_SPLIT_NUMBER; count++) {
        const ctrf_token *token = &list[count];
        if (count && token->flags & (CTRF_TOKEN_WORD | CTRF_TOKEN_SENTENCE))
            break;
        if (size + 1 + token->length > LONGEST_SPLIT_NUMBER)
            break;
        if (count && token->flags & token[-1].flags & CTRF_TOKEN_NUMBER)
            joined[size++] = ' ';
        starts[count] = size;
        memcpy(joined + size, tokens->words.at + token->word, token->length);
        size += token->length;
    }
    if (count < 2)
        return CTRF_OK;
    ctrf_private found =
        ctrf_find_private(joined, joined + 1, (ctrf_input){joined + size, rules}, false);
    for (size_t i = 0; found.end && i < count && joined + starts[i] < found.end; i++)
        if (list[i].flags & CTRF_TOKEN_NUMBER)
            CTRF_TRY(mask_token(tokens, first + i, found.mask, error));
    return CTRF_OK;
}

static bool spells(const ctrf_tokens *tokens, size_t i, char mark) {
    return i < tokens->list.size && tokens->list.at[i].length == 1 &&
           tokens->words.at[tokens->list.at[i].word] == mark;
}

/* An address that was split, as in "ann", "@", "example.org". */
static ctrf_status_t mask_split_email(ctrf_tokens *tokens, size_t sign, const char *text,
                                      ctrf_error_t *error) {
    if (!sign || sign + 1 == tokens->list.size)
        return CTRF_OK;
    const ctrf_token *host = &tokens->list.at[sign + 1];
    if (host->flags & (CTRF_TOKEN_NUMBER | CTRF_TOKEN_SENTENCE) ||
        !(memchr(text + host->start, '.', host->end - host->start) ||
          spells(tokens, sign + 2, '.')))
        return CTRF_OK;
    CTRF_TRY(mask_token(tokens, sign - 1, ctrf_email_mask, error));
    return mask_token(tokens, sign + 1, ctrf_email_mask, error);
}

/* In a document without a word, numbers are codes, such as those of a matrix's columns. */
static ctrf_status_t mask_letterless(ctrf_tokens *tokens, const char *text, ctrf_text_rules rules,
                                     ctrf_error_t *error) {
    bool codes = true;
    for (size_t i = 0; codes && i < tokens->list.size; i++)
        codes = !(tokens->list.at[i].flags & CTRF_TOKEN_WORD);
    for (size_t i = 0; i < tokens->list.size; i++) {
        const ctrf_token *token = &tokens->list.at[i];
        if (token->flags & CTRF_TOKEN_WORD)
            continue;
        if (spells(tokens, i, '@'))
            CTRF_TRY(mask_split_email(tokens, i, text, error));
        if (token->flags & CTRF_TOKEN_NUMBER && !codes)
            CTRF_TRY(mask_split_number(tokens, i, rules, error));
        if (token->flags & CTRF_TOKEN_NUMBER)
            CTRF_TRY(mask_if_private(tokens, i, text, rules, codes, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_tokens_take(ctrf_tokens *tokens, const char *text, const uint32_t *ends,
                               const uint8_t *sentence_starts, size_t count, ctrf_text_rules rules,
                               ctrf_error_t *error) {
    bool letterless = false;
    tokens->list.size = tokens->words.size = 0;
    CTRF_TRY(CTRF_RESERVE(tokens->list, count, error));
    while (tokens->list.size < count) {
        CTRF_TRY(CTRF_RESERVE(tokens->words, tokens->words.size + ends[count - 1], error));
        ctrf_take_plain(text, ends, sentence_starts, count, rules.fold_case, tokens);
        size_t i = tokens->list.size;
        if (i == count)
            break;
        CTRF_TRY(ctrf_tokens_append(tokens, text, i ? ends[i - 1] : 0, ends[i], sentence_starts[i],
                                    rules, error));
        if (!(tokens->list.at[i].flags & CTRF_TOKEN_WORD))
            letterless = true;
        else if (ctrf_masks(rules))
            CTRF_TRY(mask_if_private(tokens, i, text, rules, false, error));
    }
    if (letterless && ctrf_masks(rules))
        CTRF_TRY(mask_letterless(tokens, text, rules, error));
    return ctrf_refold_dotless(tokens, text, rules, error);
}
