/* ctrf topics: each topic's words, and with a file, its most telling sentences. */
#include "commands/commands.h"
#include "commands/job.h"
#include "commands/outputs.h"
#include "commands/summary.h"
#include "input/numbers.h"

enum { TEXT_WORDS = 10, JSON_WORDS = 20, SENTENCES = 3, LONGEST_SENTENCE = 300 };
enum { PRAISING, DAMNING, SIDES };

static const struct {
    int32_t ranking;
    float sign;
    const char *words, *sentences;
    const char *of_class; /* the words that make a class likelier need not praise anything */
} SIDE[SIDES] = {{CTRF_RANK_PRAISING, 1, "praising", "praising_sentences", "for"},
                 {CTRF_RANK_DAMNING, -1, "damning", "damning_sentences", "against"}};

/* The strongest sentences so far on one side of one topic and output, strongest first. */
typedef struct {
    size_t count;
    float strengths[SENTENCES];
    buffer_t texts[SENTENCES];
} best_t;

typedef struct {
    job_t job;
    size_t words;
    best_t *best; /* topics by outputs by sides; NULL without a file */
} topics_t;

static best_t *best_for(const topics_t *topics, size_t topic, size_t output, size_t side) {
    return &topics->best[(topic * ctrf_model_output_count(topics->job.model) + output) * SIDES +
                         side];
}

static void offer(best_t *best, float strength, const buffer_t *text) {
    size_t place = 0;
    for (size_t i = 0; i < best->count; i++) {
        if (strcmp(best->texts[i].bytes, text->bytes) == 0)
            return;
        place += best->strengths[i] >= strength;
    }
    if (place == SENTENCES)
        return;
    best->count += best->count < SENTENCES;
    buffer_t reused = best->texts[best->count - 1];
    for (size_t i = best->count - 1; i > place; i--) {
        best->strengths[i] = best->strengths[i - 1];
        best->texts[i] = best->texts[i - 1];
    }
    buffer_clear(&reused);
    buffer_add(&reused, text->bytes, text->length);
    best->strengths[place] = strength;
    best->texts[place] = reused;
}

static int gather_sentences(void *user, const batch_t *batch, ctrf_error_t *error) {
    const topics_t *topics = user;
    size_t outputs = ctrf_model_output_count(topics->job.model);
    size_t lists = ctrf_model_topic_count(topics->job.model) * outputs * SIDES;
    buffer_t text = {0};
    ctrf_status_t status = CTRF_OK;
    for (size_t list = 0; !status && list < lists; list++) {
        size_t side = list % SIDES, output = list / SIDES % outputs, topic = list / SIDES / outputs;
        uint32_t pairs[2 * SENTENCES];
        size_t found = 0;
        status = ctrf_result_top_sentences(batch->result, topic, SIDE[side].ranking, output, pairs,
                                           SENTENCES, &found, error);
        for (size_t i = 0; !status && i < found; i++) {
            size_t document = pairs[2 * i], sentence = pairs[2 * i + 1];
            const float *values = ctrf_result_sentence_contributions(batch->result, document);
            buffer_clear(&text);
            add_sentence(&text, batch, document, sentence, topics->job.reader.plan.own_tokens);
            offer(&topics->best[list], SIDE[side].sign * values[sentence * outputs + output],
                  &text);
        }
    }
    free(text.bytes);
    return checked(status);
}

static void put_words(buffer_t *out, const topics_t *topics, size_t topic, int32_t ranking,
                      size_t output) {
    put_open(out, '[');
    add_top_words(out, topics->job.model, topic, ranking, output, topics->words, true);
    buffer_char(out, ']');
}

static void put_side(buffer_t *out, const topics_t *topics, size_t topic, size_t side) {
    const ctrf_model_t *model = topics->job.model;
    for (size_t output = 0; put_each_output(out, model, SIDE[side].words, output); output++)
        put_words(out, topics, topic, SIDE[side].ranking, output);
    if (!topics->best)
        return;
    for (size_t output = 0; put_each_output(out, model, SIDE[side].sentences, output); output++) {
        const best_t *best = best_for(topics, topic, output, side);
        put_open(out, '[');
        for (size_t i = 0; i < best->count; i++)
            put_string(out, (slice_t){best->texts[i].bytes, best->texts[i].length});
        buffer_char(out, ']');
    }
}

static void add_as_json(buffer_t *out, const topics_t *topics, size_t topic) {
    const ctrf_model_t *model = topics->job.model;
    buffer_text(out, topic ? ",\n{" : "[\n{");
    put_key(out, "topic");
    put_count(out, topic);
    put_key(out, "name");
    put_string(out, slice_of(ctrf_model_topic_name(model, topic)));
    put_key(out, "share");
    put_number(out, ctrf_model_topic_shares(model)[topic], FLOAT_DIGITS);
    for (size_t output = 0; put_each_output(out, model, "effect", output); output++)
        put_number(out, ctrf_model_topic_effects(model, output)[topic], FLOAT_DIGITS);
    put_key(out, "words");
    put_words(out, topics, topic, CTRF_RANK_PROBABLE, 0);
    put_key(out, "distinctive");
    put_words(out, topics, topic, CTRF_RANK_DISTINCTIVE, 0);
    for (size_t side = 0; side < SIDES; side++)
        put_side(out, topics, topic, side);
    buffer_text(out, topic + 1 < ctrf_model_topic_count(model) ? "}" : "}\n]\n");
}

