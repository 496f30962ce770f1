#include "fit/topics/contexts.h"

#include "base/random.h"

#include <math.h>

enum { MOST_WORDS = 1024, CONTEXTS = 512, SAMPLE_WORDS = 600000, COMPANY = 3 };
enum { ATTEMPTS = 4, ITERATIONS = 6 };

typedef struct {
    float *centres;
    uint32_t homes[MOST_WORDS];
    float likeness[MOST_WORDS]; /* of each word to its centre */
    double quality;
} attempt;

typedef struct {
    const ctrf_statistics *statistics;
    size_t words, named;
    float *vectors; /* a row of CONTEXTS for each word */
    float weights[MOST_WORDS];
    attempt attempts[ATTEMPTS];
} clustering;

static void count_pair(float *vectors, size_t a, size_t b) {
    if (a < MOST_WORDS && b < CONTEXTS)
        vectors[a * CONTEXTS + b]++;
    if (b < MOST_WORDS && a < CONTEXTS)
        vectors[b * CONTEXTS + a]++;
}

/* Where every neighbour is linked, a topic is a run of words, and company is mostly the words close
 * by. Otherwise it is any word of the document. */
static ctrf_status_t count_company(clustering *c, ctrf_error_t *error) {
    const ctrf_training_set *set = c->statistics->set;
    ctrf_random random = ctrf_random_stream(set->settings->seed, 1 + set->cluster->rank);
    size_t seen = 0;
    for (size_t d = set->held_out; d < set->documents && seen * set->cluster->size < SAMPLE_WORDS;
         d++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(set, d, 0, &record, error));
        const ctrf_site *sites = record.sites;
        size_t count = record.count.sites;
        bool runs = set->settings->links == CTRF_LINKS_NEIGHBOURS &&
                    record.count.sets > record.count.token_sets;
        for (size_t t = 0; t < count; t++) {
            for (size_t back = 1; runs && back <= COMPANY && sites[t - back + 1].link; back++)
                count_pair(c->vectors, sites[t].word, sites[t - back].word);
            for (size_t i = 0; i < (runs ? 1 : COMPANY); i++)
                count_pair(c->vectors, sites[t].word,
                           sites[ctrf_random_below(&random, count)].word);
        }
        seen += count;
    }
    return CTRF_CLUSTER_SUM(set->cluster, c->vectors, c->words * CONTEXTS, error);
}

static void normalise(const ctrf_kernel *kernel, float *vector) {
    float scale = 1 / sqrtf(kernel->dot(vector, vector, CONTEXTS) + 1e-30F);
    for (size_t j = 0; j < CONTEXTS; j++)
        vector[j] *= scale;
}

/* From counts to how far each is from what chance would give, in square roots so that noise is the
 * same size everywhere. */
static void make_vectors(clustering *c) {
    const ctrf_kernel *kernel = c->statistics->topics->kernel;
    _Alignas(CTRF_ALIGNMENT) float company[CONTEXTS] = {0};
    float all = 1e-6F;
    for (size_t word = 0; word < c->words; word++)
        kernel->add_scaled(company, 1, c->vectors + word * CONTEXTS, CONTEXTS);
    for (size_t j = 0; j < CONTEXTS; j++)
        all += company[j];
    for (size_t word = 0; word < c->words; word++) {
        float *vector = c->vectors + word * CONTEXTS, total = 0;
        for (size_t j = 0; j < CONTEXTS; j++)
            total += vector[j];
        for (size_t j = 0; j < CONTEXTS; j++)
            vector[j] = sqrtf(vector[j] + 1) - sqrtf(total * company[j] / all + 1);
        /* Words with company of their own should lead, not those that go with anything. */
        float oddness = kernel->dot(vector, vector, CONTEXTS) / (total + 1);
        c->weights[word] = sqrtf(total) * oddness * oddness * oddness;
        normalise(kernel, vector);
    }
}

/* Moves to a centre the words that are more like it than like their own. */
static void attract(const clustering *c, attempt *a, size_t topic) {
    const ctrf_kernel *kernel = c->statistics->topics->kernel;
    for (size_t word = 0; word < c->words; word++) {
        float likeness =
            kernel->dot(c->vectors + word * CONTEXTS, a->centres + topic * CONTEXTS, CONTEXTS);
        if (likeness > a->likeness[word]) {
            a->likeness[word] = likeness;
            a->homes[word] = (uint32_t)topic;
        }
    }
}

