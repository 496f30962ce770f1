#include "commands/outputs.h"
#include "commands/predict.h"

/* `values` has `width` numbers for each output; one number is written bare unless `listed`. */
static void put_by_output(buffer_t *out, const ctrf_model_t *model, const char *key,
                          const double *values, size_t document, size_t width, bool listed) {
    size_t first = document * ctrf_model_output_count(model);
    for (size_t output = 0; values && put_each_output(out, model, key, output); output++) {
        if (listed)
            put_doubles(out, values + (first + output) * width, width);
        else
            put_number(out, values[first + output], EXACT_DIGITS);
    }
}

static void put_prediction(buffer_t *out, const job_t *job, const ctrf_result_t *result,
                           size_t document) {
    const ctrf_model_t *model = job->model;
    size_t topics = ctrf_model_topic_count(model);
    const uint32_t *classes = ctrf_result_classes(result);
    if (classes) {
        put_key(out, "prediction");
        put_string(out, slice_of(ctrf_model_output_name(model, classes[document])));
    }
    put_by_output(out, model, classes ? "probabilities" : "prediction",
                  ctrf_result_predictions(result), document, 1, false);
    put_by_output(out, model, "interval", ctrf_result_intervals(result), document, 2, true);
    put_by_output(out, model, "score", ctrf_result_scores(result), document, 1, false);
    for (size_t output = 0; put_each_output(out, model, "intercept", output); output++)
        put_number(out, ctrf_model_intercept(model, output), EXACT_DIGITS);
    put_by_output(out, model, "contributions", ctrf_result_contributions(result), document, topics,
                  true);
    if (job->arguments->effects)
        put_by_output(out, model, "effects", ctrf_result_effects(result), document, topics, true);
}

/* Tokens, sentences or mentions. Those from `sentiments` on may be NULL. */
typedef struct {
    const char *key;
    size_t (*count)(const ctrf_result_t *, size_t);
    const uint32_t *(*spans)(const ctrf_result_t *, size_t);
    const uint32_t *(*topics)(const ctrf_result_t *, size_t);
    const float *(*contributions)(const ctrf_result_t *, size_t);
    const float *(*sentiments)(const ctrf_result_t *, size_t);
    const int32_t *(*polarities)(const ctrf_result_t *, size_t);
    const float *(*confidences)(const ctrf_result_t *, size_t);
} pieces_t;

static const pieces_t TOKENS = {"tokens",
                                ctrf_result_token_count,
                                ctrf_result_token_spans,
                                ctrf_result_token_topics,
                                ctrf_result_token_contributions,
                                NULL,
                                NULL,
                                NULL};
static const pieces_t SENTENCES = {"sentences",
                                   ctrf_result_sentence_count,
                                   ctrf_result_sentence_spans,
                                   ctrf_result_sentence_topics,
                                   ctrf_result_sentence_contributions,
                                   ctrf_result_sentence_sentiments,
                                   ctrf_result_sentence_polarities,
                                   NULL};
static const pieces_t MENTIONS = {"mentions",
                                  ctrf_result_mention_count,
                                  ctrf_result_mention_spans,
                                  ctrf_result_mention_topics,
                                  ctrf_result_mention_contributions,
                                  ctrf_result_mention_sentiments,
                                  ctrf_result_mention_polarities,
                                  ctrf_result_mention_confidences};

static void put_opinion(buffer_t *out, float sentiment, int32_t polarity) {
    static const char *const names[] = {"negative", "neutral", "positive"};
    put_key(out, "sentiment");
    put_number(out, sentiment, FLOAT_DIGITS);
    put_key(out, "polarity");
    put_string(out, slice_of(names[polarity - CTRF_POLARITY_NEGATIVE]));
}

/* What stands before each output's contribution in a piece. It is the same for every token. */
typedef struct {
    buffer_t text;
    LIST(size_t) ends;
    bool named;
} keys_t;

static keys_t make_keys(const ctrf_model_t *model) {
    keys_t keys = {.named = has_named_outputs(model)};
    LIST_PUSH(keys.ends, 0);
    for (size_t output = 0; output < ctrf_model_output_count(model); output++) {
        buffer_t key = {0};
        put_each_output(&key, model, "contribution", output);
        buffer_format(&keys.text, ",%s", key.bytes);
        LIST_PUSH(keys.ends, keys.text.length);
        free(key.bytes);
    }
    return keys;
}

static void open_piece(buffer_t *out, bool first, slice_t text, const uint32_t *span,
                       uint32_t topic) {
    enum { ROOM_BESIDE_TEXT = 4 * NUMBER_ROOM };
    char *at = buffer_room(out, string_room(text) + ROOM_BESIDE_TEXT);
    *at = ',';
    at = write_string(WRITE_LITERAL(at + !first, "{\"text\":"), text);
    at = write_count(WRITE_LITERAL(at, ",\"span\":["), span[0]);
    at = write_count(WRITE_LITERAL(at, ","), span[1]);
    buffer_end_at(out, write_count(WRITE_LITERAL(at, "],\"topic\":"), topic));
}

