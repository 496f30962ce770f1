/* The cells of one row as texts, names and numbers. Each call fails on a cell that is not one. */
#ifndef CTRF_COMMAND_VALUES_H
#define CTRF_COMMAND_VALUES_H

#include "input/plan.h"

typedef struct {
    const columns_t *columns;
    const record_t *record;
    const request_t *request;
    bool decimal_comma;
} row_cells_t;

/* `column` and `kind` may be NULL. */
int read_value(const row_cells_t *row, const column_t *column, slice_t *value, field_kind_t *kind,
               ctrf_error_t *error);

/* Empty where a table has some program's mark for no value. */
int read_text_value(const row_cells_t *row, const column_t *column, slice_t *value,
                    ctrf_error_t *error);

/* Trimmed, and fit to be a name in the library. */
int read_name(const row_cells_t *row, const column_t *column, slice_t *value, ctrf_error_t *error);

/* These are empty or NaN if missing. */
int read_category(const row_cells_t *row, const part_t *part, slice_t *value, ctrf_error_t *error);
int read_label(const row_cells_t *row, const part_t *part, slice_t *value, ctrf_error_t *error);
int read_rating(const row_cells_t *row, part_t *part, double *number, ctrf_error_t *error);

/* `what` ends the sentence "... is not ". */
int read_number(const row_cells_t *row, part_t *part, const char *what, double *number,
                ctrf_error_t *error);

#endif
