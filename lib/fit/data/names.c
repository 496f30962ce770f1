#include "fit/data/names.h"

typedef struct {
    const char *text;
    uint32_t id;
} name;

static int compare(const void *a, const void *b) {
    return strcmp(((const name *)a)->text, ((const name *)b)->text);
}

ctrf_status_t ctrf_sort_names(const ctrf_strings *names, ctrf_ids *order, ctrf_error_t *error) {
    name *sorted;
    CTRF_TRY(CTRF_RESIZE(*order, ctrf_strings_size(names), error));
    CTRF_TRY(CTRF_NEW(sorted, order->size, error));
    for (uint32_t i = 0; i < order->size; i++)
        sorted[i] = (name){ctrf_strings_get(names, i, NULL), i};
    qsort(sorted, order->size, sizeof *sorted, compare);
    for (size_t i = 0; i < order->size; i++)
        order->at[i] = sorted[i].id;
    free(sorted);
    return CTRF_OK;
}
