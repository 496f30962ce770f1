#include "commands/summary.h"

#include "output/json.h"

#include <math.h>

enum { SUMMARY_WORDS = 7, SUMMARY_TOPICS = 30, SUMMARY_OUTPUTS = 30, LONGEST_WORD = 40 };

bool model_has_switch(const ctrf_model_t *model, const char *key) {
    const char *value = ctrf_model_option(model, key);
    return value && strcmp(value, "true") == 0;
}

void add_top_words(buffer_t *out, const ctrf_model_t *model, size_t topic, int32_t ranking,
                   size_t output, size_t count, bool json) {
    uint32_t *words = allocated(calloc(count, sizeof *words));
    size_t found = 0;
    if (ctrf_model_top_words(model, topic, ranking, output, words, count, &found, NULL))
        found = 0;
    for (size_t i = 0; i < found; i++) {
        slice_t word;
        word.bytes = ctrf_model_word(model, words[i], &word.length);
        if (json) {
            put_string(out, word);
        } else {
            buffer_text(out, i ? " " : "");
            add_printable(out, word.bytes, word.length, LONGEST_WORD);
        }
    }
    free(words);
}

size_t main_output(const ctrf_model_t *model, size_t topic) {
    size_t best = 0;
    bool classes = ctrf_model_task(model) == CTRF_TASK_CLASSES;
    for (size_t output = 1; classes && output < ctrf_model_output_count(model); output++)
        if (ctrf_model_topic_effects(model, output)[topic] >
            ctrf_model_topic_effects(model, best)[topic])
            best = output;
    return best;
}

static void add_scores(buffer_t *out, const ctrf_model_t *model) {
    const ctrf_figures_t *figures = ctrf_model_figures(model);
    double held_out = ctrf_figures_find(figures, "heldout_documents", -1);
    bool logarithm = model_has_switch(model, "log_response");
    bool updated = ctrf_figures_find(figures, "added_documents", -1) >= 0;
    buffer_t scores = {0};
    for (size_t i = 0; i < ctrf_figures_count(figures); i++) {
        const char *name = ctrf_figures_name(figures, i), *comma = scores.length ? "," : "";
        double value = ctrf_figures_value(figures, i);
        size_t output = (size_t)ctrf_figures_output(figures, i);
        if (strcmp(name, "heldout_r2") == 0)
            buffer_format(&scores, "%s R2 %.3f for %s'%s'", comma, value,
                          logarithm ? "the log of " : "",
                          shown(ctrf_model_output_name(model, output)).text);
        else if (strcmp(name, "heldout_accuracy") == 0)
            buffer_format(&scores, "%s accuracy %.3f", comma, value);
    }
    double objective = ctrf_figures_find(figures, "heldout_objective", -1);
    if (ctrf_model_task(model) == CTRF_TASK_UNSUPERVISED && isfinite(objective))
        buffer_format(&scores, " objective %.3f a word", objective);
    if (scores.length)
        buffer_format(out, "On %.0f held-out documents%s:%s.\n", held_out,
                      updated ? ", before they were added" : "", scores.bytes);
    else if (!updated || held_out > 0)
        buffer_text(out, "There are too few documents to hold any out, so there is no score.\n");
    free(scores.bytes);
}

static void add_prior(buffer_t *out, const ctrf_model_t *model) {
    double share = ctrf_figures_find(ctrf_model_figures(model), "prior_share", -1);
    if (share > 0)
        buffer_format(out, "The prior model gives %.0f%% of the score.\n", 100 * share);
    else if (share == 0)
        buffer_text(out, "The prior model did not help on held-out documents, and is not used.\n");
}

typedef struct {
    size_t topic;
    float weight;
} ranked_t;

static int by_falling_weight(const void *a, const void *b) {
    const ranked_t *left = a, *right = b;
    if (left->weight != right->weight)
        return left->weight < right->weight ? 1 : -1;
    return left->topic > right->topic ? 1 : -1;
}

static void add_topic_line(buffer_t *out, const ctrf_model_t *model, size_t topic) {
    int32_t task = ctrf_model_task(model);
    size_t output = main_output(model, topic);
    buffer_format(out, "%5zu %5.1f%% ", topic, 100 * ctrf_model_topic_shares(model)[topic]);
    if (task != CTRF_TASK_UNSUPERVISED)
        buffer_format(out, "%+7.3f ", ctrf_model_topic_effects(model, output)[topic]);
    if (task == CTRF_TASK_CLASSES)
        buffer_format(out, " [%s]", shown(ctrf_model_output_name(model, output)).text);
    const char *name = ctrf_model_topic_name(model, topic);
    buffer_format(out, "%s%s%s ", name[0] ? " " : "", shown(name).text, name[0] ? ":" : "");
    add_top_words(out, model, topic, CTRF_RANK_PROBABLE, 0, SUMMARY_WORDS, false);
    buffer_char(out, '\n');
}

