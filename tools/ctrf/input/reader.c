#include "input/reader.h"

#include "input/json_tokens.h"
#include "input/numbers.h"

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

static void list_expected(const request_t *request, buffer_t *storage, expected_t *expected) {
    model_text_columns(request->model, storage, &expected->texts);
    LIST_PUSH(expected->texts, "text");
    for (size_t i = 0; i < request->texts.count; i++)
        LIST_PUSH(expected->texts, request->texts.items[i]);
    for (size_t i = 0; i < expected->texts.count; i++)
        LIST_PUSH(expected->all, expected->texts.items[i]);
    LIST_PUSH(expected->texts, "tokens");
    LIST_PUSH(expected->all, "rating");
    LIST_PUSH(expected->all, "label");
    for (size_t i = 0; i < request->responses.count; i++)
        LIST_PUSH(expected->all, request->responses.items[i]);
}

int reader_open(reader_t *reader, const file_options_t *file, const request_t *request,
                ctrf_error_t *error) {
    reader->request = *request;
    if (!request->rating_order)
        reader->request.rating_order = ctrf_model_option(request->model, "rating_order");
    if (!request->missing_values)
        reader->request.missing_values = ctrf_model_option(request->model, "missing_values");
    reader->cells =
        (row_cells_t){&reader->columns, &reader->record, &reader->request, file->decimal_comma};
    buffer_t storage = {0};
    expected_t expected = {0};
    list_expected(request, &storage, &expected);
    int status = records_open(&reader->records, file, &expected, labels_name(request), error);
    free(storage.bytes);
    free(expected.texts.items);
    free(expected.all.items);
    bool tolerant = request->skips_bad_rows || request->answers_bad_rows;
    if (status ||
        columns_survey(&reader->columns, &reader->records, request->model, tolerant, error))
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
        if (read_text_value(&reader->cells, texts->items[i].column, &text, error))
            return -1;
        document->has_text |= trimmed(text).length > 0;
        buffer_add(&reader->parts, text.bytes, text.length);
        LIST_PUSH(reader->part_offsets, reader->parts.length);
    }
    return 0;
}

static int read_weight(reader_t *reader, ctrf_error_t *error) {
    part_t *part = &reader->plan.weight;
    double *weight = &reader->document.weight;
    *weight = 1;
    if (!part->column)
        return 0;
    if (read_number(&reader->cells, part, "a weight", weight, error))
        return -1;
    if (!(*weight >= 0) && reader->document.has_text)
        return FAIL(error, "the weight in '%s' is %s; every row needs one, of 0 or more",
                    shown(part->column->name).text, isnan(*weight) ? "missing" : "negative");
    *weight = *weight >= 0 ? *weight : 0;
    return 0;
}

static int read_responses(reader_t *reader, bool *any, ctrf_error_t *error) {
    plan_t *plan = &reader->plan;
    document_t *document = &reader->document;
    document->responses.count = 0;
    document->label = slice_of("");
    if (plan->classes && plan->responses.count > 0 &&
        read_label(&reader->cells, &plan->responses.items[0], &document->label, error))
        return -1;
    *any = document->label.length > 0;
    for (size_t i = 0; !plan->classes && i < plan->responses.count; i++) {
        double value;
        if (read_rating(&reader->cells, &plan->responses.items[i], &value, error))
            return -1;
        if (reader->needs_positive && value <= 0)
            return FAIL(error, "'%s' is %g, but --log-response needs ratings above 0",
                        shown(plan->responses.items[i].name).text, value);
        LIST_PUSH(document->responses, value);
        *any |= !isnan(value);
    }
    return 0;
}

static int read_feature(reader_t *reader, part_t *part, ctrf_error_t *error) {
    if (part->categorical) {
        int status = read_category(&reader->cells, part, &part->category, error);
        part->values += !status && part->category.length > 0;
        return status;
    }
    double number;
    if (read_number(&reader->cells, part, "a number (for categories, fit with --category)", &number,
                    error))
        return -1;
    if (fabs(number) > FLT_MAX)
        return FAIL(error, "'%s' is %g, past the limit of %.1e for a feature",
                    shown(part->name).text, number, FLT_MAX);
    part->number = (float)number;
    return 0;
}

/* All that can be wrong with a row's cells is found here, before the corpus changes. */
static int read_row(reader_t *reader, bool *has_response, ctrf_error_t *error) {
    plan_t *plan = &reader->plan;
    document_t *document = &reader->document;
    const row_cells_t *cells = &reader->cells;
    if (read_text(reader, error) || read_responses(reader, has_response, error) ||
        read_value(cells, plan->id, &document->id, &document->id_kind, error) ||
        read_name(cells, plan->group, &document->group, error) ||
        read_name(cells, plan->time, &document->time, error) || read_weight(reader, error))
        return -1;
    if (is_null_mark(document->time))
        document->time.length = 0;
    for (size_t i = 0; i < plan->features.count; i++)
        if (read_feature(reader, &plan->features.items[i], error))
            return -1;
    return 0;
}

