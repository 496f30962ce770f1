/* Finding the planted topics, naming them, and ranking their words and sentences. */
#include "model/results.h"

static const recipe PLAIN = {ctrf_fit_mle, RATED, ""};

static void assert_distributions(const ctrf_model_t *model) {
    size_t topics = ctrf_model_topic_count(model), words = ctrf_model_word_count(model);
    double shares = 0;
    for (size_t k = 0; k < topics; k++) {
        double total = 0;
        for (size_t w = 0; w < words; w++)
            total += ctrf_model_word_probabilities(model)[w * topics + k];
        assert_near(total, 1, 1e-4);
        shares += ctrf_model_topic_shares(model)[k];
    }
    assert_near(shares, 1, 1e-5);
}

/* One start in four may end at a local optimum. Topics that start in the order of the response, as
 * the paper's do, need some to spare. */
static void every_kind_of_fit_finds_the_planted_topics(void **state) {
    (void)state;
    for (size_t i = 0; i < RECIPE_COUNT; i++) {
        size_t found = 0, matches[PLANTED_TOPICS];
        for (size_t seed = 1; seed <= 4 && found < 3; seed++) {
            char start[32];
            snprintf(start, sizeof start, "topics=%d seed=%zu",
                     strstr(RECIPES[i].settings, "paper") ? 6 : 4, seed);
            ctrf_model_t *model = fit_recipe(&RECIPES[i], 400, start);
            assert_distributions(model);
            found += match_planted_topics(model, matches) >= 0.9;
            ctrf_model_free(model);
        }
        REQUIRE(found == 3, "recipe %zu found the topics from %zu starts of 4", i, found);
    }
}

static void documents_and_tokens_get_their_planted_topics(void **state) {
    (void)state;
    enum { DOCUMENTS = 100 };
    ctrf_model_t *model = fit_recipe(&(recipe){ctrf_fit_mle, AS_TOKENS, ""}, 400, PINNED_TOPICS);
    assert_int_equal(ctrf_model_task(model), CTRF_TASK_UNSUPERVISED);
    assert_int_equal(ctrf_model_output_count(model), 0);
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, DOCUMENTS, AS_TOKENS);
    ctrf_result_t *result = infer_with(model, test, "detail=tokens");
    double distance = 0, right = 0, tokens = 0;
    for (size_t d = 0; d < DOCUMENTS; d++) {
        review made;
        planted_review(PLANTED_TEST + d, &made);
        for (size_t k = 0; k < PLANTED_TOPICS; k++)
            distance += fabs(ctrf_result_topics(result)[d * PLANTED_TOPICS + k] - made.shares[k]);
        assert_int_equal(ctrf_result_token_count(result, d), made.count);
        for (size_t n = 0; n < made.count; n++)
            right += ctrf_result_token_topics(result, d)[n] == (uint32_t)made.topics[n];
        tokens += (double)made.count;
    }
    assert_at_most(distance / 2 / DOCUMENTS, 0.08);
    assert_at_least(right / tokens, 0.95);
    ctrf_result_free(result);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
}

static void the_papers_eta_is_the_planted_worth_of_each_topic(void **state) {
    (void)state;
    static const double worth[PLANTED_TOPICS] = {-1.1, -0.4, 0.4, 1.1};
    for (size_t margin = 0; margin < 2; margin++) {
        recipe how = {margin ? ctrf_fit_maxmargin : ctrf_fit_mle, RATED | AS_TOKENS,
                      "preset=paper"};
        ctrf_model_t *model = fit_recipe(&how, 2000, PINNED_TOPICS);
        for (size_t k = 0; k < PLANTED_TOPICS; k++)
            assert_near(ctrf_model_intercept(model, 0) + ctrf_model_topic_weights(model, 0)[k],
                        3 + worth[k], 0.3);
        ctrf_model_free(model);
    }
}

