/* The reviews by rating or class: their topic shares, and how they were predicted. */
#ifndef CTRF_COMMAND_REPORT_OUTCOMES_H
#define CTRF_COMMAND_REPORT_OUTCOMES_H

#include "report/reviews.h"

/* Adds a JSON object about one of the explained outputs. */
void put_outcomes(buffer_t *out, const reviews_t *reviews, size_t explained);

#endif
