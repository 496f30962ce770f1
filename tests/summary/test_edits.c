/* Renaming, merging and hiding topics. */
#include "summary/opinions.h"

enum { REVIEWS = 60 };

/* Topic 1 is renamed, 3 is merged into it, and 2 is hidden. */
static ctrf_model_t *edited_model(void) {
    ctrf_model_t *edited;
    OK(ctrf_model_edit_topics, planted_model(), (const char *[TOPICS]){[1] = "tea"},
       (int32_t[]){-1, -1, -1, 1}, (int32_t[]){-1, -1, 1, -1}, &edited);
    return edited;
}

static void assert_edited(const ctrf_model_t *model) {
    size_t topic;
    OK(ctrf_model_find_topic, model, "tea", &topic);
    assert_int_equal(topic, 1);
    for (topic = 0; topic < TOPICS; topic++) {
        assert_int_equal(ctrf_model_topic_target(model, topic), topic == 3 ? 1 : topic);
        assert_int_equal(ctrf_model_topic_hidden(model, topic), topic >= 2);
        assert_int_equal(ctrf_model_topic_named(model, topic), topic == 1);
    }
    assert_near(ctrf_model_topic_shares(model)[3], 0, 0);
    assert_near(ctrf_model_topic_effects(model, 0)[3], 0, 0);
}

static void assert_detail_follows(const ctrf_result_t *before, const ctrf_result_t *after,
                                  size_t document, size_t *moved) {
    const uint32_t targets[TOPICS] = {0, 1, 2, 1};
    for (size_t i = 0; i < ctrf_result_token_count(before, document); i++) {
        assert_int_equal(ctrf_result_token_topics(after, document)[i],
                         targets[ctrf_result_token_topics(before, document)[i]]);
        const float *posteriors = ctrf_result_token_posteriors(before, document) + i * TOPICS;
        assert_near(ctrf_result_token_posteriors(after, document)[i * TOPICS + 1],
                    posteriors[1] + posteriors[3], 1e-6);
    }
    for (size_t i = 0; i < ctrf_result_sentence_count(before, document); i++)
        assert_int_equal(ctrf_result_sentence_topics(after, document)[i],
                         targets[ctrf_result_sentence_topics(before, document)[i]]);
    size_t counts[2][TOPICS] = {{0}};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < ctrf_result_mention_count(side ? after : before, document); i++)
            counts[side][ctrf_result_mention_topics(side ? after : before, document)[i]]++;
    assert_int_equal(counts[1][0], counts[0][0]);
    assert_in_range(counts[1][1], CTRF_MAX(counts[0][1], counts[0][3]),
                    counts[0][1] + counts[0][3]);
    assert_int_equal(counts[1][2] + counts[1][3], 0);
    *moved += counts[0][2] && counts[0][3];
}

static void results_follow_the_edits_and_no_prediction_changes(void **state) {
    (void)state;
    ctrf_model_t *edited = edited_model();
    assert_edited(edited);
    ctrf_corpus_t *corpus = planted_corpus(PLANTED_TEST, REVIEWS, AS_TEXT);
    ctrf_result_t *before = infer_with(planted_model(), corpus, "detail=full mentions=true");
    ctrf_result_t *after = infer_with(edited, corpus, "detail=full mentions=true");
    assert_memory_equal(ctrf_result_predictions(before), ctrf_result_predictions(after),
                        REVIEWS * sizeof(double));
    assert_memory_equal(ctrf_result_intervals(before), ctrf_result_intervals(after),
                        2 * sizeof(double) * REVIEWS);
    size_t moved = 0;
    for (size_t document = 0; document < REVIEWS; document++) {
        const float *shares = ctrf_result_topics(before) + document * TOPICS;
        assert_near(ctrf_result_topics(after)[document * TOPICS + 1], shares[1] + shares[3], 1e-6);
        const double *parts = ctrf_result_contributions(after) + document * TOPICS;
        assert_near(ctrf_model_intercept(edited, 0) + parts[0] + parts[1] + parts[2],
                    ctrf_result_scores(after)[document], 1e-9);
        assert_near(ctrf_result_effects(after)[document * TOPICS + 3], 0, 0);
        assert_detail_follows(before, after, document, &moved);
    }
    assert_true(moved > 0);
    ctrf_result_free(after);
    ctrf_result_free(before);
    ctrf_corpus_free(corpus);
    ctrf_model_free(edited);
}

