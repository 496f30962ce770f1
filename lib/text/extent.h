/* How far a token reaches. */
#ifndef CTRF_TEXT_EXTENT_H
#define CTRF_TEXT_EXTENT_H

#include "text/characters.h"

typedef struct {
    const char *end;
    bool normal; /* a word whose bytes are its normal form, but for ASCII case */
} ctrf_extent;

/* The token that starts at `at` with `first`, which is neither space, accent nor invisible. */
ctrf_extent ctrf_token_extent(const char *at, ctrf_input in, ctrf_char first);

#endif
