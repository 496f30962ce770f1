#include "report/overview.h"

#include "commands/summary.h"
#include "findings/formats.h"
#include "output/json.h"
#include "report/outcomes.h"

enum {
    WORDS_SHOWN = 10,
    /* The page has every pair of this many groups, the largest, to put side by side. */
    SIDE_BY_SIDE = 24
};

/* Below this cosine, the nearest group is not worth naming. */
static const double LEAST_LIKENESS = 0.3;

static void put_text(buffer_t *out, const char *key, const char *text) {
    put_key(out, key);
    put_string(out, slice_of(text ? text : ""));
}

static void put_real(buffer_t *out, const char *key, double value) {
    put_key(out, key);
    put_number(out, value, ESTIMATE_DIGITS);
}

static void open_list(buffer_t *out, const char *key) {
    put_key(out, key);
    put_open(out, '[');
}

/* An estimate in short: its value, the ends of its interval, whether it differs, and its value as
 * counted. */
static void put_brief(buffer_t *out, const double *estimate) {
    enum { RATE_DIGITS = 4 };
    static const size_t fields[] = {CTRF_ESTIMATE_VALUE, CTRF_ESTIMATE_LOW, CTRF_ESTIMATE_HIGH,
                                    CTRF_ESTIMATE_DIFFERS, CTRF_ESTIMATE_OBSERVED};
    put_open(out, '[');
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put_number(out, estimate[fields[i]], RATE_DIGITS);
    buffer_char(out, ']');
}

/* Adds "complaints" and "praise" of every topic, and frees the estimates. */
static void put_rates(buffer_t *out, estimates_t estimates) {
    for (int32_t measure = CTRF_MEASURE_COMPLAINTS; measure <= CTRF_MEASURE_PRAISE; measure++) {
        open_list(out, MEASURE_NAMES[measure]);
        for (size_t topic = 0; topic < estimates.topics; topic++)
            put_brief(out, estimate_of(&estimates, measure, topic));
        buffer_char(out, ']');
    }
    free(estimates.values);
}

/* What the model says of each topic, hidden ones too. */
static void put_model_topics(buffer_t *out, const findings_t *findings) {
    const ctrf_model_t *model = findings->model;
    bool classes = ctrf_model_task(model) == CTRF_TASK_CLASSES;
    open_list(out, "about");
    for (size_t topic = 0; topic < ctrf_model_topic_count(model); topic++) {
        put_open(out, '{');
        put_text(out, "name", ctrf_model_topic_name(model, topic));
        put_real(out, "share", ctrf_summary_topic_shares(findings->summary)[topic]);
        open_list(out, "words");
        add_top_words(out, model, topic, CTRF_RANK_PROBABLE, 0, WORDS_SHOWN, true);
        buffer_char(out, ']');
        put_key(out, "typical");
        put_quotes(out, findings, CTRF_PART_ALL, 0, topic, CTRF_RANK_PROBABLE, -1, MOST_LISTED);
        open_list(out, "evidence");
        for (int32_t i = 0; classes && i < (int32_t)ctrf_model_output_count(model); i++)
            put_quotes(out, findings, CTRF_PART_ALL, 0, topic, CTRF_RANK_PRAISING, i, MOST_LISTED);
        buffer_text(out, "]}");
    }
    buffer_char(out, ']');
}

