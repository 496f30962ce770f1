/* Responses and classes that few documents have. */
#include "support/planted.h"

enum { TRAIN = 1500, TEST = 3000 };

/* One review in 25 speaks of a refund, and this share of those is flagged. */
static ctrf_corpus_t *flagged(size_t first, size_t count, double share, bool as_class,
                              double *rate) {
    ctrf_corpus_t *corpus = empty_corpus();
    *rate = 0;
    for (size_t number = first; number < first + count; number++) {
        review made;
        planted_review(number, &made);
        ctrf_random random = ctrf_random_stream(7, number);
        bool refund = ctrf_random_below(&random, 25) == 0;
        bool flag = refund && ctrf_random_uniform(&random) < share;
        if (refund)
            append_token(&made, "refund", true, 0);
        OK(add_review, corpus, &made, AS_TEXT);
        if (as_class)
            OK(ctrf_corpus_set_label, corpus, number - first, flag ? "yes" : "no");
        else
            OK(set_newest_response, corpus, "flag", flag);
        *rate += flag / (double)count;
    }
    return corpus;
}

static void a_rare_flag_is_predicted_at_its_true_rate(void **state) {
    (void)state;
    double rate, mean = 0, unused;
    ctrf_corpus_t *train = flagged(0, TRAIN, 0.6, false, &rate);
    ctrf_corpus_t *test = flagged(PLANTED_TEST, TEST, 0.6, false, &unused);
    ctrf_model_t *model = fit_with(train, "topics=4");
    ctrf_result_t *result = infer_with(model, test, "");
    for (size_t d = 0; d < TEST; d++)
        mean += ctrf_result_predictions(result)[d] / TEST;
    assert_near(mean, rate, 0.25 * rate);
    assert_string_equal(ctrf_model_warning(model), "");
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

/* The class is never the likelier one, so accuracy is that of the trivial predictor. */
static void a_classifier_that_only_ranks_a_rare_class_has_learned_something(void **state) {
    (void)state;
    double rate;
    ctrf_corpus_t *train = flagged(0, TRAIN, 0.4, true, &rate);
    ctrf_model_t *model = fit_with(train, "topics=4");
    assert_near(ctrf_figures_find(ctrf_model_figures(model), "heldout_accuracy", -1), 1 - rate,
                0.005);
    assert_string_equal(ctrf_model_warning(model), "");
    ctrf_model_free(model);
    ctrf_corpus_free(train);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rare_flag_is_predicted_at_its_true_rate),
        cmocka_unit_test(a_classifier_that_only_ranks_a_rare_class_has_learned_something)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
