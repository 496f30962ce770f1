/* The findings for a terminal: the answer first. */
#include "findings/formats.h"

#include <math.h>
#include <utf8proc.h>

enum {
    TOP_COMPLAINTS = 3,
    QUOTES_SHOWN = 3,
    GROUPS_SHOWN = 20,
    NAME_BYTES = 60,
    QUOTE_BYTES = 240,
    ESTIMATE_COLUMNS = 22,
    MOST_DECIMALS = 8
};

void add_estimate(buffer_t *out, const double *estimate, int32_t measure, bool is_change) {
    if (isnan(estimate[CTRF_ESTIMATE_VALUE])) {
        buffer_text(out, "-");
        return;
    }
    bool rate = measure < CTRF_MEASURE_SENTIMENT;
    double scale = rate ? 100 : 1, low = scale * estimate[CTRF_ESTIMATE_LOW],
           high = scale * estimate[CTRF_ESTIMATE_HIGH];
    /* The last digit shown is the first of the interval's width. */
    int decimals = high > low ? (int)fmin(fmax(-floor(log10(high - low)), 0), MOST_DECIMALS) : 0;
    double numbers[] = {scale * estimate[CTRF_ESTIMATE_VALUE], low, high};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (fabs(numbers[i]) <= pow(10, -decimals) / 2)
            numbers[i] = 0; /* never "-0" */
    buffer_format(out, "%s%.*f%s (%.*f to %.*f)", is_change && numbers[0] > 0 ? "+" : "", decimals,
                  numbers[0], rate && !is_change ? "%" : "", decimals, numbers[1], decimals,
                  numbers[2]);
}

/* Of the text from `start` on, in a terminal. */
static size_t columns_from(const buffer_t *out, size_t start) {
    size_t columns = 0;
    while (start < out->length) {
        int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)out->bytes + start,
                                                 (utf8proc_ssize_t)(out->length - start), &code);
        columns += size > 0 ? (size_t)utf8proc_charwidth(code) : 1;
        start += size > 0 ? (size_t)size : 1;
    }
    return columns;
}

/* Fills what was added since `start` to `width` columns, with at least one space. */
static void pad(buffer_t *out, size_t start, size_t width) {
    size_t columns = columns_from(out, start);
    buffer_format(out, "%*s", columns < width ? (int)(width - columns) : 1, "");
}

static void add_name(buffer_t *out, const char *name) {
    add_printable(out, name, strlen(name), NAME_BYTES);
}

static void add_topic(buffer_t *out, const findings_t *findings, size_t topic) {
    const char *name = ctrf_summary_topic_name(findings->summary, topic);
    if (name[0])
        add_name(out, name);
    else
        buffer_format(out, "topic %zu", topic);
    buffer_text(out, is_unstable(findings->model, topic) ? " ?" : "");
}

/* A table with a row for each topic. */
typedef struct {
    const findings_t *findings;
    buffer_t *out;
    topic_list_t topics;
    size_t name_columns;
} table_t;

static table_t make_table(buffer_t *out, const findings_t *findings, const estimates_t *overall) {
    table_t table = {findings, out, topics_by_complaints(findings, overall),
                     sizeof "complaints" + 1};
    buffer_t name = {0};
    for (size_t i = 0; i < table.topics.count; i++) {
        buffer_clear(&name);
        add_topic(&name, findings, table.topics.items[i]);
        if (columns_from(&name, 0) + 2 > table.name_columns)
            table.name_columns = columns_from(&name, 0) + 2;
    }
    free(name.bytes);
    return table;
}

static void open_row(const table_t *table, size_t topic) {
    size_t start = table->out->length;
    add_topic(table->out, table->findings, topic);
    pad(table->out, start, table->name_columns);
}

static void add_column(buffer_t *out, const double *estimate, int32_t measure, bool is_change) {
    size_t start = out->length;
    add_estimate(out, estimate, measure, is_change);
    pad(out, start, ESTIMATE_COLUMNS);
}

