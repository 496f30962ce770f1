/* A fit from end to end: the only place that knows the order of the stages, and which of them an
 * update replaces. */
#include "base/random.h"
#include "fit/data/encode.h"
#include "fit/data/end_values.h"
#include "fit/data/features.h"
#include "fit/data/outputs.h"
#include "fit/data/progress.h"
#include "fit/data/weights.h"
#include "fit/readout/effects.h"
#include "fit/readout/readout.h"
#include "fit/topics/topics.h"
#include "fit/update/decide.h"
#include "fit/update/inherit.h"
#include "fit/update/merge.h"
#include "fit/update/readout.h"
#include "fit/update/resume.h"
#include "fit/update/topics.h"
#include "math/dense.h"
#include "model/topic_names.h"
#include "model/valence.h"
#include "model/warning.h"

#include <stdio.h>

typedef struct {
    const ctrf_options_t *options; /* as the caller gave them */
    int32_t method;
    ctrf_pool pool;
    ctrf_cluster cluster;
    ctrf_store store;

    ctrf_model_t *model;
    ctrf_warm_start warm;
    ctrf_decision decision;
    ctrf_model_t *checkpoint; /* as found at the option's path */
    const ctrf_model_t *base; /* in an update, the model that the documents are added to */
    ctrf_training_set set;
    ctrf_guides guides;
    ctrf_priors *priors;
    ctrf_floats associations; /* of the terms with praise; or empty */
} job;

/* Ranks with different settings would exchange messages of different sizes. */
static ctrf_status_t check_ranks_agree(job *fit, ctrf_error_t *error) {
    const ctrf_model_t *start = fit->options->start;
    if (fit->cluster.size == 1)
        return CTRF_OK;
    uint64_t digest = 4 * fit->options->settings.warm_documents +
                      2 * (fit->options->given[ctrf_option_find("min_count")] != NULL) +
                      (uint64_t)fit->method;
    digest = ctrf_mix(2 * digest + fit->options->settings.check_ratings) + ctrf_hash_topics(start);
    digest = ctrf_mix(digest) + ctrf_model_saved_size(fit->options->prior);
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++)
        for (const char *c = fit->model->pipeline.options->given[row]; c && *c; c++)
            digest = ctrf_mix(digest + row) + (unsigned char)*c;
    digest = ctrf_mix(digest) + ctrf_examples_digest(&fit->options->examples);
    ctrf_bytes all = {0};
    ctrf_status_t status = ctrf_cluster_gather(&fit->cluster, &digest, sizeof digest, &all, error);
    for (size_t i = 0; status == CTRF_OK && i < all.size; i += sizeof digest)
        if (memcmp(all.at + i, &digest, sizeof digest) != 0)
            status = CTRF_FAIL(
                error, CTRF_ERROR_ARGUMENT,
                "ranks %zu and %zu differ in their options, method, prior or starting model",
                fit->cluster.rank, i / sizeof digest);
    free(all.at);
    return status;
}

static ctrf_status_t create_model(job *fit, ctrf_error_t *error) {
    const ctrf_model_t *start = fit->options->start;
    CTRF_TRY(CTRF_NEW(fit->model, 1, error));
    ctrf_model_t *model = fit->model;
    CTRF_TRY(CTRF_ZEROED(model->warning, 1, error));
    CTRF_TRY(ctrf_pipeline_create(&model->pipeline, fit->options, start ? &start->pipeline : NULL,
                                  error));
    const ctrf_settings *settings = ctrf_model_settings(model);
    if (!*settings->seed_words)
        CTRF_TRY(
            ctrf_examples_name_topics(&fit->options->examples, model->pipeline.options, error));
    CTRF_TRY(ctrf_seeds_parse(&model->seeds, settings, error));
    size_t wanted = settings->topics ? settings->topics : ctrf_model_topic_count(start);
    if (start && (wanted != start->topics.count || wanted < ctrf_strings_size(&model->seeds.names)))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "the starting model has %zu topics, and a warm start keeps their number",
                         start->topics.count);
    return check_ranks_agree(fit, error);
}

