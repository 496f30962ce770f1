#include "fit/topics/naming.h"

#include "fit/topics/memberships.h"
#include "fit/topics/teaching.h"
#include "model/warning.h"

#include <math.h>

/* Softer topics lose their sentences to free ones; sharper ones turn on their weakest words. */
static const float SHARPNESS = 18;

/* A seed's own topic gets at least these log odds, and every other this much less than that. */
static const float LEAST_SEED_LOG_ODDS = 3, LEAST_SEED_LEAD = 3;

/* A topic that has examples and no seed but its name takes this many of their words as seeds. The
 * name stays a seed if it has this cosine to them: it may be a code, or a word in another sense. */
enum { EXAMPLE_SEEDS = 4 };
static const float LEAST_NAME_COSINE = 0.25F;

/* The warning lists unknown seeds, each up to these letters, until it has these bytes of them. */
enum { MOST_SHOWN_LETTERS = 30, MOST_LISTED_BYTES = 180 };

static size_t word_of_seed(const ctrf_seeds *seeds, size_t seed,
                           const ctrf_vocabulary *vocabulary) {
    return ctrf_strings_translate(&seeds->words, seed, &vocabulary->words);
}

static ctrf_status_t count_words(const ctrf_training_set *set, double *counts, size_t words,
                                 ctrf_error_t *error) {
    for (size_t document = 0; document < set->documents; document++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(set, document, 0, &record, error));
        for (size_t t = 0; t < record.count.sites; t++)
            counts[CTRF_MIN((size_t)record.sites[t].word, words)]++;
        CTRF_TRY(ctrf_pool_report(set->pool, error));
    }
    return CTRF_CLUSTER_SUM(set->cluster, counts, words, error);
}

ctrf_status_t ctrf_count_seeds(const ctrf_training_set *set, const ctrf_seeds *seeds,
                               ctrf_vocabulary *vocabulary, ctrf_ids *uses, ctrf_error_t *error) {
    /* The seeds are the first words. */
    size_t words = CTRF_MIN(seeds->topics.size, vocabulary->topic_words);
    double *counts;
    CTRF_TRY(CTRF_ZEROED(*uses, seeds->topics.size, error));
    CTRF_TRY(CTRF_NEW(counts, words + 1, error));
    ctrf_status_t status = count_words(set, counts, words, error);
    for (size_t seed = 0; seed < uses->size; seed++) {
        size_t word = word_of_seed(seeds, seed, vocabulary);
        uses->at[seed] = word < words ? (uint32_t)fmin(counts[word], UINT32_MAX) : 0;
    }
    for (size_t i = 0; i < seeds->phrase_seeds.size; i++) {
        uint32_t seed = seeds->phrase_seeds.at[i];
        if (uses->at[seed])
            vocabulary->frequencies.at[word_of_seed(seeds, seed, vocabulary)] +=
                (float)uses->at[seed];
    }
    free(counts);
    return status;
}

typedef struct {
    const ctrf_training_set *set;
    const ctrf_naming *naming;
    size_t words, names;
    ctrf_anchors anchors;
    ctrf_labelled examples;
    ctrf_best keywords;
    ctrf_floats row, centre;
    ctrf_flags in_use;   /* for each seed */
    ctrf_flags grounded; /* for each name: whether anything is known of it */
    ctrf_bytes unknown;
    ctrf_doubles overlaps;
} namer;

static void add_vector(const namer *n, size_t word, float *sum) {
    const ctrf_word_vectors *vectors = n->naming->vectors;
    if (word < vectors->words)
        ctrf_best_kernel()->add_scaled(sum, 1, ctrf_word_vector(vectors, word), vectors->width);
}

/* A phrase is often rare, so its words count for as much as it does itself. */
static void add_parts(const namer *n, const char *phrase, float *sum) {
    for (size_t length; *phrase; phrase += length + (phrase[length] != '\0')) {
        length = strcspn(phrase, " ");
        add_vector(n, ctrf_strings_find(&n->set->vocabulary->words, phrase, length), sum);
    }
    ctrf_normalise_row(ctrf_best_kernel(), sum, n->naming->vectors->width);
}

/* Adds the examples' keywords for a name, and says whether the name itself, in `row`, agrees. */
static ctrf_status_t anchor_keywords(namer *n, uint32_t name, uint8_t *agrees,
                                     ctrf_error_t *error) {
    const ctrf_word_vectors *vectors = n->naming->vectors;
    const ctrf_kernel *kernel = ctrf_best_kernel();
    n->keywords = (ctrf_best){.most = EXAMPLE_SEEDS, .list = n->keywords.list};
    n->keywords.list.size = 0;
    CTRF_TRY(ctrf_labelled_keywords(&n->examples, name, &n->keywords, error));
    ctrf_best_sort(&n->keywords);
    CTRF_TRY(CTRF_ZEROED(n->centre, vectors->width, error));
    for (size_t i = 0; i < n->keywords.list.size; i++) {
        size_t word = n->examples.words.at[n->keywords.list.at[i].item];
        add_vector(n, word, n->centre.at);
        CTRF_TRY(ctrf_anchors_add(&n->anchors, (ctrf_anchor){name, 1},
                                  ctrf_word_vector(vectors, word), vectors->width, error));
    }
    float length = ctrf_normalise_row(kernel, n->centre.at, vectors->width);
    *agrees =
        length == 0 || kernel->dot(n->centre.at, n->row.at, vectors->width) >= LEAST_NAME_COSINE;
    return CTRF_OK;
}

