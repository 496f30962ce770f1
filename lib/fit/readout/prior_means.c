#include "fit/readout/prior_means.h"

#include <math.h>

typedef struct {
    ctrf_design *design;
    ctrf_doubles sums;
} sampler;

/* Sums over a sample of a problem's training rows: their number, scores and squared scores. With
 * classes, only the rows of the problem's own class count. */
static ctrf_status_t sample_task(void *context, size_t problem, size_t worker,
                                 ctrf_error_t *error) {
    enum { SAMPLE_ROWS = 400, SAMPLE_CHUNKS = 1024 };
    const sampler *s = context;
    ctrf_design *design = s->design;
    size_t outputs = ctrf_design_outputs(design), chunks = design->topic_cells.size;
    const ctrf_training_set *set = design->set;
    const ctrf_fold *fold = ctrf_problem_fold(design, problem);
    bool classes = set->targets.task == CTRF_TASK_CLASSES;
    double *sums = s->sums.at + 3 * problem;
    for (size_t c = 0; c < CTRF_MIN(chunks, SAMPLE_CHUNKS) && sums[0] < SAMPLE_ROWS; c++) {
        ctrf_chunk chunk;
        CTRF_TRY(ctrf_design_chunk(design, chunks - 1 - c, worker, &chunk, error));
        for (size_t d = chunk.first; d < chunk.end; d++) {
            if ((d >= fold->first && d < fold->end) ||
                (classes && set->targets.values.at[d] != (float)(problem % outputs)))
                continue;
            ctrf_row row = ctrf_design_row(design, fold, &chunk, d);
            double score = ctrf_row_score(&row, ctrf_problem_weights(design, problem));
            sums[0]++;
            sums[1] += score;
            sums[2] += score * score;
        }
    }
    return CTRF_OK;
}

/* A response with a long tail crowds into a corner of its range, where logistic scores are far from
 * 0 and spread little. Sets the constant for that, and returns the spread, which is at most 1. */
static double allow_for_crowding(const float ends[2], float *constant) {
    double mean = ctrf_place_in_range(ends, 0), deviation = ctrf_place_in_range(ends, 1) - mean;
    double spread = deviation / (mean * (1 - mean));
    if (!(spread < 1))
        return 1;
    *constant = (float)((1 - spread * spread) * log(mean / (1 - mean)));
    return spread;
}

/* Scales the prior means so that, with no fitting at all, they spread the scores moderately; or
 * with classes, so that they put a class's own documents on the right side of it. */
static void scale_problem(const sampler *s, size_t problem, size_t output) {
    const ctrf_design *design = s->design;
    const ctrf_training_set *set = design->set;
    bool classes = set->targets.task == CTRF_TASK_CLASSES;
    float *weights = ctrf_problem_weights(design, problem);
    size_t first = classes ? problem - output : problem;
    size_t end = first + (classes ? ctrf_design_outputs(design) : 1);
    double count = 1e-9, mean = 0, square = 0;
    for (size_t pooled = first; pooled < end; pooled++) {
        count += s->sums.at[3 * pooled];
        mean += s->sums.at[3 * pooled + 1];
        square += s->sums.at[3 * pooled + 2];
    }
    mean /= count;
    double size = classes ? mean : sqrt(fmax(square / count - mean * mean, 0));
    double wanted = design->loss->prior_size;
    weights[design->constant] = design->loss->prior_constant;
    if (design->loss == &ctrf_cross_entropy_loss)
        wanted *= allow_for_crowding(set->targets.ends.at + 2 * output, &weights[design->constant]);
    const double LEAST_SIZE = 0.01; /* means that say nothing are not stretched without end */
    float factor = (float)(wanted / fmax(size, LEAST_SIZE));
    for (size_t column = 0; column < design->constant; column++)
        weights[column] *= factor;
}

static ctrf_status_t scale(sampler *s, ctrf_error_t *error) {
    const ctrf_training_set *set = s->design->set;
    size_t outputs = ctrf_design_outputs(s->design), folds = s->design->fold_count + 1;
    CTRF_TRY(CTRF_ZEROED(s->sums, 3 * folds * outputs, error));
    CTRF_TRY(ctrf_pool_run(set->pool, folds * outputs, sample_task, s, error));
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, s->sums.at, s->sums.size, error));
    for (size_t fold = 0; fold < folds; fold++)
        for (size_t output = 0; output < outputs; output++)
            scale_problem(s, fold * outputs + output, output);
    return CTRF_OK;
}

ctrf_status_t ctrf_scale_prior_means(ctrf_design *design, ctrf_error_t *error) {
    sampler s = {.design = design};
    ctrf_status_t status = scale(&s, error);
    free(s.sums.at);
    return status;
}
