#include "support/shortcuts.h"

ctrf_options_t *options_with(const char *settings) {
    ctrf_options_t *options;
    OK(ctrf_options_create, &options);
    OK(ctrf_options_set, options, "threads", "1");
    char *copy = strdup(settings), *rest = NULL;
    for (char *key = strtok_r(copy, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        char *equals = strchr(key, '=');
        REQUIRE(equals, "the setting %s has no value", key);
        *equals = '\0';
        OK(ctrf_options_set, options, key, equals + 1);
    }
    free(copy);
    return options;
}

ctrf_corpus_t *empty_corpus(void) {
    ctrf_corpus_t *corpus;
    OK(ctrf_corpus_create, &corpus);
    return corpus;
}

ctrf_corpus_t *corpus_of_texts(const char *const *texts, size_t count) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < count; i++)
        OK(ctrf_corpus_add_text, corpus, texts[i], strlen(texts[i]));
    return corpus;
}

ctrf_model_t *fit_by_options(fit_method method, const ctrf_corpus_t *corpus,
                             ctrf_options_t *options) {
    ctrf_model_t *model;
    OK(method, corpus, options, &model);
    ctrf_options_free(options);
    return model;
}

ctrf_model_t *fit_by(fit_method method, const ctrf_corpus_t *corpus, const char *settings) {
    return fit_by_options(method, corpus, options_with(settings));
}

ctrf_model_t *fit_with(const ctrf_corpus_t *corpus, const char *settings) {
    return fit_by(ctrf_fit_mle, corpus, settings);
}

ctrf_result_t *infer_with(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                          const char *settings) {
    ctrf_options_t *options = options_with(settings);
    ctrf_result_t *result;
    OK(ctrf_result_create, &result);
    OK(ctrf_infer, model, corpus, options, result);
    ctrf_options_free(options);
    return result;
}

double evaluated(const ctrf_model_t *model, const ctrf_corpus_t *corpus, const char *name,
                 int32_t output) {
    ctrf_options_t *options = options_with("");
    ctrf_figures_t *figures;
    OK(ctrf_evaluate, model, corpus, options, &figures);
    double value = ctrf_figures_find(figures, name, output);
    ctrf_figures_free(figures);
    ctrf_options_free(options);
    return value;
}

void *saved_bytes(const ctrf_model_t *model) {
    size_t size = ctrf_model_saved_size(model);
    void *bytes = zeroed(size, 1);
    OK(ctrf_model_save_memory, model, bytes, size);
    return bytes;
}

bool same_model(const ctrf_model_t *one, const ctrf_model_t *other) {
    size_t size = ctrf_model_saved_size(one);
    void *first = saved_bytes(one), *second = saved_bytes(other);
    bool same = size == ctrf_model_saved_size(other) && !memcmp(first, second, size);
    free(first);
    free(second);
    return same;
}

ptrdiff_t find_word(const ctrf_model_t *model, const char *word) {
    for (size_t w = 0; w < ctrf_model_word_count(model); w++)
        if (!strcmp(ctrf_model_word(model, w, NULL), word))
            return (ptrdiff_t)w;
    return -1;
}

ptrdiff_t find_feature(const ctrf_model_t *model, const char *name) {
    for (size_t m = 0; m < ctrf_model_feature_count(model); m++)
        if (!strcmp(ctrf_model_feature_name(model, m), name))
            return (ptrdiff_t)m;
    return -1;
}
