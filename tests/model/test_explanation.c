/* Every way of splitting a score adds up to it, for ordinary documents and odd ones. */
#include "model/results.h"

enum { TOPICS = 5, WITHOUT_KNOWN_WORDS = 4 };

static const char *const ODD_TEXTS[] = {
    "",
    " \n ",
    "?! ...",
    "xylophone quartz. zebra",
    "the",
    "the the! the, xylophone",
    "superb",
    "xylophone the! t1w1 not superb t1w2, but dreadful. quartz the t2w1 t2w1 t2w1 zebra! the"};

static double sum_of_column(const float *rows, size_t count, size_t width, size_t column) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += rows[i * width + column];
    return sum;
}

static void check_output(const ctrf_model_t *model, const ctrf_result_t *result, size_t d,
                         size_t output) {
    size_t outputs = ctrf_model_output_count(model), i = d * outputs + output;
    double intercept = ctrf_model_intercept(model, output), contributions = 0, effects = 0;
    double score = ctrf_result_scores(result)[i], prediction = ctrf_result_predictions(result)[i];
    for (size_t k = 0; k < TOPICS; k++) {
        contributions += ctrf_result_contributions(result)[i * TOPICS + k];
        effects += ctrf_result_effects(result)[i * TOPICS + k];
    }
    assert_near(intercept + contributions, score, 1e-9);
    assert_near(sum_of_column(ctrf_result_token_contributions(result, d),
                              ctrf_result_token_count(result, d), outputs, output),
                contributions, 1e-4);
    assert_near(sum_of_column(ctrf_result_sentence_contributions(result, d),
                              ctrf_result_sentence_count(result, d), outputs, output),
                contributions, 1e-4);
    if (ctrf_model_task(model) == CTRF_TASK_CLASSES) {
        assert_near(effects, contributions, 1e-9);
        return;
    }
    assert_near(prediction, ctrf_model_link(model, output, score), 1e-9);
    assert_near(effects, prediction - ctrf_model_link(model, output, intercept), 1e-6);
}

/* Sentences are runs of whole tokens, and each earns what its tokens do. */
static void check_sentences(const ctrf_result_t *result, size_t d, size_t outputs) {
    const uint32_t *tokens = ctrf_result_token_spans(result, d);
    const uint32_t *sentences = ctrf_result_sentence_spans(result, d);
    size_t count = ctrf_result_token_count(result, d), end = 0;
    for (size_t s = 0; s < ctrf_result_sentence_count(result, d); s++) {
        size_t first = end;
        while (end < count && tokens[2 * end + 1] <= sentences[2 * s + 1])
            end++;
        assert_true(end > first);
        assert_int_equal(sentences[2 * s], tokens[2 * first]);
        assert_int_equal(sentences[2 * s + 1], tokens[2 * end - 1]);
        for (size_t output = 0; output < outputs; output++)
            assert_near(ctrf_result_sentence_contributions(result, d)[s * outputs + output],
                        sum_of_column(ctrf_result_token_contributions(result, d) + first * outputs,
                                      end - first, outputs, output),
                        1e-5);
    }
    assert_int_equal(end, count);
}

static void check_document(const ctrf_model_t *model, const ctrf_result_t *result, size_t d) {
    assert_int_equal(ctrf_result_statuses(result)[d], CTRF_OK);
    assert_true(isfinite(ctrf_result_objectives(result)[d]));
    assert_near(sum_of_column(ctrf_result_topics(result) + d * TOPICS, TOPICS, 1, 0), 1, 1e-5);
    for (size_t n = 0; n < ctrf_result_token_count(result, d); n++) {
        const float *phi = ctrf_result_token_posteriors(result, d) + n * TOPICS;
        assert_near(sum_of_column(phi, TOPICS, 1, 0), 1, 1e-4);
        assert_int_equal(ctrf_result_token_topics(result, d)[n], largest_of(phi, TOPICS));
    }
    for (size_t output = 0; output < ctrf_model_output_count(model); output++)
        check_output(model, result, d, output);
    check_sentences(result, d, ctrf_model_output_count(model));
}

static void check_fallback(const ctrf_model_t *model, const ctrf_result_t *result, size_t d) {
    size_t outputs = ctrf_model_output_count(model);
    assert_int_equal(ctrf_result_known_words(result)[d], 0);
    assert_memory_equal(ctrf_result_topics(result) + d * TOPICS, ctrf_model_topic_shares(model),
                        TOPICS * sizeof(float));
    if (!outputs)
        return;
    /* The mean rating, or the share of the class "high". */
    assert_near(ctrf_result_predictions(result)[d * outputs],
                ctrf_model_task(model) == CTRF_TASK_CLASSES ? 0.33 : 3, 0.15);
}

