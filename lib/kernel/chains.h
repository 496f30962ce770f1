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

INLINE void step_forward(const ctrf_objective *o, size_t n, bool linked, size_t width) {
    ctrf_node node = o->node[n];
    const vec *emission = row(o->emissions, node.word, width);
    const vec *potential = row(o->potentials, node.set, width);
    const vec *g = row(o->potentials, node.link, width);
    const vec *parent = row(o->forward, node.parent, width);
    vec a[MAX_WIDTH];
    vec sum = splat(-0.0F); /* adding to -0 is free */
    for (size_t v = 0; v < width; v++) {
        a[v] = emission[v] * potential[v];
        if (linked)
            a[v] *= parent[v] * g[v] + 1;
        sum += a[v];
    }
    vec reciprocal = 1 / total(sum);
    vec ends = splat(o->ends[n]);
    o->reciprocals[n] = reciprocal[0];
    for (size_t v = 0; v < width; v++) {
        row(o->forward, n, width)[v] = a[v] * reciprocal;
        row(o->marginals, n, width)[v] = ends;
    }
}

/* Turns B[n], which waits in the node's row of marginals, into the marginals. */
INLINE void step_backward(const ctrf_objective *o, size_t n, bool linked, size_t width) {
    ctrf_node node = o->node[n];
    const vec *emission = row(o->emissions, node.word, width);
    const vec *potential = row(o->potentials, node.set, width);
    vec reciprocal = splat(o->reciprocals[n]);
    vec u[MAX_WIDTH];
    vec sum = splat(-0.0F);
    for (size_t v = 0; v < width; v++) {
        vec b = row(o->marginals, n, width)[v];
        vec marginal = row(o->forward, n, width)[v] * b;
        row(o->marginals, n, width)[v] = marginal;
        row(o->counts, node.set, width)[v] += marginal;
        u[v] = emission[v] * potential[v] * reciprocal * b;
        sum += u[v];
    }
    if (!linked)
        return;
    sum = total(sum);
    const vec *g = row(o->potentials, node.link, width);
    for (size_t v = 0; v < width; v++) {
        row(o->marginals, node.parent, width)[v] += g[v] * u[v] + sum;
        row(o->counts, node.link, width)[v] += row(o->forward, node.parent, width)[v] * u[v];
    }
}

/* Fills the marginals and counts, and returns log Z of the posterior chains less the prior's. */
INLINE double sweep(const ctrf_objective *shared, size_t width) {
    const ctrf_objective local = *shared; /* so that no store can be taken to change a pointer */
    const ctrf_objective *o = &local;
    for (size_t i = 0; i < 2 * o->sets * width; i++)
        row(o->counts, 0, width)[i] = splat(0);

    for (size_t n = 0; n < o->roots; n++)
        step_forward(o, n, false, width);
    for (size_t n = o->roots; n < o->nodes; n++)
        step_forward(o, n, true, width);
    for (size_t n = o->nodes; n-- > o->roots;)
        step_backward(o, n, true, width);
    for (size_t n = 0; n < o->roots; n++)
        step_backward(o, n, false, width);
    for (size_t i = 2 * o->token_sets * width; i < 2 * o->sets * width; i++)
        row(o->counts, 0, width)[i] *= row(o->potentials, 0, width)[i] + 1;

    size_t vectors = (o->nodes + LANES - 1) / LANES;
    for (size_t n = o->nodes; n < vectors * LANES; n++)
        o->reciprocals[n] = 1;
    double log_ratio = 0;
    for (size_t i = 0; i < vectors; i++)
        log_ratio -= total(*row(o->through, i, 1) * logarithm(*row(o->reciprocals, i, 1)))[0];
    return log_ratio;
}

#endif
