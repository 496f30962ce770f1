/* Sorting names, so that the order of documents and ranks does not number them. */
#ifndef CTRF_FIT_DATA_NAMES_H
#define CTRF_FIT_DATA_NAMES_H

#include "base/strings.h"

ctrf_status_t ctrf_sort_names(const ctrf_strings *names, ctrf_ids *order, ctrf_error_t *error);

#endif
