#include "input/records.h"

#include "input/conllu.h"
#include "input/foreign.h"
#include "input/json_lines.h"
#include "input/numbers.h"

enum { LINES_TO_LOOK_AT = 100, START_BYTES = 32, MOST_LEADING_SPACE = 1 << 20 };

static const char *const FORMAT_NAMES[] = {
    [FORMAT_TABLE] = "csv|tsv", [FORMAT_JSONL] = "jsonl", [FORMAT_JSON] = "json",
    [FORMAT_CONLLU] = "conllu", [FORMAT_LDAC] = "ldac",   [FORMAT_LINES] = "lines"};

static bool looks_like_json(slice_t text) {
    bool list = take_prefix(&text, "[");
    text = trimmed(text);
    return take_prefix(&text, "{") ||
           (list && (text.length == 0 || is_one_of((slice_t){text.bytes, 1}, "\"|[|]")));
}

/* The file's first bytes that are not space. One line of JSON may be too long to read as a line. */
static int look_at_start(source_t *source, slice_t *start, ctrf_error_t *error) {
    for (int more = 1;;) {
        *start = source_unread(source);
        take_prefix(start, "\xEF\xBB\xBF");
        *start = trimmed(*start);
        if (more == 0 || start->length >= START_BYTES ||
            source_unread(source).length > MOST_LEADING_SPACE ||
            (start->length > 0 &&
             memchr(source_unread(source).bytes, '\n', source_unread(source).length)))
            return 0;
        more = source_more(source, error);
        if (more < 0)
            return -1;
    }
}

static bool looks_like_conllu(slice_t line) {
    size_t tabs = 0;
    for (size_t i = 0; i < line.length; i++)
        tabs += line.bytes[i] == '\t';
    return tabs == 9 && (take_prefix(&line, "1\t") || take_prefix(&line, "1-"));
}

static bool is_comment(slice_t line) {
    return take_prefix(&line, "#") || take_prefix(&line, "//") || take_prefix(&line, "```");
}

/* By content, since a pipe has no name. */
static int detect_format(records_t *records, const file_options_t *file, ctrf_error_t *error) {
    source_t *source = records->source;
    bool said_table = file->delimiter || file->no_header;
    slice_t line;
    if (look_at_start(source, &line, error) ||
        (!said_table && refuse_text_format(line, source_name(source), error)))
        return -1;
    if (!said_table && !file->vocabulary && !file->labels && looks_like_json(line)) {
        records->format = FORMAT_JSON;
        return 0;
    }
    line = slice_of("#");
    int found = 1;
    for (int i = 0; found > 0 && is_comment(line) && i < LINES_TO_LOOK_AT; i++)
        found = source_filled_line(source, &line, error);
    bool empty = found == 0, conllu = found > 0 && looks_like_conllu(line);
    bool json = found > 0 && looks_like_json(trimmed(line));
    /* "0" is an empty document of LDA-C, or a data frame's name for its one column. */
    while (found > 0 && is_one_of(trimmed(line), "0") && source_offset(source) < MOST_LEADING_SPACE)
        found = source_filled_line(source, &line, error);
    if (found < 0)
        return -1;
    if (file->vocabulary || file->labels || (found && !said_table && looks_like_ldac(line)))
        records->format = FORMAT_LDAC;
    else if (empty || (!said_table && json))
        records->format = FORMAT_JSONL;
    else
        records->format = !said_table && conllu ? FORMAT_CONLLU : FORMAT_TABLE;
    return source_restart(source, error);
}

static int choose_format(records_t *records, const file_options_t *file, ctrf_error_t *error) {
    if (!file->format)
        return detect_format(records, file, error);
    for (size_t i = 0; i < COUNT_OF(FORMAT_NAMES); i++) {
        if (is_one_of(slice_of(file->format), FORMAT_NAMES[i])) {
            records->format = (format_t)i;
            return 0;
        }
    }
    return FAIL(error, "--input-format is csv, tsv, jsonl, json, conllu, ldac or lines, not '%s'",
                file->format);
}

static int open_table(records_t *records, const file_options_t *file, const names_t *expected,
                      ctrf_error_t *error) {
    const char *delimiter = file->delimiter;
    if (delimiter ? is_one_of(slice_of(delimiter), "tab|\\t")
                  : file->format && is_one_of(slice_of(file->format), "tsv"))
        delimiter = "\t";
    if (delimiter && (strlen(delimiter) != 1 || strchr("\"\r\n", delimiter[0])))
        return FAIL(error, "--delimiter is 'tab' or one ASCII character but a quote, not '%s'",
                    shown(delimiter).text);
    if (delimiter)
        records->dialect.delimiter = delimiter[0];
    records->has_header = !file->no_header;
    return table_find_dialect(records->source, records->has_header, expected, &records->dialect,
                              error);
}

int records_open(records_t *records, const file_options_t *file, const expected_t *expected,
                 const char *labels_name, ctrf_error_t *error) {
    records->labels_name = labels_name;
    if (source_open(file->path, file->encoding, file->spool_directory, &records->source, error))
        return -1;
    if (file->live)
        source_go_live(records->source);
    if (choose_format(records, file, error))
        return -1;
    bool by_lines = false;
    if (file->list && records->format == FORMAT_JSONL)
        records->format = FORMAT_JSON;
    if (file->list && records->format != FORMAT_JSON)
        return FAIL(error, "--records goes with JSON");
    if (records->format == FORMAT_JSON &&
        json_stream_open(&records->json, records->source, file->list, &expected->texts, &by_lines,
                         error))
        return -1;
    if (by_lines)
        records->format = FORMAT_JSONL;
    if (records->format != FORMAT_LDAC && (file->vocabulary || file->labels))
        return FAIL(error, "--vocabulary and --labels go with LDA-C, not %s", file->format);
    if (records->format == FORMAT_TABLE && open_table(records, file, &expected->all, error))
        return -1;
    if (file->vocabulary &&
        vocabulary_read(file->vocabulary, file->encoding, &records->vocabulary, error))
        return -1;
    if (file->labels &&
        source_open(file->labels, file->encoding, file->spool_directory, &records->labels, error))
        return -1;
    return records_restart(records, error);
}

