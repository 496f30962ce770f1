#include "findings/findings.h"

const char *const MEASURE_NAMES[MEASURES] = {"mentions", "complaints", "praise", "sentiment",
                                             "cost"};

enum {
    SHORTLIST = 3,
    /* Comparing every pair of many groups would take hours, so past 10,000 groups each is compared
     * with the largest only: as many as keep to this many pairs, but no fewer than the next. */
    MOST_PAIRS = 100000000,
    FEWEST_CANDIDATES = 100
};

/* With the arguments given here, the library can fail only for want of memory. */
static void require(ctrf_status_t status) {
    if (status != CTRF_OK)
        allocated(NULL);
}

static estimates_t new_estimates(const findings_t *findings) {
    size_t topics = ctrf_summary_topic_count(findings->summary);
    return (estimates_t){
        topics, allocated(calloc(MEASURES * topics * CTRF_ESTIMATE_FIELDS, sizeof(double)))};
}

estimates_t difference_estimates(const findings_t *findings, int32_t kind, size_t one,
                                 size_t other) {
    estimates_t estimates = new_estimates(findings);
    for (int32_t measure = 0; measure < MEASURES; measure++)
        require(ctrf_summary_compare(findings->summary, kind, one, other, measure,
                                     estimate_of(&estimates, measure, 0), NULL));
    return estimates;
}

static bool is_compared(const findings_t *findings, int32_t kind) {
    return findings->compares && kind == findings->compared_kind;
}

estimates_t part_estimates(const findings_t *findings, int32_t kind, size_t part) {
    estimates_t estimates = new_estimates(findings);
    for (int32_t measure = 0; measure < MEASURES; measure++)
        require(ctrf_summary_estimates(findings->summary, kind, part, 1, measure,
                                       estimate_of(&estimates, measure, 0), NULL));
    if (is_compared(findings, kind)) {
        size_t other = findings->compared[part == findings->compared[0]];
        estimates_t gaps = difference_estimates(findings, kind, part, other);
        for (size_t i = 0; i < MEASURES * estimates.topics; i++)
            estimates.values[i * CTRF_ESTIMATE_FIELDS + CTRF_ESTIMATE_DIFFERS] =
                gaps.values[i * CTRF_ESTIMATE_FIELDS + CTRF_ESTIMATE_DIFFERS];
        free(gaps.values);
    }
    return estimates;
}

estimates_t trend_estimates(const findings_t *findings) {
    estimates_t estimates = new_estimates(findings);
    for (int32_t measure = 0; measure < MEASURES; measure++)
        require(ctrf_summary_trends(findings->summary, measure, estimate_of(&estimates, measure, 0),
                                    NULL));
    return estimates;
}

bool topic_differs(const estimates_t *estimates, size_t topic) {
    for (int32_t measure = 0; measure < MEASURES; measure++)
        if (estimate_of(estimates, measure, topic)[CTRF_ESTIMATE_DIFFERS] != 0)
            return true;
    return false;
}

size_t listed_count(const findings_t *findings, int32_t kind) {
    return is_compared(findings, kind) ? COUNT_OF(findings->compared)
                                       : ctrf_summary_part_count(findings->summary, kind);
}

size_t listed_part(const findings_t *findings, int32_t kind, size_t index) {
    return is_compared(findings, kind) ? findings->compared[index] : index;
}

topic_list_t shown_topics(const findings_t *findings) {
    topic_list_t topics = {0};
    for (size_t topic = 0; topic < ctrf_summary_topic_count(findings->summary); topic++)
        if (!ctrf_summary_topic_hidden(findings->summary, topic))
            LIST_PUSH(topics, topic);
    return topics;
}

static bool comes_before(const estimates_t *estimates, size_t one, size_t other) {
    double gap = estimate_of(estimates, CTRF_MEASURE_COMPLAINTS, one)[CTRF_ESTIMATE_COUNT] -
                 estimate_of(estimates, CTRF_MEASURE_COMPLAINTS, other)[CTRF_ESTIMATE_COUNT];
    return gap > 0 ||
           (gap == 0 &&
            estimate_of(estimates, CTRF_MEASURE_MENTIONS, one)[CTRF_ESTIMATE_COUNT] >
                estimate_of(estimates, CTRF_MEASURE_MENTIONS, other)[CTRF_ESTIMATE_COUNT]);
}

topic_list_t topics_by_complaints(const findings_t *findings, const estimates_t *estimates) {
    topic_list_t topics = shown_topics(findings);
    for (size_t i = 1; i < topics.count; i++) {
        size_t topic = topics.items[i], place = i;
        for (; place > 0 && comes_before(estimates, topic, topics.items[place - 1]); place--)
            topics.items[place] = topics.items[place - 1];
        topics.items[place] = topic;
    }
    return topics;
}

phrases_t commonest_phrases(const findings_t *findings, int32_t kind, size_t part, size_t topic,
                            int32_t ranking) {
    phrases_t phrases = {0};
    require(ctrf_summary_phrases(findings->summary, kind, part, topic, ranking, phrases.texts,
                                 phrases.counts, MOST_LISTED, &phrases.count, NULL));
    return phrases;
}

shortlist_t standouts(const findings_t *findings, size_t group, int32_t ranking) {
    shortlist_t topics = {0};
    require(ctrf_summary_standouts(findings->summary, group, ranking, topics.numbers, SHORTLIST,
                                   &topics.count, NULL));
    return topics;
}

shortlist_t similar_groups(const findings_t *findings, size_t group) {
    size_t among = MOST_PAIRS / ctrf_summary_part_count(findings->summary, CTRF_PART_GROUP);
    shortlist_t groups = {0};
    require(ctrf_summary_similar_groups(
        findings->summary, group, among > FEWEST_CANDIDATES ? among : FEWEST_CANDIDATES,
        groups.numbers, groups.values, SHORTLIST, &groups.count, NULL));
    return groups;
}

bool is_unstable(const ctrf_model_t *model, size_t topic) {
    return ctrf_model_topic_stabilities(model)[topic] < CTRF_STABLE;
}
