#include "input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>
#include <zlib.h>

enum { CHUNK = 1 << 17, MOST_GROWTH = 12 /* bytes of UTF-8 from one byte of any encoding */ };

typedef struct {
    size_t offset, line;
} place_t;

struct source {
    const char *name, *encoding;
    gzFile file;
    off_t size; /* 0 for a pipe */
    iconv_t decoder;
    buffer_t undecoded, text;
    size_t discarded; /* the offset at which `text` starts */
    place_t next, mark;
    bool marked, released, ended;
    char line_break;   /* 0 until the first has been seen */
    char problem[200]; /* why the text ends early; reported when the lines before it are used up */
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

static int open_file(source_t *source, const char *path, const char *spool_directory,
                     ctrf_error_t *error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status))
        return FAIL(error, "cannot open %s: %s", source->name, strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        close(descriptor);
        return FAIL(error, "%s is a folder, not a file", path);
    }
    if (spool_directory && !S_ISREG(status.st_mode))
        descriptor = spool(descriptor, spool_directory, error);
    if (descriptor < 0)
        return -1;
    source->size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    source->file = allocated(gzdopen(descriptor, "rb"));
    gzbuffer(source->file, CHUNK / 2);
    return 0;
}

int source_open(const char *path, const char *encoding, const char *spool_directory,
                source_t **source, ctrf_error_t *error) {
    source_t *opened = *source = allocated(calloc(1, sizeof *opened));
    opened->name = strcmp(path, "-") == 0 ? "standard input" : path;
    buffer_clear(&opened->text);
    if (encoding) {
        opened->decoder = iconv_open("UTF-8", encoding);
        if ((intptr_t)opened->decoder == -1)
            return FAIL(error, "--encoding: '%s' is unknown; `iconv -l` lists the names", encoding);
        opened->encoding = encoding;
    }
    return open_file(opened, path, spool_directory, error);
}

void source_close(source_t *source) {
    if (!source)
        return;
    if (source->file)
        gzclose(source->file);
    if (source->encoding)
        iconv_close(source->decoder);
    free(source->undecoded.bytes);
    free(source->text.bytes);
    free(source);
}

static void read_chunk(source_t *source, buffer_t *into) {
    int count = gzread(source->file, buffer_room(into, CHUNK), CHUNK);
    if (count > 0) {
        into->length += (size_t)count;
        return;
    }
    source->ended = true;
    int code;
    gzerror(source->file, &code);
    if (code != Z_OK)
        snprintf(source->problem, sizeof source->problem, "%s",
                 code == Z_ERRNO ? strerror(errno) : "the gzip data is damaged or cut short");
}

static void decode_chunk(source_t *source) {
    buffer_t *raw = &source->undecoded;
    read_chunk(source, raw);
    char *from = raw->bytes;
    size_t room = MOST_GROWTH * raw->length;
    char *to = buffer_room(&source->text, room);
    size_t outcome = iconv(source->decoder, &from, &raw->length, &to, &room);
    /* EINVAL is a character that the next chunk completes. */
    if (outcome == (size_t)-1 && (errno != EINVAL || source->ended) && !source->problem[0]) {
        snprintf(source->problem, sizeof source->problem, "this is not %s text; check --encoding",
                 source->encoding);
        source->ended = true;
    }
    source->text.length = (size_t)(to - source->text.bytes);
    memmove(raw->bytes, from, raw->length);
}

static void fill(source_t *source) {
    size_t keep = source->marked ? source->mark.offset : source->next.offset;
    if (source->released && keep > source->discarded) {
        size_t used = keep - source->discarded;
        source->text.length -= used;
        memmove(source->text.bytes, source->text.bytes + used, source->text.length);
        source->discarded = keep;
    }
    if (source->encoding)
        decode_chunk(source);
    else
        read_chunk(source, &source->text);
}

static slice_t unread(const source_t *source) {
    size_t start = source->next.offset - source->discarded;
    return (slice_t){source->text.bytes + start, source->text.length - start};
}

/* The first break decides: a carriage return with no line feed after it is the old Mac form. */
static char first_line_break(slice_t text, bool ended) {
    bool after_return = false;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '\n')
            return '\n';
        if (after_return && text.bytes[i] != '\r')
            return '\r';
        after_return = text.bytes[i] == '\r';
    }
    return after_return && ended ? '\r' : '\0';
}

