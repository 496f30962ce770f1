#include "base/cluster.h"

enum { MOST_BYTES = 1 << 30 };

static ctrf_status_t lost(ctrf_cluster *cluster, const char *callback, ctrf_error_t *error) {
    cluster->dissolved = true;
    return CTRF_FAIL(error, CTRF_ERROR_CALLBACK, "rank %zu: the %s callback failed", cluster->rank,
                     callback);
}

static ctrf_status_t allreduce(ctrf_cluster *cluster, void *values, size_t count, size_t width,
                               ctrf_error_t *error) {
    size_t most = MOST_BYTES / width;
    for (size_t done = 0; done < count; done += most)
        if (cluster->allreduce(cluster->user, (char *)values + done * width,
                               CTRF_MIN(count - done, most), width))
            return lost(cluster, "allreduce", error);
    return CTRF_OK;
}

/* Fails if another rank has failed. `own` is this rank's failure, or NULL. */
static ctrf_status_t roll_call(ctrf_cluster *cluster, const ctrf_error_t *own,
                               ctrf_error_t *error) {
    double failed[2] = {own != NULL, own ? (double)cluster->rank : 0};
    CTRF_TRY(allreduce(cluster, failed, 2, sizeof *failed, error));
    if (failed[0] == 0)
        return CTRF_OK;
    cluster->dissolved = true;
    if (failed[0] > 1)
        return CTRF_FAIL(error, CTRF_ERROR_CALLBACK, "%.0f other ranks stopped", failed[0]);

    /* With one rank speaking, the sum is its message. */
    char message[sizeof own->message] = "";
    float letters[sizeof message] = {0};
    for (size_t i = 0; own && own->message[i]; i++)
        letters[i] = (unsigned char)own->message[i];
    CTRF_TRY(allreduce(cluster, letters, sizeof message, sizeof *letters, error));
    for (size_t i = 0; i + 1 < sizeof message; i++)
        message[i] = (char)(int)letters[i];
    return CTRF_FAIL(error, CTRF_ERROR_CALLBACK, "rank %.0f stopped: %s", failed[1], message);
}

ctrf_status_t ctrf_cluster_sum(ctrf_cluster *cluster, void *values, size_t count, size_t width,
                               ctrf_error_t *error) {
    if (cluster->size == 1)
        return CTRF_OK;
    CTRF_TRY(roll_call(cluster, NULL, error));
    return allreduce(cluster, values, count, width, error);
}

/* The callback moves equal pieces, so each is padded to the largest and closed up afterwards. */
static ctrf_status_t gather_padded(ctrf_cluster *cluster, const void *bytes, double *sizes,
                                   ctrf_bytes *all, ctrf_error_t *error) {
    size_t own_size = (size_t)sizes[cluster->rank];
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, sizes, cluster->size, error));
    size_t piece = 1;
    for (size_t rank = 0; rank < cluster->size; rank++)
        piece = CTRF_MAX(piece, (size_t)sizes[rank]);
    if (piece > MOST_BYTES)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "a rank has %zu bytes to share at once", piece);

    CTRF_TRY(CTRF_ZEROED(*all, piece * (cluster->size + 1), error));
    char *sent = all->at + piece * cluster->size;
    ctrf_copy(sent, bytes, own_size);
    CTRF_TRY(roll_call(cluster, NULL, error));
    if (cluster->allgather(cluster->user, sent, piece, all->at))
        return lost(cluster, "allgather", error);
    all->size = 0;
    for (size_t rank = 0; rank < cluster->size; rank++) {
        memmove(all->at + all->size, all->at + rank * piece, (size_t)sizes[rank]);
        all->size += (size_t)sizes[rank];
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_cluster_gather(ctrf_cluster *cluster, const void *bytes, size_t size,
                                  ctrf_bytes *all, ctrf_error_t *error) {
    all->size = 0;
    if (cluster->size == 1)
        return CTRF_APPEND(*all, bytes, size, error);
    double *sizes;
    CTRF_TRY(CTRF_NEW(sizes, cluster->size, error));
    sizes[cluster->rank] = (double)size;
    ctrf_status_t status = gather_padded(cluster, bytes, sizes, all, error);
    free(sizes);
    return status;
}

ctrf_status_t ctrf_cluster_finish(ctrf_cluster *cluster, ctrf_status_t status,
                                  ctrf_error_t *error) {
    if (cluster->size == 1 || cluster->dissolved)
        return status;
    if (status == CTRF_OK)
        return roll_call(cluster, NULL, error);
    roll_call(cluster, error, NULL);
    return status;
}
