#include "output/json.h"
#include "findings/formats.h"

static void put_truth(buffer_t *out, const char *key, bool value) {
    put_key(out, key);
    put_raw(out, slice_of(value ? "true" : "false"));
}

/* The names of measures need no escapes. */
static void put_measure_key(buffer_t *out, int32_t measure, const char *ending) {
    put_open(out, '"');
    buffer_text(out, MEASURE_NAMES[measure]);
    buffer_text(out, ending);
    buffer_text(out, "\":");
}

void put_measures(buffer_t *out, const estimates_t *estimates, size_t topic, bool tested) {
    for (int32_t measure = 0; measure < MEASURES; measure++) {
        const double *estimate = estimate_of(estimates, measure, topic);
        put_measure_key(out, measure, "");
        put_number(out, estimate[CTRF_ESTIMATE_VALUE], ESTIMATE_DIGITS);
        put_measure_key(out, measure, "_interval");
        put_open(out, '[');
        put_number(out, estimate[CTRF_ESTIMATE_LOW], ESTIMATE_DIGITS);
        put_number(out, estimate[CTRF_ESTIMATE_HIGH], ESTIMATE_DIGITS);
        buffer_char(out, ']');
        if (measure < CTRF_MEASURE_SENTIMENT) {
            put_measure_key(out, measure, "_count");
            put_count(out, (size_t)estimate[CTRF_ESTIMATE_COUNT]);
        }
        if (tested) {
            put_measure_key(out, measure, "_differs");
            put_number(out, estimate[CTRF_ESTIMATE_DIFFERS], 1);
        }
    }
    if (tested)
        put_truth(out, "differs", topic_differs(estimates, topic));
}

void put_quotes(buffer_t *out, const findings_t *findings, int32_t kind, size_t part, size_t topic,
                int32_t ranking, int32_t output, size_t most) {
    put_open(out, '[');
    slice_t quote;
    for (size_t i = 0;
         i < most && (quote.bytes = ctrf_summary_quote(findings->summary, kind, part, topic,
                                                       ranking, output, i, &quote.length));
         i++)
        put_string(out, quote);
    buffer_char(out, ']');
}

void put_excerpts(buffer_t *out, const findings_t *findings, int32_t kind, size_t part,
                  size_t topic) {
    static const struct {
        int32_t ranking;
        const char *phrases, *quotes;
    } sides[] = {{CTRF_RANK_DAMNING, "complaint_phrases", "complaint_quotes"},
                 {CTRF_RANK_PRAISING, "praise_phrases", "praise_quotes"}};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        phrases_t phrases = commonest_phrases(findings, kind, part, topic, sides[side].ranking);
        put_key(out, sides[side].phrases);
        put_open(out, '[');
        for (size_t i = 0; i < phrases.count; i++) {
            put_open(out, '{');
            put_key(out, "phrase");
            put_string(out, slice_of(phrases.texts[i]));
            put_key(out, "count");
            put_count(out, phrases.counts[i]);
            buffer_char(out, '}');
        }
        buffer_char(out, ']');
        put_key(out, sides[side].quotes);
        put_quotes(out, findings, kind, part, topic, sides[side].ranking, -1, MOST_LISTED);
    }
}

void put_part_facts(buffer_t *out, const findings_t *findings, int32_t kind, size_t part) {
    size_t reviews = ctrf_summary_reviews(findings->summary, kind, part);
    if (kind != CTRF_PART_ALL) {
        put_key(out, "name");
        put_string(out, slice_of(ctrf_summary_part_name(findings->summary, kind, part)));
        put_truth(out, "thin", reviews < CTRF_THIN_REVIEWS);
    }
    put_key(out, "reviews");
    put_count(out, reviews);
    put_key(out, "prediction");
    put_number(out, ctrf_summary_prediction(findings->summary, kind, part), ESTIMATE_DIGITS);
    put_key(out, "rating");
    put_number(out, ctrf_summary_response(findings->summary, kind, part), ESTIMATE_DIGITS);
}

static void open_topic(buffer_t *out, const findings_t *findings, size_t topic) {
    put_open(out, '{');
    put_key(out, "topic");
    put_count(out, topic);
    put_key(out, "name");
    put_string(out, slice_of(ctrf_summary_topic_name(findings->summary, topic)));
}

static void put_overall_facts(buffer_t *out, const findings_t *findings, const estimates_t *trends,
                              size_t topic) {
    put_truth(out, "unstable", is_unstable(findings->model, topic));
    if (ctrf_summary_part_count(findings->summary, CTRF_PART_PERIOD) < 2)
        return;
    put_key(out, "trend");
    put_open(out, '{');
    put_measures(out, trends, topic, true);
    buffer_char(out, '}');
}

