#include "fit/update/readout.h"

#include "fit/data/progress.h"
#include "fit/readout/rows.h"
#include "fit/readout/solver.h"
#include "fit/readout/term_priors.h"
#include "fit/update/residuals.h"
#include "fit/update/scale.h"
#include "fit/update/terms.h"
#include "fit/update/variances.h"

#include <math.h>

enum { PASSES = 3 };  /* the weights start near their optimum */
enum { SLICE = 256 }; /* chunks between progress reports */

static void start_fold(const ctrf_design *design, ctrf_fold *fold) {
    const ctrf_readout *readout = design->readout;
    memset(fold->weights.at, 0, fold->weights.size * sizeof(float));
    for (size_t output = 0; output < readout->outputs.size; output++)
        for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
            if (ctrf_readout_has(readout, b))
                ctrf_readout_block_at(readout, b)
                    ->give_weights(readout, output,
                                   fold->weights.at + output * design->columns +
                                       design->first_column[b]);
}

typedef struct {
    const ctrf_design *design;
    ctrf_working_responses working;
    size_t slice;
} pass;

static ctrf_status_t pass_task(void *context, size_t output, size_t worker, ctrf_error_t *error) {
    const pass *p = context;
    const ctrf_design *design = p->design;
    const ctrf_fold *fold = ctrf_problem_fold(design, output);
    size_t first = output * design->set->documents;
    for (size_t c = p->slice * SLICE; c < ctrf_task_end(p->slice, design->topic_cells.size, SLICE);
         c++) {
        ctrf_chunk chunk;
        CTRF_TRY(ctrf_design_chunk(design, c, worker, &chunk, error));
        for (size_t d = chunk.first; d < chunk.end; d++) {
            ctrf_working_response wanted = p->working.at[first + d];
            ctrf_goal goal = {wanted.cost > 0 ? CTRF_LOSS_SQUARED : CTRF_LOSS_NONE, wanted.target,
                              wanted.target};
            ctrf_row row = ctrf_design_row(design, fold, &chunk, d);
            ctrf_dual_step(&row, goal, wanted.cost, design->set->cluster->size,
                           ctrf_fold_freedom(fold), ctrf_problem_weights(design, output),
                           &fold->alphas.at[first + d]);
        }
    }
    return CTRF_OK;
}

static ctrf_status_t solve(ctrf_design *design, const ctrf_model_t *base, const float *scores,
                           ctrf_error_t *error) {
    const ctrf_training_set *set = design->set;
    pass p = {.design = design};
    ctrf_status_t status = ctrf_find_working_responses(set, base, scores, &p.working, error);
    /* Many ranks take shorter steps. */
    for (size_t i = 0; i < PASSES + (size_t)log2((double)set->cluster->size); i++) {
        for (p.slice = 0; status == CTRF_OK && p.slice * SLICE < design->topic_cells.size;
             p.slice++)
            status = ctrf_pool_run(set->pool, ctrf_design_outputs(design), pass_task, &p, error);
        if (status == CTRF_OK)
            status = ctrf_average_over_ranks(set->cluster,
                                             &design->folds[design->fold_count].weights, error);
    }
    free(p.working.at);
    return status;
}

static ctrf_status_t update(ctrf_solver *solver, const ctrf_model_t *base, bool check_scales,
                            ctrf_readout *readout, ctrf_figures_t *figures, ctrf_error_t *error) {
    ctrf_design *design = solver->design;
    const ctrf_training_set *set = design->set;
    CTRF_TRY(ctrf_inherit_terms(set, base, readout, error));
    if (ctrf_readout_has(readout, CTRF_BLOCK_WORDS))
        CTRF_TRY(ctrf_find_families(design, error));
    CTRF_TRY(ctrf_write_rows(design, error));
    for (size_t f = 0; f <= design->fold_count; f++)
        start_fold(design, &design->folds[f]);
    CTRF_TRY(ctrf_set_update_variances(design, base, ctrf_typical_cost(base), error));
    CTRF_TRY(ctrf_measure_rows(design, error));
    ctrf_pool_stage(set->pool, "fitting the readout", CTRF_TOPICS_READ, CTRF_TOPICS_READ);
    CTRF_TRY(ctrf_solve(solver, 1, 0, error)); /* no rounds: the trial alone */
    if (check_scales)
        CTRF_TRY(ctrf_check_scales(base, ctrf_solver_trial(solver, &solver->trial), error));
    CTRF_TRY(solve(design, base, solver->scores.at, error));
    ctrf_design_keep(design, ctrf_problem_weights(design, 0), readout);
    ctrf_keep_polarities(design, readout);
    return ctrf_report_trial(readout, ctrf_solver_trial(solver, &solver->trial), figures, error);
}

ctrf_status_t ctrf_update_readout(const ctrf_training_set *set, const ctrf_topics *topics,
                                  const ctrf_model_t *base, bool check_scales,
                                  ctrf_readout *readout, ctrf_figures_t *figures,
                                  ctrf_error_t *error) {
    ctrf_design design = ctrf_design_for(set, topics, readout);
    /* One fold holds all new documents out, and thus scores the weights that it started with. */
    design.fold_count = 1;
    design.folds[0].end = set->documents;
    ctrf_solver solver = ctrf_solver_for(&design);
    ctrf_status_t status = update(&solver, base, check_scales, readout, figures, error);
    ctrf_solver_free(&solver);
    ctrf_design_free(&design);
    return status;
}
