/* The EM driver: one for every method, in memory or not, on one rank or many.
 *
 * A round takes the next stretch of training documents in a few batches, with an M-step after each,
 * and then scores the held-out documents. When that score stops rising, a closing round averages
 * over many documents, to take out the noise of the batches.
 *
 * In EM one response is outweighed by a hundred words. So where the response is fed back,
 * sharpening rounds follow, which move the parameters by its pull alone while held-out predictions
 * improve. */
#include "fit/statistics.h"
#include "fit/steering.h"

#include <math.h>

enum { ROUND_DOCUMENTS = 8192, BATCHES = 8, CLOSING_DOCUMENTS = 32768, MOST_CACHED = 1 << 24 };
/* For a document in EM: from the prior; from its last visit; and once the topics hardly move. */
enum { COLD_EVALUATIONS = 4, WARM_EVALUATIONS = 3, SHARPENING_EVALUATIONS = 2 };
enum { MOST_SHARPENING_ROUNDS = 12 };

/* At this pace a document's own counts have all but faded when it comes round again, so it cannot
 * hold its words in whatever topics they first fell into. */
static const double LEARNING_PACE = 2.5;
static const double SHARPENING_PACE = 20, LEAST_SHARPENING_GAIN = 0.001, NOISE_IN_SCORE = 0.003;

/* Sharpening may cost the topics this many nats a word, and no more. */
static const double MOST_SACRIFICE = 0.03;

typedef enum { SCORING, LEARNING, SHARPENING } purpose;

typedef struct {
    ctrf_fit *fit;
    ctrf_statistics statistics;
    ctrf_steering steering;
    size_t held_out,
        cursor; /* on this rank: the documents at the front, and the next to train on */

    /* Each document's last variables, as the start of its next visit; empty for a large corpus,
     * whose documents are hardly ever seen twice. */
    ctrf_floats cache;
    ctrf_flags cached;
    size_t cache_width;

    /* Of the documents in hand. */
    ctrf_ids documents;
    ctrf_floats shares;
    ctrf_doubles objectives;
    size_t first, count, each; /* the batch among them */
    purpose purpose;
    ctrf_floats best; /* the word counts and the means, while sharpening */
} driver;

static ctrf_status_t infer(driver *em, size_t document, ctrf_posterior *posterior,
                           ctrf_error_t *error) {
    size_t evaluations = em->fit->settings->evaluations;
    if (!em->cache.size)
        return ctrf_posterior_solve(posterior, CTRF_MIN(evaluations, COLD_EVALUATIONS), NULL,
                                    error);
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
        evaluations =
            CTRF_MIN(evaluations, (em->best.size ? SHARPENING_EVALUATIONS : WARM_EVALUATIONS));
    CTRF_TRY(ctrf_posterior_solve(posterior, evaluations, NULL, error));
    for (size_t i = 0; i < size; i++)
        cache[i] = (float)x[i] - cache[i];
    em->cached.at[document] = true;
    return CTRF_OK;
}

static ctrf_status_t expect_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    driver *em = context;
    const ctrf_topics *topics = em->statistics.topics;
    ctrf_posterior *posterior = &em->fit->workers[worker].posterior;
    _Alignas(CTRF_ALIGNMENT) float tilt[CTRF_MAX_TOPICS];
    size_t end = em->first + ctrf_task_end(task, em->count, em->each);
    for (size_t i = em->first + task * em->each; i < end; i++) {
        size_t document = em->documents.at[i];
        ctrf_record record;
        CTRF_TRY(ctrf_fit_fetch(em->fit, document, worker, &record, error));
        CTRF_TRY(ctrf_posterior_begin(posterior, topics, &record, error));
        CTRF_TRY(infer(em, document, posterior, error));
        em->objectives.at[i] = posterior->value;
        memcpy(em->shares.at + i * topics->count, posterior->shares, topics->count * sizeof(float));
        bool tilted = em->purpose != SCORING && document >= em->held_out &&
                      ctrf_steering_tilt(&em->steering, em->fit, document, posterior, tilt);
        if (tilted && em->purpose == SHARPENING)
            CTRF_TRY(ctrf_statistics_add_pull(&em->statistics, &record, task, worker, tilt, error));
        if (em->purpose != LEARNING)
            continue;
        if (tilted)
            CTRF_TRY(ctrf_posterior_solve(posterior, 1, tilt, error));
        CTRF_TRY(ctrf_statistics_add(&em->statistics, &record, task, worker, error));
    }
    return CTRF_OK;
}

