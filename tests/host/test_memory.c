/* Running out of memory and threads, and not needing memory at all. */
#include "host/walk.h"

static bool fail_allocation(walk *w, const step *next, long number, ctrf_status_t *status) {
    fail_after(ALLOCATION, number);
    *status = next->take(w);
    return fault_struck();
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    for (size_t i = 0; i < SCENARIOS; i++)
        assert_at_least(disturb_every_step(i, fail_allocation, CTRF_ERROR_MEMORY), 100);
}

static void a_thread_that_cannot_start_changes_no_result(void **state) {
    (void)state;
    uint64_t digest = digest_of_walk(THREADED);
    long passing = 0;
    for (bool struck = true; struck; passing++) {
        walk w = begin_walk(THREADED);
        fail_after(THREAD_START, passing);
        assert_true(take_walk(&w));
        struck = fault_struck();
        assert_int_equal(end_walk(&w), digest);
        assert_int_equal(watch.threads_started, watch.threads_joined);
    }
    assert_at_least(passing, 6);
}

static void a_whole_walk_frees_all_that_it_took(void **state) {
    (void)state;
    for (size_t i = 0; i < SCENARIOS; i++) {
        walk w = begin_walk(i);
        long blocks = watch.blocks;
        assert_true(take_walk(&w));
        ctrf_corpus_free(w.corpus);
        ctrf_model_free(w.model);
        assert_int_equal(watch.blocks, blocks);
        w.corpus = NULL;
        w.model = NULL;
        end_walk(&w);
    }
}

/* Makes a call fail at each allocation in turn, and checks `unchanged` after each failure. */
#define RETRY(unchanged, function, ...)                                                            \
    for (long passing_ = 0;; passing_++) {                                                         \
        fail_after(ALLOCATION, passing_);                                                          \
        ctrf_status_t status_ = function(__VA_ARGS__, NULL);                                       \
        bool struck_ = fault_struck();                                                             \
        assert_int_equal(status_, struck_ ? CTRF_ERROR_MEMORY : CTRF_OK);                          \
        if (!struck_)                                                                              \
            break;                                                                                 \
        assert_true(unchanged);                                                                    \
    }

static void a_failed_call_changes_neither_corpus_nor_options(void **state) {
    (void)state;
    ctrf_corpus_t *retried, *plain = empty_corpus();
    RETRY(!retried, ctrf_corpus_create, &retried);
    for (size_t d = 0; d < 20; d++) {
        review made;
        planted_review(d, &made);
        float price = (float)d;
        OK(add_review, plain, &made, AS_TOKENS | RATED);
        OK(ctrf_corpus_add_feature, plain, CTRF_FEATURE_DOCUMENT, "price", &price, 1);
        RETRY(ctrf_corpus_size(retried) == d, add_review, retried, &made, AS_TOKENS);
        RETRY(!ctrf_corpus_feature_count(retried, d), ctrf_corpus_add_feature, retried,
              CTRF_FEATURE_DOCUMENT, "price", &price, 1);
        RETRY(ctrf_corpus_size(retried) == d + 1, set_newest_response, retried, "rating",
              made.rating);
    }
    ctrf_options_t *options;
    RETRY(!options, ctrf_options_create, &options);
    OK(ctrf_options_set, options, "topics", "3");
    fail_after(ALLOCATION, 0);
    FAILS(CTRF_ERROR_MEMORY, "memory", ctrf_options_set, options, "topics", "7");
    assert_true(fault_struck());

    const char *names[] = {"t0w0", "t1w0"};
    ctrf_options_t *untroubled = options_with("topics=3");
    OK(ctrf_options_add_example, untroubled, "t0w1 t1w1", 9, names, 2);
    RETRY(true, ctrf_options_add_example, options, "t0w1 t1w1", 9, names, 2);

    ctrf_model_t *expected = fit_by_options(ctrf_fit_mle, plain, untroubled);
    ctrf_model_t *model = fit_by_options(ctrf_fit_mle, retried, options);
    assert_true(same_model(model, expected));
    ctrf_model_free(model);
    ctrf_model_free(expected);
    ctrf_corpus_free(retried);
    ctrf_corpus_free(plain);
}

