#include "text/tagger.h"

#include "base/random.h"
#include "platform/libc.h"
#include "text/english.h"

enum { HYPHENATED = 16 };

const uint8_t ctrf_mark_of_tag[CTRF_TAGS] = {[CTRF_TAG_NOUN] = 1 << CTRF_ENGLISH_NOUN,
                                             [CTRF_TAG_ADJECTIVE] = 1 << CTRF_ENGLISH_ADJECTIVE,
                                             [CTRF_TAG_ADVERB] = 1 << CTRF_ENGLISH_ADVERB,
                                             [CTRF_TAG_VERB] = 1 << CTRF_ENGLISH_VERB,
                                             [CTRF_TAG_GERUND] = 1 << CTRF_ENGLISH_VERB,
                                             [CTRF_TAG_PARTICIPLE] = 1 << CTRF_ENGLISH_VERB,
                                             [CTRF_TAG_AUXILIARY] = 1 << CTRF_ENGLISH_VERB};

/* The first and the last eight bytes of a word; a shorter word fills the low end of `head` and the
 * high end of `tail`. */
typedef struct {
    uint64_t head, tail;
} word_ends;

static inline word_ends ends_of(const char *word, size_t length) {
    word_ends ends;
    size_t kept = CTRF_MIN(length, 8), missing = (64 - 8 * kept) & 63;
    memcpy(&ends.head, word, sizeof ends.head);
    memcpy(&ends.tail, word + length - kept, sizeof ends.tail);
    ends.head &= UINT64_MAX >> missing;
    ends.tail <<= missing;
    return length ? ends : (word_ends){0};
}

static inline uint64_t hash_of(word_ends ends, size_t length) {
    return ctrf_mix((ends.head + length) * 0x9E3779B97F4A7C15U +
                    (ends.tail >> 7 | ends.tail << 57));
}

uint64_t ctrf_tagger_hash(const char *word, size_t length) {
    return hash_of(ends_of(word, length), length);
}

/* Compares a bucket's four checks at once; 0 if none matches. */
static inline uint32_t look_up(const ctrf_tagger *tagger, uint64_t hash) {
    const uint64_t ones = 0x0001000100010001U;
    for (size_t choice = 0; choice < CTRF_CHOICES; choice++) {
        uint64_t halves[2];
        memcpy(halves, &tagger->dictionary[ctrf_bucket_of(hash, choice)], sizeof halves);
        uint64_t difference = halves[0] ^ ctrf_check_of(hash) * ones;
        uint64_t matches = (difference - ones) & ~difference & ones << 15;
        if (matches)
            return (uint16_t)(halves[1] >> (__builtin_ctzll(matches) - 15));
    }
    return 0;
}

/* Without an entry of its own, "well-kept" borrows the WordNet class of "kept". */
static void describe_unseen(const ctrf_tagger *tagger, const char *word, size_t length,
                            ctrf_tagged *t) {
    const char *hyphen = ctrf_memrchr(word, '-', length);
    t->word = 1;
    t->tag = t->shape & CTRF_TOKEN_WORD     ? CTRF_TAG_NOUN
             : t->shape & CTRF_TOKEN_NUMBER ? CTRF_TAG_NUMBER
                                            : CTRF_TAG_OTHER;
    t->shape |= hyphen ? HYPHENATED : 0;
    if (hyphen && !t->entry)
        t->entry =
            look_up(tagger, ctrf_tagger_hash(hyphen + 1, (size_t)(word + length - hyphen - 1))) &
            ~(uint32_t)(CTRF_ENTRY_SURE | CTRF_ENTRY_SEEN);
    if (t->entry)
        t->tag = t->entry & CTRF_ENTRY_TAG;
}

void ctrf_tagger_describe(const ctrf_tagger *tagger, const char *words, const ctrf_token *tokens,
                          size_t count, ctrf_tagged *sentence) {
    memset(sentence - CTRF_MARGIN, 0, CTRF_MARGIN * sizeof *sentence);
    memset(sentence + count, 0, CTRF_MARGIN * sizeof *sentence);
    for (size_t i = 0; i < count; i++) {
        const char *word = words + tokens[i].word;
        word_ends ends = ends_of(word, tokens[i].length);
        uint64_t hash = hash_of(ends, tokens[i].length);
        uint32_t entry = look_up(tagger, hash);
        sentence[i] = (ctrf_tagged){.word = (uint32_t)hash,
                                    .ending = (uint32_t)(ends.tail >> 32),
                                    .shape = (uint32_t)(ends.head & 0xFFFF) << 8 | tokens[i].flags,
                                    .entry = entry,
                                    .tag = entry & CTRF_ENTRY_TAG};
        if (!(entry & CTRF_ENTRY_SEEN))
            describe_unseen(tagger, word, tokens[i].length, &sentence[i]);
    }
}

/* A row is read as eight pairs of weights, which widens it with shifts alone. Each score then
 * carries its tag in its low bits, so that one maximum finds both. */
static uint32_t best_tag(const ctrf_tagger *tagger, const ctrf_tagged *t) {
    typedef int16_t lanes __attribute__((vector_size(16)));
    typedef uint16_t unsigned_lanes __attribute__((vector_size(16)));
    uint32_t rows[CTRF_TAG_FEATURES];
    ctrf_tag_rows(t, rows);
    lanes even = {0}, odd = {0};
#pragma GCC unroll 32
    for (size_t i = 0; i < CTRF_TAG_FEATURES; i++) {
        lanes pairs;
        memcpy(&pairs, tagger->tag_weights[rows[i]], sizeof pairs);
        even += (lanes)((unsigned_lanes)pairs << 8) >> 8;
        odd += pairs >> 8;
    }
    const lanes even_tags = {0, 2, 4, 6, 8, 10, 12, 14};
    /* Halved, so that the sum leaves room for the tag. */
    even = (even >> 1) * CTRF_TAGS + even_tags;
    odd = (odd >> 1) * CTRF_TAGS + even_tags + 1;
    int16_t scores[CTRF_TAGS], best = INT16_MIN;
    memcpy(scores, &even, sizeof even);
    memcpy(scores + CTRF_TAGS / 2, &odd, sizeof odd);
#pragma GCC unroll 1
    for (int i = 0; i < CTRF_TAGS; i++)
        best = (int16_t)CTRF_MAX(best, scores[i]);
    return (uint32_t)best % CTRF_TAGS;
}

static bool is_linked(const ctrf_tagger *tagger, const ctrf_tagged *t) {
    uint32_t rows[CTRF_LINK_FEATURES];
    ctrf_link_rows(t, rows);
    int score = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < CTRF_LINK_FEATURES; i++)
        score += tagger->link_weights[rows[i]];
    return score > 0;
}

void ctrf_tagger_run(const ctrf_tagger *tagger, ctrf_tagged *sentence, size_t count) {
    /* A bit set of the words to classify, as a branch on each word would be a coin toss. */
    for (size_t first = 0; first < count; first += 64) {
        uint64_t unsure = 0;
        for (size_t i = 0; i < CTRF_MIN(count - first, 64); i++)
            unsure |= (uint64_t) !(sentence[first + i].entry & CTRF_ENTRY_SURE) << i;
        for (; unsure; unsure &= unsure - 1) {
            ctrf_tagged *t = &sentence[first + (size_t)__builtin_ctzll(unsure)];
            t->tag = best_tag(tagger, t);
        }
    }
    for (size_t i = 0; i + 1 < count; i++)
        sentence[i].linked = is_linked(tagger, &sentence[i]);
}