static void put_outputs(buffer_t *out, const findings_t *findings, const reviews_t *reviews) {
    const ctrf_model_t *model = findings->model;
    const ctrf_figures_t *figures = ctrf_model_figures(model);
    bool classes = ctrf_model_task(model) == CTRF_TASK_CLASSES;
    open_list(out, "outputs");
    for (size_t output = 0; output < ctrf_model_output_count(model); output++) {
        put_open(out, '{');
        put_text(out, "name", ctrf_model_output_name(model, output));
        put_real(out, "baseline",
                 ctrf_model_link(model, output, ctrf_model_intercept(model, output)));
        put_real(out, "heldout",
                 classes ? ctrf_figures_find(figures, "heldout_accuracy", -1)
                         : ctrf_figures_find(figures, "heldout_r2", (int32_t)output));
        put_key(out, "effects");
        put_floats(out, ctrf_summary_topic_effects(findings->summary, output),
                   ctrf_model_topic_count(model), ESTIMATE_DIGITS);
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
    open_list(out, "outcomes");
    for (size_t i = 0; i < reviews_explained_outputs(reviews); i++)
        put_outcomes(out, reviews, i);
    buffer_char(out, ']');
}

static void put_periods(buffer_t *out, const findings_t *findings) {
    put_text(out, "period", ctrf_summary_period(findings->summary));
    open_list(out, "periods");
    for (size_t i = 0; i < ctrf_summary_part_count(findings->summary, CTRF_PART_PERIOD); i++) {
        put_open(out, '{');
        put_part_facts(out, findings, CTRF_PART_PERIOD, i);
        put_key(out, "offset");
        put_count(out, ctrf_summary_period_offset(findings->summary, i));
        put_rates(out, part_estimates(findings, CTRF_PART_PERIOD, i));
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
}

/* Each is a topic's number and its rate in the group. */
static void put_standouts(buffer_t *out, const char *key, shortlist_t topics,
                          const estimates_t *estimates, int32_t measure) {
    open_list(out, key);
    for (size_t i = 0; i < topics.count; i++) {
        put_open(out, '[');
        put_count(out, topics.numbers[i]);
        put_brief(out, estimate_of(estimates, measure, topics.numbers[i]));
        buffer_char(out, ']');
    }
    buffer_char(out, ']');
}

static void put_groups(buffer_t *out, const findings_t *findings) {
    put_text(out, "groupColumn", findings->group_column);
    open_list(out, "groups");
    for (size_t i = 0; i < ctrf_summary_part_count(findings->summary, CTRF_PART_GROUP); i++) {
        estimates_t estimates = part_estimates(findings, CTRF_PART_GROUP, i);
        put_open(out, '{');
        put_part_facts(out, findings, CTRF_PART_GROUP, i);
        put_standouts(out, "liked", standouts(findings, i, CTRF_RANK_PRAISING), &estimates,
                      CTRF_MEASURE_PRAISE);
        put_standouts(out, "disliked", standouts(findings, i, CTRF_RANK_DAMNING), &estimates,
                      CTRF_MEASURE_COMPLAINTS);
        shortlist_t similar = similar_groups(findings, i);
        if (similar.count > 0 && similar.values[0] >= LEAST_LIKENESS) {
            put_key(out, "similar");
            put_count(out, similar.numbers[0]);
        }
        buffer_char(out, '}');
        free(estimates.values);
    }
    buffer_char(out, ']');
}

static void put_best_quotes(buffer_t *out, const findings_t *findings, int32_t kind, size_t part) {
    for (size_t praise = 0; praise < 2; praise++) {
        open_list(out, praise ? "praiseQuotes" : "complaintsQuotes");
        for (size_t topic = 0; topic < ctrf_summary_topic_count(findings->summary); topic++)
            put_quotes(out, findings, kind, part, topic,
                       praise ? CTRF_RANK_PRAISING : CTRF_RANK_DAMNING, -1, 1);
        buffer_char(out, ']');
    }
}

/* The parts to choose from, those that the user named first. Each has its gaps to those before it.
 */
static void put_sides(buffer_t *out, const findings_t *findings, const findings_t *chosen) {
    int32_t kind = chosen->compares ? chosen->compared_kind : CTRF_PART_GROUP;
    size_t parts[SIDE_BY_SIDE] = {chosen->compared[0], chosen->compared[1]};
    size_t count = chosen->compares ? COUNT_OF(chosen->compared) : 0;
    for (size_t i = 0; i < ctrf_summary_part_count(findings->summary, kind) && count < SIDE_BY_SIDE;
         i++)
        if (!chosen->compares || (i != parts[0] && i != parts[1]))
            parts[count++] = i;
    put_text(out, "sideKind", kind == CTRF_PART_GROUP ? "group" : "period");
    open_list(out, "sides");
    for (size_t i = 0; i < count; i++) {
        put_open(out, '{');
        put_part_facts(out, findings, kind, parts[i]);
        put_rates(out, part_estimates(findings, kind, parts[i]));
        put_best_quotes(out, findings, kind, parts[i]);
        open_list(out, "gaps");
        for (size_t other = 0; other < i; other++) {
            put_open(out, '{');
            put_rates(out, difference_estimates(findings, kind, parts[i], parts[other]));
            buffer_char(out, '}');
        }
        buffer_text(out, "]}");
    }
    buffer_char(out, ']');
}

void put_overview(buffer_t *out, const findings_t *chosen, const reviews_t *reviews,
                  const char *title) {
    static const char *const tasks[] = {"unsupervised", "regression", "classes"};
    /* Outside the side-by-side view, each part is held against the rest. */
    findings_t findings = *chosen;
    findings.compares = false;
    put_open(out, '{');
    put_text(out, "title", title);
    put_text(out, "version", ctrf_version());
    put_text(out, "task", tasks[ctrf_model_task(findings.model)]);
    put_text(out, "warning", ctrf_model_warning(findings.model));
    put_text(out, "logResponse", ctrf_model_option(findings.model, "log_response"));
    put_real(out, "costOutput", (double)findings.output);
    put_real(out, "thinReviews", CTRF_THIN_REVIEWS);
    put_real(out, "perBlock", REVIEWS_PER_BLOCK);
    put_key(out, "count");
    put_count(out, reviews->count);
    put_part_facts(out, &findings, CTRF_PART_ALL, 0);
    put_part_topics(out, &findings, CTRF_PART_ALL, 0);
    estimates_t overall = part_estimates(&findings, CTRF_PART_ALL, 0);
    topic_list_t ranked = topics_by_complaints(&findings, &overall);
    open_list(out, "ranked");
    for (size_t i = 0; i < ranked.count; i++)
        put_count(out, ranked.items[i]);
    buffer_char(out, ']');
    free(ranked.items);
    free(overall.values);
    put_model_topics(out, &findings);
    put_outputs(out, &findings, reviews);
    put_periods(out, &findings);
    put_groups(out, &findings);
    put_sides(out, &findings, chosen);
    buffer_char(out, '}');
}
