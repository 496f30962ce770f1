/* Rows of CSV and TSV. */
#ifndef CTRF_COMMAND_TABLE_H
#define CTRF_COMMAND_TABLE_H

#include "input/record.h"
#include "input/source.h"

typedef struct {
    char delimiter;
    size_t width;        /* the header's number of cells; 0 while it is unknown */
    size_t skipped_rows; /* those above the header */
    size_t subheadings;  /* rows below it that describe the columns further, as in a survey */
} dialect_t;

/* Reads the next row that is not empty. Returns 1, BAD_RECORD, or 0 at the end. */
int table_row(source_t *source, const dialect_t *dialect, record_t *row, ctrf_error_t *error);

/* Finds the delimiter, unless `dialect` has one, and the header if `has_header`. A row that holds
 * one of the `expected` column names is likelier to be the header. */
int table_find_dialect(source_t *source, bool has_header, const names_t *expected,
                       dialect_t *dialect, ctrf_error_t *error);

#endif
