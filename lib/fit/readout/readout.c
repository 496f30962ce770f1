#include "fit/readout/readout.h"

#include "fit/readout/associations.h"
#include "fit/readout/pairs.h"
#include "fit/readout/penalty.h"
#include "fit/readout/prior_means.h"
#include "fit/readout/prior_model.h"
#include "fit/readout/rows.h"
#include "fit/readout/stacking.h"
#include "fit/readout/term_priors.h"
#include "model/orientation.h"
#include "model/warning.h"

#include <math.h>

enum { WANTED_HELD_OUT = 1500, MOST_IN_FOLD = 10000 };

/* Enough folds to hold out a steady sample, each at most a fifth of the documents. Topics that have
 * seen the responses leave only EM's own held-out documents fit to judge by. */
static void plan_folds(ctrf_design *design) {
    const ctrf_training_set *set = design->set;
    if (ctrf_has_feedback(set) && set->all_held_out) {
        design->fold_count = 1;
        design->folds[0].end = set->held_out;
        return;
    }
    size_t labelled = CTRF_CLAMP(set->targets.labelled / CTRF_MOST_FOLDS, 1, MOST_IN_FOLD);
    double share = (double)labelled / (double)set->targets.labelled;
    design->fold_count = CTRF_MIN(ctrf_task_count(WANTED_HELD_OUT, labelled), CTRF_MOST_FOLDS);
    if (ctrf_readout_has(design->readout, CTRF_BLOCK_POLARITY))
        design->fold_count = 1; /* the rows hold polarities, which can keep only one fold unseen */
    for (size_t f = 0; f < design->fold_count; f++) {
        size_t end = (size_t)ceil((double)(f + 1) * share * (double)set->documents);
        design->folds[f].first = f ? design->folds[f - 1].end : 0;
        design->folds[f].end = CTRF_MIN(end, set->documents);
    }
}

static ctrf_status_t build_design(ctrf_design *design, const ctrf_priors *priors,
                                  ctrf_sources *sources, ctrf_readout *readout,
                                  ctrf_error_t *error) {
    bool words = ctrf_readout_has(readout, CTRF_BLOCK_WORDS);
    CTRF_TRY(ctrf_add_pairs(design->set, readout, error));
    if (priors->model)
        CTRF_TRY(ctrf_add_prior_pairs(priors->model, ctrf_room_for_pairs(design->set, readout),
                                      readout, error));
    CTRF_TRY(ctrf_blocks_allocate(readout, NULL, NULL, error));
    if (words)
        CTRF_TRY(ctrf_find_families(design, error));
    CTRF_TRY(ctrf_write_rows(design, error));
    CTRF_TRY(CTRF_ZEROED(readout->terms.documents, design->terms, error));
    if (words)
        CTRF_TRY(ctrf_find_sources(design, priors, sources, error));
    CTRF_TRY(ctrf_measure_rows(design, error));
    return words ? ctrf_scale_prior_means(design, error) : CTRF_OK;
}

static ctrf_status_t warn_of_chance(const ctrf_readout *readout, ctrf_trial trial,
                                    ctrf_bytes *warning, ctrf_error_t *error) {
    for (size_t i = 0; i < trial.targets->width; i++) {
        if (!ctrf_assess(readout, trial, i).learned)
            CTRF_TRY(ctrf_warn(warning, error,
                               "The fit has learned nothing about '%.100s': on held-out "
                               "documents it does no better than chance.",
                               readout->task == CTRF_TASK_CLASSES
                                   ? "the classes"
                                   : ctrf_strings_get(&readout->names, i, NULL)));
    }
    return CTRF_OK;
}

static ctrf_status_t fit_weights(ctrf_penalty_search *search, const ctrf_sources *sources,
                                 ctrf_penalty *penalty, ctrf_figures_t *figures,
                                 ctrf_bytes *warning, ctrf_error_t *error) {
    ctrf_design *design = search->solver->design;
    ctrf_readout *readout = search->readout;
    CTRF_TRY(ctrf_choose_penalty(search, penalty, error));
    double factors;
    CTRF_TRY(ctrf_stack(search, sources, &factors, figures, error));
    ctrf_trial trial = ctrf_solver_trial(search->solver, &search->trial);
    trial.parameters = CTRF_CALIBRATION_PARAMETERS + factors;
    ctrf_calibrate(readout, trial);
    CTRF_TRY(ctrf_calibrate_intervals(readout, trial, error));
    ctrf_design_keep(design, search->weights.at, readout);
    ctrf_keep_polarities(design, readout);
    CTRF_TRY(ctrf_report_trial(readout, trial, figures, error));
    return warn_of_chance(readout, trial, warning, error);
}

ctrf_status_t ctrf_fit_readout(const ctrf_training_set *set, const ctrf_topics *topics,
                               const ctrf_priors *priors, ctrf_readout *readout,
                               ctrf_penalty *penalty, ctrf_floats *associations,
                               ctrf_figures_t *figures, ctrf_bytes *warning, ctrf_error_t *error) {
    ctrf_design design = ctrf_design_for(set, topics, readout);
    plan_folds(&design);
    ctrf_solver solver = ctrf_solver_for(&design);
    ctrf_penalty_search search = {.solver = &solver, .readout = readout};
    ctrf_sources sources = {0};
    float tones[CTRF_MAX_OUTPUTS];
    ctrf_status_t status = build_design(&design, priors, &sources, readout, error);
    if (status == CTRF_OK)
        status = fit_weights(&search, &sources, penalty, figures, warning, error);
    if (status == CTRF_OK && ctrf_find_tones(readout, &priors->lexicon, tones))
        status = ctrf_find_associations(&design, tones, associations, error);
    ctrf_sources_free(&sources);
    ctrf_penalty_search_free(&search);
    ctrf_solver_free(&solver);
    ctrf_design_free(&design);
    return status;
}
