/* A cluster whose ranks are threads. It fails the test if ranks disagree on an exchange, or if one
 * leaves while another waits: either would hang or corrupt a real cluster. */
#ifndef CTRF_TESTS_MODEL_RANKS_H
#define CTRF_TESTS_MODEL_RANKS_H

#include "support/shortcuts.h"

enum { MOST_RANKS = 3 };

typedef struct {
    fit_method method;
    ctrf_corpus_t *corpus;
    ctrf_options_t *options;
    /* Each counts exchanges from 1, and 0 is never. */
    size_t breaks_at;  /* the network goes down, for all ranks */
    size_t cancels_at; /* the rank's progress callback says to stop from then on */

    size_t exchanges;
    ctrf_status_t status;
    ctrf_error_t error;
    ctrf_model_t *model;
} rank;

/* Runs one fit, and frees each rank's corpus and options. */
void run_ranks(rank *ranks, size_t count);

#endif
