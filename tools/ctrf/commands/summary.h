/* A model described for people. */
#ifndef CTRF_COMMAND_SUMMARY_H
#define CTRF_COMMAND_SUMMARY_H

#include "base/message.h"

/* Whether a boolean option was on in the fit. */
bool model_has_switch(const ctrf_model_t *model, const char *key);

/* Adds up to `count` of a topic's words under a CTRF_RANK_ value, as JSON strings or as a phrase.
 * A model that cannot rank that way gives none. */
void add_top_words(buffer_t *out, const ctrf_model_t *model, size_t topic, int32_t ranking,
                   size_t output, size_t count, bool json);

/* The output on which a topic has most bearing: the first response, or the class that it raises
 * most. */
size_t main_output(const ctrf_model_t *model, size_t topic);

/* How the fit went, and the topics by effect. */
void add_fit_summary(buffer_t *out, const ctrf_model_t *model);

#endif
