/* Fits that start from a model or from a checkpoint. */
#include "model/results.h"

#include <unistd.h>

static void topics_keep_their_numbers_whatever_the_seed(void **state) {
    (void)state;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        ctrf_model_t *old = fit_recipe(how, 400, "topics=5 tolerance=0.0001");
        ctrf_corpus_t *more = planted_corpus(0, 440, how->form);
        ctrf_model_t *model =
            fit_by_options(how->method, more, starting_from(old, "seed=9 warm_documents=all"));
        assert_same_numbers(old, model);
        assert_string_equal(ctrf_model_option(model, "preset"), ctrf_model_option(old, "preset"));
        if (ctrf_model_output_count(old))
            assert_at_least(test_score(model, how->form), test_score(old, how->form) - 0.08);
        ctrf_model_free(old);
        ctrf_model_free(model);
        ctrf_corpus_free(more);
    }
}

/* Sentences of topic 2 now end with a new word, and reviews have a feature that sorts first. */
static ctrf_corpus_t *changed_reviews(bool changed) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t number = 0; number < 400; number++) {
        review made;
        planted_review(number + 100 * (size_t)changed, &made);
        if (changed && made.topics[made.count - 1] == 2)
            append_token(&made, "jacuzzi", false, 2);
        OK(add_review, corpus, &made, RATED);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "season",
           &(float){(float)made.shares[0]}, 1);
        if (changed)
            OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "age",
               &(float){(float)(number % 50)}, 1);
    }
    return corpus;
}

static void words_and_features_are_matched_by_name(void **state) {
    (void)state;
    ctrf_corpus_t *before = changed_reviews(false), *after = changed_reviews(true);
    ctrf_model_t *old = fit_with(before, "topics=4 seed_words=spa:t2w0,t2w1;rooms:t0w0,t0w1");
    /* Too few rounds to learn anything afresh. */
    ctrf_model_t *model =
        fit_by_options(ctrf_fit_mle, after, starting_from(old, "max_rounds=2 warm_documents=all"));
    assert_same_numbers(old, model);
    assert_string_equal(ctrf_model_topic_name(model, 0), "spa");

    ptrdiff_t word = find_word(model, "jacuzzi");
    assert_true(word >= 0 && find_word(old, "jacuzzi") < 0);
    assert_int_equal(largest_of(ctrf_model_word_probabilities(model) + 4 * word, 4), 0);
    assert_true(find_feature(model, "age") >= 0 && find_feature(old, "age") < 0);
    const float *was = ctrf_model_feature_mean(old, (size_t)find_feature(old, "season"));
    const float *is = ctrf_model_feature_mean(model, (size_t)find_feature(model, "season"));
    assert_at_least(was[1] - was[0], 0.3);
    assert_at_least(is[1] - is[0], 0.8 * (was[1] - was[0]));
    ctrf_model_free(old);
    ctrf_model_free(model);
    ctrf_corpus_free(before);
    ctrf_corpus_free(after);
}

static void the_number_of_topics_cannot_change(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, 100, RATED);
    ctrf_model_t *old = fit_with(corpus, "topics=3 max_rounds=1");
    assert_fit_fails(corpus, starting_from(old, "topics=4"), CTRF_ERROR_ARGUMENT, "3 topics");
    ctrf_model_t *model = fit_by_options(ctrf_fit_mle, corpus, starting_from(old, "topics=auto"));
    assert_int_equal(ctrf_model_topic_count(model), 3);
    ctrf_model_free(old);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

/* Stands in for a kill. */
static int32_t cancel_after_checkpoint(void *path, const char *stage, double fraction) {
    (void)stage;
    (void)fraction;
    return access(path, F_OK) == 0;
}

