#include "input/plan.h"

#include "input/candidates.h"
#include "input/foreign.h"
#include "input/numbers.h"

#include <strings.h>

typedef struct {
    plan_t *plan;
    const request_t *request;
    const records_t *records;
    columns_t *columns;
    ctrf_error_t *error;
} planner_t;

static void add_part(parts_t *parts, const column_t *column, slice_t name, bool categorical) {
    char *copy = allocated(strndup(name.bytes, name.length));
    LIST_PUSH(*parts, (part_t){.column = column, .name = copy, .categorical = categorical});
}

static bool has_part(const parts_t *parts, const column_t *column) {
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].column == column)
            return true;
    return false;
}

static int add_named(planner_t *planner, parts_t *parts, const names_t *names, const char *option) {
    const plan_t *plan = planner->plan;
    for (size_t i = 0; i < names->count; i++) {
        const column_t *column;
        if (columns_require(planner->columns, names->items[i], option, parts != &plan->texts,
                            &column, planner->error))
            return -1;
        if (has_part(&plan->texts, column) || has_part(&plan->responses, column) ||
            has_part(&plan->features, column))
            return FAIL(planner->error, "%s: the column '%s' is already in use", option,
                        shown(column->name).text);
        add_part(parts, column, slice_of(column->name), false);
    }
    return 0;
}

void model_text_columns(const ctrf_model_t *model, buffer_t *storage, names_t *names) {
    const char *kept = model ? ctrf_model_option(model, "text_columns") : NULL;
    buffer_text(storage, kept ? kept : "");
    char *rest = NULL;
    for (char *name = strtok_r(storage->bytes, "\n", &rest); name;
         name = strtok_r(NULL, "\n", &rest))
        LIST_PUSH(*names, name);
}

/* If the first row were data, taking it for the header would lose a document. */
static bool header_looks_like_data(const planner_t *planner, const column_t *text) {
    const columns_t *columns = planner->columns;
    if (!planner->records->has_header)
        return false;
    for (size_t i = 0; i < columns->list.count; i++) {
        rating_t rating;
        if (parse_rating(record_cell(&planner->records->header, i), false, &rating) == NUMBER_READ)
            return true;
    }
    /* A name is short, unless it is a survey's question. */
    size_t words = 1, length = strlen(text->name);
    for (size_t i = 0; i < length; i++)
        words += text->name[i] == ' ';
    size_t longest_name = columns->list.count > 1 || name_suggests_text(text) ? 4 : 1;
    return words > longest_name && text->name[length - 1] != '?';
}

static int fail_between(const planner_t *planner, const candidates_t *candidates, const char *part,
                        const char *advice) {
    buffer_t names = {0};
    add_candidates(&names, candidates, NULL);
    describe(planner->error, "%s: %zu columns could be the %s: %s; choose with %s",
             planner->columns->file, candidates->count, part, names.bytes, advice);
    free(names.bytes);
    return -1;
}

/* As in {"text": ["Good", "Bad"], "rating": [5, 1]}, which would pass for one review's tokens. */
static bool is_one_object_of_columns(const columns_t *columns) {
    const column_t *first = columns->list.count > 1 ? columns->list.items[0] : NULL;
    bool found = first && columns->complete && columns->rows == 1;
    for (size_t i = 0; found && i < columns->list.count; i++) {
        const column_t *column = columns->list.items[i];
        found = strcmp(column->folded, "tokens") != 0 &&
                (column->lists || column->objects || strchr(column->name, '.'));
    }
    return found && first->lists + first->objects > 0;
}

static bool has_lists(const columns_t *columns) {
    for (size_t i = 0; i < columns->list.count; i++)
        if (columns->list.items[i]->lists)
            return true;
    return false;
}

