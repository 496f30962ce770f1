#include "fit/readout/effects.h"

#include "infer/explain.h"

#include <math.h>

enum { SAMPLE_DOCUMENTS = 600 };

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_explainer explainer;
} scratch;

typedef struct {
    const ctrf_training_set *set;
    const ctrf_topics *topics;
    const ctrf_readout *readout;
    size_t documents, each, width;
    scratch *workers;
    double *sums; /* for each task: its effects, then room for one document's contributions */
} averaging;

static ctrf_status_t effects_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    const averaging *job = context;
    size_t topics = job->topics->count;
    double *sums = job->sums + 2 * task * job->width, *contributions = sums + job->width;
    for (size_t d = task * job->each; d < ctrf_task_end(task, job->documents, job->each); d++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch_and_infer(job->set, job->topics, d, worker, &record, error));
        CTRF_TRY(ctrf_explain(&job->workers[worker].explainer, job->readout, &record,
                              &job->set->workers[worker].posterior, contributions, error));
        for (size_t output = 0; output < job->readout->outputs.size; output++)
            ctrf_sum_contributions(job->readout, output, contributions + output * topics,
                                   contributions + output * topics);
        for (size_t i = 0; i < job->width; i++)
            sums[i] += contributions[i];
    }
    return CTRF_OK;
}

static ctrf_status_t average_effects(averaging *job, ctrf_floats *effects, ctrf_error_t *error) {
    const ctrf_training_set *set = job->set;
    size_t tasks = ctrf_task_count(job->documents, job->each);
    CTRF_TRY(CTRF_NEW(job->workers, set->pool->size, error));
    CTRF_TRY(CTRF_ZEROED(*effects, job->width, error));
    CTRF_TRY(CTRF_NEW(job->sums, 2 * (tasks + 1) * job->width, error));
    CTRF_TRY(ctrf_pool_run(set->pool, tasks, effects_task, job, error));
    for (size_t task = 1; task < tasks; task++)
        for (size_t i = 0; i < job->width; i++)
            job->sums[i] += job->sums[2 * task * job->width + i];
    job->sums[job->width] = (double)job->documents;
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, job->sums, job->width + 1, error));
    for (size_t i = 0; i < job->width; i++)
        effects->at[i] = (float)(job->sums[i] / fmax(job->sums[job->width], 1));
    return CTRF_OK;
}

ctrf_status_t ctrf_average_effects(const ctrf_training_set *set, const ctrf_topics *topics,
                                   const ctrf_readout *readout, ctrf_floats *effects,
                                   ctrf_error_t *error) {
    averaging job = {.set = set,
                     .topics = topics,
                     .readout = readout,
                     .documents = ctrf_rank_share(set, SAMPLE_DOCUMENTS),
                     .each = ctrf_documents_per_task(set->mean_tokens, topics->count),
                     .width = readout->outputs.size * topics->count};
    ctrf_status_t status = average_effects(&job, effects, error);
    for (size_t i = 0; job.workers && i < set->pool->size; i++)
        ctrf_explainer_free(&job.workers[i].explainer);
    CTRF_FREE_ALL(job.workers, job.sums);
    return status;
}
