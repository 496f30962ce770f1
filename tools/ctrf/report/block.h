/* Data for the page's script: bytes that are gathered, then written deflated and in base 64. In
 * that form nothing that a user wrote can be read as markup. */
#ifndef CTRF_COMMAND_REPORT_BLOCK_H
#define CTRF_COMMAND_REPORT_BLOCK_H

#include "base/buffer.h"

#include <stdio.h>

/* NUL parts the texts of a block, so one inside a text becomes a space. */
void block_put_text(buffer_t *block, const char *text, size_t length);

/* Seven bits a byte, lowest first, with the top bit set on all but the last. */
void block_put_count(buffer_t *block, size_t count);

void block_put_float(buffer_t *block, double value);

/* A float with only eight significant bits, which deflates to half the size. */
void block_put_rough_float(buffer_t *block, double value);

/* Adds to `page` an element of class `kind`, and empties the block. */
void block_flush(buffer_t *block, const char *kind, buffer_t *page);

#endif
