/* The model's mathematics written plainly, in double precision, with none of the library's code. */
#ifndef CTRF_TESTS_MATH_REFERENCE_H
#define CTRF_TESTS_MATH_REFERENCE_H

#include "math/problem.h"

/* A document's log-potentials. links[n][k] counts if tokens n and n + 1 both have topic k. */
typedef struct {
    double tokens[MOST_TOKENS][MOST_TOPICS], links[MOST_TOKENS][MOST_TOPICS];
} chain_table;

/* For the sentence of tokens `first` up to `end`: returns log Z, and adds to `marginals` the
 * probability that each potential counts. */
typedef double (*chain_solver)(const chain_table *potentials, size_t topics, size_t first,
                               size_t end, chain_table *marginals);

double by_enumeration(const chain_table *potentials, size_t topics, size_t first, size_t end,
                      chain_table *marginals);
/* The textbook recurrences, with a full transition matrix. */
double by_recurrence(const chain_table *potentials, size_t topics, size_t first, size_t end,
                     chain_table *marginals);

/* Free the result with free. */
answer *reference_answer(const problem *p, chain_solver solve);

/* The objective with one phi for each token, iterated by the paper's Eq. 3 without a response. */
double factorised_objective(const problem *p);

/* log p(words of the sentences or tokens where `counted` is set | theta = lambda). */
double log_probability_of_words(const problem *p, const bool *counted);

#endif
