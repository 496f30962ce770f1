/* What the responses say of each term before any weight is fitted. A term that leans towards high
 * or low responses gets a prior that is wider and leans the same way, and its lean is its polarity.
 */
#include "fit/design.h"

#include <math.h>

/* A row of evidence: documents; the amount; and the amount times the squared targets, and each one.
 */
enum { DOCUMENTS, AMOUNT, SQUARES, TARGETS };
enum { SLICE = 128 }; /* chunks between progress reports */

/* Pairs and families count for a little less than words. */
static const float LESSER = 0.8F;
/* A lean is shrunk as if this much of the term had been seen in average documents. */
static const float DOUBT = 4;
/* The prior deviation of a term that does not lean at all, beside 1 for each unit of lean. */
static const float NEUTRAL = 0.4F;

static size_t width_of(const ctrf_design *design) {
    return TARGETS + design->fit->model->readout.outputs.size;
}

ctrf_witness ctrf_witness_of(const ctrf_fit *fit, size_t document) {
    ctrf_witness witness = {0, 0, 0};
    float present = 0;
    for (size_t i = 0; i < fit->responses; i++) {
        float target = fit->targets.at[document * fit->responses + i];
        if (isnan(target))
            continue;
        witness.weight = 1;
        witness.tone += target / (float)fit->responses;
        witness.square += (target * target - witness.square) / ++present;
    }
    return witness;
}

static void add_document(const ctrf_design *design, float *restrict evidence, ctrf_cells cells,
                         size_t document) {
    const ctrf_fit *fit = design->fit;
    const float *targets = fit->targets.at + document * fit->responses;
    ctrf_witness once = ctrf_witness_of(fit, document);
    size_t width = width_of(design);
    bool classes = fit->model->readout.task == CTRF_TASK_CLASSES;
    for (size_t r = 0; r < fit->responses; r++) {
        if (isnan(targets[r]))
            continue;
        size_t column = TARGETS + (classes ? (size_t)targets[r] : r);
        float target = classes ? 1 : targets[r];
        for (size_t i = 0; i < cells.size; i++) {
            float *row = evidence + cells.at[i].term * width;
            row[DOCUMENTS] += once.weight;
            row[AMOUNT] += once.weight * cells.at[i].value;
            row[SQUARES] += once.square * cells.at[i].value;
            row[column] += target * cells.at[i].value;
        }
        once = (ctrf_witness){0, 0, 0};
    }
}

typedef struct {
    ctrf_design *design;
    size_t slice;
} pass;

/* The documents whose evidence a fold collects: its own, or for the last all that remain. */
static void span_of(const ctrf_design *design, size_t number, size_t *first, size_t *end) {
    bool last = number == design->fold_count;
    *first = last ? design->folds[number - 1].end : design->folds[number].first;
    *end = last ? design->fit->documents : design->folds[number].end;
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
            add_document(design, design->folds[number].evidence.at,
                         ctrf_chunk_cells(&chunk, chunk.words, d), d);
    }
    return CTRF_OK;
}

static float lean_of(const ctrf_readout *readout, const float *row, size_t output) {
    bool classes = readout->task == CTRF_TASK_CLASSES;
    float expected = classes ? (float)readout->outputs.at[output].mean * row[AMOUNT] : 0;
    return (row[TARGETS + output] - expected) / (CTRF_MAX(row[AMOUNT], 0) + DOUBT);
}

/* Wider for a term that leans, and for one whose documents agree. */
static float deviation_of(const ctrf_readout *readout, const float *row) {
    float lean = 0;
    for (size_t output = 0; output < readout->outputs.size; output++)
        lean = CTRF_MAX(lean, fabsf(lean_of(readout, row, output)));
    if (readout->task == CTRF_TASK_CLASSES)
        return NEUTRAL + lean;
    float variance = (row[SQUARES] + DOUBT) / (CTRF_MAX(row[AMOUNT], 0) + DOUBT) - lean * lean;
    return (NEUTRAL + lean) / sqrtf(CTRF_MAX(variance, 0.05F));
}

/* Inverse document frequency. */
static float rarity_at(const ctrf_fit *fit, float documents) {
    return 1 + CTRF_MAX(logf(((float)fit->witnesses + 1) / (documents + 1)), 0);
}

