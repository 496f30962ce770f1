#include "fit/readout/solver.h"

#include <math.h>

enum { SLICE = 256 };              /* chunks between progress reports */
enum { PASSES_WITHOUT_WORDS = 4 }; /* such rows are short, and their columns overlap more */
enum { FEWEST_TO_SCORE = 20 }; /* with fewer, a held-out score shows only the link fitted to them */

ctrf_solver ctrf_solver_for(ctrf_design *design) {
    size_t outputs = ctrf_design_outputs(design);
    return (ctrf_solver){.design = design,
                         .outputs = outputs,
                         .problems = (design->fold_count + 1) * outputs,
                         .random = ctrf_random_stream(design->set->settings->seed, UINT64_MAX)};
}

void ctrf_solver_free(ctrf_solver *solver) {
    CTRF_FREE_ALL(solver->order.at, solver->scores.at, solver->trial.at);
}

static ctrf_status_t solve_task(void *context, size_t problem, size_t worker, ctrf_error_t *error) {
    ctrf_solver *s = context;
    const ctrf_training_set *set = s->design->set;
    const ctrf_fold *fold = ctrf_problem_fold(s->design, problem);
    float *weights = ctrf_problem_weights(s->design, problem);
    float *alphas = fold->alphas.at + problem % s->outputs * set->documents;
    for (size_t i = s->slice * SLICE; i < ctrf_task_end(s->slice, s->order.size, SLICE); i++) {
        ctrf_chunk chunk;
        CTRF_TRY(ctrf_design_chunk(s->design, s->order.at[i], worker, &chunk, error));
        for (size_t d = chunk.first; d < chunk.end; d++) {
            if (d >= fold->first && d < fold->end)
                continue;
            ctrf_row row = ctrf_design_row(s->design, fold, &chunk, d);
            ctrf_goal goal = ctrf_goal_of(s->design->loss, &set->targets, d, problem % s->outputs);
            ctrf_dual_step(&row, goal, s->cost * set->targets.weights.at[d], set->cluster->size,
                           ctrf_fold_freedom(fold), weights, &alphas[d]);
        }
    }
    return CTRF_OK;
}

static ctrf_status_t solve(ctrf_solver *s, size_t passes, ctrf_error_t *error) {
    for (size_t pass = 0; pass < passes; pass++) {
        ctrf_random_order(&s->random, s->order.at, s->order.size);
        for (s->slice = 0; s->slice * SLICE < s->order.size; s->slice++)
            CTRF_TRY(ctrf_pool_run(s->design->set->pool, s->problems, solve_task, s, error));
        for (size_t f = 0; f <= s->design->fold_count; f++)
            CTRF_TRY(ctrf_average_over_ranks(s->design->set->cluster, &s->design->folds[f].weights,
                                             error));
    }
    return CTRF_OK;
}

static ctrf_status_t score_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    ctrf_solver *s = context;
    const ctrf_targets *targets = &s->design->set->targets;
    size_t responses = targets->width;
    ctrf_chunk chunk;
    CTRF_TRY(ctrf_design_chunk(s->design, task, worker, &chunk, error));
    for (size_t problem = s->outputs; problem < s->problems; problem++) {
        const ctrf_fold *fold = ctrf_problem_fold(s->design, problem);
        for (size_t d = CTRF_MAX(chunk.first, fold->first); d < CTRF_MIN(chunk.end, fold->end);
             d++) {
            ctrf_row row = ctrf_design_row(s->design, fold, &chunk, d);
            float *scores = s->scores.at + d * ctrf_trial_width(targets);
            scores[problem % s->outputs] =
                ctrf_row_score(&row, ctrf_problem_weights(s->design, problem));
            memcpy(scores + s->outputs, targets->values.at + d * responses,
                   responses * sizeof(float));
            scores[s->outputs + responses] = targets->weights.at[d];
        }
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_solve(ctrf_solver *s, double cost, size_t rounds, ctrf_error_t *error) {
    const ctrf_design *design = s->design;
    const ctrf_training_set *set = design->set;
    size_t passes = ctrf_readout_has(design->readout, CTRF_BLOCK_WORDS) ? design->loss->passes
                                                                        : PASSES_WITHOUT_WORDS;
    /* Many ranks take shorter steps: one more pass from three on, and for each doubling. */
    passes += (size_t)log2((3 * (double)set->cluster->size + 1) / 4);
    s->cost = cost;
    CTRF_TRY(CTRF_RESIZE(s->order, design->topic_cells.size, error));
    CTRF_TRY(solve(s, rounds * passes, error));

    size_t held_out = design->folds[design->fold_count - 1].end;
    CTRF_TRY(CTRF_RESIZE(s->scores, held_out * ctrf_trial_width(&set->targets), error));
    CTRF_TRY(
        ctrf_pool_run(set->pool, ctrf_task_count(held_out, design->each), score_task, s, error));
    return ctrf_cluster_gather(set->cluster, s->scores.at, s->scores.size * sizeof(float),
                               &s->trial, error);
}

ctrf_trial ctrf_solver_trial(const ctrf_solver *solver, const ctrf_bytes *bytes) {
    const ctrf_targets *targets = &solver->design->set->targets;
    return (ctrf_trial){targets, (const float *)bytes->at,
                        .count = bytes->size / sizeof(float) / ctrf_trial_width(targets)};
}

ctrf_status_t ctrf_solver_loss(const ctrf_solver *solver, double *loss, ctrf_error_t *error) {
    const ctrf_training_set *set = solver->design->set;
    ctrf_trial trial = ctrf_solver_trial(solver, &solver->trial);
    /* One rank's verdict for all, in case their arithmetic differs in the last bit. */
    *loss = 0;
    for (size_t i = 0; !set->cluster->rank && i < set->targets.width; i++)
        *loss += ctrf_assess(solver->design->readout, trial, i).loss;
    *loss /= (double)set->targets.width;
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, loss, 1, error));
    return isfinite(*loss)
               ? CTRF_OK
               : CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the readout's loss is not finite");
}

ctrf_status_t ctrf_report_trial(const ctrf_readout *readout, ctrf_trial trial,
                                ctrf_figures_t *figures, ctrf_error_t *error) {
    bool classes = readout->task == CTRF_TASK_CLASSES;
    CTRF_TRY(ctrf_figures_add(figures, "heldout_documents", -1, (double)trial.count, error));
    for (size_t i = 0; trial.count >= FEWEST_TO_SCORE && i < trial.targets->width; i++)
        CTRF_TRY(ctrf_figures_add(figures, classes ? "heldout_accuracy" : "heldout_r2",
                                  classes ? -1 : (int32_t)i, ctrf_assess(readout, trial, i).figure,
                                  error));
    return CTRF_OK;
}
