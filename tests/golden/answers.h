/* What a golden model says of some documents, as text. Only the public API is used, so that a
 * released library can write its own answers. */
#ifndef CTRF_TESTS_GOLDEN_ANSWERS_H
#define CTRF_TESTS_GOLDEN_ANSWERS_H

#include "golden/documents.h"

/* A row for each document: its known words, tokens and sentences; each output's prediction; the
 * ends of each interval; each topic's effect on each output; and each topic's share. With `spans`,
 * a checksum of where the tokens and sentences lie comes last. The caller frees the text. */
char *golden_answers(const ctrf_model_t *model, const ctrf_corpus_t *corpus, bool spans);

#endif
