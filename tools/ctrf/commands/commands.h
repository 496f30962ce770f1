/* The commands. Each returns 0, or -1 with the cause in `error`. */
#ifndef CTRF_COMMAND_COMMANDS_H
#define CTRF_COMMAND_COMMANDS_H

#include "commands/arguments.h"

typedef int command_fn(arguments_t *arguments, ctrf_error_t *error);

command_fn run_fit, run_predict, run_topics, run_eval, run_annotate, run_report, run_summarize,
    run_edit, run_options, run_help;

typedef struct {
    const char *name, *operands;
    unsigned bit;
    size_t least_operands, most_operands;
    command_fn *run;
    const char *summary, *description;
    const char *examples; /* one a line */
} command_t;

extern const command_t COMMANDS[];
extern const size_t COMMAND_COUNT;

int find_command(const char *name, const command_t **command, ctrf_error_t *error);

/* Writes the help of one command, or if that is NULL, of them all. */
int show_help(const command_t *command, ctrf_error_t *error);

/* Adds `text` in lines of the terminal's usual width. The first goes on from the end of `out`. */
void add_wrapped(buffer_t *out, const char *text, size_t indent);

/* Runs a command line, and returns the exit status. `cluster` is NULL for one process. */
int run_command_line(int count, char **words, const cluster_t *cluster);

#endif
