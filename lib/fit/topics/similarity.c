#include "fit/topics/similarity.h"

#include "base/best.h"
#include "fit/topics/svd.h"
#include "math/dense.h"

#include <math.h>

enum { NEAR_WORDS = 8, WORDS_PER_TASK = 128 };
/* Sentences for the covariance, and how many go to OpenBLAS at once. */
enum { COVARIANCE_SENTENCES = 16384, BLOCK = 256 };

/* A word between two names, as "staff" is between "service" and "reception", may anchor both, or
 * chance in the sample would decide which of them got its neighbours. */
static const float LEAST_SHARE_OF_BEST = 0.75F;
/* A near word's weight is this power of its cosine to the seeds. */
static const float NEAR_POWER = 0.25F;
/* For the broad cosine the outside part counts double: the corpus puts "food" beside "service" and
 * "price", which reviews name in one breath, and not beside the dishes. */
static const float OUTSIDE_WEIGHT = 2;
/* In a sentence's vector, a word above this share of the corpus is damped by the root of the
 * excess.
 */
static const double COMMON_SHARE = 1e-3;

void ctrf_anchors_free(ctrf_anchors *anchors) {
    CTRF_FREE_ALL(anchors->list.at, anchors->rows.at);
}

ctrf_status_t ctrf_anchors_add(ctrf_anchors *anchors, ctrf_anchor anchor, const float *row,
                               size_t width, ctrf_error_t *error) {
    CTRF_TRY(CTRF_PUSH(anchors->list, anchor, error));
    return CTRF_APPEND(anchors->rows, row, width, error);
}

typedef struct {
    ctrf_floats centres;
    CTRF_VECTOR(ctrf_best) nearest;
} widener;

