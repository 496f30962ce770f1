/* A fit's documents: passing over the caller's, and keeping and fetching them as records. */
#include "fit/fit.h"

#include <math.h>

static ctrf_status_t visit_batch(ctrf_fit *fit, const ctrf_corpus_t *batch, size_t *number,
                                 ctrf_visit_fn visit, void *context, ctrf_error_t *error) {
    for (size_t i = 0; i < batch->documents.size; i++)
        *(*number + i < fit->skipped ? &fit->skipped_digest : &fit->digest) +=
            ctrf_corpus_digest(batch, i);
    if (batch->documents.size > CTRF_MAX_DOCUMENTS - *number)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "a fit takes at most %d documents",
                         CTRF_MAX_DOCUMENTS);
    size_t first = CTRF_MIN(batch->documents.size, fit->skipped - CTRF_MIN(*number, fit->skipped));
    for (*number += first; first < batch->documents.size;) {
        size_t place = *number - fit->skipped;
        size_t count = CTRF_MIN(batch->documents.size - first, CTRF_WINDOW - place % CTRF_WINDOW);
        CTRF_TRY(visit(context, batch, first, first + count, place, error));
        first += count;
        *number += count;
    }
    return CTRF_OK;
}

static ctrf_status_t stream(ctrf_fit *fit, const ctrf_corpus_t *source, ctrf_corpus_t *batch,
                            ctrf_visit_fn visit, void *context, ctrf_error_t *error) {
    for (size_t number = 0;;) {
        ctrf_corpus_clear(batch);
        ctrf_float_mode_leave(fit->pool.host_mode);
        bool rewound = number || !source->rewind(source->user);
        bool read = rewound && !source->read(source->user, batch);
        ctrf_float_mode_enter();
        if (!read)
            return CTRF_FAIL(error, CTRF_ERROR_CALLBACK,
                             "the source's %s callback failed at document %zu",
                             rewound ? "read" : "rewind", number);
        if (!batch->documents.size)
            return CTRF_OK;
        CTRF_TRY(visit_batch(fit, batch, &number, visit, context, error));
    }
}

ctrf_status_t ctrf_fit_pass(ctrf_fit *fit, const ctrf_corpus_t *corpus, ctrf_visit_fn visit,
                            void *context, ctrf_error_t *error) {
    fit->digest = fit->skipped_digest = 0;
    if (!corpus->read)
        return visit_batch(fit, corpus, &(size_t){0}, visit, context, error);
    ctrf_corpus_t *batch;
    CTRF_TRY(ctrf_corpus_create(&batch, error));
    ctrf_status_t status = stream(fit, corpus, batch, visit, context, error);
    ctrf_corpus_free(batch);
    return status;
}

size_t ctrf_fit_task_size(const ctrf_fit *fit) {
    return ctrf_documents_per_task(fit->mean_tokens, fit->settings->topics);
}

size_t ctrf_fit_share(const ctrf_fit *fit, size_t count) {
    if (count >= fit->all_documents)
        return fit->documents;
    return (size_t)((double)count * (double)fit->documents / (double)fit->all_documents + 0.5);
}

typedef struct {
    ctrf_fit *fit;
    const ctrf_corpus_t *batch;
    size_t first, count, number;
} encoding;

static ctrf_status_t changed(ctrf_error_t *error) {
    return CTRF_FAIL(error, CTRF_ERROR_INPUT, "the source gave other documents on its second pass");
}

static ctrf_status_t set_targets(ctrf_fit *fit, const ctrf_corpus_t *batch, size_t document,
                                 float *targets, ctrf_error_t *error) {
    const ctrf_readout *readout = &fit->model->readout;
    if (readout->task == CTRF_TASK_CLASSES) {
        uint32_t output = ctrf_readout_class(readout, batch, document);
        if (output == CTRF_NONE && batch->documents.at[document].label != CTRF_NONE)
            return changed(error);
        *targets = output == CTRF_NONE ? NAN : (float)output;
        return CTRF_OK;
    }
    for (size_t output = 0; output < fit->responses; output++) {
        const ctrf_output *scale = &readout->outputs.at[output];
        double value;
        CTRF_TRY(ctrf_readout_response(readout, output, batch, document, &value, error));
        const float *ends = fit->target_ends.at + 2 * output;
        float target = (float)((value - scale->mean) / scale->deviation);
        targets[output] = isnan(target) ? target : CTRF_CLAMP(target, ends[0], ends[1]);
    }
    return CTRF_OK;
}

static ctrf_status_t encode_one(encoding *pass, ctrf_worker *worker, size_t i,
                                ctrf_error_t *error) {
    ctrf_fit *fit = pass->fit;
    size_t place = pass->number + i, offset = worker->written.size;
    CTRF_TRY(ctrf_annotate(&fit->model->pipeline, pass->batch, pass->first + i,
                           &worker->encoder.annotation, error));
    CTRF_TRY(ctrf_encode(&worker->encoder, &fit->model->vocabulary, &worker->written, error));
    fit->records.at[place] = (ctrf_place){NULL, offset, worker->written.size - offset};
    fit->sites.at[place] = (uint32_t)worker->encoder.sites.size;
    fit->lots.at[place] =
        ctrf_fit_draw_lot(fit, worker->encoder.sites.at, fit->sites.at[place], place);
    CTRF_TRY(ctrf_check_cells(fit->sites.at[place], fit->settings->topics, error));
    return set_targets(fit, pass->batch, pass->first + i, fit->targets.at + place * fit->responses,
                       error);
}

