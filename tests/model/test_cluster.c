/* One fit over several ranks. */
#include "model/ranks.h"
#include "model/results.h"

static const char QUICK[] = "topics=3 max_rounds=1";

/* Rank r has the reviews from ends[r - 1] up to ends[r], by `order` unless that is NULL. */
static void deal(rank *ranks, size_t count, const size_t *ends, const uint32_t *order,
                 const recipe *how, const char *more) {
    char settings[256];
    snprintf(settings, sizeof settings, "%s %s", how->settings, more);
    for (size_t r = 0; r < count; r++) {
        ranks[r] = (rank){
            .method = how->method, .corpus = empty_corpus(), .options = options_with(settings)};
        for (size_t i = r ? ends[r - 1] : 0; i < ends[r]; i++)
            OK(add_planted, ranks[r].corpus, order ? order[i] : i, 1, how->form);
    }
}

static void deal_small(rank *ranks, size_t count) {
    deal(ranks, count, (size_t[]){30, 60, 90}, NULL, RECIPES, QUICK);
}

/* Runs the ranks, and returns the model that all of them must have. */
static ctrf_model_t *agreed_model(rank *ranks, size_t count) {
    run_ranks(ranks, count);
    for (size_t r = 0; r < count; r++)
        REQUIRE(ranks[r].status == CTRF_OK, "rank %zu: %s", r, ranks[r].error.message);
    for (size_t r = 1; r < count; r++) {
        assert_true(same_model(ranks[0].model, ranks[r].model));
        ctrf_model_free(ranks[r].model);
    }
    return ranks[0].model;
}

static void check_against_one_rank(size_t count, const size_t *ends, const uint32_t *order,
                                   const recipe *how, double tolerance) {
    rank ranks[MOST_RANKS];
    deal(ranks, count, ends, order, how, PINNED_TOPICS);
    ctrf_model_t *model = agreed_model(ranks, count);
    ctrf_model_t *alone = fit_recipe(how, ends[count - 1], PINNED_TOPICS);
    size_t words = ctrf_model_word_count(alone), matches[PLANTED_TOPICS];
    assert_near(model_figure(model, "documents", -1), (double)ends[count - 1], 0);
    assert_int_equal(ctrf_model_word_count(model), words);
    assert_memory_equal(ctrf_model_word_frequencies(model), ctrf_model_word_frequencies(alone),
                        words * sizeof(float));
    assert_at_least(match_planted_topics(model, matches), 0.9);
    if (ctrf_model_output_count(alone)) {
        double score = test_score(model, how->form), expected = test_score(alone, how->form);
        print_message("%zu ranks, %s: %.3f against %.3f\n", count, how->settings, score, expected);
        assert_at_least(score, expected - tolerance);
    }
    ctrf_model_free(model);
    ctrf_model_free(alone);
}

static void ranks_share_one_model_as_good_as_one_ranks(void **state) {
    (void)state;
    for (size_t i = 0; i < RECIPE_COUNT; i++)
        check_against_one_rank(2 + i % 2, i % 2 ? (size_t[]){150, 300, 700} : (size_t[]){350, 700},
                               NULL, &RECIPES[i], 0.06);
}

/* Each rank sees only a part of the range of ratings, or only some of the classes. */
static void shards_may_be_cut_from_a_sorted_file(void **state) {
    (void)state;
    enum { DOCUMENTS = 900 };
    static uint32_t order[DOCUMENTS];
    sort_by_rating(order, DOCUMENTS);
    const recipe recipes[] = {{ctrf_fit_mle, RATED, ""},
                              {ctrf_fit_maxmargin, RATED, ""},
                              {ctrf_fit_maxmargin, RATED, "preset=paper"},
                              {ctrf_fit_mle, LABELLED, ""}};
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        check_against_one_rank(3, (size_t[]){300, 600, DOCUMENTS}, order, &recipes[i], 0.05);
}

static void a_shard_may_be_empty_or_tiny(void **state) {
    (void)state;
    check_against_one_rank(2, (size_t[]){0, 500}, NULL, &RECIPES[0], 0.05);
    check_against_one_rank(3, (size_t[]){499, 499, 500}, NULL, &RECIPES[3], 0.08);
}

