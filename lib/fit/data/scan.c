#include "fit/data/scan.h"

#include "corpus/missing.h"
#include "fit/data/progress.h"
#include "infer/posterior.h"
#include "readout/readout.h"

#include <math.h>

/* The tally is cut back to this many times max_words whenever it has twice as many. */
enum { TALLY_ROOM = 3, LEAST_ROOM = 100000 };

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_tally tally;
    ctrf_tokens tokens;
} counter;

typedef struct {
    ctrf_source *source;
    const ctrf_pipeline *pipeline;
    const ctrf_settings *settings;
    ctrf_scan *scan;
    bool words_only;
    counter *counters; /* one for each worker */
    ctrf_bytes key;
    ctrf_ids entries; /* in the named, of the batch's features */

    const ctrf_visit *visit;
    size_t each;
} scanner;

static void free_distributions(ctrf_distributions *named) {
    ctrf_strings_free(&named->names);
    free(named->list.at);
}

void ctrf_scan_free(ctrf_scan *scan) {
    free_distributions(&scan->features);
    free_distributions(&scan->responses);
    free_distributions(&scan->labels);
    ctrf_tally_free(&scan->words);
    ctrf_text_scan_free(&scan->text);
    *scan = (ctrf_scan){.words.width = CTRF_WORD_COUNTERS};
}

static ctrf_status_t check_outputs(const ctrf_scan *scan, ctrf_error_t *error) {
    size_t responses = scan->responses.list.size, labels = scan->labels.list.size;
    if (responses && labels)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "some documents have responses and some labels");
    if (responses + labels > CTRF_MAX_OUTPUTS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "there are more than %d responses or classes",
                         CTRF_MAX_OUTPUTS);
    return CTRF_OK;
}

static ctrf_status_t enter(ctrf_distributions *named, const char *name, uint32_t *entry,
                           ctrf_error_t *error) {
    CTRF_TRY(ctrf_strings_add(&named->names, name, strlen(name), entry, error));
    if (*entry < named->list.size)
        return CTRF_OK;
    return CTRF_PUSH(named->list, ((ctrf_distribution){0}), error);
}

static uint64_t ticket_of(const scanner *s, size_t i) {
    return s->source->cluster->rank << 32 | (s->visit->number + i);
}

static void add_value(ctrf_distribution *distribution, double value, uint64_t ticket) {
    ctrf_moments_add(&distribution->moments, value);
    ctrf_distribution_sample(distribution, value, ticket);
}

/* A token or link feature: its zeros mean absence, and are left out. */
static void add_column(ctrf_distribution *distribution, const float *values, size_t count,
                       uint64_t ticket) {
    enum { SAMPLED_ONE_IN = 16 };
    uint32_t ones = 0, present = 0;
    for (size_t i = 0; i < count; i++) {
        ones += values[i] == 1;
        present += values[i] != 0;
    }
    if (ones == present) {
        ctrf_moments_merge(&distribution->moments, (ctrf_moments){ones, 1, 0, 1, 1, 0});
        return;
    }
    double total = 0, squares = 0;
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0, sampled = 0; i < count; i++) {
        if (values[i] == 0)
            continue;
        total += values[i];
        squares += (double)values[i] * values[i];
        low = CTRF_MIN(low, values[i]);
        high = CTRF_MAX(high, values[i]);
        if (sampled++ % SAMPLED_ONE_IN == 0)
            ctrf_distribution_sample(distribution, values[i], ticket + (i << 42));
    }
    ctrf_moments_merge(&distribution->moments,
                       (ctrf_moments){present, total / present,
                                      fmax(0, squares - total * total / present), low, high,
                                      present - ones});
}

static ctrf_status_t enter_feature(scanner *s, int32_t kind, const char *name, uint32_t *entry,
                                   ctrf_error_t *error) {
    s->key.size = 0;
    CTRF_TRY(CTRF_PUSH(s->key, (char)('0' + kind), error));
    CTRF_TRY(CTRF_APPEND(s->key, name, strlen(name) + 1, error));
    CTRF_TRY(enter(&s->scan->features, s->key.at, entry, error));
    if (*entry >= CTRF_MAX_FEATURES)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "feature '%.100s' is past the limit of %d names",
                         name, CTRF_MAX_FEATURES);
    return CTRF_OK;
}

