#include "fit/readout/vector_source.h"

#include "fit/readout/term_priors.h"
#include "math/dense.h"
#include "vectors/builtin.h"

#include <math.h>

/* The later components of the vectors added nothing. */
enum { DIMENSIONS = 64 };
/* The ridge, in words. Anything from 1 to 30 did as well. */
static const double RIDGE = 5;

typedef struct {
    const ctrf_design *design;
    ctrf_weight_source *source;
    ctrf_ids terms;       /* of the words that have a vector and a variance */
    ctrf_doubles vectors; /* theirs, each times the root of its word's reliability */
    ctrf_floats roots;    /* that root */
    double inverse[DIMENSIONS][DIMENSIONS];
} regression;

static ctrf_status_t list_words(regression *r, ctrf_error_t *error) {
    const ctrf_design *design = r->design;
    const ctrf_strings *words = &design->set->vocabulary->words;
    for (size_t word = 0; word < ctrf_strings_size(words); word++) {
        size_t length, term = ctrf_word_term(word, false);
        const char *text = ctrf_strings_get(words, word, &length);
        float vector[CTRF_BUILTIN_DIMENSIONS], documents = design->term_documents.at[term];
        if (design->folds[design->fold_count].variances.at[term] == 0 || design->kinds.at[term] ||
            !ctrf_builtin_vector(text, length, vector))
            continue;
        float root = sqrtf(documents / (documents + CTRF_POLARITY_SHRINKAGE));
        double row[DIMENSIONS];
        for (size_t j = 0; j < DIMENSIONS; j++)
            row[j] = root * vector[j];
        CTRF_TRY(CTRF_PUSH(r->terms, (uint32_t)term, error));
        CTRF_TRY(CTRF_PUSH(r->roots, root, error));
        CTRF_TRY(CTRF_APPEND(r->vectors, row, DIMENSIONS, error));
    }
    return CTRF_OK;
}

/* A shrunken polarity is already the word's mean response times its reliability. */
static ctrf_status_t solve_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    const regression *r = context;
    size_t outputs = ctrf_design_outputs(r->design), output = task % outputs;
    const ctrf_fold *fold = &r->design->folds[task / outputs];
    const float *means = fold->weights.at + output * r->design->columns;
    double sums[DIMENSIONS] = {0}, direction[DIMENSIONS] = {0};
    for (size_t i = 0; i < r->terms.size; i++) {
        float variance = fold->variances.at[r->terms.at[i]];
        double polarity =
            variance > 0 ? means[r->terms.at[i]] / sqrtf(variance) / r->roots.at[i] : 0;
        for (size_t j = 0; j < DIMENSIONS; j++)
            sums[j] += polarity * r->vectors.at[i * DIMENSIONS + j];
    }
    for (size_t a = 0; a < DIMENSIONS; a++)
        for (size_t b = 0; b < DIMENSIONS; b++)
            direction[a] += r->inverse[CTRF_MAX(a, b)][CTRF_MIN(a, b)] * sums[b];
    float *weights = ctrf_source_weights(r->source, task / outputs, output);
    for (size_t i = 0; i < r->terms.size; i++) {
        double along = 0;
        for (size_t j = 0; j < DIMENSIONS; j++)
            along += direction[j] * r->vectors.at[i * DIMENSIONS + j];
        weights[r->terms.at[i]] =
            (float)along / r->roots.at[i] * ctrf_term_idf(r->design, r->terms.at[i]);
    }
    return CTRF_OK;
}

static ctrf_status_t regress(regression *r, ctrf_error_t *error) {
    const ctrf_design *design = r->design;
    ctrf_weight_source *source = r->source;
    size_t outputs = ctrf_design_outputs(design), problems = (design->fold_count + 1) * outputs;
    *source = (ctrf_weight_source){"vectors_share", .least_z = CTRF_FITTED_SOURCE_Z};
    source->output_stride = source->terms = ctrf_first_pair_term(&design->readout->terms);
    source->fold_stride = outputs * source->terms;
    CTRF_TRY(CTRF_ZEROED(source->weights, problems * source->terms, error));
    CTRF_TRY(list_words(r, error));
    if (!r->terms.size)
        return CTRF_OK;
    ctrf_add_outer_products(*r->inverse, r->vectors.at, r->terms.size, DIMENSIONS);
    for (size_t j = 0; j < DIMENSIONS; j++)
        r->inverse[j][j] += RIDGE;
    double log_determinant;
    if (!ctrf_invert(*r->inverse, DIMENSIONS, &log_determinant))
        return CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the regression on word vectors is singular");
    return ctrf_pool_run(design->set->pool, problems, solve_task, r, error);
}

ctrf_status_t ctrf_vector_source(const ctrf_design *design, ctrf_weight_source *source,
                                 ctrf_error_t *error) {
    regression *r;
    CTRF_TRY(CTRF_NEW(r, 1, error));
    r->design = design;
    r->source = source;
    ctrf_status_t status = regress(r, error);
    CTRF_FREE_ALL(r->terms.at, r->vectors.at, r->roots.at, r);
    return status;
}
