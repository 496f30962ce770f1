/* Pools the batches of a job in a summary. */
#ifndef CTRF_COMMAND_POOLING_H
#define CTRF_COMMAND_POOLING_H

#include "commands/job.h"
#include "findings/findings.h"

typedef struct {
    job_t job;
    findings_t findings;
    int32_t date_order;
    size_t ungrouped, undated;
} pooling_t;

/* `pooling` starts as zeros, and is closed even after a failure. `file` may be NULL, and then there
 * is no summary. */
int pooling_open(pooling_t *pooling, arguments_t *arguments, const char *model, const char *file,
                 ctrf_error_t *error);
int pooling_close(pooling_t *pooling, int status, ctrf_error_t *error);

/* A `gather` stage, whose user is the pooling. */
int pooling_add(void *pooling, const batch_t *batch, ctrf_error_t *error);

/* Once the file has been read: analyzes the summary, and finds the parts to compare. */
int pooling_finish(pooling_t *pooling, ctrf_error_t *error);

#endif
