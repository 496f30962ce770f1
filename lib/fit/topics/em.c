#include "fit/topics/em.h"

#include "fit/topics/maximise.h"

#include <math.h>

/* Batches are large enough that their M-steps are neither noisy nor most of the work. */
enum { BATCHES = 8, FEWEST_IN_BATCH = 64, AVERAGING_BATCHES = 4, MOST_IN_AVERAGING_BATCH = 2048 };
enum { MOST_CACHED = 1 << 24 };
/* For a document in EM: from the prior; from its last visit; and once the topics hardly move. */
enum { COLD_EVALUATIONS = 4, WARM_EVALUATIONS = 3, SHARPENING_EVALUATIONS = 2 };

static ctrf_status_t infer(ctrf_em *em, size_t document, ctrf_posterior *posterior,
                           ctrf_error_t *error) {
    size_t evaluations = em->as_new ? em->set->settings->evaluations : COLD_EVALUATIONS;
    if (em->as_new || !em->cache.size)
        return ctrf_posterior_solve(posterior, evaluations, NULL, error);
    float *cache = em->cache.at + document * em->cache_width;
    double *x = posterior->x.at;
    size_t size = posterior->x.size;
    /* Kept as a step from the cold start, which follows the priors as they move. */
    for (size_t i = 0; i < size; i++) {
        float start = (float)x[i];
        x[i] += em->cached.at[document] ? cache[i] : 0;
        cache[i] = start;
    }
    if (em->cached.at[document])
        evaluations = em->settled ? SHARPENING_EVALUATIONS : WARM_EVALUATIONS;
    CTRF_TRY(ctrf_posterior_solve(posterior, evaluations, NULL, error));
    for (size_t i = 0; i < size; i++)
        cache[i] = (float)x[i] - cache[i];
    em->cached.at[document] = true;
    return CTRF_OK;
}

static ctrf_status_t expect_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    ctrf_em *em = context;
    const ctrf_topics *topics = em->statistics.topics;
    ctrf_posterior *posterior = &em->set->workers[worker].posterior;
    _Alignas(CTRF_ALIGNMENT) float tilt[CTRF_MAX_TOPICS];
    size_t end = em->first + ctrf_task_end(task, em->count, em->each);
    for (size_t i = em->first + task * em->each; i < end; i++) {
        size_t document = em->documents.at[i];
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(em->set, document, worker, &record, error));
        CTRF_TRY(ctrf_posterior_begin(posterior, topics, &record, error));
        CTRF_TRY(infer(em, document, posterior, error));
        em->objectives.at[i] = posterior->value;
        memcpy(em->shares.at + i * topics->count, posterior->shares, topics->count * sizeof(float));
        bool tilted = em->purpose != CTRF_EM_SCORING && document >= em->set->held_out &&
                      ctrf_supervision_tilt(&em->supervision, em->set, document, posterior, tilt);
        if (tilted && em->purpose == CTRF_EM_SHARPENING)
            CTRF_TRY(ctrf_statistics_add_pull(&em->statistics, &record, task, worker, tilt, error));
        if (em->purpose != CTRF_EM_LEARNING)
            continue;
        if (tilted)
            CTRF_TRY(ctrf_posterior_solve(posterior, 1, tilt, error));
        CTRF_TRY(ctrf_statistics_add(&em->statistics, &record, task, worker, error));
    }
    return CTRF_OK;
}

/* Takes in hand `count` documents from `next` on, going round those from `first` to `end`. */
static ctrf_status_t take(ctrf_em *em, size_t count, size_t first, size_t end, size_t *next,
                          ctrf_error_t *error) {
    count = CTRF_MIN(count, end - first);
    CTRF_TRY(CTRF_RESIZE(em->documents, count, error));
    CTRF_TRY(CTRF_RESIZE(em->objectives, count, error));
    CTRF_TRY(CTRF_RESIZE(em->shares, count * em->statistics.topics->count, error));
    for (size_t i = 0; i < count; i++) {
        em->documents.at[i] = (uint32_t)*next;
        *next = *next + 1 < end ? *next + 1 : first;
    }
    return CTRF_OK;
}

static size_t words_in_batch(const ctrf_em *em) {
    size_t words = 0;
    for (size_t i = em->first; i < em->first + em->count; i++)
        words += em->set->sites.at[em->documents.at[i]];
    return words;
}

/* The E-step on part `part` of `parts` of the documents in hand, and then any M-step. */
static ctrf_status_t step(ctrf_em *em, size_t part, size_t parts, ctrf_em_purpose why, double rate,
                          ctrf_error_t *error) {
    ctrf_statistics *statistics = &em->statistics;
    em->first = em->documents.size * part / parts;
    em->count = em->documents.size * (part + 1) / parts - em->first;
    em->purpose = why;
    size_t tasks = ctrf_task_count(em->count, em->each);
    CTRF_TRY(ctrf_statistics_begin(statistics, tasks, words_in_batch(em), why == CTRF_EM_SHARPENING,
                                   error));
    CTRF_TRY(ctrf_pool_run(em->set->pool, tasks, expect_task, em, error));
    if (why == CTRF_EM_SCORING)
        return CTRF_OK;
    CTRF_TRY(ctrf_statistics_reduce(statistics, error));
    return why == CTRF_EM_LEARNING ? ctrf_statistics_blend(statistics, rate, error)
                                   : ctrf_statistics_sharpen(statistics, rate, error);
}