static void everything_adds_up_in_every_kind_of_model(void **state) {
    (void)state;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        ctrf_model_t *model = fit_recipe(how, 200, "topics=5 max_rounds=6");
        ctrf_corpus_t *test = corpus_of_texts(ODD_TEXTS, COUNT_OF(ODD_TEXTS));
        OK(add_planted, test, PLANTED_TEST, 10, AS_TEXT);
        OK(add_planted, test, PLANTED_TEST, 5, AS_TOKENS);
        OK(add_planted, test, PLANTED_TEST, 5, AS_COUNTS);
        ctrf_result_t *result = infer_with(model, test, "detail=full");
        assert_int_equal(ctrf_result_size(result), ctrf_corpus_size(test));
        for (size_t d = 0; d < ctrf_corpus_size(test); d++) {
            check_document(model, result, d);
            if (d < WITHOUT_KNOWN_WORDS)
                check_fallback(model, result, d);
            if (d >= COUNT_OF(ODD_TEXTS))
                assert_in_range(ctrf_result_known_words(result)[d], 20, REVIEW_TOKENS);
        }
        ctrf_result_free(result);
        ctrf_corpus_free(test);
        ctrf_model_free(model);
    }
}

static void features_of_the_users_own_add_up_too(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    ctrf_random random = ctrf_random_stream(1, 0);
    for (size_t number = 0; number < 150; number++) {
        review made;
        planted_review(number, &made);
        float values[REVIEW_TOKENS + 1];
        for (size_t n = 0; n <= made.count; n++)
            values[n] = n % 3 ? (float)(random_normal(&random) + made.rating - 3) : 0;
        OK(add_review, corpus, &made, AS_TOKENS | RATED);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_TOKEN, "pitch", values, made.count);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_LINK, "pause", values + 1, made.count);
        if (number % 2)
            OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "mood", values + 1, 1);
    }
    ctrf_model_t *model = fit_with(corpus, "topics=5 max_rounds=4");
    ctrf_result_t *result = infer_with(model, corpus, "detail=full");
    for (size_t d = 0; d < ctrf_corpus_size(corpus); d++)
        check_document(model, result, d);
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

/* The two texts have the same words, and differ only in which topic gets which opinion. */
static void an_opinion_goes_to_the_topic_of_its_sentence(void **state) {
    (void)state;
    static const char *const texts[] = {
        "The t1w0 t1w1 superb t1w2 t1w3! Xylophone t2w0 t2w1 dreadful t2w2 t2w3!",
        "The t1w0 t1w1 dreadful t1w2 t1w3! Xylophone t2w0 t2w1 superb t2w2 t2w3!"};
    enum { TOKENS = 14, OPINION = 3 };
    ctrf_model_t *model = fit_recipe(RECIPES, 500, "topics=4 seed_words=a:t1w0,t1w1;b:t2w0,t2w1");
    ctrf_corpus_t *test = corpus_of_texts(texts, COUNT_OF(texts));
    ctrf_result_t *result = infer_with(model, test, "detail=tokens");
    const double *effects = ctrf_result_effects(result);
    assert_at_least(effects[0] - effects[4], 0.3);
    assert_at_most(effects[1] - effects[5], -0.3);

    assert_int_equal(ctrf_result_token_count(result, 0), TOKENS);
    assert_int_equal(largest_of(ctrf_result_token_contributions(result, 0), TOKENS), OPINION);
    const uint32_t *span = ctrf_result_token_spans(result, 0) + 2 * OPINION;
    assert_memory_equal(texts[0] + span[0], "superb ", span[1] - span[0] + 1);
    for (size_t n = 0; n < TOKENS; n++)
        assert_int_equal(ctrf_result_token_topics(result, 0)[n], n / (TOKENS / 2));
    assert_memory_equal(ctrf_result_sentence_topics(result, 0), ((uint32_t[]){0, 1}),
                        2 * sizeof(uint32_t));
    ctrf_result_free(result);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
}

static void the_papers_prediction_is_linear_in_topic_shares(void **state) {
    (void)state;
    ctrf_model_t *model =
        fit_recipe(&(recipe){ctrf_fit_mle, RATED, "preset=paper"}, 200, "topics=5");
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, 20, AS_TEXT);
    ctrf_result_t *result = infer_with(model, test, "");
    for (size_t d = 0; d < ctrf_corpus_size(test); d++) {
        double expected = ctrf_model_intercept(model, 0);
        for (size_t k = 0; k < TOPICS; k++)
            expected +=
                ctrf_model_topic_weights(model, 0)[k] * ctrf_result_topics(result)[d * TOPICS + k];
        assert_near(ctrf_result_predictions(result)[d], expected, 1e-5);
    }
    ctrf_result_free(result);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_adds_up_in_every_kind_of_model),
        cmocka_unit_test(features_of_the_users_own_add_up_too),
        cmocka_unit_test(an_opinion_goes_to_the_topic_of_its_sentence),
        cmocka_unit_test(the_papers_prediction_is_linear_in_topic_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
