/* Documents drawn from the model itself, whose feature weights a fit must find again. */
#include "model/results.h"

enum { TOPICS = PLANTED_TOPICS, DOCUMENTS = 600, TOKENS = 80 };
enum { FLAG, REAL, SEASON, TIE, FEATURES };

static const char *const NAMES[FEATURES] = {"flag", "real", "season", "tie"};
static const int32_t KINDS[FEATURES] = {CTRF_FEATURE_TOKEN, CTRF_FEATURE_TOKEN,
                                        CTRF_FEATURE_DOCUMENT, CTRF_FEATURE_LINK};
/* Adding one number to all the weights of a token feature changes nothing, so these sum to 0. */
static const double WEIGHTS[FEATURES][TOPICS] = {
    {1.2, -0.4, -0.4, -0.4}, {0, 0.7, -0.7, 0}, {-0.3, -0.3, -0.3, 0.9}, {2.5, 2.5, 0, 0}};

static size_t draw_index(ctrf_random *random, const double *weights, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    size_t index = 0;
    double rest = total * ctrf_random_uniform(random);
    while (index + 1 < count && (rest -= weights[index]) > 0)
        index++;
    return index;
}

/* Sentences have two tokens, so that their pairs of topics can be listed. */
static void draw_sentence(review *made, float (*values)[TOKENS], const double *base,
                          ctrf_random *random) {
    size_t first = made->count;
    double potentials[2][TOPICS] = {{0}}, pairs[TOPICS * TOPICS];
    values[TIE][first] = (float)ctrf_random_below(random, 2);
    for (size_t n = first; n < first + 2; n++) {
        values[FLAG][n] = (float)!ctrf_random_below(random, 3);
        values[REAL][n] = (float)random_normal(random);
        for (size_t k = 0; k < TOPICS; k++)
            potentials[n - first][k] =
                base[k] + values[FLAG][n] * WEIGHTS[FLAG][k] + values[REAL][n] * WEIGHTS[REAL][k];
    }
    for (size_t a = 0; a < TOPICS; a++)
        for (size_t b = 0; b < TOPICS; b++)
            pairs[a * TOPICS + b] = exp(potentials[0][a] + potentials[1][b] +
                                        (a == b ? values[TIE][first] * WEIGHTS[TIE][a] : 0));
    int pair = (int)draw_index(random, pairs, COUNT_OF(pairs));
    append_planted_word(made, pair / TOPICS, ctrf_random_below(random, PLANTED_WORDS), true);
    append_planted_word(made, pair % TOPICS, ctrf_random_below(random, PLANTED_WORDS), false);
}

/* The real values are given in these units, and the season from this origin. */
static ctrf_corpus_t *drawn_corpus(float unit, float origin) {
    ctrf_corpus_t *corpus = empty_corpus();
    ctrf_random random = ctrf_random_stream(1, 0);
    for (size_t d = 0; d < DOCUMENTS; d++) {
        review made = {0};
        float values[FEATURES][TOKENS] = {{0}};
        double season = random_normal(&random), base[TOPICS];
        for (size_t k = 0; k < TOPICS; k++)
            base[k] = random_normal(&random) + season * WEIGHTS[SEASON][k];
        while (made.count < TOKENS)
            draw_sentence(&made, values, base, &random);
        values[SEASON][0] = origin + unit * (float)season;
        for (size_t n = 0; n < TOKENS; n++)
            values[REAL][n] *= unit;
        OK(add_review, corpus, &made, AS_TOKENS);
        for (size_t m = 0; m < FEATURES; m++)
            OK(ctrf_corpus_add_feature, corpus, KINDS[m], NAMES[m], values[m],
               m == SEASON ? 1 : TOKENS);
    }
    return corpus;
}

