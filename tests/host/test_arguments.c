/* NULL, out-of-range and wrong-state arguments. */
#include "host/host.h"

/* Once with an error to fill, and once without. */
#define REFUSED(part, function, ...)                                                               \
    do {                                                                                           \
        FAILS(CTRF_ERROR_ARGUMENT, part, function, __VA_ARGS__);                                   \
        assert_int_equal(function(__VA_ARGS__, NULL), CTRF_ERROR_ARGUMENT);                        \
    } while (0)

static ctrf_model_t *model;
static ctrf_corpus_t *corpus;
static ctrf_result_t *result;
static const size_t offsets[] = {0, 2, 4};
static const float values[] = {1, 2};
static const double rating = 3;

static int32_t read_nothing(void *user, ctrf_corpus_t *batch) {
    (void)user, (void)batch;
    return 0;
}

static int32_t answer(void *user) {
    return *(int32_t *)user;
}

static void options_refuse_null_and_bad_values(void **state) {
    (void)state;
    ctrf_options_t *options = options_with("");
    REFUSED("NULL", ctrf_options_create, NULL);
    REFUSED("NULL", ctrf_options_set, NULL, "topics", "3");
    REFUSED("NULL", ctrf_options_set, options, NULL, "3");
    REFUSED("NULL", ctrf_options_set, options, "topics", NULL);
    REFUSED("NULL", ctrf_options_set_progress, NULL, NULL, NULL);
    REFUSED("NULL", ctrf_options_set_start, NULL, model);
    REFUSED("NULL", ctrf_options_set_prior, NULL, model);
    const char *names[] = {"food", "a: b", NULL};
    REFUSED("NULL", ctrf_options_add_example, NULL, "tea", 3, names, 1);
    REFUSED("NULL", ctrf_options_add_example, options, NULL, 3, names, 1);
    REFUSED("NULL", ctrf_options_add_example, options, "tea", 3, NULL, 1);
    REFUSED("NULL", ctrf_options_add_example, options, "tea", 3, names + 2, 1);
    REFUSED("'a: b' cannot name", ctrf_options_add_example, options, "tea", 3, names, 2);
    REFUSED("NULL", ctrf_options_set_cluster, NULL, 0, 1, NULL, NULL, NULL);
    REFUSED("NULL", ctrf_options_set_cluster, options, 0, 1, NULL, NULL, NULL);
    REFUSED("topix", ctrf_options_set, options, "topix", "3");
    static const char *const bad[] = {"", "nan", "inf", "-1", "1e300", "2x", "0,5"};
    for (size_t row = 0; row < ctrf_option_count(); row++) {
        const char *key = ctrf_option_describe(row, CTRF_OPTION_KEY);
        bool text = !strcmp(ctrf_option_describe(row, CTRF_OPTION_TYPE), "text");
        for (size_t i = 0; !text && i < COUNT_OF(bad); i++)
            REFUSED(key, ctrf_options_set, options, key, bad[i]);
    }
    ctrf_options_free(options);
}

static void a_corpus_refuses_null(void **state) {
    (void)state;
    ctrf_corpus_t *made = corpus;
    REFUSED("NULL", ctrf_corpus_create, NULL);
    REFUSED("NULL", ctrf_corpus_create_streamed, read_nothing, answer, NULL, NULL);
    REFUSED("NULL", ctrf_corpus_create_streamed, NULL, answer, NULL, &made);
    assert_null(made);
    REFUSED("NULL", ctrf_corpus_create_streamed, read_nothing, NULL, NULL, &made);
    REFUSED("NULL", ctrf_corpus_add_text, corpus, NULL, 4);
    REFUSED("NULL", ctrf_corpus_add_texts, corpus, "abcd", NULL, 2);
    REFUSED("NULL", ctrf_corpus_add_tokens, corpus, NULL, offsets, NULL, 2);
    REFUSED("NULL", ctrf_corpus_add_tokens, corpus, "abcd", NULL, NULL, 2);
    REFUSED("NULL", ctrf_corpus_add_counts, corpus, "abcd", offsets, NULL, 2);
    REFUSED("NULL", ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, NULL, values, 1);
    REFUSED("NULL", ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "price", NULL, 1);
    REFUSED("NULL", ctrf_corpus_set_responses, corpus, NULL, 0, &rating, 1);
    REFUSED("NULL", ctrf_corpus_set_responses, corpus, "rating", 0, NULL, 1);
    REFUSED("NULL", ctrf_corpus_set_label, corpus, 0, NULL);
    REFUSED("NULL", ctrf_corpus_set_weights, corpus, 0, NULL, 1);
    REFUSED("NULL", ctrf_corpus_set_weights, NULL, 0, &rating, 1);
    REFUSED("has 3", ctrf_corpus_set_weights, corpus, 3, &rating, 1);
    REFUSED("NULL", ctrf_corpus_annotate, corpus, NULL, NULL, NULL);
    assert_int_equal(ctrf_corpus_size(corpus), 3);
}

