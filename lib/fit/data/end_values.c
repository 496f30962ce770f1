/* A text's score is the sum of its words' mean responses, learned without the end that is in
 * question and without the text itself. That is crude, but no wild value can mislead it, and it
 * takes a moment before the fit has spent any time. */
#include "fit/data/end_values.h"

#include <math.h>

enum { SAMPLE_DOCUMENTS = 3000, SAMPLE_TOKENS = 128, FEWEST_AT_END = 10, FEWEST_OTHERS = 40 };
/* A word's mean is shrunk as if it had been in so many average documents too. */
static const double SHRINKAGE = 10;
/* A code's texts go less than this share of the way from the average to the next ratings' texts,
 * and fall short of those by this many standard errors. */
static const double MOST_OF_THE_WAY = 0.5, LEAST_ERRORS = 3.5;
/* Nor do they have words of their own: a score learned to tell them from the others sets them less
 * than this many of its deviations apart. */
static const double MOST_SEPARATION = 0.5;

typedef struct {
    const ctrf_training_set *set;
    size_t documents, response;
    float end;
    double sign, mean; /* of the other documents' targets, with the end counted as up */
    double share;      /* of the documents that are at the end */
    bool membership;   /* the words learn who is at the end, and not the others' targets */

    ctrf_ids words, word_ends; /* each sample document's distinct words */
    ctrf_floats sums;          /* for each word: its documents, and their centred targets */
} probe;

static ctrf_status_t read_sample(probe *p, ctrf_ids *seen_in, ctrf_error_t *error) {
    CTRF_TRY(CTRF_ZEROED(*seen_in, ctrf_strings_size(&p->set->vocabulary->words), error));
    for (uint32_t d = 0; d < p->documents; d++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(p->set, d, 0, &record, error));
        size_t tokens = CTRF_MIN(record.count.tokens, SAMPLE_TOKENS);
        CTRF_TRY(CTRF_RESERVE(p->words, p->words.size + tokens, error));
        for (size_t i = 0; i < tokens; i++) {
            uint32_t word = ctrf_word_of(record.tokens[i]);
            if (word >= seen_in->size)
                continue;
            p->words.at[p->words.size] = word;
            p->words.size += seen_in->at[word] != d + 1;
            seen_in->at[word] = d + 1;
        }
        CTRF_TRY(CTRF_PUSH(p->word_ends, (uint32_t)p->words.size, error));
    }
    return CTRF_OK;
}

static float target_of(const probe *p, size_t document) {
    return p->set->targets.values.at[document * p->set->targets.width + p->response];
}

static size_t first_word(const probe *p, size_t document) {
    return document ? p->word_ends.at[document - 1] : 0;
}

/* Sets `testable` if enough documents are at the end and away from it, and there are more than
 * three values. Of three, the outer two are often kinds, such as praise and blame, not degrees. */
static ctrf_status_t find_mean(probe *p, bool *testable, ctrf_error_t *error) {
    enum { AT_END, OTHERS, TARGETS, INNER, INNER_TARGETS, INNER_SQUARES, SUMS };
    const float *ends = p->set->targets.ends.at + 2 * p->response;
    double sums[SUMS] = {0};
    for (size_t d = 0; d < p->documents; d++) {
        float target = target_of(p, d);
        if (isnan(target))
            continue;
        sums[target == p->end ? AT_END : OTHERS]++;
        sums[TARGETS] += target == p->end ? 0 : p->sign * target;
        if (target == ends[0] || target == ends[1])
            continue;
        sums[INNER]++;
        sums[INNER_TARGETS] += target;
        sums[INNER_SQUARES] += (double)target * target;
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(p->set->cluster, sums, SUMS, error));
    bool inner_values_differ =
        sums[INNER] * sums[INNER_SQUARES] > (1 + 1e-9) * sums[INNER_TARGETS] * sums[INNER_TARGETS];
    *testable =
        inner_values_differ && sums[AT_END] >= FEWEST_AT_END && sums[OTHERS] >= FEWEST_OTHERS;
    p->share = sums[AT_END] / fmax(sums[AT_END] + sums[OTHERS], 1);
    p->mean = sums[TARGETS] / fmax(sums[OTHERS], 1);
    return CTRF_OK;
}

/* NaN for a document that the words' means are not learned from. */
static float centred(const probe *p, size_t document) {
    float target = target_of(p, document);
    if (p->membership)
        return isnan(target) ? NAN : (float)((target == p->end) - p->share);
    return target == p->end ? NAN : (float)(p->sign * target - p->mean);
}

