/* Weights of documents and of classes. */
#include "model/results.h"

enum { DOCUMENTS = 600 };

static void weigh_newest(ctrf_corpus_t *corpus, double weight) {
    OK(ctrf_corpus_set_weights, corpus, ctrf_corpus_size(corpus) - 1, &weight, 1);
}

/* Every second review has its rating turned upside down, and the weight `wrong`. */
static ctrf_corpus_t *half_wrong(int form, double right, double wrong) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = 0; d < DOCUMENTS; d++) {
        review made;
        planted_review(d, &made);
        made.rating = d % 2 ? 6 - made.rating : made.rating;
        OK(add_review, corpus, &made, form);
        weigh_newest(corpus, d % 2 ? wrong : right);
    }
    return corpus;
}

/* Frees the corpus. */
static double score_of(const recipe *how, ctrf_corpus_t *corpus) {
    char settings[200];
    (void)snprintf(settings, sizeof settings, "%s %s", how->settings, PINNED_TOPICS);
    ctrf_model_t *model = fit_by(how->method, corpus, settings);
    double score = test_score(model, how->form);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
    return score;
}

static void light_documents_hardly_count(void **state) {
    (void)state;
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        if (!(how->form & (RATED | LABELLED)))
            continue;
        double without = score_of(how, half_wrong(how->form, 1, 0));
        double light = score_of(how, half_wrong(how->form, 1, 0.001));
        print_message("%s: %.3f, and %.3f without them\n", how->settings, light, without);
        assert_at_least(light, without - 0.06);
    }
}

static void only_ratios_matter_and_zero_leaves_a_document_out(void **state) {
    (void)state;
    const recipe how = {ctrf_fit_mle, RATED, ""};
    assert_near(score_of(&how, half_wrong(RATED, 1, 0.25)),
                score_of(&how, half_wrong(RATED, 1024, 256)), 0);
    ctrf_corpus_t *right = empty_corpus();
    for (size_t d = 0; d < DOCUMENTS; d += 2)
        OK(add_planted, right, d, 1, RATED);
    assert_near(score_of(&how, half_wrong(RATED, 1, 0)), score_of(&how, right), 0);
}

static void bad_weights_are_refused(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = half_wrong(RATED, 0, 0);
    static const double BAD[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        ctrf_error_t error;
        assert_int_equal(ctrf_corpus_set_weights(corpus, 4, (double[]){1, BAD[i]}, 2, &error),
                         CTRF_ERROR_INPUT);
        assert_contains(error.message, "document 5");
    }
    assert_fit_fails(corpus, options_with(""), CTRF_ERROR_INPUT, "weight is zero");
    ctrf_corpus_free(corpus);
}

/* One review in twelve is "rare", and those with low ratings more often. */
static ctrf_corpus_t *with_a_rare_class(size_t first) {
    ctrf_corpus_t *corpus = planted_corpus(first, DOCUMENTS, AS_TEXT);
    for (size_t d = 0; d < DOCUMENTS; d++) {
        review made;
        planted_review(first + d, &made);
        OK(ctrf_corpus_set_label, corpus, d, made.rating < 2.6 && d % 3 == 0 ? "rare" : "usual");
    }
    return corpus;
}

static void balanced_classes_find_the_rare_one(void **state) {
    (void)state;
    ctrf_corpus_t *training = with_a_rare_class(0), *test = with_a_rare_class(PLANTED_TEST);
    for (size_t margin = 0; margin < 2; margin++) {
        fit_method method = margin ? ctrf_fit_maxmargin : ctrf_fit_mle;
        ctrf_model_t *plain = fit_by(method, training, "topics=4");
        ctrf_model_t *balanced = fit_by(method, training, "topics=4 class_weights=balanced");
        double found = evaluated(balanced, test, "balanced_accuracy", -1);
        assert_at_least(found, evaluated(plain, test, "balanced_accuracy", -1) + 0.15);
        assert_near(model_figure(balanced, "heldout_accuracy", -1), found, 0.1);
        ctrf_model_free(plain);
        ctrf_model_free(balanced);
    }
    ctrf_corpus_free(training);
    ctrf_corpus_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_documents_hardly_count),
        cmocka_unit_test(only_ratios_matter_and_zero_leaves_a_document_out),
        cmocka_unit_test(bad_weights_are_refused),
        cmocka_unit_test(balanced_classes_find_the_rare_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
