#include "fit/readout/term_priors.h"

#include <math.h>

/* A row of statistics: documents; the amount; and the amount times the squared targets, and each
 * one.
 */
enum { DOCUMENTS, AMOUNT, SQUARES, TARGETS };
enum { SLICE = 128 }; /* chunks between progress reports */

/* The prior deviation of a term that has no polarity, beside 1 for each unit of polarity. */
static const float NEUTRAL = 0.4F;
/* So that a few documents that happen to agree do not widen a prior without end. */
static const float LEAST_VARIANCE = 0.05F;
enum { TABLED_IDFS = 256 }; /* most terms are in fewer documents than this */

static size_t width_of(const ctrf_design *design) {
    return TARGETS + design->readout->outputs.size;
}

ctrf_target_moments ctrf_target_moments_of(const ctrf_targets *targets, size_t document) {
    ctrf_target_moments moments = {0, 0, 0};
    float present = 0;
    for (size_t i = 0; i < targets->width; i++) {
        float target = targets->values.at[document * targets->width + i];
        if (isnan(target))
            continue;
        moments.weight = targets->weights.at[document];
        moments.mean += target / (float)targets->width;
        moments.square += (target * target - moments.square) / ++present;
    }
    return moments;
}

static void add_document(const ctrf_design *design, float *restrict statistics, ctrf_cells cells,
                         size_t document) {
    const ctrf_training_set *set = design->set;
    const float *targets = set->targets.values.at + document * set->targets.width;
    ctrf_target_moments once = ctrf_target_moments_of(&set->targets, document);
    size_t width = width_of(design);
    bool classes = set->targets.task == CTRF_TASK_CLASSES;
    for (size_t r = 0; r < set->targets.width; r++) {
        if (isnan(targets[r]))
            continue;
        size_t column = TARGETS + (classes ? (size_t)targets[r] : r);
        float target = set->targets.weights.at[document] * (classes ? 1 : targets[r]);
        float present = (float)(once.weight > 0), square = once.weight * once.square;
        for (size_t i = 0; i < cells.size; i++) {
            float *row = statistics + cells.at[i].term * width;
            row[DOCUMENTS] += present;
            row[AMOUNT] += once.weight * cells.at[i].value;
            row[SQUARES] += square * cells.at[i].value;
            row[column] += target * cells.at[i].value;
        }
        once = (ctrf_target_moments){0, 0, 0};
    }
}

typedef struct {
    ctrf_design *design;
    size_t slice;
} pass;

/* The documents whose statistics a fold collects: its own, or for the last all that remain. */
static void span_of(const ctrf_design *design, size_t number, size_t *first, size_t *end) {
    bool last = number == design->fold_count;
    *first = last ? design->folds[number - 1].end : design->folds[number].first;
    *end = last ? design->set->documents : design->folds[number].end;
}

static ctrf_status_t collect_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    const pass *p = context;
    ctrf_design *design = p->design;
    size_t number = design->fold_count - task, first, end; /* the largest first */
    span_of(design, number, &first, &end);
    size_t from = first / design->each + p->slice * SLICE;
    for (size_t c = from; c < from + SLICE && c * design->each < end; c++) {
        ctrf_chunk chunk;
        CTRF_TRY(ctrf_design_chunk(design, c, worker, &chunk, error));
        for (size_t d = CTRF_MAX(first, chunk.first); d < CTRF_MIN(end, chunk.end); d++)
            add_document(design, design->folds[number].statistics.at,
                         ctrf_chunk_cells(&chunk, chunk.words, d), d);
    }
    return CTRF_OK;
}

static float polarity_of(const ctrf_readout *readout, const float *row, size_t output) {
    bool classes = readout->task == CTRF_TASK_CLASSES;
    float expected = classes ? (float)readout->outputs.at[output].mean * row[AMOUNT] : 0;
    return (row[TARGETS + output] - expected) /
           (CTRF_MAX(row[AMOUNT], 0) + CTRF_POLARITY_SHRINKAGE);
}

/* Wider for a term with a polarity, and for one whose documents agree. */
static float deviation_of(const ctrf_readout *readout, const float *row) {
    float polarity = 0;
    for (size_t output = 0; output < readout->outputs.size; output++)
        polarity = CTRF_MAX(polarity, fabsf(polarity_of(readout, row, output)));
    if (readout->task == CTRF_TASK_CLASSES)
        return NEUTRAL + polarity;
    float variance = (row[SQUARES] + CTRF_POLARITY_SHRINKAGE) /
                         (CTRF_MAX(row[AMOUNT], 0) + CTRF_POLARITY_SHRINKAGE) -
                     polarity * polarity;
    return (NEUTRAL + polarity) / sqrtf(CTRF_MAX(variance, LEAST_VARIANCE));
}

static bool is_pause(const ctrf_design *design, size_t column) {
    return column < design->terms && design->kinds.at[column] & CTRF_TERM_PAUSE;
}

/* Inverse document frequency. */
static float idf_at(const ctrf_training_set *set, float documents) {
    return 1 + CTRF_MAX(logf(((float)set->targets.most_labelled + 1) / (documents + 1)), 0);
}

float ctrf_term_idf(const ctrf_design *design, size_t term) {
    return idf_at(design->set, CTRF_MAX(design->term_documents.at[term], 2));
}

