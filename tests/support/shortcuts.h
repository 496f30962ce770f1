/* The public API in short form: any failure fails the test. Callers free what they are given.
 * `settings` is "key=value" pairs parted by spaces; "threads" is 1 unless it says otherwise. */
#ifndef CTRF_TESTS_SUPPORT_SHORTCUTS_H
#define CTRF_TESTS_SUPPORT_SHORTCUTS_H

#include "support/check.h"

/* ctrf_fit_mle or ctrf_fit_maxmargin. */
typedef ctrf_status_t (*fit_method)(const ctrf_corpus_t *, const ctrf_options_t *, ctrf_model_t **,
                                    ctrf_error_t *);

ctrf_options_t *options_with(const char *settings);
ctrf_corpus_t *empty_corpus(void);
ctrf_corpus_t *corpus_of_texts(const char *const *texts, size_t count);

/* Frees `options`. */
ctrf_model_t *fit_by_options(fit_method method, const ctrf_corpus_t *corpus,
                             ctrf_options_t *options);
ctrf_model_t *fit_by(fit_method method, const ctrf_corpus_t *corpus, const char *settings);
/* By maximum likelihood. */
ctrf_model_t *fit_with(const ctrf_corpus_t *corpus, const char *settings);

ctrf_result_t *infer_with(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                          const char *settings);

/* One figure of ctrf_evaluate, or NaN. */
double evaluated(const ctrf_model_t *model, const ctrf_corpus_t *corpus, const char *name,
                 int32_t output);

/* The model's ctrf_model_saved_size bytes. */
void *saved_bytes(const ctrf_model_t *model);
bool same_model(const ctrf_model_t *one, const ctrf_model_t *other);

/* The number of a word or feature in the model, or -1. */
ptrdiff_t find_word(const ctrf_model_t *model, const char *word);
ptrdiff_t find_feature(const ctrf_model_t *model, const char *name);

#endif