static void a_result_is_empty_after_a_failure_and_can_be_used_again(void **state) {
    (void)state;
    ctrf_model_t *model = quick_model(30, RATED, "");
    ctrf_corpus_t *corpus = planted_corpus(PLANTED_TEST, 5, AS_TEXT);
    ctrf_result_t *expected = infer_with(model, corpus, "");
    ctrf_options_t *options = options_with("detail=full");
    bool struck = true;
    for (long passing = 0; struck; passing++) {
        ctrf_result_t *result;
        OK(ctrf_result_create, &result);
        fail_after(ALLOCATION, passing);
        ctrf_infer(model, corpus, options, result, NULL);
        struck = fault_struck();
        assert_int_equal(ctrf_result_size(result), struck ? 0 : 5);
        OK(ctrf_infer, model, corpus, options, result);
        assert_memory_equal(ctrf_result_predictions(result), ctrf_result_predictions(expected),
                            5 * sizeof(double));
        ctrf_result_free(result);
    }
    ctrf_options_free(options);
    ctrf_result_free(expected);
    ctrf_corpus_free(corpus);
    ctrf_model_free(model);
}

static ctrf_corpus_t *foreign_corpus(void) {
    static const char *const texts[] = {"味道很好，服务周到", "味道太差，服务冷淡 ann@example.org",
                                        "อาหารอร่อย kırık IŞIK", "อาหารแพง ışık"};
    ctrf_corpus_t *corpus = corpus_of_texts(texts, COUNT_OF(texts));
    OK(ctrf_corpus_set_responses, corpus, "rating", 0, (double[]){5, 1, 4, 2}, COUNT_OF(texts));
    return corpus;
}

static void breaking_words_survives_each_failed_allocation(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = foreign_corpus(), *annotated;
    ctrf_options_t *options = options_with("topics=2 max_rounds=1 penalty=1 seed_words=taste:味道");
    ctrf_model_t *expected, *model, *loaded;
    OK(ctrf_fit_mle, corpus, options, &expected);
    void *bytes = saved_bytes(expected);
    long blocks = watch.blocks;
    RETRY(!model && watch.blocks == blocks, ctrf_fit_mle, corpus, options, &model);
    blocks = watch.blocks;
    RETRY(!annotated && watch.blocks == blocks, ctrf_corpus_annotate, corpus, NULL, NULL,
          &annotated);
    ctrf_corpus_free(annotated);
    assert_int_equal(watch.blocks, blocks);
    RETRY(!loaded && watch.blocks == blocks, ctrf_model_load_memory, bytes,
          ctrf_model_saved_size(expected), &loaded);
    assert_true(same_model(model, expected) && same_model(loaded, expected));
    ctrf_model_free(model);
    ctrf_model_free(loaded);
    free(bytes);
    ctrf_model_free(expected);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
}

/* Requests of one to four documents, through one corpus and one result. */
static void serve(const ctrf_model_t *model, const ctrf_options_t *options, ctrf_corpus_t *corpus,
                  ctrf_result_t *result) {
    static const char odd[] =
        "Ünïcode ÉTÉ 😀, &amp; <b>markup</b> \xFF isn't GOOD at 4.5! 味道好 a@b.org";
    for (size_t request = 0; request < 12; request++) {
        ctrf_corpus_clear(corpus);
        OK(add_planted, corpus, PLANTED_TEST + request, request % 4, (int)(request % 3));
        OK(ctrf_corpus_add_text, corpus, odd, sizeof odd - 1);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "price", &(float){2}, 1);
        OK(ctrf_infer, model, corpus, options, result);
    }
}

static void a_warm_workspace_allocates_nothing(void **state) {
    (void)state;
    ctrf_model_t *models[] = {quick_model(40, RATED, ""), quick_model(40, RATED, "preset=paper"),
                              quick_model(40, LABELLED, ""), quick_model(40, AS_TEXT, "")};
    ctrf_options_t *options[] = {NULL, options_with("detail=tokens"), options_with("detail=full")};
    ctrf_corpus_t *corpus = empty_corpus();
    ctrf_result_t *result;
    OK(ctrf_result_create, &result);
    for (int warm = 0; warm < 2; warm++) {
        long before = watch.allocations;
        for (size_t m = 0; m < COUNT_OF(models); m++)
            for (size_t o = 0; o < COUNT_OF(options); o++)
                serve(models[m], options[o], corpus, result);
        assert_int_equal(watch.allocations == before, warm);
    }
    for (size_t m = 0; m < COUNT_OF(models); m++)
        ctrf_model_free(models[m]);
    for (size_t o = 0; o < COUNT_OF(options); o++)
        ctrf_options_free(options[o]);
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_thread_that_cannot_start_changes_no_result),
        cmocka_unit_test(a_whole_walk_frees_all_that_it_took),
        cmocka_unit_test(a_failed_call_changes_neither_corpus_nor_options),
        cmocka_unit_test(a_result_is_empty_after_a_failure_and_can_be_used_again),
        cmocka_unit_test(breaking_words_survives_each_failed_allocation),
        cmocka_unit_test(a_warm_workspace_allocates_nothing),
    };
    return RUN_IN_HOST(tests);
}
