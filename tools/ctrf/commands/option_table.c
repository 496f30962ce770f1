#include "commands/arguments.h"

#define FIELD(kind, member) kind, offsetof(arguments_t, member), NULL
#define KEY(kind, key) kind, 0, key

enum {
    SCORING = PREDICT | TOPICS | EVAL | REPORT | SUMMARIZE,
    POOLING = REPORT | SUMMARIZE,
    PREPARING = FIT | ANNOTATE,
    READING = SCORING | PREPARING
};

const option_t OPTION_TABLE[] = {
    {"output", "PATH", FIT | EDIT, FIELD(VALUE, output), "Where to save the model."},
    {"output", "PATH", SCORING | ANNOTATE, FIELD(VALUE, output),
     "Write to this file, not to standard output."},
    {"format", "jsonl|csv", PREDICT, FIELD(VALUE, format),
     "The default is jsonl, or csv if the output's name ends with .csv."},
    {"format", "text|json", TOPICS | EVAL, FIELD(VALUE, format), "The default is text."},
    {"format", "text|json|csv", SUMMARIZE, FIELD(VALUE, format),
     "The default is text, or what the output's name ends with."},
    {"format", "text|json|markdown", OPTIONS, FIELD(VALUE, format), "The default is text."},
    {"format", "text|man", HELP, FIELD(VALUE, format), "The default is text."},

    {"text", "NAME", READING, FIELD(VALUES, request.texts),
     "The column of text. Repeat it to join several, such as a title and a body."},
    {"response", "NAME", PREPARING | EVAL | POOLING, FIELD(VALUES, request.responses),
     "The column of ratings or labels. Repeat it for several ratings."},
    {"classes", NULL, PREPARING, FIELD(CLASSES, request.classes),
     "The response is a class, by default in the column 'label'."},
    {"unsupervised", NULL, FIT, FIELD(SWITCH, unsupervised), "Learn topics with no response."},
    {"log-response", NULL, FIT, KEY(SETTING, "log_response"), "Fit the logarithm of the rating."},
    {"rating-order", "WORDS", READING & ~PREDICT, KEY(SETTING, "rating_order"),
     "For ratings in words, those words from lowest to highest, as in \"poor,fair,good\"."},
    {"missing", "VALUES", FIT | EVAL, KEY(SETTING, "missing_values"),
     "Ratings that mean \"not rated\", as in \"0,-1\"."},
    {"weight", "NAME", FIT | EVAL, FIELD(VALUE, request.weight),
     "A column that says how much each row counts."},
    {"class-weights", "balanced", FIT, KEY(SETTING, "class_weights"),
     "Count a rare class as much as a common one."},
    {"feature", "NAME", PREPARING, FIELD(VALUES, request.features),
     "A column to use as a document feature: numbers, or else categories. May be repeated."},
    {"category", "NAME", PREPARING, FIELD(VALUES, request.categories),
     "The same, for a column whose numbers stand for categories."},
    {"id", "NAME", PREDICT | ANNOTATE | REPORT, FIELD(VALUE, request.id),
     "The column to pass through. The default is 'id', if there is one."},
    {"by", "NAME", POOLING, FIELD(VALUE, request.group),
     "A column to compare by, such as the hotel or product."},
    {"time", "NAME", POOLING, FIELD(VALUE, request.time),
     "A column of dates, for trends: ISO dates, Unix times, or dates with the month's name."},
    {"time-format", "dmy|mdy|ymd", POOLING, FIELD(VALUE, time_format),
     "The order of the numbers in dates such as 03/04/2020."},
    {"period", "UNIT", POOLING, FIELD(VALUE, period),
     "day, week, month, quarter or year. The default suits the span of the dates."},
    {"compare", "A B", POOLING, FIELD(PAIR, compared), "Two groups, or two periods, to compare."},
    {"cost-of", "NAME", POOLING, FIELD(VALUE, cost_of),
     "The response that costs are in, if not the model's first."},
    {"save", "PATH", SUMMARIZE, FIELD(VALUE, save),
     "Also save the summary, for a later --include."},
    {"include", "PATH", SUMMARIZE, FIELD(VALUES, summaries),
     "Add the reviews of a saved summary. May be repeated."},
    {"title", "TEXT", REPORT, FIELD(VALUE, title), "The page's title."},

    {"rename", "TOPIC=NAME", EDIT, FIELD(VALUES, renames), "Give a topic a new name."},
    {"merge", "TOPIC=TARGET", EDIT, FIELD(VALUES, merges), "Make a topic part of another."},
    {"hide", "TOPIC", EDIT, FIELD(VALUES, hides), "Leave a topic out of mentions and lists."},
    {"restore", "TOPIC", EDIT, FIELD(VALUES, restores), "Undo a topic's merging or hiding."},

    {"topics", "K|auto", FIT, KEY(SETTING, "topics"),
     "The number of topics; auto chooses it on the training data. The default is 20, or fewer for "
     "little text."},
    {"preset", "default|paper", PREPARING, KEY(SETTING, "preset"),
     "The paper preset has its English features and links, and predicts from topic shares alone."},
    {"method", "mle|maxmargin", FIT, FIELD(VALUE, method),
     "Maximum likelihood, which is the default, or max-margin learning."},
    {"seed", "N", FIT, KEY(SETTING, "seed"), "The seed of the random start."},
    {"seed-words", "SEEDS", FIT, KEY(SETTING_SEEDS, "seed_words"),
     "Name topics, as in \"food; service: staff, front desk\", or a file with one a line."},
    {"examples", "FILE", FIT, FIELD(VALUES, examples),
     "Labelled sentences that teach the named topics: JSON Lines with text and aspects."},
    {"vectors", "FILE", FIT, KEY(SETTING, "vectors"),
     "Word vectors in word2vec's text form, in place of the built-in English ones."},
    {"stop-words", "FILE", PREPARING, KEY(SETTING_FILE, "stop_words"),
     "Your own list of words to keep out of topics."},
    {"denying-words", "FILE", PREPARING, KEY(SETTING_FILE, "denying_words"),
     "Your own list of words such as \"not\"."},
    {"polarity-lexicon", "FILE", PREPARING, KEY(SETTING_FILE, "polarity_lexicon"),
     "Your own lexicon, with a word and a signed number on each line."},
    {"from", "MODEL", FIT, FIELD(VALUE, model),
     "Start from this model, and keep its topic numbers, columns, method and options. Give all the "
     "documents, or the new ones alone; for anything else, set warm_documents."},
    {"prior", "MODEL", FIT, FIELD(VALUE, prior),
     "Borrow from this model's word weights, as far as held-out documents support them. It may be "
     "of "
     "other goods and on any scale."},
    {"model", "MODEL", ANNOTATE, FIELD(VALUE, model), "Annotate as this model does."},
    {"checkpoint", "PATH", FIT, KEY(SETTING, "checkpoint"),
     "Save progress here, and resume from it if the same fit left it. It is removed after the "
     "fit."},
    {"stream", NULL, FIT, FIELD(SWITCH, stream),
     "Read the input piece by piece, as is always done past 64 MB. The model is the same."},

    {"effects", NULL, PREDICT, FIELD(SWITCH, effects),
     "Add the contributions in the rating's own units."},
    {"mentions", NULL, PREDICT, FIELD(SWITCH, mentions),
     "Add the stretches of text that are about a topic, each with its sentiment and polarity."},
    {"tokens", NULL, PREDICT, FIELD(SWITCH, tokens),
     "Add each token's byte span, topic and contribution."},
    {"sentences", NULL, PREDICT, FIELD(SWITCH, sentences),
     "Add the same for each sentence, and its sentiment and polarity."},
    {"posteriors", NULL, PREDICT, FIELD(SWITCH, posteriors),
     "Add the tokens, each with its probability of each topic."},
    {"feature-weights", NULL, PREDICT, FIELD(SWITCH, feature_weights),
     "Add the document's weight for each feature and topic."},
    {"interval", "SHARE", PREDICT | EVAL, KEY(SETTING, "interval"),
     "The share of ratings that an interval should cover. The default is 0.9."},
    {"words", "N", TOPICS, FIELD(VALUE, count),
     "The length of each list of words. The default is 10, or 20 in JSON."},

    {"input-format", "FORMAT", READING, FIELD(VALUE, file.format),
     "csv, tsv, jsonl, json, conllu, ldac, or lines for one plain text a line. All but lines are "
     "found "
     "from the content."},
    {"records", "NAME", READING, FIELD(VALUE, file.list),
     "The JSON member whose list holds the reviews, such as data.reviews."},
    {"skip-bad-rows", NULL, READING & ~PREDICT, FIELD(SWITCH, request.skips_bad_rows),
     "Leave out and count the rows that cannot be read."},
    {"delimiter", "CHAR", READING, FIELD(VALUE, file.delimiter),
     "What parts a table's cells, if not a comma, semicolon or tab."},
    {"no-header", NULL, READING, FIELD(SWITCH, file.no_header),
     "The table has no header; its columns are numbered from 1."},
    {"encoding", "NAME", READING, FIELD(VALUE, file.encoding),
     "The input's encoding if it is not UTF-8, such as windows-1252 or utf-16."},
    {"decimal-comma", NULL, READING, FIELD(SWITCH, file.decimal_comma),
     "Read 1,234 as a decimal. 4,5 needs no option."},
    {"vocabulary", "FILE", READING, FIELD(VALUE, file.vocabulary), "LDA-C's words, one a line."},
    {"labels", "FILE", READING, FIELD(VALUE, file.labels),
     "LDA-C's ratings or labels, one a line."},

    {"threads", "N", READING, KEY(SETTING, "threads"), "The default, 0, uses all cores allowed."},
    {"set", "KEY=VALUE", READING, KEY(SETTING_ANY, NULL),
     "Set any option of the library; `ctrf options` lists them. May be repeated."},
    {"quiet", NULL, READING | EDIT, FIELD(SWITCH, quiet), "Show only warnings and errors."},
    {"help", NULL, READING | EDIT | OPTIONS | HELP, FIELD(SWITCH, help),
     "Show the command's help."},
};

const size_t OPTION_COUNT = COUNT_OF(OPTION_TABLE);

char short_form(const option_t *option) {
    return (char)(is_one_of(slice_of(option->name), "output|quiet|help") ? option->name[0] : 0);
}
