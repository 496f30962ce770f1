/* What sets each group apart, and which groups are alike. */
#include "base/best.h"
#include "platform/float_mode.h"
#include "summary/folding.h"
#include "summary/summary.h"

#include <math.h>

/* A group is liked or disliked for a topic on the word of at least this many reviews, at a rate
 * this many standard errors above that of all groups. That is a hint, and weaker than differing. */
static const double STANDOUT_REVIEWS = 2, STANDOUT_ERRORS = 2;

/* A word of this many bytes is not inside another by chance: "virgin" in "virginatlantic". */
enum { TELLING_BYTES = 6 };

/* A group's shrunk rate, less that of all groups. */
static double excess(const ctrf_view *view, size_t group, size_t topic, int32_t measure) {
    ctrf_range interval;
    return ctrf_view_estimate(view, ctrf_view_sample(view, group, topic, measure), topic, measure,
                              &interval) -
           ctrf_sample_mean(ctrf_view_pooled(view, topic, measure)->pooled);
}

static float dot(const float *one, const float *other, size_t count) {
    enum { LANES = 8 }; /* separate sums, which the compiler can keep in one vector */
    float sums[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += one[i + lane] * other[i + lane];
    for (; i < count; i++)
        sum += one[i] * other[i];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

ctrf_status_t ctrf_make_profiles(ctrf_analysis *analysis, ctrf_error_t *error) {
    const ctrf_view *view = &analysis->views[CTRF_PART_GROUP];
    size_t topics = view->table->topics, groups = view->order.size;
    CTRF_TRY(CTRF_RESIZE(analysis->profiles, groups * 2 * topics, error));
    CTRF_TRY(CTRF_RESIZE(analysis->profile_norms, groups, error));
    for (size_t group = 0; group < groups; group++) {
        float *profile = analysis->profiles.at + group * 2 * topics;
        for (size_t topic = 0; topic < topics; topic++) {
            profile[topic] = (float)excess(view, group, topic, CTRF_MEASURE_MENTIONS);
            profile[topics + topic] = (float)(excess(view, group, topic, CTRF_MEASURE_PRAISE) -
                                              excess(view, group, topic, CTRF_MEASURE_COMPLAINTS));
        }
        analysis->profile_norms.at[group] = sqrtf(dot(profile, profile, 2 * topics));
    }
    return CTRF_OK;
}

const float *ctrf_summary_profiles(const ctrf_summary_t *summary) {
    return summary && summary->analysis ? summary->analysis->profiles.at : NULL;
}

static ctrf_status_t rank_groups(const ctrf_analysis *analysis, size_t width, size_t group,
                                 size_t among, ctrf_best *best, ctrf_error_t *error) {
    const float *profiles = analysis->profiles.at, *norms = analysis->profile_norms.at;
    for (size_t other = 0; other < among; other++) {
        float scale = norms[group] * norms[other];
        float product = dot(profiles + group * width, profiles + other * width, width);
        if (other != group && scale > 0 && !(best->full && product <= best->least * scale))
            CTRF_TRY(ctrf_best_offer(best, product / scale, other, error));
    }
    ctrf_best_sort(best);
    return CTRF_OK;
}

ctrf_status_t ctrf_summary_similar_groups(const ctrf_summary_t *summary, size_t group, size_t among,
                                          uint32_t *groups, double *similarities, size_t capacity,
                                          size_t *found, ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(groups, error);
    CTRF_REQUIRE(similarities, error);
    CTRF_REQUIRE(found, error);
    CTRF_TRY(ctrf_summary_check_parts(summary, CTRF_PART_GROUP, group, 1, error));
    CTRF_OWN_FLOAT_MODE(host);
    size_t count = ctrf_summary_part_count(summary, CTRF_PART_GROUP);
    ctrf_best best = {.most = capacity};
    ctrf_status_t status = rank_groups(summary->analysis, 2 * summary->topics.size, group,
                                       among ? CTRF_MIN(among, count) : count, &best, error);
    for (size_t i = 0; status == CTRF_OK && i < best.list.size; i++) {
        groups[i] = (uint32_t)best.list.at[i].item;
        similarities[i] = CTRF_CLAMP(best.list.at[i].score, -1, 1);
    }
    if (status == CTRF_OK)
        *found = best.list.size;
    free(best.list.at);
    return status;
}

/* Whether a word, with its spaces, is the first letters of a folded name: " ba ". */
static bool is_initials(const char *word, const char *name) {
    for (word++; name[1]; name = strchr(name + 1, ' '))
        if (*word++ != name[1])
            return false;
    return *word == ' ';
}

/* A topic that the user named "pool" is also about the pool of the Pool Hotel, so it counts only if
 * the two names are the same. */
bool ctrf_is_own_name(const ctrf_summary_t *summary, size_t number, size_t part) {
    const ctrf_summary_topic *topic = &summary->topics.at[number];
    const char *group = ctrf_summary_part_name(summary, CTRF_PART_GROUP, part);
    char name[CTRF_FOLDED_SIZE], label[CTRF_FOLDED_SIZE], word[CTRF_FOLDED_SIZE];
    ctrf_fold_words(group, strlen(group), name);
    ctrf_fold_words(topic->label.at, topic->label.size - 1, label);
    if (topic->named_by_user)
        return strcmp(name, label) == 0;
    for (const char *start = label; start[1]; start = strchr(start + 1, ' ')) {
        size_t length = strcspn(start + 1, " ");
        memcpy(word, start, length + 2);
        word[length + 2] = '\0';
        if (length > 1 && (strstr(name, word) || is_initials(word, name)))
            return true;
        word[length + 1] = '\0';
        if (length >= TELLING_BYTES && strstr(name, word + 1))
            return true;
    }
    return false;
}

/* Above 0 if the group stands out for the topic on that side. */
static double standout_score(const ctrf_summary_t *summary, size_t group, size_t topic,
                             size_t side) {
    const ctrf_view *view = ctrf_summary_view(summary, CTRF_PART_GROUP);
    int32_t measure = side == CTRF_PRAISE ? CTRF_MEASURE_PRAISE : CTRF_MEASURE_COMPLAINTS;
    int32_t opposite = side == CTRF_PRAISE ? CTRF_MEASURE_COMPLAINTS : CTRF_MEASURE_PRAISE;
    ctrf_sample own = ctrf_view_sample(view, group, topic, measure);
    ctrf_sample pooled = ctrf_view_pooled(view, topic, measure)->pooled;
    double deviation = sqrt(ctrf_sample_variance(pooled) / own.size);
    if (own.events < STANDOUT_REVIEWS ||
        ctrf_sample_mean(own) - ctrf_sample_mean(pooled) <= STANDOUT_ERRORS * deviation)
        return 0;
    /* What is merely talked about more has more of both sides, in the usual proportion. */
    double against = ctrf_view_sample(view, group, topic, opposite).events;
    if (against > own.events &&
        against * pooled.events >=
            own.events * ctrf_view_pooled(view, topic, opposite)->pooled.events)
        return 0;
    if (ctrf_is_own_name(summary, topic, group))
        return 0;
    double opinion = summary->analysis->profiles.at[(2 * group + 1) * summary->topics.size + topic];
    return side == CTRF_PRAISE ? opinion : -opinion;
}

ctrf_status_t ctrf_summary_standouts(const ctrf_summary_t *summary, size_t group, int32_t ranking,
                                     uint32_t *topics, size_t capacity, size_t *found,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(topics, error);
    CTRF_REQUIRE(found, error);
    CTRF_TRY(ctrf_summary_check_parts(summary, CTRF_PART_GROUP, group, 1, error));
    size_t side = ctrf_side_of_ranking(ranking);
    if (side == CTRF_SIDES)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "there is no ranking %d of a group's topics",
                         ranking);
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_best best = {.most = capacity};
    ctrf_status_t status = CTRF_OK;
    for (size_t topic = 0; status == CTRF_OK && topic < summary->topics.size; topic++) {
        double score = standout_score(summary, group, topic, side);
        if (score > 0)
            status = ctrf_best_offer(&best, score, topic, error);
    }
    if (status == CTRF_OK) {
        ctrf_best_sort(&best);
        for (size_t i = 0; i < best.list.size; i++)
            topics[i] = (uint32_t)best.list.at[i].item;
        *found = best.list.size;
    }
    free(best.list.at);
    return status;
}
