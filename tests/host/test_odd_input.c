/* Degenerate corpora and strange text give finite results or a clear error. */
#include "host/host.h"

#include <float.h>

typedef struct {
    fit_method method;
    const char *settings;
} variant;

static const variant variants[] = {{ctrf_fit_mle, ""},
                                   {ctrf_fit_maxmargin, ""},
                                   {ctrf_fit_mle, "preset=paper"},
                                   {ctrf_fit_maxmargin, "preset=paper"}};

/* The model must load again and score its own documents. Frees the corpus. */
static void assert_fits(const variant *how, ctrf_corpus_t *corpus, const char *settings) {
    char all[200];
    (void)snprintf(all, sizeof all, "topics=4 max_rounds=4 %s %s", how->settings, settings);
    ctrf_model_t *fitted = fit_by(how->method, corpus, all), *model;
    void *bytes = saved_bytes(fitted);
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(fitted), &model);
    ctrf_result_t *result = infer_with(model, corpus, "detail=full");
    assert_sound(model, result);
    for (size_t d = 0; d < ctrf_corpus_size(corpus); d++)
        REQUIRE(!ctrf_result_statuses(result)[d], "%s", ctrf_result_message(result, d));
    assert_near(evaluated(model, corpus, "documents", -1), ctrf_corpus_size(corpus), 0);
    ctrf_result_free(result);
    free(bytes);
    ctrf_model_free(model);
    ctrf_model_free(fitted);
    ctrf_corpus_free(corpus);
}

/* Frees the corpus. */
static void assert_refused(const variant *how, ctrf_corpus_t *corpus, bool log_response,
                           const char *cause) {
    ctrf_options_t *options = options_with(how->settings);
    ctrf_model_t *model;
    OK(ctrf_options_set, options, "log_response", log_response ? "true" : "false");
    FAILS(CTRF_ERROR_INPUT, cause, how->method, corpus, options, &model);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
}

/* Ratings of `even` and `odd` in turn. */
static ctrf_corpus_t *rated(ctrf_corpus_t *corpus, double even, double odd) {
    for (size_t d = 0; d < ctrf_corpus_size(corpus); d++)
        OK(ctrf_corpus_set_responses, corpus, "rating", d, d % 2 ? &odd : &even, 1);
    return corpus;
}

static ctrf_corpus_t *unrated(size_t count) {
    return planted_corpus(0, count, AS_TEXT);
}

static void very_few_documents(void **state) {
    (void)state;
    for (const variant *how = variants; how < variants + COUNT_OF(variants); how++) {
        assert_refused(how, empty_corpus(), false, "no documents");
        assert_refused(how, planted_corpus(0, 1, RATED), false, "is always");
        assert_refused(how, planted_corpus(0, 1, LABELLED), false, "is always");
        if (how->method == ctrf_fit_mle) {
            assert_fits(how, unrated(1), "topics=20");
            assert_fits(how, unrated(1), "topics=auto");
            assert_fits(how, corpus_of_texts((const char *[]){"pool"}, 1), "");
        }
        for (size_t count = 2; count < 8; count++)
            assert_fits(how, planted_corpus(0, count, RATED), "topics=50");
        assert_fits(how, planted_corpus(0, 7, LABELLED), "topics=50");
        assert_fits(how, planted_corpus(0, 45, RATED), "topics=1");
    }
}

static void documents_without_words(void **state) {
    (void)state;
    const char *const texts[] = {"", "the", " \n", "and the", "pool"};
    for (const variant *how = variants; how < variants + COUNT_OF(variants); how++) {
        assert_refused(how, rated(corpus_of_texts(texts, 4), 1, 5), false, "no word");
        assert_fits(how, rated(corpus_of_texts(texts, 5), 1, 5), "");
    }
}

