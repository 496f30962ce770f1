/* Quotes and phrases. */
#include "summary/opinions.h"

static const char *quote(ctrf_summary_t *summary, int32_t kind, size_t part, int32_t ranking,
                         size_t number) {
    OK(ctrf_summary_analyze, summary);
    return ctrf_summary_quote(summary, kind, part, 0, ranking, -1, number, NULL);
}

static void quotes_are_distinct_and_on_their_side(void **state) {
    (void)state;
    ctrf_summary_t *summary = empty_summary(NULL);
    add_said(summary, "The soup was cold and far too salty.", -0.7F, 0, "a");
    add_said(summary, "Stale\tbread,\n again", -0.5F, 0, "b");
    add_said(summary, "Lovely cakes", 0.95F, 0, "b");
    for (size_t i = 0; i < 5; i++)
        add_said(summary, "the SOUP was cold, and far too salty!!", -0.8F, 0, "a");
    add_said(summary, "The soup was very cold and far too salty", -0.9F, 0, "a");
    add_said(summary, "菜很难吃，而且是冷的", -0.4F, 0, "a");
    add_said(summary, "菜很难吃而且是冷的。", -0.3F, 0, "a");
    const char *expected[] = {"The soup was very cold and far too salty", "Stale bread, again",
                              "菜很难吃，而且是冷的"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(quote(summary, CTRF_PART_ALL, 0, CTRF_RANK_DAMNING, i), expected[i]);
    assert_null(quote(summary, CTRF_PART_ALL, 0, CTRF_RANK_DAMNING, COUNT_OF(expected)));
    assert_string_equal(quote(summary, CTRF_PART_ALL, 0, CTRF_RANK_PRAISING, 0), "Lovely cakes");
    size_t b = part_named(summary, CTRF_PART_GROUP, "b");
    assert_string_equal(quote(summary, CTRF_PART_GROUP, b, CTRF_RANK_DAMNING, 0), expected[1]);
    assert_null(quote(summary, CTRF_PART_GROUP, b, CTRF_RANK_DAMNING, 1));
    ctrf_summary_free(summary);
}

static void a_passage_is_cut_between_characters(void **state) {
    (void)state;
    char copy[12];
    ctrf_passage_copy(&(ctrf_passage){"ééééééé", .end = 14}, copy, sizeof copy);
    assert_string_equal(copy, "éééé…");
    ctrf_passage_copy(&(ctrf_passage){"cold and stale", .end = 14}, copy, sizeof copy);
    assert_string_equal(copy, "cold and…");
    ctrf_passage_copy(&(ctrf_passage){"cold, stale", .end = 11}, copy, sizeof copy);
    assert_string_equal(copy, "cold, stale");
    ctrf_passage_copy(&(ctrf_passage){"averycoldsoup", (uint32_t[]){1, 5, 9, 13}, 4, 1, 9}, copy,
                      sizeof copy);
    assert_string_equal(copy, "very cold");
}

static void common_phrases_outlast_a_flood_of_rare_ones(void **state) {
    (void)state;
    ctrf_summary_t *summary = empty_summary(NULL);
    ctrf_random random = {1};
    for (size_t i = 0; i < 30000; i++) {
        add_said(summary, "rare", -1, (uint32_t)ctrf_random_next(&random) | 4, "a");
        if (i % 100 == 0)
            add_said(summary,
                     i == 500  ? "cold food"
                     : i % 300 ? "food was cold"
                               : "COLD food",
                     -1, 1, i % 200 ? "a" : "b");
        if (i >= 20000 && i % 50 == 0) /* when the tables are long since full */
            add_said(summary, "stale bread", -1, 2, "a");
    }
    const char *phrases[2];
    uint32_t counts[2];
    size_t found, a = part_named(summary, CTRF_PART_GROUP, "a");
    OK(ctrf_summary_phrases, summary, CTRF_PART_ALL, 0, 0, CTRF_RANK_DAMNING, phrases, counts, 2,
       &found);
    assert_int_equal(found, 2);
    assert_string_equal(phrases[0], "cold food");
    assert_int_equal(counts[0], 300);
    assert_string_equal(phrases[1], "stale bread");
    assert_between(counts[1], 190, 200);
    OK(ctrf_summary_phrases, summary, CTRF_PART_GROUP, a, 0, CTRF_RANK_DAMNING, phrases, counts, 2,
       &found);
    assert_string_equal(phrases[0], "stale bread");
    assert_between(counts[1], 130, 150);
    OK(ctrf_summary_phrases, summary, CTRF_PART_ALL, 0, 0, CTRF_RANK_PRAISING, phrases, counts, 2,
       &found);
    assert_int_equal(found, 0);
    ctrf_summary_free(summary);
}

static void a_results_top_sentences_are_distinct_too(void **state) {
    (void)state;
    const char *texts[] = {"t3w0 t3w1 t3w2 superb.", "T3w0 t3w1, t3w2 superb!",
                           "t3w0 t3w1 t3w2 superb", "t3w3 t3w1 superb t3w2.",
                           "t3w0 t3w4 t3w2 dreadful dreadful dreadful."};
    ctrf_corpus_t *corpus = corpus_of_texts(texts, COUNT_OF(texts));
    ctrf_result_t *result = infer_with(planted_model(), corpus, "detail=tokens");
    uint32_t pairs[2 * COUNT_OF(texts)];
    size_t found;
    OK(ctrf_result_top_sentences, result, ctrf_result_sentence_topics(result, 0)[0],
       CTRF_RANK_PRAISING, 0, pairs, COUNT_OF(texts), &found);
    assert_int_equal(found, 2);
    assert_int_equal(CTRF_MAX(pairs[0], pairs[2]), 3);
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_are_distinct_and_on_their_side),
        cmocka_unit_test(a_results_top_sentences_are_distinct_too),
        cmocka_unit_test(a_passage_is_cut_between_characters),
        cmocka_unit_test(common_phrases_outlast_a_flood_of_rare_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
