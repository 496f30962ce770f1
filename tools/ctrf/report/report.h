/* The page of `ctrf report`: one self-contained HTML file, built from batches of scored reviews. */
#ifndef CTRF_COMMAND_REPORT_H
#define CTRF_COMMAND_REPORT_H

#include "findings/findings.h"
#include "report/reviews.h"

/* Finishes `reviews`, and writes the page. The caller checks `out` for write errors. */
void report_write(const findings_t *findings, reviews_t *reviews, const char *title, FILE *out);

#endif
