/* What fits predict on planted reviews, and what they say of their own accuracy. */
#include "model/results.h"

static const fit_method METHODS[] = {ctrf_fit_mle, ctrf_fit_maxmargin};

static void check_both_methods(int form, const char *settings, double least, double most) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        ctrf_model_t *model = fit_recipe(&(recipe){METHODS[i], form, settings}, 600, "topics=6");
        double score = test_score(model, form);
        double claimed = form & LABELLED ? model_figure(model, "heldout_accuracy", -1)
                                         : model_figure(model, "heldout_r2", 0);
        print_message("method %zu, form %d, %s: %.3f, held out %.3f\n", i, form, settings, score,
                      claimed);
        assert_between(score, least, most);
        assert_near(claimed, score,
                    0.03 + 1.5 / sqrt(model_figure(model, "heldout_documents", -1)));
        assert_string_equal(ctrf_model_warning(model), "");
        assert_int_equal(ctrf_model_stop_reason(model), CTRF_STOP_CONVERGED);
        ctrf_model_free(model);
    }
}

/* Topic shares alone give about 0.6, and the noise keeps an honest fit under 0.95. */
static void the_default_model_reads_topics_and_opinions(void **state) {
    (void)state;
    check_both_methods(RATED, "", 0.66, 0.95);
    check_both_methods(RATED | AS_TOKENS, "", 0.66, 0.95);
    check_both_methods(RATED | AS_COUNTS, "", 0.66, 0.95);
    check_both_methods(RATED, "word_weights=false", 0.55, 0.95);
    check_both_methods(RATED, "log_response=true bounded=false", 0.66, 0.95);
}

static void the_papers_model_reads_topic_shares(void **state) {
    (void)state;
    check_both_methods(RATED, "preset=paper", 0.5, 0.95);
    check_both_methods(RATED | AS_COUNTS, "preset=paper", 0.5, 0.95);
}

static void classes_are_predicted(void **state) {
    (void)state;
    check_both_methods(LABELLED, "", 0.6, 0.9);
    check_both_methods(LABELLED, "preset=paper", 0.5, 0.9);
}

static void class_probabilities_are_honest(void **state) {
    (void)state;
    enum { DOCUMENTS = 1000, CLASSES = 3 };
    static const char *const sorted[CLASSES] = {"high", "low", "middle"};
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, DOCUMENTS, LABELLED);
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        ctrf_model_t *model = fit_recipe(&(recipe){METHODS[i], LABELLED, ""}, 600, "topics=4");
        assert_int_equal(ctrf_model_task(model), CTRF_TASK_CLASSES);
        assert_int_equal(ctrf_model_output_count(model), CLASSES);
        for (size_t c = 0; c < CLASSES; c++)
            assert_string_equal(ctrf_model_output_name(model, c), sorted[c]);
        ctrf_result_t *result = infer_with(model, test, "");
        assert_null(ctrf_result_intervals(result));
        double confidence = 0;
        for (size_t d = 0; d < DOCUMENTS; d++) {
            const double *p = ctrf_result_predictions(result) + d * CLASSES;
            const double *scores = ctrf_result_scores(result) + d * CLASSES;
            double total = exp(scores[0]) + exp(scores[1]) + exp(scores[2]);
            for (size_t c = 0; c < CLASSES; c++) {
                assert_near(p[c], exp(scores[c]) / total, 1e-9);
                assert_at_most(p[c], p[ctrf_result_classes(result)[d]]);
            }
            confidence += p[ctrf_result_classes(result)[d]] / DOCUMENTS;
        }
        assert_near(confidence, evaluated(model, test, "accuracy", -1), 0.08);
        ctrf_result_free(result);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(test);
}

static void several_responses_with_gaps(void **state) {
    (void)state;
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, 300, RATED | ASPECT);
    for (size_t i = 0; i < 2 * COUNT_OF(METHODS); i++) {
        recipe how = {METHODS[i % 2], RATED | ASPECT, i < 2 ? "" : "preset=paper"};
        ctrf_model_t *model = fit_recipe(&how, 500, "topics=6");
        assert_int_equal(ctrf_model_output_count(model), 2);
        assert_string_equal(ctrf_model_output_name(model, 1), "aspect");
        assert_at_least(evaluated(model, test, "r2", 0), i < 2 ? 0.66 : 0.5);
        assert_at_least(evaluated(model, test, "r2", 1), 0.8);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(test);
}

/* Each review takes the rating or label of an unrelated one. */
static ctrf_corpus_t *shuffled_corpus(size_t first, size_t count, int form) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t number = first; number < first + count; number++) {
        review made, stranger;
        planted_review(number, &made);
        planted_review(number + PLANTED_TEST / 2, &stranger);
        made.rating = stranger.rating;
        OK(add_review, corpus, &made, form);
    }
    return corpus;
}

