/* What the page needs to know of the model, as JSON. */
#ifndef CTRF_COMMAND_REPORT_SUMMARY_H
#define CTRF_COMMAND_REPORT_SUMMARY_H

#include "report/quotes.h"

/* A string for the caller to free. */
char *summary_json(const ctrf_model_t *model, const quotes_t *quotes, const char *title,
                   const char *group_column, size_t reviews);

#endif
