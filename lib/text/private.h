/* Finding e-mail addresses, web addresses, phone numbers and card numbers, which a model must not
 * store. The rules lean towards finding too much: such strings say little about a review. */
#ifndef CTRF_TEXT_PRIVATE_H
#define CTRF_TEXT_PRIVATE_H

#include "text/characters.h"

typedef struct {
    const char *end;  /* NULL if nothing was found */
    const char *mask; /* the token that stands for it, such as "<email>" */
} ctrf_private;

extern const char ctrf_email_mask[];

/* The first that starts in the token from `start` to `stop`; it may reach past `stop`. Among
 * `codes`, a short run of digits is taken for one more code. */
ctrf_private ctrf_find_private(const char *start, const char *stop, ctrf_input in, bool codes);

/* A quick look at the bytes from a token's first character on, which turns most tokens away. */
bool ctrf_may_be_private(const char *start, ctrf_input in, ctrf_char first);

bool ctrf_is_mask(const char *word, size_t length);

#endif
