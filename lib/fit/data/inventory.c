#include "fit/data/inventory.h"

#include "fit/data/copies.h"

/* Ranks look for copies in each other's documents as long as every one can hold all fingerprints,
 * here in about 700 MB. Beyond that, each looks among its own. */
enum { MOST_SHARED = 1 << 22 };
/* So few texts, each given many times, are a made-up example. Given once they would teach nothing,
 * since a word has to stand in two documents. */
enum { FEWEST_ORIGINALS = 20 };
enum { GROUPED = 1, DISPUTED = 2 }; /* the low bits of a group */
enum { TOKENS_PER_TASK = 1 << 15 };

typedef struct {
    ctrf_pool *pool;
    ctrf_inventory *inventory;
    const ctrf_visit *visit;
    size_t each;
} fingerprinter;

void ctrf_inventory_free(ctrf_inventory *inventory) {
    CTRF_FREE_ALL(inventory->prints.at, inventory->is_copy.at, inventory->groups.at);
}

static ctrf_status_t print_task(void *context, size_t task, size_t worker, ctrf_error_t *error) {
    (void)worker;
    (void)error;
    const fingerprinter *f = context;
    const ctrf_visit *visit = f->visit;
    for (size_t i = task * f->each; i < ctrf_task_end(task, visit->count, f->each); i++)
        ctrf_fingerprint_of(visit->batch, visit->documents[i],
                            &f->inventory->prints.at[visit->number + i]);
    return CTRF_OK;
}

static ctrf_status_t print_visit(void *context, const ctrf_visit *visit, ctrf_error_t *error) {
    fingerprinter *f = context;
    f->visit = visit;
    f->each = 1 + TOKENS_PER_TASK / (ctrf_corpus_mean_tokens(visit->batch) + 1);
    CTRF_TRY(CTRF_RESIZE(f->inventory->prints, visit->number + visit->count, error));
    return ctrf_pool_run(f->pool, ctrf_task_count(visit->count, f->each), print_task, f, error);
}

/* This rank's documents lie in `prints` from `first` on. */
static ctrf_status_t find_among(ctrf_pool *pool, ctrf_fingerprint *prints, size_t count,
                                size_t first, ctrf_inventory *inventory, ctrf_error_t *error) {
    ctrf_copies copies = {0};
    ctrf_status_t status = ctrf_find_copies(pool, prints, count, &copies, error);
    for (size_t d = 0; status == CTRF_OK && d < inventory->prints.size; d++) {
        uint32_t group = copies.groups.at[first + d];
        inventory->is_copy.at[d] = copies.is_copy.at[first + d];
        inventory->groups.at[d] =
            group == CTRF_NONE
                ? 0
                : (uint64_t)group << 2 | GROUPED | (copies.disputed.at[group] ? DISPUTED : 0);
    }
    ctrf_copies_free(&copies);
    return status;
}

static ctrf_status_t find_copies(const ctrf_source *source, ctrf_inventory *inventory,
                                 ctrf_bytes *all, ctrf_error_t *error) {
    ctrf_cluster *cluster = source->cluster;
    uint64_t own = inventory->prints.size, first = 0, count = 0;
    CTRF_TRY(CTRF_RESIZE(inventory->is_copy, own, error));
    CTRF_TRY(CTRF_RESIZE(inventory->groups, own, error));
    uint64_t sent[] = {own, 0};
    for (const ctrf_fingerprint *print = inventory->prints.at; print < inventory->prints.at + own;
         print++)
        sent[1] += print->weightless ? 0 : print->digest;
    CTRF_TRY(ctrf_cluster_gather(cluster, sent, sizeof sent, all, error));
    for (size_t rank = 0; rank < cluster->size; rank++) {
        first = rank == cluster->rank ? count : first;
        count += ((const uint64_t *)all->at)[2 * rank];
        inventory->digest += ((const uint64_t *)all->at)[2 * rank + 1];
    }
    if (cluster->size == 1 || count > MOST_SHARED)
        return find_among(source->pool, inventory->prints.at, own, 0, inventory, error);
    CTRF_TRY(ctrf_cluster_gather(cluster, inventory->prints.at, own * sizeof(ctrf_fingerprint), all,
                                 error));
    return find_among(source->pool, (ctrf_fingerprint *)all->at, count, first, inventory, error);
}