static void end_line(buffer_t *out) {
    while (out->length > 0 && out->bytes[out->length - 1] == ' ')
        out->length--;
    buffer_char(out, '\n');
}

static void add_complaint(buffer_t *out, const findings_t *findings, const estimates_t *overall,
                          size_t topic) {
    const double *rate = estimate_of(overall, CTRF_MEASURE_COMPLAINTS, topic);
    add_topic(out, findings, topic);
    buffer_format(out, ": %.0f review%s, ", rate[CTRF_ESTIMATE_COUNT],
                  plural((size_t)rate[CTRF_ESTIMATE_COUNT]));
    add_estimate(out, rate, CTRF_MEASURE_COMPLAINTS, false);
    phrases_t phrases = commonest_phrases(findings, CTRF_PART_ALL, 0, topic, CTRF_RANK_DAMNING);
    for (size_t i = 0; i < phrases.count; i++) {
        buffer_text(out, i ? ", " : "\n   ");
        add_name(out, phrases.texts[i]);
        buffer_format(out, " (%u)", phrases.counts[i]);
    }
    for (size_t i = 0, length; i < QUOTES_SHOWN; i++) {
        const char *quote = ctrf_summary_quote(findings->summary, CTRF_PART_ALL, 0, topic,
                                               CTRF_RANK_DAMNING, -1, i, &length);
        if (!quote)
            break;
        buffer_text(out, "\n   - ");
        add_printable(out, quote, length, QUOTE_BYTES);
    }
    buffer_char(out, '\n');
}

static void add_top_complaints(const table_t *table, const estimates_t *overall) {
    size_t reviews = ctrf_summary_reviews(table->findings->summary, CTRF_PART_ALL, 0), shown = 0;
    buffer_format(table->out, "Top complaints in %zu review%s\n", reviews, plural(reviews));
    for (; shown < TOP_COMPLAINTS && shown < table->topics.count; shown++) {
        size_t topic = table->topics.items[shown];
        if (estimate_of(overall, CTRF_MEASURE_COMPLAINTS, topic)[CTRF_ESTIMATE_COUNT] == 0)
            break;
        buffer_format(table->out, "%zu. ", shown + 1);
        add_complaint(table->out, table->findings, overall, topic);
    }
    buffer_text(table->out, shown ? "" : "None.\n");
}

static void add_overview(const table_t *table, const estimates_t *overall) {
    static const int32_t columns[] = {CTRF_MEASURE_COMPLAINTS, CTRF_MEASURE_PRAISE,
                                      CTRF_MEASURE_MENTIONS, CTRF_MEASURE_COST};
    const ctrf_model_t *model = table->findings->model;
    bool costs = ctrf_model_task(model) == CTRF_TASK_REGRESSION, unstable = false;
    size_t count = COUNT_OF(columns) - !costs;
    buffer_t *out = table->out;
    buffer_format(out, "\n%-*s", (int)table->name_columns, "topic");
    for (size_t i = 0; i < count; i++)
        buffer_format(out, "%-*s", ESTIMATE_COLUMNS, MEASURE_NAMES[columns[i]]);
    end_line(out);
    for (size_t row = 0; row < table->topics.count; row++) {
        size_t topic = table->topics.items[row];
        unstable |= is_unstable(model, topic);
        open_row(table, topic);
        for (size_t i = 0; i < count; i++)
            add_column(out, estimate_of(overall, columns[i], topic), columns[i], false);
        end_line(out);
    }
    buffer_text(out, "Shares of all reviews, with 95% intervals.\n");
    if (costs)
        buffer_format(
            out,
            "The cost is how far the mean predicted '%s' would rise without the "
            "topic's complaints.\nIt describes the model, not what curing them would do.\n",
            shown(ctrf_model_output_name(model, table->findings->output)).text);
    if (unstable)
        buffer_text(out, "? marks an unstable topic, which another fit may not find.\n");
}

