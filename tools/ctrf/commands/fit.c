/* ctrf fit, for one process or as one rank of several. */
#include "base/terminal.h"
#include "commands/commands.h"
#include "commands/examples.h"
#include "commands/job.h"
#include "commands/ranks.h"
#include "commands/summary.h"

#include <errno.h>
#include <unistd.h>

enum { IN_MEMORY_BYTES = 64 << 20, BATCH_DOCUMENTS = 1000, BATCH_BYTES = 4 << 20 };

typedef struct {
    arguments_t *arguments;
    bool saves; /* on rank 0 */
    int maxmargin;
    const char *checkpoint;
    buffer_t path;
    bool found_checkpoint;
    ctrf_model_t *start, *prior, *model;
    ctrf_options_t *options;
    reader_t reader;
    ctrf_corpus_t *corpus;
    ctrf_error_t read_error; /* of the streamed corpus, whose callbacks cannot return one */
} fit_t;

static int check_options(fit_t *fit, ctrf_error_t *error) {
    const arguments_t *arguments = fit->arguments;
    const request_t *request = &arguments->request;
    if (arguments->unsupervised && (request->classes || request->responses.count > 0))
        return FAIL(error, "--unsupervised does not go with --response or --classes");
    if (choose("--method", arguments->method, "mle|maxmargin", &fit->maxmargin, error))
        return -1;
    if (arguments->unsupervised && fit->maxmargin)
        return FAIL(error, "--method maxmargin needs a response, so not --unsupervised");
    if (arguments_options(arguments, &fit->options, error))
        return -1;
    for (size_t i = 0; i < arguments->examples.count; i++)
        if (read_examples(arguments->examples.items[i], fit->options, error))
            return -1;
    return 0;
}

static int check_paths(const fit_t *fit, ctrf_error_t *error) {
    const arguments_t *arguments = fit->arguments;
    const char *outputs[] = {arguments->output, fit->checkpoint};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i] &&
            (check_not_an_input(arguments, outputs[i], error) || check_writable(outputs[i], error)))
            return -1;
    if (fit->checkpoint && same_file(fit->checkpoint, arguments->output))
        return FAIL(error, "--checkpoint needs a path of its own, as it is removed after the fit");
    return 0;
}

/* The library resumes it if it is this fit's. Anything but a checkpoint must not be used up. */
static int check_checkpoint(fit_t *fit, ctrf_error_t *error) {
    fit->found_checkpoint = fit->checkpoint && access(fit->checkpoint, F_OK) == 0;
    if (!fit->found_checkpoint)
        return 0;
    ctrf_model_t *found;
    if (load_model(fit->checkpoint, &found, error))
        return FAIL(error, "--checkpoint: %s", error->message);
    bool finished = ctrf_model_stop_reason(found) != CTRF_STOP_CHECKPOINT;
    ctrf_model_free(found);
    return finished
               ? FAIL(error, "%s is a finished model, not a checkpoint; start from it with --from",
                      fit->checkpoint)
               : 0;
}

static int load_starts(fit_t *fit, ctrf_error_t *error) {
    const char *prior = fit->arguments->prior;
    if (prior && same_file(fit->arguments->output, prior))
        return FAIL(error, "%s is the prior, so it cannot be the output too", prior);
    if (prior && (load_model(prior, &fit->prior, error) ||
                  ctrf_options_set_prior(fit->options, fit->prior, error)))
        return -1;
    if (fit->arguments->model && load_model(fit->arguments->model, &fit->start, error))
        return -1;
    if (!fit->arguments->method && !fit->arguments->unsupervised)
        fit->maxmargin |= ctrf_figures_find(ctrf_model_figures(fit->start), "maxmargin", -1) == 1;
    return check_checkpoint(fit, error)
               ? -1
               : checked(ctrf_options_set_start(fit->options, fit->start, error));
}

