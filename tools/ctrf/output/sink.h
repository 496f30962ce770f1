/* Where results go: standard output, or a file that appears only when it is whole. */
#ifndef CTRF_COMMAND_SINK_H
#define CTRF_COMMAND_SINK_H

#include "base/message.h"
#include "platform/replace.h"

#include <stdio.h>

typedef struct {
    const char *name;
    int descriptor;
    FILE *file; /* on the same file, for a writer that does its own escaping; NULL until open */
    bool replaces;
    ctrf_replacement replacement;
} sink_t;

/* Whether both paths lead to one file, or would once it is made. "-" is standard input. */
bool same_file(const char *a, const char *b);

/* Fails unless a file can be made at `path`. */
int check_writable(const char *path, ctrf_error_t *error);

/* `sink` starts as zeros. A `path` of NULL or "-" is standard output. */
int sink_open(sink_t *sink, const char *path, ctrf_error_t *error);

/* Control and direction characters are written as \uXXXX, since any output may reach a terminal. */
int sink_write(sink_t *sink, const buffer_t *text, ctrf_error_t *error);

/* Puts the file in place if `status` is 0, or else removes it. Returns the status after that. */
int sink_close(sink_t *sink, int status, ctrf_error_t *error);

/* Opens, writes and closes. */
int write_whole(const char *path, const buffer_t *text, ctrf_error_t *error);

#endif
