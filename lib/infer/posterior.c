#include "infer/posterior.h"

#include <math.h>

/* Steps that promise less than this, in nats, no longer move a prediction. */
static const double LEAST_GAIN = 0.02;
/* A guess for the start: the share of the sites that are linked, and in the same topic as before.
 */
static const float STAYING_SHARE = 0.5F;

void ctrf_posterior_free(ctrf_posterior *posterior) {
    ctrf_forest_free(&posterior->forest);
    ctrf_lbfgs_free(&posterior->lbfgs);
    CTRF_FREE_ALL(posterior->variable_of.at, posterior->priors.at, posterior->entries.at,
                  posterior->set_ends.at, posterior->bases.at, posterior->rows.at, posterior->x.at);
}

/* Keeps the features that are inferred, and adds the fixed ones into each set's base. */
static ctrf_status_t choose_variables(ctrf_posterior *posterior, const ctrf_record *record,
                                      ctrf_error_t *error) {
    const ctrf_topics *topics = posterior->topics;
    size_t stride = topics->stride;
    CTRF_TRY(CTRF_RESIZE(posterior->variable_of, record->count.features, error));
    CTRF_TRY(CTRF_RESERVE(posterior->priors, record->count.features, error));
    CTRF_TRY(CTRF_RESERVE(posterior->entries, record->count.entries, error));
    CTRF_TRY(CTRF_RESERVE(posterior->set_ends, record->count.sets, error));
    CTRF_TRY(CTRF_RESERVE(posterior->bases, record->count.sets * stride, error));
    posterior->priors.size = 0;
    for (size_t m = 0; m < record->count.features; m++) {
        bool fixed = ctrf_topics_is_fixed(topics, record->features[m]);
        posterior->variable_of.at[m] = fixed ? CTRF_NONE : (uint32_t)posterior->priors.size;
        if (!fixed)
            posterior->priors.at[posterior->priors.size++] = topics->priors.at[record->features[m]];
    }
    const ctrf_entry *entry = record->entries;
    uint32_t kept = 0;
    for (size_t s = 0; s < record->count.sets; s++) {
        float *base =
            memcpy(posterior->bases.at + s * stride, topics->padding.at, stride * sizeof *base);
        for (; entry < record->entries + record->set_ends[s]; entry++) {
            uint32_t variable = posterior->variable_of.at[entry->feature];
            if (variable == CTRF_NONE)
                topics->kernel->add_scaled(base, entry->value,
                                           topics->priors.at[record->features[entry->feature]].mean,
                                           stride);
            else
                posterior->entries.at[kept++] = (ctrf_entry){variable, entry->value};
        }
        posterior->set_ends.at[s] = kept;
    }
    return CTRF_OK;
}

static ctrf_status_t lay_out(ctrf_posterior *posterior, const ctrf_record *record,
                             ctrf_error_t *error) {
    const ctrf_topics *topics = posterior->topics;
    const ctrf_forest *forest = &posterior->forest;
    size_t stride = topics->stride, features = posterior->priors.size;
    size_t sets = record->count.sets, nodes = forest->nodes.size;
    size_t forward_rows = forest->in_order ? 2 * sets : nodes;
    /* Two rows each of weights and scale, and of potentials and counts; the shares; and one that
     * pads the reciprocals. */
    size_t rows = 4 * features + 4 * sets + forward_rows + nodes + 2;
    CTRF_TRY(CTRF_RESERVE(posterior->rows, rows * stride + 2 * nodes, error));
    ctrf_objective *o = &posterior->objective;
    *o = (ctrf_objective){.topics = topics->count,
                          .stride = stride,
                          .emissions = topics->emissions.at,
                          .bases = posterior->bases.at,
                          .features = features,
                          .priors = posterior->priors.at,
                          .token_sets = record->count.token_sets,
                          .sets = sets,
                          .set_ends = posterior->set_ends.at,
                          .entries = posterior->entries.at,
                          .set_sizes = forest->set_sizes.at,
                          .in_order = forest->in_order,
                          .roots = forest->roots,
                          .nodes = nodes,
                          .node = forest->nodes.at,
                          .ends = forest->ends.at,
                          .through = forest->through.at,
                          .weights = posterior->rows.at};
    o->scale = o->weights + 2 * features * stride;
    o->potentials = o->scale + 2 * features * stride;
    o->counts = o->potentials + 2 * sets * stride;
    o->forward = o->counts + 2 * sets * stride;
    o->marginals = o->forward + forward_rows * stride;
    posterior->shares = o->marginals + nodes * stride;
    o->reciprocals = posterior->shares + stride;
    o->carries = o->reciprocals + nodes + stride;
    return CTRF_OK;
}

