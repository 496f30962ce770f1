/* One document's objective, posterior and completion, against sums over all topic sequences. */
#include "infer/completion.h"
#include "math/reference.h"

static const unsigned FEATURE_SETS[] = {NO_FEATURES, ONLY_FLAGS, NO_LINKS, ALL_FEATURES};

static void check_kernels(const problem *p, chain_solver solve, double slack) {
    answer *truth = reference_answer(p, solve);
    for (size_t i = 0; tested_kernel(i); i++) {
        answer *found = kernel_answer(p, tested_kernel(i));
        assert_same_answer(p, found, truth, slack);
        free(found);
    }
    free(truth);
}

static void chains_match_enumeration(void **state) {
    (void)state;
    static const char *const shapes[] = {"",    "1",    "2",        "6",
                                         "111", "4152", "33333333", "1234554321"};
    for (size_t topics = 1; topics <= 5; topics++) {
        for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(FEATURE_SETS); i++) {
            problem *p = random_problem(i, topics, shapes[i / COUNT_OF(FEATURE_SETS)],
                                        FEATURE_SETS[i % COUNT_OF(FEATURE_SETS)]);
            check_kernels(p, by_enumeration, 1);
            free(p);
        }
    }
}

static size_t count_prior_nodes(const problem *p) {
    loaded_problem loaded;
    load_problem(p, ctrf_best_kernel(), &loaded);
    size_t nodes = 0;
    for (size_t n = 0; n < loaded.posterior.objective.nodes; n++)
        nodes += loaded.posterior.objective.through[n] < 0;
    unload_problem(&loaded);
    return nodes;
}

static void prior_chains_that_begin_alike_are_shared(void **state) {
    (void)state;
    problem *p = random_problem(1, 3, "35142", NO_FEATURES);
    for (size_t n = 0; n + 1 < p->tokens; n++)
        p->values[FLAG_LINK][n] = p->opens[n + 1] ? 0 : 1;
    assert_int_equal(count_prior_nodes(p), 5);
    check_kernels(p, by_enumeration, 1);
    free(p);
}

/* More different second tokens than the search for a shared chain looks at, each of them twice. */
static void many_branches_from_one_root(void **state) {
    (void)state;
    problem *p = random_problem(2, 3, "22222222222222222222", NO_FEATURES);
    for (size_t n = 0; n < p->tokens; n += 2) {
        p->values[FLAG_LINK][n] = 1;
        p->values[REAL][n + 1] = (float)(n % 20 + 1) / 16;
    }
    check_kernels(p, by_enumeration, 2);
    free(p);
}

static void a_tilt_acts_on_the_posterior_chain_alone(void **state) {
    (void)state;
    problem *p = random_problem(3, 4, "524", ALL_FEATURES);
    for (size_t k = 0; k < p->topics; k++)
        p->tilt[k] = 0.75 * (double)k - 1;
    check_kernels(p, by_enumeration, 1);
    free(p);
}

/* Weights whose exponentials are far beyond a float, and links that all but force or forbid. */
static void extreme_weights_keep_their_accuracy(void **state) {
    (void)state;
    static const double links[] = {-8, 14};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        problem *p = random_problem(4, 3, "56", ONLY_FLAGS);
        for (size_t k = 0; k < p->topics; k++) {
            p->mean[DEFAULT][k] = p->at.lambda[DEFAULT][k] = 100 + 4 * (double)k;
            p->mean[FLAG_LINK][k] = p->at.lambda[FLAG_LINK][k] = links[i];
        }
        check_kernels(p, by_enumeration, 30);
        free(p);
    }
}

static double objective_of(const problem *p) {
    answer *truth = reference_answer(p, by_recurrence);
    double objective = truth->objective;
    free(truth);
    return objective;
}

static double central_difference(problem *p, double *variable) {
    const double step = 1e-4, centre = *variable;
    *variable = centre + step;
    double above = objective_of(p);
    *variable = centre - step;
    double below = objective_of(p);
    *variable = centre;
    return (above - below) / (2 * step);
}

