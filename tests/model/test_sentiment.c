/* Sentiment's zero and direction, under every kind of model. */
#include "model/opinions.h"

#define assert_polarity(model, text, expected)                                                     \
    REQUIRE(judge(model, text).polarity == CTRF_POLARITY_##expected, "\"%s\" has %.3f", text,      \
            judge(model, text).sentiment)

static ctrf_model_t *fit_plan(opinion_plan plan, const char *settings) {
    return fit_opinions(plan, 0, 1500, options_with(settings));
}

/* Both free the model. */
static void check_foreign(ctrf_model_t *model) {
    assert_polarity(model, "N1 v2 good3", POSITIVE);
    assert_polarity(model, "N1 v2 bad3", NEGATIVE);
    assert_polarity(model, "N1 v2 n3 v4", NEUTRAL);
    ctrf_model_free(model);
}

static void check_english(ctrf_model_t *model) {
    assert_polarity(model, "The room was lovely.", POSITIVE);
    assert_polarity(model, "The room was dirty.", NEGATIVE);
    assert_polarity(model, "The room was not lovely.", NEGATIVE);
    assert_polarity(model, "The room was upstairs.", NEUTRAL);
    assert_polarity(model, "The waiter was rude.", NEGATIVE); /* training saw neither word */
    ctrf_model_free(model);
}

static void zero_is_neutral_for_any_skew_and_scale(void **state) {
    (void)state;
    check_foreign(fit_plan((opinion_plan){.praise = 0.5}, ""));
    check_foreign(fit_plan((opinion_plan){.praise = 0.9, .offset = -500, .factor = 100}, ""));
    check_foreign(fit_plan((opinion_plan){.praise = 0.1, .factor = 0.001}, "bounded=false"));
    check_foreign(fit_plan((opinion_plan){.praise = 0.9}, "word_weights=false"));
}

static void praise_that_predicts_less_than_the_average_rating_is_still_praise(void **state) {
    (void)state;
    ctrf_model_t *model = fit_plan((opinion_plan){.praise = 0.95}, "");
    const char *mild = "N1 v2 good3 n2 v1 plain4 n3 v3 plain7";
    assert_at_most(judge(model, mild).prediction,
                   ctrf_model_link(model, 0, ctrf_model_intercept(model, 0)));
    assert_at_least(judge(model, mild).sentiment, 0.02);
    ctrf_model_free(model);
}

static void english_praise_is_positive_whatever_the_response_is(void **state) {
    (void)state;
    check_english(fit_plan((opinion_plan){.english = true}, ""));
    check_english(fit_plan((opinion_plan){.english = true, .factor = -1}, ""));
    check_english(fit_plan((opinion_plan){.english = true, .unrelated = true}, ""));
    check_english(fit_plan((opinion_plan){.english = true, .unrated = true}, ""));
    check_english(fit_plan((opinion_plan){.english = true, .classes = {"z", "a"}}, ""));
    check_english(fit_plan((opinion_plan){.english = true}, "preset=paper"));
}

static void foreign_classes_are_ordered_by_their_names_or_the_users_lexicon(void **state) {
    (void)state;
    check_foreign(fit_plan((opinion_plan){.classes = {"2", "10"}}, ""));
    check_foreign(fit_plan((opinion_plan){.classes = {"Negativo", "Positivo"}}, ""));
    ctrf_options_t *options = options_with("");
    OK(ctrf_options_set, options, "polarity_lexicon",
       "good1 1\ngood2 1\ngood4 1\nbad1 -1\nbad2 -1\nbad4 -1\n");
    check_foreign(fit_opinions((opinion_plan){.classes = {"z", "a"}}, 0, 1500, options));
}

static void without_a_lexicon_or_an_ordered_response_all_is_neutral(void **state) {
    (void)state;
    const opinion_plan plans[] = {{.classes = {"z", "a"}}, {.unrated = true}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        ctrf_model_t *model = fit_plan(plans[i], "");
        assert_near(judge(model, "N1 v2 good3 excellent").sentiment, 0, 0);
        ctrf_model_free(model);
    }
}

static void commas_move_neither_sentiment_nor_prediction(void **state) {
    (void)state;
    ctrf_model_t *model = fit_plan((opinion_plan){.english = true, .commas = true}, "");
    verdict with = judge(model, "Room, dirty, bed, noisy, pool, shabby.");
    verdict without = judge(model, "Room dirty bed noisy pool shabby.");
    assert_near(with.prediction, without.prediction, 0.3);
    assert_near(with.sentiment, without.sentiment, 0.01);
    assert_near(judge(model, "The, was, the (was)!").sentiment, 0, 0);
    ctrf_model_free(model);
}

static void an_update_keeps_the_valences(void **state) {
    (void)state;
    ctrf_model_t *start = fit_plan((opinion_plan){.praise = 0.9}, "");
    ctrf_model_t *model = fit_opinions((opinion_plan){.praise = 0.9}, 5000, 30,
                                       starting_from(start, "warm_documents=new"));
    assert_near(judge(model, "N1 v2 good3").sentiment, judge(start, "N1 v2 good3").sentiment, 0.01);
    check_foreign(model);
    ctrf_model_free(start);
}

static void a_model_of_the_first_release_has_sentiment_too(void **state) {
    (void)state;
    const char *const paths[] = {CTRF_SOURCE "/tests/golden/default.ctrf",
                                 CTRF_SOURCE "/tests/golden/paper.ctrf"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ctrf_model_t *model;
        OK(ctrf_model_load, paths[i], &model);
        assert_polarity(model, "The staff were friendly.", POSITIVE);
        assert_polarity(model, "The bathroom was filthy.", NEGATIVE);
        assert_polarity(model, "We stayed four nights.", NEUTRAL);
        ctrf_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_is_neutral_for_any_skew_and_scale),
        cmocka_unit_test(praise_that_predicts_less_than_the_average_rating_is_still_praise),
        cmocka_unit_test(english_praise_is_positive_whatever_the_response_is),
        cmocka_unit_test(foreign_classes_are_ordered_by_their_names_or_the_users_lexicon),
        cmocka_unit_test(without_a_lexicon_or_an_ordered_response_all_is_neutral),
        cmocka_unit_test(commas_move_neither_sentiment_nor_prediction),
        cmocka_unit_test(an_update_keeps_the_valences),
        cmocka_unit_test(a_model_of_the_first_release_has_sentiment_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
