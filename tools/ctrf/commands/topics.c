/* ctrf topics: each topic's words, and with a file, its figures and quotes there. */
#include "commands/commands.h"
#include "commands/outputs.h"
#include "commands/pooling.h"
#include "commands/summary.h"
#include "findings/formats.h"
#include "input/numbers.h"

#include <math.h>

enum { TEXT_WORDS = 10, JSON_WORDS = 20, SENTENCES = 3, LONGEST_SENTENCE = 300 };
enum { PRAISING, DAMNING, SIDES };

static const struct {
    int32_t ranking;
    const char *words, *sentences;
    const char *of_class; /* the words that make a class likelier need not praise anything */
} SIDE[SIDES] = {{CTRF_RANK_PRAISING, "praising", "praising_sentences", "for"},
                 {CTRF_RANK_DAMNING, "damning", "damning_sentences", "against"}};

typedef struct {
    pooling_t pooling;
    size_t words;
    estimates_t overall; /* with a file */
} topics_t;

/* The file's summary, or NULL without a file. */
static const ctrf_summary_t *summary_of(const topics_t *topics) {
    return topics->pooling.findings.summary;
}

static float share_of(const topics_t *topics, size_t topic) {
    return summary_of(topics) ? ctrf_summary_topic_shares(summary_of(topics))[topic]
                              : ctrf_model_topic_shares(topics->pooling.job.model)[topic];
}

static float effect_of(const topics_t *topics, size_t topic, size_t output) {
    return summary_of(topics) ? ctrf_summary_topic_effects(summary_of(topics), output)[topic]
                              : ctrf_model_topic_effects(topics->pooling.job.model, output)[topic];
}

static void put_words(buffer_t *out, const topics_t *topics, size_t topic, int32_t ranking,
                      size_t output) {
    put_open(out, '[');
    add_top_words(out, topics->pooling.job.model, topic, ranking, output, topics->words, true);
    buffer_char(out, ']');
}

static void put_side(buffer_t *out, const topics_t *topics, size_t topic, size_t side) {
    const ctrf_model_t *model = topics->pooling.job.model;
    for (size_t output = 0; put_each_output(out, model, SIDE[side].words, output); output++)
        put_words(out, topics, topic, SIDE[side].ranking, output);
    if (!summary_of(topics))
        return;
    for (size_t output = 0; put_each_output(out, model, SIDE[side].sentences, output); output++)
        put_quotes(out, &topics->pooling.findings, CTRF_PART_ALL, 0, topic, SIDE[side].ranking,
                   (int32_t)output, SENTENCES);
}

static void add_as_json(buffer_t *out, const topics_t *topics, size_t topic) {
    const ctrf_model_t *model = topics->pooling.job.model;
    buffer_char(out, '{');
    put_key(out, "topic");
    put_count(out, topic);
    put_key(out, "name");
    put_string(out, slice_of(ctrf_model_topic_name(model, topic)));
    put_key(out, "share");
    put_number(out, share_of(topics, topic), FLOAT_DIGITS);
    put_key(out, "stability");
    put_number(out, ctrf_model_topic_stabilities(model)[topic], FLOAT_DIGITS);
    for (size_t output = 0; put_each_output(out, model, "effect", output); output++)
        put_number(out, effect_of(topics, topic, output), FLOAT_DIGITS);
    put_key(out, "words");
    put_words(out, topics, topic, CTRF_RANK_PROBABLE, 0);
    put_key(out, "distinctive");
    put_words(out, topics, topic, CTRF_RANK_DISTINCTIVE, 0);
    for (size_t side = 0; side < SIDES; side++)
        put_side(out, topics, topic, side);
    if (summary_of(topics))
        put_measures(out, &topics->overall, topic, false);
    buffer_char(out, '}');
}

static void add_word_line(buffer_t *out, const topics_t *topics, size_t topic, const char *title,
                          int32_t ranking) {
    const ctrf_model_t *model = topics->pooling.job.model;
    buffer_t words = {0};
    add_top_words(&words, model, topic, ranking, main_output(model, topic), topics->words, false);
    if (words.length > 0)
        buffer_format(out, "  %-12s %s\n", title, words.bytes);
    free(words.bytes);
}

static void add_side_line(buffer_t *out, const topics_t *topics, size_t topic, size_t side) {
    const ctrf_model_t *model = topics->pooling.job.model;
    buffer_t title = {0};
    if (ctrf_model_task(model) == CTRF_TASK_CLASSES)
        buffer_format(&title, "%s '%s'", SIDE[side].of_class,
                      shown(ctrf_model_output_name(model, main_output(model, topic))).text);
    else
        buffer_text(&title, SIDE[side].words);
    add_word_line(out, topics, topic, title.bytes, SIDE[side].ranking);
    free(title.bytes);
}