static ctrf_status_t encode_task(void *context, size_t task, size_t worker_number,
                                 ctrf_error_t *error) {
    encoding *pass = context;
    ctrf_fit *fit = pass->fit;
    ctrf_worker *worker = &fit->workers[worker_number];
    size_t each = ctrf_fit_task_size(fit), end = ctrf_task_end(task, pass->count, each);
    worker->written.size = 0;
    for (size_t i = task * each; i < end; i++)
        CTRF_TRY(ctrf_in_document(encode_one(pass, worker, i, error),
                                  fit->skipped + pass->number + i, error));

    ctrf_place whole;
    CTRF_TRY(ctrf_store_add(&fit->store, worker->written.at, worker->written.size, &whole, error));
    for (size_t i = task * each; i < end; i++) {
        ctrf_place *record = &fit->records.at[pass->number + i];
        record->block = whole.block;
        record->offset += whole.offset;
    }
    return CTRF_OK;
}

static ctrf_status_t encode_visit(void *context, const ctrf_corpus_t *batch, size_t first,
                                  size_t end, size_t number, ctrf_error_t *error) {
    encoding *pass = context;
    ctrf_fit *fit = pass->fit;
    *pass = (encoding){fit, batch, first, end - first, number};
    if (number + pass->count > fit->documents)
        return changed(error);
    double step = 0.06 / (double)fit->documents;
    ctrf_pool_stage(&fit->pool, "encoding documents", 0.06 + step * (double)number,
                    0.06 + step * (double)(number + pass->count));
    return ctrf_pool_run(&fit->pool, ctrf_task_count(pass->count, ctrf_fit_task_size(fit)),
                         encode_task, pass, error);
}

ctrf_status_t ctrf_fit_encode(ctrf_fit *fit, const ctrf_corpus_t *corpus, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(fit->records, fit->documents, error));
    CTRF_TRY(CTRF_RESIZE(fit->sites, fit->documents, error));
    CTRF_TRY(CTRF_RESIZE(fit->targets, fit->documents * fit->responses, error));
    CTRF_TRY(CTRF_RESIZE(fit->lots, fit->documents, error));
    encoding pass = {.fit = fit};
    uint64_t surveyed = fit->digest;
    CTRF_TRY(ctrf_fit_pass(fit, corpus, encode_visit, &pass, error));
    if (fit->digest != surveyed || pass.number + pass.count != fit->documents)
        return changed(error);
    return ctrf_fit_order(fit, error);
}

ctrf_status_t ctrf_fit_fetch(ctrf_fit *fit, size_t document, size_t worker, ctrf_record *record,
                             ctrf_error_t *error) {
    const void *block;
    CTRF_TRY(ctrf_store_read(&fit->store, fit->records.at[document], &fit->workers[worker].fetched,
                             &block, error));
    *record = ctrf_record_view(block);
    return CTRF_OK;
}

float ctrf_fit_tone(const ctrf_fit *fit, size_t document) {
    float sum = 0, count = 0;
    for (size_t i = 0; fit->model->readout.task == CTRF_TASK_REGRESSION && i < fit->responses;
         i++) {
        float target = fit->targets.at[document * fit->responses + i];
        sum += isnan(target) ? 0 : target;
        count += isnan(target) ? 0 : 1;
    }
    return count > 0 ? sum / count : NAN;
}

ctrf_status_t ctrf_fit_infer(ctrf_fit *fit, size_t document, size_t worker, ctrf_record *record,
                             ctrf_error_t *error) {
    ctrf_posterior *posterior = &fit->workers[worker].posterior;
    CTRF_TRY(ctrf_fit_fetch(fit, document, worker, record, error));
    CTRF_TRY(ctrf_posterior_begin(posterior, &fit->model->topics, record, error));
    return ctrf_posterior_solve(posterior, fit->settings->evaluations, NULL, error);
}

double ctrf_place_in_range(const float ends[2], double target) {
    /* The ends of a scale count as probabilities this far from 0 and 1, which scores can reach. */
    const double MARGIN = 0.1;
    return MARGIN + (1 - 2 * MARGIN) * (target - ends[0]) / (ends[1] - ends[0]);
}

ctrf_goal ctrf_fit_goal(const ctrf_fit *fit, size_t document, size_t output, bool bounded) {
    bool classes = fit->model->readout.task == CTRF_TASK_CLASSES;
    double target = fit->targets.at[document * fit->responses + (classes ? 0 : output)];
    if (isnan(target))
        return (ctrf_goal){CTRF_LOSS_NONE, 0, 0};
    if (classes) {
        bool member = target == (double)output;
        return fit->margin
                   ? (ctrf_goal){CTRF_LOSS_MARGIN, member ? 1 : -INFINITY, member ? INFINITY : -1}
                   : (ctrf_goal){CTRF_LOSS_LOGISTIC, member, member};
    }
    const float *ends = fit->target_ends.at + 2 * output;
    double epsilon = fit->settings->epsilon;
    if (fit->margin)
        return (ctrf_goal){CTRF_LOSS_MARGIN,
                           bounded && target <= ends[0] ? -INFINITY : target - epsilon,
                           bounded && target >= ends[1] ? INFINITY : target + epsilon};
    if (!bounded)
        return (ctrf_goal){CTRF_LOSS_SQUARED, target, target};
    target = ctrf_place_in_range(ends, target);
    return (ctrf_goal){CTRF_LOSS_LOGISTIC, target, target};
}

ctrf_status_t ctrf_fit_average(ctrf_fit *fit, ctrf_floats *values, ctrf_error_t *error) {
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, values->at, values->size, error));
    float share = 1 / (float)fit->cluster.size;
    for (size_t i = 0; fit->cluster.size > 1 && i < values->size; i++)
        values->at[i] *= share;
    return CTRF_OK;
}