/* lambda starts at the prior mean, and nu^2 at its optimum for average topic shares: one over the
 * precision plus the expected count. */
static void start_at_prior(ctrf_posterior *posterior, size_t sites) {
    const ctrf_topics *topics = posterior->topics;
    const ctrf_objective *o = &posterior->objective;
    size_t stride = o->stride, half = o->features * stride;
    float *precisions = o->weights, *squares = o->scale;
    memset(squares, 0, o->features * sizeof *squares);
    const ctrf_entry *entry = o->entries;
    for (size_t s = 0; s < o->sets; s++) {
        float size = s < o->token_sets
                         ? o->set_sizes[s]
                         : STAYING_SHARE * (float)sites / (float)(o->sets - o->token_sets);
        for (; entry < o->entries + o->set_ends[s]; entry++)
            squares[entry->feature] += size * entry->value * entry->value;
    }
    double *x = posterior->x.at;
    for (size_t m = 0; m < o->features; m++) {
        memcpy(precisions + m * stride, o->priors[m].diagonal, stride * sizeof *precisions);
        topics->kernel->add_scaled(precisions + m * stride, squares[m], posterior->shares, stride);
        for (size_t k = 0; k < stride; k++)
            x[m * stride + k] = o->priors[m].mean[k];
    }
    topics->kernel->log_reciprocal(precisions, precisions, half);
    for (size_t i = 0; i < half; i++)
        x[half + i] = precisions[i];
}

ctrf_status_t ctrf_posterior_begin(ctrf_posterior *posterior, const ctrf_topics *topics,
                                   const ctrf_record *record, ctrf_error_t *error) {
    size_t sites = record->count.sites;
    CTRF_TRY(ctrf_check_cells(sites, topics->count, error));
    posterior->topics = topics;
    CTRF_TRY(ctrf_forest_build(&posterior->forest, record, topics, error));
    CTRF_TRY(choose_variables(posterior, record, error));
    CTRF_TRY(CTRF_RESIZE(posterior->x, 2 * posterior->priors.size * topics->stride, error));
    CTRF_TRY(lay_out(posterior, record, error));
    memset(posterior->shares, 0, topics->stride * sizeof(float));
    memcpy(posterior->shares, topics->shares.at, topics->count * sizeof(float));
    start_at_prior(posterior, sites);
    return CTRF_OK;
}

static bool is_cancelled(const ctrf_posterior *posterior, ctrf_error_t *error) {
    /* Below this many cells, a whole solution takes less than a millisecond. */
    enum { LONG_DOCUMENT = 1 << 16 };
    return posterior->pool &&
           posterior->objective.nodes * posterior->objective.stride > LONG_DOCUMENT &&
           ctrf_pool_check(posterior->pool, posterior->worker, error) != CTRF_OK;
}

static double evaluate(void *context, const double *x, double *gradient) {
    const ctrf_posterior *posterior = context;
    if (is_cancelled(posterior, NULL))
        return NAN;
    return posterior->topics->kernel->evaluate(&posterior->objective, x, gradient);
}

ctrf_status_t ctrf_posterior_solve(ctrf_posterior *posterior, size_t evaluations, const float *tilt,
                                   ctrf_error_t *error) {
    ctrf_objective *o = &posterior->objective;
    const ctrf_kernel *kernel = posterior->topics->kernel;
    o->tilt = tilt;
    ctrf_minimisation problem = {.kernel = kernel,
                                 .size = posterior->x.size,
                                 .function = evaluate,
                                 .context = posterior,
                                 .scale = o->scale,
                                 .evaluations = evaluations,
                                 .tolerance = LEAST_GAIN};
    CTRF_TRY(ctrf_minimise(&posterior->lbfgs, &problem, posterior->x.at, &posterior->value, error));
    posterior->value = -posterior->value;
    if (is_cancelled(posterior, error))
        return CTRF_ERROR_CANCELLED;
    if (!isfinite(posterior->value))
        return CTRF_FAIL(error, CTRF_ERROR_NUMERIC, "its objective is not finite");
    if (!o->nodes)
        return CTRF_OK;

    float *shares = posterior->shares, total = 0;
    memset(shares, 0, o->stride * sizeof *shares);
    for (size_t s = 0; s < o->token_sets; s++)
        kernel->add_scaled(shares, 1, o->counts + 2 * s * o->stride, o->stride);
    for (size_t k = 0; k < o->topics; k++)
        total += shares[k];
    for (size_t k = 0; k < o->stride; k++)
        shares[k] /= total;
    return CTRF_OK;
}
