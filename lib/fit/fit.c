/* A fit from end to end. */
#include "fit/fit.h"

#include "base/random.h"

enum { MOST_HELD_OUT = 1000 };

/* Ranks with different settings would exchange messages of different sizes. */
static ctrf_status_t check_ranks_agree(ctrf_fit *fit, ctrf_error_t *error) {
    const ctrf_model_t *start = fit->options->start;
    if (fit->cluster.size == 1)
        return CTRF_OK;
    uint64_t digest = 4 * fit->options->settings.warm_documents +
                      2 * (fit->options->given[ctrf_option_find("min_count")] != NULL) +
                      fit->margin;
    for (size_t i = 0; start && i < start->topics.probabilities.size; i++)
        digest = ctrf_mix(digest) + (uint64_t)(0x1p40F * start->topics.probabilities.at[i]);
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++)
        for (const char *c = fit->model->pipeline.options->given[row]; c && *c; c++)
            digest = ctrf_mix(digest + row) + (unsigned char)*c;
    ctrf_bytes all = {0};
    ctrf_status_t status = ctrf_cluster_gather(&fit->cluster, &digest, sizeof digest, &all, error);
    for (size_t i = 0; status == CTRF_OK && i < all.size; i += sizeof digest)
        if (memcmp(all.at + i, &digest, sizeof digest) != 0)
            status =
                CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                          "ranks %zu and %zu differ in their options, method or starting model",
                          fit->cluster.rank, i / sizeof digest);
    free(all.at);
    return status;
}

static ctrf_status_t create_model(ctrf_fit *fit, ctrf_error_t *error) {
    const ctrf_model_t *start = fit->options->start;
    CTRF_TRY(CTRF_NEW(fit->model, 1, error));
    ctrf_model_t *model = fit->model;
    CTRF_TRY(CTRF_ZEROED(model->warning, 1, error));
    CTRF_TRY(ctrf_pipeline_create(&model->pipeline, fit->options,
                                  start ? start->pipeline.options : NULL, error));
    fit->settings = ctrf_model_settings(model);
    CTRF_TRY(ctrf_seeds_parse(&model->seeds, fit->settings, error));
    size_t wanted = fit->settings->topics ? fit->settings->topics : ctrf_model_topic_count(start);
    if (start && (wanted != start->topics.count || wanted < ctrf_strings_size(&model->seeds.names)))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "the starting model has %zu topics, and a warm start keeps their number",
                         start->topics.count);
    return check_ranks_agree(fit, error);
}

static ctrf_status_t add_sizes(ctrf_fit *fit, ctrf_error_t *error) {
    ctrf_figures_t *figures = &fit->model->figures;
    double documents = (double)(fit->earlier + fit->all_documents);
    CTRF_TRY(ctrf_figures_add(figures, "documents", -1, documents, error));
    if (fit->base) {
        CTRF_TRY(
            ctrf_figures_add(figures, "added_documents", -1, (double)fit->all_documents, error));
        documents = ctrf_figures_find(&fit->base->figures, "full_fit_documents", -1);
    }
    return ctrf_figures_add(figures, "full_fit_documents", -1, documents, error);
}

static ctrf_status_t learn_topics(ctrf_fit *fit, ctrf_error_t *error) {
    const ctrf_model_t *start = fit->options->start;
    ctrf_model_t *model = fit->model;
    size_t held_out = CTRF_MIN(fit->all_documents / 8, MOST_HELD_OUT);
    fit->held_out =
        fit->all_documents < CTRF_FEWEST_TO_HOLD_OUT ? 0 : ctrf_fit_share(fit, held_out);
    fit->checkpoint_due = ctrf_seconds() + fit->options->settings.checkpoint_seconds;

    ctrf_course course = {.from = 0.12, .to = fit->responses ? 0.55 : 1};
    if (start && start->training.stop_reason == CTRF_STOP_CHECKPOINT) {
        double rounds = ctrf_figures_find(&start->figures, "rounds", -1);
        course.rounds = rounds > 0 ? (size_t)CTRF_MIN(rounds, fit->settings->max_rounds - 1) : 0;
    }
    size_t count = start ? start->topics.count : fit->settings->topics;
    CTRF_TRY(count ? ctrf_run_em(fit, count, &model->topics, &course, error)
                   : ctrf_choose_topic_count(fit, &course, error));
    model->training.stop_reason = course.stop_reason;
    CTRF_TRY(add_sizes(fit, error));
    CTRF_TRY(ctrf_figures_add(&model->figures, "rounds", -1, (double)course.rounds, error));
    if (fit->all_documents < CTRF_FEWEST_TO_HOLD_OUT)
        return CTRF_OK;
    if (!fit->responses)
        CTRF_TRY(
            ctrf_figures_add(&model->figures, "heldout_documents", -1, (double)held_out, error));
    return ctrf_figures_add(&model->figures, "heldout_objective", -1, course.objective, error);
}