static void check_recovery(float unit, float origin) {
    ctrf_corpus_t *corpus = drawn_corpus(unit, origin);
    ctrf_model_t *model = fit_with(corpus, "topics=4 preset=paper");
    size_t matches[TOPICS];
    assert_at_least(match_planted_topics(model, matches), 1);
    for (size_t m = 0; m < FEATURES; m++) {
        size_t feature = (size_t)find_feature(model, NAMES[m]);
        assert_int_equal(ctrf_model_feature_kind(model, feature), KINDS[m]);
        const float *mean = ctrf_model_feature_mean(model, feature);
        double centre = m == TIE ? 0 : (mean[0] + mean[1] + mean[2] + mean[3]) / TOPICS;

        for (size_t k = 0; k < TOPICS; k++)
            assert_near(mean[matches[k]] - centre, WEIGHTS[m][k], m == TIE ? 0.8 : 0.35);
    }
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

static void planted_weights_are_recovered(void **state) {
    (void)state;
    check_recovery(1, 0);
}

static void the_units_of_features_do_not_matter(void **state) {
    (void)state;
    check_recovery(300, 100000);
}

/* The rating rises by 0.5 for each 100 of price, and by 2 if all tokens are stressed. */
static ctrf_corpus_t *priced_corpus(size_t first, size_t count, bool with_features) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t number = first; number < first + count; number++) {
        ctrf_random random = ctrf_random_stream(2, number);
        review made;
        planted_review(number, &made);
        float price = (float)(500 + 100 * random_normal(&random)), stressed[REVIEW_TOKENS];
        double rate = ctrf_random_uniform(&random);
        for (size_t n = 0; n < made.count; n++)
            stressed[n] = (float)(ctrf_random_uniform(&random) < rate);
        made.rating += price / 200 + 2 * rate;
        OK(add_review, corpus, &made, AS_TOKENS | RATED);
        if (!with_features)
            continue;
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "price", &price, 1);
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_TOKEN, "stressed", stressed, made.count);
    }
    return corpus;
}

static void the_readout_uses_document_and_token_features(void **state) {
    (void)state;
    ctrf_corpus_t *train = priced_corpus(0, 600, true);
    ctrf_corpus_t *test = priced_corpus(PLANTED_TEST, 300, true);
    ctrf_corpus_t *bare = priced_corpus(PLANTED_TEST, 300, false);
    for (size_t margin = 0; margin < 2; margin++) {
        ctrf_model_t *model = fit_by(margin ? ctrf_fit_maxmargin : ctrf_fit_mle, train, "topics=4");
        assert_at_least(evaluated(model, test, "r2", 0), 0.75);
        assert_at_most(evaluated(model, bare, "r2", 0), 0.45);
        ctrf_model_free(model);
    }
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
    ctrf_corpus_free(bare);
}

static void a_missing_document_feature_counts_as_average(void **state) {
    (void)state;
    ctrf_corpus_t *train = empty_corpus(), *test = empty_corpus();
    for (size_t number = 0; number < 128; number++) {
        OK(add_planted, train, number, 1, RATED);
        OK(ctrf_corpus_add_feature, train, CTRF_FEATURE_DOCUMENT, "age",
           &(float){number % 2 ? 20 : 60}, 1);
    }
    for (size_t d = 0; d < 3; d++)
        OK(add_planted, test, PLANTED_TEST, 1, AS_TEXT);
    OK(ctrf_corpus_add_feature, test, CTRF_FEATURE_DOCUMENT, "never seen", &(float){7}, 1);
    OK(add_planted, test, PLANTED_TEST, 1, AS_TEXT);
    OK(ctrf_corpus_add_feature, test, CTRF_FEATURE_DOCUMENT, "age", &(float){40}, 1);
    ctrf_model_t *model = fit_with(train, "topics=4");
    ctrf_result_t *result = infer_with(model, test, "detail=full");
    for (size_t d = 1; d < 4; d++)
        assert_same_document(model, result, 0, result, d);
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

static void the_option_links_chooses_the_link_features(void **state) {
    (void)state;
    static const char *const settings[] = {"links=none", "links=features", "links=neighbours"};
    ctrf_corpus_t *corpus = drawn_corpus(1, 0);
    for (size_t wanted = 0; wanted < COUNT_OF(settings); wanted++) {
        char all[64];
        snprintf(all, sizeof all, "%s topics=2 max_rounds=1", settings[wanted]);
        ctrf_model_t *model = fit_with(corpus, all);
        size_t links = 0;
        for (size_t m = 0; m < ctrf_model_feature_count(model); m++)
            links += ctrf_model_feature_kind(model, m) == CTRF_FEATURE_LINK;
        assert_int_equal(links, wanted);
        assert_string_equal(ctrf_model_feature_name(model, 0), "default");
        ctrf_model_free(model);
    }
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_weights_are_recovered),
        cmocka_unit_test(the_units_of_features_do_not_matter),
        cmocka_unit_test(the_readout_uses_document_and_token_features),
        cmocka_unit_test(a_missing_document_feature_counts_as_average),
        cmocka_unit_test(the_option_links_chooses_the_link_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
