#include "fit/statistics.h"

#include "math/dense.h"

#include <math.h>

enum { CELLS_PER_TASK = 16384 };
/* While sharpening, a word moves as if it were this much more frequent, so that rare words cannot
 * learn their few documents' responses by heart. */
static const float STEADYING_COUNT = 100;
/* A hurried rule's sums forget as much in one batch as the others do in this many. */
static const double HURRY = 4;

void ctrf_statistics_free(ctrf_statistics *s) {
    for (size_t i = 0; i < s->weights.size; i++)
        free(s->weights.at[i].at);
    CTRF_FREE_ALL(s->rules.at, s->pinned.at, s->counts.at, s->sums.at, s->worker_counts.at,
                  s->batch_counts.at, s->weights.at, s->batch_sums.at, s->rows.at, s->matrix.at,
                  s->totals.at);
}

static size_t words_per_task(const ctrf_topics *topics) {
    return CELLS_PER_TASK / topics->count;
}

static size_t word_tasks(const ctrf_topics *topics) {
    return ctrf_task_count(topics->words, words_per_task(topics));
}

ctrf_status_t ctrf_statistics_open(ctrf_statistics *s, ctrf_error_t *error) {
    const ctrf_topics *topics = s->topics;
    const ctrf_model_t *model = s->fit->model;
    size_t count = topics->count, size = CTRF_SUM_FEATURES;
    for (size_t m = 0; m < s->rules.size; m++) {
        s->rules.at[m].offset = size;
        size += 1 + 2 * count + (s->rules.at[m].correlated ? count * count : 0);
    }
    s->words = ctrf_vocabulary_total(&model->vocabulary);
    for (size_t i = 0; i < model->seeds.topics.size; i++) {
        uint32_t pair[2] = {
            ctrf_strings_translate(&model->seeds.words, i, &model->vocabulary.words),
            model->seeds.topics.at[i]};
        if (pair[0] < topics->words)
            CTRF_TRY(CTRF_APPEND(s->pinned, pair, 2, error));
    }
    CTRF_TRY(CTRF_RESERVE(s->weights, 1, error));
    CTRF_TRY(CTRF_ZEROED(s->sums, size, error));
    CTRF_TRY(CTRF_ZEROED(s->batch_sums, size, error));
    CTRF_TRY(CTRF_ZEROED(s->counts, topics->words * count, error));
    CTRF_TRY(CTRF_ZEROED(s->batch_counts, topics->words * count, error));
    CTRF_TRY(
        CTRF_ZEROED(s->worker_counts, s->fit->pool.size * topics->words * topics->stride, error));
    CTRF_TRY(CTRF_RESIZE(s->totals, (word_tasks(topics) + 1) * count, error));
    return CTRF_RESIZE(s->matrix, count * count, error);
}