/* The number of bytes before the first that is not UTF-8. */
static size_t valid_length(slice_t text) {
    size_t at = 0;
    while (at < text.length) {
        uint64_t words[4];
        if (text.length - at >= sizeof words) {
            memcpy(words, text.bytes + at, sizeof words);
            if (!((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U)) {
                at += sizeof words;
                continue;
            }
        }
        for (size_t stop = at + sizeof words; at < stop && at < text.length;) {
            const utf8proc_uint8_t *next = (const utf8proc_uint8_t *)text.bytes + at;
            utf8proc_int32_t character;
            utf8proc_ssize_t left = (utf8proc_ssize_t)(text.length - at);
            utf8proc_ssize_t width = *next < 0x80 ? 1 : utf8proc_iterate(next, left, &character);
            if (width < 0)
                return at;
            at += (size_t)width;
        }
    }
    return at;
}

static int check_text(source_t *source, slice_t line, ctrf_error_t *error) {
    if (source->next.line == 1 && memchr(line.bytes, '\0', line.length))
        return FAIL_HERE(source, error,
                         "this is not UTF-8 text. For \"Unicode text\" give --encoding utf-16; "
                         "save a workbook as CSV, and unpack any archive but gzip");
    size_t valid = valid_length(line);
    if (valid < line.length)
        return FAIL_HERE(source, error,
                         "byte 0x%02X is not UTF-8; name the file's encoding, such as "
                         "--encoding windows-1252",
                         (unsigned char)line.bytes[valid]);
    return 0;
}

/* Reads on until the unread text holds a line break or can grow no more, and returns the break. */
static const char *find_break(source_t *source) {
    for (size_t searched = 0;; fill(source)) {
        slice_t rest = unread(source);
        skip_bytes(&rest, searched);
        if (!source->line_break)
            source->line_break = first_line_break(rest, source->ended);
        const char *found =
            source->line_break ? memchr(rest.bytes, source->line_break, rest.length) : NULL;
        if (found || source->ended || searched + rest.length > MAX_RECORD_BYTES)
            return found;
        /* The last byte may be a carriage return whose meaning depends on the next. */
        searched += rest.length ? rest.length - 1 : 0;
    }
}

int source_line(source_t *source, slice_t *line, ctrf_error_t *error) {
    const char *found = find_break(source);
    *line = unread(source);
    if (found)
        line->length = (size_t)(found - line->bytes);
    else if (source->problem[0])
        return FAIL_AT(source, source->next.line + 1, error, "%s", source->problem);
    else if (line->length == 0)
        return 0;
    source->next.line++;
    if (line->length > MAX_RECORD_BYTES)
        return FAIL_HERE(source, error, "the line is longer than the limit of %zu MB",
                         MAX_RECORD_BYTES >> 20);
    source->next.offset += line->length + (found != NULL);
    while (line->length > 0 && line->bytes[line->length - 1] == '\r')
        line->length--;
    /* Files that were joined have a byte-order mark on later lines too. */
    take_prefix(line, "\xEF\xBB\xBF");
    return check_text(source, *line, error) ? -1 : 1;
}

int source_filled_line(source_t *source, slice_t *line, ctrf_error_t *error) {
    int found;
    while ((found = source_line(source, line, error)) > 0) {
        slice_t content = trimmed(*line);
        if (content.length > 0 && !is_one_of(content, "\x1A")) /* DOS's end of file */
            break;
    }
    return found;
}

void source_mark(source_t *source) {
    source->mark = source->next;
    source->marked = true;
}

void source_return(source_t *source) {
    source->next = source->mark;
}

void source_unmark(source_t *source) {
    source->marked = false;
}

int source_restart(source_t *source, ctrf_error_t *error) {
    source->next = (place_t){0};
    source->marked = false;
    if (source->discarded == 0)
        return 0;
    if (gzrewind(source->file))
        return FAIL(error, "cannot read %s a second time", source->name);
    if (source->encoding)
        iconv(source->decoder, NULL, NULL, NULL, NULL);
    source->discarded = source->text.length = source->undecoded.length = 0;
    source->ended = false;
    source->problem[0] = '\0';
    return 0;
}

void source_release(source_t *source) {
    source->released = true;
}

const char *source_name(const source_t *source) {
    return source->name;
}

size_t source_line_number(const source_t *source) {
    return source->next.line;
}

size_t source_offset(const source_t *source) {
    return source->next.offset;
}

size_t source_file_size(const source_t *source) {
    return (size_t)source->size;
}

double source_fraction(const source_t *source) {
    return source->size ? (double)gzoffset(source->file) / (double)source->size : -1;
}

void source_locate(const source_t *source, size_t line, ctrf_error_t *error) {
    describe(error, "%s, line %zu: %s", source->name, line, error->message);
}

int read_text_file(const char *path, const char *encoding, buffer_t *text, ctrf_error_t *error) {
    source_t *source;
    slice_t line;
    int status = source_open(path, encoding, NULL, &source, error) ? -1 : 1;
    source_release(source);
    buffer_text(text, "");
    while (status > 0 && (status = source_line(source, &line, error)) > 0) {
        if (memchr(line.bytes, '\0', line.length))
            status = FAIL_HERE(source, error, "the line holds a NUL byte");
        if (source_offset(source) > MAX_RECORD_BYTES)
            status = FAIL(error, "%s is larger than the limit of %zu MB for a list of words", path,
                          MAX_RECORD_BYTES >> 20);
        buffer_add(text, line.bytes, line.length);
        buffer_char(text, '\n');
    }
    source_close(source);
    return status;
}
