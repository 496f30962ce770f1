/* The priors of the word weights, on few reviews. */
#include "model/opinions.h"
#include "model/ranks.h"

enum { FEW = 60 };
static const opinion_plan ENGLISH = {.english = true}, FOREIGN = {0};

static ctrf_options_t *with_prior(const ctrf_model_t *prior, const char *settings) {
    ctrf_options_t *options = options_with(settings);
    OK(ctrf_options_set_prior, options, prior);
    return options;
}

/* Frees the model. */
static double foreign_r2(ctrf_model_t *model) {
    ctrf_corpus_t *test = opinion_corpus(FOREIGN, OPINION_TEST, 500);
    double r2 = evaluated(model, test, "r2", 0);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
    return r2;
}

static void a_word_that_training_never_saw_counts(void **state) {
    (void)state;
    const char *praise = "The room was magnificent.", *blame = "The room was atrocious.";
    ctrf_model_t *model = fit_opinions(ENGLISH, 0, FEW, options_with(""));
    ctrf_model_t *bare = fit_opinions(ENGLISH, 0, FEW, options_with("builtin_priors=false"));
    assert_at_least(judge(model, praise).prediction - judge(model, blame).prediction, 1);
    assert_between(model_figure(model, "lexicon_share", -1), 0.2, 1);
    assert_near(judge(bare, praise).prediction, judge(bare, blame).prediction, 1e-6);
    ctrf_model_free(model);
    ctrf_model_free(bare);
}

static void the_lexicon_counts_for_little_where_the_response_is_not_sentiment(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < 400; i++) {
        char text[OPINION_BYTES];
        write_opinions(&ENGLISH, i, text);
        OK(ctrf_corpus_add_text, corpus, text, strlen(text));
        OK(set_newest_response, corpus, "price",
           !!strstr(text, "pool") + !!strstr(text, "view") + (double)(i % 3) / 4);
    }
    ctrf_model_t *model = fit_with(corpus, "topics=2");
    assert_at_most(model_figure(model, "lexicon_share", -1), 0.1);
    assert_at_least(model_figure(model, "heldout_r2", 0), 0.7);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

/* Each word is in three documents, so its own weight has little to learn from. */
static void vectors_let_rare_words_borrow_from_their_kind(void **state) {
    (void)state;
    static const char *const kinds[2] = {
        "dog cat horse cow sheep goat lion tiger bear wolf fox deer rabbit mouse rat monkey zebra "
        "camel donkey elephant giraffe leopard otter badger squirrel ",
        "car truck bus train tram taxi van bicycle motorcycle tractor boat ship ferry plane "
        "helicopter scooter lorry jeep yacht subway wagon sedan ambulance limousine canoe "};
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t copy = 0; copy < 3; copy++) {
        for (size_t kind = 0; kind < 2; kind++) {
            for (const char *word = kinds[kind]; *word; word += strcspn(word, " ") + 1) {
                char text[OPINION_BYTES];
                write_opinions(&ENGLISH, ctrf_corpus_size(corpus), text);
                sprintf(text + strlen(text), "%.*s", (int)strcspn(word, " "), word);
                OK(ctrf_corpus_add_text, corpus, text, strlen(text));
                OK(set_newest_response, corpus, "wheels", (double)kind);
            }
        }
    }
    ctrf_model_t *model = fit_with(corpus, "topics=2");
    assert_between(model_figure(model, "vectors_share", -1), 0.2, 1);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
}

static void any_model_of_the_same_words_is_a_prior_and_a_useless_one_does_no_harm(void **state) {
    (void)state;
    const struct {
        opinion_plan plan;
        const char *settings;
        double least_gain;
    } cases[] = {{{.offset = 7, .factor = 100}, "", 0.05},
                 {{.factor = -1}, "word_weights=false", 0.05},
                 {{.classes = {"z", "a"}}, "", 0.05},
                 {{.unrelated = true}, "", -0.03},
                 {{.english = true, .unrated = true}, "", -0.01}};
    double alone = foreign_r2(fit_opinions(FOREIGN, 0, FEW, options_with("")));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ctrf_model_t *prior =
            fit_opinions(cases[i].plan, 1000, 1500, options_with(cases[i].settings));
        double helped = foreign_r2(fit_opinions(FOREIGN, 0, FEW, with_prior(prior, "")));
        print_message("prior %zu: %.3f against %.3f\n", i, helped, alone);
        assert_at_least(helped - alone, cases[i].least_gain);
        ctrf_model_free(prior);
    }
}

static void threads_and_ranks_agree_on_the_priors(void **state) {
    (void)state;
    ctrf_model_t *prior = fit_opinions(ENGLISH, 1000, 300, options_with(""));
    ctrf_model_t *one = fit_opinions(ENGLISH, 0, 200, with_prior(prior, ""));
    ctrf_model_t *three = fit_opinions(ENGLISH, 0, 200, with_prior(prior, "threads=3"));
    assert_true(same_model(one, three));
    rank ranks[2];
    for (size_t r = 0; r < 2; r++)
        ranks[r] = (rank){.method = ctrf_fit_mle,
                          .corpus = opinion_corpus(ENGLISH, 70 * r, 70 + 60 * r),
                          .options = with_prior(prior, "topics=2 max_rounds=2")};
    run_ranks(ranks, 2);
    assert_true(ranks[0].status == CTRF_OK && ranks[1].status == CTRF_OK);
    assert_true(same_model(ranks[0].model, ranks[1].model));
    assert_near(model_figure(ranks[0].model, "prior_share", -1),
                model_figure(one, "prior_share", -1), 0.1);
    ctrf_model_t *models[] = {prior, one, three, ranks[0].model, ranks[1].model};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        ctrf_model_free(models[i]);
}

static void a_prior_that_cannot_be_used_is_never_dropped_in_silence(void **state) {
    (void)state;
    ctrf_model_t *prior = fit_opinions(FOREIGN, 1000, 300, options_with(""));
    ctrf_corpus_t *corpus = opinion_corpus(FOREIGN, 0, FEW);
    assert_fit_fails(corpus, with_prior(prior, "word_weights=false"), CTRF_ERROR_ARGUMENT,
                     "word_weights");
    ctrf_options_t *options = with_prior(prior, "warm_documents=new");
    OK(ctrf_options_set_start, options, prior);
    ctrf_model_t *updated = fit_by_options(ctrf_fit_mle, corpus, options);
    assert_contains(ctrf_model_warning(updated), "prior model was not used");
    ctrf_model_free(updated);
    ctrf_model_free(prior);
    ctrf_corpus_free(corpus);
}

static void the_held_out_score_of_few_reviews_does_not_flatter(void **state) {
    (void)state;
    enum { SAMPLES = 20 };
    double claimed = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        ctrf_model_t *model = fit_opinions((opinion_plan){.english = true, .unrelated = true},
                                           i * FEW, FEW, options_with(""));
        claimed += model_figure(model, "heldout_r2", 0) / SAMPLES;
        ctrf_model_free(model);
    }
    assert_at_most(claimed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_that_training_never_saw_counts),
        cmocka_unit_test(the_lexicon_counts_for_little_where_the_response_is_not_sentiment),
        cmocka_unit_test(vectors_let_rare_words_borrow_from_their_kind),
        cmocka_unit_test(any_model_of_the_same_words_is_a_prior_and_a_useless_one_does_no_harm),
        cmocka_unit_test(threads_and_ranks_agree_on_the_priors),
        cmocka_unit_test(a_prior_that_cannot_be_used_is_never_dropped_in_silence),
        cmocka_unit_test(the_held_out_score_of_few_reviews_does_not_flatter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