static void a_null_or_streamed_corpus_takes_no_documents_and_cannot_be_scored(void **state) {
    (void)state;
    ctrf_corpus_t *unusable[2] = {NULL}, *annotated;
    OK(ctrf_corpus_create_streamed, read_nothing, answer, NULL, &unusable[1]);
    ctrf_result_t *emptied = infer_with(model, corpus, "");
    ctrf_figures_t *figures;
    for (size_t i = 0; i < 2; i++) {
        const char *cause = i ? "streamed" : "NULL";
        REFUSED(cause, ctrf_corpus_add_text, unusable[i], "abcd", 4);
        REFUSED(cause, ctrf_corpus_add_texts, unusable[i], "abcd", offsets, 2);
        REFUSED(cause, ctrf_corpus_add_tokens, unusable[i], "abcd", offsets, NULL, 2);
        REFUSED(cause, ctrf_corpus_add_counts, unusable[i], "abcd", offsets, &(uint32_t){1}, 1);
        REFUSED(cause, ctrf_corpus_add_feature, unusable[i], CTRF_FEATURE_DOCUMENT, "a", values, 1);
        REFUSED(cause, ctrf_corpus_set_responses, unusable[i], "rating", 0, &rating, 1);
        REFUSED(cause, ctrf_corpus_set_label, unusable[i], 0, "good");
        REFUSED(cause, ctrf_corpus_annotate, unusable[i], model, NULL, &annotated);
        REFUSED(cause, ctrf_evaluate, model, unusable[i], NULL, &figures);
        REFUSED(cause, ctrf_infer, model, unusable[i], NULL, emptied);
        assert_int_equal(ctrf_result_size(emptied), 0);
    }
    ctrf_result_free(emptied);
    ctrf_corpus_free(unusable[1]);
}

static void a_corpus_refuses_calls_out_of_order(void **state) {
    (void)state;
    ctrf_corpus_t *fresh = empty_corpus();
    REFUSED("before", ctrf_corpus_add_feature, fresh, CTRF_FEATURE_DOCUMENT, "price", values, 1);
    REFUSED("has 0", ctrf_corpus_set_label, fresh, 0, "good");
    REFUSED("offsets[1]", ctrf_corpus_add_texts, fresh, "abcd", ((size_t[]){3, 1}), 1);
    OK(ctrf_corpus_add_text, fresh, NULL, 0);
    REFUSED("tokens", ctrf_corpus_add_feature, fresh, CTRF_FEATURE_TOKEN, "stress", values, 2);
    OK(ctrf_corpus_add_tokens, fresh, "abcd", offsets, NULL, 2);
    REFUSED("values", ctrf_corpus_add_feature, fresh, CTRF_FEATURE_TOKEN, "stress", values, 1);
    REFUSED("kind", ctrf_corpus_add_feature, fresh, 3, "stress", values, 2);
    REFUSED("kind", ctrf_corpus_add_feature, fresh, -1, "stress", values, 2);
    REFUSED("reserved", ctrf_corpus_add_feature, fresh, CTRF_FEATURE_TOKEN, "default", values, 2);
    REFUSED("has 2", ctrf_corpus_set_responses, fresh, "rating", SIZE_MAX, &rating, 1);
    REFUSED("has 2", ctrf_corpus_set_responses, fresh, "rating", 1, &rating, SIZE_MAX);
    OK(ctrf_corpus_set_label, fresh, 0, "good");
    REFUSED("not both", ctrf_corpus_set_responses, fresh, "rating", 0, &rating, 1);
    ctrf_corpus_free(fresh);
}

static void fits_and_files_refuse_null(void **state) {
    (void)state;
    ctrf_model_t *made = model;
    char byte = 0;
    REFUSED("NULL", ctrf_fit_mle, NULL, NULL, &made);
    assert_null(made);
    REFUSED("NULL", ctrf_fit_mle, corpus, NULL, NULL);
    REFUSED("NULL", ctrf_fit_maxmargin, NULL, NULL, &made);
    REFUSED("NULL", ctrf_fit_maxmargin, corpus, NULL, NULL);
    REFUSED("NULL", ctrf_model_save, NULL, "model.ctrf");
    REFUSED("NULL", ctrf_model_save, model, NULL);
    REFUSED("NULL", ctrf_model_load, NULL, &made);
    REFUSED("NULL", ctrf_model_load, "model.ctrf", NULL);
    REFUSED("NULL", ctrf_model_save_memory, NULL, &byte, 1);
    REFUSED("NULL", ctrf_model_save_memory, model, NULL, SIZE_MAX);
    REFUSED("needs", ctrf_model_save_memory, model, &byte, 1);
    REFUSED("NULL", ctrf_model_load_memory, NULL, 100, &made);
    REFUSED("NULL", ctrf_model_load_memory, &byte, 1, NULL);
}

