/* Putting a summary's parts in order, and what it shows of them. */
#include "platform/float_mode.h"
#include "summary/summary.h"

#include <math.h>

void ctrf_analysis_free(ctrf_analysis *analysis) {
    if (!analysis)
        return;
    for (size_t kind = 0; kind < CTRF_KINDS; kind++)
        CTRF_FREE_ALL(analysis->views[kind].order.at, analysis->views[kind].pooled.at);
    ctrf_table_free(&analysis->periods);
    ctrf_strings_free(&analysis->period_names);
    CTRF_FREE_ALL(analysis->shares.at, analysis->effects.at, analysis->profiles.at,
                  analysis->profile_norms.at, analysis);
}

/* Whether the reviews fall in several periods, and only ever at the start of a `unit`. */
static bool dated_by(const ctrf_table *periods, ctrf_unit unit) {
    size_t count = 0;
    for (size_t part = 0; part < periods->parts.size; part++) {
        if (!periods->parts.at[part].reviews)
            continue;
        int32_t day = ctrf_first_day(periods->unit, ctrf_table_period(periods, part));
        if (day != ctrf_first_day(unit, ctrf_period_of_day(unit, day)))
            return false;
        count++;
    }
    return count > 1;
}

static ctrf_unit choose_unit(const ctrf_summary_t *summary) {
    const ctrf_table *periods = &summary->tables[CTRF_PART_PERIOD];
    if (!summary->automatic_period)
        return periods->unit;
    /* Dates such as "March 2020" say nothing of weeks, however short their span. */
    ctrf_unit suited = ctrf_unit_for(summary->days);
    for (ctrf_unit unit = CTRF_YEAR; unit > suited && unit >= CTRF_MONTH; unit--)
        if (dated_by(periods, unit))
            return unit;
    return suited;
}

typedef struct {
    int64_t rank; /* the lowest comes first */
    const char *name;
    uint32_t part;
} ranked;

static int by_rank_and_name(const void *one, const void *other) {
    const ranked *a = one, *b = other;
    return a->rank != b->rank ? (a->rank > b->rank ? 1 : -1) : strcmp(a->name, b->name);
}

static ctrf_status_t order_parts(ctrf_view *view, ctrf_error_t *error) {
    const ctrf_table *table = view->table;
    CTRF_TRY(CTRF_RESERVE(view->order, table->parts.size, error));
    ranked *parts;
    CTRF_TRY(CTRF_NEW(parts, table->parts.size + 1, error));
    size_t count = 0;
    for (uint32_t part = 0; part < table->parts.size; part++) {
        int64_t reviews = table->parts.at[part].reviews;
        view->testable += reviews >= CTRF_TESTABLE_REVIEWS;
        if (reviews || table->kind == CTRF_PART_ALL)
            parts[count++] = (ranked){
                table->kind == CTRF_PART_PERIOD ? ctrf_table_period(table, part) : -reviews,
                ctrf_strings_get(&table->keys, part, NULL), part};
    }
    qsort(parts, count, sizeof *parts, by_rank_and_name);
    for (size_t i = 0; i < count; i++)
        view->order.at[view->order.size++] = parts[i].part;
    free(parts);
    return CTRF_OK;
}

static ctrf_status_t pool_parts(ctrf_view *view, ctrf_error_t *error) {
    size_t topics = view->table->topics;
    CTRF_TRY(CTRF_RESIZE(view->pooled, CTRF_MEASURES * topics, error));
    ctrf_anova *sums;
    CTRF_TRY(CTRF_NEW(sums, view->pooled.size, error));
    for (size_t part = 0; part < view->order.size; part++)
        for (size_t topic = 0; topic < topics; topic++)
            for (int32_t measure = 0; measure < CTRF_MEASURES; measure++)
                ctrf_anova_add(&sums[(size_t)measure * topics + topic],
                               ctrf_view_sample(view, part, topic, measure));
    for (size_t i = 0; i < view->pooled.size; i++)
        view->pooled.at[i] = (ctrf_pooled){sums[i].pooled, ctrf_prior_size(&sums[i])};
    free(sums);
    return CTRF_OK;
}

