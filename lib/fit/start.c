/* Where EM starts. */
#include "base/random.h"
#include "fit/statistics.h"

#include <math.h>

enum { SAMPLE_DOCUMENTS = 4096 };

/* The prior of a starting model's feature, as if every document had been seen to follow it. */
static void take_prior(ctrf_statistics *s, const ctrf_rule *rule, const ctrf_topics *old,
                       size_t feature) {
    size_t count = old->count;
    const float *mean = old->means.at + feature * count;
    const float *covariance = old->covariances.at + feature * count * count;
    double *sums = s->sums.at + rule->offset, documents = (double)s->fit->all_documents;
    sums[0] = documents;
    for (size_t k = 0; k < count; k++) {
        sums[1 + k] = documents * mean[k];
        sums[1 + count + k] = documents * (covariance[k * count + k] + (double)mean[k] * mean[k]);
        for (size_t j = 0; rule->correlated && j < k; j++)
            sums[1 + (2 + k) * count + j] =
                documents * (covariance[k * count + j] + (double)mean[k] * mean[j]);
    }
}

/* Matches words and features by name. A new word starts in every topic alike; in an update only
 * faintly, since one pass has to place it. */
static void start_from_model(ctrf_statistics *s, const ctrf_model_t *start) {
    const ctrf_vocabulary *vocabulary = &s->fit->model->vocabulary;
    const ctrf_topics *old = &start->topics;
    size_t count = old->count;
    /* The probabilities hold pseudo-counts, which would pile up from one start to the next. */
    double smoothing = ctrf_model_settings(start)->smoothing * (double)count;
    double words = ctrf_vocabulary_total(&start->vocabulary);
    double smoothed = words + smoothing * (double)old->words;
    for (size_t word = 0; word < vocabulary->topic_words; word++) {
        size_t known = ctrf_strings_translate(&vocabulary->words, word, &start->vocabulary.words);
        for (size_t k = 0; k < count; k++) {
            double own = (s->fit->base ? 0.25 : 1) * vocabulary->frequencies.at[word];
            if (known < old->words)
                own = fmax(smoothed * old->probabilities.at[known * count + k] - smoothing, 0) *
                      s->words / words;
            s->counts.at[word * count + k] =
                (float)(s->topics->own_share * old->shares.at[k] * own);
        }
    }
    for (size_t m = 0; m < s->rules.size; m++) {
        uint32_t known =
            ctrf_strings_translate(&vocabulary->feature_names, m, &start->vocabulary.feature_names);
        if (known != CTRF_NONE &&
            start->vocabulary.features.at[known].kind == vocabulary->features.at[m].kind)
            take_prior(s, &s->rules.at[m], old, known);
    }
}

/* Where a document's response lies among all, roughly, from 0 to 1; NaN if it has none. */
static double place_by_response(const ctrf_fit *fit, size_t document, ctrf_random *random) {
    const ctrf_readout *readout = &fit->model->readout;
    double noise = ctrf_random_uniform(random);
    if (readout->task == CTRF_TASK_CLASSES)
        return (fit->targets.at[document] + noise) / (double)readout->outputs.size;
    return 0.5 + 0.5 * erf((ctrf_fit_tone(fit, document) + 0.4 * (2 * noise - 1)) / 1.6);
}

/* Gives the words of each sample document to the topic at its response's place. */
static ctrf_status_t count_by_response(ctrf_statistics *s, size_t held_out, ctrf_error_t *error) {
    ctrf_fit *fit = s->fit;
    size_t count = s->topics->count;
    size_t end = CTRF_MIN(fit->documents, held_out + ctrf_fit_share(fit, SAMPLE_DOCUMENTS));
    ctrf_random random = ctrf_random_stream(fit->settings->seed, 1 + fit->cluster.rank);
    for (size_t document = held_out; document < end; document++) {
        double place = place_by_response(fit, document, &random);
        if (isnan(place))
            continue;
        size_t topic = CTRF_MIN((size_t)(place * (double)count), count - 1);
        ctrf_record record;
        CTRF_TRY(ctrf_fit_fetch(fit, document, 0, &record, error));
        for (size_t t = 0; t < record.count.sites; t++)
            s->counts.at[record.sites[t].word * count + topic]++;
    }
    return CTRF_CLUSTER_SUM(&fit->cluster, s->counts.at, s->counts.size, error);
}

/* Each word is shared out by its first counts, smoothed, with noise to break ties. */
static ctrf_status_t start_afresh(ctrf_statistics *s, size_t held_out, ctrf_error_t *error) {
    size_t count = s->topics->count;
    bool by_response =
        s->fit->settings->start == CTRF_START_RESPONSE && s->fit->responses && !s->pinned.size;
    CTRF_TRY((by_response ? count_by_response : ctrf_count_by_context)(s, held_out, error));

    ctrf_random random = ctrf_random_stream(s->fit->settings->seed, UINT32_MAX);
    for (size_t word = 0; word < s->topics->words; word++) {
        float *counts = s->counts.at + word * count, total = 0;
        for (size_t k = 0; k < count; k++) {
            counts[k] = (counts[k] + 1) * (1 + 0.5F * (float)ctrf_random_uniform(&random));
            total += counts[k];
        }
        for (size_t k = 0; k < count; k++)
            counts[k] *=
                s->topics->own_share * s->fit->model->vocabulary.frequencies.at[word] / total;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_start_statistics(ctrf_statistics *s, size_t held_out, ctrf_error_t *error) {
    if (s->fit->options->start)
        start_from_model(s, s->fit->options->start);
    else
        CTRF_TRY(start_afresh(s, held_out, error));
    CTRF_TRY(ctrf_maximise_words(s, error));
    return ctrf_maximise_priors(s, error);
}
