/* A warm start knows how many of its model's documents it was given, and acts on that. */
#include "model/ranks.h"
#include "model/results.h"
#include "model/sketch.h"

enum { OLD = 400, NEW = 40 };

static int fit_old(void **state) {
    *state = fit_recipe(&(recipe){ctrf_fit_mle, RATED, ""}, OLD, "topics=4 max_rounds=2");
    return 0;
}

static int free_old(void **state) {
    ctrf_model_free(*state);
    return 0;
}

/* `added` is -1 for a full fit. */
static void assert_outcome(const ctrf_model_t *model, double documents, double added) {
    double found = ctrf_figures_find(ctrf_model_figures(model), "added_documents", -1);
    assert_near(isnan(found) ? -1 : found, added, 0);
    assert_near(model_figure(model, "documents", -1), documents, 0);
}

/* Frees the corpus. */
static ctrf_model_t *continued(const ctrf_model_t *old, ctrf_corpus_t *corpus,
                               const char *settings) {
    ctrf_model_t *model = fit_by_options(ctrf_fit_mle, corpus, starting_from(old, settings));
    ctrf_corpus_free(corpus);
    return model;
}

static void expect(const ctrf_model_t *old, ctrf_corpus_t *corpus, const char *settings,
                   double documents, double added) {
    ctrf_model_t *model = continued(old, corpus, settings);
    assert_outcome(model, documents, added);
    ctrf_model_free(model);
}

static void expect_a_question(const ctrf_model_t *old, ctrf_corpus_t *corpus) {
    assert_fit_fails(corpus, starting_from(old, ""), CTRF_ERROR_INPUT, "warm_documents=new");
    assert_fit_fails(corpus, starting_from(old, ""), CTRF_ERROR_INPUT, "warm_documents=all");
    ctrf_corpus_free(corpus);
}

static void new_documents_are_an_update_whatever_their_number(void **state) {
    expect(*state, planted_corpus(OLD, NEW, RATED), "", OLD + NEW, NEW);
    expect(*state, planted_corpus(OLD, (size_t)2 * OLD, RATED), "", 3 * OLD, 2 * OLD);
    /* A few that were sent again are passed over. */
    expect(*state, planted_corpus(OLD - 5, NEW + 5, RATED), "", OLD + NEW, NEW);
}

static void old_documents_are_known_in_any_order(void **state) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < OLD + NEW; i++)
        OK(add_planted, corpus, i * 7 % (OLD + NEW), 1, RATED);
    expect(*state, corpus, "", OLD + NEW, NEW);
}

static void a_part_of_the_old_documents_needs_a_choice(void **state) {
    expect_a_question(*state, planted_corpus(OLD / 2, OLD, RATED)); /* a window */
    expect_a_question(*state, planted_corpus(0, OLD / 2, RATED));   /* after deletions */
    expect(*state, planted_corpus(OLD / 2, OLD, RATED), "warm_documents=all", OLD, -1);
    expect(*state, planted_corpus(OLD / 2, OLD, RATED), "warm_documents=new", 1.5 * OLD, 0.5 * OLD);
}

static void the_same_increment_is_never_added_twice(void **state) {
    ctrf_model_t *model = continued(*state, planted_corpus(OLD, 10, RATED), "");
    expect_a_question(model, planted_corpus(OLD, 10, RATED));
    ctrf_model_t *again = continued(model, planted_corpus(OLD, 10, RATED), "warm_documents=new");
    assert_outcome(again, OLD + 10, 0);
    assert_near(test_score(again, RATED), test_score(model, RATED), 0);
    ctrf_model_free(model);
    ctrf_model_free(again);
}

