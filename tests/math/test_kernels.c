/* Every kernel against double precision, and through a whole fit and inference. */
#include "math/reference.h"

static const ctrf_kernel *forced;

/* The linker sends every call of ctrf_best_kernel here. */
const ctrf_kernel *__real_ctrf_best_kernel(void);
const ctrf_kernel *__wrap_ctrf_best_kernel(void) {
    return forced ? forced : __real_ctrf_best_kernel();
}

static void objective_matches_at_every_number_of_topics(void **state) {
    (void)state;
    for (size_t topics = 1; topics <= MOST_TOPICS; topics++) {
        problem *p = random_problem(0, topics, topics <= 40 ? "91574" : "314",
                                    topics % 3 ? ALL_FEATURES : ONLY_FLAGS);
        answer *truth = reference_answer(p, by_recurrence);
        for (size_t i = 0; tested_kernel(i); i++) {
            answer *found = kernel_answer(p, tested_kernel(i));
            assert_same_answer(p, found, truth, 2);
            free(found);
        }
        free(truth);
        free(p);
    }
}

static float *random_floats(ctrf_random *random, size_t count) {
    float *values;
    OK(CTRF_NEW, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_normal(random);
    return values;
}

static void check_row_operations(const ctrf_kernel *kernel, size_t count, size_t mixed) {
    enum { ROWS = 3 };
    static const uint32_t index[] = {2, 0, 2, 1, 1};
    static const float factors[] = {0.5F, -2, 1, 3, -0.25F};
    ctrf_random random = ctrf_random_stream(count, mixed);
    float *rows = random_floats(&random, ROWS * count), *start = random_floats(&random, count);
    float *sum = random_floats(&random, count);
    memcpy(sum, start, count * sizeof *sum);
    kernel->add_scaled(sum, -1.5F, rows, count);
    kernel->mix_rows(sum, rows, index, factors, mixed, count);
    double dot = 0;
    for (size_t k = 0; k < count; k++) {
        double expected = start[k] - 1.5 * rows[k];
        for (size_t i = 0; i < mixed; i++)
            expected += (double)factors[i] * rows[index[i] * count + k];
        assert_near(sum[k], expected, 1e-5);
        dot += (double)start[k] * rows[k];
        sum[k] = expf(20 * start[k] / (1 + fabsf(start[k])));
    }
    assert_near(kernel->dot(start, rows, count), dot, 1e-4);
    kernel->log_reciprocal(start, sum, count);
    for (size_t k = 0; k < count; k++)
        assert_near(start[k], -log((double)sum[k]), 4e-6);
    CTRF_FREE_ALL(rows, start, sum);
}

static void row_operations_match(void **state) {
    (void)state;
    for (size_t i = 0; tested_kernel(i); i++)
        for (size_t vectors = 1; vectors <= 5; vectors++)
            for (size_t mixed = 0; mixed <= 5; mixed++)
                check_row_operations(tested_kernel(i), vectors * tested_kernel(i)->lanes, mixed);
}

static void word_counts_are_the_sums_of_posteriors(void **state) {
    (void)state;
    const float unit = 65536;
    problem *p = random_problem(1, 19, "9876", ALL_FEATURES);
    for (size_t i = 0; tested_kernel(i); i++) {
        loaded_problem loaded;
        load_problem(p, tested_kernel(i), &loaded);
        OK(ctrf_posterior_solve, &loaded.posterior, 3, NULL);
        read_variables(&loaded, loaded.posterior.x.at, &p->at);
        answer *truth = reference_answer(p, by_recurrence);
        size_t stride = loaded.topics.stride;
        int32_t *counts;
        OK(CTRF_NEW, counts, WORDS * stride);
        tested_kernel(i)->count_words(&loaded.posterior.objective,
                                      loaded.posterior.forest.node_of.at, p->tokens, unit, counts);
        for (size_t cell = 0; cell < WORDS * stride; cell++) {
            double expected = 0;
            for (size_t n = 0; n < p->tokens; n++)
                expected += p->words[n] == cell / stride ? truth->posteriors[n][cell % stride] : 0;
            assert_near(counts[cell] / (double)unit, expected, 2e-4);
        }
        CTRF_FREE_ALL(counts, truth);
        unload_problem(&loaded);
    }
    free(p);
}

static ctrf_result_t *infer_by_kernel(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                                      const ctrf_kernel *kernel) {
    void *bytes = saved_bytes(model);
    ctrf_model_t *copy;
    forced = kernel;
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(model), &copy);
    ctrf_result_t *result = infer_with(copy, corpus, "detail=full");
    ctrf_model_free(copy);
    free(bytes);
    return result;
}

/* Rounding can tip the decision to take one more step, so a rare document differs a little. */
static void assert_alike(const ctrf_result_t *one, const ctrf_result_t *other, size_t topics) {
    size_t documents = ctrf_result_size(one), close = 0;
    for (size_t d = 0; d < documents; d++) {
        double gap = fabs(ctrf_result_predictions(one)[d] - ctrf_result_predictions(other)[d]);
        for (size_t i = d * topics; i < (d + 1) * topics; i++)
            gap += fabsf(ctrf_result_topics(one)[i] - ctrf_result_topics(other)[i]);
        assert_at_most(gap, 0.1);
        close += gap < 1e-3;
    }
    assert_at_least((double)close, 0.95 * (double)documents);
}

static void every_kernel_fits_and_infers_alike(void **state) {
    (void)state;
    static const char *const settings[] = {"topics=5", "topics=17 preset=paper max_rounds=8"};
    ctrf_corpus_t *train = planted_corpus(0, 200, RATED);
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, 60, RATED);
    for (size_t s = 0; s < COUNT_OF(settings); s++) {
        forced = tested_kernel(0);
        ctrf_model_t *model = fit_with(train, settings[s]);
        assert_at_least(evaluated(model, test, "r2", 0), 0.4);
        ctrf_result_t *expected = infer_with(model, test, "");
        for (size_t i = 0; tested_kernel(i); i++) {
            ctrf_result_t *found = infer_by_kernel(model, test, tested_kernel(i));
            assert_alike(found, expected, ctrf_model_topic_count(model));
            ctrf_result_free(found);
        }
        ctrf_result_free(expected);
        ctrf_model_free(model);
    }
    forced = NULL;
    ctrf_corpus_free(train);
    ctrf_corpus_free(test);
}

static void the_environment_chooses_among_usable_kernels(void **state) {
    (void)state;
    forced = NULL;
    for (size_t i = 0; ctrf_usable_kernel(i); i++) {
        setenv("CTRF_KERNEL", ctrf_usable_kernel(i)->name, true);
        assert_ptr_equal(ctrf_best_kernel(), ctrf_usable_kernel(i));
    }
    setenv("CTRF_KERNEL", "no such kernel", true);
    assert_ptr_equal(ctrf_best_kernel(), ctrf_usable_kernel(0));
    unsetenv("CTRF_KERNEL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objective_matches_at_every_number_of_topics),
        cmocka_unit_test(row_operations_match),
        cmocka_unit_test(word_counts_are_the_sums_of_posteriors),
        cmocka_unit_test(every_kernel_fits_and_infers_alike),
        cmocka_unit_test(the_environment_chooses_among_usable_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
