/* Models keep their documents' digests and text hashes, so these are a part of the file format. */
#include "corpus/fingerprint.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Stock phrases such as "Great product, would buy again" are shorter than this. */
enum { DISTINCTIVE_WORDS = 7 };
/* In scripts with three-byte characters, most of which use no spaces. */
enum { CHARACTERS_IN_WORD = 3 };
/* A byte leaves the rolling hash after 64 / 5 = 13 more, or about three English words. */
enum { ROLL_BITS = 5, RUN_BYTES = 64 / ROLL_BITS + 1, BIN_BITS = 4 };
_Static_assert(1 << BIN_BITS == CTRF_MINHASH_BINS, "a bin is chosen by the top bits of a hash");

static uint64_t of_name(const ctrf_strings *names, size_t id) {
    size_t length;
    const char *name = ctrf_strings_get(names, id, &length);
    return XXH3_64bits(name, length);
}

/* Readers of one file differ in whether they keep the white space around a text. */
static uint64_t of_text(const char *text, size_t length) {
    while (length && (unsigned char)text[length - 1] <= ' ')
        length--;
    for (; length && (unsigned char)*text <= ' '; length--)
        text++;
    return XXH3_64bits(text, length);
}

/* Named parts are summed, since their order means nothing. */
static uint64_t of_responses(const ctrf_corpus_t *corpus, size_t number) {
    uint32_t label = corpus->documents.at[number].label;
    uint64_t sum = label == CTRF_NONE ? 0 : of_name(&corpus->labels, label);
    for (size_t i = 0; i < ctrf_strings_size(&corpus->response_names); i++) {
        double value = ctrf_corpus_response(corpus, i, number);
        if (!isnan(value))
            sum += XXH3_64bits_withSeed(&value, sizeof value, of_name(&corpus->response_names, i));
    }
    return sum;
}

static uint64_t of_features(const ctrf_corpus_t *corpus, const ctrf_document *document) {
    uint64_t sum = 0;
    for (size_t i = 0; i < document->columns; i++) {
        const ctrf_column *column = &corpus->columns.at[document->column + i];
        bool single = corpus->feature_kinds.at[column->feature] == CTRF_FEATURE_DOCUMENT;
        sum += XXH3_64bits_withSeed(corpus->values.at + column->value,
                                    (single ? 1 : document->tokens) * sizeof(float),
                                    of_name(&corpus->feature_names, column->feature));
    }
    return sum;
}

static uint64_t of_tokens(const ctrf_corpus_t *corpus, const ctrf_document *document) {
    if (!document->tokens)
        return 0;
    return XXH3_64bits(corpus->token_ends.at + document->token,
                       document->tokens * sizeof(uint32_t)) +
           XXH3_64bits(corpus->sentence_starts.at + document->token, document->tokens);
}

static void hash_parts(const ctrf_corpus_t *corpus, size_t number, ctrf_fingerprint *print) {
    const ctrf_document *document = &corpus->documents.at[number];
    uint64_t responses = of_responses(corpus, number), tokens = of_tokens(corpus, document);
    uint64_t parts[2] = {responses + of_features(corpus, document) + tokens, 0};
    if (document->weight != 1)
        parts[0] += XXH3_64bits(&document->weight, sizeof document->weight);
    if (document->bytes)
        parts[1] = of_text(corpus->bytes.at + document->byte, document->bytes);
    print->text = parts[1] + tokens;
    print->digest = XXH3_64bits(parts, sizeof parts);
    print->responses = (uint32_t)responses;
}

uint64_t ctrf_corpus_digest(const ctrf_corpus_t *corpus, size_t document) {
    ctrf_fingerprint print;
    hash_parts(corpus, document, &print);
    return print.digest;
}

/* Letters in lower case, digits and the bytes of other scripts; 0 for the rest of ASCII. */
#define FOLDED(c)                                                                                  \
    ((c) >= 128 || ((c) >= '0' && (c) <= '9') ? (c)                                                \
     : ((c) | 32) >= 'a' && ((c) | 32) <= 'z' ? (c) | 32                                           \
                                              : 0)
#define FOLDED_4(c) FOLDED(c), FOLDED((c) + 1), FOLDED((c) + 2), FOLDED((c) + 3)
#define FOLDED_16(c) FOLDED_4(c), FOLDED_4((c) + 4), FOLDED_4((c) + 8), FOLDED_4((c) + 12)
#define FOLDED_64(c) FOLDED_16(c), FOLDED_16((c) + 16), FOLDED_16((c) + 32), FOLDED_16((c) + 48)
static const uint8_t FOLD[256] = {FOLDED_64(0), FOLDED_64(64), FOLDED_64(128), FOLDED_64(192)};

static bool has_enough_words(const uint8_t *text, size_t length) {
    size_t words = 0, characters = 0;
    for (size_t i = 0; i < length; i++) {
        words += FOLD[text[i]] && (i == 0 || text[i - 1] <= ' ');
        characters += (text[i] & 0xF0) == 0xE0;
        if (words + characters / CHARACTERS_IN_WORD >= DISTINCTIVE_WORDS)
            return true;
    }
    return false;
}

/* Case, spaces and punctuation make no difference. The inner loops are free of branches. */
static void find_minima(const uint8_t *text, size_t length, uint32_t *restrict minima) {
    enum { PIECE = 256 };
    uint64_t run = 0;
    for (size_t taken = 0; length && taken < RUN_BYTES - 1; length--, text++)
        if (FOLD[*text]) {
            run = (run << ROLL_BITS) + FOLD[*text];
            taken++;
        }
    for (size_t first = 0; first < length; first += PIECE) {
        uint8_t letters[PIECE];
        size_t count = 0;
        for (size_t i = first; i < CTRF_MIN(first + PIECE, length); i++) {
            letters[count] = FOLD[text[i]];
            count += FOLD[text[i]] != 0;
        }
        for (size_t i = 0; i < count; i++) {
            run = (run << ROLL_BITS) + letters[i];
            uint64_t hash = run * 0x9E3779B97F4A7C15U;
            uint32_t *least = &minima[hash >> (64 - BIN_BITS)];
            *least = CTRF_MIN(*least, (uint32_t)(hash >> (32 - BIN_BITS)));
        }
    }
}

void ctrf_fingerprint_of(const ctrf_corpus_t *corpus, size_t number, ctrf_fingerprint *print) {
    const ctrf_document *document = &corpus->documents.at[number];
    memset(print, 0, sizeof *print);
    memset(print->minima, 0xFF, sizeof print->minima);
    hash_parts(corpus, number, print);
    print->weightless = document->weight == 0;
    if (!document->bytes)
        return;
    const uint8_t *text = (const uint8_t *)corpus->bytes.at + document->byte;
    print->distinctive = document->raw ? has_enough_words(text, document->bytes)
                                       : document->tokens >= DISTINCTIVE_WORDS;
    /* In a bag every token opens a sentence, and neighbours say nothing of a common origin. */
    if (print->distinctive && (document->raw || memchr(corpus->sentence_starts.at + document->token,
                                                       0, document->tokens)))
        find_minima(text, document->bytes, print->minima);
}
