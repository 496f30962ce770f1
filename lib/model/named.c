#include "model/named.h"

#include "base/bounds.h"

#include <math.h>

/* The lift at which the named topics take half of a word. It scales all of a word's emissions
 * alike, so it moves no posterior: it only keeps a topic's emissions from adding up to more than
 * about 1. */
static const float HALF_LIFT = 3;
static const float MOST_SHARPNESS = 20;

/* Even odds need evidence of SCALE (words + 1)^LENGTH_POWER, by a logistic regression on labelled
 * sentences. */
static const float EVIDENCE_SCALE = 0.135F, LENGTH_POWER = 0.75F;

void ctrf_named_free(ctrf_named_topics *named) {
    CTRF_FREE_ALL(named->topics.at, named->memberships.at);
}

ctrf_status_t ctrf_named_copy(ctrf_named_topics *to, const ctrf_named_topics *from,
                              ctrf_error_t *error) {
    if (!from->topics.size)
        return CTRF_OK;
    to->sharpness = from->sharpness;
    to->taught = from->taught;
    CTRF_TRY(CTRF_APPEND(to->topics, from->topics.at, from->topics.size, error));
    return CTRF_APPEND(to->memberships, from->memberships.at, from->memberships.size, error);
}

bool ctrf_named_are_sound(const ctrf_named_topics *named, size_t names, size_t topics,
                          size_t words) {
    size_t count = named->topics.size;
    if ((count ? count != names : named->taught) || named->memberships.size != words * count)
        return false;
    for (size_t name = 0; name < count; name++)
        if (named->topics.at[name] >= topics ||
            ctrf_name_of_topic(named, named->topics.at[name]) != name)
            return false;
    return named->sharpness >= 0 && named->sharpness <= MOST_SHARPNESS &&
           ctrf_all_within(&named->memberships, 0, 1);
}

float ctrf_free_part(const ctrf_named_topics *named, size_t word, float *lifts) {
    const float *memberships = ctrf_memberships_of(named, word);
    float most = 0, total = 0;
    for (size_t name = 0; name < named->topics.size; name++)
        most = CTRF_MAX(most, memberships[name]);
    float scale = most > 0 ? (expf(named->sharpness * most) - 1) / sqrtf(most) : 0;
    for (size_t name = 0; name < named->topics.size; name++) {
        float lift = scale * sqrtf(memberships[name]);
        if (lifts)
            lifts[name] = lift;
        total += lift;
    }
    return HALF_LIFT / (HALF_LIFT + total);
}

float ctrf_mention_log_odds(float evidence, size_t words) {
    return CTRF_EVIDENCE_POWER * (logf((evidence + CTRF_LEAST_EVIDENCE) / EVIDENCE_SCALE) -
                                  LENGTH_POWER * logf((float)words + 1));
}

float ctrf_mention_evidence(float log_odds, size_t words) {
    return EVIDENCE_SCALE *
               expf(log_odds / CTRF_EVIDENCE_POWER + LENGTH_POWER * logf((float)words + 1)) -
           CTRF_LEAST_EVIDENCE;
}
