#include "fit/readout/design.h"

#include <math.h>

ctrf_design ctrf_design_for(const ctrf_training_set *set, const ctrf_topics *topics,
                            const ctrf_readout *readout) {
    return (ctrf_design){.set = set,
                         .topics = topics,
                         .readout = readout,
                         .loss = ctrf_choose_loss(&set->targets, readout->bounded),
                         .each = ctrf_documents_per_task(set->mean_tokens, topics->count)};
}

void ctrf_design_free(ctrf_design *design) {
    for (ctrf_fold *fold = design->folds; fold <= design->folds + design->fold_count; fold++)
        CTRF_FREE_ALL(fold->statistics.at, fold->variances.at, fold->stiffened.at, fold->weights.at,
                      fold->alphas.at, fold->factors.at, fold->squares.at);
    for (size_t i = 0; design->workers && i < design->set->pool->size; i++) {
        ctrf_design_worker *worker = &design->workers[i];
        ctrf_explainer_free(&worker->explainer);
        ctrf_index_free(&worker->families);
        CTRF_FREE_ALL(worker->word_chunk.at, worker->topic_chunk.at, worker->cells.at,
                      worker->chunk.at);
    }
    CTRF_FREE_ALL(design->workers, design->kinds.at, design->families.at, design->word_cells.at,
                  design->topic_cells.at, design->term_documents.at, design->topic_sums.at);
}

ctrf_status_t ctrf_design_chunk(const ctrf_design *design, size_t number, size_t worker,
                                ctrf_chunk *chunk, ctrf_error_t *error) {
    const ctrf_training_set *set = design->set;
    const void *words = NULL, *topics = NULL;
    if (design->word_cells.size)
        CTRF_TRY(ctrf_store_read(set->store, design->word_cells.at[number],
                                 &design->workers[worker].word_chunk, &words, error));
    if (design->topic_cells.size)
        CTRF_TRY(ctrf_store_read(set->store, design->topic_cells.at[number],
                                 &design->workers[worker].topic_chunk, &topics, error));
    *chunk = (ctrf_chunk){number * design->each,
                          ctrf_task_end(number, set->documents, design->each), words, topics};
    return CTRF_OK;
}

ctrf_row ctrf_design_row(const ctrf_design *design, const ctrf_fold *fold, const ctrf_chunk *chunk,
                         size_t document) {
    ctrf_row row = {.plain = ctrf_chunk_cells(chunk, chunk->topics, document),
                    .factor = fold->factors.at[document],
                    .squares = fold->squares.at[document]};
    if (ctrf_readout_has(design->readout, CTRF_BLOCK_WORDS))
        row.scaled = ctrf_chunk_cells(chunk, chunk->words, document);
    return row;
}

/* A family's amount is the sum of its words', so its weight can be folded into theirs. */
static void fold_families(const ctrf_design *design, float *solved) {
    size_t end = design->families.size ? ctrf_first_pair_term(&design->readout->terms) : 0;
    for (size_t term = 1; term < end; term++)
        solved[term] += solved[ctrf_family_column(design, term)];
}

void ctrf_design_keep(const ctrf_design *design, float *solved, ctrf_readout *readout) {
    for (size_t output = 0; output < readout->outputs.size; output++, solved += design->columns) {
        fold_families(design, solved);
        for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
            if (ctrf_readout_has(readout, b))
                ctrf_readout_block_at(readout, b)
                    ->take_weights(readout, output, solved + design->first_column[b]);
    }
    const float *variances = design->folds[design->fold_count].variances.at;
    for (size_t term = 1; term < design->terms; term++) {
        readout->terms.documents.at[term] += design->term_documents.at[term];
        if (ctrf_readout_has(readout, CTRF_BLOCK_WORDS))
            ctrf_term_row(readout, term)[CTRF_TERM_SCALE] = sqrtf(variances[term]);
    }
}
