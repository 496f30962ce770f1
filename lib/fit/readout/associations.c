#include "fit/readout/associations.h"

#include <math.h>

/* Documents fall into this many levels of praise, of equal width. */
enum { LEVELS = 5 };
/* More documents change little. They are summed in this many parts, whatever the threads. */
enum { MOST_DOCUMENTS = 30000, PARTS = 2 };
/* A level counts as having this share of the documents more, so that a handful cannot rule. */
static const double EXTRA_SHARE = 0.005;
/* An association is shrunk as if the term were also in this many neutral documents. */
static const float SHRINKAGE = 10;

typedef struct {
    const ctrf_design *design;
    const float *tones;
    size_t documents;
    double weights[LEVELS], centre; /* the centre is the mean praise under those weights */
    ctrf_floats sums; /* by part and term: the weighted amount, and that times praise */
} pass;

/* From -1 to 1; NaN without a response. */
static double praise_of(const pass *p, size_t document) {
    const ctrf_targets *targets = &p->design->set->targets;
    const float *values = targets->values.at + document * targets->width;
    if (targets->task == CTRF_TASK_CLASSES)
        return isnan(*values) ? NAN : p->tones[(size_t)*values];
    double sum = 0, count = 0;
    for (size_t i = 0; i < targets->width; i++) {
        if (isnan(values[i]) || p->tones[i] == 0)
            continue;
        sum += p->tones[i] * (2 * ctrf_place_in_range(targets->ends.at + 2 * i, values[i]) - 1);
        count++;
    }
    return count > 0 ? sum / count : NAN;
}

static size_t level_of(double praise) {
    return (size_t)CTRF_CLAMP((praise + 1) / 2 * LEVELS, 0, LEVELS - 1);
}

static ctrf_status_t balance(pass *p, ctrf_error_t *error) {
    double sums[2][LEVELS] = {{0}}, *counts = sums[0], *praises = sums[1], all = 0;
    const float *weights = p->design->set->targets.weights.at;
    for (size_t d = 0; d < p->documents; d++) {
        double praise = praise_of(p, d);
        if (isnan(praise))
            continue;
        counts[level_of(praise)] += weights[d];
        praises[level_of(praise)] += weights[d] * praise;
    }
    CTRF_TRY(
        ctrf_cluster_sum(p->design->set->cluster, sums, 2 * (size_t)LEVELS, sizeof **sums, error));
    for (size_t level = 0; level < LEVELS; level++)
        all += counts[level];
    double total = 0;
    for (size_t level = 0; level < LEVELS; level++) {
        p->weights[level] = 1 / (counts[level] + EXTRA_SHARE * all + 1);
        total += p->weights[level] * counts[level];
        p->centre += p->weights[level] * praises[level];
    }
    p->centre /= total > 0 ? total : 1;
    for (size_t level = 0; total > 0 && level < LEVELS; level++)
        p->weights[level] *= all / total;
    return CTRF_OK;
}

static ctrf_status_t sum_task(void *context, size_t part, size_t worker, ctrf_error_t *error) {
    const pass *p = context;
    const ctrf_design *design = p->design;
    float *restrict sums = p->sums.at + 2 * part * design->terms;
    for (size_t c = part; c * design->each < p->documents; c += PARTS) {
        ctrf_chunk chunk;
        CTRF_TRY(ctrf_design_chunk(design, c, worker, &chunk, error));
        for (size_t d = chunk.first; d < CTRF_MIN(chunk.end, p->documents); d++) {
            double praise = praise_of(p, d);
            if (isnan(praise))
                continue;
            ctrf_cells cells = ctrf_chunk_cells(&chunk, chunk.words, d);
            float weight = (float)p->weights[level_of(praise)] * design->set->targets.weights.at[d];
            float centred = weight * (float)(praise - p->centre);
            for (size_t i = 0; i < cells.size && cells.at[i].term < design->terms; i++) {
                sums[2 * (size_t)cells.at[i].term] += weight * cells.at[i].value;
                sums[2 * (size_t)cells.at[i].term + 1] += centred * cells.at[i].value;
            }
        }
    }
    return CTRF_OK;
}

static ctrf_status_t associate(pass *p, ctrf_floats *associations, ctrf_error_t *error) {
    const ctrf_design *design = p->design;
    size_t size = 2 * design->terms;
    CTRF_TRY(balance(p, error));
    CTRF_TRY(CTRF_ZEROED(p->sums, PARTS * size, error));
    CTRF_TRY(ctrf_pool_run(design->set->pool, PARTS, sum_task, p, error));
    for (size_t part = 1; part < PARTS; part++)
        for (size_t i = 0; i < size; i++)
            p->sums.at[i] += p->sums.at[part * size + i];
    CTRF_TRY(CTRF_CLUSTER_SUM(design->set->cluster, p->sums.at, size, error));
    CTRF_TRY(CTRF_RESIZE(*associations, design->terms, error));
    for (size_t term = 0; term < design->terms; term++) {
        float mean = p->sums.at[2 * term + 1] / (p->sums.at[2 * term] + SHRINKAGE);
        /* Squared, so that a few strong words outweigh many faint ones. */
        associations->at[term] = mean * fabsf(mean);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_find_associations(const ctrf_design *design, const float *tones,
                                     ctrf_floats *associations, ctrf_error_t *error) {
    const ctrf_training_set *set = design->set;
    size_t wanted = MOST_DOCUMENTS * set->all_documents / CTRF_MAX(set->targets.labelled, 1);
    pass p = {.design = design, .tones = tones, .documents = ctrf_rank_share(set, wanted)};
    ctrf_status_t status = associate(&p, associations, error);
    free(p.sums.at);
    return status;
}
