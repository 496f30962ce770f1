/* The threads of one call, and its progress reports. No thread outlives the call, so a process may
 * fork at any time between calls. */
#ifndef CTRF_BASE_POOL_H
#define CTRF_BASE_POOL_H

#include "base/options.h"
#include "platform/float_mode.h"

#include <pthread.h>
#include <stdatomic.h>

/* `worker` is below the pool's size, and no two running tasks share one. Which worker gets a task
 * varies from run to run, so no result may depend on it. */
typedef ctrf_status_t (*ctrf_task_fn)(void *context, size_t task, size_t worker,
                                      ctrf_error_t *error);

typedef struct {
    size_t size; /* workers, of which the calling thread is number 0 */
    pthread_t *threads;
    pthread_mutex_t mutex; /* guards the job */
    pthread_cond_t changed;
    atomic_uint changes; /* lets a thread watch for a moment before it sleeps */
    atomic_bool cancelled;
    struct {
        ctrf_task_fn run;
        void *context;
        size_t tasks, next, running, joined;
        size_t failed_task;
        ctrf_error_t failure;
        bool stopping;
    } job;

    /* For the calling thread alone. */
    const fenv_t *host_mode;
    ctrf_progress_fn progress;
    void *user;
    const char *stage;
    double from, to; /* the share of the call that the current job covers */
    double reported_at;
} ctrf_pool;

/* Starts as many threads as `options` allow, but no more than `most`, nor than the system will
 * give. Call ctrf_pool_stop afterwards, also after a failure. */
ctrf_status_t ctrf_pool_start(ctrf_pool *pool, const ctrf_options_t *options, size_t most,
                              const fenv_t *host_mode, ctrf_error_t *error);
void ctrf_pool_stop(ctrf_pool *pool);

/* Runs tasks 0 to tasks - 1, reporting progress between them. The failure returned is that of the
 * lowest task that failed. */
ctrf_status_t ctrf_pool_run(ctrf_pool *pool, size_t tasks, ctrf_task_fn run, void *context,
                            ctrf_error_t *error);

/* Says what later reports will show. The fraction shown never falls. */
void ctrf_pool_stage(ctrf_pool *pool, const char *stage, double from, double to);

/* Reports progress if a report is due; CTRF_ERROR_CANCELLED if the caller has had enough. */
ctrf_status_t ctrf_pool_report(ctrf_pool *pool, ctrf_error_t *error);

/* The same from inside a long task, on any worker. */
ctrf_status_t ctrf_pool_check(ctrf_pool *pool, size_t worker, ctrf_error_t *error);

double ctrf_seconds(void);

/* Tasks that cover `count` items, `each` at a time. */
static inline size_t ctrf_task_count(size_t count, size_t each) {
    return (count + each - 1) / each;
}

static inline size_t ctrf_task_end(size_t task, size_t count, size_t each) {
    return CTRF_MIN(count, (task + 1) * each);
}

#endif
