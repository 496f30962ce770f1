#include "fit/data/copies.h"

#include "base/index.h"

/* Near copies agree in at least this many MinHash bins. */
enum { LEAST_AGREEMENT = 4 };
/* A run of letters is boilerplate or everyday language, and its bin does not count, if it stands in
 * more than this many texts and one in a thousand; in a small corpus, in more than one in eight. */
enum { MOST_HOLDERS = 32, HOLDERS_ONE_IN = 1000, FEWEST_HOLDERS = 4, FEW_HOLDERS_ONE_IN = 8 };
/* Among fewer distinct documents, equal counts are no sign of a repeated file. */
enum { FEWEST_TO_REPEAT = 20 };
enum { COMMON = CTRF_NONE - 1, TEXTS_PER_TASK = 4096 };

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_index index;
    ctrf_ids firsts, counts; /* for each key of the index */
} counter;

typedef struct {
    ctrf_fingerprint *prints;
    size_t count;
    counter *counters;  /* one for each worker */
    ctrf_ids texts;     /* the first document with each distinctive text */
    ctrf_ids holders;   /* for each bin and text, the first document with its minimum */
    ctrf_ids originals; /* for each document, an earlier one of its group, or itself */
} finder;

void ctrf_copies_free(ctrf_copies *copies) {
    CTRF_FREE_ALL(copies->is_copy.at, copies->disputed.at, copies->groups.at);
}

static ctrf_status_t reset(counter *c, size_t most, ctrf_error_t *error) {
    CTRF_TRY(ctrf_index_reset(&c->index, most, error));
    CTRF_TRY(CTRF_RESIZE(c->firsts, most, error));
    return CTRF_ZEROED(c->counts, most, error);
}

/* Counts a document's key, and returns the key's number. */
static uint32_t count_key(counter *c, uint64_t key, uint32_t document) {
    uint32_t number = ctrf_index_number(&c->index, key);
    if (c->counts.at[number]++ == 0)
        c->firsts.at[number] = document;
    return number;
}

static ctrf_status_t match_equal_texts(finder *f, ctrf_error_t *error) {
    counter *c = f->counters;
    CTRF_TRY(reset(c, f->count, error));
    CTRF_TRY(CTRF_RESIZE(f->originals, f->count, error));
    for (uint32_t d = 0; d < f->count; d++) {
        const ctrf_fingerprint *print = &f->prints[d];
        bool counts = print->distinctive && !print->weightless;
        f->originals.at[d] = counts ? c->firsts.at[count_key(c, print->text, d)] : d;
    }
    return CTRF_APPEND(f->texts, c->firsts.at, c->index.keys.size, error);
}

/* Finds the holders of one bin, and replaces its common minima by COMMON. */
static ctrf_status_t bin_task(void *context, size_t bin, size_t worker, ctrf_error_t *error) {
    const finder *f = context;
    counter *c = &f->counters[worker];
    size_t texts = f->texts.size;
    size_t most = CTRF_CLAMP(texts / FEW_HOLDERS_ONE_IN, FEWEST_HOLDERS, MOST_HOLDERS) +
                  texts / HOLDERS_ONE_IN;
    uint32_t *holders = f->holders.at + bin * texts;
    CTRF_TRY(reset(c, texts, error));
    for (size_t t = 0; t < texts; t++)
        holders[t] = count_key(c, f->prints[f->texts.at[t]].minima[bin], f->texts.at[t]);
    for (size_t t = 0; t < texts; t++) {
        bool empty = c->index.keys.at[holders[t]] == CTRF_NONE;
        bool common = !empty && c->counts.at[holders[t]] > most;
        if (common)
            f->prints[f->texts.at[t]].minima[bin] = COMMON;
        holders[t] = empty || common ? CTRF_NONE : c->firsts.at[holders[t]];
    }
    return CTRF_OK;
}

/* Whether two thirds of two texts' runs are shared, or one text lies within the other and makes up
 * two fifths of it. Where their minima differ, the lower is a run that the other text lacks. */
static bool are_near(const uint32_t *one, const uint32_t *other) {
    uint32_t shared = 0, ones = 0, others = 0;
    for (size_t bin = 0; bin < CTRF_MINHASH_BINS; bin++) {
        bool counts = one[bin] != COMMON && other[bin] != COMMON;
        shared += one[bin] == other[bin] && one[bin] < COMMON;
        ones += counts && one[bin] < other[bin];
        others += counts && other[bin] < one[bin];
    }
    if (shared < LEAST_AGREEMENT)
        return false;
    return ones && others ? shared >= 2 * (ones + others) : 3 * shared >= 2 * (ones + others);
}

