#include "model/edits.h"

#include "model/model.h"
#include "platform/float_mode.h"

void ctrf_edits_free(ctrf_edits *edits) {
    CTRF_FREE_ALL(edits->topics.at, edits->shares.at, edits->effects.at);
}

void ctrf_edits_transfer(ctrf_archive *archive, ctrf_edits *edits) {
    CTRF_ARCHIVE_MEMBER(archive, "edits.names", edits->topics, name);
    CTRF_ARCHIVE_MEMBER(archive, "edits.targets", edits->topics, target);
    CTRF_ARCHIVE_MEMBER(archive, "edits.hidden", edits->topics, hidden);
}

#define DEFINE_MERGE(function, type)                                                               \
    void function(const ctrf_edits *edits, __typeof__(type) *values, size_t rows) {                \
        for (size_t topic = 0, count = edits->topics.size; topic < count; topic++) {               \
            size_t target = edits->topics.at[topic].target;                                        \
            for (size_t row = 0; target != topic && row < rows; row++) {                           \
                values[row * count + target] += values[row * count + topic];                       \
                values[row * count + topic] = 0;                                                   \
            }                                                                                      \
        }                                                                                          \
    }
DEFINE_MERGE(ctrf_merge_floats, float)
DEFINE_MERGE(ctrf_merge_doubles, double)

static ctrf_status_t merged_copy(const ctrf_edits *edits, const ctrf_floats *values,
                                 ctrf_floats *copy, ctrf_error_t *error) {
    copy->size = 0;
    CTRF_TRY(CTRF_APPEND(*copy, values->at, values->size, error));
    ctrf_merge_floats(edits, copy->at, copy->size / edits->topics.size);
    return CTRF_OK;
}

ctrf_status_t ctrf_edits_open(ctrf_model_t *model, ctrf_error_t *error) {
    ctrf_edits *edits = &model->edits;
    size_t count = edits->topics.size;
    if (count == 0)
        return CTRF_OK;
    for (const ctrf_topic_edit *edit = edits->topics.at; edit < edits->topics.at + count; edit++)
        if (count != model->topics.count || edit->name[CTRF_MAX_NAME_BYTES] ||
            edit->target >= count || edits->topics.at[edit->target].target != edit->target)
            return CTRF_FAIL(error, CTRF_ERROR_FORMAT,
                             "the model is damaged: its edits do not fit its topics");
    CTRF_TRY(merged_copy(edits, &model->topics.shares, &edits->shares, error));
    return merged_copy(edits, &model->effects, &edits->effects, error);
}

ctrf_status_t ctrf_edits_inherit(ctrf_model_t *model, const ctrf_model_t *start,
                                 ctrf_error_t *error) {
    if (!start || !start->edits.topics.size)
        return CTRF_OK;
    CTRF_TRY(
        CTRF_APPEND(model->edits.topics, start->edits.topics.at, start->edits.topics.size, error));
    return ctrf_edits_open(model, error);
}

size_t ctrf_model_topic_target(const ctrf_model_t *model, size_t topic) {
    if (topic >= ctrf_model_topic_count(model))
        return 0;
    return model->edits.topics.size ? model->edits.topics.at[topic].target : topic;
}

int32_t ctrf_model_topic_hidden(const ctrf_model_t *model, size_t topic) {
    return model && topic < model->edits.topics.size &&
           (model->edits.topics.at[topic].hidden || model->edits.topics.at[topic].target != topic);
}

int32_t ctrf_model_topic_named(const ctrf_model_t *model, size_t topic) {
    return topic < ctrf_model_topic_count(model) &&
           (ctrf_model_seed_name(model, topic) != CTRF_NONE ||
            (topic < model->edits.topics.size && model->edits.topics.at[topic].name[0]));
}

/* Counts the topics of that name that are hidden, or not, and gives the last. */
static size_t count_named(const ctrf_model_t *model, const char *name, bool hidden, size_t *topic) {
    size_t count = 0;
    for (size_t i = 0; *name && i < model->topics.count; i++) {
        if (ctrf_model_topic_hidden(model, i) == hidden &&
            strcmp(ctrf_model_topic_name(model, i), name) == 0) {
            *topic = i;
            count++;
        }
    }
    return count;
}

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

