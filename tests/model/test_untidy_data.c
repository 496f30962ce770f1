/* What real tables hold: copies, mistyped numbers, and reviews with next to no words. */
#include "model/results.h"

#include <string.h>

static double held_out(const ctrf_model_t *model) {
    return ctrf_figures_find(ctrf_model_figures(model), "heldout_r2", 0);
}

static double predict(const ctrf_model_t *model, const char *text, const float *size) {
    ctrf_corpus_t *corpus = corpus_of_texts(&text, 1);
    if (size)
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "size", size, 1);
    ctrf_result_t *result = infer_with(model, corpus, "");
    double prediction = ctrf_result_predictions(result)[0];
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    return prediction;
}

static void copies_do_not_flatter_the_held_out_score(void **state) {
    (void)state;
    ctrf_corpus_t *train = empty_corpus(), *test = planted_corpus(PLANTED_TEST, 500, RATED);
    for (size_t copy = 0; copy < 3; copy++)
        OK(add_planted, train, 0, 250, RATED);
    ctrf_model_t *model = fit_with(train, PINNED_TOPICS);
    assert_near(held_out(model), evaluated(model, test, "r2", 0), 0.1);
    assert_between(evaluated(model, test, "coverage", 0), 0.82, 0.96);
    ctrf_model_free(model);
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

static void noisy_ratings_get_as_strong_a_penalty_as_they_need(void **state) {
    (void)state;
    ctrf_corpus_t *train = empty_corpus();
    ctrf_random random = ctrf_random_stream(1, 0);
    for (size_t i = 0; i < 1500; i++) {
        review made;
        planted_review(i, &made);
        OK(add_review, train, &made, AS_TEXT);
        OK(set_newest_response, train, "rating", made.rating + 3 * random_normal(&random));
    }
    ctrf_model_t *chosen = fit_with(train, PINNED_TOPICS " bounded=false");
    ctrf_model_t *strong = fit_with(train, PINNED_TOPICS " bounded=false penalty=50");
    assert_at_least(test_score(chosen, AS_TEXT), test_score(strong, AS_TEXT) - 0.02);
    ctrf_model_free(chosen);
    ctrf_model_free(strong);
    ctrf_corpus_free(train);
}

static ctrf_corpus_t *long_tailed_corpus(size_t first, size_t count) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t number = first; number < first + count; number++) {
        ctrf_random random = ctrf_random_stream(1, number);
        review made;
        planted_review(number, &made);
        OK(add_review, corpus, &made, AS_TEXT);
        OK(set_newest_response, corpus, "rating", exp(made.rating + 0.5 * random_normal(&random)));
    }
    return corpus;
}

