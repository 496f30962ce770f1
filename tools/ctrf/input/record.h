/* One row of a table, or one document of another format, as a list of fields. */
#ifndef CTRF_COMMAND_RECORD_H
#define CTRF_COMMAND_RECORD_H

#include "input/tokens.h"

enum { MAX_FIELDS = 65536 };

/* What reading returns, with the error filled, for a faulty record after which it can go on. */
enum { BAD_RECORD = 2 };

typedef enum {
    FIELD_ABSENT, /* also JSON's null */
    FIELD_TEXT,
    FIELD_LITERAL, /* a JSON number, true or false, as it was written */
    FIELD_NESTED,  /* a JSON list or object, likewise; only "{" if its members are fields too */
    FIELD_BROKEN   /* a value that is not JSON, which is an error only if it is read */
} field_kind_t;

typedef struct {
    field_kind_t kind;
    /* In the record's bytes, where NUL follows each. A table's fields have empty names. */
    size_t name, start, length;
} field_t;

/* All zeros is empty, once cleared. */
typedef struct {
    size_t line;
    buffer_t bytes;
    LIST(field_t) fields;
    tokens_t tokens;
} record_t;

void record_clear(record_t *record);
void record_free(record_t *record);

void record_add(record_t *record, slice_t name, field_kind_t kind, slice_t value);

static inline const char *field_name(const record_t *record, const field_t *field) {
    return record->bytes.bytes + field->name;
}

/* Empty for a field that is NULL or absent. */
static inline slice_t field_value(const record_t *record, const field_t *field) {
    return field ? (slice_t){record->bytes.bytes + field->start, field->length} : slice_of("");
}

/* The trimmed field at `index`; empty past the last. */
slice_t record_cell(const record_t *record, size_t index);

/* The number of fields up to the last that is not blank. */
size_t record_extent(const record_t *record);

/* Finds the field of this name, or else of this name in another letter case, or else NULL. It is an
 * error if the name comes twice with different values. */
int record_find(const record_t *record, const char *name, const field_t **found,
                ctrf_error_t *error);

/* Whether `name` is one of `names`, once both are folded. */
bool is_among(slice_t name, const names_t *names);

/* A name as it is compared: in lower case, with its words parted by single spaces, so that
 * "Review_Text " is "review text". Free the result. */
char *folded_name(slice_t name);

#endif
