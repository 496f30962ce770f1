#include "fit/topics/free_topics.h"

#include "fit/topics/stability.h"

/* Rarer words are seen too seldom to say where a subject lies. */
enum { FREQUENT_WORDS = 1024 };
/* The components kept beyond the subjects' number, among which half a sample may find others. */
enum { SPARE_DIMENSIONS = 28 };

/* The subjects are found in the whole sample, and then in two ways of halving its parts. */
static const unsigned TRIAL_PARTS[] = {CTRF_ALL_PARTS, 0x3, 0xC, 0x5, 0xA};
enum { TRIALS = CTRF_LENGTH(TRIAL_PARTS), WORDS_PER_TASK = 1024 };

typedef struct {
    ctrf_subjects subjects;
    ctrf_floats shares, likenesses;
} trial;

typedef struct {
    const ctrf_free_topic_sources *sources;
    size_t count, stride; /* the free topics, and all */
    float *chances;
    ctrf_context_sums frequent, all;
    trial trials[TRIALS];
    size_t dimensions;
    ctrf_floats axes, scores, centre;
} finder;

static ctrf_status_t place_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    finder *f = context;
    f->trials[task].subjects =
        (ctrf_subjects){.company = &f->frequent, .free_parts = f->sources->free_parts};
    return ctrf_subjects_place_words(&f->trials[task].subjects, TRIAL_PARTS[task], error);
}

static ctrf_status_t reduce_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    finder *f = context;
    return ctrf_subjects_reduce(&f->trials[task].subjects, f->axes.at, f->dimensions, error);
}

static ctrf_status_t find_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    finder *f = context;
    trial *t = &f->trials[task];
    CTRF_TRY(ctrf_subjects_find(&t->subjects, f->count, f->sources->pool, worker, error));
    return ctrf_passage_shares(&t->subjects, f->count, &t->shares, error);
}

static ctrf_status_t compare_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    finder *f = context;
    trial *half = &f->trials[1 + task];
    CTRF_TRY(CTRF_RESIZE(half->likenesses, f->count, error));
    return ctrf_pair_subjects(f->sources->kernel, f->trials[0].shares.at, half->shares.at, f->count,
                              half->likenesses.at, error);
}

/* The slow decomposition, in the vectors' full width, is done once for all trials. */
static ctrf_status_t find_main_axes(finder *f, ctrf_error_t *error) {
    ctrf_points points = ctrf_subjects_points(&f->trials[0].subjects);
    f->dimensions = CTRF_MIN(f->count, CTRF_MOST_SPIKES) + SPARE_DIMENSIONS;
    CTRF_TRY(CTRF_RESIZE(f->axes, f->dimensions * points.width, error));
    CTRF_TRY(ctrf_whitening_axes(&points, f->axes.at, &f->dimensions, error));
    for (size_t k = 0; k < f->dimensions; k++)
        ctrf_normalise_row(points.kernel, f->axes.at + k * points.width, points.width);
    return CTRF_OK;
}

static ctrf_status_t find_subjects(finder *f, float *stabilities, ctrf_error_t *error) {
    ctrf_pool *pool = f->sources->pool;
    CTRF_TRY(ctrf_sum_contexts(&f->frequent, pool, error));
    CTRF_TRY(ctrf_pool_run(pool, TRIALS, place_task, f, error));
    CTRF_TRY(find_main_axes(f, error));
    CTRF_TRY(ctrf_pool_run(pool, TRIALS, reduce_task, f, error));
    for (size_t t = 0; t < TRIALS; t++)
        CTRF_TRY(ctrf_subjects_whiten(&f->trials[t].subjects, f->count, error));
    CTRF_TRY(ctrf_pool_run(pool, TRIALS, find_task, f, error));
    CTRF_TRY(ctrf_pool_run(pool, TRIALS - 1, compare_task, f, error));
    for (size_t k = 0; k < f->count; k++) {
        float sum = 0;
        for (size_t t = 1; t < TRIALS; t++)
            sum += f->trials[t].likenesses.at[k];
        stabilities[k] = sum / (TRIALS - 1);
    }
    return CTRF_OK;
}

static ctrf_status_t score_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker, (void)error;
    const finder *f = context;
    const ctrf_points *vectors = &f->frequent.values;
    size_t width = vectors->width, end = ctrf_task_end(task, vectors->count, WORDS_PER_TASK);
    for (size_t word = task * WORDS_PER_TASK; word < end; word++)
        for (size_t k = 0; k < f->count; k++)
            f->scores.at[word * f->all.values.width + k] = vectors->kernel->dot(
                vectors->rows + word * width, f->trials[0].subjects.centres.at + k * width, width);
    return CTRF_OK;
}

static ctrf_status_t assign_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker, (void)error;
    const finder *f = context;
    _Alignas(CTRF_ALIGNMENT) float row[CTRF_MAX_TOPICS];
    for (size_t word = task * WORDS_PER_TASK;
         word < ctrf_task_end(task, f->all.words, WORDS_PER_TASK); word++) {
        float uses = ctrf_context_of(&f->all, CTRF_ALL_PARTS, f->centre.at, word, row);
        ctrf_subject_memberships(row, f->scores.at + word * f->all.values.width, uses, f->count);
        memcpy(f->chances + word * f->stride, row, f->count * sizeof *row);
    }
    return CTRF_OK;
}

/* Products with the centres are linear, so every word's company is summed in those few columns. */
static ctrf_status_t place_all_words(finder *f, ctrf_error_t *error) {
    size_t words = f->sources->vectors->words, width = ctrf_padded_width(f->count);
    size_t tasks = ctrf_task_count(words, WORDS_PER_TASK);
    CTRF_TRY(CTRF_ZEROED(f->scores, words * width, error));
    CTRF_TRY(CTRF_RESIZE(f->centre, width, error));
    f->all = (ctrf_context_sums){.sample = f->sources->sample,
                                 .values = {f->sources->kernel, words, width, f->scores.at, NULL},
                                 .words = words};
    CTRF_TRY(ctrf_pool_run(f->sources->pool, tasks, score_task, f, error));
    CTRF_TRY(ctrf_sum_contexts(&f->all, f->sources->pool, error));
    ctrf_context_centre(&f->all, CTRF_ALL_PARTS, f->centre.at);
    return ctrf_pool_run(f->sources->pool, tasks, assign_task, f, error);
}

ctrf_status_t ctrf_place_free_topics(const ctrf_free_topic_sources *sources, size_t first,
                                     size_t count, float *chances, float *stabilities,
                                     ctrf_error_t *error) {
    if (first == count)
        return CTRF_OK;
    const ctrf_word_vectors *vectors = sources->vectors;
    finder f = {.sources = sources,
                .count = count - first,
                .stride = count,
                .chances = chances + first,
                .frequent = {.sample = sources->sample,
                             .values = {sources->kernel, vectors->words, vectors->width,
                                        vectors->rows.at, NULL},
                             .words = CTRF_MIN(vectors->words, FREQUENT_WORDS)}};
    ctrf_status_t status = find_subjects(&f, stabilities + first, error);
    if (status == CTRF_OK)
        status = place_all_words(&f, error);
    ctrf_context_sums_free(&f.frequent);
    ctrf_context_sums_free(&f.all);
    for (trial *t = f.trials; t < f.trials + TRIALS; t++) {
        ctrf_subjects_free(&t->subjects);
        CTRF_FREE_ALL(t->shares.at, t->likenesses.at);
    }
    CTRF_FREE_ALL(f.axes.at, f.scores.at, f.centre.at);
    return status;
}
