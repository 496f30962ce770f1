/* The command line. One table of options drives the parser, the help and the manual page. */
#ifndef CTRF_COMMAND_ARGUMENTS_H
#define CTRF_COMMAND_ARGUMENTS_H

#include "input/plan.h"

enum {
    FIT = 1,
    PREDICT = 2,
    TOPICS = 4,
    EVAL = 8,
    ANNOTATE = 16,
    REPORT = 32,
    OPTIONS = 64,
    HELP = 128,
    SUMMARIZE = 256,
    EDIT = 512
};

/* The processes that share a fit. The callbacks are those of ctrf_options_set_cluster. */
typedef struct {
    int32_t rank, size;
    ctrf_allreduce_fn allreduce;
    ctrf_allgather_fn allgather;
} cluster_t;

typedef struct {
    const char *key;
    char *value;
} setting_t;

typedef struct {
    names_t examples;
    names_t operands, lists; /* `lists` are the files of words that were read */
    file_options_t file;
    request_t request;
    LIST(setting_t) settings; /* the library's options that the user gave */
    const char *output, *format, *method, *model, *prior, *title, *count;
    const char *period, *time_format, *cost_of, *save, *compared[2];
    names_t summaries, renames, merges, hides, restores;
    bool unsupervised, stream, quiet, help;
    bool effects, mentions, tokens, sentences, posteriors, feature_weights;
    const cluster_t *cluster; /* NULL for one process */
} arguments_t;

typedef enum {
    SWITCH,       /* sets the bool at `offset` */
    VALUE,        /* sets the string at `offset` */
    PAIR,         /* sets the two strings at `offset` */
    VALUES,       /* adds to the names at `offset` */
    CLASSES,      /* a switch that may name the label's column */
    SETTING,      /* sets the library's option `key`, to "true" if it takes no value */
    SETTING_FILE, /* sets it to a file's text */
    SETTING_SEEDS,
    SETTING_ANY
} option_kind_t;

typedef struct {
    const char *name, *value; /* `value` is NULL if it takes none */
    unsigned commands;
    option_kind_t kind;
    size_t offset;
    const char *key, *help;
} option_t;

extern const option_t OPTION_TABLE[];
extern const size_t OPTION_COUNT;

/* The letter of an option's short form, or 0. */
char short_form(const option_t *option);

/* `arguments` starts as zeros, and is freed even after a failure. words[0] is the command. */
int arguments_parse(arguments_t *arguments, unsigned command, int count, char **words,
                    ctrf_error_t *error);
void arguments_free(arguments_t *arguments);

/* The value that the user gave to one of the library's options, or NULL. */
const char *arguments_setting(const arguments_t *arguments, const char *key);

/* Passes on to the reader those of the library's options that say how to read a cell. */
void arguments_complete_request(arguments_t *arguments);

/* Makes the library's options from those that the user gave. */
int arguments_options(const arguments_t *arguments, ctrf_options_t **options, ctrf_error_t *error);

/* Sets `chosen` to the place of `value` among the '|'-parted `choices`; to 0 if it is NULL. */
int choose(const char *option, const char *value, const char *choices, int *chosen,
           ctrf_error_t *error);

/* Fails if writing to `path` would replace a file that the command reads. */
int check_not_an_input(const arguments_t *arguments, const char *path, ctrf_error_t *error);

#endif
