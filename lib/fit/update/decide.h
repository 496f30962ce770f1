/* Whether a warm start is an update: a fit that learns from new documents alone, and keeps what its
 * starting model knew of the earlier ones. */
#ifndef CTRF_FIT_UPDATE_DECIDE_H
#define CTRF_FIT_UPDATE_DECIDE_H

#include "fit/data/scan.h"
#include "model/model.h"

typedef struct {
    const ctrf_model_t *start;     /* or NULL */
    const ctrf_pipeline *pipeline; /* the new model's */
    int32_t method;
    size_t warm_documents;
} ctrf_warm_start;

/* Scans the documents that the fit is to learn from, over all ranks, and has `source` skip the
 * rest. */
ctrf_status_t ctrf_scan_for_warm_start(const ctrf_warm_start *warm, ctrf_source *source,
                                       ctrf_scan *scan, bool *update, ctrf_error_t *error);

/* The starting model's penalty, if it was chosen for this task, method and settings; or zeros. */
ctrf_penalty ctrf_inherited_penalty(const ctrf_warm_start *warm, int32_t task);

#endif
