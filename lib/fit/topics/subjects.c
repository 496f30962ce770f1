#include "fit/topics/subjects.h"

#include "fit/topics/vectors.h"

#include <math.h>

/* A word weighs the root of its count, times its topicality to this power. */
static const float TOPICALITY_POWER = 1.5F;
static const float LEAST_TOPICALITY = 1e-4F;
/* Memberships are a softmax at this temperature. A word's company is a far shorter vector than its
 * own, and so the two count about alike. */
static const float TEMPERATURE = 0.06F, OWN_WEIGHT = 0.3F;
/* A word whose company is on no subject goes with anything, and its own vector is not believed,
 * unless it is too rare to tell. This product with a centre, or these few uses, restore it. */
static const float TELLING_COMPANY = 0.2F, FEW_USES = 20;
enum { REFINEMENTS = 3 };

void ctrf_subjects_free(ctrf_subjects *s) {
    CTRF_FREE_ALL(s->contexts.at, s->uses.at, s->rows.at, s->weights.at, s->reduced.at, s->axes.at,
                  s->centres.at);
}

ctrf_status_t ctrf_subjects_place_words(ctrf_subjects *s, unsigned parts, ctrf_error_t *error) {
    const ctrf_points *vectors = &s->company->values;
    const ctrf_kernel *kernel = vectors->kernel;
    size_t words = s->company->words, width = vectors->width;
    CTRF_TRY(CTRF_RESIZE(s->contexts, (words + 1) * width, error));
    CTRF_TRY(CTRF_RESIZE(s->rows, words * width, error));
    CTRF_TRY(CTRF_RESIZE(s->uses, words, error));
    CTRF_TRY(CTRF_RESIZE(s->weights, words, error));
    float *centre = s->contexts.at + words * width;
    ctrf_context_centre(s->company, parts, centre);
    for (size_t word = 0; word < words; word++) {
        const float *own = vectors->rows + word * width;
        float *context = s->contexts.at + word * width, *row = s->rows.at + word * width;
        float count = s->uses.at[word] = ctrf_context_of(s->company, parts, centre, word, context);
        memcpy(row, own, width * sizeof *row);
        kernel->add_scaled(row, -1, centre, width);
        ctrf_normalise_row(kernel, row, width);
        float topicality = fmaxf(kernel->dot(context, row, width), LEAST_TOPICALITY);
        s->weights.at[word] = sqrtf(count) * powf(topicality, TOPICALITY_POWER) *
                              (s->free_parts ? s->free_parts[word] : 1);
        memcpy(row, context, width * sizeof *row);
        ctrf_normalise_row(kernel, row, width);
        kernel->add_scaled(row, 1, own, width);
        ctrf_normalise_row(kernel, row, width);
    }
    return CTRF_OK;
}

ctrf_points ctrf_subjects_points(const ctrf_subjects *s) {
    const ctrf_points *vectors = &s->company->values;
    return (ctrf_points){vectors->kernel, s->weights.size, vectors->width, s->rows.at,
                         s->weights.at};
}

ctrf_status_t ctrf_subjects_reduce(ctrf_subjects *s, const float *axes, size_t dimensions,
                                   ctrf_error_t *error) {
    ctrf_points points = ctrf_subjects_points(s);
    s->reduced_width = ctrf_padded_width(CTRF_MAX(dimensions, 1));
    return ctrf_project(&points, axes, dimensions, s->reduced_width, &s->reduced, error);
}

static ctrf_points reduced_points(const ctrf_subjects *s) {
    ctrf_points points = ctrf_subjects_points(s);
    points.rows = s->reduced.at;
    points.width = s->reduced_width;
    return points;
}

ctrf_status_t ctrf_subjects_whiten(ctrf_subjects *s, size_t count, ctrf_error_t *error) {
    ctrf_points points = reduced_points(s);
    size_t axes = CTRF_MIN(count, CTRF_MOST_SPIKES) - 1;
    CTRF_TRY(CTRF_RESIZE(s->axes, axes * points.width, error));
    CTRF_TRY(ctrf_whitening_axes(&points, s->axes.at, &axes, error));
    s->spikes = axes + 1;
    return CTRF_OK;
}

