#include "input/records.h"

#include "input/conllu.h"
#include "input/json_lines.h"
#include "input/numbers.h"

enum { LINES_TO_LOOK_AT = 100 };

static const char *const FORMAT_NAMES[] = {[FORMAT_TABLE] = "csv|tsv",
                                           [FORMAT_JSONL] = "jsonl",
                                           [FORMAT_CONLLU] = "conllu",
                                           [FORMAT_LDAC] = "ldac",
                                           [FORMAT_LINES] = "lines"};

static bool looks_like_json(slice_t line) {
    bool list = take_prefix(&line, "[");
    line = trimmed(line);
    return take_prefix(&line, "{") || (list && line.length == 0);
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
    slice_t line = slice_of("#");
    int found = 1;
    for (int i = 0; found > 0 && is_comment(line) && i < LINES_TO_LOOK_AT; i++)
        found = source_filled_line(records->source, &line, error);
    if (found < 0)
        return -1;
    bool said_table = file->delimiter || file->no_header;
    if (file->vocabulary || file->labels || (found && !said_table && looks_like_ldac(line)))
        records->format = FORMAT_LDAC;
    else if (!found || (!said_table && looks_like_json(trimmed(line))))
        records->format = FORMAT_JSONL;
    else
        records->format = !said_table && looks_like_conllu(line) ? FORMAT_CONLLU : FORMAT_TABLE;
    return source_restart(records->source, error);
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
    return FAIL(error, "--input-format is csv, tsv, jsonl, conllu, ldac or lines, not '%s'",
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

int records_open(records_t *records, const file_options_t *file, const names_t *expected,
                 const char *labels_name, ctrf_error_t *error) {
    records->labels_name = labels_name;
    if (source_open(file->path, file->encoding, file->spool_directory, &records->source, error) ||
        choose_format(records, file, error))
        return -1;
    if (records->format != FORMAT_LDAC && (file->vocabulary || file->labels))
        return FAIL(error, "--vocabulary and --labels go with LDA-C, not %s", file->format);
    if (records->format == FORMAT_TABLE && open_table(records, file, expected, error))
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
}

int records_restart(records_t *records, ctrf_error_t *error) {
    if (source_restart(records->source, error) ||
        (records->labels && source_restart(records->labels, error)))
        return -1;
    dialect_t above_data = {.delimiter = records->dialect.delimiter};
    for (size_t i = 0; records->has_header && i <= records->dialect.skipped_rows; i++)
        if (table_row(records->source, &above_data, &records->header, error) < 0)
            return -1;
    return 0;
}

void records_release(records_t *records) {
    source_release(records->source);
    if (records->labels)
        source_release(records->labels);
}

/* Files that were joined repeat the header. */
static bool repeats_header(const records_t *records, const record_t *row) {
    const buffer_t *header = &records->header.bytes;
    return records->has_header && row->fields.count > 1 && row->bytes.length == header->length &&
           memcmp(row->bytes.bytes, header->bytes, header->length) == 0;
}

static int next_row(records_t *records, record_t *row, ctrf_error_t *error) {
    int found;
    do
        found = table_row(records->source, &records->dialect, row, error);
    while (found > 0 && repeats_header(records, row));
    if (found > 0 && record_extent(row) > records->dialect.width)
        return FAIL_AT(records->source, row->line, error,
                       "the row has %zu cells, but the table has %zu column%s; a cell that holds "
                       "the delimiter must be in double quotes",
                       record_extent(row), records->dialect.width, plural(records->dialect.width));
    return found;
}

static int add_label(records_t *records, bool has_document, record_t *record, ctrf_error_t *error) {
    slice_t label;
    int found = has_document ? source_line(records->labels, &label, error)
                             : source_filled_line(records->labels, &label, error);
    if (found < 0)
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

int records_next(records_t *records, record_t *record, ctrf_error_t *error) {
    source_t *source = records->source;
    record_clear(record);
    if (records->format == FORMAT_TABLE)
        return next_row(records, record, error);
    if (records->format == FORMAT_CONLLU)
        return conllu_document(source, record, error);
    slice_t line;
    int found = records->format == FORMAT_LINES ? source_line(source, &line, error)
                                                : source_filled_line(source, &line, error);
    record->line = source_line_number(source);
    if (found > 0 && parse_line(records, line, record, error))
        return FAIL_HERE(source, error, "%s", error->message);
    if (found >= 0 && records->labels && add_label(records, found, record, error))
        return -1;
    return found;
}