static ctrf_status_t count(ctrf_cluster *cluster, bool keep_copies, ctrf_inventory *inventory,
                           ctrf_error_t *error) {
    enum { WEIGHTLESS, ORIGINALS, COPIES, RATED, SUMS };
    double sums[SUMS] = {0};
    for (size_t d = 0; d < inventory->prints.size; d++) {
        const ctrf_fingerprint *print = &inventory->prints.at[d];
        sums[print->weightless ? WEIGHTLESS : inventory->is_copy.at[d] ? COPIES : ORIGINALS]++;
        sums[RATED] += print->responses != 0;
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, sums, SUMS, error));
    if (sums[ORIGINALS] == 0)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "%s",
                         sums[WEIGHTLESS] > 0 ? "every document's weight is zero"
                                              : "there are no documents to fit");
    bool kept = keep_copies || sums[ORIGINALS] < FEWEST_ORIGINALS;
    if (kept)
        memset(inventory->is_copy.at, 0, inventory->is_copy.size);
    /* An original whose copies are gone is alone, as if they had never been there. */
    for (size_t d = 0; !kept && d < inventory->groups.size; d++)
        inventory->groups.at[d] = inventory->groups.at[d] & DISPUTED ? inventory->groups.at[d] : 0;
    inventory->copies = kept ? 0 : (size_t)sums[COPIES];
    inventory->originals = (size_t)(sums[ORIGINALS] + sums[COPIES]) - inventory->copies;
    inventory->has_responses = sums[RATED] > 0;
    return CTRF_OK;
}

ctrf_status_t ctrf_take_inventory(ctrf_source *source, bool keep_copies, ctrf_inventory *inventory,
                                  ctrf_error_t *error) {
    ctrf_pool_stage(source->pool, "finding copies", 0, 0);
    CTRF_TRY(CTRF_RESERVE(inventory->prints, ctrf_corpus_size(source->corpus), error));
    fingerprinter f = {.pool = source->pool, .inventory = inventory};
    CTRF_TRY(ctrf_source_pass(source, print_visit, &f, error));
    ctrf_bytes all = {0};
    ctrf_status_t status = find_copies(source, inventory, &all, error);
    free(all.at);
    return status == CTRF_OK ? count(source->cluster, keep_copies, inventory, error) : status;
}

typedef struct {
    ctrf_flags left_out;
    ctrf_entries entries;
    ctrf_bytes all;
} selector;

/* Turns this rank's selection into that of all. */
static ctrf_status_t share(ctrf_cluster *cluster, ctrf_selection *selection, ctrf_bytes *all,
                           ctrf_error_t *error) {
    if (cluster->size == 1)
        return CTRF_OK;
    ctrf_entries *entries = &selection->sketch.entries;
    CTRF_TRY(
        ctrf_cluster_gather(cluster, entries->at, entries->size * sizeof(uint64_t), all, error));
    entries->size = 0;
    CTRF_TRY(ctrf_sketch_add(&selection->sketch, (const uint64_t *)all->at,
                             all->size / sizeof(uint64_t), error));
    uint64_t own[] = {selection->originals, selection->copies, selection->digest};
    uint64_t sums[CTRF_LENGTH(own)] = {0};
    CTRF_TRY(ctrf_cluster_gather(cluster, own, sizeof own, all, error));
    for (size_t i = 0; i < cluster->size * CTRF_LENGTH(own); i++)
        sums[i % CTRF_LENGTH(own)] += ((const uint64_t *)all->at)[i];
    *selection = (ctrf_selection){sums[0], sums[1], sums[2], selection->sketch};
    return CTRF_OK;
}

static ctrf_status_t select_with(selector *s, ctrf_source *source, const ctrf_inventory *inventory,
                                 const uint8_t *passed_over, ctrf_selection *selection,
                                 ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(s->left_out, inventory->prints.size, error));
    CTRF_TRY(CTRF_RESERVE(s->entries, inventory->prints.size, error));
    for (size_t d = 0; d < inventory->prints.size; d++) {
        const ctrf_fingerprint *print = &inventory->prints.at[d];
        bool selected = !print->weightless && !(passed_over && passed_over[d]);
        s->left_out.at[d] = !selected || inventory->is_copy.at[d];
        selection->digest += selected ? print->digest : 0;
        selection->copies += selected && inventory->is_copy.at[d];
        if (!s->left_out.at[d])
            s->entries.at[s->entries.size++] = ctrf_sketch_entry(print);
    }
    selection->originals = s->entries.size;
    CTRF_TRY(ctrf_sketch_add(&selection->sketch, s->entries.at, s->entries.size, error));
    CTRF_TRY(share(source->cluster, selection, &s->all, error));
    return ctrf_source_choose(source, inventory->prints.at, &s->left_out, inventory->groups.at,
                              error);
}

ctrf_status_t ctrf_select_documents(ctrf_source *source, const ctrf_inventory *inventory,
                                    const uint8_t *passed_over, ctrf_selection *selection,
                                    ctrf_error_t *error) {
    free(selection->sketch.entries.at);
    *selection = (ctrf_selection){0};
    selector s = {0};
    ctrf_status_t status = select_with(&s, source, inventory, passed_over, selection, error);
    CTRF_FREE_ALL(s.left_out.at, s.entries.at, s.all.at);
    return status;
}
