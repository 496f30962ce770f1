#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static bool transfer(int file, char *into, const char *from, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        off_t place = (off_t)(offset + done);
        ssize_t moved = into ? pread(file, into + done, size - done, place)
                             : pwrite(file, from + done, size - done, place);
        if (moved > 0)
            done += (size_t)moved;
        else if (moved == 0)
            errno = EIO;
        if (moved <= 0 && errno != EINTR)
            return false;
    }
    return true;
}

bool ctrf_read_at(int file, void *bytes, size_t size, uint64_t offset) {
    return transfer(file, bytes, NULL, size, offset);
}

bool ctrf_write_at(int file, const void *bytes, size_t size, uint64_t offset) {
    /* Writing past this limit raises SIGXFSZ, which would kill the host. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    return transfer(file, NULL, bytes, size, offset);
}

/* Not mkstemp: its mode would hide the model from other users, whatever the umask says. */
static int create_beside(const char *target, char temporary[PATH_MAX]) {
    static atomic_uint serial;
    int file;
    do {
        errno = ENAMETOOLONG;
        if (snprintf(temporary, PATH_MAX, "%s.%d-%u.tmp", target, getpid(), serial++) >= PATH_MAX)
            return -1;
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    return file;
}

/* Makes a rename durable. Some file systems cannot, and the file is in place by now either way. */
static void sync_directory_of(char *path) {
    int directory = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        fsync(directory);
        close(directory);
    }
}

ctrf_status_t ctrf_replace_file(const char *path, const void *bytes, size_t size,
                                ctrf_error_t *error) {
    char resolved[PATH_MAX], temporary[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path; /* a link stays a link */
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return CTRF_FAIL(error, CTRF_ERROR_IO, "cannot write '%.300s': not a regular file", path);

    int file = create_beside(target, temporary);
    if (file < 0)
        return CTRF_FAIL_IO(error, "write", path);
    bool written = (!exists || fchmod(file, old.st_mode & 0777) == 0) &&
                   ctrf_write_at(file, bytes, size, 0) && fsync(file) == 0;
    ctrf_status_t status = written ? CTRF_OK : CTRF_FAIL_IO(error, "write", path);
    bool closed = close(file) == 0;
    if (status == CTRF_OK && (!closed || rename(temporary, target) != 0))
        status = CTRF_FAIL_IO(error, "write", path);
    if (status == CTRF_OK)
        sync_directory_of(temporary);
    else
        unlink(temporary);
    return status;
}