static ctrf_status_t scan_features(scanner *s, ctrf_error_t *error) {
    const ctrf_corpus_t *batch = s->visit->batch;
    CTRF_TRY(CTRF_RESIZE(s->entries, batch->feature_kinds.size, error));
    for (size_t i = 0; i < s->entries.size; i++)
        CTRF_TRY(enter_feature(s, batch->feature_kinds.at[i],
                               ctrf_strings_get(&batch->feature_names, i, NULL), &s->entries.at[i],
                               error));
    bool raw = false;
    for (size_t d = 0; d < s->visit->count; d++) {
        const ctrf_document *document = &batch->documents.at[s->visit->documents[d]];
        raw |= document->raw;
        for (size_t i = 0; i < document->columns; i++) {
            const ctrf_column *column = &batch->columns.at[document->column + i];
            ctrf_distribution *sum = &s->scan->features.list.at[s->entries.at[column->feature]];
            if (batch->feature_kinds.at[column->feature] == CTRF_FEATURE_DOCUMENT)
                add_value(sum, batch->values.at[column->value], ticket_of(s, d));
            else
                add_column(sum, batch->values.at + column->value, document->tokens,
                           ticket_of(s, d));
        }
    }
    /* The English features are known to be 0 or 1, so this pass need not tag the text. */
    for (size_t bit = 0; raw && s->settings->english_features && bit < CTRF_ENGLISH_FEATURES;
         bit++) {
        uint32_t entry;
        CTRF_TRY(enter_feature(s, ctrf_english_kind(bit), ctrf_english_feature_names[bit], &entry,
                               error));
        ctrf_moments_add(&s->scan->features.list.at[entry].moments, 1);
    }
    return CTRF_OK;
}

static ctrf_status_t scan_response(scanner *s, size_t response, ctrf_error_t *error) {
    const ctrf_visit *visit = s->visit;
    const char *name = ctrf_strings_get(&visit->batch->response_names, response, NULL);
    uint32_t entry;
    CTRF_TRY(enter(&s->scan->responses, name, &entry, error));
    ctrf_distribution *distribution = &s->scan->responses.list.at[entry];
    for (size_t i = 0; i < visit->count; i++) {
        double value = ctrf_corpus_response(visit->batch, response, visit->documents[i]);
        if (ctrf_is_missing(s->settings->missing_values, value))
            continue;
        ctrf_histogram_add(&distribution->histogram, value);
        CTRF_TRY(ctrf_in_visit(ctrf_to_fitted_scale(s->settings->log_response, name, &value, error),
                               visit, i, error));
        add_value(distribution, value, ticket_of(s, i));
    }
    return CTRF_OK;
}

static ctrf_status_t scan_outputs(scanner *s, ctrf_error_t *error) {
    const ctrf_corpus_t *batch = s->visit->batch;
    for (size_t response = 0; response < ctrf_strings_size(&batch->response_names); response++)
        CTRF_TRY(scan_response(s, response, error));
    for (size_t i = 0; i < s->visit->count; i++) {
        uint32_t entry, label = batch->documents.at[s->visit->documents[i]].label;
        if (label == CTRF_NONE)
            continue;
        CTRF_TRY(
            enter(&s->scan->labels, ctrf_strings_get(&batch->labels, label, NULL), &entry, error));
        ctrf_moments_add(&s->scan->labels.list.at[entry].moments, 1);
        ctrf_histogram_add(&s->scan->labels.list.at[entry].histogram, 1);
    }
    return check_outputs(s->scan, error);
}

