/* From the scan to the model's words. */
#ifndef CTRF_FIT_DATA_WORDS_H
#define CTRF_FIT_DATA_WORDS_H

#include "fit/data/scan.h"
#include "model/seeds.h"
#include "readout/readout.h"

/* The readout knows the words that occur this often. */
enum { CTRF_READOUT_MIN_COUNT = 2 };

/* The words of documents that were fitted before, whose counts the scan includes. */
typedef struct {
    const ctrf_vocabulary *vocabulary;
    CTRF_VECTOR(uint64_t) counts;
} ctrf_earlier_words;

typedef struct {
    const ctrf_pipeline *pipeline;
    const ctrf_seeds *seeds;
    const ctrf_readout *readout;       /* its outputs and kind */
    bool firm_min_count;               /* the caller set it, so it does not give way */
    const ctrf_earlier_words *earlier; /* or NULL */
} ctrf_word_criteria;

ctrf_status_t ctrf_choose_words(const ctrf_scan *scan, const ctrf_word_criteria *criteria,
                                ctrf_vocabulary *vocabulary, ctrf_error_t *error);

#endif
