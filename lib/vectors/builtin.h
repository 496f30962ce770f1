/* The built-in English word vectors, which tools/vectors distils from all-MiniLM-L6-v2. Only a fit
 * reads them. */
#ifndef CTRF_VECTORS_BUILTIN_H
#define CTRF_VECTORS_BUILTIN_H

#include <stdbool.h>
#include <stddef.h>

enum { CTRF_BUILTIN_DIMENSIONS = 128 };

/* Writes a word's vector, which has unit length and its strongest components first. Letter case is
 * ignored, and a regular inflection that the table lacks stands for its base form. Returns false,
 * and writes nothing, for an unknown word. */
bool ctrf_builtin_vector(const char *word, size_t length, float vector[CTRF_BUILTIN_DIMENSIONS]);

/* The table's words, numbered in alphabetical order. A word is not followed by NUL. */
size_t ctrf_builtin_vector_count(void);
const char *ctrf_builtin_vector_word(size_t number, size_t *length);

#endif
