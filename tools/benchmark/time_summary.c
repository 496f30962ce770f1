/* Prints as JSON the CPU time of inference with mentions, and of summarizing its results.
 *
 *     time_summary MODEL DOCUMENTS REVIEWS GROUPS
 *
 * DOCUMENTS has one text a line, and is read again and again until there are REVIEWS. They are
 * dealt to GROUPS groups, and to the days of ten years; with 0 groups, to neither.
 */
#include "base/random.h"

#include <ctrf/ctrf.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCH = 1000, DAYS = 3650, SECONDS_A_DAY = 86400 };

static ctrf_error_t error;

static void check(ctrf_status_t status) {
    if (status != CTRF_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void read_batch(FILE *file, ctrf_corpus_t *corpus) {
    char *line = NULL;
    size_t room = 0;
    ctrf_corpus_clear(corpus);
    while (ctrf_corpus_size(corpus) < BATCH) {
        ssize_t length = getline(&line, &room, file);
        if (length >= 0)
            check(ctrf_corpus_add_text(corpus, line, (size_t)length, &error));
        else if (ftell(file) <= 0 || fseek(file, 0, SEEK_SET) != 0)
            exit(EXIT_FAILURE);
    }
    free(line);
}

int main(int argc, char **argv) {
    FILE *file = argc == 5 ? fopen(argv[2], "r") : NULL;
    if (!file) {
        fputs("usage: time_summary MODEL DOCUMENTS REVIEWS GROUPS\n", stderr);
        return EXIT_FAILURE;
    }
    size_t reviews = strtoul(argv[3], NULL, 10), groups = strtoul(argv[4], NULL, 10);
    ctrf_model_t *model;
    ctrf_options_t *options;
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
    ctrf_summary_t *summary;
    check(ctrf_model_load(argv[1], &model, &error));
    check(ctrf_options_create(&options, &error));
    check(ctrf_options_set(options, "mentions", "true", &error));
    check(ctrf_options_set(options, "threads", "1", &error));
    check(ctrf_corpus_create(&corpus, &error));
    check(ctrf_result_create(&result, &error));
    check(ctrf_summary_create(model, 0, NULL, &summary, &error));

    static char names[BATCH][16];
    const char *named[BATCH];
    double times[BATCH], inferring = 0, summarizing = 0;
    ctrf_random random = {1};
    for (size_t done = 0; done < reviews; done += BATCH) {
        read_batch(file, corpus);
        for (size_t i = 0; i < BATCH; i++) {
            snprintf(names[i], sizeof names[i], "item %u", ctrf_random_below(&random, groups));
            named[i] = names[i];
            times[i] = (double)SECONDS_A_DAY * ctrf_random_below(&random, DAYS);
        }
        double start = cpu_seconds();
        check(ctrf_infer(model, corpus, options, result, &error));
        double middle = cpu_seconds();
        check(ctrf_summary_add(summary, model, corpus, result, groups ? named : NULL,
                               groups ? times : NULL, &error));
        if (done + BATCH >= reviews)
            check(ctrf_summary_analyze(summary, &error));
        inferring += middle - start;
        summarizing += cpu_seconds() - middle;
    }
    printf("{\"inferring\": %g, \"summarizing\": %g}\n", inferring, summarizing);
    ctrf_summary_free(summary);
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    ctrf_options_free(options);
    ctrf_model_free(model);
    return fclose(file);
}
