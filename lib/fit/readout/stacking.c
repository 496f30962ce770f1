#include "fit/readout/stacking.h"

#include "math/regression.h"

#include <math.h>

enum { OWN, FIRST_SOURCE };
_Static_assert(FIRST_SOURCE + CTRF_MOST_SOURCES <= CTRF_MOST_PREDICTORS, "too many sources");

/* In documents. The scores are much alike, and this draws their factors together. */
static const double RIDGE = 16;
/* The solver's own score keeps at least this part of the factor that it would have alone, since it
 * holds the topics and the user's features too. */
static const double LEAST_OWN = 0.1;
/* Its factor alone is 1 or more, unless it has learned nothing. */
static const double LEAST_UNIT = 0.5;

typedef struct {
    ctrf_penalty_search *search;
    const ctrf_design *design;
    const ctrf_sources *sources;
    size_t outputs;
    ctrf_floats scores; /* this rank's held-out documents by outputs by sources */
    ctrf_bytes all_scores;
    ctrf_doubles shares; /* outputs by sources */
} stack;

static float source_score(ctrf_cells cells, const float *weights, size_t terms) {
    float score = 0;
    for (size_t i = 0; i < cells.size && cells.at[i].term < terms; i++)
        score += weights[cells.at[i].term] * cells.at[i].value;
    return score;
}

static ctrf_status_t score_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    const stack *s = context;
    size_t count = s->sources->count;
    ctrf_chunk chunk;
    CTRF_TRY(ctrf_design_chunk(s->design, task, worker, &chunk, error));
    for (size_t f = 0; f < s->design->fold_count; f++) {
        const ctrf_fold *fold = &s->design->folds[f];
        for (size_t d = CTRF_MAX(chunk.first, fold->first); d < CTRF_MIN(chunk.end, fold->end);
             d++) {
            ctrf_row row = ctrf_design_row(s->design, fold, &chunk, d);
            float *scores = s->scores.at + d * s->outputs * count;
            for (size_t i = 0; i < s->outputs * count; i++) {
                const ctrf_weight_source *source = &s->sources->at[i % count];
                scores[i] =
                    i >= count && !source->output_stride
                        ? scores[i % count]
                        : row.factor * source_score(row.scaled,
                                                    ctrf_source_weights(source, f, i / count),
                                                    source->terms);
            }
        }
    }
    return CTRF_OK;
}

static const float *source_scores(const stack *s, size_t row, size_t output) {
    return (const float *)s->all_scores.at + (row * s->outputs + output) * s->sources->count;
}

typedef struct {
    const stack *stack;
    ctrf_trial trial;
    size_t output;
} column;

static ctrf_case case_of(const void *context, size_t number) {
    const column *c = context;
    const ctrf_targets *targets = c->trial.targets;
    const float *row = c->trial.rows + number * ctrf_trial_width(targets);
    bool classes = targets->task == CTRF_TASK_CLASSES;
    double target = row[targets->outputs + (classes ? 0 : c->output)];
    if (isnan(target))
        return (ctrf_case){0};
    if (classes)
        target = target == (double)c->output;
    else if (c->stack->design->readout->bounded)
        target = ctrf_place_in_range(targets->ends.at + 2 * c->output, target);
    ctrf_case made = {{row[c->output]}, (float)target, row[ctrf_trial_width(targets) - 1]};
    for (size_t j = 0; j < c->stack->sources->count; j++)
        made.predictors[FIRST_SOURCE + j] = source_scores(c->stack, number, c->output)[j];
    return made;
}

/* Backward elimination. The result is in the units of the solver's own score, which an update goes
 * on from; with no source left it is that score. */
static ctrf_coefficients choose_factors(const ctrf_regression *problem, const ctrf_sources *given,
                                        size_t classes) {
    size_t sources = given->count;
    const uint32_t only_own = 1U << OWN;
    uint32_t used = (1U << (FIRST_SOURCE + sources)) - 1;
    ctrf_coefficients alone = ctrf_regress(problem, only_own), best = alone;
    while (used != only_own) {
        best = ctrf_regress(problem, used);
        size_t weakest = OWN;
        double least = 1;
        for (size_t j = FIRST_SOURCE; j < FIRST_SOURCE + sources; j++) {
            /* Among many classes, some would pass by chance. */
            double z = given->at[j - FIRST_SOURCE].least_z;
            double support = best.z[j] / sqrt(z * z + 2 * log((double)CTRF_MAX(classes, 2) - 1));
            if (used >> j & 1 && !(support >= least)) {
                weakest = j;
                least = support;
            }
        }
        if (weakest == OWN)
            break;
        used &= ~(1U << weakest);
    }
    if (used == only_own)
        return (ctrf_coefficients){.slopes[OWN] = 1};
    double unit = fmax(alone.slopes[OWN], LEAST_UNIT);
    for (size_t j = 0; j < FIRST_SOURCE + sources; j++)
        best.slopes[j] /= unit;
    best.slopes[OWN] = fmax(best.slopes[OWN], LEAST_OWN);
    best.intercept = 0;
    for (size_t j = 0; j < FIRST_SOURCE + sources; j++)
        best.intercept += best.means[j] * ((j == OWN) - best.slopes[j]);
    return best;
}