ctrf_status_t ctrf_model_find_topic(const ctrf_model_t *model, const char *name, size_t *topic,
                                    ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    CTRF_REQUIRE(name, error);
    CTRF_REQUIRE(topic, error);
    size_t found = 0, count;
    if (is_number(name)) {
        for (const char *digit = name; *digit && found < model->topics.count; digit++)
            found = 10 * found + (size_t)(*digit - '0');
        count = found < model->topics.count;
    } else {
        count = count_named(model, name, false, &found);
        count = count ? count : count_named(model, name, true, &found);
    }
    if (count > 1)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "several topics are named '%.200s'; give a number", name);
    if (count == 0)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "there is no topic '%.200s'; give a name, or a number from 0 to %zu", name,
                         model->topics.count - 1);
    *topic = found;
    return CTRF_OK;
}

static ctrf_status_t copy_model(const ctrf_model_t *model, ctrf_model_t **copy,
                                ctrf_error_t *error) {
    size_t size = ctrf_model_saved_size(model);
    char *bytes;
    CTRF_TRY(CTRF_NEW(bytes, size, error));
    ctrf_status_t status = ctrf_model_save_memory(model, bytes, size, error);
    if (status == CTRF_OK)
        status = ctrf_model_load_memory(bytes, size, copy, error);
    free(bytes);
    return status;
}

static ctrf_status_t rename_topic(ctrf_topic_edit *edit, const char *name, ctrf_error_t *error) {
    if (strlen(name) > CTRF_MAX_NAME_BYTES)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "a topic's name has at most %d bytes, not %zu",
                         CTRF_MAX_NAME_BYTES, strlen(name));
    if (is_number(name))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "the name '%s' would be taken for a topic's number", name);
    memset(edit->name, 0, sizeof edit->name);
    memcpy(edit->name, name, strlen(name) + 1);
    return CTRF_OK;
}

/* What was merged into a topic follows it into another. */
static ctrf_status_t follow_targets(ctrf_topic_edit *edits, size_t count, ctrf_error_t *error) {
    for (size_t topic = 0; topic < count; topic++) {
        uint32_t target = edits[topic].target;
        for (size_t steps = 0; edits[target].target != target; target = edits[target].target)
            if (++steps > count)
                return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                                 "topics %u and %u would be merged into each other", target,
                                 edits[target].target);
        edits[topic].target = target;
    }
    return CTRF_OK;
}

static ctrf_status_t check_names(const ctrf_model_t *model, ctrf_error_t *error) {
    for (size_t topic = 0, other; topic < model->topics.count; topic++) {
        const char *name = model->edits.topics.at[topic].name;
        if (!ctrf_model_topic_hidden(model, topic) && count_named(model, name, false, &other) > 1)
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                             "two topics would be named '%s'; merge them, or choose another name",
                             name);
    }
    return CTRF_OK;
}

static ctrf_status_t apply(ctrf_model_t *model, const char *const *names, const int32_t *targets,
                           const int32_t *hidden, ctrf_error_t *error) {
    ctrf_edits *edits = &model->edits;
    size_t count = model->topics.count;
    while (edits->topics.size < count)
        CTRF_TRY(CTRF_PUSH(edits->topics, (ctrf_topic_edit){.target = (uint32_t)edits->topics.size},
                           error));
    for (size_t topic = 0; topic < count; topic++) {
        ctrf_topic_edit *edit = &edits->topics.at[topic];
        if (names && names[topic])
            CTRF_TRY(rename_topic(edit, names[topic], error));
        if (targets && (targets[topic] < -1 || targets[topic] >= (int32_t)count))
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "there is no topic %d to merge %zu into",
                             targets[topic], topic);
        if (targets && targets[topic] != -1)
            edit->target = (uint32_t)targets[topic];
        if (hidden && hidden[topic] != -1)
            edit->hidden = hidden[topic] != 0;
    }
    CTRF_TRY(follow_targets(edits->topics.at, count, error));
    CTRF_TRY(check_names(model, error));
    return ctrf_edits_open(model, error);
}

ctrf_status_t ctrf_model_edit_topics(const ctrf_model_t *model, const char *const *names,
                                     const int32_t *targets, const int32_t *hidden,
                                     ctrf_model_t **edited, ctrf_error_t *error) {
    CTRF_REQUIRE(edited, error);
    *edited = NULL;
    CTRF_REQUIRE(model, error);
    CTRF_OWN_FLOAT_MODE(host);
    CTRF_TRY(copy_model(model, edited, error));
    ctrf_status_t status = apply(*edited, names, targets, hidden, error);
    if (status != CTRF_OK) {
        ctrf_model_free(*edited);
        *edited = NULL;
    }
    return status;
}
