#include "input/table.h"

#include <csv.h>

enum { BAD_QUOTES = -2 };

typedef struct {
    struct csv_parser parser;
    record_t *row;
    bool complete, quoted;
} parse_t;

static void on_cell(void *bytes, size_t length, void *user) {
    parse_t *parse = user;
    parse->quoted |= bytes && length == 0;
    if (parse->row->fields.count <= MAX_FIELDS)
        record_add(parse->row, slice_of(""), FIELD_TEXT, (slice_t){bytes, length});
}

static void on_row(int terminator, void *user) {
    (void)terminator;
    ((parse_t *)user)->complete = true;
}

static int never(unsigned char byte) {
    (void)byte;
    return 0;
}

/* Strict, since otherwise one stray quote swallows the rows after it; but a quote inside a cell
 * that did not open with one, as in 5'8", is plain text. */
static int feed(parse_t *parse, slice_t text) {
    struct csv_parser *parser = &parse->parser;
    for (;;) {
        skip_bytes(&text, csv_parse(parser, text.bytes, text.length, on_cell, on_row, parse));
        if (text.length == 0)
            return 0;
        if (csv_error(parser) != CSV_EPARSE)
            allocated(NULL);
        if (parser->quoted)
            return BAD_QUOTES;
        csv_set_opts(parser, CSV_EMPTY_IS_NULL);
        skip_bytes(&text, csv_parse(parser, text.bytes, 1, on_cell, on_row, parse));
        csv_set_opts(parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    }
}

static int feed_line(parse_t *parse, slice_t line) {
    /* The source has cut the lines, so a break that is left inside one is text. */
    bool stray = memchr(line.bytes, '\r', line.length) || memchr(line.bytes, '\n', line.length);
    csv_set_term_func(&parse->parser, stray ? never : NULL);
    int status = feed(parse, line);
    csv_set_term_func(&parse->parser, NULL);
    return status ? status : feed(parse, slice_of("\n"));
}

static int parse_row(source_t *source, parse_t *parse, ctrf_error_t *error) {
    slice_t line;
    int found = source_filled_line(source, &line, error);
    if (found <= 0)
        return found;
    size_t first = parse->row->line = source_line_number(source), start = source_offset(source);
    for (;;) {
        if (feed_line(parse, line)) {
            describe(error,
                     "a quoted cell has text after its closing quote, on line %zu; a quote "
                     "inside quotes must be doubled (\"\")",
                     source_line_number(source));
            break;
        }
        if (parse->complete)
            return 1;
        found = source_line(source, &line, error);
        if (found < 0)
            return -1;
        if (found == 0 || source_offset(source) - start > MAX_RECORD_BYTES) {
            describe(error, "a quote opens in this row and never closes");
            break;
        }
    }
    source_locate(source, first, error);
    return BAD_QUOTES;
}

/* Many programs write TSV with no quoting at all, so that a cell may just begin with a quote. */
static int read_unquoted(source_t *source, size_t width, record_t *row) {
    slice_t line;
    ctrf_error_t unused;
    source_return(source);
    if (source_filled_line(source, &line, &unused) <= 0)
        return -1;
    record_clear(row);
    bool ends_empty = line.bytes[line.length - 1] == '\t';
    while (line.length > 0 && row->fields.count <= MAX_FIELDS)
        record_add(row, slice_of(""), FIELD_TEXT, trimmed(take_until(&line, '\t')));
    return width == 0 || row->fields.count + ends_empty == width ? 1 : -1;
}

int table_row(source_t *source, const dialect_t *dialect, record_t *row, ctrf_error_t *error) {
    for (;;) {
        parse_t parse = {.row = row};
        record_clear(row);
        csv_init(&parse.parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
        csv_set_delim(&parse.parser, (unsigned char)dialect->delimiter);
        csv_set_blk_size(&parse.parser, 1 << 16);
        source_mark(source);
        int status = parse_row(source, &parse, error);
        csv_free(&parse.parser);
        if (status == BAD_QUOTES)
            status = dialect->delimiter == '\t' ? read_unquoted(source, dialect->width, row) : -1;
        source_unmark(source);
        if (status > 0 && row->fields.count > MAX_FIELDS)
            return FAIL_AT(source, row->line, error, "the row has more than the limit of %d cells",
                           MAX_FIELDS);
        /* In a table of one column, "" is how a row without text is written. */
        if (status <= 0 || record_extent(row) > 0 || (dialect->width == 1 && parse.quoted))
            return status;
    }
}
