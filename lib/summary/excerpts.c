/* Reading a summary's quotes and phrases. */
#include "base/best.h"
#include "platform/float_mode.h"
#include "summary/summary.h"

/* What was said once is no common phrase. */
enum { LEAST_PHRASE_COUNT = 2 };

static const ctrf_excerpts *excerpts_of(const ctrf_summary_t *summary, int32_t kind, size_t part,
                                        size_t topic, size_t side) {
    const ctrf_view *view = ctrf_summary_view(summary, kind);
    return ctrf_table_excerpts(view->table,
                               ctrf_table_cell(view->table, view->order.at[part], topic), side);
}

static const ctrf_quotes *find_quotes(const ctrf_summary_t *summary, int32_t kind, size_t part,
                                      size_t topic, int32_t ranking, int32_t output) {
    if (part >= ctrf_summary_part_count(summary, kind) || topic >= summary->topics.size)
        return NULL;
    const ctrf_quotes *lists = summary->quotes.at + topic * ctrf_quote_lists(summary);
    size_t side = ctrf_side_of_ranking(ranking);
    if (side == CTRF_SIDES)
        return ranking == CTRF_RANK_PROBABLE && kind == CTRF_PART_ALL ? lists : NULL;
    if (output != -1 && (kind != CTRF_PART_ALL || (size_t)output >= summary->outputs))
        return NULL;
    /* What raises the only response is praise. */
    return output == -1 || summary->outputs == 1
               ? &excerpts_of(summary, kind, part, topic, side)->quotes
               : &lists[1 + CTRF_SIDES * (size_t)output + side];
}

const char *ctrf_summary_quote(const ctrf_summary_t *summary, int32_t kind, size_t part,
                               size_t topic, int32_t ranking, int32_t output, size_t quote,
                               size_t *length) {
    const ctrf_quotes *quotes = find_quotes(summary, kind, part, topic, ranking, output);
    const char *text = quotes && quote < quotes->size ? quotes->at[quote].text : NULL;
    if (length)
        *length = text ? strlen(text) : 0;
    return text;
}

static ctrf_status_t rank_phrases(const ctrf_phrases *counted, const ctrf_phrases *spelled,
                                  ctrf_best *best, ctrf_error_t *error) {
    for (size_t slot = 0; slot < (size_t)counted->size * CTRF_BUCKET_SLOTS; slot++) {
        const ctrf_bucket *bucket = &counted->buckets[slot / CTRF_BUCKET_SLOTS];
        uint32_t key = bucket->keys[slot % CTRF_BUCKET_SLOTS];
        uint32_t count = bucket->counts[slot % CTRF_BUCKET_SLOTS];
        /* The key breaks ties, so that the order does not follow from that of the reviews. */
        if (count >= LEAST_PHRASE_COUNT && ctrf_phrases_spelling(spelled, key))
            CTRF_TRY(ctrf_best_offer(best, count + key * 0x1p-33, slot, error));
    }
    ctrf_best_sort(best);
    return CTRF_OK;
}

ctrf_status_t ctrf_summary_phrases(const ctrf_summary_t *summary, int32_t kind, size_t part,
                                   size_t topic, int32_t ranking, const char **phrases,
                                   uint32_t *counts, size_t capacity, size_t *found,
                                   ctrf_error_t *error) {
    CTRF_REQUIRE(summary, error);
    CTRF_REQUIRE(phrases, error);
    CTRF_REQUIRE(counts, error);
    CTRF_REQUIRE(found, error);
    CTRF_TRY(ctrf_summary_check_parts(summary, kind, part, 1, error));
    size_t side = ctrf_side_of_ranking(ranking);
    if (topic >= summary->topics.size || side == CTRF_SIDES)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "there is no topic %zu or no ranking %d of phrases", topic, ranking);
    CTRF_OWN_FLOAT_MODE(host);
    const ctrf_phrases *counted = &excerpts_of(summary, kind, part, topic, side)->phrases;
    const ctrf_phrases *spelled = &excerpts_of(summary, CTRF_PART_ALL, 0, topic, side)->phrases;
    ctrf_best best = {.most = capacity};
    ctrf_status_t status = rank_phrases(counted, spelled, &best, error);
    for (size_t i = 0; status == CTRF_OK && i < best.list.size; i++) {
        size_t slot = best.list.at[i].item;
        const ctrf_bucket *bucket = &counted->buckets[slot / CTRF_BUCKET_SLOTS];
        phrases[i] = ctrf_phrases_spelling(spelled, bucket->keys[slot % CTRF_BUCKET_SLOTS]);
        counts[i] = bucket->counts[slot % CTRF_BUCKET_SLOTS];
    }
    if (status == CTRF_OK)
        *found = best.list.size;
    free(best.list.at);
    return status;
}
