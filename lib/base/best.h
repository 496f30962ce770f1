/* Keeps the highest-scoring few of many items. Of equal scores, the one offered first wins. */
#ifndef CTRF_BASE_BEST_H
#define CTRF_BASE_BEST_H

#include "base/memory.h"

typedef struct {
    double score;
    uint64_t item;
} ctrf_scored;

/* Set `most`, zero the rest, and free(list.at) afterwards. */
typedef struct {
    size_t most;
    CTRF_VECTOR(ctrf_scored) list;
    bool full;
    double least; /* once full, nothing at or below this can enter */
} ctrf_best;

/* Items must be offered in increasing order. */
ctrf_status_t ctrf_best_offer(ctrf_best *best, double score, uint64_t item, ctrf_error_t *error);

/* Leaves the winners in `list`, best first. */
void ctrf_best_sort(ctrf_best *best);

#endif
