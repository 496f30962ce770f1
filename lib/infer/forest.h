/* Lays out a document's posterior and prior chains as the forest that the kernel sweeps. */
#ifndef CTRF_INFER_FOREST_H
#define CTRF_INFER_FOREST_H

#include "corpus/record.h"
#include "model/topics.h"

/* A node of the prior chains, before sorting. */
typedef struct {
    uint32_t set, link, parent, depth;
    uint32_t child, sibling; /* 0 for none */
    uint32_t through, place;
} ctrf_prefix;

/* Reusable. All zeros is empty. */
typedef struct {
    CTRF_VECTOR(ctrf_node) nodes;
    bool in_order; /* see ctrf_objective */
    size_t roots;
    ctrf_floats ends, through, set_sizes;
    ctrf_ids node_of; /* each site's posterior node */
    CTRF_VECTOR(ctrf_prefix) prefixes;
    ctrf_ids places;
} ctrf_forest;

void ctrf_forest_free(ctrf_forest *forest);

ctrf_status_t ctrf_forest_build(ctrf_forest *forest, const ctrf_record *record,
                                const ctrf_topics *topics, ctrf_error_t *error);

#endif
