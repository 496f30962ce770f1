/* time_internals [MODEL DOCUMENTS]
 *
 * Writes one JSON object: the build and the kernel in use and, given a model and a file with a
 * document on each line, the time of annotation, and the kernel's time and arithmetic beside the
 * processor's peak. */
#include "infer/result.h"
#include "platform/float_mode.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

/* Operations for each topic in kernel/chains.h, forward plus backward. */
enum { ROOT_FLOPS = 3 + 2, LINKED_FLOPS = 6 + 11 };

/* About as many evaluations as inference makes of one document, so that caches are as warm. */
enum { EVALUATIONS = 6 };

enum { ANNOTATION_PASSES = 9 };

/* Enough chains to hide the latency of a multiply-add, and few enough to stay in registers. */
enum { CHAINS = 12, STEPS = 4000000, TRIALS = 15 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Volatile, so that the compiler can neither work out the loop nor drop it. */
static volatile float half = 0.5F, sink;

#define DEFINE_MULTIPLY_ADDS(lanes)                                                                \
    static void multiply_adds_##lanes(void) {                                                      \
        typedef float __attribute__((vector_size((lanes) * sizeof(float)))) vec;                   \
        vec factor = half - (vec){0}, sums[CHAINS];                                                \
        for (int i = 0; i < CHAINS; i++)                                                           \
            sums[i] = factor * (float)i;                                                           \
        for (int step = 0; step < STEPS; step++) {                                                 \
            _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) {                            \
                sums[i] = sums[i] * factor + factor;                                               \
            }                                                                                      \
        }                                                                                          \
        for (int i = 0; i < CHAINS * (lanes); i++)                                                 \
            sink = sums[i / (lanes)][i % (lanes)];                                                 \
    }

DEFINE_MULTIPLY_ADDS(4)
#ifdef __x86_64__
__attribute__((target("avx2,fma"))) DEFINE_MULTIPLY_ADDS(8) __attribute__((target("avx512f")))
DEFINE_MULTIPLY_ADDS(16)
#endif

    static double peak_flops_a_second(size_t lanes) {
    void (*loop)(void) = multiply_adds_4;
#ifdef __x86_64__
    if (lanes > 4)
        loop = lanes == 8 ? multiply_adds_8 : multiply_adds_16;
#endif
    double least = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = now();
        loop();
        least = fmin(least, now() - start);
    }
    return 2.0 * (double)lanes * CHAINS * STEPS / least;
}

typedef struct {
    ctrf_model_t *model;
    ctrf_corpus_t *corpus, *all;
    ctrf_annotation annotation;
    ctrf_result_t *result;
    ctrf_doubles gradient;
    double annotation_seconds, seconds, nodes, flops, padded_flops;
} stopwatch;

/* Inference leaves the document's objective in the workspace, ready to be evaluated again. */
static ctrf_status_t time_document(stopwatch *watch, const char *text, size_t length,
                                   ctrf_error_t *error) {
    ctrf_corpus_clear(watch->corpus);
    CTRF_TRY(ctrf_corpus_add_text(watch->corpus, text, length, error));
    CTRF_TRY(ctrf_corpus_add_text(watch->all, text, length, error));
    CTRF_TRY(ctrf_infer(watch->model, watch->corpus, NULL, watch->result, error));
    const ctrf_posterior *posterior = &watch->result->desks.at[0].posterior;
    const ctrf_objective *objective = &posterior->objective;
    CTRF_TRY(CTRF_RESIZE(watch->gradient, posterior->x.size, error));

    CTRF_OWN_FLOAT_MODE(host);
    double start = now();
    for (int i = 0; i < EVALUATIONS; i++)
        posterior->topics->kernel->evaluate(objective, posterior->x.at, watch->gradient.at);
    watch->seconds += now() - start;

    size_t linked = objective->nodes - objective->roots;
    size_t flops = EVALUATIONS * (ROOT_FLOPS * objective->roots + LINKED_FLOPS * linked);
    watch->nodes += (double)(EVALUATIONS * objective->nodes);
    watch->flops += (double)(flops * objective->topics);
    watch->padded_flops += (double)(flops * objective->stride);
    return CTRF_OK;
}

static int by_value(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static ctrf_status_t time_annotation(stopwatch *watch, ctrf_error_t *error) {
    double seconds[ANNOTATION_PASSES];
    for (int pass = 0; pass < ANNOTATION_PASSES; pass++) {
        double start = now();
        for (size_t document = 0; document < ctrf_corpus_size(watch->all); document++)
            CTRF_TRY(ctrf_annotate(&watch->model->pipeline, watch->all, document,
                                   &watch->annotation, error));
        seconds[pass] = now() - start;
    }
    qsort(seconds, ANNOTATION_PASSES, sizeof *seconds, by_value);
    watch->annotation_seconds = seconds[ANNOTATION_PASSES / 2];
    return CTRF_OK;
}

static ctrf_status_t time_documents(stopwatch *watch, const char *model, const char *documents,
                                    ctrf_error_t *error) {
    CTRF_TRY(ctrf_model_load(model, &watch->model, error));
    CTRF_TRY(ctrf_corpus_create(&watch->corpus, error));
    CTRF_TRY(ctrf_corpus_create(&watch->all, error));
    CTRF_TRY(ctrf_result_create(&watch->result, error));
    FILE *file = fopen(documents, "r");
    if (!file)
        return CTRF_FAIL(error, CTRF_ERROR_IO, "cannot open %s", documents);
    char *line = NULL;
    size_t capacity = 0;
    ctrf_status_t status = CTRF_OK;
    for (ssize_t length; status == CTRF_OK && (length = getline(&line, &capacity, file)) > 0;)
        status = time_document(watch, line, (size_t)length, error);
    free(line);
    fclose(file);
    return status == CTRF_OK ? time_annotation(watch, error) : status;
}

int main(int argc, char **argv) {
    if (argc != 1 && argc != 3) {
        fputs("usage: time_internals [MODEL DOCUMENTS]\n", stderr);
        return 2;
    }
    stopwatch watch = {0};
    ctrf_error_t error;
    ctrf_status_t status = argc == 3 ? time_documents(&watch, argv[1], argv[2], &error) : CTRF_OK;
    ctrf_result_free(watch.result);
    ctrf_corpus_free(watch.corpus);
    ctrf_corpus_free(watch.all);
    ctrf_annotation_free(&watch.annotation);
    ctrf_model_free(watch.model);
    free(watch.gradient.at);
    if (status != CTRF_OK) {
        fprintf(stderr, "time_internals: %s\n", error.message);
        return 1;
    }

    const ctrf_kernel *kernel = ctrf_best_kernel();
    printf("{\"version\": \"%s\", \"compiler\": \"%s\", \"kernel\": \"%s\"", ctrf_version(),
           COMPILER, kernel->name);
    if (argc == 3)
        printf(", \"seconds\": %g, \"nodes\": %g, \"flops\": %g, \"padded_flops\": %g, "
               "\"annotation_seconds\": %g, \"peak_flops_a_second\": %g",
               watch.seconds, watch.nodes, watch.flops, watch.padded_flops,
               watch.annotation_seconds, peak_flops_a_second(kernel->lanes));
    puts("}");
    return 0;
}
