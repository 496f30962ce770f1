#include "fit/readout/sources.h"

#include "fit/readout/prior_model.h"
#include "fit/readout/term_priors.h"
#include "fit/readout/vector_source.h"

#include <math.h>

/* With more documents than this, the words' own statistics say all that their vectors could. */
enum { MOST_DOCUMENTS_FOR_VECTORS = 2000 };

void ctrf_sources_free(ctrf_sources *sources) {
    for (size_t s = 0; s < CTRF_MOST_SOURCES; s++)
        free(sources->at[s].weights.at);
}

/* A rare word says more, as under TF-IDF, but the grades already allow for some of that. */
static ctrf_status_t lexicon_source(const ctrf_design *design, const ctrf_priors *priors,
                                    ctrf_weight_source *source, ctrf_error_t *error) {
    const ctrf_strings *words = &design->set->vocabulary->words;
    *source = (ctrf_weight_source){"lexicon_share", .least_z = CTRF_FIXED_SOURCE_Z};
    source->terms = ctrf_first_pair_term(&design->readout->terms);
    CTRF_TRY(CTRF_ZEROED(source->weights, source->terms, error));
    for (size_t word = 0; word < ctrf_strings_size(words); word++) {
        size_t length;
        const char *text = ctrf_strings_get(words, word, &length);
        float grade = design->kinds.at[ctrf_word_term(word, false)]
                          ? 0
                          : ctrf_prior_grade(priors, text, length);
        for (int denied = 0; grade != 0 && denied < 2; denied++) {
            size_t term = ctrf_word_term(word, denied);
            source->weights.at[term] =
                (denied ? CTRF_DENIED_SHARE : 1) * grade * sqrtf(ctrf_term_idf(design, term));
        }
    }
    return CTRF_OK;
}

static void give_variances(ctrf_design *design, const ctrf_weight_source *source) {
    const float *weights = ctrf_source_weights(source, design->fold_count, 0);
    for (size_t term = 1; term < ctrf_first_pair_term(&design->readout->terms); term++)
        for (size_t f = 0; weights[term] != 0 && f <= design->fold_count; f++)
            if (design->folds[f].variances.at[term] == 0)
                design->folds[f].variances.at[term] = ctrf_unseen_variance(design);
}

ctrf_status_t ctrf_find_sources(ctrf_design *design, const ctrf_priors *priors,
                                ctrf_sources *sources, ctrf_error_t *error) {
    if (priors->builtin && design->set->targets.labelled <= MOST_DOCUMENTS_FOR_VECTORS)
        CTRF_TRY(ctrf_vector_source(design, &sources->at[sources->count++], error));
    if (ctrf_strings_size(&priors->lexicon.words) && design->set->settings->builtin_priors)
        CTRF_TRY(lexicon_source(design, priors, &sources->at[sources->count++], error));
    if (priors->model)
        CTRF_TRY(ctrf_prior_weights(design, priors->model, &sources->at[sources->count++], error));
    for (size_t s = 0; s < sources->count; s++)
        give_variances(design, &sources->at[s]);
    return CTRF_OK;
}
