#include "fit/topics/sentences.h"

#include "base/random.h"

enum { DEALT_SENTENCE_WORDS = 8 };

static void end_sentence(ctrf_ids *words) {
    if (words->size && words->at[words->size - 1] != CTRF_NONE)
        words->at[words->size++] = CTRF_NONE;
}

static void add_in_order(ctrf_ids *words, const ctrf_record *record, size_t topic_words) {
    const ctrf_site *site = record->sites;
    for (size_t i = 0; i < record->count.tokens; i++) {
        if (record->tokens[i] & CTRF_OPENS_SENTENCE)
            end_sentence(words);
        if (ctrf_is_site(record->tokens[i], topic_words))
            words->at[words->size++] = site++->word;
    }
}

static void add_shuffled(ctrf_ids *words, const ctrf_record *record) {
    size_t count = record->count.sites;
    /* The order lies in the second half of the room, which the words fill only behind it. */
    uint32_t *order = words->at + words->size + count;
    ctrf_random random = ctrf_random_stream(count, words->size);
    ctrf_random_order(&random, order, count);
    for (size_t i = 0; i < count; i++) {
        words->at[words->size++] = record->sites[order[i]].word;
        if ((i + 1) % DEALT_SENTENCE_WORDS == 0)
            end_sentence(words);
    }
}

ctrf_status_t ctrf_sentence_sample_add(ctrf_sentence_sample *sample, const ctrf_record *record,
                                       size_t topic_words, ctrf_error_t *error) {
    ctrf_ids *words = &sample->words;
    CTRF_TRY(CTRF_RESERVE(*words, words->size + 2 * (size_t)record->count.sites + 1, error));
    if (record->count.sets > record->count.token_sets && record->count.tokens)
        add_in_order(words, record, topic_words);
    else
        add_shuffled(words, record);
    end_sentence(words);
    return CTRF_OK;
}

ctrf_status_t ctrf_sentence_sample_gather(ctrf_sentence_sample *sample, ctrf_cluster *cluster,
                                          ctrf_error_t *error) {
    if (cluster->size == 1)
        return CTRF_OK;
    ctrf_ids *words = &sample->words;
    ctrf_bytes all = {0};
    ctrf_status_t status =
        ctrf_cluster_gather(cluster, words->at, words->size * sizeof *words->at, &all, error);
    if (status == CTRF_OK)
        status = CTRF_RESIZE(*words, all.size / sizeof *words->at, error);
    if (status == CTRF_OK)
        ctrf_copy(words->at, all.at, all.size);
    free(all.at);
    return status;
}