static ctrf_status_t add_columns(reader_t *reader, ctrf_corpus_t *corpus, size_t index,
                                 ctrf_error_t *error) {
    const plan_t *plan = &reader->plan;
    const document_t *document = &reader->document;
    ctrf_status_t status = CTRF_OK;
    for (size_t i = 0; !status && i < plan->features.count; i++) {
        const part_t *part = &plan->features.items[i];
        status = part->categorical
                     ? ctrf_corpus_set_categories(corpus, part->name, index, part->category.bytes,
                                                  (size_t[]){0, part->category.length}, 1, error)
                     : ctrf_corpus_set_numbers(corpus, part->name, index, &part->number, 1, error);
    }
    for (size_t i = 0; !status && i < document->responses.count; i++)
        if (plan->responses.items[i].column)
            status = ctrf_corpus_set_responses(corpus, plan->responses.items[i].name, index,
                                               &document->responses.items[i], 1, error);
    if (!status && plan->weight.column)
        status = ctrf_corpus_set_weights(corpus, index, &document->weight, 1, error);
    if (status || document->label.length == 0)
        return status;
    buffer_clear(&reader->name);
    buffer_add(&reader->name, document->label.bytes, document->label.length);
    return ctrf_corpus_set_label(corpus, index, reader->name.bytes, error);
}

/* Returns 1, BAD_RECORD if the document is too long to add, or -1. */
static int add_document(reader_t *reader, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    const plan_t *plan = &reader->plan;
    size_t index = ctrf_corpus_size(corpus), unused;
    bool failed = plan->own_tokens ? tokens_to_corpus(&reader->record.tokens, corpus, error)
                                   : ctrf_corpus_add_joined_texts(corpus, reader->parts.bytes,
                                                                  reader->part_offsets.items, 1,
                                                                  plan->texts.count, error);
    if (!failed && !add_columns(reader, corpus, index, error)) {
        reader->document.text.bytes =
            ctrf_corpus_text(corpus, index, &reader->document.text.length);
        return 1;
    }
    bool too_long = ctrf_corpus_size(corpus) == index && error->status == CTRF_ERROR_LIMIT;
    take_document_number(error, &unused);
    return too_long ? BAD_RECORD : -1;
}

/* Returns 1 if the row was added, 0 if it was left out, BAD_RECORD or -1. */
static int use_row(reader_t *reader, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    const document_t *document = &reader->document;
    bool has_response;
    int status = read_row(reader, &has_response, error) ? BAD_RECORD
                 : reader->skips_unusable && !document->has_text
                     ? 0
                     : add_document(reader, corpus, error);
    if (status < 0 || status == BAD_RECORD) {
        source_locate(reader->records.source, reader->record.line, error);
        return status;
    }
    reader->tally.without_text += !document->has_text;
    reader->tally.without_response +=
        document->has_text && !has_response && reader->request.response_use == RESPONSES_REQUIRED;
    return status;
}

/* An empty document stands in for a bad row. In a row whose cells have slipped, only an id that
 * comes before the text can be trusted. */
static int answer_bad_row(reader_t *reader, ctrf_corpus_t *corpus, bool slipped,
                          ctrf_error_t *error) {
    const plan_t *plan = &reader->plan;
    document_t *document = &reader->document;
    ctrf_error_t unused;
    document->fault = error->message;
    document->has_text = false;
    document->text = document->label = document->group = document->time = slice_of("");
    for (size_t i = 0; slipped && plan->id && i < plan->texts.count; i++)
        if (plan->texts.items[i].column->index < plan->id->index)
            record_clear(&reader->record);
    if (read_value(&reader->cells, plan->id, &document->id, &document->id_kind, &unused)) {
        document->id = slice_of("");
        document->id_kind = FIELD_ABSENT;
    }
    return ctrf_corpus_add_text(corpus, "", 0, error) ? -1 : 1;
}

static int handle_bad_row(reader_t *reader, ctrf_corpus_t *corpus, bool slipped,
                          ctrf_error_t *error) {
    if (!reader->request.skips_bad_rows && !reader->request.answers_bad_rows) {
        advise_skipping(error);
        return -1;
    }
    if (reader->tally.bad++ == 0)
        reader->tally.first_fault = *error;
    return reader->request.answers_bad_rows ? answer_bad_row(reader, corpus, slipped, error) : 0;
}

int reader_next(reader_t *reader, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    /* A row that is passed over must leave no error behind. */
    ctrf_error_t *fault = &reader->last_error;
    int status;
    while ((status = records_next(&reader->records, &reader->record, fault)) > 0) {
        if (reader->share_count && reader->row_number++ % reader->share_count != reader->share)
            continue;
        reader->tally.rows++;
        reader->document.line = reader->record.line;
        reader->document.fault = "";
        bool slipped = status == BAD_RECORD && reader->columns.by_place;
        if (status != BAD_RECORD)
            status = use_row(reader, corpus, fault);
        if (status == BAD_RECORD)
            status = handle_bad_row(reader, corpus, slipped, fault);
        if (status)
            break;
    }
    if (status < 0)
        *error = *fault;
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
    size_t subheadings = reader->records.dialect.subheadings;
    if (reader->records.json.list)
        note("Taking the list '%s' of %s as the reviews.", shown(reader->records.json.list).text,
             reader->columns.file);
    if (subheadings > 0)
        note("Taking %zu rows of %s, from line %zu, as the header.", subheadings + 1,
             reader->columns.file, reader->records.header.line);
    else if (reader->records.dialect.skipped_rows > 0)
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
        note("Kept %zu row%s without a %s, of %zu, to learn the topics from.",
             tally->without_response, plural(tally->without_response), classes ? "label" : "rating",
             tally->rows);
}

void warn_of_bad_rows(const tally_t *tally) {
    if (tally->bad > 0)
        warning("left out %zu bad row%s, of %zu.%s%s", tally->bad, plural(tally->bad), tally->rows,
                tally->first_fault.status ? " The first: " : "", tally->first_fault.message);
}
