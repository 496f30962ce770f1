#include "fit/topics/stability.h"

#include "base/best.h"
#include "fit/topics/vectors.h"

/* A passage is about as long as a review's topic words. */
enum { PASSAGES = 512, PASSAGE_WORDS = 48 };
enum { MOST_CANDIDATES = 32 }; /* for each subject: pairs less alike than so many count as none */

static void sum_passages(const ctrf_subjects *s, size_t count, const float *memberships,
                         float *shares) {
    const ctrf_ids *sample = &s->company->sample->words;
    size_t seen = 0, words = s->company->words, at = 0;
    for (; seen < PASSAGES; seen++) {
        float sums[CTRF_MAX_TOPICS];
        memset(sums, 0, count * sizeof *sums);
        size_t length = 0;
        for (; at < sample->size && length < PASSAGE_WORDS; at++) {
            size_t word = sample->at[at];
            if (word >= words)
                continue;
            float part = s->free_parts ? s->free_parts[word] : 1;
            for (size_t k = 0; k < count; k++)
                sums[k] += part * memberships[word * count + k];
            length++;
        }
        if (length < PASSAGE_WORDS)
            break;
        for (size_t k = 0; k < count; k++)
            shares[k * PASSAGES + seen] = sums[k];
    }
    for (float *row = shares; row < shares + count * PASSAGES; row += PASSAGES) {
        float mean = 0;
        for (size_t p = 0; p < seen; p++)
            mean += row[p] / (float)seen;
        for (size_t p = 0; p < seen; p++)
            row[p] -= mean;
        ctrf_normalise_row(s->company->values.kernel, row, PASSAGES);
    }
}

ctrf_status_t ctrf_passage_shares(const ctrf_subjects *s, size_t count, ctrf_floats *shares,
                                  ctrf_error_t *error) {
    /* The words' own vectors have seen the whole sample, and would make any half agree with it. */
    static const float NO_VECTOR[CTRF_MAX_TOPICS] = {0};
    ctrf_points contexts = ctrf_subjects_points(s);
    contexts.rows = s->contexts.at;
    ctrf_floats memberships = {0};
    CTRF_TRY(CTRF_ZEROED(*shares, count * PASSAGES, error));
    CTRF_TRY(ctrf_project(&contexts, s->centres.at, count, count, &memberships, error));
    for (size_t word = 0; word < contexts.count; word++)
        ctrf_subject_memberships(memberships.at + word * count, NO_VECTOR, s->uses.at[word], count);
    sum_passages(s, count, memberships.at, shares->at);
    free(memberships.at);
    return CTRF_OK;
}

ctrf_status_t ctrf_pair_subjects(const ctrf_kernel *kernel, const float *whole, const float *half,
                                 size_t count, float *likenesses, ctrf_error_t *error) {
    ctrf_best pairs = {.most = count * MOST_CANDIDATES};
    ctrf_status_t status = CTRF_OK;
    for (size_t i = 0; status == CTRF_OK && i < count * count; i++) {
        float correlation =
            kernel->dot(whole + i / count * PASSAGES, half + i % count * PASSAGES, PASSAGES);
        if (correlation > 0)
            status = ctrf_best_offer(&pairs, correlation, i, error);
    }
    ctrf_best_sort(&pairs);
    bool taken[CTRF_MAX_TOPICS] = {0};
    memset(likenesses, 0, count * sizeof *likenesses);
    for (size_t i = 0; i < pairs.list.size; i++) {
        ctrf_scored pair = pairs.list.at[i];
        if (likenesses[pair.item / count] > 0 || taken[pair.item % count])
            continue;
        taken[pair.item % count] = true;
        likenesses[pair.item / count] = (float)CTRF_MIN(pair.score * pair.score, 1);
    }
    free(pairs.list.at);
    return status;
}