/* A word that no centre is like yet is the likeliest to found the next. */
static size_t pick_founder(const clustering *c, const attempt *a, ctrf_random *random) {
    size_t founder = 0;
    double total = 0;
    for (size_t word = 0; word < c->words; word++) {
        double distance = 1 - fmax(a->likeness[word], 0), square = distance * distance;
        double chance = c->weights[word] * c->weights[word] * square * square * square * square;
        total += chance;
        if (ctrf_random_uniform(random) * total < chance)
            founder = word;
    }
    return founder;
}

static void find_centres(const clustering *c, attempt *a, size_t first, ctrf_random *random) {
    const ctrf_topics *topics = c->statistics->topics;
    for (size_t word = 0; word < c->words; word++)
        a->likeness[word] = -2;
    for (size_t k = 0; k < c->named; k++) {
        memset(a->centres + k * CONTEXTS, 0, CONTEXTS * sizeof(float));
        for (size_t word = 0; word < c->words; word++)
            topics->kernel->add_scaled(a->centres + k * CONTEXTS,
                                       c->weights[word] *
                                           ctrf_memberships_of(&topics->named, word)[k],
                                       c->vectors + word * CONTEXTS, CONTEXTS);
    }
    for (size_t k = 0; k < topics->count; k++) {
        if (k >= first)
            memcpy(a->centres + k * CONTEXTS, c->vectors + pick_founder(c, a, random) * CONTEXTS,
                   CONTEXTS * sizeof(float));
        normalise(topics->kernel, a->centres + k * CONTEXTS);
        attract(c, a, k);
    }
}

static ctrf_status_t attempt_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    clustering *c = context;
    const ctrf_training_set *set = c->statistics->set;
    const ctrf_topics *topics = c->statistics->topics;
    attempt *a = &c->attempts[task];
    ctrf_random random = ctrf_random_stream(set->settings->seed, UINT32_MAX - 1 - task);
    CTRF_TRY(CTRF_NEW(a->centres, topics->count * CONTEXTS, error));
    find_centres(c, a, c->named, &random);
    for (size_t iteration = 0; iteration < ITERATIONS; iteration++) {
        memset(a->centres, 0, topics->count * CONTEXTS * sizeof(float));
        for (size_t word = 0; word < c->words; word++)
            topics->kernel->add_scaled(a->centres + a->homes[word] * CONTEXTS, c->weights[word],
                                       c->vectors + word * CONTEXTS, CONTEXTS);
        find_centres(c, a, topics->count, &random);
        CTRF_TRY(ctrf_pool_check(set->pool, worker, error));
    }
    for (size_t word = 0; word < c->words; word++)
        a->quality += c->weights[word] * a->likeness[word];
    return CTRF_OK;
}

static ctrf_status_t cluster(clustering *c, float *counts, ctrf_error_t *error) {
    CTRF_TRY(CTRF_NEW(c->vectors, c->words * CONTEXTS, error));
    CTRF_TRY(count_company(c, error));
    make_vectors(c);
    CTRF_TRY(ctrf_pool_run(c->statistics->set->pool, ATTEMPTS, attempt_task, c, error));
    const attempt *best = c->attempts;
    for (const attempt *a = c->attempts; a < c->attempts + ATTEMPTS; a++)
        best = a->quality > best->quality ? a : best;
    size_t count = c->statistics->topics->count;
    for (size_t word = 0; word < c->words; word++)
        counts[word * count + best->homes[word]] = (float)count;
    return CTRF_OK;
}

ctrf_status_t ctrf_count_by_context(ctrf_statistics *statistics, size_t named,
                                    ctrf_error_t *error) {
    clustering *c;
    CTRF_TRY(CTRF_NEW(c, 1, error));
    c->statistics = statistics;
    c->named = named;
    c->words = CTRF_MIN(statistics->topics->words, MOST_WORDS);
    ctrf_status_t status = cluster(c, statistics->counts.at, error);
    for (size_t i = 0; i < ATTEMPTS; i++)
        free(c->attempts[i].centres);
    CTRF_FREE_ALL(c->vectors, c);
    return status;
}
