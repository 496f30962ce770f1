/* Progress and cancellation. The clock is hurried, so every chance to report is taken. */
#include "host/walk.h"

#include <pthread.h>

typedef struct {
    pthread_t caller;
    long reports, cancel_at;
    double fraction;
    double reported_at, longest_gap; /* in CPU time */
    const char *flaw;
} listener;

static void note_gap(listener *heard) {
    double now = cpu_seconds();
    heard->longest_gap = fmax(heard->longest_gap, now - heard->reported_at);
    heard->reported_at = now;
}

static int32_t listen(void *user, const char *stage, double fraction) {
    listener *heard = user;
    note_gap(heard);
    if (!pthread_equal(pthread_self(), heard->caller))
        heard->flaw = "on another thread";
    if (!*stage || !(fraction >= heard->fraction && fraction <= 1))
        heard->flaw = "without a stage, or with a fraction that fell or passed 1";
    if (heard->reports > heard->cancel_at)
        heard->flaw = "after the cancellation";
    heard->fraction = fraction;
    return heard->reports++ == heard->cancel_at;
}

static void start_listening(listener *heard, ctrf_options_t *options, long cancel_at) {
    *heard =
        (listener){.caller = pthread_self(), .cancel_at = cancel_at, .reported_at = cpu_seconds()};
    OK(ctrf_options_set_progress, options, listen, heard);
}

static bool cancel_step(walk *w, const step *next, long number, ctrf_status_t *status) {
    static listener heard;
    start_listening(&heard, w->options, number);
    *status = next->take(w);
    REQUIRE(!heard.flaw, "%s, %s: a report came %s", w->scenario->name, next->name, heard.flaw);
    REQUIRE(heard.reports || !next->reports_progress, "%s makes no report", next->name);
    return heard.reports > number;
}

static void every_report_can_cancel(void **state) {
    (void)state;
    for (size_t s = 0; s < SCENARIOS; s++)
        assert_at_least(disturb_every_step(s, cancel_step, CTRF_ERROR_CANCELLED), 10);
}

/* A cancellation is noticed at the next report, so the longest gap between two bounds the wait. */
static void no_second_of_work_passes_without_a_report(void **state) {
    ctrf_corpus_t *corpus = planted_corpus(0, 4000, RATED);
    ctrf_options_t *options = options_with(*state);
    ctrf_model_t *model;
    listener heard;
    start_listening(&heard, options, INT32_MAX);
    double start = cpu_seconds();
    OK(ctrf_fit_maxmargin, corpus, options, &model);
    note_gap(&heard);
    assert_at_most(heard.longest_gap, 1);
    /* As a share too, or a fit that is quick here could hide a stage that never reports. */
    assert_at_most(heard.longest_gap, 0.25 * (cpu_seconds() - start));
    ctrf_model_free(model);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
}

static void one_huge_document_can_be_cancelled_part_way(void **state) {
    (void)state;
    ctrf_model_t *model = quick_model(60, RATED, "topics=32");
    char *text = repeated("t0w0 t1w1 t0w2 t0w1 superb! ", 50000, "");
    ctrf_corpus_t *corpus = corpus_of_texts((const char *[]){text}, 1);
    ctrf_options_t *options = options_with("");
    ctrf_result_t *result;
    OK(ctrf_result_create, &result);
    listener heard;
    start_listening(&heard, options, 2);
    FAILS(CTRF_ERROR_CANCELLED, "cancelled", ctrf_infer, model, corpus, options, result);
    assert_int_equal(ctrf_result_size(result), 0);
    ctrf_result_free(result);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
    free(text);
    ctrf_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_report_can_cancel),
        cmocka_unit_test_prestate(no_second_of_work_passes_without_a_report, "max_rounds=3"),
        cmocka_unit_test_prestate(no_second_of_work_passes_without_a_report,
                                  "max_rounds=3 preset=paper"),
        cmocka_unit_test(one_huge_document_can_be_cancelled_part_way),
    };
    watch.hurried = true;
    return RUN_IN_HOST(tests);
}
