/* Warm starts that add new documents to what a model knows. */
#include "model/results.h"

enum { OLD = 600, NEW = 60 };

/* Frees the corpus. */
static ctrf_model_t *continued(const ctrf_model_t *old, fit_method method, ctrf_corpus_t *corpus,
                               const char *settings) {
    ctrf_model_t *model = fit_by_options(method, corpus, starting_from(old, settings));
    ctrf_corpus_free(corpus);
    return model;
}

static double added_by(const ctrf_model_t *old, ctrf_corpus_t *corpus, const char *settings) {
    ctrf_model_t *model = continued(old, ctrf_fit_mle, corpus, settings);
    double added = ctrf_figures_find(ctrf_model_figures(model), "added_documents", -1);
    ctrf_model_free(model);
    return isnan(added) ? 0 : added;
}

/* How far apart two models put the scores of new reviews, in deviations of the first's scores. */
static double disagreement(const ctrf_model_t *one, const ctrf_model_t *other, int form) {
    enum { DOCUMENTS = 200 };
    ctrf_corpus_t *corpus = planted_corpus(PLANTED_TEST, DOCUMENTS, form);
    ctrf_result_t *first = infer_with(one, corpus, ""), *second = infer_with(other, corpus, "");
    const double *a = ctrf_result_scores(first), *b = ctrf_result_scores(second);
    double gaps = 0, spread = 0;
    for (size_t i = 0, outputs = ctrf_model_output_count(one); i < DOCUMENTS * outputs; i++) {
        gaps += pow(a[i] - b[i], 2);
        spread += pow(a[i] - ctrf_model_intercept(one, i % outputs), 2);
    }
    ctrf_result_free(first);
    ctrf_result_free(second);
    ctrf_corpus_free(corpus);
    return sqrt(gaps / spread);
}

static void new_documents_alone_keep_what_was_known(void **state) {
    (void)state;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        ctrf_model_t *old = fit_recipe(how, OLD, "topics=5 tolerance=0.0001");
        for (size_t count = 1; count <= NEW; count *= NEW) {
            ctrf_model_t *model =
                continued(old, how->method, planted_corpus(OLD, count, how->form), "");
            assert_near(model_figure(model, "documents", -1), (double)(OLD + count), 0);
            assert_same_numbers(old, model);
            if (ctrf_model_output_count(old)) {
                assert_at_most(disagreement(old, model, how->form), count == 1 ? 0.05 : 0.15);
                assert_at_least(test_score(model, how->form), test_score(old, how->form) - 0.02);
            }
            ctrf_model_free(model);
        }
        ctrf_model_free(old);
    }
}

static void appended_documents_give_the_same_model_as_they_do_alone(void **state) {
    (void)state;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        ctrf_model_t *model = fit_recipe(how, OLD, "topics=4");
        for (size_t known = OLD; known < OLD + 2 * NEW; known += NEW) {
            ctrf_model_t *alone =
                continued(model, how->method, planted_corpus(known, NEW, how->form), "");
            ctrf_model_t *whole = continued(model, how->method,
                                            planted_corpus(0, known + NEW, how->form), "threads=3");
            assert_true(same_model(alone, whole));
            ctrf_model_free(whole);
            ctrf_model_free(model);
            model = alone;
        }
        ctrf_model_free(model);
    }
}

static void any_other_change_brings_a_full_fit(void **state) {
    (void)state;
    ctrf_model_t *old = fit_recipe(&(recipe){ctrf_fit_mle, RATED, ""}, OLD, "topics=4");
    assert_near(added_by(old, planted_corpus(0, OLD + NEW, RATED), ""), NEW, 0);
    assert_near(added_by(old, planted_corpus(0, OLD, RATED), ""), 0, 0);
    assert_near(added_by(old, planted_corpus(1, OLD + NEW, RATED), ""), 0, 0);
    assert_near(added_by(old, planted_corpus(0, OLD + OLD / 3, RATED), ""), 0, 0);
    assert_near(added_by(old, planted_corpus(0, OLD + NEW, RATED), "bounded=false"), 0, 0);
    ctrf_corpus_t *corrected = planted_corpus(0, OLD + NEW, RATED);
    OK(ctrf_corpus_set_responses, corrected, "rating", 7, &(double){2.5}, 1);
    assert_near(added_by(old, corrected, ""), 0, 0);

    assert_near(added_by(old, planted_corpus(0, OLD + NEW, RATED), "warm_documents=all"), 0, 0);
    assert_near(added_by(old, planted_corpus(OLD, NEW, RATED), "warm_documents=all"), 0, 0);
    assert_near(added_by(old, planted_corpus(OLD, OLD, RATED), "warm_documents=new"), OLD, 0);
    ctrf_model_free(old);
}

