/* Dual coordinate descent, judged by the duality gap: 0 at the optimum, and above it elsewhere. */
#include "math/dual.h"
#include "support/planted.h"

enum { ROWS = 120, COLUMNS = 23, SCALED = 14, MOST_RANKS = 3 };

typedef enum { SVR, HINGE, SQUARES, LOGISTIC, KINDS } kind;

typedef struct {
    double cost, x[ROWS][COLUMNS];
    float variances[COLUMNS], alphas[ROWS], weights[COLUMNS];
    ctrf_cell cells[ROWS][COLUMNS];
    ctrf_row rows[ROWS];
    ctrf_goal goals[ROWS];
} linear_problem;

static ctrf_goal goal_for(kind loss, double y) {
    if (loss == SVR)
        return (ctrf_goal){CTRF_LOSS_MARGIN, y - 0.3, y + 0.3};
    if (loss == HINGE)
        return (ctrf_goal){CTRF_LOSS_MARGIN, y > 0 ? 1 : -INFINITY, y > 0 ? INFINITY : -1};
    double share = fmin(fmax(0.5 + y / 3, 0), 1);
    return loss == SQUARES ? (ctrf_goal){CTRF_LOSS_SQUARED, y, y}
                           : (ctrf_goal){CTRF_LOSS_LOGISTIC, share, share};
}

static linear_problem *random_rows(kind loss, double cost) {
    linear_problem *p = zeroed(1, sizeof *p);
    ctrf_random random = ctrf_random_stream(1, loss);
    p->cost = cost;
    for (size_t j = 0; j < COLUMNS; j++)
        p->variances[j] = (float)(0.02 + 0.2 * ctrf_random_uniform(&random));
    for (size_t i = 0; i < ROWS; i++) {
        float factor = (float)(0.5 + ctrf_random_uniform(&random));
        size_t size = 0, scaled = 0;
        double y = 0.5 * random_normal(&random);
        for (uint32_t j = 0; j < COLUMNS; j++) {
            if (ctrf_random_below(&random, 2))
                continue;
            float value = (float)random_normal(&random);
            p->cells[i][size++] = (ctrf_cell){j, value};
            scaled += j < SCALED;
            p->x[i][j] = j < SCALED ? (double)factor * value : value;
            y += p->x[i][j] * ((double)(j % 3) - 1) / 2;
        }
        ctrf_row *row = &p->rows[i];
        *row = (ctrf_row){.scaled = {p->cells[i], scaled},
                          .plain = {p->cells[i] + scaled, size - scaled},
                          .factor = factor};
        row->squares = factor * factor * ctrf_cells_squares(row->scaled, p->variances) +
                       ctrf_cells_squares(row->plain, p->variances);
        p->goals[i] = i % 10 ? goal_for(loss, y) : (ctrf_goal){CTRF_LOSS_NONE, 0, 0};
    }
    return p;
}

static void run_passes(linear_problem *p, size_t passes, size_t ranks) {
    ctrf_random random = ctrf_random_stream(2, passes);
    for (size_t pass = 0; pass < passes; pass++) {
        uint32_t order[ROWS] = {0};
        ctrf_random_order(&random, order, ROWS);
        float own[MOST_RANKS][COLUMNS];
        for (size_t rank = 0; rank < ranks; rank++)
            memcpy(own[rank], p->weights, sizeof p->weights);
        for (const uint32_t *i = order; i < order + ROWS; i++)
            ctrf_dual_step(&p->rows[*i], p->goals[*i], p->cost, ranks, p->variances,
                           own[*i % ranks], &p->alphas[*i]);
        memset(p->weights, 0, sizeof p->weights);
        for (size_t rank = 0; rank < ranks; rank++)
            for (size_t j = 0; j < COLUMNS; j++)
                p->weights[j] += own[rank][j] / (float)ranks;
    }
}

static double loss_at(ctrf_goal goal, double score) {
    if (goal.loss == CTRF_LOSS_SQUARED)
        return pow(score - goal.low, 2) / 2;
    if (goal.loss == CTRF_LOSS_LOGISTIC)
        return log1p(exp(score)) - goal.low * score;
    return goal.loss == CTRF_LOSS_NONE ? 0 : fmax(0, fmax(goal.low - score, score - goal.high));
}

