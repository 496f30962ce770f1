#include "input/reader.h"

#include "input/json_tokens.h"
#include "input/numbers.h"

#include <ctype.h>
#include <float.h>
#include <math.h>

static const char *labels_name(const request_t *request) {
    int32_t task = request->model ? ctrf_model_task(request->model) : -1;
    if (request->responses.count > 0)
        return request->responses.items[0];
    if (request->classes || task == CTRF_TASK_CLASSES)
        return "label";
    return task == CTRF_TASK_REGRESSION ? ctrf_model_output_name(request->model, 0) : "rating";
}

int reader_open(reader_t *reader, const file_options_t *file, const request_t *request,
                ctrf_error_t *error) {
    reader->response_use = request->response_use;
    reader->decimal_comma = file->decimal_comma;
    buffer_t storage = {0};
    names_t expected = {0};
    model_text_columns(request->model, &storage, &expected);
    for (size_t i = 0; i < request->texts.count; i++)
        LIST_PUSH(expected, request->texts.items[i]);
    for (size_t i = 0; i < request->responses.count; i++)
        LIST_PUSH(expected, request->responses.items[i]);
    int status = records_open(&reader->records, file, &expected, labels_name(request), error);
    free(storage.bytes);
    free(expected.items);
    if (status || columns_survey(&reader->columns, &reader->records, request->model, error))
        return -1;
    records_release(&reader->records);
    return plan_make(&reader->plan, request, &reader->records, &reader->columns, error);
}

void reader_close(reader_t *reader) {
    plan_free(&reader->plan);
    columns_free(&reader->columns);
    records_close(&reader->records);
    record_free(&reader->record);
    free(reader->document.responses.items);
    free(reader->parts.bytes);
    free(reader->part_offsets.items);
    free(reader->name.bytes);
}

/* The value of a column in the current row. `column` and `kind` may be NULL. */
static int read_value(const reader_t *reader, const column_t *column, slice_t *value,
                      field_kind_t *kind, ctrf_error_t *error) {
    const field_t *field = NULL;
    if (column && column_field(&reader->columns, column, &reader->record, &field, error))
        return -1;
    if (column && field && field->kind == FIELD_NESTED)
        return FAIL(error, "'%s' holds a list or an object, not one value",
                    shown(column->name).text);
    *value = field_value(&reader->record, field);
    if (kind)
        *kind = field ? field->kind : FIELD_ABSENT;
    return 0;
}

/* A value that the library will take as a name. */
static int read_name(const reader_t *reader, const column_t *column, slice_t *value,
                     ctrf_error_t *error) {
    if (read_value(reader, column, value, NULL, error))
        return -1;
    *value = trimmed(*value);
    if (column && memchr(value->bytes, '\0', value->length))
        return FAIL(error, "'%s' holds a NUL byte", shown(column->name).text);
    return 0;
}

/* A label or a category. "None" and "-" are no gaps, since they name real categories. */
static int read_category(const reader_t *reader, const column_t *column, slice_t *value,
                         ctrf_error_t *error) {
    static const char *const gaps[] = {"NA", "N/A", "NaN", "nan", "null", "NULL", "<NA>"};
    if (read_name(reader, column, value, error))
        return -1;
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (value->length == strlen(gaps[i]) && !memcmp(value->bytes, gaps[i], value->length))
            value->length = 0;
    return 0;
}

static int read_number(reader_t *reader, part_t *part, const char *advice, double *number,
                       ctrf_error_t *error) {
    slice_t text;
    field_kind_t kind;
    if (read_value(reader, part->column, &text, &kind, error))
        return -1;
    rating_t rating;
    *number = NAN;
    number_outcome_t outcome =
        parse_rating(text, reader->decimal_comma && kind != FIELD_LITERAL, &rating);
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
                    reader->decimal_comma ? "" : ", or give --decimal-comma for decimals");
    return FAIL(error, "%s is not %s", error->message, advice);
}

static int read_tokens(reader_t *reader, ctrf_error_t *error) {
    record_t *record = &reader->record;
    const field_t *field;
    if (column_field(&reader->columns, reader->plan.texts.items[0].column, record, &field, error))
        return -1;
    reader->document.has_text = field && field->kind != FIELD_ABSENT;
    return reader->document.has_text ? json_tokens_parse(record, field, error) : 0;
}

