/* Text reduced to its words, to tell whether two pieces of it say the same. */
#ifndef CTRF_SUMMARY_FOLDING_H
#define CTRF_SUMMARY_FOLDING_H

#include <stddef.h>

enum { CTRF_FOLDED_SIZE = 320 };

/* Writes as much as fits of the text's letters and digits in lower case, with one space before and
 * after each run of them, and then NUL. Returns the length. */
size_t ctrf_fold_words(const char *text, size_t length, char folded[CTRF_FOLDED_SIZE]);

#endif
