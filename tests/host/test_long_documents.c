/* One very long request: what it takes, what it leaves behind, and that it scores as short ones do.
 */
#include "host/host.h"

static const double MEGABYTE = 1e6;

static ctrf_corpus_t *repeated_corpus(const char *piece, size_t times) {
    char *text = repeated(piece, times, "");
    ctrf_corpus_t *corpus = corpus_of_texts((const char *[]){text}, 1);
    free(text);
    return corpus;
}

/* One sentence of topic words is the worst case. `bytes` also counts the arrays that were outgrown.
 */
static void a_million_tokens_take_bounded_memory_and_give_it_back(void **state) {
    (void)state;
    ctrf_model_t *model = quick_model(60, RATED, "topics=20");
    ctrf_corpus_t *huge = repeated_corpus("t0w0 ", CTRF_MAX_DOCUMENT_TOKENS);
    ctrf_corpus_t *small = repeated_corpus("t0w0 ", 10);
    ctrf_options_t *detail = options_with("detail=tokens");
    ctrf_result_t *result = infer_with(model, small, "");
    long bytes = watch.bytes, held = watch.held_bytes;
    OK(ctrf_infer, model, huge, NULL, result);
    assert_int_equal(ctrf_result_known_words(result)[0], CTRF_MAX_DOCUMENT_TOKENS);
    assert_at_most(watch.bytes - bytes, 400 * MEGABYTE);
    assert_at_most(watch.held_bytes - held, MEGABYTE);

    OK(ctrf_infer, model, huge, detail, result);
    assert_sound(model, result);
    assert_at_least(watch.held_bytes - held, 10 * MEGABYTE);
    OK(ctrf_infer, model, small, detail, result);
    assert_sound(model, result);
    assert_at_most(watch.held_bytes - held, MEGABYTE);

    ctrf_result_free(result);
    ctrf_options_free(detail);
    ctrf_corpus_free(small);
    ctrf_corpus_free(huge);
    ctrf_model_free(model);
}

/* 65,536 topic words are the most that a model of few topics sweeps as a forest. */
static void both_sweeps_give_the_same_posteriors(void **state) {
    (void)state;
    enum { WORDS = 8, TOKENS = 11, COPIES = 65536 / WORDS };
    static const char *const settings[] = {"stop_words= learned_stop_words=false",
                                           "stop_words= preset=paper"};
    static const char piece[] = "T0w0 t1w0 t0w1 t2w0 t2w1! T1w1! T0w2 t1w2! ";
    for (size_t s = 0; s < COUNT_OF(settings); s++) {
        ctrf_model_t *model = quick_model(60, RATED, settings[s]);
        size_t topics = ctrf_model_topic_count(model);
        ctrf_result_t *results[2];
        for (size_t more = 0; more < 2; more++) {
            ctrf_corpus_t *corpus = repeated_corpus(piece, COPIES + more);
            results[more] = infer_with(model, corpus, "detail=full");
            assert_int_equal(ctrf_result_known_words(results[more])[0], WORDS * (COPIES + more));
            ctrf_corpus_free(corpus);
        }
        for (size_t i = 0; i < TOKENS * topics; i++)
            assert_near(ctrf_result_token_posteriors(results[1], 0)[i],
                        ctrf_result_token_posteriors(results[0], 0)[i], 2e-3);
        assert_near(ctrf_result_objectives(results[1])[0] / (COPIES + 1),
                    ctrf_result_objectives(results[0])[0] / COPIES, 2e-3);
        ctrf_result_free(results[0]);
        ctrf_result_free(results[1]);
        ctrf_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_tokens_take_bounded_memory_and_give_it_back),
        cmocka_unit_test(both_sweeps_give_the_same_posteriors),
    };
    return RUN_IN_HOST(tests);
}