static void a_failed_source_is_an_error(void **state) {
    (void)state;
    int32_t rewinding = 1;
    ctrf_corpus_t *source;
    ctrf_model_t *made;
    OK(ctrf_corpus_create_streamed, read_nothing, answer, &rewinding, &source);
    FAILS(CTRF_ERROR_CALLBACK, "rewind", ctrf_fit_mle, source, NULL, &made);
    rewinding = 0;
    FAILS(CTRF_ERROR_INPUT, "no documents", ctrf_fit_mle, source, NULL, &made);
    ctrf_corpus_free(source);
}

static void scoring_refuses_null_and_numbers_out_of_range(void **state) {
    (void)state;
    ctrf_result_t *plain = infer_with(model, corpus, "");
    ctrf_figures_t *figures;
    uint32_t room[2];
    size_t found;
    REFUSED("detail", ctrf_result_top_sentences, plain, 0, 0, 0, room, 1, &found);
    REFUSED("NULL", ctrf_result_create, NULL);
    REFUSED("NULL", ctrf_infer, NULL, corpus, NULL, plain);
    REFUSED("NULL", ctrf_infer, model, corpus, NULL, NULL);
    REFUSED("NULL", ctrf_evaluate, NULL, corpus, NULL, &figures);
    REFUSED("NULL", ctrf_evaluate, model, corpus, NULL, NULL);
    REFUSED("NULL", ctrf_model_top_words, NULL, 0, 0, 0, room, 1, &found);
    REFUSED("NULL", ctrf_model_top_words, model, 0, 0, 0, NULL, 1, &found);
    REFUSED("NULL", ctrf_model_top_words, model, 0, 0, 0, room, 1, NULL);
    REFUSED("topic 3", ctrf_model_top_words, model, 3, 0, 0, room, 1, &found);
    REFUSED("ranking -1", ctrf_model_top_words, model, 0, -1, 0, room, 1, &found);
    REFUSED("output 1", ctrf_model_top_words, model, 0, CTRF_RANK_DAMNING, 1, room, 1, &found);
    REFUSED("NULL", ctrf_result_gather, NULL, "token_count", NULL, room, 2);
    REFUSED("NULL", ctrf_result_gather, result, NULL, NULL, room, 2);
    REFUSED("NULL", ctrf_result_gather, result, "token_count", NULL, NULL, 2);
    REFUSED("NULL", ctrf_result_top_sentences, NULL, 0, 0, 0, room, 1, &found);
    REFUSED("NULL", ctrf_result_top_sentences, result, 0, 0, 0, NULL, 1, &found);
    REFUSED("NULL", ctrf_result_top_sentences, result, 0, 0, 0, room, 1, NULL);
    REFUSED("topic 3", ctrf_result_top_sentences, result, 3, 0, 0, room, 1, &found);
    REFUSED("output 1", ctrf_result_top_sentences, result, 0, CTRF_RANK_DAMNING, 1, room, 1,
            &found);
    ctrf_result_free(plain);
}

