/* The tokeniser's fast path, for the commonest tokens. */
#ifndef CTRF_TEXT_PLAIN_H
#define CTRF_TEXT_PLAIN_H

#include "text/sentences.h"

typedef uint8_t ctrf_block __attribute__((vector_size(16)));

/* Copies whole blocks, so both sides need CTRF_SLACK. Only ASCII is folded. */
static inline void ctrf_copy_folded(char *to, const char *from, size_t length, bool fold_case) {
    ctrf_block fold = (ctrf_block){0} + (uint8_t)(fold_case ? 32 : 0);
    size_t done = 0;
    do {
        ctrf_block bytes;
        memcpy(&bytes, from + done, sizeof bytes);
        bytes |= (ctrf_block)((ctrf_block)(bytes - 'A') < 26) & fold;
        memcpy(to + done, &bytes, sizeof bytes);
        done += sizeof bytes;
    } while (done < length);
}

/* Spares the fast path its start where it would take nothing. */
static inline bool ctrf_may_start_plain(char byte) {
    return (uint8_t)((byte | 32) - 'a') < 26 || (uint8_t)(byte - 0xC3) <= 0xD9 - 0xC3;
}

/* Takes words of plain letters before a space, or before a common mark and a space, as the general
 * rules would. Returns where it stopped: at anything else, or with the buffers full. `boundary`
 * must not be one that depends on the next word. */
const char *ctrf_scan_plain(const char *text, const char *from, const char *end, bool fold_case,
                            ctrf_tokens *tokens, ctrf_boundary *boundary);

/* Takes a caller's tokens from number tokens->list.size on, for as long as they are plain letters.
 * The buffers must have room for all `count` of them. */
void ctrf_take_plain(const char *text, const uint32_t *ends, const uint8_t *sentence_starts,
                     size_t count, bool fold_case, ctrf_tokens *tokens);

#endif
