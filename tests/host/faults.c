#include "host/faults.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

system_watch watch;

static int faulty_kinds;
static bool deadly;
static atomic_long countdown;
static atomic_size_t calls_noted;

void fail_after(int kinds, long passing) {
    faulty_kinds = kinds;
    countdown = passing;
    calls_noted = 0;
}

void die_after(int kinds, long passing) {
    deadly = true;
    fail_after(kinds, passing);
}

bool fault_struck(void) {
    faulty_kinds = 0;
    watch.file_calls[calls_noted % sizeof watch.file_calls] = '\0';
    return countdown < 0;
}

static bool strikes(int kind) {
    if (!(faulty_kinds & kind) || countdown-- != 0)
        return false;
    if (deadly)
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

static bool strikes_file(int kind, char letter) {
    if (faulty_kinds & FILE_RENAME)
        watch.file_calls[calls_noted++ % sizeof watch.file_calls] = letter;
    return strikes(kind);
}

/* Declares the system's function, and opens the one that takes its place. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(int, posix_memalign, void **block, size_t alignment, size_t size) {
    watch.allocations++;
    watch.bytes += (long)size;
    int failure = strikes(ALLOCATION) ? ENOMEM : __real_posix_memalign(block, alignment, size);
    watch.blocks += !failure;
    watch.held_bytes += failure ? 0 : (long)malloc_usable_size(*block);
    return failure;
}

WRAP(void, free, void *block) {
    watch.blocks -= block != NULL;
    watch.held_bytes -= (long)malloc_usable_size(block);
    __real_free(block);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument) {
    if (strikes(THREAD_START))
        return EAGAIN;
    sigset_t inherited;
    pthread_sigmask(SIG_BLOCK, NULL, &inherited);
    watch.threads_open_to_signals += !sigismember(&inherited, SIGTERM);
    watch.threads_started++;
    return __real_pthread_create(thread, attributes, run, argument);
}

WRAP(int, pthread_join, pthread_t thread, void **value) {
    int failure = __real_pthread_join(thread, value);
    watch.threads_joined += !failure;
    return failure;
}

WRAP(ssize_t, pread, int file, void *bytes, size_t size, off_t offset) {
    return strikes(FILE_READ) ? -1 : __real_pread(file, bytes, size, offset);
}

WRAP(ssize_t, pwrite, int file, const void *bytes, size_t size, off_t offset) {
    static atomic_uint writes;
    if (watch.short_writes && writes++ % 2) {
        errno = EINTR;
        return -1;
    }
    if (strikes_file(FILE_WRITE, 'w'))
        return -1;
    return __real_pwrite(file, bytes, watch.short_writes && size > 1000 ? 1000 : size, offset);
}

WRAP(int, fsync, int file) {
    return strikes_file(FILE_SYNC, 's') ? -1 : __real_fsync(file);
}

/* As on Linux, a failed close still releases the file. */
WRAP(int, close, int file) {
    int status = __real_close(file);
    return strikes_file(FILE_CLOSE, 'c') ? -1 : status;
}

WRAP(int, rename, const char *from, const char *to) {
    return strikes_file(FILE_RENAME, 'r') ? -1 : __real_rename(from, to);
}

WRAP(int, clock_gettime, clockid_t clock, struct timespec *now) {
    static atomic_long ahead;
    int status = __real_clock_gettime(clock, now);
    if (clock == CLOCK_MONOTONIC)
        now->tv_sec += watch.hurried ? ++ahead : ahead;
    return status;
}
