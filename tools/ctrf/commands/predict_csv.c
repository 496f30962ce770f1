/* One function writes the header and the rows, so that their cells cannot fall out of step. */
#include "commands/outputs.h"
#include "commands/predict.h"
#include "output/csv.h"

typedef struct {
    buffer_t *out;
    const job_t *job;
    const batch_t *batch; /* NULL for the header */
    size_t document;
} row_t;

static const size_t NO_TOPIC = SIZE_MAX;

static void add_name(const row_t *row, const char *name, const char *output, size_t topic) {
    buffer_t text = {0};
    buffer_format(&text, "%s%s%s", name, output ? "_" : "", output ? output : "");
    if (topic != NO_TOPIC)
        buffer_format(&text, "_%zu", topic);
    put_cell(row->out, slice_of(text.bytes));
    free(text.bytes);
}

static void add_value(const row_t *row, double value, int digits) {
    add_number(row->out, value, digits);
    buffer_char(row->out, ',');
}

static const char *output_suffix(const row_t *row, size_t output) {
    const ctrf_model_t *model = row->job->model;
    return has_named_outputs(model) ? ctrf_model_output_name(model, output) : NULL;
}

/* For each output, `count` cells from among its `width` values, from number `first` on. */
static void add_by_output(const row_t *row, const char *name,
                          const double *(*get)(const ctrf_result_t *), size_t width, size_t first,
                          size_t count) {
    size_t outputs = ctrf_model_output_count(row->job->model);
    for (size_t output = 0; output < outputs; output++) {
        size_t start = (row->document * outputs + output) * width + first;
        for (size_t i = 0; i < (count ? count : 1); i++) {
            if (row->batch)
                add_value(row, get(row->batch->result)[start + i], EXACT_DIGITS);
            else
                add_name(row, name, output_suffix(row, output), count ? i : NO_TOPIC);
        }
    }
}

static void add_prediction(const row_t *row) {
    const ctrf_model_t *model = row->job->model;
    if (ctrf_model_task(model) == CTRF_TASK_CLASSES) {
        const uint32_t *classes = row->batch ? ctrf_result_classes(row->batch->result) : NULL;
        put_cell(row->out, slice_of(classes ? ctrf_model_output_name(model, classes[row->document])
                                            : "prediction"));
        add_by_output(row, "probability", ctrf_result_predictions, 1, 0, 0);
    } else {
        add_by_output(row, "prediction", ctrf_result_predictions, 1, 0, 0);
        add_by_output(row, "low", ctrf_result_intervals, 2, 0, 0);
        add_by_output(row, "high", ctrf_result_intervals, 2, 1, 0);
    }
}

static void add_explanation(const row_t *row) {
    const ctrf_model_t *model = row->job->model;
    size_t topics = ctrf_model_topic_count(model);
    for (size_t topic = 0; topic < topics; topic++) {
        if (row->batch)
            add_value(row, ctrf_result_topics(row->batch->result)[row->document * topics + topic],
                      FLOAT_DIGITS);
        else
            add_name(row, "topic", NULL, topic);
    }
    add_by_output(row, "score", ctrf_result_scores, 1, 0, 0);
    for (size_t output = 0; output < ctrf_model_output_count(model); output++) {
        if (row->batch)
            add_value(row, ctrf_model_intercept(model, output), EXACT_DIGITS);
        else
            add_name(row, "intercept", output_suffix(row, output), NO_TOPIC);
    }
    add_by_output(row, "contribution", ctrf_result_contributions, topics, 0, topics);
    if (row->job->arguments->effects)
        add_by_output(row, "effect", ctrf_result_effects, topics, 0, topics);
}

static void add_row(const row_t *row) {
    const batch_t *batch = row->batch;
    if (row->job->reader.plan.id) {
        const entry_t *entry = batch ? &batch->entries.items[row->document] : NULL;
        put_cell(row->out, entry ? (slice_t){batch->strings.bytes + entry->id, entry->id_length}
                                 : slice_of("id"));
    }
    add_prediction(row);
    if (batch) {
        add_value(row, ctrf_result_known_words(batch->result)[row->document], EXACT_DIGITS);
        put_cell(row->out, batch_status(batch, row->document));
    } else {
        buffer_text(row->out, "known_words,status,");
    }
    add_explanation(row);
    row->out->bytes[row->out->length - 1] = '\n';
}

void add_csv_header(buffer_t *out, const job_t *job) {
    add_row(&(row_t){.out = out, .job = job});
}

int predictions_as_csv(void *job, batch_t *batch, ctrf_error_t *error) {
    (void)error;
    for (size_t document = 0; document < batch->entries.count; document++)
        add_row(&(row_t){&batch->out, job, batch, document});
    return 0;
}
