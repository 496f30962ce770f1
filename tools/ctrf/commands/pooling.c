#include "commands/pooling.h"

#include <math.h>

static int choose_output(const arguments_t *arguments, findings_t *findings, ctrf_error_t *error) {
    const ctrf_model_t *model = findings->model;
    if (!arguments->cost_of)
        return 0;
    for (size_t output = 0; output < ctrf_model_output_count(model); output++) {
        findings->output = output;
        if (ctrf_model_task(model) == CTRF_TASK_REGRESSION &&
            strcmp(ctrf_model_output_name(model, output), arguments->cost_of) == 0)
            return 0;
    }
    return FAIL(error, "--cost-of: the model has no response '%s'", shown(arguments->cost_of).text);
}

static int check_options(const arguments_t *arguments, int32_t *order, ctrf_error_t *error) {
    bool included = arguments->summaries.count > 0;
    if (!arguments->request.time && (arguments->time_format || (arguments->period && !included)))
        return FAIL(error, "--%s needs --time to name the column of dates",
                    arguments->time_format ? "time-format" : "period");
    if (arguments->compared[0] && !arguments->request.group && !arguments->request.time &&
        !included)
        return FAIL(error, "--compare needs --by to name the column of groups");
    *order = ctrf_date_order(arguments->time_format);
    if (arguments->time_format && *order == CTRF_DATES_UNKNOWN)
        return FAIL(error, "--time-format is dmy, mdy or ymd, not '%s'",
                    shown(arguments->time_format).text);
    return 0;
}

int pooling_open(pooling_t *pooling, arguments_t *arguments, const char *model, const char *file,
                 ctrf_error_t *error) {
    job_t *job = &pooling->job;
    findings_t *findings = &pooling->findings;
    if (check_options(arguments, &pooling->date_order, error) ||
        job_open(job, arguments, model, file, error))
        return -1;
    findings->model = job->model;
    if (!file)
        return 0;
    job->reader.skips_unusable = true;
    findings->group_column = job->reader.plan.group ? job->reader.plan.group->name : NULL;
    bool failed = choose_output(arguments, findings, error) ||
                  ctrf_options_set(job->options, "mentions", "true", error) ||
                  ctrf_summary_create(job->model, findings->output, arguments->period,
                                      &findings->summary, error);
    return failed ? -1 : 0;
}

int pooling_close(pooling_t *pooling, int status, ctrf_error_t *error) {
    ctrf_summary_free(pooling->findings.summary);
    return job_close(&pooling->job, status, error);
}

static int read_times(pooling_t *pooling, const batch_t *batch, const char **dates, double *times,
                      ctrf_error_t *error) {
    const reader_t *reader = &pooling->job.reader;
    size_t count = batch->entries.count, failed = 0;
    for (size_t i = 0; i < count; i++)
        dates[i] = batch_string(batch, batch->entries.items[i].time).bytes;
    if (ctrf_parse_times(dates, count, &pooling->date_order, times, &failed, error)) {
        double time;
        bool open =
            pooling->date_order == CTRF_DATES_UNKNOWN &&
            !ctrf_parse_times(dates + failed, 1, &(int32_t){CTRF_DATES_DMY}, &time, NULL, NULL);
        return FAIL(error, "%s, line %zu, column '%s': %s%s", reader->columns.file,
                    batch->entries.items[failed].line, shown(reader->plan.time->name).text,
                    error->message, open ? ", with --time-format" : "");
    }
    for (size_t i = 0; i < count; i++)
        pooling->undated += isnan(times[i]) != 0;
    return 0;
}

int pooling_add(void *user, const batch_t *batch, ctrf_error_t *error) {
    pooling_t *pooling = user;
    const plan_t *plan = &pooling->job.reader.plan;
    size_t count = batch->entries.count;
    const char **texts = allocated(calloc(count, sizeof *texts));
    double *times = plan->time ? allocated(calloc(count, sizeof *times)) : NULL;
    int status = times ? read_times(pooling, batch, texts, times, error) : 0;
    for (size_t i = 0; i < count; i++) {
        texts[i] = batch_string(batch, batch->entries.items[i].group).bytes;
        pooling->ungrouped += plan->group && !texts[i][0];
    }
    if (!status)
        status = checked(ctrf_summary_add(pooling->findings.summary, pooling->job.model,
                                          batch->corpus, batch->result, texts, times, error));
    free(times);
    free(texts);
    return status;
}

static int find_compared(findings_t *findings, const char *const *names, ctrf_error_t *error) {
    const ctrf_summary_t *summary = findings->summary;
    size_t *parts = findings->compared;
    bool periods = ctrf_summary_part_count(summary, CTRF_PART_GROUP) == 0 ||
                   (ctrf_summary_find_part(summary, CTRF_PART_GROUP, names[0], parts, NULL) &&
                    !ctrf_summary_find_part(summary, CTRF_PART_PERIOD, names[0], parts, NULL));
    int32_t kind = findings->compared_kind = periods ? CTRF_PART_PERIOD : CTRF_PART_GROUP;
    for (size_t i = 0; i < COUNT_OF(findings->compared); i++) {
        const char *example = ctrf_summary_part_name(summary, kind, 0);
        if (ctrf_summary_find_part(summary, kind, names[i], &parts[i], NULL))
            return FAIL(error, "--compare: no review is in '%s'%s%s%s", shown(names[i]).text,
                        example ? "; the names are like '" : "", shown(example ? example : "").text,
                        example ? "'" : "");
    }
    if (parts[0] == parts[1])
        return FAIL(error, "--compare names '%s' twice", shown(names[0]).text);
    findings->compares = true;
    return 0;
}

static void note_missing(size_t count, const column_t *column, const char *part) {
    if (count > 0)
        note("%zu review%s no '%s', and %s in no %s.", count, count == 1 ? " has" : "s have",
             shown(column->name).text, count == 1 ? "is" : "are", part);
}

int pooling_finish(pooling_t *pooling, ctrf_error_t *error) {
    const job_t *job = &pooling->job;
    if (ctrf_summary_analyze(pooling->findings.summary, error))
        return -1;
    note_missing(pooling->ungrouped, job->reader.plan.group, "group");
    note_missing(pooling->undated, job->reader.plan.time, "period");
    return job->arguments->compared[0]
               ? find_compared(&pooling->findings, job->arguments->compared, error)
               : 0;
}
