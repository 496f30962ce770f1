#include "fit/topics/start.h"

#include "base/random.h"
#include "fit/topics/free_topics.h"
#include "fit/topics/gaussians.h"
#include "fit/topics/maximise.h"

#include <math.h>

enum { SAMPLE_DOCUMENTS = 4096 };
/* In deviations: noise spreads a few distinct ratings over all topics, and the width flattens the
 * bell that they then make. */
static const double RESPONSE_NOISE = 0.4, RESPONSE_WIDTH = 1.6;
static const float COUNT_NOISE = 0.5F;
/* A word starts this many times more in its own topics than in all topics alike. */
static const float FIRMNESS = 10;

/* The prior of a starting model's feature, as if every document had been seen to follow it. */
static void take_prior(ctrf_statistics *s, const ctrf_hyperprior *hyperprior,
                       const ctrf_topics *old, size_t feature) {
    size_t count = old->count;
    const float *mean = old->means.at + feature * count;
    const float *covariance = old->covariances.at + feature * count * count;
    double *sums = s->sums.at + hyperprior->offset, documents = (double)s->set->all_documents;
    sums[0] = documents;
    for (size_t k = 0; k < count; k++) {
        sums[1 + k] = documents * mean[k];
        sums[1 + count + k] = documents * (covariance[k * count + k] + (double)mean[k] * mean[k]);
        for (size_t j = 0; hyperprior->correlated && j < k; j++)
            sums[1 + (2 + k) * count + j] =
                documents * (covariance[k * count + j] + (double)mean[k] * mean[j]);
    }
}

/* Anchors each word to its present shares of the free topics. With `start`, only the words that it
 * knows. */
static ctrf_status_t anchor_here(ctrf_statistics *s, const ctrf_model_t *start,
                                 ctrf_error_t *error) {
    const ctrf_topics *topics = s->topics;
    size_t count = topics->count;
    if (!s->set->settings->anchored || s->settled)
        return CTRF_OK;
    CTRF_TRY(CTRF_ZEROED(s->anchors, topics->words * count, error));
    for (size_t word = 0; word < topics->words; word++) {
        if (start && ctrf_strings_translate(&s->set->vocabulary->words, word,
                                            &start->vocabulary.words) >= start->topics.words)
            continue;
        float *anchors = s->anchors.at + word * count, total = 0;
        for (size_t k = 0; k < count; k++)
            total += anchors[k] =
                topics->names.at[k] == CTRF_NONE ? s->counts.at[word * count + k] : 0;
        for (size_t k = 0; total > 0 && k < count; k++)
            anchors[k] /= total;
    }
    return CTRF_OK;
}

static ctrf_status_t maximise(ctrf_statistics *s, ctrf_error_t *error) {
    CTRF_TRY(ctrf_maximise_words(s, error));
    return ctrf_maximise_priors(s, error);
}

ctrf_status_t ctrf_start_from_model(ctrf_statistics *s, const ctrf_model_t *start, double new_share,
                                    ctrf_error_t *error) {
    const ctrf_vocabulary *vocabulary = s->set->vocabulary;
    const ctrf_topics *old = &start->topics;
    size_t count = old->count;
    /* The probabilities hold pseudo-counts, which would pile up from one start to the next. */
    double smoothing = ctrf_model_settings(start)->smoothing * (double)count;
    double words = ctrf_vocabulary_total(&start->vocabulary);
    double smoothed = words + smoothing * (double)old->words;
    for (size_t word = 0; word < vocabulary->topic_words; word++) {
        size_t known = ctrf_strings_translate(&vocabulary->words, word, &start->vocabulary.words);
        for (size_t k = 0; k < count; k++) {
            double own = new_share * vocabulary->frequencies.at[word];
            if (known < old->words)
                own = fmax(smoothed * old->probabilities.at[known * count + k] - smoothing, 0) *
                      s->words / words;
            s->counts.at[word * count + k] =
                (float)(s->topics->own_share * old->shares.at[k] * own);
        }
    }
    for (size_t m = 0; m < s->hyperpriors.size; m++) {
        uint32_t known =
            ctrf_strings_translate(&vocabulary->feature_names, m, &start->vocabulary.feature_names);
        if (known != CTRF_NONE &&
            start->vocabulary.features.at[known].kind == vocabulary->features.at[m].kind)
            take_prior(s, &s->hyperpriors.at[m], old, known);
    }
    for (size_t k = 0; k < count; k++)
        s->topics->stabilities.at[k] =
            s->topics->names.at[k] == CTRF_NONE ? old->stabilities.at[k] : NAN;
    CTRF_TRY(anchor_here(s, start, error));
    return maximise(s, error);
}