static void shuffled_ratings_give_nothing_and_a_warning(void **state) {
    (void)state;
    enum { DOCUMENTS = 600 };
    size_t supervised = 0, warned = 0;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        if (!(how->form & (RATED | LABELLED)))
            continue;
        char settings[128];
        snprintf(settings, sizeof settings, "%s topics=5", how->settings);
        ctrf_corpus_t *train = shuffled_corpus(supervised++ * DOCUMENTS, DOCUMENTS, how->form);
        ctrf_model_t *model = fit_by(how->method, train, settings);
        ctrf_corpus_t *test = shuffled_corpus(PLANTED_TEST, 500, how->form);
        double held_out = model_figure(model, "heldout_documents", -1);
        if (how->form & LABELLED) {
            assert_near(model_figure(model, "heldout_accuracy", -1), 0.36, 1.7 / sqrt(held_out));
        } else {
            assert_near(model_figure(model, "heldout_r2", 0), 0, 15 / held_out);
            assert_between(evaluated(model, test, "r2", 0), -0.1, 0.03);
        }
        warned += strstr(ctrf_model_warning(model), "learned nothing") != NULL;
        ctrf_model_free(model);
        ctrf_corpus_free(train);
        ctrf_corpus_free(test);
    }
    /* The warning rests on a test of significance, which chance passes now and then. */
    assert_in_range(warned, supervised - 1, supervised);
}

static void predictions_stay_within_the_training_range(void **state) {
    (void)state;
    static const char *const texts[] = {
        "superb superb superb t3w0 t3w1 superb. t3w2 superb! superb superb t3w3 superb",
        "dreadful dreadful t0w0 t0w1 dreadful. t0w2 dreadful! dreadful dreadful t0w3"};
    double low = INFINITY, high = -INFINITY;
    for (size_t number = 0; number < 300; number++) {
        review made;
        planted_review(number, &made);
        low = fmin(low, made.rating);
        high = fmax(high, made.rating);
    }
    ctrf_corpus_t *test = corpus_of_texts(texts, COUNT_OF(texts));
    for (size_t i = 0; i < 2 * COUNT_OF(METHODS); i++) {
        recipe how = {METHODS[i % 2], RATED, i < 2 ? "" : "log_response=true"};
        ctrf_model_t *model = fit_recipe(&how, 300, "topics=4");
        ctrf_result_t *result = infer_with(model, test, "interval=0.99");
        assert_between(ctrf_result_predictions(result)[0], 3.3, high);
        assert_between(ctrf_result_predictions(result)[1], low, 2.7);
        for (size_t end = 0; end < 2 * COUNT_OF(texts); end++)
            assert_between(ctrf_result_intervals(result)[end], low, high);
        double previous = low;
        for (int step = -30; step <= 30; step++) {
            double response = ctrf_model_link(model, 0, sinh(step / 3.0));
            assert_between(response, previous - 1e-9, high);
            previous = response;
        }
        ctrf_result_free(result);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(test);
}

static double coverage_of(const ctrf_model_t *model, const ctrf_corpus_t *test, const char *level) {
    ctrf_result_t *result = infer_with(model, test, level);
    size_t documents = ctrf_corpus_size(test), outputs = ctrf_model_output_count(model);
    double covered = 0;
    for (size_t d = 0; d < documents; d++) {
        review made;
        planted_review(PLANTED_TEST + d, &made);
        const double *ends = ctrf_result_intervals(result) + 2 * d * outputs;
        assert_between(ctrf_result_predictions(result)[d * outputs], ends[0], ends[1]);
        covered += ends[0] <= made.rating && made.rating <= ends[1];
    }
    ctrf_result_free(result);
    return covered / (double)documents;
}

static void intervals_cover_their_share(void **state) {
    (void)state;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        if (!(how->form & RATED))
            continue;
        ctrf_model_t *model = fit_recipe(how, 1500, "topics=4 max_rounds=10");
        ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, 1000, how->form);
        assert_near(coverage_of(model, test, ""), 0.9, 0.06);
        assert_near(coverage_of(model, test, "interval=0.5"), 0.5, 0.1);
        ctrf_corpus_free(test);
        ctrf_model_free(model);
    }
}

/* Years, say, or prices in millionths. */
static void the_units_of_a_response_do_not_matter(void **state) {
    (void)state;
    static const double scales[] = {1, 1e-6, 1e9}, origins[] = {0, 2000, -1e12};
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, 1, AS_TEXT);
    double first = 0;
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        ctrf_corpus_t *train = empty_corpus();
        for (size_t number = 0; number < 200; number++) {
            review made;
            planted_review(number, &made);
            made.rating = origins[i] + scales[i] * made.rating;
            OK(add_review, train, &made, RATED);
        }
        ctrf_model_t *model = fit_with(train, "topics=4");
        ctrf_result_t *result = infer_with(model, test, "");
        double rating = (*ctrf_result_predictions(result) - origins[i]) / scales[i];
        first = i ? first : rating;
        assert_near(rating, first, 0.02);
        ctrf_result_free(result);
        ctrf_model_free(model);
        ctrf_corpus_free(train);
    }
    ctrf_corpus_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_model_reads_topics_and_opinions),
        cmocka_unit_test(the_papers_model_reads_topic_shares),
        cmocka_unit_test(classes_are_predicted),
        cmocka_unit_test(class_probabilities_are_honest),
        cmocka_unit_test(several_responses_with_gaps),
        cmocka_unit_test(shuffled_ratings_give_nothing_and_a_warning),
        cmocka_unit_test(predictions_stay_within_the_training_range),
        cmocka_unit_test(intervals_cover_their_share),
        cmocka_unit_test(the_units_of_a_response_do_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
