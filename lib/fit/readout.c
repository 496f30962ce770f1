/* Fitting the readout. Every fold and output is one linear problem. All of them climb a ladder of
 * costs together, up or else down, each rung starting from the last, until the held-out loss stops
 * falling; the fold that holds nothing out then has the model's weights. */
#include "base/random.h"
#include "fit/calibrate.h"
#include "fit/update.h"

#include <math.h>

enum { WANTED_HELD_OUT = 1500, MOST_IN_FOLD = 10000, MOST_RUNGS = 12 };
enum { FEWEST_TO_SCORE = 20 }; /* with fewer, a held-out score shows only the link fitted to them */
enum { SLICE = 256 };          /* chunks between progress reports */

typedef struct {
    ctrf_fit *fit;
    ctrf_design design;
    size_t outputs, problems;
    double cost, best_cost, best_loss;
    ctrf_random random;
    ctrf_ids order; /* of the chunks in this pass */
    size_t slice;

    ctrf_floats scores; /* this rank's part of the trial */
    ctrf_bytes trial, best_trial;
    ctrf_floats best_weights;
    ctrf_calibration *calibrations;
} ladder;

/* Enough folds to hold out a steady sample, each at most a fifth of the documents. Topics that have
 * seen the responses leave only EM's own held-out documents fit to judge by. An update holds
 * all new documents out of one fold, which thus scores the weights that it started with. */
static void plan_folds(const ctrf_fit *fit, ctrf_design *design) {
    if (fit->base || (ctrf_fit_is_steered(fit) && fit->all_documents >= CTRF_FEWEST_TO_HOLD_OUT)) {
        design->fold_count = 1;
        design->folds[0].end = fit->base ? fit->documents : fit->held_out;
        return;
    }
    size_t labelled = CTRF_CLAMP(fit->labelled / CTRF_MOST_FOLDS, 1, MOST_IN_FOLD);
    double share = (double)labelled / (double)fit->labelled;
    design->fold_count = CTRF_MIN(ctrf_task_count(WANTED_HELD_OUT, labelled), CTRF_MOST_FOLDS);
    if (ctrf_readout_has_polarity(&fit->model->readout))
        design->fold_count = 1; /* the rows hold polarities, which can keep only one fold unseen */
    for (size_t f = 0; f < design->fold_count; f++) {
        size_t end = (size_t)ceil((double)(f + 1) * share * (double)fit->documents);
        design->folds[f].first = f ? design->folds[f - 1].end : 0;
        design->folds[f].end = CTRF_MIN(end, fit->documents);
    }
}

static ctrf_status_t solve_task(void *context, size_t problem, size_t worker, ctrf_error_t *error) {
    ladder *l = context;
    const ctrf_fit *fit = l->fit;
    const ctrf_fold *fold = ctrf_problem_fold(&l->design, problem);
    float *weights = ctrf_problem_weights(&l->design, problem);
    float *alphas = fold->alphas.at + problem % l->outputs * fit->documents;
    for (size_t i = l->slice * SLICE; i < ctrf_task_end(l->slice, l->order.size, SLICE); i++) {
        ctrf_chunk chunk;
        CTRF_TRY(ctrf_design_chunk(&l->design, l->order.at[i], worker, &chunk, error));
        for (size_t d = chunk.first; d < chunk.end; d++) {
            if (d >= fold->first && d < fold->end)
                continue;
            ctrf_row row = ctrf_design_row(&l->design, fold, &chunk, d);
            ctrf_goal goal =
                ctrf_fit_goal(fit, d, problem % l->outputs, fit->model->readout.bounded);
            ctrf_dual_step(&row, goal, l->cost, fit->cluster.size, ctrf_fold_freedom(fold), weights,
                           &alphas[d]);
        }
    }
    return CTRF_OK;
}

static ctrf_status_t solve(ladder *l, size_t passes, ctrf_error_t *error) {
    for (size_t pass = 0; pass < passes; pass++) {
        ctrf_random_order(&l->random, l->order.at, l->order.size);
        for (l->slice = 0; l->slice * SLICE < l->order.size; l->slice++)
            CTRF_TRY(ctrf_pool_run(&l->fit->pool, l->problems, solve_task, l, error));
        for (size_t f = 0; f <= l->design.fold_count; f++)
            CTRF_TRY(ctrf_fit_average(l->fit, &l->design.folds[f].weights, error));
    }
    return CTRF_OK;
}

