/* One JSON object, such as a line of JSON Lines, as a record. */
#ifndef CTRF_COMMAND_JSON_LINES_H
#define CTRF_COMMAND_JSON_LINES_H

#include "input/record.h"

/* Adds the object's members to `record`. A member "b" of an inner object "a" is also the field
 * "a.b". */
int json_line_parse(slice_t line, record_t *record, ctrf_error_t *error);

#endif
