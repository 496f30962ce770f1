#include "fit/survey.h"

#include "fit/update.h"

#include <math.h>

/* The tally is cut back to this many times max_words whenever it has twice as many. */
enum { TALLY_ROOM = 3 };

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_tally tally;
} counter;

typedef struct {
    ctrf_fit *fit;
    ctrf_survey survey;
    counter *counters; /* one for each worker */
    ctrf_bytes key, shared;
    ctrf_ids entries; /* in the ledger, of the batch's features */

    const ctrf_corpus_t *batch;
    size_t first, count, number, each;
} surveyor;

static void free_ledger(ctrf_ledger *ledger) {
    ctrf_strings_free(&ledger->names);
    free(ledger->summaries.at);
}

/* Leaves it empty. */
static void free_survey(ctrf_survey *survey) {
    free_ledger(&survey->features);
    free_ledger(&survey->responses);
    free_ledger(&survey->labels);
    ctrf_tally_free(&survey->words);
    *survey = (ctrf_survey){.words.width = CTRF_WORD_COUNTERS};
}

static ctrf_status_t enter(ctrf_ledger *ledger, const char *name, uint32_t *entry,
                           ctrf_error_t *error) {
    CTRF_TRY(ctrf_strings_add(&ledger->names, name, strlen(name), entry, error));
    if (*entry < ledger->summaries.size)
        return CTRF_OK;
    return CTRF_PUSH(ledger->summaries, ((ctrf_summary){0}), error);
}

static uint64_t ticket_of(const surveyor *s, size_t document) {
    return s->fit->cluster.rank << 32 | (s->number + document - s->first);
}

static void add_value(ctrf_summary *summary, double value, uint64_t ticket) {
    ctrf_moments_add(&summary->moments, value);
    ctrf_summary_sample(summary, value, ticket);
}

/* A token or link feature: its zeros mean absence, and are left out. */
static void add_column(ctrf_summary *summary, const float *values, size_t count, uint64_t ticket) {
    uint32_t ones = 0, present = 0;
    for (size_t i = 0; i < count; i++) {
        ones += values[i] == 1;
        present += values[i] != 0;
    }
    if (ones == present) {
        ctrf_moments_merge(&summary->moments, (ctrf_moments){ones, 1, 0, 1, 1, 0});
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
        if (sampled++ % 16 == 0)
            ctrf_summary_sample(summary, values[i], ticket + (i << 42));
    }
    ctrf_moments_merge(&summary->moments, (ctrf_moments){present, total / present,
                                                         fmax(0, squares - total * total / present),
                                                         low, high, present - ones});
}

static ctrf_status_t enter_feature(surveyor *s, int32_t kind, const char *name, uint32_t *entry,
                                   ctrf_error_t *error) {
    s->key.size = 0;
    CTRF_TRY(CTRF_PUSH(s->key, (char)('0' + kind), error));
    CTRF_TRY(CTRF_APPEND(s->key, name, strlen(name) + 1, error));
    CTRF_TRY(enter(&s->survey.features, s->key.at, entry, error));
    if (*entry >= CTRF_MAX_FEATURES)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "feature '%.100s' is past the limit of %d names",
                         name, CTRF_MAX_FEATURES);
    return CTRF_OK;
}

static ctrf_status_t survey_features(surveyor *s, ctrf_error_t *error) {
    const ctrf_corpus_t *batch = s->batch;
    CTRF_TRY(CTRF_RESIZE(s->entries, batch->feature_kinds.size, error));
    for (size_t i = 0; i < s->entries.size; i++)
        CTRF_TRY(enter_feature(s, batch->feature_kinds.at[i],
                               ctrf_strings_get(&batch->feature_names, i, NULL), &s->entries.at[i],
                               error));
    bool raw = false;
    for (size_t d = s->first; d < s->first + s->count; d++) {
        const ctrf_document *document = &batch->documents.at[d];
        raw |= document->raw;
        for (size_t i = 0; i < document->columns; i++) {
            const ctrf_column *column = &batch->columns.at[document->column + i];
            ctrf_summary *sum = &s->survey.features.summaries.at[s->entries.at[column->feature]];
            if (batch->feature_kinds.at[column->feature] == CTRF_FEATURE_DOCUMENT)
                add_value(sum, batch->values.at[column->value], ticket_of(s, d));
            else
                add_column(sum, batch->values.at + column->value, document->tokens,
                           ticket_of(s, d));
        }
    }
    /* The English features are known to be 0 or 1, so this pass need not tag the text. */
    for (size_t bit = 0; raw && s->fit->settings->english_features && bit < CTRF_ENGLISH_FEATURES;
         bit++) {
        uint32_t entry;
        CTRF_TRY(enter_feature(s, ctrf_english_kind(bit), ctrf_english_feature_names[bit], &entry,
                               error));
        ctrf_moments_add(&s->survey.features.summaries.at[entry].moments, 1);
    }
    return CTRF_OK;
}