static ctrf_status_t learn_words(probe *p, ctrf_error_t *error) {
    CTRF_TRY(CTRF_ZEROED(p->sums, 2 * ctrf_strings_size(&p->set->vocabulary->words), error));
    for (size_t d = 0; d < p->documents; d++) {
        float target = centred(p, d);
        for (size_t i = first_word(p, d); !isnan(target) && i < p->word_ends.at[d]; i++) {
            p->sums.at[2 * (size_t)p->words.at[i]]++;
            p->sums.at[2 * (size_t)p->words.at[i] + 1] += target;
        }
    }
    return CTRF_CLUSTER_SUM(p->set->cluster, p->sums.at, p->sums.size, error);
}

static double score_of(const probe *p, size_t document) {
    float target = centred(p, document), own = isnan(target) ? 0 : target;
    float shrinkage = (float)SHRINKAGE - (isnan(target) ? 0.0F : 1.0F), sum = 0;
    size_t first = first_word(p, document), end = p->word_ends.at[document];
    for (size_t i = first; i < end; i++) {
        const float *word = p->sums.at + 2 * (size_t)p->words.at[i];
        sum += (word[1] - own) / (word[0] + shrinkage);
    }
    return sum / sqrt((double)(end - first) + 1);
}

/* Weighted sums of some documents' scores. */
typedef struct {
    double weight, squared_weights, scores, squares;
} group;

static void add_score(group *g, double weight, double score) {
    *g = (group){g->weight + weight, g->squared_weights + weight * weight,
                 g->scores + weight * score, g->squares + weight * score * score};
}

/* Clears `is_code` if the scores show that the end is none. */
static ctrf_status_t judge(probe *p, bool *is_code, ctrf_error_t *error) {
    /* The next ratings are those on the end's side of the mean, the farther out the more. */
    enum { AT_END, NEXT, OTHERS, GROUPS };
    group groups[GROUPS] = {0};
    CTRF_TRY(learn_words(p, error));
    for (size_t d = 0; d < p->documents; d++) {
        if (isnan(target_of(p, d)))
            continue;
        double score = score_of(p, d), target = centred(p, d);
        add_score(&groups[target_of(p, d) == p->end ? AT_END : OTHERS], 1, score);
        add_score(&groups[NEXT], target > 0 ? target : 0, score);
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(p->set->cluster, &groups->weight,
                              GROUPS * (sizeof(group) / sizeof(double)), error));
    const group *end = &groups[AT_END], *next = &groups[NEXT], *others = &groups[OTHERS];
    double average = others->scores / others->weight;
    double reach = end->scores / end->weight - average;
    double next_reach = next->scores / next->weight - average;
    double variance = others->squares / others->weight - average * average;
    double next_error = next->squared_weights / (next->weight * next->weight);
    if (p->membership)
        *is_code = reach < MOST_SEPARATION * sqrt(variance);
    else
        *is_code =
            next_reach > LEAST_ERRORS * sqrt(variance * next_error) &&
            reach < MOST_OF_THE_WAY * next_reach &&
            next_reach - reach > LEAST_ERRORS * sqrt(variance * (1 / end->weight + next_error));
    return CTRF_OK;
}

static ctrf_status_t check_end(probe *p, const ctrf_readout *readout, size_t side,
                               ctrf_ids *scratch, ctrf_error_t *error) {
    bool testable, is_code = true;
    p->end = p->set->targets.ends.at[2 * p->response + side];
    p->sign = side ? 1 : -1;
    CTRF_TRY(find_mean(p, &testable, error));
    if (!testable)
        return CTRF_OK;
    if (!p->word_ends.size)
        CTRF_TRY(read_sample(p, scratch, error));
    for (size_t test = 0; test < 2 && is_code; test++) {
        p->membership = test;
        CTRF_TRY(judge(p, &is_code, error));
    }
    if (!is_code)
        return ctrf_pool_report(p->set->pool, error);
    const ctrf_output *scale = &readout->outputs.at[p->response];
    double value = side ? scale->high : scale->low;
    return CTRF_FAIL(
        error, CTRF_ERROR_INPUT,
        "the documents whose '%.100s' is %.15g read like average ones, not like the %s, "
        "so it seems to mean \"not rated\". Set missing_values=%.15g if it does, or "
        "check_ratings=false to keep it as a rating",
        ctrf_strings_get(&readout->names, p->response, NULL), value, side ? "highest" : "lowest",
        value);
}

ctrf_status_t ctrf_check_end_values(const ctrf_training_set *set, const ctrf_readout *readout,
                                    ctrf_error_t *error) {
    probe p = {.set = set, .documents = ctrf_rank_share(set, SAMPLE_DOCUMENTS)};
    ctrf_ids scratch = {0};
    ctrf_status_t status = CTRF_OK;
    for (; readout->task == CTRF_TASK_REGRESSION && p.response < set->targets.width; p.response++)
        for (size_t side = 0; side < 2 && status == CTRF_OK; side++)
            status = check_end(&p, readout, side, &scratch, error);
    CTRF_FREE_ALL(p.words.at, p.word_ends.at, p.sums.at, scratch.at);
    return status;
}
