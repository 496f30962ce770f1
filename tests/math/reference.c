#include "math/reference.h"

double by_enumeration(const chain_table *potentials, size_t topics, size_t first, size_t end,
                      chain_table *marginals) {
    size_t z[MOST_TOKENS + 1] = {0};
    double total = 0;
    while (z[end] == 0) {
        double weight = 0;
        for (size_t n = first; n < end; n++)
            weight += potentials->tokens[n][z[n]] +
                      (n + 1 < end && z[n] == z[n + 1] ? potentials->links[n][z[n]] : 0);
        weight = exp(weight);
        total += weight;
        for (size_t n = first; n < end; n++) {
            marginals->tokens[n][z[n]] += weight;
            marginals->links[n][z[n]] += n + 1 < end && z[n] == z[n + 1] ? weight : 0;
        }
        for (size_t n = first; ++z[n] == topics && n < end; n++)
            z[n] = 0;
    }
    for (size_t n = first; n < end; n++) {
        for (size_t k = 0; k < topics; k++) {
            marginals->tokens[n][k] /= total;
            marginals->links[n][k] /= total;
        }
    }
    return log(total);
}

/* Sentences are short enough for doubles to need no scaling. */
double by_recurrence(const chain_table *potentials, size_t topics, size_t first, size_t end,
                     chain_table *marginals) {
    static double forward[MOST_TOKENS][MOST_TOPICS], backward[MOST_TOKENS][MOST_TOPICS];
    static double ahead[MOST_TOKENS][MOST_TOPICS]; /* backward, with the token's own potential */
    for (size_t n = first; n < end; n++) {
        for (size_t k = 0; k < topics; k++) {
            double sum = n == first, stay = n > first ? exp(potentials->links[n - 1][k]) : 0;
            for (size_t j = 0; n > first && j < topics; j++)
                sum += forward[n - 1][j] * (j == k ? stay : 1);
            forward[n][k] = sum * exp(potentials->tokens[n][k]);
        }
    }
    double total = 0;
    for (size_t k = 0; k < topics; k++)
        total += forward[end - 1][k];
    for (size_t n = end; n-- > first;) {
        for (size_t k = 0; k < topics; k++) {
            double sum = n + 1 == end, stay = exp(potentials->links[n][k]);
            for (size_t j = 0; n + 1 < end && j < topics; j++)
                sum += ahead[n + 1][j] * (j == k ? stay : 1);
            backward[n][k] = sum;
            ahead[n][k] = sum * exp(potentials->tokens[n][k]);
            marginals->tokens[n][k] += forward[n][k] * backward[n][k] / total;
            if (n + 1 < end)
                marginals->links[n][k] += forward[n][k] * stay * ahead[n + 1][k] / total;
        }
    }
    return log(total);
}

typedef enum { POSTERIOR_CHAIN, PRIOR_CHAIN, WEIGHTS_ALONE } chain_kind;

static chain_table *potentials_of(const problem *p, chain_kind kind) {
    chain_table *table = zeroed(1, sizeof *table);
    for (size_t n = 0; n < p->tokens; n++) {
        for (size_t k = 0; k < p->topics; k++) {
            for (size_t m = 0; m < FEATURES; m++) {
                double a = p->values[m][n], potential = a * p->at.lambda[m][k];
                if (kind == PRIOR_CHAIN)
                    potential += a * a * exp(p->at.log_variance[m][k]) / 2;
                (m < FIRST_LINK ? table->tokens : table->links)[n][k] += potential;
            }
            if (kind == POSTERIOR_CHAIN)
                table->tokens[n][k] += log(p->beta[p->words[n]][k]) + p->tilt[k];
        }
    }
    return table;
}

/* The sum of log Z over the sentences, cut down to the tokens in `counted` unless that is NULL. */
static double solve_document(const problem *p, chain_kind kind, chain_solver solve,
                             const bool *counted, chain_table *marginals) {
    chain_table *potentials = potentials_of(p, kind);
    double sum = 0;
    for (size_t first = 0, end = 1; end <= p->tokens; end++) {
        if (end < p->tokens && !p->opens[end] && (!counted || counted[end] == counted[first]))
            continue;
        if (!counted || counted[first])
            sum += solve(potentials, p->topics, first, end, marginals);
        first = end;
    }
    free(potentials);
    return sum;
}

