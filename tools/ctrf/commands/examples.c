#include "commands/examples.h"

#include "input/json_lines.h"
#include "input/json_scan.h"
#include "input/source.h"

static const char MEMBER_PREFIX[] = "aspects.";

typedef struct {
    record_t row;
    buffer_t listed; /* the strings of a list, each followed by NUL */
    names_t topics;
} example_t;

/* The members of the object follow it as fields, each with its own members after it. */
static void take_keys(example_t *example, const field_t *object) {
    const record_t *row = &example->row;
    const char *inner = NULL;
    for (const field_t *field = object + 1; field < row->fields.items + row->fields.count;
         field++) {
        const char *name = field_name(row, field);
        if (strncmp(name, MEMBER_PREFIX, strlen(MEMBER_PREFIX)) != 0)
            return;
        if (inner && strncmp(name, inner, strlen(inner)) == 0 && name[strlen(inner)] == '.')
            continue;
        inner = field->kind == FIELD_NESTED ? name : NULL;
        if (field->kind != FIELD_LITERAL || !is_one_of(field_value(row, field), "false"))
            LIST_PUSH(example->topics, name + strlen(MEMBER_PREFIX));
    }
}

static bool take_strings(example_t *example, slice_t rest) {
    buffer_t *listed = &example->listed;
    ctrf_error_t unused;
    buffer_clear(listed);
    for (; json_take_symbol(&rest, '"'); json_take_symbol(&rest, ',')) {
        if (json_take_string(&rest, listed, &unused))
            return false;
        buffer_char(listed, '\0');
    }
    for (size_t at = 0; at < listed->length; at += strlen(listed->bytes + at) + 1)
        LIST_PUSH(example->topics, listed->bytes + at);
    return json_take_symbol(&rest, ']');
}

/* The keys of an object, the strings of a list, or one string. False for anything else. */
static bool list_topics(example_t *example, const field_t *aspects) {
    slice_t value = field_value(&example->row, aspects);
    example->topics.count = 0;
    if (aspects && aspects->kind == FIELD_NESTED) {
        if (json_take_symbol(&value, '['))
            return take_strings(example, value);
        take_keys(example, aspects);
        return true;
    }
    if (value.length > 0)
        LIST_PUSH(example->topics, value.bytes);
    return aspects && aspects->kind == FIELD_TEXT;
}

static int add_example(example_t *example, slice_t line, ctrf_options_t *options,
                       ctrf_error_t *error) {
    record_t *row = &example->row;
    const field_t *text, *aspects;
    record_clear(row);
    if (json_line_parse(line, row, error) || record_find(row, "text", &text, error) ||
        record_find(row, "aspects", &aspects, error) || !text || text->kind != FIELD_TEXT ||
        !list_topics(example, aspects))
        return FAIL(error, "an example is a line such as {\"text\": \"Slow staff.\", \"aspects\": "
                           "[\"service\"]}, with [] for a sentence on no topic");
    slice_t words = field_value(row, text);
    return checked(ctrf_options_add_example(options, words.bytes, words.length,
                                            example->topics.items, example->topics.count, error));
}

static int read_lines(source_t *source, example_t *example, ctrf_options_t *options,
                      ctrf_error_t *error) {
    size_t labels = 0;
    slice_t line;
    for (int more; (more = source_filled_line(source, &line, error));) {
        if (more < 0 || source_check(source, error))
            return -1;
        if (add_example(example, line, options, error))
            return FAIL_HERE(source, error, "%s", error->message);
        labels += example->topics.count;
    }
    return labels ? 0 : FAIL(error, "%s has no example with an aspect", source_name(source));
}

int read_examples(const char *path, ctrf_options_t *options, ctrf_error_t *error) {
    source_t *source = NULL;
    example_t example = {0};
    int status = source_open(path, NULL, NULL, &source, error);
    if (!status)
        status = read_lines(source, &example, options, error);
    source_close(source);
    record_free(&example.row);
    free(example.listed.bytes);
    free(example.topics.items);
    return status ? FAIL(error, "--examples: %s", error->message) : 0;
}
