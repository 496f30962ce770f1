/* The HTML that review text carries: entities and common tags. */
#ifndef CTRF_TEXT_MARKUP_H
#define CTRF_TEXT_MARKUP_H

#include "base/memory.h"

/* The size in bytes of the entity whose '&' is at `at`, or 0 if there is none. */
size_t ctrf_read_entity(const char *at, const char *end, int32_t *code);

/* The end of the tag whose '<' stands just before `at`, or NULL if there is none. */
const char *ctrf_read_tag(const char *at, const char *end, bool *breaks_line);

#endif