static bool is_named_by_examples(const namer *n, size_t name) {
    return n->naming->seeds->alone.at[name] && n->examples.counts.at[name];
}

static ctrf_status_t anchor_seeds(namer *n, ctrf_error_t *error) {
    const ctrf_seeds *seeds = n->naming->seeds;
    size_t width = n->naming->vectors->width;
    CTRF_TRY(CTRF_ZEROED(n->grounded, n->names, error));
    CTRF_TRY(CTRF_RESIZE(n->in_use, seeds->topics.size, error));
    for (size_t seed = 0, phrase = 0; seed < seeds->topics.size; seed++) {
        uint32_t name = seeds->topics.at[seed];
        CTRF_TRY(CTRF_ZEROED(n->row, width, error));
        if (phrase < seeds->phrase_seeds.size && seeds->phrase_seeds.at[phrase] == seed)
            add_parts(n, ctrf_strings_get(&seeds->phrases, phrase++, NULL), n->row.at);
        add_vector(n, word_of_seed(seeds, seed, n->set->vocabulary), n->row.at);
        bool has_vector = ctrf_normalise_row(ctrf_best_kernel(), n->row.at, width) > 0;
        n->in_use.at[seed] = has_vector || n->naming->uses->at[seed];
        n->grounded.at[name] |= n->in_use.at[seed];
        if (is_named_by_examples(n, name))
            CTRF_TRY(anchor_keywords(n, name, &n->in_use.at[seed], error));
        if (n->in_use.at[seed])
            CTRF_TRY(
                ctrf_anchors_add(&n->anchors, (ctrf_anchor){name, 1}, n->row.at, width, error));
    }
    return CTRF_OK;
}

static ctrf_status_t warn_of_unknown_seeds(namer *n, ctrf_bytes *warning, ctrf_error_t *error) {
    const ctrf_seeds *seeds = n->naming->seeds;
    size_t count = 0, listed = 0;
    for (size_t seed = 0; seed < seeds->topics.size; seed++) {
        bool unknown =
            !n->naming->uses->at[seed] && !is_named_by_examples(n, seeds->topics.at[seed]);
        count += unknown;
        if (!unknown || n->unknown.size > MOST_LISTED_BYTES)
            continue;
        size_t length;
        const char *word = ctrf_strings_get(&seeds->words, seed, &length);
        if (listed++)
            CTRF_TRY(CTRF_APPEND(n->unknown, "', '", 4, error));
        CTRF_TRY(CTRF_APPEND(n->unknown, word, ctrf_prefix_length(word, length, MOST_SHOWN_LETTERS),
                             error));
    }
    if (!count)
        return CTRF_OK;
    CTRF_TRY(CTRF_PUSH(n->unknown, '\0', error));
    return ctrf_warn(warning, error, "%zu of the seeds never occur%s in the documents: '%s'%s.",
                     count, count == 1 ? "s" : "", n->unknown.at,
                     count > listed ? " and more" : "");
}

static ctrf_status_t check_seeds(namer *n, ctrf_bytes *warning, ctrf_error_t *error) {
    const ctrf_strings *names = &n->naming->seeds->names;
    for (size_t name = 0; name < n->names; name++)
        if (!n->grounded.at[name] && !n->examples.counts.at[name])
            return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                             "seed_words: no word of topic '%.100s' occurs in the documents",
                             ctrf_strings_get(names, name, NULL));
    return warn_of_unknown_seeds(n, warning, error);
}

static void favour_seeds(const namer *n, float *log_odds) {
    const ctrf_seeds *seeds = n->naming->seeds;
    for (size_t seed = 0; seed < seeds->topics.size; seed++) {
        size_t word = word_of_seed(seeds, seed, n->set->vocabulary), own = seeds->topics.at[seed];
        if (word >= n->words || !n->in_use.at[seed])
            continue;
        float *row = log_odds + word * n->names, least = CTRF_MAX(row[own], LEAST_SEED_LOG_ODDS);
        for (size_t name = 0; name < n->names; name++)
            row[name] = name == own ? least : CTRF_MIN(row[name], least - LEAST_SEED_LEAD);
    }
}

static void inherit_memberships(const namer *n, ctrf_named_topics *named) {
    const ctrf_model_t *start = n->naming->start;
    for (size_t word = 0; word < n->words; word++) {
        size_t known =
            ctrf_strings_translate(&n->set->vocabulary->words, word, &start->vocabulary.words);
        if (known < start->topics.words)
            memcpy(named->memberships.at + word * n->names,
                   ctrf_memberships_of(&start->topics.named, known), n->names * sizeof(float));
    }
}

