/* The parameters of the topic model, and the tables that the kernel reads them from. */
#ifndef CTRF_MODEL_TOPICS_H
#define CTRF_MODEL_TOPICS_H

#include "base/memory.h"
#include "kernel/kernel.h"
#include "model/named.h"

typedef struct {
    size_t count, words, features;
    ctrf_floats probabilities;           /* words by K */
    ctrf_floats shares;                  /* K means over the training documents */
    ctrf_floats means;                   /* features by K */
    ctrf_floats covariances, precisions; /* features by K by K */
    ctrf_doubles log_determinants;       /* of the covariances */
    ctrf_named_topics named;
    ctrf_floats stabilities; /* K, each NaN unless the fit measured it */

    /* Derived, in rows of `stride`. */
    const ctrf_kernel *kernel;
    size_t stride;
    ctrf_floats background; /* each word's part of the background, in every topic */
    float own_share;        /* of a topic, beside the background */
    ctrf_floats free_parts; /* of each word; empty without named topics */
    ctrf_ids names;         /* for each topic, the number of its name, or CTRF_NONE */
    ctrf_floats emissions;  /* a row for each word, then a row of ones */
    ctrf_floats padding;    /* a row: 0 in the K lanes in use, and hugely negative in the rest */
    ctrf_floats prior_rows;
    CTRF_VECTOR(ctrf_prior) priors;
} ctrf_topics;

/* The floor of an emission: low enough to mean "never", and far from underflow in a sweep. */
#define CTRF_LEAST_EMISSION 1e-12F

/* A feature with this variance has the same weights in every document, and is not inferred. */
#define CTRF_FIXED_VARIANCE 1e-4F

static inline bool ctrf_topics_is_fixed(const ctrf_topics *topics, size_t feature) {
    return feature && topics->priors.at[feature].diagonal[0] > 0.99F / CTRF_FIXED_VARIANCE;
}

void ctrf_topics_free(ctrf_topics *topics);

/* Sizes and zeroes the parameters. */
ctrf_status_t ctrf_topics_allocate(ctrf_topics *topics, size_t count, size_t words, size_t features,
                                   ctrf_error_t *error);

/* The share of every topic that follows the words' frequencies, to this power. */
typedef struct {
    double share, power;
} ctrf_background;

/* Builds the tables from the parameters. */
ctrf_status_t ctrf_topics_derive(ctrf_topics *topics, const ctrf_kernel *kernel,
                                 const float *frequencies, ctrf_background background,
                                 ctrf_error_t *error);

/* Sets the named topics' probabilities, which only show their words: the emissions follow from the
 * memberships. */
void ctrf_topics_describe_named(ctrf_topics *topics, const float *frequencies);

/* These renew part of the tables after the parameters have changed. */
void ctrf_topics_derive_words(ctrf_topics *topics, size_t first, size_t end);
void ctrf_topics_derive_prior(ctrf_topics *topics, size_t feature);

#endif
