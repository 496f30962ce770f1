/* A first guess at the topics: the commonest words, clustered by the company they keep (spherical
 * k-means, seeded as in k-means++). From a random start EM often merges two topics and splits a
 * third, and takes longer. */
#ifndef CTRF_FIT_TOPICS_CONTEXTS_H
#define CTRF_FIT_TOPICS_CONTEXTS_H

#include "fit/topics/statistics.h"

/* Adds the guess to the counts. The first `named` topics start at their seed words. */
ctrf_status_t ctrf_count_by_context(ctrf_statistics *statistics, size_t named, ctrf_error_t *error);

#endif
