#include "host/host.h"

#include <dirent.h>
#include <ftw.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char home[] = "/tmp/ctrf-host-XXXXXX";
static bool finished;

static void on_gsl_error(const char *reason, const char *file, int line, int number) {
    (void)fprintf(stderr, "GSL's handler was called: %s:%d: %s (%d)\n", file, line, reason, number);
    _exit(1);
}

static void on_early_exit(void) {
    if (finished)
        return;
    (void)fputs("exit was called before the tests ended\n", stderr);
    _exit(1);
}

void enter_host(void) {
    if (!mkdtemp(home) || chdir(home) != 0 || atexit(on_early_exit) != 0)
        abort();
    gsl_set_error_handler(on_gsl_error);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int leave_host(int failures) {
    finished = true;
    nftw(home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failures || gsl_set_error_handler(NULL) != on_gsl_error;
}

int status_of_child(bool (*job)(void *), void *context) {
    pid_t child = fork();
    if (child == 0) {
        alarm(600);                     /* ends a hang */
        (void)signal(SIGSEGV, SIG_DFL); /* CMocka's handler would run the other tests here too */
        _exit(!job(context));
    }
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child, "cannot fork");
    return status;
}

size_t count_entries(const char *directory) {
    DIR *stream = opendir(directory);
    REQUIRE(stream, "cannot list %s", directory);
    size_t count = 0;
    while (readdir(stream))
        count++;
    closedir(stream);
    return count - 2;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file, "cannot write %s", path);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

char *repeated(const char *piece, size_t times, const char *ending) {
    char *text = zeroed(strlen(piece) * times + strlen(ending), 1), *end = text;
    for (size_t i = 0; i < times; i++)
        end = stpcpy(end, piece);
    stpcpy(end, ending);
    return text;
}

ctrf_model_t *quick_model(size_t documents, int form, const char *settings) {
    char all[300];
    (void)snprintf(all, sizeof all, "topics=3 max_rounds=3 %s", settings);
    ctrf_corpus_t *corpus = planted_corpus(0, documents, form);
    ctrf_model_t *model = fit_with(corpus, all);
    ctrf_corpus_free(corpus);
    return model;
}

double cpu_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}
