/* Two hashed linear classifiers: one tags a sentence from left to right, and one decides which
 * neighbours share a phrase. The trainer builds on the same features. */
#ifndef CTRF_TEXT_TAGGER_H
#define CTRF_TEXT_TAGGER_H

#include "text/tokens.h"

typedef enum {
    CTRF_TAG_OTHER,
    CTRF_TAG_NOUN,
    CTRF_TAG_ADJECTIVE,
    CTRF_TAG_ADVERB,
    CTRF_TAG_VERB,
    CTRF_TAG_GERUND,
    CTRF_TAG_PARTICIPLE,
    CTRF_TAG_AUXILIARY,
    CTRF_TAG_DETERMINER,
    CTRF_TAG_PRONOUN,
    CTRF_TAG_NUMBER,
    CTRF_TAG_PREPOSITION,
    CTRF_TAG_TO,
    CTRF_TAG_NOT,
    CTRF_TAG_CONJUNCTION,
    CTRF_TAG_POSSESSIVE,
    CTRF_TAGS
} ctrf_tag;

/* The part-of-speech bit of a token's mark, or 0. */
extern const uint8_t ctrf_mark_of_tag[CTRF_TAGS];

/* What the dictionary knows of a word: its two commonest tags in the treebank (the same twice if
 * it has one), whether it is safe to skip the classifier, and its WordNet class. */
enum {
    CTRF_ENTRY_TAG = 0xF,
    CTRF_ENTRY_TAGS = 0xFF,
    CTRF_ENTRY_SURE = 0x100,
    CTRF_ENTRY_SEEN = 0x200,
    CTRF_ENTRY_CLASS_SHIFT = 10
};

enum {
    CTRF_BUCKET_BITS = 14,
    CTRF_BUCKET_SIZE = 4,
    CTRF_CHOICES = 3,
    CTRF_TAG_ROW_BITS = 14,
    CTRF_LINK_ROW_BITS = 15,
    CTRF_TAG_FEATURES = 20,
    CTRF_LINK_FEATURES = 8
};

/* The stored form. It has no offsets or counts and needs no alignment, so that any contents are
 * safe to use. A change to the features below needs a new CTRF_TAGGER_FORMAT. */
#define CTRF_TAGGER_FORMAT "ctrftag1"
typedef struct __attribute__((packed)) {
    uint16_t checks[CTRF_BUCKET_SIZE], entries[CTRF_BUCKET_SIZE];
} ctrf_bucket;

typedef struct {
    char format[8];
    char credit[248];
    ctrf_bucket dictionary[1 << CTRF_BUCKET_BITS];
    int8_t tag_weights[1 << CTRF_TAG_ROW_BITS][CTRF_TAGS];
    int8_t link_weights[1 << CTRF_LINK_ROW_BITS];
} ctrf_tagger;

/* A token as the classifiers see it. A sentence of them has CTRF_MARGIN zeroed ones at each end. */
typedef struct {
    uint32_t word;   /* a hash, the same for all words that the treebank lacks */
    uint32_t ending; /* the last four bytes, the last one highest */
    uint32_t shape;  /* token flags and a hyphen bit, under the first two bytes */
    uint32_t entry;
    uint32_t tag;
    uint32_t linked; /* 1 if in one phrase with the next token */
} ctrf_tagged;

enum { CTRF_MARGIN = 2 };

/* Eight bytes must be readable at `word`. */
uint64_t ctrf_tagger_hash(const char *word, size_t length);

/* A word stands in the first of its CTRF_CHOICES buckets that had room. */
static inline size_t ctrf_bucket_of(uint64_t hash, size_t choice) {
    return (hash >> 48 ^ (uint32_t)hash * choice) & ((1 << CTRF_BUCKET_BITS) - 1);
}

/* Never 0, which marks a free place. */
static inline uint16_t ctrf_check_of(uint64_t hash) {
    return (uint16_t)(hash >> 32) | 1;
}

/* Fills `sentence`, margins included, from `count` tokens. Tags start as the commonest ones. */
void ctrf_tagger_describe(const ctrf_tagger *tagger, const char *words, const ctrf_token *tokens,
                          size_t count, ctrf_tagged *sentence);

/* Sets the tags and links of a described sentence. */
void ctrf_tagger_run(const ctrf_tagger *tagger, ctrf_tagged *sentence, size_t count);

static inline uint32_t ctrf_feature_row(uint32_t feature, uint32_t value, int bits) {
    return (value * 0x9E3779B1U + feature * 0x632BE5ABU) >> (32 - bits);
}

static inline uint32_t ctrf_pair(uint32_t first, uint32_t second) {
    return first * 0x2C1B3C6DU + second;
}

/* Tags to the left are decided; those to the right are still the dictionary's. */
static inline void ctrf_tag_rows(const ctrf_tagged *t, uint32_t rows[CTRF_TAG_FEATURES]) {
    uint32_t before = t[-1].tag, after = t[1].entry & CTRF_ENTRY_TAGS;
    uint32_t tags = t->entry & (CTRF_ENTRY_TAGS | CTRF_ENTRY_SEEN);
    uint32_t class = t->entry >> CTRF_ENTRY_CLASS_SHIFT, shape = t->shape & 0xFF;
    const uint32_t values[CTRF_TAG_FEATURES] = {
        t->word,
        tags,
        class << 16 | (tags & (CTRF_ENTRY_TAG | CTRF_ENTRY_SEEN)),
        t->ending,
        t->ending >> 8,
        t->ending >> 16 << 8 | class,
        t->shape >> 8,
        shape << 16 | (t[-1].shape & 0xFF) << 8 | (t[1].shape & 0xFF),
        shape << 16 | (tags & (CTRF_ENTRY_TAG | CTRF_ENTRY_SEEN)),
        t[-1].word,
        t[1].word,
        t[1].entry >> CTRF_ENTRY_CLASS_SHIFT << 8 | t[1].ending >> 24,
        after << 16 | tags,
        t[1].tag << 8 | t[2].tag,
        ctrf_pair(t->word, t[1].tag),
        t[-2].tag << 8 | before,
        t[1].tag << 8 | before,
        tags << 8 | before,
        class << 8 | before,
        ctrf_pair(t->word, before)};
#pragma GCC unroll 32
    for (uint32_t i = 0; i < CTRF_TAG_FEATURES; i++)
        rows[i] = ctrf_feature_row(i, values[i], CTRF_TAG_ROW_BITS);
}

static inline void ctrf_link_rows(const ctrf_tagged *t, uint32_t rows[CTRF_LINK_FEATURES]) {
    uint32_t tags = t->tag << 4 | t[1].tag;
    const uint32_t values[CTRF_LINK_FEATURES] = {
        tags,
        tags << 8 | t[-1].tag << 1 | t[-1].linked,
        tags << 8 | t[2].tag,
        tags << 16 | t[-1].tag << 8 | t[2].tag << 1 | t[-1].linked,
        tags << 16 | (t->shape & 0xFF) << 8 | (t[1].shape & 0xFF),
        tags << 8 | t->ending >> 24,
        ctrf_pair(t->word, t[1].tag),
        ctrf_pair(t[1].word, t->tag)};
#pragma GCC unroll 32
    for (uint32_t i = 0; i < CTRF_LINK_FEATURES; i++)
        rows[i] = ctrf_feature_row(i, values[i], CTRF_LINK_ROW_BITS);
}

#endif
