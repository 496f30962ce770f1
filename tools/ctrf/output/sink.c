#include "output/sink.h"

#include "base/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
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
    if (!outcome && !sink.replaces)
        outcome = FAIL(error, "cannot write %s: a model needs the name of a plain file", path);
    sink_close(&sink, -1, error);
    return outcome;
}

/* A name such as /dev/stdout must not be opened afresh, or what the shell appends to is lost. */
static int open_stream(const sink_t *sink) {
    int own = sink->replacement.descriptor;
    return own >= 0 ? dup(own) : open(sink->name, O_WRONLY | O_APPEND);
}

int sink_open(sink_t *sink, const char *path, ctrf_error_t *error) {
    if (!path || strcmp(path, "-") == 0) {
        sink->name = "standard output";
        sink->descriptor = dup(STDOUT_FILENO);
    } else if (!path[0]) {
        return FAIL(error, "the output's name is empty");
    } else {
        sink->name = path;
        if (access(path, W_OK) && errno != ENOENT)
            return cannot_write(path, error);
        ctrf_replace_outcome outcome = ctrf_replacement_open(&sink->replacement, path);
        if (outcome == CTRF_REPLACE_FAILED)
            return FAIL(error, "cannot %s %s: %s", sink->replacement.failed_action, path,
                        strerror(errno));
        sink->replaces = outcome == CTRF_REPLACE_OPEN;
        sink->descriptor = sink->replaces ? sink->replacement.file : open_stream(sink);
    }
    if (sink->descriptor < 0)
        return cannot_write(sink->name, error);
    sink->file = allocated(fdopen(sink->replaces ? dup(sink->descriptor) : sink->descriptor, "w"));
    if (sink->replaces)
        interrupt_removes(sink->replacement.temporary);
    if (isatty(sink->descriptor))
        progress_disable();
    return 0;
}

static bool write_all(int descriptor, slice_t text) {
    while (text.length > 0) {
        ssize_t written = write(descriptor, text.bytes, text.length);
        if (written >= 0)
            skip_bytes(&text, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

int sink_write(sink_t *sink, const buffer_t *text, ctrf_error_t *error) {
    slice_t all = {text->bytes, text->length};
    buffer_t escaped = {0};
    if (harmless_length(all) < all.length) {
        add_escaped(&escaped, all);
        all = (slice_t){escaped.bytes, escaped.length};
    }
    int status = write_all(sink->descriptor, all) ? 0 : cannot_write(sink->name, error);
    free(escaped.bytes);
    return status;
}

int sink_close(sink_t *sink, int status, ctrf_error_t *error) {
    if (!sink->file)
        return status;
    bool failed = ferror(sink->file);
    if ((fclose(sink->file) || failed) && !status)
        status = cannot_write(sink->name, error);
    if (sink->replaces && status)
        ctrf_replacement_abandon(&sink->replacement);
    else if (sink->replaces && !ctrf_replacement_commit(&sink->replacement))
        status = cannot_write(sink->name, error);
    interrupt_removes(NULL);
    return status;
}

int write_whole(const char *path, const buffer_t *text, ctrf_error_t *error) {
    sink_t sink = {0};
    bool failed = sink_open(&sink, path, error) || sink_write(&sink, text, error);
    return sink_close(&sink, failed ? -1 : 0, error);
}
