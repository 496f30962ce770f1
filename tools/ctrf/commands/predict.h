/* The two forms of `ctrf predict`'s output. `job` is a job_t. */
#ifndef CTRF_COMMAND_PREDICT_H
#define CTRF_COMMAND_PREDICT_H

#include "commands/job.h"

int predictions_as_json(void *job, batch_t *batch, ctrf_error_t *error);
int predictions_as_csv(void *job, batch_t *batch, ctrf_error_t *error);
void add_csv_header(buffer_t *out, const job_t *job);

#endif
