/* ctrf report: hands scored batches to a summary, and to the page in report/. */
#include "report/report.h"

#include "commands/commands.h"
#include "commands/pooling.h"

#include <unistd.h>

typedef struct {
    pooling_t pooling;
    reviews_t reviews;
} reporter_t;

static const char *or_null(slice_t text) {
    return text.length ? text.bytes : NULL;
}

static int add_batch(void *user, const batch_t *batch, ctrf_error_t *error) {
    reporter_t *reporter = user;
    const plan_t *plan = &reporter->pooling.job.reader.plan;
    size_t responses = plan->classes ? 0 : plan->responses.count;
    for (size_t i = 0; i < batch->entries.count; i++) {
        const entry_t *entry = &batch->entries.items[i];
        report_document_t document = {
            .text = batch->strings.bytes + entry->text,
            .length = entry->text_length,
            .own_tokens = plan->own_tokens,
            .responses = responses ? batch->responses.items + i * responses : NULL,
            .label = or_null(batch_string(batch, entry->label)),
            .group = or_null(batch_string(batch, entry->group)),
            .id = or_null(batch_string(batch, entry->id)),
            .time = or_null(batch_string(batch, entry->time)),
        };
        reviews_add(&reporter->reviews, batch->result, i, &document);
    }
    return pooling_add(&reporter->pooling, batch, error);
}

static int make_page(reporter_t *reporter, ctrf_error_t *error) {
    job_t *job = &reporter->pooling.job;
    const char *file = job->reader.columns.file, *slash = strrchr(file, '/');
    const char *title = job->arguments->title;
    if (!title)
        title = slash ? slash + 1 : file;
    reporter->reviews.model = job->model;
    stages_t stages = {.detail = "tokens", .gather = add_batch, .user = reporter, .large = true};
    if (job_run(job, &stages, error) || job_account_for_rows(job, error) ||
        pooling_finish(&reporter->pooling, error))
        return -1;
    report_write(&reporter->pooling.findings, &reporter->reviews, title, job->sink.file);
    return 0;
}

int run_report(arguments_t *arguments, ctrf_error_t *error) {
    if (!arguments->output && isatty(STDOUT_FILENO))
        return FAIL(error, "say where to write the page, as in -o report.html");
    reporter_t reporter = {0};
    arguments->request.response_use = RESPONSES_OPTIONAL;
    arguments->request.wants_id = true;
    const char **paths = arguments->operands.items;
    int failed = pooling_open(&reporter.pooling, arguments, paths[0], paths[1], error) ||
                 make_page(&reporter, error);
    reviews_free(&reporter.reviews);
    int status = pooling_close(&reporter.pooling, failed, error);
    if (!status && arguments->output)
        note("Wrote %s.", arguments->output);
    return status;
}
