#include "fit/topics/statistics.h"

#include "math/dense.h"

#include <math.h>

enum { CELLS_PER_TASK = 16384 };
/* A batch's integer counts add up to at most the first, and resolve a word into at most the second.
 */
static const double LARGEST_COUNT = 0x1p30, FINEST_UNIT = 0x1p20;

void ctrf_statistics_free(ctrf_statistics *s) {
    for (size_t i = 0; i < s->weights.size; i++)
        free(s->weights.at[i].at);
    CTRF_FREE_ALL(s->hyperpriors.at, s->anchors.at, s->counts.at, s->sums.at, s->worker_counts.at,
                  s->batch_counts.at, s->weights.at, s->batch_sums.at, s->rows.at, s->matrix.at,
                  s->totals.at);
}

size_t ctrf_words_per_task(const ctrf_topics *topics) {
    return CELLS_PER_TASK / topics->count;
}

size_t ctrf_word_tasks(const ctrf_topics *topics) {
    return ctrf_task_count(topics->words, ctrf_words_per_task(topics));
}

ctrf_status_t ctrf_statistics_open(ctrf_statistics *s, ctrf_error_t *error) {
    const ctrf_topics *topics = s->topics;
    CTRF_TRY(CTRF_RESIZE(s->hyperpriors, topics->features, error));
    CTRF_TRY(ctrf_choose_hyperpriors(s->set, topics->count, s->hyperpriors.at, error));
    size_t count = topics->count, size = CTRF_SUM_FEATURES;
    for (size_t m = 0; m < s->hyperpriors.size; m++) {
        s->hyperpriors.at[m].offset = size;
        size += 1 + 2 * count + (s->hyperpriors.at[m].correlated ? count * count : 0);
    }
    s->words = ctrf_vocabulary_total(s->set->vocabulary);
    CTRF_TRY(CTRF_RESERVE(s->weights, 1, error));
    CTRF_TRY(CTRF_ZEROED(s->sums, size, error));
    CTRF_TRY(CTRF_ZEROED(s->batch_sums, size, error));
    CTRF_TRY(CTRF_ZEROED(s->counts, topics->words * count, error));
    CTRF_TRY(CTRF_ZEROED(s->batch_counts, topics->words * count, error));
    CTRF_TRY(
        CTRF_ZEROED(s->worker_counts, s->set->pool->size * topics->words * topics->stride, error));
    CTRF_TRY(CTRF_RESIZE(s->totals, (ctrf_word_tasks(topics) + 1) * count, error));
    return CTRF_RESIZE(s->matrix, count * count, error);
}

ctrf_status_t ctrf_statistics_begin(ctrf_statistics *s, size_t tasks, size_t words, bool sharpening,
                                    ctrf_error_t *error) {
    s->sharpening = sharpening;
    s->unit = (float)fmin(LARGEST_COUNT / ((double)words + 1), FINEST_UNIT);
    while (s->weights.size < tasks)
        CTRF_TRY(CTRF_PUSH(s->weights, (ctrf_floats){0}, error));
    for (size_t i = 0; i < s->weights.size; i++)
        s->weights.at[i].size = 0;
    memset(s->batch_sums.at, 0, s->batch_sums.size * sizeof(double));
    s->batch_sums.at[CTRF_SUM_WORDS] = (double)words;
    return CTRF_OK;
}

static void count_words(ctrf_statistics *s, size_t worker, float sign) {
    const ctrf_topics *topics = s->topics;
    const ctrf_posterior *posterior = &s->set->workers[worker].posterior;
    topics->kernel->count_words(&posterior->objective, posterior->forest.node_of.at,
                                posterior->forest.node_of.size, sign * s->unit,
                                s->worker_counts.at + worker * topics->words * topics->stride);
}

/* Appends to a task's list an entry of zeros for each of the record's features. */
static ctrf_status_t open_entries(ctrf_statistics *s, const ctrf_record *record, size_t task,
                                  float **entries, ctrf_error_t *error) {
    ctrf_floats *list = &s->weights.at[task];
    size_t width = 1 + 2 * s->topics->count, first = list->size,
           size = record->count.features * width;
    CTRF_TRY(CTRF_RESIZE(*list, first + size, error));
    *entries = memset(list->at + first, 0, size * sizeof(float));
    for (size_t m = 0; m < record->count.features; m++)
        (*entries)[m * width] = (float)record->features[m];
    return CTRF_OK;
}

ctrf_status_t ctrf_statistics_add(ctrf_statistics *s, const ctrf_record *record, size_t task,
                                  size_t worker, ctrf_error_t *error) {
    const ctrf_posterior *posterior = &s->set->workers[worker].posterior;
    const ctrf_objective *o = &posterior->objective;
    size_t count = s->topics->count;
    float *entry;
    if (!record->count.sites)
        return CTRF_OK;
    count_words(s, worker, 1);
    CTRF_TRY(open_entries(s, record, task, &entry, error));
    for (size_t m = 0; m < record->count.features; m++, entry += 1 + 2 * count) {
        const float *lambda = ctrf_posterior_weights(posterior, m);
        if (!lambda)
            continue;
        const float *variance = lambda + o->features * o->stride;
        for (size_t k = 0; k < count; k++) {
            entry[1 + k] = lambda[k];
            entry[1 + count + k] = lambda[k] * lambda[k] + variance[k];
        }
    }
    return CTRF_OK;
}

