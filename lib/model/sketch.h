/* A bounded record of a model's training documents, by which a later fit knows them again: the
 * smallest of their hashes (a bottom-k sketch). Up to the bound it lists every document, and beyond
 * it a fair sample, which is the same whatever order or rank the documents came in. */
#ifndef CTRF_MODEL_SKETCH_H
#define CTRF_MODEL_SKETCH_H

#include "corpus/fingerprint.h"

/* 512 kB, a few percent of a model of so many documents. */
enum { CTRF_SKETCH_ENTRIES = 1 << 16 };

typedef CTRF_VECTOR(uint64_t) ctrf_entries;

/* All zeros is empty. */
typedef struct {
    ctrf_entries entries; /* ascending; equal documents have one each */
    uint8_t partial;      /* some documents were learned by a version that kept no sketch */
} ctrf_sketch;

/* An entry is 48 bits of the text's hash, then 15 of the digest, then whether the text is
 * distinctive. So a document whose rating or features were corrected lies next to its old self. */
enum { CTRF_ENTRY_DETAIL = 0xFFFF, CTRF_ENTRY_DISTINCTIVE = 1 };

static inline uint64_t ctrf_sketch_entry(const ctrf_fingerprint *print) {
    return (print->text & ~(uint64_t)CTRF_ENTRY_DETAIL) |
           (print->digest & (CTRF_ENTRY_DETAIL - CTRF_ENTRY_DISTINCTIVE)) | print->distinctive;
}

static inline bool ctrf_same_text(uint64_t entry, uint64_t other) {
    return (entry ^ other) <= CTRF_ENTRY_DETAIL;
}

/* Whether every document has an entry. */
static inline bool ctrf_sketch_is_whole(const ctrf_sketch *sketch) {
    return !sketch->partial && sketch->entries.size < CTRF_SKETCH_ENTRIES;
}

/* Whether a document with this entry would be listed, if the sketch had been given it. */
static inline bool ctrf_sketch_samples(const ctrf_sketch *sketch, uint64_t entry) {
    return sketch->entries.size < CTRF_SKETCH_ENTRIES ||
           entry <= sketch->entries.at[CTRF_SKETCH_ENTRIES - 1];
}

ctrf_status_t ctrf_sketch_add(ctrf_sketch *sketch, const uint64_t *entries, size_t count,
                              ctrf_error_t *error);

/* The place of the first entry that is not below `entry`. */
size_t ctrf_sketch_find(const ctrf_sketch *sketch, uint64_t entry);

/* Whether one that was read from a file is in order and within the bound. */
bool ctrf_sketch_is_sound(const ctrf_sketch *sketch);

#endif
