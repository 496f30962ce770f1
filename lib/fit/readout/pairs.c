#include "fit/readout/pairs.h"

#include "base/random.h"
#include "corpus/tally.h"
#include "fit/data/progress.h"

enum { SHARDS = 64, TASKS = 64, LEAST_COUNT = 2, BANDS = 16 };
enum { TOKENS_PER_TASK = 16000, LEAST_ROOM = 100000 };
/* The tallies are cut back to this many times max_bigrams whenever they have twice as many. */
static const double ROOM = 1.5;

typedef CTRF_VECTOR(uint64_t) keys;

typedef struct __attribute__((aligned(CTRF_ALIGNMENT))) {
    ctrf_reading reading;
} reader;

typedef struct {
    const ctrf_training_set *set;
    ctrf_readout *readout;
    reader *readers; /* one for each worker */
    ctrf_tally shards[SHARDS];
    keys *found; /* by task and shard */
    size_t first, count, each;
    uint64_t least;
} counter;

size_t ctrf_room_for_pairs(const ctrf_training_set *set, const ctrf_readout *readout) {
    if (!ctrf_readout_has(readout, CTRF_BLOCK_WORDS))
        return 0;
    size_t room =
        CTRF_MAX_MODEL_CELLS / readout->outputs.size - ctrf_first_pair_term(&readout->terms);
    return CTRF_MIN(room, set->settings->max_bigrams);
}

static ctrf_status_t find_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    counter *c = context;
    ctrf_reading *reading = &c->readers[worker].reading;
    for (size_t i = task * c->each; i < ctrf_task_end(task, c->count, c->each); i++) {
        ctrf_record record;
        CTRF_TRY(ctrf_fetch(c->set, c->first + i, worker, &record, error));
        CTRF_TRY(ctrf_read_keys(reading, &c->readout->terms, &record, error));
        for (size_t t = 0; t < record.count.tokens && reading->keys.at[t]; t++) {
            uint64_t key = reading->keys.at[t];
            keys *list = &c->found[task * SHARDS + ctrf_mix(key) % SHARDS];
            CTRF_TRY(CTRF_PUSH(*list, key, error));
        }
    }
    return CTRF_OK;
}

static ctrf_status_t count_task(void *context, size_t shard, size_t worker, ctrf_error_t *error) {
    (void)worker;
    counter *c = context;
    ctrf_tally *tally = &c->shards[shard];
    for (size_t task = 0; task < TASKS; task++) {
        keys *list = &c->found[task * SHARDS + shard];
        for (size_t i = 0; i < list->size; i++) {
            if (tally->keys.slots && i + 8 < list->size)
                ctrf_strings_prefetch(&tally->keys, (const char *)&list->at[i + 8],
                                      CTRF_PAIR_BYTES);
            uint64_t *count =
                ctrf_tally_of(tally, (const char *)&list->at[i], CTRF_PAIR_BYTES, error);
            if (!count)
                return error->status;
            ++*count;
        }
        list->size = 0;
    }
    return CTRF_OK;
}

static ctrf_status_t prune_task(void *context, size_t shard, size_t worker, ctrf_error_t *error) {
    (void)worker;
    counter *c = context;
    return ctrf_tally_prune(&c->shards[shard], c->least, error);
}

/* If there are more than `allowed` pairs, keeps at most `most`. */
static ctrf_status_t cut_back(counter *c, size_t allowed, size_t most, ctrf_error_t *error) {
    size_t size = 0;
    for (size_t shard = 0; shard < SHARDS; shard++)
        size += c->shards[shard].counters.size;
    if (size <= allowed)
        return CTRF_OK;
    c->least = ctrf_tally_threshold(c->shards, SHARDS, most);
    return ctrf_pool_run(c->set->pool, SHARDS, prune_task, c, error);
}

static uint64_t key_of(const ctrf_tally *tally, size_t id) {
    uint64_t key = 0;
    memcpy(&key, ctrf_strings_get(&tally->keys, id, NULL), CTRF_PAIR_BYTES);
    return key;
}

static ctrf_status_t forget_known_task(void *context, size_t shard, size_t worker,
                                       ctrf_error_t *error) {
    (void)worker;
    (void)error;
    counter *c = context;
    ctrf_tally *tally = &c->shards[shard];
    for (size_t id = 0; id < tally->counters.size; id++)
        if (tally->counters.at[id] >= LEAST_COUNT &&
            ctrf_pair_table_find(&c->readout->terms.pairs, key_of(tally, id)) != CTRF_NONE)
            tally->counters.at[id] = 0;
    return CTRF_OK;
}