static ctrf_status_t score_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    ladder *l = context;
    size_t responses = l->fit->responses;
    ctrf_chunk chunk;
    CTRF_TRY(ctrf_design_chunk(&l->design, task, worker, &chunk, error));
    for (size_t problem = l->outputs; problem < l->problems; problem++) {
        const ctrf_fold *fold = ctrf_problem_fold(&l->design, problem);
        for (size_t d = CTRF_MAX(chunk.first, fold->first); d < CTRF_MIN(chunk.end, fold->end);
             d++) {
            ctrf_row row = ctrf_design_row(&l->design, fold, &chunk, d);
            float *scores = l->scores.at + d * (l->outputs + responses);
            scores[problem % l->outputs] =
                ctrf_row_score(&row, ctrf_problem_weights(&l->design, problem));
            memcpy(scores + l->outputs, l->fit->targets.at + d * responses,
                   responses * sizeof(float));
        }
    }
    return CTRF_OK;
}

static ctrf_trial as_trial(const ladder *l, const ctrf_bytes *bytes) {
    return (ctrf_trial){(const float *)bytes->at,
                        bytes->size / sizeof(float) / (l->outputs + l->fit->responses)};
}

static ctrf_status_t judge(ladder *l, double *loss, ctrf_error_t *error) {
    size_t held_out = l->design.folds[l->design.fold_count - 1].end;
    CTRF_TRY(CTRF_RESIZE(l->scores, held_out * (l->outputs + l->fit->responses), error));
    CTRF_TRY(ctrf_pool_run(&l->fit->pool, ctrf_task_count(held_out, l->design.each), score_task, l,
                           error));
    CTRF_TRY(ctrf_cluster_gather(&l->fit->cluster, l->scores.at, l->scores.size * sizeof(float),
                                 &l->trial, error));
    *loss = ctrf_calibrate(l->fit, as_trial(l, &l->trial), l->calibrations);
    /* One rank's verdict for all, in case their arithmetic differs in the last bit. */
    *loss = l->fit->cluster.rank ? 0 : *loss;
    return CTRF_CLUSTER_SUM(&l->fit->cluster, loss, 1, error);
}

static double first_cost(const ctrf_fit *fit) {
    const ctrf_readout *readout = &fit->model->readout;
    bool classes = readout->task == CTRF_TASK_CLASSES;
    double cost = fit->margin ? 0.05 : classes ? 8 : readout->bounded ? 0.7 : 0.15;
    return ctrf_readout_has_word_weights(readout) ? cost : cost / 8;
}

/* The penalty that a starting model chose, if that was for this method, these settings and about
 * this many documents; otherwise 0. */
static double inherited_penalty(const ctrf_fit *fit, double *chosen_for) {
    const ctrf_model_t *start = fit->options->start;
    if (!start || start->readout.task != fit->model->readout.task ||
        ctrf_figures_find(&start->figures, "maxmargin", -1) != fit->margin ||
        ctrf_changed_setting(fit))
        return 0;
    double documents = ctrf_figures_find(&start->figures, "penalty_documents", -1);
    double penalty = ctrf_figures_find(&start->figures, "penalty", -1);
    if (!((fit->base || fabs(log(documents / *chosen_for)) < 0.4) && penalty > 1e-6))
        return 0;
    *chosen_for = documents;
    return penalty;
}

/* Solves at the ladder's cost, and keeps the weights if they are the best so far. */
static ctrf_status_t try_cost(ladder *l, size_t rounds, double *loss, ctrf_error_t *error) {
    /* The margin loss settles more slowly; rows without words are short, and their columns overlap
     * more; and many ranks take shorter steps. */
    size_t passes =
        (ctrf_readout_has_word_weights(&l->fit->model->readout) ? 1 + l->fit->margin : 4) +
        (size_t)log2(0.75 * (double)l->fit->cluster.size + 0.25);
    CTRF_TRY(solve(l, rounds * passes, error));
    CTRF_TRY(judge(l, loss, error));
    if (!isfinite(*loss))
        return CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the readout's loss is not finite");
    if (*loss >= l->best_loss)
        return CTRF_OK;
    l->best_loss = *loss;
    l->best_cost = l->cost;
    l->best_weights.size = l->best_trial.size = 0;
    CTRF_TRY(CTRF_APPEND(l->best_weights, ctrf_problem_weights(&l->design, 0),
                         l->outputs * l->design.columns, error));
    return CTRF_APPEND(l->best_trial, l->trial.at, l->trial.size, error);
}

