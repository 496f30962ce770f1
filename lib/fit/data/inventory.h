/* The first pass of a fit: fingerprinting the documents, and finding the copies among them. */
#ifndef CTRF_FIT_DATA_INVENTORY_H
#define CTRF_FIT_DATA_INVENTORY_H

#include "fit/data/source.h"
#include "model/sketch.h"

/* All zeros is empty. */
typedef struct {
    /* For each of this rank's documents. */
    CTRF_VECTOR(ctrf_fingerprint) prints;
    ctrf_flags is_copy;
    CTRF_VECTOR(uint64_t) groups; /* as in ctrf_visit */

    /* Of all ranks, without the documents of weight 0. */
    size_t originals, copies;
    uint64_t digest;
    bool has_responses; /* or labels */
} ctrf_inventory;

void ctrf_inventory_free(ctrf_inventory *inventory);

ctrf_status_t ctrf_take_inventory(ctrf_source *source, bool keep_copies, ctrf_inventory *inventory,
                                  ctrf_error_t *error);

/* Some of an inventory's documents, over all ranks. All zeros is empty. */
typedef struct {
    size_t originals, copies;
    uint64_t digest;    /* of both kinds */
    ctrf_sketch sketch; /* of the originals */
} ctrf_selection;

/* Replaces `selection` by the documents that are not flagged in `passed_over`, or by all if that is
 * NULL, and has the source's later passes visit the originals among them. */
ctrf_status_t ctrf_select_documents(ctrf_source *source, const ctrf_inventory *inventory,
                                    const uint8_t *passed_over, ctrf_selection *selection,
                                    ctrf_error_t *error);

#endif
