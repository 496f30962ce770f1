#include "summary/arena.h"

/* Small enough to waste little in a small summary. A list over a quarter of it has its own block.
 */
enum { BLOCK_BYTES = 1 << 15 };

void ctrf_arena_free(ctrf_arena *arena) {
    ctrf_free_all((void *const *)arena->blocks.at, arena->blocks.size);
    free((void *)arena->blocks.at);
}

ctrf_status_t ctrf_arena_take(ctrf_arena *arena, size_t bytes, void **taken, ctrf_error_t *error) {
    *taken = NULL;
    if (bytes > arena->budget)
        return CTRF_OK;
    if (bytes > arena->left) {
        bool alone = bytes > BLOCK_BYTES / 4;
        char *block;
        CTRF_TRY(CTRF_RESERVE(arena->blocks, arena->blocks.size + 1, error));
        CTRF_TRY(CTRF_NEW(block, alone ? bytes : BLOCK_BYTES, error));
        *taken = arena->blocks.at[arena->blocks.size++] = block;
        if (!alone) {
            arena->next = block + bytes;
            arena->left = BLOCK_BYTES - bytes;
        }
    } else {
        *taken = arena->next;
        arena->next += bytes;
        arena->left -= bytes;
    }
    arena->budget -= bytes;
    return CTRF_OK;
}