/* Takes in hand `count` documents from `next` on, going round those from `first` to `end`. */
static ctrf_status_t take(driver *em, size_t count, size_t first, size_t end, size_t *next,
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

static ctrf_sample in_hand(const driver *em) {
    return (ctrf_sample){em->documents.at, em->shares.at, em->documents.size};
}

static size_t words_in_batch(const driver *em) {
    size_t words = 0;
    for (size_t i = em->first; i < em->first + em->count; i++)
        words += em->fit->sites.at[em->documents.at[i]];
    return words;
}

/* The E-step on part `part` of `parts` of the documents in hand, and then any M-step. */
static ctrf_status_t step(driver *em, size_t part, size_t parts, purpose why, double rate,
                          ctrf_error_t *error) {
    ctrf_statistics *statistics = &em->statistics;
    em->first = em->documents.size * part / parts;
    em->count = em->documents.size * (part + 1) / parts - em->first;
    em->purpose = why;
    size_t tasks = ctrf_task_count(em->count, em->each);
    CTRF_TRY(
        ctrf_statistics_begin(statistics, tasks, words_in_batch(em), why == SHARPENING, error));
    CTRF_TRY(ctrf_pool_run(&em->fit->pool, tasks, expect_task, em, error));
    if (why == SCORING)
        return CTRF_OK;
    CTRF_TRY(ctrf_statistics_reduce(statistics, error));
    return why == LEARNING ? ctrf_statistics_blend(statistics, rate, error)
                           : ctrf_statistics_sharpen(statistics, rate, error);
}

static size_t batches_in(size_t documents) {
    size_t batches = documents / 64;
    return CTRF_CLAMP(batches, 1, BATCHES);
}

/* `pace` is the sum of the round's rates. */
static ctrf_status_t train_round(driver *em, purpose why, double pace, ctrf_error_t *error) {
    ctrf_fit *fit = em->fit;
    size_t size = CTRF_MIN(fit->all_documents, ROUND_DOCUMENTS), batches = batches_in(size);
    CTRF_TRY(take(em, ctrf_fit_share(fit, size), em->held_out, fit->documents, &em->cursor, error));
    for (size_t batch = 0; batch < batches; batch++)
        CTRF_TRY(step(em, batch, batches, why,
                      why == LEARNING ? fmin(pace / (double)batches, 1) : pace / BATCHES, error));
    if (!ctrf_fit_is_steered(fit))
        return CTRF_OK;
    return ctrf_steering_fit(&em->steering, fit, em->statistics.topics, in_hand(em), error);
}

/* Leaves the held-out documents in hand, and sets their objective for each word. A corpus too small
 * to hold any out is scored on itself. */
static ctrf_status_t score_round(driver *em, double *objective, ctrf_error_t *error) {
    ctrf_fit *fit = em->fit;
    size_t count = fit->all_documents < CTRF_FEWEST_TO_HOLD_OUT ? fit->documents : em->held_out;
    CTRF_TRY(take(em, count, 0, count, &(size_t){0}, error));
    CTRF_TRY(step(em, 0, 1, SCORING, 0, error));
    double sums[2] = {0, (double)words_in_batch(em)};
    for (size_t i = 0; i < count; i++)
        sums[0] += em->objectives.at[i];
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, sums, 2, error));
    *objective = sums[0] / fmax(sums[1], 1);
    return CTRF_OK;
}

static ctrf_status_t keep_best(driver *em, ctrf_error_t *error) {
    const ctrf_floats *counts = &em->statistics.counts, *means = &em->statistics.topics->means;
    em->best.size = 0;
    CTRF_TRY(CTRF_APPEND(em->best, counts->at, counts->size, error));
    return CTRF_APPEND(em->best, means->at, means->size, error);
}