static void put_pieces(batch_t *batch, const job_t *job, const keys_t *keys, size_t document,
                       const pieces_t *pieces) {
    buffer_t *out = &batch->out, passage = {0};
    const ctrf_result_t *result = batch->result;
    size_t outputs = ctrf_model_output_count(job->model), k = ctrf_model_topic_count(job->model);
    size_t count = pieces->count(result, document);
    const uint32_t *spans = pieces->spans(result, document);
    const uint32_t *topics = pieces->topics(result, document);
    const float *contributions = pieces->contributions(result, document);
    put_key(out, pieces->key);
    put_open(out, '[');
    for (size_t i = 0; i < count; i++) {
        slice_t text = batch_span(batch, document, spans + 2 * i);
        if (pieces != &TOKENS && job->reader.plan.own_tokens) {
            buffer_clear(&passage);
            add_passage(&passage, batch, document, spans + 2 * i, true);
            text = (slice_t){passage.bytes, passage.length};
        }
        open_piece(out, i == 0, text, spans + 2 * i, topics[i]);
        if (pieces->sentiments)
            put_opinion(out, pieces->sentiments(result, document)[i],
                        pieces->polarities(result, document)[i]);
        if (pieces->confidences) {
            put_key(out, "confidence");
            put_number(out, pieces->confidences(result, document)[i], FLOAT_DIGITS);
        }
        for (size_t output = 0; output < outputs; output++) {
            size_t start = keys->ends.items[output], length = keys->ends.items[output + 1] - start;
            char *at =
                memcpy(buffer_room(out, length + NUMBER_ROOM), keys->text.bytes + start, length);
            buffer_end_at(
                out, write_number(at + length, contributions[i * outputs + output], FLOAT_DIGITS));
        }
        if (keys->named)
            buffer_char(out, '}');
        if (pieces == &TOKENS && job->arguments->posteriors) {
            put_key(out, "posterior");
            put_floats(out, ctrf_result_token_posteriors(result, document) + i * k, k,
                       FLOAT_DIGITS);
        }
        buffer_char(out, '}');
    }
    buffer_char(out, ']');
    free(passage.bytes);
}

static void put_feature_weights(buffer_t *out, const ctrf_model_t *model, const float *weights) {
    size_t topics = ctrf_model_topic_count(model);
    put_key(out, "feature_weights");
    put_open(out, '{');
    for (size_t i = 0; weights && i < ctrf_model_feature_count(model); i++) {
        put_key(out, ctrf_model_feature_name(model, i));
        put_floats(out, weights + i * topics, topics, FLOAT_DIGITS);
    }
    buffer_char(out, '}');
}

static void put_unseen(buffer_t *out, const ctrf_result_t *result, size_t document) {
    size_t count = ctrf_result_unseen_counts(result)[document];
    if (count == 0)
        return;
    put_key(out, "unseen");
    put_open(out, '[');
    for (size_t i = 0; i < count; i++)
        put_string(out, slice_of(ctrf_result_unseen_feature(result, document, i)));
    buffer_char(out, ']');
}

static void put_document(batch_t *batch, const job_t *job, const keys_t *keys, size_t document) {
    buffer_t *out = &batch->out;
    const ctrf_result_t *result = batch->result;
    const arguments_t *arguments = job->arguments;
    size_t topics = ctrf_model_topic_count(job->model);
    put_open(out, '{');
    const plan_t *plan = &job->reader.plan;
    if (plan->id &&
        (!plan->id_is_optional || batch->entries.items[document].id_kind != FIELD_ABSENT))
        put_id(out, batch, document);
    put_prediction(out, job, result, document);
    put_key(out, "topics");
    put_floats(out, ctrf_result_topics(result) + document * topics, topics, FLOAT_DIGITS);
    put_key(out, "known_words");
    put_count(out, ctrf_result_known_words(result)[document]);
    put_unseen(out, result, document);
    if (batch_status(batch, document).length > 0) {
        put_key(out, "status");
        put_string(out, batch_status(batch, document));
    }
    if (arguments->mentions)
        put_pieces(batch, job, keys, document, &MENTIONS);
    if (arguments->tokens || arguments->posteriors)
        put_pieces(batch, job, keys, document, &TOKENS);
    if (arguments->sentences)
        put_pieces(batch, job, keys, document, &SENTENCES);
    if (arguments->feature_weights)
        put_feature_weights(out, job->model, ctrf_result_feature_weights(result, document));
    buffer_text(out, "}\n");
}

int predictions_as_json(void *job, batch_t *batch, ctrf_error_t *error) {
    (void)error;
    keys_t keys = make_keys(((const job_t *)job)->model);
    for (size_t document = 0; document < batch->entries.count; document++)
        put_document(batch, job, &keys, document);
    free(keys.text.bytes);
    free(keys.ends.items);
    return 0;
}
