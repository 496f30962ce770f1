#include "text/tokens.h"

#include "text/extent.h"
#include "text/markup.h"
#include "text/normal.h"
#include "text/plain.h"

typedef struct {
    const char *text, *at, *end;
    const char *line;       /* where the current line starts */
    ctrf_boundary boundary; /* between the last token and the next */
    bool fold_case;
    ctrf_tokens *tokens;
} scanner;

void ctrf_tokens_free(ctrf_tokens *tokens) {
    free(tokens->list.at);
    free(tokens->words.at);
    *tokens = (ctrf_tokens){0};
}

static bool is_line_break(const char *at, const char *end, int32_t code) {
    if (code == '\r')
        return ctrf_read_char(at, end).code != '\n';
    return code == '\n' || code == '\v' || code == '\f' || code == 0x2028 || code == 0x2029;
}

/* Passes white space and tags, noting the boundary that they make, and gives the next character. */
static ctrf_char skip_gap(scanner *s) {
    const char *line = s->line;
    size_t breaks = 0;
    ctrf_char c;
    for (;;) {
        c = ctrf_read_char(s->at, s->end);
        const char *next = s->at + c.size;
        bool block_tag = false;
        if (c.code == '<' ? !(next = ctrf_read_tag(next, s->end, &block_tag))
                          : c.kind != CTRF_CHAR_SPACE && c.kind != CTRF_CHAR_INVISIBLE &&
                                c.kind != CTRF_CHAR_ACCENT)
            break;
        if (block_tag || is_line_break(next, s->end, c.code)) {
            breaks += block_tag || c.code == 0x2029 ? 2 : 1;
            s->line = next;
        }
        s->at = next;
    }
    if (breaks == 1 && s->boundary == CTRF_BOUNDARY_STOP && ctrf_is_alphanumeric(c))
        return c;
    if (breaks && s->boundary != CTRF_BOUNDARY_BREAK) {
        const char *line_end = s->text + s->tokens->list.at[s->tokens->list.size - 1].end;
        if (breaks > 1 || ctrf_line_ends_sentence(line, line_end, s->at, s->end))
            s->boundary = CTRF_BOUNDARY_BREAK;
    }
    return c;
}

/* Adds the token whose normal form runs from `word` to the end of the words. */
static ctrf_status_t push_token(ctrf_tokens *tokens, size_t start, size_t end, size_t word,
                                uint32_t flags, ctrf_error_t *error) {
    if (tokens->list.size >= CTRF_MAX_DOCUMENT_TOKENS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "the text has more than %d tokens",
                         CTRF_MAX_DOCUMENT_TOKENS);
    if (tokens->words.size > UINT32_MAX)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "the tokens take more than 4 GiB");
    ctrf_token token = {start, end, word, tokens->words.size - word, flags};
    return CTRF_PUSH(tokens->list, token, error);
}

static ctrf_status_t copy_word(const char *at, size_t length, bool fold_case, ctrf_bytes *words,
                               ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESERVE(*words, words->size + length, error));
    ctrf_copy_folded(words->at + words->size, at, length, fold_case);
    words->size += length;
    return CTRF_OK;
}

static ctrf_status_t scan_token(scanner *s, ctrf_char first, ctrf_error_t *error) {
    ctrf_tokens *tokens = s->tokens;
    ctrf_extent extent = ctrf_token_extent(s->at, s->end, first);
    size_t word = tokens->words.size, length = (size_t)(extent.end - s->at);
    uint32_t flags = extent.normal ? CTRF_TOKEN_WORD | (first.capital ? CTRF_TOKEN_CAPITAL : 0) : 0;
    if (extent.normal || (length == 1 && first.normal && first.kind == CTRF_CHAR_PUNCTUATION))
        CTRF_TRY(copy_word(s->at, length, s->fold_case, &tokens->words, error));
    else
        CTRF_TRY(ctrf_normalize(s->at, extent.end, s->fold_case, &tokens->words, &flags, error));
    size_t start = (size_t)(s->at - s->text);
    CTRF_TRY(push_token(tokens, start, start + length, word, flags, error));
    s->boundary = ctrf_place_token(tokens, s->text, s->end, s->boundary);
    s->at = extent.end;
    return CTRF_OK;
}

ctrf_status_t ctrf_tokenize(const char *text, size_t length, bool fold_case, ctrf_tokens *tokens,
                            ctrf_error_t *error) {
    tokens->list.size = tokens->words.size = 0;
    if (length > CTRF_MAX_DOCUMENT_BYTES)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "the text has %zu bytes; the limit is %d", length,
                         CTRF_MAX_DOCUMENT_BYTES);
    CTRF_TRY(CTRF_RESERVE(tokens->list, 64, error));
    CTRF_TRY(CTRF_RESERVE(tokens->words, 256, error));
    scanner s = {text, text, text + length, text, CTRF_BOUNDARY_BREAK, fold_case, tokens};
    while (s.at < s.end) {
        s.at += *s.at == ' ';
        if (s.boundary == CTRF_BOUNDARY_NONE || s.boundary >= CTRF_BOUNDARY_STOP)
            s.at = ctrf_scan_plain(text, s.at, s.end, fold_case, tokens, &s.boundary);
        const char *gap = s.at;
        ctrf_char first = skip_gap(&s);
        bool maybe_plain = s.at > gap && ctrf_ascii_letter(first.code);
        if (first.kind != CTRF_CHAR_END && !maybe_plain)
            CTRF_TRY(scan_token(&s, first, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_tokens_append(ctrf_tokens *tokens, const char *text, uint32_t start,
                                 uint32_t end, bool opens_sentence, bool fold_case,
                                 ctrf_error_t *error) {
    size_t word = tokens->words.size;
    uint32_t flags;
    CTRF_TRY(ctrf_normalize(text + start, text + end, fold_case, &tokens->words, &flags, error));
    flags |= opens_sentence ? CTRF_TOKEN_SENTENCE : 0;
    return push_token(tokens, start, end, word, flags, error);
}

ctrf_status_t ctrf_tokens_take(ctrf_tokens *tokens, const char *text, const uint32_t *ends,
                               const uint8_t *sentence_starts, size_t count, bool fold_case,
                               ctrf_error_t *error) {
    tokens->list.size = tokens->words.size = 0;
    CTRF_TRY(CTRF_RESERVE(tokens->list, count, error));
    while (tokens->list.size < count) {
        CTRF_TRY(CTRF_RESERVE(tokens->words, tokens->words.size + ends[count - 1], error));
        ctrf_take_plain(text, ends, sentence_starts, count, fold_case, tokens);
        size_t i = tokens->list.size;
        if (i < count)
            CTRF_TRY(ctrf_tokens_append(tokens, text, i ? ends[i - 1] : 0, ends[i],
                                        sentence_starts[i], fold_case, error));
    }
    return CTRF_OK;
}
