#include "base/pool.h"

#include "platform/cores.h"
#include "platform/threads.h"

#include <sched.h>
#include <time.h>

static const double REPORT_INTERVAL = 0.05;
/* Jobs follow one another within microseconds, and waking a sleeping thread takes longer. */
static const double WATCH_TIME = 300e-6;

double ctrf_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The next three are called with the mutex held. */

static void announce(ctrf_pool *pool) {
    pool->changes++;
    pthread_cond_broadcast(&pool->changed);
}

/* The calling thread comes back in time for its next report. */
static void await_change(ctrf_pool *pool, size_t worker) {
    unsigned seen = pool->changes;
    pthread_mutex_unlock(&pool->mutex);
    double deadline = ctrf_seconds() + WATCH_TIME;
    while (pool->changes == seen && ctrf_seconds() < deadline)
        sched_yield();
    pthread_mutex_lock(&pool->mutex);
    if (pool->changes != seen)
        return;
    if (worker)
        pthread_cond_wait(&pool->changed, &pool->mutex);
    else
        ctrf_condition_wait_for(&pool->changed, &pool->mutex, REPORT_INTERVAL);
}

static void run_next_task(ctrf_pool *pool, size_t worker) {
    size_t task = pool->job.next++;
    size_t tasks = pool->job.tasks;
    pool->job.running++;
    pthread_mutex_unlock(&pool->mutex);

    ctrf_error_t error;
    ctrf_status_t status = pool->job.run(pool->job.context, task, worker, &error);
    if (status == CTRF_OK && worker == 0) {
        pool->from += (pool->to - pool->from) / (double)(tasks - task);
        status = ctrf_pool_report(pool, &error);
    }

    pthread_mutex_lock(&pool->mutex);
    if (status != CTRF_OK && task < pool->job.failed_task) {
        pool->job.failed_task = task;
        pool->job.failure = error;
        pool->job.next = tasks;
    }
    if (--pool->job.running == 0 && pool->job.next == tasks && worker != 0)
        announce(pool);
}

static void *work(void *argument) {
    ctrf_pool *pool = argument;
    ctrf_float_mode_enter();
    pthread_mutex_lock(&pool->mutex);
    size_t worker = ++pool->job.joined;
    while (!pool->job.stopping) {
        if (pool->job.next < pool->job.tasks)
            run_next_task(pool, worker);
        else
            await_change(pool, worker);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

size_t ctrf_options_thread_count(const ctrf_options_t *options) {
    size_t threads = ctrf_options_or_default(options)->settings.threads;
    return threads ? threads : ctrf_allowed_cores();
}

ctrf_status_t ctrf_pool_start(ctrf_pool *pool, const ctrf_options_t *options, size_t most,
                              const fenv_t *host_mode, ctrf_error_t *error) {
    *pool = (ctrf_pool){.size = 1,
                        .mutex = PTHREAD_MUTEX_INITIALIZER,
                        .host_mode = host_mode,
                        .progress = options->progress,
                        .user = options->progress_user,
                        .stage = "starting"};
    ctrf_condition_init(&pool->changed);
    if (most <= 1)
        return CTRF_OK;
    size_t wanted = ctrf_options_thread_count(options);
    wanted = CTRF_MIN(wanted, most);
    if (wanted == 1)
        return CTRF_OK;
    CTRF_TRY(CTRF_NEW(pool->threads, wanted, error));

    while (pool->size < wanted && ctrf_thread_start(&pool->threads[pool->size], work, pool))
        pool->size++;
    return CTRF_OK;
}

void ctrf_pool_stop(ctrf_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pool->job.stopping = true;
    announce(pool);
    pthread_mutex_unlock(&pool->mutex);
    for (size_t i = 1; i < pool->size; i++)
        pthread_join(pool->threads[i], NULL);
    free(pool->threads);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
}

ctrf_status_t ctrf_pool_run(ctrf_pool *pool, size_t tasks, ctrf_task_fn run, void *context,
                            ctrf_error_t *error) {
    pthread_mutex_lock(&pool->mutex);
    pool->job.run = run;
    pool->job.context = context;
    pool->job.tasks = tasks;
    pool->job.next = 0;
    pool->job.failed_task = SIZE_MAX;
    if (tasks > 1)
        announce(pool);
    while (pool->job.next < tasks)
        run_next_task(pool, 0);
    while (pool->job.running) {
        await_change(pool, 0);
        pthread_mutex_unlock(&pool->mutex);
        ctrf_pool_report(pool, NULL);
        pthread_mutex_lock(&pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);

    if (pool->job.failed_task == SIZE_MAX)
        return ctrf_pool_report(pool, error);
    if (error)
        *error = pool->job.failure;
    return pool->job.failure.status;
}

void ctrf_pool_stage(ctrf_pool *pool, const char *stage, double from, double to) {
    pool->stage = stage;
    pool->from = CTRF_MAX(pool->from, from);
    pool->to = CTRF_MAX(pool->from, to);
}

ctrf_status_t ctrf_pool_check(ctrf_pool *pool, size_t worker, ctrf_error_t *error) {
    if (!worker && pool->progress && !pool->cancelled &&
        ctrf_seconds() >= pool->reported_at + REPORT_INTERVAL) {
        ctrf_float_mode_leave(pool->host_mode);
        pool->cancelled = pool->progress(pool->user, pool->stage, pool->from) != 0;
        ctrf_float_mode_enter();
        pool->reported_at = ctrf_seconds();
    }
    return pool->cancelled
               ? CTRF_FAIL(error, CTRF_ERROR_CANCELLED, "cancelled while %s", pool->stage)
               : CTRF_OK;
}

ctrf_status_t ctrf_pool_report(ctrf_pool *pool, ctrf_error_t *error) {
    return ctrf_pool_check(pool, 0, error);
}