static ctrf_status_t survey_response(surveyor *s, size_t response, ctrf_error_t *error) {
    const char *name = ctrf_strings_get(&s->batch->response_names, response, NULL);
    uint32_t entry;
    CTRF_TRY(enter(&s->survey.responses, name, &entry, error));
    for (size_t i = 0; i < s->count; i++) {
        double value = ctrf_corpus_response(s->batch, response, s->first + i);
        CTRF_TRY(ctrf_in_document(
            ctrf_to_fitted_scale(s->fit->settings->log_response, name, &value, error),
            s->fit->skipped + s->number + i, error));
        if (!isnan(value))
            add_value(&s->survey.responses.summaries.at[entry], value, ticket_of(s, s->first + i));
    }
    return CTRF_OK;
}

static ctrf_status_t survey_outputs(surveyor *s, ctrf_error_t *error) {
    for (size_t response = 0; response < ctrf_strings_size(&s->batch->response_names); response++)
        CTRF_TRY(survey_response(s, response, error));
    for (size_t d = s->first; d < s->first + s->count; d++) {
        uint32_t entry, label = s->batch->documents.at[d].label;
        if (label == CTRF_NONE)
            continue;
        CTRF_TRY(enter(&s->survey.labels, ctrf_strings_get(&s->batch->labels, label, NULL), &entry,
                       error));
        ctrf_moments_add(&s->survey.labels.summaries.at[entry].moments, 1);
    }
    return ctrf_check_outputs(&s->survey, error);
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
    surveyor *s = context;
    ctrf_tokens *tokens = &s->fit->workers[worker].encoder.annotation.tokens;
    for (size_t i = task * s->each; i < ctrf_task_end(task, s->count, s->each); i++) {
        CTRF_TRY(ctrf_in_document(
            ctrf_find_tokens(&s->fit->model->pipeline, s->batch, s->first + i, tokens, error),
            s->fit->skipped + s->number + i, error));
        CTRF_TRY(count_words(&s->counters[worker].tally, tokens, error));
    }
    return CTRF_OK;
}

static ctrf_status_t collect_counts(surveyor *s, ctrf_error_t *error) {
    ctrf_tally *words = &s->survey.words;
    for (size_t worker = 0; worker < s->fit->pool.size; worker++)
        CTRF_TRY(ctrf_tally_absorb(words, &s->counters[worker].tally, error));
    size_t room = TALLY_ROOM * CTRF_MAX(s->fit->settings->max_words, 100000);
    if (ctrf_strings_size(&words->keys) <= 2 * room)
        return CTRF_OK;
    return ctrf_tally_prune(words, ctrf_tally_threshold(words, 1, room), error);
}

static ctrf_status_t visit(void *context, const ctrf_corpus_t *batch, size_t first, size_t end,
                           size_t number, ctrf_error_t *error) {
    surveyor *s = context;
    ctrf_fit *fit = s->fit;
    s->batch = batch;
    s->first = first;
    s->count = end - first;
    s->number = number;
    s->each = ctrf_documents_per_task(ctrf_corpus_mean_tokens(batch), 1);
    fit->documents = number + s->count;
    CTRF_TRY(survey_outputs(s, error));
    CTRF_TRY(survey_features(s, error));
    /* A stream's length is not known yet, so the fraction creeps towards this stage's end. */
    ctrf_pool_stage(&fit->pool, "counting words", 0,
                    0.06 * (double)fit->documents / (double)(fit->documents + 50000));
    CTRF_TRY(ctrf_pool_run(&fit->pool, ctrf_task_count(s->count, s->each), count_task, s, error));
    return fit->documents % CTRF_WINDOW ? CTRF_OK : collect_counts(s, error);
}

