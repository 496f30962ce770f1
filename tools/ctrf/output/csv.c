#include "output/csv.h"

#include "input/numbers.h"

static bool would_run_as_formula(slice_t text) {
    double number;
    slice_t start = trimmed(text);
    if (start.length == 0)
        return false;
    bool sign = text.bytes[0] == '\t' || text.bytes[0] == '\r' ||
                is_one_of((slice_t){start.bytes, 1}, "=|+|-|@");
    return sign && !parse_real(text, &number);
}

void put_cell(buffer_t *out, slice_t text) {
    bool quoted = false;
    for (size_t i = 0; !quoted && i < text.length; i++)
        quoted = strchr(",;\t\"\r\n ", text.bytes[i]);
    buffer_add(out, "\"", quoted);
    buffer_add(out, "'", would_run_as_formula(text));
    for (size_t i = 0; i < text.length; i++) {
        buffer_add(out, "\"", text.bytes[i] == '"');
        buffer_char(out, text.bytes[i]);
    }
    buffer_text(out, quoted ? "\"," : ",");
}
