#include "corpus/tally.h"

void ctrf_tally_free(ctrf_tally *tally) {
    ctrf_strings_free(&tally->keys);
    free(tally->counters.at);
    *tally = (ctrf_tally){.width = tally->width};
}

uint64_t *ctrf_tally_add(ctrf_tally *tally, const char *key, size_t length, ctrf_error_t *error) {
    uint32_t id;
    if (CTRF_RESERVE(tally->counters, tally->counters.size + tally->width, error) != CTRF_OK ||
        ctrf_strings_add(&tally->keys, key, length, &id, error) != CTRF_OK)
        return NULL;
    while (tally->counters.size < (id + (size_t)1) * tally->width)
        tally->counters.at[tally->counters.size++] = 0;
    return ctrf_tally_at(tally, id);
}

/* `counters` need not be aligned. */
static ctrf_status_t add_counters(ctrf_tally *tally, const char *key, size_t length,
                                  const void *counters, ctrf_error_t *error) {
    uint64_t *sums = ctrf_tally_of(tally, key, length, error);
    if (!sums)
        return error->status;
    for (size_t i = 0; i < tally->width; i++) {
        uint64_t counter;
        memcpy(&counter, (const char *)counters + i * sizeof counter, sizeof counter);
        sums[i] += counter;
    }
    return CTRF_OK;
}

static ctrf_status_t add_frequent(ctrf_tally *tally, const ctrf_tally *part, uint64_t least,
                                  ctrf_error_t *error) {
    for (size_t id = 0; id < ctrf_strings_size(&part->keys); id++) {
        size_t length;
        const char *key = ctrf_strings_get(&part->keys, id, &length);
        if (*ctrf_tally_at(part, id) >= least)
            CTRF_TRY(add_counters(tally, key, length, ctrf_tally_at(part, id), error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_tally_absorb(ctrf_tally *tally, ctrf_tally *part, ctrf_error_t *error) {
    if (!tally->counters.size) {
        ctrf_tally empty = *tally;
        *tally = *part;
        *part = empty;
    }
    CTRF_TRY(add_frequent(tally, part, 0, error));
    ctrf_strings_clear(&part->keys);
    part->counters.size = 0;
    return CTRF_OK;
}

static size_t count_frequent(const ctrf_tally *tallies, size_t count, uint64_t least) {
    size_t frequent = 0;
    for (const ctrf_tally *tally = tallies; tally < tallies + count; tally++)
        for (size_t i = 0; i < tally->counters.size; i += tally->width)
            frequent += tally->counters.at[i] >= least;
    return frequent;
}

uint64_t ctrf_tally_threshold(const ctrf_tally *tallies, size_t count, size_t most) {
    uint64_t enough = 1;
    while (count_frequent(tallies, count, enough) > most)
        enough *= 2;
    for (uint64_t step = enough / 4; step; step /= 2)
        if (count_frequent(tallies, count, enough - step) <= most)
            enough -= step;
    return enough;
}

ctrf_status_t ctrf_tally_prune(ctrf_tally *tally, uint64_t least, ctrf_error_t *error) {
    if (least <= 1)
        return CTRF_OK;
    ctrf_tally all = *tally;
    *tally = (ctrf_tally){.width = all.width};
    ctrf_status_t status = add_frequent(tally, &all, least, error);
    ctrf_tally_free(&all);
    return status;
}

/* On the wire a string is its length, its counters and its bytes. */
static ctrf_status_t exchange(ctrf_tally *tally, ctrf_cluster *cluster, ctrf_bytes *own,
                              ctrf_bytes *all, ctrf_error_t *error) {
    size_t counters = tally->width * sizeof(uint64_t);
    for (size_t id = 0; id < ctrf_strings_size(&tally->keys); id++) {
        size_t length;
        const char *key = ctrf_strings_get(&tally->keys, id, &length);
        CTRF_TRY(CTRF_APPEND(*own, &(uint32_t){(uint32_t)length}, sizeof(uint32_t), error));
        CTRF_TRY(CTRF_APPEND(*own, ctrf_tally_at(tally, id), counters, error));
        CTRF_TRY(CTRF_APPEND(*own, key, length, error));
    }
    CTRF_TRY(ctrf_cluster_gather(cluster, own->at, own->size, all, error));
    ctrf_strings_clear(&tally->keys);
    tally->counters.size = 0;
    for (const char *at = all->at; at < all->at + all->size;) {
        uint32_t length;
        memcpy(&length, at, sizeof length);
        at += sizeof length;
        CTRF_TRY(add_counters(tally, at + counters, length, at, error));
        at += counters + length;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_tally_share(ctrf_tally *tally, ctrf_cluster *cluster, ctrf_error_t *error) {
    if (cluster->size == 1)
        return CTRF_OK;
    ctrf_bytes own = {0}, all = {0};
    ctrf_status_t status = exchange(tally, cluster, &own, &all, error);
    free(own.at);
    free(all.at);
    return status;
}
