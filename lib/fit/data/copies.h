/* Finding the documents that repeat earlier ones, in time linear in their number.
 *
 * Distinctive texts that are the same or nearly so form a group. If its documents agree in their
 * responses they are one review, and the first stands for all. If they disagree they come from
 * several people, as short texts may, and count as copies only as far as the whole corpus repeats.
 */
#ifndef CTRF_FIT_DATA_COPIES_H
#define CTRF_FIT_DATA_COPIES_H

#include "base/pool.h"
#include "corpus/fingerprint.h"

/* For each document. All zeros is empty. */
typedef struct {
    ctrf_flags is_copy;
    ctrf_flags disputed; /* it is the first of a group whose responses differ */
    ctrf_ids groups;     /* the first document of its group; CTRF_NONE if it is alone */
} ctrf_copies;

void ctrf_copies_free(ctrf_copies *copies);

/* Overwrites some of the fingerprints' minima. A weightless document is no copy, and has none. */
ctrf_status_t ctrf_find_copies(ctrf_pool *pool, ctrf_fingerprint *prints, size_t count,
                               ctrf_copies *copies, ctrf_error_t *error);

#endif
