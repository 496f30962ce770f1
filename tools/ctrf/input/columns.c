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

static column_t *add_column(columns_t *columns, slice_t name) {
    column_t *column = allocated(calloc(1, sizeof *column));
    char number[24];
    column->index = columns->list.count;
    bool unnamed = columns->by_place && name.length == 0;
    snprintf(number, sizeof number, "%zu", column->index + 1);
    column->name = allocated(unnamed ? strdup(number) : strndup(name.bytes, name.length));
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
    /* Most records have their fields in the same order, so the search starts at this one's place.
     */
    for (size_t i = 0, count = columns->list.count; i < count; i++)
        if (strcmp(columns->list.items[(field + i) % count]->name, name) == 0)
            return columns->list.items[(field + i) % count];
    /* A huge inner object must leave room for the members after it. */
    size_t most = strchr(name, '.') ? SURVEY_FIELDS : 2 * SURVEY_FIELDS;
    return columns->list.count < most ? add_column(columns, slice_of(name)) : NULL;
}

bool is_class(const ctrf_model_t *model, slice_t value) {
    if (!model || ctrf_model_task(model) != CTRF_TASK_CLASSES)
        return false;
    for (size_t i = 0; i < ctrf_model_output_count(model); i++) {
        slice_t label = slice_of(ctrf_model_output_name(model, i));
        if (label.length == value.length && memcmp(label.bytes, value.bytes, value.length) == 0)
            return true;
    }
    return false;
}

/* Dates and prices have no words. In scripts without spaces, a few letters count as one. */
static size_t count_words(slice_t value) {
    enum { FIRST_UNSPACED_LEAD = 0xE3, THAI_LEAD = 0xE0, THAI_SECOND = 0xB8, LETTERS_A_WORD = 3 };
    const unsigned char *bytes = (const unsigned char *)value.bytes;
    size_t words = 0, unspaced = 0;
    for (size_t i = 0; i < value.length && i < WORDS_COUNTED_IN; i++) {
        words += (i == 0 || bytes[i - 1] <= ' ') && (bytes[i] | 0x20) >= 'a';
        unspaced += (bytes[i] >= FIRST_UNSPACED_LEAD && bytes[i] < 0xEE) ||
                    (i > 0 && bytes[i - 1] == THAI_LEAD && bytes[i] >= THAI_SECOND);
    }
    return (words ? words : 1) + unspaced / LETTERS_A_WORD;
}

static void remember(column_t *column, slice_t value) {
    if (column->values.count > FEW_VALUES)
        return;
    excerpt_t start = excerpt(value.bytes, value.length);
    for (size_t i = 0; i < column->values.count; i++)
        if (strcmp(column->values.items[i], start.text) == 0)
            return;
    LIST_PUSH(column->values, allocated(strdup(start.text)));
}

static void observe(column_t *column, slice_t value, const ctrf_model_t *model) {
    rating_t rating;
    number_outcome_t outcome = parse_rating(value, false, &rating);
    if (outcome == NUMBER_MISSING)
        return;
    column->filled++;
    column->classes += is_class(model, value);
    if (outcome == NUMBER_UNREADABLE) {
        column->words += count_words(value);
        column->worded += parse_worded_rating(value, false, &rating) == NUMBER_READ;
        remember(column, value);
        return;
    }
    column->steps += column->numbers++ > 0 && rating.value == column->last_number + 1;
    column->large += rating.scale == 0 && fabs(rating.value) > LARGEST_RATING;
    column->last_number = rating.value;
}

static void observe_record(columns_t *columns, const record_t *record, const ctrf_model_t *model) {
    columns->rows++;
    for (size_t i = 0; i < record->fields.count; i++) {
        column_t *column = column_of(columns, record, i);
        if (!column)
            continue;
        slice_t value = record_cell(record, i);
        if (record->fields.items[i].kind != FIELD_NESTED)
            observe(column, value, model);
        else if (value.bytes[0] == '[')
            column->lists++;
        else
            column->objects++;
    }
}