static void mean_shares_and_effects_are_those_of_the_training_documents(void **state) {
    (void)state;
    enum { DOCUMENTS = 400 };
    ctrf_model_t *model = fit_recipe(&PLAIN, DOCUMENTS, "topics=7");
    ctrf_corpus_t *train = planted_corpus(0, DOCUMENTS, AS_TEXT);
    ctrf_result_t *result = infer_with(model, train, "");
    for (size_t k = 0; k < 7; k++) {
        double share = 0, effect = 0;
        for (size_t d = 0; d < DOCUMENTS; d++) {
            share += ctrf_result_topics(result)[d * 7 + k] / (double)DOCUMENTS;
            effect += ctrf_result_effects(result)[d * 7 + k] / DOCUMENTS;
        }
        assert_near(ctrf_model_topic_shares(model)[k], share, 0.01);
        assert_near(ctrf_model_topic_effects(model, 0)[k], effect, 0.01);
    }
    ctrf_result_free(result);
    ctrf_corpus_free(train);
    ctrf_model_free(model);
}

static void seed_words_pin_and_name_topics(void **state) {
    (void)state;
    ctrf_corpus_t *train = planted_corpus(0, 400, RATED);
    for (size_t paper = 0; paper < 2; paper++) {
        ctrf_options_t *options = options_with(paper ? "topics=4 preset=paper" : "topics=4");
        OK(ctrf_options_set, options, "seed_words", "front desk: T3W0, t3w5, absent\n rooms: t1w2");
        ctrf_model_t *model = fit_by_options(ctrf_fit_mle, train, options);
        const float *probabilities = ctrf_model_word_probabilities(model);
        assert_int_equal(largest_of(probabilities + 4 * find_word(model, "t3w0"), 4), 0);
        assert_int_equal(largest_of(probabilities + 4 * find_word(model, "t1w2"), 4), 1);
        /* Words that keep company with the seeds follow them. */
        assert_at_least(probabilities[4 * find_word(model, "t3w1")], 0.01);
        assert_at_least(probabilities[4 * find_word(model, "t1w0") + 1], 0.01);
        assert_string_equal(ctrf_model_topic_name(model, 0), "front desk");
        assert_string_equal(ctrf_model_topic_name(model, 1), "rooms");
        assert_in_range(planted_topic_of(ctrf_model_topic_name(model, 2)), 0, 2);
        ctrf_model_free(model);
    }
    assert_fit_fails(train, options_with("seed_words=pool:absent"), CTRF_ERROR_INPUT, "pool");
    ctrf_corpus_free(train);
}

static void the_number_of_topics_is_chosen_near_the_planted_one(void **state) {
    (void)state;
    ctrf_model_t *model = fit_recipe(&PLAIN, 500, "topics=auto");
    size_t matches[PLANTED_TOPICS];
    assert_in_range(ctrf_model_topic_count(model), PLANTED_TOPICS, 2 * PLANTED_TOPICS);
    assert_at_least(match_planted_topics(model, matches), 0.9);
    assert_at_least(test_score(model, AS_TEXT), 0.65);
    ctrf_model_free(model);
}

static const char *best_word(const ctrf_model_t *model, size_t topic, int32_t ranking) {
    uint32_t word;
    size_t found;
    OK(ctrf_model_top_words, model, topic, ranking, 0, &word, 1, &found);
    assert_int_equal(found, 1);
    return ctrf_model_word(model, word, NULL);
}

static bool is_among_top(const ctrf_model_t *model, size_t topic, int32_t ranking,
                         const char *word) {
    uint32_t words[5];
    size_t found;
    OK(ctrf_model_top_words, model, topic, ranking, 0, words, COUNT_OF(words), &found);
    while (found && words[found - 1] != find_word(model, word))
        found--;
    return found;
}