/* A term of one document says nothing of any other. */
static float rarity_of(const ctrf_design *design, size_t column, const float *row) {
    if (row[DOCUMENTS] < 2)
        return 0;
    size_t seen = (size_t)row[DOCUMENTS];
    float rarity = seen < CTRF_LENGTH(design->rarities) ? design->rarities[seen]
                                                        : rarity_at(design->fit, row[DOCUMENTS]);
    return column < ctrf_first_pair_term(&design->fit->model->readout.terms) ? rarity
                                                                             : LESSER * rarity;
}

enum { COLUMNS_PER_TASK = 4096 };

/* Leaves in the last fold the evidence of all documents, and in each other that of all but its own.
 */
static ctrf_status_t combine_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    ctrf_design *design = context;
    size_t width = width_of(design), first = task * COLUMNS_PER_TASK;
    size_t end = ctrf_task_end(task, design->constant, COLUMNS_PER_TASK);
    float *all = design->folds[design->fold_count].evidence.at;
    for (size_t f = 0; f < design->fold_count; f++)
        for (size_t i = first * width; i < end * width; i++)
            all[i] += design->folds[f].evidence.at[i];
    for (size_t f = 0; f < design->fold_count; f++)
        for (size_t i = first * width; i < end * width; i++)
            design->folds[f].evidence.at[i] = all[i] - design->folds[f].evidence.at[i];
    for (size_t term = first; term < CTRF_MIN(end, design->terms); term++)
        design->term_documents.at[term] = all[term * width + DOCUMENTS];
    return CTRF_OK;
}

ctrf_status_t ctrf_collect_evidence(ctrf_design *design, ctrf_error_t *error) {
    ctrf_fit *fit = design->fit;
    size_t folds = design->fold_count + 1, size = design->constant * width_of(design);
    for (size_t seen = 0; seen < CTRF_LENGTH(design->rarities); seen++)
        design->rarities[seen] = rarity_at(fit, (float)seen);
    CTRF_TRY(CTRF_RESIZE(design->term_documents, design->terms, error));
    for (size_t f = 0; f < folds; f++)
        CTRF_TRY(CTRF_ZEROED(design->folds[f].evidence, size, error));
    for (pass p = {design, 0}; p.slice * SLICE < design->word_cells.size; p.slice++)
        CTRF_TRY(ctrf_pool_run(&fit->pool, folds, collect_task, &p, error));
    for (size_t f = 0; f < folds; f++)
        CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, design->folds[f].evidence.at, size, error));
    return ctrf_pool_run(&fit->pool, ctrf_task_count(design->constant, COLUMNS_PER_TASK),
                         combine_task, design, error);
}

typedef struct {
    const ctrf_design *design;
    ctrf_fold *fold;
} weighing;

static ctrf_status_t weigh_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    const ctrf_design *design = ((weighing *)context)->design;
    ctrf_fold *fold = ((weighing *)context)->fold;
    const ctrf_readout *readout = &design->fit->model->readout;
    size_t end = ctrf_task_end(task, design->constant, COLUMNS_PER_TASK);
    for (size_t column = task * COLUMNS_PER_TASK; column < end; column++) {
        const float *row = fold->evidence.at + column * width_of(design);
        float deviation = rarity_of(design, column, row) * deviation_of(readout, row);
        fold->variances.at[column] = deviation * deviation;
        for (size_t output = 0; output < readout->outputs.size; output++)
            fold->weights.at[output * design->columns + column] =
                deviation * lean_of(readout, row, output);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_weigh_evidence(const ctrf_design *design, ctrf_fold *fold, ctrf_error_t *error) {
    CTRF_TRY(ctrf_pool_run(&design->fit->pool, ctrf_task_count(design->constant, COLUMNS_PER_TASK),
                           weigh_task, &(weighing){design, fold}, error));
    free(fold->evidence.at);
    fold->evidence = (ctrf_floats){0};
    return CTRF_OK;
}

float ctrf_term_polarity(const ctrf_design *design, const ctrf_fold *fold, size_t term,
                         ctrf_witness witness, float amount) {
    const ctrf_floats *inherited = &design->fit->model->readout.term_rows;
    if (design->fit->base && inherited->at[term] != 0)
        return inherited->at[term];
    size_t width = width_of(design);
    const float *row = fold->evidence.at + term * width;
    float tone = row[TARGETS];
    for (size_t i = TARGETS + 1; i < width; i++)
        tone += row[i];
    tone = tone / (float)(width - TARGETS) - witness.weight * amount * witness.tone;
    float lean = tone / (CTRF_MAX(row[AMOUNT] - witness.weight * amount, 0) + DOUBT);
    /* Squared, so that a few strong words outweigh many faint ones. */
    return lean * fabsf(lean);
}
