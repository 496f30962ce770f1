/* Numbers a model's pairs of words in the order they were added. Every token of every document is
 * looked up here, so a search reads half a cache line and seldom takes a branch. */
#ifndef CTRF_READOUT_PAIR_TABLE_H
#define CTRF_READOUT_PAIR_TABLE_H

#include "base/archive.h"

/* A key has two words' numbers and two flags. */
enum { CTRF_PAIR_BITS = 50, CTRF_PAIR_BYTES = 7 };

/* A slot is 0 if free. Otherwise its low bits are a pair's number, and those above are the
 * low bits of its key's hash. The hash is one to one, and keys that differ only in the bits left
 * out belong thousands of buckets apart, so no search has to read the key itself. */
typedef struct {
    uint64_t slots[4];
} ctrf_pair_bucket;

/* All zeros is empty. */
typedef struct {
    CTRF_VECTOR(uint64_t) keys;
    CTRF_VECTOR(ctrf_pair_bucket) buckets;
    size_t room; /* the pairs that the buckets are for */
    unsigned number_bits;
} ctrf_pair_table;

void ctrf_pair_table_free(ctrf_pair_table *table);

/* Makes room for `count` pairs in all. */
ctrf_status_t ctrf_pair_table_reserve(ctrf_pair_table *table, size_t count, ctrf_error_t *error);

/* Does nothing if the table has the key. */
ctrf_status_t ctrf_pair_table_add(ctrf_pair_table *table, uint64_t key, ctrf_error_t *error);

/* The key's number, or CTRF_NONE. */
uint32_t ctrf_pair_table_find(const ctrf_pair_table *table, uint64_t key);

/* Writes `first` plus each key's number, or 0 where there is none. The table must not be empty. */
void ctrf_pair_table_find_all(const ctrf_pair_table *table, const uint64_t *keys, size_t count,
                              uint32_t first, uint32_t *numbers);

/* Reading: takes a 64-bit count, and that many keys of CTRF_PAIR_BYTES. */
void ctrf_pair_table_take(ctrf_archive *archive, ctrf_pair_table *table);

/* The same as a section. */
void ctrf_pair_table_transfer(ctrf_archive *archive, const char *tag, ctrf_pair_table *table);

#endif
