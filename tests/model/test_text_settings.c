/* Annotation, and the lists that a user may replace and that a model keeps. */
#include "model/results.h"

enum { DOCUMENTS = 300 };

/* Reviews in English, in which `denier` turns an opinion round. */
static ctrf_corpus_t *english_reviews(uint64_t seed, const char *denier, double *ratings) {
    static const char *const things[] = {"room",  "bed",    "shower", "staff",
                                         "lobby", "coffee", "pool",   "view"};
    static const char *const opinions[] = {"dirty", "clean", "awful", "lovely", "rude", "great"};
    ctrf_corpus_t *corpus = empty_corpus();
    ctrf_random random = ctrf_random_stream(seed, 0);
    for (size_t d = 0; d < DOCUMENTS; d++) {
        char text[512];
        size_t length = 0, favourite = ctrf_random_below(&random, 3);
        ratings[d] = 3;
        for (size_t s = 0; s < 3; s++) {
            size_t opinion = ctrf_random_below(&random, COUNT_OF(opinions));
            size_t first = 2 * favourite + ctrf_random_below(&random, 4);
            bool denied = !ctrf_random_below(&random, 3);
            length += (size_t)snprintf(text + length, sizeof text - length,
                                       "The hotel %s and the %s were %s really very %s. ",
                                       things[first], things[(first + 1) % COUNT_OF(things)],
                                       denied ? denier : "", opinions[opinion]);
            ratings[d] += opinion % 2 != denied ? 0.5 : -0.5;
        }
        OK(ctrf_corpus_add_text, corpus, text, length);
    }
    OK(ctrf_corpus_set_responses, corpus, "rating", 0, ratings, DOCUMENTS);
    return corpus;
}

static double largest_gap(const ctrf_model_t *one, const ctrf_corpus_t *first,
                          const ctrf_model_t *other, const ctrf_corpus_t *second) {
    ctrf_result_t *a = infer_with(one, first, ""), *b = infer_with(other, second, "");
    double gap = 0;
    for (size_t d = 0; d < DOCUMENTS; d++)
        gap = fmax(gap, fabs(ctrf_result_predictions(a)[d] - ctrf_result_predictions(b)[d]));
    ctrf_result_free(a);
    ctrf_result_free(b);
    return gap;
}

static void an_annotated_corpus_fits_and_scores_like_its_text(void **state) {
    (void)state;
    /* The paper preset's annotation drops stop words, without which other reviews of so few words
     * are near copies, and so are held out together. */
    static const char *const settings[] = {"topics=3", "topics=3 english_features=true",
                                           "topics=3 preset=paper stop_words="};
    double ratings[DOCUMENTS];
    ctrf_corpus_t *text = english_reviews(1, "not", ratings), *annotated, *by_model;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        ctrf_options_t *options = options_with(settings[i]);
        OK(ctrf_corpus_annotate, text, NULL, options, &annotated);
        OK(ctrf_corpus_set_responses, annotated, "rating", 0, ratings, DOCUMENTS);
        ctrf_model_t *from_text = fit_with(text, settings[i]);
        ctrf_model_t *from_tokens = fit_by_options(ctrf_fit_mle, annotated, options);
        OK(ctrf_corpus_annotate, text, from_text, NULL, &by_model);
        assert_near(largest_gap(from_text, text, from_text, by_model), 0, 0);

        size_t words = ctrf_model_word_count(from_text);
        assert_int_equal(ctrf_model_word_count(from_tokens), words);
        for (size_t cell = 0; cell < 3 * words; cell++)
            assert_near(ctrf_model_word_probabilities(from_tokens)[cell],
                        ctrf_model_word_probabilities(from_text)[cell], 1e-4);
        assert_at_most(largest_gap(from_text, text, from_tokens, text), 0);
        ctrf_model_free(from_text);
        ctrf_model_free(from_tokens);
        ctrf_corpus_free(annotated);
        ctrf_corpus_free(by_model);
    }
    ctrf_corpus_free(text);
}

/* Only the saved bytes outlive this. */
static ctrf_model_t *fit_and_reload(const ctrf_corpus_t *corpus, ctrf_options_t *options) {
    ctrf_model_t *fitted = fit_by_options(ctrf_fit_mle, corpus, options), *loaded;
    void *bytes = saved_bytes(fitted);
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(fitted), &loaded);
    ctrf_model_free(fitted);
    free(bytes);
    return loaded;
}

