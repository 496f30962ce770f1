/* One row for each topic in each part, in the comparison and in the trend. */
#include "output/csv.h"
#include "findings/formats.h"
#include "output/json.h"

#include <math.h>

static const struct {
    const char *ending;
    size_t field;
} FIELDS[] = {{"", CTRF_ESTIMATE_VALUE},
              {"_low", CTRF_ESTIMATE_LOW},
              {"_high", CTRF_ESTIMATE_HIGH},
              {"_differs", CTRF_ESTIMATE_DIFFERS},
              {"_count", CTRF_ESTIMATE_COUNT}};

/* Only a rate has a count of its own. */
static size_t field_count(int32_t measure) {
    return COUNT_OF(FIELDS) - (measure >= CTRF_MEASURE_SENTIMENT);
}

static void add_header(buffer_t *out) {
    buffer_text(out, "kind,part,reviews,topic,name,");
    for (int32_t measure = 0; measure < MEASURES; measure++)
        for (size_t i = 0; i < field_count(measure); i++)
            buffer_format(out, "%s%s,", MEASURE_NAMES[measure], FIELDS[i].ending);
    buffer_text(out, "differs\n");
}

/* Frees the estimates. */
static void add_rows(buffer_t *out, const findings_t *findings, const char *kind, const char *part,
                     size_t reviews, estimates_t estimates) {
    topic_list_t topics = shown_topics(findings);
    for (size_t row = 0; row < topics.count; row++) {
        size_t topic = topics.items[row];
        put_cell(out, slice_of(kind));
        put_cell(out, slice_of(part));
        buffer_format(out, "%zu,%zu,", reviews, topic);
        put_cell(out, slice_of(ctrf_summary_topic_name(findings->summary, topic)));
        for (int32_t measure = 0; measure < MEASURES; measure++) {
            for (size_t i = 0; i < field_count(measure); i++) {
                double value = estimate_of(&estimates, measure, topic)[FIELDS[i].field];
                if (FIELDS[i].field == CTRF_ESTIMATE_COUNT)
                    add_number(out, value, EXACT_DIGITS);
                else if (isfinite(value))
                    add_number(out, value, ESTIMATE_DIGITS);
                buffer_char(out, ',');
            }
        }
        buffer_text(out, topic_differs(&estimates, topic) ? "true\n" : "false\n");
    }
    free(topics.items);
    free(estimates.values);
}

static void add_comparison(buffer_t *out, const findings_t *findings) {
    const ctrf_summary_t *summary = findings->summary;
    int32_t kind = findings->compared_kind;
    size_t one = findings->compared[0], other = findings->compared[1];
    buffer_t name = {0};
    buffer_format(&name, "%s less %s", ctrf_summary_part_name(summary, kind, one),
                  ctrf_summary_part_name(summary, kind, other));
    add_rows(out, findings, "comparison", name.bytes,
             ctrf_summary_reviews(summary, kind, one) + ctrf_summary_reviews(summary, kind, other),
             difference_estimates(findings, kind, one, other));
    free(name.bytes);
}

int write_findings_as_csv(const findings_t *findings, sink_t *sink, ctrf_error_t *error) {
    static const char *const kinds[] = {"all", "group", "period"};
    const ctrf_summary_t *summary = findings->summary;
    buffer_t out = {0};
    add_header(&out);
    int status = 0;
    size_t dated = 0;
    for (int32_t kind = 0; kind < (int32_t)COUNT_OF(kinds); kind++) {
        for (size_t i = 0; !status && i < listed_count(findings, kind); i++) {
            size_t part = listed_part(findings, kind, i);
            add_rows(&out, findings, kinds[kind], ctrf_summary_part_name(summary, kind, part),
                     ctrf_summary_reviews(summary, kind, part),
                     part_estimates(findings, kind, part));
            status = sink_write(sink, &out, error);
            buffer_clear(&out);
        }
    }
    size_t periods = ctrf_summary_part_count(summary, CTRF_PART_PERIOD);
    for (size_t period = 0; period < periods; period++)
        dated += ctrf_summary_reviews(summary, CTRF_PART_PERIOD, period);
    if (periods > 1)
        add_rows(&out, findings, "trend", ctrf_summary_period(summary), dated,
                 trend_estimates(findings));
    if (findings->compares)
        add_comparison(&out, findings);
    status = status ? status : sink_write(sink, &out, error);
    free(out.bytes);
    return status;
}
