/* Exchanges between the ranks of one fit. With one rank they change nothing and cost nothing.
 *
 * Every exchange opens with a roll call. A rank that fails anywhere answers the next roll call from
 * ctrf_cluster_finish, so that no other rank is left waiting for it. */
#ifndef CTRF_BASE_CLUSTER_H
#define CTRF_BASE_CLUSTER_H

#include "base/memory.h"

typedef struct {
    size_t rank, size;
    ctrf_allreduce_fn allreduce;
    ctrf_allgather_fn allgather;
    void *user;
    bool dissolved; /* all ranks know of a failure, or cannot be reached */
} ctrf_cluster;

ctrf_status_t ctrf_cluster_sum(ctrf_cluster *cluster, void *values, size_t count, size_t width,
                               ctrf_error_t *error);
#define CTRF_CLUSTER_SUM(cluster, values, count, error)                                            \
    ctrf_cluster_sum(cluster, values, count, sizeof *(values), error)

/* Replaces `all` by every rank's bytes, end to end in the order of ranks. */
ctrf_status_t ctrf_cluster_gather(ctrf_cluster *cluster, const void *bytes, size_t size,
                                  ctrf_bytes *all, ctrf_error_t *error);

/* The last call of a fit: `status`, or a failure if another rank had one. */
ctrf_status_t ctrf_cluster_finish(ctrf_cluster *cluster, ctrf_status_t status, ctrf_error_t *error);

#endif
