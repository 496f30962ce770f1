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

static ctrf_hyperprior hyperprior_of(const ctrf_training_set *set, size_t feature,
                                     const float *sums) {
    const ctrf_settings *settings = set->settings;
    int32_t kind = set->vocabulary->features.at[feature].kind;
    bool all = settings->correlated == CTRF_CORRELATED_ALL;
    /* A chain of links multiplies any lead that a topic has, and would starve the others. */
    if (feature == 0)
        return (ctrf_hyperprior){.variance = 1,
                                 .reach = settings->links == CTRF_LINKS_NEIGHBOURS ? 0.3 : 10,
                                 .most_variance = 8,
                                 .correlated = settings->correlated != CTRF_CORRELATED_NONE};
    if (kind == CTRF_FEATURE_LINK) {
        bool leads = settings->links == CTRF_LINKS_FEATURES || feature == 1;
        return (ctrf_hyperprior){.mean = leads ? settings->link_strength : 0,
                                 .variance = 0.1,
                                 .reach = 3,
                                 .most_variance = 1,
                                 .correlated = all};
    }
    if (kind == CTRF_FEATURE_TOKEN &&
        explained_by_word(sums, sums + feature * ROW) > MOST_EXPLAINED)
        return (ctrf_hyperprior){.variance = CTRF_FIXED_VARIANCE,
                                 .most_variance = CTRF_FIXED_VARIANCE};
    /* A wide prior on a token feature blurs the first rounds, and EM is long in recovering. Under a
     * narrow one its mean moves in short steps, so those are hurried. */
    if (kind == CTRF_FEATURE_TOKEN)
        return (ctrf_hyperprior){
            .variance = 0.07, .reach = 5, .most_variance = 2, .correlated = all, .hurried = true};
    return (ctrf_hyperprior){.variance = 0.3, .reach = 5, .most_variance = 2, .correlated = all};
}

ctrf_status_t ctrf_choose_hyperpriors(const ctrf_training_set *set, ctrf_hyperprior *hyperpriors,
                                      ctrf_error_t *error) {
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
        hyperpriors[m] = hyperprior_of(set, m, sums);
    free(sums);
    return status;
}