/* Adds a line such as "  more complaints: food, wifi", if any topic differs in that direction. */
static bool add_differences(const table_t *table, const estimates_t *estimates, int32_t measure,
                            double direction) {
    size_t found = 0;
    for (size_t i = 0; i < table->topics.count; i++) {
        const double *estimate = estimate_of(estimates, measure, table->topics.items[i]);
        if (estimate[CTRF_ESTIMATE_DIFFERS] != direction)
            continue;
        if (found++)
            buffer_text(table->out, "; ");
        else
            buffer_format(table->out, "   %s %s: ",
                          direction > 0                    ? "more"
                          : measure == CTRF_MEASURE_PRAISE ? "less"
                                                           : "fewer",
                          MEASURE_NAMES[measure]);
        add_topic(table->out, table->findings, table->topics.items[i]);
        buffer_char(table->out, ' ');
        add_estimate(table->out, estimate, measure, false);
    }
    buffer_text(table->out, found ? "\n" : "");
    return found;
}

static void add_standouts(const table_t *table, size_t group, const char *title, int32_t ranking) {
    shortlist_t topics = standouts(table->findings, group, ranking);
    for (size_t i = 0; i < topics.count; i++) {
        buffer_text(table->out, i ? "; " : title);
        add_topic(table->out, table->findings, topics.numbers[i]);
    }
    buffer_text(table->out, topics.count ? "\n" : "");
}

static void add_part_title(buffer_t *out, const ctrf_summary_t *summary, int32_t kind,
                           size_t part) {
    size_t reviews = ctrf_summary_reviews(summary, kind, part);
    add_name(out, ctrf_summary_part_name(summary, kind, part));
    buffer_format(out, " (%s%zu review%s)", reviews < CTRF_THIN_REVIEWS ? "only " : "", reviews,
                  plural(reviews));
}

/* Returns whether it differs from the others in complaints or praise. */
static bool add_part(const table_t *table, int32_t kind, size_t part) {
    add_part_title(table->out, table->findings->summary, kind, part);
    buffer_char(table->out, '\n');
    if (kind == CTRF_PART_GROUP) {
        add_standouts(table, part, "   liked for: ", CTRF_RANK_PRAISING);
        add_standouts(table, part, "   disliked for: ", CTRF_RANK_DAMNING);
    }
    estimates_t estimates = part_estimates(table->findings, kind, part);
    bool differs = false;
    for (int32_t measure = CTRF_MEASURE_COMPLAINTS; measure <= CTRF_MEASURE_PRAISE; measure++)
        for (int direction = 1; direction >= -1; direction -= 2)
            differs |= add_differences(table, &estimates, measure, direction);
    free(estimates.values);
    return differs;
}

static void add_groups(const table_t *table) {
    size_t count = ctrf_summary_part_count(table->findings->summary, CTRF_PART_GROUP);
    if (count == 0)
        return;
    buffer_format(table->out, "\n%zu group%s. Differences from the rest are given only if real.\n",
                  count, plural(count));
    size_t left_out = 0;
    for (size_t group = 0; group < count; group++) {
        size_t start = table->out->length;
        if (!add_part(table, CTRF_PART_GROUP, group) && group >= GROUPS_SHOWN) {
            table->out->length = start;
            left_out++;
        }
    }
    if (left_out)
        buffer_format(table->out, "%zu smaller group%s no different; json and csv have them all.\n",
                      left_out, left_out == 1 ? " is" : "s are");
}