void records_close(records_t *records) {
    source_close(records->source);
    source_close(records->labels);
    vocabulary_free(&records->vocabulary);
    record_free(&records->header);
    record_free(&records->subheading);
    json_stream_close(&records->json);
}

static int read_header(records_t *records, ctrf_error_t *error) {
    const dialect_t *dialect = &records->dialect;
    dialect_t above_data = {.delimiter = dialect->delimiter};
    record_t unused = {0};
    int found = 1;
    for (size_t i = 0; found > 0 && i <= dialect->skipped_rows + dialect->subheadings; i++) {
        record_t *row = i == dialect->skipped_rows       ? &records->header
                        : i == dialect->skipped_rows + 1 ? &records->subheading
                                                         : &unused;
        found = table_row(records->source, &above_data, row, error);
        if (found == BAD_RECORD && row == &records->header)
            found = -1;
    }
    record_free(&unused);
    return found < 0 ? -1 : source_check(records->source, error);
}

int records_restart(records_t *records, ctrf_error_t *error) {
    if (source_restart(records->source, error) ||
        (records->labels && source_restart(records->labels, error)))
        return -1;
    json_stream_restart(&records->json);
    return records->has_header ? read_header(records, error) : 0;
}

void records_release(records_t *records) {
    source_release(records->source);
    if (records->labels)
        source_release(records->labels);
}

static bool same_cells(const record_t *row, const record_t *other) {
    return row->fields.count > 1 && row->bytes.length == other->bytes.length &&
           memcmp(row->bytes.bytes, other->bytes.bytes, other->bytes.length) == 0;
}

/* Files that were joined repeat the header, with the rows that belong to it. */
static int next_row(records_t *records, record_t *row, ctrf_error_t *error) {
    const dialect_t *dialect = &records->dialect;
    int found = table_row(records->source, dialect, row, error);
    while (found == 1 && same_cells(row, &records->header)) {
        found = table_row(records->source, dialect, row, error);
        if (found == 1 && same_cells(row, &records->subheading))
            for (size_t i = 0; found == 1 && i < dialect->subheadings; i++)
                found = table_row(records->source, dialect, row, error);
    }
    /* A table that was copied out of Markdown ends with its fence. */
    if (found == 1 && row->fields.count == 1 && is_exactly_one_of(record_cell(row, 0), "```"))
        found = table_row(records->source, dialect, row, error);
    if (found != 1 || record_extent(row) <= dialect->width)
        return found;
    (void)FAIL_AT(records->source, row->line, error,
                  "the row has %zu cells, but the table has %zu column%s; a cell that holds "
                  "the delimiter must be in double quotes",
                  record_extent(row), dialect->width, plural(dialect->width));
    return BAD_RECORD;
}

static int add_label(records_t *records, bool has_document, record_t *record, ctrf_error_t *error) {
    slice_t label;
    int found = has_document ? source_line(records->labels, &label, error)
                             : source_filled_line(records->labels, &label, error);
    if (found < 0 || source_check(records->labels, error))
        return -1;
    if (found != has_document)
        return FAIL(error, "%s has %s lines than %s has documents", source_name(records->labels),
                    found ? "more" : "fewer", source_name(records->source));
    if (found)
        record_add(record, slice_of(records->labels_name), FIELD_TEXT, label);
    return 0;
}

static int parse_line(records_t *records, slice_t line, record_t *record, ctrf_error_t *error) {
    if (records->format == FORMAT_JSONL)
        return json_line_parse(line, record, error);
    if (records->format == FORMAT_LDAC)
        return ldac_parse(line, &records->vocabulary, &record->tokens, error);
    record_add(record, slice_of("text"), FIELD_TEXT, line);
    return 0;
}

static int next_line(records_t *records, record_t *record, ctrf_error_t *error) {
    source_t *source = records->source;
    slice_t line;
    int found = records->format == FORMAT_LINES ? source_line(source, &line, error)
                                                : source_filled_line(source, &line, error);
    record->line = source_line_number(source);
    if (found > 0 && parse_line(records, line, record, error)) {
        source_locate(source, record->line, error);
        found = BAD_RECORD;
    }
    if (found >= 0 && records->labels && add_label(records, found > 0, record, error))
        return -1;
    return found;
}

int records_next(records_t *records, record_t *record, ctrf_error_t *error) {
    source_t *source = records->source;
    record_clear(record);
    int found = records->format == FORMAT_TABLE ? next_row(records, record, error)
                : records->format == FORMAT_JSON
                    ? json_stream_next(&records->json, source, record, error)
                : records->format == FORMAT_CONLLU ? conllu_document(source, record, error)
                                                   : next_line(records, record, error);
    /* A wrong encoding is the likelier cause of any other fault too. */
    if (source_check(source, error))
        return found > 0 ? BAD_RECORD : -1;
    return found;
}
