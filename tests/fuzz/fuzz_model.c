/* The model loader, behind its checksum: whatever loads must be safe to use. */
#include "fuzz/scoring.h"
#include "host/soundness.h"

static ctrf_corpus_t *documents(void) {
    static ctrf_corpus_t *corpus;
    if (corpus)
        return corpus;
    corpus = corpus_of_texts((const char *[]){"", "The t0w0 wasn't superb, but t1w0 is."}, 2);
    OK(add_planted, corpus, 0, 1, AS_TOKENS | RATED);
    static const float values[REVIEW_TOKENS] = {1, 0, -3, 1e30F, 1};
    size_t tokens = ctrf_corpus_token_count(corpus, 2);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_TOKEN, "a", values, tokens);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_LINK, "b", values, tokens);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "c", values, 1);
    return corpus;
}

static void use(const ctrf_model_t *model) {
    const ctrf_result_t *result = score_soundly(model, documents());
    uint32_t room[4];
    size_t found;
    for (int32_t ranking = 0; ranking <= CTRF_RANK_DAMNING; ranking++) {
        ctrf_model_top_words(model, 0, ranking, 0, room, 4, &found, NULL);
        ctrf_result_top_sentences(result, 0, ranking, 0, room, 2, &found, NULL);
    }
    ctrf_figures_t *figures;
    ctrf_evaluate(model, documents(), NULL, &figures, NULL);
    ctrf_figures_free(figures);
    update_soundly(model, documents());
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *file = malloc(size + !size); /* exact, so that a read past its end shows */
    INSIST(file, "no memory");
    memcpy(file, data, size);
    if (size >= FRAME_BYTES)
        reseal(file, size);
    ctrf_model_t *model;
    ctrf_error_t error;
    ctrf_status_t status = ctrf_model_load_memory(file, size, &model, &error);
    if (status == CTRF_OK) {
        use(model);
        void *saved = saved_bytes(model);
        ctrf_model_t *again;
        OK(ctrf_model_load_memory, saved, ctrf_model_saved_size(model), &again);
        ctrf_model_free(again);
        free(saved);
    } else {
        INSIST(status == CTRF_ERROR_FORMAT || status == CTRF_ERROR_VERSION, error.message);
    }
    ctrf_model_free(model);
    free(file);
    return 0;
}