static void add_findings(buffer_t *out, const topics_t *topics, size_t topic, int32_t output) {
    for (int32_t measure = 0; measure <= CTRF_MEASURE_PRAISE; measure++) {
        buffer_format(out, "  %-12s ", MEASURE_NAMES[measure]);
        add_estimate(out, estimate_of(&topics->overall, measure, topic), measure, false);
        buffer_char(out, '\n');
    }
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0, length; i < SENTENCES; i++) {
            const char *quote = ctrf_summary_quote(summary_of(topics), CTRF_PART_ALL, 0, topic,
                                                   SIDE[side].ranking, output, i, &length);
            if (!quote)
                break;
            buffer_text(out, side == PRAISING ? "  + " : "  - ");
            add_printable(out, quote, length, LONGEST_SENTENCE);
            buffer_char(out, '\n');
        }
    }
}

static void add_as_text(buffer_t *out, const topics_t *topics, size_t topic) {
    const ctrf_model_t *model = topics->pooling.job.model;
    const char *name = ctrf_model_topic_name(model, topic);
    size_t output = main_output(model, topic);
    bool supervised = ctrf_model_output_count(model) > 0;
    buffer_format(out, "Topic %zu%s%s: %.1f%% of the text", topic, name[0] ? ", " : "",
                  shown(name).text, 100 * share_of(topics, topic));
    if (supervised)
        buffer_format(out, ", effect %+.3f on '%s'", effect_of(topics, topic, output),
                      shown(ctrf_model_output_name(model, output)).text);
    if (!isnan(ctrf_model_topic_stabilities(model)[topic]))
        buffer_format(out, ", stability %.2f%s", ctrf_model_topic_stabilities(model)[topic],
                      is_unstable(model, topic) ? " (unstable)" : "");
    buffer_char(out, '\n');
    add_word_line(out, topics, topic, "words", CTRF_RANK_PROBABLE);
    add_word_line(out, topics, topic, "distinctive", CTRF_RANK_DISTINCTIVE);
    for (size_t side = 0; supervised && side < SIDES; side++)
        add_side_line(out, topics, topic, side);
    if (summary_of(topics))
        add_findings(out, topics, topic, supervised ? (int32_t)output : -1);
}

static void add_hidden(buffer_t *out, const ctrf_model_t *model, size_t topic) {
    const char *name = ctrf_model_topic_name(model, topic);
    size_t target = ctrf_model_topic_target(model, topic);
    buffer_format(out, "Topic %zu%s%s: ", topic, name[0] ? ", " : "", shown(name).text);
    if (target == topic)
        buffer_text(out, "hidden\n");
    else
        buffer_format(out, "merged into topic %zu\n", target);
}

static int list_topics(topics_t *topics, ctrf_error_t *error) {
    job_t *job = &topics->pooling.job;
    const char *given = job->arguments->count;
    int json;
    if (choose("--format", job->arguments->format, "text|json", &json, error))
        return -1;
    topics->words = json ? JSON_WORDS : TEXT_WORDS;
    if (given && (!parse_count(slice_of(given), &topics->words) || topics->words == 0))
        return FAIL(error, "--words is a whole number above 0, not '%s'", shown(given).text);
    if (topics->words > ctrf_model_word_count(job->model))
        topics->words = ctrf_model_word_count(job->model) + 1;
    if (summary_of(topics)) {
        stages_t stages = {.detail = "none", .gather = pooling_add, .user = &topics->pooling};
        if (job_run(job, &stages, error) || pooling_finish(&topics->pooling, error))
            return -1;
        topics->overall = part_estimates(&topics->pooling.findings, CTRF_PART_ALL, 0);
    }
    buffer_t text = {0}, hidden = {0};
    buffer_text(&text, json ? "[" : "");
    for (size_t topic = 0, listed = 0; topic < ctrf_model_topic_count(job->model); topic++) {
        if (ctrf_model_topic_hidden(job->model, topic)) {
            add_hidden(&hidden, job->model, topic);
            continue;
        }
        buffer_text(&text, json ? (listed++ ? ",\n" : "\n") : (listed++ ? "\n" : ""));
        (json ? add_as_json : add_as_text)(&text, topics, topic);
    }
    if (json)
        buffer_text(&text, "\n]\n");
    else if (hidden.length > 0)
        buffer_format(&text, "\n%s", hidden.bytes);
    int status = sink_write(&job->sink, &text, error);
    free(hidden.bytes);
    free(text.bytes);
    return status;
}

int run_topics(arguments_t *arguments, ctrf_error_t *error) {
    topics_t topics = {0};
    const char **paths = arguments->operands.items;
    const char *file = arguments->operands.count > 1 ? paths[1] : NULL;
    int failed = pooling_open(&topics.pooling, arguments, paths[0], file, error) ||
                 list_topics(&topics, error);
    free(topics.overall.values);
    return pooling_close(&topics.pooling, failed, error);
}
