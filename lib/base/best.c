#include "base/best.h"

static int compare(const void *left, const void *right) {
    const ctrf_scored *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

void ctrf_best_sort(ctrf_best *best) {
    if (best->list.size)
        qsort(best->list.at, best->list.size, sizeof *best->list.at, compare);
    best->list.size = CTRF_MIN(best->list.size, best->most);
}

ctrf_status_t ctrf_best_offer(ctrf_best *best, double score, uint64_t item, ctrf_error_t *error) {
    if (!best->most || (best->full && score <= best->least))
        return CTRF_OK;
    CTRF_TRY(CTRF_PUSH(best->list, ((ctrf_scored){score, item}), error));
    if (best->list.size / 2 >= best->most) {
        ctrf_best_sort(best);
        best->full = true;
        best->least = best->list.at[best->most - 1].score;
    }
    return CTRF_OK;
}
