/* From a user's file to the library's documents. */
#ifndef CTRF_COMMAND_READER_H
#define CTRF_COMMAND_READER_H

#include "input/values.h"

/* What a row holds beside its words. It lasts until the next row is read. */
typedef struct {
    size_t line;
    slice_t text; /* own tokens are laid end to end */
    bool has_text;
    LIST(double) responses;     /* one for each in the plan, NaN if missing */
    slice_t label, group, time; /* trimmed; empty if missing */
    double weight;              /* 1 if there is no column of weights */
    slice_t id;
    field_kind_t id_kind;
    const char *fault; /* why a bad row could not be read, or "" */
} document_t;

typedef struct {
    size_t rows, without_text, without_response, bad;
    ctrf_error_t first_fault;
} tally_t;

typedef struct {
    /* The caller may set these after opening. */
    bool skips_unusable;       /* leave out rows that lack text */
    bool needs_positive;       /* responses, since their logarithm will be taken */
    size_t share, share_count; /* read only every share_count-th row, from number `share` on */

    records_t records;
    columns_t columns;
    plan_t plan;
    document_t document;
    tally_t tally;

    request_t request;
    row_cells_t cells;
    ctrf_error_t last_error;
    size_t row_number;
    record_t record;
    buffer_t parts, name;
    LIST(size_t) part_offsets;
} reader_t;

/* `reader` starts as zeros, and is closed even after a failure. */
int reader_open(reader_t *reader, const file_options_t *file, const request_t *request,
                ctrf_error_t *error);
void reader_close(reader_t *reader);

/* Adds the next document to `corpus`. Returns 1, or 0 at the end. */
int reader_next(reader_t *reader, ctrf_corpus_t *corpus, ctrf_error_t *error);

/* Adds documents until it has added `documents`, or read `bytes`. Returns 0 at the end, else 1. */
int reader_fill(reader_t *reader, ctrf_corpus_t *corpus, size_t documents, size_t bytes,
                ctrf_error_t *error);

int reader_restart(reader_t *reader, ctrf_error_t *error);

/* Has an error of the library's name a document by its line. It reads the file again. */
void reader_locate(reader_t *reader, ctrf_error_t *error);

/* Names the columns in use on standard error: `always`, or only if any is not a default. */
void reader_note_columns(const reader_t *reader, bool always);

/* Says how many rows were left out or had no response, if any. */
void note_left_out(const tally_t *tally, bool classes);
void warn_of_bad_rows(const tally_t *tally);

#endif
