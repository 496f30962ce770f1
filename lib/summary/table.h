/* Sums over the reviews of each part of one kind, by topic.
 *
 * A failed call must change nothing, so reviews are added in two passes. The first makes room, and
 * leaves only empty parts and cells if it fails. The second adds, and cannot fail. */
#ifndef CTRF_SUMMARY_TABLE_H
#define CTRF_SUMMARY_TABLE_H

#include "base/strings.h"
#include "summary/calendar.h"
#include "summary/phrases.h"
#include "summary/quotes.h"

enum { CTRF_COMPLAINT, CTRF_PRAISE, CTRF_SIDES };

typedef struct {
    uint32_t reviews, rated;
    double predictions, responses;
} ctrf_part;

/* A cell: one topic in one part. Each review counts once. */
typedef struct {
    uint32_t mentions, sides[CTRF_SIDES];
    uint32_t excerpts; /* the number of its complaints' excerpts, which its praise's follow; or 0 */
    double sentiment, sentiment_squares, cost, cost_squares;
} ctrf_topic_sums;

typedef struct {
    ctrf_quotes quotes;
    ctrf_phrases phrases;
} ctrf_excerpts;

typedef struct {
    size_t topics;
    int32_t kind;
    ctrf_unit unit;    /* of periods */
    ctrf_strings keys; /* a group's name, or the bytes of a period's number */
    CTRF_VECTOR(ctrf_part) parts;
    /* Parts by topics. Most small groups mention few topics, so the rest share the empty cell 0. */
    ctrf_ids cell_numbers;
    CTRF_VECTOR(ctrf_topic_sums) cells;
    CTRF_VECTOR(ctrf_excerpts) excerpts;
    ctrf_arena arena; /* of the excerpts' lists */
} ctrf_table;

/* The table must be freed even after a failure. */
ctrf_status_t ctrf_table_create(ctrf_table *table, int32_t kind, ctrf_unit unit, size_t topics,
                                ctrf_error_t *error);
void ctrf_table_free(ctrf_table *table);

/* These find a part or a cell, or make an empty one. */
ctrf_status_t ctrf_table_make_part(ctrf_table *table, const char *key, size_t length,
                                   uint32_t *part, ctrf_error_t *error);
ctrf_status_t ctrf_table_make_period(ctrf_table *table, int32_t day, uint32_t *part,
                                     ctrf_error_t *error);
ctrf_status_t ctrf_table_make_cell(ctrf_table *table, size_t part, size_t topic,
                                   ctrf_error_t *error);

/* Makes room in a cell for quotes, and for `phrases` more phrases, while the budget lasts. */
ctrf_status_t ctrf_table_expect(ctrf_table *table, ctrf_topic_sums *cell, size_t side,
                                size_t phrases, ctrf_error_t *error);

static inline ctrf_topic_sums *ctrf_table_cell(const ctrf_table *table, size_t part, size_t topic) {
    return &table->cells.at[table->cell_numbers.at[part * table->topics + topic]];
}

/* Those of a cell that has none are empty, and have no room. */
static inline ctrf_excerpts *ctrf_table_excerpts(const ctrf_table *table,
                                                 const ctrf_topic_sums *cell, size_t side) {
    return &table->excerpts.at[cell->excerpts + side];
}

/* The number of a period, in the table's unit. */
int32_t ctrf_table_period(const ctrf_table *table, size_t part);

void ctrf_topic_sums_add(ctrf_topic_sums *cell, const ctrf_topic_sums *other);
void ctrf_part_add(ctrf_part *part, const ctrf_part *other);

/* The two passes of adding another table. Its periods must fit inside those of `table`. */
ctrf_status_t ctrf_table_make_room(ctrf_table *table, const ctrf_table *other, ctrf_error_t *error);
void ctrf_table_add(ctrf_table *table, const ctrf_table *other);

/* Makes a copy of `periods` in a unit as long or longer. It must be freed even after a failure. */
ctrf_status_t ctrf_table_coarsen(const ctrf_table *periods, ctrf_unit unit, ctrf_table *copy,
                                 ctrf_error_t *error);

#endif
