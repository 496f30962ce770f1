#include "fit/topics/sharpening.h"

#include "fit/topics/maximise.h"

#include <math.h>

enum { MOST_SHARPENING_ROUNDS = 12 };
/* The gain and the noise are in held-out R^2. */
static const double SHARPENING_PACE = 20, LEAST_SHARPENING_GAIN = 0.001, NOISE_IN_SCORE = 0.003;

/* Sharpening may cost the topics this many nats a word, and no more. */
static const double MOST_SACRIFICE = 0.03;

/* `kept` has the word counts, then the means. */
static ctrf_status_t keep_best(ctrf_em *em, ctrf_floats *kept, ctrf_error_t *error) {
    const ctrf_floats *counts = &em->statistics.counts, *means = &em->statistics.topics->means;
    kept->size = 0;
    CTRF_TRY(CTRF_APPEND(*kept, counts->at, counts->size, error));
    return CTRF_APPEND(*kept, means->at, means->size, error);
}

static ctrf_status_t restore_best(ctrf_em *em, ctrf_floats *kept, ctrf_error_t *error) {
    ctrf_floats *counts = &em->statistics.counts;
    ctrf_topics *topics = em->statistics.topics;
    memcpy(counts->at, kept->at, counts->size * sizeof(float));
    memcpy(topics->means.at, kept->at + counts->size, topics->means.size * sizeof(float));
    for (size_t feature = 0; feature < topics->features; feature++)
        ctrf_topics_derive_prior(topics, feature);
    return ctrf_maximise_words(&em->statistics, error);
}

/* A round that does not help halves the pace, and the second such ends it. */
static ctrf_status_t sharpen(ctrf_em *em, ctrf_floats *kept, double *kept_objective,
                             ctrf_error_t *error) {
    double best = -INFINITY, unsharpened = 0, pace = SHARPENING_PACE;
    for (size_t round = 0, misses = 0; round <= MOST_SHARPENING_ROUNDS && misses < 2; round++) {
        double objective, score;
        if (round)
            CTRF_TRY(ctrf_em_train(em, CTRF_EM_SHARPENING, pace, error));
        CTRF_TRY(ctrf_em_score(em, &objective, error));
        CTRF_TRY(ctrf_supervision_score(&em->supervision, em->set, em->statistics.topics->count,
                                        ctrf_em_in_hand(em), &score, error));
        unsharpened = round ? unsharpened : objective;
        if (objective < unsharpened - MOST_SACRIFICE)
            break;
        if (score < best + LEAST_SHARPENING_GAIN) {
            misses++;
            pace /= 2;
        }
        if (score > best - NOISE_IN_SCORE) {
            *kept_objective = objective;
            em->settled = true;
            CTRF_TRY(keep_best(em, kept, error));
        }
        best = fmax(best, score);
    }
    return kept->size ? restore_best(em, kept, error) : CTRF_OK;
}

ctrf_status_t ctrf_sharpen(ctrf_em *em, double *objective, ctrf_error_t *error) {
    ctrf_floats kept = {0};
    ctrf_status_t status = sharpen(em, &kept, objective, error);
    free(kept.at);
    return status;
}
