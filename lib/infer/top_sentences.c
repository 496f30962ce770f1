/* A topic's best sentences in one result. */
#include "base/best.h"
#include "infer/result.h"
#include "platform/float_mode.h"

#include <math.h>

/* A sentence with a score of 0 or less is left out. */
static double sentence_score(const ctrf_result_t *result, const ctrf_whereabouts *where,
                             size_t sentence, int32_t ranking, size_t output) {
    const ctrf_desk *desk = &result->desks.at[where->desk];
    double quality = ctrf_example_quality(desk->sentence_purities.at[sentence],
                                          desk->sentence_lengths.at[sentence]);
    if (ranking == CTRF_RANK_PROBABLE)
        return quality;
    double sign = ranking == CTRF_RANK_PRAISING ? 1 : -1;
    /* Contributions are measured from the average review, where mild praise would be damning. */
    if (result->outputs == 1)
        return sign * desk->sentence_polarities.at[sentence] > 0
                   ? quality * fabsf(desk->sentence_sentiments.at[sentence])
                   : 0;
    return sign * quality *
           ctrf_example_weight(desk->sentence_contributions.at[sentence * result->outputs + output],
                               where->tokens);
}

static ctrf_status_t rank_sentences(const ctrf_result_t *result, size_t topic, int32_t ranking,
                                    size_t output, ctrf_best *best, ctrf_error_t *error) {
    for (size_t document = 0; document < result->size; document++) {
        const ctrf_whereabouts *where = &result->whereabouts.at[document];
        for (size_t i = 0; result->known_words.at[document] && i < where->sentences; i++) {
            if (result->desks.at[where->desk].sentence_topics.at[where->sentence + i] != topic)
                continue;
            double score = sentence_score(result, where, where->sentence + i, ranking, output);
            if (score > 0)
                CTRF_TRY(ctrf_best_offer(best, score, (uint64_t)document << 32 | i, error));
        }
    }
    ctrf_best_sort(best);
    return CTRF_OK;
}

/* Writes the first of each wording, until `seen` has `capacity` of them. */
static void write_distinct(const ctrf_result_t *result, const ctrf_best *ranked, ctrf_index *seen,
                           uint32_t *pairs, size_t capacity) {
    for (size_t i = 0; i < ranked->list.size && seen->keys.size < capacity; i++) {
        uint32_t document = (uint32_t)(ranked->list.at[i].item >> 32);
        uint32_t sentence = (uint32_t)ranked->list.at[i].item;
        const ctrf_whereabouts *where = &result->whereabouts.at[document];
        uint64_t key = result->desks.at[where->desk].sentence_keys.at[where->sentence + sentence];
        size_t next = seen->keys.size;
        if (ctrf_index_number(seen, key) == next) {
            pairs[2 * next] = document;
            pairs[2 * next + 1] = sentence;
        }
    }
}

ctrf_status_t ctrf_result_top_sentences(const ctrf_result_t *result, size_t topic, int32_t ranking,
                                        size_t output, uint32_t *pairs, size_t capacity,
                                        size_t *found, ctrf_error_t *error) {
    CTRF_REQUIRE(result, error);
    CTRF_REQUIRE(pairs, error);
    CTRF_REQUIRE(found, error);
    CTRF_OWN_FLOAT_MODE(host);
    if (result->detail == CTRF_DETAIL_NONE)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "sentences need the option detail=tokens");
    bool signed_ranking = ranking == CTRF_RANK_PRAISING || ranking == CTRF_RANK_DAMNING;
    if (topic >= result->topics ||
        !(signed_ranking ? output < result->outputs : ranking == CTRF_RANK_PROBABLE))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "there is no topic %zu, no ranking %d of sentences or no output %zu",
                         topic, ranking, output);
    /* A stock sentence may take any number of the first places, so all are ranked. */
    ctrf_best ranked = {.most = SIZE_MAX};
    ctrf_index seen = {0};
    ctrf_status_t status = rank_sentences(result, topic, ranking, output, &ranked, error);
    if (status == CTRF_OK)
        status = ctrf_index_reset(&seen, CTRF_MIN(capacity, ranked.list.size) + 1, error);
    if (status == CTRF_OK) {
        write_distinct(result, &ranked, &seen, pairs, capacity);
        *found = seen.keys.size;
    }
    ctrf_index_free(&seen);
    free(ranked.list.at);
    return status;
}
