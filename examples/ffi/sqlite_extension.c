/* A SQLite extension: the function ctrf_predict(model, text), and the table
 * ctrf_mentions(model, text). `model` is a file's path. See docs/ffi.md. */
#include <ctrf/ctrf.h>
#include <sqlite3ext.h>
#include <stdbool.h>
#include <string.h>

SQLITE_EXTENSION_INIT1

/* Each use in a statement has its own, so a statement loads its model once. */
typedef struct {
    char *path;
    ctrf_model_t *model;
    ctrf_options_t *options;
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
    ctrf_error_t error;
} scorer;

static void scorer_free(void *pointer) {
    scorer *s = pointer;
    ctrf_result_free(s->result);
    ctrf_corpus_free(s->corpus);
    ctrf_options_free(s->options);
    ctrf_model_free(s->model);
    sqlite3_free(s->path);
    sqlite3_free(s);
}

static scorer *scorer_create(bool mentions) {
    scorer *s = sqlite3_malloc(sizeof *s);
    if (!s)
        return NULL;
    *s = (scorer){0};
    if (!ctrf_options_create(&s->options, NULL) && !ctrf_corpus_create(&s->corpus, NULL) &&
        !ctrf_result_create(&s->result, NULL) &&
        !ctrf_options_set(s->options, "mentions", mentions ? "true" : "false", NULL))
        return s;
    scorer_free(s);
    return NULL;
}

/* Returns what went wrong, or NULL. */
static const char *score(scorer *s, sqlite3_value *model, sqlite3_value *text) {
    const char *path = (const char *)sqlite3_value_text(model);
    if (!path || !s->path || strcmp(path, s->path) != 0) {
        ctrf_model_free(s->model);
        sqlite3_free(s->path);
        s->path = NULL;
        if (ctrf_model_load(path, &s->model, &s->error))
            return s->error.message;
        s->path = sqlite3_mprintf("%s", path);
    }
    const char *bytes = (const char *)sqlite3_value_text(text);
    ctrf_corpus_clear(s->corpus);
    if (ctrf_corpus_add_text(s->corpus, bytes ? bytes : "", sqlite3_value_bytes(text), &s->error) ||
        ctrf_infer(s->model, s->corpus, s->options, s->result, &s->error))
        return s->error.message;
    return ctrf_result_statuses(s->result)[0] ? ctrf_result_message(s->result, 0) : NULL;
}

/* The first response, or the most probable class. NULL for NULL, or from a model with neither. */
static void predict(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    if (sqlite3_value_type(arguments[1]) == SQLITE_NULL)
        return;
    scorer *kept = sqlite3_get_auxdata(context, 0), *s = kept ? kept : scorer_create(false);
    if (!s) {
        sqlite3_result_error_nomem(context);
        return;
    }
    const char *failure = score(s, arguments[0], arguments[1]);
    const uint32_t *classes = ctrf_result_classes(s->result);
    if (failure)
        sqlite3_result_error(context, failure, -1);
    else if (classes)
        sqlite3_result_text(context, ctrf_model_output_name(s->model, *classes), -1,
                            SQLITE_TRANSIENT);
    else if (ctrf_model_output_count(s->model))
        sqlite3_result_double(context, *ctrf_result_predictions(s->result));
    if (!kept)
        sqlite3_set_auxdata(context, 0, s, scorer_free);
}

/* The table's last two columns are its arguments. */
static const char SCHEMA[] = "CREATE TABLE x(topic TEXT, polarity TEXT, sentiment REAL, "
                             "passage TEXT, ctrf_model HIDDEN, ctrf_text HIDDEN)";
enum { TOPIC, POLARITY, SENTIMENT, PASSAGE, MODEL };

typedef struct {
    sqlite3_vtab_cursor base;
    scorer *scorer;
    sqlite3_value *text;
    size_t row;
} cursor;

static int connect_table(sqlite3 *database, void *user, int count, const char *const *arguments,
                         sqlite3_vtab **table, char **message) {
    (void)user, (void)count, (void)arguments, (void)message;
    int status = sqlite3_declare_vtab(database, SCHEMA);
    if (status != SQLITE_OK || !(*table = sqlite3_malloc(sizeof **table)))
        return status != SQLITE_OK ? status : SQLITE_NOMEM;
    **table = (sqlite3_vtab){0};
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table) {
    sqlite3_free(table);
    return SQLITE_OK;
}

