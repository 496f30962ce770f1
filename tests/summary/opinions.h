/* Reviews whose mentions are drawn at known rates, and go straight into a summary. */
#ifndef CTRF_TESTS_SUMMARY_OPINIONS_H
#define CTRF_TESTS_SUMMARY_OPINIONS_H

#include "summary/reviews.h"
#include "support/planted.h"

enum { TOPICS = PLANTED_TOPICS, MEASURES = CTRF_MEASURES, FIELDS = CTRF_ESTIMATE_FIELDS };

#define DAY 86400.0
#define YEAR_2020 1577836800.0

/* A review has one mention of a topic at most: a complaint, praise, or a neutral one. */
typedef struct {
    double complaints[TOPICS], praise[TOPICS], neutral[TOPICS];
} rates;

extern const rates USUAL;

/* What a measure is on average under those rates. */
double true_value(const rates *truth, int32_t measure, size_t topic);

/* A model of the planted reviews, fitted once. */
const ctrf_model_t *planted_model(void);
ctrf_summary_t *empty_summary(const char *period);

void add_drawn(ctrf_summary_t *summary, ctrf_random *random, const rates *truth, size_t reviews,
               const char *group, double time);

/* One review that is a single mention of topic 0. The whole text is its phrase, unless the key is
 * 0.
 */
void add_said(ctrf_summary_t *summary, const char *text, float sentiment, uint32_t key,
              const char *group);

typedef struct {
    double at[TOPICS][FIELDS];
} estimates;

/* Analyzes the summary first. */
estimates estimates_of(ctrf_summary_t *summary, int32_t kind, size_t part, int32_t measure);
size_t part_named(ctrf_summary_t *summary, int32_t kind, const char *name);

#endif
