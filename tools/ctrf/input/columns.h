/* The columns of a file, and what its first records hold in each. */
#ifndef CTRF_COMMAND_COLUMNS_H
#define CTRF_COMMAND_COLUMNS_H

#include "input/records.h"

typedef struct {
    char *name, *folded; /* a column without a name is called by its number, from 1 */
    size_t index;
    bool unnamed;
    size_t filled, words, numbers, lists;
    size_t classes;     /* values that are classes of the model */
    size_t steps;       /* numbers that are 1 more than the one before, as in an index */
    size_t large;       /* numbers too large for a rating */
    double last_number; /* for counting the steps */
} column_t;

typedef struct {
    LIST(column_t *) list;
    const char *file;
    bool by_place; /* in a table; other formats name each field */
    size_t rows;   /* those looked at */
    bool complete; /* whether that was all of them */
} columns_t;

/* Looks at the first records, and goes back to the start. `model` may be NULL. */
int columns_survey(columns_t *columns, records_t *records, const ctrf_model_t *model,
                   ctrf_error_t *error);
void columns_free(columns_t *columns);

/* Finds the column with this name, in any letter case; NULL if there is none. It is an error if
 * there are two. */
int columns_find(const columns_t *columns, const char *name, const column_t **found,
                 ctrf_error_t *error);

/* Finds the column that the user gave to `option`, by name or number. A `sparse` one may first
 * appear later in a file whose records name their fields. */
int columns_require(columns_t *columns, const char *name, const char *option, bool sparse,
                    const column_t **found, ctrf_error_t *error);

bool name_suggests_text(const column_t *column);

/* The one obvious column for each purpose, or NULL. */
const column_t *obvious_text(const columns_t *columns);
const column_t *obvious_rating(const columns_t *columns, bool by_name_only);
const column_t *obvious_label(const columns_t *columns);

/* Adds the file's name and its columns to the error's message. */
void columns_list(const columns_t *columns, ctrf_error_t *error);

#define FAIL_LISTING(columns, error, ...)                                                          \
    (describe(error, __VA_ARGS__), columns_list(columns, error), -1)

/* A column's field in a record; NULL if it has none. */
int column_field(const columns_t *columns, const column_t *column, const record_t *record,
                 const field_t **field, ctrf_error_t *error);

#endif
