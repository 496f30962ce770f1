/* The tilt against a plain statement of its equation.
 *
 * A document of N words, with topic shares z and the score s = eta . z, has its log-potentials
 * raised by tau eta_k / N. To first order that moves its score to s + tau v / N, where v is the
 * variance of eta under z. And tau is minus the slope of the weighted loss at that moved score. */
#include "fit/topics/supervision.h"
#include "model/model.h"
#include "support/check.h"

enum { TOPICS = 3, STRIDE = 16, WORDS = 12 };
static const double COST = 5, WEIGHT = 1.5, EPSILON = 0.2;
static float ETA[TOPICS] = {-1.5F, 0.25F, 2}, SHARES[STRIDE] = {0.5F, 0.3F, 0.2F};

typedef double (*loss_fn)(double score, double response);

static double squared(double score, double response) {
    return pow(score - response, 2) / 2;
}

static double insensitive(double score, double response) {
    return fmax(fabs(score - response) - EPSILON, 0);
}

/* tau minimises tau^2 v / 2N + cost * loss(s + tau v / N), which is convex. */
static double plain_tau(loss_fn loss, double response) {
    double score = 0, square = 0, low = -100, high = 100;
    for (size_t k = 0; k < TOPICS; k++) {
        score += SHARES[k] * ETA[k];
        square += SHARES[k] * ETA[k] * ETA[k];
    }
    double step = (square - score * score) / WORDS;
    for (size_t i = 0; i < 100; i++) {
        double taus[] = {(2 * low + high) / 3, (low + 2 * high) / 3}, values[2];
        for (size_t j = 0; j < 2; j++)
            values[j] = taus[j] * taus[j] * step / 2 +
                        COST * WEIGHT * loss(score + taus[j] * step, response);
        *(values[0] < values[1] ? &high : &low) = taus[values[0] < values[1]];
    }
    return low;
}

static void check(int32_t method, loss_fn loss) {
    /* Far below the score of -0.275, inside the tube, just outside it, and far above. */
    static const float RESPONSES[] = {-3, -0.2F, 0.3F, 3};
    for (size_t i = 0; i < COUNT_OF(RESPONSES); i++) {
        float response = RESPONSES[i], weight = (float)WEIGHT, tilt[STRIDE];
        double cost = COST;
        ctrf_training_set set = {.targets = {.task = CTRF_TASK_REGRESSION,
                                             .method = method,
                                             .outputs = 1,
                                             .width = 1,
                                             .epsilon = EPSILON,
                                             .values = {&response, 1, 1},
                                             .weights = {&weight, 1, 1}}};
        ctrf_supervision supervision = {.weights = {ETA, TOPICS, TOPICS}, .costs = {&cost, 1, 1}};
        ctrf_topics topics = {.count = TOPICS, .stride = STRIDE};
        ctrf_posterior posterior = {.topics = &topics, .shares = SHARES};
        posterior.forest.node_of.size = WORDS;
        double tau = plain_tau(loss, response);
        assert_int_equal(ctrf_supervision_tilt(&supervision, &set, 0, &posterior, tilt),
                         fabs(tau) > 1e-4);
        /* The same number added to every topic changes nothing. */
        for (size_t k = 1; k < TOPICS; k++)
            assert_near(tilt[k] - tilt[0], tau * (ETA[k] - ETA[0]) / WORDS, 1e-5);
    }
}

static void by_likelihood(void **state) {
    (void)state;
    check(CTRF_METHOD_LIKELIHOOD, squared);
}

static void by_margin(void **state) {
    (void)state;
    check(CTRF_METHOD_MARGIN, insensitive);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(by_likelihood),
                                       cmocka_unit_test(by_margin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
