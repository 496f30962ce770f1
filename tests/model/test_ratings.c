/* Ratings that are not what they seem. */
#include "model/results.h"

enum { DOCUMENTS = 600 };
static const char QUICK[] = "topics=4 max_rounds=2";

/* Whole stars from 1 to 5, all of them common. */
static double stars_of(const review *made) {
    return fmin(5, fmax(1, round(3 + 2 * (made->rating - 3))));
}

/* Each rating is `offset` plus `factor` times the stars; every tenth is `code`, unless that is NaN.
 */
static ctrf_corpus_t *rated(size_t first, size_t count, double offset, double factor, double code) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = first; d < first + count; d++) {
        review made;
        planted_review(d, &made);
        made.rating = d % 10 == 0 && !isnan(code) ? code : offset + factor * stars_of(&made);
        OK(add_review, corpus, &made, RATED);
    }
    return corpus;
}

static void a_code_for_not_rated_stops_the_fit(void **state) {
    (void)state;
    static const struct {
        double code;
        const char *advice;
    } CODES[] = {
        {0, "missing_values=0 "}, {6, "missing_values=6 "}, {-999, "missing_values=-999 "}};
    for (size_t i = 0; i < COUNT_OF(CODES); i++) {
        ctrf_corpus_t *corpus = rated(0, DOCUMENTS, 0, 1, CODES[i].code);
        assert_fit_fails(corpus, options_with(QUICK), CTRF_ERROR_INPUT, CODES[i].advice);
        ctrf_model_t *kept = fit_with(corpus, "topics=4 max_rounds=2 check_ratings=false");
        assert_int_equal(ctrf_model_histogram_size(kept, 0), 6);
        ctrf_model_free(kept);
        ctrf_corpus_free(corpus);
    }
}

static void a_true_zero_is_a_rating(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = rated(0, DOCUMENTS, -1, 1, NAN);
    ctrf_model_t *model = fit_with(corpus, QUICK);
    assert_near(ctrf_model_histogram(model, 0)[0], 0, 0);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

/* The top value's texts are average ones here, as those of a faint "positive" can be. */
static void three_values_are_never_questioned(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, DOCUMENTS, AS_TEXT);
    for (size_t d = 0; d < DOCUMENTS; d++) {
        review made;
        planted_review(d, &made);
        double rating = d % 5 == 0 ? 3 : made.rating < 3 ? 1 : 2;
        OK(ctrf_corpus_set_responses, corpus, "rating", d, &rating, 1);
    }
    ctrf_model_t *model = fit_with(corpus, QUICK);
    assert_int_equal(ctrf_model_histogram_size(model, 0), 3);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

static void missing_values_count_as_no_rating(void **state) {
    (void)state;
    ctrf_corpus_t *coded = rated(0, DOCUMENTS, 0, 1, 0), *blank = rated(0, DOCUMENTS, 0, 1, 0);
    for (size_t d = 0; d < DOCUMENTS; d += 10)
        OK(ctrf_corpus_set_responses, blank, "rating", d, &(double){NAN}, 1);
    const char *settings = "topics=4 max_rounds=2 log_response=true missing_values=5x,-1,0.0,none";
    ctrf_model_t *one = fit_with(coded, settings), *other = fit_with(blank, settings);
    assert_int_equal(ctrf_model_histogram_size(one, 0), 5);
    assert_near(evaluated(one, coded, "r2", 0), evaluated(other, blank, "r2", 0), 0);
    ctrf_model_free(one);
    ctrf_model_free(other);
    ctrf_corpus_free(coded);
    ctrf_corpus_free(blank);
}

static void the_histogram_counts_every_rating(void **state) {
    (void)state;
    for (size_t whole = 0; whole < 2; whole++) {
        ctrf_corpus_t *first = whole ? rated(0, 300, 0, 1, NAN) : planted_corpus(0, 300, RATED);
        ctrf_corpus_t *more = whole ? rated(300, 50, 0, 1, NAN) : planted_corpus(300, 50, RATED);
        ctrf_model_t *old = fit_with(first, QUICK);
        ctrf_model_t *model = fit_by_options(ctrf_fit_mle, more, starting_from(old, ""));
        size_t size = ctrf_model_histogram_size(model, 0);
        assert_between((double)size, whole ? 5 : 10, whole ? 5 : 21);
        const double *row = ctrf_model_histogram(model, 0);
        double total = 0;
        for (size_t i = 0; i < size; i++, row += 3) {
            double count = 0;
            for (size_t d = 0; d < 350; d++) {
                review made;
                planted_review(d, &made);
                double rating = whole ? stars_of(&made) : made.rating;
                count += rating >= row[0] && rating <= row[1];
            }
            assert_near(row[2], count, 0);
            total += count;
        }
        assert_near(total, 350, 0);
        assert_null(ctrf_model_histogram(model, 1));
        ctrf_model_free(old);
        ctrf_model_free(model);
        ctrf_corpus_free(first);
        ctrf_corpus_free(more);
    }
}

static void an_update_on_another_scale_is_refused(void **state) {
    (void)state;
    static const struct {
        double old_factor, offset, factor;
        const char *cause;
    } CHANGES[] = {{1, -0.25, 0.25, "old range"}, /* 0 to 1, for 1 to 5 */
                   {2, 0, 1, "another scale"},    /* 1 to 5, for 2 to 10 */
                   {1, 6, -1, "fall as the texts improve"}};
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        ctrf_corpus_t *first = rated(0, DOCUMENTS, 0, CHANGES[i].old_factor, NAN);
        ctrf_corpus_t *more = rated(DOCUMENTS, 60, CHANGES[i].offset, CHANGES[i].factor, NAN);
        ctrf_model_t *old = fit_with(first, QUICK);
        assert_fit_fails(more, starting_from(old, ""), CTRF_ERROR_INPUT, CHANGES[i].cause);
        ctrf_model_free(old);
        ctrf_corpus_free(first);
        ctrf_corpus_free(more);
    }
}

static void a_fit_says_if_most_documents_have_no_known_word(void **state) {
    (void)state;
    for (size_t codes = 50; codes < 200; codes += 100) {
        ctrf_corpus_t *corpus = planted_corpus(0, 100, RATED);
        for (size_t d = 0; d < codes; d++) {
            char code[16];
            int length = snprintf(code, sizeof code, "x%03zuq", d);
            OK(ctrf_corpus_add_text, corpus, code, (size_t)length);
        }
        ctrf_model_t *model = fit_with(corpus, QUICK);
        assert_int_equal(strstr(ctrf_model_warning(model), "have no word") != NULL, codes > 100);
        ctrf_model_free(model);
        ctrf_corpus_free(corpus);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_code_for_not_rated_stops_the_fit),
        cmocka_unit_test(a_true_zero_is_a_rating),
        cmocka_unit_test(three_values_are_never_questioned),
        cmocka_unit_test(missing_values_count_as_no_rating),
        cmocka_unit_test(the_histogram_counts_every_rating),
        cmocka_unit_test(an_update_on_another_scale_is_refused),
        cmocka_unit_test(a_fit_says_if_most_documents_have_no_known_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
