/* Documents of LDA-C: "3 0:2 7:1 9:4" is three distinct words, each a number and a count. */
#ifndef CTRF_COMMAND_LDAC_H
#define CTRF_COMMAND_LDAC_H

#include "input/record.h"

/* All zeros stands for no vocabulary: word 7 is then called "w7". */
typedef struct {
    buffer_t text;
    LIST(slice_t) words;
} vocabulary_t;

int vocabulary_read(const char *path, const char *encoding, vocabulary_t *vocabulary,
                    ctrf_error_t *error);
void vocabulary_free(vocabulary_t *vocabulary);

int ldac_parse(slice_t line, const vocabulary_t *vocabulary, tokens_t *tokens, ctrf_error_t *error);

/* Whether the line begins as one of LDA-C does. */
bool looks_like_ldac(slice_t line);

#endif
