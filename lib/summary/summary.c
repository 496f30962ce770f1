/* Making a summary, and merging two. */
#include "summary/summary.h"

#include "base/random.h"
#include "platform/float_mode.h"

#include <math.h>

/* A group's own name is among the first few words of a topic that is about the group. */
enum { LABEL_WORDS = 4 };

void ctrf_summary_free(ctrf_summary_t *summary) {
    if (!summary)
        return;
    ctrf_analysis_free(summary->analysis);
    for (size_t kind = 0; kind < CTRF_KINDS; kind++)
        ctrf_table_free(&summary->tables[kind]);
    for (size_t i = 0; i < summary->topics.size; i++)
        CTRF_FREE_ALL(summary->topics.at[i].name.at, summary->topics.at[i].label.at);
    CTRF_FREE_ALL(summary->topics.at, summary->shares.at, summary->effects.at,
                  summary->explained.at, summary->quotes.at, summary);
}

static uint64_t mixed_in(uint64_t hash, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ctrf_mix(hash + bits);
}

/* Renaming a topic keeps it, since that changes no figure. */
uint64_t ctrf_model_fingerprint(const ctrf_model_t *model) {
    uint64_t hash = ctrf_model_word_count(model);
    for (size_t topic = 0; topic < ctrf_model_topic_count(model); topic++) {
        hash = mixed_in(hash, ctrf_model_topic_shares(model)[topic]);
        hash = mixed_in(hash, ctrf_model_topic_hidden(model, topic));
    }
    for (size_t output = 0; output < ctrf_model_output_count(model); output++)
        hash = mixed_in(hash, ctrf_model_intercept(model, output));
    return hash;
}

static ctrf_status_t describe_topic(ctrf_summary_topic *described, const ctrf_model_t *model,
                                    size_t topic, ctrf_error_t *error) {
    const char *name = ctrf_model_topic_name(model, topic);
    described->hidden = (uint8_t)ctrf_model_topic_hidden(model, topic);
    described->named_by_user = (uint8_t)ctrf_model_topic_named(model, topic);
    CTRF_TRY(CTRF_APPEND(described->name, name, strlen(name) + 1, error));
    CTRF_TRY(CTRF_APPEND(described->label, name, strlen(name), error));
    uint32_t words[LABEL_WORDS];
    size_t found = 0;
    if (!described->named_by_user)
        CTRF_TRY(ctrf_model_top_words(model, topic, CTRF_RANK_DISTINCTIVE, 0, words, LABEL_WORDS,
                                      &found, error));
    for (size_t i = 0; i < found; i++) {
        const char *word = ctrf_model_word(model, words[i], NULL);
        CTRF_TRY(CTRF_PUSH(described->label, ' ', error));
        CTRF_TRY(CTRF_APPEND(described->label, word, strlen(word), error));
    }
    return CTRF_PUSH(described->label, '\0', error);
}

ctrf_status_t ctrf_summary_allocate(ctrf_summary_t *summary, ctrf_unit unit, ctrf_error_t *error) {
    size_t topics = summary->topics.size;
    for (int32_t kind = 0; kind < CTRF_KINDS; kind++)
        CTRF_TRY(ctrf_table_create(&summary->tables[kind], kind, unit, topics, error));
    return CTRF_ZEROED(summary->quotes, topics * ctrf_quote_lists(summary), error);
}

static ctrf_status_t fill(ctrf_summary_t *summary, const ctrf_model_t *model, size_t output,
                          const char *period, ctrf_error_t *error) {
    summary->model = ctrf_model_fingerprint(model);
    summary->outputs = (uint32_t)ctrf_model_output_count(model);
    summary->output = (uint32_t)output;
    summary->has_response = ctrf_model_task(model) == CTRF_TASK_REGRESSION;
    if (output > 0 && output >= summary->outputs)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the model has no output %zu", output);
    summary->automatic_period = !period || strcmp(period, "auto") == 0;
    ctrf_unit unit = CTRF_DAY;
    while (!summary->automatic_period && strcmp(period, ctrf_unit_names[unit]) != 0)
        if (++unit == CTRF_UNITS)
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                             "the period is day, week, month, quarter, year or auto, not '%.40s'",
                             period);
    CTRF_TRY(CTRF_ZEROED(summary->topics, ctrf_model_topic_count(model), error));
    for (size_t topic = 0; topic < summary->topics.size; topic++)
        CTRF_TRY(describe_topic(&summary->topics.at[topic], model, topic, error));
    CTRF_TRY(CTRF_ZEROED(summary->shares, summary->topics.size, error));
    CTRF_TRY(CTRF_ZEROED(summary->effects, summary->outputs * summary->topics.size, error));
    CTRF_TRY(CTRF_ZEROED(summary->explained, summary->outputs, error));
    CTRF_TRY(ctrf_summary_allocate(summary, unit, error));
    uint32_t only;
    return ctrf_table_make_part(&summary->tables[CTRF_PART_ALL], "", 0, &only, error);
}

ctrf_status_t ctrf_summary_create(const ctrf_model_t *model, size_t output, const char *period,
                                  ctrf_summary_t **summary, ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    *summary = NULL;
    CTRF_REQUIRE(model, error);
    CTRF_OWN_FLOAT_MODE(host);
    CTRF_TRY(CTRF_NEW(*summary, 1, error));
    ctrf_status_t status = fill(*summary, model, output, period, error);
    if (status != CTRF_OK) {
        ctrf_summary_free(*summary);
        *summary = NULL;
    }
    return status;
}

