#include "base/terminal.h"

#include "base/buffer.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    GRACE_SECONDS = 5 /* for a fit to stop in good order; one that is not stuck takes under one */
};
static const double REDRAW_SECONDS = 0.1;
static const char ERASE_LINE[] = "\r\033[K";

static atomic_int received;
static atomic_bool deferring, drawn;
static _Atomic(const char *) unfinished;
static bool disabled;

static void draw(const char *stage, double fraction) {
    static double last;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now - last < REDRAW_SECONDS)
        return;
    last = now;
    drawn = true;
    if (fraction < 0) {
        fprintf(stderr, "%s%.40s", ERASE_LINE, stage);
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < fraction * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "%s[%s] %3.0f%% %.40s", ERASE_LINE, bar, 100 * fraction, stage);
}

int32_t progress_show(void *unused, const char *stage, double fraction) {
    (void)unused;
    if (!disabled && isatty(STDERR_FILENO))
        draw(stage, fraction);
    return interrupted();
}

void progress_clear(void) {
    if (atomic_exchange(&drawn, false) &&
        write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1) < 0)
        disabled = true;
}

void progress_disable(void) {
    disabled = true;
}

static void end_by(int number) {
    const char *path = unfinished;
    if (path)
        unlink(path);
    progress_clear();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number) {
    if (!deferring || atomic_exchange(&received, number))
        end_by(number);
    alarm(GRACE_SECONDS);
}

static void on_alarm(int number) {
    end_by(received ? received : number);
}

static void remove_unfinished(void) {
    if (unfinished)
        unlink(unfinished);
}

void interrupt_install(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction old, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        /* A signal that the caller ignores, as nohup does, stays ignored. */
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    atexit(remove_unfinished);
}

void interrupt_removes(const char *unfinished_path) {
    unfinished = unfinished_path;
}

void interrupt_defer(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    deferring = true;
}

bool interrupted(void) {
    return received != 0;
}

void interrupt_resume(void) {
    if (received)
        end_by(received);
}
