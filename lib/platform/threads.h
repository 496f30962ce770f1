/* Starting threads, and waiting for a time. */
#ifndef CTRF_PLATFORM_THREADS_H
#define CTRF_PLATFORM_THREADS_H

#include <pthread.h>
#include <stdbool.h>

/* The thread has all signals blocked, so that the host's are never handled on it. */
bool ctrf_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* A condition whose timed waits do not follow changes of the time of day. */
void ctrf_condition_init(pthread_cond_t *condition);
void ctrf_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds);

#endif
