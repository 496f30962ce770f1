/* A document of tokens in JSON Lines: the form that `ctrf annotate` writes. */
#ifndef CTRF_COMMAND_JSON_TOKENS_H
#define CTRF_COMMAND_JSON_TOKENS_H

#include "input/record.h"

/* The field that holds each kind of feature. */
enum { FEATURE_KINDS = 3 };
extern const char *const FEATURE_FIELDS[FEATURE_KINDS];

bool is_token_field(const char *name);

/* Fills the record's tokens from the list in `words` and the fields that go with it. */
int json_tokens_parse(record_t *record, const field_t *words, ctrf_error_t *error);

#endif
