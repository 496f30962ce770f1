/* Which checkpoint a fit may resume: only one that the same fit wrote. */
#ifndef CTRF_FIT_UPDATE_RESUME_H
#define CTRF_FIT_UPDATE_RESUME_H

#include "fit/topics/run.h"

/* Gives `plan` the hashes by which its checkpoints are known. `model` has its final options and its
 * training record.
 *
 * If the plan's start is a checkpoint, fails unless it is this fit's. Otherwise, if this fit's
 * checkpoint lies at the plan's path, loads it into `*loaded` and makes it the plan's start. */
ctrf_status_t ctrf_resume(ctrf_cluster *cluster, const ctrf_model_t *model, ctrf_em_plan *plan,
                          ctrf_model_t **loaded, ctrf_error_t *error);

/* A hash of a model's topics; 0 for NULL. */
uint64_t ctrf_hash_topics(const ctrf_model_t *model);

#endif