float ctrf_unseen_variance(const ctrf_design *design) {
    float deviation = NEUTRAL * idf_at(design->set, 2);
    return deviation * deviation;
}

/* A term of one document says nothing of any other. Nor does a comma: where it goes with the
 * rating, it only tells one source or period of the reviews from another. */
static float idf_of(const ctrf_design *design, const float *idfs, size_t column, const float *row) {
    if (row[DOCUMENTS] < 2 || is_pause(design, column))
        return 0;
    size_t seen = (size_t)row[DOCUMENTS];
    return seen < TABLED_IDFS ? idfs[seen] : idf_at(design->set, row[DOCUMENTS]);
}

enum { COLUMNS_PER_TASK = 4096 };

/* Leaves in the last fold the statistics of all documents, and in each other that of all but its
 * own.
 */
static ctrf_status_t combine_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    ctrf_design *design = context;
    size_t width = width_of(design), first = task * COLUMNS_PER_TASK;
    size_t end = ctrf_task_end(task, design->constant, COLUMNS_PER_TASK);
    float *all = design->folds[design->fold_count].statistics.at;
    for (size_t f = 0; f < design->fold_count; f++)
        for (size_t i = first * width; i < end * width; i++)
            all[i] += design->folds[f].statistics.at[i];
    for (size_t f = 0; f < design->fold_count; f++)
        for (size_t i = first * width; i < end * width; i++)
            design->folds[f].statistics.at[i] = all[i] - design->folds[f].statistics.at[i];
    for (size_t term = first; term < CTRF_MIN(end, design->terms); term++)
        design->term_documents.at[term] = all[term * width + DOCUMENTS];
    return CTRF_OK;
}

ctrf_status_t ctrf_collect_term_statistics(ctrf_design *design, ctrf_error_t *error) {
    const ctrf_training_set *set = design->set;
    size_t folds = design->fold_count + 1, size = design->constant * width_of(design);
    CTRF_TRY(CTRF_RESIZE(design->term_documents, design->terms, error));
    for (size_t f = 0; f < folds; f++)
        CTRF_TRY(CTRF_ZEROED(design->folds[f].statistics, size, error));
    for (pass p = {design, 0}; p.slice * SLICE < design->word_cells.size; p.slice++)
        CTRF_TRY(ctrf_pool_run(set->pool, folds, collect_task, &p, error));
    for (size_t f = 0; f < folds; f++)
        CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, design->folds[f].statistics.at, size, error));
    return ctrf_pool_run(set->pool, ctrf_task_count(design->constant, COLUMNS_PER_TASK),
                         combine_task, design, error);
}

typedef struct {
    const ctrf_design *design;
    ctrf_fold *fold;
    float idfs[TABLED_IDFS];
} weighing;

static ctrf_status_t weigh_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    const ctrf_design *design = ((weighing *)context)->design;
    ctrf_fold *fold = ((weighing *)context)->fold;
    const ctrf_readout *readout = design->readout;
    bool polar = design->set->settings->learned_polarity;
    size_t end = ctrf_task_end(task, design->constant, COLUMNS_PER_TASK);
    for (size_t column = task * COLUMNS_PER_TASK; column < end; column++) {
        const float *row = fold->statistics.at + column * width_of(design);
        float deviation = idf_of(design, ((weighing *)context)->idfs, column, row) *
                          (polar ? deviation_of(readout, row) : NEUTRAL);
        fold->variances.at[column] = deviation * deviation;
        for (size_t output = 0; polar && output < readout->outputs.size; output++)
            fold->weights.at[output * design->columns + column] =
                deviation * polarity_of(readout, row, output);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_set_term_priors(const ctrf_design *design, ctrf_fold *fold,
                                   ctrf_error_t *error) {
    weighing job = {.design = design, .fold = fold};
    for (size_t seen = 0; seen < TABLED_IDFS; seen++)
        job.idfs[seen] = idf_at(design->set, (float)seen);
    CTRF_TRY(ctrf_pool_run(design->set->pool, ctrf_task_count(design->constant, COLUMNS_PER_TASK),
                           weigh_task, &job, error));
    free(fold->statistics.at);
    fold->statistics = (ctrf_floats){0};
    return CTRF_OK;
}

float ctrf_term_polarity(const ctrf_design *design, const ctrf_fold *fold, size_t term,
                         ctrf_target_moments without, float amount) {
    if (design->readout->polarity.of_terms.at[term] != 0)
        return design->readout->polarity.of_terms.at[term];
    size_t width = width_of(design);
    const float *row = fold->statistics.at + term * width;
    float sum = row[TARGETS];
    for (size_t i = TARGETS + 1; i < width; i++)
        sum += row[i];
    sum = sum / (float)(width - TARGETS) - without.weight * amount * without.mean;
    float polarity =
        sum / (CTRF_MAX(row[AMOUNT] - without.weight * amount, 0) + CTRF_POLARITY_SHRINKAGE);
    /* Squared, so that a few strong words outweigh many faint ones. */
    return polarity * fabsf(polarity);
}

void ctrf_keep_polarities(const ctrf_design *design, ctrf_readout *readout) {
    for (size_t term = 1; term < readout->polarity.of_terms.size; term++)
        readout->polarity.of_terms.at[term] = ctrf_term_polarity(
            design, &design->folds[design->fold_count], term, (ctrf_target_moments){0}, 0);
}
