#include "input/source.h"

#include "input/file.h"
#include "input/foreign.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>

enum {
    LONG_LINE = 1 << 20, /* a pipe that has sent this much is not waiting for an answer */
    MOST_GROWTH = 12,    /* bytes of UTF-8 from one byte of any encoding */
    /* How long the look at the first rows waits for a slow pipe. It delays only the first answer.
     */
    PATIENCE_MILLISECONDS = 200
};

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

typedef struct {
    size_t offset, line;
} place_t;

struct source {
    const char *name, *encoding;
    file_t *file;
    iconv_t decoder;
    buffer_t undecoded, text;
    size_t discarded; /* the offset at which `text` starts */
    place_t next, mark;
    bool marked, released, ended;
    bool live, waited;
    char line_break; /* 0 until the first has been seen */
    size_t bad_line; /* the first since source_check that is not UTF-8, or 0 */
    unsigned bad_byte;
    char problem[200]; /* why the text ends early; reported when the lines before it are used up */
};

static void read_chunk(source_t *source, buffer_t *into) {
    const char *problem;
    source->ended = !file_read(source->file, into, &problem);
    if (problem)
        snprintf(source->problem, sizeof source->problem, "%s", problem);
}

static void decode(source_t *source) {
    buffer_t *raw = &source->undecoded;
    char *from = raw->bytes;
    size_t room = MOST_GROWTH * (raw->length + 1);
    char *to = buffer_room(&source->text, room);
    size_t outcome = iconv(source->decoder, &from, &raw->length, &to, &room);
    /* EINVAL is a character that the next chunk completes. */
    if (outcome == (size_t)-1 && (errno != EINVAL || source->ended) && !source->problem[0]) {
        snprintf(source->problem, sizeof source->problem,
                 "byte 0x%02X is not %s text; check --encoding", (unsigned char)*from,
                 source->encoding);
        source->ended = true;
    }
    /* A decoder holds a letter back until it knows that no accent follows. */
    if (source->ended)
        iconv(source->decoder, NULL, NULL, &to, &room);
    source->text.length = (size_t)(to - source->text.bytes);
    memmove(raw->bytes, from, raw->length);
}

int source_open(const char *path, const char *encoding, const char *spool_directory,
                source_t **source, ctrf_error_t *error) {
    source_t *opened = *source = allocated(calloc(1, sizeof *opened));
    opened->name = strcmp(path, "-") == 0 ? "standard input" : path;
    buffer_clear(&opened->text);
    buffer_clear(&opened->undecoded);
    if (encoding) {
        opened->decoder = iconv_open("UTF-8", encoding);
        if ((intptr_t)opened->decoder == -1)
            return FAIL(error, "--encoding: '%s' is unknown; `iconv -l` lists the names", encoding);
        opened->encoding = encoding;
    }
    if (file_open(path, opened->name, spool_directory, &opened->file, error))
        return -1;
    buffer_t *start = encoding ? &opened->undecoded : &opened->text;
    while (start->length == 0 && !opened->ended)
        read_chunk(opened, start);
    if (refuse_binary_format((slice_t){start->bytes, start->length}, opened->name, error))
        return -1;
    if (encoding)
        decode(opened);
    return 0;
}

void source_close(source_t *source) {
    if (!source)
        return;
    file_close(source->file);
    if (source->encoding)
        iconv_close(source->decoder);
    free(source->undecoded.bytes);
    free(source->text.bytes);
    free(source);
}

