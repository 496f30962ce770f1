#include "fit/readout/prior_model.h"

#include "base/best.h"
#include "model/orientation.h"

#include <math.h>

/* More would only make a small model large. */
enum { MOST_PRIOR_PAIRS = 100000 };

/* For each of the words `from`, its number in `to`. */
static ctrf_status_t translate(const ctrf_vocabulary *from, const ctrf_vocabulary *to,
                               ctrf_ids *numbers, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(*numbers, ctrf_strings_size(&from->words), error));
    for (size_t word = 0; word < numbers->size; word++)
        numbers->at[word] = ctrf_strings_translate(&from->words, word, &to->words);
    return CTRF_OK;
}

static ctrf_status_t add_pairs(const ctrf_readout *prior, ctrf_best *best, ctrf_ids *numbers,
                               ctrf_readout *readout, ctrf_error_t *error) {
    CTRF_TRY(translate(prior->vocabulary, readout->vocabulary, numbers, error));
    for (size_t term = ctrf_first_pair_term(&prior->terms); term < prior->terms.documents.size;
         term++) {
        double size = 0;
        for (size_t output = 0; output < prior->outputs.size; output++)
            size += fabsf(ctrf_learned_weight(prior, term, output));
        CTRF_TRY(ctrf_best_offer(best, size * size * prior->terms.documents.at[term], term, error));
    }
    ctrf_best_sort(best);
    for (size_t i = 0; i < best->list.size; i++) {
        uint64_t key =
            ctrf_renumber_pair(ctrf_pair_key(&prior->terms, best->list.at[i].item), numbers);
        if (key)
            CTRF_TRY(ctrf_pair_table_add(&readout->terms.pairs, key, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_add_prior_pairs(const ctrf_model_t *prior, size_t room, ctrf_readout *readout,
                                   ctrf_error_t *error) {
    room -= CTRF_MIN(room, readout->terms.pairs.keys.size);
    ctrf_best best = {.most = CTRF_MIN(room, MOST_PRIOR_PAIRS)};
    ctrf_ids numbers = {0};
    ctrf_status_t status =
        room ? add_pairs(&prior->readout, &best, &numbers, readout, error) : CTRF_OK;
    CTRF_FREE_ALL(best.list.at, numbers.at);
    return status;
}

/* For each of the design's terms, its number in the prior, or 0. */
static ctrf_status_t match_terms(const ctrf_design *design, const ctrf_model_t *prior,
                                 ctrf_ids *origins, ctrf_error_t *error) {
    const ctrf_terms *ours = &design->readout->terms, *theirs = &prior->readout.terms;
    ctrf_ids numbers = {0};
    CTRF_TRY(CTRF_ZEROED(*origins, design->terms, error));
    CTRF_TRY(translate(design->set->vocabulary, &prior->vocabulary, &numbers, error));
    for (size_t word = 0; word < numbers.size; word++)
        for (int denied = 0; numbers.at[word] != CTRF_NONE && denied < 2; denied++)
            origins->at[ctrf_word_term(word, denied)] =
                (uint32_t)ctrf_word_term(numbers.at[word], denied);
    for (size_t term = ctrf_first_pair_term(ours); term < design->terms; term++) {
        uint64_t key = ctrf_renumber_pair(ctrf_pair_key(ours, term), &numbers);
        uint32_t pair = ctrf_pair_table_find(&theirs->pairs, key);
        origins->at[term] = pair == CTRF_NONE ? 0 : (uint32_t)ctrf_first_pair_term(theirs) + pair;
    }
    for (size_t term = 1; term < design->terms; term++)
        origins->at[term] *= !(design->kinds.at[term] & CTRF_TERM_PAUSE);
    free(numbers.at);
    return CTRF_OK;
}

static ctrf_status_t find_tones(const ctrf_model_t *prior, float *tones, ctrf_error_t *error) {
    ctrf_lexicon *lexicon;
    CTRF_TRY(CTRF_NEW(lexicon, 1, error));
    ctrf_status_t status = ctrf_model_lexicon(prior, lexicon, error);
    if (status == CTRF_OK && !ctrf_find_tones(&prior->readout, lexicon, tones))
        tones[0] = 1;
    ctrf_lexicon_free(lexicon);
    free(lexicon);
    return status;
}

static ctrf_status_t take_weights(const ctrf_design *design, const ctrf_model_t *prior,
                                  ctrf_ids *origins, ctrf_weight_source *source,
                                  ctrf_error_t *error) {
    const ctrf_readout *theirs = &prior->readout;
    size_t outputs = ctrf_design_outputs(design);
    float tones[CTRF_MAX_OUTPUTS];
    CTRF_TRY(find_tones(prior, tones, error));
    CTRF_TRY(match_terms(design, prior, origins, error));
    CTRF_TRY(CTRF_ZEROED(source->weights, outputs * design->terms, error));
    for (size_t output = 0; output < outputs; output++) {
        uint32_t namesake = ctrf_strings_translate(&design->readout->names, output, &theirs->names);
        float *weights = ctrf_source_weights(source, 0, output);
        for (size_t term = 1; term < design->terms; term++)
            weights[term] =
                !ctrf_readout_reads_terms(theirs) ? theirs->terms.valences.at[origins->at[term]]
                : namesake == CTRF_NONE ? ctrf_toned_weight(theirs, origins->at[term], tones)
                                        : ctrf_learned_weight(theirs, origins->at[term], namesake);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_prior_weights(const ctrf_design *design, const ctrf_model_t *prior,
                                 ctrf_weight_source *source, ctrf_error_t *error) {
    ctrf_ids origins = {0};
    *source = (ctrf_weight_source){"prior_share", .least_z = CTRF_FIXED_SOURCE_Z};
    source->output_stride = source->terms = design->terms;
    ctrf_status_t status = take_weights(design, prior, &origins, source, error);
    free(origins.at);
    return status;
}