static void what_cannot_be_added_is_refused(void **state) {
    (void)state;
    ctrf_model_t *old = fit_recipe(&(recipe){ctrf_fit_mle, RATED, ""}, OLD, "topics=4");
    ctrf_model_t *margin = fit_recipe(&(recipe){ctrf_fit_maxmargin, RATED, ""}, OLD, "topics=4");
    ctrf_corpus_t *rated = planted_corpus(OLD, NEW, RATED);
    ctrf_corpus_t *aspects = planted_corpus(OLD, NEW, RATED | ASPECT);
    ctrf_corpus_t *unrated = planted_corpus(OLD, NEW, AS_TEXT);
    assert_fit_fails(rated, starting_from(margin, ""), CTRF_ERROR_INPUT, "other method");
    assert_fit_fails(rated, starting_from(old, "bounded=false"), CTRF_ERROR_INPUT, "'bounded'");
    assert_fit_fails(aspects, starting_from(old, ""), CTRF_ERROR_INPUT, "'aspect' is new");
    assert_fit_fails(unrated, starting_from(old, ""), CTRF_ERROR_INPUT, "no response");
    assert_fit_fails(rated, options_with("warm_documents=new"), CTRF_ERROR_ARGUMENT, "start from");
    for (size_t i = 0; i < NEW; i++)
        OK(ctrf_corpus_set_responses, rated, "rating", i, &(double){1 + (double)(i % 10)}, 1);
    assert_fit_fails(rated, starting_from(old, ""), CTRF_ERROR_INPUT, "old range");
    ctrf_corpus_free(rated);
    ctrf_corpus_free(aspects);
    ctrf_corpus_free(unrated);
    ctrf_model_free(old);
    ctrf_model_free(margin);
}

static double predicted(const ctrf_model_t *model, const char *text) {
    ctrf_corpus_t *corpus = corpus_of_texts(&text, 1);
    ctrf_result_t *result = infer_with(model, corpus, "");
    double prediction = ctrf_result_predictions(result)[0];
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    return prediction;
}

static void new_words_and_features_are_learned(void **state) {
    (void)state;
    ctrf_corpus_t *before = planted_corpus(0, OLD, RATED), *after = empty_corpus();
    OK(ctrf_corpus_add_feature, before, CTRF_FEATURE_DOCUMENT, "season", &(float){1}, 1);
    ctrf_model_t *old = fit_with(before, PINNED_TOPICS);
    for (size_t number = OLD; number < OLD + 3 * NEW; number++) {
        review made;
        planted_review(number, &made);
        if (made.topics[made.count - 1] == 2) {
            append_token(&made, "bedbugs", false, 2);
            made.rating = 1;
        }
        OK(add_review, after, &made, RATED);
        OK(ctrf_corpus_add_feature, after, CTRF_FEATURE_DOCUMENT, "age",
           &(float){(float)(number % 50)}, 1);
    }
    ctrf_model_t *model = continued(old, ctrf_fit_mle, after, "");
    ptrdiff_t word = find_word(model, "bedbugs");
    assert_true(word >= 0 && find_feature(model, "age") > 0 && find_feature(model, "season") > 0);
    assert_int_equal(largest_of(ctrf_model_word_probabilities(model) + 4 * word, 4), 2);
    assert_at_most(predicted(model, "t2w0 t2w1 t2w2 bedbugs. t0w3 t0w4."),
                   predicted(model, "t2w0 t2w1 t2w2. t0w3 t0w4.") - 0.5);
    ctrf_model_free(old);
    ctrf_model_free(model);
    ctrf_corpus_free(before);
}

