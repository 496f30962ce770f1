#include "fit/data/encode.h"

#include "fit/data/progress.h"
#include "fit/data/shuffle.h"

#include <math.h>

/* EM's held-out documents: enough to tell when it has settled, and no more. */
enum { HELD_OUT_ONE_IN = 8, MOST_HELD_OUT = 1000 };

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_encoder encoder;
    ctrf_bytes blocks;
} writer;

typedef struct {
    ctrf_training_set *set;
    const ctrf_readout *readout;
    size_t skipped, each;
    writer *writers; /* one for each worker */
    ctrf_shuffle_key *keys;

    const ctrf_corpus_t *batch;
    size_t first, count, number;
} encoding;

static ctrf_status_t changed(ctrf_error_t *error) {
    return CTRF_FAIL(error, CTRF_ERROR_INPUT, "the source gave other documents on its second pass");
}

static ctrf_status_t set_targets(const ctrf_training_set *set, const ctrf_readout *readout,
                                 const ctrf_corpus_t *batch, size_t document, float *targets,
                                 ctrf_error_t *error) {
    if (readout->task == CTRF_TASK_CLASSES) {
        uint32_t output = ctrf_readout_class(readout, batch, document);
        if (output == CTRF_NONE && batch->documents.at[document].label != CTRF_NONE)
            return changed(error);
        *targets = output == CTRF_NONE ? NAN : (float)output;
        return CTRF_OK;
    }
    for (size_t output = 0; output < set->targets.width; output++) {
        const ctrf_output *scale = &readout->outputs.at[output];
        double value;
        CTRF_TRY(ctrf_readout_response(readout, output, batch, document, &value, error));
        const float *ends = set->targets.ends.at + 2 * output;
        float target = (float)((value - scale->mean) / scale->deviation);
        targets[output] = isnan(target) ? target : CTRF_CLAMP(target, ends[0], ends[1]);
    }
    return CTRF_OK;
}

static ctrf_status_t encode_one(encoding *pass, writer *worker, size_t i, ctrf_error_t *error) {
    const ctrf_training_set *set = pass->set;
    size_t place = pass->number + i, offset = worker->blocks.size;
    CTRF_TRY(ctrf_annotate(set->pipeline, pass->batch, pass->first + i, &worker->encoder.annotation,
                           error));
    CTRF_TRY(ctrf_encode(&worker->encoder, set->vocabulary, &worker->blocks, error));
    set->records.at[place] = (ctrf_place){NULL, offset, worker->blocks.size - offset};
    set->sites.at[place] = (uint32_t)worker->encoder.sites.size;
    pass->keys[place] = ctrf_draw_key(set, worker->encoder.sites.at, set->sites.at[place], place);
    CTRF_TRY(ctrf_check_cells(set->sites.at[place], set->settings->topics, error));
    set->targets.weights.at[place] = pass->batch->documents.at[pass->first + i].weight;
    return set_targets(set, pass->readout, pass->batch, pass->first + i,
                       set->targets.values.at + place * set->targets.width, error);
}

static ctrf_status_t encode_task(void *context, size_t task, size_t worker_number,
                                 ctrf_error_t *error) {
    encoding *pass = context;
    const ctrf_training_set *set = pass->set;
    writer *worker = &pass->writers[worker_number];
    size_t each = pass->each, end = ctrf_task_end(task, pass->count, each);
    worker->blocks.size = 0;
    for (size_t i = task * each; i < end; i++)
        CTRF_TRY(ctrf_in_document(encode_one(pass, worker, i, error),
                                  pass->skipped + pass->number + i, error));

    ctrf_place whole;
    CTRF_TRY(ctrf_store_add(set->store, worker->blocks.at, worker->blocks.size, &whole, error));
    for (size_t i = task * each; i < end; i++) {
        ctrf_place *record = &set->records.at[pass->number + i];
        record->block = whole.block;
        record->offset += whole.offset;
    }
    return CTRF_OK;
}

static ctrf_status_t encode_visit(void *context, const ctrf_corpus_t *batch, size_t first,
                                  size_t end, size_t number, ctrf_error_t *error) {
    encoding *pass = context;
    const ctrf_training_set *set = pass->set;
    pass->batch = batch;
    pass->first = first;
    pass->count = end - first;
    pass->number = number;
    if (number + pass->count > set->documents)
        return changed(error);
    double step = (CTRF_ENCODED - CTRF_SCANNED) / (double)set->documents;
    ctrf_pool_stage(set->pool, "encoding documents", CTRF_SCANNED + step * (double)number,
                    CTRF_SCANNED + step * (double)(number + pass->count));
    return ctrf_pool_run(set->pool, ctrf_task_count(pass->count, pass->each), encode_task, pass,
                         error);
}

static ctrf_status_t encode(encoding *pass, ctrf_source *source, ctrf_error_t *error) {
    ctrf_training_set *set = pass->set;
    CTRF_TRY(CTRF_RESIZE(set->records, set->documents, error));
    CTRF_TRY(CTRF_RESIZE(set->sites, set->documents, error));
    CTRF_TRY(CTRF_RESIZE(set->targets.values, set->documents * set->targets.width, error));
    CTRF_TRY(CTRF_RESIZE(set->targets.weights, set->documents, error));
    CTRF_TRY(CTRF_NEW(pass->keys, set->documents, error));
    CTRF_TRY(CTRF_NEW(pass->writers, set->pool->size, error));
    uint64_t scanned = source->digest;
    CTRF_TRY(ctrf_source_pass(source, encode_visit, pass, error));
    if (source->digest != scanned || pass->number + pass->count != set->documents)
        return changed(error);
    return ctrf_shuffle(set, pass->keys, error);
}

ctrf_status_t ctrf_encode_documents(ctrf_source *source, const ctrf_scan *scan,
                                    const ctrf_readout *readout, ctrf_training_set *set,
                                    ctrf_error_t *error) {
    set->documents = scan->documents;
    set->all_documents = scan->all_documents;
    set->mean_tokens = scan->mean_tokens;
    if (set->all_documents >= CTRF_FEWEST_TO_HOLD_OUT) {
        set->all_held_out = CTRF_MIN(set->all_documents / HELD_OUT_ONE_IN, MOST_HELD_OUT);
        set->held_out = ctrf_rank_share(set, set->all_held_out);
    }
    CTRF_TRY(CTRF_NEW(set->workers, set->pool->size, error));
    for (size_t i = 0; i < set->pool->size; i++)
        set->workers[i].posterior = (ctrf_posterior){.pool = set->pool, .worker = i};

    encoding pass = {.set = set,
                     .readout = readout,
                     .skipped = source->skipped,
                     .each = ctrf_documents_per_task(set->mean_tokens, set->settings->topics)};
    ctrf_status_t status = encode(&pass, source, error);
    for (size_t i = 0; pass.writers && i < set->pool->size; i++) {
        ctrf_encoder_free(&pass.writers[i].encoder);
        free(pass.writers[i].blocks.at);
    }
    CTRF_FREE_ALL(pass.writers, pass.keys);
    return status;
}
