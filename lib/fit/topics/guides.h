/* The stage before EM: what guides the topics besides the likelihood. */
#ifndef CTRF_FIT_TOPICS_GUIDES_H
#define CTRF_FIT_TOPICS_GUIDES_H

#include "fit/data/training_set.h"
#include "fit/topics/vectors.h"
#include "model/model.h"

/* The same on all ranks. All zeros is empty. */
typedef struct {
    ctrf_sentence_sample sample;
    ctrf_word_vectors vectors;
    ctrf_named_topics named;
} ctrf_guides;

void ctrf_guides_free(ctrf_guides *guides);

/* Whether a fresh start with this many named topics needs no vectors. */
static inline bool ctrf_starts_by_response(const ctrf_training_set *set, size_t named) {
    return set->settings->start == CTRF_START_RESPONSE && set->targets.width && !named;
}

/* `given` are the caller's options. Reads the model's seeds; adds to its warning, and to the
 * frequencies of its phrases. `settled` says that the named topics of the starting model must stay
 * as they are. */
ctrf_status_t ctrf_find_guides(const ctrf_training_set *set, const ctrf_options_t *given,
                               bool settled, ctrf_model_t *model, ctrf_guides *guides,
                               ctrf_error_t *error);

#endif
