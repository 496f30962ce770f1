/* Summaries and edits when memory runs out, and when they are given NULL. */
#include "host/host.h"

enum { REVIEWS = 24, TOPICS = 3 };

typedef struct {
    ctrf_model_t *model;
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
} scored;

static int score_reviews(void **state) {
    static scored batch;
    batch.corpus = planted_corpus(0, REVIEWS, AS_TEXT | RATED);
    batch.model = fit_with(batch.corpus, "topics=3");
    batch.result = infer_with(batch.model, batch.corpus, "mentions=true");
    *state = &batch;
    return 0;
}

static int free_reviews(void **state) {
    scored *batch = *state;
    ctrf_result_free(batch->result);
    ctrf_model_free(batch->model);
    ctrf_corpus_free(batch->corpus);
    return 0;
}

/* Takes a call; if `failing`, once with each of its allocations failing first. */
#define TAKE(function, ...)                                                                        \
    for (long passing_ = 0;; passing_++) {                                                         \
        if (failing)                                                                               \
            fail_after(ALLOCATION, passing_);                                                      \
        ctrf_status_t status_ = function(__VA_ARGS__, NULL);                                       \
        bool struck_ = failing && fault_struck();                                                  \
        assert_int_equal(status_, struck_ ? CTRF_ERROR_MEMORY : CTRF_OK);                          \
        if (!struck_)                                                                              \
            break;                                                                                 \
        ++*failures;                                                                               \
    }

/* Returns the saved summary. The second batch's dates turn its days into months. */
static char *summarize(const scored *batch, bool failing, size_t *size, long *failures) {
    const char *groups[REVIEWS], *phrases[2];
    double times[REVIEWS], similarity;
    uint32_t numbers[2];
    size_t found;
    ctrf_summary_t *summary, *loaded;
    ctrf_model_t *edited;
    TAKE(ctrf_model_edit_topics, batch->model, (const char *[TOPICS]){"tea"}, NULL, NULL, &edited);
    TAKE(ctrf_summary_create, edited, 0, NULL, &summary);
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; i < REVIEWS; i++) {
            groups[i] = (const char *[]){"east", "west", "north"}[i % 2 + round];
            times[i] = 86400.0 * (double)(i % 3 + 300 * round);
        }
        TAKE(ctrf_summary_add, summary, edited, batch->corpus, batch->result, groups, times);
    }
    TAKE(ctrf_summary_save, summary, "host.summary");
    TAKE(ctrf_summary_load, "host.summary", &loaded);
    assert_int_equal(remove("host.summary"), 0);
    TAKE(ctrf_summary_merge, summary, loaded);
    TAKE(ctrf_summary_analyze, summary);
    assert_int_equal(ctrf_summary_reviews(summary, CTRF_PART_ALL, 0), 4 * REVIEWS);
    TAKE(ctrf_summary_phrases, summary, CTRF_PART_ALL, 0, 0, CTRF_RANK_DAMNING, phrases, numbers, 2,
         &found);
    TAKE(ctrf_summary_similar_groups, summary, 1, 0, numbers, &similarity, 1, &found);
    TAKE(ctrf_summary_standouts, summary, 1, CTRF_RANK_DAMNING, numbers, 2, &found);
    *size = ctrf_summary_saved_size(summary);
    char *bytes = zeroed(*size, 1);
    TAKE(ctrf_summary_save_memory, summary, bytes, *size);
    ctrf_summary_free(loaded);
    ctrf_summary_free(summary);
    ctrf_model_free(edited);
    return bytes;
}

static void each_allocation_may_fail_and_changes_nothing(void **state) {
    size_t sizes[2];
    long blocks = watch.blocks, failures = 0;
    char *plain = summarize(*state, false, &sizes[0], &failures);
    char *retried = summarize(*state, true, &sizes[1], &failures);
    assert_at_least((double)failures, 100);
    assert_int_equal(watch.blocks, blocks);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(plain, retried, sizes[0]);
    free(retried);
    free(plain);
}

static void null_is_refused_or_gives_nothing(void **state) {
    const scored *batch = *state;
    ctrf_summary_t *summary;
    ctrf_model_t *edited;
    double values[TOPICS * CTRF_ESTIMATE_FIELDS];
    uint32_t number;
    size_t found;
    const char *text = "";
    const ctrf_status_t statuses[] = {
        ctrf_summary_create(NULL, 0, NULL, &summary, NULL),
        ctrf_summary_create(batch->model, 0, NULL, NULL, NULL),
        ctrf_summary_add(NULL, batch->model, batch->corpus, batch->result, NULL, NULL, NULL),
        ctrf_summary_merge(NULL, NULL, NULL),
        ctrf_summary_save(NULL, "none", NULL),
        ctrf_summary_load(NULL, &summary, NULL),
        ctrf_summary_save_memory(NULL, values, sizeof values, NULL),
        ctrf_summary_load_memory(NULL, 0, &summary, NULL),
        ctrf_summary_analyze(NULL, NULL),
        ctrf_summary_find_part(NULL, 0, "", &found, NULL),
        ctrf_summary_estimates(NULL, 0, 0, 1, 0, values, NULL),
        ctrf_summary_compare(NULL, 1, 0, 1, 0, values, NULL),
        ctrf_summary_trends(NULL, 0, values, NULL),
        ctrf_summary_phrases(NULL, 0, 0, 0, CTRF_RANK_DAMNING, &text, &number, 1, &found, NULL),
        ctrf_summary_similar_groups(NULL, 0, 0, &number, values, 1, &found, NULL),
        ctrf_summary_standouts(NULL, 0, CTRF_RANK_DAMNING, &number, 1, &found, NULL),
        ctrf_parse_times(&text, 1, NULL, values, NULL, NULL),
        ctrf_model_edit_topics(NULL, NULL, NULL, NULL, &edited, NULL),
        ctrf_model_find_topic(batch->model, NULL, &found, NULL)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], CTRF_ERROR_ARGUMENT);
    assert_false(ctrf_summary_saved_size(NULL) || ctrf_summary_topic_count(NULL) ||
                 ctrf_summary_topic_name(NULL, 0) || ctrf_summary_topic_hidden(NULL, 0) ||
                 ctrf_summary_topic_shares(NULL) || ctrf_summary_topic_effects(NULL, 0) ||
                 ctrf_summary_period(NULL) || ctrf_summary_part_count(NULL, 0) ||
                 ctrf_summary_part_name(NULL, 0, 0) || ctrf_summary_reviews(NULL, 0, 0) ||
                 ctrf_summary_period_offset(NULL, 0) || ctrf_summary_profiles(NULL) ||
                 ctrf_summary_quote(NULL, 0, 0, 0, 0, -1, 0, NULL) || ctrf_date_order(NULL) ||
                 ctrf_model_topic_target(NULL, 0) || ctrf_model_topic_hidden(NULL, 0) ||
                 ctrf_model_topic_named(NULL, 0));
    assert_true(isnan(ctrf_summary_prediction(NULL, 0, 0)) &&
                isnan(ctrf_summary_response(NULL, 0, 0)));
    ctrf_summary_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail_and_changes_nothing),
        cmocka_unit_test(null_is_refused_or_gives_nothing),
    };
    return cmocka_run_group_tests(tests, score_reviews, free_reviews);
}
