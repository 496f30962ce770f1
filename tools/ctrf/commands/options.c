/* ctrf options: the library's table of options. */
#include "commands/commands.h"
#include "output/json.h"
#include "output/sink.h"

static const char *const FIELD_NAMES[] = {"key",     "type",          "range",
                                          "default", "paper_default", "help"};

static const char *values_of(size_t option) {
    const char *range = ctrf_option_describe(option, CTRF_OPTION_RANGE);
    return range[0] ? range : ctrf_option_describe(option, CTRF_OPTION_TYPE);
}

/* "" if the paper preset leaves the default as it is. */
static const char *paper_default(size_t option) {
    const char *paper = ctrf_option_describe(option, CTRF_OPTION_PAPER_DEFAULT);
    return strcmp(paper, ctrf_option_describe(option, CTRF_OPTION_DEFAULT)) != 0 ? paper : "";
}

static void add_text(buffer_t *out, size_t option) {
    const char *usual = ctrf_option_describe(option, CTRF_OPTION_DEFAULT);
    const char *paper = paper_default(option);
    buffer_format(out, "%s (%s%s%s%s%s)\n", ctrf_option_describe(option, CTRF_OPTION_KEY),
                  values_of(option), usual[0] ? "; default " : "", usual,
                  paper[0] ? "; in the paper preset " : "", paper);
    add_wrapped(out, ctrf_option_describe(option, CTRF_OPTION_HELP), 4);
}

static void add_json(buffer_t *out, size_t option) {
    buffer_text(out, option ? ",\n{" : "[\n{");
    for (size_t field = 0; field < COUNT_OF(FIELD_NAMES); field++) {
        put_key(out, FIELD_NAMES[field]);
        put_string(out, slice_of(ctrf_option_describe(option, (int32_t)field)));
    }
    buffer_text(out, option + 1 < ctrf_option_count() ? "}" : "}\n]\n");
}

static void add_markdown(buffer_t *out, size_t option) {
    if (option == 0)
        buffer_text(out, "| Key | Values | Default | Paper preset | Meaning |\n"
                         "|---|---|---|---|---|\n");
    const char *cells[] = {ctrf_option_describe(option, CTRF_OPTION_KEY), values_of(option),
                           ctrf_option_describe(option, CTRF_OPTION_DEFAULT), paper_default(option),
                           ctrf_option_describe(option, CTRF_OPTION_HELP)};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        const char *tick = cells[i][0] && i + 1 < COUNT_OF(cells) ? "`" : "";
        buffer_format(out, "| %s", tick);
        for (const char *at = cells[i]; *at; at++)
            buffer_add(out, *at == '|' ? "\\|" : at, *at == '|' ? 2 : 1);
        buffer_format(out, "%s ", tick);
    }
    buffer_text(out, "|\n");
}

int run_options(arguments_t *arguments, ctrf_error_t *error) {
    static void (*const writers[])(buffer_t *, size_t) = {add_text, add_json, add_markdown};
    int format;
    if (choose("--format", arguments->format, "text|json|markdown", &format, error))
        return -1;
    buffer_t text = {0};
    for (size_t option = 0; option < ctrf_option_count(); option++)
        writers[format](&text, option);
    int status = write_whole(NULL, &text, error);
    free(text.bytes);
    return status;
}
