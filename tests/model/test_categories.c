/* Categories, joined texts, and the other calls that spare every interface its own copy. */
#include "platform/cores.h"
#include "support/planted.h"

static void assert_spelled(const char *value, const char *expected) {
    const char *spelled;
    size_t length = ctrf_category_spell(value, strlen(value), &spelled);
    REQUIRE(length == strlen(expected) && !memcmp(spelled, expected, length), "'%s' became '%.*s'",
            value, (int)length, spelled);
}

static void values_have_one_spelling(void **state) {
    (void)state;
    static const char *const changed[][2] = {{"True", "true"},
                                             {"TRUE", "true"},
                                             {" False\n", "false"},
                                             {"2.0", "2"},
                                             {"-3.00", "-3"},
                                             {" ", ""},
                                             {"\xC2\xA0North\xC2\xA0", "North"}};
    static const char *const kept[] = {"1.10", "2.",    ".0",  "v2.0", "007",
                                       "NA",   "Truer", "Tru", "à"};
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        assert_spelled(changed[i][0], changed[i][1]);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_spelled(kept[i], kept[i]);
    assert_int_equal(ctrf_category_spell(NULL, 3, NULL), 0);
}

/* Reviews of kind i have the feature names[i], and are rated i stars higher. */
static ctrf_model_t *fit_on_features(const char *const *names, size_t kinds) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < 150; i++) {
        review made;
        planted_review(i, &made);
        OK(add_review, corpus, &made, AS_TEXT);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, names[i % kinds], &(float){1},
           1);
        OK(set_newest_response, corpus, "rating", made.rating + (double)(i % kinds));
    }
    ctrf_model_t *model = fit_with(corpus, "topics=2 max_rounds=2");
    ctrf_corpus_free(corpus);
    return model;
}

static ctrf_result_t *score_categories(const ctrf_model_t *model, const char *const *values,
                                       size_t count) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < count; i++) {
        OK(ctrf_corpus_add_text, corpus, "t0w0 t1w1", 9);
        OK(ctrf_corpus_set_categories, corpus, "paid", i, values[i],
           ((size_t[]){0, strlen(values[i])}), 1);
    }
    ctrf_result_t *result = infer_with(model, corpus, "");
    ctrf_corpus_free(corpus);
    return result;
}

static void a_model_of_any_spelling_knows_every_spelling(void **state) {
    (void)state;
    static const char *const names[][2] = {{"paid=2", "paid=true"}, {"paid=2.0", "paid=True"}};
    static const char *const values[] = {"true", "True", "TRUE", "2", "2.0", "maybe", ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ctrf_model_t *model = fit_on_features(names[i], 2);
        ctrf_result_t *result = score_categories(model, values, COUNT_OF(values));
        const double *predictions = ctrf_result_predictions(result);
        assert_true(predictions[0] == predictions[1] && predictions[0] == predictions[2]);
        assert_true(predictions[3] == predictions[4]);
        assert_at_least(predictions[0] - predictions[3], 0.3);
        for (size_t d = 0; d < COUNT_OF(values); d++)
            assert_int_equal(ctrf_result_unseen_counts(result)[d], d == 5);
        assert_string_equal(ctrf_result_unseen_feature(result, 5, 0), "paid=maybe");
        assert_null(ctrf_result_unseen_feature(result, 5, 1));
        assert_null(ctrf_result_unseen_feature(result, 7, 0));
        ctrf_result_free(result);
        ctrf_model_free(model);
    }
}

static void a_model_of_two_spellings_keeps_them_apart(void **state) {
    (void)state;
    ctrf_model_t *model = fit_on_features((const char *[]){"paid=true", "paid=True"}, 2);
    ctrf_result_t *result = score_categories(model, (const char *[]){"true", "True"}, 2);
    assert_at_least(ctrf_result_predictions(result)[1] - ctrf_result_predictions(result)[0], 0.3);
    ctrf_result_free(result);
    ctrf_model_free(model);
}

static void an_update_keeps_the_spelling_of_its_start(void **state) {
    (void)state;
    ctrf_model_t *start = fit_on_features((const char *[]){"paid=False", "paid=True"}, 2);
    ctrf_corpus_t *corpus = planted_corpus(150, 30, AS_TEXT | RATED);
    for (size_t i = 0; i < 30; i++)
        OK(ctrf_corpus_set_categories, corpus, "paid", i, "false", ((size_t[]){0, 5}), 1);
    ctrf_options_t *options = options_with("warm_documents=new");
    OK(ctrf_options_set_start, options, start);
    ctrf_model_t *updated = fit_by_options(ctrf_fit_mle, corpus, options);
    assert_int_equal(ctrf_model_feature_count(updated), ctrf_model_feature_count(start));
    ctrf_model_free(updated);
    ctrf_model_free(start);
    ctrf_corpus_free(corpus);
}

static void assert_features(const ctrf_corpus_t *corpus, size_t document, const char *expected) {
    char listed[200] = "";
    for (size_t i = 0; i < ctrf_corpus_feature_count(corpus, document); i++) {
        const char *name;
        const float *value = ctrf_corpus_feature(corpus, document, i, &name, NULL);
        size_t used = strlen(listed);
        (void)snprintf(listed + used, sizeof listed - used, "%s:%g ", name, *value);
    }
    assert_string_equal(listed, expected);
}

