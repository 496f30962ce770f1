#include "text/normal.h"

#include "text/characters.h"

#include <utf8proc.h>

/* A letter with more accents than this is composed in pieces, which keeps the time linear. */
enum { LONGEST_CLUSTER = 32, LONGEST_EXPANSION = 8 };
enum { DOTLESS_I = 0x131, DOT_ABOVE = 0x307 };

/* A character and its accents, decomposed. */
typedef struct {
    int32_t codes[LONGEST_CLUSTER + LONGEST_EXPANSION];
    utf8proc_ssize_t size;
} cluster;

static void order_accents(cluster *pending) {
    int32_t *codes = pending->codes;
    for (utf8proc_ssize_t i = 1; i < pending->size; i++) {
        int32_t code = codes[i], rank = utf8proc_get_property(code)->combining_class;
        utf8proc_ssize_t place = i;
        for (; rank && place && utf8proc_get_property(codes[place - 1])->combining_class > rank;
             place--)
            codes[place] = codes[place - 1];
        codes[place] = code;
    }
}

static ctrf_status_t flush(cluster *pending, ctrf_bytes *words, ctrf_error_t *error) {
    if (pending->size > 1) {
        order_accents(pending);
        pending->size = utf8proc_normalize_utf32(pending->codes, pending->size,
                                                 UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    }
    CTRF_TRY(CTRF_RESERVE(*words, words->size + 4 * (size_t)pending->size, error));
    for (utf8proc_ssize_t i = 0; i < pending->size; i++)
        words->size +=
            (size_t)utf8proc_encode_char(pending->codes[i], (uint8_t *)words->at + words->size);
    pending->size = 0;
    return CTRF_OK;
}

static void decompose(cluster *pending, int32_t code, bool fold_case) {
    int32_t *place = pending->codes + pending->size;
    if (code < 128) {
        *place = !code ? CTRF_REPLACEMENT : fold_case ? ctrf_ascii_lower(code) : code;
        pending->size++;
        return;
    }
    utf8proc_option_t options = UTF8PROC_COMPOSE | (fold_case ? UTF8PROC_CASEFOLD : 0);
    utf8proc_ssize_t count = utf8proc_decompose_char(code, place, LONGEST_EXPANSION, options, NULL);
    pending->size += CTRF_CLAMP(count, 0, LONGEST_EXPANSION);
}

/* Unicode folds Turkish "İ" to an "i" with a second dot, which no one types. */
static void add_character(cluster *pending, int32_t code, ctrf_text_rules rules) {
    decompose(pending, code, rules.fold_case);
    int32_t *last = pending->codes + pending->size - 1;
    if (!rules.fold_case || !ctrf_rules_2(rules))
        return;
    if (code == 'I' && rules.dotless_i) {
        *last = DOTLESS_I;
    } else if (pending->size > 1 && *last == DOT_ABOVE &&
               (last[-1] == 'i' || last[-1] == DOTLESS_I)) {
        last[-1] = 'i';
        pending->size--;
    }
}

/* How many times the text repeats its first mark, or 0 if it holds anything else. */
static size_t run_length(const char *at, ctrf_input in, int32_t mark) {
    size_t count = 0;
    for (ctrf_char c; at < in.end; at += c.size, count++) {
        c = ctrf_read_char(at, in);
        if (c.code != mark)
            return 0;
    }
    return count;
}

static ctrf_status_t write_run(int32_t mark, size_t count, ctrf_bytes *words, ctrf_error_t *error) {
    if (mark == '.' || mark == CTRF_ELLIPSIS)
        return CTRF_APPEND(*words, "...", 3, error);
    cluster pending = {.size = 0};
    for (size_t i = 0; i < CTRF_MIN(count, 2); i++)
        decompose(&pending, mark, false);
    return flush(&pending, words, error);
}

ctrf_status_t ctrf_normalize(const char *at, ctrf_input in, ctrf_bytes *words, uint32_t *flags,
                             ctrf_error_t *error) {
    ctrf_char c = ctrf_read_char(at, in);
    *flags = 0;
    if (c.kind == CTRF_CHAR_PUNCTUATION) {
        size_t count = run_length(at, in, c.code);
        if (count > (c.code == CTRF_ELLIPSIS ? 0 : 1))
            return write_run(c.code, count, words, error);
    }
    bool capital = c.capital, picture = c.kind == CTRF_CHAR_PICTURE, letter = false, digit = false;
    cluster pending;
    pending.size = 0;
    for (ctrf_char next; at < in.end; at += c.size, c = next) {
        next = ctrf_read_char(at + c.size, in);
        letter |= c.kind == CTRF_CHAR_LETTER || c.kind == CTRF_CHAR_UNSPACED;
        digit |= c.kind == CTRF_CHAR_DIGIT;
        /* A joiner makes one emoji of several. */
        if (c.kind == CTRF_CHAR_INVISIBLE && !(picture && c.code == 0x200D))
            continue;
        if (c.kind != CTRF_CHAR_ACCENT || pending.size >= LONGEST_CLUSTER)
            CTRF_TRY(flush(&pending, words, error));
        bool bare = next.kind != CTRF_CHAR_ACCENT && next.kind != CTRF_CHAR_INVISIBLE;
        if (c.code >= 128 && c.normal && c.kind != CTRF_CHAR_ACCENT && bare)
            CTRF_TRY(CTRF_APPEND(*words, at, c.size, error));
        else
            add_character(&pending, c.code, in.rules);
    }
    *flags = (capital ? CTRF_TOKEN_CAPITAL : 0) | (letter  ? CTRF_TOKEN_WORD
                                                   : digit ? CTRF_TOKEN_NUMBER
                                                           : 0);
    return flush(&pending, words, error);
}

ctrf_status_t ctrf_refold_dotless(ctrf_tokens *tokens, const char *text, ctrf_text_rules rules,
                                  ctrf_error_t *error) {
    for (size_t i = 0; rules.dotless_i && i < tokens->list.size; i++) {
        ctrf_token *token = &tokens->list.at[i];
        const char *start = text + token->start;
        if (!(token->flags & CTRF_TOKEN_WORD) || !memchr(start, 'I', token->end - token->start))
            continue;
        uint32_t flags;
        token->word = (uint32_t)tokens->words.size;
        CTRF_TRY(ctrf_normalize(start, (ctrf_input){text + token->end, rules}, &tokens->words,
                                &flags, error));
        token->length = (uint32_t)tokens->words.size - token->word;
    }
    return CTRF_OK;
}
