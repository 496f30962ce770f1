#include "fit/topics/hyperpriors.h"

#include <math.h>

enum { SAMPLE_WORDS = 100000, SAMPLED_VOCABULARY = 1024 };

static const double MOST_EXPLAINED = 0.4;

/* Rows over the commonest words: their counts, then each feature's sums; and one more column for
 * each feature's sum of squares. */
enum { ROW = SAMPLED_VOCABULARY + 1 };

static ctrf_status_t sum_by_word(const ctrf_training_set *set, float *sums, ctrf_error_t *error) {
    size_t words = 0;
    for (size_t document = 0; document < set->documents && words < SAMPLE_WORDS; document++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(set, document, 0, &record, error));
        words += record.count.sites;
        for (const ctrf_site *site = record.sites; site < record.sites + record.count.sites;
             site++) {
            size_t end = site->word < SAMPLED_VOCABULARY ? record.set_ends[site->set] : 0;
            for (size_t e = site->set ? record.set_ends[site->set - 1] : 0; e < end; e++) {
                float *row = sums + record.features[record.entries[e].feature] * ROW;
                row[site->word] += record.entries[e].value;
                row[SAMPLED_VOCABULARY] += record.entries[e].value * record.entries[e].value;
            }
        }
    }
    return CTRF_OK;
}

/* The adjusted R^2 of a feature on the word; 1 where the sample cannot tell. */
static double explained_by_word(const float *counts, const float *sums) {
    double tokens = 0, words = 0, total = 0, between = 0;
    for (size_t word = 0; word < SAMPLED_VOCABULARY; word++) {
        if (counts[word] == 0)
            continue;
        tokens += counts[word];
        words++;
        total += sums[word];
        between += (double)sums[word] * sums[word] / counts[word];
    }
    double squares = sums[SAMPLED_VOCABULARY], spread = squares - total * total / tokens;
    if (tokens <= words || !(spread > 0))
        return 1;
    return 1 - (squares - between) / (tokens - words) / (spread / (tokens - 1));
}

/* Variances and reaches are of weights that stand in an exponent. */
static const ctrf_hyperprior DEFAULT_FEATURE = {.variance = 1, .reach = 10, .most_variance = 8};
static const ctrf_hyperprior LINK = {.variance = 0.1, .reach = 3, .most_variance = 1};
static const ctrf_hyperprior DOCUMENT_FEATURE = {.variance = 0.3, .reach = 5, .most_variance = 2};
/* A wide prior on a token feature blurs the first rounds, and EM is long in recovering. Under a
 * narrow one its mean moves in short steps, so those are hurried. */
static const ctrf_hyperprior TOKEN_FEATURE = {
    .variance = 0.07, .reach = 5, .most_variance = 2, .hurried = true};
static const ctrf_hyperprior FIXED = {.variance = CTRF_FIXED_VARIANCE,
                                      .most_variance = CTRF_FIXED_VARIANCE};
/* A chain of links multiplies any lead that a topic has, and would starve the others. */
static const double REACH_WITH_NEIGHBOURS = 0.3;
/* Past this, a full covariance leaves the cache, and inverting it is most of a fit's work. */
enum { MOST_CORRELATED_TOPICS = 256 };

static ctrf_hyperprior hyperprior_of(const ctrf_training_set *set, size_t topics, size_t feature,
                                     const float *sums) {
    const ctrf_settings *settings = set->settings;
    int32_t kind = set->vocabulary->features.at[feature].kind;
    if (feature && kind == CTRF_FEATURE_TOKEN &&
        explained_by_word(sums, sums + feature * ROW) > MOST_EXPLAINED)
        return FIXED;
    ctrf_hyperprior prior = !feature                     ? DEFAULT_FEATURE
                            : kind == CTRF_FEATURE_LINK  ? LINK
                            : kind == CTRF_FEATURE_TOKEN ? TOKEN_FEATURE
                                                         : DOCUMENT_FEATURE;
    prior.correlated = settings->correlated == CTRF_CORRELATED_ALL ||
                       (!feature && settings->correlated == CTRF_CORRELATED_DEFAULT &&
                        topics <= MOST_CORRELATED_TOPICS);
    if (!feature && settings->links == CTRF_LINKS_NEIGHBOURS)
        prior.reach = REACH_WITH_NEIGHBOURS;
    if (kind == CTRF_FEATURE_LINK && (settings->links == CTRF_LINKS_FEATURES || feature == 1))
        prior.mean = settings->link_strength;
    return prior;
}

ctrf_status_t ctrf_choose_hyperpriors(const ctrf_training_set *set, size_t topics,
                                      ctrf_hyperprior *hyperpriors, ctrf_error_t *error) {
    const ctrf_vocabulary *vocabulary = set->vocabulary;
    size_t features = vocabulary->features.size;
    bool measure = false;
    for (size_t m = 1; m < features; m++)
        measure |= vocabulary->features.at[m].kind == CTRF_FEATURE_TOKEN;
    size_t size = measure ? features * ROW : 0;
    float *sums;
    CTRF_TRY(CTRF_NEW(sums, size, error));
    ctrf_status_t status = measure ? sum_by_word(set, sums, error) : CTRF_OK;
    if (status == CTRF_OK)
        status = CTRF_CLUSTER_SUM(set->cluster, sums, size, error);
    for (size_t m = 0; m < features; m++)
        hyperpriors[m] = hyperprior_of(set, topics, m, sums);
    free(sums);
    return status;
}
