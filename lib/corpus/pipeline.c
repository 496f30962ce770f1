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

const char *const ctrf_list_keys[CTRF_LIST_KINDS] = {"stop_words", "denying_words",
                                                     "denying_words_after", "contrast_words"};

const char *ctrf_pipeline_list_text(const ctrf_pipeline *pipeline, size_t kind) {
    return ctrf_options_text(pipeline->options, ctrf_option_find(ctrf_list_keys[kind]));
}

const ctrf_strings *ctrf_pipeline_list(const ctrf_pipeline *pipeline, size_t kind) {
    const ctrf_strings *lists[] = {&pipeline->stop_words, &pipeline->denying_words,
                                   &pipeline->denying_words_after, &pipeline->contrast_words};
    return lists[kind];
}

/* Built-in lists are written out, so that a later change to one cannot change a saved model.
 * "builtin" is English until a fit has seen its documents. */
static ctrf_status_t write_out_list(ctrf_pipeline *pipeline, const ctrf_languages *languages,
                                    size_t kind, ctrf_error_t *error) {
    const char *value = ctrf_pipeline_list_text(pipeline, kind);
    bool builtin = !strcmp(value, "builtin");
    uint32_t language = builtin ? CTRF_LANGUAGE_ENGLISH : ctrf_language_named(languages, value);
    pipeline->builtin_lists |= (uint32_t)builtin << kind;
    if (language == CTRF_NONE)
        return CTRF_OK;
    ctrf_table_text list = languages->at[language].lists[kind];
    char *text;
    CTRF_TRY(CTRF_NEW(text, list.size + 1, error));
    ctrf_copy(text, list.at, list.size);
    ctrf_status_t status = ctrf_options_set(pipeline->options, ctrf_list_keys[kind], text, error);
    free(text);
    return status;
}

ctrf_status_t ctrf_pipeline_create(ctrf_pipeline *pipeline, const ctrf_options_t *options,
                                   const ctrf_pipeline *inherited, ctrf_error_t *error) {
    CTRF_TRY(ctrf_options_create(&pipeline->options, error));
    CTRF_TRY(fix_options(pipeline->options, options, inherited ? inherited->options : NULL, error));
    ctrf_languages languages;
    ctrf_builtin_languages(&languages);
    for (size_t kind = 0; kind < CTRF_LIST_KINDS; kind++) {
        if (inherited && !options->given[ctrf_option_find(ctrf_list_keys[kind])])
            pipeline->builtin_lists |= inherited->builtin_lists & 1U << kind;
        else
            CTRF_TRY(write_out_list(pipeline, &languages, kind, error));
    }
    const ctrf_settings *settings = &pipeline->options->settings;
    if (settings->english_features) {
        size_t size;
        const void *tagger = ctrf_builtin_tagger(&size);
        CTRF_TRY(CTRF_APPEND(pipeline->tagger, tagger, size, error));
        if (!strcmp(settings->polarity_lexicon, "builtin"))
            CTRF_TRY(ctrf_options_set(pipeline->options, "polarity_lexicon",
                                      ctrf_builtin_polarity(), error));
    }
    return ctrf_pipeline_open(pipeline, error);
}

ctrf_text_rules ctrf_rules_of(const ctrf_settings *settings) {
    return (ctrf_text_rules){.version = (uint8_t)settings->text_rules,
                             .fold_case = settings->fold_case,
                             .mask_private = settings->mask_private};
}

void ctrf_pipeline_transfer(ctrf_archive *archive, ctrf_pipeline *pipeline) {
    CTRF_ARCHIVE_VECTOR(archive, "tagger", pipeline->tagger);
    CTRF_ARCHIVE_VALUE(archive, "text.builtin_lists", pipeline->builtin_lists);
    CTRF_ARCHIVE_VALUE(archive, "text.dotless_i", pipeline->dotless_i);
    ctrf_archive_strings(archive, "dictionary", &pipeline->dictionary.words, 0);
    CTRF_ARCHIVE_VECTOR(archive, "dictionary.counts", pipeline->dictionary.counts);
}

static ctrf_status_t read_list(ctrf_pipeline *pipeline, const char *text, ctrf_strings *list,
                               ctrf_error_t *error) {
    ctrf_strings_clear(list);
    return ctrf_read_word_list(text, pipeline->rules, list, error);
}

ctrf_status_t ctrf_pipeline_open(ctrf_pipeline *pipeline, ctrf_error_t *error) {
    const ctrf_settings *settings = &pipeline->options->settings;
    pipeline->rules = ctrf_rules_of(settings);
    pipeline->rules.dotless_i = pipeline->dotless_i;
    CTRF_TRY(read_list(pipeline, settings->stop_words, &pipeline->stop_words, error));
    CTRF_TRY(read_list(pipeline, settings->denying_words, &pipeline->denying_words, error));
    CTRF_TRY(
        read_list(pipeline, settings->denying_words_after, &pipeline->denying_words_after, error));
    CTRF_TRY(read_list(pipeline, settings->contrast_words, &pipeline->contrast_words, error));
    CTRF_TRY(ctrf_dictionary_open(&pipeline->dictionary, error));
    if (!settings->english_features)
        return CTRF_OK;
    if (!settings->fold_case)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "english_features needs fold_case");
    ctrf_english_free(pipeline->english);
    pipeline->english = NULL;
    return ctrf_english_create(pipeline->tagger.at, pipeline->tagger.size,
                               settings->polarity_lexicon, settings->denying_words, pipeline->rules,
                               &pipeline->english, error);
}

void ctrf_pipeline_free(ctrf_pipeline *pipeline) {
    ctrf_options_free(pipeline->options);
    free(pipeline->tagger.at);
    ctrf_dictionary_free(&pipeline->dictionary);
    ctrf_strings_free(&pipeline->stop_words);
    ctrf_strings_free(&pipeline->denying_words);
    ctrf_strings_free(&pipeline->denying_words_after);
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
    if (document->raw)
        return ctrf_tokenize(corpus->bytes.at + document->byte, document->bytes, pipeline->rules,
                             &pipeline->dictionary, tokens, error);
    return ctrf_tokens_take(
        tokens, corpus->bytes.at + document->byte, corpus->token_ends.at + document->token,
        corpus->sentence_starts.at + document->token, document->tokens, pipeline->rules, error);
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
