#include "fit/topics/vectors.h"

#include "fit/topics/ppmi.h"
#include "vectors/builtin.h"
#include "vectors/word2vec.h"

#include <math.h>

enum { WIDEST_LANES = 16, MOST_WORDS = 1 << 16, WORDS_PER_TASK = 512 };

/* The built-in table knows over 90% of the words in English reviews. It knows up to 60% of those
 * in other languages with Latin letters, but mostly as other words. */
static const double LEAST_ENGLISH_COVERAGE = 0.75;

typedef struct {
    ctrf_word_vectors *vectors;
    const ctrf_vector_sources *sources;
    ctrf_floats centre; /* a row */
} builder;

float ctrf_normalise_row(const ctrf_kernel *kernel, float *row, size_t width) {
    float length = sqrtf(kernel->dot(row, row, width)), scale = length > 0 ? 1 / length : 0;
    for (size_t j = 0; j < width; j++)
        row[j] *= scale;
    return length;
}

static float *row_of(const builder *b, size_t word) {
    return b->vectors->rows.at + word * b->vectors->width;
}

static ctrf_status_t allocate(ctrf_word_vectors *vectors, size_t outside, ctrf_error_t *error) {
    vectors->width = CTRF_SVD_RANK + ctrf_task_count(outside, WIDEST_LANES) * WIDEST_LANES;
    return CTRF_ZEROED(vectors->rows, vectors->words * vectors->width, error);
}

/* A compound that the table lacks, such as "check-in", is the sum of its parts. */
static ctrf_status_t look_up_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker, (void)error;
    const builder *b = context;
    _Alignas(CTRF_ALIGNMENT) float vector[CTRF_BUILTIN_DIMENSIONS];
    size_t end = ctrf_task_end(task, b->vectors->words, WORDS_PER_TASK);
    for (size_t word = task * WORDS_PER_TASK; word < end; word++) {
        const char *part = ctrf_strings_get(&b->sources->vocabulary->words, word, NULL);
        while (*(part += strspn(part, "-/ "))) {
            size_t length = strcspn(part, "-/ ");
            if (ctrf_builtin_vector(part, length, vector))
                b->sources->kernel->add_scaled(row_of(b, word) + CTRF_SVD_RANK, 1, vector,
                                               CTRF_BUILTIN_DIMENSIONS);
            part += length;
        }
    }
    return CTRF_OK;
}

static double coverage_of(const builder *b) {
    const float *frequencies = b->sources->vocabulary->frequencies.at;
    double known = 0, all = 0;
    for (size_t word = 0; word < b->vectors->words; word++) {
        const float *outside = row_of(b, word) + CTRF_SVD_RANK;
        if (b->sources->kernel->dot(outside, outside, b->vectors->width - CTRF_SVD_RANK) > 0)
            known += frequencies[word];
        all += frequencies[word];
    }
    return known / fmax(all, 1);
}

static ctrf_status_t take_builtin(builder *b, ctrf_error_t *error) {
    CTRF_TRY(allocate(b->vectors, CTRF_BUILTIN_DIMENSIONS, error));
    CTRF_TRY(ctrf_pool_run(b->sources->pool, ctrf_task_count(b->vectors->words, WORDS_PER_TASK),
                           look_up_task, b, error));
    return coverage_of(b) < LEAST_ENGLISH_COVERAGE ? allocate(b->vectors, 0, error) : CTRF_OK;
}

static ctrf_status_t take_file(builder *b, ctrf_error_t *error) {
    ctrf_word2vec file = {.words = &b->sources->vocabulary->words,
                          .count = b->vectors->words,
                          .rules = b->sources->rules,
                          .pool = b->sources->pool};
    ctrf_status_t status = ctrf_word2vec_read(&file, b->sources->outside, error);
    if (status == CTRF_OK)
        status = allocate(b->vectors, file.dimensions, error);
    for (size_t word = 0; status == CTRF_OK && word < file.count; word++) {
        /* Scaled to at most 1, so that no square overflows. */
        const float *given = file.rows.at + word * file.dimensions;
        float largest = 0;
        for (size_t j = 0; j < file.dimensions; j++)
            largest = CTRF_MAX(largest, fabsf(given[j]));
        for (size_t j = 0; largest > 0 && j < file.dimensions; j++)
            row_of(b, word)[CTRF_SVD_RANK + j] = given[j] / largest;
    }
    free(file.rows.at);
    return status;
}

