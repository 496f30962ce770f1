/* Which way is praise. A high response may be good, or bad, as with a flag for complaints, or
 * neither, as with a price; and classes have no order at all. */
#ifndef CTRF_MODEL_ORIENTATION_H
#define CTRF_MODEL_ORIENTATION_H

#include "model/word_signs.h"

#include <math.h>

/* Writes a tone from -1 to 1 for each output: how far a rise in its score means praise. Returns
 * false, with all at 0, if the outputs are not about sentiment or the readout reads no terms. */
bool ctrf_find_tones(const ctrf_readout *readout, const ctrf_lexicon *lexicon, float *tones);

/* What a term adds to an output, on one scale for all outputs. The readout must read terms. */
static inline float ctrf_learned_weight(const ctrf_readout *readout, size_t term, size_t output) {
    if (!ctrf_readout_has(readout, CTRF_BLOCK_WORDS)) {
        float squared = readout->polarity.of_terms.at[term]; /* with its sign kept */
        return copysignf(sqrtf(fabsf(squared)), squared);
    }
    float weight = ctrf_term_row(readout, term)[CTRF_TERM_WEIGHTS + output];
    double deviation = readout->outputs.at[output].deviation;
    return readout->bounded || deviation < 1e-12 ? weight : (float)(weight / deviation);
}

/* What it adds in the direction of praise. */
static inline float ctrf_toned_weight(const ctrf_readout *readout, size_t term,
                                      const float *tones) {
    float weight = 0;
    for (size_t output = 0; output < readout->outputs.size; output++)
        weight += tones[output] * ctrf_learned_weight(readout, term, output);
    return weight;
}

#endif