/* Words come last, since they depend on the kind of readout. */
static ctrf_status_t choose_vocabulary(job *fit, ctrf_scan *scan, ctrf_earlier_words *earlier,
                                       ctrf_error_t *error) {
    ctrf_model_t *model = fit->model;
    const ctrf_settings *settings = ctrf_model_settings(model);
    ctrf_word_criteria criteria = {.pipeline = &model->pipeline,
                                   .seeds = &model->seeds,
                                   .readout = &model->readout,
                                   .firm_min_count =
                                       fit->options->given[ctrf_option_find("min_count")]};
    if (fit->base) {
        CTRF_TRY(ctrf_inherit_features(fit->base, &model->vocabulary, error));
        CTRF_TRY(ctrf_inherit_outputs(fit->base, scan, &model->readout, &fit->set.targets, error));
        CTRF_TRY(ctrf_inherit_words(fit->base, scan, earlier, error));
        criteria.earlier = earlier;
    } else {
        CTRF_TRY(ctrf_choose_outputs(scan, settings, &model->readout, &fit->set.targets,
                                     &model->warning, error));
    }
    CTRF_TRY(ctrf_choose_features(scan, settings, &model->vocabulary, error));
    model->readout.counts.features =
        settings->feature_counts ? (uint32_t)model->vocabulary.features.size : 1;
    CTRF_TRY(ctrf_choose_words(scan, &criteria, &model->vocabulary, error));
    CTRF_TRY(
        ctrf_priors_create(model, fit->base ? NULL : fit->options->prior, &fit->priors, error));
    if (fit->base && fit->options->prior)
        CTRF_TRY(ctrf_warn(&model->warning, error,
                           "The prior model was not used, since an update goes on from the weights "
                           "that it has. Give all the documents to use it."));
    if (!fit->base || fit->base->topics.named.topics.size)
        CTRF_TRY(ctrf_seeds_open_phrases(&model->seeds, &model->vocabulary, error));
    return ctrf_terms_open(&model->readout.terms, &model->vocabulary, &model->pipeline, error);
}

/* An update with no new document stops after its decision. */
static ctrf_status_t scan_and_encode(job *fit, ctrf_source *source, ctrf_scan *scan,
                                     ctrf_earlier_words *earlier, ctrf_error_t *error) {
    ctrf_model_t *model = fit->model;
    CTRF_TRY(ctrf_decide_and_scan(&fit->warm, source, &fit->decision, scan, error));
    const ctrf_model_t *base = fit->base = fit->decision.update ? fit->warm.start : NULL;
    if (!scan->all_documents)
        return CTRF_OK;
    CTRF_TRY(ctrf_scan_settle_text(scan, source, &model->pipeline, base ? &base->pipeline : NULL,
                                   base ? &base->vocabulary.words : NULL, error));
    CTRF_TRY(choose_vocabulary(fit, scan, earlier, error));
    ctrf_tally_free(&scan->words); /* the largest part, and of no more use */
    CTRF_TRY(ctrf_record_documents(model, base, &fit->decision, scan, error));
    return ctrf_encode_documents(source, scan, &model->readout, &fit->set, &model->warning, error);
}

static ctrf_status_t read_documents(job *fit, const ctrf_corpus_t *corpus, ctrf_error_t *error) {
    ctrf_model_t *model = fit->model;
    const ctrf_settings *settings = ctrf_model_settings(model);
    fit->warm = (ctrf_warm_start){fit->options->start, &model->pipeline, fit->method,
                                  fit->options->settings.warm_documents};
    fit->set =
        (ctrf_training_set){.pool = &fit->pool,
                            .cluster = &fit->cluster,
                            .store = &fit->store,
                            .settings = settings,
                            .pipeline = &model->pipeline,
                            .vocabulary = &model->vocabulary,
                            .targets = {.method = fit->method, .epsilon = settings->epsilon}};
    ctrf_source source = {.corpus = corpus, .pool = &fit->pool, .cluster = &fit->cluster};
    ctrf_scan scan = {0};
    ctrf_earlier_words earlier = {0};
    model->training.method = fit->method;
    ctrf_status_t status = scan_and_encode(fit, &source, &scan, &earlier, error);
    ctrf_source_free(&source);
    ctrf_scan_free(&scan);
    free(earlier.counts.at);
    return status;
}

/* Unless the caller or a starting model has set the number of topics. */
static ctrf_status_t limit_topics(job *fit, ctrf_error_t *error) {
    ctrf_model_t *model = fit->model;
    size_t wanted = fit->set.settings->topics;
    size_t supported = ctrf_supported_topics(&fit->set, ctrf_strings_size(&model->seeds.names));
    if (fit->warm.start || fit->options->given[ctrf_option_find("topics")] || wanted <= supported)
        return CTRF_OK;
    char number[24];
    (void)snprintf(number, sizeof number, "%zu", supported);
    CTRF_TRY(ctrf_options_set(model->pipeline.options, "topics", number, error));
    return ctrf_warn(&model->warning, error,
                     "There is text enough for only %zu topics, in place of the usual %zu. Set the "
                     "number of topics to have more.",
                     supported, wanted);
}

