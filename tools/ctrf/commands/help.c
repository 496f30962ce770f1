/* The help on a terminal, and the manual page, both from the tables of commands and options. */
#include "commands/commands.h"
#include "output/sink.h"

enum { WIDTH = 80, OPTION_INDENT = 28 };

static const char TAGLINE[] = "learn topics from reviews, predict ratings, and explain them";

static const struct {
    const char *title, *text;
} SECTIONS[] = {
    {"INPUT", "A FILE is CSV, TSV, JSON Lines, CoNLL-U or LDA-C, gzipped or not, and - is standard "
              "input. Columns are named in any letter case, or numbered from 1. Without --text or "
              "--response, ctrf takes the columns 'text' and 'rating', or else the one obvious "
              "column, which it names. A rating may be 4, 4.0, 4,5, 4/5 or \"4 out of 5 stars\"."},
    {"SEVERAL MACHINES",
     "`mpirun -n N ctrf-mpi fit` takes the options of `ctrf fit`. Give it one file for the ranks "
     "to share, N files, or a name in which {rank} stands for each rank's number."},
    {"ENVIRONMENT",
     "A fit keeps its temporary files in TMPDIR or /var/tmp, unless --set scratch_directory "
     "names another folder."},
    {"EXIT STATUS", "0 on success, 1 after an error, and 2 for a wrong command line."},
};

static size_t column_at_end(const buffer_t *out) {
    size_t start = out->length;
    while (start > 0 && out->bytes[start - 1] != '\n')
        start--;
    return out->length - start;
}

void add_wrapped(buffer_t *out, const char *text, size_t indent) {
    bool first = true;
    for (slice_t rest = slice_of(text); rest.length > 0; first = false) {
        slice_t word = take_until(&rest, ' ');
        size_t column = column_at_end(out);
        if (first ? column > 0 && column + 2 > indent : column + 1 + word.length > WIDTH) {
            buffer_char(out, '\n');
            column = 0;
        }
        int gap = first || column == 0 ? (int)(indent - column) : 1;
        buffer_format(out, "%*s%.*s", gap, "", (int)word.length, word.bytes);
    }
    buffer_char(out, '\n');
}

static void add_spelling(buffer_t *out, const option_t *option) {
    if (short_form(option))
        buffer_format(out, "-%c, ", short_form(option));
    buffer_format(out, "--%s%s%s", option->name, option->value ? " " : "",
                  option->value ? option->value : "");
}

static void add_examples(buffer_t *out, const char *examples) {
    buffer_text(out, "\nExamples:\n");
    for (slice_t rest = slice_of(examples); rest.length > 0;) {
        slice_t line = take_until(&rest, '\n');
        buffer_format(out, "  %.*s\n", (int)line.length, line.bytes);
    }
}

static void add_command_help(buffer_t *out, const command_t *command) {
    buffer_format(out, "Usage: ctrf %s %s%s[OPTION]...\n\n", command->name, command->operands,
                  command->operands[0] ? " " : "");
    add_wrapped(out, command->description, 0);
    add_examples(out, command->examples);
    buffer_text(out, "\nOptions:\n");
    for (const option_t *option = OPTION_TABLE; option < OPTION_TABLE + OPTION_COUNT; option++) {
        if (!(option->commands & command->bit))
            continue;
        buffer_text(out, "  ");
        add_spelling(out, option);
        add_wrapped(out, option->help, OPTION_INDENT);
    }
}

static void add_overview(buffer_t *out) {
    buffer_format(out, "ctrf: %s\n\nUsage: ctrf COMMAND [OPTION]...\n\n", TAGLINE);
    for (const command_t *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        buffer_format(out, "  %-9s %-19s %s\n", command->name, command->operands, command->summary);
    buffer_text(out, "  --version\n");
    add_examples(out, "ctrf fit reviews.csv -o model.ctrf\n"
                      "ctrf report model.ctrf reviews.csv -o report.html\n"
                      "ctrf help fit");
    buffer_char(out, '\n');
    add_wrapped(out, SECTIONS[0].text, 0);
}

int show_help(const command_t *command, ctrf_error_t *error) {
    buffer_t text = {0};
    if (command)
        add_command_help(&text, command);
    else
        add_overview(&text);
    int status = write_whole(NULL, &text, error);
    free(text.bytes);
    return status;
}

/* A request such as ".TP", then lines that roff takes literally. */
static void add_roff(buffer_t *out, const char *request, const char *text) {
    buffer_format(out, "%s\n\\&", request);
    for (; *text; text++) {
        const char *escaped = *text == '-'    ? "\\-"
                              : *text == '\'' ? "\\(aq"
                              : *text == '`'  ? "\\(ga"
                                              : NULL;
        buffer_add(out, escaped ? escaped : text, escaped ? strlen(escaped) : 1);
    }
    buffer_char(out, '\n');
}

static void add_roff_option(buffer_t *out, const option_t *option) {
    buffer_t text = {0};
    add_spelling(&text, option);
    add_roff(out, ".TP\n.B", text.bytes);
    buffer_clear(&text);
    for (const command_t *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        if (option->commands & command->bit)
            buffer_format(&text, "%s%s", text.length ? ", " : "(", command->name);
    buffer_format(&text, ") %s", option->help);
    add_roff(out, ".", text.bytes);
    free(text.bytes);
}

static void add_manual(buffer_t *out) {
    buffer_format(out, ".TH CTRF 1 \"\" \"ctrf %s\" \"User Commands\"\n", ctrf_version());
    buffer_format(out, ".SH NAME\nctrf \\- %s\n.SH SYNOPSIS\n", TAGLINE);
    buffer_t line = {0};
    for (const command_t *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        buffer_clear(&line);
        buffer_format(&line, "ctrf %s %s [OPTION]...", command->name, command->operands);
        add_roff(out, ".br", line.bytes);
    }
    free(line.bytes);
    add_roff(out, ".br", "ctrf --version");
    buffer_text(out, ".SH COMMANDS\n");
    for (const command_t *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        add_roff(out, ".SS", command->name);
        add_roff(out, ".", command->description);
        add_roff(out, ".IP\n.EX", command->examples);
        buffer_text(out, ".EE\n");
    }
    buffer_text(out, ".SH OPTIONS\n");
    for (size_t i = 0; i < OPTION_COUNT; i++)
        add_roff_option(out, &OPTION_TABLE[i]);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        add_roff(out, ".SH", SECTIONS[i].title);
        add_roff(out, ".", SECTIONS[i].text);
    }
}

int run_help(arguments_t *arguments, ctrf_error_t *error) {
    const command_t *command = NULL;
    int manual;
    if (choose("--format", arguments->format, "text|man", &manual, error) ||
        (arguments->operands.count && find_command(arguments->operands.items[0], &command, error)))
        return -1;
    if (!manual)
        return show_help(command, error);
    buffer_t text = {0};
    add_manual(&text);
    int status = write_whole(NULL, &text, error);
    free(text.bytes);
    return status;
}
