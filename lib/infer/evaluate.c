/* Scoring a model on new documents. */
#include "base/pool.h"
#include "infer/completion.h"
#include "infer/result.h"

#include <float.h>
#include <math.h>

enum { TOP_WORDS = 10, PAIRS = TOP_WORDS * TOP_WORDS };

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_encoder encoder;
    ctrf_bytes block;
    ctrf_posterior posterior;
    ctrf_ids seen_in;  /* for each word, the last document that had it, plus one */
    ctrf_ids together; /* for each topic and two of its top words, the documents with both */
} examiner;

typedef struct {
    const ctrf_model_t *model;
    const ctrf_corpus_t *corpus;
    size_t each, top_count;
    ctrf_ids top_words;
    CTRF_VECTOR(examiner) examiners;
    CTRF_VECTOR(ctrf_completion) completions; /* one for each task */
    ctrf_result_t *result;
    ctrf_figures_t *figures;
} evaluation;

static ctrf_status_t add_response(evaluation *e, size_t output, ctrf_error_t *error) {
    const ctrf_readout *readout = &e->model->readout;
    double count = 0, mean = 0, spread = 0, errors = 0, trivial = 0, covered = 0;
    for (size_t document = 0; document < e->result->size; document++) {
        double truth;
        CTRF_TRY(ctrf_in_document(
            ctrf_readout_response(readout, ctrf_model_settings(e->model)->missing_values, output,
                                  e->corpus, document, &truth, error),
            document, error));
        double weight = e->corpus->documents.at[document].weight;
        if (isnan(truth) || weight == 0)
            continue;
        size_t i = document * readout->outputs.size + output;
        double given = readout->log_response ? exp(truth) : truth, slack = 1e-12 * fabs(given);
        double change = truth - mean;
        count += weight;
        mean += weight * change / count;
        spread += weight * change * (truth - mean);
        errors +=
            weight * pow(truth - ctrf_readout_link(readout, output, e->result->scores.at[i]), 2);
        trivial += weight * pow(truth - readout->outputs.at[output].mean, 2);
        covered += weight * (e->result->intervals.at[2 * i] - slack <= given &&
                             given <= e->result->intervals.at[2 * i + 1] + slack);
    }
    int32_t about = (int32_t)output;
    CTRF_TRY(ctrf_figures_add(e->figures, "r2", about, 1 - errors / spread, error));
    CTRF_TRY(ctrf_figures_add(e->figures, "rmse", about, sqrt(errors / count), error));
    CTRF_TRY(ctrf_figures_add(e->figures, "trivial_rmse", about, sqrt(trivial / count), error));
    return ctrf_figures_add(e->figures, "coverage", about, covered / count, error);
}

/* By the counts where the model has them, since its shares follow the weights. */
static size_t commonest_class(const ctrf_model_t *model) {
    const ctrf_histogram *counts = model->histograms.at;
    size_t commonest = ctrf_readout_commonest(&model->readout);
    for (size_t i = 0; i < model->histograms.size; i++)
        commonest = counts[i].bins->count > counts[commonest].bins->count ? i : commonest;
    return commonest;
}

static ctrf_status_t add_classes(evaluation *e, ctrf_error_t *error) {
    const ctrf_readout *readout = &e->model->readout;
    size_t commonest = commonest_class(e->model), classes = readout->outputs.size;
    /* By the corpus's own labels, since the model may lack some. */
    double members[CTRF_MAX_OUTPUTS] = {0}, recalled[CTRF_MAX_OUTPUTS] = {0};
    double trivial = 0, loss = 0, predictable = 0;
    for (size_t d = 0; d < e->result->size; d++) {
        const ctrf_document *document = &e->corpus->documents.at[d];
        if (document->label == CTRF_NONE)
            continue;
        uint32_t truth = ctrf_readout_class(readout, e->corpus, d);
        double weight = document->weight;
        members[document->label] += weight;
        recalled[document->label] += weight * (truth == e->result->classes.at[d]);
        trivial += weight * (truth == commonest);
        if (truth == CTRF_NONE)
            continue;
        predictable += weight;
        loss -= weight * log(fmax(e->result->predictions.at[d * classes + truth], DBL_MIN));
    }
    double count = 0, right = 0, recalls = 0, present = 0;
    for (size_t label = 0; label < ctrf_strings_size(&e->corpus->labels); label++) {
        count += members[label];
        right += recalled[label];
        recalls += members[label] > 0 ? recalled[label] / members[label] : 0;
        present += members[label] > 0;
    }
    CTRF_TRY(ctrf_figures_add(e->figures, "accuracy", -1, right / count, error));
    CTRF_TRY(ctrf_figures_add(e->figures, "trivial_accuracy", -1, trivial / count, error));
    CTRF_TRY(ctrf_figures_add(e->figures, "balanced_accuracy", -1, recalls / present, error));
    return ctrf_figures_add(e->figures, "log_loss", -1, loss / predictable, error);
}