/* Where a document's response lies among all, roughly, from 0 to 1; NaN if it has none. */
static double place_by_response(const ctrf_training_set *set, size_t document,
                                ctrf_random *random) {
    double noise = ctrf_random_uniform(random);
    if (set->targets.task == CTRF_TASK_CLASSES)
        return (set->targets.values.at[document] + noise) / (double)set->targets.outputs;
    return 0.5 + 0.5 * erf((ctrf_mean_target(&set->targets, document) +
                            RESPONSE_NOISE * (2 * noise - 1)) /
                           RESPONSE_WIDTH);
}

/* Gives the words of each sample document to the topic at its response's place. */
static ctrf_status_t count_by_response(ctrf_statistics *s, ctrf_error_t *error) {
    const ctrf_training_set *set = s->set;
    size_t count = s->topics->count;
    size_t end = CTRF_MIN(set->documents, set->held_out + ctrf_rank_share(set, SAMPLE_DOCUMENTS));
    ctrf_random random = ctrf_random_stream(set->settings->seed, 1 + set->cluster->rank);
    for (size_t document = set->held_out; document < end; document++) {
        double place = place_by_response(set, document, &random);
        if (isnan(place))
            continue;
        size_t topic = CTRF_MIN((size_t)(place * (double)count), count - 1);
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(set, document, 0, &record, error));
        for (size_t t = 0; t < record.count.sites; t++)
            s->counts.at[record.sites[t].word * count + topic]++;
    }
    return CTRF_CLUSTER_SUM(set->cluster, s->counts.at, s->counts.size, error);
}

static ctrf_status_t place_free_topics(ctrf_statistics *s, const ctrf_guides *guides,
                                       ctrf_error_t *error) {
    ctrf_topics *topics = s->topics;
    ctrf_free_topic_sources sources = {&guides->vectors, &guides->sample, topics->free_parts.at,
                                       topics->kernel, s->set->pool};
    size_t count = topics->count, named = topics->named.topics.size;
    CTRF_TRY(ctrf_place_free_topics(&sources, named, count, s->counts.at, topics->stabilities.at,
                                    error));
    CTRF_TRY(anchor_here(s, NULL, error));
    for (size_t word = 0; word < topics->words; word++) {
        float *counts = s->counts.at + word * count;
        for (size_t k = 0; k < count; k++)
            counts[k] = FIRMNESS * (float)count *
                        (k < named ? ctrf_memberships_of(&topics->named, word)[k]
                                   : counts[k] * (named ? topics->free_parts.at[word] : 1));
    }
    return CTRF_OK;
}

/* Each word is shared out by its first counts, smoothed, with noise to break ties. */
ctrf_status_t ctrf_start_afresh(ctrf_statistics *s, const ctrf_guides *guides,
                                ctrf_error_t *error) {
    size_t count = s->topics->count;
    CTRF_TRY(ctrf_starts_by_response(s->set, s->topics->named.topics.size)
                 ? count_by_response(s, error)
                 : place_free_topics(s, guides, error));

    ctrf_random random = ctrf_random_stream(s->set->settings->seed, UINT32_MAX);
    for (size_t word = 0; word < s->topics->words; word++) {
        float *counts = s->counts.at + word * count, total = 0;
        for (size_t k = 0; k < count; k++) {
            counts[k] = (counts[k] + 1) * (1 + COUNT_NOISE * (float)ctrf_random_uniform(&random));
            total += counts[k];
        }
        for (size_t k = 0; k < count; k++)
            counts[k] *= s->topics->own_share * s->set->vocabulary->frequencies.at[word] / total;
    }
    return maximise(s, error);
}
