#include "commands/arguments.h"

#include "output/sink.h"

#include <getopt.h>
#include <unistd.h>

enum { FIRST_CODE = 256 };

static setting_t *find_setting(const arguments_t *arguments, const char *key) {
    for (size_t i = 0; i < arguments->settings.count; i++)
        if (strcmp(arguments->settings.items[i].key, key) == 0)
            return &arguments->settings.items[i];
    return NULL;
}

const char *arguments_setting(const arguments_t *arguments, const char *key) {
    const setting_t *setting = find_setting(arguments, key);
    return setting ? setting->value : NULL;
}

static void set(arguments_t *arguments, const char *key, const char *value) {
    setting_t *setting = find_setting(arguments, key);
    char *copy = allocated(strdup(value));
    if (setting) {
        free(setting->value);
        setting->value = copy;
    } else {
        LIST_PUSH(arguments->settings, (setting_t){key, copy});
    }
}

/* A mistyped path must not become a topic's name. */
static bool are_seeds(const char *value) {
    return (strpbrk(value, ":;") || !strpbrk(value, "./")) && access(value, F_OK);
}

/* A list that is given twice is both lists. */
static int add_list(arguments_t *arguments, const option_t *option, const char *value,
                    ctrf_error_t *error) {
    buffer_t text = {0};
    const char *earlier = arguments_setting(arguments, option->key);
    if (earlier)
        buffer_format(&text, "%s\n", earlier);
    int status = 0;
    if (option->kind == SETTING_SEEDS && are_seeds(value))
        buffer_text(&text, value);
    else if (read_text_file(value, NULL, &text, error))
        status = FAIL(error, "--%s: %s", option->name, error->message);
    else
        LIST_PUSH(arguments->lists, value);
    if (!status)
        set(arguments, option->key, text.bytes);
    free(text.bytes);
    return status;
}

static int refuse_twice(const char *prefix, const char *name, const char *first, const char *second,
                        ctrf_error_t *error) {
    if (!first || strcmp(first, second) == 0)
        return 0;
    return FAIL(error, "%s%s is given twice, as '%s' and as '%s'; it takes one value", prefix,
                shown(name).text, shown(first).text, shown(second).text);
}

static int set_value(const option_t *option, const char **field, const char *value,
                     ctrf_error_t *error) {
    const char *earlier = *field;
    *field = value;
    return refuse_twice("--", option->name, earlier, value, error);
}

static int set_once(arguments_t *arguments, const char *key, const char *value,
                    ctrf_error_t *error) {
    if (refuse_twice("the option ", key, arguments_setting(arguments, key), value, error))
        return -1;
    set(arguments, key, value);
    return 0;
}

/* getopt_long has given the first value. This takes the next word for the second. */
static int set_pair(arguments_t *arguments, const option_t *option, int count, char **words,
                    ctrf_error_t *error) {
    const char **pair = (const char **)((char *)arguments + option->offset);
    if (optind >= count || strncmp(words[optind], "--", 2) == 0)
        return FAIL(error, "--%s needs two values", option->name);
    return set_value(option, pair, optarg, error) ||
                   set_value(option, pair + 1, words[optind++], error)
               ? -1
               : 0;
}

static int apply(arguments_t *arguments, const option_t *option, char *value, ctrf_error_t *error) {
    void *field = (char *)arguments + option->offset;
    switch (option->kind) {
    case CLASSES:
    case SWITCH:
        *(bool *)field = true;
        if (value)
            LIST_PUSH(arguments->request.responses, value);
        return 0;
    case VALUE:
        return set_value(option, field, value, error);
    case VALUES:
        LIST_PUSH(*(names_t *)field, value);
        return 0;
    case SETTING:
        return set_once(arguments, option->key, value ? value : "true", error);
    case SETTING_ANY: {
        char *equals = strchr(value, '=');
        if (!equals)
            return FAIL(error, "--set takes KEY=VALUE, not '%s'", shown(value).text);
        *equals = '\0';
        return set_once(arguments, value, equals + 1, error);
    }
    default:
        return add_list(arguments, option, value, error);
    }
}

static const option_t *option_for(int code, unsigned command) {
    if (code >= FIRST_CODE)
        return &OPTION_TABLE[code - FIRST_CODE];
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (code && short_form(&OPTION_TABLE[i]) == code && (OPTION_TABLE[i].commands & command))
            return &OPTION_TABLE[i];
    return NULL;
}

