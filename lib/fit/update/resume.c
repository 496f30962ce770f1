#include "fit/update/resume.h"

#include "base/random.h"

uint64_t ctrf_hash_topics(const ctrf_model_t *model) {
    uint64_t hash = 0;
    for (size_t i = 0; model && i < model->topics.probabilities.size; i++)
        hash = ctrf_mix(hash) + (uint64_t)(0x1p40F * model->topics.probabilities.at[i]);
    return hash;
}

/* Of its documents, method and options, but for those that only say when to stop. */
static uint64_t hash_fit(const ctrf_model_t *model) {
    uint64_t hash = model->training.digest + (uint64_t)model->training.method;
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++) {
        const char *key = ctrf_option_table[row].key;
        if (!strcmp(key, "max_rounds") || !strcmp(key, "tolerance"))
            continue;
        for (const char *c = model->pipeline.options->given[row]; c && *c; c++)
            hash = ctrf_mix(hash + row) + (unsigned char)*c;
    }
    return hash;
}

static bool is_checkpoint(const ctrf_model_t *model) {
    return model && model->training.stop_reason == CTRF_STOP_CHECKPOINT;
}

ctrf_status_t ctrf_resume(ctrf_cluster *cluster, const ctrf_model_t *model, ctrf_em_plan *plan,
                          ctrf_model_t **loaded, ctrf_error_t *error) {
    ctrf_checkpoints *own = &plan->checkpoints;
    const ctrf_model_t *start = plan->start;
    own->fit_hash = hash_fit(model);
    if (is_checkpoint(start)) {
        own->start_hash = start->training.start_hash;
        /* One from ctrf 0.1 has no hash, and the caller's word has to do. */
        if (start->training.digest && start->training.digest != own->fit_hash)
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                             "the start is the checkpoint of another fit: its documents, method "
                             "or options differ");
        return CTRF_OK;
    }
    /* Any other file there is overwritten, as when there is none. */
    if (*own->path) {
        own->start_hash = ctrf_hash_topics(start);
        if (ctrf_model_load(own->path, loaded, error) == CTRF_ERROR_MEMORY)
            return CTRF_ERROR_MEMORY;
    }
    bool fits = is_checkpoint(*loaded) && (*loaded)->training.digest == own->fit_hash &&
                (*loaded)->training.start_hash == own->start_hash;
    double ranks = fits;
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, &ranks, 1, error));
    if (ranks == (double)cluster->size)
        plan->start = *loaded;
    return CTRF_OK;
}