ctrf_status_t ctrf_statistics_begin(ctrf_statistics *s, size_t tasks, size_t words, bool sharpening,
                                    ctrf_error_t *error) {
    s->sharpening = sharpening;
    s->unit = (float)fmin(0x1p30 / ((double)words + 1), 0x1p20);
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
    const ctrf_posterior *posterior = &s->fit->workers[worker].posterior;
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
    const ctrf_posterior *posterior = &s->fit->workers[worker].posterior;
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
    ctrf_posterior *posterior = &s->fit->workers[worker].posterior;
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
    size_t each = words_per_task(topics), first = task * each, stride = topics->stride;
    size_t words = ctrf_task_end(task, topics->words, each) - first, count = topics->count;
    int32_t *restrict sums = s->worker_counts.at + first * stride;
    for (size_t other = 1; other < s->fit->pool.size; other++) {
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
            double *restrict sums = s->batch_sums.at + s->rules.at[(size_t)entry[0]].offset;
            sums[0]++;
            for (size_t j = 1; j < width; j++)
                sums[j] += entry[j];
        }
    }
    for (size_t m = 0; m < s->rules.size; m++) {
        double *sums = s->batch_sums.at + s->rules.at[m].offset;
        if (!s->rules.at[m].correlated || sums[0] == 0 || s->sharpening)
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

/* Blends the batch into the running counts of some words, and sums those by topic. A topic gets
 * only the part of a word that it, and not the background, explains. */
static ctrf_status_t blend_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    ctrf_statistics *s = context;
    const ctrf_topics *topics = s->topics;
    size_t count = topics->count, each = words_per_task(topics);
    float totals[CTRF_MAX_TOPICS], keep = s->keep, add = s->add;
    memset(totals, 0, count * sizeof *totals);
    for (size_t word = task * each; word < ctrf_task_end(task, topics->words, each); word++) {
        float *restrict counts = s->counts.at + word * count;
        const float *batch = s->batch_counts.at + word * count;
        const float *emissions = topics->emissions.at + word * topics->stride;
        float shared = topics->background.at[word];
        if (s->sharpening) {
            float frequency = s->fit->model->vocabulary.frequencies.at[word];
            float rate = add * frequency / (frequency + STEADYING_COUNT);
            for (size_t k = 0; k < count; k++)
                counts[k] += CTRF_CLAMP(rate * batch[k], -0.5F * counts[k], counts[k] + 0.1F);
        } else {
            for (size_t k = 0; k < count; k++)
                counts[k] =
                    keep * counts[k] + add * batch[k] * (emissions[k] - shared) / emissions[k];
        }
        for (size_t k = 0; k < count; k++)
            totals[k] += counts[k];
    }
    for (size_t k = 0; k < count; k++)
        s->totals.at[(task + 1) * count + k] = totals[k];
    return CTRF_OK;
}

static ctrf_status_t normalise_task(void *context, size_t task, size_t worker,
                                    ctrf_error_t *error) {
    (void)worker;
    (void)error;
    ctrf_statistics *s = context;
    ctrf_topics *topics = s->topics;
    size_t count = topics->count, each = words_per_task(topics);
    size_t end = ctrf_task_end(task, topics->words, each);
    /* A topic's pseudo-count follows its size: a fixed one would starve the small topics. */
    float scales[CTRF_MAX_TOPICS], smoothing[CTRF_MAX_TOPICS];
    for (size_t k = 0; k < count; k++) {
        smoothing[k] = (float)(s->fit->settings->smoothing * topics->own_share *
                               topics->shares.at[k] * (double)count);
        scales[k] = (float)(1 / (s->totals.at[k] + smoothing[k] * (double)topics->words));
    }
    for (size_t word = task * each; word < end; word++) {
        float *restrict probabilities = topics->probabilities.at + word * count;
        const float *counts = s->counts.at + word * count;
        for (size_t k = 0; k < count; k++)
            probabilities[k] = (counts[k] + smoothing[k]) * scales[k];
    }
    ctrf_topics_derive_words(topics, task * each, end);
    return CTRF_OK;
}

/* Gives every occurrence of a seed word to its topic. */
static void pin_seeds(ctrf_statistics *s) {
    size_t count = s->topics->count;
    for (size_t i = 0; i < s->pinned.size; i += 2) {
        size_t word = s->pinned.at[i], topic = s->pinned.at[i + 1];
        float *counts = s->counts.at + word * count;
        for (size_t k = 0; k < count; k++) {
            float pinned = k == topic ? s->fit->model->vocabulary.frequencies.at[word] : 0;
            s->totals.at[k] += pinned - counts[k];
            counts[k] = pinned;
        }
    }
}

