#include "summary/table.h"

/* What each kind of part keeps of a topic's complaints, and of its praise. With the budgets,
 * 100,000 groups stay well within 500 MB, and the first few thousand have excerpts. */
static const struct {
    size_t quotes, buckets, budget;
} KEPT[] = {[CTRF_PART_ALL] = {5, 512, 256 << 20},
            [CTRF_PART_GROUP] = {2, 64, 128 << 20},
            [CTRF_PART_PERIOD] = {2, 64, 48 << 20}};

ctrf_status_t ctrf_table_create(ctrf_table *table, int32_t kind, ctrf_unit unit, size_t topics,
                                ctrf_error_t *error) {
    *table = (ctrf_table){
        .topics = topics, .kind = kind, .unit = unit, .arena.budget = KEPT[kind].budget};
    CTRF_TRY(CTRF_ZEROED(table->cells, 1, error));
    return CTRF_ZEROED(table->excerpts, CTRF_SIDES, error);
}

void ctrf_table_free(ctrf_table *table) {
    ctrf_arena_free(&table->arena);
    ctrf_strings_free(&table->keys);
    CTRF_FREE_ALL(table->parts.at, table->cell_numbers.at, table->cells.at, table->excerpts.at);
    *table = (ctrf_table){0};
}

ctrf_status_t ctrf_table_make_part(ctrf_table *table, const char *key, size_t length,
                                   uint32_t *part, ctrf_error_t *error) {
    *part = ctrf_strings_find(&table->keys, key, length);
    if (*part != CTRF_NONE)
        return CTRF_OK;
    size_t cells = table->cell_numbers.size + table->topics;
    if (cells > CTRF_MAX_SUMMARY_CELLS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT,
                         "a summary of %zu topics holds at most %zu groups or periods",
                         table->topics, table->parts.size);
    CTRF_TRY(CTRF_RESERVE(table->parts, table->parts.size + 1, error));
    CTRF_TRY(CTRF_RESERVE(table->cell_numbers, cells, error));
    CTRF_TRY(ctrf_strings_add(&table->keys, key, length, part, error));
    table->parts.at[table->parts.size++] = (ctrf_part){0};
    memset(table->cell_numbers.at + table->cell_numbers.size, 0, table->topics * sizeof(uint32_t));
    table->cell_numbers.size = cells;
    return CTRF_OK;
}

ctrf_status_t ctrf_table_make_period(ctrf_table *table, int32_t day, uint32_t *part,
                                     ctrf_error_t *error) {
    int32_t period = ctrf_period_of_day(table->unit, day);
    return ctrf_table_make_part(table, (const char *)&period, sizeof period, part, error);
}

int32_t ctrf_table_period(const ctrf_table *table, size_t part) {
    int32_t period;
    memcpy(&period, ctrf_strings_get(&table->keys, part, NULL), sizeof period);
    return period;
}

ctrf_status_t ctrf_table_make_cell(ctrf_table *table, size_t part, size_t topic,
                                   ctrf_error_t *error) {
    uint32_t *number = &table->cell_numbers.at[part * table->topics + topic];
    if (*number)
        return CTRF_OK;
    CTRF_TRY(CTRF_PUSH(table->cells, (ctrf_topic_sums){0}, error));
    *number = (uint32_t)table->cells.size - 1;
    return CTRF_OK;
}

ctrf_status_t ctrf_table_expect(ctrf_table *table, ctrf_topic_sums *cell, size_t side,
                                size_t phrases, ctrf_error_t *error) {
    if (!cell->excerpts) {
        static const ctrf_excerpts empty[CTRF_SIDES];
        if (table->arena.budget < sizeof empty)
            return CTRF_OK;
        CTRF_TRY(CTRF_APPEND(table->excerpts, empty, CTRF_SIDES, error));
        cell->excerpts = (uint32_t)table->excerpts.size - CTRF_SIDES;
        table->arena.budget -= sizeof empty;
    }
    ctrf_excerpts *excerpts = ctrf_table_excerpts(table, cell, side);
    CTRF_TRY(
        ctrf_quotes_reserve(&excerpts->quotes, KEPT[table->kind].quotes, &table->arena, error));
    /* The other parts look a phrase's spelling up in that of all reviews. */
    return phrases ? ctrf_phrases_expect(&excerpts->phrases, phrases, KEPT[table->kind].buckets,
                                         table->kind == CTRF_PART_ALL, &table->arena, error)
                   : CTRF_OK;
}