static void gradients_match_finite_differences(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FEATURE_SETS); i++) {
        problem *p = random_problem(i, 3 + i, "7164", FEATURE_SETS[i]);
        answer *found = kernel_answer(p, ctrf_best_kernel());
        assert_near(found->objective, objective_of(p), 1e-3);
        for (size_t m = 0; m < FEATURES; m++) {
            for (size_t k = 0; k < p->topics; k++) {
                assert_near(found->gradient.lambda[m][k],
                            central_difference(p, &p->at.lambda[m][k]), 1e-4);
                assert_near(found->gradient.log_variance[m][k],
                            central_difference(p, &p->at.log_variance[m][k]), 1e-4);
            }
        }
        free(found);
        free(p);
    }
}

static void the_papers_factorised_family_is_never_better(void **state) {
    (void)state;
    double total_gain = 0;
    for (size_t seed = 0; seed < 60; seed++) {
        bool linked = seed % 3;
        problem *p = random_problem(seed, 2 + seed % 11, "8395", linked ? ALL_FEATURES : NO_LINKS);
        answer *found = kernel_answer(p, ctrf_best_kernel());
        double gain = found->objective - factorised_objective(p);
        /* Without links the two families are the same. */
        assert_between(gain, -1e-3, linked ? INFINITY : 1e-3);
        total_gain += gain;
        free(found);
        free(p);
    }
    assert_at_least(total_gain, 10);
}

/* Returns the objective, and leaves the solution in the problem. */
static double solve(problem *p, const ctrf_kernel *kernel, size_t evaluations) {
    loaded_problem loaded;
    load_problem(p, kernel, &loaded);
    OK(ctrf_posterior_solve, &loaded.posterior, evaluations, NULL);
    read_variables(&loaded, loaded.posterior.x.at, &p->at);
    answer *truth = reference_answer(p, by_recurrence);
    double objective = loaded.posterior.value;
    assert_near(objective, truth->objective, 1e-3);
    for (size_t k = 0; k < p->topics; k++) {
        double share = 0;
        for (size_t n = 0; n < p->tokens; n++)
            share += truth->posteriors[n][k] / (double)p->tokens;
        assert_near(loaded.posterior.shares[k], share, 1e-5);
    }
    free(truth);
    unload_problem(&loaded);
    return objective;
}

/* Plain gradient ascent from the problem's variables. */
static double ascend(problem *p) {
    for (size_t step = 0; step < 300; step++) {
        answer *truth = reference_answer(p, by_recurrence);
        for (size_t m = 0; m < FEATURES; m++) {
            for (size_t k = 0; k < p->topics; k++) {
                p->at.lambda[m][k] += 0.015 * truth->gradient.lambda[m][k];
                p->at.log_variance[m][k] += 0.3 * truth->gradient.log_variance[m][k];
            }
        }
        free(truth);
    }
    return objective_of(p);
}

static double kernel_objective(void *context, const double *x, double *gradient) {
    const ctrf_posterior *posterior = context;
    return posterior->topics->kernel->evaluate(&posterior->objective, x, gradient);
}

/* The optimiser of inference, without its rule for stopping early. */
static double minimise_to_the_end(problem *p, const ctrf_kernel *kernel) {
    loaded_problem loaded;
    load_problem(p, kernel, &loaded);
    ctrf_posterior *posterior = &loaded.posterior;
    ctrf_minimisation task = {.kernel = kernel,
                              .size = posterior->x.size,
                              .function = kernel_objective,
                              .context = posterior,
                              .scale = posterior->objective.scale,
                              .evaluations = 200};
    double value;
    OK(ctrf_minimise, &posterior->lbfgs, &task, posterior->x.at, &value);
    read_variables(&loaded, posterior->x.at, &p->at);
    unload_problem(&loaded);
    return -value;
}