static ctrf_status_t learn_topics(job *fit, ctrf_error_t *error) {
    const ctrf_settings *given = &fit->options->settings;
    const ctrf_training_set *set = &fit->set;
    ctrf_model_t *model = fit->model;
    CTRF_TRY(ctrf_find_guides(set, fit->options, fit->base != NULL, model, &fit->guides, error));
    CTRF_TRY(limit_topics(fit, error));
    ctrf_em_plan plan = {.guides = &fit->guides,
                         .start = fit->warm.start,
                         .checkpoints = {.path = given->checkpoint,
                                         .seconds = given->checkpoint_seconds,
                                         .due = ctrf_seconds() + given->checkpoint_seconds},
                         .from = CTRF_ENCODED,
                         .to = set->targets.width ? CTRF_TOPICS_LEARNED : 1};
    if (!fit->base)
        CTRF_TRY(ctrf_resume(&fit->cluster, model, &plan, &fit->checkpoint, error));
    if (plan.start && plan.start->training.stop_reason == CTRF_STOP_CHECKPOINT)
        CTRF_TRY(ctrf_figures_add(&model->figures, "resumed_rounds", -1,
                                  (double)plan.start->training.rounds, error));
    ctrf_em_outcome outcome;
    CTRF_TRY(fit->base
                 ? ctrf_update_topics(set, plan, &model->topics, &outcome, error)
                 : ctrf_fit_topics(set, plan, &model->topics, &outcome, &model->warning, error));
    ctrf_model_lend_to_readout(model);
    const ctrf_model_t *start = fit->warm.start;
    bool finished = start && start->training.stop_reason != CTRF_STOP_CHECKPOINT;
    CTRF_TRY(ctrf_make_topic_names(&model->topics, &model->vocabulary,
                                   finished ? &start->automatic_names : NULL,
                                   &model->automatic_names, error));
    model->training.stop_reason = outcome.stop_reason;
    model->training.rounds = outcome.rounds;
    if (!set->all_held_out)
        return CTRF_OK;
    if (!set->targets.width)
        CTRF_TRY(ctrf_figures_add(&model->figures, "heldout_documents", -1,
                                  (double)set->all_held_out, error));
    return ctrf_figures_add(&model->figures, "heldout_objective", -1, outcome.objective, error);
}

static ctrf_status_t learn_readout(job *fit, ctrf_error_t *error) {
    ctrf_model_t *model = fit->model;
    model->training.penalty = fit->base ? fit->base->training.penalty
                                        : ctrf_inherited_penalty(&fit->warm, model->readout.task);
    CTRF_TRY(fit->base ? ctrf_update_readout(&fit->set, &model->topics, fit->base,
                                             fit->options->settings.check_ratings, &model->readout,
                                             &model->figures, error)
                       : ctrf_fit_readout(&fit->set, &model->topics, fit->priors, &model->readout,
                                          &model->training.penalty, &fit->associations,
                                          &model->figures, &model->warning, error));
    return ctrf_average_effects(&fit->set, &model->topics, &model->readout, &model->effects, error);
}

/* In an update, the old valences count for their share of the documents. */
static ctrf_status_t learn_valences(job *fit, ctrf_error_t *error) {
    double earlier = fit->base ? (double)fit->base->training.documents : 0;
    return ctrf_set_valences(fit->model, &fit->priors->lexicon, fit->associations.at,
                             (float)(earlier / (double)fit->model->training.documents), error);
}

static ctrf_status_t learn(job *fit, ctrf_error_t *error) {
    if (fit->options->settings.check_ratings)
        CTRF_TRY(ctrf_check_end_values(&fit->set, &fit->model->readout, error));
    CTRF_TRY(ctrf_weigh_documents(&fit->set, fit->base ? NULL : &fit->model->readout, error));
    CTRF_TRY(learn_topics(fit, error));
    if (fit->set.targets.width)
        CTRF_TRY(learn_readout(fit, error));
    CTRF_TRY(learn_valences(fit, error));
    return ctrf_edits_inherit(fit->model, fit->options->start, error);
}

