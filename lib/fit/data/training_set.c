#include "fit/data/training_set.h"

void ctrf_training_set_free(ctrf_training_set *set) {
    for (size_t i = 0; set->workers && i < set->pool->size; i++) {
        ctrf_posterior_free(&set->workers[i].posterior);
        free(set->workers[i].record.at);
    }
    CTRF_FREE_ALL(set->workers, set->records.at, set->sites.at, set->targets.values.at,
                  set->targets.weights.at, set->targets.ends.at);
}

ctrf_status_t ctrf_fetch(const ctrf_training_set *set, size_t document, size_t worker,
                         ctrf_record *record, ctrf_error_t *error) {
    const void *block;
    CTRF_TRY(ctrf_store_read(set->store, set->records.at[document], &set->workers[worker].record,
                             &block, error));
    *record = ctrf_record_view(block);
    return CTRF_OK;
}

ctrf_status_t ctrf_fetch_and_infer(const ctrf_training_set *set, const ctrf_topics *topics,
                                   size_t document, size_t worker, ctrf_record *record,
                                   ctrf_error_t *error) {
    ctrf_posterior *posterior = &set->workers[worker].posterior;
    CTRF_TRY(ctrf_fetch(set, document, worker, record, error));
    CTRF_TRY(ctrf_posterior_begin(posterior, topics, record, error));
    return ctrf_posterior_solve(posterior, set->settings->evaluations, NULL, error);
}

size_t ctrf_rank_share(const ctrf_training_set *set, size_t count) {
    if (count >= set->all_documents)
        return set->documents;
    return (size_t)((double)count * (double)set->documents / (double)set->all_documents + 0.5);
}

ctrf_status_t ctrf_average_over_ranks(ctrf_cluster *cluster, ctrf_floats *values,
                                      ctrf_error_t *error) {
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, values->at, values->size, error));
    float share = 1 / (float)cluster->size;
    for (size_t i = 0; cluster->size > 1 && i < values->size; i++)
        values->at[i] *= share;
    return CTRF_OK;
}