static ctrf_status_t add_predictions(evaluation *e, ctrf_pool *pool, double interval,
                                     ctrf_error_t *error) {
    const ctrf_readout *readout = &e->model->readout;
    if (readout->task == CTRF_TASK_UNSUPERVISED)
        return CTRF_OK;
    ctrf_pool_stage(pool, "predicting", 0, 0.5);
    CTRF_TRY(ctrf_result_create(&e->result, error));
    CTRF_TRY(ctrf_infer_on(pool, e->model, e->corpus, (ctrf_request){.interval = interval},
                           e->result, error));
    double unseen = 0;
    for (size_t document = 0; document < e->result->size; document++)
        unseen += e->result->unseen_counts.at[document] > 0;
    if (unseen > 0)
        CTRF_TRY(ctrf_figures_add(e->figures, "unseen_documents", -1, unseen, error));
    if (readout->task == CTRF_TASK_CLASSES)
        return add_classes(e, error);
    for (size_t output = 0; output < readout->outputs.size; output++)
        CTRF_TRY(add_response(e, output, error));
    return CTRF_OK;
}

static void count_together(const evaluation *e, examiner *x, const ctrf_record *record,
                           uint32_t stamp) {
    for (size_t t = 0; t < record->count.sites; t++)
        x->seen_in.at[record->sites[t].word] = stamp;
    for (size_t k = 0; k < e->model->topics.count; k++) {
        const uint32_t *words = e->top_words.at + k * TOP_WORDS;
        for (size_t a = 0; a < e->top_count; a++)
            for (size_t b = 0; x->seen_in.at[words[a]] == stamp && b <= a; b++)
                x->together.at[k * PAIRS + a * TOP_WORDS + b] += x->seen_in.at[words[b]] == stamp;
    }
}

static ctrf_status_t examine(evaluation *e, examiner *x, size_t document, ctrf_completion *sums,
                             ctrf_error_t *error) {
    const ctrf_model_t *model = e->model;
    x->block.size = 0;
    CTRF_TRY(ctrf_annotate(&model->pipeline, e->corpus, document, &x->encoder.annotation, error));
    CTRF_TRY(ctrf_encode(&x->encoder, &model->vocabulary, &x->block, error));
    ctrf_record record = ctrf_record_view(x->block.at);
    count_together(e, x, &record, (uint32_t)document + 1);
    return ctrf_complete(&x->posterior, &model->topics, model->vocabulary.frequencies.at,
                         ctrf_model_settings(model)->evaluations, &record, sums, error);
}

static ctrf_status_t examine_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    evaluation *e = context;
    size_t end = ctrf_task_end(task, e->corpus->documents.size, e->each);
    for (size_t document = task * e->each; document < end; document++)
        CTRF_TRY(ctrf_in_document(
            examine(e, &e->examiners.at[worker], document, &e->completions.at[task], error),
            document, error));
    return CTRF_OK;
}

static double share_together(const evaluation *e, size_t topic, size_t a, size_t b) {
    double documents = 0;
    for (size_t i = 0; i < e->examiners.size; i++)
        documents += e->examiners.at[i].together.at[topic * PAIRS + a * TOP_WORDS + b];
    return documents / (double)e->corpus->documents.size;
}

static ctrf_status_t add_coherence(evaluation *e, ctrf_error_t *error) {
    double npmi = 0, pairs = 0, distinct = 0;
    ctrf_ids *listed = &e->examiners.at[0].seen_in;
    memset(listed->at, 0, listed->size * sizeof *listed->at);
    for (size_t k = 0; k < e->model->topics.count; k++) {
        for (size_t a = 0; a < e->top_count; a++) {
            distinct += !listed->at[e->top_words.at[k * TOP_WORDS + a]]++;
            for (size_t b = 0; b < a; b++) {
                double both = share_together(e, k, a, b);
                double apart = share_together(e, k, a, a) * share_together(e, k, b, b);
                npmi += both == 0 || both == 1 ? both - 1 : log(both / apart) / -log(both);
                pairs++;
            }
        }
    }
    CTRF_TRY(ctrf_figures_add(e->figures, "npmi", -1, npmi / pairs, error));
    return ctrf_figures_add(e->figures, "diversity", -1,
                            distinct / (double)(e->top_count * e->model->topics.count), error);
}

