#include "text/tokens.h"

#include "text/extent.h"
#include "text/markup.h"
#include "text/normal.h"
#include "text/plain.h"
#include "text/private.h"
#include "text/unspaced.h"

/* The fast path reads only as many bytes at a time as there is room for tokens. */
enum { FIRST_ROOM = 768 };

typedef struct {
    const char *text, *at;
    const char *line; /* where the current line starts */
    ctrf_input in;
    const ctrf_dictionary *dictionary;
    ctrf_boundary boundary; /* between the last token and the next */
    ctrf_unclosed unclosed;
    ctrf_tokens *tokens;
} scanner;

void ctrf_tokens_free(ctrf_tokens *tokens) {
    free(tokens->list.at);
    free(tokens->words.at);
    *tokens = (ctrf_tokens){0};
}

static bool is_line_break(const char *at, ctrf_input in, int32_t code) {
    if (code == '\r')
        return ctrf_read_char(at, in).code != '\n';
    return code == '\n' || code == '\v' || code == '\f' || code == 0x2028 || code == 0x2029;
}

/* Passes white space and tags, noting the boundary that they make, and gives the next character. */
static ctrf_char skip_gap(scanner *s) {
    const char *line = s->line;
    size_t breaks = 0;
    ctrf_char c;
    for (;;) {
        c = ctrf_read_char(s->at, s->in);
        const char *next = s->at + c.size;
        bool block_tag = false;
        if (c.code == '<' ? !(next = ctrf_read_tag(next, s->in, &s->unclosed, &block_tag))
                          : c.kind != CTRF_CHAR_SPACE && c.kind != CTRF_CHAR_INVISIBLE &&
                                c.kind != CTRF_CHAR_ACCENT)
            break;
        if (block_tag || is_line_break(next, s->in, c.code)) {
            breaks += block_tag || c.code == 0x2029 ? 2 : 1;
            s->line = next;
        }
        s->at = next;
    }
    if (breaks == 1 && s->boundary == CTRF_BOUNDARY_STOP && ctrf_is_alphanumeric(c))
        return c;
    if (breaks && s->boundary != CTRF_BOUNDARY_BREAK) {
        const char *line_end = s->text + s->tokens->list.at[s->tokens->list.size - 1].end;
        if (breaks > 1 || ctrf_line_ends_sentence(line, line_end, s->at, s->in))
            s->boundary = CTRF_BOUNDARY_BREAK;
    }
    return c;
}

static ctrf_status_t check_limits(const ctrf_tokens *tokens, size_t more, ctrf_error_t *error) {
    if (tokens->list.size + more > CTRF_MAX_DOCUMENT_TOKENS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "the text has more than %d tokens",
                         CTRF_MAX_DOCUMENT_TOKENS);
    if (tokens->words.size > UINT32_MAX)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "the tokens take more than 4 GiB");
    return CTRF_OK;
}

