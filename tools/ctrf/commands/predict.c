#include "commands/predict.h"

#include "commands/commands.h"

#include <strings.h>

static int predict(job_t *job, ctrf_error_t *error) {
    const arguments_t *arguments = job->arguments;
    const char *suffix = arguments->output ? strrchr(arguments->output, '.') : NULL;
    const char *by_name = suffix && strcasecmp(suffix, ".csv") == 0 ? "csv" : NULL;
    int csv;
    if (choose("--format", arguments->format ? arguments->format : by_name, "jsonl|csv", &csv,
               error))
        return -1;
    bool full = arguments->posteriors || arguments->feature_weights;
    bool detailed = full || arguments->tokens || arguments->sentences;
    if (csv && (detailed || arguments->mentions))
        return FAIL(error, "mentions, tokens, sentences, posteriors and feature weights do not fit "
                           "in CSV; use --format jsonl");
    if (arguments->mentions && ctrf_options_set(job->options, "mentions", "true", error))
        return -1;
    /* The user's own tokens lie end to end, so quoting them needs their spans. */
    detailed |= arguments->mentions && job->reader.plan.own_tokens;
    stages_t stages = {.detail = full       ? "full"
                                 : detailed ? "tokens"
                                            : "none",
                       .work = csv ? predictions_as_csv : predictions_as_json,
                       .user = job};
    buffer_t header = {0};
    if (csv)
        add_csv_header(&header, job);
    int status = sink_write(&job->sink, &header, error);
    free(header.bytes);
    return status ? status : job_run(job, &stages, error);
}

int run_predict(arguments_t *arguments, ctrf_error_t *error) {
    job_t job = {0};
    arguments->request.wants_id = true;
    const char **paths = arguments->operands.items;
    arguments->request.answers_bad_rows = arguments->file.live = true;
    int failed = job_open(&job, arguments, paths[0], paths[1], error) || predict(&job, error);
    tally_t tally = job.reader.tally;
    if (job_close(&job, failed, error))
        return -1;
    if (tally.bad > 0)
        return FAIL(error, "%s (%zu bad row%s in all, of %zu; see 'status' in the output)",
                    tally.first_fault.message, tally.bad, plural(tally.bad), tally.rows);
    return 0;
}
