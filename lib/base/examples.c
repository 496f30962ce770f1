#include "base/examples.h"

#include "base/options.h"
#include "base/random.h"

void ctrf_examples_free(ctrf_examples *examples) {
    ctrf_strings_free(&examples->names);
    CTRF_FREE_ALL(examples->texts.at, examples->labels.at, examples->ends.at);
}

static ctrf_status_t check_name(const char *name, size_t example, ctrf_error_t *error) {
    CTRF_REQUIRE(name, error);
    size_t length = strlen(name);
    if (length && strcspn(name, ":;\n") == length && (unsigned char)name[0] > ' ' &&
        (unsigned char)name[length - 1] > ' ')
        return CTRF_OK;
    return CTRF_FAIL(
        error, CTRF_ERROR_ARGUMENT,
        "example %zu: '%.100s' cannot name a topic, since it is empty, has ':', ';' or a "
        "line break, or begins or ends with a blank",
        example, name);
}

/* All room is made first, so that a failure changes nothing. */
static ctrf_status_t make_room(ctrf_examples *examples, size_t length, const char *const *topics,
                               size_t count, ctrf_error_t *error) {
    size_t bytes = examples->names.bytes.size;
    for (size_t i = 0; i < count; i++) {
        CTRF_TRY(check_name(topics[i], examples->ends.size, error));
        bytes += strlen(topics[i]) + 1;
    }
    CTRF_TRY(ctrf_strings_reserve(&examples->names, ctrf_strings_size(&examples->names) + count,
                                  bytes, error));
    CTRF_TRY(CTRF_RESERVE(examples->texts, examples->texts.size + length, error));
    CTRF_TRY(CTRF_RESERVE(examples->labels, examples->labels.size + count, error));
    return CTRF_RESERVE(examples->ends, examples->ends.size + 1, error);
}

ctrf_status_t ctrf_options_add_example(ctrf_options_t *options, const char *text, size_t length,
                                       const char *const *topics, size_t count,
                                       ctrf_error_t *error) {
    CTRF_REQUIRE(options, error);
    if (length)
        CTRF_REQUIRE(text, error);
    if (count)
        CTRF_REQUIRE(topics, error);
    ctrf_examples *examples = &options->examples;
    if (length > CTRF_MAX_DOCUMENT_BYTES || count > CTRF_MAX_TOPICS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT,
                         "example %zu passes the limit of %d bytes or %d topics",
                         examples->ends.size, CTRF_MAX_DOCUMENT_BYTES, CTRF_MAX_TOPICS);
    CTRF_TRY(make_room(examples, length, topics, count, error));
    for (size_t i = 0; i < count; i++)
        CTRF_TRY(ctrf_strings_add(&examples->names, topics[i], strlen(topics[i]),
                                  &examples->labels.at[examples->labels.size++], error));
    CTRF_TRY(CTRF_APPEND(examples->texts, text, length, error));
    ctrf_example_end end = {examples->texts.size, examples->labels.size};
    return CTRF_PUSH(examples->ends, end, error);
}

uint64_t ctrf_examples_digest(const ctrf_examples *examples) {
    uint64_t digest = 0;
    for (size_t i = 0; i < examples->texts.size; i++)
        digest = ctrf_mix(digest) + (unsigned char)examples->texts.at[i];
    for (size_t i = 0; i < examples->names.bytes.size; i++)
        digest = ctrf_mix(digest) + (unsigned char)examples->names.bytes.at[i];
    for (size_t i = 0; i < examples->labels.size; i++)
        digest = ctrf_mix(digest) + examples->labels.at[i];
    for (size_t i = 0; i < examples->ends.size; i++)
        digest =
            ctrf_mix(ctrf_mix(digest) + examples->ends.at[i].text) + examples->ends.at[i].labels;
    return digest;
}

static ctrf_status_t list_names(const ctrf_strings *names, ctrf_bytes *list, ctrf_error_t *error) {
    for (size_t i = 0; i < ctrf_strings_size(names); i++) {
        size_t length;
        const char *name = ctrf_strings_get(names, i, &length);
        CTRF_TRY(CTRF_APPEND(*list, name, length, error));
        CTRF_TRY(CTRF_APPEND(*list, ":\n", 2, error));
    }
    return CTRF_PUSH(*list, '\0', error);
}

ctrf_status_t ctrf_examples_name_topics(const ctrf_examples *examples, ctrf_options_t *options,
                                        ctrf_error_t *error) {
    ctrf_bytes list = {0};
    ctrf_status_t status = list_names(&examples->names, &list, error);
    if (status == CTRF_OK)
        status = ctrf_options_set(options, "seed_words", list.at, error);
    free(list.at);
    return status;
}