static ctrf_model_t *interrupted_fit(const ctrf_corpus_t *corpus, const char *settings) {
    char directory[] = "/tmp/ctrf-test-XXXXXX", path[64];
    assert_non_null(mkdtemp(directory));
    snprintf(path, sizeof path, "%s/checkpoint", directory);
    ctrf_options_t *options = options_with(settings);
    OK(ctrf_options_set, options, "checkpoint", path);
    OK(ctrf_options_set, options, "checkpoint_seconds", "0");
    OK(ctrf_options_set_progress, options, cancel_after_checkpoint, path);
    ctrf_model_t *finished, *checkpoint;
    /* Reports are spaced in time, so a fast machine may finish first. */
    ctrf_status_t status = ctrf_fit_mle(corpus, options, &finished, NULL);
    assert_true(status == CTRF_ERROR_CANCELLED || status == CTRF_OK);
    OK(ctrf_model_load, path, &checkpoint);
    assert_int_equal(unlink(path) | rmdir(directory), 0);
    ctrf_model_free(finished);
    ctrf_options_free(options);
    return checkpoint;
}

static void a_checkpoint_resumes_its_fit(void **state) {
    (void)state;
    static const char *const settings[] = {PINNED_TOPICS,
                                           "topics=4 preset=paper log_response=true"};
    ctrf_corpus_t *corpus = planted_corpus(0, 1000, RATED);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        ctrf_model_t *whole = fit_with(corpus, settings[i]);
        ctrf_model_t *checkpoint = interrupted_fit(corpus, settings[i]);
        assert_int_equal(ctrf_model_stop_reason(checkpoint), CTRF_STOP_CHECKPOINT);
        ctrf_model_t *model = fit_by_options(ctrf_fit_mle, corpus, starting_from(checkpoint, ""));
        assert_int_equal(ctrf_model_stop_reason(model), CTRF_STOP_CONVERGED);
        assert_between(model_figure(checkpoint, "rounds", -1), 1,
                       model_figure(model, "rounds", -1) - 1);
        assert_string_equal(ctrf_model_option(model, "log_response"), i ? "true" : "false");
        assert_same_numbers(whole, model);
        assert_near(test_score(model, AS_TEXT), test_score(whole, AS_TEXT), 0.04);
        ctrf_model_free(whole);
        ctrf_model_free(checkpoint);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(corpus);
}

/* The rounds that a fit takes over from a copy of `checkpoint` at its path, or NaN. */
static double resumed_by(const ctrf_model_t *checkpoint, fit_method method,
                         const ctrf_corpus_t *corpus, ctrf_options_t *options) {
    char directory[] = "/tmp/ctrf-test-XXXXXX", path[64];
    assert_non_null(mkdtemp(directory));
    snprintf(path, sizeof path, "%s/checkpoint", directory);
    OK(ctrf_model_save, checkpoint, path);
    OK(ctrf_options_set, options, "checkpoint", path);
    ctrf_model_t *model = fit_by_options(method, corpus, options);
    assert_int_equal(unlink(path) | rmdir(directory), 0);
    double rounds = ctrf_figures_find(ctrf_model_figures(model), "resumed_rounds", -1);
    ctrf_model_free(model);
    return rounds;
}

static void a_checkpoint_resumes_no_other_fit(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, 300, RATED), *other = planted_corpus(1, 300, RATED);
    ctrf_model_t *checkpoint = interrupted_fit(corpus, "topics=4");
    ctrf_model_t *start = fit_with(corpus, "topics=4");
    assert_near(resumed_by(checkpoint, ctrf_fit_mle, corpus, options_with("topics=4")),
                model_figure(checkpoint, "rounds", -1), 0);
    assert_true(isnan(resumed_by(checkpoint, ctrf_fit_mle, other, options_with("topics=4"))));
    assert_true(isnan(resumed_by(checkpoint, ctrf_fit_mle, corpus, options_with("topics=3"))));
    assert_true(isnan(resumed_by(checkpoint, ctrf_fit_mle, corpus, starting_from(start, ""))));
    assert_true(
        isnan(resumed_by(checkpoint, ctrf_fit_maxmargin, corpus, options_with("topics=4"))));
    assert_fit_fails(other, starting_from(checkpoint, ""), CTRF_ERROR_ARGUMENT, "another fit");
    ctrf_model_free(checkpoint);
    ctrf_model_free(start);
    ctrf_corpus_free(corpus);
    ctrf_corpus_free(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(topics_keep_their_numbers_whatever_the_seed),
        cmocka_unit_test(words_and_features_are_matched_by_name),
        cmocka_unit_test(the_number_of_topics_cannot_change),
        cmocka_unit_test(a_checkpoint_resumes_its_fit),
        cmocka_unit_test(a_checkpoint_resumes_no_other_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