/* Whether the model gives the last word of `text` a feature whose name starts with `prefix`. */
static bool marks_last_word(const ctrf_model_t *model, const char *text, const char *prefix) {
    ctrf_corpus_t *corpus = corpus_of_texts(&text, 1), *annotated;
    OK(ctrf_corpus_annotate, corpus, model, NULL, &annotated);
    bool marked = false;
    for (size_t f = 0; f < ctrf_corpus_feature_count(annotated, 0); f++) {
        const char *name;
        int32_t kind;
        const float *values = ctrf_corpus_feature(annotated, 0, f, &name, &kind);
        marked |= !strncmp(name, prefix, strlen(prefix)) &&
                  values[ctrf_corpus_token_count(annotated, 0) - 1] != 0;
    }
    ctrf_corpus_free(corpus);
    ctrf_corpus_free(annotated);
    return marked;
}

static void a_model_keeps_the_users_own_lists(void **state) {
    (void)state;
    double ratings[DOCUMENTS];
    ctrf_corpus_t *text = english_reviews(1, "nix", ratings);
    ctrf_options_t *options = options_with("preset=paper topics=3 max_rounds=2 denying_words=nix");
    OK(ctrf_options_set, options, "stop_words", "Hotel, very\npool");
    OK(ctrf_options_set, options, "polarity_lexicon", "coffee 1\nlovely -1\n");
    ctrf_model_t *own = fit_and_reload(text, options);
    ctrf_model_t *usual = fit_and_reload(text, options_with("preset=paper topics=3 max_rounds=2"));

    assert_string_equal(ctrf_model_option(own, "stop_words"), "Hotel, very\npool");
    assert_true(find_word(own, "the") >= 0 && find_word(usual, "the") < 0);
    assert_true(find_word(own, "hotel") < 0 && find_word(usual, "hotel") >= 0);
    assert_true(marks_last_word(own, "We had coffee", "positive"));
    assert_false(marks_last_word(usual, "We had coffee", "positive"));
    assert_true(marks_last_word(own, "It was nix lovely", "denied_negative"));
    assert_true(marks_last_word(own, "It was not lovely", "negative"));
    assert_true(marks_last_word(usual, "It was not lovely", "denied_positive"));
    /* The built-in lists are written out, so that a later release cannot change them. */
    assert_contains(ctrf_model_option(usual, "stop_words"), "the");
    assert_contains(ctrf_model_option(usual, "polarity_lexicon"), "lovely");
    ctrf_model_free(own);
    ctrf_model_free(usual);
    ctrf_corpus_free(text);
}

/* The denying word stands too far from the opinion for a pair of words to hold both. */
static void the_readout_follows_the_users_denying_words(void **state) {
    (void)state;
    double ratings[DOCUMENTS];
    ctrf_corpus_t *train = english_reviews(1, "nix", ratings);
    ctrf_corpus_t *test = english_reviews(2, "nix", ratings);
    ctrf_model_t *told = fit_and_reload(train, options_with("topics=3 denying_words=nix"));
    ctrf_model_t *untold = fit_and_reload(train, options_with("topics=3"));
    assert_at_least(evaluated(told, test, "r2", 0), 0.85);
    assert_at_most(evaluated(untold, test, "r2", 0), 0.5);
    ctrf_model_free(told);
    ctrf_model_free(untold);
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

static void counts_case_and_limits_shape_the_vocabulary(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, 200, AS_TEXT);
    static const char extra[] = "Sauna sauna SAUNA sauna sauna. Gym gym gym gym.";
    OK(ctrf_corpus_add_text, corpus, extra, strlen(extra));
    ctrf_model_t *models[] = {fit_with(corpus, "topics=2 max_rounds=1 min_count=5"),
                              fit_with(corpus, "topics=2 max_rounds=1 min_count=3 fold_case=false"),
                              fit_with(corpus, "topics=2 max_rounds=1 max_words=20")};
    ptrdiff_t folded = find_word(models[0], "sauna"), exact = find_word(models[1], "sauna");
    assert_true(folded >= 0 && exact >= 0 && find_word(models[0], "gym") < 0);
    assert_near(ctrf_model_word_frequencies(models[0])[folded], 5, 0);
    assert_near(ctrf_model_word_frequencies(models[1])[exact], 3, 0);
    assert_in_range(ctrf_model_word_count(models[2]), 15, 20);
    for (size_t i = 0; i < COUNT_OF(models); i++)
        ctrf_model_free(models[i]);
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_annotated_corpus_fits_and_scores_like_its_text),
        cmocka_unit_test(a_model_keeps_the_users_own_lists),
        cmocka_unit_test(the_readout_follows_the_users_denying_words),
        cmocka_unit_test(counts_case_and_limits_shape_the_vocabulary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