static void inference_reaches_a_maximum(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 4; seed++) {
        for (size_t i = 0; tested_kernel(i); i++) {
            problem *p = random_problem(seed, 5, "8769", seed % 2 ? ALL_FEATURES : ONLY_FLAGS);
            double start = solve(p, tested_kernel(i), 1), early = solve(p, tested_kernel(i), 4);
            double late = solve(p, tested_kernel(i), 100);
            assert_between(early, start + 0.1, late + 1e-4);
            double best = minimise_to_the_end(p, tested_kernel(i));
            assert_near(ascend(p), best, 2e-3);
            /* Inference itself stops once a step promises under 0.02 nats, where predictions have
             * stopped moving. On these flat problems that leaves up to 0.38 of the 6 to 19 nats. */
            assert_between(best - late, 0, 0.4);
            free(p);
        }
    }
}

/* The problem without its tokens in `unseen`. */
static problem *seen_part(const problem *p, const bool *unseen) {
    problem *part = zeroed(1, sizeof *part);
    *part = *p;
    part->tokens = 0;
    for (size_t n = 0; n < p->tokens; n++) {
        if (unseen[n])
            continue;
        size_t place = part->tokens++;
        part->words[place] = p->words[n];
        part->opens[place] = p->opens[n];
        for (size_t m = 0; m < FEATURES; m++)
            part->values[m][place] = m >= FIRST_LINK && unseen[n + 1] ? 0 : p->values[m][n];
    }
    return part;
}

static void check_completion(problem *p, const bool *unseen, double tolerance) {
    enum { EVALUATIONS = 100 };
    static const float frequencies[WORDS] = {1, 2, 3, 4, 5, 6, 7};
    problem *seen = seen_part(p, unseen);
    memcpy(seen->at.lambda, p->mean, sizeof p->mean);
    solve(seen, ctrf_best_kernel(), EVALUATIONS);
    p->at = seen->at;
    free(seen);

    loaded_problem loaded;
    load_problem(p, ctrf_best_kernel(), &loaded);
    ctrf_completion sums = {0}, expected = {0};
    OK(ctrf_complete, &loaded.posterior, &loaded.topics, frequencies, EVALUATIONS, &loaded.record,
       &sums);
    for (size_t n = 0; n < p->tokens; n++) {
        expected.words += unseen[n];
        expected.log_frequency += unseen[n] * log((double)p->words[n] + 1);
    }
    assert_near(sums.words, expected.words, 0);
    assert_near(sums.log_frequency, expected.log_frequency, 1e-5);
    assert_near(sums.log_likelihood, log_probability_of_words(p, unseen), tolerance);
    unload_problem(&loaded);
}

static void completion_matches_enumeration(void **state) {
    (void)state;
    for (size_t i = 0; i < 4 * COUNT_OF(FEATURE_SETS); i++) {
        bool lone = i / COUNT_OF(FEATURE_SETS) % 2, unseen[MOST_TOKENS] = {0};
        problem *p =
            random_problem(i, 3, lone ? "8" : "45362", FEATURE_SETS[i % COUNT_OF(FEATURE_SETS)]);
        for (size_t n = 1; n < p->tokens; n++)
            unseen[n] = lone ? n >= 4 : unseen[n - 1] != p->opens[n];
        /* Priors this narrow leave the weights at their means, however the search for them goes. */
        bool narrow = i >= 2 * COUNT_OF(FEATURE_SETS);
        for (size_t m = 0; narrow && m < FEATURES; m++)
            for (size_t k = 0; k < p->topics; k++)
                p->diagonal[m][k] = 1e5;
        check_completion(p, unseen, narrow ? 1e-3 : 0.25);
        free(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chains_match_enumeration),
        cmocka_unit_test(prior_chains_that_begin_alike_are_shared),
        cmocka_unit_test(many_branches_from_one_root),
        cmocka_unit_test(a_tilt_acts_on_the_posterior_chain_alone),
        cmocka_unit_test(extreme_weights_keep_their_accuracy),
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(the_papers_factorised_family_is_never_better),
        cmocka_unit_test(inference_reaches_a_maximum),
        cmocka_unit_test(completion_matches_enumeration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
