/* ctrf report: hands scored batches to the page in report/. */
#include "report/report.h"

#include "commands/commands.h"
#include "commands/job.h"

#include <unistd.h>

typedef struct {
    job_t job;
    report_t *page;
} reporter_t;

static const char *or_null(slice_t text) {
    return text.length ? text.bytes : NULL;
}

static int add_batch(void *user, const batch_t *batch, ctrf_error_t *error) {
    const reporter_t *reporter = user;
    const plan_t *plan = &reporter->job.reader.plan;
    size_t responses = plan->classes ? 0 : plan->responses.count;
    report_document_t *documents = allocated(calloc(batch->entries.count, sizeof *documents));
    for (size_t i = 0; i < batch->entries.count; i++) {
        const entry_t *entry = &batch->entries.items[i];
        documents[i] = (report_document_t){
            .text = batch->strings.bytes + entry->text,
            .length = entry->text_length,
            .own_tokens = plan->own_tokens,
            .responses = responses ? batch->responses.items + i * responses : NULL,
            .label = or_null(batch_string(batch, entry->label)),
            .group = or_null(batch_string(batch, entry->group)),
            .id = or_null(batch_string(batch, entry->id)),
        };
    }
    int status = report_add(reporter->page, batch->result, documents, error);
    free(documents);
    return status;
}

static int make_page(reporter_t *reporter, ctrf_error_t *error) {
    job_t *job = &reporter->job;
    reader_t *reader = &job->reader;
    reader->skips_unusable = true;
    const char *title = job->arguments->title, *slash = strrchr(reader->columns.file, '/');
    if (!title)
        title = slash ? slash + 1 : reader->columns.file;
    const column_t *group = reader->plan.group;
    reporter->page = report_begin(job->model, title, group ? group->name : NULL);
    stages_t stages = {.detail = "tokens", .gather = add_batch, .user = reporter, .large = true};
    if (job_run(job, &stages, error) || job_account_for_rows(job, error))
        return -1;
    report_finish(reporter->page, job->sink.file);
    return 0;
}

int run_report(arguments_t *arguments, ctrf_error_t *error) {
    if (!arguments->output && isatty(STDOUT_FILENO))
        return FAIL(error, "say where to write the page, as in -o report.html");
    reporter_t reporter = {0};
    arguments->request.response_use = RESPONSES_OPTIONAL;
    arguments->request.wants_id = true;
    const char **paths = arguments->operands.items;
    int failed = job_open(&reporter.job, arguments, paths[0], paths[1], error) ||
                 make_page(&reporter, error);
    if (reporter.page)
        report_free(reporter.page);
    int status = job_close(&reporter.job, failed, error);
    if (!status && arguments->output)
        note("Wrote %s.", arguments->output);
    return status;
}
