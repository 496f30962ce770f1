/* Which documents a fit learns from, and whether it is an update: a fit that learns from new
 * documents alone, and keeps what its starting model knew of the earlier ones. */
#ifndef CTRF_FIT_UPDATE_DECIDE_H
#define CTRF_FIT_UPDATE_DECIDE_H

#include "fit/data/inventory.h"
#include "fit/update/compatible.h"

/* All zeros is empty. */
typedef struct {
    bool update;
    bool cumulative; /* the corpus has all the starting model's documents, as well as the new */
    bool unchecked;  /* the starting model may have seen some of those that count as new */
    double given;    /* the share of its documents that the corpus has, or NaN */
    size_t known;    /* the corpus's documents that an update passes over */
    ctrf_selection selection;
    uint64_t copies, digest; /* of all the documents that the new model will know */
} ctrf_decision;

/* Has `source` visit the documents that the fit is to learn from, and scans them, over all ranks.
 * An update may be left with none, and then with no scan. */
ctrf_status_t ctrf_decide_and_scan(const ctrf_warm_start *warm, ctrf_source *source,
                                   ctrf_decision *decision, ctrf_scan *scan, ctrf_error_t *error);

#endif