static ctrf_status_t restore_best(driver *em, ctrf_error_t *error) {
    ctrf_floats *counts = &em->statistics.counts;
    ctrf_topics *topics = em->statistics.topics;
    memcpy(counts->at, em->best.at, counts->size * sizeof(float));
    memcpy(topics->means.at, em->best.at + counts->size, topics->means.size * sizeof(float));
    for (size_t feature = 0; feature < topics->features; feature++)
        ctrf_topics_derive_prior(topics, feature);
    return ctrf_maximise_words(&em->statistics, error);
}

/* A round that does not help halves the pace, and the second such ends it. */
static ctrf_status_t sharpen(driver *em, ctrf_course *course, ctrf_error_t *error) {
    double best = -INFINITY, unsharpened = 0, pace = SHARPENING_PACE;
    for (size_t round = 0, misses = 0; round <= MOST_SHARPENING_ROUNDS && misses < 2; round++) {
        double objective, score;
        if (round)
            CTRF_TRY(train_round(em, SHARPENING, pace, error));
        CTRF_TRY(score_round(em, &objective, error));
        CTRF_TRY(ctrf_steering_score(&em->steering, em->fit, em->statistics.topics->count,
                                     in_hand(em), &score, error));
        unsharpened = round ? unsharpened : objective;
        if (objective < unsharpened - MOST_SACRIFICE)
            break;
        if (score < best + LEAST_SHARPENING_GAIN) {
            misses++;
            pace /= 2;
        }
        if (score > best - NOISE_IN_SCORE) {
            course->objective = objective;
            CTRF_TRY(keep_best(em, error));
        }
        best = fmax(best, score);
    }
    return em->best.size ? restore_best(em, error) : CTRF_OK;
}

/* Every document counts alike here, the held-out ones too, though without their responses. */
static ctrf_status_t closing_round(driver *em, size_t most, ctrf_error_t *error) {
    ctrf_fit *fit = em->fit;
    size_t size = CTRF_MIN(fit->all_documents, most);
    size_t batches = CTRF_MAX(size / 2048, CTRF_MIN(batches_in(size), 4));
    CTRF_TRY(take(em, ctrf_fit_share(fit, size), 0, fit->documents, &(size_t){0}, error));
    for (size_t batch = 0; batch < batches; batch++)
        CTRF_TRY(step(em, batch, batches, LEARNING, 1 / ((double)batch + 2), error));
    return CTRF_OK;
}

/* An update's only round: each new document counts once, beside all that came before it. */
static ctrf_status_t updating_round(driver *em, ctrf_course *course, ctrf_error_t *error) {
    ctrf_fit *fit = em->fit;
    size_t batches =
        CTRF_MAX(fit->all_documents / 2048, CTRF_MIN(batches_in(fit->all_documents), 4));
    double old_words = ctrf_vocabulary_total(&fit->base->vocabulary);
    double each = fmax(em->statistics.words - old_words, 0) / (double)batches;
    ctrf_pool_stage(&fit->pool, "learning topics", course->from, course->from);
    CTRF_TRY(score_round(em, &course->objective, error));
    CTRF_TRY(take(em, fit->documents, 0, fit->documents, &(size_t){0}, error));
    for (size_t batch = 0; batch < batches; batch++)
        CTRF_TRY(step(em, batch, batches, LEARNING, each / (old_words + each * (double)(batch + 1)),
                      error));
    course->rounds = 1;
    return CTRF_OK;
}

