#include "text/unspaced.h"

#include "text/normal.h"
#include "text/units.h"

enum { IDEOGRAPH_BYTES = 3 };

/* For each unit; the two arrays of starts have the run's end after them. */
typedef struct {
    size_t count;
    uint32_t starts[CTRF_LONGEST_RUN + 1], word_starts[CTRF_LONGEST_RUN + 1];
    uint64_t keys[CTRF_LONGEST_RUN];
    bool spells[CTRF_LONGEST_RUN]; /* it is only a sound, so unknown neighbours make one word */
} run;

static inline bool ideograph_at(const char *at, const char *end) {
    return end - at >= IDEOGRAPH_BYTES && ctrf_common_ideograph(ctrf_three_byte_code(at));
}

/* Takes each Chinese character that another follows, as the general rules would. */
static const char *read_ideographs(run *r, const char *text, const char *at, const char *end,
                                   ctrf_bytes *words) {
    size_t count = r->count, word = words->size;
    size_t most =
        CTRF_MIN(CTRF_LONGEST_RUN - 1, count + (words->capacity - word) / IDEOGRAPH_BYTES);
    const char *start = at;
    for (; count < most && ideograph_at(at + IDEOGRAPH_BYTES, end); count++) {
        r->starts[count] = (uint32_t)(at - text);
        r->word_starts[count] = (uint32_t)(word + (size_t)(at - start));
        r->keys[count] = ctrf_unit_key(at, IDEOGRAPH_BYTES);
        r->spells[count] = false;
        at += IDEOGRAPH_BYTES;
    }
    memcpy(words->at + word, start, (size_t)(at - start));
    words->size += (size_t)(at - start);
    r->count = count;
    return at;
}

static ctrf_status_t read_run(run *r, const char *text, const char *at, ctrf_input in, ctrf_char c,
                              ctrf_bytes *words, ctrf_error_t *error) {
    r->count = 0;
    while (c.kind == CTRF_CHAR_UNSPACED && r->count < CTRF_LONGEST_RUN) {
        if (ctrf_common_ideograph(c.code) && c.normal) {
            at = read_ideographs(r, text, at, in.end, words);
            c.code = ctrf_three_byte_code(at);
        }
        size_t count = r->count++;
        ctrf_unit unit = ctrf_read_unit(at, in, c);
        size_t word = words->size, size = (size_t)(unit.end - at);
        if (unit.normal && size <= 16 && word + size <= words->capacity) {
            memcpy(words->at + word, at, 16); /* both have slack */
            words->size += size;
        } else {
            uint32_t flags;
            CTRF_TRY(ctrf_normalize(at, (ctrf_input){unit.end, in.rules}, words, &flags, error));
        }
        r->starts[count] = (uint32_t)(at - text);
        r->word_starts[count] = (uint32_t)word;
        r->keys[count] = ctrf_unit_key(words->at + word, words->size - word);
        r->spells[count] = c.code < 0x3000 || ctrf_katakana(c.code);
        at = unit.end;
        c = unit.next;
    }
    r->starts[r->count] = (uint32_t)(at - text);
    r->word_starts[r->count] = (uint32_t)words->size;
    return CTRF_OK;
}

static size_t word_end(const run *r, const uint8_t *lengths, size_t start) {
    if (lengths[start])
        return start + lengths[start];
    size_t end = start + 1;
    while (r->spells[start] && end < r->count && r->spells[end] && !lengths[end])
        end++;
    return end;
}

ctrf_status_t ctrf_scan_unspaced(const char *text, const char *at, ctrf_input in, ctrf_char first,
                                 const ctrf_dictionary *dictionary, ctrf_tokens *tokens,
                                 ctrf_error_t *error) {
    run r;
    CTRF_TRY(read_run(&r, text, at, in, first, &tokens->words, error));
    uint8_t lengths[CTRF_LONGEST_RUN];
    if (dictionary)
        ctrf_dictionary_break(dictionary, r.keys, r.count, lengths);
    CTRF_TRY(CTRF_RESERVE(tokens->list, tokens->list.size + r.count, error));
    ctrf_token *token = tokens->list.at + tokens->list.size;
    for (size_t start = 0, end; start < r.count; start = end) {
        end = dictionary ? word_end(&r, lengths, start) : r.count;
        *token++ = (ctrf_token){r.starts[start], r.starts[end], r.word_starts[start],
                                r.word_starts[end] - r.word_starts[start], CTRF_TOKEN_WORD};
    }
    tokens->list.size = (size_t)(token - tokens->list.at);
    return CTRF_OK;
}