static int open_input(fit_t *fit, bool shared, ctrf_error_t *error) {
    arguments_t *arguments = fit->arguments;
    request_t *request = &arguments->request;
    reader_t *reader = &fit->reader;
    const char *scratch = arguments_setting(arguments, "scratch_directory");
    if (!scratch || !scratch[0])
        scratch = getenv("TMPDIR");
    arguments->file.spool_directory = scratch && scratch[0] ? scratch : "/var/tmp";
    bool stays_unsupervised = fit->start && ctrf_model_task(fit->start) == CTRF_TASK_UNSUPERVISED &&
                              !request->classes && request->responses.count == 0;
    request->response_use =
        arguments->unsupervised || stays_unsupervised ? RESPONSES_UNUSED : RESPONSES_REQUIRED;
    request->model = fit->start;
    arguments_complete_request(arguments);
    if (reader_open(reader, &arguments->file, request, error))
        return -1;
    reader_note_columns(reader, true);
    const char *logarithm = arguments_setting(arguments, "log_response");
    reader->needs_positive =
        logarithm ? strcmp(logarithm, "true") == 0 : model_has_switch(fit->start, "log_response");
    reader->skips_unusable = true;
    if (shared) {
        reader->share = (size_t)arguments->cluster->rank;
        reader->share_count = (size_t)arguments->cluster->size;
    }
    buffer_t names = {0};
    plan_text_columns(&reader->plan, &names);
    ctrf_status_t status = CTRF_OK;
    if ((names.length > 0 || fit->start) && !arguments_setting(arguments, "text_columns"))
        status = ctrf_options_set(fit->options, "text_columns", names.bytes, error);
    free(names.bytes);
    return checked(status);
}

static int32_t read_batch(void *user, ctrf_corpus_t *batch) {
    fit_t *fit = user;
    return reader_fill(&fit->reader, batch, BATCH_DOCUMENTS, BATCH_BYTES, &fit->read_error) < 0;
}

static int32_t rewind_input(void *user) {
    fit_t *fit = user;
    return reader_restart(&fit->reader, &fit->read_error);
}

static int make_corpus(fit_t *fit, ctrf_error_t *error) {
    const source_t *source = fit->reader.records.source;
    if (!fit->arguments->stream && source_file_size(source) <= IN_MEMORY_BYTES) {
        int more = ctrf_corpus_create(&fit->corpus, error) ? -1 : 1;
        /* Only reading shows how large a gzipped file is. */
        while (more > 0 && source_offset(source) <= IN_MEMORY_BYTES) {
            more = reader_fill(&fit->reader, fit->corpus, BATCH_DOCUMENTS, BATCH_BYTES, error);
            progress_show(NULL, "reading", source_fraction(source));
        }
        if (more <= 0)
            return more;
        ctrf_corpus_free(fit->corpus);
    }
    return checked(ctrf_corpus_create_streamed(read_batch, rewind_input, fit, &fit->corpus, error));
}

static int prepare(fit_t *fit, ctrf_error_t *error) {
    const cluster_t *cluster = fit->arguments->cluster;
    bool shared = false;
    if (check_options(fit, error) || rank_input(fit->arguments, &fit->path, &shared, error))
        return -1;
    fit->arguments->file.path = fit->path.bytes;
    if ((fit->saves && check_paths(fit, error)) || load_starts(fit, error) ||
        open_input(fit, shared, error) || make_corpus(fit, error) ||
        ctrf_options_set_progress(fit->options, progress_show, NULL, error))
        return -1;
    return cluster ? checked(ctrf_options_set_cluster(fit->options, cluster->rank, cluster->size,
                                                      cluster->allreduce, cluster->allgather, NULL,
                                                      error))
                   : 0;
}

/* Each rank has found its own columns, and they must have found the same. */
static int match_ranks(const fit_t *fit, ctrf_error_t *error) {
    buffer_t reading = {0};
    plan_describe(&fit->reader.plan, &reading);
    int status = ranks_match(fit->arguments->cluster, reading.bytes, error);
    free(reading.bytes);
    return status;
}

