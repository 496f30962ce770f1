/* Forward-backward over a forest of chains.
 *
 * A transition matrix is all ones plus the diagonal g, so a step costs O(K). With e a node's
 * emissions times its token potentials, p its parent, and c the sum that normalises A:
 *
 *   forward    A[n] = e (1 + A[p] g) / c
 *   backward   u = e B[n] / c,   B[p] += sum(u) + g u,   starting from B[n] = chains that end at n
 *
 * A[n] B[n] are the marginals, and A[p] (1 + g) u the chance that both ends share a topic.
 * `width` is the vectors in a row, a constant once these are inlined. */
#ifndef CTRF_KERNEL_CHAINS_H
#define CTRF_KERNEL_CHAINS_H

#include "kernel/kernel.h"
#include "kernel/vector.h"

enum { MAX_WIDTH = 1024 / LANES };

INLINE vec *row(const float *rows, size_t index, size_t width) {
    return (vec *)rows + index * width;
}

INLINE vec *at(const float *rows, uint32_t offset) {
    return (vec *)(rows + offset);
}

/* Keeps c A[n] and 1 / c, so that nothing waits for the division until the next depth. */
INLINE void step_forward(const ctrf_objective *o, size_t first, bool linked, size_t width) {
    vec sums[CTRF_GROUP];
#pragma GCC unroll 4
    for (size_t i = 0; i < CTRF_GROUP; i++) {
        const ctrf_node *node = &o->node[first + i];
        const vec *emission = at(o->emissions, node->emission);
        const vec *potential = at(o->potentials, node->set), *g = at(o->potentials, node->link);
        const vec *parent = row(o->forward, node->parent, width);
        float parent_reciprocal = linked ? o->reciprocals[node->parent] : 0;
        sums[i] = splat(-0.0F); /* adding to -0 is free */
        for (size_t v = 0; v < width; v++) {
            vec a = emission[v] * potential[v];
            if (linked)
                a += a * g[v] * parent[v] * parent_reciprocal;
            row(o->forward, first + i, width)[v] = a;
            row(o->marginals, first + i, width)[v] = splat(0);
            sums[i] += a;
        }
    }
    *(quad *)(o->reciprocals + first) = 1 / totals(sums);
    *(quad *)(o->carries + first) = *(const quad *)(o->ends + first);
}

/* B[n] waits in the node's row of marginals, less its carry; this turns it into the marginals. */
INLINE void step_backward(const ctrf_objective *o, size_t first, bool linked, size_t width) {
    vec sums[CTRF_GROUP];
#pragma GCC unroll 4
    for (size_t i = 0; i < CTRF_GROUP; i++) {
        size_t n = first + i;
        ctrf_node node = o->node[n];
        float reciprocal = o->reciprocals[n], carry = o->carries[n];
        float parent_reciprocal = o->reciprocals[node.parent];
        sums[i] = splat(-0.0F);
        for (size_t v = 0; v < width; v++) {
            vec b = (row(o->marginals, n, width)[v] + carry) * reciprocal;
            vec marginal = row(o->forward, n, width)[v] * b;
            row(o->marginals, n, width)[v] = marginal;
            at(o->counts, node.set)[v] += marginal;
            if (!linked)
                continue;
            vec u = at(o->emissions, node.emission)[v] * at(o->potentials, node.set)[v] * b;
            sums[i] += u;
            row(o->marginals, node.parent, width)[v] += at(o->potentials, node.link)[v] * u;
            at(o->counts, node.link)[v] +=
                row(o->forward, node.parent, width)[v] * parent_reciprocal * u;
        }
    }
    if (!linked)
        return;
    quad carried = totals(sums);
    for (size_t i = 0; i < CTRF_GROUP; i++)
        o->carries[o->node[first + i].parent] += carried[i];
}

/* Fills the marginals, adds to the counts, and returns log Z of the posterior chains less the
 * prior's. A link's count still lacks the factor 1 + g. */
INLINE double sweep_forest(const ctrf_objective *o, size_t width) {
    for (size_t n = 0; n < o->roots; n += CTRF_GROUP)
        step_forward(o, n, false, width);
    for (size_t n = o->roots; n < o->nodes; n += CTRF_GROUP)
        step_forward(o, n, true, width);
    for (size_t n = o->nodes; n > o->roots; n -= CTRF_GROUP)
        step_backward(o, n - CTRF_GROUP, true, width);
    for (size_t n = 0; n < o->roots; n += CTRF_GROUP)
        step_backward(o, n, false, width);

    size_t vectors = (o->nodes + LANES - 1) / LANES;
    for (size_t n = o->nodes; n < vectors * LANES; n++)
        o->reciprocals[n] = 1;
    double log_ratio = 0;
    for (size_t i = 0; i < vectors; i++)
        log_ratio -= total(*row(o->through, i, 1) * logarithm(*row(o->reciprocals, i, 1)))[0];
    return log_ratio;
}

#endif
