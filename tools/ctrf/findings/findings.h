/* What a summary found, read out for the formats of `summarize`, for `topics` and for the report.
 */
#ifndef CTRF_COMMAND_FINDINGS_H
#define CTRF_COMMAND_FINDINGS_H

#include "base/message.h"

enum { MEASURES = CTRF_MEASURE_COST + 1 };
extern const char *const MEASURE_NAMES[MEASURES];

typedef struct {
    const ctrf_model_t *model;
    ctrf_summary_t *summary;
    size_t output;
    const char *group_column; /* or NULL */

    bool compares; /* two groups or periods that the user chose */
    int32_t compared_kind;
    size_t compared[2];
} findings_t;

/* Every measure of every topic: of one part, of a difference or of the trend. */
typedef struct {
    size_t topics;
    double *values;
} estimates_t;

/* Free the `values` of each. A part that is being compared differs or not from the other one. */
estimates_t part_estimates(const findings_t *findings, int32_t kind, size_t part);
estimates_t difference_estimates(const findings_t *findings, int32_t kind, size_t one,
                                 size_t other);
estimates_t trend_estimates(const findings_t *findings);

/* A row of CTRF_ESTIMATE_FIELDS. */
static inline double *estimate_of(const estimates_t *estimates, int32_t measure, size_t topic) {
    return estimates->values + ((size_t)measure * estimates->topics + topic) * CTRF_ESTIMATE_FIELDS;
}

/* In any measure. */
bool topic_differs(const estimates_t *estimates, size_t topic);

/* The parts of a kind that are to be listed, which are all or the two being compared. */
size_t listed_count(const findings_t *findings, int32_t kind);
size_t listed_part(const findings_t *findings, int32_t kind, size_t index);

typedef LIST(size_t) topic_list_t;

/* The topics that are not hidden, in their own order or the most complained about first. */
topic_list_t shown_topics(const findings_t *findings);
topic_list_t topics_by_complaints(const findings_t *findings, const estimates_t *estimates);

/* Whether the fit found that a topic may not come back in another fit. */
bool is_unstable(const ctrf_model_t *model, size_t topic);

enum { MOST_LISTED = 5 };

typedef struct {
    size_t count;
    const char *texts[MOST_LISTED];
    uint32_t counts[MOST_LISTED];
} phrases_t;

phrases_t commonest_phrases(const findings_t *findings, int32_t kind, size_t part, size_t topic,
                            int32_t ranking);

/* Topics, or groups with their similarities. */
typedef struct {
    size_t count;
    uint32_t numbers[MOST_LISTED];
    double values[MOST_LISTED];
} shortlist_t;

shortlist_t standouts(const findings_t *findings, size_t group, int32_t ranking);
shortlist_t similar_groups(const findings_t *findings, size_t group);

#endif
