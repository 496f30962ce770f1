/* A last look at a fitted model: what its topics earn on average, and whether they are sound. */
#include "fit/fit.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { SAMPLE_DOCUMENTS = 600, COMPARED_WORDS = 1000, COMPARED_DOCUMENTS = 16 };

ctrf_status_t ctrf_fit_warn(ctrf_fit *fit, ctrf_error_t *error, const char *format, ...) {
    char sentence[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    ctrf_bytes *warning = &fit->model->warning;
    if (warning->size == 1)
        warning->size = 0;
    else
        warning->at[warning->size - 1] = ' ';
    return CTRF_APPEND(*warning, sentence, strlen(sentence) + 1, error);
}

typedef struct {
    ctrf_fit *fit;
    size_t documents, each, width;
    double *sums; /* for each task: its effects, then room for one document's contributions */
} averaging;

static ctrf_status_t effects_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    const averaging *job = context;
    const ctrf_model_t *model = job->fit->model;
    ctrf_worker *scratch = &job->fit->workers[worker];
    size_t topics = model->topics.count;
    double *sums = job->sums + 2 * task * job->width, *contributions = sums + job->width;
    for (size_t d = task * job->each; d < ctrf_task_end(task, job->documents, job->each); d++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fit_infer(job->fit, d, worker, &record, error));
        CTRF_TRY(ctrf_explain(&scratch->explainer, model, &record, &scratch->posterior,
                              contributions, error));
        for (size_t output = 0; output < model->readout.outputs.size; output++)
            ctrf_sum_contributions(model, output, contributions + output * topics,
                                   contributions + output * topics);
        for (size_t i = 0; i < job->width; i++)
            sums[i] += contributions[i];
    }
    return CTRF_OK;
}

static ctrf_status_t average_effects(averaging *job, ctrf_error_t *error) {
    ctrf_fit *fit = job->fit;
    size_t tasks = ctrf_task_count(job->documents, job->each);
    CTRF_TRY(CTRF_ZEROED(fit->model->effects, job->width, error));
    CTRF_TRY(CTRF_NEW(job->sums, 2 * (tasks + 1) * job->width, error));
    CTRF_TRY(ctrf_pool_run(&fit->pool, tasks, effects_task, job, error));
    for (size_t task = 1; task < tasks; task++)
        for (size_t i = 0; i < job->width; i++)
            job->sums[i] += job->sums[2 * task * job->width + i];
    job->sums[job->width] = (double)job->documents;
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, job->sums, job->width + 1, error));
    double kept = (double)fit->earlier / (double)(fit->earlier + fit->all_documents);
    for (size_t i = 0; i < job->width; i++)
        fit->model->effects.at[i] =
            (float)((1 - kept) * job->sums[i] / fmax(job->sums[job->width], 1) +
                    (fit->base ? kept * fit->base->effects.at[i] : 0));
    return CTRF_OK;
}

/* A topic is lost if it is all but empty, or hardly differs from the mixture of all topics. */
static size_t count_lost_topics(const ctrf_topics *topics) {
    size_t count = topics->count, lost = 0;
    double distances[CTRF_MAX_TOPICS] = {0}, mass = 0;
    for (size_t word = 0; word < CTRF_MIN(topics->words, COMPARED_WORDS); word++) {
        const float *probabilities = topics->probabilities.at + word * count;
        double mixture = 0;
        for (size_t k = 0; k < count; k++)
            mixture += topics->shares.at[k] * probabilities[k];
        for (size_t k = 0; k < count; k++)
            distances[k] += fabs(probabilities[k] - mixture) / 2;
        mass += mixture;
    }
    for (size_t k = 0; k < count; k++)
        lost += topics->shares.at[k] * (double)count < 0.05 || distances[k] < 0.1 * mass;
    return lost;
}

/* Topics that differ are still of no use if every document has the very same shares of them. */
static ctrf_status_t tell_documents_apart(ctrf_fit *fit, bool *told, ctrf_error_t *error) {
    size_t count = CTRF_MIN(fit->documents, COMPARED_DOCUMENTS), topics = fit->model->topics.count;
    float first[CTRF_MAX_TOPICS];
    double distance = 0;
    for (size_t i = 0; i < count && distance == 0; i++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fit_infer(fit, i * fit->documents / count, 0, &record, error));
        const float *shares = fit->workers[0].posterior.shares;
        if (i == 0)
            memcpy(first, shares, topics * sizeof *first);
        for (size_t k = 0; k < topics; k++)
            distance += fabsf(shares[k] - first[k]);
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, &distance, 1, error));
    *told = distance > 0;
    return CTRF_OK;
}

ctrf_status_t ctrf_fit_review(ctrf_fit *fit, ctrf_error_t *error) {
    const ctrf_topics *topics = &fit->model->topics;
    bool told = true;
    if (!fit->base)
        CTRF_TRY(tell_documents_apart(fit, &told, error));
    size_t lost = told ? count_lost_topics(topics) : topics->count;
    if (topics->count > 1 && 2 * lost >= topics->count)
        CTRF_TRY(ctrf_fit_warn(
            fit, error,
            "The topics have collapsed: %zu of %zu are empty or tell no documents apart. Use "
            "fewer topics or more documents.",
            lost, topics->count));
    if (!fit->responses)
        return CTRF_OK;
    double fully_fitted = ctrf_figures_find(&fit->model->figures, "full_fit_documents", -1);
    if ((double)(fit->earlier + fit->all_documents) > 2 * fully_fitted)
        CTRF_TRY(ctrf_fit_warn(fit, error,
                               "Updates have brought most of the model's documents. A fit on all "
                               "of them together would predict better."));
    averaging job = {fit, ctrf_fit_share(fit, SAMPLE_DOCUMENTS),
                     ctrf_documents_per_task(fit->mean_tokens, topics->count),
                     fit->model->readout.outputs.size * topics->count, NULL};
    ctrf_status_t status = average_effects(&job, error);
    free(job.sums);
    return status;
}
