#include "fuzz/scoring.h"

#include "host/soundness.h"

void give_up(const char *condition, const char *cause) {
    (void)fprintf(stderr, "not true: %s (%s)\n", condition, cause);
    abort();
}

/* One result for all inputs, as in a server, so that anything stale in it would show. */
const ctrf_result_t *score_soundly(const ctrf_model_t *model, const ctrf_corpus_t *corpus) {
    static ctrf_options_t *options;
    static ctrf_result_t *result;
    if (!options) {
        options = options_with("detail=full");
        OK(ctrf_result_create, &result);
    }
    ctrf_error_t error;
    INSIST(ctrf_infer(model, corpus, options, result, &error) == CTRF_OK, error.message);
    const char *flaw = flaw_in_result(model, result);
    INSIST(!flaw, flaw);
    return result;
}

void update_soundly(const ctrf_model_t *model, const ctrf_corpus_t *corpus) {
    ctrf_options_t *options = options_with("warm_documents=new");
    OK(ctrf_options_set_start, options, model);
    bool margin = ctrf_figures_find(ctrf_model_figures(model), "maxmargin", -1) == 1;
    ctrf_model_t *updated;
    if ((margin ? ctrf_fit_maxmargin : ctrf_fit_mle)(corpus, options, &updated, NULL) == CTRF_OK)
        score_soundly(updated, corpus);
    ctrf_model_free(updated);
    ctrf_options_free(options);
}