void put_part_topics(buffer_t *out, const findings_t *findings, int32_t kind, size_t part) {
    bool overall = kind == CTRF_PART_ALL, differs = false;
    estimates_t estimates = part_estimates(findings, kind, part);
    estimates_t trends = overall ? trend_estimates(findings) : (estimates_t){0};
    topic_list_t topics = shown_topics(findings);
    put_key(out, "topics");
    put_open(out, '[');
    for (size_t i = 0; i < topics.count; i++) {
        buffer_text(out, !overall ? "" : i ? ",\n" : "\n");
        open_topic(out, findings, topics.items[i]);
        put_measures(out, &estimates, topics.items[i], !overall);
        put_excerpts(out, findings, kind, part, topics.items[i]);
        if (overall)
            put_overall_facts(out, findings, &trends, topics.items[i]);
        buffer_char(out, '}');
        differs |= topic_differs(&estimates, topics.items[i]);
    }
    buffer_char(out, ']');
    if (!overall)
        put_truth(out, "differs", differs);
    free(topics.items);
    free(trends.values);
    free(estimates.values);
}

static void put_standouts(buffer_t *out, const findings_t *findings, const char *key, size_t group,
                          int32_t ranking) {
    shortlist_t topics = standouts(findings, group, ranking);
    put_key(out, key);
    put_open(out, '[');
    for (size_t i = 0; i < topics.count; i++)
        put_string(out, slice_of(ctrf_summary_topic_name(findings->summary, topics.numbers[i])));
    buffer_char(out, ']');
}

static void put_profile(buffer_t *out, const findings_t *findings, size_t group) {
    put_standouts(out, findings, "liked_for", group, CTRF_RANK_PRAISING);
    put_standouts(out, findings, "disliked_for", group, CTRF_RANK_DAMNING);
    shortlist_t similar = similar_groups(findings, group);
    put_key(out, "similar");
    put_open(out, '[');
    for (size_t i = 0; i < similar.count; i++) {
        put_open(out, '{');
        put_key(out, "name");
        put_string(out, slice_of(ctrf_summary_part_name(findings->summary, CTRF_PART_GROUP,
                                                        similar.numbers[i])));
        put_key(out, "similarity");
        put_number(out, similar.values[i], ESTIMATE_DIGITS);
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
    size_t width = 2 * ctrf_summary_topic_count(findings->summary);
    put_key(out, "profile");
    put_floats(out, ctrf_summary_profiles(findings->summary) + group * width, width,
               ESTIMATE_DIGITS);
}

/* There may be a million parts, so each is written as soon as it is ready. */
static int write_parts(buffer_t *out, const findings_t *findings, const char *key, int32_t kind,
                       sink_t *sink, ctrf_error_t *error) {
    buffer_format(out, ",\n\"%s\":[", key);
    for (size_t i = 0; i < listed_count(findings, kind); i++) {
        size_t part = listed_part(findings, kind, i);
        buffer_text(out, i ? ",\n{" : "\n{");
        put_part_facts(out, findings, kind, part);
        if (kind == CTRF_PART_GROUP)
            put_profile(out, findings, part);
        put_part_topics(out, findings, kind, part);
        buffer_char(out, '}');
        if (sink_write(sink, out, error))
            return -1;
        buffer_clear(out);
    }
    buffer_char(out, ']');
    return 0;
}

static void put_comparison(buffer_t *out, const findings_t *findings) {
    int32_t kind = findings->compared_kind;
    buffer_text(out, ",\n\"comparison\":{\"names\":[");
    for (size_t i = 0; i < COUNT_OF(findings->compared); i++)
        put_string(
            out, slice_of(ctrf_summary_part_name(findings->summary, kind, findings->compared[i])));
    buffer_text(out, "],\"topics\":[");
    estimates_t gaps =
        difference_estimates(findings, kind, findings->compared[0], findings->compared[1]);
    topic_list_t topics = shown_topics(findings);
    for (size_t i = 0; i < topics.count; i++) {
        open_topic(out, findings, topics.items[i]);
        put_measures(out, &gaps, topics.items[i], true);
        buffer_char(out, '}');
    }
    buffer_text(out, "]}");
    free(topics.items);
    free(gaps.values);
}

int write_findings_as_json(const findings_t *findings, sink_t *sink, ctrf_error_t *error) {
    buffer_t out = {0};
    buffer_char(&out, '{');
    put_part_facts(&out, findings, CTRF_PART_ALL, 0);
    if (ctrf_model_task(findings->model) == CTRF_TASK_REGRESSION) {
        put_key(&out, "response");
        put_string(&out, slice_of(ctrf_model_output_name(findings->model, findings->output)));
    }
    if (ctrf_summary_part_count(findings->summary, CTRF_PART_PERIOD) > 0) {
        put_key(&out, "period");
        put_string(&out, slice_of(ctrf_summary_period(findings->summary)));
    }
    put_part_topics(&out, findings, CTRF_PART_ALL, 0);
    if (findings->compares)
        put_comparison(&out, findings);
    bool failed = write_parts(&out, findings, "groups", CTRF_PART_GROUP, sink, error) ||
                  write_parts(&out, findings, "periods", CTRF_PART_PERIOD, sink, error);
    buffer_text(&out, "}\n");
    failed = failed || sink_write(sink, &out, error);
    free(out.bytes);
    return failed ? -1 : 0;
}
