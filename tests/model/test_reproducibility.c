/* What must not change a model's bytes, or a document's result. */
#include "model/results.h"

enum { DOCUMENTS = 70 };

static void threads_leave_the_model_alone_and_the_seed_does_not(void **state) {
    (void)state;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        ctrf_model_t *models[] = {fit_recipe(how, 300, "topics=5 max_rounds=4"),
                                  fit_recipe(how, 300, "topics=5 max_rounds=4 threads=2"),
                                  fit_recipe(how, 300, "topics=5 max_rounds=4 threads=7"),
                                  fit_recipe(how, 300, "topics=5 max_rounds=4 seed=2")};
        assert_true(same_model(models[0], models[1]));
        assert_true(same_model(models[0], models[2]));
        assert_memory_not_equal(ctrf_model_topic_shares(models[0]),
                                ctrf_model_topic_shares(models[3]), 5 * sizeof(float));
        for (size_t i = 0; i < COUNT_OF(models); i++)
            ctrf_model_free(models[i]);
    }
}

static void assert_same_results(const ctrf_model_t *model, const ctrf_result_t *expected,
                                ctrf_result_t *found) {
    assert_int_equal(ctrf_result_size(found), DOCUMENTS);
    for (size_t d = 0; d < DOCUMENTS; d++)
        assert_same_document(model, expected, d, found, d);
    ctrf_result_free(found);
}

static ctrf_model_t *saved_and_loaded(const ctrf_model_t *model) {
    void *bytes = saved_bytes(model);
    ctrf_model_t *copy;
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(model), &copy);
    free(bytes);
    assert_true(same_model(model, copy));
    return copy;
}

/* `reused` has served other models and other documents. */
static void check_alone(const ctrf_model_t *model, int form, const ctrf_result_t *batch,
                        ctrf_result_t *reused) {
    ctrf_options_t *options = options_with("detail=full");
    ctrf_corpus_t *one = empty_corpus();
    for (size_t d = DOCUMENTS; d-- > 0;) {
        ctrf_corpus_clear(one);
        OK(add_planted, one, PLANTED_TEST + d, 1, form);
        OK(ctrf_infer, model, one, options, reused);
        assert_same_document(model, batch, d, reused, 0);
    }
    ctrf_corpus_free(one);
    ctrf_options_free(options);
}

static void a_document_scores_the_same_however_it_is_asked(void **state) {
    (void)state;
    ctrf_result_t *reused;
    OK(ctrf_result_create, &reused);
    for (size_t i = 0; i < RECIPE_COUNT; i++) {
        int form = RECIPES[i].form;
        ctrf_model_t *model =
            fit_recipe(&RECIPES[i], 150, i % 2 ? "topics=3 max_rounds=4" : "topics=9 max_rounds=4");
        ctrf_model_t *loaded = saved_and_loaded(model);
        ctrf_corpus_t *labelled = planted_corpus(PLANTED_TEST, DOCUMENTS, form);
        ctrf_corpus_t *bare =
            planted_corpus(PLANTED_TEST, DOCUMENTS, form & (AS_TOKENS | AS_COUNTS));
        ctrf_result_t *batch = infer_with(model, bare, "detail=full");
        assert_same_results(model, batch, infer_with(model, labelled, "detail=full"));
        assert_same_results(model, batch, infer_with(model, bare, "detail=full threads=3"));
        assert_same_results(model, batch, infer_with(loaded, bare, "detail=full"));
        check_alone(model, form, batch, reused);

        ctrf_result_t *plain = infer_with(model, bare, "");
        assert_memory_equal(ctrf_result_predictions(plain), ctrf_result_predictions(batch),
                            DOCUMENTS * ctrf_model_output_count(model) * sizeof(double));
        ctrf_result_free(plain);
        ctrf_result_free(batch);
        ctrf_corpus_free(labelled);
        ctrf_corpus_free(bare);
        ctrf_model_free(loaded);
        ctrf_model_free(model);
    }
    ctrf_result_free(reused);
}

static void the_order_of_features_does_not_matter(void **state) {
    (void)state;
    static const char *const names[] = {"beds", "age", "floor"};
    ctrf_model_t *models[2];
    for (size_t turned = 0; turned < 2; turned++) {
        ctrf_corpus_t *corpus = empty_corpus();
        for (size_t number = 0; number < 100; number++) {
            OK(add_planted, corpus, number, 1, RATED);
            for (size_t i = 0; i < COUNT_OF(names); i++) {
                size_t m = (i + turned * (number + 1)) % COUNT_OF(names);
                OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, names[m],
                   &(float){(float)(number % (m + 3))}, 1);
            }
        }
        models[turned] = fit_with(corpus, "topics=4 max_rounds=3");
        ctrf_corpus_free(corpus);
    }
    assert_true(same_model(models[0], models[1]));
    ctrf_model_free(models[0]);
    ctrf_model_free(models[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_leave_the_model_alone_and_the_seed_does_not),
        cmocka_unit_test(a_document_scores_the_same_however_it_is_asked),
        cmocka_unit_test(the_order_of_features_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
