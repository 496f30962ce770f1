/* Mentions, on planted reviews in which each sentence has one topic and at most one opinion. */
#include "support/planted.h"

static ctrf_model_t *model;
static size_t matches[PLANTED_TOPICS];

static int fit_model(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, 600, AS_TEXT | RATED);
    model = fit_with(corpus, "topics=4");
    ctrf_corpus_free(corpus);
    return match_planted_topics(model, matches) > 0.8 ? 0 : -1;
}

static int free_model(void **state) {
    (void)state;
    ctrf_model_free(model);
    return 0;
}

static void a_sentence_can_praise_one_topic_and_blame_another(void **state) {
    (void)state;
    const char *text = "t2w0 t2w1 superb t2w2 but t1w0 t1w1 dreadful t1w2";
    ctrf_corpus_t *corpus = corpus_of_texts(&text, 1);
    ctrf_result_t *result = infer_with(model, corpus, "mentions=true");
    assert_int_equal(ctrf_result_mention_count(result, 0), 2);
    const uint32_t *spans = ctrf_result_mention_spans(result, 0);
    assert_int_equal(spans[0], 0);
    assert_int_equal(spans[1], strstr(text, " but") - text);
    assert_int_equal(spans[3], strlen(text));
    assert_int_equal(ctrf_result_mention_topics(result, 0)[0], matches[2]);
    assert_int_equal(ctrf_result_mention_topics(result, 0)[1], matches[1]);
    assert_int_equal(ctrf_result_mention_polarities(result, 0)[0], CTRF_POLARITY_POSITIVE);
    assert_true(ctrf_result_mention_polarities(result, 0)[1] == CTRF_POLARITY_NEGATIVE);
    assert_between(ctrf_result_mention_sentiments(result, 0)[0], 0.1, 1);
    assert_between(ctrf_result_mention_sentiments(result, 0)[1], -1, -0.1);
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
}

static double contribution_within(const ctrf_result_t *result, size_t document,
                                  const uint32_t *span) {
    const uint32_t *tokens = ctrf_result_token_spans(result, document);
    double sum = 0;
    for (size_t i = 0; i < ctrf_result_token_count(result, document); i++)
        if (tokens[2 * i] >= span[0] && tokens[2 * i + 1] <= span[1])
            sum += ctrf_result_token_contributions(result, document)[i];
    return sum;
}

static void mentions_are_the_same_with_tokens_and_threads_and_hold_their_tokens_part(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(PLANTED_TEST, 100, AS_TEXT);
    ctrf_result_t *alone = infer_with(model, corpus, "mentions=true");
    ctrf_result_t *detailed = infer_with(model, corpus, "mentions=true detail=tokens threads=3");
    size_t total = 0;
    for (size_t d = 0; d < 100; d++) {
        size_t count = ctrf_result_mention_count(alone, d);
        const uint32_t *spans = ctrf_result_mention_spans(alone, d);
        assert_int_equal(ctrf_result_token_count(alone, d), 0);
        assert_int_equal(ctrf_result_mention_count(detailed, d), count);
        for (size_t m = 0; m < count; m++) {
            assert_memory_equal(spans + 2 * m, ctrf_result_mention_spans(detailed, d) + 2 * m,
                                2 * sizeof *spans);
            assert_near(ctrf_result_mention_sentiments(alone, d)[m],
                        ctrf_result_mention_sentiments(detailed, d)[m], 0);
            assert_between(ctrf_result_mention_confidences(alone, d)[m], 0, 1);
            assert_near(ctrf_result_mention_contributions(alone, d)[m],
                        contribution_within(detailed, d, spans + 2 * m), 1e-4);
        }
        total += count;
    }
    assert_at_least(total, 300);
    ctrf_result_free(alone);
    ctrf_result_free(detailed);
    ctrf_corpus_free(corpus);
}

static void text_with_no_known_word_is_neutral_and_mentions_nothing(void **state) {
    (void)state;
    const char *texts[] = {"", "zzz qqq, yyy.", "t3w0 t3w1 superb"};
    ctrf_corpus_t *corpus = corpus_of_texts(texts, 3);
    ctrf_result_t *result = infer_with(model, corpus, "mentions=true detail=tokens");
    assert_int_equal(ctrf_result_mention_count(result, 0), 0);
    assert_int_equal(ctrf_result_mention_count(result, 1), 0);
    assert_near(ctrf_result_sentence_sentiments(result, 1)[0], 0, 0);
    assert_int_equal(ctrf_result_sentence_polarities(result, 1)[0], CTRF_POLARITY_NEUTRAL);
    assert_int_equal(ctrf_result_sentence_polarities(result, 2)[0], CTRF_POLARITY_POSITIVE);
    assert_int_equal(ctrf_result_mention_count(result, 2), 1);
    assert_int_equal(ctrf_result_mention_count(result, 3), 0);
    assert_null(ctrf_result_mention_spans(result, 3));

    OK(ctrf_infer, model, corpus, NULL, result);
    assert_int_equal(ctrf_result_mention_count(result, 2), 0);
    assert_null(ctrf_result_mention_topics(result, 2));
    assert_null(ctrf_result_sentence_sentiments(result, 2));
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sentence_can_praise_one_topic_and_blame_another),
        cmocka_unit_test(mentions_are_the_same_with_tokens_and_threads_and_hold_their_tokens_part),
        cmocka_unit_test(text_with_no_known_word_is_neutral_and_mentions_nothing)};
    return cmocka_run_group_tests(tests, fit_model, free_model);
}
