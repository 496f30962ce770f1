/* ctrf summarize: what the reviews in a file complain about and praise. */
#include "commands/commands.h"
#include "commands/pooling.h"
#include "findings/formats.h"

#include <strings.h>

static int include_saved(ctrf_summary_t *summary, const char *path, ctrf_error_t *error) {
    ctrf_summary_t *saved;
    if (ctrf_summary_load(path, &saved, error))
        return -1;
    int status =
        ctrf_summary_merge(summary, saved, error) ? FAIL(error, "%s: %s", path, error->message) : 0;
    ctrf_summary_free(saved);
    return status;
}

/* The one that the user gave, or else the one that the output's name ends with. */
static const char *format_of(const arguments_t *arguments) {
    const char *suffix = arguments->output ? strrchr(arguments->output, '.') : NULL;
    if (arguments->format || !suffix)
        return arguments->format;
    return strcasecmp(suffix, ".csv") == 0    ? "csv"
           : strcasecmp(suffix, ".json") == 0 ? "json"
                                              : NULL;
}

static int check_paths(const arguments_t *arguments, ctrf_error_t *error) {
    const names_t *saved = &arguments->summaries;
    for (size_t i = 0; i < saved->count; i++) {
        if (arguments->output && same_file(arguments->output, saved->items[i]))
            return FAIL(error, "%s is an input, so it cannot be the output too", arguments->output);
        for (size_t j = 0; j < i; j++)
            if (same_file(saved->items[i], saved->items[j]))
                return FAIL(error, "--include names %s twice", saved->items[i]);
    }
    if (arguments->save && arguments->output && same_file(arguments->save, arguments->output))
        return FAIL(error, "--save and -o both name %s", arguments->save);
    return arguments->save && (check_not_an_input(arguments, arguments->save, error) ||
                               check_writable(arguments->save, error))
               ? -1
               : 0;
}

static int summarize(pooling_t *pooling, ctrf_error_t *error) {
    static findings_writer_fn *const writers[] = {write_findings_as_text, write_findings_as_json,
                                                  write_findings_as_csv};
    job_t *job = &pooling->job;
    const arguments_t *arguments = job->arguments;
    ctrf_summary_t *summary = pooling->findings.summary;
    int format;
    if (choose("--format", format_of(arguments), "text|json|csv", &format, error))
        return -1;
    for (size_t i = 0; i < arguments->summaries.count; i++)
        if (include_saved(summary, arguments->summaries.items[i], error))
            return -1;
    stages_t stages = {.detail = "none", .gather = pooling_add, .user = pooling, .large = true};
    if (job_run(job, &stages, error))
        return -1;
    note_left_out(&job->reader.tally, job->reader.plan.classes);
    if (pooling_finish(pooling, error))
        return -1;
    if (ctrf_summary_reviews(summary, CTRF_PART_ALL, 0) == 0)
        return FAIL(error, "%s has no documents with text", job->reader.columns.file);
    /* Saving comes last, so that a run that failed can be repeated without counting twice. */
    bool failed = writers[format](&pooling->findings, &job->sink, error) ||
                  (arguments->save && ctrf_summary_save(summary, arguments->save, error));
    return failed ? -1 : 0;
}

int run_summarize(arguments_t *arguments, ctrf_error_t *error) {
    pooling_t pooling = {0};
    arguments->request.response_use = RESPONSES_OPTIONAL;
    const char **paths = arguments->operands.items;
    int failed = check_paths(arguments, error) ||
                 pooling_open(&pooling, arguments, paths[0], paths[1], error) ||
                 summarize(&pooling, error);
    return pooling_close(&pooling, failed, error);
}
