/* What the polarity lexicon says of a model's words. */
#ifndef CTRF_MODEL_WORD_SIGNS_H
#define CTRF_MODEL_WORD_SIGNS_H

#include "model/model.h"
#include "text/lexicon.h"

/* "Not good" is bad, but less so than "good" is good; and "not bad" is only faint praise. */
#define CTRF_DENIED_SHARE (-0.5F)

/* Whether the model goes by the built-in English lexicon, and not by the user's. */
bool ctrf_has_builtin_lexicon(const ctrf_model_t *model);

/* Reads the model's lexicon into an empty one, which must be freed even after a failure. The
 * built-in one gives no word if the topics' words are not English: French "pain" is bread. */
ctrf_status_t ctrf_model_lexicon(const ctrf_model_t *model, ctrf_lexicon *lexicon,
                                 ctrf_error_t *error);

/* The number of a word among a lexicon's `words`, whatever its case, or CTRF_NONE. */
uint32_t ctrf_find_folded(const ctrf_strings *words, const char *word, size_t length);

/* 1, -1 or 0. */
float ctrf_lexicon_sign(const ctrf_lexicon *lexicon, const char *word, size_t length);

#endif