static void a_merged_topic_has_the_words_of_both(void **state) {
    (void)state;
    ctrf_model_t *edited = edited_model();
    uint32_t merged[10], first;
    size_t found;
    OK(ctrf_model_top_words, edited, 1, CTRF_RANK_PROBABLE, 0, merged, COUNT_OF(merged), &found);
    for (size_t topic = 0; topic < TOPICS; topic++) {
        OK(ctrf_model_top_words, planted_model(), topic, CTRF_RANK_DISTINCTIVE, 0, &first, 1,
           &found);
        size_t held = 0;
        for (size_t i = 0; i < COUNT_OF(merged); i++)
            held += merged[i] == first;
        assert_int_equal(held, topic % 2);
    }
    ctrf_model_free(edited);
}

static void saving_and_warm_starts_keep_the_edits(void **state) {
    (void)state;
    ctrf_model_t *edited = edited_model(), *loaded;
    void *bytes = saved_bytes(edited);
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(edited), &loaded);
    assert_edited(loaded);
    for (size_t update = 0; update < 2; update++) {
        ctrf_corpus_t *corpus =
            planted_corpus(update ? 400 : 0, update ? 100 : 500, AS_TEXT | RATED);
        ctrf_options_t *options = options_with("");
        OK(ctrf_options_set_start, options, loaded);
        ctrf_model_t *later = fit_by_options(ctrf_fit_mle, corpus, options);
        assert_edited(later);
        ctrf_model_free(later);
        ctrf_corpus_free(corpus);
    }
    free(bytes);
    ctrf_model_free(loaded);
    ctrf_model_free(edited);
}

static void edits_build_on_each_other_and_can_be_undone(void **state) {
    (void)state;
    ctrf_model_t *edited = edited_model(), *chained, *undone;
    OK(ctrf_model_edit_topics, edited, NULL, (int32_t[]){-1, 0, -1, -1}, NULL, &chained);
    assert_int_equal(ctrf_model_topic_target(chained, 3), 0);
    OK(ctrf_model_edit_topics, chained, (const char *[TOPICS]){[1] = ""}, (int32_t[]){0, 1, 2, 3},
       (int32_t[TOPICS]){0}, &undone);
    assert_string_equal(ctrf_model_topic_name(undone, 1),
                        ctrf_model_topic_name(planted_model(), 1));
    assert_memory_equal(ctrf_model_topic_shares(undone), ctrf_model_topic_shares(planted_model()),
                        TOPICS * sizeof(float));
    assert_false(ctrf_model_topic_hidden(undone, 2));
    ctrf_model_free(undone);
    ctrf_model_free(chained);
    ctrf_model_free(edited);
}

static void assert_refused(const char *name, int32_t target, const char *words) {
    ctrf_model_t *edited = edited_model(), *made;
    ctrf_error_t error;
    assert_int_not_equal(ctrf_model_edit_topics(edited, (const char *[TOPICS]){name},
                                                (int32_t[]){-1, target, -1, -1}, NULL, &made,
                                                &error),
                         CTRF_OK);
    assert_null(made);
    assert_contains(error.message, words);
    ctrf_model_free(edited);
}

static void edits_that_cannot_be_are_refused(void **state) {
    (void)state;
    char name[CTRF_MAX_NAME_BYTES + 2] = {0};
    assert_refused(memset(name, 'x', sizeof name - 1), -1, "at most 127 bytes");
    assert_refused("tea", -1, "two topics would be named 'tea'");
    assert_refused("2", -1, "number");
    assert_refused(NULL, 4, "no topic 4");
    assert_refused(NULL, 3, "into each other");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_follow_the_edits_and_no_prediction_changes),
        cmocka_unit_test(a_merged_topic_has_the_words_of_both),
        cmocka_unit_test(saving_and_warm_starts_keep_the_edits),
        cmocka_unit_test(edits_build_on_each_other_and_can_be_undone),
        cmocka_unit_test(edits_that_cannot_be_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
