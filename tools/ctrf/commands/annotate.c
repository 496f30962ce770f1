/* ctrf annotate: the library's view of each document, in the form that json_tokens.c reads. */
#include "commands/commands.h"
#include "commands/job.h"
#include "input/json_tokens.h"
#include "output/json.h"

#include <math.h>

static void put_tokens(buffer_t *out, const ctrf_corpus_t *corpus, size_t document) {
    size_t count = ctrf_corpus_token_count(corpus, document);
    put_open(out, '[');
    for (size_t i = 0; i < count; i++) {
        slice_t word;
        word.bytes = ctrf_corpus_token(corpus, document, i, &word.length);
        put_string(out, word);
    }
    buffer_text(out, "],\"sentence_starts\":[");
    const uint8_t *starts = ctrf_corpus_sentence_starts(corpus, document);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || (starts && starts[i]))
            put_count(out, i);
    buffer_char(out, ']');
}

static void put_features(buffer_t *out, const ctrf_corpus_t *corpus, size_t document,
                         int32_t wanted) {
    size_t written = 0;
    for (size_t i = 0; i < ctrf_corpus_feature_count(corpus, document); i++) {
        const char *name;
        int32_t kind;
        const float *values = ctrf_corpus_feature(corpus, document, i, &name, &kind);
        if (kind != wanted)
            continue;
        if (written++ == 0) {
            put_key(out, FEATURE_FIELDS[kind]);
            put_open(out, '{');
        }
        put_key(out, name);
        if (kind == CTRF_FEATURE_DOCUMENT)
            put_number(out, values[0], EXACT_DIGITS);
        else
            put_floats(out, values, ctrf_corpus_token_count(corpus, document), EXACT_DIGITS);
    }
    buffer_text(out, written ? "}" : "");
}

/* With as many digits as it takes to read the same double back. */
static void put_response(buffer_t *out, double value) {
    char text[32] = "null";
    for (int digits = 15; !isnan(value) && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    put_raw(out, slice_of(text));
}

static void put_responses(batch_t *batch, const plan_t *plan, size_t document) {
    buffer_t *out = &batch->out;
    slice_t label = batch_string(batch, batch->entries.items[document].label);
    for (size_t i = 0; i < plan->responses.count; i++) {
        put_key(out, plan->classes ? "label" : plan->responses.items[i].name);
        if (!plan->classes)
            put_response(out, batch->responses.items[document * plan->responses.count + i]);
        else if (label.length > 0)
            put_string(out, label);
        else
            put_raw(out, slice_of("null"));
    }
}

static int annotate_batch(void *user, batch_t *batch, ctrf_error_t *error) {
    const job_t *job = user;
    buffer_t *out = &batch->out;
    ctrf_corpus_t *annotated;
    if (ctrf_corpus_annotate(batch->corpus, job->model, job->options, &annotated, error)) {
        size_t faulty;
        if (take_document_number(error, &faulty) && faulty < batch->entries.count)
            source_locate(job->reader.records.source, batch->entries.items[faulty].line, error);
        return -1;
    }
    for (size_t document = 0; document < batch->entries.count; document++) {
        put_open(out, '{');
        if (job->reader.plan.id)
            put_id(out, batch, document);
        put_responses(batch, &job->reader.plan, document);
        put_key(out, "tokens");
        /* A fit leaves out a row without text, but not one whose words were all dropped. */
        if (batch->entries.items[document].has_text)
            put_tokens(out, annotated, document);
        else
            put_raw(out, slice_of("null"));
        for (int32_t kind = 0; kind < FEATURE_KINDS; kind++)
            put_features(out, annotated, document, kind);
        buffer_text(out, "}\n");
    }
    ctrf_corpus_free(annotated);
    return 0;
}

int run_annotate(arguments_t *arguments, ctrf_error_t *error) {
    job_t job = {0};
    arguments->request.response_use = RESPONSES_OPTIONAL;
    arguments->request.wants_id = true;
    int failed = job_open(&job, arguments, arguments->model, arguments->operands.items[0], error) ||
                 job_run(&job, &(stages_t){.work = annotate_batch, .user = &job}, error);
    return job_close(&job, failed, error);
}
