#include "infer/completion.h"

#include <math.h>

/* Writes the sites of one half, 0 or 1, and returns the record of that half. */
static ctrf_record half_of(const ctrf_record *record, size_t topic_words, size_t half,
                           ctrf_site *sites) {
    ctrf_record part = *record;
    part.sites = sites;
    part.count.sites = 0;
    size_t site = 0, sentences = 0;
    for (size_t i = 0; i < record->count.tokens; i++) {
        sentences += i && record->tokens[i] & CTRF_OPENS_SENTENCE;
        if (!ctrf_is_site(record->tokens[i], topic_words))
            continue;
        if ((record->count.sentences > 1 ? sentences % 2 : 2 * site >= record->count.sites) == half)
            sites[part.count.sites++] = record->sites[site];
        site++;
    }
    sites[0].link = 0;
    return part;
}

/* The objective of `record` at `x`. */
static ctrf_status_t objective_at(ctrf_posterior *posterior, const ctrf_record *record,
                                  const ctrf_doubles *x, double *value, ctrf_error_t *error) {
    CTRF_TRY(ctrf_posterior_begin(posterior, posterior->topics, record, error));
    memcpy(posterior->x.at, x->at, x->size * sizeof *x->at);
    CTRF_TRY(ctrf_posterior_solve(posterior, 1, NULL, error));
    *value = posterior->value;
    return CTRF_OK;
}

static ctrf_status_t score_halves(ctrf_posterior *posterior, const ctrf_topics *topics,
                                  const float *frequencies, size_t evaluations,
                                  const ctrf_record *record, ctrf_site *sites, ctrf_doubles *x,
                                  ctrf_completion *sums, ctrf_error_t *error) {
    ctrf_record seen = half_of(record, topics->words, 0, sites);
    CTRF_TRY(ctrf_posterior_begin(posterior, topics, &seen, error));
    CTRF_TRY(ctrf_posterior_solve(posterior, evaluations, NULL, error));
    CTRF_TRY(CTRF_APPEND(*x, posterior->x.at, posterior->x.size, error));
    /* With no variance, the chains' part of the objective is the log-probability of the words. */
    for (size_t i = x->size / 2; i < x->size; i++)
        x->at[i] = -20;

    ctrf_record unseen = half_of(record, topics->words, 1, sites), nothing = unseen;
    nothing.count.sites = 0;
    double with_words, without;
    CTRF_TRY(objective_at(posterior, &unseen, x, &with_words, error));
    CTRF_TRY(objective_at(posterior, &nothing, x, &without, error));
    sums->words += unseen.count.sites;
    sums->log_likelihood += with_words - without;
    for (size_t t = 0; t < unseen.count.sites; t++)
        sums->log_frequency += logf(frequencies[sites[t].word]);
    return CTRF_OK;
}

ctrf_status_t ctrf_complete(ctrf_posterior *posterior, const ctrf_topics *topics,
                            const float *frequencies, size_t evaluations, const ctrf_record *record,
                            ctrf_completion *sums, ctrf_error_t *error) {
    ctrf_site *sites;
    ctrf_doubles x = {0};
    CTRF_TRY(CTRF_NEW(sites, record->count.sites + 1, error));
    ctrf_status_t status =
        score_halves(posterior, topics, frequencies, evaluations, record, sites, &x, sums, error);
    CTRF_FREE_ALL(sites, x.at);
    return status;
}
