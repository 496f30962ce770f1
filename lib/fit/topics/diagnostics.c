#include "fit/topics/diagnostics.h"

#include "model/warning.h"

#include <math.h>

enum { COMPARED_WORDS = 1000, COMPARED_DOCUMENTS = 16 };
/* Of an average topic's share, and in total variation from the mixture of all topics. */
static const double LEAST_SHARE = 0.05, LEAST_DISTANCE = 0.1;

/* A topic is lost if it is all but empty, or hardly differs from the mixture of all topics. */
static size_t count_lost_topics(const ctrf_topics *topics) {
    size_t count = topics->count, lost = 0;
    double distances[CTRF_MAX_TOPICS] = {0}, mass = 0;
    for (size_t word = 0; word < CTRF_MIN(topics->words, COMPARED_WORDS); word++) {
        const float *probabilities = topics->probabilities.at + word * count;
        double mixture = 0;
        for (size_t k = 0; k < count; k++)
            mixture += topics->shares.at[k] * probabilities[k];
        for (size_t k = 0; k < count; k++)
            distances[k] += fabs(probabilities[k] - mixture) / 2;
        mass += mixture;
    }
    for (size_t k = 0; k < count; k++)
        lost += topics->shares.at[k] * (double)count < LEAST_SHARE ||
                distances[k] < LEAST_DISTANCE * mass;
    return lost;
}

/* Topics that differ are still of no use if every document has the very same shares of them. */
static ctrf_status_t tell_documents_apart(const ctrf_training_set *set, const ctrf_topics *fitted,
                                          bool *told, ctrf_error_t *error) {
    size_t count = CTRF_MIN(set->documents, COMPARED_DOCUMENTS), topics = fitted->count;
    float first[CTRF_MAX_TOPICS];
    double distance = 0;
    for (size_t i = 0; i < count && distance == 0; i++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch_and_infer(set, fitted, i * set->documents / count, 0, &record, error));
        const float *shares = set->workers[0].posterior.shares;
        if (i == 0)
            memcpy(first, shares, topics * sizeof *first);
        for (size_t k = 0; k < topics; k++)
            distance += fabsf(shares[k] - first[k]);
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, &distance, 1, error));
    *told = distance > 0;
    return CTRF_OK;
}

ctrf_status_t ctrf_warn_of_collapse(const ctrf_training_set *set, const ctrf_topics *topics,
                                    ctrf_bytes *warning, ctrf_error_t *error) {
    bool told;
    CTRF_TRY(tell_documents_apart(set, topics, &told, error));
    size_t lost = told ? count_lost_topics(topics) : topics->count;
    if (topics->count > 1 && 2 * lost >= topics->count)
        CTRF_TRY(ctrf_warn(
            warning, error,
            "The topics have collapsed: %zu of %zu are empty or tell no documents apart. Use "
            "fewer topics or more documents.",
            lost, topics->count));
    return CTRF_OK;
}
