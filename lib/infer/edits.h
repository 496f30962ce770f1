/* Shows a document's results under the user's edits of the topics. Its scores are final by then. */
#ifndef CTRF_INFER_EDITS_H
#define CTRF_INFER_EDITS_H

#include "infer/result.h"

/* Drops the spans of hidden topics, and those that a merge would give twice. */
void ctrf_drop_hidden_spans(ctrf_span_finder *finder, const ctrf_model_t *model);

/* Gives all that a merged topic has in the document to its target. */
void ctrf_result_merge_topics(ctrf_result_t *result, size_t document, const ctrf_edits *edits);

#endif
