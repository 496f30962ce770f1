/* Keeping the ranks of a shared fit in step, outside the library. `cluster` may be NULL. */
#ifndef CTRF_COMMAND_RANKS_H
#define CTRF_COMMAND_RANKS_H

#include "commands/arguments.h"
#include "input/reader.h"

/* The file that this rank reads, and whether the other ranks read it too. Free `path`. */
int rank_input(const arguments_t *arguments, buffer_t *path, bool *shared, ctrf_error_t *error);

/* Every rank calls this at the same point. If any has `failed`, all fail, with its message. */
int ranks_agree(const cluster_t *cluster, bool failed, ctrf_error_t *error);

/* Fails on all ranks unless all give the same `reading`, a phrase that follows "reads". */
int ranks_match(const cluster_t *cluster, const char *reading, ctrf_error_t *error);

/* Replaces `count` by its sum over the ranks. */
void ranks_sum(const cluster_t *cluster, size_t *count);

#endif