static int refuse(int code, unsigned command, char **words, ctrf_error_t *error) {
    const option_t *option = option_for(code == ':' || code == '?' ? optopt : code, command);
    if (option)
        return FAIL(error, "--%s %s", option->name,
                    code == ':' ? "needs a value" : "takes no value");
    char letter[] = {'-', (char)(code == '?' || code == ':' ? optopt : code), '\0'};
    return FAIL(error, "`ctrf %s` has no option %s; see `ctrf help %s`", words[0],
                shown(letter[1] ? letter : words[optind - 1]).text, words[0]);
}

int arguments_parse(arguments_t *arguments, unsigned command, int count, char **words,
                    ctrf_error_t *error) {
    struct option *known = allocated(calloc(OPTION_COUNT + 1, sizeof *known)), *next = known;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const option_t *option = &OPTION_TABLE[i];
        int takes = option->kind == CLASSES ? optional_argument : option->value != NULL;
        if (option->commands & command)
            *next++ = (struct option){option->name, takes, NULL, FIRST_CODE + (int)i};
    }
    int status = 0, code;
    /* The leading '-' has operands come in order, as code 1, even under POSIXLY_CORRECT. */
    while (!status && (code = getopt_long(count, words, "-:o:qh", known, NULL)) != -1) {
        const option_t *option = option_for(code, command);
        if (code == 1)
            LIST_PUSH(arguments->operands, optarg);
        else if (option && option->kind == PAIR)
            status = set_pair(arguments, option, count, words, error);
        else if (option)
            status = apply(arguments, option, optarg, error);
        else
            status = refuse(code, command, words, error);
    }
    for (int i = optind; i < count; i++)
        LIST_PUSH(arguments->operands, words[i]);
    free(known);
    return status;
}

void arguments_free(arguments_t *arguments) {
    for (size_t i = 0; i < arguments->settings.count; i++)
        free(arguments->settings.items[i].value);
    free(arguments->settings.items);
    free(arguments->operands.items);
    free(arguments->lists.items);
    free(arguments->summaries.items);
    free(arguments->renames.items);
    free(arguments->merges.items);
    free(arguments->hides.items);
    free(arguments->restores.items);
    free(arguments->examples.items);
    free(arguments->request.texts.items);
    free(arguments->request.responses.items);
    free(arguments->request.features.items);
    free(arguments->request.categories.items);
}

void arguments_complete_request(arguments_t *arguments) {
    arguments->request.rating_order = arguments_setting(arguments, "rating_order");
    arguments->request.missing_values = arguments_setting(arguments, "missing_values");
}

int arguments_options(const arguments_t *arguments, ctrf_options_t **options, ctrf_error_t *error) {
    ctrf_status_t status = ctrf_options_create(options, error);
    for (size_t i = 0; !status && i < arguments->settings.count; i++) {
        const setting_t *setting = &arguments->settings.items[i];
        status = ctrf_options_set(*options, setting->key, setting->value, error);
    }
    return checked(status);
}

int choose(const char *option, const char *value, const char *choices, int *chosen,
           ctrf_error_t *error) {
    *chosen = 0;
    for (slice_t rest = slice_of(choices); rest.length > 0; ++*chosen) {
        slice_t choice = take_until(&rest, '|');
        if (!value || is_one_of(choice, value))
            return 0;
    }
    return FAIL(error, "%s is one of %s, not '%s'", option, choices, shown(value).text);
}

static int check_against(const char *path, const char *const *inputs, size_t count,
                         ctrf_error_t *error) {
    for (size_t i = 0; i < count; i++)
        if (inputs[i] && same_file(path, inputs[i]))
            return FAIL(error, "%s is an input, so it cannot be the output too", path);
    return 0;
}

int check_not_an_input(const arguments_t *arguments, const char *path, ctrf_error_t *error) {
    if (!path || strcmp(path, "-") == 0)
        return 0;
    const char *others[] = {arguments->file.path, arguments->file.vocabulary,
                            arguments->file.labels, arguments_setting(arguments, "vectors")};
    bool clash = check_against(path, arguments->operands.items, arguments->operands.count, error) ||
                 check_against(path, arguments->lists.items, arguments->lists.count, error) ||
                 check_against(path, arguments->examples.items, arguments->examples.count, error) ||
                 check_against(path, others, COUNT_OF(others), error);
    return clash ? -1 : 0;
}