static int choose_default_text(planner_t *planner, const char *fitted_name) {
    const char *names[] = {fitted_name, "text", "tokens"};
    columns_t *columns = planner->columns;
    const column_t *column = NULL;
    for (size_t i = 0; !column && i < COUNT_OF(names); i++) {
        if (columns_find(columns, names[i], &column, planner->error))
            return -1;
        if (column && strcmp(names[i], "tokens") == 0 && !column->lists)
            column = NULL;
    }
    if (!(column && column->filled) && is_one_object_of_columns(columns))
        return refuse_json_columns(columns->file, planner->error);
    if (!column && columns->list.count == 0 && columns->rows == 0)
        column = columns_expect(columns, fitted_name);
    if (!column) {
        candidates_t candidates = text_candidates(columns);
        if (candidates.count > 1 && !header_looks_like_data(planner, candidates.columns[0]))
            return fail_between(planner, &candidates, "text",
                                "--text NAME, or repeat it to join several");
        column = candidates.columns[0];
        if (!column)
            return FAIL_LISTING(
                columns, planner->error, "no column is plainly the text; choose with --text NAME%s",
                columns->list.count == 1 ? ", or give --input-format lines for plain text"
                : has_lists(columns)     ? ", or name a list of reviews with --records NAME"
                                         : "");
        if (header_looks_like_data(planner, column))
            return FAIL_LISTING(columns, planner->error,
                                "line %zu looks like data, not a header; give --no-header (or "
                                "--input-format lines for plain text), or else --text NAME",
                                planner->records->header.line);
    }
    add_part(&planner->plan->texts, column, slice_of(column->name), false);
    return 0;
}

/* The first few objects on a live pipe need not have every member. */
static bool may_come_later(const columns_t *columns) {
    return columns->cut_short && !columns->by_place;
}

/* A model of several text columns would do worse on fewer, so it needs them all. */
static int choose_fitted_texts(planner_t *planner, const names_t *fitted) {
    const column_t *column;
    if (columns_find(planner->columns, "tokens", &column, planner->error))
        return -1;
    if (fitted->count < 2 || (column && column->lists) ||
        (planner->columns->list.count == 0 && !planner->columns->cut_short))
        return choose_default_text(planner, fitted->count == 1 ? fitted->items[0] : "text");
    for (size_t i = 0; i < fitted->count; i++) {
        if (columns_find(planner->columns, fitted->items[i], &column, planner->error))
            return -1;
        if (!column && may_come_later(planner->columns))
            column = columns_expect(planner->columns, fitted->items[i]);
        if (!column)
            return FAIL_LISTING(planner->columns, planner->error,
                                "the model reads its text from %zu columns, and '%s' is not here; "
                                "name each one to use with --text",
                                fitted->count, shown(fitted->items[i]).text);
        add_part(&planner->plan->texts, column, slice_of(column->name), false);
    }
    return 0;
}

static int choose_texts(planner_t *planner) {
    plan_t *plan = planner->plan;
    const names_t *given = &planner->request->texts;
    if (planner->records->format == FORMAT_CONLLU || planner->records->format == FORMAT_LDAC) {
        plan->own_tokens = true;
        return given->count ? FAIL(planner->error, "--text does not go with CoNLL-U or LDA-C") : 0;
    }
    buffer_t storage = {0};
    names_t fitted = {0};
    model_text_columns(planner->request->model, &storage, &fitted);
    int status = given->count ? add_named(planner, &plan->texts, given, "--text")
                              : choose_fitted_texts(planner, &fitted);
    if (!status && given->count && given->count < fitted.count)
        note("The model was fitted on %zu text columns, and may do worse on %zu.", fitted.count,
             given->count);
    plan->own_tokens = plan->texts.count == 1 && plan->texts.items[0].column->lists > 0;
    free(storage.bytes);
    free(fitted.items);
    return status;
}

/* In an export of places, "rating" is often the place's mean. */
static void warn_of_rivals(const column_t *chosen, const candidates_t *candidates) {
    buffer_t names = {0};
    add_candidates(&names, candidates, chosen);
    if (names.length > 0)
        warning("the ratings are read from '%s', but could also be in %s; --response NAME chooses.",
                shown(chosen->name).text, names.bytes);
    free(names.bytes);
}

