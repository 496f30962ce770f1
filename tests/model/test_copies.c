/* Documents that repeat others count once. */
#include "model/ranks.h"
#include "model/results.h"

enum { DOCUMENTS = 300 };
static const char QUICK[] = "topics=4 max_rounds=2";

static void add_rated(ctrf_corpus_t *corpus, const char *text, double rating) {
    OK(ctrf_corpus_add_text, corpus, text, strlen(text));
    OK(set_newest_response, corpus, "rating", rating);
}

/* Reviews, with a stock phrase by some other person after every fifth. */
static void add_file(ctrf_corpus_t *corpus) {
    for (size_t d = 0; d < DOCUMENTS; d++) {
        OK(add_planted, corpus, d, 1, RATED);
        if (d % 5 == 0)
            add_rated(corpus, d % 15 ? "Superb!" : "Superb, would stay again", d % 25 ? 5 : 4);
    }
}

/* Frees the corpus. */
static double copies_in(ctrf_corpus_t *corpus, const char *settings) {
    ctrf_model_t *model = fit_with(corpus, settings);
    double copies = model_figure(model, "copies", -1);
    assert_near(model_figure(model, "documents", -1), (double)ctrf_corpus_size(corpus), 0);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
    return copies;
}

static void assert_same_predictions(const ctrf_model_t *one, const ctrf_model_t *other) {
    assert_near(test_score(one, RATED), test_score(other, RATED), 0);
    assert_near(model_figure(one, "heldout_r2", 0), model_figure(other, "heldout_r2", 0), 0);
}

static void repeating_a_file_changes_nothing(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    add_file(corpus);
    double size = (double)ctrf_corpus_size(corpus);
    ctrf_model_t *once = fit_with(corpus, QUICK);
    assert_near(model_figure(once, "copies", -1), 0, 0);
    add_file(corpus);
    add_file(corpus);
    ctrf_model_t *thrice = fit_with(corpus, "topics=4 max_rounds=2 threads=3");
    assert_near(model_figure(thrice, "copies", -1), 2 * size, 0);
    assert_same_predictions(once, thrice);
    assert_near(copies_in(corpus, "topics=4 max_rounds=2 keep_copies=true"), 0, 0);
    ctrf_model_free(once);
    ctrf_model_free(thrice);
}

/* The words of review `number` from `first` up to `end`, between `before` and `after`. */
static void add_edited(ctrf_corpus_t *corpus, size_t number, size_t first, size_t end,
                       const char *before, const char *after) {
    review made;
    planted_review(number, &made);
    char text[sizeof made.bytes + 1000];
    int length = snprintf(text, sizeof text, "%s", before);
    for (size_t n = first; n < end && n < made.count; n++)
        length +=
            snprintf(text + length, sizeof text - (size_t)length, " %.*s",
                     (int)(made.offsets[n + 1] - made.offsets[n]), made.bytes + made.offsets[n]);
    (void)snprintf(text + length, sizeof text - (size_t)length, " %s", after);
    add_rated(corpus, text, made.rating);
}

static void near_copies_are_found(void **state) {
    (void)state;
    static const struct {
        size_t first;
        const char *before, *after;
    } EDITS[] = {{0, "", ""}, /* only the full stops are gone */
                 {0, "", "Verified purchase"},
                 {0, "Reposted from another site:", ""},
                 {2, "Edited", "(updated)"}};
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        ctrf_corpus_t *corpus = planted_corpus(0, DOCUMENTS, RATED);
        for (size_t d = 0; d < DOCUMENTS; d++)
            add_edited(corpus, d, EDITS[i].first, SIZE_MAX, EDITS[i].before, EDITS[i].after);
        assert_between(copies_in(corpus, QUICK), 0.98 * DOCUMENTS, DOCUMENTS);
    }
}

static void a_shared_footer_makes_no_copies(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = 0; d < DOCUMENTS; d++) {
        add_edited(corpus, d, 0, 8, "",
                   "This review was collected as part of a promotion, and the opinions in it are "
                   "those of the guest alone. Was it helpful to you? Report abuse.");
        OK(set_newest_response, corpus, "rating", d % 10 ? 5 : 1);
    }
    assert_at_most(copies_in(corpus, QUICK), 1);
}

static void a_long_text_is_one_review_only_if_its_ratings_agree(void **state) {
    (void)state;
    static const char TEXT[] = "The guest did not write a review, and has left only a rating.";
    for (size_t agree = 0; agree < 2; agree++) {
        ctrf_corpus_t *corpus = planted_corpus(0, DOCUMENTS, RATED);
        for (size_t i = 0; i < 50; i++)
            add_rated(corpus, TEXT, agree || i % 5 ? 5 : 2);
        assert_near(copies_in(corpus, QUICK), agree ? 49 : 0, 0);
    }
}

/* Ratings of pure noise can be predicted only by a twin on the other side of a fold. */
static void near_copies_that_stay_are_held_out_together(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t twin = 0; twin < 2; twin++)
        for (size_t d = 0; d < DOCUMENTS; d++) {
            add_edited(corpus, d, 0, SIZE_MAX, "", twin ? "t0w1" : "");
            OK(set_newest_response, corpus, "rating",
               (double)(ctrf_mix(d) % 5) + 0.1 * (double)twin);
        }
    ctrf_model_t *model = fit_with(corpus, QUICK);
    assert_near(model_figure(model, "copies", -1), 0, 0);
    assert_at_most(model_figure(model, "heldout_r2", 0), 0.05);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

static void a_few_texts_many_times_still_fit(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < 30; i++)
        OK(add_planted, corpus, 0, 4, RATED);
    assert_near(copies_in(corpus, QUICK), 0, 0);
}

static void copies_are_found_across_ranks(void **state) {
    (void)state;
    rank ranks[2];
    for (size_t r = 0; r < 2; r++)
        ranks[r] = (rank){.method = ctrf_fit_mle,
                          .corpus = planted_corpus(100 * r, DOCUMENTS, RATED),
                          .options = options_with(QUICK)};
    run_ranks(ranks, 2);
    assert_true(ranks[0].status == CTRF_OK && same_model(ranks[0].model, ranks[1].model));
    assert_near(model_figure(ranks[0].model, "copies", -1), DOCUMENTS - 100, 0);
    ctrf_model_free(ranks[0].model);
    ctrf_model_free(ranks[1].model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeating_a_file_changes_nothing),
        cmocka_unit_test(near_copies_are_found),
        cmocka_unit_test(a_shared_footer_makes_no_copies),
        cmocka_unit_test(a_long_text_is_one_review_only_if_its_ratings_agree),
        cmocka_unit_test(near_copies_that_stay_are_held_out_together),
        cmocka_unit_test(a_few_texts_many_times_still_fit),
        cmocka_unit_test(copies_are_found_across_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