static void a_deleted_review_is_forgotten(void **state) {
    (void)state;
    static const char TEXT[] = "Zanzibar zanzibar t0w1 t0w2 zanzibar zanzibar t1w1 zanzibar";
    ctrf_corpus_t *corpus = planted_corpus(0, OLD, RATED);
    OK(ctrf_corpus_add_text, corpus, TEXT, strlen(TEXT));
    OK(set_newest_response, corpus, "rating", 2);
    ctrf_model_t *old = fit_with(corpus, "topics=4 max_rounds=2");
    ctrf_model_t *model = continued(old, planted_corpus(0, OLD + NEW, RATED), "");
    assert_outcome(model, OLD + NEW, -1);
    void *before = saved_bytes(old), *after = saved_bytes(model);
    assert_non_null(memmem(before, ctrf_model_saved_size(old), "zanzi", 5));
    assert_null(memmem(after, ctrf_model_saved_size(model), "zanzi", 5));
    free(before);
    free(after);
    ctrf_model_free(old);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

static void the_same_texts_with_other_responses_are_a_full_fit(void **state) {
    expect(*state, planted_corpus(0, OLD, LABELLED), "", OLD, -1);
}

static ctrf_corpus_t *with_stock_phrases(size_t first) {
    static const char *const PHRASES[] = {"Superb!", "No comment was left by this guest at all."};
    ctrf_corpus_t *corpus = planted_corpus(first, 100, RATED);
    for (size_t i = 0; i < 100; i++) {
        OK(ctrf_corpus_add_text, corpus, PHRASES[i % 2], strlen(PHRASES[i % 2]));
        OK(set_newest_response, corpus, "rating", i % 3 ? 4 : 3);
    }
    return corpus;
}

static void stock_phrases_are_no_sign_of_overlap(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = with_stock_phrases(0);
    ctrf_model_t *old = fit_with(corpus, "topics=4 max_rounds=2");
    expect(old, with_stock_phrases(100), "", 400, 200);
    ctrf_model_free(old);
    ctrf_corpus_free(corpus);
}

static void ranks_know_the_old_documents_together(void **state) {
    static const size_t FIRSTS[] = {0, OLD / 2};
    for (size_t c = 0; c < COUNT_OF(FIRSTS); c++) {
        rank ranks[MOST_RANKS];
        for (size_t r = 0; r < MOST_RANKS; r++) {
            ranks[r] = (rank){.method = ctrf_fit_mle,
                              .corpus = empty_corpus(),
                              .options = starting_from(*state, "")};
            for (size_t d = FIRSTS[c] + r; d < OLD + NEW; d += MOST_RANKS)
                OK(add_planted, ranks[r].corpus, d, 1, RATED);
        }
        run_ranks(ranks, MOST_RANKS);
        for (size_t r = 0; r < MOST_RANKS; r++) {
            assert_int_equal(ranks[r].status, c ? CTRF_ERROR_INPUT : CTRF_OK);
            if (!c)
                assert_outcome(ranks[r].model, OLD + NEW, NEW);
            ctrf_model_free(ranks[r].model);
        }
    }
}

/* It has 200 documents, none of them planted. */
static void a_model_without_a_sketch_is_never_replaced_on_a_guess(void **state) {
    (void)state;
    static const char UNCHECKED[] = "check_ratings=false"; /* its own are far more generous */
    ctrf_model_t *old;
    OK(ctrf_model_load, CTRF_SOURCE "/tests/golden/0.1.0/trained.ctrf", &old);
    expect_a_question(old, planted_corpus(0, 200, RATED));
    ctrf_model_t *model = continued(old, planted_corpus(0, NEW, RATED), UNCHECKED);
    assert_outcome(model, 200 + NEW, NEW);
    assert_true(isnan(ctrf_figures_find(ctrf_model_figures(model), "heldout_r2", 0)));
    /* From now on it knows the documents that it is given, but these are not all that it has. */
    expect_a_question(model, planted_corpus(0, 3 * (size_t)NEW, RATED));
    expect(model, planted_corpus(NEW, 300, RATED), UNCHECKED, 500 + NEW, 300);
    ctrf_model_free(old);
    ctrf_model_free(model);
}

static void a_sketch_keeps_the_smallest_entries_in_any_order(void **state) {
    (void)state;
    enum { COUNT = 5 * CTRF_SKETCH_ENTRIES };
    uint64_t *entries = zeroed(COUNT, sizeof *entries);
    const uint64_t step = UINT64_MAX / COUNT;
    for (size_t i = 0; i < COUNT; i++)
        entries[i] = i * 7919 % COUNT * step;
    ctrf_sketch sketch = {0};
    OK(ctrf_sketch_add, &sketch, entries, 1000);
    assert_true(ctrf_sketch_is_whole(&sketch));
    OK(ctrf_sketch_add, &sketch, entries + 1000, COUNT - 1000);
    assert_false(ctrf_sketch_is_whole(&sketch));
    assert_int_equal(sketch.entries.size, CTRF_SKETCH_ENTRIES);
    for (size_t i = 0; i < CTRF_SKETCH_ENTRIES; i++)
        assert_int_equal(sketch.entries.at[i], i * step);
    free(sketch.entries.at);
    free(entries);
}

/* Seven words that spell the number. */
static ctrf_corpus_t *numbered_texts(size_t first, size_t count) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = first; d < first + count; d++) {
        review made = {0};
        for (uint64_t n = 0, digits = ctrf_mix(d); n < 7; n++, digits /= 400)
            append_planted_word(&made, (int)(digits % 4), digits / 4 % 100, true);
        OK(add_review, corpus, &made, AS_COUNTS);
    }
    return corpus;
}

static void a_sample_of_a_large_model_is_enough(void **state) {
    (void)state;
    enum { LARGE = CTRF_SKETCH_ENTRIES + 5000 };
    ctrf_corpus_t *corpus = numbered_texts(0, LARGE);
    ctrf_model_t *old = fit_with(corpus, "topics=1 max_rounds=1");
    expect(old, numbered_texts(LARGE, 100), "", LARGE + 100, 100);
    expect(old, numbered_texts(0, LARGE + 100), "", LARGE + 100, 100);
    expect(old, numbered_texts(1, LARGE + 100), "", LARGE + 100, -1);
    expect_a_question(old, numbered_texts(0, 100));
    ctrf_model_free(old);
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_documents_are_an_update_whatever_their_number),
        cmocka_unit_test(old_documents_are_known_in_any_order),
        cmocka_unit_test(a_part_of_the_old_documents_needs_a_choice),
        cmocka_unit_test(the_same_increment_is_never_added_twice),
        cmocka_unit_test(a_deleted_review_is_forgotten),
        cmocka_unit_test(the_same_texts_with_other_responses_are_a_full_fit),
        cmocka_unit_test(stock_phrases_are_no_sign_of_overlap),
        cmocka_unit_test(ranks_know_the_old_documents_together),
        cmocka_unit_test(a_model_without_a_sketch_is_never_replaced_on_a_guess),
        cmocka_unit_test(a_sketch_keeps_the_smallest_entries_in_any_order),
        cmocka_unit_test(a_sample_of_a_large_model_is_enough),
    };
    return cmocka_run_group_tests(tests, fit_old, free_old);
}
