#include "report/reviews.h"

#include "base/slice.h"

#include <math.h>

/* A word's contribution is kept as a level either side of zero, relative to the review's strongest
 * word. Most words are too faint to see, and leaving them out halves the page. */
enum { LEVELS = 15, FAINTEST_LEVEL = 3 };

/* The outputs that explain a document: every response, or only the class that was predicted. */
typedef struct explained {
    size_t first, count;
} explained_t;

static explained_t explained_outputs(const ctrf_model_t *model, const ctrf_result_t *result,
                                     size_t row) {
    if (ctrf_model_task(model) == CTRF_TASK_CLASSES)
        return (explained_t){ctrf_result_classes(result)[row], 1};
    return (explained_t){0, ctrf_model_output_count(model)};
}

size_t reviews_explained_outputs(const reviews_t *reviews) {
    return ctrf_model_task(reviews->model) == CTRF_TASK_CLASSES
               ? 1
               : ctrf_model_output_count(reviews->model);
}

/* As the library spells groups and classes. NULL gives an empty one. */
static slice_t spelled(const char *name) {
    slice_t spelling;
    spelling.length = ctrf_category_spell(name, name ? strlen(name) : 0, &spelling.bytes);
    return spelling;
}

static bool same_class(const char *one, const char *other) {
    slice_t a = spelled(one), b = spelled(other);
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static double class_number(const ctrf_model_t *model, const char *label) {
    size_t output = 0;
    while (label && output < ctrf_model_output_count(model) &&
           !same_class(label, ctrf_model_output_name(model, output)))
        output++;
    return label ? (double)output : NAN;
}

/* For each topic, the sum of 1 if it is mentioned, 2 if complained about and 4 if praised. */
static void put_voices(buffer_t *block, const ctrf_result_t *result, size_t row, size_t topics) {
    uint8_t voices[CTRF_MAX_TOPICS];
    memset(voices, 0, topics);
    for (size_t i = 0; i < ctrf_result_mention_count(result, row); i++) {
        int32_t polarity = ctrf_result_mention_polarities(result, row)[i];
        voices[ctrf_result_mention_topics(result, row)[i]] |=
            1 + 2 * (polarity < 0) + 4 * (polarity > 0);
    }
    for (size_t topic = 0; topic < topics; topic++)
        block_put_float(block, voices[topic]);
}

/* The known words, the shares and the voices; then for each explained output, its outcome and its
 * effects. */
static void put_numbers(reviews_t *reviews, const ctrf_result_t *result, size_t row,
                        const report_document_t *document) {
    buffer_t *block = &reviews->numbers;
    size_t topics = ctrf_model_topic_count(reviews->model);
    size_t outputs = ctrf_model_output_count(reviews->model);
    block_put_float(block, ctrf_result_known_words(result)[row]);
    for (size_t topic = 0; topic < topics; topic++)
        block_put_rough_float(block, ctrf_result_topics(result)[row * topics + topic]);
    put_voices(block, result, row, topics);

    explained_t explained = explained_outputs(reviews->model, result, row);
    for (size_t output = explained.first; output < explained.first + explained.count; output++) {
        size_t cell = row * outputs + output;
        double prediction = ctrf_result_predictions(result)[cell];
        bool classes = ctrf_model_task(reviews->model) == CTRF_TASK_CLASSES;
        block_put_float(block, classes               ? class_number(reviews->model, document->label)
                               : document->responses ? document->responses[output]
                                                     : NAN);
        block_put_float(block, classes ? (double)output : prediction);
        block_put_float(block, classes ? prediction : 0);
        for (size_t topic = 0; topic < topics; topic++)
            block_put_rough_float(block, ctrf_result_effects(result)[cell * topics + topic]);
    }
}

const float *reviews_shares(const reviews_t *reviews, size_t row) {
    size_t topics = ctrf_model_topic_count(reviews->model);
    size_t width = 1 + 2 * topics + reviews_explained_outputs(reviews) * (OUTCOME_FIELDS + topics);
    return (const float *)reviews->numbers.bytes + row * width + 1;
}

const float *reviews_outcome(const reviews_t *reviews, size_t row, size_t explained) {
    size_t topics = ctrf_model_topic_count(reviews->model);
    return reviews_shares(reviews, row) + 2 * topics + explained * (OUTCOME_FIELDS + topics);
}

static void put_labels(buffer_t *block, const report_document_t *document) {
    const char *labels[] = {document->id, document->group, document->label, document->time};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        slice_t label = labels[i] == document->group ? spelled(labels[i])
                                                     : slice_of(labels[i] ? labels[i] : "");
        buffer_add(block, label.bytes, label.length);
        buffer_char(block, '\0');
    }
}