static void apply(const stack *s, size_t output, const ctrf_coefficients *factors) {
    const ctrf_design *design = s->design;
    ctrf_trial trial = ctrf_solver_trial(s->search->solver, &s->search->trial);
    const double *slopes = factors->slopes;
    for (size_t i = 0; i < trial.count; i++) {
        float *score = (float *)s->search->trial.at + i * ctrf_trial_width(trial.targets) + output;
        double sum = factors->intercept + slopes[OWN] * *score;
        for (size_t j = 0; j < s->sources->count; j++)
            sum += slopes[FIRST_SOURCE + j] * source_scores(s, i, output)[j];
        *score = (float)sum;
    }
    float *weights = s->search->weights.at + output * design->columns;
    for (size_t i = 0; i < design->columns; i++)
        weights[i] *= (float)slopes[OWN];
    weights[design->constant] += (float)factors->intercept;
    for (size_t j = 0; j < s->sources->count; j++) {
        const float *given = ctrf_source_weights(&s->sources->at[j], design->fold_count, output);
        for (size_t term = 1; term < s->sources->at[j].terms; term++)
            weights[term] += (float)slopes[FIRST_SOURCE + j] * given[term];
    }
}

/* A source's share is its part of the sum of the deviations that each adds to the score. */
static void note_shares(const stack *s, size_t output, const ctrf_coefficients *factors) {
    double total = 0, *shares = s->shares.at + output * s->sources->count;
    for (size_t j = 0; j < FIRST_SOURCE + s->sources->count; j++)
        total += fabs(factors->slopes[j]) * factors->deviations[j];
    for (size_t j = FIRST_SOURCE; total > 0 && j < FIRST_SOURCE + s->sources->count; j++)
        shares[j - FIRST_SOURCE] = fabs(factors->slopes[j]) * factors->deviations[j] / total;
}

static ctrf_status_t stack_output(const stack *s, size_t output, ctrf_error_t *error) {
    ctrf_cluster *cluster = s->design->set->cluster;
    const ctrf_readout *readout = s->design->readout;
    column cases = {s, ctrf_solver_trial(s->search->solver, &s->search->trial), output};
    ctrf_regression problem = {readout->bounded || readout->task == CTRF_TASK_CLASSES, RIDGE,
                               cases.trial.count, case_of, &cases};
    /* One rank's verdict for all, in case their arithmetic differs in the last bit. */
    ctrf_coefficients factors = {0};
    if (!cluster->rank)
        factors = choose_factors(&problem, s->sources,
                                 readout->task == CTRF_TASK_CLASSES ? s->outputs : 0);
    CTRF_TRY(ctrf_cluster_sum(cluster, &factors, sizeof factors / sizeof(double), sizeof(double),
                              error));
    apply(s, output, &factors);
    note_shares(s, output, &factors);
    return ctrf_pool_check(s->design->set->pool, 0, error);
}

/* The mean over outputs. */
static ctrf_status_t report_shares(const stack *s, ctrf_figures_t *figures, ctrf_error_t *error) {
    const ctrf_sources *sources = s->sources;
    for (size_t j = 0; j < sources->count; j++) {
        double share = 0;
        for (size_t output = 0; output < s->outputs; output++)
            share += s->shares.at[output * sources->count + j] / (double)s->outputs;
        CTRF_TRY(ctrf_figures_add(figures, sources->at[j].figure, -1, share, error));
    }
    return CTRF_OK;
}

static ctrf_status_t run(stack *s, ctrf_error_t *error) {
    const ctrf_design *design = s->design;
    size_t held_out = design->folds[design->fold_count - 1].end;
    CTRF_TRY(CTRF_RESIZE(s->scores, held_out * s->outputs * s->sources->count, error));
    CTRF_TRY(CTRF_ZEROED(s->shares, s->outputs * s->sources->count, error));
    CTRF_TRY(ctrf_pool_run(design->set->pool, ctrf_task_count(held_out, design->each), score_task,
                           s, error));
    CTRF_TRY(ctrf_cluster_gather(design->set->cluster, s->scores.at, s->scores.size * sizeof(float),
                                 &s->all_scores, error));
    for (size_t output = 0; output < s->outputs; output++)
        CTRF_TRY(stack_output(s, output, error));
    return CTRF_OK;
}

ctrf_status_t ctrf_stack(ctrf_penalty_search *search, const ctrf_sources *sources,
                         double *parameters, ctrf_figures_t *figures, ctrf_error_t *error) {
    *parameters = 0;
    if (!sources->count)
        return CTRF_OK;
    stack s = {search, search->solver->design, sources, .outputs = search->solver->outputs};
    ctrf_status_t status = run(&s, error);
    if (status == CTRF_OK)
        status = report_shares(&s, figures, error);
    for (size_t i = 0; i < s.shares.size; i++)
        *parameters += (s.shares.at[i] > 0) / (double)s.design->set->targets.width;
    CTRF_FREE_ALL(s.scores.at, s.all_scores.at, s.shares.at);
    return status;
}
