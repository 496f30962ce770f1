/* CSV and TSV, with the finding of format, delimiter, header and columns, and ratings. */
#include "read_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const file_options_t ways[] = {
        {0},
        {.format = "csv"},
        {.no_header = true, .decimal_comma = true},
        {.format = "tsv", .encoding = "windows-1252"},
    };
    read_file(data, size, ways[size % COUNT_OF(ways)]);
    return 0;
}
