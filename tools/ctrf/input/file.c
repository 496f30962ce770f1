/* Not zlib's gzread, which waits for a full buffer and drops whatever follows the gzip data. */
#include "input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK = 1 << 17, GZIP_WINDOW = 16 + MAX_WBITS /* asks zlib for the gzip wrapper */ };

static const Bytef GZIP_MAGIC[] = {0x1F, 0x8B};

typedef enum { UNSEEN, PLAIN, IN_GZIP, AFTER_GZIP } state_t;

struct file {
    int descriptor;
    off_t start; /* standard input may have been read from already */
    size_t size, position;
    state_t state;
    z_stream stream; /* its input is the part of `raw` that is still to be used */
    Bytef raw[CHUNK];
};

static int copy_all(int from, int to) {
    char chunk[1 << 16];
    ssize_t count;
    while ((count = read(from, chunk, sizeof chunk)) > 0) {
        for (ssize_t done = 0, written; done < count; done += written) {
            written = write(to, chunk + done, (size_t)(count - done));
            if (written < 0)
                return -1;
        }
    }
    return count < 0 || lseek(to, 0, SEEK_SET) < 0 ? -1 : 0;
}

/* Returns a nameless file with all that `pipe` gives, and closes `pipe`. */
static int spool(int pipe, const char *directory, ctrf_error_t *error) {
    buffer_t path = {0};
    buffer_format(&path, "%s/ctrf-XXXXXX", directory);
    int copy = mkstemp(path.bytes);
    if (copy < 0 || unlink(path.bytes) || copy_all(pipe, copy)) {
        describe(error, "cannot copy the input to a temporary file in %s: %s", directory,
                 strerror(errno));
        if (copy >= 0)
            close(copy);
        copy = -1;
    }
    free(path.bytes);
    close(pipe);
    return copy;
}

int file_open(const char *path, const char *name, const char *spool_directory, file_t **file,
              ctrf_error_t *error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status))
        return FAIL(error, "cannot open %s: %s", name, strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        close(descriptor);
        return FAIL(error, "%s is a folder, not a file", path);
    }
    if (spool_directory && !S_ISREG(status.st_mode))
        descriptor = spool(descriptor, spool_directory, error);
    if (descriptor < 0)
        return -1;
    file_t *opened = *file = allocated(calloc(1, sizeof *opened));
    opened->descriptor = descriptor;
    opened->start = lseek(descriptor, 0, SEEK_CUR);
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        opened->size = (size_t)status.st_size;
    if (inflateInit2(&opened->stream, GZIP_WINDOW) != Z_OK)
        allocated(NULL);
    return 0;
}

void file_close(file_t *file) {
    if (!file)
        return;
    inflateEnd(&file->stream);
    close(file->descriptor);
    free(file);
}

/* Gives 0 at the end, and after a failure. */
static size_t read_some(file_t *file, void *into, size_t room, const char **problem) {
    ssize_t count;
    /* Some languages hand their child a pipe that does not block. */
    while ((count = read(file->descriptor, into, room)) < 0 && (errno == EAGAIN || errno == EINTR))
        poll(&(struct pollfd){.fd = file->descriptor, .events = POLLIN}, 1, -1);
    if (count < 0) {
        *problem = strerror(errno);
        return 0;
    }
    file->position += (size_t)count;
    return (size_t)count;
}

static bool has_raw(file_t *file, const char **problem) {
    z_stream *stream = &file->stream;
    if (stream->avail_in == 0) {
        stream->next_in = file->raw;
        stream->avail_in = (uInt)read_some(file, file->raw, CHUNK, problem);
    }
    return stream->avail_in > 0;
}

static bool read_first(file_t *file, buffer_t *into, const char **problem) {
    z_stream *stream = &file->stream;
    if (!has_raw(file, problem))
        return false;
    if (stream->avail_in == 1 && file->raw[0] == GZIP_MAGIC[0])
        stream->avail_in += (uInt)read_some(file, file->raw + 1, CHUNK - 1, problem);
    bool packed = stream->avail_in > 1 && !memcmp(file->raw, GZIP_MAGIC, sizeof GZIP_MAGIC);
    file->state = packed ? AFTER_GZIP : PLAIN;
    if (!packed) {
        buffer_add(into, (const char *)file->raw, stream->avail_in);
        stream->avail_in = 0;
    }
    return true;
}

/* Another gzip stream may follow one, and so may padding. */
static bool open_next_stream(file_t *file, const char **problem) {
    z_stream *stream = &file->stream;
    if (!has_raw(file, problem))
        return false;
    for (; stream->avail_in > 0 && *stream->next_in <= ' '; stream->avail_in--) {
        if (*stream->next_in == GZIP_MAGIC[0]) {
            inflateReset(stream);
            file->state = IN_GZIP;
            return true;
        }
        stream->next_in++;
    }
    if (stream->avail_in > 0)
        *problem = "data that is not gzipped follows the end of the gzip stream; were rows "
                   "appended to the packed file? Append them through gzip, or give them apart";
    return stream->avail_in == 0;
}

static bool unpack(file_t *file, buffer_t *into, const char **problem) {
    z_stream *stream = &file->stream;
    bool output_waits = stream->total_out > 0 && stream->avail_out == 0;
    int outcome = Z_DATA_ERROR;
    if (output_waits || has_raw(file, problem)) {
        stream->next_out = (Bytef *)buffer_room(into, CHUNK);
        stream->avail_out = CHUNK;
        outcome = inflate(stream, Z_SYNC_FLUSH);
        into->length += CHUNK - stream->avail_out;
    }
    if (outcome == Z_STREAM_END)
        file->state = AFTER_GZIP;
    else if (outcome != Z_OK && outcome != Z_BUF_ERROR && !*problem)
        *problem = "the gzip data is damaged or cut short";
    return !*problem;
}

bool file_read(file_t *file, buffer_t *into, const char **problem) {
    *problem = NULL;
    if (file->state == UNSEEN)
        return read_first(file, into, problem);
    if (file->state == AFTER_GZIP)
        return open_next_stream(file, problem);
    if (file->state == IN_GZIP)
        return unpack(file, into, problem);
    size_t count = read_some(file, buffer_room(into, CHUNK), CHUNK, problem);
    into->length += count;
    return count > 0;
}

bool file_ready(const file_t *file, int milliseconds) {
    return file->size > 0 || file->stream.avail_in > 0 ||
           poll(&(struct pollfd){.fd = file->descriptor, .events = POLLIN}, 1, milliseconds) != 0;
}

bool file_rewind(file_t *file) {
    file->state = UNSEEN;
    file->position = file->stream.avail_in = 0;
    return lseek(file->descriptor, file->start, SEEK_SET) >= 0;
}

size_t file_size(const file_t *file) {
    return file->size;
}

size_t file_position(const file_t *file) {
    return file->position;
}
