#include "commands/examples.h"

#include "base/buffer.h"
#include "input/source.h"

#include <jansson.h>

typedef LIST(const char *) topics_t;

/* The keys of an object, the strings of a list, or one string. False for anything else. */
static bool list_topics(json_t *aspects, topics_t *topics) {
    const char *key;
    json_t *value;
    size_t index;
    topics->count = 0;
    json_object_foreach(aspects, key, value) {
        if (!json_is_false(value))
            LIST_PUSH(*topics, key);
    }
    json_array_foreach(aspects, index, value) {
        if (!json_is_string(value))
            return false;
        LIST_PUSH(*topics, json_string_value(value));
    }
    if (json_string_length(aspects))
        LIST_PUSH(*topics, json_string_value(aspects));
    return json_is_object(aspects) || json_is_array(aspects) || json_is_string(aspects);
}

static int add_example(const source_t *source, json_t *row, topics_t *topics,
                       ctrf_options_t *options, ctrf_error_t *error) {
    json_t *text = json_object_get(row, "text");
    if (!json_is_string(text) || !list_topics(json_object_get(row, "aspects"), topics))
        return FAIL_HERE(source, error,
                         "an example is a line such as {\"text\": \"Slow staff.\", \"aspects\": "
                         "[\"service\"]}, with [] for a sentence on no topic");
    if (ctrf_options_add_example(options, json_string_value(text), json_string_length(text),
                                 topics->items, topics->count, error))
        return FAIL_HERE(source, error, "%s", error->message);
    return 0;
}

static int read_lines(source_t *source, topics_t *topics, ctrf_options_t *options,
                      ctrf_error_t *error) {
    size_t labels = 0;
    slice_t line;
    for (int more; (more = source_filled_line(source, &line, error));) {
        if (more < 0 || source_check(source, error))
            return -1;
        json_t *row = json_loadb(line.bytes, line.length, 0, NULL);
        int status = add_example(source, row, topics, options, error);
        json_decref(row);
        if (status)
            return -1;
        labels += topics->count;
    }
    return labels ? 0 : FAIL(error, "%s has no example with an aspect", source_name(source));
}

int read_examples(const char *path, ctrf_options_t *options, ctrf_error_t *error) {
    source_t *source = NULL;
    topics_t topics = {0};
    int status = source_open(path, NULL, NULL, &source, error);
    if (!status)
        status = read_lines(source, &topics, options, error);
    source_close(source);
    free(topics.items);
    return status ? FAIL(error, "--examples: %s", error->message) : 0;
}
