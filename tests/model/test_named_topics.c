/* Named topics: from seeds, names, phrases, vectors and examples; and through warm starts. */
#include "model/results.h"

#include <unistd.h>

enum { DOCUMENTS = 400 };

/* Opinion words earn all of the second one's ratings, so that no topic word is praise or blame. */
static ctrf_corpus_t *planted, *opinions;

static int make_corpus(void **state) {
    (void)state;
    planted = planted_corpus(0, DOCUMENTS, AS_TEXT | RATED);
    opinions = empty_corpus();
    for (size_t i = 0; i < DOCUMENTS; i++) {
        review made;
        planted_review(i, &made);
        made.rating = 3;
        for (size_t n = 0; n < made.count; n++) {
            char letter = made.bytes[made.offsets[n]];
            made.rating += 0.3 * ((letter == 's') - (letter == 'd'));
        }
        OK(add_review, opinions, &made, AS_TEXT | RATED);
    }
    return 0;
}

static int free_corpus(void **state) {
    (void)state;
    ctrf_corpus_free(planted);
    ctrf_corpus_free(opinions);
    return 0;
}

static ctrf_options_t *seeded(ctrf_options_t *options, const char *seeds) {
    OK(ctrf_options_set, options, "seed_words", seeds);
    return options;
}

static ctrf_model_t *fit_seeded(const ctrf_corpus_t *corpus, const char *settings,
                                const char *seeds) {
    return fit_by_options(ctrf_fit_mle, corpus, seeded(options_with(settings), seeds));
}

static ctrf_result_t *infer_text(const ctrf_model_t *model, const char *text) {
    ctrf_corpus_t *corpus = corpus_of_texts(&text, 1);
    ctrf_result_t *result = infer_with(model, corpus, "mentions=true");
    ctrf_corpus_free(corpus);
    return result;
}

static size_t topic_of(const ctrf_model_t *model, const char *text) {
    ctrf_result_t *result = infer_text(model, text);
    size_t topic = largest_of(ctrf_result_topics(result), ctrf_model_topic_count(model));
    ctrf_result_free(result);
    return topic;
}

/* Bit k is set if the text mentions topic k. */
static unsigned mentioned(const ctrf_model_t *model, const char *text) {
    ctrf_result_t *result = infer_text(model, text);
    unsigned topics = 0;
    for (size_t m = 0; m < ctrf_result_mention_count(result, 0); m++)
        topics |= 1U << ctrf_result_mention_topics(result, 0)[m];
    ctrf_result_free(result);
    return topics;
}

/* How many of ten sentences, which hold all of a planted topic's words, go to `topic`. */
static size_t sentences_taken(const ctrf_model_t *model, int planted_topic, size_t topic) {
    size_t taken = 0;
    for (int word = 0; word < PLANTED_WORDS; word += 4) {
        char text[100];
        (void)snprintf(text, sizeof text, "t%dw%d t%dw%d t%dw%d t%dw%d", planted_topic, word,
                       planted_topic, word + 1, planted_topic, word + 2, planted_topic, word + 3);
        taken += topic_of(model, text) == topic;
    }
    return taken;
}

static ctrf_model_t *reloaded(const ctrf_model_t *model) {
    ctrf_model_t *copy;
    void *bytes = saved_bytes(model);
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(model), &copy);
    free(bytes);
    return copy;
}

/* With so many free topics, unanchored ones would split the planted topic among them. */
static void one_seed_takes_its_whole_topic_and_leaves_the_rest(void **state) {
    (void)state;
    ctrf_model_t *model = fit_seeded(planted, "topics=12", "t2w3; other: t0w7");
    assert_string_equal(ctrf_model_topic_name(model, 0), "t2w3");
    assert_int_equal(sentences_taken(model, 2, 0), 10);
    assert_int_equal(sentences_taken(model, 0, 1), 10);
    assert_int_equal(sentences_taken(model, 1, 0) + sentences_taken(model, 3, 0), 0);
    assert_int_equal(sentences_taken(model, 1, 1) + sentences_taken(model, 3, 1), 0);
    assert_near(ctrf_model_topic_shares(model)[0], 0.25, 0.08);
    ctrf_model_free(model);
}

static void named_topics_have_equal_prior_means(void **state) {
    (void)state;
    ctrf_model_t *model = fit_seeded(planted, "topics=4", "large: t0w0, t1w0, t2w0; small: t3w0");
    const float *means = ctrf_model_feature_mean(model, 0);
    assert_near(means[0], means[1], 0);
    ctrf_model_free(model);
}