/* For users. A later fit reads the training record itself. */
static ctrf_status_t report_training(ctrf_model_t *model, ctrf_error_t *error) {
    const ctrf_training *training = &model->training;
    ctrf_figures_t *figures = &model->figures;
    CTRF_TRY(ctrf_figures_add(figures, "documents", -1,
                              (double)(training->documents + training->copies), error));
    CTRF_TRY(ctrf_figures_add(figures, "copies", -1, (double)training->copies, error));
    CTRF_TRY(ctrf_figures_add(figures, "full_fit_documents", -1,
                              (double)training->full_fit_documents, error));
    CTRF_TRY(ctrf_figures_add(figures, "rounds", -1, (double)training->rounds, error));
    if (model->readout.task == CTRF_TASK_UNSUPERVISED)
        return CTRF_OK;
    CTRF_TRY(
        ctrf_figures_add(figures, "maxmargin", -1, training->method == CTRF_METHOD_MARGIN, error));
    CTRF_TRY(
        ctrf_figures_add(figures, "penalty_documents", -1, training->penalty.documents, error));
    CTRF_TRY(ctrf_figures_add(figures, "penalty_loss", -1, training->penalty.loss, error));
    return ctrf_figures_add(figures, "penalty", -1, training->penalty.value, error);
}

static ctrf_status_t run_stages(job *fit, const ctrf_corpus_t *corpus, ctrf_error_t *error) {
    CTRF_TRY(create_model(fit, error));
    CTRF_TRY(read_documents(fit, corpus, error));
    CTRF_TRY(fit->set.all_documents ? learn(fit, error)
                                    : ctrf_copy_base(&fit->model, fit->base, error));
    CTRF_TRY(fit->base ? ctrf_merge_with_base(fit->model, fit->base, &fit->decision, error)
                       : ctrf_figures_add(&fit->model->figures, "start_share", -1,
                                          fit->decision.given, error));
    CTRF_TRY(report_training(fit->model, error));

    /* Never hand out a model that could be saved but not loaded. */
    if (ctrf_model_check(fit->model, error) == CTRF_OK)
        return CTRF_OK;
    ctrf_error_t cause = *error;
    return CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "the fit went astray (%s)", cause.message);
}

static ctrf_status_t fit_model(const ctrf_corpus_t *corpus, const ctrf_options_t *options,
                               int32_t method, ctrf_model_t **model, ctrf_error_t *error) {
    if (model)
        *model = NULL;
    CTRF_OWN_FLOAT_MODE(host);
    options = ctrf_options_or_default(options);
    job fit = {.options = options, .method = method, .cluster = options->cluster};
    ctrf_store_open(&fit.store, options->settings.memory_mb << 20,
                    options->settings.scratch_directory);
    ctrf_error_t cause = {0};
    enum { DOCUMENTS_PER_THREAD = 8 }; /* at the least */
    size_t useful =
        corpus && corpus->read ? SIZE_MAX : 1 + ctrf_corpus_size(corpus) / DOCUMENTS_PER_THREAD;
    ctrf_status_t prepared = ctrf_dense_prepare(&cause);
    ctrf_status_t status =
        ctrf_pool_start(&fit.pool, options, prepared == CTRF_OK ? useful : 1, &host, &cause);
    status = prepared == CTRF_OK ? status : prepared;
    /* Even this failure has to reach the other ranks. */
    if (!corpus || !model)
        status = CTRF_FAIL(&cause, CTRF_ERROR_ARGUMENT, "a fit's '%s' is NULL",
                           corpus ? "model" : "corpus");
    if (status == CTRF_OK)
        status = run_stages(&fit, corpus, &cause);
    status = ctrf_cluster_finish(&fit.cluster, status, &cause);
    ctrf_guides_free(&fit.guides);
    ctrf_training_set_free(&fit.set);
    ctrf_priors_free(fit.priors);
    free(fit.associations.at);
    ctrf_model_free(fit.checkpoint);
    free(fit.decision.selection.sketch.entries.at);
    ctrf_pool_stop(&fit.pool);
    ctrf_store_close(&fit.store);
    if (status == CTRF_OK && model) {
        *model = fit.model;
        return CTRF_OK;
    }
    ctrf_model_free(fit.model);
    return CTRF_FAIL(error, status, "%s", cause.message);
}

ctrf_status_t ctrf_fit_mle(const ctrf_corpus_t *corpus, const ctrf_options_t *options,
                           ctrf_model_t **model, ctrf_error_t *error) {
    return fit_model(corpus, options, CTRF_METHOD_LIKELIHOOD, model, error);
}

ctrf_status_t ctrf_fit_maxmargin(const ctrf_corpus_t *corpus, const ctrf_options_t *options,
                                 ctrf_model_t **model, ctrf_error_t *error) {
    return fit_model(corpus, options, CTRF_METHOD_MARGIN, model, error);
}