static ctrf_status_t run_stages(ctrf_fit *fit, const ctrf_corpus_t *corpus, ctrf_error_t *error) {
    CTRF_TRY(CTRF_NEW(fit->workers, fit->pool.size, error));
    for (size_t i = 0; i < fit->pool.size; i++)
        fit->workers[i].posterior = (ctrf_posterior){.pool = &fit->pool, .worker = i};
    CTRF_TRY(create_model(fit, error));
    CTRF_TRY(ctrf_fit_survey(fit, corpus, error));
    CTRF_TRY(ctrf_fit_encode(fit, corpus, error));
    CTRF_TRY(learn_topics(fit, error));
    if (fit->responses)
        CTRF_TRY(ctrf_fit_readout(fit, error));
    CTRF_TRY(ctrf_fit_review(fit, error));

    /* Never hand out a model that could be saved but not loaded. */
    if (ctrf_model_check(fit->model, error) == CTRF_OK)
        return CTRF_OK;
    ctrf_error_t cause = *error;
    return CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the fit went astray (%s)", cause.message);
}

static void free_fit(ctrf_fit *fit) {
    for (size_t i = 0; fit->workers && i < fit->pool.size; i++) {
        ctrf_worker *worker = &fit->workers[i];
        ctrf_encoder_free(&worker->encoder);
        ctrf_posterior_free(&worker->posterior);
        ctrf_explainer_free(&worker->explainer);
        CTRF_FREE_ALL(worker->fetched.at, worker->written.at);
    }
    ctrf_pool_stop(&fit->pool);
    ctrf_store_close(&fit->store);
    CTRF_FREE_ALL(fit->workers, fit->lots.at, fit->records.at, fit->sites.at, fit->targets.at,
                  fit->target_ends.at);
}

static ctrf_status_t fit_model(const ctrf_corpus_t *corpus, const ctrf_options_t *options,
                               bool margin, ctrf_model_t **model, ctrf_error_t *error) {
    if (model)
        *model = NULL;
    CTRF_OWN_FLOAT_MODE(host);
    options = ctrf_options_or_default(options);
    ctrf_fit fit = {.options = options, .margin = margin, .cluster = options->cluster};
    ctrf_store_open(&fit.store, options->settings.memory_mb << 20,
                    options->settings.scratch_directory);
    ctrf_error_t cause = {0};
    size_t useful = corpus && corpus->read ? SIZE_MAX : 1 + ctrf_corpus_size(corpus) / 8;
    ctrf_status_t status = ctrf_pool_start(&fit.pool, options, useful, &host, &cause);
    /* Even this failure has to reach the other ranks. */
    if (!corpus || !model)
        status = CTRF_FAIL(&cause, CTRF_ERROR_ARGUMENT, "a fit's '%s' is NULL",
                           corpus ? "model" : "corpus");
    if (status == CTRF_OK)
        status = run_stages(&fit, corpus, &cause);
    status = ctrf_cluster_finish(&fit.cluster, status, &cause);
    free_fit(&fit);
    if (status == CTRF_OK && model) {
        *model = fit.model;
        return CTRF_OK;
    }
    ctrf_model_free(fit.model);
    return CTRF_FAIL(error, status, "%s", cause.message);
}

ctrf_status_t ctrf_fit_mle(const ctrf_corpus_t *corpus, const ctrf_options_t *options,
                           ctrf_model_t **model, ctrf_error_t *error) {
    return fit_model(corpus, options, false, model, error);
}

ctrf_status_t ctrf_fit_maxmargin(const ctrf_corpus_t *corpus, const ctrf_options_t *options,
                                 ctrf_model_t **model, ctrf_error_t *error) {
    return fit_model(corpus, options, true, model, error);
}
