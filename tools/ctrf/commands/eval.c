/* ctrf eval: the library's figures for a model on a file. */
#include "base/terminal.h"
#include "commands/commands.h"
#include "commands/job.h"
#include "commands/outputs.h"

#include <math.h>

static const struct {
    const char *name, *meaning;
} MEANINGS[] = {
    {"r2", "the share of variance explained"},
    {"rmse", "root mean squared error"},
    {"trivial_rmse", "the same for the training mean"},
    {"coverage", "the share of ratings inside their intervals"},
    {"accuracy", "the share of right labels"},
    {"trivial_accuracy", "the same for the commonest training class"},
    {"balanced_accuracy", "the mean over classes of the share that is found"},
    {"log_loss", "minus the mean logarithm of the right label's probability"},
    {"unseen_documents", "have a feature value that the model never saw; predict names it"},
    {"npmi", "the coherence of each topic's top ten words"},
    {"diversity", "the share of those words that are distinct"},
    {"completion", "log-likelihood a word of half the sentences, given the rest"},
    {"trivial_completion", "the same for word frequencies alone"},
};

static void add_as_text(buffer_t *out, const ctrf_model_t *model, const ctrf_figures_t *figures) {
    for (size_t i = 0; i < ctrf_figures_count(figures); i++) {
        const char *name = ctrf_figures_name(figures, i);
        int32_t output = ctrf_figures_output(figures, i);
        int decimals = strstr(name, "documents") ? 0 : 4;
        buffer_format(out, "%-18s %9.*f", name, decimals, ctrf_figures_value(figures, i));
        if (output >= 0 && has_named_outputs(model))
            buffer_format(out,
                          "  '%s':", shown(ctrf_model_output_name(model, (size_t)output)).text);
        for (size_t known = 0; known < COUNT_OF(MEANINGS); known++)
            if (strcmp(MEANINGS[known].name, name) == 0)
                buffer_format(out, "  %s", MEANINGS[known].meaning);
        buffer_char(out, '\n');
    }
}

static void add_as_json(buffer_t *out, const ctrf_model_t *model, const ctrf_figures_t *figures) {
    put_open(out, '{');
    for (size_t i = 0; i < ctrf_figures_count(figures); i++) {
        const char *name = ctrf_figures_name(figures, i);
        size_t first = 0;
        while (strcmp(ctrf_figures_name(figures, first), name) != 0)
            first++;
        if (first < i)
            continue;
        if (ctrf_figures_output(figures, i) < 0) {
            put_key(out, name);
            put_number(out, ctrf_figures_value(figures, i), EXACT_DIGITS);
            continue;
        }
        for (size_t output = 0; put_each_output(out, model, name, output); output++)
            put_number(out, ctrf_figures_find(figures, name, (int32_t)output), EXACT_DIGITS);
    }
    buffer_text(out, "}\n");
}

static int evaluate(job_t *job, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    reader_t *reader = &job->reader;
    int json;
    reader->skips_unusable = true;
    if (choose("--format", job->arguments->format, "text|json", &json, error) ||
        reader_fill(reader, corpus, SIZE_MAX, SIZE_MAX, error) < 0 ||
        job_account_for_rows(job, error))
        return -1;
    ctrf_figures_t *figures;
    if (ctrf_options_set_progress(job->options, progress_show, NULL, error) ||
        ctrf_evaluate(job->model, corpus, job->options, &figures, error))
        return -1;
    progress_clear();
    buffer_t text = {0};
    (json ? add_as_json : add_as_text)(&text, job->model, figures);
    int status = sink_write(&job->sink, &text, error);
    free(text.bytes);
    ctrf_figures_free(figures);
    return status;
}

int run_eval(arguments_t *arguments, ctrf_error_t *error) {
    job_t job = {0};
    ctrf_corpus_t *corpus = NULL;
    arguments->request.response_use = RESPONSES_OPTIONAL;
    const char **paths = arguments->operands.items;
    int failed = job_open(&job, arguments, paths[0], paths[1], error) ||
                 ctrf_corpus_create(&corpus, error) || evaluate(&job, corpus, error);
    ctrf_corpus_free(corpus);
    return job_close(&job, failed, error);
}
