#include "fit/topics/teaching.h"

#include <math.h>

enum { WIDEST_LANES = 16, EVALUATIONS = 80 };

/* The prior deviation of the weights on the seeds' memberships; the other weights' is 1. */
static const float MEMBERSHIP_DEVIATION = 2;
/* Log odds start no higher than this, since examples could hardly move a membership near 1. */
static const float MOST_LOG_ODDS = 1;
static const double TOLERANCE = 1e-3;

typedef struct {
    const ctrf_labelled *examples;
    ctrf_pool *pool;
    const ctrf_word_vectors *vectors;
    const ctrf_kernel *kernel;
    const float *log_odds;
    size_t names, stride;

    ctrf_floats inputs;             /* a row for each of the examples' words */
    ctrf_floats weights, slopes;    /* names by stride */
    ctrf_floats memberships, pulls; /* the examples' words by names */
    ctrf_floats evidence, odds;     /* of the example in hand */
    ctrf_floats scales;
    ctrf_doubles x;
    ctrf_lbfgs lbfgs;
    ctrf_error_t cancellation;
} teacher;

/* A word's inputs: its vector, its memberships by the seeds, and 1. */
static void write_inputs(const teacher *t, size_t word, float *row) {
    size_t width = t->vectors->width;
    memset(row, 0, t->stride * sizeof *row);
    memcpy(row, ctrf_word_vector(t->vectors, word), width * sizeof *row);
    for (size_t name = 0; name < t->names; name++)
        row[width + name] = MEMBERSHIP_DEVIATION / (1 + expf(-t->log_odds[word * t->names + name]));
    row[width + t->names] = 1;
}

static float corrected(const teacher *t, size_t word, size_t name, const float *inputs) {
    return CTRF_MIN(t->log_odds[word * t->names + name], MOST_LOG_ODDS) +
           t->kernel->dot(t->weights.at + name * t->stride, inputs, t->stride);
}

/* Returns an example's loss, and adds its derivative in each of its words' memberships to `pulls`.
 */
static double judge_example(teacher *t, size_t example) {
    size_t names = t->names, first = ctrf_labelled_start(t->examples, example),
           end = t->examples->ends.at[example];
    const uint8_t *labels = t->examples->labels.at + example * names;
    float *evidence = memset(t->evidence.at, 0, names * sizeof *evidence), *odds = t->odds.at;
    for (size_t i = first; i < end; i++)
        for (size_t name = 0; name < names; name++)
            evidence[name] += t->memberships.at[t->examples->uses.at[i] * names + name];
    double loss = 0, total = 0, labelled = 0;
    for (size_t name = 0; name < names; name++) {
        total += odds[name] = expf(ctrf_mention_log_odds(evidence[name], end - first));
        labelled += labels[name];
    }
    for (size_t name = 0; name < names; name++) {
        double share = labels[name] ? 1 / labelled : 0, chance = odds[name] / (1.0 + odds[name]);
        double own = odds[name];
        loss += log1p(own) - (labels[name] ? log(own) : 0) - share * log(own / total);
        double slope = chance - labels[name] + (labelled > 0 ? odds[name] / total - share : 0);
        float pull = (float)slope * CTRF_EVIDENCE_POWER / (evidence[name] + CTRF_LEAST_EVIDENCE);
        for (size_t i = first; i < end; i++)
            t->pulls.at[t->examples->uses.at[i] * names + name] += pull;
    }
    return loss;
}

