#include "input/candidates.h"

#include <ctype.h>

/* The mean words of a cell in a column of phrases, of sentences, and of prose whatever its name. */
enum { PHRASE_WORDS = 2, SENTENCE_WORDS = 3, PROSE_WORDS = 5 };

static const char TEXT_WORDS[] = "text|review|reviews|body|comment|comments|content|feedback|"
                                 "pros|cons|likes|dislikes|liked|disliked|positive|negative";
/* Words that are not the reviewer's. */
static const char REPLY_WORDS[] =
    "reply|replies|owner|manager|management|developer|seller|merchant|"
    "host|business|company|response|description";
/* Words that are about a review, or head it. */
static const char HEADING_WORDS[] =
    "title|summary|headline|heading|subject|name|author|address|url|"
    "link|date|time|language|type|status|source|tags|category|categories|location";
static const char PRODUCT_WORDS[] = "product|item";
static const char RATING_WORDS[] = "rating|ratings|stars|star|score|overall|grade|note|bewertung";
static const char LABEL_WORDS[] = "label|labels|class|category|sentiment|target";
static const char ID_WORDS[] = "id|index|no|nr|row|unnamed:|count|votes|number|num";

static bool has_word(const char *folded, const char *words) {
    for (slice_t rest = slice_of(folded); rest.length > 0;)
        if (is_one_of(take_until(&rest, ' '), words))
            return true;
    return false;
}

/* The words of "replyContent" are "reply" and "content", and a path's are parted by '/' too. */
static bool name_has(const column_t *column, const char *words) {
    buffer_t spaced = {0};
    buffer_clear(&spaced);
    for (const char *at = column->name; *at; at++) {
        if (at > column->name && islower((unsigned char)at[-1]) && isupper((unsigned char)*at))
            buffer_char(&spaced, ' ');
        buffer_add(&spaced, *at == '/' ? " " : at, 1);
    }
    char *folded = folded_name((slice_t){spaced.bytes, spaced.length});
    bool found = has_word(folded, words);
    free(folded);
    free(spaced.bytes);
    return found;
}

static void add(candidates_t *candidates, const column_t *column) {
    if (candidates->count < MOST_CANDIDATES)
        candidates->columns[candidates->count] = column;
    candidates->count++;
}

static candidates_t those_that(const columns_t *columns, bool (*test)(const column_t *)) {
    candidates_t found = {0};
    for (size_t i = 0; i < columns->list.count; i++)
        if (test(columns->list.items[i]))
            add(&found, columns->list.items[i]);
    return found;
}

static bool is_numeric(const column_t *column) {
    return 2 * column->numbers > column->filled;
}

static bool is_heading(const column_t *column) {
    return name_has(column, HEADING_WORDS) || name_has(column, ID_WORDS) ||
           (name_has(column, PRODUCT_WORDS) && !name_has(column, TEXT_WORDS));
}

bool name_suggests_text(const column_t *column) {
    return name_has(column, TEXT_WORDS) && !is_heading(column) && !name_has(column, REPLY_WORDS) &&
           !name_has(column, RATING_WORDS);
}

static bool is_named_as_text(const column_t *column) {
    return column->words > 0 && !is_numeric(column) && name_suggests_text(column);
}

static bool averages(const column_t *column, size_t words) {
    return column->words > 0 && column->words >= words * column->filled;
}

/* Whether a user might mean `column`, though `longest` has more words. */
static bool is_rival(const column_t *column, const column_t *longest) {
    bool close = 2 * column->words >= longest->words;
    if (name_suggests_text(longest))
        return !is_heading(column) && !name_has(column, REPLY_WORDS) &&
               (is_named_as_text(column) ? close || averages(column, PHRASE_WORDS)
                                         : close && averages(column, SENTENCE_WORDS));
    if (is_named_as_text(column))
        return true;
    bool repetitive = holds_few_words(column) && !holds_few_words(longest);
    return close || (averages(column, PROSE_WORDS) && !is_heading(column) && !repetitive);
}

candidates_t text_candidates(const columns_t *columns) {
    candidates_t named = those_that(columns, is_named_as_text), found = {0};
    const column_t *longest = NULL;
    size_t with_words = 0;
    for (size_t i = 0; i < columns->list.count; i++) {
        const column_t *column = columns->list.items[i];
        with_words += column->words > 0;
        if (column->words > (longest ? longest->words : 0) && !(named.count && is_heading(column)))
            longest = column;
    }
    if (!longest)
        return found;
    if (!averages(longest, SENTENCE_WORDS) && with_words > 1 && !name_suggests_text(longest))
        return named;
    for (size_t i = 0; i < columns->list.count; i++) {
        const column_t *column = columns->list.items[i];
        if (column == longest || (column->words > 0 && is_rival(column, longest)))
            add(&found, column);
    }
    return found;
}

static bool name_suggests_rating(const column_t *column) {
    return name_has(column, RATING_WORDS) && !name_has(column, ID_WORDS);
}

static bool is_named_as_rating(const column_t *column) {
    return 2 * (column->numbers + column->worded) > column->filled &&
           name_suggests_rating(column) && (is_numeric(column) || !is_heading(column));
}

static bool is_scale_in_words(const column_t *column) {
    return holds_few_words(column) && is_one_of(slice_of(column->folded), RATING_WORDS) &&
           column->filled > 2 * column->values.count;
}

static bool could_be_rating(const column_t *column) {
    bool counts_up = column->numbers > 1 && column->steps + 1 == column->numbers;
    return is_numeric(column) && !counts_up && !column->large && !name_has(column, ID_WORDS);
}

candidates_t rating_candidates(const columns_t *columns, bool by_name_only) {
    candidates_t found = those_that(columns, is_named_as_rating);
    if (found.count == 0 && !by_name_only)
        found = those_that(columns, is_scale_in_words);
    if (found.count == 0 && !by_name_only)
        found = those_that(columns, could_be_rating);
    return found;
}

static bool holds_classes(const column_t *column) {
    return 10 * column->classes > 9 * column->filled;
}

static bool is_named_as_label(const column_t *column) {
    return is_one_of(slice_of(column->folded), LABEL_WORDS);
}

candidates_t label_candidates(const columns_t *columns) {
    candidates_t found = those_that(columns, holds_classes);
    return found.count == 1 ? found : those_that(columns, is_named_as_label);
}

void add_candidates(buffer_t *out, const candidates_t *candidates, const column_t *except) {
    size_t start = out->length;
    buffer_text(out, "");
    for (size_t i = 0; i < candidates->count && i < MOST_CANDIDATES; i++)
        if (candidates->columns[i] != except)
            buffer_format(out, "%s'%s'", out->length > start ? ", " : "",
                          shown(candidates->columns[i]->name).text);
    if (candidates->count > MOST_CANDIDATES)
        buffer_format(out, " and %zu more", candidates->count - MOST_CANDIDATES);
}
