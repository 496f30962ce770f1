#include "report/summary.h"

#include "report/reviews.h"

#include <jansson.h>
#include <math.h>

enum { WORDS_SHOWN = 12 };

/* A model made through the library may hold bytes that are not UTF-8. */
static json_t *string(const char *text) {
    json_t *value = json_string(text ? text : "");
    return value ? value : json_string("\uFFFD");
}

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

/* Takes both. Gives NULL if either is, so that a failure anywhere reaches the top. */
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

/* The words and sentences of one ranking. A model without word weights ranks no words by praise. */
static json_t *examples(const ctrf_model_t *model, const quotes_t *quotes, size_t topic,
                        int32_t ranking, size_t output) {
    uint32_t best[WORDS_SHOWN];
    size_t found = 0;
    if (ctrf_model_top_words(model, topic, ranking, output, best, WORDS_SHOWN, &found, NULL))
        found = 0;
    json_t *words = json_array(), *sentences = json_array();
    for (size_t i = 0; i < found; i++)
        words = append(words, string(ctrf_model_word(model, best[i], NULL)));
    const quote_t *list = quotes ? quotes_best(quotes, topic, ranking, output) : NULL;
    for (size_t i = 0; list && i < QUOTES_KEPT && list[i].text; i++)
        sentences = append(sentences, string(list[i].text));
    return json_pack("{so so}", "words", words, "sentences", sentences);
}

static json_t *describe_topic(const ctrf_model_t *model, const quotes_t *quotes, size_t topic) {
    json_t *praising = json_array(), *damning = json_array();
    for (size_t output = 0; output < ctrf_model_output_count(model); output++) {
        praising = append(praising, examples(model, quotes, topic, CTRF_RANK_PRAISING, output));
        if (ctrf_model_task(model) == CTRF_TASK_REGRESSION)
            damning = append(damning, examples(model, quotes, topic, CTRF_RANK_DAMNING, output));
    }
    json_t *typical = examples(model, quotes, topic, CTRF_RANK_PROBABLE, 0);
    json_t *distinctive = examples(model, NULL, topic, CTRF_RANK_DISTINCTIVE, 0);
    return json_pack("{so so so so so}", "name", string(ctrf_model_topic_name(model, topic)),
                     "typical", typical, "distinctive", distinctive, "praising", praising,
                     "damning", damning);
}

static json_t *describe_output(const ctrf_model_t *model, size_t output) {
    double baseline = ctrf_model_link(model, output, ctrf_model_intercept(model, output));
    const ctrf_figures_t *figures = ctrf_model_figures(model);
    double heldout = ctrf_model_task(model) == CTRF_TASK_CLASSES
                         ? ctrf_figures_find(figures, "heldout_accuracy", -1)
                         : ctrf_figures_find(figures, "heldout_r2", (int32_t)output);
    return json_pack("{so so so}", "name", string(ctrf_model_output_name(model, output)),
                     "baseline", number(baseline), "heldout", number(heldout));
}

char *summary_json(const ctrf_model_t *model, const quotes_t *quotes, const char *title,
                   const char *group_column, size_t reviews) {
    static const char *const tasks[] = {"unsupervised", "regression", "classes"};
    json_t *topics = json_array(), *outputs = json_array();
    for (size_t topic = 0; topic < ctrf_model_topic_count(model); topic++)
        topics = append(topics, describe_topic(model, quotes, topic));
    for (size_t output = 0; output < ctrf_model_output_count(model); output++)
        outputs = append(outputs, describe_output(model, output));
    json_t *summary = json_pack(
        "{so so ss ss so so sI si so so}", "title", string(title), "groupColumn",
        string(group_column), "version", ctrf_version(), "task", tasks[ctrf_model_task(model)],
        "warning", string(ctrf_model_warning(model)), "logResponse",
        string(ctrf_model_option(model, "log_response")), "count", (json_int_t)reviews, "perBlock",
        REVIEWS_PER_BLOCK, "topics", topics, "outputs", outputs);
    char *json = allocated(json_dumps(summary, JSON_COMPACT));
    json_decref(summary);
    return json;
}