/* Moves to a centre the words that are more like it than like their own. */
static void attract(const ctrf_points *points, const float *centre, float subject, float *likeness,
                    float *homes) {
    for (size_t word = 0; word < points->count; word++) {
        float here =
            points->kernel->dot(points->rows + word * points->width, centre, points->width);
        if (here > likeness[word]) {
            likeness[word] = here;
            homes[word] = subject;
        }
    }
}

/* Subjects past the spikes are each founded by the weightiest word that is far from the rest, and
 * all then settle by spherical k-means. */
static ctrf_status_t add_centres(ctrf_subjects *s, size_t found, size_t count, float *likeness,
                                 ctrf_pool *pool, size_t worker, ctrf_error_t *error) {
    ctrf_points points = ctrf_subjects_points(s);
    size_t width = points.width;
    float *homes = likeness + points.count;
    for (size_t pass = 0; pass < REFINEMENTS; pass++) {
        for (size_t word = 0; word < points.count; word++)
            likeness[word] = -1;
        for (size_t k = 0; k < count; k++) {
            float *centre = s->centres.at + k * width, most = -1;
            for (size_t word = 0; !pass && k >= found && word < points.count; word++) {
                float claim = points.weights[word] * (1 - likeness[word]) * (1 - likeness[word]);
                if (claim > most)
                    memcpy(centre, points.rows + word * width, width * sizeof *centre);
                most = fmaxf(most, claim);
            }
            attract(&points, centre, (float)k, likeness, homes);
            CTRF_TRY(ctrf_pool_check(pool, worker, error));
        }
        memset(s->centres.at, 0, count * width * sizeof(float));
        for (size_t word = 0; word < points.count; word++)
            points.kernel->add_scaled(s->centres.at + (size_t)homes[word] * width,
                                      points.weights[word], points.rows + word * width, width);
        for (size_t k = 0; k < count; k++)
            ctrf_normalise_row(points.kernel, s->centres.at + k * width, width);
    }
    return CTRF_OK;
}

static ctrf_status_t find(ctrf_subjects *s, size_t count, ctrf_floats *scratch, ctrf_pool *pool,
                          size_t worker, ctrf_error_t *error) {
    ctrf_points points = ctrf_subjects_points(s);
    ctrf_points reduced = reduced_points(s);
    size_t spikes = s->spikes, width = points.width;
    CTRF_TRY(CTRF_ZEROED(s->centres, count * width, error));
    CTRF_TRY(ctrf_find_spikes(&reduced, s->axes.at, spikes, scratch, error));
    for (size_t k = 0; k < spikes; k++) {
        for (size_t word = 0; word < points.count; word++)
            if (scratch->at[word * spikes + k] > 0)
                points.kernel->add_scaled(s->centres.at + k * width,
                                          points.weights[word] * scratch->at[word * spikes + k],
                                          points.rows + word * width, width);
        ctrf_normalise_row(points.kernel, s->centres.at + k * width, width);
    }
    if (spikes == count)
        return CTRF_OK;
    CTRF_TRY(CTRF_ZEROED(*scratch, 2 * points.count, error));
    return add_centres(s, spikes, count, scratch->at, pool, worker, error);
}

ctrf_status_t ctrf_subjects_find(ctrf_subjects *subjects, size_t count, ctrf_pool *pool,
                                 size_t worker, ctrf_error_t *error) {
    ctrf_floats scratch = {0};
    ctrf_status_t status = find(subjects, count, &scratch, pool, worker, error);
    free(scratch.at);
    return status;
}

void ctrf_subject_memberships(float *company, const float *own, float uses, size_t count) {
    float nearest = 0, top = -INFINITY, total = 0;
    for (size_t k = 0; k < count; k++)
        nearest = CTRF_MAX(nearest, company[k]);
    float belief = fminf(nearest / TELLING_COMPANY + FEW_USES / (FEW_USES + uses), 1);
    for (size_t k = 0; k < count; k++) {
        company[k] = (company[k] + OWN_WEIGHT * belief * own[k]) / TEMPERATURE;
        top = CTRF_MAX(top, company[k]);
    }
    for (size_t k = 0; k < count; k++)
        total += company[k] = expf(company[k] - top);
    for (size_t k = 0; k < count; k++)
        company[k] /= total;
}