/* Adds each feature's counts by topic to its entry, times `sign`, and half its squared counts. */
static void count_features(const ctrf_record *record, const ctrf_objective *o, float sign,
                           float *entries) {
    const ctrf_entry *entry = record->entries;
    for (size_t set = 0; set < o->token_sets; set++) {
        const float *counts = o->counts + 2 * set * o->stride;
        for (; entry < record->entries + record->set_ends[set]; entry++) {
            float *restrict sums = entries + entry->feature * (1 + 2 * o->topics) + 1;
            for (size_t k = 0; entry->feature && k < o->topics; k++) {
                sums[k] += sign * entry->value * counts[k];
                sums[o->topics + k] += 0.5F * entry->value * entry->value * counts[k];
            }
        }
    }
}

ctrf_status_t ctrf_statistics_add_pull(ctrf_statistics *s, const ctrf_record *record, size_t task,
                                       size_t worker, const float *tilt, ctrf_error_t *error) {
    ctrf_posterior *posterior = &s->set->workers[worker].posterior;
    float *entries;
    CTRF_TRY(open_entries(s, record, task, &entries, error));
    count_words(s, worker, -1);
    count_features(record, &posterior->objective, -1, entries);
    CTRF_TRY(ctrf_posterior_solve(posterior, 1, tilt, error));
    count_words(s, worker, 1);
    count_features(record, &posterior->objective, 1, entries);
    return CTRF_OK;
}

/* Moves the workers' counts of some words into the batch's. */
static ctrf_status_t collect_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    ctrf_statistics *s = context;
    const ctrf_topics *topics = s->topics;
    size_t each = ctrf_words_per_task(topics), first = task * each, stride = topics->stride;
    size_t words = ctrf_task_end(task, topics->words, each) - first, count = topics->count;
    int32_t *restrict sums = s->worker_counts.at + first * stride;
    for (size_t other = 1; other < s->set->pool->size; other++) {
        int32_t *restrict part = sums + other * topics->words * stride;
        for (size_t i = 0; i < words * stride; i++)
            sums[i] += part[i];
        memset(part, 0, words * stride * sizeof *part);
    }
    float *restrict batch = s->batch_counts.at + first * count;
    float scale = 1 / s->unit;
    for (size_t word = 0; word < words; word++)
        for (size_t k = 0; k < count; k++)
            batch[word * count + k] = scale * (float)sums[word * stride + k];
    memset(sums, 0, words * stride * sizeof *sums);
    return CTRF_OK;
}

/* Sums the tasks' feature weights, in order. The products of correlated ones go through BLAS. */
static ctrf_status_t sum_weights(ctrf_statistics *s, ctrf_error_t *error) {
    size_t count = s->topics->count, width = 1 + 2 * count;
    for (const ctrf_floats *list = s->weights.at; list < s->weights.at + s->weights.size; list++) {
        for (size_t i = 0; i < list->size; i += width) {
            const float *restrict entry = list->at + i;
            double *restrict sums = s->batch_sums.at + s->hyperpriors.at[(size_t)entry[0]].offset;
            sums[0]++;
            for (size_t j = 1; j < width; j++)
                sums[j] += entry[j];
        }
    }
    for (size_t m = 0; m < s->hyperpriors.size; m++) {
        double *sums = s->batch_sums.at + s->hyperpriors.at[m].offset;
        if (!s->hyperpriors.at[m].correlated || sums[0] == 0 || s->sharpening)
            continue;
        CTRF_TRY(CTRF_RESERVE(s->rows, (size_t)sums[0] * count, error));
        double *row = s->rows.at;
        for (const ctrf_floats *list = s->weights.at; list < s->weights.at + s->weights.size;
             list++)
            for (size_t i = 0; i < list->size; i += width)
                for (size_t k = 0; (size_t)list->at[i] == m && k < count; k++)
                    *row++ = list->at[i + 1 + k];
        ctrf_add_outer_products(sums + width, s->rows.at, (size_t)sums[0], count);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_statistics_reduce(ctrf_statistics *s, ctrf_error_t *error) {
    const ctrf_training_set *set = s->set;
    CTRF_TRY(ctrf_pool_run(set->pool, ctrf_word_tasks(s->topics), collect_task, s, error));
    CTRF_TRY(sum_weights(s, error));
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, s->batch_counts.at, s->batch_counts.size, error));
    return CTRF_CLUSTER_SUM(set->cluster, s->batch_sums.at, s->batch_sums.size, error);
}