static ctrf_status_t find_memberships(namer *n, ctrf_named_topics *named, ctrf_bytes *warning,
                                      ctrf_error_t *error) {
    const ctrf_naming *naming = n->naming;
    const ctrf_training_set *set = n->set;
    CTRF_TRY(ctrf_labelled_read(&n->examples, set, naming->examples, &naming->seeds->names,
                                naming->vectors->words, warning, error));
    CTRF_TRY(anchor_seeds(n, error));
    if (!naming->inherits)
        CTRF_TRY(check_seeds(n, warning, error));
    CTRF_TRY(CTRF_RESIZE(named->memberships, n->words * n->names, error));
    float *values = named->memberships.at;
    for (size_t i = 0; i < named->memberships.size; i++)
        values[i] = CTRF_LOWEST_LOG_ODDS;
    CTRF_TRY(ctrf_membership_log_odds(&n->anchors, naming->vectors, naming->sample, set->vocabulary,
                                      set->pool, values, error));
    favour_seeds(n, values);
    if (naming->examples->ends.size)
        CTRF_TRY(ctrf_teach(&n->examples, naming->vectors, set->pool, values, error));
    ctrf_log_odds_to_memberships(values, named->memberships.size);
    if (naming->inherits)
        inherit_memberships(n, named);
    return CTRF_OK;
}

/* For each name and starting topic: the mean membership of the topic's words. */
static ctrf_status_t measure_overlaps(namer *n, const ctrf_named_topics *named,
                                      ctrf_error_t *error) {
    const ctrf_model_t *start = n->naming->start;
    size_t count = start->topics.count;
    CTRF_TRY(CTRF_ZEROED(n->overlaps, n->names * count, error));
    for (size_t word = 0; word < n->words; word++) {
        size_t known =
            ctrf_strings_translate(&n->set->vocabulary->words, word, &start->vocabulary.words);
        for (size_t name = 0; known < start->topics.words && name < n->names; name++)
            for (size_t k = 0; k < count; k++)
                n->overlaps.at[name * count + k] +=
                    named->memberships.at[word * n->names + name] *
                    start->topics.probabilities.at[known * count + k];
        CTRF_TRY(ctrf_pool_report(n->set->pool, error));
    }
    return CTRF_OK;
}

/* A name that the starting model has keeps its topic. The others are placed best match first. */
static ctrf_status_t match_start(namer *n, ctrf_named_topics *named, ctrf_error_t *error) {
    const ctrf_model_t *start = n->naming->start;
    size_t count = start->topics.count;
    CTRF_TRY(measure_overlaps(n, named, error));
    double *overlaps = n->overlaps.at;
    for (size_t k = 0; k < count; k++) {
        uint32_t old = ctrf_model_seed_name(start, k);
        size_t name = old == CTRF_NONE ? old
                                       : ctrf_strings_translate(&start->seeds.names, old,
                                                                &n->naming->seeds->names);
        if (name != CTRF_NONE)
            overlaps[name * count + k] = INFINITY;
    }
    for (size_t placed = 0; placed < n->names && placed < count; placed++) {
        size_t best = 0;
        for (size_t i = 1; i < n->overlaps.size; i++)
            best = overlaps[i] > overlaps[best] ? i : best;
        size_t name = best / count, topic = best % count;
        named->topics.at[name] = (uint32_t)topic;
        for (size_t k = 0; k < count; k++)
            overlaps[name * count + k] = -1;
        for (size_t other = 0; other < n->names; other++)
            overlaps[other * count + topic] = -1;
    }
    return CTRF_OK;
}

static ctrf_status_t name_topics(namer *n, ctrf_named_topics *named, ctrf_bytes *warning,
                                 ctrf_error_t *error) {
    if (n->words * n->names > CTRF_MAX_MODEL_CELLS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT,
                         "%zu named topics with %zu words pass the limit of %d parameters: lower "
                         "max_words",
                         n->names, n->words, CTRF_MAX_MODEL_CELLS);
    named->sharpness = n->naming->inherits ? n->naming->start->topics.named.sharpness : SHARPNESS;
    for (uint32_t name = 0; name < n->names; name++)
        CTRF_TRY(CTRF_PUSH(named->topics, name, error));
    CTRF_TRY(find_memberships(n, named, warning, error));
    return n->naming->start ? match_start(n, named, error) : CTRF_OK;
}

ctrf_status_t ctrf_name_topics(const ctrf_training_set *set, const ctrf_naming *naming,
                               ctrf_named_topics *named, ctrf_bytes *warning, ctrf_error_t *error) {
    size_t names = ctrf_strings_size(&naming->seeds->names);
    namer n = {.set = set,
               .naming = naming,
               .words = set->vocabulary->topic_words,
               .names = names,
               .anchors.names = names};
    ctrf_status_t status = name_topics(&n, named, warning, error);
    ctrf_anchors_free(&n.anchors);
    ctrf_labelled_free(&n.examples);
    CTRF_FREE_ALL(n.keywords.list.at, n.centre.at, n.in_use.at, n.row.at, n.grounded.at,
                  n.unknown.at, n.overlaps.at);
    return status;
}