/* Returns the Gaussian terms of the objective, and writes their gradient. */
static double gaussian_terms(const problem *p, variables *gradient) {
    double sum = 0;
    for (size_t m = 0; m < FEATURES; m++) {
        if (!has_feature(p, m))
            continue;
        sum += ((double)p->topics - log_det_covariance(p, m)) / 2;
        for (size_t k = 0; k < p->topics; k++) {
            double pull = 0, ratio = precision_of(p, m, k, k) * exp(p->at.log_variance[m][k]);
            for (size_t j = 0; j < p->topics; j++)
                pull += precision_of(p, m, k, j) * (p->at.lambda[m][j] - p->mean[m][j]);
            sum -= ((p->at.lambda[m][k] - p->mean[m][k]) * pull + ratio) / 2;
            sum += p->at.log_variance[m][k] / 2;
            gradient->lambda[m][k] = -pull;
            gradient->log_variance[m][k] = (1 - ratio) / 2;
        }
    }
    return sum;
}

answer *reference_answer(const problem *p, chain_solver solve) {
    answer *truth = zeroed(1, sizeof *truth);
    chain_table *posterior = zeroed(2, sizeof *posterior), *prior = posterior + 1;
    truth->objective = gaussian_terms(p, &truth->gradient) +
                       solve_document(p, POSTERIOR_CHAIN, solve, NULL, posterior) -
                       solve_document(p, PRIOR_CHAIN, solve, NULL, prior);
    memcpy(truth->posteriors, posterior->tokens, sizeof truth->posteriors);
    for (size_t m = 0; m < FEATURES; m++) {
        for (size_t n = 0; n < p->tokens; n++) {
            const double *seen = (m < FIRST_LINK ? posterior->tokens : posterior->links)[n];
            const double *expected = (m < FIRST_LINK ? prior->tokens : prior->links)[n];
            double a = p->values[m][n];
            for (size_t k = 0; k < p->topics; k++) {
                truth->gradient.lambda[m][k] += a * (seen[k] - expected[k]);
                truth->gradient.log_variance[m][k] -=
                    a * a * expected[k] * exp(p->at.log_variance[m][k]) / 2;
            }
        }
    }
    free(posterior);
    return truth;
}

/* Eq. 3. A link potential is 0 at the end of a sentence, and the row after the last is all 0. */
static void update_phi(const problem *p, const chain_table *potentials, size_t n,
                       double (*phi)[MOST_TOPICS]) {
    double total = 0;
    for (size_t k = 0; k < p->topics; k++) {
        double exponent = potentials->tokens[n][k] + phi[n + 1][k] * potentials->links[n][k];
        if (n)
            exponent += phi[n - 1][k] * potentials->links[n - 1][k];
        total += phi[n][k] = exp(exponent);
    }
    for (size_t k = 0; k < p->topics; k++)
        phi[n][k] /= total;
}

double factorised_objective(const problem *p) {
    chain_table *potentials = potentials_of(p, POSTERIOR_CHAIN);
    double(*phi)[MOST_TOPICS] = zeroed(MOST_TOKENS + 1, sizeof *phi);
    for (size_t sweep = 0; sweep < 50; sweep++)
        for (size_t n = 0; n < p->tokens; n++)
            update_phi(p, potentials, n, phi);
    double sum = 0;
    for (size_t n = 0; n < p->tokens; n++)
        for (size_t k = 0; k < p->topics; k++)
            sum += phi[n][k] * (potentials->tokens[n][k] - log(phi[n][k]) +
                                phi[n + 1][k] * potentials->links[n][k]);
    variables unused;
    memset(potentials, 0, sizeof *potentials);
    sum += gaussian_terms(p, &unused) -
           solve_document(p, PRIOR_CHAIN, by_recurrence, NULL, potentials);
    free(potentials);
    free(phi);
    return sum;
}

double log_probability_of_words(const problem *p, const bool *counted) {
    chain_table *unused = zeroed(2, sizeof *unused);
    double sum = solve_document(p, POSTERIOR_CHAIN, by_enumeration, counted, unused) -
                 solve_document(p, WEIGHTS_ALONE, by_enumeration, counted, unused + 1);
    free(unused);
    return sum;
}
