/* Compiled once for each instruction set, with CTRF_KERNEL its name and CTRF_LANES its width. */
#include "kernel/objective.h"

/* Rows of a few vectors stay in registers if their width is a constant. */
static double evaluate(const ctrf_objective *o, const double *x, double *gradient) {
    switch (o->stride / LANES) {
    case 1:
        return evaluate_at_width(o, x, gradient, 1);
    case 2:
        return evaluate_at_width(o, x, gradient, 2);
    case 3:
        return evaluate_at_width(o, x, gradient, 3);
    case 4:
        return evaluate_at_width(o, x, gradient, 4);
    case 5:
        return evaluate_at_width(o, x, gradient, 5);
    case 0:
        return 0;
    default:
        return evaluate_at_width(o, x, gradient, o->stride / LANES);
    }
}

static float dot(const float *a, const float *b, size_t count) {
    size_t vectors = count / LANES, i = 0;
    vec even = {0}, odd = {0};
    for (; i + 1 < vectors; i += 2) {
        even += *row(a, i, 1) * *row(b, i, 1);
        odd += *row(a, i + 1, 1) * *row(b, i + 1, 1);
    }
    if (i < vectors)
        even += *row(a, i, 1) * *row(b, i, 1);
    return total(even + odd)[0];
}

static void add_scaled(float *sum, float factor, const float *addend, size_t count) {
    for (size_t i = 0; i < count / LANES; i++)
        *row(sum, i, 1) += factor * *row(addend, i, 1);
}

static void mix_rows(float *sum, const float *rows, const uint32_t *index, const float *factors,
                     size_t count, size_t stride) {
    size_t width = stride / LANES;
    for (size_t v = 0; v < width; v++) {
        vec even = {0}, odd = {0};
        size_t i = 0;
        for (; i + 1 < count; i += 2) {
            even += factors[i] * row(rows, index[i], width)[v];
            odd += factors[i + 1] * row(rows, index[i + 1], width)[v];
        }
        if (i < count)
            even += factors[i] * row(rows, index[i], width)[v];
        row(sum, 0, width)[v] += even + odd;
    }
}

static void log_reciprocal(float *result, const float *x, size_t count) {
    for (size_t i = 0; i < count / LANES; i++)
        *row(result, i, 1) = -logarithm(*row(x, i, 1));
}

static void count_words(const ctrf_objective *o, const uint32_t *nodes, size_t count, float unit,
                        int32_t *counts) {
    size_t width = o->stride / LANES;
    const ctrf_node *node = o->node;
    const float *marginals = o->marginals;
    float half = unit > 0 ? 0.5F : -0.5F;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(counts + node[nodes[i]].emission, 1);
    for (size_t i = 0; i < count; i++) {
        ivec *sum = (ivec *)(counts + node[nodes[i]].emission);
        const vec *marginal = row(marginals, nodes[i], width);
        for (size_t v = 0; v < width; v++)
            sum[v] += __builtin_convertvector(marginal[v] * unit + half, ivec);
    }
}

#define TEXT(name) #name
#define DEFINE_KERNEL(name)                                                                        \
    const ctrf_kernel ctrf_kernel_##name = {TEXT(name), LANES,    evaluate,       dot,             \
                                            add_scaled, mix_rows, log_reciprocal, count_words}
#define DEFINE_NAMED_KERNEL(name) DEFINE_KERNEL(name)
DEFINE_NAMED_KERNEL(CTRF_KERNEL);