/* `i` is out of range, or else the handles are NULL. */
static void assert_indexed_getters_give_nothing(const ctrf_corpus_t *c, const ctrf_model_t *m,
                                                const ctrf_result_t *r, size_t i) {
    const ctrf_figures_t *figures = ctrf_model_figures(m);
    const void *pointers[] = {
        ctrf_corpus_token(c, i, 0, NULL),
        ctrf_corpus_token(c, 0, i, NULL),
        ctrf_corpus_sentence_starts(c, i),
        ctrf_corpus_feature(c, 0, i, NULL, NULL),
        ctrf_model_topic_name(m, i),
        ctrf_model_topic_effects(m, i),
        ctrf_model_word(m, i, NULL),
        ctrf_model_feature_name(m, i),
        ctrf_model_feature_mean(m, i),
        ctrf_model_feature_covariance(m, i),
        ctrf_model_output_name(m, i),
        ctrf_model_topic_weights(m, i),
        ctrf_model_option(m, NULL),
        ctrf_model_option(m, "topix"),
        ctrf_result_message(r, i),
        ctrf_result_token_spans(r, i),
        ctrf_result_token_topics(r, i),
        ctrf_result_token_contributions(r, i),
        ctrf_result_sentence_spans(r, i),
        ctrf_result_sentence_topics(r, i),
        ctrf_result_token_posteriors(r, i),
        ctrf_result_sentence_contributions(r, i),
        ctrf_result_mention_spans(r, i),
        ctrf_result_mention_topics(r, i),
        ctrf_result_mention_sentiments(r, i),
        ctrf_result_mention_polarities(r, i),
        ctrf_result_mention_contributions(r, i),
        ctrf_result_mention_confidences(r, i),
        ctrf_result_sentence_sentiments(r, i),
        ctrf_result_sentence_polarities(r, i),
        ctrf_result_feature_weights(r, i),
        ctrf_figures_name(figures, i),
    };
    for (size_t p = 0; p < COUNT_OF(pointers); p++)
        REQUIRE(!pointers[p], "getter %zu gave a pointer", p);
    assert_false(ctrf_corpus_token_count(c, i) || ctrf_corpus_feature_count(c, i) ||
                 ctrf_result_mention_count(r, i) || ctrf_result_token_count(r, i) ||
                 ctrf_result_sentence_count(r, i));
    assert_int_equal(ctrf_model_feature_kind(m, i), -1);
    assert_int_equal(ctrf_figures_output(figures, i), -1);
    assert_true(isnan(ctrf_model_intercept(m, i)) && isnan(ctrf_model_link(m, i, 0)) &&
                isnan(ctrf_figures_value(figures, i)) &&
                isnan(ctrf_figures_find(figures, NULL, 0)));
}

static void getters_give_nothing_for_null_or_out_of_range(void **state) {
    (void)state;
    assert_indexed_getters_give_nothing(NULL, NULL, NULL, 0);
    assert_indexed_getters_give_nothing(corpus, model, result, 100000);
    assert_indexed_getters_give_nothing(corpus, model, result, SIZE_MAX);
    assert_false(ctrf_corpus_size(NULL) || ctrf_model_saved_size(NULL) ||
                 ctrf_model_topic_count(NULL) || ctrf_model_word_count(NULL) ||
                 ctrf_model_feature_count(NULL) || ctrf_model_task(NULL) ||
                 ctrf_model_output_count(NULL) || ctrf_model_stop_reason(NULL) ||
                 ctrf_result_size(NULL) || ctrf_figures_count(NULL));
    assert_false(ctrf_model_topic_shares(NULL) || ctrf_model_word_frequencies(NULL) ||
                 ctrf_model_word_probabilities(NULL) || ctrf_model_warning(NULL) ||
                 ctrf_result_statuses(NULL) || ctrf_result_known_words(NULL) ||
                 ctrf_result_topics(NULL) || ctrf_result_objectives(NULL) ||
                 ctrf_result_predictions(NULL) || ctrf_result_classes(NULL) ||
                 ctrf_result_intervals(NULL) || ctrf_result_scores(NULL) ||
                 ctrf_result_contributions(NULL) || ctrf_result_effects(NULL));
    assert_false(ctrf_option_describe(ctrf_option_count(), 0) || ctrf_option_describe(0, -1) ||
                 ctrf_option_describe(0, CTRF_OPTION_HELP + 1));
    assert_string_equal(ctrf_status_name(-1), ctrf_status_name(1000));
    ctrf_options_free(NULL);
    ctrf_corpus_clear(NULL);
    ctrf_corpus_free(NULL);
    ctrf_model_free(NULL);
    ctrf_result_free(NULL);
    ctrf_figures_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_refuse_null_and_bad_values),
        cmocka_unit_test(a_corpus_refuses_null),
        cmocka_unit_test(a_null_or_streamed_corpus_takes_no_documents_and_cannot_be_scored),
        cmocka_unit_test(a_corpus_refuses_calls_out_of_order),
        cmocka_unit_test(fits_and_files_refuse_null),
        cmocka_unit_test(a_failed_source_is_an_error),
        cmocka_unit_test(scoring_refuses_null_and_numbers_out_of_range),
        cmocka_unit_test(getters_give_nothing_for_null_or_out_of_range),
    };
    model = quick_model(20, RATED, "");
    corpus = planted_corpus(PLANTED_TEST, 3, AS_TOKENS);
    result = infer_with(model, corpus, "detail=full");
    int failures = RUN_IN_HOST(tests);
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    ctrf_model_free(model);
    return failures;
}
