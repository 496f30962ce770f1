/* The order in which a fit keeps its documents: random, so that any stretch is a fair sample, but
 * with copies side by side, so that none is held out while its twin is trained on. */
#include "base/random.h"
#include "fit/fit.h"

/* A text of a few topic words, or one that fills a good part of the corpus, is no copy but a stock
 * phrase, which new documents will repeat too. */
enum { SHORTEST_COPY = 6, MOST_COPIES = 8, MOST_COPIES_ONE_IN = 500 };

static uint64_t own_lot(const ctrf_fit *fit, size_t number) {
    ctrf_random random = ctrf_random_stream(fit->settings->seed, fit->cluster.rank << 32 | number);
    return ctrf_random_next(&random);
}

ctrf_lot ctrf_fit_draw_lot(const ctrf_fit *fit, const ctrf_site *sites, size_t count,
                           size_t number) {
    uint64_t lot = ctrf_mix(fit->settings->seed + 1);
    for (size_t t = 0; t < count; t++)
        lot = ctrf_mix(lot + sites[t].word);
    return (ctrf_lot){count < SHORTEST_COPY ? own_lot(fit, number) : lot, number};
}

static int compare(const void *left, const void *right) {
    const ctrf_lot *a = left, *b = right;
    if (a->lot != b->lot)
        return a->lot < b->lot ? -1 : 1;
    return (a->document > b->document) - (a->document < b->document);
}

static void sort_lots(ctrf_fit *fit) {
    ctrf_lot *lots = fit->lots.at;
    size_t count = fit->lots.size;
    qsort(lots, count, sizeof *lots, compare);
    bool redrawn = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && lots[end].lot == lots[first].lot)
            end++;
        if (end - first <= MOST_COPIES + count / MOST_COPIES_ONE_IN)
            continue;
        for (size_t i = first; i < end; i++)
            lots[i].lot = own_lot(fit, lots[i].document);
        redrawn = true;
    }
    if (redrawn)
        qsort(lots, count, sizeof *lots, compare);
}

/* Puts an array with `size` bytes for each document into the order of the lots. */
static ctrf_status_t arrange(const ctrf_fit *fit, void *items, size_t size, ctrf_error_t *error) {
    ctrf_bytes before = {0};
    CTRF_TRY(CTRF_APPEND(before, items, fit->documents * size, error));
    for (size_t place = 0; place < fit->documents; place++)
        ctrf_copy((char *)items + place * size, before.at + fit->lots.at[place].document * size,
                  size);
    free(before.at);
    return CTRF_OK;
}

ctrf_status_t ctrf_fit_order(ctrf_fit *fit, ctrf_error_t *error) {
    sort_lots(fit);
    CTRF_TRY(arrange(fit, fit->records.at, sizeof *fit->records.at, error));
    CTRF_TRY(arrange(fit, fit->sites.at, sizeof *fit->sites.at, error));
    return arrange(fit, fit->targets.at, fit->responses * sizeof *fit->targets.at, error);
}