static ctrf_status_t count_words(ctrf_tally *tally, const ctrf_tokens *tokens,
                                 ctrf_error_t *error) {
    uint64_t closes = 1;
    for (size_t i = tokens->list.size; i-- > 0;) {
        const ctrf_token *token = &tokens->list.at[i];
        uint64_t *counters =
            ctrf_tally_of(tally, tokens->words.at + token->word, token->length, error);
        if (!counters)
            return error->status;
        counters[CTRF_OCCURRENCES]++;
        counters[CTRF_CLOSINGS] += closes;
        closes = !(token->flags & (CTRF_TOKEN_WORD | CTRF_TOKEN_NUMBER)) |
                 !!(token->flags & CTRF_TOKEN_SENTENCE);
    }
    return CTRF_OK;
}

static ctrf_status_t count_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    scanner *s = context;
    ctrf_tokens *tokens = &s->counters[worker].tokens;
    const ctrf_visit *visit = s->visit;
    for (size_t i = task * s->each; i < ctrf_task_end(task, visit->count, s->each); i++) {
        size_t document = visit->documents[i];
        CTRF_TRY(ctrf_in_visit(ctrf_find_tokens(s->pipeline, visit->batch, document, tokens, error),
                               visit, i, error));
        CTRF_TRY(count_words(&s->counters[worker].tally, tokens, error));
        CTRF_TRY(ctrf_text_scan_add(&s->scan->text, worker, tokens,
                                    visit->batch->documents.at[document].raw, error));
    }
    return CTRF_OK;
}

static ctrf_status_t collect_counts(scanner *s, ctrf_error_t *error) {
    ctrf_tally *words = &s->scan->words;
    for (size_t worker = 0; worker < s->source->pool->size; worker++)
        CTRF_TRY(ctrf_tally_absorb(words, &s->counters[worker].tally, error));
    CTRF_TRY(ctrf_text_scan_collect(&s->scan->text, error));
    size_t room = TALLY_ROOM * CTRF_MAX(s->settings->max_words, LEAST_ROOM);
    if (ctrf_strings_size(&words->keys) <= 2 * room)
        return CTRF_OK;
    return ctrf_tally_prune(words, ctrf_tally_threshold(words, 1, room), error);
}

static ctrf_status_t scan_visit(void *context, const ctrf_visit *visit, ctrf_error_t *error) {
    scanner *s = context;
    s->visit = visit;
    s->each = ctrf_documents_per_task(ctrf_corpus_mean_tokens(visit->batch), 1);
    s->scan->documents = visit->number + visit->count;
    if (!s->words_only) {
        CTRF_TRY(scan_outputs(s, error));
        CTRF_TRY(scan_features(s, error));
    }
    ctrf_pool_stage(s->source->pool, "counting words", 0,
                    CTRF_SCANNED * (double)s->scan->documents / (double)s->source->wanted);
    CTRF_TRY(ctrf_pool_run(s->source->pool, ctrf_task_count(visit->count, s->each), count_task, s,
                           error));
    return s->scan->documents % CTRF_WINDOW ? CTRF_OK : collect_counts(s, error);
}

static ctrf_status_t make_pass(ctrf_scan *scan, ctrf_source *source, const ctrf_pipeline *pipeline,
                               bool words_only, ctrf_error_t *error) {
    scanner s = {.source = source,
                 .pipeline = pipeline,
                 .settings = &pipeline->options->settings,
                 .scan = scan,
                 .words_only = words_only};
    CTRF_TRY(CTRF_NEW(s.counters, source->pool->size, error));
    for (size_t worker = 0; worker < source->pool->size; worker++)
        s.counters[worker].tally.width = CTRF_WORD_COUNTERS;
    ctrf_status_t status = ctrf_source_pass(source, scan_visit, &s, error);
    if (status == CTRF_OK)
        status = collect_counts(&s, error);
    for (size_t worker = 0; worker < source->pool->size; worker++) {
        ctrf_tally_free(&s.counters[worker].tally);
        ctrf_tokens_free(&s.counters[worker].tokens);
    }
    CTRF_FREE_ALL(s.counters, s.key.at, s.entries.at);
    return status;
}

