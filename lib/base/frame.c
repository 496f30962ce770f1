#include "base/frame.h"

#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { VERSION_AT = 8, SIZE_AT = 16, HEADER_BYTES = 24, CHECKSUM_BYTES = 8 };

static uint64_t number_at(const void *bytes, size_t offset) {
    uint64_t number;
    memcpy(&number, (const char *)bytes + offset, sizeof number);
    return number;
}

size_t ctrf_frame_size(const ctrf_file_kind *kind, const void *object) {
    ctrf_archive archive = {.position = HEADER_BYTES};
    kind->transfer(&archive, (void *)object);
    return archive.position + CHECKSUM_BYTES;
}

ctrf_status_t ctrf_frame_write(const ctrf_file_kind *kind, const void *object, void *bytes,
                               size_t capacity, ctrf_error_t *error) {
    uint64_t size = ctrf_frame_size(kind, object);
    if (capacity < size)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the %s needs %zu bytes, not %zu", kind->noun,
                         (size_t)size, capacity);
    ctrf_archive archive = {.to = bytes};
    ctrf_archive_put(&archive, kind->magic, sizeof kind->magic);
    ctrf_archive_put(&archive, &kind->version, sizeof kind->version);
    ctrf_archive_put(&archive, &size, sizeof size);
    kind->transfer(&archive, (void *)object);
    uint64_t checksum = XXH3_64bits(bytes, archive.position);
    ctrf_archive_put(&archive, &checksum, sizeof checksum);
    return CTRF_OK;
}

ctrf_status_t ctrf_frame_save(const ctrf_file_kind *kind, const void *object, const char *path,
                              ctrf_error_t *error) {
    size_t size = ctrf_frame_size(kind, object);
    char *bytes;
    CTRF_TRY(CTRF_NEW(bytes, size, error));
    ctrf_status_t status = ctrf_frame_write(kind, object, bytes, size, error);
    if (status == CTRF_OK)
        status = ctrf_replace_file(path, bytes, size, error);
    free(bytes);
    return status;
}

/* `bytes` holds at least the header if `size` is large enough for one. */
static ctrf_status_t check_header(const ctrf_file_kind *kind, const void *bytes, size_t size,
                                  ctrf_error_t *error) {
    char header[HEADER_BYTES] = {0};
    ctrf_copy(header, bytes, CTRF_MIN(size, sizeof header));
    if (memcmp(header, kind->magic, sizeof kind->magic) != 0)
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT, "this is not a ctrf %s", kind->noun);
    if (number_at(header, SIZE_AT) != size || size < HEADER_BYTES + CHECKSUM_BYTES)
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT,
                         "the %s is cut short or damaged: it has %zu bytes and states %llu",
                         kind->noun, size, (unsigned long long)number_at(header, SIZE_AT));
    return CTRF_OK;
}

ctrf_status_t ctrf_frame_open(const ctrf_file_kind *kind, const void *bytes, size_t size,
                              ctrf_archive *archive, uint64_t *version, ctrf_error_t *error) {
    CTRF_TRY(check_header(kind, bytes, size, error));
    size -= CHECKSUM_BYTES;
    *version = number_at(bytes, VERSION_AT);
    if (number_at(bytes, size) != XXH3_64bits(bytes, size) || *version == 0)
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT, "the %s is damaged: its checksum is wrong",
                         kind->noun);
    if (*version > kind->version)
        return CTRF_FAIL(error, CTRF_ERROR_VERSION,
                         "the %s has format %llu, and ctrf %s reads up to format %d: upgrade ctrf",
                         kind->noun, (unsigned long long)*version, CTRF_VERSION,
                         (int)kind->version);
    *archive = (ctrf_archive){
        .from = bytes, .position = HEADER_BYTES, .size = size, .noun = kind->noun, .error = error};
    return CTRF_OK;
}

/* Looks at the header first, so that a huge file of another kind is refused at once. */
static ctrf_status_t read_file(const ctrf_file_kind *kind, int file, const char *path,
                               ctrf_bytes *bytes, ctrf_error_t *error) {
    struct stat about;
    char header[HEADER_BYTES];
    if (fstat(file, &about) != 0)
        return CTRF_FAIL_IO(error, "read", path);
    if (!S_ISREG(about.st_mode))
        return CTRF_FAIL(error, CTRF_ERROR_IO, "cannot read '%.300s': not a regular file", path);
    size_t size = (size_t)about.st_size;
    if (!ctrf_read_at(file, header, CTRF_MIN(size, sizeof header), 0))
        return CTRF_FAIL_IO(error, "read", path);
    CTRF_TRY(check_header(kind, header, size, error));
    CTRF_TRY(CTRF_RESIZE(*bytes, size, error));
    return ctrf_read_at(file, bytes->at, size, 0) ? CTRF_OK : CTRF_FAIL_IO(error, "read", path);
}

ctrf_status_t ctrf_frame_load(const ctrf_file_kind *kind, const char *path, ctrf_load_fn load,
                              void *object, ctrf_error_t *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not block */
    if (file < 0)
        return CTRF_FAIL_IO(error, "open", path);
    ctrf_bytes bytes = {0};
    ctrf_error_t cause;
    ctrf_status_t status = read_file(kind, file, path, &bytes, &cause);
    close(file);
    if (status == CTRF_OK)
        status = load(bytes.at, bytes.size, object, &cause);
    free(bytes.at);
    if (status == CTRF_ERROR_IO)
        return CTRF_FAIL(error, status, "%s", cause.message);
    return status == CTRF_OK ? CTRF_OK
                             : CTRF_FAIL(error, status, "%.300s: %s", path, cause.message);
}
