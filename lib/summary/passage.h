/* A stretch of a document, and a copy of it that can be shown. */
#ifndef CTRF_SUMMARY_PASSAGE_H
#define CTRF_SUMMARY_PASSAGE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *text;           /* the whole document */
    const uint32_t *token_ends; /* of the caller's own tokens, which lie end to end */
    size_t tokens;              /* 0 for raw text */
    uint32_t start, end;
} ctrf_passage;

/* Writes the passage on one line, with spaces between own tokens, and NUL. One that does not fit in
 * `size` bytes is cut, and ends with an ellipsis. */
void ctrf_passage_copy(const ctrf_passage *passage, char *copy, size_t size);

#endif