static void a_clause_can_mention_two_topics_or_none(void **state) {
    (void)state;
    ctrf_model_t *model = fit_seeded(opinions, "topics=4", "a: t0w0; b: t1w0");
    assert_int_equal(mentioned(model, "t0w5 t1w5"), 3);
    assert_int_equal(mentioned(model, "t2w5 t2w6 t2w7") & 3, 0);
    assert_int_equal(mentioned(model, "superb"), 0);

    const char *text = "superb t0w5 and the dreadful t1w5";
    ctrf_result_t *result = infer_text(model, text);
    assert_int_equal(ctrf_result_mention_count(result, 0), 2);
    assert_int_equal(ctrf_result_mention_spans(result, 0)[1], strstr(text, " and") - text);
    assert_true(ctrf_result_mention_polarities(result, 0)[0] == CTRF_POLARITY_POSITIVE);
    assert_true(ctrf_result_mention_polarities(result, 0)[1] == CTRF_POLARITY_NEGATIVE);
    ctrf_result_free(result);
    ctrf_model_free(model);
}

static void a_span_grows_until_it_holds_an_opinion(void **state) {
    (void)state;
    ctrf_model_t *model = fit_seeded(opinions, "topics=4", "a: t0w0; b: t1w0");
    const char *texts[] = {"t0w5 t0w6, which was dreadful", "t0w5 and the t1w5 were dreadful",
                           "dreadful, that t0w5 t0w6", "t0w5, t1w5 were dreadful"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ctrf_result_t *result = infer_text(model, texts[i]);
        assert_int_equal(ctrf_result_mention_count(result, 0), 1 + i % 2);
        for (size_t m = 0; m < 1 + i % 2; m++)
            assert_true(ctrf_result_mention_polarities(result, 0)[m] == CTRF_POLARITY_NEGATIVE);
        ctrf_result_free(result);
    }
    ctrf_model_free(model);
}

static void a_sentence_of_many_clauses_loses_no_mention(void **state) {
    (void)state;
    enum { PAIRS = 50 };
    static const char pair[] = "superb t0w1, dreadful t1w1, ";
    char text[PAIRS * sizeof pair];
    for (size_t i = 0; i < PAIRS; i++)
        memcpy(text + i * strlen(pair), pair, sizeof pair);
    ctrf_model_t *model = fit_seeded(opinions, "topics=4", "a: t0w0; b: t1w0");
    ctrf_result_t *result = infer_text(model, text);
    assert_int_equal(ctrf_result_mention_count(result, 0), 2 * PAIRS);
    for (size_t m = 0; m < ctrf_result_mention_count(result, 0); m++)
        assert_int_equal(ctrf_result_mention_topics(result, 0)[m], m % 2);
    ctrf_result_free(result);
    ctrf_model_free(model);
}

static void a_phrase_is_one_seed_and_its_words_stay_free(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, DOCUMENTS, AS_TEXT);
    for (int i = 0; i < 20; i++) {
        char text[100];
        (void)snprintf(text, sizeof text, "t1w%d T0W9 for t0w8 t1w%d", i, i + 20);
        OK(ctrf_corpus_add_text, corpus, text, strlen(text));
    }
    ctrf_model_t *fitted = fit_seeded(corpus, "topics=4", "a: t0w0, t0w1; b: t1w0, t0w9  FOR t0w8");
    ctrf_model_t *model = reloaded(fitted);
    assert_true(find_word(model, "t0w9 for t0w8") >= 0 && find_word(model, "for") < 0);
    assert_int_equal(mentioned(model, "t0w9 for t0w8"), 2);
    assert_int_equal(mentioned(model, "t0w8 for t0w9"), 1);
    assert_int_equal(mentioned(model, "t0w9 for. T0w8"), 1);
    assert_string_equal(ctrf_model_warning(model), "");
    ctrf_model_free(fitted);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