static ctrf_status_t update_words(ctrf_statistics *s, double keep, double add,
                                  ctrf_error_t *error) {
    ctrf_topics *topics = s->topics;
    size_t count = topics->count, tasks = word_tasks(topics);
    s->keep = (float)keep;
    s->add = (float)add;
    CTRF_TRY(ctrf_pool_run(&s->fit->pool, tasks, blend_task, s, error));
    memset(s->totals.at, 0, count * sizeof(double));
    for (size_t task = 1; task <= tasks; task++)
        for (size_t k = 0; k < count; k++)
            s->totals.at[k] += s->totals.at[task * count + k];
    pin_seeds(s);
    double total = 0;
    for (size_t k = 0; k < count; k++)
        total += s->totals.at[k] = fmax(s->totals.at[k], 0);
    for (size_t k = 0; k < count; k++)
        topics->shares.at[k] = (float)((s->totals.at[k] + 1e-3) / (total + 1e-3 * (double)count));
    return ctrf_pool_run(&s->fit->pool, tasks, normalise_task, s, error);
}

ctrf_status_t ctrf_maximise_words(ctrf_statistics *s, ctrf_error_t *error) {
    return update_words(s, 1, 0, error);
}

ctrf_status_t ctrf_statistics_reduce(ctrf_statistics *s, ctrf_error_t *error) {
    ctrf_fit *fit = s->fit;
    CTRF_TRY(ctrf_pool_run(&fit->pool, word_tasks(s->topics), collect_task, s, error));
    CTRF_TRY(sum_weights(s, error));
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, s->batch_counts.at, s->batch_counts.size, error));
    return CTRF_CLUSTER_SUM(&fit->cluster, s->batch_sums.at, s->batch_sums.size, error);
}

ctrf_status_t ctrf_statistics_blend(ctrf_statistics *s, double rate, ctrf_error_t *error) {
    double words = s->batch_sums.at[CTRF_SUM_WORDS];
    if (words == 0)
        return CTRF_OK;
    for (size_t m = 0; m < s->rules.size; m++) {
        double own = s->rules.at[m].hurried ? 1 - pow(1 - rate, HURRY) : rate;
        double add = own * s->words / words;
        size_t end = m + 1 < s->rules.size ? s->rules.at[m + 1].offset : s->sums.size;
        for (size_t i = s->rules.at[m].offset; i < end; i++)
            s->sums.at[i] = (1 - own) * s->sums.at[i] + add * s->batch_sums.at[i];
    }
    CTRF_TRY(update_words(s, 1 - rate, rate * s->words / words, error));
    return ctrf_maximise_priors(s, error);
}

static void sharpen_means(ctrf_statistics *s, size_t feature, double rate) {
    size_t count = s->topics->count;
    const double *sums = s->batch_sums.at + s->rules.at[feature].offset;
    const double *pulls = sums + 1, *sizes = pulls + count;
    float *means = s->topics->means.at + feature * count;
    double steadying = 0.0005 * s->batch_sums.at[CTRF_SUM_WORDS] / (double)count + 1;
    /* A feature on many tokens moves all of them at once, and so needs a shorter step. */
    double density = 0;
    for (size_t k = 0; k < count; k++)
        density += sizes[k] / s->batch_sums.at[CTRF_SUM_WORDS];
    for (size_t k = 0; k < count; k++) {
        double step = rate * pulls[k] / (sizes[k] + steadying) / (0.33 + 330 * density);
        means[k] = (float)CTRF_CLAMP(means[k] + CTRF_CLAMP(step, -0.5, 0.5), -8, 8);
    }
    ctrf_topics_derive_prior(s->topics, feature);
}

ctrf_status_t ctrf_statistics_sharpen(ctrf_statistics *s, double rate, ctrf_error_t *error) {
    if (s->batch_sums.at[CTRF_SUM_WORDS] == 0)
        return CTRF_OK;
    for (size_t m = 1; m < s->rules.size; m++)
        if (s->fit->model->vocabulary.features.at[m].kind != CTRF_FEATURE_LINK)
            sharpen_means(s, m, rate);
    return update_words(s, 1, rate * s->words / s->batch_sums.at[CTRF_SUM_WORDS], error);
}
