/* A random model and document, both as plain tables and as the library holds them. */
#ifndef CTRF_TESTS_MATH_PROBLEM_H
#define CTRF_TESTS_MATH_PROBLEM_H

#include "infer/posterior.h"
#include "support/planted.h"

enum { MOST_TOPICS = 256, MOST_TOKENS = 48, WORDS = 7 };
enum { DEFAULT, FLAG, REAL, WHOLE_DOCUMENT, FLAG_LINK, REAL_LINK, FEATURES };
enum { FIRST_LINK = FLAG_LINK };

/* Sets of features. Under flags alone, sentences often begin alike and share prior chains. */
enum {
    NO_FEATURES = 0,
    ONLY_FLAGS = 1 << FLAG | 1 << FLAG_LINK,
    NO_LINKS = 1 << FLAG | 1 << REAL | 1 << WHOLE_DOCUMENT,
    ALL_FEATURES = (1 << FEATURES) - 1
};

typedef struct {
    double lambda[FEATURES][MOST_TOPICS], log_variance[FEATURES][MOST_TOPICS];
} variables;

typedef struct {
    size_t topics, tokens;
    size_t words[MOST_TOKENS];
    uint8_t opens[MOST_TOKENS];
    float values[FEATURES][MOST_TOKENS]; /* a link's is at its first token */
    double beta[WORDS][MOST_TOPICS];
    /* A prior's precision is diag(diagonal) + factor factor'. */
    double mean[FEATURES][MOST_TOPICS], diagonal[FEATURES][MOST_TOPICS];
    double factor[FEATURES][MOST_TOPICS];
    double tilt[MOST_TOPICS];
    variables at;
} problem;

/* What is known of a problem at its variables. */
typedef struct {
    double objective;
    variables gradient;
    double posteriors[MOST_TOKENS][MOST_TOPICS];
} answer;

/* `lengths` has a digit for each sentence. Free the result with free. */
problem *random_problem(uint64_t seed, size_t topics, const char *lengths, unsigned features);

bool has_feature(const problem *p, size_t feature);
double precision_of(const problem *p, size_t feature, size_t row, size_t column);
double log_det_covariance(const problem *p, size_t feature);

/* The kernels that this processor runs, the 16-lane one in portable code, and then NULL. */
const ctrf_kernel *tested_kernel(size_t index);

typedef struct {
    ctrf_topics topics;
    ctrf_bytes block;
    ctrf_record record;
    ctrf_posterior posterior;
    ctrf_floats tilt;
} loaded_problem;

/* Encodes the document, and begins its posterior at the prior. */
void load_problem(const problem *p, const ctrf_kernel *kernel, loaded_problem *loaded);
void unload_problem(loaded_problem *loaded);

/* Copies the variables of the document's features out of a posterior's layout. */
void read_variables(const loaded_problem *loaded, const double *x, variables *read);

/* Free the result with free. */
answer *kernel_answer(const problem *p, const ctrf_kernel *kernel);

/* Within the accuracy of floats, times `slack`. */
void assert_same_answer(const problem *p, const answer *found, const answer *expected,
                        double slack);

#endif
