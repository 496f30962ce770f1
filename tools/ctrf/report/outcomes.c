#include "report/outcomes.h"

#include "findings/formats.h"
#include "output/json.h"

#include <math.h>

enum {
    MOST_RATINGS = 11, /* a longer scale is cut into at most INTERVALS round intervals */
    INTERVALS = 8,
    BINS = 32 /* of a histogram of predictions */
};

typedef struct {
    double level; /* a rating, the start of an interval, or a class's number */
    float value, prediction;
    size_t row;
} point_t;

typedef struct {
    const reviews_t *reviews;
    LIST(point_t) points;
    bool classes, rated;    /* without ratings, the predictions take their place */
    double step;            /* of the intervals, or 0 */
    double lowest, highest; /* predictions */
} outcomes_t;

static int by_level(const void *one, const void *other) {
    const point_t *a = one, *b = other;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    return (a->prediction > b->prediction) - (a->prediction < b->prediction);
}

static void collect(outcomes_t *outcomes, size_t explained) {
    const reviews_t *reviews = outcomes->reviews;
    for (size_t row = 0; row < reviews->count; row++)
        outcomes->rated |= !isnan(reviews_outcome(reviews, row, explained)[OUTCOME_TRUTH]);
    outcomes->lowest = INFINITY;
    outcomes->highest = -INFINITY;
    for (size_t row = 0; row < reviews->count; row++) {
        const float *outcome = reviews_outcome(reviews, row, explained);
        float prediction = outcome[OUTCOME_PREDICTION];
        float value = outcomes->rated ? outcome[OUTCOME_TRUTH] : prediction;
        outcomes->lowest = fmin(outcomes->lowest, prediction);
        outcomes->highest = fmax(outcomes->highest, prediction);
        if (isfinite(value))
            LIST_PUSH(outcomes->points, (point_t){value, value, prediction, row});
    }
}

/* Leaves the points in the order of their levels, and within one, of their predictions. */
static void find_levels(outcomes_t *outcomes) {
    point_t *points = outcomes->points.items;
    size_t count = outcomes->points.count, distinct = 1;
    if (count == 0)
        return;
    qsort(points, count, sizeof *points, by_level);
    for (size_t i = 1; i < count; i++)
        distinct += points[i].level != points[i - 1].level;
    if (outcomes->classes || distinct <= (outcomes->rated ? MOST_RATINGS : 1))
        return;
    double top = points[count - 1].level, least = (top - points[0].level) / INTERVALS;
    double power = pow(10, floor(log10(least))), slack = 1e-4; /* for a float's rounding */
    double step = outcomes->step = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    for (size_t i = 0; i < count; i++)
        points[i].level =
            step * fmin(floor(points[i].level / step + slack), ceil(top / step - slack) - 1);
    qsort(points, count, sizeof *points, by_level);
}

static void put_real(buffer_t *out, const char *key, double value) {
    put_key(out, key);
    put_number(out, value, EXACT_DIGITS);
}

static void put_scores(buffer_t *out, const outcomes_t *outcomes) {
    double count = (double)outcomes->points.count, sum = 0, error = 0;
    for (size_t i = 0; i < outcomes->points.count; i++) {
        const point_t *point = &outcomes->points.items[i];
        double gap = fabs((double)point->value - point->prediction);
        sum += point->value;
        error += outcomes->classes ? gap > 0 : gap;
    }
    put_real(out, "mean", sum / count);
    put_real(out, "error", outcomes->rated ? error / count : NAN);
}

/* The shares of a level's predictions in each class, or in each bin; and for bins, the quartiles.
 */
static void put_predictions(buffer_t *out, const outcomes_t *outcomes, const point_t *points,
                            size_t count) {
    size_t bins = outcomes->classes ? ctrf_model_output_count(outcomes->reviews->model) : BINS;
    float *shares = allocated(calloc(bins, sizeof *shares));
    double span = outcomes->highest - outcomes->lowest;
    for (size_t i = 0; i < count; i++) {
        double place = outcomes->classes ? points[i].prediction
                       : span > 0        ? (points[i].prediction - outcomes->lowest) / span * BINS
                                         : 0;
        shares[(size_t)fmin(place, (double)bins - 1)]++;
    }
    for (size_t i = 0; i < bins; i++)
        shares[i] /= (float)count;
    put_key(out, "predictions");
    put_floats(out, shares, bins, ESTIMATE_DIGITS);
    free(shares);
    float quartiles[] = {points[count / 4].prediction, points[count / 2].prediction,
                         points[3 * count / 4].prediction};
    put_key(out, "quartiles");
    put_floats(out, quartiles, outcomes->classes ? 0 : COUNT_OF(quartiles), ESTIMATE_DIGITS);
}

static void put_level(buffer_t *out, const outcomes_t *outcomes, const point_t *points,
                      size_t count) {
    size_t topics = ctrf_model_topic_count(outcomes->reviews->model);
    double *shares = allocated(calloc(topics, sizeof *shares)), least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, points[i].value);
        most = fmax(most, points[i].value);
        for (size_t topic = 0; topic < topics; topic++)
            shares[topic] +=
                reviews_shares(outcomes->reviews, points[i].row)[topic] / (double)count;
    }
    put_open(out, '{');
    put_real(out, "level", points[0].level);
    put_real(out, "least", least);
    put_real(out, "most", most);
    put_real(out, "reviews", (double)count);
    put_key(out, "shares");
    put_doubles(out, shares, topics);
    put_predictions(out, outcomes, points, count);
    buffer_char(out, '}');
    free(shares);
}

void put_outcomes(buffer_t *out, const reviews_t *reviews, size_t explained) {
    outcomes_t outcomes = {.reviews = reviews,
                           .classes = ctrf_model_task(reviews->model) == CTRF_TASK_CLASSES};
    collect(&outcomes, explained);
    find_levels(&outcomes);
    put_open(out, '{');
    put_real(out, "rated", outcomes.rated);
    put_real(out, "step", outcomes.step);
    put_real(out, "lowest", outcomes.lowest);
    put_real(out, "highest", outcomes.highest);
    put_scores(out, &outcomes);
    put_key(out, "levels");
    put_open(out, '[');
    const point_t *points = outcomes.points.items;
    for (size_t first = 0, end = 1; end <= outcomes.points.count; end++) {
        if (end == outcomes.points.count || points[end].level != points[first].level) {
            put_level(out, &outcomes, points + first, end - first);
            first = end;
        }
    }
    buffer_text(out, "]}");
    free(outcomes.points.items);
}
