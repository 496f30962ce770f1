/* Which column plays which part: from the user's options, else the model, else what is obvious. */
#ifndef CTRF_COMMAND_PLAN_H
#define CTRF_COMMAND_PLAN_H

#include "input/columns.h"

typedef enum {
    RESPONSES_UNUSED,
    RESPONSES_OPTIONAL,
    RESPONSES_REQUIRED /* to fit */
} response_use_t;

typedef struct {
    names_t texts, responses, features, categories;
    const char *id, *group, *time, *weight;
    const char *rating_order, *missing_values; /* lists of words, or NULL */
    bool classes, wants_id;
    bool skips_bad_rows, answers_bad_rows; /* else a bad row is an error */
    response_use_t response_use;
    const ctrf_model_t *model; /* or NULL */
} request_t;

typedef struct {
    const column_t *column; /* NULL for a response of the model that the file lacks */
    char *name;             /* as the library knows it */
    bool categorical;       /* for a feature */
    double scale;           /* the 5 of "4/5", once one has been read */
    size_t values;          /* those read */
    slice_t category;       /* a feature's value in the current row: this, or the next */
    float number;
} part_t;

typedef LIST(part_t) parts_t;

typedef struct {
    parts_t texts, responses, features;
    const column_t *id, *group, *time;
    part_t weight;
    bool classes;
    bool id_is_optional; /* no record has had one so far */
    bool own_tokens;     /* in the one text column, or in the records if there is none */
} plan_t;

/* `plan` starts as zeros, and is freed even after a failure. */
int plan_make(plan_t *plan, const request_t *request, const records_t *records, columns_t *columns,
              ctrf_error_t *error);
void plan_free(plan_t *plan);

/* Adds the text columns of a model to `names`, which point into `storage`. */
void model_text_columns(const ctrf_model_t *model, buffer_t *storage, names_t *names);

/* Adds the value of the library's option "text_columns": a name a line, or nothing if the text is
 * where it is by default. */
void plan_text_columns(const plan_t *plan, buffer_t *out);

/* Adds a phrase such as "text from 'Title' and 'Body', ratings from 'Stars'". */
void plan_describe(const plan_t *plan, buffer_t *out);

#endif
