/* The columns that could hold the text, the rating or the label, when the user has not said. One
 * candidate is a choice. Several are for the user to choose from, since a wrong guess is silent. */
#ifndef CTRF_COMMAND_CANDIDATES_H
#define CTRF_COMMAND_CANDIDATES_H

#include "input/columns.h"

enum { MOST_CANDIDATES = 4 };

typedef struct {
    size_t count; /* may be more than are kept */
    const column_t *columns[MOST_CANDIDATES];
} candidates_t;

candidates_t text_candidates(const columns_t *columns);

/* Unless `by_name_only`, any column of small numbers will do if none is named like a rating. */
candidates_t rating_candidates(const columns_t *columns, bool by_name_only);

candidates_t label_candidates(const columns_t *columns);

static inline const column_t *sole_candidate(candidates_t candidates) {
    return candidates.count == 1 ? candidates.columns[0] : NULL;
}

/* Adds their names, as in "'pros', 'cons'", but for that of `except`. */
void add_candidates(buffer_t *out, const candidates_t *candidates, const column_t *except);

bool name_suggests_text(const column_t *column);

#endif
