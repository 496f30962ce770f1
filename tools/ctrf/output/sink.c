#include "output/sink.h"

#include "base/terminal.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_write(const char *name, ctrf_error_t *error) {
    return FAIL(error, "cannot write %s: %s", name, strerror(errno));
}

static int stat_folder(const char *path, struct stat *status) {
    char *copy = allocated(strdup(path));
    int outcome = stat(dirname(copy), status);
    free(copy);
    return outcome;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool same_file(const char *a, const char *b) {
    struct stat first, second;
    bool exist = stat(a, &first) == 0 &&
                 (strcmp(b, "-") == 0 ? fstat(STDIN_FILENO, &second) : stat(b, &second)) == 0;
    if (exist ? !S_ISREG(first.st_mode)
              : strcmp(last_part(a), last_part(b)) != 0 || stat_folder(a, &first) ||
                    stat_folder(b, &second))
        return false;
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

int check_writable(const char *path, ctrf_error_t *error) {
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return FAIL(error, "cannot write %s: a model needs the name of a plain file", path);
    sink_t sink = {0};
    int outcome = sink_open(&sink, path, error);
    sink_close(&sink, -1, error);
    return outcome;
}

static int open_beside(sink_t *sink, mode_t mode, ctrf_error_t *error) {
    sink->target = realpath(sink->name, NULL);
    if (!sink->target)
        sink->target = allocated(strdup(sink->name));
    buffer_format(&sink->unfinished, "%s.XXXXXX", sink->target);
    int descriptor = mkstemp(sink->unfinished.bytes);
    if (descriptor < 0)
        return cannot_write(sink->name, error);
    interrupt_removes(sink->unfinished.bytes);
    fchmod(descriptor, mode);
    sink->file = allocated(fdopen(descriptor, "w"));
    return 0;
}

int sink_open(sink_t *sink, const char *path, ctrf_error_t *error) {
    if (!path || strcmp(path, "-") == 0) {
        *sink = (sink_t){.file = stdout, .name = "standard output"};
        if (isatty(STDOUT_FILENO))
            progress_disable();
        return 0;
    }
    sink->name = path;
    struct stat status;
    if (stat(path, &status)) {
        mode_t mask = umask(0);
        umask(mask);
        return path[0] ? open_beside(sink, 0666 & ~mask, error)
                       : FAIL(error, "the output's name is empty");
    }
    if (access(path, W_OK))
        return cannot_write(path, error);
    if (S_ISREG(status.st_mode))
        return open_beside(sink, status.st_mode & 0777, error);
    sink->file = fopen(path, "w"); /* a pipe or a device */
    return sink->file ? 0 : cannot_write(path, error);
}

int sink_write(sink_t *sink, const buffer_t *text, ctrf_error_t *error) {
    if (text->length > 0 &&
        (fwrite(text->bytes, text->length, 1, sink->file) != 1 || fflush(sink->file)))
        return cannot_write(sink->name, error);
    return 0;
}

int sink_close(sink_t *sink, int status, ctrf_error_t *error) {
    if (sink->file) {
        bool failed = fflush(sink->file) || ferror(sink->file);
        failed |= sink->file != stdout && fclose(sink->file);
        if (!status && (failed || (sink->target && rename(sink->unfinished.bytes, sink->target))))
            status = cannot_write(sink->name, error);
        if (status && sink->target)
            unlink(sink->unfinished.bytes);
    }
    interrupt_removes(NULL);
    free(sink->target);
    free(sink->unfinished.bytes);
    return status;
}

int write_whole(const char *path, const buffer_t *text, ctrf_error_t *error) {
    sink_t sink = {0};
    bool failed = sink_open(&sink, path, error) || sink_write(&sink, text, error);
    return sink_close(&sink, failed ? -1 : 0, error);
}
