/* Many of the host's threads in the library at once. ThreadSanitizer runs these too. */
#include "host/walk.h"

#include <pthread.h>

enum { CALLERS = 16, DOCUMENTS = 70, TOPICS = 3 };

typedef struct {
    const ctrf_model_t *model;
    const ctrf_corpus_t *corpus;
    const ctrf_options_t *options;
    const ctrf_result_t *expected;
    double expected_rmse;
    pthread_barrier_t start;
    atomic_int agreeing;
} shared_model;

static bool scores_as_alone(const shared_model *shared, ctrf_result_t *result) {
    ctrf_figures_t *figures = NULL;
    bool same =
        ctrf_infer(shared->model, shared->corpus, shared->options, result, NULL) == CTRF_OK &&
        ctrf_evaluate(shared->model, shared->corpus, NULL, &figures, NULL) == CTRF_OK &&
        ctrf_figures_find(figures, "rmse", 0) == shared->expected_rmse;
    ctrf_figures_free(figures);
    for (size_t i = 0; same && i < (size_t)DOCUMENTS * TOPICS; i++)
        same = ctrf_result_effects(result)[i] == ctrf_result_effects(shared->expected)[i];
    return same;
}

static void *score(void *argument) {
    shared_model *shared = argument;
    pthread_barrier_wait(&shared->start);
    ctrf_result_t *result;
    ctrf_result_create(&result, NULL);
    for (int round = 0; round < 2; round++)
        shared->agreeing += scores_as_alone(shared, result);
    ctrf_result_free(result);
    return NULL;
}

static void sixteen_threads_share_one_model(void **state) {
    ctrf_model_t *model = quick_model(60, RATED, *state);
    ctrf_corpus_t *corpus = planted_corpus(PLANTED_TEST, DOCUMENTS, RATED);
    ctrf_options_t *options = options_with("threads=2 detail=full");
    ctrf_result_t *expected = infer_with(model, corpus, "");
    shared_model shared = {.model = model,
                           .corpus = corpus,
                           .options = options,
                           .expected = expected,
                           .expected_rmse = evaluated(model, corpus, "rmse", 0)};
    pthread_t threads[CALLERS];
    pthread_barrier_init(&shared.start, NULL, CALLERS);
    for (size_t i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, score, &shared), 0);
    for (size_t i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(shared.agreeing, 2 * CALLERS);
    pthread_barrier_destroy(&shared.start);
    ctrf_result_free(expected);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
    ctrf_model_free(model);
}

static void *run_walk(void *w) {
    return take_walk(w) ? w : NULL;
}

static void fits_at_once_equal_their_serial_results(void **state) {
    (void)state;
    walk walks[2 * SCENARIOS];
    pthread_t threads[COUNT_OF(walks)];
    void *finished[COUNT_OF(walks)];
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        walks[i] = begin_walk(i / 2);
        OK(ctrf_options_set, walks[i].options, "threads", "3");
    }
    for (size_t i = 0; i < COUNT_OF(walks); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_walk, &walks[i]), 0);
    for (size_t i = 0; i < COUNT_OF(walks); i++)
        pthread_join(threads[i], &finished[i]);
    for (size_t i = 0; i < COUNT_OF(walks); i++) {
        assert_non_null(finished[i]);
        assert_int_equal(end_walk(&walks[i]), digest_of_walk(i / 2));
    }
}

/* Enough documents for every stage to have several tasks, which read and write the scratch file. */
static void the_workers_of_one_fit_do_not_race(void **state) {
    char threaded[100];
    (void)snprintf(threaded, sizeof threaded, "%s threads=4 memory_mb=0 scratch_directory=.",
                   (const char *)*state);
    ctrf_model_t *serial = quick_model(600, RATED, *state);
    ctrf_model_t *parallel = quick_model(600, RATED, threaded);
    assert_true(same_model(serial, parallel));
    ctrf_model_free(serial);
    ctrf_model_free(parallel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fits_at_once_equal_their_serial_results),
        cmocka_unit_test_prestate(sixteen_threads_share_one_model, "preset=default"),
        cmocka_unit_test_prestate(sixteen_threads_share_one_model, "preset=paper"),
        cmocka_unit_test_prestate(the_workers_of_one_fit_do_not_race, "preset=default"),
        cmocka_unit_test_prestate(the_workers_of_one_fit_do_not_race, "preset=paper"),
    };
    return RUN_IN_HOST(tests);
}
