/* Whether what a starting model has learned still means the same in a new fit. */
#ifndef CTRF_FIT_UPDATE_COMPATIBLE_H
#define CTRF_FIT_UPDATE_COMPATIBLE_H

#include "fit/data/scan.h"
#include "model/model.h"

typedef struct {
    const ctrf_model_t *start;     /* or NULL */
    const ctrf_pipeline *pipeline; /* the new model's */
    int32_t method;
    size_t warm_documents;
} ctrf_warm_start;

enum { CTRF_REASON_BYTES = 200 };

/* Writes why the scanned documents cannot be added to the starting model, and returns its length.
 */
int ctrf_find_obstacle(const ctrf_warm_start *warm, const ctrf_scan *scan, char *reason);

/* The starting model's penalty, if it was chosen for this task, method and settings; or zeros. */
ctrf_penalty ctrf_inherited_penalty(const ctrf_warm_start *warm, int32_t task);

#endif
