/* The columns of a file, and what its first records hold in each. */
#ifndef CTRF_COMMAND_COLUMNS_H
#define CTRF_COMMAND_COLUMNS_H

#include "input/records.h"

enum { FEW_VALUES = 12 /* as many as a scale in words has */ };

typedef struct {
    char *name, *folded; /* a column without a name is called by its number, from 1 */
    char *alias;         /* folded: its cell in a survey's second header, or NULL */
    size_t index;
    size_t filled, words, numbers, lists, objects;
    size_t worded;       /* values such as "4 bintang", which are numbers only as ratings */
    size_t classes;      /* values that are classes of the model */
    size_t steps;        /* numbers that are 1 more than the one before, as in an index */
    size_t large;        /* numbers too large for a rating */
    double last_number;  /* for counting the steps */
    LIST(char *) values; /* those that are not numbers, up to one more than FEW_VALUES */
} column_t;

typedef struct {
    LIST(column_t *) list;
    const char *file;
    bool by_place; /* in a table; other formats name each field */
    size_t bad_rows;
    size_t rows;    /* those looked at */
    bool complete;  /* whether that was all of them */
    bool cut_short; /* because a live pipe had no more to give yet */
} columns_t;

/* Looks at the first records, and goes back to the start. `model` may be NULL. A `tolerant` look
 * passes over bad records. */
int columns_survey(columns_t *columns, records_t *records, const ctrf_model_t *model, bool tolerant,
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

/* Adds a column that the first records lack, to a format that names its fields. */
const column_t *columns_expect(columns_t *columns, const char *name);

/* Whether `value` is a class of the model, which may be NULL. */
bool is_class(const ctrf_model_t *model, slice_t value);

/* Whether a column holds a few words over and over, such as "Satisfied". */
bool holds_few_words(const column_t *column);

/* Adds the file's name and its columns to the error's message. */
void columns_list(const columns_t *columns, ctrf_error_t *error);

#define FAIL_LISTING(columns, error, ...)                                                          \
    (describe(error, __VA_ARGS__), columns_list(columns, error), -1)

/* Adds the way past a bad row to the error's message, unless that names an option already. */
void advise_skipping(ctrf_error_t *error);

/* A column's field in a record; NULL if it has none. */
int column_field(const columns_t *columns, const column_t *column, const record_t *record,
                 const field_t **field, ctrf_error_t *error);

#endif
