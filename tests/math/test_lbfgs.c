/* L-BFGS on functions whose minima are known. */
#include "math/lbfgs.h"
#include "support/check.h"

enum { SIZE = 16 };

typedef double (*plain_function)(const double *x, double *gradient);

typedef struct {
    plain_function function;
    size_t calls;
    double last[SIZE];
    _Alignas(CTRF_ALIGNMENT) double x[SIZE];
    _Alignas(CTRF_ALIGNMENT) float scale[SIZE];
} search;

static double watched(void *context, const double *x, double *gradient) {
    search *s = context;
    s->calls++;
    memcpy(s->last, x, sizeof s->last);
    memset(gradient, 0, sizeof s->last);
    return s->function(x, gradient);
}

static search search_from(plain_function function, double start) {
    search s = {.function = function};
    for (size_t i = 0; i < SIZE; i++) {
        s.x[i] = start;
        s.scale[i] = 1;
    }
    return s;
}

/* Also checks what every search promises. */
static double minimise(search *s, size_t evaluations, double tolerance) {
    double gradient[SIZE] = {0}, before = s->function(s->x, gradient), value;
    ctrf_minimisation problem = {.kernel = ctrf_best_kernel(),
                                 .size = SIZE,
                                 .function = watched,
                                 .context = s,
                                 .scale = s->scale,
                                 .evaluations = evaluations,
                                 .tolerance = tolerance};
    ctrf_lbfgs scratch = {0};
    OK(ctrf_minimise, &scratch, &problem, s->x, &value);
    ctrf_lbfgs_free(&scratch);
    assert_in_range(s->calls, 1, evaluations + 1);
    assert_memory_equal(s->last, s->x, sizeof s->x);
    assert_near(value, s->function(s->x, gradient), 0);
    assert_at_most(value, before);
    return value;
}

static double curvature_of(size_t i) {
    return pow(2, (double)i - 5);
}

static double bowl(const double *x, double *gradient) {
    double value = 0;
    for (size_t i = 0; i < SIZE; i++) {
        gradient[i] = curvature_of(i) * (x[i] - 1);
        value += gradient[i] * (x[i] - 1) / 2;
    }
    return value;
}

static double rosenbrock(const double *x, double *gradient) {
    double value = 0;
    for (size_t i = 0; i < SIZE; i += 2) {
        double valley = x[i + 1] - x[i] * x[i];
        value += 100 * valley * valley + (1 - x[i]) * (1 - x[i]);
        gradient[i] = -400 * valley * x[i] - 2 * (1 - x[i]);
        gradient[i + 1] = 200 * valley;
    }
    return value;
}

/* Least at 1, and NaN from 1.25 on. */
static double cliff(const double *x, double *gradient) {
    gradient[0] = 1 / (1.25 - x[0]) - 4;
    return -log(1.25 - x[0]) - 4 * x[0];
}

/* Least at 1; the gradient at the start is huge. */
static double exponential(const double *x, double *gradient) {
    gradient[0] = exp(x[0] - 1) - 1;
    return exp(x[0] - 1) - x[0];
}

static double misleading(const double *x, double *gradient) {
    gradient[0] = -1;
    return x[0];
}

static void follows_rosenbrocks_valley(void **state) {
    (void)state;
    search s = search_from(rosenbrock, -1.2);
    assert_at_most(minimise(&s, 200, 1e-12), 1e-8);
    for (size_t i = 0; i < SIZE; i++)
        assert_near(s.x[i], 1, 1e-3);
}

static void exact_curvatures_solve_a_bowl_in_one_step(void **state) {
    (void)state;
    search s = search_from(bowl, 0);
    for (size_t i = 0; i < SIZE; i++)
        s.scale[i] = (float)(1 / curvature_of(i));
    assert_at_most(minimise(&s, 100, 1e-9), 1e-9);
    assert_int_equal(s.calls, 2);
}

/* Steepest descent would need some 100,000 steps. */
static void history_stands_in_for_unknown_curvatures(void **state) {
    (void)state;
    search s = search_from(bowl, 0);
    assert_at_most(minimise(&s, 1500, 1e-14), 1e-6);
}

static void more_evaluations_never_end_higher(void **state) {
    (void)state;
    double previous = INFINITY;
    for (size_t evaluations = 1; evaluations <= 40; evaluations++) {
        search s = search_from(rosenbrock, -1.2);
        double value = minimise(&s, evaluations, 0);
        assert_at_most(value, previous);
        previous = value;
    }
}

static void steps_back_from_nan_and_overflow(void **state) {
    (void)state;
    search searches[] = {search_from(cliff, 0), search_from(exponential, 30),
                         search_from(exponential, -30)};
    for (size_t i = 0; i < COUNT_OF(searches); i++) {
        minimise(&searches[i], 100, 1e-12);
        assert_near(searches[i].x[0], 1, 1e-3);
    }
}

static void stays_put_at_a_minimum_or_when_no_step_helps(void **state) {
    (void)state;
    search solved = search_from(bowl, 1), misled = search_from(misleading, 1);
    minimise(&solved, 10, 0);
    assert_int_equal(solved.calls, 1);
    minimise(&misled, 10, 0);
    assert_near(misled.x[0], 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_rosenbrocks_valley),
        cmocka_unit_test(exact_curvatures_solve_a_bowl_in_one_step),
        cmocka_unit_test(history_stands_in_for_unknown_curvatures),
        cmocka_unit_test(more_evaluations_never_end_higher),
        cmocka_unit_test(steps_back_from_nan_and_overflow),
        cmocka_unit_test(stays_put_at_a_minimum_or_when_no_step_helps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
