/* Counts of strings that can be added up, over threads and over ranks, in bounded memory. */
#ifndef CTRF_CORPUS_TALLY_H
#define CTRF_CORPUS_TALLY_H

#include "base/cluster.h"
#include "base/strings.h"

/* Set `width` and zero the rest. The first of a string's counters is its number of occurrences. */
typedef struct {
    size_t width;
    ctrf_strings keys;
    CTRF_VECTOR(uint64_t) counters;
} ctrf_tally;

/* Leaves an empty tally of the same width. */
void ctrf_tally_free(ctrf_tally *tally);

static inline uint64_t *ctrf_tally_at(const ctrf_tally *tally, size_t id) {
    return tally->counters.at + id * tally->width;
}

uint64_t *ctrf_tally_add(ctrf_tally *tally, const char *key, size_t length, ctrf_error_t *error);

/* The counters of a key, at zero if it is new; NULL after a failure, whose status is in `error`.
 * CTRF_SHORT_STRING bytes must be readable at `key`. */
static inline uint64_t *ctrf_tally_of(ctrf_tally *tally, const char *key, size_t length,
                                      ctrf_error_t *error) {
    uint32_t id = ctrf_strings_find_padded(&tally->keys, key, length);
    return id == CTRF_NONE ? ctrf_tally_add(tally, key, length, error) : ctrf_tally_at(tally, id);
}

/* Moves the counts of `part` into `tally`. */
ctrf_status_t ctrf_tally_absorb(ctrf_tally *tally, ctrf_tally *part, ctrf_error_t *error);

/* The least count that leaves at most `most` strings in these tallies together. */
uint64_t ctrf_tally_threshold(const ctrf_tally *tallies, size_t count, size_t most);

/* Drops the strings seen fewer than `least` times. */
ctrf_status_t ctrf_tally_prune(ctrf_tally *tally, uint64_t least, ctrf_error_t *error);

/* Replaces every rank's tally by their sum, in the same order on all. */
ctrf_status_t ctrf_tally_share(ctrf_tally *tally, ctrf_cluster *cluster, ctrf_error_t *error);

#endif
