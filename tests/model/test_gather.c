/* ctrf_result_gather gives what the getters give, document after document. */
#include "model/results.h"

enum { COPIES = 400, ROOM = 1 << 16 };

static const char *const TEXTS[] = {"t1w1 superb. t2w1 dreadful!", "",
                                    "très t1w1 😀 and then a long plain stretch. Superb café 好"};

static ctrf_model_t *model;
static ctrf_corpus_t *corpus;
static ctrf_result_t *result;
static uint32_t values[ROOM];

/* Enough documents for two threads, which keep their results apart. */
static int set_up(void **state) {
    (void)state;
    const char *texts[COPIES * COUNT_OF(TEXTS)];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts[i] = TEXTS[i % COUNT_OF(TEXTS)];
    model = fit_recipe(&RECIPES[0], 100, "topics=4");
    corpus = corpus_of_texts(texts, COUNT_OF(texts));
    result = infer_with(model, corpus, "detail=tokens threads=2");
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    ctrf_model_free(model);
    return 0;
}

static void gather(const char *array, const ctrf_corpus_t *characters) {
    OK(ctrf_result_gather, result, array, characters, values, ROOM);
}

static void arrays_follow_one_another(void **state) {
    (void)state;
    size_t size = ctrf_result_size(result), outputs = ctrf_model_output_count(model);
    gather("sentence_count", NULL);
    for (size_t d = 0; d < size; d++)
        assert_int_equal(values[d], ctrf_result_sentence_count(result, d));
    gather("token_contributions", NULL);
    for (size_t d = 0, at = 0; d < size; d++) {
        size_t count = ctrf_result_token_count(result, d) * outputs;
        assert_memory_equal(values + at, ctrf_result_token_contributions(result, d), 4 * count);
        at += count;
    }
    gather("sentence_spans", NULL);
    for (size_t d = 0, at = 0; d < size; d++) {
        size_t count = 2 * ctrf_result_sentence_count(result, d);
        assert_memory_equal(values + at, ctrf_result_sentence_spans(result, d), 4 * count);
        at += count;
    }
}

static void spans_can_count_characters(void **state) {
    (void)state;
    gather("token_spans", corpus);
    for (size_t d = 0, at = 0; d < COUNT_OF(TEXTS); d++) {
        for (size_t i = 0; i < 2 * ctrf_result_token_count(result, d); i++) {
            size_t characters = 0;
            for (size_t byte = 0; byte < ctrf_result_token_spans(result, d)[i]; byte++)
                characters += (TEXTS[d][byte] & 0xC0) != 0x80;
            assert_int_equal(values[at++], characters);
        }
    }
}

static void a_wrong_request_writes_nothing(void **state) {
    (void)state;
    ctrf_error_t error;
    ctrf_corpus_t *other = empty_corpus();
    size_t size = ctrf_result_size(result);
    values[0] = UINT32_MAX;
    ctrf_result_gather(result, "token_colours", NULL, values, ROOM, &error);
    assert_contains(error.message, "no array 'token_colours'");
    ctrf_result_gather(result, "token_count", NULL, values, size - 1, &error);
    assert_contains(error.message, "'capacity'");
    ctrf_result_gather(result, "token_spans", other, values, ROOM, &error);
    assert_contains(error.message, "the corpus has 0 documents");
    assert_int_equal(values[0], UINT32_MAX);
    ctrf_corpus_free(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_follow_one_another),
        cmocka_unit_test(spans_can_count_characters),
        cmocka_unit_test(a_wrong_request_writes_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
