/* time_stages DOCUMENTS [KEY VALUE]...
 *
 * Fits a file with a rating and a text on each line, on one thread, and writes one JSON object: for
 * each stage, its processor time, the part of that outside the pool's tasks, and what it would take
 * on CORES cores if each job lasted as long as its longest task or its even share. The linker sends
 * the library's calls of the pool here. */
#include "base/pool.h"

#include <stdio.h>
#include <time.h>

enum { CORES = 16, MOST_STAGES = 32 };

typedef struct {
    const char *name;
    double all, serial, spread;
} stage;

static stage stages[MOST_STAGES] = {{.name = "starting"}};
static stage *current = stages;
static double counted_until;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void count_serial(void) {
    double time = now(), spent = time - counted_until;
    counted_until = time;
    current->all += spent;
    current->serial += spent;
    current->spread += spent;
}

void __real_ctrf_pool_stage(ctrf_pool *pool, const char *name, double from, double to);
void __wrap_ctrf_pool_stage(ctrf_pool *pool, const char *name, double from, double to) {
    count_serial();
    for (current = stages; current < stages + MOST_STAGES - 1; current++)
        if (!current->name || !strcmp(current->name, name))
            break;
    current->name = name;
    __real_ctrf_pool_stage(pool, name, from, to);
}

ctrf_status_t __wrap_ctrf_pool_run(ctrf_pool *pool, size_t tasks, ctrf_task_fn run, void *context,
                                   ctrf_error_t *error) {
    (void)pool;
    count_serial();
    double all = 0, longest = 0;
    for (size_t task = 0; task < tasks; task++) {
        CTRF_TRY(run(context, task, 0, error));
        double time = now();
        all += time - counted_until;
        longest = CTRF_MAX(longest, time - counted_until);
        counted_until = time;
    }
    current->all += all;
    current->serial += tasks == 1 ? all : 0;
    current->spread += CTRF_MAX(longest, all / CORES);
    return CTRF_OK;
}

static ctrf_status_t read_documents(FILE *file, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    char *line = NULL, *text;
    size_t room;
    ctrf_status_t status = CTRF_OK;
    for (size_t d = 0; status == CTRF_OK && getline(&line, &room, file) > 0; d++) {
        double rating = strtod(line, &text);
        status = ctrf_corpus_add_text(corpus, text, strlen(text), error);
        if (status == CTRF_OK)
            status = ctrf_corpus_set_responses(corpus, "rating", d, &rating, 1, error);
    }
    free(line);
    return status;
}

static ctrf_status_t fit(FILE *file, char **settings, ctrf_error_t *error) {
    ctrf_corpus_t *corpus;
    ctrf_options_t *options;
    ctrf_model_t *model;
    CTRF_TRY(ctrf_corpus_create(&corpus, error));
    CTRF_TRY(read_documents(file, corpus, error));
    CTRF_TRY(ctrf_options_create(&options, error));
    CTRF_TRY(ctrf_options_set(options, "threads", "1", error));
    for (; settings[0] && settings[1]; settings += 2)
        CTRF_TRY(ctrf_options_set(options, settings[0], settings[1], error));
    counted_until = now();
    CTRF_TRY(ctrf_fit_mle(corpus, options, &model, error));
    count_serial();
    ctrf_model_free(model);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
    return CTRF_OK;
}

int main(int count, char **words) {
    FILE *file = count > 1 ? fopen(words[1], "r") : NULL;
    ctrf_error_t error = {.message = "usage: time_stages DOCUMENTS [KEY VALUE]..."};
    if (!file || fit(file, words + 2, &error) != CTRF_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    (void)fclose(file);
    for (const stage *s = stages; s < stages + MOST_STAGES && s->name; s++)
        printf("%s\"%s\": {\"all\": %.4f, \"serial\": %.4f, \"spread\": %.4f}",
               s == stages ? "{" : ",\n ", s->name, s->all, s->serial, s->spread);
    puts("}");
    return 0;
}
