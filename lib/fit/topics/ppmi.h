/* Positive pointwise mutual information between words and the words near them in a sentence:
 *
 *     max(0, log(p(context | word) / q(context))),  q proportional to count^0.75
 *
 * (Levy, Goldberg and Dagan, TACL 2015). */
#ifndef CTRF_FIT_TOPICS_PPMI_H
#define CTRF_FIT_TOPICS_PPMI_H

#include "base/pool.h"
#include "fit/topics/sentences.h"
#include "fit/topics/svd.h"

/* Fills `matrix` with a row for each of the first `words` words, over the first `contexts`. */
ctrf_status_t ctrf_ppmi(ctrf_sparse *matrix, const ctrf_sentence_sample *sample, size_t words,
                        size_t contexts, ctrf_pool *pool, ctrf_error_t *error);

#endif
