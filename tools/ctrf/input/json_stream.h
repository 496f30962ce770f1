/* JSON that is not one object a line: a list of objects, such a list inside an object, or objects
 * over several lines. Only one object at a time is held. */
#ifndef CTRF_COMMAND_JSON_STREAM_H
#define CTRF_COMMAND_JSON_STREAM_H

#include "input/record.h"
#include "input/source.h"

typedef struct {
    char bracket;
    size_t path_length;
} json_level_t;

/* All zeros reads the objects at the top, or in a list there. */
typedef struct {
    char *list;   /* the dotted name of the list of records, or NULL */
    bool certain; /* that other lists hold no records */

    LIST(json_level_t) levels; /* the lists and objects around the place being read */
    buffer_t path;
    bool has_key, in_list, found_list;
} json_stream_t;

/* Looks at the start of `source`, which must then be restarted. Sets `by_lines` for JSON Lines, and
 * otherwise finds the list of records unless `list` names it. An object with one of the `expected`
 * members is a record itself. */
int json_stream_open(json_stream_t *stream, source_t *source, const char *list,
                     const names_t *expected, bool *by_lines, ctrf_error_t *error);
void json_stream_restart(json_stream_t *stream);
void json_stream_close(json_stream_t *stream);

/* Returns 1, BAD_RECORD, or 0 at the end. */
int json_stream_next(json_stream_t *stream, source_t *source, record_t *record,
                     ctrf_error_t *error);

#endif