static void a_batch_of_complaints_does_not_sour_the_model(void **state) {
    (void)state;
    static uint32_t order[2 * OLD];
    sort_by_rating(order, COUNT_OF(order));
    ctrf_model_t *old = fit_recipe(&(recipe){ctrf_fit_mle, RATED, ""}, OLD, PINNED_TOPICS);
    ctrf_corpus_t *worst = empty_corpus();
    for (size_t i = 0; ctrf_corpus_size(worst) < NEW; i++)
        OK(add_planted, worst, order[i], order[i] >= OLD, RATED);
    ctrf_model_t *model = continued(old, ctrf_fit_mle, worst, "");
    assert_at_least(test_score(model, RATED), test_score(old, RATED) - 0.02);
    ctrf_model_free(old);
    ctrf_model_free(model);
}

static void many_updates_stay_bounded_and_ask_for_a_full_fit(void **state) {
    (void)state;
    ctrf_model_t *model =
        fit_recipe(&(recipe){ctrf_fit_mle, RATED, "max_bigrams=200"}, OLD, PINNED_TOPICS);
    double score = test_score(model, RATED), size = (double)ctrf_model_saved_size(model);
    for (size_t known = OLD; known < 3 * (size_t)OLD; known += NEW) {
        ctrf_model_t *next = continued(model, ctrf_fit_mle, planted_corpus(known, NEW, RATED), "");
        assert_int_equal(*ctrf_model_warning(next) != 0, known + NEW > 2 * (size_t)OLD);
        ctrf_model_free(model);
        model = next;
    }
    assert_at_least(test_score(model, RATED), score - 0.01);
    size_t sketched = 2 * (size_t)OLD * sizeof(uint64_t);
    assert_at_most((double)(ctrf_model_saved_size(model) - sketched), size + 2000);
    ctrf_model_free(model);
}

/* Each review has a few of many rare words that move its rating, so there is always more to learn.
 */
static ctrf_corpus_t *with_rare_opinions(size_t first, size_t count) {
    enum { OPINIONS = 600, EACH = 6 };
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t number = first; number < first + count; number++) {
        ctrf_random random = ctrf_random_stream(7, number);
        review made;
        planted_review(number, &made);
        for (size_t i = 0; i < EACH; i++) {
            uint32_t opinion = ctrf_random_below(&random, OPINIONS);
            char word[16];
            (void)snprintf(word, sizeof word, "%03ux", opinion);
            append_token(&made, word, false, 0);
            made.rating += ctrf_mix(opinion) % 2 ? 0.3 : -0.3;
        }
        made.rating = fmin(5, fmax(1, round(made.rating + 1)));
        OK(add_review, corpus, &made, RATED);
    }
    return corpus;
}

static void every_batch_improves_the_model(void **state) {
    (void)state;
    enum { BATCH = 400 };
    ctrf_corpus_t *test = with_rare_opinions(PLANTED_TEST, 1000);
    ctrf_corpus_t *first = with_rare_opinions(0, BATCH),
                  *all = with_rare_opinions(0, (size_t)6 * BATCH);
    ctrf_model_t *model = fit_with(first, PINNED_TOPICS), *whole = fit_with(all, PINNED_TOPICS);
    double start = evaluated(model, test, "r2", 0), score = start;
    for (size_t night = 1; night < 6; night++) {
        ctrf_model_t *next =
            continued(model, ctrf_fit_mle, with_rare_opinions(night * BATCH, BATCH), "");
        double before = score;
        score = evaluated(next, test, "r2", 0);
        assert_at_least(score, before);
        ctrf_model_free(model);
        model = next;
    }
    double share = (score - start) / (evaluated(whole, test, "r2", 0) - start);
    print_message("the updates gain %.2f of what one fit gains\n", share);
    assert_at_least(share, 1.0 / 3);
    ctrf_model_free(model);
    ctrf_model_free(whole);
    ctrf_corpus_free(test);
    ctrf_corpus_free(first);
    ctrf_corpus_free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_documents_alone_keep_what_was_known),
        cmocka_unit_test(appended_documents_give_the_same_model_as_they_do_alone),
        cmocka_unit_test(any_other_change_brings_a_full_fit),
        cmocka_unit_test(what_cannot_be_added_is_refused),
        cmocka_unit_test(new_words_and_features_are_learned),
        cmocka_unit_test(a_batch_of_complaints_does_not_sour_the_model),
        cmocka_unit_test(every_batch_improves_the_model),
        cmocka_unit_test(many_updates_stay_bounded_and_ask_for_a_full_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