void ctrf_topic_sums_add(ctrf_topic_sums *cell, const ctrf_topic_sums *other) {
    cell->mentions += other->mentions;
    for (size_t side = 0; side < CTRF_SIDES; side++)
        cell->sides[side] += other->sides[side];
    cell->sentiment += other->sentiment;
    cell->sentiment_squares += other->sentiment_squares;
    cell->cost += other->cost;
    cell->cost_squares += other->cost_squares;
}

void ctrf_part_add(ctrf_part *part, const ctrf_part *other) {
    part->reviews += other->reviews;
    part->rated += other->rated;
    part->predictions += other->predictions;
    part->responses += other->responses;
}

/* Finds or makes the part that takes the reviews of a part of `other`. */
static ctrf_status_t make_counterpart(ctrf_table *table, const ctrf_table *other, size_t theirs,
                                      uint32_t *part, ctrf_error_t *error) {
    if (table->kind == CTRF_PART_PERIOD)
        return ctrf_table_make_period(
            table, ctrf_first_day(other->unit, ctrf_table_period(other, theirs)), part, error);
    size_t length;
    const char *key = ctrf_strings_get(&other->keys, theirs, &length);
    return ctrf_table_make_part(table, key, length, part, error);
}

ctrf_status_t ctrf_table_make_room(ctrf_table *table, const ctrf_table *other,
                                   ctrf_error_t *error) {
    for (size_t theirs = 0; theirs < other->parts.size; theirs++) {
        uint32_t part;
        CTRF_TRY(make_counterpart(table, other, theirs, &part, error));
        for (size_t topic = 0; topic < table->topics; topic++) {
            const ctrf_topic_sums *cell = ctrf_table_cell(other, theirs, topic);
            if (cell->mentions)
                CTRF_TRY(ctrf_table_make_cell(table, part, topic, error));
            for (size_t side = 0; cell->mentions && cell->excerpts && side < CTRF_SIDES; side++)
                if (cell->sides[side])
                    CTRF_TRY(ctrf_table_expect(table, ctrf_table_cell(table, part, topic), side,
                                               ctrf_table_excerpts(other, cell, side)->phrases.used,
                                               error));
        }
    }
    return CTRF_OK;
}

void ctrf_table_add(ctrf_table *table, const ctrf_table *other) {
    for (size_t theirs = 0; theirs < other->parts.size; theirs++) {
        uint32_t part;
        make_counterpart(table, other, theirs, &part, NULL); /* the first pass made it */
        ctrf_part_add(&table->parts.at[part], &other->parts.at[theirs]);
        for (size_t topic = 0; topic < table->topics; topic++) {
            const ctrf_topic_sums *from = ctrf_table_cell(other, theirs, topic);
            ctrf_topic_sums *to = ctrf_table_cell(table, part, topic);
            if (!from->mentions)
                continue;
            ctrf_topic_sums_add(to, from);
            for (size_t side = 0; side < CTRF_SIDES; side++) {
                const ctrf_excerpts *given = ctrf_table_excerpts(other, from, side);
                ctrf_excerpts *kept = ctrf_table_excerpts(table, to, side);
                ctrf_quotes_offer_all(&kept->quotes, &given->quotes);
                ctrf_phrases_count_all(&kept->phrases, &given->phrases);
            }
        }
    }
}

ctrf_status_t ctrf_table_coarsen(const ctrf_table *periods, ctrf_unit unit, ctrf_table *copy,
                                 ctrf_error_t *error) {
    CTRF_TRY(ctrf_table_create(copy, CTRF_PART_PERIOD, unit, periods->topics, error));
    CTRF_TRY(ctrf_table_make_room(copy, periods, error));
    ctrf_table_add(copy, periods);
    return CTRF_OK;
}
