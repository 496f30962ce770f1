/* CSV as RFC 4180 has it, and as people bend it: spaces around cells, a quote inside a cell that
 * did not open with one (5'8"), and files with no quoting at all. */
#include "input/table.h"

#include "input/numbers.h"

enum {
    /* A row with bad quotes costs only its first line, unless they run on for longer than this. */
    MOST_LINES_READ_AGAIN = 100,
    CELLS_COMPARED = 64 /* the bits of a mask */
};

typedef enum { ROW_ENDED, ROW_GOES_ON, TEXT_AFTER_QUOTE, QUOTE_NEVER_CLOSES } outcome_t;

typedef struct {
    const dialect_t *dialect;
    record_t *row;
    bool in_quotes, quoted;
    size_t cell; /* where the open one starts in the row's bytes */
    size_t lines;
} parse_t;

static bool is_padding(char byte, char delimiter) {
    return (byte == ' ' || byte == '\t') && byte != delimiter;
}

static void skip_padding(slice_t *rest, char delimiter) {
    while (rest->length > 0 && is_padding(rest->bytes[0], delimiter))
        skip_bytes(rest, 1);
}

static void end_cell(parse_t *parse) {
    buffer_t *bytes = &parse->row->bytes;
    /* Its name is the empty string after it. */
    field_t field = {FIELD_TEXT, bytes->length, parse->cell, bytes->length - parse->cell};
    if (parse->row->fields.count <= MAX_FIELDS)
        LIST_PUSH(parse->row->fields, field);
    buffer_char(bytes, '\0');
    parse->cell = bytes->length;
}

/* Returns false if the line ends before the closing quote. */
static bool take_quoted(slice_t *rest, buffer_t *out) {
    for (const char *quote; (quote = memchr(rest->bytes, '"', rest->length));) {
        size_t plain = (size_t)(quote - rest->bytes);
        bool doubled = plain + 1 < rest->length && quote[1] == '"';
        buffer_add(out, rest->bytes, plain + doubled);
        skip_bytes(rest, plain + 1 + doubled);
        if (!doubled)
            return true;
    }
    buffer_add(out, rest->bytes, rest->length);
    buffer_char(out, '\n');
    return false;
}

static void take_plain(slice_t *rest, char delimiter, buffer_t *out) {
    const char *end = memchr(rest->bytes, delimiter, rest->length);
    size_t length = end ? (size_t)(end - rest->bytes) : rest->length, kept = length;
    while (kept > 0 && is_padding(rest->bytes[kept - 1], delimiter))
        kept--;
    buffer_add(out, rest->bytes, kept);
    skip_bytes(rest, length);
}

static outcome_t parse_line(parse_t *parse, slice_t rest, bool has_quoting) {
    char delimiter = parse->dialect->delimiter;
    for (parse->lines++;; skip_bytes(&rest, 1)) {
        if (!parse->in_quotes) {
            skip_padding(&rest, delimiter);
            parse->in_quotes = has_quoting && rest.length > 0 && rest.bytes[0] == '"';
            skip_bytes(&rest, parse->in_quotes);
        }
        parse->quoted |= parse->in_quotes;
        if (!parse->in_quotes)
            take_plain(&rest, delimiter, &parse->row->bytes);
        else if (!take_quoted(&rest, &parse->row->bytes))
            return ROW_GOES_ON;
        parse->in_quotes = false;
        skip_padding(&rest, delimiter);
        if (rest.length > 0 && rest.bytes[0] != delimiter)
            return TEXT_AFTER_QUOTE;
        end_cell(parse);
        if (rest.length == 0)
            return ROW_ENDED;
    }
}

/* Returns an outcome, or -1. */
static int parse_row(source_t *source, parse_t *parse, slice_t line, ctrf_error_t *error) {
    size_t start = source_offset(source);
    outcome_t outcome;
    while ((outcome = parse_line(parse, line, true)) == ROW_GOES_ON) {
        int found = source_line(source, &line, error);
        if (found < 0)
            return -1;
        if (found == 0 || source_offset(source) - start > MAX_RECORD_BYTES)
            return QUOTE_NEVER_CLOSES;
    }
    return (int)outcome;
}

