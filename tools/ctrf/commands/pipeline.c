/* Each thread takes a batch all the way from the file to the output, so that parsing and formatting
 * run in parallel as well as inference. Only reading, and then writing, go by turns. */
#include "base/terminal.h"
#include "commands/job.h"

#include <pthread.h>

enum {
    BATCH_DOCUMENTS = 256,
    BATCH_BYTES = 1 << 18,
    LARGE_SCALE = 4,
    UNSEEN_LISTED_BYTES = 150,
    MOST_THREADS = 32 /* more would only wait for their turn to read */
};

typedef struct {
    job_t *job;
    const stages_t *stages;

    pthread_mutex_t reading;
    size_t batches_read;
    bool ended;

    pthread_mutex_t writing;
    pthread_cond_t turn_passed;
    size_t batches_written, unknown, refused, with_unseen;
    buffer_t unseen; /* the first few names, each in quotes */
    int status;
    ctrf_error_t *error;
} pipeline_t;

static size_t store(batch_t *batch, slice_t text) {
    return buffer_store(&batch->strings, text.bytes, text.length);
}

static int read_batch(reader_t *reader, size_t scale, batch_t *batch, ctrf_error_t *error) {
    ctrf_corpus_clear(batch->corpus);
    batch->entries.count = batch->responses.count = 0;
    buffer_clear(&batch->strings);
    buffer_clear(&batch->out);
    const document_t *document = &reader->document;
    while (batch->entries.count < scale * BATCH_DOCUMENTS &&
           batch->strings.length < scale * BATCH_BYTES) {
        if (batch->entries.count > 0 && source_is_idle(reader->records.source))
            break;
        int found = reader_next(reader, batch->corpus, error);
        if (found <= 0)
            return found;
        entry_t entry = {.line = document->line,
                         .text_length = document->text.length,
                         .id_length = document->id.length,
                         .id_kind = document->id_kind,
                         .has_text = document->has_text};
        entry.text = store(batch, document->text);
        entry.id = store(batch, document->id);
        entry.label = store(batch, document->label);
        entry.group = store(batch, document->group);
        entry.time = store(batch, document->time);
        entry.fault = store(batch, slice_of(document->fault));
        LIST_PUSH(batch->entries, entry);
        for (size_t i = 0; i < document->responses.count; i++)
            LIST_PUSH(batch->responses, document->responses.items[i]);
    }
    return 1;
}

static int work_on(const pipeline_t *pipeline, batch_t *batch, ctrf_error_t *error) {
    const job_t *job = pipeline->job;
    const stages_t *stages = pipeline->stages;
    if (stages->detail && ctrf_infer(job->model, batch->corpus, job->options, batch->result, error))
        return -1;
    return stages->work ? stages->work(stages->user, batch, error) : 0;
}

static void count_unseen(pipeline_t *pipeline, const ctrf_result_t *result, size_t document) {
    buffer_t *listed = &pipeline->unseen;
    size_t count = ctrf_result_unseen_counts(result)[document];
    pipeline->with_unseen += count > 0;
    for (size_t i = 0; i < count && listed->length < UNSEEN_LISTED_BYTES; i++) {
        char name[sizeof(excerpt_t) + 2];
        snprintf(name, sizeof name, "'%s'",
                 shown(ctrf_result_unseen_feature(result, document, i)).text);
        if (!listed->bytes || !strstr(listed->bytes, name))
            buffer_format(listed, "%s%s", listed->length ? ", " : "", name);
    }
}

