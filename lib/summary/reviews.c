#include "summary/reviews.h"

#include "infer/phrase.h"

#include <math.h>

typedef struct {
    ctrf_review *reviews;
    size_t count;
    const ctrf_summary_mention *mentions;
    ctrf_topic_sums *cells; /* scratch: one review's, by topic */
} batch;

static size_t side_of(const ctrf_summary_mention *mention) {
    return mention->polarity == CTRF_POLARITY_NEGATIVE   ? CTRF_COMPLAINT
           : mention->polarity == CTRF_POLARITY_POSITIVE ? CTRF_PRAISE
                                                         : CTRF_SIDES;
}

static int32_t day_of(double time) {
    return (int32_t)floor(time / CTRF_SECONDS_A_DAY);
}

static ctrf_status_t make_parts(ctrf_table *tables, ctrf_review *review, ctrf_error_t *error) {
    uint32_t *parts = review->parts;
    parts[CTRF_PART_ALL] = 0;
    parts[CTRF_PART_GROUP] = parts[CTRF_PART_PERIOD] = CTRF_NONE;
    const char *name = NULL;
    size_t length =
        review->group ? ctrf_category_spell(review->group, strlen(review->group), &name) : 0;
    if (length > 0)
        CTRF_TRY(ctrf_table_make_part(&tables[CTRF_PART_GROUP], name, length,
                                      &parts[CTRF_PART_GROUP], error));
    return isnan(review->time)
               ? CTRF_OK
               : ctrf_table_make_period(&tables[CTRF_PART_PERIOD], day_of(review->time),
                                        &parts[CTRF_PART_PERIOD], error);
}

static ctrf_status_t make_room_for_mention(ctrf_table *table, size_t part,
                                           const ctrf_summary_mention *mention,
                                           ctrf_error_t *error) {
    CTRF_TRY(ctrf_table_make_cell(table, part, mention->topic, error));
    size_t side = side_of(mention);
    return side == CTRF_SIDES
               ? CTRF_OK
               : ctrf_table_expect(table, ctrf_table_cell(table, part, mention->topic), side,
                                   mention->phrase != 0, error);
}

/* With many groups, nearly every cell, list and bucket that a mention needs is out of the cache,
 * and each leads to the next. So they are fetched in turn, this many reviews ahead. */
enum { AHEAD_FOR_BUCKETS = 1, AHEAD_FOR_LISTS, AHEAD_FOR_CELLS };

/* GCC drops a call to a function that only prefetches, unless it is inlined first. */
__attribute__((always_inline)) static inline void
fetch_ahead(const ctrf_summary_t *summary, const batch *given, size_t current, size_t ahead) {
    if (current + ahead >= given->count)
        return;
    const ctrf_review *review = &given->reviews[current + ahead];
    const ctrf_summary_mention *mentions = given->mentions + review->first_mention;
    for (size_t kind = 0; kind < CTRF_KINDS; kind++) {
        const ctrf_table *table = &summary->tables[kind];
        if (review->parts[kind] == CTRF_NONE ||
            (kind == CTRF_PART_ALL && ahead != AHEAD_FOR_BUCKETS))
            continue;
        for (size_t i = 0; i < review->mentions; i++) {
            const ctrf_topic_sums *cell =
                ctrf_table_cell(table, review->parts[kind], mentions[i].topic);
            size_t side = mentions[i].polarity > 0 ? CTRF_PRAISE : CTRF_COMPLAINT;
            if (ahead == AHEAD_FOR_CELLS)
                __builtin_prefetch(cell);
            else if (ahead == AHEAD_FOR_LISTS)
                __builtin_prefetch(ctrf_table_excerpts(table, cell, side));
            else if (mentions[i].phrase)
                ctrf_phrases_prefetch(&ctrf_table_excerpts(table, cell, side)->phrases,
                                      mentions[i].phrase);
        }
    }
}

