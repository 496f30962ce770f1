#include "model/topics.h"

#include <math.h>

void ctrf_topics_free(ctrf_topics *topics) {
    CTRF_FREE_ALL(topics->probabilities.at, topics->shares.at, topics->stabilities.at,
                  topics->means.at, topics->covariances.at, topics->precisions.at,
                  topics->log_determinants.at, topics->background.at, topics->emissions.at,
                  topics->padding.at, topics->prior_rows.at, topics->priors.at,
                  topics->free_parts.at, topics->names.at);
    ctrf_named_free(&topics->named);
    *topics = (ctrf_topics){0};
}

ctrf_status_t ctrf_topics_allocate(ctrf_topics *topics, size_t count, size_t words, size_t features,
                                   ctrf_error_t *error) {
    topics->count = count;
    topics->words = words;
    topics->features = features;
    CTRF_TRY(CTRF_ZEROED(topics->probabilities, words * count, error));
    CTRF_TRY(CTRF_ZEROED(topics->shares, count, error));
    CTRF_TRY(CTRF_ZEROED(topics->means, features * count, error));
    CTRF_TRY(CTRF_ZEROED(topics->covariances, features * count * count, error));
    CTRF_TRY(CTRF_ZEROED(topics->precisions, features * count * count, error));
    return CTRF_ZEROED(topics->log_determinants, features, error);
}

void ctrf_topics_derive_words(ctrf_topics *topics, size_t first, size_t end) {
    size_t count = topics->count;
    const uint32_t *names = topics->names.at;
    for (size_t word = first; word < end; word++) {
        const float *restrict own = topics->probabilities.at + word * count;
        float *restrict row = topics->emissions.at + word * topics->stride;
        float own_share =
            topics->own_share * (topics->free_parts.size ? topics->free_parts.at[word] : 1);
        float shared = topics->background.at[word] + CTRF_LEAST_EMISSION;
        for (size_t k = 0; k < count; k++)
            row[k] = names[k] == CTRF_NONE ? own_share * own[k] + shared : row[k];
    }
}

/* Writes the named topics' emissions, and leaves the background only each word's free part. */
static ctrf_status_t derive_named(ctrf_topics *topics, const float *frequencies,
                                  ctrf_error_t *error) {
    const ctrf_ids *named = &topics->named.topics;
    CTRF_TRY(CTRF_RESIZE(topics->names, topics->count, error));
    for (size_t k = 0; k < topics->count; k++)
        topics->names.at[k] = ctrf_name_of_topic(&topics->named, k);
    if (!named->size)
        return CTRF_OK;
    CTRF_TRY(CTRF_RESIZE(topics->free_parts, topics->words, error));
    double total = 0;
    for (size_t word = 0; word < topics->words; word++)
        total += frequencies[word];
    for (size_t word = 0; word < topics->words; word++) {
        float lifts[CTRF_MAX_TOPICS], part = ctrf_free_part(&topics->named, word, lifts);
        float own = topics->own_share * part * (float)(frequencies[word] / total);
        topics->free_parts.at[word] = part;
        topics->background.at[word] *= part;
        for (size_t name = 0; name < named->size; name++)
            topics->emissions.at[word * topics->stride + named->at[name]] =
                own * lifts[name] + topics->background.at[word] + CTRF_LEAST_EMISSION;
    }
    return CTRF_OK;
}

void ctrf_topics_describe_named(ctrf_topics *topics, const float *frequencies) {
    const ctrf_named_topics *named = &topics->named;
    for (size_t name = 0; name < named->topics.size; name++) {
        float *column = topics->probabilities.at + named->topics.at[name];
        double total = 0;
        for (size_t word = 0; word < topics->words; word++) {
            /* Cubed, or the commonest words would lead every topic. */
            float membership = ctrf_memberships_of(named, word)[name];
            total += column[word * topics->count] =
                frequencies[word] * membership * membership * membership + CTRF_LEAST_EMISSION;
        }
        for (size_t word = 0; word < topics->words; word++)
            column[word * topics->count] /= (float)total;
    }
}

void ctrf_topics_derive_prior(ctrf_topics *topics, size_t feature) {
    size_t count = topics->count, stride = topics->stride;
    const float *precision = topics->precisions.at + feature * count * count;
    float *mean = topics->prior_rows.at + feature * (count + 2) * stride;
    float *diagonal = mean + stride, *rows = diagonal + stride;
    memcpy(mean, topics->means.at + feature * count, count * sizeof *mean);
    for (size_t k = 0; k < stride; k++)
        diagonal[k] = k < count ? precision[k * count + k] : 1;
    bool correlated = false;
    for (size_t k = 0; k < count; k++) {
        memcpy(rows + k * stride, precision + k * count, count * sizeof *rows);
        for (size_t j = 0; j < k; j++)
            correlated |= precision[k * count + j] != 0;
    }
    topics->priors.at[feature] = (ctrf_prior){mean, diagonal, correlated ? rows : NULL,
                                              -0.5 * topics->log_determinants.at[feature]};
}

ctrf_status_t ctrf_topics_derive(ctrf_topics *topics, const ctrf_kernel *kernel,
                                 const float *frequencies, ctrf_background background,
                                 ctrf_error_t *error) {
    size_t count = topics->count, words = topics->words;
    size_t stride = (count + kernel->lanes - 1) / kernel->lanes * kernel->lanes;
    topics->kernel = kernel;
    topics->stride = stride;
    topics->own_share = (float)(1 - background.share);
    while (topics->stabilities.size < count)
        CTRF_TRY(CTRF_PUSH(topics->stabilities, NAN, error));
    CTRF_TRY(CTRF_RESIZE(topics->background, words, error));
    CTRF_TRY(CTRF_ZEROED(topics->emissions, (words + 1) * stride, error));
    CTRF_TRY(CTRF_RESIZE(topics->padding, stride, error));
    CTRF_TRY(CTRF_ZEROED(topics->prior_rows, topics->features * (count + 2) * stride, error));
    CTRF_TRY(CTRF_RESIZE(topics->priors, topics->features, error));

    double total = 0;
    for (size_t word = 0; word < words; word++)
        total += pow(frequencies[word], background.power);
    for (size_t word = 0; word < words; word++)
        topics->background.at[word] =
            (float)(background.share * pow(frequencies[word], background.power) / total);
    for (size_t k = 0; k < stride; k++) {
        topics->padding.at[k] = k < count ? 0 : -1e30F;
        topics->emissions.at[words * stride + k] = k < count ? 1 : 0;
    }
    CTRF_TRY(derive_named(topics, frequencies, error));
    ctrf_topics_derive_words(topics, 0, words);
    for (size_t feature = 0; feature < topics->features; feature++)
        ctrf_topics_derive_prior(topics, feature);
    return CTRF_OK;
}
