/* Zeroed memory for many small lists, within a budget, and freed all at once. */
#ifndef CTRF_SUMMARY_ARENA_H
#define CTRF_SUMMARY_ARENA_H

#include "base/memory.h"

/* Set `budget`, and zero the rest. */
typedef struct {
    size_t budget; /* the bytes that may still be taken */
    CTRF_VECTOR(char *) blocks;
    char *next;
    size_t left; /* in the newest block */
} ctrf_arena;

void ctrf_arena_free(ctrf_arena *arena);

/* `bytes` is a multiple of CTRF_ALIGNMENT. Past the budget, `*taken` is NULL, which is no error. */
ctrf_status_t ctrf_arena_take(ctrf_arena *arena, size_t bytes, void **taken, ctrf_error_t *error);

#endif
