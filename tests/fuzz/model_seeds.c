/* Writes small models of each kind into the current directory, as seeds for fuzz_model. They are
 * made afresh for each run, so that they follow the format. */
#include "support/planted.h"

static void write_seed(const char *path, int form, const char *settings) {
    static const float values[REVIEW_TOKENS] = {1, 0, 2, 1, 1, 0, 1};
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = 0; d < 6; d++) {
        OK(add_planted, corpus, d, 1, form);
        size_t tokens = ctrf_corpus_token_count(corpus, d);
        if (!tokens)
            continue;
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_TOKEN, "a", values, tokens);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_LINK, "b", values, tokens);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "c", values + d, 1);
    }
    char all[300];
    (void)snprintf(all, sizeof all, "topics=2 max_words=8 stop_words=the denying_words=not %s",
                   settings);
    ctrf_model_t *model = fit_with(corpus, all);
    OK(ctrf_model_save, model, path);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

int main(void) {
    write_seed("unsupervised", AS_TEXT, "topics=1 links=none");
    write_seed("features", AS_TOKENS, "correlated=all seed_words=first:t0w0,superb");
    write_seed("classes", AS_TOKENS | LABELLED, "");
    write_seed("rating", AS_TOKENS | RATED, "log_response=true");
    write_seed("linear", AS_TEXT | RATED, "preset=paper english_features=false");
    write_seed("english", AS_TEXT, "preset=paper polarity_lexicon=superb\t1");
    return 0;
}