static ctrf_status_t make_room(ctrf_summary_t *summary, const void *source, ctrf_error_t *error) {
    const batch *given = source;
    for (size_t i = 0; i < given->count; i++)
        CTRF_TRY(make_parts(summary->tables, &given->reviews[i], error));
    for (size_t number = 0; number < given->count; number++) {
        fetch_ahead(summary, given, number, AHEAD_FOR_CELLS);
        fetch_ahead(summary, given, number, AHEAD_FOR_LISTS);
        const ctrf_review *review = &given->reviews[number];
        const ctrf_summary_mention *mentions = given->mentions + review->first_mention;
        for (size_t kind = 0; kind < CTRF_KINDS; kind++)
            for (size_t i = 0; review->parts[kind] != CTRF_NONE && i < review->mentions; i++)
                CTRF_TRY(make_room_for_mention(&summary->tables[kind], review->parts[kind],
                                               &mentions[i], error));
    }
    ctrf_table *all = &summary->tables[CTRF_PART_ALL];
    size_t lists = ctrf_quote_lists(summary);
    for (size_t topic = 0; topic < all->topics; topic++)
        for (size_t i = 0; all->cell_numbers.at[topic] && i < lists; i++)
            CTRF_TRY(ctrf_quotes_reserve(&summary->quotes.at[topic * lists + i], CTRF_TOPIC_QUOTES,
                                         &all->arena, error));
    return CTRF_OK;
}

static ctrf_passage passage_of(const ctrf_review *review, const uint32_t *span) {
    ctrf_passage passage = review->text;
    passage.start = span[0];
    passage.end = span[1];
    return passage;
}

/* A mention on offer to several lists. Its text is copied only once one of them wants it. */
typedef struct {
    ctrf_passage passage;
    bool made;
    ctrf_quote quote;
} candidate;

static void offer(ctrf_quotes *quotes, candidate *offered, float merit) {
    if (!ctrf_quotes_want(quotes, merit))
        return;
    if (!offered->made)
        ctrf_quote_make(&offered->quote, &offered->passage, merit);
    offered->made = true;
    offered->quote.merit = merit;
    ctrf_quotes_offer(quotes, &offered->quote);
}

static void add_excerpts(ctrf_summary_t *summary, const ctrf_review *review,
                         const ctrf_summary_mention *mention) {
    candidate offered;
    offered.passage = passage_of(review, mention->span);
    offered.made = false;
    ctrf_quotes *lists = summary->quotes.at + mention->topic * ctrf_quote_lists(summary);
    offer(lists++, &offered, mention->quality);
    for (size_t i = 0; summary->outputs > 1 && mention->contributions && i < summary->outputs;
         i++) {
        float weight = ctrf_example_weight(mention->contributions[i], review->text.end);
        offer(&lists[CTRF_SIDES * i + (weight > 0 ? CTRF_PRAISE : CTRF_COMPLAINT)], &offered,
              mention->quality * fabsf(weight));
    }
    size_t side = side_of(mention);
    for (size_t kind = 0; side < CTRF_SIDES && kind < CTRF_KINDS; kind++) {
        if (review->parts[kind] == CTRF_NONE)
            continue;
        const ctrf_table *table = &summary->tables[kind];
        ctrf_excerpts *excerpts = ctrf_table_excerpts(
            table, ctrf_table_cell(table, review->parts[kind], mention->topic), side);
        offer(&excerpts->quotes, &offered, mention->quality * fabsf(mention->sentiment));
        ctrf_spelling *spelling =
            mention->phrase ? ctrf_phrases_count(&excerpts->phrases, mention->phrase, 1) : NULL;
        if (spelling &&
            ctrf_spelling_gives_way(spelling, review->text.text + mention->phrase_span[0],
                                    mention->phrase_span[1] - mention->phrase_span[0])) {
            ctrf_passage phrase = passage_of(review, mention->phrase_span);
            ctrf_passage_copy(&phrase, spelling->text, sizeof spelling->text);
        }
    }
}

