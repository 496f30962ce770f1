/* A file of any format as a run of records. */
#ifndef CTRF_COMMAND_RECORDS_H
#define CTRF_COMMAND_RECORDS_H

#include "input/json_stream.h"
#include "input/ldac.h"
#include "input/table.h"

typedef enum {
    FORMAT_TABLE,
    FORMAT_JSONL,
    FORMAT_JSON,
    FORMAT_CONLLU,
    FORMAT_LDAC,
    FORMAT_LINES
} format_t;

/* What the user says of the file. NULL leaves a thing to be found out. */
typedef struct {
    const char *path, *format, *encoding, *delimiter;
    const char *list;                /* the member of a JSON object that holds the records */
    const char *vocabulary, *labels; /* LDA-C's other files */
    const char *spool_directory;     /* set if the file will be read more than once */
    bool no_header, decimal_comma;
    bool live; /* a pipe's writer may wait for the answer to each record */
} file_options_t;

typedef struct {
    format_t format;
    source_t *source, *labels;
    const char *labels_name;
    vocabulary_t vocabulary;
    dialect_t dialect;
    bool has_header;
    record_t header, subheading;
    json_stream_t json;
} records_t;

/* The names of the columns that will be asked for. */
typedef struct {
    names_t texts, all;
} expected_t;

/* `records` starts as zeros, and is closed even after a failure. The lines of LDA-C's labels become
 * the field `labels_name`. */
int records_open(records_t *records, const file_options_t *file, const expected_t *expected,
                 const char *labels_name, ctrf_error_t *error);
void records_close(records_t *records);

/* Returns 1 for a record, BAD_RECORD, or 0 at the end. */
int records_next(records_t *records, record_t *record, ctrf_error_t *error);
int records_restart(records_t *records, ctrf_error_t *error);

/* Says that the first records will not be looked at again, so that they need not be kept. */
void records_release(records_t *records);

#endif
