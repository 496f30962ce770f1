/* Every figure of the page, as JSON. Its script works out none. */
#ifndef CTRF_COMMAND_REPORT_OVERVIEW_H
#define CTRF_COMMAND_REPORT_OVERVIEW_H

#include "findings/findings.h"
#include "report/reviews.h"

void put_overview(buffer_t *out, const findings_t *findings, const reviews_t *reviews,
                  const char *title);

#endif