static int read_text(reader_t *reader, ctrf_error_t *error) {
    const parts_t *texts = &reader->plan.texts;
    document_t *document = &reader->document;
    if (reader->plan.own_tokens) {
        document->has_text = tokens_count(&reader->record.tokens) > 0;
        return texts->count ? read_tokens(reader, error) : 0;
    }
    buffer_clear(&reader->parts);
    reader->part_offsets.count = 0;
    LIST_PUSH(reader->part_offsets, 0);
    document->has_text = false;
    for (size_t i = 0; i < texts->count; i++) {
        slice_t text;
        if (read_value(reader, texts->items[i].column, &text, NULL, error))
            return -1;
        document->has_text |= trimmed(text).length > 0;
        buffer_add(&reader->parts, text.bytes, text.length);
        LIST_PUSH(reader->part_offsets, reader->parts.length);
    }
    return 0;
}

/* A class keeps the user's letter case, but 4.0 is the class 4. */
static int read_label(reader_t *reader, slice_t *label, ctrf_error_t *error) {
    if (read_category(reader, reader->plan.responses.items[0].column, label, error))
        return -1;
    label->length = ctrf_category_spell(label->bytes, label->length, NULL);
    return 0;
}

static int read_weight(reader_t *reader, ctrf_error_t *error) {
    part_t *part = &reader->plan.weight;
    double *weight = &reader->document.weight;
    *weight = 1;
    if (part->column && read_number(reader, part, "a weight", weight, error))
        return -1;
    if (!(*weight >= 0))
        return FAIL(error, "the weight in '%s' is %s; every row needs one, of 0 or more",
                    shown(part->column->name).text, isnan(*weight) ? "missing" : "negative");
    return 0;
}

static int read_responses(reader_t *reader, bool *any, ctrf_error_t *error) {
    plan_t *plan = &reader->plan;
    document_t *document = &reader->document;
    document->responses.count = 0;
    document->label = slice_of("");
    if (plan->classes && plan->responses.count > 0 && read_label(reader, &document->label, error))
        return -1;
    *any = document->label.length > 0;
    for (size_t i = 0; !plan->classes && i < plan->responses.count; i++) {
        double value;
        if (read_number(reader, &plan->responses.items[i],
                        "a rating such as 4, 4.5 or 4/5 (for labels, fit with --classes)", &value,
                        error))
            return -1;
        if (reader->needs_positive && value <= 0)
            return FAIL(error, "'%s' is %g, but --log-response needs ratings above 0",
                        shown(plan->responses.items[i].name).text, value);
        LIST_PUSH(document->responses, value);
        *any |= !isnan(value);
    }
    return 0;
}

static int add_feature(reader_t *reader, part_t *part, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    size_t index = ctrf_corpus_size(corpus) - 1;
    if (part->categorical) {
        slice_t value;
        if (read_category(reader, part->column, &value, error))
            return -1;
        part->values += value.length > 0;
        return checked(ctrf_corpus_set_categories(corpus, part->name, index, value.bytes,
                                                  (size_t[]){0, value.length}, 1, error));
    }
    double number;
    if (read_number(reader, part, "a number (for categories, fit with --category)", &number, error))
        return -1;
    if (fabs(number) > FLT_MAX)
        return FAIL(error, "'%s' is %g, past the limit of %.1e for a feature",
                    shown(part->name).text, number, FLT_MAX);
    return checked(
        ctrf_corpus_set_numbers(corpus, part->name, index, &(float){(float)number}, 1, error));
}

static int add_document(reader_t *reader, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    plan_t *plan = &reader->plan;
    document_t *document = &reader->document;
    size_t index = ctrf_corpus_size(corpus);
    if (plan->own_tokens
            ? tokens_to_corpus(&reader->record.tokens, corpus, error)
            : ctrf_corpus_add_joined_texts(corpus, reader->parts.bytes, reader->part_offsets.items,
                                           1, plan->texts.count, error))
        return -1;
    document->text.bytes = ctrf_corpus_text(corpus, index, &document->text.length);
    for (size_t i = 0; i < plan->features.count; i++)
        if (add_feature(reader, &plan->features.items[i], corpus, error))
            return -1;
    for (size_t i = 0; i < document->responses.count; i++)
        if (plan->responses.items[i].column &&
            ctrf_corpus_set_responses(corpus, plan->responses.items[i].name, index,
                                      &document->responses.items[i], 1, error))
            return -1;
    if (document->label.length == 0)
        return 0;
    buffer_clear(&reader->name);
    buffer_add(&reader->name, document->label.bytes, document->label.length);
    return checked(ctrf_corpus_set_label(corpus, index, reader->name.bytes, error));
}