static void columns_reach_their_own_documents(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = corpus_of_texts((const char *[]){"a", "b", "c", "d", "e"}, 5);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "last", &(float){9}, 1);
    OK(ctrf_corpus_set_categories, corpus, "paid", 1, " TRUE 2.0", ((size_t[]){0, 5, 6, 9}), 3);
    OK(ctrf_corpus_set_numbers, corpus, "price", 0, ((float[]){NAN, 1, 2}), 3);
    static const char *const expected[] = {"", "paid=true:1 price:1 ", "price:2 ", "paid=2:1 ",
                                           "last:9 "};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_features(corpus, i, expected[i]);
    ctrf_corpus_free(corpus);
}

static void a_refused_column_changes_nothing(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = corpus_of_texts((const char *[]){"a", "b"}, 2);
    static const size_t offsets[] = {0, 1, 2};
    static const float values[] = {1, INFINITY};
    assert_int_equal(ctrf_corpus_set_numbers(corpus, "stress", 0, values, 2, NULL),
                     CTRF_ERROR_INPUT);
    assert_int_equal(ctrf_corpus_set_categories(corpus, "kind", 0, "a", offsets, 2, NULL),
                     CTRF_ERROR_INPUT);
    const ctrf_status_t refusals[] = {
        ctrf_corpus_set_numbers(NULL, "a", 0, values, 1, NULL),
        ctrf_corpus_set_numbers(corpus, NULL, 0, values, 1, NULL),
        ctrf_corpus_set_numbers(corpus, "a", 0, NULL, 1, NULL),
        ctrf_corpus_set_numbers(corpus, "a", 2, values, 1, NULL),
        ctrf_corpus_set_categories(NULL, "a", 0, "ab", offsets, 1, NULL),
        ctrf_corpus_set_categories(corpus, NULL, 0, "ab", offsets, 1, NULL),
        ctrf_corpus_set_categories(corpus, "a", 0, NULL, offsets, 1, NULL),
        ctrf_corpus_set_categories(corpus, "a", 1, "ab", offsets, 2, NULL)};
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_int_equal(refusals[i], CTRF_ERROR_ARGUMENT);
    assert_features(corpus, 0, "");
    OK(ctrf_corpus_add_tokens, corpus, "a", offsets, NULL, 1);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_TOKEN, "stress", values, 1);
    ctrf_corpus_free(corpus);
}

static void parts_are_joined_by_a_blank_line_unless_blank(void **state) {
    (void)state;
    static const size_t offsets[] = {0, 3, 4, 7, 7, 7, 10, 10, 10, 10};
    static const char *const expected[] = {"Bad\n\nWet", "Dry", ""};
    ctrf_corpus_t *corpus = empty_corpus();
    OK(ctrf_corpus_add_joined_texts, corpus, "Bad WetDry", offsets, 3, 3);
    for (size_t i = 0, length; i < COUNT_OF(expected); i++) {
        const char *text = ctrf_corpus_text(corpus, i, &length);
        assert_int_equal(length, strlen(expected[i]));
        assert_memory_equal(text, expected[i], length);
    }
    assert_int_equal(ctrf_corpus_add_joined_texts(corpus, "", offsets, 1, 0, NULL),
                     CTRF_ERROR_ARGUMENT);
    assert_int_equal(ctrf_corpus_add_joined_texts(corpus, "", NULL, 1, 1, NULL),
                     CTRF_ERROR_ARGUMENT);
    assert_null(ctrf_corpus_text(corpus, 3, NULL));
    ctrf_corpus_free(corpus);
}

static void an_error_names_its_document(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, 13, AS_TEXT);
    ctrf_error_t error;
    const char *cause;
    ctrf_corpus_set_responses(corpus, "rating", 12, &(double){1e99}, 1, &error);
    assert_int_equal(ctrf_error_document(&error, &cause), 12);
    assert_memory_equal(cause, "response 'rating'", 17);
    ctrf_corpus_set_label(corpus, 13, "good", &error);
    assert_true(ctrf_error_document(&error, &cause) == -1 && cause == error.message);
    assert_true(ctrf_error_document(NULL, NULL) == -1);
    ctrf_corpus_free(corpus);
}

static void the_thread_count_is_the_option_or_the_cores_allowed(void **state) {
    (void)state;
    ctrf_options_t *options = options_with("threads=77");
    assert_int_equal(ctrf_options_thread_count(options), 77);
    assert_int_equal(ctrf_options_thread_count(NULL), ctrf_allowed_cores());
    ctrf_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_one_spelling),
        cmocka_unit_test(a_model_of_any_spelling_knows_every_spelling),
        cmocka_unit_test(a_model_of_two_spellings_keeps_them_apart),
        cmocka_unit_test(an_update_keeps_the_spelling_of_its_start),
        cmocka_unit_test(columns_reach_their_own_documents),
        cmocka_unit_test(a_refused_column_changes_nothing),
        cmocka_unit_test(parts_are_joined_by_a_blank_line_unless_blank),
        cmocka_unit_test(an_error_names_its_document),
        cmocka_unit_test(the_thread_count_is_the_option_or_the_cores_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