static int train(fit_t *fit, ctrf_error_t *error) {
    interrupt_defer();
    ctrf_status_t status = (fit->maxmargin ? ctrf_fit_maxmargin : ctrf_fit_mle)(
        fit->corpus, fit->options, &fit->model, error);
    progress_clear();
    if (status && fit->read_error.status)
        *error = fit->read_error;
    else if (interrupted())
        describe(error, "interrupted; no model was saved");
    else if (status)
        reader_locate(&fit->reader, error);
    return status || interrupted() ? -1 : 0;
}

/* Adds up what the ranks have read, and says what was left out. */
static int account_for_rows(fit_t *fit, bool failed, ctrf_error_t *error) {
    const cluster_t *cluster = fit->arguments->cluster;
    tally_t *tally = &fit->reader.tally;
    const plan_t *plan = &fit->reader.plan;
    ranks_sum(cluster, &tally->rows);
    ranks_sum(cluster, &tally->without_text);
    ranks_sum(cluster, &tally->without_response);
    ranks_sum(cluster, &tally->bad);
    size_t cut_short = fit->read_error.status || interrupted();
    ranks_sum(cluster, &cut_short);
    if (cut_short && failed)
        return -1;
    note_left_out(tally, plan->classes);
    warn_of_bad_rows(tally);
    if (tally->rows > 0 &&
        tally->rows == tally->without_text + tally->without_response + tally->bad)
        return FAIL(error, "%s has no row with %s", fit->reader.columns.file,
                    plan->responses.count == 0 ? "text"
                    : plan->classes            ? "both text and a label"
                                               : "both text and a rating");
    const parts_t *lists[] = {&plan->responses, &plan->features};
    int status = failed ? -1 : 0;
    for (size_t list = plan->classes; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            part_t *part = &lists[list]->items[i];
            ranks_sum(cluster, &part->values);
            if (!status && part->column && part->values == 0)
                status = FAIL_LISTING(&fit->reader.columns, error, "no row has a value for '%s'",
                                      shown(part->name).text);
        }
    }
    return status;
}

static int save(const fit_t *fit, ctrf_error_t *error) {
    const char *path = fit->arguments->output, *concern = ctrf_model_warning(fit->model);
    if (ctrf_model_save(fit->model, path, error))
        return -1;
    if (fit->checkpoint && unlink(fit->checkpoint) && errno != ENOENT)
        warning("cannot remove %s: %s", fit->checkpoint, strerror(errno));
    double resumed = ctrf_figures_find(ctrf_model_figures(fit->model), "resumed_rounds", -1);
    if (fit->found_checkpoint && resumed >= 0)
        note("Resumed from %s, after round %.0f.", fit->checkpoint, resumed);
    else if (fit->found_checkpoint)
        note("The checkpoint %s was of another fit, and was not used.", fit->checkpoint);
    buffer_t summary = {0};
    add_fit_summary(&summary, fit->model);
    note("%s\nSaved %s.", summary.bytes, path);
    free(summary.bytes);
    if (concern[0])
        warning("%s", concern);
    return 0;
}

static int run_stages(fit_t *fit, ctrf_error_t *error) {
    const cluster_t *cluster = fit->arguments->cluster;
    if (ranks_agree(cluster, prepare(fit, error), error) || match_ranks(fit, error))
        return -1;
    bool failed = ranks_agree(cluster, train(fit, error), error);
    if (account_for_rows(fit, failed, error))
        return -1;
    return ranks_agree(cluster, fit->saves && save(fit, error), error);
}

int run_fit(arguments_t *arguments, ctrf_error_t *error) {
    const char *checkpoint = arguments_setting(arguments, "checkpoint");
    fit_t fit = {.arguments = arguments,
                 .saves = !arguments->cluster || arguments->cluster->rank == 0,
                 .checkpoint = checkpoint && checkpoint[0] ? checkpoint : NULL};
    int status = run_stages(&fit, error);
    ctrf_corpus_free(fit.corpus);
    reader_close(&fit.reader);
    ctrf_options_free(fit.options);
    ctrf_model_free(fit.model);
    ctrf_model_free(fit.prior);
    ctrf_model_free(fit.start);
    free(fit.path.bytes);
    return status;
}
