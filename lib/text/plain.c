#include "text/plain.h"

#include "text/characters.h"

/* One bit for each lane that is set. */
static inline uint64_t lane_bits(ctrf_block lanes) {
#ifdef __SSE2__
    typedef char chars __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((chars)lanes);
#else
    const uint64_t places = 0x8040201008040201U, sum = 0x0101010101010101U;
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    return (halves[0] & places) * sum >> 56 | (halves[1] & places) * sum >> 56 << 8;
#endif
}

/* One bit for each of the next 64 bytes that, with the bits of `set`, is from `low` to `high`. */
static inline uint64_t find_bytes(const char *at, uint8_t set, uint8_t low, uint8_t high) {
    uint64_t found = 0;
    uint8_t span = high - low;
    for (size_t i = 0; i < 64; i += sizeof(ctrf_block)) {
        ctrf_block bytes;
        memcpy(&bytes, at + i, sizeof bytes);
        found |= lane_bits((ctrf_block)((ctrf_block)((bytes | set) - low) <= span)) << i;
    }
    return found;
}

/* One bit for each of the next 64 bytes that may end a word: all but ASCII letters and, where the
 * text looks foreign, small Cyrillic ones. */
static inline uint64_t find_stops(const char *at) {
    uint64_t letters = find_bytes(at, 32, 'a', 'z');
    if (*at & 0x80) {
        uint64_t firsts = (find_bytes(at, 0, 0xD0, 0xD0) & find_bytes(at, 0, 0xB0, 0xBF) >> 1) |
                          (find_bytes(at, 0, 0xD1, 0xD1) & find_bytes(at, 0, 0x80, 0x9F) >> 1);
        letters |= firsts | firsts << 1;
    }
    return ~letters;
}

/* Common two-byte letters that are their own normal form: for each first byte, one bit for each
 * second byte. */
static const uint64_t plain_letters[256] = {
    [0xC3] = 0xFF7FFFFF00000000U, /* U+00E0 to U+00FF, but the division sign */
    [0xC4] = 0x55AAAAAAAAAAAAAAU, /* the small letters of Latin Extended-A */
    [0xC5] = 0x54AAAAAAAAAAA955U,
    [0xCE] = 0xFFFEF00000000000U, /* small Greek, but the letters that fold */
    [0xCF] = 0x0000000000007FFBU,
    [0xD0] = 0xFFFF000000000000U, /* small Cyrillic */
    [0xD1] = 0x00000000FFFFFFFFU,
    [0xD7] = 0x000007FFFFFF0000U, /* Hebrew */
    [0xD8] = 0xFFFFFFFF00000000U, /* Arabic */
    [0xD9] = 0x00000000000007FFU};

static inline size_t pass_letters(const char *text, size_t at, size_t limit) {
    const uint8_t *bytes = (const uint8_t *)text;
    while (at < limit) {
        uint8_t second = bytes[at + 1] ^ 0x80;
        if (plain_letters[bytes[at]] >> (second & 63) & (second < 64))
            at += 2;
        else if (ctrf_ascii_letter(bytes[at]))
            at++;
        else
            break;
    }
    return at;
}

static inline bool is_plain_mark(char mark) {
    const uint64_t one = 1, marks = one << ',' | one << '.' | one << '!' | one << '?' | one << ')' |
                                    one << ':' | one << ';';
    return (uint8_t)mark < 64 && marks >> mark & 1;
}

/* U+0410 to U+042F. */
static inline bool is_cyrillic_capital(const char *at) {
    return (uint8_t)at[0] == 0xD0 && (uint8_t)(at[1] - 0x90) < 0x20;
}

static inline void fold_cyrillic_capital(char *at) {
    bool early = (uint8_t)at[1] < 0xA0;
    at[0] = (char)(early ? 0xD0 : 0xD1);
    at[1] = (char)(at[1] + (early ? 0x20 : -0x20));
}

static inline bool starts_as_cannot(const char *word) {
    uint32_t head, cann;
    memcpy(&head, word, sizeof head);
    memcpy(&cann, "cann", sizeof cann);
    return (head | 0x20202020U) == cann;
}

/* Where the fast path stands. */
typedef struct {
    ctrf_token *token;
    char *words;
    size_t at, word;
    uint32_t opens;
} cursor;

static inline void take_word(cursor *c, const char *text, size_t stop, bool fold_case) {
    size_t length = stop - c->at;
    uint32_t capital = (uint8_t)text[c->at] < 'a' ? CTRF_TOKEN_CAPITAL : 0;
    ctrf_copy_folded(c->words + c->word, text + c->at, length, fold_case);
    *c->token++ = (ctrf_token){c->at, stop, c->word, length, CTRF_TOKEN_WORD | c->opens | capital};
    c->word += length;
    c->at = stop + 1;
    c->opens = 0;
}

