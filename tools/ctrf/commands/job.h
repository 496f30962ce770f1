/* What the commands that read a file and write a result have in common. */
#ifndef CTRF_COMMAND_JOB_H
#define CTRF_COMMAND_JOB_H

#include "commands/arguments.h"
#include "input/reader.h"
#include "output/sink.h"

typedef struct {
    const arguments_t *arguments;
    ctrf_model_t *model;
    ctrf_options_t *options;
    reader_t reader;
    sink_t sink;
} job_t;

/* `job` starts as zeros, and is closed even after a failure. Either path may be NULL. */
int job_open(job_t *job, arguments_t *arguments, const char *model, const char *file,
             ctrf_error_t *error);

/* Keeps the output if `status` is 0, and returns the status after that. */
int job_close(job_t *job, int status, ctrf_error_t *error);

/* For a job that compares predictions with the truth, once it has read the file: says which rows
 * and responses it lacked, and fails if it had no document at all. */
int job_account_for_rows(const job_t *job, ctrf_error_t *error);

/* Loads a model, and names the file if that fails. */
int load_model(const char *path, ctrf_model_t **model, ctrf_error_t *error);

/* What a batch keeps of a document. Strings are offsets in the batch's, and end with NUL. */
typedef struct {
    size_t line, text, text_length, id, id_length, label, group, time, fault;
    field_kind_t id_kind;
    bool has_text;
} entry_t;

typedef struct {
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
    LIST(entry_t) entries;
    LIST(double) responses; /* documents by the plan's responses */
    buffer_t strings;
    buffer_t out; /* written to the sink in the batch's turn */
} batch_t;

typedef struct {
    const char *detail; /* the library's option; NULL for no inference at all */
    /* Either may be NULL. `work` runs on many batches at once, and `gather` on one, in order. */
    int (*work)(void *user, batch_t *batch, ctrf_error_t *error);
    int (*gather)(void *user, const batch_t *batch, ctrf_error_t *error);
    void *user;
    bool large; /* asks for batches of several times the usual size */
} stages_t;

/* Takes the whole file through the stages, in batches, on all the threads allowed. */
int job_run(job_t *job, const stages_t *stages, ctrf_error_t *error);

static inline slice_t batch_string(const batch_t *batch, size_t start) {
    return slice_of(batch->strings.bytes + start);
}

/* Why a document could not be read; empty if it could. */
static inline slice_t batch_status(const batch_t *batch, size_t document) {
    slice_t fault = batch_string(batch, batch->entries.items[document].fault);
    return fault.length > 0 ? fault : slice_of(ctrf_result_message(batch->result, document));
}

/* The text between the two ends of `span` in a document. */
static inline slice_t batch_span(const batch_t *batch, size_t document, const uint32_t *span) {
    const char *text = batch->strings.bytes + batch->entries.items[document].text;
    return (slice_t){text + span[0], span[1] - span[0]};
}

/* Adds a span's text, with spaces between its tokens if they are the user's own. */
void add_passage(buffer_t *out, const batch_t *batch, size_t document, const uint32_t *ends,
                 bool own_tokens);

/* Adds the member "id" to a JSON object. */
void put_id(buffer_t *out, const batch_t *batch, size_t document);

#endif