static bool seen_enough(const columns_t *columns, size_t bytes) {
    return columns->rows >= SURVEY_ROWS ||
           bytes > (columns->rows < SURVEY_LEAST_ROWS ? SURVEY_MOST_BYTES : SURVEY_BYTES);
}

int columns_survey(columns_t *columns, records_t *records, const ctrf_model_t *model, bool tolerant,
                   ctrf_error_t *error) {
    columns->file = source_name(records->source);
    columns->by_place = records->format == FORMAT_TABLE;
    for (size_t i = 0; i < records->dialect.width; i++) {
        column_t *column = add_column(columns, record_cell(&records->header, i));
        slice_t alias = record_cell(&records->subheading, i);
        column->alias = alias.length > 0 ? folded_name(alias) : NULL;
    }
    record_t record = {0};
    ctrf_error_t first_fault = {0};
    int found = 1;
    for (size_t seen = 0; !seen_enough(columns, source_offset(records->source)); seen++) {
        columns->cut_short = seen > 0 && source_is_idle(records->source);
        if (columns->cut_short)
            break;
        found = records_next(records, &record, error);
        if (found == BAD_RECORD && columns->bad_rows++ == 0)
            first_fault = *error;
        if (found == 1)
            observe_record(columns, &record, model);
        else if (found != BAD_RECORD || !tolerant)
            break;
    }
    record_free(&record);
    columns->complete = found == 0;
    if (found == BAD_RECORD && !tolerant) {
        advise_skipping(error);
        return -1;
    }
    /* With no good row, the fault is the whole file's, such as its encoding. */
    if (found >= 0 && columns->bad_rows > 0 && columns->rows == 0 && !columns->cut_short) {
        *error = first_fault;
        return -1;
    }
    return found < 0 ? -1 : records_restart(records, error);
}

void columns_free(columns_t *columns) {
    for (size_t i = 0; i < columns->list.count; i++) {
        column_t *column = columns->list.items[i];
        for (size_t value = 0; value < column->values.count; value++)
            free(column->values.items[value]);
        free(column->values.items);
        free(column->name);
        free(column->folded);
        free(column->alias);
        free(column);
    }
    free(columns->list.items);
}

typedef enum { BY_NAME, BY_FOLDED_NAME, BY_ALIAS } match_t;

static size_t count_matches(const columns_t *columns, const char *name, match_t match,
                            const column_t **first) {
    size_t count = 0;
    *first = NULL;
    for (size_t i = 0; i < columns->list.count; i++) {
        const column_t *column = columns->list.items[i];
        const char *own = match == BY_NAME    ? column->name
                          : match == BY_ALIAS ? column->alias
                                              : column->folded;
        if (own && strcmp(own, name) == 0 && count++ == 0)
            *first = column;
    }
    return count;
}

int columns_find(const columns_t *columns, const char *name, const column_t **found,
                 ctrf_error_t *error) {
    size_t count = count_matches(columns, name, BY_NAME, found);
    if (count == 0) {
        char *folded = folded_name(slice_of(name));
        count = count_matches(columns, folded, BY_FOLDED_NAME, found);
        count = count ? count : count_matches(columns, folded, BY_ALIAS, found);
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
    if (!*found && !columns->by_place &&
        (columns->rows == 0 || columns->cut_short || (sparse && !columns->complete)))
        *found = add_column(columns, slice_of(name));
    if (!*found)
        return FAIL_LISTING(columns, error, "there is no column '%s' for %s", shown(name).text,
                            option);
    return 0;
}

const column_t *columns_expect(columns_t *columns, const char *name) {
    return add_column(columns, slice_of(name));
}

bool holds_few_words(const column_t *column) {
    return 2 * (column->numbers + column->worded) < column->filled && column->values.count > 0 &&
           column->values.count <= FEW_VALUES;
}

void advise_skipping(ctrf_error_t *error) {
    if (!strstr(error->message, " --"))
        describe(error, "%s. --skip-bad-rows leaves such rows out, and counts them",
                 error->message);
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