/* A text is compared with the first holder of each of its minima, and with no other. */
static ctrf_status_t near_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    const finder *f = context;
    size_t end = ctrf_task_end(task, f->texts.size, TEXTS_PER_TASK);
    for (size_t t = task * TEXTS_PER_TASK; t < end; t++) {
        const uint32_t *minima = f->prints[f->texts.at[t]].minima;
        uint32_t *original = &f->originals.at[f->texts.at[t]];
        for (size_t bin = 0; bin < CTRF_MINHASH_BINS; bin++) {
            uint32_t holder = f->holders.at[bin * f->texts.size + t];
            if (holder < *original && are_near(minima, f->prints[holder].minima))
                *original = holder;
        }
    }
    return CTRF_OK;
}

static ctrf_status_t form_groups(finder *f, ctrf_copies *copies, ctrf_error_t *error) {
    CTRF_TRY(CTRF_ZEROED(copies->disputed, f->count, error));
    CTRF_TRY(CTRF_RESIZE(copies->groups, f->count, error));
    for (size_t d = 0; d < f->count; d++) {
        uint32_t first = f->originals.at[d] = f->originals.at[f->originals.at[d]];
        copies->groups.at[d] = copies->groups.at[first] = first == d ? CTRF_NONE : first;
        copies->disputed.at[first] |= f->prints[d].responses != f->prints[first].responses;
    }
    return CTRF_OK;
}

/* How many times the corpus was repeated: the count that most distinct documents have, if there is
 * one (Boyer and Moore's majority vote). */
static uint32_t count_repeats(const counter *c) {
    size_t distinct = c->index.keys.size, lead = 0, votes = 0;
    uint32_t repeats = 1;
    for (size_t i = 0; i < distinct; i++) {
        repeats = lead ? repeats : c->counts.at[i];
        lead = c->counts.at[i] == repeats ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; i < distinct; i++)
        votes += c->counts.at[i] == repeats;
    return distinct >= FEWEST_TO_REPEAT && 2 * votes > distinct ? repeats : 1;
}

static ctrf_status_t mark_copies(finder *f, ctrf_copies *copies, ctrf_error_t *error) {
    counter *c = f->counters;
    CTRF_TRY(CTRF_ZEROED(copies->is_copy, f->count, error));
    CTRF_TRY(reset(c, f->count, error));
    for (uint32_t d = 0; d < f->count; d++)
        if (!f->prints[d].weightless)
            count_key(c, f->prints[d].digest, d);
    uint32_t repeats = count_repeats(c);
    for (size_t d = 0; d < f->count; d++) {
        uint32_t first = f->originals.at[d];
        if (first != d && !copies->disputed.at[first]) {
            copies->is_copy.at[d] = true;
        } else if (repeats > 1 && !f->prints[d].weightless) {
            /* Each document that is kept accounts for `repeats` of its kind. */
            uint32_t *left = &c->counts.at[ctrf_index_number(&c->index, f->prints[d].digest)];
            copies->is_copy.at[d] = *left == 0;
            *left -= CTRF_MIN(*left, repeats);
        }
    }
    return CTRF_OK;
}

static ctrf_status_t find(finder *f, ctrf_pool *pool, ctrf_copies *copies, ctrf_error_t *error) {
    CTRF_TRY(CTRF_NEW(f->counters, pool->size, error));
    CTRF_TRY(match_equal_texts(f, error));
    CTRF_TRY(CTRF_RESIZE(f->holders, CTRF_MINHASH_BINS * f->texts.size, error));
    CTRF_TRY(ctrf_pool_run(pool, CTRF_MINHASH_BINS, bin_task, f, error));
    CTRF_TRY(
        ctrf_pool_run(pool, ctrf_task_count(f->texts.size, TEXTS_PER_TASK), near_task, f, error));
    CTRF_TRY(form_groups(f, copies, error));
    return mark_copies(f, copies, error);
}

ctrf_status_t ctrf_find_copies(ctrf_pool *pool, ctrf_fingerprint *prints, size_t count,
                               ctrf_copies *copies, ctrf_error_t *error) {
    finder f = {.prints = prints, .count = count};
    ctrf_status_t status = find(&f, pool, copies, error);
    for (size_t worker = 0; f.counters && worker < pool->size; worker++) {
        ctrf_index_free(&f.counters[worker].index);
        CTRF_FREE_ALL(f.counters[worker].firsts.at, f.counters[worker].counts.at);
    }
    CTRF_FREE_ALL(f.counters, f.texts.at, f.holders.at, f.originals.at);
    return status;
}
