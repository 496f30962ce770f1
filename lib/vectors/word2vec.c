#include "vectors/word2vec.h"

#include "platform/libc.h"
#include "text/normal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

/* A line of the most dimensions, at 25 bytes a number, fits twenty times. */
enum { BUFFER_BYTES = 1 << 20 };

static const char BLANKS[] = " \t\r", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

typedef struct {
    ctrf_word2vec *vectors;
    const char *path;
    size_t line, entries;
    ctrf_bytes buffer, form;
    ctrf_flags seen;
} reader;

static ctrf_status_t refuse(const reader *r, const char *cause, ctrf_error_t *error) {
    return CTRF_FAIL(error, CTRF_ERROR_INPUT, "vectors '%.100s', line %zu: %s", r->path, r->line,
                     cause);
}

static ctrf_status_t refuse_form(const reader *r, ctrf_error_t *error) {
    return refuse(r, "this is not word2vec's text form; unpack a binary or compressed file first",
                  error);
}

static size_t count_fields(const char *at) {
    size_t fields = 0;
    for (; *(at += strspn(at, BLANKS)); at += strcspn(at, BLANKS))
        fields++;
    return fields;
}

/* The first line is either the two counts or an entry. */
static ctrf_status_t read_dimensions(reader *r, const char *line, bool *is_header,
                                     ctrf_error_t *error) {
    ctrf_word2vec *v = r->vectors;
    double dimensions = (double)count_fields(line) - 1;
    *is_header = dimensions == 1 && !line[strspn(line, "0123456789 \t\r")];
    /* The count of words is not held against the file, since people keep the head of a large one.
     */
    if (*is_header)
        dimensions = ctrf_strtod(line + strcspn(line, BLANKS), NULL);
    if (dimensions < 1 || dimensions > CTRF_MAX_VECTOR_DIMENSIONS)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "vectors '%.100s', line %zu: a word needs 1 to %d numbers", r->path,
                         r->line, CTRF_MAX_VECTOR_DIMENSIONS);
    v->dimensions = (size_t)dimensions;
    CTRF_TRY(CTRF_ZEROED(r->seen, v->count, error));
    return CTRF_ZEROED(v->rows, v->count * v->dimensions, error);
}

static ctrf_status_t read_numbers(const reader *r, const char *at, float *row,
                                  ctrf_error_t *error) {
    size_t dimensions = r->vectors->dimensions, fields = count_fields(at);
    if (fields != dimensions)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "vectors '%.100s', line %zu: it has %zu numbers in place of %zu", r->path,
                         r->line, fields, dimensions);
    for (size_t j = 0; j < dimensions; j++) {
        char *end;
        row[j] = (float)ctrf_strtod(at, &end);
        if (end == at || !strchr(BLANKS, *end) || !isfinite(row[j]))
            return refuse(r, "a value is not a finite number with a decimal point", error);
        at = end;
    }
    return CTRF_OK;
}

/* An entry such as "at home 0.1 0.2", which GloVe has a few of, is not its first word's. */
static bool is_phrase(const reader *r, const char *rest) {
    char *end;
    ctrf_strtod(rest, &end);
    return (end == rest || !strchr(BLANKS, *end)) && count_fields(rest) > r->vectors->dimensions;
}

static ctrf_status_t read_line(reader *r, char *line, char *end, ctrf_error_t *error) {
    ctrf_word2vec *v = r->vectors;
    *end = '\0';
    if (!r->line++ && !strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        line += strlen(BYTE_ORDER_MARK);
    if (line + strlen(line) != end)
        return refuse_form(r, error);
    line += strspn(line, BLANKS);
    bool is_header = false;
    if (*line && !v->dimensions)
        CTRF_TRY(read_dimensions(r, line, &is_header, error));
    if (!*line || is_header)
        return CTRF_OK;
    r->entries++;
    const char *rest = line + strcspn(line, BLANKS);
    uint32_t flags;
    r->form.size = 0;
    CTRF_TRY(ctrf_normalize(line, (ctrf_input){rest, v->rules}, &r->form, &flags, error));
    size_t word = r->form.size ? ctrf_strings_find(v->words, r->form.at, r->form.size) : CTRF_NONE;
    if (word >= v->count || r->seen.at[word] || is_phrase(r, rest))
        return CTRF_OK;
    r->seen.at[word] = true;
    return read_numbers(r, rest, v->rows.at + word * v->dimensions, error);
}

static ctrf_status_t read_lines(reader *r, int file, ctrf_error_t *error) {
    CTRF_TRY(CTRF_ZEROED(r->buffer, BUFFER_BYTES, error));
    char *buffer = r->buffer.at;
    for (size_t held = 0;;) {
        if (r->vectors->pool)
            CTRF_TRY(ctrf_pool_report(r->vectors->pool, error));
        if (held == BUFFER_BYTES) {
            r->line++;
            return refuse_form(r, error);
        }
        ssize_t got = read(file, buffer + held, BUFFER_BYTES - held);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return CTRF_FAIL_IO(error, "read", r->path);
        if (!got)
            return held ? read_line(r, buffer, buffer + held, error) : CTRF_OK;
        char *line = buffer, *stop = buffer + held + got;
        for (char *end; (end = memchr(line, '\n', (size_t)(stop - line))); line = end + 1)
            CTRF_TRY(read_line(r, line, end, error));
        held = (size_t)(stop - line);
        memmove(buffer, line, held);
    }
}

ctrf_status_t ctrf_word2vec_read(ctrf_word2vec *vectors, const char *path, ctrf_error_t *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return CTRF_FAIL_IO(error, "open", path);
    reader r = {.vectors = vectors, .path = path};
    ctrf_status_t status = read_lines(&r, file, error);
    close(file);
    CTRF_FREE_ALL(r.buffer.at, r.form.at, r.seen.at);
    if (status == CTRF_OK && !r.entries)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "vectors '%.100s': the file has none", path);
    return status;
}
