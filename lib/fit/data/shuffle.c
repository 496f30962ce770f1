#include "fit/data/shuffle.h"

#include "base/random.h"

/* A text of a few topic words, or one that fills a good part of the corpus, is no copy but a stock
 * phrase, which new documents will repeat too. */
enum { SHORTEST_COPY = 6, MOST_COPIES = 8, MOST_COPIES_ONE_IN = 500 };

static uint64_t own_key(const ctrf_training_set *set, size_t number) {
    ctrf_random random = ctrf_random_stream(set->settings->seed, set->cluster->rank << 32 | number);
    return ctrf_random_next(&random);
}

ctrf_shuffle_key ctrf_draw_key(const ctrf_training_set *set, const ctrf_site *sites, size_t count,
                               uint64_t group, size_t number) {
    uint64_t key = ctrf_mix(set->settings->seed + 1);
    if (group)
        return (ctrf_shuffle_key){ctrf_mix(key + group), number};
    for (size_t t = 0; t < count; t++)
        key = ctrf_mix(key + sites[t].word);
    return (ctrf_shuffle_key){count < SHORTEST_COPY ? own_key(set, number) : key, number};
}

static int compare(const void *left, const void *right) {
    const ctrf_shuffle_key *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->document > b->document) - (a->document < b->document);
}

static void sort_keys(const ctrf_training_set *set, ctrf_shuffle_key *keys) {
    size_t count = set->documents;
    qsort(keys, count, sizeof *keys, compare);
    bool redrawn = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end].key == keys[first].key)
            end++;
        if (end - first <= MOST_COPIES + count / MOST_COPIES_ONE_IN)
            continue;
        for (size_t i = first; i < end; i++)
            keys[i].key = own_key(set, keys[i].document);
        redrawn = true;
    }
    if (redrawn)
        qsort(keys, count, sizeof *keys, compare);
}

/* Puts an array with `size` bytes for each document into the order of the keys. */
static ctrf_status_t arrange(const ctrf_training_set *set, const ctrf_shuffle_key *keys,
                             void *items, size_t size, ctrf_error_t *error) {
    ctrf_bytes before = {0};
    CTRF_TRY(CTRF_APPEND(before, items, set->documents * size, error));
    for (size_t place = 0; place < set->documents; place++)
        ctrf_copy((char *)items + place * size, before.at + keys[place].document * size, size);
    free(before.at);
    return CTRF_OK;
}

ctrf_status_t ctrf_shuffle(ctrf_training_set *set, ctrf_shuffle_key *keys, ctrf_error_t *error) {
    sort_keys(set, keys);
    CTRF_TRY(arrange(set, keys, set->records.at, sizeof *set->records.at, error));
    CTRF_TRY(arrange(set, keys, set->sites.at, sizeof *set->sites.at, error));
    CTRF_TRY(arrange(set, keys, set->targets.weights.at, sizeof *set->targets.weights.at, error));
    return arrange(set, keys, set->targets.values.at,
                   set->targets.width * sizeof *set->targets.values.at, error);
}