/* Minus the conjugate of the loss at -a, where a is alpha over the cost. */
static double dual_term(ctrf_goal goal, double a) {
    if (goal.loss == CTRF_LOSS_SQUARED)
        return a * goal.low - a * a / 2;
    if (goal.loss == CTRF_LOSS_LOGISTIC) {
        double p = goal.low - a;
        assert_between(p, -1e-6, 1 + 1e-6);
        return p > 0 && p < 1 ? -p * log(p) - (1 - p) * log(1 - p) : 0;
    }
    assert_near(a, 0, goal.loss == CTRF_LOSS_NONE ? 0 : 1 + 1e-6);
    return a == 0 ? 0 : a * (a > 0 ? goal.low : goal.high);
}

/* As a share of the primal objective. */
static double duality_gap(const linear_problem *p) {
    double primal = 0, dual = 0;
    for (size_t j = 0; j < COLUMNS; j++) {
        double implied = 0;
        for (size_t i = 0; i < ROWS; i++)
            implied += (double)p->variances[j] * p->alphas[i] * p->x[i][j];
        assert_near(p->weights[j], implied, 1e-3);
        primal += pow(p->weights[j], 2) / (2 * p->variances[j]);
        dual -= implied * implied / (2 * p->variances[j]);
    }
    for (size_t i = 0; i < ROWS; i++) {
        double score = 0;
        for (size_t j = 0; j < COLUMNS; j++)
            score += p->weights[j] * p->x[i][j];
        assert_near(ctrf_row_score(&p->rows[i], p->weights), score, 1e-4);
        primal += p->cost * loss_at(p->goals[i], score);
        dual += p->cost * dual_term(p->goals[i], p->alphas[i] / p->cost);
    }
    return (primal - dual) / primal;
}

static void every_loss_closes_its_gap_on_one_rank_or_several(void **state) {
    (void)state;
    static const double costs[] = {0.05, 0.5, 4};
    for (kind loss = SVR; loss < KINDS; loss++) {
        for (size_t i = 0; i < COUNT_OF(costs) * MOST_RANKS; i++) {
            linear_problem *p = random_rows(loss, costs[i / MOST_RANKS]);
            assert_at_least(duality_gap(p), 0.1);
            run_passes(p, 3000, 1 + i % MOST_RANKS);
            assert_between(duality_gap(p), -1e-6, 2e-3);
            free(p);
        }
    }
}

static void a_solution_warms_up_the_next_cost(void **state) {
    (void)state;
    for (kind loss = SVR; loss < KINDS; loss++) {
        linear_problem *p = random_rows(loss, 0.25);
        run_passes(p, 20, 1);
        p->cost *= 2;
        run_passes(p, 200, 1);
        assert_between(duality_gap(p), -1e-6, 2e-3);
        free(p);
    }
}

/* At the optimum, alpha = cost (target - logistic(score)), however poor the guess. */
static void one_logistic_row_is_solved_from_any_guess(void **state) {
    (void)state;
    ctrf_random random = ctrf_random_stream(3, 0);
    for (size_t i = 0; i < 2000; i++) {
        double target = (double)(i % 5) / 4, cost = exp(2 * random_normal(&random));
        double base = 8 * random_normal(&random), curvature = exp(random_normal(&random));
        double alpha = ctrf_dual_optimum((ctrf_goal){CTRF_LOSS_LOGISTIC, target, target}, cost,
                                         base, curvature, cost * random_normal(&random));
        double low = cost * (target - 1), high = cost * target;
        for (size_t halving = 0; halving < 60; halving++) {
            double middle = (low + high) / 2;
            bool above = middle > cost * (target - 1 / (1 + exp(-base - curvature * middle)));
            *(above ? &high : &low) = middle;
        }
        assert_near(curvature * alpha, curvature * low, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_loss_closes_its_gap_on_one_rank_or_several),
        cmocka_unit_test(a_solution_warms_up_the_next_cost),
        cmocka_unit_test(one_logistic_row_is_solved_from_any_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