size_t ctrf_summary_topic_count(const ctrf_summary_t *summary) {
    return summary ? summary->topics.size : 0;
}

const char *ctrf_summary_topic_name(const ctrf_summary_t *summary, size_t topic) {
    return topic < ctrf_summary_topic_count(summary) ? summary->topics.at[topic].name.at : NULL;
}

int32_t ctrf_summary_topic_hidden(const ctrf_summary_t *summary, size_t topic) {
    return topic < ctrf_summary_topic_count(summary) && summary->topics.at[topic].hidden;
}

void ctrf_days_add(ctrf_days *days, ctrf_days others) {
    if (days->any && others.any) {
        days->first = CTRF_MIN(days->first, others.first);
        days->last = CTRF_MAX(days->last, others.last);
    } else if (others.any) {
        *days = others;
    }
}

ctrf_unit ctrf_unit_for(ctrf_days days) {
    /* The longest span for each unit, in days: a chart then has from 5 to about 36 points. */
    static const int32_t longest[] = {
        [CTRF_DAY] = 31, [CTRF_WEEK] = 26 * 7, [CTRF_MONTH] = 3 * 366, [CTRF_QUARTER] = 8 * 366};
    ctrf_unit unit = CTRF_DAY;
    while (unit < CTRF_YEAR && days.last - days.first >= longest[unit])
        unit++;
    return unit;
}

ctrf_status_t ctrf_summary_take(ctrf_summary_t *summary, const ctrf_addition *addition,
                                ctrf_error_t *error) {
    if (addition->reviews > CTRF_MAX_DOCUMENTS - ctrf_summary_size(summary))
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "a summary holds at most %d reviews",
                         CTRF_MAX_DOCUMENTS);
    ctrf_days days = summary->days;
    ctrf_days_add(&days, addition->days);
    /* Once the span is too long for weeks, months serve for every unit that it can come to. */
    ctrf_table *periods = &summary->tables[CTRF_PART_PERIOD], by_day = *periods;
    bool coarsens =
        summary->automatic_period && periods->unit == CTRF_DAY && ctrf_unit_for(days) >= CTRF_MONTH;
    ctrf_status_t status = coarsens ? ctrf_table_coarsen(&by_day, CTRF_MONTH, periods, error) : 0;
    if (status == CTRF_OK)
        status = addition->make_room(summary, addition->source, error);
    if (coarsens)
        ctrf_table_free(status == CTRF_OK ? &by_day : periods);
    if (coarsens && status != CTRF_OK)
        *periods = by_day;
    CTRF_TRY(status);
    addition->add(summary, addition->source);
    summary->days = days;
    ctrf_analysis_free(summary->analysis);
    summary->analysis = NULL;
    return CTRF_OK;
}

static ctrf_status_t make_room_for_summary(ctrf_summary_t *summary, const void *source,
                                           ctrf_error_t *error) {
    const ctrf_summary_t *other = source;
    for (size_t kind = 0; kind < CTRF_KINDS; kind++)
        CTRF_TRY(ctrf_table_make_room(&summary->tables[kind], &other->tables[kind], error));
    for (size_t i = 0; i < other->quotes.size; i++)
        if (other->quotes.at[i].size)
            CTRF_TRY(ctrf_quotes_reserve(&summary->quotes.at[i], CTRF_TOPIC_QUOTES,
                                         &summary->tables[CTRF_PART_ALL].arena, error));
    return CTRF_OK;
}

static void add_summary(ctrf_summary_t *summary, const void *source) {
    const ctrf_summary_t *other = source;
    for (size_t kind = 0; kind < CTRF_KINDS; kind++)
        ctrf_table_add(&summary->tables[kind], &other->tables[kind]);
    for (size_t i = 0; i < other->quotes.size; i++)
        ctrf_quotes_offer_all(&summary->quotes.at[i], &other->quotes.at[i]);
    for (size_t i = 0; i < other->outputs; i++)
        summary->explained.at[i] += other->explained.at[i];
    for (size_t i = 0; i < other->effects.size; i++)
        summary->effects.at[i] += other->effects.at[i];
    for (size_t topic = 0; topic < other->topics.size; topic++) {
        summary->shares.at[topic] += other->shares.at[topic];
        ctrf_range *costs = &summary->topics.at[topic].costs;
        costs->low = fmin(costs->low, other->topics.at[topic].costs.low);
        costs->high = fmax(costs->high, other->topics.at[topic].costs.high);
    }
}

static const char *period_asked_for(const ctrf_summary_t *summary) {
    return summary->automatic_period ? "auto"
                                     : ctrf_unit_names[summary->tables[CTRF_PART_PERIOD].unit];
}

ctrf_status_t ctrf_summary_merge(ctrf_summary_t *summary, const ctrf_summary_t *other,
                                 ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(other, error);
    if (summary == other)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "a summary cannot be merged into itself");
    if (summary->model != other->model || summary->topics.size != other->topics.size ||
        summary->outputs != other->outputs || summary->output != other->output)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "the summaries are of different models or outputs");
    if (strcmp(period_asked_for(summary), period_asked_for(other)) != 0)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the summaries' periods differ: %s and %s",
                         period_asked_for(summary), period_asked_for(other));
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_addition addition = {ctrf_summary_size(other), other->days, make_room_for_summary,
                              add_summary, other};
    return ctrf_summary_take(summary, &addition, error);
}
