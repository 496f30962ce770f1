/* Finds a table's delimiter and header from its first rows. */
#include "input/table.h"

#include "input/numbers.h"

enum {
    SAMPLE_ROWS = 60,
    SAMPLE_BYTES = 1 << 20,
    LONGEST_NAME = 200,
    NAME_WEIGHT = SAMPLE_ROWS,
    CELLS_COMPARED = 64,   /* the bits of a mask */
    LEAST_DATA_ROWS = 5,   /* to tell which columns hold only numbers */
    SURVEY_HEADER_ROWS = 4 /* room for a title above a survey's header */
};

typedef struct {
    size_t width, extent, filled;
    size_t names;            /* cells that are expected column names */
    uint64_t numbers, words; /* a bit for each cell that holds such */
    size_t below_header;     /* how far, if this is the last row of a survey tool's header */
} shape_t;

static bool is_expected(slice_t cell, const names_t *expected) {
    size_t number;
    /* A number may stand for a column's place, and would match a rating. */
    return cell.length <= LONGEST_NAME && !parse_count(cell, &number) && is_among(cell, expected);
}

/* Qualtrics writes names, questions and then import ids. SurveyMonkey writes questions, and then
 * the kind of each answer. */
static size_t rows_below_header(const record_t *row, size_t index) {
    slice_t cell = record_cell(row, index);
    if (take_prefix(&cell, "{\"ImportId\"") || take_prefix(&cell, "{'ImportId'"))
        return 2;
    return is_exactly_one_of(cell, "Open-Ended Response") ||
           (is_exactly_one_of(cell, "Response") && record_cell(row, 0).length == 0);
}

static shape_t shape_of(const record_t *row, const names_t *expected) {
    shape_t shape = {.width = row->fields.count, .extent = record_extent(row)};
    for (size_t i = 0; i < shape.extent; i++) {
        slice_t cell = record_cell(row, i);
        shape.filled += cell.length > 0 || i == 0; /* an index column has no name */
        shape.names += is_expected(cell, expected);
        if (!shape.below_header)
            shape.below_header = rows_below_header(row, i);
        rating_t rating;
        number_outcome_t outcome = parse_rating(cell, false, &rating);
        uint64_t bit = i < CELLS_COMPARED ? (uint64_t)1 << i : 0;
        shape.numbers |= outcome == NUMBER_READ ? bit : 0;
        shape.words |= outcome == NUMBER_UNREADABLE ? bit : 0;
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

/* Whether the first row has words above several columns of numbers, and no number itself. */
static bool is_subheading(const shape_t *rows, size_t count) {
    uint64_t numbers = 0, words = 0;
    for (size_t i = 1; i < count; i++) {
        numbers |= rows[i].numbers;
        words |= rows[i].words;
    }
    return count > LEAST_DATA_ROWS && !rows[0].numbers &&
           __builtin_popcountll(rows[0].words & numbers & ~words) > 1;
}

static void place_header(const shape_t *rows, size_t count, dialect_t *dialect) {
    for (size_t i = 1; i < count && i < SURVEY_HEADER_ROWS; i++) {
        if (rows[i].below_header && rows[i].width == rows[i - 1].width && rows[i - 1].filled > 1) {
            dialect->subheadings = rows[i].below_header < i ? rows[i].below_header : i;
            dialect->skipped_rows = i - dialect->subheadings;
            return;
        }
    }
    size_t header = dialect->skipped_rows = find_header(rows, count);
    dialect->subheadings = is_subheading(rows + header + 1, count - header - 1);
}

/* Completes `dialect`, and returns how well its delimiter explains the first rows. */
static size_t try_dialect(source_t *source, bool has_header, const names_t *expected,
                          dialect_t *dialect) {
    shape_t rows[SAMPLE_ROWS];
    size_t count = 0;
    record_t row = {0};
    ctrf_error_t met_again_later;
    int found;
    while (count < SAMPLE_ROWS && (count < 3 || source_offset(source) < SAMPLE_BYTES) &&
           (count <= has_header || !source_is_idle(source)) &&
           (found = table_row(source, dialect, &row, &met_again_later)) > 0)
        rows[count++] = found == BAD_RECORD ? (shape_t){0} : shape_of(&row, expected);
    record_free(&row);
    if (count == 0)
        return 0;
    if (has_header)
        place_header(rows, count, dialect);
    size_t header = dialect->skipped_rows;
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
