/* Writing CSV into a buffer. */
#ifndef CTRF_COMMAND_CSV_H
#define CTRF_COMMAND_CSV_H

#include "base/buffer.h"
#include "base/slice.h"

/* Adds a cell that a spreadsheet will show as text, and a comma. */
void put_cell(buffer_t *out, slice_t text);

#endif
