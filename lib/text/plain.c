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

const char *ctrf_scan_plain(const char *text, const char *from, const char *end, bool fold_case,
                            ctrf_tokens *tokens, ctrf_boundary *boundary) {
    ctrf_token *token = tokens->list.at + tokens->list.size;
    ctrf_token *last = tokens->list.at + CTRF_MIN(tokens->list.capacity, CTRF_MAX_DOCUMENT_TOKENS);
    char *words = tokens->words.at;
    size_t at = (size_t)(from - text), word = tokens->words.size, window = at;
    /* A word is no longer in `words` than in the text, so one limit serves for both. */
    size_t limit = CTRF_MIN((size_t)(end - text), at + tokens->words.capacity - word);
    uint32_t opens = *boundary ? CTRF_TOKEN_SENTENCE : 0;
    for (uint64_t stops = 0; token + 1 < last;) {
        if (!stops && !(stops = find_stops(text + (window = at))))
            break;
        size_t stop = window + (size_t)__builtin_ctzll(stops);
        stops &= stops - 1;
        if (text[stop] & 0x80) {
            stop = pass_letters(text, stop, limit);
            stops = stop - window < 63 ? stops & UINT64_MAX << (stop - window + 1) : 0;
        }
        size_t length = stop - at;
        if (!length || stop + 1 >= limit)
            break;
        char mark = text[stop];
        if (mark != ' ' && (text[stop + 1] != ' ' || (mark != ',' && mark != '.')))
            break;
        if (ctrf_short_word(text + at, 6) == (ctrf_short){"cannot"}.bytes)
            break;
        uint32_t capital = (uint8_t)text[at] < 'a' ? CTRF_TOKEN_CAPITAL : 0;
        ctrf_copy_folded(words + word, text + at, length, fold_case);
        *token++ = (ctrf_token){at, stop, word, length, CTRF_TOKEN_WORD | opens | capital};
        word += length;
        at = stop + 1;
        opens = 0;
        if (mark == ' ')
            continue;
        stops &= stops - 1;
        words[word] = mark;
        *token++ = (ctrf_token){stop, at++, word++, 1, 0};
        if (mark == '.') {
            *boundary = ctrf_boundary_of_stop(tokens, token - 2, true);
            opens = CTRF_TOKEN_SENTENCE;
            if (*boundary != CTRF_BOUNDARY_STOP)
                break;
        }
    }
    if (!opens)
        *boundary = CTRF_BOUNDARY_NONE;
    tokens->list.size = (size_t)(token - tokens->list.at);
    tokens->words.size = word;
    return text + at;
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
