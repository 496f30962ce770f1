/* HTML's character references, such as "&eacute;" and "&#233;". */
#ifndef CTRF_TEXT_ENTITIES_H
#define CTRF_TEXT_ENTITIES_H

#include "text/rules.h"

/* The size in bytes of the entity whose '&' is at `at`, or 0 if there is none. */
size_t ctrf_read_entity(const char *at, ctrf_input in, int32_t *code);

#endif
