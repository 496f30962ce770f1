/* A file or standard input, gzipped or not, as lines of UTF-8. */
#ifndef CTRF_COMMAND_SOURCE_H
#define CTRF_COMMAND_SOURCE_H

#include "base/message.h"
#include "base/slice.h"

/* The most that one line, or one row or document of several lines, may take up. */
#define MAX_RECORD_BYTES ((size_t)128 << 20)

typedef struct source source_t;

/* "-" is standard input. `encoding` is NULL for UTF-8. With a `spool_directory`, a pipe is first
 * copied to a nameless file there, so that it can be read again. */
int source_open(const char *path, const char *encoding, const char *spool_directory,
                source_t **source, ctrf_error_t *error);
void source_close(source_t *source);

/* Returns 1 for a line, and 0 at the end. The line has no break, and lasts until the next call. */
int source_line(source_t *source, slice_t *line, ctrf_error_t *error);

/* The same, past any blank lines. */
int source_filled_line(source_t *source, slice_t *line, ctrf_error_t *error);

/* Fails if any text given since the last call was not UTF-8. Reading can go on after that. */
int source_check(source_t *source, ctrf_error_t *error);

/* For a format without lines: the text that has been read but not given, which lasts until the next
 * call. source_more adds to it and returns 1, or 0 at the end. source_skip gives whole characters.
 */
slice_t source_unread(const source_t *source);
int source_more(source_t *source, ctrf_error_t *error);
void source_skip(source_t *source, size_t count);

/* Whoever writes to a live pipe may be waiting for an answer. Such a pipe is idle if it has no
 * whole line to give, blank ones aside. Any other source is never idle. */
void source_go_live(source_t *source);
bool source_is_live(const source_t *source);
bool source_is_idle(source_t *source);

/* source_return goes back to where source_mark was last called; source_unmark gives that up. */
void source_mark(source_t *source);
void source_return(source_t *source);
void source_unmark(source_t *source);

/* Goes back to the first line. A pipe can do so only until source_release is called. */
int source_restart(source_t *source, ctrf_error_t *error);
void source_release(source_t *source);

const char *source_name(const source_t *source);
/* The number, from 1, of the last line given. */
size_t source_line_number(const source_t *source);
/* The bytes of text given so far. */
size_t source_offset(const source_t *source);
/* 0 for a pipe. */
size_t source_file_size(const source_t *source);
/* The share of the file that has been read, or -1 for a pipe. */
double source_fraction(const source_t *source);

/* Puts the file and line before the error's message. */
void source_locate(const source_t *source, size_t line, ctrf_error_t *error);

#define FAIL_AT(source, line, error, ...)                                                          \
    (describe(error, __VA_ARGS__), source_locate(source, line, error), -1)
#define FAIL_HERE(source, error, ...)                                                              \
    FAIL_AT(source, source_line_number(source), error, __VA_ARGS__)

/* Adds a small text file to `text`, each line ending with a line feed. */
int read_text_file(const char *path, const char *encoding, buffer_t *text, ctrf_error_t *error);

#endif
