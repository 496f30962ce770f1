#include "commands/job.h"

#include "commands/summary.h"
#include "output/json.h"

int load_model(const char *path, ctrf_model_t **model, ctrf_error_t *error) {
    if (ctrf_model_load(path, model, error) == CTRF_OK)
        return 0;
    return strstr(error->message, path) ? -1 : FAIL(error, "%s: %s", path, error->message);
}

static bool needs_own_tokens(const ctrf_model_t *model) {
    if (model_has_switch(model, "english_features"))
        return false;
    for (size_t i = 1; i < ctrf_model_feature_count(model); i++)
        if (ctrf_model_feature_kind(model, i) == CTRF_FEATURE_TOKEN)
            return true;
    return false;
}

int job_open(job_t *job, arguments_t *arguments, const char *model, const char *file,
             ctrf_error_t *error) {
    job->arguments = arguments;
    if (model && arguments->output && same_file(arguments->output, model))
        return FAIL(error, "%s is the model, so it cannot be the output too", model);
    if (check_not_an_input(arguments, arguments->output, error) ||
        arguments_options(arguments, &job->options, error) ||
        (model && load_model(model, &job->model, error)) ||
        sink_open(&job->sink, arguments->output, error))
        return -1;
    if (!file)
        return 0;
    arguments->file.path = file;
    arguments->request.model = job->model;
    arguments_complete_request(arguments);
    if (reader_open(&job->reader, &arguments->file, &arguments->request, error))
        return -1;
    const char *fitted_columns = ctrf_model_option(job->model, "text_columns");
    reader_note_columns(&job->reader, fitted_columns && fitted_columns[0]);
    if (!job->reader.plan.own_tokens && needs_own_tokens(job->model))
        warning("the model was fitted on tokens with features, which plain text lacks.");
    if (job->reader.columns.rows == 0 && job->reader.columns.complete)
        warning("%s has no documents.", job->reader.columns.file);
    return 0;
}

int job_account_for_rows(const job_t *job, ctrf_error_t *error) {
    const reader_t *reader = &job->reader;
    const plan_t *plan = &reader->plan;
    note_left_out(&reader->tally, plan->classes);
    if (reader->tally.rows == reader->tally.without_text + reader->tally.bad)
        return FAIL(error, "%s has no documents with text", reader->columns.file);
    size_t count = plan->classes ? 1 : ctrf_model_output_count(job->model);
    for (size_t i = 0; i < count; i++)
        if (i >= plan->responses.count || !plan->responses.items[i].column)
            warning("%s has no column '%s' to compare predictions with; --response names another.",
                    reader->columns.file,
                    plan->classes ? "label" : shown(ctrf_model_output_name(job->model, i)).text);
    return 0;
}

int job_close(job_t *job, int status, ctrf_error_t *error) {
    if (job->reader.request.skips_bad_rows)
        warn_of_bad_rows(&job->reader.tally);
    reader_close(&job->reader);
    ctrf_options_free(job->options);
    ctrf_model_free(job->model);
    return sink_close(&job->sink, status ? -1 : 0, error);
}

void add_passage(buffer_t *out, const batch_t *batch, size_t document, const uint32_t *ends,
                 bool own_tokens) {
    if (!own_tokens) {
        slice_t text = batch_span(batch, document, ends);
        buffer_add(out, text.bytes, text.length);
        return;
    }
    const uint32_t *spans = ctrf_result_token_spans(batch->result, document);
    size_t count = ctrf_result_token_count(batch->result, document), first = 0;
    for (size_t past = count; first < past;) {
        size_t middle = (first + past) / 2;
        if (spans[2 * middle] < ends[0])
            first = middle + 1;
        else
            past = middle;
    }
    buffer_text(out, "");
    for (size_t i = first; i < count && spans[2 * i + 1] <= ends[1]; i++) {
        slice_t word = batch_span(batch, document, spans + 2 * i);
        buffer_text(out, i > first ? " " : "");
        buffer_add(out, word.bytes, word.length);
    }
}

void put_id(buffer_t *out, const batch_t *batch, size_t document) {
    const entry_t *entry = &batch->entries.items[document];
    slice_t id = {batch->strings.bytes + entry->id, entry->id_length};
    put_key(out, "id");
    if (entry->id_kind == FIELD_TEXT)
        put_string(out, id);
    else
        put_raw(out, entry->id_kind == FIELD_LITERAL ? id : slice_of("null"));
}
