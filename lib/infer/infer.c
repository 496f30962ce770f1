/* Inference on a batch. */
#include "base/pool.h"
#include "infer/edits.h"

typedef struct {
    const ctrf_model_t *model;
    const ctrf_corpus_t *corpus;
    double interval;
    size_t each;
    ctrf_result_t *result;
} batch;

static ctrf_status_t infer_annotation(ctrf_desk *desk, const ctrf_model_t *model,
                                      ctrf_record *record, ctrf_error_t *error) {
    desk->block.size = 0;
    CTRF_TRY(ctrf_encode(&desk->encoder, &model->vocabulary, &desk->block, error));
    *record = ctrf_record_view(desk->block.at);
    CTRF_TRY(ctrf_posterior_begin(&desk->posterior, &model->topics, record, error));
    return ctrf_posterior_solve(&desk->posterior, ctrf_model_settings(model)->evaluations, NULL,
                                error);
}

static void predict(const batch *job, size_t document) {
    ctrf_result_t *result = job->result;
    const ctrf_readout *readout = &job->model->readout;
    size_t first = document * result->outputs;
    for (size_t output = 0, i = first; output < result->outputs; output++, i++) {
        double score = result->scores.at[i] =
            ctrf_sum_contributions(readout, output, result->contributions.at + i * result->topics,
                                   result->effects.at + i * result->topics);
        if (readout->task != CTRF_TASK_REGRESSION)
            continue;
        result->predictions.at[i] =
            ctrf_readout_to_user(readout, output, ctrf_readout_link(readout, output, score));
        ctrf_readout_interval(readout, output, score, job->interval, result->intervals.at + 2 * i);
    }
    if (readout->task == CTRF_TASK_CLASSES)
        result->classes.at[document] = ctrf_softmax(result->scores.at + first, result->outputs,
                                                    result->predictions.at + first);
}

/* What both mentions and detail need: each token's contributions and sentiment. */
static ctrf_status_t explain_tokens(ctrf_desk *desk, const ctrf_model_t *model,
                                    const ctrf_record *record, ctrf_error_t *error) {
    size_t count = record->count.tokens, outputs = model->readout.outputs.size;
    CTRF_TRY(ctrf_check_cells(count, outputs, error));
    CTRF_TRY(CTRF_RESIZE(desk->explained, count * outputs, error));
    CTRF_TRY(ctrf_explainer_find_owners(&desk->explainer, record, model->topics.words, error));
    ctrf_blocks_explain(&model->readout, &desk->explainer, desk->explained.at);
    return ctrf_read_sentiment(&desk->reader, model, record, &desk->explainer.reading, error);
}

static ctrf_status_t add_mentions(const batch *job, size_t document, ctrf_desk *desk,
                                  const ctrf_record *record, ctrf_error_t *error) {
    const ctrf_tokens *tokens = &desk->encoder.annotation.tokens;
    ctrf_whereabouts *where = &job->result->whereabouts.at[document];
    CTRF_TRY(ctrf_find_spans(&desk->finder, job->model, tokens, record, &desk->posterior,
                             &desk->reader, error));
    ctrf_drop_hidden_spans(&desk->finder, job->model);
    where->mention = desk->mentions.topics.size;
    where->mentions = (uint32_t)desk->finder.spans.size;
    CTRF_TRY(ctrf_mentions_add(&desk->mentions, &desk->finder, &desk->reader, tokens,
                               desk->explained.at, job->result->outputs, error));
    ctrf_phrase_source source = {job->model, tokens, record, &desk->reader};
    return ctrf_find_phrases(&desk->mentions.phrases, where->mention, &source, &desk->finder,
                             desk->mentions.polarities.at + where->mention, error);
}

static ctrf_status_t keep_unseen(ctrf_result_t *result, size_t document, ctrf_desk *desk,
                                 ctrf_error_t *error) {
    result->whereabouts.at[document].unseen_name = desk->unseen_names.size;
    result->unseen_counts.at[document] = (uint32_t)desk->encoder.unseen.size;
    for (size_t i = 0; i < desk->encoder.unseen.size; i++) {
        const char *name = desk->encoder.unseen.at[i];
        CTRF_TRY(CTRF_APPEND(desk->unseen_names, name, strlen(name) + 1, error));
    }
    return CTRF_OK;
}

