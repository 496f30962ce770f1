/* What a golden model says of the texts, as numbers. */
#ifndef CTRF_TESTS_GOLDEN_ANSWERS_H
#define CTRF_TESTS_GOLDEN_ANSWERS_H

#include "support/shortcuts.h"

/* A text's row: its known words, tokens and sentences, which must match exactly; then its rating,
 * the two ends of its interval, each topic's effect, and each topic's share. */
enum { GOLDEN_TOPICS = 7, EXACT_COLUMNS = 3, COLUMNS = EXACT_COLUMNS + 3 + 2 * GOLDEN_TOPICS };
typedef double answer[COLUMNS];

/* Loads the model, and scores each line of the file `texts`. The caller frees the rows. */
answer *golden_answers(const char *model, const char *texts, size_t *count);

#endif