static size_t batches_in(size_t documents) {
    size_t batches = documents / FEWEST_IN_BATCH;
    return CTRF_CLAMP(batches, 1, BATCHES);
}

ctrf_status_t ctrf_em_train(ctrf_em *em, ctrf_em_purpose why, double pace, ctrf_error_t *error) {
    const ctrf_training_set *set = em->set;
    size_t size = CTRF_MIN(set->all_documents, CTRF_ROUND_DOCUMENTS), batches = batches_in(size);
    CTRF_TRY(take(em, ctrf_rank_share(set, size), em->set->held_out, set->documents, &em->cursor,
                  error));
    for (size_t batch = 0; batch < batches; batch++)
        CTRF_TRY(step(em, batch, batches, why,
                      why == CTRF_EM_LEARNING ? fmin(pace / (double)batches, 1) : pace / BATCHES,
                      error));
    if (!ctrf_has_feedback(set))
        return CTRF_OK;
    return ctrf_supervision_fit(&em->supervision, set, em->statistics.topics, ctrf_em_in_hand(em),
                                error);
}

ctrf_status_t ctrf_em_score(ctrf_em *em, double *objective, ctrf_error_t *error) {
    const ctrf_training_set *set = em->set;
    size_t count =
        set->all_documents < CTRF_FEWEST_TO_HOLD_OUT ? set->documents : em->set->held_out;
    CTRF_TRY(take(em, count, 0, count, &(size_t){0}, error));
    CTRF_TRY(step(em, 0, 1, CTRF_EM_SCORING, 0, error));
    double sums[2] = {0, (double)words_in_batch(em)};
    for (size_t i = 0; i < count; i++)
        sums[0] += em->objectives.at[i];
    CTRF_TRY(CTRF_CLUSTER_SUM(set->cluster, sums, 2, error));
    *objective = sums[0] / fmax(sums[1], 1);
    return CTRF_OK;
}

ctrf_status_t ctrf_em_infer_as_new(ctrf_em *em, size_t most, ctrf_error_t *error) {
    CTRF_TRY(take(em, ctrf_rank_share(em->set, most), 0, em->set->documents, &(size_t){0}, error));
    em->as_new = true;
    ctrf_status_t status = step(em, 0, 1, CTRF_EM_SCORING, 0, error);
    em->as_new = false;
    return status;
}

size_t ctrf_em_averaging_batches(const ctrf_em *em, size_t most) {
    size_t size = CTRF_MIN(em->set->all_documents, most);
    return CTRF_MAX(size / MOST_IN_AVERAGING_BATCH, CTRF_MIN(batches_in(size), AVERAGING_BATCHES));
}

ctrf_status_t ctrf_em_average(ctrf_em *em, size_t most, double earlier, double weight,
                              ctrf_error_t *error) {
    size_t batches = ctrf_em_averaging_batches(em, most);
    CTRF_TRY(take(em, ctrf_rank_share(em->set, most), 0, em->set->documents, &(size_t){0}, error));
    for (size_t batch = 0; batch < batches; batch++)
        CTRF_TRY(step(em, batch, batches, CTRF_EM_LEARNING,
                      weight / (earlier + weight * (double)(batch + 1)), error));
    return CTRF_OK;
}

ctrf_status_t ctrf_em_open(ctrf_em *em, const ctrf_training_set *set,
                           const ctrf_named_topics *named, size_t count, ctrf_topics *topics,
                           ctrf_error_t *error) {
    *em = (ctrf_em){.set = set,
                    .statistics = {.set = set, .topics = topics},
                    .cursor = set->held_out,
                    .each = ctrf_documents_per_task(set->mean_tokens, count)};
    size_t features = set->vocabulary->features.size;
    size_t words = set->vocabulary->topic_words;
    if (CTRF_MAX(features * count, words) * count > CTRF_MAX_MODEL_CELLS)
        return CTRF_FAIL(
            error, CTRF_ERROR_LIMIT,
            "%zu topics with %zu words and %zu features pass the limit of %d parameters: "
            "use fewer topics or features, or lower max_words",
            count, words, features, CTRF_MAX_MODEL_CELLS);
    CTRF_TRY(ctrf_topics_allocate(topics, count, words, features, error));
    CTRF_TRY(ctrf_named_copy(&topics->named, named, error));
    ctrf_topics_describe_named(topics, set->vocabulary->frequencies.at);
    CTRF_TRY(ctrf_topics_derive(
        topics, ctrf_best_kernel(), set->vocabulary->frequencies.at,
        (ctrf_background){set->settings->background, set->settings->background_power}, error));
    return ctrf_statistics_open(&em->statistics, error);
}

ctrf_status_t ctrf_em_keep_visits(ctrf_em *em, ctrf_error_t *error) {
    const ctrf_training_set *set = em->set;
    const ctrf_topics *topics = em->statistics.topics;
    if (set->all_documents > (size_t)2 * CTRF_ROUND_DOCUMENTS ||
        set->all_documents * topics->features * topics->count > MOST_CACHED)
        return CTRF_OK;
    em->cache_width = 2 * topics->features * topics->stride;
    CTRF_TRY(CTRF_RESIZE(em->cache, set->documents * em->cache_width, error));
    return CTRF_ZEROED(em->cached, set->documents, error);
}

void ctrf_em_free(ctrf_em *em) {
    ctrf_statistics_free(&em->statistics);
    ctrf_supervision_free(&em->supervision);
    CTRF_FREE_ALL(em->cache.at, em->cached.at, em->documents.at, em->shares.at, em->objectives.at);
}