static int deliver(pipeline_t *pipeline, const batch_t *batch, ctrf_error_t *error) {
    const stages_t *stages = pipeline->stages;
    for (size_t i = 0; i < ctrf_result_size(batch->result); i++) {
        if (batch_string(batch, batch->entries.items[i].fault).length > 0)
            continue;
        if (ctrf_result_statuses(batch->result)[i] == CTRF_OK) {
            count_unseen(pipeline, batch->result, i);
            pipeline->unknown += ctrf_result_known_words(batch->result)[i] == 0;
        } else if (pipeline->refused++ == 0) {
            warning("%s, line %zu: %s", pipeline->job->reader.columns.file,
                    batch->entries.items[i].line, ctrf_result_message(batch->result, i));
        }
    }
    if (stages->gather && stages->gather(stages->user, batch, error))
        return -1;
    return sink_write(&pipeline->job->sink, &batch->out, error);
}

/* Returns false when there is no more to do. */
static bool run_batch(pipeline_t *pipeline, batch_t *batch) {
    reader_t *reader = &pipeline->job->reader;
    ctrf_error_t error;
    pthread_mutex_lock(&pipeline->reading);
    if (pipeline->ended) {
        pthread_mutex_unlock(&pipeline->reading);
        return false;
    }
    size_t turn = pipeline->batches_read++;
    int found = read_batch(reader, pipeline->stages->large ? LARGE_SCALE : 1, batch, &error);
    double fraction = source_fraction(reader->records.source);
    pipeline->ended = found <= 0;
    pthread_mutex_unlock(&pipeline->reading);

    bool empty = batch->entries.count == 0;
    bool failed = found < 0 || (!empty && work_on(pipeline, batch, &error));

    pthread_mutex_lock(&pipeline->writing);
    while (pipeline->batches_written != turn)
        pthread_cond_wait(&pipeline->turn_passed, &pipeline->writing);
    if (!pipeline->status && (failed || (!empty && deliver(pipeline, batch, &error)))) {
        pipeline->status = -1;
        *pipeline->error = error;
    }
    progress_show(NULL, "reading", fraction);
    bool goes_on = !pipeline->status;
    pipeline->batches_written++;
    pthread_cond_broadcast(&pipeline->turn_passed);
    pthread_mutex_unlock(&pipeline->writing);
    return goes_on;
}

static void *run_batches(void *pipeline) {
    batch_t batch = {0};
    ctrf_corpus_create(&batch.corpus, NULL);
    ctrf_result_create(&batch.result, NULL);
    allocated(batch.corpus);
    allocated(batch.result);
    while (run_batch(pipeline, &batch))
        continue;
    ctrf_corpus_free(batch.corpus);
    ctrf_result_free(batch.result);
    free(batch.entries.items);
    free(batch.responses.items);
    free(batch.strings.bytes);
    free(batch.out.bytes);
    return NULL;
}

int job_run(job_t *job, const stages_t *stages, ctrf_error_t *error) {
    size_t wanted = ctrf_options_thread_count(job->options);
    wanted = wanted < MOST_THREADS ? wanted : MOST_THREADS;
    if (ctrf_options_set(job->options, "threads", "1", error) ||
        (stages->detail && ctrf_options_set(job->options, "detail", stages->detail, error)))
        return -1;
    pipeline_t pipeline = {.job = job,
                           .stages = stages,
                           .reading = PTHREAD_MUTEX_INITIALIZER,
                           .writing = PTHREAD_MUTEX_INITIALIZER,
                           .turn_passed = PTHREAD_COND_INITIALIZER,
                           .error = error};
    pthread_t helpers[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, run_batches, &pipeline))
        started++;
    run_batches(&pipeline);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    progress_clear();
    if (pipeline.refused > 1)
        warning("%zu documents in all could not be read.", pipeline.refused);
    if (!pipeline.status && pipeline.unknown > 0)
        note("No known word in %zu of %zu document%s: there the result is only the model's prior.",
             pipeline.unknown, job->reader.tally.rows, plural(job->reader.tally.rows));
    if (!pipeline.status && pipeline.with_unseen > 0)
        warning("%zu of %zu documents have feature values that the model never saw, such as %s; "
                "those count for nothing.",
                pipeline.with_unseen, job->reader.tally.rows, pipeline.unseen.bytes);
    free(pipeline.unseen.bytes);
    return pipeline.status;
}
