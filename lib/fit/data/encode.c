#include "fit/data/encode.h"

#include "fit/data/progress.h"
#include "fit/data/shuffle.h"
#include "model/warning.h"

#include <math.h>

/* EM's held-out documents: enough to tell when it has settled, and no more. */
enum { HELD_OUT_ONE_IN = 8, MOST_HELD_OUT = 1000 };

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_encoder encoder;
    ctrf_bytes blocks;
    size_t wordless; /* documents with no known word */
} writer;

typedef struct {
    ctrf_training_set *set;
    const ctrf_readout *readout;
    size_t each;
    writer *writers; /* one for each worker */
    ctrf_shuffle_key *keys;
    const ctrf_visit *visit;
} encoding;

static ctrf_status_t set_targets(const ctrf_training_set *set, const ctrf_readout *readout,
                                 const ctrf_corpus_t *batch, size_t document, float *targets,
                                 ctrf_error_t *error) {
    if (readout->task == CTRF_TASK_CLASSES) {
        uint32_t output = ctrf_readout_class(readout, batch, document);
        if (output == CTRF_NONE && batch->documents.at[document].label != CTRF_NONE)
            return ctrf_source_changed(error);
        *targets = output == CTRF_NONE ? NAN : (float)output;
        return CTRF_OK;
    }
    for (size_t output = 0; output < set->targets.width; output++) {
        const ctrf_output *scale = &readout->outputs.at[output];
        double value;
        CTRF_TRY(ctrf_readout_response(readout, set->settings->missing_values, output, batch,
                                       document, &value, error));
        const float *ends = set->targets.ends.at + 2 * output;
        float target = (float)((value - scale->mean) / scale->deviation);
        targets[output] = isnan(target) ? target : CTRF_CLAMP(target, ends[0], ends[1]);
    }
    return CTRF_OK;
}

static ctrf_status_t encode_one(encoding *pass, writer *worker, size_t i, ctrf_error_t *error) {
    const ctrf_training_set *set = pass->set;
    const ctrf_visit *visit = pass->visit;
    size_t document = visit->documents[i], place = visit->number + i, offset = worker->blocks.size;
    CTRF_TRY(
        ctrf_annotate(set->pipeline, visit->batch, document, &worker->encoder.annotation, error));
    CTRF_TRY(ctrf_encode(&worker->encoder, set->vocabulary, &worker->blocks, error));
    set->records.at[place] = (ctrf_place){NULL, offset, worker->blocks.size - offset};
    set->sites.at[place] = (uint32_t)worker->encoder.sites.size;
    pass->keys[place] =
        ctrf_draw_key(set, worker->encoder.sites.at, set->sites.at[place], visit->groups[i], place);
    worker->wordless += !ctrf_record_view(worker->blocks.at + offset).count.known_words;
    CTRF_TRY(ctrf_check_cells(set->sites.at[place], set->settings->topics, error));
    set->targets.weights.at[place] = visit->batch->documents.at[document].weight;
    return set_targets(set, pass->readout, visit->batch, document,
                       set->targets.values.at + place * set->targets.width, error);
}

static ctrf_status_t encode_task(void *context, size_t task, size_t worker_number,
                                 ctrf_error_t *error) {
    encoding *pass = context;
    const ctrf_training_set *set = pass->set;
    writer *worker = &pass->writers[worker_number];
    size_t each = pass->each, end = ctrf_task_end(task, pass->visit->count, each);
    worker->blocks.size = 0;
    for (size_t i = task * each; i < end; i++)
        CTRF_TRY(ctrf_in_visit(encode_one(pass, worker, i, error), pass->visit, i, error));

    ctrf_place whole;
    CTRF_TRY(ctrf_store_add(set->store, worker->blocks.at, worker->blocks.size, &whole, error));
    for (size_t i = task * each; i < end; i++) {
        ctrf_place *record = &set->records.at[pass->visit->number + i];
        record->block = whole.block;
        record->offset += whole.offset;
    }
    return CTRF_OK;
}

static ctrf_status_t encode_visit(void *context, const ctrf_visit *visit, ctrf_error_t *error) {
    encoding *pass = context;
    const ctrf_training_set *set = pass->set;
    pass->visit = visit;
    double step = (CTRF_ENCODED - CTRF_SCANNED) / (double)set->documents;
    ctrf_pool_stage(set->pool, "encoding documents", CTRF_SCANNED + step * (double)visit->number,
                    CTRF_SCANNED + step * (double)(visit->number + visit->count));
    return ctrf_pool_run(set->pool, ctrf_task_count(visit->count, pass->each), encode_task, pass,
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
    CTRF_TRY(ctrf_source_pass(source, encode_visit, pass, error));
    return ctrf_shuffle(set, pass->keys, error);
}

static ctrf_status_t warn_of_wordless(const encoding *pass, ctrf_bytes *warning,
                                      ctrf_error_t *error) {
    const ctrf_training_set *set = pass->set;
    double wordless = 0;
    for (size_t i = 0; i < set->pool->size; i++)
        wordless += (double)pass->writers[i].wordless;
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, &wordless, 1, error));
    if (2 * wordless <= (double)set->all_documents)
        return CTRF_OK;
    return ctrf_warn(warning, error,
                     "%.0f of the %zu documents have no word that the model knows, since a word "
                     "must occur more than once. Check that they are text, and not codes or names.",
                     wordless, set->all_documents);
}

ctrf_status_t ctrf_encode_documents(ctrf_source *source, const ctrf_scan *scan,
                                    const ctrf_readout *readout, ctrf_training_set *set,
                                    ctrf_bytes *warning, ctrf_error_t *error) {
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
                     .each = ctrf_documents_per_task(set->mean_tokens, set->settings->topics)};
    ctrf_status_t status = encode(&pass, source, error);
    if (status == CTRF_OK)
        status = warn_of_wordless(&pass, warning, error);
    for (size_t i = 0; pass.writers && i < set->pool->size; i++) {
        ctrf_encoder_free(&pass.writers[i].encoder);
        free(pass.writers[i].blocks.at);
    }
    CTRF_FREE_ALL(pass.writers, pass.keys);
    return status;
}
