/* The paper's supervision: during EM the response tilts each document's posterior, so that topics
 * come to differ in what predicts it. */
#include "support/planted.h"

enum { TRAINING = 600, TESTED = 300 };

/* A review is about one of two subjects, which is all that unsupervised topics see. Its rating
 * follows a few opinion words, which occur with both subjects alike. */
static ctrf_corpus_t *opinions_across_subjects(size_t first, size_t count, bool classes) {
    enum { WORDS = 24, OPINIONS = 7, SPELLINGS = 12, PRAISE = 2, BLAME = 3 };
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = 0; d < count; d++) {
        ctrf_random random = ctrf_random_stream(11, first + d);
        review made = {0};
        int subject = (int)ctrf_random_below(&random, 2);
        for (size_t n = 0; n < WORDS; n++)
            append_planted_word(&made, subject, ctrf_random_below(&random, PLANTED_WORDS), true);
        double praised = 0;
        for (size_t n = 0; n < OPINIONS; n++) {
            bool praises = ctrf_random_below(&random, 2);
            append_planted_word(&made, praises ? PRAISE : BLAME,
                                ctrf_random_below(&random, SPELLINGS), true);
            praised += praises;
        }
        OK(add_review, corpus, &made, AS_TOKENS);
        if (classes)
            OK(ctrf_corpus_set_label, corpus, d, 2 * praised > OPINIONS ? "good" : "bad");
        else
            OK(set_newest_response, corpus, "rating", praised);
    }
    return corpus;
}

/* The readout sees only topic shares, and the start does not see the response. Praise and blame
 * have the same contexts and start in one topic, so the tilt needs spare topics to part them. */
static double score(fit_method method, bool classes, const char *feedback) {
    char settings[100];
    (void)snprintf(settings, sizeof settings, "preset=paper topics=8 start=contexts feedback=%s",
                   feedback);
    ctrf_corpus_t *training = opinions_across_subjects(0, TRAINING, classes);
    ctrf_corpus_t *tested = opinions_across_subjects(PLANTED_TEST, TESTED, classes);
    ctrf_model_t *model = fit_by(method, training, settings);
    double value = evaluated(model, tested, classes ? "accuracy" : "r2", classes ? -1 : 0);
    print_message("feedback %s: %.3f\n", feedback, value);
    ctrf_model_free(model);
    ctrf_corpus_free(training);
    ctrf_corpus_free(tested);
    return value;
}

/* A feedback of almost 0 stops EM by the same rule as 1 does, and so isolates the tilt. */
static void check_gain(fit_method method, bool classes, double least) {
    assert_at_least(score(method, classes, "1") - score(method, classes, "0.000001"), least);
}

static void the_likelihood_of_ratings_shapes_the_topics(void **state) {
    (void)state;
    check_gain(ctrf_fit_mle, false, 0.3);
}

static void the_margin_of_ratings_shapes_the_topics(void **state) {
    (void)state;
    check_gain(ctrf_fit_maxmargin, false, 0.3);
}

static void the_likelihood_of_classes_shapes_the_topics(void **state) {
    (void)state;
    check_gain(ctrf_fit_mle, true, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_likelihood_of_ratings_shapes_the_topics),
        cmocka_unit_test(the_margin_of_ratings_shapes_the_topics),
        cmocka_unit_test(the_likelihood_of_classes_shapes_the_topics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
