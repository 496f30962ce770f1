#include "fit/topics/gaussians.h"

#include "math/dense.h"

#include <math.h>

/* A feature's hyperprior counts for this many documents, which steadies rare features. */
static const double HYPERPRIOR_DOCUMENTS = 10;
static const double LEAST_VARIANCE = 1e-3;

/* The mean and covariance of one feature's weights over documents, within its hyperprior. */
static void estimate_prior(ctrf_statistics *s, size_t feature) {
    const ctrf_hyperprior *hyperprior = &s->hyperpriors.at[feature];
    size_t count = s->topics->count;
    const double *sums = s->sums.at + hyperprior->offset;
    const double *weights = sums + 1, *squares = weights + count, *products = squares + count;
    double documents = sums[0] + HYPERPRIOR_DOCUMENTS, inverse = sums[0] > 0 ? 1 / sums[0] : 0;
    /* A lead on every token or link would give the largest named topic the others' sentences. */
    bool is_everywhere =
        !feature || (feature == 1 && s->set->settings->links == CTRF_LINKS_NEIGHBOURS);
    double shrink[CTRF_MAX_TOPICS];
    float *covariance = s->topics->covariances.at + feature * count * count;
    for (size_t k = 0; k < count; k++) {
        double offset = (weights[k] - sums[0] * hyperprior->mean) / documents;
        if (is_everywhere && s->topics->names.at[k] != CTRF_NONE)
            offset = 0;
        s->topics->means.at[feature * count + k] =
            (float)(hyperprior->mean + CTRF_CLAMP(offset, -hyperprior->reach, hyperprior->reach));
        double scatter = fmax(squares[k] - weights[k] * weights[k] * inverse, 0);
        double variance =
            (scatter + HYPERPRIOR_DOCUMENTS * hyperprior->variance) / documents + LEAST_VARIANCE;
        shrink[k] = sqrt(fmin(1, hyperprior->most_variance / variance));
        covariance[k * count + k] = (float)(variance * shrink[k] * shrink[k]);
        for (size_t j = 0; hyperprior->correlated && j < k; j++) {
            scatter = products[k * count + j] - weights[k] * weights[j] * inverse;
            covariance[k * count + j] = covariance[j * count + k] =
                (float)(scatter / documents * shrink[k] * shrink[j]);
        }
    }
}

static ctrf_status_t invert_prior(ctrf_statistics *s, size_t feature, ctrf_error_t *error) {
    size_t count = s->topics->count;
    const float *covariance = s->topics->covariances.at + feature * count * count;
    float *precision = s->topics->precisions.at + feature * count * count;
    double *log_determinant = &s->topics->log_determinants.at[feature];
    if (!s->hyperpriors.at[feature].correlated) {
        *log_determinant = 0;
        for (size_t i = 0; i < count * count; i += count + 1) {
            precision[i] = 1 / covariance[i];
            *log_determinant += logf(covariance[i]);
        }
        return CTRF_OK;
    }
    for (size_t i = 0; i < count * count; i++)
        s->matrix.at[i] = covariance[i];
    if (!ctrf_invert(s->matrix.at, count, log_determinant))
        return CTRF_FAIL(error, CTRF_ERROR_NUMERIC,
                         "the covariance of feature '%.100s' is singular",
                         ctrf_strings_get(&s->set->vocabulary->feature_names, feature, NULL));
    for (size_t k = 0; k < count; k++)
        for (size_t j = 0; j <= k; j++)
            precision[k * count + j] = precision[j * count + k] =
                (float)s->matrix.at[k * count + j];
    return CTRF_OK;
}

static void copy_prior(ctrf_topics *to, const ctrf_topics *from, size_t feature) {
    size_t count = from->count, cells = count * count;
    memcpy(to->means.at + feature * count, from->means.at + feature * count, count * sizeof(float));
    memcpy(to->covariances.at + feature * cells, from->covariances.at + feature * cells,
           cells * sizeof(float));
    memcpy(to->precisions.at + feature * cells, from->precisions.at + feature * cells,
           cells * sizeof(float));
    to->log_determinants.at[feature] = from->log_determinants.at[feature];
}

ctrf_status_t ctrf_maximise_priors(ctrf_statistics *s, ctrf_error_t *error) {
    for (size_t feature = 0; feature < s->hyperpriors.size; feature++) {
        if (s->settled && feature < s->settled->features) {
            copy_prior(s->topics, s->settled, feature);
        } else {
            estimate_prior(s, feature);
            CTRF_TRY(invert_prior(s, feature, error));
        }
        ctrf_topics_derive_prior(s->topics, feature);
        CTRF_TRY(ctrf_pool_report(s->set->pool, error));
    }
    return CTRF_OK;
}
