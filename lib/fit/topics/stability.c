#include "fit/topics/stability.h"

#include "base/best.h"
#include "fit/topics/vectors.h"

/* A passage is about as long as a review's topic words. */
enum { PASSAGES = 512, PASSAGE_WORDS = 48 };

/* Two ways to cut the sample's four parts in two. */
static const unsigned HALVES[] = {0x3, 0xC, 0x5, 0xA};

typedef struct {
    size_t count;
    ctrf_subjects half;
    ctrf_floats view, memberships, own;
    ctrf_floats whole_shares, half_shares; /* a standardised row over the passages for each */
    ctrf_best pairs;
    ctrf_flags paired;
} comparison;

static ctrf_status_t find_shares(comparison *c, const ctrf_subjects *s, ctrf_floats *shares,
                                 ctrf_error_t *error) {
    size_t count = c->count, words = s->company->words;
    ctrf_points points = ctrf_subjects_points(s);
    points.rows = s->contexts.at;
    CTRF_TRY(ctrf_project(&points, s->centres.at, count, count, &c->memberships, error));
    /* The words' own vectors have seen the whole sample, and would make any half agree with it. */
    CTRF_TRY(CTRF_ZEROED(c->own, count, error));
    for (size_t word = 0; word < words; word++)
        ctrf_subject_memberships(c->memberships.at + word * count, c->own.at, s->uses.at[word],
                                 count);

    CTRF_TRY(CTRF_ZEROED(*shares, count * PASSAGES, error));
    const ctrf_ids *sample = &s->company->sample->words;
    size_t seen = 0;
    for (size_t i = 0; i < sample->size && seen < (size_t)PASSAGES * PASSAGE_WORDS; i++) {
        size_t word = sample->at[i];
        for (size_t k = 0; word < words && k < count; k++)
            shares->at[k * PASSAGES + seen / PASSAGE_WORDS] +=
                c->memberships.at[word * count + k] * (s->free_parts ? s->free_parts[word] : 1);
        seen += word < words;
    }
    size_t passages = seen / PASSAGE_WORDS;
    for (float *row = shares->at; row < shares->at + shares->size; row += PASSAGES) {
        float mean = 0;
        for (size_t p = 0; p < passages; p++)
            mean += row[p] / (float)passages;
        for (size_t p = 0; p < PASSAGES; p++)
            row[p] = p < passages ? row[p] - mean : 0;
        ctrf_normalise_row(points.kernel, row, PASSAGES);
    }
    return CTRF_OK;
}

/* Adds each subject's squared correlation with its partner to `sums`. */
static ctrf_status_t pair(comparison *c, const ctrf_kernel *kernel, float *sums,
                          ctrf_error_t *error) {
    size_t count = c->count;
    c->pairs =
        (ctrf_best){.most = count * count, .list = {c->pairs.list.at, 0, c->pairs.list.capacity}};
    for (size_t i = 0; i < count * count; i++) {
        float correlation = kernel->dot(c->whole_shares.at + i / count * PASSAGES,
                                        c->half_shares.at + i % count * PASSAGES, PASSAGES);
        if (correlation > 0)
            CTRF_TRY(ctrf_best_offer(&c->pairs, correlation, i, error));
    }
    ctrf_best_sort(&c->pairs);
    CTRF_TRY(CTRF_ZEROED(c->paired, 2 * count, error));
    for (size_t i = 0; i < c->pairs.list.size; i++) {
        size_t ours = c->pairs.list.at[i].item / count, theirs = c->pairs.list.at[i].item % count;
        if (c->paired.at[ours] || c->paired.at[count + theirs])
            continue;
        c->paired.at[ours] = c->paired.at[count + theirs] = true;
        sums[ours] += (float)CTRF_MIN(c->pairs.list.at[i].score * c->pairs.list.at[i].score, 1);
    }
    return CTRF_OK;
}

static ctrf_status_t measure(comparison *c, const ctrf_subjects *whole, const float *axes,
                             size_t dimensions, float *stabilities, ctrf_pool *pool,
                             ctrf_error_t *error) {
    size_t halves = CTRF_LENGTH(HALVES), width = ctrf_padded_width(CTRF_MAX(dimensions, 1));
    memset(stabilities, 0, c->count * sizeof *stabilities);
    CTRF_TRY(find_shares(c, whole, &c->whole_shares, error));
    for (size_t h = 0; h < halves; h++) {
        CTRF_TRY(ctrf_subjects_place_words(&c->half, HALVES[h], error));
        ctrf_points view = ctrf_subjects_points(&c->half);
        CTRF_TRY(ctrf_project(&view, axes, dimensions, width, &c->view, error));
        view.rows = c->view.at;
        view.width = width;
        CTRF_TRY(ctrf_subjects_find(&c->half, &view, c->count, pool, error));
        CTRF_TRY(find_shares(c, &c->half, &c->half_shares, error));
        CTRF_TRY(pair(c, view.kernel, stabilities, error));
    }
    for (size_t k = 0; k < c->count; k++)
        stabilities[k] /= (float)halves;
    return CTRF_OK;
}

ctrf_status_t ctrf_measure_stability(const ctrf_subjects *whole, size_t count, const float *axes,
                                     size_t dimensions, float *stabilities, ctrf_pool *pool,
                                     ctrf_error_t *error) {
    comparison c = {.count = count,
                    .half = {.company = whole->company, .free_parts = whole->free_parts}};
    ctrf_status_t status = measure(&c, whole, axes, dimensions, stabilities, pool, error);
    ctrf_subjects_free(&c.half);
    CTRF_FREE_ALL(c.view.at, c.memberships.at, c.own.at, c.whole_shares.at, c.half_shares.at,
                  c.pairs.list.at, c.paired.at);
    return status;
}