static void add_trends(const table_t *table) {
    const ctrf_summary_t *summary = table->findings->summary;
    size_t count = ctrf_summary_part_count(summary, CTRF_PART_PERIOD), found = 0;
    buffer_t *out = table->out;
    if (count == 0)
        return;
    const char *unit = ctrf_summary_period(summary);
    buffer_format(out, "\nBy %s, from %s to %s\n", unit,
                  ctrf_summary_part_name(summary, CTRF_PART_PERIOD, 0),
                  ctrf_summary_part_name(summary, CTRF_PART_PERIOD, count - 1));
    estimates_t trends = trend_estimates(table->findings);
    for (int32_t measure = CTRF_MEASURE_COMPLAINTS; measure <= CTRF_MEASURE_PRAISE; measure++) {
        for (size_t i = 0; i < table->topics.count; i++) {
            const double *trend = estimate_of(&trends, measure, table->topics.items[i]);
            if (trend[CTRF_ESTIMATE_DIFFERS] == 0)
                continue;
            found++;
            open_row(table, table->topics.items[i]);
            buffer_format(out, "%s %s: ", MEASURE_NAMES[measure],
                          trend[CTRF_ESTIMATE_DIFFERS] > 0 ? "rising" : "falling");
            add_estimate(out, trend, measure, true);
            buffer_format(out, " points a %s\n", unit);
        }
    }
    free(trends.values);
    buffer_text(out, found ? "" : "No complaints or praise rise or fall by more than chance.\n");
    for (size_t i = 0; i < listed_count(table->findings, CTRF_PART_PERIOD); i++) {
        size_t start = out->length;
        if (!add_part(table, CTRF_PART_PERIOD, listed_part(table->findings, CTRF_PART_PERIOD, i))) {
            out->length = start;
            buffer_text(out, "");
        }
    }
}

static void add_comparison(const table_t *table) {
    const findings_t *findings = table->findings;
    int32_t kind = findings->compared_kind;
    buffer_t *out = table->out;
    for (size_t i = 0; i < COUNT_OF(findings->compared); i++) {
        buffer_text(out, i ? " against B: " : "\nA: ");
        add_part_title(out, findings->summary, kind, findings->compared[i]);
    }
    estimates_t sides[] = {
        part_estimates(findings, kind, findings->compared[0]),
        part_estimates(findings, kind, findings->compared[1]),
        difference_estimates(findings, kind, findings->compared[0], findings->compared[1])};
    for (int32_t measure = CTRF_MEASURE_COMPLAINTS; measure <= CTRF_MEASURE_PRAISE; measure++) {
        buffer_format(out, "\n%-*s%-*s%-*sA less B\n", (int)table->name_columns,
                      MEASURE_NAMES[measure], ESTIMATE_COLUMNS, "A", ESTIMATE_COLUMNS, "B");
        for (size_t row = 0; row < table->topics.count; row++) {
            size_t topic = table->topics.items[row];
            open_row(table, topic);
            for (size_t i = 0; i < COUNT_OF(sides); i++) {
                /* Not shrunk, so that the two make the difference that stands beside them. */
                double *estimate = estimate_of(&sides[i], measure, topic);
                estimate[CTRF_ESTIMATE_VALUE] = estimate[CTRF_ESTIMATE_OBSERVED];
                add_column(out, estimate, measure, i == 2);
            }
            double differs = estimate_of(&sides[2], measure, topic)[CTRF_ESTIMATE_DIFFERS];
            buffer_text(out, differs > 0 ? "more in A" : differs < 0 ? "more in B" : "");
            end_line(out);
        }
    }
    buffer_text(out, "Unmarked differences may be chance.\n");
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        free(sides[i].values);
}

int write_findings_as_text(const findings_t *findings, sink_t *sink, ctrf_error_t *error) {
    buffer_t out = {0};
    estimates_t overall = part_estimates(findings, CTRF_PART_ALL, 0);
    table_t table = make_table(&out, findings, &overall);
    add_top_complaints(&table, &overall);
    add_overview(&table, &overall);
    add_trends(&table);
    if (findings->compares)
        add_comparison(&table);
    if (!findings->compares || findings->compared_kind != CTRF_PART_GROUP)
        add_groups(&table);
    int status = sink_write(sink, &out, error);
    free(table.topics.items);
    free(overall.values);
    free(out.bytes);
    return status;
}