static void ranks_pool_their_responses_and_features(void **state) {
    (void)state;
    rank ranks[2];
    deal(ranks, 2, (size_t[]){100, 200}, NULL, RECIPES, "topics=auto max_rounds=3");
    OK(add_planted, ranks[1].corpus, 200, 60, ASPECT);
    OK(ctrf_corpus_add_feature, ranks[1].corpus, CTRF_FEATURE_DOCUMENT, "age", &(float){1}, 1);
    OK(ctrf_options_set, ranks[1].options, "threads", "2");
    OK(ctrf_options_set, ranks[0].options, "memory_mb", "0");
    ctrf_model_t *model = agreed_model(ranks, 2);
    assert_string_equal(ctrf_model_output_name(model, 1), "aspect");
    assert_true(find_feature(model, "age") > 0);

    deal(ranks, 2, (size_t[]){100, 200}, NULL, RECIPES, "warm_documents=all");
    for (size_t r = 0; r < 2; r++)
        OK(ctrf_options_set_start, ranks[r].options, model);
    ctrf_model_free(agreed_model(ranks, 2));
    ctrf_model_free(model);
}

static void ranks_add_new_documents_to_a_model(void **state) {
    (void)state;
    rank ranks[2];
    ctrf_model_t *old = fit_recipe(RECIPES, 600, PINNED_TOPICS);
    deal(ranks, 2, (size_t[]){0, 0}, NULL, RECIPES, "");
    for (size_t r = 0; r < 2; r++) {
        OK(add_planted, ranks[r].corpus, 600 + 50 * r, 50, RECIPES->form);
        OK(ctrf_options_set_start, ranks[r].options, old);
    }
    ctrf_model_t *model = agreed_model(ranks, 2);
    assert_near(model_figure(model, "documents", -1), 700, 0);
    assert_at_least(test_score(model, RECIPES->form), test_score(old, RECIPES->form) - 0.02);
    ctrf_model_free(model);
    ctrf_model_free(old);
}

/* Rank `culprit` must fail with `status`, and the others with `others`, all saying `cause`. */
static void assert_all_stopped(const rank *ranks, size_t count, size_t culprit,
                               ctrf_status_t status, ctrf_status_t others, const char *cause) {
    for (size_t r = 0; r < count; r++) {
        assert_int_equal(ranks[r].status, r == culprit ? status : others);
        assert_contains(ranks[r].error.message, cause);
        assert_null(ranks[r].model);
    }
}

static void assert_ranks_differ(rank *ranks) {
    run_ranks(ranks, 3);
    assert_all_stopped(ranks, 3, 0, CTRF_ERROR_ARGUMENT, CTRF_ERROR_ARGUMENT, "differ");
}

static void different_options_or_methods_are_refused(void **state) {
    (void)state;
    rank ranks[3];
    deal_small(ranks, 3);
    OK(ctrf_options_set, ranks[2].options, "topics", "4");
    assert_ranks_differ(ranks);
    deal_small(ranks, 3);
    ranks[1].method = ctrf_fit_maxmargin;
    assert_ranks_differ(ranks);
}

/* Their files have the same size and the same options. */
static void different_starting_models_are_refused(void **state) {
    (void)state;
    ctrf_model_t *starts[2];
    for (size_t i = 0; i < 2; i++) {
        ctrf_corpus_t *corpus = planted_corpus(0, 300, AS_TEXT);
        starts[i] = fit_with(corpus, i ? "topics=3 max_rounds=5 seed=2" : "topics=3 max_rounds=5");
        ctrf_corpus_free(corpus);
    }
    assert_int_equal(ctrf_model_saved_size(starts[0]), ctrf_model_saved_size(starts[1]));
    rank ranks[3];
    deal_small(ranks, 3);
    for (size_t r = 0; r < 3; r++) {
        OK(ctrf_options_set, ranks[r].options, "seed", "1");
        OK(ctrf_options_set_start, ranks[r].options, starts[r % 2]);
    }
    assert_ranks_differ(ranks);
    ctrf_model_free(starts[0]);
    ctrf_model_free(starts[1]);
}

