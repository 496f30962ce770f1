/* The text pipeline: any bytes as a document, as one token, and as each kind of word list. */
#include "fuzz/scoring.h"
#include "host/soundness.h"

static const char *const SETTINGS[] = {"topics=3", "topics=3 preset=paper",
                                       "topics=3 fold_case=false"};

static void score(const ctrf_corpus_t *corpus, size_t size) {
    static ctrf_model_t *models[COUNT_OF(SETTINGS)];
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (!models[i]) {
            ctrf_corpus_t *training = planted_corpus(0, 20, RATED);
            models[i] = fit_with(training, SETTINGS[i]);
            ctrf_corpus_free(training);
        }
        const ctrf_result_t *result = score_soundly(models[i], corpus);
        for (size_t d = 0; d < ctrf_corpus_size(corpus); d++) {
            const char *flaw = flaw_in_spans(result, d, size);
            INSIST(!flaw, flaw);
            INSIST(ctrf_result_statuses(result)[d] == CTRF_OK, ctrf_result_message(result, d));
        }
    }
}

static void read_as_list(const ctrf_corpus_t *corpus, const char *text, size_t size) {
    static const char *const keys[] = {"stop_words", "denying_words", "polarity_lexicon"};
    char *list = strndup(text, size);
    ctrf_options_t *options = options_with("preset=paper polarity_lexicon= stop_words=");
    OK(ctrf_options_set, options, keys[size % COUNT_OF(keys)], list);
    ctrf_corpus_t *annotated;
    ctrf_error_t error;
    ctrf_status_t status = ctrf_corpus_annotate(corpus, NULL, options, &annotated, &error);
    INSIST(status == CTRF_OK || status == CTRF_ERROR_ARGUMENT, error.message);
    ctrf_corpus_free(annotated);
    ctrf_options_free(options);
    free(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    ctrf_corpus_t *corpus = empty_corpus();
    OK(ctrf_corpus_add_text, corpus, text, size);
    OK(ctrf_corpus_add_tokens, corpus, text, ((size_t[]){0, size}), NULL, 1);
    score(corpus, size);
    if (size % 8 == 0) /* this copies the tagger, and is slow */
        read_as_list(corpus, text, size);
    ctrf_corpus_free(corpus);
    return 0;
}
