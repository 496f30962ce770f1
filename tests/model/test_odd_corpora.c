/* Training sets at the edges: tiny, lopsided, thinly labelled, or of very unequal documents. */
#include "model/results.h"

static void assert_sane(const ctrf_model_t *model, const ctrf_corpus_t *test) {
    ctrf_result_t *result = infer_with(model, test, "");
    size_t outputs = ctrf_model_output_count(model);
    for (size_t d = 0; d < ctrf_corpus_size(test); d++) {
        assert_int_equal(ctrf_result_statuses(result)[d], CTRF_OK);
        if (outputs)
            assert_between(ctrf_result_predictions(result)[d * outputs], 0,
                           ctrf_model_task(model) == CTRF_TASK_CLASSES ? 1 : 6);
    }
    ctrf_result_free(result);
}

static void a_handful_of_documents_gives_a_sane_model(void **state) {
    (void)state;
    static const size_t sizes[] = {5, 12, 39, 41};
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, 20, AS_TEXT);
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            ctrf_model_t *model = fit_recipe(how, sizes[i], i % 2 ? "topics=1" : "max_rounds=10");
            assert_sane(model, test);
            ctrf_model_free(model);
        }
    }
    ctrf_corpus_free(test);
}

static void unrated_and_empty_documents_do_no_harm(void **state) {
    (void)state;
    for (size_t paper = 0; paper < 2; paper++) {
        const char *settings = paper ? PINNED_TOPICS " preset=paper" : PINNED_TOPICS;
        ctrf_corpus_t *corpus = planted_corpus(0, 300, RATED);
        ctrf_model_t *clean = fit_with(corpus, settings);
        OK(add_planted, corpus, 300, 2000, AS_TEXT);
        for (size_t i = 0; i < 50; i++) {
            OK(ctrf_corpus_add_text, corpus, "", 0);
            OK(set_newest_response, corpus, "rating", 2.5 + (double)(i % 2));
        }
        ctrf_model_t *model = fit_with(corpus, settings);
        /* The paper's readout has no word weights, and feedback cannot move a named topic's words.
         */
        assert_at_least(test_score(model, AS_TEXT),
                        test_score(clean, AS_TEXT) - (paper ? 0.12 : 0.08));
        ctrf_model_free(clean);
        ctrf_model_free(model);
        ctrf_corpus_free(corpus);
    }
}

/* One review in twenty is "rare", and says so in a word of its own. */
static ctrf_corpus_t *lopsided_corpus(size_t first, size_t count) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = 0; d < count; d++) {
        review made;
        planted_review(first + d, &made);
        if (d % 20 == 0)
            append_token(&made, "bedbugs", true, 0);
        OK(add_review, corpus, &made, AS_TEXT);
        OK(ctrf_corpus_set_label, corpus, d, d % 20 ? "common" : "rare");
    }
    return corpus;
}

static void a_rare_class_is_found(void **state) {
    (void)state;
    ctrf_corpus_t *train = lopsided_corpus(0, 600), *test = lopsided_corpus(PLANTED_TEST, 400);
    for (size_t margin = 0; margin < 2; margin++) {
        ctrf_model_t *model = fit_by(margin ? ctrf_fit_maxmargin : ctrf_fit_mle, train, "topics=4");
        assert_at_least(evaluated(model, test, "accuracy", -1), 0.99);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

/* Classes that the words say nothing about, nine to one. */
static void without_evidence_probabilities_are_the_shares_of_the_classes(void **state) {
    (void)state;
    ctrf_corpus_t *train = planted_corpus(0, 600, AS_TEXT);
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, 100, AS_TEXT);
    for (size_t d = 0; d < ctrf_corpus_size(train); d++)
        OK(ctrf_corpus_set_label, train, d, d % 10 ? "common" : "rare");
    for (size_t i = 0; i < 4; i++) {
        ctrf_model_t *model = fit_by(i % 2 ? ctrf_fit_maxmargin : ctrf_fit_mle, train,
                                     i < 2 ? "topics=4" : "topics=4 preset=paper");
        ctrf_result_t *result = infer_with(model, test, "");
        double rare = 0;
        for (size_t d = 0; d < ctrf_corpus_size(test); d++)
            rare += ctrf_result_predictions(result)[2 * d + 1] / (double)ctrf_corpus_size(test);
        assert_near(rare, 0.1, 0.06);
        assert_contains(ctrf_model_warning(model), "learned nothing");
        ctrf_result_free(result);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

/* One sentence of `count` words, the first quarter from topic 1 and the rest from topic 2. */
static void add_long_sentence(ctrf_corpus_t *corpus, size_t count) {
    enum { WIDEST = 8 };
    char *text = zeroed(count, WIDEST);
    size_t length = 0;
    for (size_t n = 0; n < count; n++)
        length += (size_t)snprintf(text + length, WIDEST, "t%dw%zu ", n < count / 4 ? 1 : 2,
                                   n * 7 % PLANTED_WORDS);
    OK(ctrf_corpus_add_text, corpus, text, length);
    free(text);
}

static void a_very_long_sentence_keeps_its_accuracy(void **state) {
    (void)state;
    ctrf_corpus_t *train = planted_corpus(0, 400, RATED), *test = empty_corpus();
    add_long_sentence(test, 100000);
    for (size_t paper = 0; paper < 2; paper++) {
        ctrf_model_t *model =
            fit_with(train, paper ? PINNED_TOPICS " preset=paper" : PINNED_TOPICS);
        ctrf_result_t *result = infer_with(model, test, "");
        assert_near(ctrf_result_topics(result)[1], 0.25, 0.03);
        assert_near(ctrf_result_topics(result)[2], 0.75, 0.03);
        assert_sane(model, test);
        ctrf_result_free(result);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

/* It has as many words as the rest together. */
static void one_huge_document_does_not_spoil_the_fit(void **state) {
    (void)state;
    ctrf_corpus_t *train = planted_corpus(0, 500, RATED);
    add_long_sentence(train, 20000);
    OK(set_newest_response, train, "rating", 3.2);
    for (size_t paper = 0; paper < 2; paper++) {
        ctrf_model_t *model =
            fit_with(train, paper ? PINNED_TOPICS " preset=paper" : PINNED_TOPICS);
        size_t matches[PLANTED_TOPICS];
        assert_at_least(match_planted_topics(model, matches), 0.9);
        assert_at_least(test_score(model, AS_TEXT), paper ? 0.5 : 0.66);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(train);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handful_of_documents_gives_a_sane_model),
        cmocka_unit_test(unrated_and_empty_documents_do_no_harm),
        cmocka_unit_test(a_rare_class_is_found),
        cmocka_unit_test(without_evidence_probabilities_are_the_shares_of_the_classes),
        cmocka_unit_test(a_very_long_sentence_keeps_its_accuracy),
        cmocka_unit_test(one_huge_document_does_not_spoil_the_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