/* On the wire an entry is its summary, then its name. */
static ctrf_status_t share_ledger(surveyor *s, ctrf_ledger *ledger, ctrf_error_t *error) {
    if (s->fit->cluster.size == 1)
        return CTRF_OK;
    s->key.size = 0;
    for (size_t i = 0; i < ledger->summaries.size; i++) {
        size_t length;
        const char *name = ctrf_strings_get(&ledger->names, i, &length);
        CTRF_TRY(CTRF_APPEND(s->key, &ledger->summaries.at[i], sizeof(ctrf_summary), error));
        CTRF_TRY(CTRF_APPEND(s->key, name, length + 1, error));
    }
    CTRF_TRY(ctrf_cluster_gather(&s->fit->cluster, s->key.at, s->key.size, &s->shared, error));
    ctrf_strings_clear(&ledger->names);
    ledger->summaries.size = 0;
    for (const char *at = s->shared.at; at < s->shared.at + s->shared.size; at += strlen(at) + 1) {
        ctrf_summary summary;
        uint32_t entry;
        memcpy(&summary, at, sizeof summary);
        at += sizeof summary;
        CTRF_TRY(enter(ledger, at, &entry, error));
        ctrf_summary_merge(&ledger->summaries.at[entry], &summary);
    }
    return CTRF_OK;
}

static ctrf_status_t count_documents(surveyor *s, const ctrf_corpus_t *corpus, size_t skipped,
                                     ctrf_error_t *error) {
    free_survey(&s->survey);
    s->fit->documents = 0;
    s->fit->skipped = skipped;
    CTRF_TRY(ctrf_fit_pass(s->fit, corpus, visit, s, error));
    return collect_counts(s, error);
}

static ctrf_status_t share_digest(surveyor *s, ctrf_error_t *error) {
    ctrf_fit *fit = s->fit;
    CTRF_TRY(
        ctrf_cluster_gather(&fit->cluster, &fit->digest, sizeof fit->digest, &s->shared, error));
    fit->model->training.digest = fit->base ? fit->base->training.digest : 0;
    for (size_t rank = 0; rank < fit->cluster.size; rank++)
        fit->model->training.digest += ((const uint64_t *)s->shared.at)[rank];
    return CTRF_OK;
}

static ctrf_status_t survey(surveyor *s, const ctrf_corpus_t *corpus, ctrf_error_t *error) {
    ctrf_fit *fit = s->fit;
    CTRF_TRY(CTRF_NEW(s->counters, fit->pool.size, error));
    for (size_t worker = 0; worker < fit->pool.size; worker++)
        s->counters[worker].tally.width = CTRF_WORD_COUNTERS;
    CTRF_TRY(count_documents(s, corpus, ctrf_update_candidates(fit), error));
    if (fit->skipped && !ctrf_update_follows(fit, &s->survey))
        CTRF_TRY(count_documents(s, corpus, 0, error));

    double sizes[2] = {(double)fit->documents, 0};
    for (size_t word = 0; word < ctrf_strings_size(&s->survey.words.keys); word++)
        sizes[1] += (double)*ctrf_tally_at(&s->survey.words, word);
    CTRF_TRY(CTRF_CLUSTER_SUM(&fit->cluster, sizes, 2, error));
    if (sizes[0] == 0)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "there are no documents to fit");
    fit->all_documents = (size_t)sizes[0];
    fit->mean_tokens = (size_t)(sizes[1] / sizes[0]);

    CTRF_TRY(ctrf_tally_share(&s->survey.words, &fit->cluster, error));
    CTRF_TRY(share_ledger(s, &s->survey.features, error));
    CTRF_TRY(share_ledger(s, &s->survey.responses, error));
    CTRF_TRY(share_ledger(s, &s->survey.labels, error));
    CTRF_TRY(ctrf_update_decide(fit, &s->survey, error));
    CTRF_TRY(share_digest(s, error));
    if (fit->base)
        CTRF_TRY(ctrf_inherit_counts(fit, &s->survey.words, error));
    CTRF_TRY(ctrf_choose_features(fit, &s->survey, error));
    CTRF_TRY(ctrf_choose_outputs(fit, &s->survey, error));
    return ctrf_choose_words(fit, &s->survey.words, error);
}

ctrf_status_t ctrf_fit_survey(ctrf_fit *fit, const ctrf_corpus_t *corpus, ctrf_error_t *error) {
    surveyor s = {.fit = fit};
    ctrf_status_t status = survey(&s, corpus, error);
    for (size_t worker = 0; s.counters && worker < fit->pool.size; worker++)
        ctrf_tally_free(&s.counters[worker].tally);
    free_survey(&s.survey);
    CTRF_FREE_ALL(s.counters, s.key.at, s.shared.at, s.entries.at);
    return status;
}
