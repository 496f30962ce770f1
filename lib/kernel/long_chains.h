/* The recurrences of kernel/chains.h for a document too long for a forest, which takes up to eight
 * rows for each token. This takes one: the nodes are the tokens in order, the prior chains are
 * swept before the posterior's in the same rows, and the marginals overwrite the forward vectors.
 */
#ifndef CTRF_KERNEL_LONG_CHAINS_H
#define CTRF_KERNEL_LONG_CHAINS_H

#include "kernel/chains.h"

INLINE bool has_parent(const ctrf_objective *o, size_t n) {
    return o->node[n].parent != n;
}

INLINE vec emitted(const ctrf_objective *o, const ctrf_node *node, bool prior, size_t v) {
    vec potential = at(o->potentials + prior * o->stride, node->set)[v];
    if (!prior)
        potential *= at(o->emissions, node->emission)[v];
    return potential;
}

/* Kahan's sum: a float that holds a million terms would lose most digits of the next. */
INLINE void add_to_count(const ctrf_objective *o, size_t offset, size_t v, vec term) {
    vec *sum = at(o->counts + offset, 0) + v, *excess = at(o->forward + offset, 0) + v;
    vec corrected = term - *excess, next = *sum + corrected;
    *excess = (next - *sum) - corrected;
    *sum = next;
}

/* Returns log Z. */
INLINE double forward_in_order(const ctrf_objective *o, bool prior, size_t width) {
    double log_z = 0;
    for (size_t n = 0; n < o->nodes; n++) {
        const ctrf_node *node = &o->node[n];
        const vec *g = at(o->potentials + prior * o->stride, node->link);
        vec *a = row(o->marginals, n, width), sum = splat(0);
        for (size_t v = 0; v < width; v++) {
            vec own = emitted(o, node, prior, v);
            if (has_parent(o, n))
                own += own * g[v] * row(o->marginals, n - 1, width)[v];
            sum += a[v] = own;
        }
        vec reciprocal = 1 / total(sum);
        for (size_t v = 0; v < width; v++)
            a[v] *= reciprocal;
        o->reciprocals[n] = reciprocal[0];
        log_z -= logarithm(reciprocal)[0];
    }
    return log_z;
}

INLINE void backward_in_order(const ctrf_objective *o, bool prior, size_t width) {
    vec b[MAX_WIDTH], carry = splat(1); /* B[n] is their sum */
    for (size_t v = 0; v < width; v++)
        b[v] = splat(0);
    for (size_t n = o->nodes; n-- > 0;) {
        const ctrf_node *node = &o->node[n];
        size_t set = node->set + prior * o->stride, link = node->link + prior * o->stride;
        vec sum = splat(0);
        for (size_t v = 0; v < width; v++) {
            vec whole = b[v] + carry;
            add_to_count(o, set, v, row(o->marginals, n, width)[v] *= whole);
            b[v] = splat(0);
            if (!has_parent(o, n))
                continue;
            vec u = emitted(o, node, prior, v) * whole * o->reciprocals[n];
            add_to_count(o, link, v, row(o->marginals, n - 1, width)[v] * u);
            b[v] = at(o->potentials + link, 0)[v] * u;
            sum += u;
        }
        carry = has_parent(o, n) ? total(sum) : splat(1);
    }
}

/* Like sweep_forest. */
static double sweep_in_order(const ctrf_objective *o, size_t width) {
    for (size_t i = 0; i < 2 * o->sets * width; i++)
        row(o->forward, 0, width)[i] = splat(0);
    double log_ratio = -forward_in_order(o, true, width);
    backward_in_order(o, true, width);
    log_ratio += forward_in_order(o, false, width);
    backward_in_order(o, false, width);
    return log_ratio;
}

#endif