/* Accepts only a plan that supplies both arguments. */
static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *plan) {
    (void)table;
    bool supplied[2] = {false, false};
    for (int i = 0; i < plan->nConstraint; i++) {
        int argument = plan->aConstraint[i].iColumn - MODEL;
        if (argument >= 0 && !supplied[argument] && plan->aConstraint[i].usable &&
            plan->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ) {
            supplied[argument] = true;
            plan->aConstraintUsage[i].argvIndex = argument + 1;
            plan->aConstraintUsage[i].omit = true;
        }
    }
    plan->estimatedCost = 1;
    return supplied[0] && supplied[1] ? SQLITE_OK : SQLITE_CONSTRAINT;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **opened) {
    (void)table;
    cursor *c = sqlite3_malloc(sizeof *c);
    scorer *s = c ? scorer_create(true) : NULL;
    if (!s) {
        sqlite3_free(c);
        return SQLITE_NOMEM;
    }
    *c = (cursor){.scorer = s};
    *opened = &c->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    cursor *c = (cursor *)base;
    scorer_free(c->scorer);
    sqlite3_value_free(c->text);
    sqlite3_free(c);
    return SQLITE_OK;
}

static int first_row(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int count,
                     sqlite3_value **arguments) {
    (void)plan, (void)plan_text, (void)count;
    cursor *c = (cursor *)base;
    c->row = 0;
    sqlite3_value_free(c->text);
    if (!(c->text = sqlite3_value_dup(arguments[1])))
        return SQLITE_NOMEM;
    const char *failure = score(c->scorer, arguments[0], c->text);
    if (failure)
        base->pVtab->zErrMsg = sqlite3_mprintf("%s", failure);
    return failure ? SQLITE_ERROR : SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base) {
    ((cursor *)base)->row++;
    return SQLITE_OK;
}

static int past_last_row(sqlite3_vtab_cursor *base) {
    cursor *c = (cursor *)base;
    return c->row >= ctrf_result_mention_count(c->scorer->result, 0);
}

static int row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id) {
    *id = (sqlite3_int64)((cursor *)base)->row;
    return SQLITE_OK;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    static const char *const polarities[] = {"negative", "neutral", "positive"};
    cursor *c = (cursor *)base;
    const ctrf_result_t *result = c->scorer->result;
    if (column == TOPIC) {
        uint32_t topic = ctrf_result_mention_topics(result, 0)[c->row];
        sqlite3_result_text(context, ctrf_model_topic_name(c->scorer->model, topic), -1,
                            SQLITE_TRANSIENT);
    } else if (column == POLARITY) {
        int32_t polarity = ctrf_result_mention_polarities(result, 0)[c->row];
        sqlite3_result_text(context, polarities[polarity + 1], -1, SQLITE_STATIC);
    } else if (column == SENTIMENT) {
        sqlite3_result_double(context, ctrf_result_mention_sentiments(result, 0)[c->row]);
    } else if (column == PASSAGE) {
        const uint32_t *span = ctrf_result_mention_spans(result, 0) + 2 * c->row;
        sqlite3_result_text(context, (const char *)sqlite3_value_text(c->text) + span[0],
                            (int)(span[1] - span[0]), SQLITE_TRANSIENT);
    }
    return SQLITE_OK;
}

int sqlite3_extension_init(sqlite3 *database, char **message, const sqlite3_api_routines *api) {
    static const sqlite3_module mentions = {.xConnect = connect_table,
                                            .xDisconnect = disconnect_table,
                                            .xBestIndex = choose_plan,
                                            .xOpen = open_cursor,
                                            .xClose = close_cursor,
                                            .xFilter = first_row,
                                            .xNext = next_row,
                                            .xEof = past_last_row,
                                            .xColumn = read_column,
                                            .xRowid = row_id};
    (void)message;
    SQLITE_EXTENSION_INIT2(api)
    int status = sqlite3_create_function(database, "ctrf_predict", 2, SQLITE_UTF8, NULL, predict,
                                         NULL, NULL);
    return status ? status : sqlite3_create_module(database, "ctrf_mentions", &mentions, NULL);
}