static size_t band_of(uint64_t count) {
    return BANDS - 1 - CTRF_MIN(63 - (size_t)__builtin_clzll(count), BANDS - 1);
}

/* Numbers the pairs roughly by count, so that the weights in most use share cache lines. */
static ctrf_status_t keep_frequent(counter *c, ctrf_error_t *error) {
    size_t room = ctrf_room_for_pairs(c->set, c->readout);
    ctrf_pair_table *pairs = &c->readout->terms.pairs;
    if (pairs->keys.size)
        CTRF_TRY(ctrf_pool_run(c->set->pool, SHARDS, forget_known_task, c, error));
    size_t kept = pairs->keys.size;
    uint64_t least = ctrf_tally_threshold(c->shards, SHARDS, room - kept);
    least = CTRF_MAX(least, LEAST_COUNT);
    keys *bands = c->found;
    for (const ctrf_tally *tally = c->shards; tally < c->shards + SHARDS; tally++) {
        for (size_t id = 0; id < tally->counters.size; id++) {
            if (tally->counters.at[id] < least)
                continue;
            keys *band = &bands[band_of(tally->counters.at[id])];
            CTRF_TRY(CTRF_PUSH(*band, key_of(tally, id), error));
            kept++;
        }
    }
    CTRF_TRY(ctrf_pair_table_reserve(pairs, kept, error));
    for (const keys *band = bands; band < bands + BANDS; band++)
        for (size_t i = 0; i < band->size; i++)
            CTRF_TRY(ctrf_pair_table_add(pairs, band->at[i], error));
    return CTRF_OK;
}

static ctrf_status_t count_pairs(counter *c, ctrf_error_t *error) {
    const ctrf_training_set *set = c->set;
    size_t room = (size_t)(ROOM * (double)CTRF_MAX(set->settings->max_bigrams, LEAST_ROOM));
    CTRF_TRY(CTRF_NEW(c->readers, set->pool->size, error));
    CTRF_TRY(CTRF_NEW(c->found, TASKS * SHARDS, error));
    c->each = CTRF_MAX(1, TOKENS_PER_TASK / (set->mean_tokens + 1));
    for (; c->first < set->documents; c->first += c->count) {
        c->count = CTRF_MIN(set->documents - c->first, TASKS * c->each);
        double done = CTRF_TOPICS_LEARNED + (CTRF_PAIRS_COUNTED - CTRF_TOPICS_LEARNED) *
                                                (double)c->first / (double)set->documents;
        ctrf_pool_stage(set->pool, "counting pairs of words", done, done);
        CTRF_TRY(ctrf_pool_run(set->pool, ctrf_task_count(c->count, c->each), find_task, c, error));
        CTRF_TRY(ctrf_pool_run(set->pool, SHARDS, count_task, c, error));
        CTRF_TRY(cut_back(c, 2 * room, room, error));
    }
    if (set->cluster->size > 1)
        CTRF_TRY(cut_back(c, room / set->cluster->size, room, error));
    for (size_t shard = 0; shard < SHARDS; shard++)
        CTRF_TRY(ctrf_tally_share(&c->shards[shard], set->cluster, error));
    return keep_frequent(c, error);
}

ctrf_status_t ctrf_add_pairs(const ctrf_training_set *set, ctrf_readout *readout,
                             ctrf_error_t *error) {
    if (!ctrf_room_for_pairs(set, readout))
        return CTRF_OK;
    counter c = {.set = set, .readout = readout};
    for (size_t shard = 0; shard < SHARDS; shard++)
        c.shards[shard].width = 1;
    ctrf_status_t status = count_pairs(&c, error);
    for (size_t shard = 0; shard < SHARDS; shard++)
        ctrf_tally_free(&c.shards[shard]);
    for (size_t i = 0; c.found && i < (size_t)TASKS * SHARDS; i++)
        free(c.found[i].at);
    for (size_t i = 0; c.readers && i < set->pool->size; i++)
        ctrf_reading_free(&c.readers[i].reading);
    CTRF_FREE_ALL(c.found, c.readers);
    return status;
}
