#include "input/values.h"

#include "input/numbers.h"

#include <math.h>

enum { LISTED_BYTES = 260 };

int read_value(const row_cells_t *row, const column_t *column, slice_t *value, field_kind_t *kind,
               ctrf_error_t *error) {
    const field_t *field = NULL;
    if (column && column_field(row->columns, column, row->record, &field, error))
        return -1;
    *value = field_value(row->record, field);
    if (column && field && field->kind == FIELD_NESTED)
        return FAIL(error, "'%s' holds a list or an object, not one value",
                    shown(column->name).text);
    if (column && field && field->kind == FIELD_BROKEN)
        return FAIL(error, "'%s' holds %s, which is not a JSON value%s", shown(column->name).text,
                    excerpt(value->bytes, value->length).text,
                    value->bytes[0] == '"' ? "; a backslash must be doubled" : "");
    if (kind)
        *kind = field ? field->kind : FIELD_ABSENT;
    return 0;
}

int read_text_value(const row_cells_t *row, const column_t *column, slice_t *value,
                    ctrf_error_t *error) {
    if (read_value(row, column, value, NULL, error))
        return -1;
    slice_t content = trimmed(*value);
    if (row->columns->by_place && (is_null_mark(content) || is_exactly_one_of(content, "None|.")))
        value->length = 0;
    return 0;
}

int read_name(const row_cells_t *row, const column_t *column, slice_t *value, ctrf_error_t *error) {
    if (read_value(row, column, value, NULL, error))
        return -1;
    *value = trimmed(*value);
    if (column && memchr(value->bytes, '\0', value->length))
        return FAIL(error, "'%s' holds a NUL byte", shown(column->name).text);
    return 0;
}

static bool equals(const char *text, slice_t other) {
    return strncmp(text, other.bytes, other.length) == 0 && !text[other.length];
}

static bool knows_category(const ctrf_model_t *model, const char *name, slice_t value) {
    size_t length = strlen(name);
    for (size_t i = 0; i < ctrf_model_feature_count(model); i++) {
        const char *feature = ctrf_model_feature_name(model, i);
        if (strncmp(feature, name, length) == 0 && feature[length] == '=' &&
            equals(feature + length + 1, value))
            return true;
    }
    return false;
}

/* "None" and "-" name real categories. So does "NA", if the model has met it as one. */
int read_category(const row_cells_t *row, const part_t *part, slice_t *value, ctrf_error_t *error) {
    if (read_name(row, part->column, value, error))
        return -1;
    if (is_null_mark(*value) && !knows_category(row->request->model, part->name, *value))
        value->length = 0;
    return 0;
}

/* A class keeps the user's letter case, but 4.0 is the class 4. */
int read_label(const row_cells_t *row, const part_t *part, slice_t *value, ctrf_error_t *error) {
    if (read_name(row, part->column, value, error))
        return -1;
    bool gap = is_null_mark(*value) && !is_class(row->request->model, *value);
    value->length = gap ? 0 : ctrf_category_spell(value->bytes, value->length, NULL);
    return 0;
}

/* The place of `value` in a list of words, from 1; or 0. */
static size_t place_in(const char *list, slice_t value) {
    if (!list || !*list || value.length == 0)
        return 0;
    char separator = strchr(list, '|') ? '|' : ',';
    char *wanted = folded_name(value);
    size_t found = 0, place = 0;
    for (slice_t rest = slice_of(list); !found && rest.length > 0;) {
        char *entry = folded_name(take_until(&rest, separator));
        place++;
        found = *entry && strcmp(entry, wanted) == 0 ? place : 0;
        free(entry);
    }
    free(wanted);
    return found;
}

static int accept_number(const row_cells_t *row, part_t *part, slice_t text,
                         number_outcome_t outcome, rating_t rating, const char *what,
                         double *number, ctrf_error_t *error) {
    *number = NAN;
    if (outcome == NUMBER_MISSING)
        return 0;
    bool rescaled = rating.scale != 0 && part->scale != 0 && rating.scale != part->scale;
    if (outcome == NUMBER_READ && !rescaled) {
        part->scale = rating.scale != 0 ? rating.scale : part->scale;
        part->values++;
        *number = rating.value;
        return 0;
    }
    describe(error, "'%s' in column '%s'", excerpt(text.bytes, text.length).text,
             shown(part->column->name).text);
    if (outcome == NUMBER_READ)
        return FAIL(error, "%s is out of %g, but earlier rows are out of %g", error->message,
                    rating.scale, part->scale);
    if (outcome == NUMBER_AMBIGUOUS)
        return FAIL(error, "%s may have decimals or thousands; write thousands with no mark%s",
                    error->message,
                    row->decimal_comma ? "" : ", or give --decimal-comma for decimals");
    return FAIL(error, "%s is not %s", error->message, what);
}

int read_number(const row_cells_t *row, part_t *part, const char *what, double *number,
                ctrf_error_t *error) {
    slice_t text;
    field_kind_t kind;
    rating_t rating;
    if (read_value(row, part->column, &text, &kind, error))
        return -1;
    number_outcome_t outcome =
        parse_rating(text, row->decimal_comma && kind != FIELD_LITERAL, &rating);
    return accept_number(row, part, text, outcome, rating, what, number, error);
}

static void advise_on_words(const column_t *column, ctrf_error_t *error) {
    buffer_t values = {0};
    for (size_t i = 0; i < column->values.count; i++) {
        if (values.length > LISTED_BYTES) {
            buffer_text(&values, ", ...");
            break;
        }
        buffer_format(&values, "%s'%s'", i ? ", " : "", column->values.items[i]);
    }
    describe(error,
             "%s. List the values from lowest to highest with --rating-order \"A,B,C\", or fit "
             "them as labels with --classes. They are %s",
             error->message, values.bytes);
    free(values.bytes);
}

int read_rating(const row_cells_t *row, part_t *part, double *number, ctrf_error_t *error) {
    const char *order = row->request->rating_order;
    slice_t text;
    field_kind_t kind;
    rating_t rating = {0};
    if (read_value(row, part->column, &text, &kind, error))
        return -1;
    /* The scale's own words come first: they may be "None", or "Up to 2 days". */
    rating.value = (double)place_in(order, text);
    number_outcome_t outcome = NUMBER_READ;
    bool ordered = order && *order && part->column && holds_few_words(part->column);
    if (rating.value == 0)
        outcome = (ordered ? parse_rating : parse_worded_rating)(
            text, row->decimal_comma && kind != FIELD_LITERAL, &rating);
    double plain;
    if (!parse_real(trimmed(text), &plain) && place_in(row->request->missing_values, text))
        outcome = NUMBER_MISSING;
    const char *what =
        ordered ? "listed by --rating-order, nor by --missing" : "a rating such as 4, 4.5 or 4/5";
    if (accept_number(row, part, text, outcome, rating, what, number, error) == 0)
        return 0;
    if (outcome == NUMBER_UNREADABLE && !ordered && holds_few_words(part->column))
        advise_on_words(part->column, error);
    else if (outcome == NUMBER_UNREADABLE && !ordered &&
             part->column->filled > 2 * (part->column->numbers + part->column->worded))
        describe(error, "%s (for labels, fit with --classes)", error->message);
    return -1;
}