static ctrf_status_t add_completion(evaluation *e, ctrf_error_t *error) {
    ctrf_completion all = {0};
    for (size_t i = 0; i < e->completions.size; i++) {
        all.words += e->completions.at[i].words;
        all.log_likelihood += e->completions.at[i].log_likelihood;
        all.log_frequency += e->completions.at[i].log_frequency;
    }
    double total = 0;
    for (size_t word = 0; word < e->model->topics.words; word++)
        total += e->model->vocabulary.frequencies.at[word];
    CTRF_TRY(ctrf_figures_add(e->figures, "completion", -1, all.log_likelihood / all.words, error));
    return ctrf_figures_add(e->figures, "trivial_completion", -1,
                            all.log_frequency / all.words - log(total), error);
}

static ctrf_status_t add_topics(evaluation *e, ctrf_pool *pool, size_t tasks, ctrf_error_t *error) {
    size_t topics = e->model->topics.count;
    CTRF_TRY(CTRF_ZEROED(e->top_words, topics * TOP_WORDS, error));
    for (size_t k = 0; k < topics; k++)
        CTRF_TRY(ctrf_model_top_words(e->model, k, CTRF_RANK_PROBABLE, 0,
                                      e->top_words.at + k * TOP_WORDS, TOP_WORDS, &e->top_count,
                                      error));
    CTRF_TRY(CTRF_ZEROED(e->completions, tasks, error));
    CTRF_TRY(CTRF_ZEROED(e->examiners, pool->size, error));
    for (size_t i = 0; i < pool->size; i++) {
        e->examiners.at[i].posterior = (ctrf_posterior){.pool = pool, .worker = i};
        CTRF_TRY(CTRF_ZEROED(e->examiners.at[i].seen_in, e->model->topics.words, error));
        CTRF_TRY(CTRF_ZEROED(e->examiners.at[i].together, topics * PAIRS, error));
    }
    ctrf_pool_stage(pool, "scoring topics", 0, 1);
    CTRF_TRY(ctrf_pool_run(pool, tasks, examine_task, e, error));
    CTRF_TRY(add_coherence(e, error));
    return add_completion(e, error);
}

static ctrf_status_t evaluate(evaluation *e, const ctrf_options_t *options, const fenv_t *host,
                              ctrf_error_t *error) {
    size_t documents = e->corpus->documents.size, tasks = ctrf_task_count(documents, e->each);
    if (!documents)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "there are no documents to evaluate on");
    CTRF_TRY(CTRF_NEW(e->figures, 1, error));
    CTRF_TRY(ctrf_figures_add(e->figures, "documents", -1, (double)documents, error));
    ctrf_pool pool;
    ctrf_status_t status = ctrf_pool_start(&pool, options, tasks, host, error);
    if (status == CTRF_OK)
        status = add_predictions(e, &pool, options->settings.interval, error);
    if (status == CTRF_OK)
        status = add_topics(e, &pool, tasks, error);
    ctrf_pool_stop(&pool);
    return status;
}

ctrf_status_t ctrf_evaluate(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                            const ctrf_options_t *options, ctrf_figures_t **figures,
                            ctrf_error_t *error) {
    CTRF_REQUIRE(figures, error);
    *figures = NULL;
    CTRF_REQUIRE(model, error);
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_OWN_FLOAT_MODE(host);
    evaluation e = {
        .model = model,
        .corpus = corpus,
        .each = ctrf_documents_per_task(ctrf_corpus_mean_tokens(corpus), model->topics.count)};
    ctrf_status_t status = evaluate(&e, ctrf_options_or_default(options), &host, error);
    for (size_t i = 0; i < e.examiners.size; i++) {
        examiner *x = &e.examiners.at[i];
        ctrf_encoder_free(&x->encoder);
        ctrf_posterior_free(&x->posterior);
        CTRF_FREE_ALL(x->block.at, x->seen_in.at, x->together.at);
    }
    CTRF_FREE_ALL(e.top_words.at, e.examiners.at, e.completions.at);
    ctrf_result_free(e.result);
    if (status == CTRF_OK)
        *figures = e.figures;
    else
        ctrf_figures_free(e.figures);
    return status;
}
