#include "text/tokens.h"

#include "text/extent.h"
#include "text/markup.h"
#include "text/normal.h"
#include "text/sentences.h"

typedef uint8_t block __attribute__((vector_size(16)));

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

/* The place of the first lane that is set, or 16. */
static inline size_t first_lane(block lanes) {
#ifdef __SSE2__
    typedef char chars __attribute__((vector_size(16)));
    return (size_t)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128((chars)lanes) | 1U << 16);
#else
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    return halves[0]   ? (size_t)__builtin_ctzll(halves[0]) / 8
           : halves[1] ? (size_t)__builtin_ctzll(halves[1]) / 8 + 8
                       : 16;
#endif
}

/* Takes the commonest tokens, with the result that the general rules would give: short words of
 * ASCII letters before a space, or before a comma or full stop and a space. Stops at anything else
 * and when the buffers are full. */
static void scan_plain_words(scanner *s) {
    ctrf_tokens *tokens = s->tokens;
    ctrf_token *token = tokens->list.at + tokens->list.size;
    ctrf_token *last = tokens->list.at + CTRF_MIN(tokens->list.capacity, CTRF_MAX_DOCUMENT_TOKENS);
    const char *text = s->text;
    char *words = tokens->words.at;
    size_t at = (size_t)(s->at - text), word = tokens->words.size;
    /* A word is no longer in `words` than in the text, so one limit serves for both. */
    size_t limit = CTRF_MIN((size_t)(s->end - text), at + tokens->words.capacity - word);
    uint32_t opens = s->boundary ? CTRF_TOKEN_SENTENCE : 0;
    block fold = (block){0} + (uint8_t)(s->fold_case ? 32 : 0);
    while (last - token >= 2) {
        block bytes;
        memcpy(&bytes, text + at, sizeof bytes);
        size_t length = first_lane((block)((block)((bytes | 32) - 'a') > 25)), stop = at + length;
        if (!length || stop + 1 >= limit)
            break;
        char mark = text[stop];
        if (mark != ' ' && (text[stop + 1] != ' ' || (mark != ',' && mark != '.')))
            break;
        if (ctrf_short_word(text + at, 6) == (ctrf_short){"cannot"}.bytes)
            break;
        uint32_t flags = CTRF_TOKEN_WORD | opens | (text[at] & 32 ? 0 : CTRF_TOKEN_CAPITAL);
        bytes |= fold;
        memcpy(words + word, &bytes, sizeof bytes);
        *token++ = (ctrf_token){at, stop, word, length, flags};
        word += length;
        at = stop + 1;
        opens = 0;
        if (mark == ' ')
            continue;
        words[word] = mark;
        *token++ = (ctrf_token){stop, at++, word++, 1, 0};
        if (mark == '.') {
            s->boundary = ctrf_boundary_of_stop(tokens, token - 2, true);
            opens = CTRF_TOKEN_SENTENCE;
            if (s->boundary != CTRF_BOUNDARY_STOP)
                break;
        }
    }
    if (!opens)
        s->boundary = CTRF_BOUNDARY_NONE;
    s->at = text + at;
    tokens->list.size = (size_t)(token - tokens->list.at);
    tokens->words.size = word;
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
    block fold = (block){0} + (uint8_t)(fold_case ? 32 : 0);
    for (size_t i = 0; i < length; i += sizeof(block)) {
        block bytes;
        memcpy(&bytes, at + i, sizeof bytes);
        bytes |= (block)((block)(bytes - 'A') < 26) & fold;
        memcpy(words->at + words->size + i, &bytes, sizeof bytes);
    }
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
            scan_plain_words(&s);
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