static void seeds_that_never_occur_are_named_in_a_warning(void **state) {
    (void)state;
    ctrf_model_t *model =
        fit_seeded(planted, "topics=4", "a: t0w0\xEF\xBC\x8Czzzzq; b: t1w0, t1w1 for t2w2");
    assert_contains(ctrf_model_warning(model),
                    "2 of the seeds never occur in the documents: 'zzzzq', 't1w1 for t2w2'.");
    ptrdiff_t unknown = find_word(model, "zzzzq");
    assert_at_least(unknown, 0);
    assert_at_most(ctrf_model_word_probabilities(model)[4 * unknown], 1e-6);
    ctrf_model_free(model);
    const char *cases[][2] = {{"food, service", "part topics by ';'"},
                              {": t0w0", "nor one name"},
                              {"t0w0; b: T0W0", "'t0w0' is in two topics"},
                              {"a: t0w0; a: t1w0", "repeats a name"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fit_fails(planted, seeded(options_with("topics=4"), cases[i][0]),
                         CTRF_ERROR_ARGUMENT, cases[i][1]);
}

/* No sentence has two of a topic's nouns, and neither name occurs. */
static void built_in_vectors_tell_what_an_english_name_means(void **state) {
    (void)state;
    static const char *const nouns[] = {"waiter",    "pasta",   "waitress", "pizza",
                                        "bartender", "salad",   "carpet",   "window",
                                        "street",    "station", "ticket",   "museum"};
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < 10 * COUNT_OF(nouns); i++) {
        char text[100];
        (void)snprintf(text, sizeof text, "The %s was there.", nouns[i % COUNT_OF(nouns)]);
        OK(ctrf_corpus_add_text, corpus, text, strlen(text));
    }
    ctrf_model_t *model = fit_seeded(corpus, "topics=2", "waiters; lasagna");
    for (size_t i = 0; i < 6; i++)
        assert_int_equal(topic_of(model, nouns[i]), i % 2);
    ctrf_model_free(model);
    assert_fit_fails(corpus, seeded(options_with("topics=2 vectors=none"), "waiters; lasagna"),
                     CTRF_ERROR_INPUT, "no word of topic 'waiters' occurs");
    ctrf_corpus_free(corpus);
}

static void a_file_of_vectors_places_a_seed_and_the_model_needs_it_no_more(void **state) {
    (void)state;
    char path[] = "/tmp/ctrf-named-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    REQUIRE(file, "cannot write %s", path);
    for (int k = 0; k < PLANTED_TOPICS; k++)
        for (int word = 0; word < PLANTED_WORDS; word++)
            (void)fprintf(file, "t%dw%d %d %d %d %d\n", k, word, k == 0, k == 1, k == 2, k == 3);
    (void)fprintf(file, "stranger 0 0 1 0\n");
    assert_int_equal(fclose(file), 0);
    ctrf_options_t *options = seeded(options_with("topics=4"), "stranger");
    OK(ctrf_options_set, options, "vectors", path);
    ctrf_model_t *first = fit_by_options(ctrf_fit_mle, planted, options);
    unlink(path);
    ctrf_model_t *second =
        fit_by_options(ctrf_fit_mle, planted, starting_from(first, "warm_documents=all"));
    assert_int_equal(sentences_taken(first, 2, 0), 10);
    assert_int_equal(sentences_taken(second, 2, 0), 10);
    ctrf_model_free(first);
    ctrf_model_free(second);
    assert_fit_fails(planted, seeded(options_with("vectors=/absent/file"), "t0w0"), CTRF_ERROR_IO,
                     "/absent/file");
}

/* Labels the sentences of each planted topic by `names`, where NULL is no topic. */
static ctrf_options_t *taught(ctrf_options_t *options, const char *const names[PLANTED_TOPICS]) {
    for (int i = 0; i < 120; i++) {
        char text[100];
        int k = i % PLANTED_TOPICS, word = i / PLANTED_TOPICS;
        (void)snprintf(text, sizeof text, "t%dw%d t%dw%d t%dw%d", k, word, k, word / 3, k,
                       word / 6);
        OK(ctrf_options_add_example, options, text, strlen(text), names + k, names[k] != NULL);
    }
    return options;
}

static void examples_alone_name_topics_whatever_the_names_mean(void **state) {
    (void)state;
    /* One name is a word of another topic, and the other is no word. */
    const char *names[] = {NULL, "t3w0", "B", NULL};
    ctrf_model_t *model =
        fit_by_options(ctrf_fit_mle, planted, taught(options_with("topics=6"), names));
    assert_string_equal(ctrf_model_topic_name(model, 0), "t3w0");
    assert_string_equal(ctrf_model_topic_name(model, 1), "B");
    assert_int_equal(sentences_taken(model, 1, 0), 10);
    assert_int_equal(sentences_taken(model, 2, 1), 10);
    assert_int_equal(mentioned(model, "t3w0 t3w1 t3w2") & 3, 0);
    assert_string_equal(ctrf_model_warning(model), "");
    ctrf_model_free(model);
}

static void examples_widen_a_seeded_topic_and_a_warm_start_keeps_that(void **state) {
    (void)state;
    const char *names[] = {"a", "a", "stray", NULL}, *seeds = "a: t0w0; b: t3w0";
    ctrf_model_t *plain = fit_seeded(planted, "topics=5", seeds);
    ctrf_model_t *first = fit_by_options(ctrf_fit_mle, planted,
                                         taught(seeded(options_with("topics=5"), seeds), names));
    ctrf_model_t *saved = reloaded(first);
    ctrf_model_t *second =
        fit_by_options(ctrf_fit_mle, planted, starting_from(saved, "warm_documents=all"));
    assert_int_equal(sentences_taken(plain, 1, 0), 0);
    assert_int_equal(sentences_taken(first, 1, 0), 10);
    assert_int_equal(sentences_taken(second, 1, 0), 10);
    /* No example has "b", so its sentences without a label say nothing against it. */
    assert_int_equal(mentioned(first, "t3w1 t3w2 t3w3"), 2);
    assert_contains(ctrf_model_warning(first), "lacks 1 of the examples' topics, such as 'stray'");
    ctrf_model_t *models[] = {plain, first, saved, second};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        ctrf_model_free(models[i]);
    assert_fit_fails(planted, taught(seeded(options_with("topics=4"), "c: t0w0"), names),
                     CTRF_ERROR_INPUT, "no example has a topic that seed_words names");
}

static void a_warm_start_gives_each_name_to_the_topic_that_it_matches(void **state) {
    (void)state;
    size_t matches[PLANTED_TOPICS];
    ctrf_model_t *start = fit_with(planted, "topics=4");
    assert_at_least(match_planted_topics(start, matches), 0.8);
    for (int k = 0; k < PLANTED_TOPICS; k++) {
        char seeds[32];
        (void)snprintf(seeds, sizeof seeds, "mine: t%dw4", k);
        ctrf_model_t *fitted =
            fit_by_options(ctrf_fit_mle, planted, seeded(starting_from(start, ""), seeds));
        ctrf_model_t *model = reloaded(fitted);
        for (size_t topic = 0; topic < PLANTED_TOPICS; topic++)
            assert_true(!strcmp(ctrf_model_topic_name(model, topic), "mine") ==
                        (topic == matches[k]));
        for (int other = 0; other < PLANTED_TOPICS; other++)
            assert_int_equal(sentences_taken(model, other, matches[other]), 10);
        ctrf_model_free(fitted);
        ctrf_model_free(model);
    }
    ctrf_model_free(start);
}

static void an_update_cannot_move_a_named_topic(void **state) {
    (void)state;
    ctrf_model_t *start = fit_seeded(planted, "topics=4", "a: t0w0");
    ctrf_corpus_t *news = empty_corpus();
    for (int i = 0; i < 100; i++) {
        char text[100];
        (void)snprintf(text, sizeof text, "t0w0 t1w%d t0w0 t1w%d superb", i % 40, i / 3);
        OK(ctrf_corpus_add_text, news, text, strlen(text));
        OK(set_newest_response, news, "rating", 3 + i % 2);
    }
    ctrf_model_t *model =
        fit_by_options(ctrf_fit_mle, news, starting_from(start, "warm_documents=new"));
    assert_int_equal(sentences_taken(model, 0, 0), 10);
    assert_int_equal(sentences_taken(model, 1, 0), 0);
    ctrf_model_free(start);
    ctrf_model_free(model);
    ctrf_corpus_free(news);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_seed_takes_its_whole_topic_and_leaves_the_rest),
        cmocka_unit_test(named_topics_have_equal_prior_means),
        cmocka_unit_test(a_clause_can_mention_two_topics_or_none),
        cmocka_unit_test(a_span_grows_until_it_holds_an_opinion),
        cmocka_unit_test(a_sentence_of_many_clauses_loses_no_mention),
        cmocka_unit_test(a_phrase_is_one_seed_and_its_words_stay_free),
        cmocka_unit_test(seeds_that_never_occur_are_named_in_a_warning),
        cmocka_unit_test(built_in_vectors_tell_what_an_english_name_means),
        cmocka_unit_test(a_file_of_vectors_places_a_seed_and_the_model_needs_it_no_more),
        cmocka_unit_test(examples_alone_name_topics_whatever_the_names_mean),
        cmocka_unit_test(examples_widen_a_seeded_topic_and_a_warm_start_keeps_that),
        cmocka_unit_test(a_warm_start_gives_each_name_to_the_topic_that_it_matches),
        cmocka_unit_test(an_update_cannot_move_a_named_topic),
    };
    return cmocka_run_group_tests(tests, make_corpus, free_corpus);
}