static void add_ranked_topics(buffer_t *out, const ctrf_model_t *model) {
    size_t count = 0;
    bool supervised = ctrf_model_task(model) != CTRF_TASK_UNSUPERVISED;
    ranked_t *ranked = allocated(calloc(ctrf_model_topic_count(model), sizeof *ranked));
    for (size_t topic = 0; topic < ctrf_model_topic_count(model); topic++) {
        const float *weights = supervised
                                   ? ctrf_model_topic_effects(model, main_output(model, topic))
                                   : ctrf_model_topic_shares(model);
        if (!ctrf_model_topic_hidden(model, topic))
            ranked[count++] = (ranked_t){topic, weights[topic]};
    }
    qsort(ranked, count, sizeof *ranked, by_falling_weight);
    buffer_format(out, "\ntopic  share %s words\n", supervised ? " effect " : "");
    for (size_t i = 0; i < count; i++) {
        if (i < SUMMARY_TOPICS / 2 || count - i <= SUMMARY_TOPICS / 2)
            add_topic_line(out, model, ranked[i].topic);
        else if (i == SUMMARY_TOPICS / 2)
            buffer_format(out, "  ... and %zu more between these\n", count - SUMMARY_TOPICS);
    }
    free(ranked);
}

static void add_histogram(buffer_t *out, const ctrf_model_t *model, size_t output) {
    const double *row = ctrf_model_histogram(model, output);
    buffer_format(out, "Values of '%s':", shown(ctrf_model_output_name(model, output)).text);
    for (size_t i = 0; i < ctrf_model_histogram_size(model, output); i++, row += 3) {
        buffer_format(out, "%s %g", i ? "," : "", row[0]);
        if (row[1] > row[0])
            buffer_format(out, " to %g", row[1]);
        buffer_format(out, " (%.0f)", row[2]);
    }
    buffer_text(out, ".\n");
}

static void add_distributions(buffer_t *out, const ctrf_model_t *model) {
    if (!ctrf_model_histogram(model, 0))
        return;
    size_t outputs = ctrf_model_output_count(model), count = outputs;
    count = count > SUMMARY_OUTPUTS ? SUMMARY_OUTPUTS : count;
    bool classes = ctrf_model_task(model) == CTRF_TASK_CLASSES;
    for (size_t i = 0; i < count; i++) {
        if (!classes)
            add_histogram(out, model, i);
        else if (ctrf_model_histogram(model, i))
            buffer_format(out, "%s '%s' (%.0f)%s",
                          i ? "," : "Classes:", shown(ctrf_model_output_name(model, i)).text,
                          ctrf_model_histogram(model, i)[2], i + 1 < count ? "" : ".\n");
    }
    if (count < outputs)
        buffer_format(out, "There are %zu more.\n", outputs - count);
}

/* Whether it was an update or a full fit, and from where. */
static void add_course(buffer_t *out, const ctrf_model_t *model) {
    const ctrf_figures_t *figures = ctrf_model_figures(model);
    double added = ctrf_figures_find(figures, "added_documents", -1);
    double known = ctrf_figures_find(figures, "known_documents", -1);
    double share = ctrf_figures_find(figures, "start_share", -1);
    if (added >= 0) {
        buffer_format(out,
                      "This was an update: %.0f are new, and the starting model knew the rest.\n",
                      added);
        if (known > 0)
            buffer_format(out, "It passed over %.0f that were given again.\n", known);
        return;
    }
    if (share >= 0)
        buffer_format(out,
                      "This was a full fit of these alone, which hold %.0f%% of the starting "
                      "model's documents.\n",
                      floor(100 * share));
    buffer_format(out, "Stopped after %.0f rounds, %s.\n", ctrf_figures_find(figures, "rounds", -1),
                  ctrf_model_stop_reason(model) == CTRF_STOP_CONVERGED
                      ? "when the score no longer improved"
                      : "the most that max_rounds allows");
}

void add_fit_summary(buffer_t *out, const ctrf_model_t *model) {
    const ctrf_figures_t *figures = ctrf_model_figures(model);
    size_t topics = ctrf_model_topic_count(model), words = ctrf_model_word_count(model);
    buffer_format(out, "Fitted %zu topic%s of %zu word%s to %.0f documents.\n", topics,
                  plural(topics), words, plural(words),
                  ctrf_figures_find(figures, "documents", -1));
    double copies = ctrf_figures_find(figures, "copies", -1);
    if (copies > 0)
        buffer_format(out, "Copies or near copies of others, which add no weight: %.0f.\n", copies);
    add_course(out, model);
    add_distributions(out, model);
    add_scores(out, model);
    add_prior(out, model);
    add_ranked_topics(out, model);
}