/* Row i of the sums is over `reviews[i]` reviews. */
static ctrf_status_t take_means(ctrf_floats *means, const ctrf_doubles *sums, size_t width,
                                const uint32_t *reviews, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(*means, sums->size, error));
    for (size_t row = 0, i = 0; i < sums->size; row++)
        for (size_t end = i + width; i < end; i++)
            means->at[i] = (float)(sums->at[i] / CTRF_MAX(reviews[row], 1));
    return CTRF_OK;
}

static ctrf_status_t analyze(const ctrf_summary_t *summary, ctrf_analysis *analysis,
                             ctrf_error_t *error) {
    CTRF_TRY(ctrf_table_coarsen(&summary->tables[CTRF_PART_PERIOD], choose_unit(summary),
                                &analysis->periods, error));
    for (size_t kind = 0; kind < CTRF_KINDS; kind++) {
        ctrf_view *view = &analysis->views[kind];
        view->table = kind == CTRF_PART_PERIOD ? &analysis->periods : &summary->tables[kind];
        CTRF_TRY(order_parts(view, error));
        CTRF_TRY(pool_parts(view, error));
    }
    const ctrf_view *periods = &analysis->views[CTRF_PART_PERIOD];
    for (size_t i = 0; i < periods->order.size; i++) {
        char name[CTRF_PERIOD_NAME_SIZE];
        ctrf_name_period(periods->table->unit,
                         ctrf_table_period(periods->table, periods->order.at[i]), name);
        CTRF_TRY(ctrf_strings_add(&analysis->period_names, name, strlen(name), NULL, error));
    }
    for (size_t topic = 0; topic < summary->topics.size; topic++)
        analysis->mentioned_topics +=
            ctrf_table_cell(&summary->tables[CTRF_PART_ALL], 0, topic)->mentions > 0;
    CTRF_TRY(take_means(&analysis->shares, &summary->shares, summary->topics.size,
                        &(uint32_t){(uint32_t)ctrf_summary_size(summary)}, error));
    CTRF_TRY(take_means(&analysis->effects, &summary->effects, summary->topics.size,
                        summary->explained.at, error));
    return ctrf_make_profiles(analysis, error);
}

ctrf_status_t ctrf_summary_analyze(ctrf_summary_t *summary, ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    if (summary->analysis)
        return CTRF_OK;
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_analysis *analysis;
    CTRF_TRY(CTRF_NEW(analysis, 1, error));
    ctrf_status_t status = analyze(summary, analysis, error);
    if (status == CTRF_OK)
        summary->analysis = analysis;
    else
        ctrf_analysis_free(analysis);
    return status;
}

const ctrf_view *ctrf_summary_view(const ctrf_summary_t *summary, int32_t kind) {
    return summary && summary->analysis && kind >= 0 && kind < CTRF_KINDS
               ? &summary->analysis->views[kind]
               : NULL;
}

static const char *const KIND_NAMES[CTRF_KINDS] = {"part", "group", "period"};

ctrf_status_t ctrf_summary_check_parts(const ctrf_summary_t *summary, int32_t kind, size_t first,
                                       size_t count, ctrf_error_t *error) {
    if (!summary->analysis)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "call ctrf_summary_analyze after the last reviews are added");
    if (kind < 0 || kind >= CTRF_KINDS)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "there is no kind %d of parts", kind);
    size_t size = ctrf_summary_part_count(summary, kind);
    if (first > size || count > size - first)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the summary has no %s %zu", KIND_NAMES[kind],
                         CTRF_MAX(first, size));
    return CTRF_OK;
}

const float *ctrf_summary_topic_shares(const ctrf_summary_t *summary) {
    return summary && summary->analysis ? summary->analysis->shares.at : NULL;
}

const float *ctrf_summary_topic_effects(const ctrf_summary_t *summary, size_t output) {
    return summary && summary->analysis && output < summary->outputs
               ? summary->analysis->effects.at + output * summary->topics.size
               : NULL;
}

