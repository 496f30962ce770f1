/* What the library's fuzz targets share. */
#ifndef CTRF_TESTS_FUZZ_SCORING_H
#define CTRF_TESTS_FUZZ_SCORING_H

#include "support/planted.h"

/* Aborts, which libFuzzer reports, unless the condition holds. */
#define INSIST(condition, cause)                                                                   \
    do {                                                                                           \
        if (!(condition))                                                                          \
            give_up(#condition, cause);                                                            \
    } while (0)
_Noreturn void give_up(const char *condition, const char *cause);

/* Infers in full detail and insists on a sound result, which lasts until the next call. */
const ctrf_result_t *score_soundly(const ctrf_model_t *model, const ctrf_corpus_t *corpus);

/* Adds the corpus to the model, which must give a usable model or a refusal. */
void update_soundly(const ctrf_model_t *model, const ctrf_corpus_t *corpus);

#endif
