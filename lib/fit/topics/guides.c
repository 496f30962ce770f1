#include "fit/topics/guides.h"

#include "fit/data/progress.h"
#include "fit/topics/naming.h"
#include "model/warning.h"

/* A file of vectors that knows less of the text than this is probably for another language. */
static const double LEAST_COVERAGE = 0.5;

void ctrf_guides_free(ctrf_guides *guides) {
    CTRF_FREE_ALL(guides->sample.words.at, guides->vectors.rows.at);
    ctrf_named_free(&guides->named);
}

static ctrf_status_t take_sample(const ctrf_training_set *set, ctrf_sentence_sample *sample,
                                 ctrf_error_t *error) {
    for (size_t document = 0;
         document < set->documents && !ctrf_sentence_sample_is_full(sample, set->cluster);
         document++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(set, document, 0, &record, error));
        CTRF_TRY(ctrf_sentence_sample_add(sample, &record, set->vocabulary->topic_words, error));
    }
    return ctrf_sentence_sample_gather(sample, set->cluster, error);
}

static ctrf_status_t learn_vectors(const ctrf_training_set *set, const char *outside,
                                   ctrf_guides *guides, ctrf_bytes *warning, ctrf_error_t *error) {
    ctrf_pool_stage(set->pool, "learning word vectors", CTRF_ENCODED, CTRF_ENCODED);
    CTRF_TRY(take_sample(set, &guides->sample, error));
    ctrf_vector_sources sources = {.vocabulary = set->vocabulary,
                                   .sample = &guides->sample,
                                   .outside = outside,
                                   .rules = set->pipeline->rules,
                                   .kernel = ctrf_best_kernel(),
                                   .pool = set->pool};
    CTRF_TRY(ctrf_learn_word_vectors(&guides->vectors, &sources, error));
    if (!ctrf_names_vector_file(outside) || guides->vectors.coverage >= LEAST_COVERAGE)
        return CTRF_OK;
    return ctrf_warn(warning, error, "The file of vectors knows only %.0f%% of the topics' text.",
                     100 * guides->vectors.coverage);
}

/* A model keeps no examples and no vectors, so a warm start without them keeps what they taught. */
static bool inherits(const ctrf_model_t *start, const ctrf_model_t *model, bool taught) {
    return start && start->topics.named.taught && !taught &&
           !strcmp(ctrf_model_settings(start)->seed_words, ctrf_model_settings(model)->seed_words);
}

ctrf_status_t ctrf_find_guides(const ctrf_training_set *set, const ctrf_options_t *given,
                               bool settled, ctrf_model_t *model, ctrf_guides *guides,
                               ctrf_error_t *error) {
    const ctrf_model_t *start = given->start;
    if (settled ? !start->topics.named.topics.size : !ctrf_strings_size(&model->seeds.names))
        return start || ctrf_starts_by_response(set, 0)
                   ? CTRF_OK
                   : learn_vectors(set, given->settings.vectors, guides, &model->warning, error);
    ctrf_ids uses = {0};
    bool taught = given->examples.ends.size || ctrf_names_vector_file(given->settings.vectors);
    ctrf_naming naming = {.seeds = &model->seeds,
                          .uses = &uses,
                          .examples = &given->examples,
                          .sample = &guides->sample,
                          .vectors = &guides->vectors,
                          .start = start,
                          .inherits = settled || inherits(start, model, taught)};
    guides->named.taught = naming.inherits ? start->topics.named.taught : taught;
    if (settled && given->examples.ends.size)
        CTRF_TRY(ctrf_warn(&model->warning, error,
                           "In an update, examples teach only the words that are new."));
    ctrf_status_t status = ctrf_count_seeds(set, &model->seeds, &model->vocabulary, &uses, error);
    if (status == CTRF_OK)
        status = learn_vectors(set, given->settings.vectors, guides, &model->warning, error);
    if (status == CTRF_OK)
        status = ctrf_name_topics(set, &naming, &guides->named, &model->warning, error);
    free(uses.at);
    return status;
}
