/* ctrf edit: renames, merges and hides a model's topics. */
#include "commands/commands.h"
#include "commands/job.h"

/* The arguments of ctrf_model_edit_topics. */
typedef struct {
    const ctrf_model_t *model;
    const char *names[CTRF_MAX_TOPICS];
    int32_t targets[CTRF_MAX_TOPICS], hidden[CTRF_MAX_TOPICS];
} edits_t;

enum { KEEP = -1 };

static int find_topic(const edits_t *edits, const char *option, slice_t name, size_t *topic,
                      ctrf_error_t *error) {
    name = trimmed(name);
    char *copy = allocated(strndup(name.bytes, name.length));
    int status = ctrf_model_find_topic(edits->model, copy, topic, error)
                     ? FAIL(error, "--%s: %s (`ctrf topics` lists them)", option, error->message)
                     : 0;
    free(copy);
    return status;
}

/* Reads "TOPIC=REST". */
static int split_pair(const edits_t *edits, const char *option, const char *pair, size_t *topic,
                      const char **rest, ctrf_error_t *error) {
    const char *equals = strchr(pair, '=');
    if (!equals)
        return FAIL(error, "--%s takes two names with = between them, not '%s'", option,
                    shown(pair).text);
    *rest = equals + 1 + strspn(equals + 1, " ");
    return find_topic(edits, option, (slice_t){pair, (size_t)(equals - pair)}, topic, error);
}

static int set_once(int32_t *values, size_t topic, int32_t value, ctrf_error_t *error) {
    if (values[topic] != KEEP && values[topic] != value)
        return FAIL(error, "two options disagree about topic %zu", topic);
    values[topic] = value;
    return 0;
}

static int read_edits(edits_t *edits, const arguments_t *arguments, ctrf_error_t *error) {
    size_t topic, target;
    const char *rest;
    for (size_t i = 0; i < arguments->renames.count; i++) {
        if (split_pair(edits, "rename", arguments->renames.items[i], &topic, &rest, error))
            return -1;
        if (edits->names[topic] && strcmp(edits->names[topic], rest) != 0)
            return FAIL(error, "--rename gives topic %zu two names", topic);
        edits->names[topic] = rest;
    }
    for (size_t i = 0; i < arguments->merges.count; i++)
        if (split_pair(edits, "merge", arguments->merges.items[i], &topic, &rest, error) ||
            find_topic(edits, "merge", slice_of(rest), &target, error) ||
            set_once(edits->targets, topic, (int32_t)target, error))
            return -1;
    for (size_t i = 0; i < arguments->hides.count; i++)
        if (find_topic(edits, "hide", slice_of(arguments->hides.items[i]), &topic, error) ||
            set_once(edits->hidden, topic, 1, error))
            return -1;
    for (size_t i = 0; i < arguments->restores.count; i++)
        if (find_topic(edits, "restore", slice_of(arguments->restores.items[i]), &topic, error) ||
            set_once(edits->hidden, topic, 0, error) ||
            set_once(edits->targets, topic, (int32_t)topic, error))
            return -1;
    return 0;
}

int run_edit(arguments_t *arguments, ctrf_error_t *error) {
    if (!arguments->renames.count && !arguments->merges.count && !arguments->hides.count &&
        !arguments->restores.count)
        return FAIL(error, "say what to change, with --rename, --merge, --hide or --restore");
    ctrf_model_t *model = NULL, *edited = NULL;
    if (load_model(arguments->operands.items[0], &model, error))
        return -1;
    edits_t edits = {.model = model};
    for (size_t topic = 0; topic < CTRF_MAX_TOPICS; topic++)
        edits.targets[topic] = edits.hidden[topic] = KEEP;
    bool failed =
        read_edits(&edits, arguments, error) ||
        ctrf_model_edit_topics(model, edits.names, edits.targets, edits.hidden, &edited, error) ||
        ctrf_model_save(edited, arguments->output, error);
    if (!failed)
        note("Saved %s.", arguments->output);
    ctrf_model_free(edited);
    ctrf_model_free(model);
    return failed ? -1 : 0;
}