static void add_word_line(buffer_t *out, const topics_t *topics, size_t topic, const char *title,
                          int32_t ranking) {
    const ctrf_model_t *model = topics->job.model;
    buffer_t words = {0};
    add_top_words(&words, model, topic, ranking, main_output(model, topic), topics->words, false);
    if (words.length > 0)
        buffer_format(out, "  %-12s %s\n", title, words.bytes);
    free(words.bytes);
}

static void add_side_line(buffer_t *out, const topics_t *topics, size_t topic, size_t side) {
    const ctrf_model_t *model = topics->job.model;
    buffer_t title = {0};
    if (ctrf_model_task(model) == CTRF_TASK_CLASSES)
        buffer_format(&title, "%s '%s'", SIDE[side].of_class,
                      shown(ctrf_model_output_name(model, main_output(model, topic))).text);
    else
        buffer_text(&title, SIDE[side].words);
    add_word_line(out, topics, topic, title.bytes, SIDE[side].ranking);
    free(title.bytes);
}

static void add_as_text(buffer_t *out, const topics_t *topics, size_t topic) {
    const ctrf_model_t *model = topics->job.model;
    const char *name = ctrf_model_topic_name(model, topic);
    size_t output = main_output(model, topic);
    bool supervised = ctrf_model_output_count(model) > 0;
    buffer_format(out, "%sTopic %zu%s%s: %.1f%% of the text", topic ? "\n" : "", topic,
                  name[0] ? ", " : "", shown(name).text,
                  100 * ctrf_model_topic_shares(model)[topic]);
    if (supervised)
        buffer_format(out, ", effect %+.3f on '%s'", ctrf_model_topic_effects(model, output)[topic],
                      shown(ctrf_model_output_name(model, output)).text);
    buffer_char(out, '\n');
    add_word_line(out, topics, topic, "words", CTRF_RANK_PROBABLE);
    add_word_line(out, topics, topic, "distinctive", CTRF_RANK_DISTINCTIVE);
    for (size_t side = 0; supervised && side < SIDES; side++)
        add_side_line(out, topics, topic, side);
    for (size_t side = 0; topics->best && side < SIDES; side++) {
        const best_t *best = best_for(topics, topic, output, side);
        for (size_t i = 0; i < best->count; i++) {
            buffer_text(out, side == PRAISING ? "  + " : "  - ");
            add_printable(out, best->texts[i].bytes, best->texts[i].length, LONGEST_SENTENCE);
            buffer_char(out, '\n');
        }
    }
}

static int list_topics(topics_t *topics, bool has_file, ctrf_error_t *error) {
    job_t *job = &topics->job;
    const char *given = job->arguments->count;
    int json;
    if (choose("--format", job->arguments->format, "text|json", &json, error))
        return -1;
    topics->words = json ? JSON_WORDS : TEXT_WORDS;
    if (given && (!parse_count(slice_of(given), &topics->words) || topics->words == 0))
        return FAIL(error, "--words is a whole number above 0, not '%s'", shown(given).text);
    if (topics->words > ctrf_model_word_count(job->model))
        topics->words = ctrf_model_word_count(job->model) + 1;
    size_t count = ctrf_model_topic_count(job->model);
    size_t lists = has_file ? count * ctrf_model_output_count(job->model) * SIDES : 0;
    if (has_file && lists == 0)
        return FAIL(error, "an unsupervised model has no praising or damning sentences; leave out "
                           "the file, or use `ctrf report`");
    int status = 0;
    if (lists > 0) {
        topics->best = allocated(calloc(lists, sizeof *topics->best));
        status = job_run(
            job, &(stages_t){.detail = "tokens", .gather = gather_sentences, .user = topics},
            error);
    }
    buffer_t text = {0};
    for (size_t topic = 0; !status && topic < count; topic++)
        (json ? add_as_json : add_as_text)(&text, topics, topic);
    status = status ? status : sink_write(&job->sink, &text, error);
    for (size_t i = 0; i < lists * SENTENCES; i++)
        free(topics->best[i / SENTENCES].texts[i % SENTENCES].bytes);
    free(topics->best);
    free(text.bytes);
    return status;
}

int run_topics(arguments_t *arguments, ctrf_error_t *error) {
    topics_t topics = {0};
    const char **paths = arguments->operands.items;
    const char *file = arguments->operands.count > 1 ? paths[1] : NULL;
    int failed = job_open(&topics.job, arguments, paths[0], file, error) ||
                 list_topics(&topics, file != NULL, error);
    return job_close(&topics.job, failed, error);
}