static ctrf_status_t widen(widener *w, ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                           ctrf_error_t *error) {
    const ctrf_kernel *kernel = ctrf_best_kernel();
    size_t width = vectors->width, names = anchors->names;
    CTRF_TRY(CTRF_ZEROED(w->centres, names * width, error));
    CTRF_TRY(CTRF_ZEROED(w->nearest, names, error));
    for (size_t i = 0; i < anchors->list.size; i++)
        kernel->add_scaled(w->centres.at + anchors->list.at[i].name * width, 1,
                           anchors->rows.at + i * width, width);
    for (size_t name = 0; name < names; name++) {
        ctrf_normalise_row(kernel, w->centres.at + name * width, width);
        w->nearest.at[name].most = NEAR_WORDS;
    }
    for (size_t word = 0; word < ctrf_frequent_words(vectors); word++) {
        float cosines[CTRF_MAX_TOPICS], best = 0;
        for (size_t name = 0; name < names; name++) {
            cosines[name] =
                kernel->dot(ctrf_word_vector(vectors, word), w->centres.at + name * width, width);
            best = CTRF_MAX(best, cosines[name]);
        }
        for (size_t name = 0; name < names; name++)
            if (cosines[name] > LEAST_SHARE_OF_BEST * best)
                CTRF_TRY(ctrf_best_offer(&w->nearest.at[name], cosines[name], word, error));
    }
    for (uint32_t name = 0; name < names; name++) {
        ctrf_best *nearest = &w->nearest.at[name];
        ctrf_best_sort(nearest);
        for (size_t i = 0; i < nearest->list.size; i++) {
            ctrf_scored near = nearest->list.at[i];
            CTRF_TRY(ctrf_anchors_add(anchors,
                                      (ctrf_anchor){name, powf((float)near.score, NEAR_POWER)},
                                      ctrf_word_vector(vectors, near.item), width, error));
        }
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_anchors_widen(ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                 ctrf_error_t *error) {
    widener w = {0};
    ctrf_status_t status = widen(&w, anchors, vectors, error);
    for (size_t name = 0; name < w.nearest.size; name++)
        free(w.nearest.at[name].list.at);
    CTRF_FREE_ALL(w.centres.at, w.nearest.at);
    return status;
}

typedef struct {
    const ctrf_anchors *anchors;
    const ctrf_word_vectors *vectors;
    const ctrf_kernel *kernel;
    float *cosines;

    /* For the broad cosine. */
    ctrf_doubles block, sums;
    ctrf_floats dampings, mean, covariance, centres;
    ctrf_floats images; /* a row for each worker */
    ctrf_ids in_order;
} measurer;

static ctrf_status_t nearest_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker, (void)error;
    const measurer *m = context;
    const ctrf_anchors *anchors = m->anchors;
    size_t width = m->vectors->width, end = ctrf_task_end(task, m->vectors->words, WORDS_PER_TASK);
    for (size_t word = task * WORDS_PER_TASK; word < end; word++) {
        float *cosines = m->cosines + word * anchors->names;
        memset(cosines, 0, anchors->names * sizeof *cosines);
        for (size_t i = 0; i < anchors->list.size; i++) {
            ctrf_anchor anchor = anchors->list.at[i];
            float cosine = anchor.weight * m->kernel->dot(ctrf_word_vector(m->vectors, word),
                                                          anchors->rows.at + i * width, width);
            cosines[anchor.name] = CTRF_MAX(cosines[anchor.name], cosine);
        }
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_nearest_cosines(const ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                   ctrf_pool *pool, float *cosines, ctrf_error_t *error) {
    measurer m = {.anchors = anchors, .vectors = vectors, .kernel = ctrf_best_kernel()};
    m.cosines = cosines;
    return ctrf_pool_run(pool, ctrf_task_count(vectors->words, WORDS_PER_TASK), nearest_task, &m,
                         error);
}

/* Sets each word's damping, and the mean of the damped vectors over the corpus. */
static void find_mean(measurer *m, const ctrf_vocabulary *vocabulary) {
    double total = ctrf_vocabulary_total(vocabulary);
    for (size_t word = 0; word < m->vectors->words; word++) {
        double share = vocabulary->frequencies.at[word] / total;
        m->dampings.at[word] = (float)sqrt(fmin(1, COMMON_SHARE / share));
        m->kernel->add_scaled(m->mean.at, (float)share * m->dampings.at[word],
                              ctrf_word_vector(m->vectors, word), m->vectors->width);
    }
}

/* Writes the vector of the sentence at `words`, and returns the next sentence. */
static const uint32_t *add_up_sentence(const measurer *m, const uint32_t *words, double *row) {
    size_t width = m->vectors->width;
    float *sum = memset(m->images.at, 0, width * sizeof *sum), length = 0;
    for (; *words != CTRF_NONE; words++) {
        if (*words >= m->vectors->words)
            continue;
        m->kernel->add_scaled(sum, m->dampings.at[*words], ctrf_word_vector(m->vectors, *words),
                              width);
        length++;
    }
    for (size_t j = 0; j < width; j++)
        row[j] = sum[j] - length * m->mean.at[j];
    return words + 1;
}

static ctrf_status_t find_covariance(measurer *m, const ctrf_ids *sample, ctrf_pool *pool,
                                     ctrf_error_t *error) {
    size_t width = m->vectors->width, sentences = 0;
    const uint32_t *next = sample->at, *end = sample->size ? next + sample->size : next;
    while (next != end && sentences < COVARIANCE_SENTENCES) {
        size_t rows = 0;
        while (next != end && rows < BLOCK)
            next = add_up_sentence(m, next, m->block.at + rows++ * width);
        ctrf_add_outer_products(m->sums.at, m->block.at, rows, width);
        sentences += rows;
        CTRF_TRY(ctrf_pool_report(pool, error));
    }
    /* The weight counts twice on each side: once in the sentences, and once in the word. */
    float squares[] = {1, OUTSIDE_WEIGHT * OUTSIDE_WEIGHT};
    for (size_t i = 0; i < width; i++)
        for (size_t j = 0; j <= i; j++)
            m->covariance.at[i * width + j] = m->covariance.at[j * width + i] =
                (float)(m->sums.at[i * width + j] / (double)(sentences + 1)) *
                squares[i >= CTRF_SVD_RANK] * squares[j >= CTRF_SVD_RANK];
    return CTRF_OK;
}

/* Writes the covariance times `row`, and returns one over the row's length under it, or 0. */
static float transform(const measurer *m, const float *row, float *image) {
    size_t width = m->vectors->width;
    memset(image, 0, width * sizeof *image);
    m->kernel->mix_rows(image, m->covariance.at, m->in_order.at, row, width, width);
    float square = m->kernel->dot(image, row, width);
    return square > 0 ? 1 / sqrtf(square) : 0;
}

static void find_centres(measurer *m) {
    const ctrf_anchors *anchors = m->anchors;
    size_t width = m->vectors->width;
    for (size_t i = 0; i < anchors->list.size; i++) {
        const float *row = anchors->rows.at + i * width;
        m->kernel->add_scaled(m->centres.at + anchors->list.at[i].name * width,
                              transform(m, row, m->images.at), row, width);
    }
    for (size_t name = 0; name < anchors->names; name++) {
        float *centre = m->centres.at + name * width, scale = transform(m, centre, m->images.at);
        for (size_t j = 0; j < width; j++)
            centre[j] *= scale;
    }
}

static ctrf_status_t broad_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)error;
    const measurer *m = context;
    size_t width = m->vectors->width, names = m->anchors->names;
    size_t end = ctrf_task_end(task, m->vectors->words, WORDS_PER_TASK);
    float *image = m->images.at + worker * width;
    for (size_t word = task * WORDS_PER_TASK; word < end; word++) {
        float scale = transform(m, ctrf_word_vector(m->vectors, word), image);
        for (size_t name = 0; name < names; name++) {
            float cosine = scale * m->kernel->dot(image, m->centres.at + name * width, width);
            m->cosines[word * names + name] = CTRF_CLAMP(cosine, -1, 1);
        }
    }
    return CTRF_OK;
}

static ctrf_status_t measure_broadly(measurer *m, const ctrf_sentence_sample *sample,
                                     const ctrf_vocabulary *vocabulary, ctrf_pool *pool,
                                     ctrf_error_t *error) {
    size_t width = m->vectors->width, words = m->vectors->words;
    CTRF_TRY(CTRF_RESIZE(m->block, BLOCK * width, error));
    CTRF_TRY(CTRF_ZEROED(m->sums, width * width, error));
    CTRF_TRY(CTRF_RESIZE(m->covariance, width * width, error));
    CTRF_TRY(CTRF_RESIZE(m->dampings, words, error));
    CTRF_TRY(CTRF_ZEROED(m->mean, width, error));
    CTRF_TRY(CTRF_ZEROED(m->centres, m->anchors->names * width, error));
    CTRF_TRY(CTRF_RESIZE(m->images, pool->size * width, error));
    CTRF_TRY(CTRF_RESIZE(m->in_order, width, error));
    for (uint32_t j = 0; j < width; j++)
        m->in_order.at[j] = j;
    find_mean(m, vocabulary);
    CTRF_TRY(find_covariance(m, &sample->words, pool, error));
    find_centres(m);
    return ctrf_pool_run(pool, ctrf_task_count(words, WORDS_PER_TASK), broad_task, m, error);
}

ctrf_status_t ctrf_broad_cosines(const ctrf_anchors *anchors, const ctrf_word_vectors *vectors,
                                 const ctrf_sentence_sample *sample,
                                 const ctrf_vocabulary *vocabulary, ctrf_pool *pool, float *cosines,
                                 ctrf_error_t *error) {
    measurer m = {.anchors = anchors, .vectors = vectors, .kernel = ctrf_best_kernel()};
    m.cosines = cosines;
    ctrf_status_t status = measure_broadly(&m, sample, vocabulary, pool, error);
    CTRF_FREE_ALL(m.block.at, m.sums.at, m.dampings.at, m.mean.at, m.covariance.at, m.centres.at,
                  m.images.at, m.in_order.at);
    return status;
}
