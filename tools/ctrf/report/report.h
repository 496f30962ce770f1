/* The page of `ctrf report`: one self-contained HTML file, built from batches of scored reviews. */
#ifndef CTRF_COMMAND_REPORT_H
#define CTRF_COMMAND_REPORT_H

#include <ctrf/ctrf.h>
#include <stdio.h>

typedef struct report report_t;

/* What the input says of one document. Strings are UTF-8, and last only for the call. */
typedef struct report_document {
    const char *text; /* the bytes that the result's spans index; may hold NUL */
    size_t length;
    /* Own tokens are laid end to end in `text`, so the page puts a space between their spans. */
    int own_tokens;
    const double *responses; /* one for each output, NaN if missing; NULL unless a regression */
    const char *label;       /* the true class, or NULL */
    const char *group;       /* the value in the column to compare by, or NULL */
    const char *id;          /* or NULL */
} report_document_t;

/* `model` outlives the report. `group_column` is NULL if there is nothing to compare by. */
report_t *report_begin(const ctrf_model_t *model, const char *title, const char *group_column);

/* `result` is at detail "tokens", with one entry for each of `documents`. Returns 0, or -1 with
 * the cause in `error`. */
int report_add(report_t *report, const ctrf_result_t *result, const report_document_t *documents,
               ctrf_error_t *error);

/* Writes the page. The caller closes `out` and checks it for write errors. */
void report_finish(report_t *report, FILE *out);

void report_free(report_t *report);

#endif
