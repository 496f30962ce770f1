#include "model/valence.h"

#include "model/orientation.h"
#include "readout/term_kinds.h"

#include <math.h>

/* The three sources err in different places, and about equal parts agreed best with labelled
 * sentences. The first two are root mean squares for each word of the training documents. */
static const float WEIGHTS_PART = 0.33F, ASSOCIATIONS_PART = 0.36F, LEXICON_ENTRY = 3;
/* What was learned counts in full from this held-out R2 on, and for less below it. */
static const double TRUSTED_R2 = 0.5, LEAST_R2 = 0.05;

typedef struct {
    const ctrf_model_t *model;
    ctrf_flags kinds;
    ctrf_floats valences, weights;
} blend;

/* A term of stop words has a valence only if it is denied, as in "never again". */
static bool can_have_valence(const blend *b, size_t term) {
    uint8_t kind = b->kinds.at[term];
    return !(kind & CTRF_TERM_MARK) && kind != CTRF_TERM_STOP;
}

static float trust_in_fit(const ctrf_model_t *model, const float *tones) {
    double best = LEAST_R2;
    if (model->readout.task == CTRF_TASK_CLASSES)
        return 1;
    for (size_t output = 0; output < model->readout.outputs.size; output++)
        if (tones[output] != 0)
            best = fmax(best, ctrf_figures_find(&model->figures, "heldout_r2", (int32_t)output));
    return (float)sqrt(fmin(best / TRUSTED_R2, 1));
}

static void add_lexicon(blend *b, const ctrf_lexicon *lexicon) {
    const ctrf_strings *words = &b->model->vocabulary.words;
    for (size_t word = 0; word < ctrf_strings_size(words); word++) {
        size_t length;
        const char *text = ctrf_strings_get(words, word, &length);
        if (!can_have_valence(b, ctrf_word_term(word, false)))
            continue;
        float entry = LEXICON_ENTRY * ctrf_lexicon_sign(lexicon, text, length);
        b->valences.at[ctrf_word_term(word, false)] = entry;
        b->valences.at[ctrf_word_term(word, true)] = CTRF_DENIED_SHARE * entry;
    }
}

static void add_scaled(blend *b, const float *values, float size) {
    const ctrf_terms *terms = &b->model->readout.terms;
    double squares = 0, words = 0;
    for (size_t term = 1; term < b->valences.size; term++) {
        double documents = terms->documents.at[term];
        words += term < ctrf_first_pair_term(terms) ? documents : 0;
        squares += can_have_valence(b, term) ? documents * values[term] * values[term] : 0;
    }
    double factor = squares > 0 && isfinite(squares) ? size * sqrt(words / squares) : 0;
    for (size_t term = 1; factor > 0 && term < b->valences.size; term++)
        if (can_have_valence(b, term))
            b->valences.at[term] += (float)(factor * values[term]);
}

static ctrf_status_t mix(blend *b, const ctrf_lexicon *lexicon, const float *associations,
                         ctrf_error_t *error) {
    const ctrf_model_t *model = b->model;
    const ctrf_readout *readout = &model->readout;
    float tones[CTRF_MAX_OUTPUTS];
    CTRF_TRY(ctrf_classify_terms(&readout->terms, &model->vocabulary, &model->pipeline, &b->kinds,
                                 error));
    CTRF_TRY(CTRF_ZEROED(b->valences, b->kinds.size, error));
    add_lexicon(b, lexicon);
    if (!ctrf_find_tones(readout, lexicon, tones))
        return CTRF_OK;
    CTRF_TRY(CTRF_RESIZE(b->weights, b->kinds.size, error));
    for (size_t term = 0; term < b->weights.size; term++)
        b->weights.at[term] = ctrf_toned_weight(readout, term, tones);
    float trust = trust_in_fit(model, tones);
    add_scaled(b, b->weights.at, trust * (WEIGHTS_PART + (associations ? 0 : ASSOCIATIONS_PART)));
    if (associations)
        add_scaled(b, associations, trust * ASSOCIATIONS_PART);
    return CTRF_OK;
}

ctrf_status_t ctrf_set_valences(ctrf_model_t *model, const ctrf_lexicon *lexicon,
                                const float *associations, float kept, ctrf_error_t *error) {
    ctrf_floats *old = &model->readout.terms.valences;
    blend b = {.model = model};
    ctrf_status_t status = mix(&b, lexicon, associations, error);
    for (size_t term = 0; status == CTRF_OK && term < b.valences.size; term++) {
        float *valence = &b.valences.at[term];
        if (term < old->size && old->at[term] != 0)
            *valence += kept * (old->at[term] - *valence);
        *valence = fmaxf(fminf(*valence, CTRF_LARGEST_VALENCE), -CTRF_LARGEST_VALENCE);
    }
    CTRF_FREE_ALL(old->at, b.kinds.at, b.weights.at);
    *old = b.valences;
    return status;
}

ctrf_status_t ctrf_derive_valences(ctrf_model_t *model, ctrf_error_t *error) {
    ctrf_lexicon *lexicon;
    CTRF_TRY(CTRF_NEW(lexicon, 1, error));
    ctrf_status_t status = ctrf_model_lexicon(model, lexicon, error);
    if (status == CTRF_OK)
        status = ctrf_set_valences(model, lexicon, NULL, 0, error);
    ctrf_lexicon_free(lexicon);
    free(lexicon);
    return status;
}
