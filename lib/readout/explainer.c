#include "readout/explainer.h"

static void free_channels(ctrf_channels *channels) {
    CTRF_FREE_ALL(channels->rates.at, channels->owned.at, channels->topics.at);
}

void ctrf_explainer_free(ctrf_explainer *explainer) {
    ctrf_reading_free(&explainer->reading);
    free_channels(&explainer->polarity);
    free_channels(&explainer->words);
    CTRF_FREE_ALL(explainer->owners.at, explainer->feature_counts.at, explainer->polarities.at);
}

ctrf_status_t ctrf_explainer_find_owners(ctrf_explainer *explainer, const ctrf_record *record,
                                         size_t topic_words, ctrf_error_t *error) {
    enum { FAR = 1 << 22 }; /* further than any document is long */
    uint32_t count = record->count.tokens, sites = record->count.sites;
    CTRF_TRY(CTRF_RESIZE(explainer->owners, count, error));
    uint32_t *restrict owners = explainer->owners.at;
    const uint32_t *tokens = record->tokens;

    /* Forwards, the distance to the site before; backwards, the choice between it and the next. */
    uint32_t distance = FAR;
    for (uint32_t i = 0; i < count; i++) {
        distance |= !!(tokens[i] & CTRF_OPENS_SENTENCE) * FAR;
        owners[i] = distance = (distance + 1) & (ctrf_is_site(tokens[i], topic_words) - 1U);
    }
    uint32_t next = sites;
    distance = FAR;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t is_site = !owners[i];
        next -= is_site;
        distance = (distance + 1) & (is_site - 1);
        uint32_t nearest = next - (owners[i] < distance);
        owners[i] = owners[i] & distance & FAR ? sites : nearest;
        distance |= !!(tokens[i] & CTRF_OPENS_SENTENCE) * FAR;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_explainer_read(ctrf_explainer *explainer, const ctrf_terms *terms,
                                  ctrf_error_t *error) {
    CTRF_TRY(ctrf_read_terms(&explainer->reading, terms, explainer->record, error));
    return ctrf_explainer_find_owners(explainer, explainer->record, explainer->view.topic_words,
                                      error);
}

ctrf_status_t ctrf_channels_open(ctrf_channels *channels, const ctrf_explainer *explainer,
                                 size_t count, ctrf_error_t *error) {
    channels->count = count;
    CTRF_TRY(ctrf_check_cells(explainer->record->count.tokens, count, error));
    return CTRF_ZEROED(channels->rates, explainer->reading.found.size * count, error);
}

ctrf_status_t ctrf_channels_split(ctrf_channels *channels, const ctrf_explainer *explainer,
                                  ctrf_error_t *error) {
    const ctrf_topic_view *view = &explainer->view;
    size_t sites = explainer->record->count.sites, tokens = explainer->record->count.tokens;
    CTRF_TRY(CTRF_ZEROED(channels->topics, channels->count * view->stride, error));
    for (size_t c = 0; c < channels->count; c++) {
        CTRF_TRY(CTRF_ZEROED(channels->owned, sites + 1, error));
        float *restrict owned = channels->owned.at;
        for (size_t i = 0; i < tokens; i++)
            owned[explainer->owners.at[i]] +=
                ctrf_token_amount(channels, &explainer->reading, i, c);
        float *row = channels->topics.at + c * view->stride;
        view->kernel->mix_rows(row, view->marginals, view->node_of, owned, sites, view->stride);
        view->kernel->add_scaled(row, owned[sites], view->shares, view->stride);
    }
    return CTRF_OK;
}
