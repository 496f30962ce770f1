#include "platform/threads.h"

#include <signal.h>
#include <time.h>

/* Four times what a call may use. musl's default of 128 KiB is too little. */
static const size_t LEAST_STACK = 1 << 20;

bool ctrf_thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t stack;
    if (pthread_attr_getstacksize(&attributes, &stack) == 0 && stack < LEAST_STACK)
        pthread_attr_setstacksize(&attributes, LEAST_STACK);

    sigset_t all, host_signals;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host_signals);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &host_signals, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static struct timespec to_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)(1e9 * (seconds - (double)whole))};
}

#if defined(__APPLE__)

void ctrf_condition_init(pthread_cond_t *condition) {
    *condition = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
}

void ctrf_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds) {
    struct timespec wait = to_timespec(seconds);
    pthread_cond_timedwait_relative_np(condition, mutex, &wait);
}

#else

/* None of these calls allocates or fails in glibc or musl. */
void ctrf_condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void ctrf_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    struct timespec until = to_timespec((double)now.tv_sec + 1e-9 * (double)now.tv_nsec + seconds);
    pthread_cond_timedwait(condition, mutex, &until);
}

#endif
