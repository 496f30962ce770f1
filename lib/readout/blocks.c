#include "readout/blocks.h"

static const ctrf_readout_block *const BLOCKS[CTRF_BLOCK_KINDS] = {
    [CTRF_BLOCK_COUNTS] = &ctrf_counts_block,
    [CTRF_BLOCK_POLARITY] = &ctrf_polarity_block,
    [CTRF_BLOCK_WORDS] = &ctrf_words_block};

const ctrf_readout_block *ctrf_readout_block_at(const ctrf_readout *readout, size_t number) {
    return ctrf_readout_has(readout, number) ? BLOCKS[number] : NULL;
}

void ctrf_blocks_transfer(ctrf_archive *archive, ctrf_readout *readout) {
    CTRF_ARCHIVE_VALUE(archive, "blocks", readout->blocks);
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
        if (ctrf_readout_has(readout, b))
            BLOCKS[b]->transfer(archive, readout);
}

bool ctrf_blocks_are_sound(const ctrf_readout *readout) {
    if (readout->blocks >> CTRF_BLOCK_KINDS ||
        (readout->outputs.size ? !ctrf_readout_has(readout, CTRF_BLOCK_COUNTS) : readout->blocks))
        return false;
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
        if (ctrf_readout_has(readout, b) && !BLOCKS[b]->is_sound(readout))
            return false;
    return true;
}

ctrf_status_t ctrf_blocks_allocate(ctrf_readout *readout, const ctrf_readout *old,
                                   const ctrf_ids *origins, ctrf_error_t *error) {
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
        if (ctrf_readout_has(readout, b))
            CTRF_TRY(BLOCKS[b]->allocate(readout, old, origins, error));
    return CTRF_OK;
}

ctrf_status_t ctrf_blocks_score(const ctrf_readout *readout, ctrf_explainer *explainer,
                                double *contributions, ctrf_error_t *error) {
    memset(contributions, 0, readout->outputs.size * readout->topics * sizeof *contributions);
    if (!ctrf_record_tells(explainer->record))
        return CTRF_OK;
    if (ctrf_readout_reads_terms(readout))
        CTRF_TRY(ctrf_explainer_read(explainer, &readout->terms, error));
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
        if (ctrf_readout_has(readout, b))
            CTRF_TRY(BLOCKS[b]->score(readout, explainer, contributions, error));
    return CTRF_OK;
}

/* The counts come last, since they spread their common part by what the others have said. */
void ctrf_blocks_explain(const ctrf_readout *readout, const ctrf_explainer *explainer,
                         float *contributions) {
    const ctrf_record *record = explainer->record;
    memset(contributions, 0, record->count.tokens * readout->outputs.size * sizeof *contributions);
    for (size_t b = CTRF_BLOCK_KINDS; ctrf_record_tells(record) && b-- > 0;)
        if (ctrf_readout_has(readout, b))
            BLOCKS[b]->explain(readout, explainer, contributions);
}

double ctrf_blocks_word_effect(const ctrf_readout *readout, size_t word, size_t topic,
                               size_t output) {
    double effect = 0;
    for (size_t b = 0; b < CTRF_BLOCK_KINDS; b++)
        if (ctrf_readout_has(readout, b) && BLOCKS[b]->word_effect)
            effect += BLOCKS[b]->word_effect(readout, word, topic, output);
    return effect;
}
