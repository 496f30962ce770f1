#include "fit/topics/context_sums.h"

/* As if each word had been seen this much more, in average company. */
static const float SHRINKAGE = 20;

void ctrf_context_sums_free(ctrf_context_sums *company) {
    for (size_t p = 0; p < CTRF_SAMPLE_PARTS; p++)
        CTRF_FREE_ALL(company->parts[p].sums.at, company->parts[p].counts.at);
}

/* The first sentence that starts in a part. */
static size_t start_of(const ctrf_ids *words, size_t part) {
    size_t at = words->size * part / CTRF_SAMPLE_PARTS;
    while (at && at < words->size && words->at[at - 1] != CTRF_NONE)
        at++;
    return at;
}

/* A word's own row is taken out of its sums once, at the end, by the total of its `shares`. */
static void sum_part(ctrf_context_sums *c, size_t part, float *sentence, float *shares) {
    const ctrf_kernel *kernel = c->values.kernel;
    const uint32_t *words = c->sample->words.at;
    size_t width = c->values.width, end = start_of(&c->sample->words, part + 1);
    float *sums = c->parts[part].sums.at, *counts = c->parts[part].counts.at;
    for (size_t first = start_of(&c->sample->words, part), at; first < end; first = at + 1) {
        size_t length = 0;
        memset(sentence, 0, width * sizeof *sentence);
        for (at = first; words[at] != CTRF_NONE; at++) {
            if (words[at] >= c->values.count)
                continue;
            kernel->add_scaled(sentence, 1, c->values.rows + words[at] * width, width);
            length++;
        }
        if (length < 2)
            continue;
        float share = 1 / (float)(length - 1);
        for (size_t i = first; i < at; i++) {
            if (words[i] >= c->words)
                continue;
            kernel->add_scaled(sums + words[i] * width, share, sentence, width);
            shares[words[i]] += share;
            counts[words[i]]++;
        }
        kernel->add_scaled(sums + c->words * width, 1, sentence, width);
        counts[c->words] += (float)length;
    }
    for (size_t word = 0; word < c->words; word++)
        kernel->add_scaled(sums + word * width, -shares[word], c->values.rows + word * width,
                           width);
}

static ctrf_status_t sum_task(void *context, size_t part, size_t worker, ctrf_error_t *error) {
    (void)worker;
    ctrf_context_sums *c = context;
    float *scratch;
    CTRF_TRY(CTRF_ZEROED(c->parts[part].sums, (c->words + 1) * c->values.width, error));
    CTRF_TRY(CTRF_ZEROED(c->parts[part].counts, c->words + 1, error));
    CTRF_TRY(CTRF_NEW(scratch, c->values.width + c->words, error));
    sum_part(c, part, scratch, scratch + c->values.width);
    free(scratch);
    return CTRF_OK;
}

ctrf_status_t ctrf_sum_contexts(ctrf_context_sums *company, ctrf_pool *pool, ctrf_error_t *error) {
    return ctrf_pool_run(pool, CTRF_SAMPLE_PARTS, sum_task, company, error);
}

static float mean_of(const ctrf_context_sums *c, unsigned parts, size_t word, float more,
                     float *row, float *count) {
    size_t width = c->values.width;
    *count = 0;
    for (size_t p = 0; p < CTRF_SAMPLE_PARTS; p++)
        *count += parts >> p & 1 ? c->parts[p].counts.at[word] : 0;
    float scale = 1 / (*count + more);
    memset(row, 0, width * sizeof *row);
    for (size_t p = 0; p < CTRF_SAMPLE_PARTS; p++)
        if (parts >> p & 1)
            c->values.kernel->add_scaled(row, scale, c->parts[p].sums.at + word * width, width);
    return scale;
}

void ctrf_context_centre(const ctrf_context_sums *company, unsigned parts, float *centre) {
    float count;
    mean_of(company, parts, company->words, 1, centre, &count);
}

float ctrf_context_of(const ctrf_context_sums *company, unsigned parts, const float *centre,
                      size_t word, float *row) {
    float count, scale = mean_of(company, parts, word, SHRINKAGE, row, &count);
    company->values.kernel->add_scaled(row, -count * scale, centre, company->values.width);
    return count;
}
