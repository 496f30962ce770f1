#include "fit/topics/free_topics.h"

#include "fit/topics/stability.h"

/* Rarer words are seen too seldom to say where a subject lies. */
enum { FREQUENT_WORDS = 1024 };
/* The components kept beyond the subjects' number, among which half a sample may find others. */
enum { SPARE_DIMENSIONS = 28 };

typedef struct {
    const ctrf_free_topic_sources *sources;
    size_t count; /* of the free topics */
    ctrf_context_sums frequent, all;
    ctrf_subjects subjects;
    ctrf_floats axes, view, scores, rows;
} finder;

/* The slow decomposition, in the vectors' full width, is done once. */
static ctrf_status_t find_subjects(finder *f, float *stabilities, ctrf_error_t *error) {
    ctrf_pool *pool = f->sources->pool;
    CTRF_TRY(ctrf_sum_contexts(&f->frequent, pool, error));
    CTRF_TRY(ctrf_subjects_place_words(&f->subjects, CTRF_ALL_PARTS, error));
    ctrf_points view = ctrf_subjects_points(&f->subjects);
    size_t dimensions = CTRF_MIN(f->count, CTRF_MOST_SPIKES) + SPARE_DIMENSIONS;
    CTRF_TRY(CTRF_RESIZE(f->axes, dimensions * view.width, error));
    CTRF_TRY(ctrf_whitening_axes(&view, f->axes.at, &dimensions, error));
    for (size_t k = 0; k < dimensions; k++)
        ctrf_normalise_row(view.kernel, f->axes.at + k * view.width, view.width);
    size_t width = ctrf_padded_width(CTRF_MAX(dimensions, 1));
    CTRF_TRY(ctrf_project(&view, f->axes.at, dimensions, width, &f->view, error));
    view.rows = f->view.at;
    view.width = width;
    CTRF_TRY(ctrf_subjects_find(&f->subjects, &view, f->count, pool, error));
    return ctrf_measure_stability(&f->subjects, f->count, f->axes.at, dimensions, stabilities, pool,
                                  error);
}

/* Products with the centres are linear, so every word's company is summed in those few columns. */
static ctrf_status_t place_all_words(finder *f, float *chances, size_t stride,
                                     ctrf_error_t *error) {
    const ctrf_points *vectors = &f->frequent.values;
    size_t width = ctrf_padded_width(f->count);
    CTRF_TRY(ctrf_project(vectors, f->subjects.centres.at, f->count, width, &f->scores, error));
    f->all =
        (ctrf_context_sums){.sample = f->sources->sample,
                            .values = {vectors->kernel, vectors->count, width, f->scores.at, NULL},
                            .words = vectors->count};
    CTRF_TRY(ctrf_sum_contexts(&f->all, f->sources->pool, error));
    CTRF_TRY(CTRF_RESIZE(f->rows, 2 * width, error));
    float *centre = f->rows.at, *row = centre + width;
    ctrf_context_centre(&f->all, CTRF_ALL_PARTS, centre);
    for (size_t word = 0; word < vectors->count; word++) {
        float uses = ctrf_context_of(&f->all, CTRF_ALL_PARTS, centre, word, row);
        ctrf_subject_memberships(row, f->scores.at + word * width, uses, f->count);
        memcpy(chances + word * stride, row, f->count * sizeof *row);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_place_free_topics(const ctrf_free_topic_sources *sources, size_t first,
                                     size_t count, float *chances, float *stabilities,
                                     ctrf_error_t *error) {
    if (first == count)
        return CTRF_OK;
    const ctrf_word_vectors *vectors = sources->vectors;
    finder f = {.sources = sources,
                .count = count - first,
                .frequent = {.sample = sources->sample,
                             .values = {sources->kernel, vectors->words, vectors->width,
                                        vectors->rows.at, NULL},
                             .words = CTRF_MIN(vectors->words, FREQUENT_WORDS)}};
    f.subjects = (ctrf_subjects){.company = &f.frequent, .free_parts = sources->free_parts};
    ctrf_status_t status = find_subjects(&f, stabilities + first, error);
    if (status == CTRF_OK)
        status = place_all_words(&f, chances + first, count, error);
    ctrf_context_sums_free(&f.frequent);
    ctrf_context_sums_free(&f.all);
    ctrf_subjects_free(&f.subjects);
    CTRF_FREE_ALL(f.axes.at, f.view.at, f.scores.at, f.rows.at);
    return status;
}
