#include "corpus/pipeline.h"

static ctrf_status_t fix_options(ctrf_options_t *fixed, const ctrf_options_t *options,
                                 const ctrf_options_t *inherited, ctrf_error_t *error) {
    bool new_preset = inherited && options->given[ctrf_option_find("preset")] &&
                      options->settings.preset != inherited->settings.preset;
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++) {
        const ctrf_option *option = &ctrf_option_table[row];
        bool inherits = inherited && !options->given[row] && !(new_preset && option->paper);
        if (option->kept)
            CTRF_TRY(ctrf_options_set(
                fixed, option->key, ctrf_options_text(inherits ? inherited : options, row), error));
    }
    return CTRF_OK;
}

/* So that a later change to a built-in list cannot change a saved model. */
static ctrf_status_t write_out(ctrf_options_t *options, const char *key, const char *builtin,
                               ctrf_error_t *error) {
    if (strcmp(ctrf_options_text(options, ctrf_option_find(key)), "builtin") != 0)
        return CTRF_OK;
    return ctrf_options_set(options, key, builtin, error);
}

ctrf_status_t ctrf_pipeline_create(ctrf_pipeline *pipeline, const ctrf_options_t *options,
                                   const ctrf_options_t *inherited, ctrf_error_t *error) {
    CTRF_TRY(ctrf_options_create(&pipeline->options, error));
    CTRF_TRY(fix_options(pipeline->options, options, inherited, error));
    CTRF_TRY(write_out(pipeline->options, "stop_words", ctrf_builtin_stop_words, error));
    CTRF_TRY(write_out(pipeline->options, "denying_words", ctrf_builtin_denying_words, error));
    if (pipeline->options->settings.english_features) {
        size_t size;
        const void *tagger = ctrf_builtin_tagger(&size);
        CTRF_TRY(CTRF_APPEND(pipeline->tagger, tagger, size, error));
        CTRF_TRY(write_out(pipeline->options, "polarity_lexicon", ctrf_builtin_polarity(), error));
    }
    return ctrf_pipeline_open(pipeline, error);
}

ctrf_status_t ctrf_pipeline_open(ctrf_pipeline *pipeline, ctrf_error_t *error) {
    const ctrf_settings *settings = &pipeline->options->settings;
    bool fold = settings->fold_case;
    CTRF_TRY(ctrf_read_word_list(settings->stop_words, fold, &pipeline->stop_words, error));
    CTRF_TRY(ctrf_read_word_list(settings->denying_words, fold, &pipeline->denying_words, error));
    CTRF_TRY(ctrf_read_word_list(settings->contrast_words, fold, &pipeline->contrast_words, error));
    if (!settings->english_features)
        return CTRF_OK;
    if (!fold)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "english_features needs fold_case");
    return ctrf_english_create(pipeline->tagger.at, pipeline->tagger.size,
                               settings->polarity_lexicon, settings->denying_words,
                               &pipeline->english, error);
}

void ctrf_pipeline_free(ctrf_pipeline *pipeline) {
    ctrf_options_free(pipeline->options);
    free(pipeline->tagger.at);
    ctrf_strings_free(&pipeline->stop_words);
    ctrf_strings_free(&pipeline->denying_words);
    ctrf_strings_free(&pipeline->contrast_words);
    ctrf_english_free(pipeline->english);
}

void ctrf_annotation_free(ctrf_annotation *annotation) {
    ctrf_tokens_free(&annotation->tokens);
    free(annotation->features.at);
    free(annotation->marks.at);
    free(annotation->english_values.at);
}

static ctrf_status_t add_feature(const ctrf_pipeline *pipeline, ctrf_annotation *annotation,
                                 ctrf_feature_values feature, ctrf_error_t *error) {
    if (feature.kind == CTRF_FEATURE_LINK && pipeline->options->settings.links == CTRF_LINKS_NONE)
        return CTRF_OK;
    return CTRF_PUSH(annotation->features, feature, error);
}

static ctrf_status_t add_english(const ctrf_pipeline *pipeline, ctrf_annotation *annotation,
                                 ctrf_error_t *error) {
    size_t count = annotation->tokens.list.size;
    CTRF_TRY(
        ctrf_english_annotate(pipeline->english, &annotation->tokens, &annotation->marks, error));
    CTRF_TRY(CTRF_RESIZE(annotation->english_values, CTRF_ENGLISH_FEATURES * count, error));
    const uint32_t *marks = annotation->marks.at;
    for (size_t bit = 0; bit < CTRF_ENGLISH_FEATURES; bit++) {
        float *values = annotation->english_values.at + bit * count;
        for (size_t i = 0; i < count; i++)
            values[i] = (float)(int32_t)(marks[i] >> bit & 1);
        ctrf_feature_values feature = {ctrf_english_feature_names[bit], ctrf_english_kind(bit),
                                       values, NULL};
        CTRF_TRY(add_feature(pipeline, annotation, feature, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_find_tokens(const ctrf_pipeline *pipeline, const ctrf_corpus_t *corpus,
                               size_t number, ctrf_tokens *tokens, ctrf_error_t *error) {
    const ctrf_document *document = &corpus->documents.at[number];
    bool fold_case = pipeline->options->settings.fold_case;
    if (document->raw)
        return ctrf_tokenize(corpus->bytes.at + document->byte, document->bytes, fold_case, tokens,
                             error);
    return ctrf_tokens_take(
        tokens, corpus->bytes.at + document->byte, corpus->token_ends.at + document->token,
        corpus->sentence_starts.at + document->token, document->tokens, fold_case, error);
}

ctrf_status_t ctrf_annotate(const ctrf_pipeline *pipeline, const ctrf_corpus_t *corpus,
                            size_t document, ctrf_annotation *annotation, ctrf_error_t *error) {
    const ctrf_document *given = &corpus->documents.at[document];
    annotation->features.size = 0;
    CTRF_TRY(ctrf_find_tokens(pipeline, corpus, document, &annotation->tokens, error));
    if (given->raw && pipeline->english)
        CTRF_TRY(add_english(pipeline, annotation, error));

    size_t built_in = annotation->features.size;
    for (size_t i = 0; i < given->columns; i++) {
        ctrf_feature_values feature;
        feature.values = ctrf_corpus_feature(corpus, document, i, &feature.name, &feature.kind);
        uint32_t given_name = corpus->columns.at[given->column + i].given_name;
        feature.given_name = given_name == CTRF_NONE
                                 ? NULL
                                 : ctrf_strings_get(&corpus->given_names, given_name, NULL);
        /* The values come from far off in memory, and the words are looked up first. */
        for (size_t t = 0;
             feature.kind != CTRF_FEATURE_DOCUMENT && t < CTRF_MIN(given->tokens, 256); t += 16)
            __builtin_prefetch(feature.values + t, 0, 2);
        for (size_t other = 0; other < built_in; other++)
            if (!strcmp(annotation->features.at[other].name, feature.name))
                return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                                 "'%s' is the name of a built-in English feature", feature.name);
        CTRF_TRY(add_feature(pipeline, annotation, feature, error));
    }
    return CTRF_OK;
}