static void odd_ratings(void **state) {
    (void)state;
    for (const variant *how = variants; how < variants + COUNT_OF(variants); how++) {
        assert_refused(how, rated(unrated(30), 0.1, 0.1), false, "'rating' is always 0.1");
        assert_refused(how, rated(unrated(30), 4, NAN), false, "'rating' is always 4");
        assert_refused(how, rated(unrated(30), NAN, NAN), false, "no document has");
        assert_refused(how, rated(unrated(30), 3, 0), true, "document 1: response 'rating' is 0");
        assert_fits(how, rated(unrated(30), -1e15, 1e15), "");
        assert_fits(how, rated(unrated(30), 1e15 - 1, 1e15), "");
        assert_fits(how, rated(unrated(30), 0, 1e-15), "");
        assert_fits(how, rated(unrated(30), 1e-300, 1e15), "log_response=true");

        /* So few ratings that the held-out documents may have none. */
        ctrf_corpus_t *corpus = unrated(60);
        OK(ctrf_corpus_set_responses, corpus, "rating", 7, ((double[]){1, 5}), 2);
        assert_fits(how, corpus, "");
    }
    ctrf_corpus_t *corpus = unrated(3);
    FAILS(CTRF_ERROR_INPUT, "document 2", set_newest_response, corpus, "rating", INFINITY);
    FAILS(CTRF_ERROR_INPUT, "document 2", set_newest_response, corpus, "rating", -1e300);
    ctrf_corpus_free(corpus);
}

/* Each kind of feature twice over with the same values: `even` and `odd` in turn. */
static ctrf_corpus_t *with_features(float even, float odd) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    float values[REVIEW_TOKENS + 1];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i % 2 ? odd : even;
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = 0; d < 30; d++) {
        OK(add_planted, corpus, d, 1, AS_TOKENS | RATED);
        for (int32_t i = 0; i < 6; i++)
            OK(ctrf_corpus_add_feature, corpus, i / 2, names[i], values + d % 2,
               i / 2 == CTRF_FEATURE_DOCUMENT ? 1 : ctrf_corpus_token_count(corpus, d));
    }
    return corpus;
}

static void huge_tiny_constant_and_duplicate_features(void **state) {
    (void)state;
    static const float pairs[][2] = {
        {FLT_MAX, -FLT_MAX}, {FLT_MAX, 1e-30F}, {1e-44F, 2e-38F}, {7, 7}, {1, 1}, {0, 0}};
    for (const variant *how = variants; how < variants + COUNT_OF(variants); how++)
        for (size_t i = 0; i < COUNT_OF(pairs); i++)
            assert_fits(how, with_features(pairs[i][0], pairs[i][1]), "correlated=all");

    ctrf_corpus_t *tame = with_features(1e-3F, 2e-3F), *wild = with_features(FLT_MAX, -FLT_MAX);
    ctrf_model_t *model = fit_with(tame, "topics=4");
    ctrf_result_t *result = infer_with(model, wild, "detail=full");
    assert_sound(model, result);
    FAILS(CTRF_ERROR_INPUT, "document 29: value 0 of feature 'g' is NaN", ctrf_corpus_add_feature,
          tame, CTRF_FEATURE_DOCUMENT, "g", &(float){NAN}, 1);
    FAILS(CTRF_ERROR_INPUT, "infinite", ctrf_corpus_add_feature, tame, CTRF_FEATURE_DOCUMENT, "g",
          &(float){-INFINITY}, 1);
    FAILS(CTRF_ERROR_INPUT, "'e' is given twice", ctrf_corpus_add_feature, tame,
          CTRF_FEATURE_DOCUMENT, "e", &(float){1}, 1);
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_corpus_free(wild);
    ctrf_corpus_free(tame);
}

/* `text` ends in the known word "superb", so its last token shows that all of it was read. Returns
 * its number of tokens. */
