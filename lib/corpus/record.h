/* A document in a model's numbers: one flat block, which a fit can keep in memory or on disk. */
#ifndef CTRF_CORPUS_RECORD_H
#define CTRF_CORPUS_RECORD_H

#include "base/index.h"
#include "corpus/phrases.h"
#include "corpus/pipeline.h"
#include "kernel/kernel.h"

typedef struct {
    int32_t kind;
    float centre, scale; /* a value counts as (value - centre) * scale */
} ctrf_feature;

/* The words and features that a model knows. */
typedef struct {
    ctrf_strings words; /* those of the topics, then those that only the readout reads */
    size_t topic_words;
    /* An unknown word counts as its first letters, if those are among the words; 0 for never. */
    uint32_t stem_letters;
    ctrf_floats frequencies;
    ctrf_seed_phrases phrases; /* follow from the seeds */
    ctrf_strings feature_names;
    CTRF_VECTOR(ctrf_feature) features;
    double largest_value; /* that a standardised value counts as */
} ctrf_vocabulary;

void ctrf_vocabulary_free(ctrf_vocabulary *vocabulary);

/* The sum of the frequencies. */
double ctrf_vocabulary_total(const ctrf_vocabulary *vocabulary);

/* A record's token is a word's number with flags above it. */
enum {
    CTRF_UNKNOWN_WORD = (1 << 24) - 1,
    CTRF_IS_WORD = CTRF_TOKEN_WORD << 24,
    CTRF_OPENS_SENTENCE = CTRF_TOKEN_SENTENCE << 24,
    CTRF_IS_NUMBER = CTRF_TOKEN_NUMBER << 24,
    CTRF_IS_STEM = 1 << 30 /* the word is unknown, and this is the number of its stem */
};

/* The bytes in a word's first few letters. */
static inline size_t ctrf_prefix_length(const char *word, size_t length, size_t letters) {
    size_t end = 0;
    while (end < length && ((word[end] & 0xC0) == 0x80 || letters--))
        end++;
    return end;
}

static inline bool ctrf_is_site(uint32_t token, size_t topic_words) {
    return (token & (CTRF_UNKNOWN_WORD | CTRF_IS_STEM)) < topic_words;
}

static inline uint32_t ctrf_word_of(uint32_t token) {
    return token & CTRF_UNKNOWN_WORD;
}

/* A token that the topics model. */
typedef struct __attribute__((may_alias)) {
    uint64_t word : 24;
    uint64_t set : 20;
    uint64_t link : 20; /* to the site before: 0 if none, or else 1 for the first link set */
} ctrf_site;

/* Compilers fill the fields one by one in memory, and then stall on reading the whole. */
static inline ctrf_site ctrf_make_site(uint64_t word, uint64_t set, uint64_t link) {
    uint64_t bits = word | set << 24 | link << 44;
    ctrf_site site;
    memcpy(&site, &bits, sizeof site);
    return site;
}

typedef struct {
    uint32_t sites, tokens, features, token_sets, sets, entries;
    uint32_t known_words, sentences;
} ctrf_record_sizes;

/* A view of a block. */
typedef struct {
    ctrf_record_sizes count;
    const ctrf_site *sites;
    const uint32_t *tokens;
    const uint32_t *features; /* the model's number for each feature that occurs; the first is 0 */
    const uint32_t *set_ends;
    const ctrf_entry *entries;
} ctrf_record;

/* Whether a document has anything to go by: a known word, or a document feature. */
static inline bool ctrf_record_tells(const ctrf_record *record) {
    return record->count.known_words || record->count.features > 1;
}

/* Refuses a document that would need more than CTRF_MAX_DOCUMENT_CELLS numbers in one table. */
ctrf_status_t ctrf_check_cells(size_t tokens, size_t width, ctrf_error_t *error);

ctrf_record ctrf_record_view(const void *block);

typedef struct {
    uint32_t feature, local; /* its numbers in the model and, once it has one, in the record */
    const float *values;
} ctrf_known_feature;

/* Scratch. All zeros is empty. */
typedef struct {
    ctrf_annotation annotation;
    ctrf_ids tokens, positions, set_numbers, features, set_ends;
    CTRF_VECTOR(ctrf_known_feature) known;
    CTRF_VECTOR(const char *) unseen; /* the document's features that the model lacks */
    CTRF_VECTOR(ctrf_entry) entries;
    CTRF_VECTOR(uint64_t) keys;
    CTRF_VECTOR(ctrf_site) sites;
    ctrf_floats linked;
    ctrf_bytes phrase;
    ctrf_index index;
} ctrf_encoder;

void ctrf_encoder_free(ctrf_encoder *encoder);

/* Appends the block of the encoder's annotation to `blocks`. Its size is a multiple of 8. */
ctrf_status_t ctrf_encode(ctrf_encoder *encoder, const ctrf_vocabulary *vocabulary,
                          ctrf_bytes *blocks, ctrf_error_t *error);

#endif