/* From the ladder's cost on, by steps of `factor`, until the loss stops falling below `lowest`. */
static ctrf_status_t walk(ladder *l, double factor, double *lowest, ctrf_error_t *error) {
    /* Log loss goes on creeping down long after the classes chosen have stopped changing. */
    double least_gain = l->fit->model->readout.task == CTRF_TASK_CLASSES ? 0.02 : 0.002;
    for (size_t rung = 0, misses = 0; rung < MOST_RUNGS && misses < 2; rung++, l->cost *= factor) {
        double loss, done = 1 - 0.2 * pow(0.75, (double)rung);
        ctrf_pool_stage(&l->fit->pool, "fitting the readout", done, done);
        CTRF_TRY(try_cost(l, rung ? 1 : 2, &loss, error));
        /* A clear rise is no noise, and needs no second look. */
        misses = loss <= *lowest * (1 - least_gain)
                     ? 0
                     : misses + 1 + (rung > 1 && loss > *lowest * 1.012);
        *lowest = fmin(*lowest, loss);
    }
    return CTRF_OK;
}

/* The first cost is low enough for most data, but not for noisy responses or repeated documents. */
static ctrf_status_t climb(ladder *l, ctrf_error_t *error) {
    double first = first_cost(l->fit), lowest = INFINITY;
    l->cost = first;
    CTRF_TRY(walk(l, 2, &lowest, error));
    if (l->best_cost > first)
        return CTRF_OK;
    l->cost = first / 2;
    return walk(l, 0.5, &lowest, error);
}

/* A starting model's penalty stands for as long as it gives about the loss that it was chosen at.
 */
static ctrf_status_t choose_weights(ladder *l, ctrf_error_t *error) {
    ctrf_fit *fit = l->fit;
    const ctrf_figures_t *old = ctrf_model_figures(fit->options->start);
    double given = fit->settings->penalty, documents = (double)fit->labelled, loss = NAN;
    double penalty = given > 0 ? given : inherited_penalty(fit, &documents);
    double chosen_at = ctrf_figures_find(old, "penalty_loss", -1);
    ctrf_pool_stage(&fit->pool, "fitting the readout", 0.8, 0.8);
    if (penalty > 0) {
        l->cost = 1 / penalty;
        CTRF_TRY(try_cost(l, given > 0 ? 6 : fit->base ? 2 : 3, &loss, error));
    }
    if (given == 0 && !fit->base && !(fabs(loss - chosen_at) < 0.08 * chosen_at)) {
        CTRF_TRY(climb(l, error));
        documents = (double)fit->labelled;
        chosen_at = l->best_loss;
    }
    ctrf_figures_t *figures = &fit->model->figures;
    CTRF_TRY(ctrf_figures_add(figures, "maxmargin", -1, fit->margin, error));
    CTRF_TRY(ctrf_figures_add(figures, "penalty_documents", -1, documents, error));
    CTRF_TRY(ctrf_figures_add(figures, "penalty_loss", -1, given > 0 ? loss : chosen_at, error));
    return ctrf_figures_add(figures, "penalty", -1, 1 / l->best_cost, error);
}

/* The topic shares sum to 1, so their weights take up whatever the score's constant part has beyond
 * the intercept. Contributions then say how a document differs from an average one. */
static void keep_topic_weights(const ladder *l, size_t output) {
    const ctrf_design *design = &l->design;
    const ctrf_topics *topics = &l->fit->model->topics;
    ctrf_readout *readout = &l->fit->model->readout;
    const float *solved = l->best_weights.at + output * design->columns;
    const ctrf_output *scale = &readout->outputs.at[output];
    size_t count = topics->count, praise = readout->feature_rows;
    double constant = solved[design->constant];
    for (size_t k = 0; k < count; k++)
        constant -= solved[ctrf_topic_column(design, 0, k)] * topics->shares.at[k];
    for (size_t row = 0; row < readout->rows; row++) {
        double shared = row == 0 ? constant : solved[ctrf_topic_column(design, row, count)];
        if (row >= praise)
            shared =
                solved[ctrf_topic_column(design, praise, count)] +
                (row == praise ? 1.0 : -1.0) * solved[ctrf_topic_column(design, praise + 1, count)];
        double shift = row ? 0 : scale->shift - scale->intercept;
        for (size_t k = 0; k < count; k++)
            readout->topic_weights.at[(output * readout->rows + row) * count + k] =
                (float)(scale->slope * (solved[ctrf_topic_column(design, row, k)] + shared) +
                        shift);
    }
}