static size_t assert_read_to_the_end(const char *settings, const char *text, size_t length) {
    ctrf_corpus_t *corpus = planted_corpus(0, 20, RATED);
    for (int rating = 1; rating <= 2; rating++) { /* twice, so that its words enter the model */
        OK(ctrf_corpus_add_text, corpus, text, length);
        OK(set_newest_response, corpus, "rating", rating);
    }
    ctrf_model_t *model = fit_with(corpus, settings);
    ctrf_result_t *result = infer_with(model, corpus, "detail=full");
    assert_sound(model, result);
    assert_int_equal(ctrf_result_statuses(result)[20], CTRF_OK);
    assert_null(flaw_in_spans(result, 20, length));
    size_t tokens = ctrf_result_token_count(result, 20);
    const uint32_t *last = ctrf_result_token_spans(result, 20) + 2 * (tokens - 1);
    assert_int_equal(last[0], length - strlen("superb"));
    assert_int_equal(last[1], length);
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
    return tokens;
}

static void a_sentence_of_100000_tokens(void **state) {
    char *text = repeated("t0w0 t1w1 clean ", 33333, "superb");
    assert_int_equal(assert_read_to_the_end(*state, text, strlen(text)), 100000);
    free(text);
}

static void a_word_of_a_megabyte(void **state) {
    const char *const letters[] = {"Ab", "É", "\xCC\x81"}; /* the last is a combining accent */
    for (size_t i = 0; i < COUNT_OF(letters); i++) {
        char *text = repeated(letters[i], 1 << 19, " superb");
        text[0] = text[1] = 'x';
        assert_int_equal(assert_read_to_the_end(*state, text, strlen(text)), 2);
        free(text);
    }
}

static void emoji_nul_and_invalid_utf8(void **state) {
    static const char text[] =
        "👍🏽 👨‍👩‍👧 t0w0\0t1w1 \0\0 \xFF\xFE caf\xE9 \xC0\x80 \xED\xA0\x80 "
        "\xF4\x90\x80\x80 \x80\x80 \xF0\x9F superb";
    assert_at_least(assert_read_to_the_end(*state, text, sizeof text - 1), 6);
}

static void assert_warning(ctrf_corpus_t *corpus, const char *settings, const char *expected) {
    ctrf_model_t *model = fit_with(corpus, settings);
    if (*expected)
        assert_contains(ctrf_model_warning(model), expected);
    else
        assert_string_equal(ctrf_model_warning(model), "");
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

static void a_fit_says_when_it_learned_nothing_or_its_topics_collapsed(void **state) {
    assert_warning(planted_corpus(0, 400, RATED), *state, "");
    assert_warning(rated(unrated(400), 1, 5), *state, "learned nothing about 'rating'");

    ctrf_corpus_t *labelled = unrated(400), *alike = empty_corpus();
    for (size_t d = 0; d < 400; d++) {
        OK(ctrf_corpus_set_label, labelled, d, d % 2 ? "odd" : "even");
        OK(ctrf_corpus_add_counts, alike, "bedbathpool", ((size_t[]){0, 3, 7, 11}),
           ((uint32_t[]){10, 10, 10}), 3);
    }
    assert_warning(labelled, *state, "learned nothing");
    assert_warning(alike, *state, "collapsed");
}

#define WITH_EACH_PRESET(test, settings)                                                           \
    cmocka_unit_test_prestate(test, settings),                                                     \
        cmocka_unit_test_prestate(test, settings " preset=paper")

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(very_few_documents),
        cmocka_unit_test(documents_without_words),
        cmocka_unit_test(odd_ratings),
        cmocka_unit_test(huge_tiny_constant_and_duplicate_features),
        WITH_EACH_PRESET(a_sentence_of_100000_tokens, "topics=4 max_rounds=2"),
        WITH_EACH_PRESET(a_word_of_a_megabyte, "topics=4 max_rounds=2 min_count=2"),
        WITH_EACH_PRESET(emoji_nul_and_invalid_utf8, "topics=4 max_rounds=2 min_count=2"),
        WITH_EACH_PRESET(a_fit_says_when_it_learned_nothing_or_its_topics_collapsed, "topics=4"),
    };
    return RUN_IN_HOST(tests);
}
