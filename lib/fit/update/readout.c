#include "fit/update/readout.h"

#include "fit/data/progress.h"
#include "fit/readout/rows.h"
#include "fit/readout/solver.h"
#include "fit/readout/term_priors.h"
#include "fit/update/terms.h"

/* Stiffness is there to stop the common terms, all pulling one way, from following a lopsided
 * batch. Terms of fewer documents than this seldom meet, and need less of it. */
static const float COMMON_TERM = 100;

enum { ROUNDS = 2 }; /* the weights start near their optimum */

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
    for (size_t term = 1; ctrf_readout_has(readout, CTRF_BLOCK_WORDS) && term < design->terms;
         term++) {
        float scale = ctrf_term_row(readout, term)[CTRF_TERM_SCALE];
        if (scale > 0)
            fold->variances.at[term] = scale * scale;
    }
}

/* How many earlier documents had a column. Topic counts are taken to be as common as they are now,
 * but for those of new features. */
static float earlier_documents(const ctrf_design *design, const ctrf_model_t *base, size_t column) {
    if (column < design->terms)
        return design->readout->terms.documents.at[column];
    size_t place = column - design->constant;
    if (place >= ctrf_counts_block.columns(&base->readout) &&
        place < ctrf_counts_block.columns(design->readout))
        return 0;
    const double *sums = design->topic_sums.at;
    return (float)((double)base->training.documents * sums[2 * place] / sums[0]);
}

static ctrf_status_t stiffen(ctrf_design *design, const ctrf_model_t *base, ctrf_error_t *error) {
    float stiffness = (float)(design->loss->curvature / base->training.penalty.value);
    ctrf_fold *whole = &design->folds[design->fold_count];
    CTRF_TRY(CTRF_RESIZE(whole->stiffened, design->columns, error));
    for (size_t column = 0; column < design->columns; column++) {
        float seen = earlier_documents(design, base, column);
        whole->stiffened.at[column] =
            whole->variances.at[column] / (1 + stiffness * seen * seen / (seen + COMMON_TERM));
    }
    return CTRF_OK;
}

static ctrf_status_t update(ctrf_solver *solver, const ctrf_model_t *base, ctrf_readout *readout,
                            ctrf_figures_t *figures, ctrf_error_t *error) {
    ctrf_design *design = solver->design;
    const ctrf_training_set *set = design->set;
    CTRF_TRY(ctrf_inherit_terms(set, base, readout, error));
    CTRF_TRY(ctrf_write_rows(design, error));
    for (size_t f = 0; f <= design->fold_count; f++)
        start_fold(design, &design->folds[f]);
    CTRF_TRY(stiffen(design, base, error));
    CTRF_TRY(ctrf_measure_rows(design, error));
    ctrf_pool_stage(set->pool, "fitting the readout", CTRF_TOPICS_READ, CTRF_TOPICS_READ);
    CTRF_TRY(ctrf_solve(solver, 1 / base->training.penalty.value,
                        set->settings->penalty > 0 ? CTRF_SETTLING_ROUNDS : ROUNDS, error));
    ctrf_design_keep(design, ctrf_problem_weights(design, 0), readout);
    ctrf_keep_polarities(design, readout);
    return ctrf_report_trial(readout, ctrf_solver_trial(solver, &solver->trial), figures, error);
}

ctrf_status_t ctrf_update_readout(const ctrf_training_set *set, const ctrf_topics *topics,
                                  const ctrf_model_t *base, ctrf_readout *readout,
                                  ctrf_figures_t *figures, ctrf_error_t *error) {
    ctrf_design design = ctrf_design_for(set, topics, readout);
    /* One fold holds all new documents out, and thus scores the weights that it started with. */
    design.fold_count = 1;
    design.folds[0].end = set->documents;
    ctrf_solver solver = ctrf_solver_for(&design);
    ctrf_status_t status = update(&solver, base, readout, figures, error);
    ctrf_solver_free(&solver);
    ctrf_design_free(&design);
    return status;
}
