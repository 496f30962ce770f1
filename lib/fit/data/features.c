#include "fit/data/features.h"

#include "corpus/categories.h"
#include "fit/data/names.h"

#include <float.h>
#include <math.h>

/* A standardised value counts as at most this, or its square would swamp the potentials. */
static const double LARGEST_VALUE = 5;

static ctrf_status_t add_feature(ctrf_vocabulary *vocabulary, const char *name,
                                 ctrf_feature feature, ctrf_error_t *error) {
    uint32_t id;
    CTRF_TRY(ctrf_strings_add(&vocabulary->feature_names, name, strlen(name), &id, error));
    if (id < vocabulary->features.size && vocabulary->features.at[id].kind == feature.kind)
        return CTRF_OK;
    if (id < vocabulary->features.size)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "'%.100s' is both a %s and a %s feature", name,
                         ctrf_feature_kind_name(vocabulary->features.at[id].kind),
                         ctrf_feature_kind_name(feature.kind));
    if (id == CTRF_MAX_FEATURES + 2) /* the library's own two come on top */
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "there are more than %d features",
                         CTRF_MAX_FEATURES);
    return CTRF_PUSH(vocabulary->features, feature, error);
}

/* Flags stay as they are. A document's number is standardised; a token's or a link's is only
 * scaled, since its 0 means absence. A constant gets a scale of 0. */
static ctrf_feature standardise(int32_t kind, const ctrf_moments *moments) {
    if (moments->graded == 0)
        return (ctrf_feature){kind, 0, 1};
    bool centred = kind == CTRF_FEATURE_DOCUMENT;
    double spread =
        sqrt(moments->squares / moments->count + (centred ? 0 : moments->mean * moments->mean));
    return (ctrf_feature){kind, centred ? (float)moments->mean : 0,
                          spread > 0 ? (float)fmin(1 / spread, FLT_MAX) : 0};
}

static ctrf_status_t add_features(const ctrf_settings *settings, ctrf_vocabulary *vocabulary,
                                  const ctrf_distributions *named, const ctrf_ids *order,
                                  ctrf_error_t *error) {
    size_t earlier = vocabulary->features.size;
    CTRF_TRY(add_feature(vocabulary, CTRF_DEFAULT_FEATURE, (ctrf_feature){CTRF_FEATURE_TOKEN, 0, 1},
                         error));
    if (settings->links == CTRF_LINKS_NEIGHBOURS)
        CTRF_TRY(add_feature(vocabulary, CTRF_NEIGHBOUR_FEATURE,
                             (ctrf_feature){CTRF_FEATURE_LINK, 0, 1}, error));
    for (size_t i = 0; i < order->size; i++) {
        const char *key = ctrf_strings_get(&named->names, order->at[i], NULL);
        ctrf_moments moments = ctrf_moments_without_outliers(&named->list.at[order->at[i]]);
        int32_t kind = key[0] - '0';
        /* A category that the vocabulary came with keeps its spelling, and so its weights. */
        if (kind == CTRF_FEATURE_DOCUMENT &&
            ctrf_find_category_feature(&vocabulary->feature_names, key + 1) < earlier)
            continue;
        if (moments.count > 0 && (kind != CTRF_FEATURE_LINK || settings->links != CTRF_LINKS_NONE))
            CTRF_TRY(add_feature(vocabulary, key + 1, standardise(kind, &moments), error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_choose_features(const ctrf_scan *scan, const ctrf_settings *settings,
                                   ctrf_vocabulary *vocabulary, ctrf_error_t *error) {
    if (!vocabulary->features.size)
        vocabulary->largest_value = LARGEST_VALUE;
    ctrf_ids order = {0};
    ctrf_status_t status = ctrf_sort_names(&scan->features.names, &order, error);
    if (status == CTRF_OK)
        status = add_features(settings, vocabulary, &scan->features, &order, error);
    free(order.at);
    return status;
}
