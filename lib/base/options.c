#include "base/options.h"

#include "platform/float_mode.h"
#include "platform/libc.h"

#include <math.h>
#include <pthread.h>

static ctrf_options_t defaults;

/* The place of `value` among the alternatives of `range`, or SIZE_MAX. */
static size_t find_choice(const char *range, const char *value) {
    for (size_t choice = 0;; choice++) {
        size_t length = strcspn(range, "|");
        if (strlen(value) == length && !memcmp(range, value, length))
            return choice;
        if (!range[length])
            return SIZE_MAX;
        range += length + 1;
    }
}

static bool parse_number(const ctrf_option *option, const char *value, double *number) {
    if (!strcmp(value, "auto") && strstr(option->range, "|auto")) {
        *number = 0;
        return true;
    }
    char *end;
    *number = ctrf_strtod(value, &end);
    return end != value && !*end && *number >= ctrf_strtod(option->range, NULL) &&
           *number <= ctrf_strtod(strstr(option->range, "..") + 2, NULL) &&
           (option->type == CTRF_REAL || *number == floor(*number));
}

/* Stores `value` in `settings` if it is valid. */
static bool parse(const ctrf_option *option, const char *value, ctrf_settings *settings) {
    void *field = (char *)settings + option->offset;
    if (option->type == CTRF_TEXT) {
        *(const char **)field = value;
    } else if (option->type == CTRF_BOOLEAN) {
        size_t choice = find_choice("false|true|0|1|no|yes", value);
        if (choice == SIZE_MAX)
            return false;
        *(bool *)field = choice % 2;
    } else if (option->type == CTRF_CHOICE) {
        size_t choice = find_choice(option->range, value);
        if (choice == SIZE_MAX)
            return false;
        *(size_t *)field = choice;
    } else {
        double number;
        if (!parse_number(option, value, &number))
            return false;
        if (option->type == CTRF_REAL)
            *(double *)field = number;
        else
            *(size_t *)field = (size_t)number;
    }
    return true;
}

const char *ctrf_options_text(const ctrf_options_t *options, size_t row) {
    const ctrf_option *option = &ctrf_option_table[row];
    if (options->given[row])
        return options->given[row];
    return options->settings.preset == CTRF_PRESET_PAPER && option->paper ? option->paper
                                                                          : option->standard;
}

static void parse_all(ctrf_options_t *options) {
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++)
        parse(&ctrf_option_table[row], ctrf_options_text(options, row), &options->settings);
}

static void make_defaults(void) {
    CTRF_OWN_FLOAT_MODE(host);
    defaults.cluster.size = 1;
    parse_all(&defaults);
}

const ctrf_options_t *ctrf_options_or_default(const ctrf_options_t *options) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_defaults);
    return options ? options : &defaults;
}

size_t ctrf_option_find(const char *key) {
    size_t row = 0;
    while (row < CTRF_OPTION_COUNT && strcmp(ctrf_option_table[row].key, key) != 0)
        row++;
    return row;
}

ctrf_status_t ctrf_options_create(ctrf_options_t **options, ctrf_error_t *error) {
    CTRF_REQUIRE(options, error);
    *options = NULL;
    CTRF_TRY(CTRF_NEW(*options, 1, error));
    **options = *ctrf_options_or_default(NULL);
    return CTRF_OK;
}

void ctrf_options_free(ctrf_options_t *options) {
    for (size_t row = 0; options && row < CTRF_OPTION_COUNT; row++)
        free(options->given[row]);
    if (options)
        ctrf_examples_free(&options->examples);
    free(options);
}

ctrf_status_t ctrf_options_set(ctrf_options_t *options, const char *key, const char *value,
                               ctrf_error_t *error) {
    CTRF_REQUIRE(options, error);
    CTRF_REQUIRE(key, error);
    CTRF_REQUIRE(value, error);
    CTRF_OWN_FLOAT_MODE(host);
    size_t row = ctrf_option_find(key);
    if (row == CTRF_OPTION_COUNT)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "there is no option '%.100s'", key);

    const ctrf_option *option = &ctrf_option_table[row];
    char *copy;
    CTRF_TRY(CTRF_NEW(copy, strlen(value) + 1, error));
    memcpy(copy, value, strlen(value) + 1);
    if (!parse(option, copy, &options->settings)) {
        static const char *const rules[] = {"a whole number in ", "a number in ", "true or false",
                                            "one of ", "text"};
        free(copy);
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "option '%s' is '%.100s', and must be %s%s",
                         key, value, rules[option->type], option->range);
    }
    free(options->given[row]);
    options->given[row] = copy;
    if (option->offset == offsetof(ctrf_settings, preset))
        parse_all(options);
    return CTRF_OK;
}

ctrf_status_t ctrf_options_restore(ctrf_options_t *options, const char *key, const char *value,
                                   ctrf_error_t *error) {
    size_t row = ctrf_option_find(key);
    if (row < CTRF_OPTION_COUNT && (!ctrf_option_table[row].kept || options->given[row]))
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "option '%s' is out of place", key);
    return ctrf_options_set(options, key, value, error);
}

ctrf_status_t ctrf_options_complete(ctrf_options_t *options, ctrf_error_t *error) {
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++) {
        const ctrf_option *option = &ctrf_option_table[row];
        const char *value = option->absent ? option->absent : ctrf_options_text(options, row);
        if (option->kept && !options->given[row])
            CTRF_TRY(ctrf_options_set(options, option->key, value, error));
    }
    return CTRF_OK;
}

size_t ctrf_option_count(void) {
    return CTRF_OPTION_COUNT;
}

const char *ctrf_option_describe(size_t option, int32_t field) {
    if (option >= CTRF_OPTION_COUNT || field < 0 || field > CTRF_OPTION_HELP)
        return NULL;
    static const char *const types[] = {"integer", "real", "boolean", "choice", "text"};
    const ctrf_option *row = &ctrf_option_table[option];
    const char *fields[] = {row->key,
                            types[row->type],
                            row->range,
                            row->standard,
                            row->paper ? row->paper : row->standard,
                            row->help};
    return fields[field];
}

ctrf_status_t ctrf_options_set_progress(ctrf_options_t *options, ctrf_progress_fn progress,
                                        void *user, ctrf_error_t *error) {
    CTRF_REQUIRE(options, error);
    options->progress = progress;
    options->progress_user = user;
    return CTRF_OK;
}

ctrf_status_t ctrf_options_set_start(ctrf_options_t *options, const ctrf_model_t *model,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(options, error);
    options->start = model;
    return CTRF_OK;
}

ctrf_status_t ctrf_options_set_prior(ctrf_options_t *options, const ctrf_model_t *model,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(options, error);
    options->prior = model;
    return CTRF_OK;
}

ctrf_status_t ctrf_options_set_cluster(ctrf_options_t *options, int32_t rank, int32_t size,
                                       ctrf_allreduce_fn allreduce, ctrf_allgather_fn allgather,
                                       void *user, ctrf_error_t *error) {
    CTRF_REQUIRE(options, error);
    CTRF_REQUIRE(allreduce, error);
    CTRF_REQUIRE(allgather, error);
    if (rank < 0 || rank >= size)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "rank %d is not among %d ranks", rank, size);
    options->cluster =
        (ctrf_cluster){(size_t)rank, (size_t)size, allreduce, allgather, user, false};
    return CTRF_OK;
}
