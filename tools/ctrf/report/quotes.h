/* The best example sentences of each topic, over all batches. */
#ifndef CTRF_COMMAND_REPORT_QUOTES_H
#define CTRF_COMMAND_REPORT_QUOTES_H

#include "report/report.h"

enum { QUOTES_KEPT = 3 };

typedef struct quote {
    char *text; /* NULL in a place that is still free */
    double merit;
} quote_t;

typedef struct quotes quotes_t;

quotes_t *quotes_create(const ctrf_model_t *model);
void quotes_free(quotes_t *quotes);

/* Returns 0, or -1 with the cause in `error`. */
int quotes_add(quotes_t *quotes, const ctrf_result_t *result, const report_document_t *documents,
               ctrf_error_t *error);

/* QUOTES_KEPT places, best first, under CTRF_RANK_PROBABLE (for which `output` is 0), _PRAISING or
 * _DAMNING. */
const quote_t *quotes_best(const quotes_t *quotes, size_t topic, int32_t ranking, size_t output);

#endif
