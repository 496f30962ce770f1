/* A readout's blocks, taken together. */
#ifndef CTRF_READOUT_BLOCKS_H
#define CTRF_READOUT_BLOCKS_H

#include "readout/block.h"

/* The block with a CTRF_BLOCK_ number, or NULL if the readout lacks it. */
const ctrf_readout_block *ctrf_readout_block_at(const ctrf_readout *readout, size_t number);

void ctrf_blocks_transfer(ctrf_archive *archive, ctrf_readout *readout);
bool ctrf_blocks_are_sound(const ctrf_readout *readout);

/* See the blocks' `allocate`. The terms' counts of documents are left alone. */
ctrf_status_t ctrf_blocks_allocate(ctrf_readout *readout, const ctrf_readout *old,
                                   const ctrf_ids *origins, ctrf_error_t *error);

/* Writes outputs by K contributions of the explainer's document. */
ctrf_status_t ctrf_blocks_score(const ctrf_readout *readout, ctrf_explainer *explainer,
                                double *contributions, ctrf_error_t *error);

/* After that, and with owners: writes tokens by outputs contributions. */
void ctrf_blocks_explain(const ctrf_readout *readout, const ctrf_explainer *explainer,
                         float *contributions);

/* What one plain occurrence of a word in a topic adds to a score, before the document's norm. */
double ctrf_blocks_word_effect(const ctrf_readout *readout, size_t word, size_t topic,
                               size_t output);

#endif
