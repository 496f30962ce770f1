#include "fit/topics/company.h"

enum { SENTENCES_PER_REPORT = 1024 };

/* A word's company starts as this many average words. */
static const float AVERAGE_WORDS = 15;

typedef struct {
    const ctrf_company *company;
    float *sums;
    ctrf_floats counts, sentence;
    ctrf_doubles average;
} adder;

static void add_row(float *restrict sum, float factor, const float *restrict row, size_t width) {
    for (size_t j = 0; j < width; j++)
        sum[j] += factor * row[j];
}

static void add_adjacent(adder *a, const uint32_t *words, size_t count) {
    const ctrf_company *c = a->company;
    for (size_t i = 1; i < count; i++) {
        size_t left = words[i - 1], right = words[i];
        if (left >= c->words || right >= c->words)
            continue;
        add_row(a->sums + left * c->width, 1, c->values + right * c->width, c->width);
        add_row(a->sums + right * c->width, 1, c->values + left * c->width, c->width);
        a->counts.at[left]++;
        a->counts.at[right]++;
    }
}

static void add_sentence(adder *a, const uint32_t *words, size_t count) {
    const ctrf_company *c = a->company;
    float *all = memset(a->sentence.at, 0, c->width * sizeof *all);
    for (size_t i = 0; i < count; i++)
        if (words[i] < c->words)
            add_row(all, 1, c->values + words[i] * c->width, c->width);
    for (size_t i = 0; i < count; i++) {
        if (words[i] >= c->words)
            continue;
        float *restrict sum = a->sums + words[i] * c->width;
        const float *own = c->values + words[i] * c->width;
        for (size_t j = 0; j < c->width; j++)
            sum[j] += all[j] - own[j];
        a->counts.at[words[i]] += (float)(count - 1);
    }
}

static void divide(adder *a) {
    size_t words = a->company->words, width = a->company->width;
    float *average = a->sums + words * width;
    double all = 1;
    for (size_t word = 0; word < words; word++) {
        all += a->counts.at[word];
        for (size_t j = 0; j < width; j++)
            a->average.at[j] += a->sums[word * width + j];
    }
    for (size_t j = 0; j < width; j++)
        average[j] = (float)(a->average.at[j] / all);
    for (size_t word = 0; word < words; word++)
        for (size_t j = 0; j < width; j++)
            a->sums[word * width + j] = (a->sums[word * width + j] + AVERAGE_WORDS * average[j]) /
                                        (a->counts.at[word] + AVERAGE_WORDS);
}

static ctrf_status_t add_up(adder *a, ctrf_error_t *error) {
    const ctrf_company *c = a->company;
    const ctrf_ids *sample = &c->sample->words;
    CTRF_TRY(CTRF_ZEROED(a->counts, c->words, error));
    CTRF_TRY(CTRF_RESIZE(a->sentence, c->width, error));
    CTRF_TRY(CTRF_ZEROED(a->average, c->width, error));
    for (size_t first = 0, end = 0, sentences = 0; end < sample->size; end++) {
        if (sample->at[end] != CTRF_NONE)
            continue;
        (c->adjacent ? add_adjacent : add_sentence)(a, sample->at + first, end - first);
        first = end + 1;
        if (++sentences % SENTENCES_PER_REPORT == 0)
            CTRF_TRY(ctrf_pool_report(c->pool, error));
    }
    divide(a);
    return CTRF_OK;
}

ctrf_status_t ctrf_company_means(const ctrf_company *company, float *means, ctrf_error_t *error) {
    adder a = {.company = company,
               .sums = memset(means, 0, company->words * company->width * sizeof *means)};
    ctrf_status_t status = add_up(&a, error);
    CTRF_FREE_ALL(a.counts.at, a.sentence.at, a.average.at);
    return status;
}