const char *ctrf_scan_plain(const char *text, const char *from, const char *end, bool fold_case,
                            ctrf_tokens *tokens, ctrf_boundary *boundary) {
    cursor c = {tokens->list.at + tokens->list.size, tokens->words.at, (size_t)(from - text),
                tokens->words.size, *boundary ? CTRF_TOKEN_SENTENCE : 0};
    ctrf_token *last = tokens->list.at + CTRF_MIN(tokens->list.capacity, CTRF_MAX_DOCUMENT_TOKENS);
    /* A word is no longer in `words` than in the text, and each token takes a byte of the text, so
     * one limit serves for all three. */
    size_t size = (size_t)(end - text), window = c.at;
    size_t room = CTRF_MIN(tokens->words.capacity - c.word, (size_t)(last - c.token));
    size_t limit = CTRF_MIN(size, c.at + room);
    for (uint64_t stops = 0;;) {
        if (!stops && (c.at >= limit || !(stops = find_stops(text + (window = c.at)))))
            break;
        size_t stop = window + (size_t)__builtin_ctzll(stops);
        stops &= stops - 1;
        if (__builtin_expect(text[stop] == ' ', true)) {
            if (stop == c.at || stop >= limit || starts_as_cannot(text + c.at))
                break;
            take_word(&c, text, stop, fold_case);
            continue;
        }
        bool wide_capital = false;
        if (text[stop] & 0x80) {
            wide_capital = stop == c.at && is_cyrillic_capital(text + stop);
            stop = pass_letters(text, stop + (wide_capital ? 2 : 0), limit);
            stops = stop - window < 63 ? stops & UINT64_MAX << (stop - window + 1) : 0;
        }
        if (stop == c.at || stop >= limit || starts_as_cannot(text + c.at))
            break;
        char mark = text[stop];
        if (mark != ' ' && !((text[stop + 1] == ' ' || stop + 1 == size) && is_plain_mark(mark)))
            break;
        take_word(&c, text, stop, fold_case);
        if (wide_capital) {
            c.token[-1].flags |= CTRF_TOKEN_CAPITAL;
            if (fold_case)
                fold_cyrillic_capital(c.words + c.token[-1].word);
        }
        if (mark == ' ')
            continue;
        stops &= stops - 1;
        c.words[c.word] = mark;
        *c.token++ = (ctrf_token){stop, c.at++, c.word++, 1, 0};
        if (mark == '.' || mark == '!' || mark == '?') {
            *boundary =
                mark == '.' ? ctrf_boundary_of_stop(tokens, c.token - 2, true) : CTRF_BOUNDARY_STOP;
            c.opens = CTRF_TOKEN_SENTENCE;
            if (*boundary != CTRF_BOUNDARY_STOP)
                break;
        }
    }
    if (!c.opens)
        *boundary = CTRF_BOUNDARY_NONE;
    tokens->list.size = (size_t)(c.token - tokens->list.at);
    tokens->words.size = c.word;
    return text + CTRF_MIN(c.at, size);
}

void ctrf_take_plain(const char *text, const uint32_t *ends, const uint8_t *sentence_starts,
                     size_t count, bool fold_case, ctrf_tokens *tokens) {
    ctrf_token *list = tokens->list.at;
    char *words = tokens->words.at;
    size_t i = tokens->list.size, word = tokens->words.size;
    for (uint32_t at = i ? ends[i - 1] : 0; i < count && ends[i] > at; at = ends[i++]) {
        ctrf_block bytes;
        memcpy(&bytes, text + at, sizeof bytes);
        size_t letters = (size_t)__builtin_ctzll(
            ~lane_bits((ctrf_block)((ctrf_block)((bytes | 32) - 'a') < 26)));
        uint32_t length = ends[i] - at;
        if (letters < length && pass_letters(text, at + letters, ends[i]) != ends[i])
            break;
        uint32_t flags = CTRF_TOKEN_WORD | ((uint8_t)text[at] < 'a' ? CTRF_TOKEN_CAPITAL : 0) |
                         (sentence_starts[i] ? CTRF_TOKEN_SENTENCE : 0);
        ctrf_copy_folded(words + word, text + at, length, fold_case);
        list[i] = (ctrf_token){at, ends[i], word, length, flags};
        word += length;
    }
    tokens->list.size = i;
    tokens->words.size = word;
}
