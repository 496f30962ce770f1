/* The arithmetic of inference. One source, kernel/source.c, is compiled for each instruction set.
 *
 * Topics lie in the vector lanes: every K-vector is a row of `stride` floats, K rounded up to whole
 * vectors, in an array from base/memory.h. */
#ifndef CTRF_KERNEL_KERNEL_H
#define CTRF_KERNEL_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A position in a chain. A document's posterior and prior chains make one forest, in which prior
 * chains that begin alike share their nodes. Nodes are sorted by depth and come in groups of one
 * depth, whose members share one horizontal sum and one division. Blank nodes, at which no chain
 * ends, fill the groups. */
enum { CTRF_GROUP = 4 };

typedef struct {
    /* Where rows begin, in floats. */
    uint32_t emission;  /* a prior node has the row of ones */
    uint32_t set, link; /* in the potentials: for the token, and for the link to the parent */
    uint32_t parent;    /* the number of a node in an earlier group */
} ctrf_node;

/* A feature's value in a set. Tokens, or links, with the same values share one set. */
typedef struct {
    uint32_t feature; /* numbered within the document */
    float value;
} ctrf_entry;

/* The Gaussian prior of one feature's weights. */
typedef struct {
    const float *mean;
    const float *diagonal;  /* of the precision; 1 in unused lanes */
    const float *precision; /* K rows, or NULL if it is diagonal */
    double constant;        /* -1/2 log det of the covariance */
} ctrf_prior;

/* One document's objective. Its variables are a row of lambda for each feature, then a row of
 * log nu^2 for each. Rows 2s and 2s + 1 of `potentials` and `counts` are set s in the posterior and
 * the prior chains. */
typedef struct {
    size_t topics, stride;
    const float *emissions;
    const float *bases; /* a row for each set: the log-potentials that no variable moves; hugely
                           negative in the lanes past K */
    const float *tilt;  /* added to every token's log-potentials in the posterior chains */

    size_t features;
    const ctrf_prior *priors;
    size_t token_sets, sets; /* the link sets follow the token sets */
    const uint32_t *set_ends;
    const ctrf_entry *entries;
    const float *set_sizes; /* the tokens in each token set */

    /* If `in_order`, the nodes are just the tokens, and one without a link is its own parent. There
     * are no `ends`, `through` or `carries`, and `forward` has the shape of `counts`. */
    bool in_order;
    size_t roots, nodes;
    const ctrf_node *node;
    const float *ends;    /* the chains that end at each node */
    const float *through; /* and that pass through it, negated for prior chains; then zeros */

    /* Written by an evaluation. */
    float *weights;     /* lambda, then nu^2 */
    float *potentials;  /* exp of a token's log-potentials less the largest; of a link's, less 1 */
    float *counts;      /* expected tokens in each topic, or links with both ends in it */
    float *forward;     /* a row for each node */
    float *marginals;   /* likewise: at a posterior node, the token's topic posterior */
    float *reciprocals; /* one over each node's normaliser */
    float *carries;     /* the part of each backward vector that all topics share */
    float *scale;       /* for each variable, one over an estimate of the curvature */
} ctrf_objective;

typedef struct {
    const char *name;
    size_t lanes;

    /* Returns -L at `x`, and writes its gradient. */
    double (*evaluate)(const ctrf_objective *objective, const double *x, double *gradient);

    /* `count` is a multiple of `lanes` in these. */
    float (*dot)(const float *a, const float *b, size_t count);
    void (*add_scaled)(float *sum, float factor, const float *addend, size_t count);
    /* Adds to the row `sum` each of `count` rows, picked by `index`, times its factor. */
    void (*mix_rows)(float *sum, const float *rows, const uint32_t *index, const float *factors,
                     size_t count, size_t stride);
    /* result = the natural logarithm of 1 / x, for positive x. */
    void (*log_reciprocal)(float *result, const float *x, size_t count);

    /* Adds `unit` times each listed node's marginals, rounded, to its word's row. Integer sums
     * are the same in any order, and so for any number of threads. */
    void (*count_words)(const ctrf_objective *objective, const uint32_t *nodes, size_t count,
                        float unit, int32_t *counts);
} ctrf_kernel;

/* The widest kernel that this processor runs, or the one that $CTRF_KERNEL names if it runs it. */
const ctrf_kernel *ctrf_best_kernel(void);

/* The kernels that this processor runs, widest first, then NULL. */
const ctrf_kernel *ctrf_usable_kernel(size_t index);

#endif