static ctrf_status_t take_outside(builder *b, ctrf_error_t *error) {
    if (!strcmp(b->sources->outside, "none"))
        return allocate(b->vectors, 0, error);
    return strcmp(b->sources->outside, "builtin") ? take_file(b, error) : take_builtin(b, error);
}

static ctrf_status_t learn_from_sentences(builder *b, ctrf_error_t *error) {
    const ctrf_vector_sources *sources = b->sources;
    size_t words = b->vectors->words, contexts = ctrf_frequent_words(b->vectors);
    ctrf_sparse matrix = {0};
    ctrf_status_t status =
        ctrf_ppmi(&matrix, sources->sample, words, contexts, sources->pool, error);
    if (status == CTRF_OK)
        status = ctrf_svd_project(&matrix, contexts, b->vectors->rows.at, b->vectors->width,
                                  sources->kernel, sources->pool, error);
    ctrf_sparse_free(&matrix);
    return status;
}

/* Finds the mean direction of the frequent words, in columns `first` up to `end`. */
static void find_centre(builder *b, size_t first, size_t end) {
    const ctrf_kernel *kernel = b->sources->kernel;
    size_t known = 0;
    for (size_t word = 0; word < ctrf_frequent_words(b->vectors); word++) {
        const float *part = row_of(b, word) + first;
        float square = kernel->dot(part, part, end - first);
        if (square > 0)
            kernel->add_scaled(b->centre.at + first, 1 / sqrtf(square), part, end - first);
        known += square > 0;
    }
    /* One more, so that a lone word keeps its direction. */
    for (size_t j = first; j < end; j++)
        b->centre.at[j] /= (float)known + 1;
}

static void centre_part(const builder *b, float *row, size_t first, size_t end) {
    const ctrf_kernel *kernel = b->sources->kernel;
    if (ctrf_normalise_row(kernel, row + first, end - first) == 0)
        return;
    kernel->add_scaled(row + first, -1, b->centre.at + first, end - first);
    ctrf_normalise_row(kernel, row + first, end - first);
}

static ctrf_status_t join_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker, (void)error;
    const builder *b = context;
    size_t width = b->vectors->width, end = ctrf_task_end(task, b->vectors->words, WORDS_PER_TASK);
    for (size_t word = task * WORDS_PER_TASK; word < end; word++) {
        centre_part(b, row_of(b, word), 0, CTRF_SVD_RANK);
        centre_part(b, row_of(b, word), CTRF_SVD_RANK, width);
        ctrf_normalise_row(b->sources->kernel, row_of(b, word), width);
    }
    return CTRF_OK;
}

static ctrf_status_t build(builder *b, ctrf_error_t *error) {
    ctrf_word_vectors *vectors = b->vectors;
    vectors->words = CTRF_MIN(b->sources->vocabulary->topic_words, MOST_WORDS);
    CTRF_TRY(take_outside(b, error));
    vectors->coverage = coverage_of(b);
    CTRF_TRY(learn_from_sentences(b, error));
    CTRF_TRY(CTRF_ZEROED(b->centre, vectors->width, error));
    find_centre(b, 0, CTRF_SVD_RANK);
    find_centre(b, CTRF_SVD_RANK, vectors->width);
    return ctrf_pool_run(b->sources->pool, ctrf_task_count(vectors->words, WORDS_PER_TASK),
                         join_task, b, error);
}

ctrf_status_t ctrf_learn_word_vectors(ctrf_word_vectors *vectors,
                                      const ctrf_vector_sources *sources, ctrf_error_t *error) {
    builder b = {.vectors = vectors, .sources = sources};
    ctrf_status_t status = build(&b, error);
    free(b.centre.at);
    return status;
}
