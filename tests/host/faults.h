/* Stands between the library and the system, through the linker's --wrap. */
#ifndef CTRF_TESTS_HOST_FAULTS_H
#define CTRF_TESTS_HOST_FAULTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Kinds of call, to be joined by |. */
enum {
    ALLOCATION = 1,
    THREAD_START = 2,
    FILE_READ = 4,
    FILE_WRITE = 8,
    FILE_SYNC = 16,
    FILE_CLOSE = 32,
    FILE_RENAME = 64
};

/* Lets `passing` calls of these kinds through. The next one fails, or kills the process. */
void fail_after(int kinds, long passing);
void die_after(int kinds, long passing);

/* Ends that, and says whether the call came. */
bool fault_struck(void);

typedef struct {
    atomic_long allocations, bytes; /* so far */
    atomic_long blocks;             /* not yet freed; a test's own calls of free lower it too */
    atomic_long held_bytes;         /* in those blocks */
    atomic_long threads_started, threads_joined;
    atomic_long threads_open_to_signals;
    char file_calls[256]; /* while a fault is set: w, s, c and r for write, sync, close, rename */

    bool hurried; /* each look at the clock finds it a second later, so reports are always due */
    bool short_writes; /* every second write is interrupted, and the rest move 1,000 bytes */
} system_watch;

extern system_watch watch;

#endif