/* Returns 1 if the row was added, and 0 if it was left out. */
static int use_row(reader_t *reader, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    document_t *document = &reader->document;
    bool has_response;
    document->line = reader->record.line;
    if (read_text(reader, error) || read_responses(reader, &has_response, error) ||
        read_value(reader, reader->plan.id, &document->id, &document->id_kind, error) ||
        read_name(reader, reader->plan.group, &document->group, error) ||
        read_name(reader, reader->plan.time, &document->time, error) || read_weight(reader, error))
        return -1;
    bool lacks_response = reader->response_use == RESPONSES_REQUIRED && !has_response;
    reader->tally.rows++;
    reader->tally.without_text += !document->has_text;
    reader->tally.without_response += document->has_text && lacks_response;
    if (reader->skips_unusable && (!document->has_text || lacks_response))
        return 0;
    if (add_document(reader, corpus, error) == 0)
        return 1;
    size_t unused;
    take_document_number(error, &unused);
    return -1;
}

int reader_next(reader_t *reader, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    int status;
    while ((status = records_next(&reader->records, &reader->record, error)) > 0) {
        if (reader->share_count && reader->row_number++ % reader->share_count != reader->share)
            continue;
        status = use_row(reader, corpus, error);
        if (status < 0)
            source_locate(reader->records.source, reader->record.line, error);
        if (status)
            break;
    }
    return status;
}

int reader_fill(reader_t *reader, ctrf_corpus_t *corpus, size_t documents, size_t bytes,
                ctrf_error_t *error) {
    size_t start = source_offset(reader->records.source);
    int status = 1;
    while (status > 0 && documents-- > 0 && source_offset(reader->records.source) - start < bytes)
        status = reader_next(reader, corpus, error);
    return status;
}

int reader_restart(reader_t *reader, ctrf_error_t *error) {
    reader->tally = (tally_t){0};
    reader->row_number = 0;
    return records_restart(&reader->records, error);
}

void reader_locate(reader_t *reader, ctrf_error_t *error) {
    ctrf_error_t located = *error;
    ctrf_corpus_t *corpus;
    size_t document;
    if (!take_document_number(&located, &document) || ctrf_corpus_create(&corpus, NULL))
        return;
    ctrf_error_t unused;
    bool found = reader_restart(reader, &unused) == 0;
    for (size_t i = 0; found && i <= document; i++) {
        ctrf_corpus_clear(corpus);
        found = reader_next(reader, corpus, &unused) > 0;
    }
    ctrf_corpus_free(corpus);
    if (found) {
        *error = located;
        source_locate(reader->records.source, reader->document.line, error);
    }
}

static bool all_named(const parts_t *parts, const char *names) {
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].column && !is_one_of(slice_of(parts->items[i].column->name), names))
            return false;
    return true;
}

void reader_note_columns(const reader_t *reader, bool always) {
    const plan_t *plan = &reader->plan;
    if (reader->records.dialect.skipped_rows > 0)
        note("Taking line %zu of %s as the header.", reader->records.header.line,
             reader->columns.file);
    buffer_t columns = {0};
    plan_describe(plan, &columns);
    bool usual =
        all_named(&plan->texts, "text|tokens") && all_named(&plan->responses, "rating|label");
    if (columns.length > 0 && (always || !usual))
        note("Reading %s.", columns.bytes);
    free(columns.bytes);
}

void note_left_out(const tally_t *tally, bool classes) {
    if (tally->without_text > 0)
        note("Left out %zu row%s without text, of %zu.", tally->without_text,
             plural(tally->without_text), tally->rows);
    if (tally->without_response > 0)
        note("Left out %zu row%s without a %s, of %zu.", tally->without_response,
             plural(tally->without_response), classes ? "label" : "rating", tally->rows);
}