/* From the desk's annotation to the document's results. */
static ctrf_status_t score(const batch *job, size_t document, ctrf_desk *desk,
                           ctrf_error_t *error) {
    ctrf_result_t *result = job->result;
    ctrf_record record;
    CTRF_TRY(infer_annotation(desk, job->model, &record, error));
    CTRF_TRY(keep_unseen(result, document, desk, error));
    result->known_words.at[document] = record.count.known_words;
    result->objectives.at[document] = desk->posterior.value;
    memcpy(result->shares.at + document * result->topics, desk->posterior.shares,
           result->topics * sizeof(float));
    CTRF_TRY(ctrf_explain(&desk->explainer, &job->model->readout, &record, &desk->posterior,
                          result->contributions.at + document * result->outputs * result->topics,
                          error));
    predict(job, document);
    if (result->detail == CTRF_DETAIL_NONE && !result->mentions)
        return CTRF_OK;
    CTRF_TRY(explain_tokens(desk, job->model, &record, error));
    if (result->detail != CTRF_DETAIL_NONE)
        CTRF_TRY(ctrf_result_add_detail(result, document, desk, job->model, &record, error));
    return result->mentions ? add_mentions(job, document, desk, &record, error) : CTRF_OK;
}

static ctrf_status_t infer_document(const batch *job, size_t document, size_t worker,
                                    ctrf_error_t *error) {
    ctrf_result_t *result = job->result;
    ctrf_desk *desk = &result->desks.at[worker];
    ctrf_annotation *annotation = &desk->encoder.annotation;
    result->whereabouts.at[document] =
        (ctrf_whereabouts){.desk = worker, .message = desk->messages.size};
    ctrf_status_t status =
        ctrf_annotate(&job->model->pipeline, job->corpus, document, annotation, error);
    if (status == CTRF_OK)
        status = score(job, document, desk, error);
    result->statuses.at[document] = status;
    if (status == CTRF_OK || status == CTRF_ERROR_MEMORY || status == CTRF_ERROR_CANCELLED)
        return status;

    /* The fault is this document's alone, so it is scored as an empty one. */
    ctrf_error_t cause = *error;
    CTRF_TRY(CTRF_APPEND(desk->messages, cause.message, strlen(cause.message) + 1, error));
    annotation->tokens.list.size = annotation->features.size = 0;
    return score(job, document, desk, error);
}

static ctrf_status_t infer_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    const batch *job = context;
    size_t end = ctrf_task_end(task, job->corpus->documents.size, job->each);
    for (size_t document = task * job->each; document < end; document++) {
        CTRF_TRY(infer_document(job, document, worker, error));
        ctrf_result_merge_topics(job->result, document, &job->model->edits);
    }
    return CTRF_OK;
}

static size_t task_size(const ctrf_model_t *model, const ctrf_corpus_t *corpus) {
    return ctrf_documents_per_task(ctrf_corpus_mean_tokens(corpus), model->topics.count);
}

ctrf_status_t ctrf_infer_on(ctrf_pool *pool, const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                            ctrf_request request, ctrf_result_t *result, ctrf_error_t *error) {
    size_t size = corpus->documents.size;
    batch job = {model, corpus, request.interval, task_size(model, corpus), result};
    CTRF_TRY(ctrf_result_prepare(result, model, size, request, pool, error));
    CTRF_TRY(ctrf_pool_run(pool, ctrf_task_count(size, job.each), infer_task, &job, error));
    result->size = size;
    return CTRF_OK;
}

ctrf_status_t ctrf_infer(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                         const ctrf_options_t *options, ctrf_result_t *result,
                         ctrf_error_t *error) {
    CTRF_REQUIRE(result, error);
    result->size = 0;
    CTRF_REQUIRE(model, error);
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_OWN_FLOAT_MODE(host);
    options = ctrf_options_or_default(options);
    size_t tasks = ctrf_task_count(corpus->documents.size, task_size(model, corpus));
    ctrf_pool pool;
    ctrf_status_t status = ctrf_pool_start(&pool, options, tasks, &host, error);
    ctrf_pool_stage(&pool, "predicting", 0, 1);
    const ctrf_settings *settings = &options->settings;
    ctrf_request request = {settings->detail, settings->mentions, settings->interval};
    if (status == CTRF_OK)
        status = ctrf_infer_on(&pool, model, corpus, request, result, error);
    ctrf_pool_stop(&pool);
    ctrf_result_trim(result);
    return status;
}