static int choose_default_response(planner_t *planner, const char *name) {
    plan_t *plan = planner->plan;
    const column_t *column;
    bool required = planner->request->response_use == RESPONSES_REQUIRED;
    if (columns_find(planner->columns, name, &column, planner->error))
        return -1;
    candidates_t candidates = plan->classes
                                  ? label_candidates(planner->columns)
                                  : rating_candidates(planner->columns, column || !required);
    if (column && !plan->classes && !planner->request->model)
        warn_of_rivals(column, &candidates);
    if (!column && required && candidates.count > 1)
        return fail_between(planner, &candidates, plan->classes ? "label" : "rating",
                            "--response NAME");
    if (!column)
        column = sole_candidate(candidates);
    /* With nothing to fit, whatever the file has is passed on. */
    if (!column && !required && !planner->request->model && !plan->classes) {
        column = sole_candidate(label_candidates(planner->columns));
        plan->classes = column != NULL;
    }
    if (column && !has_part(&plan->texts, column))
        add_part(&plan->responses, column, slice_of(column->name), false);
    else if (required && planner->records->format == FORMAT_LDAC)
        return FAIL(planner->error, "LDA-C needs --labels FILE, or else --unsupervised");
    else if (required)
        return FAIL_LISTING(planner->columns, planner->error,
                            "no column is plainly the %s; choose with --response NAME, or give "
                            "%s--unsupervised",
                            plan->classes ? "label" : "rating",
                            plan->classes ? "" : "--classes or ");
    return 0;
}

/* One part for each response of the model, under the model's name for it. */
static int match_fitted_responses(planner_t *planner) {
    const ctrf_model_t *model = planner->request->model;
    parts_t *parts = &planner->plan->responses;
    size_t outputs = ctrf_model_output_count(model), given = parts->count;
    if (given && given != outputs)
        return planner->request->response_use == RESPONSES_REQUIRED
                   ? 0
                   : FAIL(planner->error,
                          "the model has %zu response%s, so give as many --response", outputs,
                          plural(outputs));
    if (!given && outputs == 1 &&
        choose_default_response(planner, ctrf_model_output_name(model, 0)))
        return -1;
    if (given && planner->request->response_use == RESPONSES_REQUIRED)
        return 0;
    for (size_t i = 0; i < outputs; i++) {
        const char *name = ctrf_model_output_name(model, i);
        const column_t *column;
        if (i < parts->count) {
            free(parts->items[i].name);
            parts->items[i].name = allocated(strdup(name));
        } else if (columns_find(planner->columns, name, &column, planner->error)) {
            return -1;
        } else {
            add_part(parts, column, slice_of(name), false);
        }
    }
    return 0;
}

static int choose_responses(planner_t *planner) {
    const request_t *request = planner->request;
    plan_t *plan = planner->plan;
    int32_t task = request->model ? ctrf_model_task(request->model) : -1;
    bool fitting = request->response_use == RESPONSES_REQUIRED;
    if (request->response_use == RESPONSES_UNUSED || (task == CTRF_TASK_UNSUPERVISED && !fitting))
        return 0;
    /* A warm start that names its response says anew whether that is a class. */
    bool renamed = fitting && request->responses.count > 0;
    plan->classes = request->classes || (task == CTRF_TASK_CLASSES && !renamed);
    if (plan->classes && request->responses.count > 1)
        return FAIL(planner->error, "classes come from one column, so give one --response");
    if (add_named(planner, &plan->responses, &request->responses, "--response"))
        return -1;
    if (task == CTRF_TASK_REGRESSION && !plan->classes)
        return match_fitted_responses(planner);
    if (plan->responses.count > 0)
        return 0;
    return choose_default_response(planner, plan->classes ? "label" : "rating");
}

/* A feature is a column of numbers by that name, or else "column=value". */
static int match_fitted_feature(planner_t *planner, const char *feature) {
    parts_t *parts = &planner->plan->features;
    const char *end = feature + strlen(feature), *equals = strchr(feature, '=');
    const column_t *column = NULL;
    for (const char *cut = end; cut; cut = cut == end ? equals : strchr(cut + 1, '=')) {
        char *name = allocated(strndup(feature, (size_t)(cut - feature)));
        int status = columns_find(planner->columns, name, &column, planner->error);
        if (!status && column && !has_part(parts, column))
            add_part(parts, column, slice_of(name), cut != end);
        free(name);
        if (status || column)
            return status;
    }
    if (planner->plan->own_tokens)
        return 0; /* such documents bring their features with them */
    if (may_come_later(planner->columns) ||
        (planner->columns->rows == 0 && !planner->columns->by_place)) {
        char *name = allocated(strndup(feature, (size_t)((equals ? equals : end) - feature)));
        add_part(parts, columns_expect(planner->columns, name), slice_of(name), equals != NULL);
        free(name);
        return 0;
    }
    return FAIL_LISTING(planner->columns, planner->error,
                        "the model needs the column '%s'; it may be blank where it is not known",
                        excerpt(feature, (size_t)((equals ? equals : end) - feature)).text);
}

