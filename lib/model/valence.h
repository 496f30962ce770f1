/* A term's valence is how much it praises or blames. It is not its weight in the score, which is
 * measured from the average document and also pays for cues that are no opinion. */
#ifndef CTRF_MODEL_VALENCE_H
#define CTRF_MODEL_VALENCE_H

#include "model/word_signs.h"

/* Far above what any fit gives, and low enough for sums to stay finite. */
#define CTRF_LARGEST_VALENCE 1e3F

/* Sets the terms' valences from the lexicon, the readout's weights and, unless that is NULL, each
 * term's association with praise. Those that the terms have already keep a share `kept`. */
ctrf_status_t ctrf_set_valences(ctrf_model_t *model, const ctrf_lexicon *lexicon,
                                const float *associations, float kept, ctrf_error_t *error);

/* The same from what any model holds, for one that was saved without valences. */
ctrf_status_t ctrf_derive_valences(ctrf_model_t *model, ctrf_error_t *error);

#endif
