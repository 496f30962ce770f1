/* Finds a table's delimiter and header from its first rows. */
#include "input/table.h"

enum { SAMPLE_ROWS = 60, SAMPLE_BYTES = 1 << 20, LONGEST_NAME = 200, NAME_WEIGHT = SAMPLE_ROWS };

typedef struct {
    size_t width, extent, filled;
    size_t names; /* cells that are expected column names */
} shape_t;

static bool is_expected(slice_t cell, const names_t *expected) {
    if (cell.length > LONGEST_NAME)
        return false;
    char *folded = folded_name(cell);
    bool found = is_one_of(slice_of(folded), "text|rating|label");
    for (size_t i = 0; !found && i < expected->count; i++) {
        char *name = folded_name(slice_of(expected->items[i]));
        /* A number may stand for a column's place, and would match a rating. */
        found = strcmp(folded, name) == 0 && name[strspn(name, "0123456789")];
        free(name);
    }
    free(folded);
    return found;
}

static shape_t shape_of(const record_t *row, const names_t *expected) {
    shape_t shape = {.width = row->fields.count, .extent = record_extent(row)};
    for (size_t i = 0; i < shape.extent; i++) {
        slice_t cell = record_cell(row, i);
        shape.filled += cell.length > 0 || i == 0; /* an index column has no name */
        shape.names += is_expected(cell, expected);
    }
    return shape;
}

static int by_size(const void *a, const void *b) {
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

/* A title fills fewer cells than the data does; the header is the first row that fills as many,
 * unless the names in a later one show that to be the header. */
static size_t find_header(const shape_t *rows, size_t count) {
    size_t filled[SAMPLE_ROWS], data_rows = count - count / 2;
    for (size_t i = 0; i < data_rows; i++)
        filled[i] = rows[count / 2 + i].filled;
    qsort(filled, data_rows, sizeof *filled, by_size);
    size_t header = 0;
    while (rows[header].names == 0 && rows[header].filled < filled[(data_rows - 1) / 2])
        header++;
    for (size_t i = header + 1; i < count; i++) {
        bool wider = rows[i].filled > rows[header].filled;
        if (rows[i].names > rows[header].names && (rows[i].names > 1 || wider))
            header = i;
    }
    return header;
}

/* Completes `dialect`, and returns how well its delimiter explains the first rows. */
static size_t try_dialect(source_t *source, bool has_header, const names_t *expected,
                          dialect_t *dialect) {
    shape_t rows[SAMPLE_ROWS];
    size_t count = 0;
    record_t row = {0};
    ctrf_error_t met_again_later;
    while (count < SAMPLE_ROWS && (count < 3 || source_offset(source) < SAMPLE_BYTES) &&
           table_row(source, dialect, &row, &met_again_later) > 0)
        rows[count++] = shape_of(&row, expected);
    record_free(&row);
    if (count == 0)
        return 0;
    size_t header = has_header ? find_header(rows, count) : 0;
    dialect->skipped_rows = header;
    dialect->width = rows[header].width;
    size_t score = has_header ? NAME_WEIGHT * rows[header].names : 0;
    for (size_t i = header; i < count; i++)
        score += dialect->width > 1 && rows[i].width == dialect->width;
    return score;
}

int table_find_dialect(source_t *source, bool has_header, const names_t *expected,
                       dialect_t *dialect, ctrf_error_t *error) {
    char given[] = {dialect->delimiter, '\0'};
    size_t best = 0;
    /* Commas are the likeliest to be part of the text, so they lose a tie. */
    const char *delimiters = given[0] ? given : ",;\t";
    for (size_t i = 0; delimiters[i]; i++) {
        dialect_t candidate = {.delimiter = delimiters[i]};
        size_t score = try_dialect(source, has_header, expected, &candidate);
        if (i == 0 || (score >= best && candidate.width > 1 && score > 0)) {
            *dialect = candidate;
            best = score;
        }
        if (source_restart(source, error))
            return -1;
    }
    return 0;
}
