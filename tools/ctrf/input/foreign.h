/* Formats that the command does not read, but can name. */
#ifndef CTRF_COMMAND_FOREIGN_H
#define CTRF_COMMAND_FOREIGN_H

#include "base/message.h"
#include "base/slice.h"

/* Each fails, with the format's name and a way to convert it, if a file that begins with `start` is
 * in such a format. A binary one is never text of any kind; the others may be, if the user says so.
 */
int refuse_binary_format(slice_t start, const char *file, ctrf_error_t *error);
int refuse_text_format(slice_t start, const char *file, ctrf_error_t *error);

/* For JSON that holds a data frame column by column. Always fails. */
int refuse_json_columns(const char *file, ctrf_error_t *error);

#endif
