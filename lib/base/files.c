#include "base/files.h"

#include "platform/replace.h"

#include <errno.h>
#include <sys/resource.h>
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

ctrf_status_t ctrf_replace_file(const char *path, const void *bytes, size_t size,
                                ctrf_error_t *error) {
    ctrf_replacement replacement;
    ctrf_replace_outcome outcome = ctrf_replacement_open(&replacement, path);
    if (outcome == CTRF_REPLACE_STREAM)
        return CTRF_FAIL(error, CTRF_ERROR_IO,
                         "cannot write '%.300s': not the name of a regular file", path);
    if (outcome == CTRF_REPLACE_FAILED)
        return CTRF_FAIL_IO(error, replacement.failed_action, path);
    if (!ctrf_write_at(replacement.file, bytes, size, 0)) {
        ctrf_replacement_abandon(&replacement);
        return CTRF_FAIL_IO(error, "write", path);
    }
    return ctrf_replacement_commit(&replacement) ? CTRF_OK : CTRF_FAIL_IO(error, "write", path);
}
