#include "commands/commands.h"

#include "base/terminal.h"
#include "output/sink.h"

enum { EXIT_USAGE = 2 };

const command_t COMMANDS[] = {
    {"fit", "FILE -o MODEL", FIT, 1, SIZE_MAX, run_fit, "Learn topics and ratings from reviews",
     "Fits a model and saves it as one file. Rows without text are left out, and those without a "
     "rating help only the topics. A summary follows on standard error.",
     "ctrf fit reviews.csv -o hotel.ctrf\n"
     "ctrf fit reviews.csv -o hotel.ctrf --text Title --text Body --response Stars\n"
     "ctrf fit posts.jsonl.gz -o posts.ctrf --classes --topics auto\n"
     "ctrf fit today.csv -o hotel.ctrf --from hotel.ctrf"},
    {"predict", "MODEL FILE", PREDICT, 2, 2, run_predict, "Predict and explain each document",
     "Writes one result for each document, in order: the prediction, the topic shares, and each "
     "topic's contribution to the score. On a pipe, it answers each line as it arrives.",
     "ctrf predict hotel.ctrf new.csv --id review_id -o predictions.csv\n"
     "echo 'The staff were rude.' | ctrf predict hotel.ctrf - --input-format lines --tokens"},
    {"summarize", "MODEL FILE", SUMMARIZE, 2, 2, run_summarize,
     "Find the top complaints, trends and differences",
     "Gives the share of reviews that mention each topic, complain about it and praise it, and "
     "what its complaints cost, with intervals, phrases and quotes: overall, by group and by "
     "period.",
     "ctrf summarize hotel.ctrf reviews.csv --time date\n"
     "ctrf summarize hotel.ctrf reviews.csv --by hotel --compare Ritz Savoy\n"
     "ctrf summarize hotel.ctrf reviews.csv --by hotel --format csv"},
    {"topics", "MODEL [FILE]", TOPICS, 1, 2, run_topics, "Show each topic's words and effect",
     "Lists each topic's share, its effect on the rating, and its most probable, distinctive, "
     "praising and damning words. With a FILE, the figures are that file's, and quotes from it "
     "follow.",
     "ctrf topics hotel.ctrf\n"
     "ctrf topics hotel.ctrf reviews.csv --format json"},
    {"edit", "MODEL -o MODEL", EDIT, 1, 1, run_edit, "Rename, merge and hide topics",
     "Saves a copy of the model with its topics edited, and the same predictions. A TOPIC is its "
     "number or its name before this edit. Each option may be repeated.",
     "ctrf edit hotel.ctrf -o hotel.ctrf --rename 3=breakfast --merge 7=3 --hide 12"},
    {"eval", "MODEL FILE", EVAL, 2, 2, run_eval, "Score a model on unseen documents",
     "Gives R2 and RMSE or accuracy, each beside the trivial predictor's, the coherence of the "
     "topics, and the likelihood by document completion.",
     "ctrf eval hotel.ctrf test.csv"},
    {"report", "MODEL FILE -o PAGE", REPORT, 2, 2, run_report,
     "Make a page of complaints, trends and reviews",
     "Writes one HTML page that works offline: the top complaints, trends and comparisons, and the "
     "reviews, "
     "searchable and coloured by topic.",
     "ctrf report hotel.ctrf reviews.csv --by hotel --time date -o report.html"},
    {"annotate", "FILE", ANNOTATE, 1, 1, run_annotate, "Write the tokens that the library sees",
     "Writes each document's tokens, features and links as JSON Lines, with its ratings or label. "
     "Every command reads that form, so you can add features of your own.",
     "ctrf annotate reviews.csv --preset paper -o tokens.jsonl\n"
     "ctrf fit tokens.jsonl --preset paper -o paper.ctrf"},
    {"options", "", OPTIONS, 0, 0, run_options, "List the library's options",
     "Lists every key that --set takes, with its range and default.", "ctrf options"},
    {"help", "[COMMAND]", HELP, 0, 1, run_help, "Show a command's options and examples",
     "Shows the help of one command, or lists them all.", "ctrf help fit"},
};

const size_t COMMAND_COUNT = COUNT_OF(COMMANDS);

int find_command(const char *name, const command_t **command, ctrf_error_t *error) {
    for (*command = COMMANDS; *command < COMMANDS + COMMAND_COUNT; ++*command)
        if (strcmp((*command)->name, name) == 0)
            return 0;
    return FAIL(error, "there is no command '%s'; see `ctrf help`", shown(name).text);
}

static int check_usage(const command_t *command, const arguments_t *arguments,
                       ctrf_error_t *error) {
    size_t count = arguments->operands.count;
    size_t most = command->bit == FIT && !arguments->cluster ? 1 : command->most_operands;
    if (count > most)
        describe(error, "'%s' is one word too many%s", shown(arguments->operands.items[most]).text,
                 arguments->request.classes ? " (--response names the column of classes)" : "");
    else if (count < command->least_operands)
        describe(error, "a file's name is missing (- is standard input)");
    else if (command->bit & (FIT | EDIT) && !arguments->output)
        describe(error, "-o must say where to save the model");
    else
        return 0;
    return FAIL(error, "%s\nUsage: ctrf %s %s [OPTION]...", error->message, command->name,
                command->operands);
}

static int show_version(ctrf_error_t *error) {
    buffer_t text = {0};
    buffer_format(&text, "ctrf %s\n", ctrf_version());
    int status = write_whole(NULL, &text, error);
    free(text.bytes);
    return status;
}

static int run(int count, char **words, arguments_t *arguments, ctrf_error_t *error) {
    if (count < 2) {
        describe(error, "give a command, as in `ctrf fit reviews.csv -o model.ctrf`; `ctrf help` "
                        "lists them");
        return EXIT_USAGE;
    }
    if (strcmp(words[1], "--version") == 0)
        return show_version(error) ? EXIT_FAILURE : 0;
    if (is_one_of(slice_of(words[1]), "--help|-h"))
        return show_help(NULL, error) ? EXIT_FAILURE : 0;
    const command_t *command;
    if (find_command(words[1], &command, error) ||
        arguments_parse(arguments, command->bit, count - 1, words + 1, error))
        return EXIT_USAGE;
    if (arguments->help)
        return show_help(command, error) ? EXIT_FAILURE : 0;
    if (arguments->cluster && !(command->bit & (FIT | HELP))) {
        describe(error, "only fit runs on several ranks; use `ctrf %s`", command->name);
        return EXIT_USAGE;
    }
    if (check_usage(command, arguments, error))
        return EXIT_USAGE;
    if (arguments->quiet) {
        silence_notes();
        progress_disable();
    }
    return command->run(arguments, error) ? EXIT_FAILURE : 0;
}

int run_command_line(int count, char **words, const cluster_t *cluster) {
    arguments_t arguments = {.cluster = cluster};
    ctrf_error_t error = {0};
    bool speaks = !cluster || cluster->rank == 0;
    if (!speaks) {
        silence_notes();
        progress_disable();
    }
    interrupt_install();
    int status = run(count, words, &arguments, &error);
    progress_clear();
    if (status && speaks)
        show_error(&error);
    arguments_free(&arguments);
    return status;
}