static void words_are_ranked(void **state) {
    (void)state;
    ctrf_model_t *model = fit_recipe(&PLAIN, 3000, PINNED_TOPICS);
    size_t count = ctrf_model_word_count(model), found;
    const float *frequencies = ctrf_model_word_frequencies(model);
    uint32_t *words = zeroed(count + 5, sizeof *words);
    for (size_t k = 0; k < PLANTED_TOPICS; k++) {
        const float *probabilities = ctrf_model_word_probabilities(model) + k;
        OK(ctrf_model_top_words, model, k, CTRF_RANK_PROBABLE, 0, words, count + 5, &found);
        assert_int_equal(found, count);
        for (size_t i = 1; i < found; i++)
            assert_at_most(probabilities[words[i] * PLANTED_TOPICS],
                           probabilities[words[i - 1] * PLANTED_TOPICS]);
        assert_int_equal(planted_topic_of(best_word(model, k, CTRF_RANK_DISTINCTIVE)), k);
        assert_false(is_among_top(model, k, CTRF_RANK_DISTINCTIVE, "superb"));
        assert_false(is_among_top(model, k, CTRF_RANK_DAMNING, "superb"));
        assert_false(is_among_top(model, k, CTRF_RANK_PRAISING, "dreadful"));
    }
    /* The first topic's own words all lower the rating, and the last one's all raise it. */
    assert_true(is_among_top(model, 0, CTRF_RANK_PRAISING, "superb"));
    assert_true(is_among_top(model, 3, CTRF_RANK_DAMNING, "dreadful"));
    /* Only seeds may come before more frequent words. */
    for (size_t w = 2 * PLANTED_TOPICS + 1; w < count; w++)
        assert_at_most(frequencies[w], frequencies[w - 1]);
    free(words);
    ctrf_model_free(model);
}

static void sentences_are_ranked(void **state) {
    (void)state;
    static const char *const texts[] = {
        "t2w1 t2w2 t2w3 t2w4 t2w5 t2w6! t1w3 t1w4 t1w5 dreadful t1w6 t1w7 dreadful!",
        "t1w0 t1w1 t1w2 t1w3 t1w4 t1w5 t1w6 t1w7 t1w8 t1w9 t1w10 t1w11! t0w1 t0w2 t0w3 t0w4!",
        "unknown words only",
        "t3w1 t3w2 t3w3 t3w4 superb! t0w5 t0w6 t0w7! t1w8 superb t1w9 t1w2 superb t1w1 t1w0!"};
    static const struct {
        int32_t ranking;
        uint32_t best[2];
    } cases[] = {
        {CTRF_RANK_PROBABLE, {1, 0}}, {CTRF_RANK_PRAISING, {3, 2}}, {CTRF_RANK_DAMNING, {0, 1}}};
    ctrf_model_t *model = fit_recipe(&PLAIN, 600, PINNED_TOPICS);
    ctrf_corpus_t *test = corpus_of_texts(texts, COUNT_OF(texts));
    ctrf_result_t *result = infer_with(model, test, "detail=tokens");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t pairs[2 * 8];
        size_t found;
        OK(ctrf_result_top_sentences, result, 1, cases[i].ranking, 0, pairs, 8, &found);
        assert_in_range(found, cases[i].ranking == CTRF_RANK_PROBABLE ? 3 : 1, 3);
        assert_memory_equal(pairs, cases[i].best, sizeof cases[i].best);
    }
    ctrf_result_free(result);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
}

static void a_fit_says_why_it_stopped(void **state) {
    (void)state;
    ctrf_model_t *model = fit_recipe(&PLAIN, 200, "topics=4 max_rounds=2");
    assert_int_equal(ctrf_model_stop_reason(model), CTRF_STOP_MAX_ROUNDS);
    assert_near(model_figure(model, "rounds", -1), 2, 0);
    assert_near(model_figure(model, "documents", -1), 200, 0);
    ctrf_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_fit_finds_the_planted_topics),
        cmocka_unit_test(documents_and_tokens_get_their_planted_topics),
        cmocka_unit_test(the_papers_eta_is_the_planted_worth_of_each_topic),
        cmocka_unit_test(mean_shares_and_effects_are_those_of_the_training_documents),
        cmocka_unit_test(seed_words_pin_and_name_topics),
        cmocka_unit_test(the_number_of_topics_is_chosen_near_the_planted_one),
        cmocka_unit_test(words_are_ranked),
        cmocka_unit_test(sentences_are_ranked),
        cmocka_unit_test(a_fit_says_why_it_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