static ctrf_status_t prepare(driver *em, size_t count, ctrf_error_t *error) {
    ctrf_fit *fit = em->fit;
    ctrf_topics *topics = em->statistics.topics;
    size_t features = fit->model->vocabulary.features.size;
    size_t words = fit->model->vocabulary.topic_words;
    if (CTRF_MAX(features * count, words) * count > CTRF_MAX_MODEL_CELLS)
        return CTRF_FAIL(
            error, CTRF_ERROR_LIMIT,
            "%zu topics with %zu words and %zu features pass the limit of %d parameters: "
            "use fewer topics or features, or lower max_words",
            count, words, features, CTRF_MAX_MODEL_CELLS);
    CTRF_TRY(ctrf_topics_allocate(topics, count, words, features, error));
    CTRF_TRY(ctrf_model_derive_topics(fit->model, topics, error));
    CTRF_TRY(ctrf_set_rules(&em->statistics, error));
    CTRF_TRY(ctrf_statistics_open(&em->statistics, error));
    CTRF_TRY(ctrf_start_statistics(&em->statistics, em->held_out, error));
    if (fit->base || fit->all_documents > (size_t)2 * ROUND_DOCUMENTS ||
        fit->all_documents * features * count > MOST_CACHED)
        return CTRF_OK;
    em->cache_width = 2 * features * topics->stride;
    CTRF_TRY(CTRF_RESIZE(em->cache, fit->documents * em->cache_width, error));
    return CTRF_ZEROED(em->cached, fit->documents, error);
}

static ctrf_status_t run(driver *em, size_t count, ctrf_course *course, ctrf_error_t *error) {
    ctrf_fit *fit = em->fit;
    const ctrf_settings *settings = fit->settings;
    CTRF_TRY(prepare(em, count, error));
    if (fit->base)
        return updating_round(em, course, error);
    double best = -INFINITY, span = course->to - course->from;
    /* Topics that have set hard are harder to sharpen. */
    double tolerance = settings->tolerance * (ctrf_fit_is_steered(fit) ? 8 : 1);
    bool settled =
        fit->options->start && fit->options->start->training.stop_reason != CTRF_STOP_CHECKPOINT;
    size_t patience = settled || ctrf_fit_is_steered(fit) ? 1 : 2;
    if (settled)
        CTRF_TRY(score_round(em, &best, error));
    course->stop_reason = CTRF_STOP_MAX_ROUNDS;
    for (size_t stalled = 0; course->rounds < settings->max_rounds;) {
        double done = course->from + span * (1 - exp(-0.08 * (double)course->rounds++));
        ctrf_pool_stage(&fit->pool, "learning topics", done, done);
        CTRF_TRY(train_round(em, LEARNING, LEARNING_PACE, error));
        CTRF_TRY(score_round(em, &course->objective, error));
        CTRF_TRY(ctrf_fit_checkpoint(fit, em->statistics.topics, course, error));
        stalled = course->objective > best + tolerance ? 0 : stalled + 1;
        best = fmax(best, course->objective);
        if (stalled == patience) {
            course->stop_reason = CTRF_STOP_CONVERGED;
            break;
        }
    }
    if (!settings->topics)
        CTRF_TRY(ctrf_fit_completion(fit, em->statistics.topics, &course->completion, error));
    CTRF_TRY(closing_round(em, settled ? ROUND_DOCUMENTS : CLOSING_DOCUMENTS, error));
    ctrf_pool_stage(&fit->pool, "sharpening topics", 0, course->to);
    bool judged = fit->all_documents >= CTRF_FEWEST_TO_HOLD_OUT;
    return ctrf_fit_is_steered(fit) && judged ? sharpen(em, course, error) : CTRF_OK;
}

ctrf_status_t ctrf_run_em(ctrf_fit *fit, size_t count, ctrf_topics *topics, ctrf_course *course,
                          ctrf_error_t *error) {
    driver em = {.fit = fit,
                 .statistics = {.fit = fit, .topics = topics},
                 .held_out = fit->held_out,
                 .cursor = fit->held_out,
                 .each = ctrf_documents_per_task(fit->mean_tokens, count)};
    ctrf_status_t status = run(&em, count, course, error);
    ctrf_statistics_free(&em.statistics);
    ctrf_steering_free(&em.steering);
    CTRF_FREE_ALL(em.cache.at, em.cached.at, em.documents.at, em.shares.at, em.objectives.at,
                  em.best.at);
    return status;
}