ctrf_status_t ctrf_scan_documents(ctrf_scan *scan, ctrf_source *source,
                                  const ctrf_pipeline *pipeline, ctrf_error_t *error) {
    ctrf_scan_free(scan);
    CTRF_TRY(ctrf_text_scan_open(&scan->text, pipeline->rules, source->pool->size, error));
    return make_pass(scan, source, pipeline, false, error);
}

/* On the wire an entry is its distribution, then its name. */
static ctrf_status_t share_distributions(ctrf_cluster *cluster, ctrf_bytes *own, ctrf_bytes *all,
                                         ctrf_distributions *named, ctrf_error_t *error) {
    if (cluster->size == 1)
        return CTRF_OK;
    own->size = 0;
    for (size_t i = 0; i < named->list.size; i++) {
        size_t length;
        const char *name = ctrf_strings_get(&named->names, i, &length);
        CTRF_TRY(CTRF_APPEND(*own, &named->list.at[i], sizeof(ctrf_distribution), error));
        CTRF_TRY(CTRF_APPEND(*own, name, length + 1, error));
    }
    CTRF_TRY(ctrf_cluster_gather(cluster, own->at, own->size, all, error));
    ctrf_strings_clear(&named->names);
    named->list.size = 0;
    for (const char *at = all->at; at < all->at + all->size; at += strlen(at) + 1) {
        ctrf_distribution distribution;
        uint32_t entry;
        memcpy(&distribution, at, sizeof distribution);
        at += sizeof distribution;
        CTRF_TRY(enter(named, at, &entry, error));
        ctrf_distribution_merge(&named->list.at[entry], &distribution);
    }
    return CTRF_OK;
}

static ctrf_status_t share(ctrf_scan *scan, const ctrf_source *source, ctrf_bytes *own,
                           ctrf_bytes *all, ctrf_error_t *error) {
    ctrf_cluster *cluster = source->cluster;
    double sizes[2] = {(double)scan->documents, 0};
    for (size_t word = 0; word < ctrf_strings_size(&scan->words.keys); word++)
        sizes[1] += (double)*ctrf_tally_at(&scan->words, word);
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, sizes, 2, error));
    scan->all_documents = (size_t)sizes[0];
    scan->mean_tokens = (size_t)(sizes[1] / sizes[0]);

    CTRF_TRY(ctrf_tally_share(&scan->words, cluster, error));
    CTRF_TRY(share_distributions(cluster, own, all, &scan->features, error));
    CTRF_TRY(share_distributions(cluster, own, all, &scan->responses, error));
    CTRF_TRY(share_distributions(cluster, own, all, &scan->labels, error));
    return check_outputs(scan, error);
}

ctrf_status_t ctrf_scan_share(ctrf_scan *scan, const ctrf_source *source, ctrf_error_t *error) {
    ctrf_bytes own = {0}, all = {0};
    ctrf_status_t status = share(scan, source, &own, &all, error);
    CTRF_FREE_ALL(own.at, all.at);
    return status;
}

static ctrf_status_t count_words_again(ctrf_scan *scan, ctrf_source *source,
                                       const ctrf_pipeline *pipeline, ctrf_error_t *error) {
    ctrf_tally_free(&scan->words);
    ctrf_language_counts_clear(&scan->text.languages);
    scan->documents = 0;
    CTRF_TRY(make_pass(scan, source, pipeline, true, error));
    CTRF_TRY(ctrf_tally_share(&scan->words, source->cluster, error));
    return ctrf_language_counts_finish(&scan->text.languages, source->cluster, error);
}

ctrf_status_t ctrf_scan_settle_text(ctrf_scan *scan, ctrf_source *source, ctrf_pipeline *pipeline,
                                    const ctrf_pipeline *base, const ctrf_strings *base_words,
                                    ctrf_error_t *error) {
    bool changed;
    CTRF_TRY(ctrf_settle_tokens(&scan->text, pipeline, base, source->cluster, &changed, error));
    if (changed)
        CTRF_TRY(count_words_again(scan, source, pipeline, error));
    return ctrf_choose_lists(&scan->text.languages, base_words, pipeline, error);
}