static void the_bounds_cost_a_long_tailed_response_nothing(void **state) {
    (void)state;
    ctrf_corpus_t *train = long_tailed_corpus(0, 1000);
    ctrf_corpus_t *test = long_tailed_corpus(PLANTED_TEST, 2000);
    ctrf_model_t *bounded = fit_with(train, PINNED_TOPICS);
    ctrf_model_t *linear = fit_with(train, PINNED_TOPICS " bounded=false");
    assert_at_least(evaluated(bounded, test, "r2", 0), evaluated(linear, test, "r2", 0) - 0.01);
    ctrf_model_free(bounded);
    ctrf_model_free(linear);
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

static void a_mistyped_rating_is_tamed_and_reported(void **state) {
    (void)state;
    ctrf_corpus_t *train = planted_corpus(0, 400, RATED);
    ctrf_model_t *clean = fit_with(train, PINNED_TOPICS);
    OK(set_newest_response, train, "rating", 99);
    ctrf_model_t *model = fit_with(train, PINNED_TOPICS);
    assert_at_least(test_score(model, AS_TEXT), test_score(clean, AS_TEXT) - 0.04);
    assert_string_equal(ctrf_model_warning(clean), "");
    assert_contains(ctrf_model_warning(model), "far from all the rest");
    ctrf_model_free(clean);
    ctrf_model_free(model);
    ctrf_corpus_free(train);
}

static void a_document_feature_counts_without_words_and_despite_an_outlier(void **state) {
    (void)state;
    ctrf_corpus_t *train = empty_corpus();
    ctrf_random random = ctrf_random_stream(1, 0);
    for (size_t i = 0; i < 400; i++) {
        review made;
        planted_review(i, &made);
        float size = (float)random_normal(&random), recorded = i == 7 ? 9999 : size;
        OK(add_review, train, &made, AS_TEXT);
        OK(ctrf_corpus_add_feature, train, CTRF_FEATURE_DOCUMENT, "size", &recorded, 1);
        OK(set_newest_response, train, "rating", made.rating + 2 * size);
    }
    ctrf_model_t *model = fit_with(train, PINNED_TOPICS);
    static const char *const texts[] = {"t0w1 t0w2. t3w1 t3w2.", "the", ""};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_near(predict(model, texts[i], &(float){1}) - predict(model, texts[i], &(float){-1}),
                    4, 1);
    ctrf_model_free(model);
    ctrf_corpus_free(train);
}

static void an_emoji_or_a_number_alone_is_a_review(void **state) {
    (void)state;
    static const char *const texts[] = {"👎", "👍", "1/10", "10/10", ":(", ":)"};
    ctrf_corpus_t *train = planted_corpus(0, 300, RATED);
    for (size_t i = 0; i < 15 * COUNT_OF(texts); i++) {
        const char *text = texts[i % COUNT_OF(texts)];
        OK(ctrf_corpus_add_text, train, text, strlen(text));
        OK(set_newest_response, train, "rating", i % 2 ? 5 : 1);
    }
    ctrf_model_t *model = fit_with(train, PINNED_TOPICS);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_near(predict(model, texts[i], NULL), i % 2 ? 5 : 1, 0.7);
    ctrf_model_free(model);
    ctrf_corpus_free(train);
}

static void a_warm_start_gives_up_a_penalty_that_no_longer_suits(void **state) {
    (void)state;
    ctrf_corpus_t *train = planted_corpus(0, 400, RATED), *easy = planted_corpus(0, 400, AS_TEXT);
    for (size_t i = 0; i < 400; i++) {
        review made;
        planted_review(i, &made);
        OK(ctrf_corpus_set_responses, easy, "rating", i, &made.shares[0], 1);
    }
    ctrf_model_t *old = fit_with(easy, PINNED_TOPICS), *cold = fit_with(train, PINNED_TOPICS);
    ctrf_options_t *options = options_with("");
    OK(ctrf_options_set_start, options, old);
    ctrf_model_t *warm = fit_by_options(ctrf_fit_mle, train, options);
    assert_near(ctrf_figures_find(ctrf_model_figures(warm), "penalty_loss", -1),
                ctrf_figures_find(ctrf_model_figures(cold), "penalty_loss", -1), 0.03);
    assert_at_least(test_score(warm, AS_TEXT), test_score(cold, AS_TEXT) - 0.03);
    ctrf_model_free(old);
    ctrf_model_free(cold);
    ctrf_model_free(warm);
    ctrf_corpus_free(train);
    ctrf_corpus_free(easy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_do_not_flatter_the_held_out_score),
        cmocka_unit_test(noisy_ratings_get_as_strong_a_penalty_as_they_need),
        cmocka_unit_test(the_bounds_cost_a_long_tailed_response_nothing),
        cmocka_unit_test(a_mistyped_rating_is_tamed_and_reported),
        cmocka_unit_test(a_document_feature_counts_without_words_and_despite_an_outlier),
        cmocka_unit_test(an_emoji_or_a_number_alone_is_a_review),
        cmocka_unit_test(a_warm_start_gives_up_a_penalty_that_no_longer_suits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
