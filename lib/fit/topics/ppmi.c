#include "fit/topics/ppmi.h"

#include <math.h>

/* Words on each side that count as near; and enough uses of a word to know its contexts. */
enum { WINDOW = 8, MOST_USES = 2048, WORDS_PER_TASK = 64 };

static const float CONTEXT_POWER = 0.75F;

typedef struct {
    const ctrf_ids *sample;
    size_t words, contexts;
    ctrf_ids starts, uses; /* word w is used at uses[starts[w]] up to uses[starts[w + 1]] */
    ctrf_floats chances;   /* q */
    ctrf_floats counts;    /* a row of contexts, and one for all other words, for each worker */
    ctrf_sparse *parts;    /* one for each task */
} counter;

/* A counting sort of the sample's places by word. */
static ctrf_status_t index_uses(counter *c, ctrf_error_t *error) {
    const ctrf_ids *sample = c->sample;
    CTRF_TRY(CTRF_ZEROED(c->starts, c->words + 2, error));
    CTRF_TRY(CTRF_RESIZE(c->uses, sample->size, error));
    uint32_t *next = c->starts.at + 1;
    for (size_t i = 0; i < sample->size; i++)
        if (sample->at[i] < c->words)
            next[sample->at[i] + 1]++;
    for (size_t word = 0; word < c->words; word++)
        next[word + 1] += next[word];
    for (size_t i = 0; i < sample->size; i++)
        if (sample->at[i] < c->words)
            c->uses.at[next[sample->at[i]]++] = (uint32_t)i;
    return CTRF_OK;
}

static ctrf_status_t find_chances(counter *c, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(c->chances, c->contexts, error));
    float total = 0;
    for (size_t j = 0; j < c->contexts; j++) {
        c->chances.at[j] = powf((float)(c->starts.at[j + 1] - c->starts.at[j]) + 1, CONTEXT_POWER);
        total += c->chances.at[j];
    }
    for (size_t j = 0; j < c->contexts; j++)
        c->chances.at[j] /= total;
    return CTRF_OK;
}

/* Returns the sum of the counts. A word is not its own context. */
static float count_contexts(const counter *c, size_t word, float *counts) {
    const uint32_t *sample = c->sample->at;
    size_t first = c->starts.at[word], end = c->starts.at[word + 1], contexts = c->contexts;
    size_t step = (end - first) / MOST_USES + 1, near = 0;
    memset(counts, 0, (contexts + 1) * sizeof *counts);
    for (size_t use = first; use < end; use += step) {
        size_t at = c->uses.at[use], i = at, last = at + WINDOW;
        while (i && at - i < WINDOW && sample[i - 1] != CTRF_NONE)
            i--;
        for (; i <= last && sample[i] != CTRF_NONE; i++, near++)
            counts[CTRF_MIN(sample[i], contexts)]++;
    }
    float total = (float)near - counts[contexts];
    if (word < contexts) {
        total -= counts[word];
        counts[word] = 0;
    }
    return total;
}

static ctrf_status_t count_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    counter *c = context;
    ctrf_sparse *part = &c->parts[task];
    float *counts = c->counts.at + worker * (c->contexts + 1);
    size_t end = ctrf_task_end(task, c->words, WORDS_PER_TASK);
    for (size_t word = task * WORDS_PER_TASK; word < end; word++) {
        float total = count_contexts(c, word, counts);
        size_t first = part->columns.size, size = first;
        CTRF_TRY(CTRF_RESERVE(part->columns, size + c->contexts, error));
        CTRF_TRY(CTRF_RESERVE(part->values, size + c->contexts, error));
        uint32_t *columns = part->columns.at;
        for (size_t j = 0; j < c->contexts; j++) {
            columns[size] = (uint32_t)j;
            size += counts[j] > total * c->chances.at[j];
        }
        for (size_t i = first; i < size; i++)
            part->values.at[i] = logf(counts[columns[i]] / (total * c->chances.at[columns[i]]));
        part->columns.size = part->values.size = size;
        CTRF_TRY(CTRF_PUSH(part->ends, (uint32_t)size, error));
    }
    return CTRF_OK;
}

static ctrf_status_t fill(counter *c, size_t tasks, ctrf_sparse *matrix, ctrf_pool *pool,
                          ctrf_error_t *error) {
    CTRF_TRY(index_uses(c, error));
    CTRF_TRY(find_chances(c, error));
    CTRF_TRY(CTRF_RESIZE(c->counts, pool->size * (c->contexts + 1), error));
    CTRF_TRY(ctrf_pool_run(pool, tasks, count_task, c, error));
    size_t size = 0;
    for (size_t task = 0; task < tasks; task++)
        size += c->parts[task].columns.size;
    CTRF_TRY(CTRF_RESERVE(matrix->columns, size, error));
    CTRF_TRY(CTRF_RESERVE(matrix->values, size, error));
    for (const ctrf_sparse *part = c->parts; part < c->parts + tasks; part++) {
        for (size_t row = 0; row < part->ends.size; row++)
            CTRF_TRY(CTRF_PUSH(matrix->ends, (uint32_t)matrix->columns.size + part->ends.at[row],
                               error));
        CTRF_TRY(CTRF_APPEND(matrix->columns, part->columns.at, part->columns.size, error));
        CTRF_TRY(CTRF_APPEND(matrix->values, part->values.at, part->values.size, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_ppmi(ctrf_sparse *matrix, const ctrf_sentence_sample *sample, size_t words,
                        size_t contexts, ctrf_pool *pool, ctrf_error_t *error) {
    counter c = {.sample = &sample->words, .words = words, .contexts = contexts};
    size_t tasks = ctrf_task_count(words, WORDS_PER_TASK);
    CTRF_TRY(CTRF_NEW(c.parts, tasks, error));
    ctrf_status_t status = fill(&c, tasks, matrix, pool, error);
    for (size_t task = 0; task < tasks; task++)
        ctrf_sparse_free(&c.parts[task]);
    CTRF_FREE_ALL(c.starts.at, c.uses.at, c.chances.at, c.counts.at, c.parts);
    return status;
}