static int choose_features(planner_t *planner) {
    const request_t *request = planner->request;
    parts_t *parts = &planner->plan->features;
    if (add_named(planner, parts, &request->features, "--feature") ||
        add_named(planner, parts, &request->categories, "--category"))
        return -1;
    for (size_t i = 0; i < parts->count; i++) {
        const column_t *column = parts->items[i].column;
        parts->items[i].categorical =
            i >= request->features.count || 2 * column->numbers < column->filled;
    }
    if (parts->count > 0 || !request->model)
        return 0;
    for (size_t i = 0; i < ctrf_model_feature_count(request->model); i++)
        if (ctrf_model_feature_kind(request->model, i) == CTRF_FEATURE_DOCUMENT &&
            match_fitted_feature(planner, ctrf_model_feature_name(request->model, i)))
            return -1;
    return 0;
}

int plan_make(plan_t *plan, const request_t *request, const records_t *records, columns_t *columns,
              ctrf_error_t *error) {
    planner_t planner = {plan, request, records, columns, error};
    if (request->response_use == RESPONSES_REQUIRED && columns->rows == 0)
        return FAIL(error, "%s has no documents", columns->file);
    if (choose_texts(&planner) || choose_responses(&planner) || choose_features(&planner))
        return -1;
    const struct {
        const char *name, *option;
        const column_t **column;
    } carried[] = {{request->group, "--by", &plan->group},
                   {request->time, "--time", &plan->time},
                   {request->weight, "--weight", &plan->weight.column}};
    for (size_t i = 0; i < COUNT_OF(carried); i++)
        if (carried[i].name && columns_require(columns, carried[i].name, carried[i].option, true,
                                               carried[i].column, error))
            return -1;
    if (request->id)
        return columns_require(columns, request->id, "--id", false, &plan->id, error);
    if (request->wants_id && columns_find(columns, "id", &plan->id, error))
        return -1;
    plan->id_is_optional = request->wants_id && !plan->id && may_come_later(columns);
    if (plan->id_is_optional)
        plan->id = columns_expect(columns, "id");
    return 0;
}

static void free_parts(parts_t *parts) {
    for (size_t i = 0; i < parts->count; i++)
        free(parts->items[i].name);
    free(parts->items);
}

void plan_free(plan_t *plan) {
    free_parts(&plan->texts);
    free_parts(&plan->responses);
    free_parts(&plan->features);
}

void plan_text_columns(const plan_t *plan, buffer_t *out) {
    const parts_t *texts = &plan->texts;
    buffer_text(out, "");
    if (plan->own_tokens || (texts->count == 1 && strcasecmp(texts->items[0].name, "text") == 0))
        return;
    for (size_t i = 0; i < texts->count; i++)
        buffer_format(out, "%s%s", i ? "\n" : "", texts->items[i].name);
}

static void describe_parts(const parts_t *parts, const char *what, buffer_t *out) {
    size_t listed = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const part_t *part = &parts->items[i];
        if (!part->column)
            continue;
        if (listed++ == 0)
            buffer_format(out, "%s%s from ", out->length ? ", " : "", what);
        buffer_format(out, "%s'%s'%s", listed > 1 ? " and " : "", shown(part->column->name).text,
                      part->categorical ? " (categories)" : "");
    }
}

void plan_describe(const plan_t *plan, buffer_t *out) {
    buffer_text(out, "");
    describe_parts(&plan->texts, plan->own_tokens ? "tokens" : "text", out);
    describe_parts(&plan->responses, plan->classes ? "classes" : "ratings", out);
    describe_parts(&plan->features, "features", out);
}
