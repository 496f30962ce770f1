/* Many reviews' mentions, pooled overall, by group and by period. */
#ifndef CTRF_SUMMARY_SUMMARY_H
#define CTRF_SUMMARY_SUMMARY_H

#include "summary/statistics.h"
#include "summary/table.h"

enum { CTRF_KINDS = CTRF_PART_PERIOD + 1, CTRF_MEASURES = CTRF_MEASURE_COST + 1 };

/* The first and last days of some reviews. */
typedef struct {
    int32_t first, last;
    uint8_t any;
} ctrf_days;

typedef struct {
    ctrf_bytes name, label; /* with NUL; the label has the words that may be a group's own name */
    uint8_t hidden, named_by_user;
    ctrf_range costs; /* the least and greatest in a review */
} ctrf_summary_topic;

/* One measure of one topic, over all parts of a kind. */
typedef struct {
    ctrf_sample pooled;
    double prior_size;
} ctrf_pooled;

/* The parts of one kind, as the caller sees them. */
typedef struct {
    const ctrf_table *table;
    ctrf_ids order;                  /* the table's number for each part */
    size_t testable;                 /* parts with enough reviews for a test */
    CTRF_VECTOR(ctrf_pooled) pooled; /* measures by topics */
} ctrf_view;

/* What ctrf_summary_analyze works out. */
typedef struct {
    ctrf_view views[CTRF_KINDS];
    ctrf_table periods; /* in the chosen unit */
    ctrf_strings period_names;
    size_t mentioned_topics;
    ctrf_floats shares, effects, profiles, profile_norms;
} ctrf_analysis;

struct ctrf_summary {
    uint64_t model; /* a fingerprint */
    uint32_t outputs, output;
    uint8_t has_response, automatic_period;
    CTRF_VECTOR(ctrf_summary_topic) topics;

    ctrf_table tables[CTRF_KINDS];
    ctrf_days days;
    ctrf_doubles shares, effects; /* sums: K, and outputs by K */
    ctrf_ids explained;           /* for each output, the reviews in its sums of effects */
    /* For each topic its typical quotes; then, of several outputs, each one's on each side. */
    CTRF_VECTOR(ctrf_quotes) quotes;

    ctrf_analysis *analysis; /* NULL until asked for, and after a change */
};

enum { CTRF_TOPIC_QUOTES = 3 }; /* in each of the lists of `quotes` */

static inline size_t ctrf_quote_lists(const ctrf_summary_t *summary) {
    return 1 + (summary->outputs > 1 ? CTRF_SIDES * summary->outputs : 0);
}

static inline size_t ctrf_summary_size(const ctrf_summary_t *summary) {
    return summary->tables[CTRF_PART_ALL].parts.at[0].reviews;
}

/* Makes the empty tables and lists of a summary whose `topics` and `outputs` are set. */
ctrf_status_t ctrf_summary_allocate(ctrf_summary_t *summary, ctrf_unit unit, ctrf_error_t *error);

uint64_t ctrf_model_fingerprint(const ctrf_model_t *model);

void ctrf_days_add(ctrf_days *days, ctrf_days others);

/* The unit that suits a span. */
ctrf_unit ctrf_unit_for(ctrf_days days);

/* An addition in two passes, as in table.h. */
typedef struct {
    size_t reviews;
    ctrf_days days;
    ctrf_status_t (*make_room)(ctrf_summary_t *summary, const void *source, ctrf_error_t *error);
    void (*add)(ctrf_summary_t *summary, const void *source);
    const void *source;
} ctrf_addition;

ctrf_status_t ctrf_summary_take(ctrf_summary_t *summary, const ctrf_addition *addition,
                                ctrf_error_t *error);

void ctrf_analysis_free(ctrf_analysis *analysis);

/* NULL unless the summary is analyzed and has that kind. */
const ctrf_view *ctrf_summary_view(const ctrf_summary_t *summary, int32_t kind);

/* Fails unless the summary is analyzed and has the parts from `first` on. */
ctrf_status_t ctrf_summary_check_parts(const ctrf_summary_t *summary, int32_t kind, size_t first,
                                       size_t count, ctrf_error_t *error);

/* One number for each review of a part, or for sentiment, each review that mentions the topic. */
ctrf_sample ctrf_view_sample(const ctrf_view *view, size_t part, size_t topic, int32_t measure);

/* The mean of a sample of at least one, shrunk, and its interval. */
double ctrf_view_estimate(const ctrf_view *view, ctrf_sample sample, size_t topic, int32_t measure,
                          ctrf_range *interval);

static inline const ctrf_pooled *ctrf_view_pooled(const ctrf_view *view, size_t topic,
                                                  int32_t measure) {
    return &view->pooled.at[(size_t)measure * view->table->topics + topic];
}

ctrf_status_t ctrf_make_profiles(ctrf_analysis *analysis, ctrf_error_t *error);

/* Whether a topic is about a group's own name, which tells nothing of the group. */
bool ctrf_is_own_name(const ctrf_summary_t *summary, size_t topic, size_t group);

/* The side of a signed ranking, or CTRF_SIDES. */
static inline size_t ctrf_side_of_ranking(int32_t ranking) {
    return ranking == CTRF_RANK_DAMNING    ? CTRF_COMPLAINT
           : ranking == CTRF_RANK_PRAISING ? CTRF_PRAISE
                                           : CTRF_SIDES;
}

/* A part with fewer reviews could hardly ever differ, so it does not count as a comparison. */
enum { CTRF_TESTABLE_REVIEWS = 5 };

#endif
