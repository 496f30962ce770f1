/* The bytes of a file or pipe, unpacked if they are gzipped. */
#ifndef CTRF_COMMAND_FILE_H
#define CTRF_COMMAND_FILE_H

#include "base/message.h"

typedef struct file file_t;

/* "-" is standard input, and `name` is for messages. With a `spool_directory`, a pipe is first
 * copied to a nameless file there, so that it can be read again. */
int file_open(const char *path, const char *name, const char *spool_directory, file_t **file,
              ctrf_error_t *error);
void file_close(file_t *file);

/* Adds the next bytes to `into`, perhaps none, and waits only if the file has none ready. Returns
 * false at the end, with `problem` set if that came too early. */
bool file_read(file_t *file, buffer_t *into, const char **problem);

/* Whether file_read would return at once, now or after at most so many milliseconds. */
bool file_ready(const file_t *file, int milliseconds);

bool file_rewind(file_t *file);

/* 0 for a pipe. */
size_t file_size(const file_t *file);
size_t file_position(const file_t *file);

#endif