/* With spaces between own tokens. */
static void put_text(buffer_t *block, const ctrf_result_t *result, size_t row,
                     const report_document_t *document) {
    size_t start = 0, end = document->length;
    const uint32_t *spans = ctrf_result_token_spans(result, row);
    size_t tokens = document->own_tokens ? ctrf_result_token_count(result, row) : 0;
    for (size_t token = 0; token < tokens; token++) {
        size_t joint = spans[2 * token];
        if (joint > start && joint < end) {
            block_put_text(block, document->text + start, joint - start);
            buffer_char(block, ' ');
            start = joint;
        }
    }
    block_put_text(block, document->text + start, end - start);
}

/* Turns rising offsets in a document into steps through the text that the page shows. */
typedef struct cursor {
    const uint32_t *spans; /* of the own tokens, before each of which a space was put */
    size_t count, next, joint, spaces, shown;
} cursor_t;

static cursor_t cursor_at_start(const ctrf_result_t *result, size_t row,
                                const report_document_t *document) {
    return (cursor_t){.spans = ctrf_result_token_spans(result, row),
                      .count = document->own_tokens ? ctrf_result_token_count(result, row) : 0};
}

/* Puts the gap since the last span, and this one's length. */
static void put_span(buffer_t *block, cursor_t *cursor, const uint32_t *span) {
    for (size_t is_end = 0; is_end < 2; is_end++) {
        while (cursor->next < cursor->count &&
               cursor->spans[2 * cursor->next] + is_end <= span[is_end]) {
            size_t joint = cursor->spans[2 * cursor->next++];
            cursor->spaces += joint > cursor->joint;
            cursor->joint = joint;
        }
        size_t place = span[is_end] + cursor->spaces;
        size_t step = place > cursor->shown ? place - cursor->shown : 0;
        block_put_count(block, step);
        cursor->shown += step;
    }
}

/* A list of marks ends with 0. Each has its topic plus one, its span, and its level plus LEVELS.
 * A mention's level is its polarity. */
static void put_mention_marks(buffer_t *block, const ctrf_result_t *result, size_t row,
                              const report_document_t *document) {
    cursor_t cursor = cursor_at_start(result, row, document);
    for (size_t i = 0; i < ctrf_result_mention_count(result, row); i++) {
        block_put_count(block, ctrf_result_mention_topics(result, row)[i] + 1);
        put_span(block, &cursor, ctrf_result_mention_spans(result, row) + 2 * i);
        block_put_count(block,
                        (size_t)(ctrf_result_mention_polarities(result, row)[i] + 1) * LEVELS);
    }
    block_put_count(block, 0);
}

static void put_word_marks(buffer_t *block, const ctrf_result_t *result, size_t row,
                           const report_document_t *document, size_t output, size_t outputs) {
    const float *contributions = ctrf_result_token_contributions(result, row);
    size_t tokens = ctrf_result_token_count(result, row);
    float strongest = 0;
    for (size_t token = 0; token < tokens; token++)
        strongest = fmaxf(strongest, fabsf(contributions[token * outputs + output]));

    cursor_t cursor = cursor_at_start(result, row, document);
    for (size_t token = 0; token < tokens && strongest > 0; token++) {
        float level = roundf(contributions[token * outputs + output] / strongest * LEVELS);
        if (fabsf(level) >= FAINTEST_LEVEL) {
            block_put_count(block, ctrf_result_token_topics(result, row)[token] + 1);
            put_span(block, &cursor, cursor.spans + 2 * token);
            block_put_count(block, (size_t)(level + LEVELS));
        }
    }
    block_put_count(block, 0);
}

static void flush(reviews_t *reviews) {
    block_flush(&reviews->texts, "texts", &reviews->written);
    block_flush(&reviews->marks, "marks", &reviews->written);
}

void reviews_add(reviews_t *reviews, const ctrf_result_t *result, size_t row,
                 const report_document_t *document) {
    put_numbers(reviews, result, row, document);
    put_labels(&reviews->labels, document);
    put_text(&reviews->texts, result, row, document);
    buffer_char(&reviews->texts, '\0');
    put_mention_marks(&reviews->marks, result, row, document);
    explained_t explained = explained_outputs(reviews->model, result, row);
    for (size_t i = 0; i < explained.count; i++)
        put_word_marks(&reviews->marks, result, row, document, explained.first + i,
                       ctrf_model_output_count(reviews->model));
    if (++reviews->count % REVIEWS_PER_BLOCK == 0)
        flush(reviews);
}

void reviews_finish(reviews_t *reviews, buffer_t *overview) {
    block_flush(&reviews->numbers, "numbers", overview);
    block_flush(&reviews->labels, "labels", overview);
    if (reviews->count % REVIEWS_PER_BLOCK)
        flush(reviews);
}

void reviews_free(reviews_t *reviews) {
    free(reviews->numbers.bytes);
    free(reviews->labels.bytes);
    free(reviews->texts.bytes);
    free(reviews->marks.bytes);
    free(reviews->written.bytes);
}
