/* Memory follows the groups, not the reviews. */
#include "summary/opinions.h"

#include <sys/resource.h>

enum { BATCH = 1000 };

typedef struct {
    ctrf_model_t *model;
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
} scored;

static int score_a_batch(void **state) {
    static scored batch;
    batch.corpus = planted_corpus(0, BATCH, AS_TEXT | RATED);
    batch.model = fit_with(batch.corpus, "topics=20 max_rounds=3");
    batch.result = infer_with(batch.model, batch.corpus, "mentions=true");
    *state = &batch;
    return 0;
}

static int free_the_batch(void **state) {
    scored *batch = *state;
    ctrf_result_free(batch->result);
    ctrf_model_free(batch->model);
    ctrf_corpus_free(batch->corpus);
    return 0;
}

/* The same reviews again and again, each time in other groups and on other days. */
static ctrf_summary_t *summarize(const scored *batch, size_t reviews, size_t groups, size_t days) {
    static char names[BATCH][16];
    const char *named[BATCH];
    double times[BATCH];
    ctrf_random random = {1};
    ctrf_summary_t *summary;
    OK(ctrf_summary_create, batch->model, 0, NULL, &summary);
    for (size_t added = 0; added < reviews; added += BATCH) {
        for (size_t i = 0; i < BATCH; i++) {
            (void)snprintf(names[i], sizeof names[i], "item %u",
                           ctrf_random_below(&random, groups));
            named[i] = names[i];
            times[i] = YEAR_2020 + DAY * ctrf_random_below(&random, days);
        }
        OK(ctrf_summary_add, summary, batch->model, batch->corpus, batch->result, named, times);
    }
    OK(ctrf_summary_analyze, summary);
    return summary;
}

static void more_reviews_take_no_more_room(void **state) {
    ctrf_summary_t *some = summarize(*state, 20000, 3, 3), *more = summarize(*state, 200000, 3, 3);
    assert_at_most((double)ctrf_summary_saved_size(more),
                   1.05 * (double)ctrf_summary_saved_size(some));
    ctrf_summary_free(more);
    ctrf_summary_free(some);
}

static void a_million_reviews_in_100000_groups_fit_in_500_mb(void **state) {
#if defined(SANITIZED) || !defined(__linux__)
    skip(); /* the peak would be the sanitizer's, or in other units */
#endif
    ctrf_summary_t *summary = summarize(*state, 1000000, 100000, 3650);
    assert_int_equal(ctrf_summary_reviews(summary, CTRF_PART_ALL, 0), 1000000);
    assert_at_least((double)ctrf_summary_part_count(summary, CTRF_PART_GROUP), 99900);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak: %ld MB\n", usage.ru_maxrss / 1000);
    assert_at_most((double)usage.ru_maxrss * 1024, 500e6);
    ctrf_summary_free(summary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_reviews_take_no_more_room),
        cmocka_unit_test(a_million_reviews_in_100000_groups_fit_in_500_mb),
    };
    return cmocka_run_group_tests(tests, score_a_batch, free_the_batch);
}
