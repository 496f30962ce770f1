/* Adding reviews to a summary, wherever their mentions came from. */
#ifndef CTRF_SUMMARY_REVIEWS_H
#define CTRF_SUMMARY_REVIEWS_H

#include "summary/summary.h"

typedef struct {
    uint32_t topic;
    int32_t polarity;
    float sentiment;
    float cost;    /* those of a review's mentions of a topic add up to the topic's */
    float quality; /* as a quote on its topic; at 0 it is never quoted */
    uint32_t span[2], phrase_span[2];
    uint32_t phrase;            /* the phrase's key, or 0 if it has none */
    const float *contributions; /* to each output; NULL if they are not to be quoted */
} ctrf_summary_mention;

typedef struct {
    const char *group;                 /* or NULL */
    double time, prediction, response; /* each may be NaN */
    const float *shares;               /* K, or NULL */
    const double *effects;             /* outputs by K, or NULL */
    uint32_t predicted_class;          /* if the model has classes */
    ctrf_passage text;
    size_t first_mention, mentions;
    uint32_t parts[CTRF_KINDS]; /* scratch */
} ctrf_review;

ctrf_status_t ctrf_summary_add_reviews(ctrf_summary_t *summary, ctrf_review *reviews, size_t count,
                                       const ctrf_summary_mention *mentions, ctrf_error_t *error);

#endif