static void one_ranks_trouble_is_told_to_all(void **state) {
    (void)state;
    rank ranks[3];
    deal(ranks, 3, (size_t[]){30, 60, 90}, NULL, RECIPES, "log_response=true");
    OK(set_newest_response, ranks[1].corpus, "rating", -1);
    run_ranks(ranks, 3);
    assert_all_stopped(ranks, 3, 1, CTRF_ERROR_INPUT, CTRF_ERROR_CALLBACK, "document 29");
    assert_contains(ranks[0].error.message, "rank 1");

    deal_small(ranks, 3);
    OK(ctrf_options_set, ranks[2].options, "memory_mb", "0");
    OK(ctrf_options_set, ranks[2].options, "scratch_directory", CTRF_SOURCE "/no such folder");
    run_ranks(ranks, 3);
    assert_all_stopped(ranks, 3, 2, CTRF_ERROR_IO, CTRF_ERROR_CALLBACK, "no such folder");
}

static void a_rank_without_a_corpus_stops_all(void **state) {
    (void)state;
    rank ranks[2];
    deal_small(ranks, 2);
    ctrf_corpus_free(ranks[0].corpus);
    ranks[0].corpus = NULL;
    run_ranks(ranks, 2);
    assert_all_stopped(ranks, 2, 0, CTRF_ERROR_ARGUMENT, CTRF_ERROR_CALLBACK, "corpus");
}

static size_t count_exchanges(size_t count) {
    rank ranks[MOST_RANKS];
    deal_small(ranks, count);
    ctrf_model_free(agreed_model(ranks, count));
    assert_at_least((double)ranks[0].exchanges, 20);
    return ranks[0].exchanges;
}

/* Nothing more is sent once the network is down. */
static void a_broken_exchange_stops_all(void **state) {
    (void)state;
    for (size_t at = count_exchanges(2); at > 0; at -= at > 4 ? 1 + at % 3 : 1) {
        rank ranks[2];
        deal_small(ranks, 2);
        ranks[at % 2].breaks_at = at;
        run_ranks(ranks, 2);
        assert_all_stopped(ranks, 2, 0, CTRF_ERROR_CALLBACK, CTRF_ERROR_CALLBACK, "callback");
        assert_int_equal(ranks[0].exchanges, at);
        assert_int_equal(ranks[1].exchanges, at);
    }
}

/* A wish to stop that comes after the last report is too late, and then all must finish. */
static void cancelling_one_rank_stops_all(void **state) {
    (void)state;
    size_t exchanges = count_exchanges(3), cancelled = 0;
    /* Counting pairs of words takes most of the exchanges, so the steps widen towards the middle.
     */
    for (size_t i = 0; i < 16; i++) {
        size_t culprit = i % 3, step = 1 + i / 2 * (i / 2 + 3);
        rank ranks[3];
        deal_small(ranks, 3);
        ranks[culprit].cancels_at = i % 2 ? step : exchanges - step % exchanges;
        run_ranks(ranks, 3);
        if (ranks[culprit].status != CTRF_OK) {
            assert_all_stopped(ranks, 3, culprit, CTRF_ERROR_CANCELLED, CTRF_ERROR_CALLBACK,
                               "cancelled");
            cancelled++;
            continue;
        }
        for (size_t r = 0; r < 3; r++) {
            assert_int_equal(ranks[r].status, CTRF_OK);
            ctrf_model_free(ranks[r].model);
        }
    }
    assert_in_range(cancelled, 12, 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_share_one_model_as_good_as_one_ranks),
        cmocka_unit_test(shards_may_be_cut_from_a_sorted_file),
        cmocka_unit_test(a_shard_may_be_empty_or_tiny),
        cmocka_unit_test(ranks_pool_their_responses_and_features),
        cmocka_unit_test(ranks_add_new_documents_to_a_model),
        cmocka_unit_test(different_options_or_methods_are_refused),
        cmocka_unit_test(different_starting_models_are_refused),
        cmocka_unit_test(one_ranks_trouble_is_told_to_all),
        cmocka_unit_test(a_rank_without_a_corpus_stops_all),
        cmocka_unit_test(a_broken_exchange_stops_all),
        cmocka_unit_test(cancelling_one_rank_stops_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