/* Adds the token whose normal form runs from `word` to the end of the words. */
static ctrf_status_t push_token(ctrf_tokens *tokens, size_t start, size_t end, size_t word,
                                uint32_t flags, ctrf_error_t *error) {
    CTRF_TRY(check_limits(tokens, 1, error));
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

static ctrf_status_t write_form(scanner *s, ctrf_char first, ctrf_extent *extent, uint32_t *flags,
                                ctrf_error_t *error) {
    ctrf_bytes *words = &s->tokens->words;
    *flags = 0;
    if (ctrf_masks(s->in.rules) && ctrf_may_be_private(s->at, s->in, first)) {
        ctrf_private found = ctrf_find_private(s->at, extent->end, s->in, false);
        if (found.end) {
            extent->end = found.end;
            return CTRF_APPEND(*words, found.mask, strlen(found.mask), error);
        }
    }
    size_t length = (size_t)(extent->end - s->at);
    bool lone_mark = length == first.size && first.normal && first.kind == CTRF_CHAR_PUNCTUATION &&
                     first.code != CTRF_ELLIPSIS;
    if (!extent->normal && !lone_mark)
        return ctrf_normalize(s->at, (ctrf_input){extent->end, s->in.rules}, words, flags, error);
    if (extent->normal)
        *flags = CTRF_TOKEN_WORD | (first.capital ? CTRF_TOKEN_CAPITAL : 0);
    return copy_word(s->at, length, s->in.rules.fold_case, words, error);
}

static ctrf_status_t scan_token(scanner *s, ctrf_char first, ctrf_error_t *error) {
    ctrf_tokens *tokens = s->tokens;
    ctrf_extent extent = ctrf_token_extent(s->at, s->in, first);
    size_t word = tokens->words.size;
    uint32_t flags;
    CTRF_TRY(write_form(s, first, &extent, &flags, error));
    CTRF_TRY(push_token(tokens, (size_t)(s->at - s->text), (size_t)(extent.end - s->text), word,
                        flags, error));
    s->boundary = ctrf_place_token(tokens, s->text, s->in, s->boundary);
    s->at = extent.end;
    return CTRF_OK;
}

static ctrf_status_t scan_run(scanner *s, ctrf_char first, ctrf_error_t *error) {
    ctrf_tokens *tokens = s->tokens;
    size_t before = tokens->list.size;
    CTRF_TRY(ctrf_scan_unspaced(s->text, s->at, s->in, first, s->dictionary, tokens, error));
    CTRF_TRY(check_limits(tokens, 0, error));
    /* These scripts have no capitals, so the weaker boundaries end nothing. */
    if (s->boundary >= CTRF_BOUNDARY_STOP)
        tokens->list.at[before].flags |= CTRF_TOKEN_SENTENCE;
    const char *end = s->text + tokens->list.at[tokens->list.size - 1].end;
    s->boundary = ctrf_boundary_of_run(first, s->at, end, s->in);
    s->at = end;
    return CTRF_OK;
}

ctrf_status_t ctrf_tokenize(const char *text, size_t length, ctrf_text_rules rules,
                            const ctrf_dictionary *dictionary, ctrf_tokens *tokens,
                            ctrf_error_t *error) {
    tokens->list.size = tokens->words.size = 0;
    if (length > CTRF_MAX_DOCUMENT_BYTES)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "the text has %zu bytes; the limit is %d", length,
                         CTRF_MAX_DOCUMENT_BYTES);
    CTRF_TRY(CTRF_RESERVE(tokens->list, FIRST_ROOM, error));
    CTRF_TRY(CTRF_RESERVE(tokens->words, FIRST_ROOM, error));
    const char *end = text + length;
    scanner s = {text, text, text, {end, rules}, dictionary, CTRF_BOUNDARY_BREAK, {0}, tokens};
    while (s.at < end) {
        s.at += *s.at == ' ';
        if ((s.boundary == CTRF_BOUNDARY_NONE || s.boundary >= CTRF_BOUNDARY_STOP) &&
            ctrf_may_start_plain(*s.at))
            s.at = ctrf_scan_plain(text, s.at, end, rules.fold_case, tokens, &s.boundary);
        const char *gap = s.at;
        ctrf_char first = skip_gap(&s);
        bool maybe_plain = s.at > gap && ctrf_ascii_letter(first.code);
        if (first.kind == CTRF_CHAR_UNSPACED && ctrf_rules_2(rules))
            CTRF_TRY(scan_run(&s, first, error));
        else if (first.kind != CTRF_CHAR_END && !maybe_plain)
            CTRF_TRY(scan_token(&s, first, error));
    }
    return ctrf_refold_dotless(tokens, text, rules, error);
}

ctrf_status_t ctrf_tokens_append(ctrf_tokens *tokens, const char *text, uint32_t start,
                                 uint32_t end, bool opens_sentence, ctrf_text_rules rules,
                                 ctrf_error_t *error) {
    size_t word = tokens->words.size;
    uint32_t flags;
    CTRF_TRY(ctrf_normalize(text + start, (ctrf_input){text + end, rules}, &tokens->words, &flags,
                            error));
    if (ctrf_masks(rules) && ctrf_is_mask(text + start, end - start))
        flags = 0;
    flags |= opens_sentence ? CTRF_TOKEN_SENTENCE : 0;
    return push_token(tokens, start, end, word, flags, error);
}
