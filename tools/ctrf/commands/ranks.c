#include "commands/ranks.h"

int rank_input(const arguments_t *arguments, buffer_t *path, bool *shared, ctrf_error_t *error) {
    static const char PLACEHOLDER[] = "{rank}";
    const cluster_t *cluster = arguments->cluster;
    size_t count = arguments->operands.count;
    if (cluster && count > 1 && count != (size_t)cluster->size)
        return FAIL(error, "there are %zu files for %d ranks; give one file, or one for each",
                    count, cluster->size);
    const char *name = arguments->operands.items[cluster && count > 1 ? cluster->rank : 0];
    const char *place = cluster ? strstr(name, PLACEHOLDER) : NULL;
    if (cluster && cluster->size > 1 && strcmp(name, "-") == 0)
        return FAIL(error, "several ranks cannot share standard input; give a file");
    if (place)
        buffer_format(path, "%.*s%d%s", (int)(place - name), name, cluster->rank,
                      place + strlen(PLACEHOLDER));
    else
        buffer_text(path, name);
    *shared = cluster && count == 1 && !place;
    return 0;
}

/* Every rank's `own`, in order. Free the result. */
static ctrf_error_t *gather(const cluster_t *cluster, const ctrf_error_t *own) {
    ctrf_error_t *all = allocated(calloc((size_t)cluster->size, sizeof *all));
    if (cluster->allgather(NULL, own, sizeof *own, all))
        describe(&all[0], "the ranks have lost touch");
    return all;
}

int ranks_agree(const cluster_t *cluster, bool failed, ctrf_error_t *error) {
    if (!cluster)
        return failed ? -1 : 0;
    ctrf_error_t *all = gather(cluster, failed ? error : &(ctrf_error_t){0});
    int cause = -1;
    /* CTRF_ERROR_CALLBACK may only echo another rank's failure. */
    for (int rank = 0; rank < cluster->size; rank++)
        if (all[rank].status && (cause < 0 || (all[cause].status == CTRF_ERROR_CALLBACK &&
                                               all[rank].status != CTRF_ERROR_CALLBACK)))
            cause = rank;
    if (cause >= 0)
        describe(error, "rank %d: %s", cause, all[cause].message);
    free(all);
    return cause >= 0 || failed ? -1 : 0;
}

int ranks_match(const cluster_t *cluster, const char *reading, ctrf_error_t *error) {
    if (!cluster)
        return 0;
    ctrf_error_t own;
    describe(&own, "%s", reading);
    ctrf_error_t *all = gather(cluster, &own);
    int status = 0;
    for (int rank = 1; !status && rank < cluster->size; rank++)
        if (strcmp(all[rank].message, all[0].message) != 0)
            status = FAIL(error, "rank 0 reads %s, but rank %d reads %s", all[0].message, rank,
                          all[rank].message);
    free(all);
    return status;
}

void ranks_sum(const cluster_t *cluster, size_t *count) {
    double sum = (double)*count;
    if (cluster && cluster->allreduce(NULL, &sum, 1, sizeof sum) == 0)
        *count = (size_t)sum;
}