static void fill(source_t *source) {
    size_t keep = source->marked ? source->mark.offset : source->next.offset;
    if (source->released && keep > source->discarded) {
        size_t used = keep - source->discarded;
        source->text.length -= used;
        memmove(source->text.bytes, source->text.bytes + used, source->text.length);
        source->discarded = keep;
    }
    read_chunk(source, source->encoding ? &source->undecoded : &source->text);
    if (source->encoding)
        decode(source);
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

/* `text` starts on line `line`. */
static void inspect(source_t *source, slice_t text, size_t line) {
    size_t valid = utf8_length(text);
    if (valid == text.length || source->bad_line)
        return;
    source->bad_byte = (unsigned char)text.bytes[valid];
    source->bad_line = line + count_byte((slice_t){text.bytes, valid}, '\n');
}

/* No encoding is suggested, since nearly any bytes pass for most of them. */
int source_check(source_t *source, ctrf_error_t *error) {
    size_t line = source->bad_line;
    source->bad_line = 0;
    if (!line)
        return 0;
    return FAIL_AT(source, line, error,
                   "byte 0x%02X is not UTF-8. Save the file as UTF-8, or give --encoding with the "
                   "one that it was saved in, which depends on its language (`iconv -l` lists "
                   "them); a wrong one garbles the text with no error",
                   source->bad_byte);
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
    if (line->length > 0 && line->bytes[0] == BYTE_ORDER_MARK[0])
        take_prefix(line, BYTE_ORDER_MARK);
    if (source->next.line == 1 && memchr(line->bytes, '\0', line->length))
        return FAIL_HERE(source, error,
                         "this is not UTF-8 text. For \"Unicode text\" give --encoding utf-16");
    inspect(source, *line, source->next.line);
    return 1;
}

slice_t source_unread(const source_t *source) {
    return unread(source);
}

int source_more(source_t *source, ctrf_error_t *error) {
    size_t had = unread(source).length;
    while (!source->ended && unread(source).length == had)
        fill(source);
    if (unread(source).length > had)
        return 1;
    size_t line = source->next.line + 1 + count_byte(unread(source), '\n');
    return source->problem[0] ? FAIL_AT(source, line, error, "%s", source->problem) : 0;
}

void source_skip(source_t *source, size_t count) {
    slice_t skipped = {unread(source).bytes, count};
    inspect(source, skipped, source->next.line + 1);
    source->next.line += count_byte(skipped, '\n');
    source->next.offset += count;
}

void source_go_live(source_t *source) {
    source->live = file_size(source->file) == 0;
}

bool source_is_live(const source_t *source) {
    return source->live;
}

bool source_is_idle(source_t *source) {
    /* Each search takes up where the last one stopped. */
    for (size_t searched = 0; source->live && !source->ended; fill(source)) {
        slice_t rest = unread(source);
        while (rest.length > 0 && (unsigned char)rest.bytes[0] <= ' ')
            skip_bytes(&rest, 1);
        char line_break = (char)(source->line_break ? source->line_break : '\n');
        if (memchr(rest.bytes + searched, line_break, rest.length - searched) ||
            unread(source).length > LONG_LINE)
            break;
        searched = rest.length;
        bool patient = !source->released && !source->waited;
        if (!file_ready(source->file, patient ? PATIENCE_MILLISECONDS : 0))
            return source->waited = true;
    }
    return false;
}

int source_filled_line(source_t *source, slice_t *line, ctrf_error_t *error) {
    int found;
    while ((found = source_line(source, line, error)) > 0) {
        slice_t content = trimmed(*line);
        if (content.length > 1 ||
            (content.length == 1 && content.bytes[0] != '\x1A')) /* DOS's end of file */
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
    if (source->bad_line > source->mark.line)
        source->bad_line = 0;
}

void source_unmark(source_t *source) {
    source->marked = false;
}

int source_restart(source_t *source, ctrf_error_t *error) {
    source->next = (place_t){0};
    source->marked = false;
    source->bad_line = 0;
    if (source->discarded == 0)
        return 0;
    if (!file_rewind(source->file))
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
    return file_size(source->file);
}

double source_fraction(const source_t *source) {
    size_t size = file_size(source->file);
    return size ? (double)file_position(source->file) / (double)size : -1;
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
        if (source_check(source, error))
            status = -1;
        else if (memchr(line.bytes, '\0', line.length))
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