/* Goes back, and takes the row's first line with its quotes as plain text. */
static void read_unquoted(source_t *source, const dialect_t *dialect, record_t *row) {
    slice_t line;
    ctrf_error_t met_before;
    source_return(source);
    record_clear(row);
    if (source_filled_line(source, &line, &met_before) > 0)
        parse_line(&(parse_t){.dialect = dialect, .row = row}, line, false);
}

/* A bit for each cell that is a number, if the line is cut at every delimiter. */
static uint64_t numeric_cells(slice_t line, char delimiter) {
    uint64_t mask = 0;
    double number;
    for (size_t i = 0; line.length > 0 && i < CELLS_COMPARED; i++)
        mask |= (uint64_t)parse_real(trimmed(take_until(&line, delimiter)), &number) << i;
    return mask;
}

/* In a file without quoting, a cell that begins with a quote and a later one that ends with an inch
 * mark look like one cell. Then each line between them is a whole row by itself. A real cell's
 * lines may have that many commas by chance, but hardly a number in the same place as well. */
static bool quotes_join_rows(source_t *source, const parse_t *parse) {
    const dialect_t *dialect = parse->dialect;
    if (dialect->width < 2 || !parse->quoted ||
        (parse->lines == 1 &&
         (dialect->delimiter != '\t' || parse->row->fields.count >= dialect->width)))
        return false;
    size_t end = source_offset(source), rows = 0;
    bool whole = true;
    uint64_t numeric = UINT64_MAX;
    slice_t line;
    ctrf_error_t met_before;
    source_return(source);
    while (source_offset(source) < end && source_filled_line(source, &line, &met_before) > 0) {
        rows++;
        whole = whole && count_byte(line, dialect->delimiter) + 1 == dialect->width;
        numeric &= whole ? numeric_cells(line, dialect->delimiter) : 0;
    }
    bool many_cells = dialect->width > 2 || rows > 2;
    return whole && (dialect->delimiter == '\t' ? many_cells || numeric : many_cells && numeric);
}

static int read_row(source_t *source, parse_t *parse, ctrf_error_t *error) {
    const dialect_t *dialect = parse->dialect;
    record_t *row = parse->row;
    slice_t line;
    int found = source_filled_line(source, &line, error);
    if (found <= 0)
        return found;
    row->line = source_line_number(source);
    int outcome = parse_row(source, parse, line, error);
    if (outcome < 0)
        return -1;
    if (outcome == ROW_ENDED && !quotes_join_rows(source, parse))
        return 1;
    size_t last_line = source_line_number(source);
    read_unquoted(source, dialect, row);
    bool fits = dialect->width == 0 || row->fields.count == dialect->width;
    if (outcome == ROW_ENDED || (dialect->delimiter == '\t' && fits))
        return 1;
    if (outcome == QUOTE_NEVER_CLOSES)
        return FAIL_AT(source, row->line, error, "a quote opens in this row and never closes");
    (void)FAIL_AT(source, row->line, error,
                  "a quoted cell has text after its closing quote, on line %zu; a quote inside "
                  "quotes must be doubled (\"\")",
                  last_line);
    return parse->lines > MOST_LINES_READ_AGAIN ? -1 : BAD_RECORD;
}

int table_row(source_t *source, const dialect_t *dialect, record_t *row, ctrf_error_t *error) {
    for (;;) {
        parse_t parse = {.dialect = dialect, .row = row};
        record_clear(row);
        source_mark(source);
        int status = read_row(source, &parse, error);
        source_unmark(source);
        if (status > 0 && row->fields.count > MAX_FIELDS)
            return FAIL_AT(source, row->line, error, "the row has more than the limit of %d cells",
                           MAX_FIELDS);
        /* In a table of one column, "" is how a row without text is written. */
        if (status != 1 || record_extent(row) > 0 || (dialect->width == 1 && parse.quoted))
            return status;
    }
}
