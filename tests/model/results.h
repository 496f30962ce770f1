/* Judging models and results, for the tests in this folder. */
#ifndef CTRF_TESTS_MODEL_RESULTS_H
#define CTRF_TESTS_MODEL_RESULTS_H

#include "support/planted.h"

/* Settings that fix which topic is which, and so keep EM from its local optima. */
#define PINNED_TOPICS "topics=4 seed_words=a:t0w0,t0w1;b:t1w0,t1w1;c:t2w0,t2w1;d:t3w0,t3w1"

/* A way to fit planted reviews. */
typedef struct {
    fit_method method;
    int form;
    const char *settings;
} recipe;

/* Between them, every task, preset, method and form of document. */
extern const recipe RECIPES[];
extern const size_t RECIPE_COUNT;

/* Fits reviews 0 up to `documents`, with `more` settings after the recipe's. */
ctrf_model_t *fit_recipe(const recipe *how, size_t documents, const char *more);

/* R^2 of the rating or, for classes, the accuracy on new planted reviews, from predictions alone.
 */
double test_score(const ctrf_model_t *model, int form);

/* The numbers of reviews 0 up to `count`, from the lowest rating to the highest. */
void sort_by_rating(uint32_t *order, size_t count);

double model_figure(const ctrf_model_t *model, const char *name, int32_t output);
size_t largest_of(const float *values, size_t count);

/* Bit for bit, in everything that a result with full detail holds of the two documents. */
void assert_same_document(const ctrf_model_t *model, const ctrf_result_t *one, size_t first,
                          const ctrf_result_t *other, size_t second);

/* The fit must fail with this status, a message that holds `part`, and no model. Frees `options`.
 */
void assert_fit_fails(const ctrf_corpus_t *corpus, ctrf_options_t *options, ctrf_status_t status,
                      const char *part);

ctrf_options_t *starting_from(const ctrf_model_t *start, const char *settings);

/* Each topic of `old` has its number in `model`, unless it was all but empty. */
void assert_same_numbers(const ctrf_model_t *old, const ctrf_model_t *model);

#endif