const char *ctrf_summary_period(const ctrf_summary_t *summary) {
    return summary && summary->analysis ? ctrf_unit_names[summary->analysis->periods.unit] : NULL;
}

size_t ctrf_summary_part_count(const ctrf_summary_t *summary, int32_t kind) {
    const ctrf_view *view = ctrf_summary_view(summary, kind);
    return view ? view->order.size : 0;
}

const char *ctrf_summary_part_name(const ctrf_summary_t *summary, int32_t kind, size_t part) {
    if (part >= ctrf_summary_part_count(summary, kind))
        return NULL;
    const ctrf_view *view = ctrf_summary_view(summary, kind);
    return kind == CTRF_PART_PERIOD
               ? ctrf_strings_get(&summary->analysis->period_names, part, NULL)
               : ctrf_strings_get(&view->table->keys, view->order.at[part], NULL);
}

static ranked ranked_group(const ctrf_table *groups, uint32_t part) {
    return (ranked){-(int64_t)groups->parts.at[part].reviews,
                    ctrf_strings_get(&groups->keys, part, NULL), part};
}

/* The caller's number for a group of the table, or CTRF_NONE. */
static uint32_t place_of(const ctrf_view *view, uint32_t part) {
    if (part == CTRF_NONE)
        return CTRF_NONE;
    ranked wanted = ranked_group(view->table, part);
    for (size_t first = 0, past = view->order.size; first < past;) {
        size_t middle = (first + past) / 2;
        ranked other = ranked_group(view->table, view->order.at[middle]);
        int side = by_rank_and_name(&wanted, &other);
        if (side == 0)
            return (uint32_t)middle;
        if (side > 0)
            first = middle + 1;
        else
            past = middle;
    }
    return CTRF_NONE;
}

ctrf_status_t ctrf_summary_find_part(const ctrf_summary_t *summary, int32_t kind, const char *name,
                                     size_t *part, ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(name, error);
    CTRF_REQUIRE(part, error);
    CTRF_TRY(ctrf_summary_check_parts(summary, kind, 0, 0, error));
    const ctrf_view *view = ctrf_summary_view(summary, kind);
    const char *spelled;
    size_t length = ctrf_category_spell(name, strlen(name), &spelled);
    uint32_t found = kind == CTRF_PART_PERIOD
                         ? ctrf_strings_find(&summary->analysis->period_names, spelled, length)
                         : place_of(view, ctrf_strings_find(&view->table->keys, spelled, length));
    if (found == CTRF_NONE)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "no review is in the %s '%.100s'",
                         KIND_NAMES[kind], name);
    *part = found;
    return CTRF_OK;
}

static ctrf_part sums_of(const ctrf_summary_t *summary, int32_t kind, size_t part) {
    if (part >= ctrf_summary_part_count(summary, kind))
        return (ctrf_part){0};
    const ctrf_view *view = ctrf_summary_view(summary, kind);
    return view->table->parts.at[view->order.at[part]];
}

size_t ctrf_summary_reviews(const ctrf_summary_t *summary, int32_t kind, size_t part) {
    return sums_of(summary, kind, part).reviews;
}

double ctrf_summary_prediction(const ctrf_summary_t *summary, int32_t kind, size_t part) {
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_part sums = sums_of(summary, kind, part);
    return sums.reviews && summary->has_response ? sums.predictions / sums.reviews : NAN;
}

double ctrf_summary_response(const ctrf_summary_t *summary, int32_t kind, size_t part) {
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_part sums = sums_of(summary, kind, part);
    return sums.rated ? sums.responses / sums.rated : NAN;
}

size_t ctrf_summary_period_offset(const ctrf_summary_t *summary, size_t period) {
    if (period >= ctrf_summary_part_count(summary, CTRF_PART_PERIOD))
        return 0;
    const ctrf_view *view = ctrf_summary_view(summary, CTRF_PART_PERIOD);
    return (size_t)(ctrf_table_period(view->table, view->order.at[period]) -
                    ctrf_table_period(view->table, view->order.at[0]));
}