static void keep_terms(const ladder *l) {
    const ctrf_design *design = &l->design;
    ctrf_readout *readout = &l->fit->model->readout;
    const float *variances = design->folds[design->fold_count].variances.at;
    size_t first_pair = ctrf_first_pair_term(&readout->terms);
    for (size_t term = 1; term < design->terms; term++) {
        float *row = readout->term_rows.at + term * readout->term_width;
        readout->term_documents.at[term] += design->term_documents.at[term];
        if (ctrf_readout_has_polarity(readout))
            row[CTRF_TERM_POLARITY] = ctrf_term_polarity(design, &design->folds[design->fold_count],
                                                         term, (ctrf_witness){0, 0, 0}, 0);
        else
            row[CTRF_TERM_SCALE] = sqrtf(variances[term]);
        for (size_t output = 0; output + CTRF_TERM_WEIGHTS < readout->term_width; output++) {
            const float *solved = l->best_weights.at + output * design->columns;
            float family = term < first_pair && design->families.size
                               ? solved[ctrf_family_column(design, term)]
                               : 0;
            row[CTRF_TERM_WEIGHTS + output] =
                (float)(readout->outputs.at[output].slope * (solved[term] + family));
        }
    }
}

static ctrf_status_t keep_best(ladder *l, ctrf_error_t *error) {
    ctrf_model_t *model = l->fit->model;
    ctrf_readout *readout = &model->readout;
    ctrf_trial trial = as_trial(l, &l->best_trial);
    ctrf_calibrate(l->fit, trial, l->calibrations);
    if (!l->fit->base)
        CTRF_TRY(ctrf_calibrate_intervals(l->fit, trial, error));
    CTRF_TRY(CTRF_RESIZE(readout->topic_weights, l->outputs * readout->rows * model->topics.count,
                         error));
    CTRF_TRY(ctrf_readout_pad_terms(readout, error));
    for (size_t output = 0; output < l->outputs; output++)
        keep_topic_weights(l, output);
    keep_terms(l);

    bool classes = readout->task == CTRF_TASK_CLASSES;
    CTRF_TRY(
        ctrf_figures_add(&model->figures, "heldout_documents", -1, (double)trial.count, error));
    for (size_t i = 0; i < l->fit->responses; i++) {
        const ctrf_calibration *calibration = &l->calibrations[i];
        CTRF_TRY(ctrf_figures_add(
            &model->figures, classes ? "heldout_accuracy" : "heldout_r2", classes ? -1 : (int32_t)i,
            trial.count < FEWEST_TO_SCORE ? NAN : calibration->figure, error));
        if (!l->fit->base && !(calibration->figure > calibration->doubt))
            CTRF_TRY(ctrf_fit_warn(l->fit, error,
                                   "The fit has learned nothing about '%.100s': on held-out "
                                   "documents it does no better than chance.",
                                   classes ? "the classes" : ctrf_model_output_name(model, i)));
    }
    return CTRF_OK;
}

static ctrf_status_t fit_readout(ladder *l, ctrf_error_t *error) {
    ctrf_fit *fit = l->fit;
    if (fit->base && fit->model->readout.term_width)
        CTRF_TRY(ctrf_inherit_terms(fit, error));
    if (ctrf_readout_has_word_weights(&fit->model->readout) && fit->settings->max_bigrams)
        CTRF_TRY(ctrf_fit_pairs(fit, error));
    if (fit->base)
        CTRF_TRY(ctrf_readout_pad_terms(&fit->model->readout, error));
    if (l->outputs * fit->model->readout.rows * fit->model->topics.count > CTRF_MAX_MODEL_CELLS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT,
                         "outputs times features times topics pass the limit of %d",
                         CTRF_MAX_MODEL_CELLS);
    plan_folds(fit, &l->design);
    CTRF_TRY(ctrf_design_build(&l->design, error));
    l->problems = (l->design.fold_count + 1) * l->outputs;
    CTRF_TRY(CTRF_NEW(l->calibrations, l->outputs, error));
    CTRF_TRY(CTRF_RESIZE(l->order, l->design.topic_cells.size, error));
    if (ctrf_readout_has_word_weights(&fit->model->readout) && !fit->base)
        CTRF_TRY(ctrf_scale_prior_means(&l->design, error));
    CTRF_TRY(choose_weights(l, error));
    return keep_best(l, error);
}

ctrf_status_t ctrf_fit_readout(ctrf_fit *fit, ctrf_error_t *error) {
    ladder l = {.fit = fit,
                .design.fit = fit,
                .outputs = fit->model->readout.outputs.size,
                .best_loss = INFINITY,
                .random = ctrf_random_stream(fit->settings->seed, UINT64_MAX)};
    ctrf_status_t status = fit_readout(&l, error);
    ctrf_design_free(&l.design);
    CTRF_FREE_ALL(l.order.at, l.scores.at, l.trial.at, l.best_trial.at, l.best_weights.at,
                  l.calibrations);
    return status;
}
