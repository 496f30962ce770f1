/* The inner loop of a server: threads answer requests while the model is replaced under them, 1,000
 * times, by each of the files in turn. It prints its resident memory as it goes.
 *
 *     server today.ctrf yesterday.ctrf
 *
 * A model never changes, so scoring takes no lock. The only lock guards the count of its users, and
 * whoever is the last to let go frees it.
 */
#include "check.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { WORKERS = 4, SWAPS = 1000, SWAPS_PER_LINE = 100 };

typedef struct {
    ctrf_model_t *model;
    int users;
} shared_model_t;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static shared_model_t *current;
static atomic_long answered;
static atomic_bool closing;

static shared_model_t *acquire(void) {
    pthread_mutex_lock(&lock);
    shared_model_t *shared = current;
    shared->users++;
    pthread_mutex_unlock(&lock);
    return shared;
}

static void release(shared_model_t *shared) {
    pthread_mutex_lock(&lock);
    int users = --shared->users;
    pthread_mutex_unlock(&lock);
    if (users == 0) {
        ctrf_model_free(shared->model);
        free(shared);
    }
}

/* Requests under way finish on the old model. Being current counts as one use. */
static void publish(const char *path) {
    ctrf_error_t error;
    shared_model_t *fresh = malloc(sizeof *fresh);
    if (!fresh)
        fail("out of memory");
    fresh->users = 1;
    check(ctrf_model_load(path, &fresh->model, &error), &error);
    pthread_mutex_lock(&lock);
    shared_model_t *old = current;
    current = fresh;
    pthread_mutex_unlock(&lock);
    if (old)
        release(old);
}

/* Each worker keeps one corpus and one result, so that a request allocates nothing. */
static void *serve(void *options) {
    static const char *const requests[] = {"Friendly staff and a spotless room.",
                                           "The bed was lumpy. Rude staff ignored our complaint.",
                                           "Breakfast was fine, but traffic kept us awake."};
    ctrf_error_t error;
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
    check(ctrf_corpus_create(&corpus, &error), &error);
    check(ctrf_result_create(&result, &error), &error);
    for (size_t i = 0; !closing; i++) {
        const char *text = requests[i % (sizeof requests / sizeof *requests)];
        ctrf_corpus_clear(corpus);
        check(ctrf_corpus_add_text(corpus, text, strlen(text), &error), &error);
        shared_model_t *shared = acquire();
        check(ctrf_infer(shared->model, corpus, options, result, &error), &error);
        /* The reply would be written here, from ctrf_result_predictions and ctrf_result_topics. */
        if (ctrf_result_statuses(result)[0] != CTRF_OK)
            fail(ctrf_result_message(result, 0));
        release(shared);
        answered++;
        sched_yield(); /* in place of waiting for the next request */
    }
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    return NULL;
}

static long resident_kilobytes(void) {
    long pages;
    FILE *status = fopen("/proc/self/statm", "r");
    if (!status || fscanf(status, "%*d %ld", &pages) != 1)
        fail("cannot read /proc/self/statm");
    fclose(status);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

int main(int argc, char **argv) {
    if (argc < 2)
        fail("usage: server MODEL...");
    ctrf_error_t error;
    ctrf_options_t *options;
    check(ctrf_options_create(&options, &error), &error);
    check(ctrf_options_set(options, "threads", "1", &error), &error);

    publish(argv[1]);
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        if (pthread_create(&workers[i], NULL, serve, options))
            fail("cannot start a thread");

    for (int swap = 1; swap <= SWAPS; swap++) {
        publish(argv[1 + swap % (argc - 1)]);
        for (long enough = answered + 2 * WORKERS; answered < enough;)
            sched_yield();
        if (swap % SWAPS_PER_LINE == 0)
            printf("%d swaps, %ld requests, %ld kB\n", swap, answered, resident_kilobytes());
    }

    closing = 1;
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    release(current);
    ctrf_options_free(options);
    return 0;
}