/* `cell` has the sums over the review's mentions of the topic, and is left empty. */
static void add_topic(ctrf_summary_t *summary, const ctrf_review *review, size_t topic,
                      ctrf_topic_sums *cell) {
    cell->sentiment /= cell->mentions;
    cell->mentions = 1;
    cell->sentiment_squares = cell->sentiment * cell->sentiment;
    cell->cost_squares = cell->cost * cell->cost;
    for (size_t kind = 0; kind < CTRF_KINDS; kind++)
        if (review->parts[kind] != CTRF_NONE)
            ctrf_topic_sums_add(ctrf_table_cell(&summary->tables[kind], review->parts[kind], topic),
                                cell);
    ctrf_range *costs = &summary->topics.at[topic].costs;
    costs->low = CTRF_MIN(costs->low, cell->cost);
    costs->high = CTRF_MAX(costs->high, cell->cost);
    *cell = (ctrf_topic_sums){0};
}

static void add_review(ctrf_summary_t *summary, const ctrf_review *review, const batch *given) {
    bool rated = !isnan(review->response);
    ctrf_part one = {1, rated, summary->has_response ? review->prediction : 0,
                     rated ? review->response : 0};
    for (size_t kind = 0; kind < CTRF_KINDS; kind++)
        if (review->parts[kind] != CTRF_NONE)
            ctrf_part_add(&summary->tables[kind].parts.at[review->parts[kind]], &one);
    for (size_t i = 0; review->shares && i < summary->shares.size; i++)
        summary->shares.at[i] += review->shares[i];
    /* Over all reviews a class's effects cancel, so it is explained by those that are put in it. */
    for (size_t output = 0; review->effects && output < summary->outputs; output++) {
        if (!summary->has_response && output != review->predicted_class)
            continue;
        summary->explained.at[output]++;
        for (size_t i = output * summary->topics.size; i < (output + 1) * summary->topics.size; i++)
            summary->effects.at[i] += review->effects[i];
    }

    const ctrf_summary_mention *mentions = given->mentions + review->first_mention;
    for (size_t i = 0; i < review->mentions; i++) {
        ctrf_topic_sums *cell = &given->cells[mentions[i].topic];
        cell->mentions++;
        cell->sentiment += mentions[i].sentiment;
        cell->cost += mentions[i].cost;
        if (side_of(&mentions[i]) < CTRF_SIDES)
            cell->sides[side_of(&mentions[i])] = 1;
        add_excerpts(summary, review, &mentions[i]);
    }
    for (size_t i = 0; i < review->mentions; i++)
        if (given->cells[mentions[i].topic].mentions)
            add_topic(summary, review, mentions[i].topic, &given->cells[mentions[i].topic]);
}

static void add_reviews(ctrf_summary_t *summary, const void *source) {
    const batch *given = source;
    for (size_t i = 0; i < given->count; i++) {
        fetch_ahead(summary, given, i, AHEAD_FOR_CELLS);
        fetch_ahead(summary, given, i, AHEAD_FOR_LISTS);
        fetch_ahead(summary, given, i, AHEAD_FOR_BUCKETS);
        add_review(summary, &given->reviews[i], given);
    }
}

ctrf_status_t ctrf_summary_add_reviews(ctrf_summary_t *summary, ctrf_review *reviews, size_t count,
                                       const ctrf_summary_mention *mentions, ctrf_error_t *error) {
    batch given = {reviews, count, mentions, NULL};
    ctrf_addition addition = {count, {0}, make_room, add_reviews, &given};
    for (size_t i = 0; i < count; i++)
        if (!isnan(reviews[i].time))
            ctrf_days_add(&addition.days,
                          (ctrf_days){day_of(reviews[i].time), day_of(reviews[i].time), true});
    CTRF_TRY(CTRF_NEW(given.cells, summary->topics.size, error));
    ctrf_status_t status = ctrf_summary_take(summary, &addition, error);
    free(given.cells);
    return status;
}
