/* The few best of many quotes, no two of them alike. */
#ifndef CTRF_SUMMARY_QUOTES_H
#define CTRF_SUMMARY_QUOTES_H

#include "summary/arena.h"
#include "summary/passage.h"

enum { CTRF_QUOTE_SIZE = 236 }; /* three lines of a page, and a quote is 256 bytes in all */

typedef struct {
    uint64_t words[2]; /* a Bloom filter */
    float merit;
    char text[CTRF_QUOTE_SIZE];
} ctrf_quote;

/* All zeros has no room, and takes no quote. */
typedef struct {
    ctrf_quote *at; /* best first */
    uint16_t size, capacity;
    float least; /* the merit to beat, kept here so that most offers read nothing else */
} ctrf_quotes;

/* Gives room to a list that has none, if the arena's budget allows. */
ctrf_status_t ctrf_quotes_reserve(ctrf_quotes *quotes, size_t capacity, ctrf_arena *arena,
                                  ctrf_error_t *error);

static inline bool ctrf_quotes_want(const ctrf_quotes *quotes, float merit) {
    return quotes->capacity && merit > quotes->least;
}

void ctrf_quote_make(ctrf_quote *quote, const ctrf_passage *passage, float merit);

/* Of two that are alike, the better stays. */
void ctrf_quotes_offer(ctrf_quotes *quotes, const ctrf_quote *quote);
void ctrf_quotes_offer_all(ctrf_quotes *quotes, const ctrf_quotes *others);

#endif
