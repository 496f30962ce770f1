#include "input/columns.h"

#include "input/numbers.h"

#include <math.h>
#include <stdio.h>

enum {
    SURVEY_ROWS = 1000,
    SURVEY_LEAST_ROWS = 20,
    SURVEY_BYTES = 1 << 20,
    SURVEY_MOST_BYTES = 1 << 26,
    SURVEY_FIELDS = 1000, /* distinct names, in formats that have no header */
    WORDS_COUNTED_IN = 1000,
    LARGEST_RATING = 10,
    LISTED_BYTES = 250
};

static const char TEXT_WORDS[] = "text|review|reviews|body|comment|comments|content|feedback";
static const char RATING_WORDS[] = "rating|ratings|stars|star|score|overall|grade|note|bewertung";
static const char LABEL_WORDS[] = "label|labels|class|category|sentiment|target";
static const char ID_WORDS[] = "id|index|no|nr|row|unnamed:|count|votes|number|num";

static column_t *add_column(columns_t *columns, slice_t name) {
    column_t *column = allocated(calloc(1, sizeof *column));
    char number[24];
    column->index = columns->list.count;
    column->unnamed = columns->by_place && name.length == 0;
    snprintf(number, sizeof number, "%zu", column->index + 1);
    column->name = allocated(column->unnamed ? strdup(number) : strndup(name.bytes, name.length));
    /* A header cell may be wrapped, but a model keeps one name to a line. */
    for (char *at = column->name; columns->by_place && (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    column->folded = folded_name(slice_of(column->name));
    LIST_PUSH(columns->list, column);
    return column;
}

static column_t *column_of(columns_t *columns, const record_t *record, size_t field) {
    if (columns->by_place)
        return field < columns->list.count ? columns->list.items[field] : NULL;
    const char *name = field_name(record, &record->fields.items[field]);
    for (size_t i = 0; i < columns->list.count; i++)
        if (strcmp(columns->list.items[i]->name, name) == 0)
            return columns->list.items[i];
    return columns->list.count < SURVEY_FIELDS ? add_column(columns, slice_of(name)) : NULL;
}

static bool is_class(const ctrf_model_t *model, slice_t value) {
    if (!model || ctrf_model_task(model) != CTRF_TASK_CLASSES)
        return false;
    for (size_t i = 0; i < ctrf_model_output_count(model); i++) {
        slice_t label = slice_of(ctrf_model_output_name(model, i));
        if (label.length == value.length && memcmp(label.bytes, value.bytes, value.length) == 0)
            return true;
    }
    return false;
}

static void observe(column_t *column, slice_t value, const ctrf_model_t *model) {
    rating_t rating;
    number_outcome_t outcome = parse_rating(value, false, &rating);
    if (outcome == NUMBER_MISSING)
        return;
    column->filled++;
    column->classes += is_class(model, value);
    if (outcome == NUMBER_UNREADABLE) {
        column->words++;
        for (size_t i = 1; i < value.length && i < WORDS_COUNTED_IN; i++)
            column->words += value.bytes[i] == ' ' && value.bytes[i - 1] != ' ';
        return;
    }
    column->steps += column->numbers++ > 0 && rating.value == column->last_number + 1;
    column->large += rating.scale == 0 && fabs(rating.value) > LARGEST_RATING;
    column->last_number = rating.value;
}

static bool seen_enough(const columns_t *columns, size_t bytes) {
    return columns->rows >= SURVEY_ROWS ||
           bytes > (columns->rows < SURVEY_LEAST_ROWS ? SURVEY_MOST_BYTES : SURVEY_BYTES);
}

int columns_survey(columns_t *columns, records_t *records, const ctrf_model_t *model,
                   ctrf_error_t *error) {
    columns->file = source_name(records->source);
    columns->by_place = records->format == FORMAT_TABLE;
    for (size_t i = 0; i < records->dialect.width; i++)
        add_column(columns, record_cell(&records->header, i));
    record_t record = {0};
    int found = 1;
    while (!seen_enough(columns, source_offset(records->source)) &&
           (found = records_next(records, &record, error)) > 0) {
        columns->rows++;
        for (size_t i = 0; i < record.fields.count; i++) {
            column_t *column = column_of(columns, &record, i);
            if (!column)
                continue;
            slice_t value = record_cell(&record, i);
            if (record.fields.items[i].kind == FIELD_NESTED)
                column->lists += value.bytes[0] == '[';
            else
                observe(column, value, model);
        }
    }
    record_free(&record);
    columns->complete = found == 0;
    return found < 0 ? -1 : records_restart(records, error);
}

void columns_free(columns_t *columns) {
    for (size_t i = 0; i < columns->list.count; i++) {
        free(columns->list.items[i]->name);
        free(columns->list.items[i]->folded);
        free(columns->list.items[i]);
    }
    free(columns->list.items);
}

static size_t count_matches(const columns_t *columns, const char *name, bool folded,
                            const column_t **first) {
    size_t count = 0;
    *first = NULL;
    for (size_t i = 0; i < columns->list.count; i++) {
        const column_t *column = columns->list.items[i];
        if (strcmp(folded ? column->folded : column->name, name) == 0 && count++ == 0)
            *first = column;
    }
    return count;
}

int columns_find(const columns_t *columns, const char *name, const column_t **found,
                 ctrf_error_t *error) {
    size_t count = count_matches(columns, name, false, found);
    if (count == 0) {
        char *folded = folded_name(slice_of(name));
        count = count_matches(columns, folded, true, found);
        free(folded);
    }
    if (count > 1 && columns->by_place)
        return FAIL_LISTING(columns, error,
                            "%zu columns are called '%s'; give one's number, from 1", count,
                            shown(name).text);
    return 0;
}

int columns_require(columns_t *columns, const char *name, const char *option, bool sparse,
                    const column_t **found, ctrf_error_t *error) {
    if (columns_find(columns, name, found, error))
        return -1;
    size_t number;
    if (!*found && columns->by_place && parse_count(slice_of(name), &number) && number >= 1 &&
        number <= columns->list.count)
        *found = columns->list.items[number - 1];
    if (!*found && !columns->by_place && (columns->rows == 0 || (sparse && !columns->complete)))
        *found = add_column(columns, slice_of(name));
    if (!*found)
        return FAIL_LISTING(columns, error, "there is no column '%s' for %s", shown(name).text,
                            option);
    return 0;
}

static bool name_has(const column_t *column, const char *words) {
    for (slice_t rest = slice_of(column->folded); rest.length > 0;)
        if (is_one_of(take_until(&rest, ' '), words))
            return true;
    return false;
}

bool name_suggests_text(const column_t *column) {
    return name_has(column, TEXT_WORDS) && !name_has(column, ID_WORDS);
}

/* How many columns pass the test; `found` is the column if it is just one. */
static size_t only(const columns_t *columns, bool (*test)(const column_t *),
                   const column_t **found) {
    size_t count = 0;
    *found = NULL;
    for (size_t i = 0; i < columns->list.count; i++)
        if (test(columns->list.items[i]))
            *found = count++ ? NULL : columns->list.items[i];
    return count;
}

static bool is_numeric(const column_t *column) {
    return 2 * column->numbers > column->filled;
}

static bool is_named_as_text(const column_t *column) {
    return !is_numeric(column) && is_one_of(slice_of(column->folded), TEXT_WORDS);
}

/* The column that has most of the file's words, if it holds sentences. */
const column_t *obvious_text(const columns_t *columns) {
    const column_t *longest = NULL, *named;
    size_t second = 0;
    for (size_t i = 0; i < columns->list.count; i++) {
        const column_t *column = columns->list.items[i];
        if (!longest || column->words > longest->words) {
            second = longest ? longest->words : 0;
            longest = column;
        } else if (column->words > second) {
            second = column->words;
        }
    }
    if (!longest)
        return NULL;
    bool prose = longest->words >= 3 * longest->filled || second == 0;
    if (longest->words > 2 * second && prose)
        return longest;
    if (longest->words > second && name_suggests_text(longest))
        return longest;
    only(columns, is_named_as_text, &named);
    return named;
}

static bool is_named_as_rating(const column_t *column) {
    return is_numeric(column) && name_has(column, RATING_WORDS) && !name_has(column, ID_WORDS);
}

static bool could_be_rating(const column_t *column) {
    bool counts_up = column->numbers > 1 && column->steps + 1 == column->numbers;
    return is_numeric(column) && !counts_up && !column->large && !name_has(column, ID_WORDS);
}

const column_t *obvious_rating(const columns_t *columns, bool by_name_only) {
    const column_t *found;
    if (only(columns, is_named_as_rating, &found) == 0 && !by_name_only)
        only(columns, could_be_rating, &found);
    return found;
}

static bool holds_classes(const column_t *column) {
    return 10 * column->classes > 9 * column->filled;
}

static bool is_named_as_label(const column_t *column) {
    return is_one_of(slice_of(column->folded), LABEL_WORDS);
}

const column_t *obvious_label(const columns_t *columns) {
    const column_t *found;
    if (only(columns, holds_classes, &found) != 1)
        only(columns, is_named_as_label, &found);
    return found;
}

void columns_list(const columns_t *columns, ctrf_error_t *error) {
    buffer_t list = {0};
    size_t listed = 0, count = columns->list.count;
    for (; listed < count && list.length < LISTED_BYTES; listed++)
        buffer_format(&list, "%s'%s'", listed ? ", " : "",
                      shown(columns->list.items[listed]->name).text);
    if (listed < count)
        buffer_format(&list, " and %zu more", count - listed);
    describe(error, "%s: %s. Columns: %s", columns->file, error->message,
             count ? list.bytes : "none");
    free(list.bytes);
}

int column_field(const columns_t *columns, const column_t *column, const record_t *record,
                 const field_t **field, ctrf_error_t *error) {
    if (!columns->by_place)
        return record_find(record, column->name, field, error);
    *field = column->index < record->fields.count ? &record->fields.items[column->index] : NULL;
    return 0;
}