static double evaluate(void *context, const double *x, double *gradient) {
    teacher *t = context;
    size_t names = t->names;
    if (t->cancellation.status || ctrf_pool_report(t->pool, &t->cancellation) != CTRF_OK)
        return NAN;
    for (size_t i = 0; i < t->x.size; i++)
        t->weights.at[i] = (float)x[i];
    for (size_t i = 0; i < t->memberships.size; i++) {
        const float *inputs = t->inputs.at + i / names * t->stride;
        t->memberships.at[i] =
            1 / (1 + expf(-corrected(t, t->examples->words.at[i / names], i % names, inputs)));
        t->pulls.at[i] = 0;
    }
    double loss = 0;
    for (size_t example = 0; example < t->examples->ends.size; example++)
        loss += judge_example(t, example);
    memset(t->slopes.at, 0, t->slopes.size * sizeof *t->slopes.at);
    for (size_t i = 0; i < t->memberships.size; i++) {
        float *slopes = t->slopes.at + i % names * t->stride, membership = t->memberships.at[i];
        float pull = t->pulls.at[i] * membership * (1 - membership);
        t->kernel->add_scaled(slopes, pull, t->inputs.at + i / names * t->stride, t->stride);
    }
    for (size_t i = 0; i < t->x.size; i++) {
        loss += x[i] * x[i] / 2;
        gradient[i] = x[i] + t->slopes.at[i];
    }
    return loss;
}

static ctrf_status_t solve(teacher *t, ctrf_error_t *error) {
    size_t size = t->names * t->stride;
    CTRF_TRY(CTRF_ZEROED(t->x, size, error));
    CTRF_TRY(CTRF_RESIZE(t->weights, size, error));
    CTRF_TRY(CTRF_RESIZE(t->slopes, size, error));
    CTRF_TRY(CTRF_RESIZE(t->scales, size, error));
    CTRF_TRY(CTRF_RESIZE(t->memberships, t->examples->words.size * t->names, error));
    CTRF_TRY(CTRF_RESIZE(t->pulls, t->examples->words.size * t->names, error));
    CTRF_TRY(CTRF_RESIZE(t->evidence, t->names, error));
    CTRF_TRY(CTRF_RESIZE(t->odds, t->names, error));
    CTRF_TRY(CTRF_RESIZE(t->inputs, CTRF_MAX(t->examples->words.size, 1) * t->stride, error));
    for (size_t i = 0; i < t->examples->words.size; i++)
        write_inputs(t, t->examples->words.at[i], t->inputs.at + i * t->stride);
    /* Every example bends a bias, and its unit vectors spread as much over all the other weights.
     */
    float bend = (float)t->examples->ends.size / (float)t->names;
    for (size_t i = 0; i < size; i++)
        t->scales.at[i] = 1 / (1 + (i % t->stride == t->vectors->width + t->names
                                        ? bend
                                        : bend / (float)t->vectors->width));
    ctrf_minimisation problem = {.kernel = t->kernel,
                                 .size = size,
                                 .function = evaluate,
                                 .context = t,
                                 .scale = t->scales.at,
                                 .evaluations = EVALUATIONS,
                                 .tolerance = TOLERANCE};
    double loss;
    ctrf_status_t status = ctrf_minimise(&t->lbfgs, &problem, t->x.at, &loss, error);
    return t->cancellation.status
               ? CTRF_FAIL(error, t->cancellation.status, "%s", t->cancellation.message)
               : status;
}

static void correct_all(teacher *t, float *log_odds) {
    for (size_t word = 0; word < t->vectors->words; word++) {
        write_inputs(t, word, t->inputs.at);
        /* A name that no example has was not labelled, so the examples say nothing of it. */
        for (size_t name = 0; name < t->names; name++)
            if (t->examples->counts.at[name])
                log_odds[word * t->names + name] = corrected(t, word, name, t->inputs.at);
    }
}

ctrf_status_t ctrf_teach(const ctrf_labelled *examples, const ctrf_word_vectors *vectors,
                         ctrf_pool *pool, float *log_odds, ctrf_error_t *error) {
    teacher t = {.examples = examples,
                 .pool = pool,
                 .vectors = vectors,
                 .kernel = ctrf_best_kernel(),
                 .log_odds = log_odds,
                 .names = examples->names,
                 .stride = vectors->width + (examples->names / WIDEST_LANES + 1) * WIDEST_LANES};
    ctrf_status_t status = solve(&t, error);
    if (status == CTRF_OK)
        correct_all(&t, log_odds);
    ctrf_lbfgs_free(&t.lbfgs);
    CTRF_FREE_ALL(t.inputs.at, t.weights.at, t.slopes.at, t.memberships.at, t.pulls.at,
                  t.evidence.at, t.odds.at, t.scales.at, t.x.at);
    return status;
}
