#include "report/quotes.h"

#include "report/reviews.h"

/* The library ranks a batch's sentences; of its first, those that read well as a quotation
 * compete with the best of earlier batches. Many are needed, since a stock phrase can take dozens
 * of places. */
enum { CANDIDATES = 200, SHORTEST_QUOTE = 20, LONGEST_QUOTE = 240 };

/* Each topic has a list of typical sentences, and a praising and a damning one for each output. */
struct quotes {
    const ctrf_model_t *model;
    size_t lists_per_topic, count;
    quote_t places[];
};

quotes_t *quotes_create(const ctrf_model_t *model) {
    size_t lists = 1 + 2 * ctrf_model_output_count(model);
    size_t count = ctrf_model_topic_count(model) * lists * QUOTES_KEPT;
    quotes_t *quotes = allocated(calloc(1, sizeof *quotes + count * sizeof(quote_t)));
    *quotes = (quotes_t){.model = model, .lists_per_topic = lists, .count = count};
    return quotes;
}

void quotes_free(quotes_t *quotes) {
    for (size_t i = 0; i < quotes->count; i++)
        free(quotes->places[i].text);
    free(quotes);
}

static size_t first_place(const quotes_t *quotes, size_t topic, int32_t ranking, size_t output) {
    size_t list =
        ranking == CTRF_RANK_PROBABLE ? 0 : 1 + 2 * output + (ranking == CTRF_RANK_DAMNING);
    return (topic * quotes->lists_per_topic + list) * QUOTES_KEPT;
}

const quote_t *quotes_best(const quotes_t *quotes, size_t topic, int32_t ranking, size_t output) {
    return quotes->places + first_place(quotes, topic, ranking, output);
}

/* The share of a sentence's tokens that are in the topic, less for a very short one. */
static double typicality(const ctrf_result_t *result, size_t row, const uint32_t *span,
                         size_t topic) {
    const uint32_t *spans = ctrf_result_token_spans(result, row);
    const uint32_t *topics = ctrf_result_token_topics(result, row);
    double inside = 0, matching = 0;
    for (size_t token = 0, count = ctrf_result_token_count(result, row); token < count; token++) {
        if (spans[2 * token] >= span[0] && spans[2 * token] < span[1]) {
            inside++;
            matching += topics[token] == topic;
        }
    }
    return matching / (inside + 2);
}

/* Pushes out the last of the list, unless a sentence there opens in the same way. */
static void insert(quote_t *list, const char *text, double merit) {
    for (size_t i = 0; i < QUOTES_KEPT; i++)
        if (list[i].text && strncmp(list[i].text, text, SHORTEST_QUOTE) == 0)
            return;
    size_t place = QUOTES_KEPT - 1;
    free(list[place].text);
    for (; place > 0 && list[place - 1].merit < merit; place--)
        list[place] = list[place - 1];
    list[place] = (quote_t){allocated(strdup(text)), merit};
}

static int offer(quotes_t *quotes, const ctrf_result_t *result, const report_document_t *documents,
                 size_t topic, int32_t ranking, size_t output, ctrf_error_t *error) {
    uint32_t pairs[2 * CANDIDATES];
    size_t found = 0;
    if (ctrf_result_top_sentences(result, topic, ranking, output, pairs, CANDIDATES, &found, error))
        return -1;
    quote_t *list = quotes->places + first_place(quotes, topic, ranking, output);
    size_t outputs = ctrf_model_output_count(quotes->model);
    for (size_t i = 0; i < found; i++) {
        size_t row = pairs[2 * i], sentence = pairs[2 * i + 1];
        const uint32_t *span = ctrf_result_sentence_spans(result, row) + 2 * sentence;
        const float *contributions = ctrf_result_sentence_contributions(result, row);
        double merit = ranking == CTRF_RANK_PROBABLE ? typicality(result, row, span, topic)
                                                     : contributions[sentence * outputs + output];
        merit = ranking == CTRF_RANK_DAMNING ? -merit : merit;
        size_t length = span[1] - span[0];
        if (length < SHORTEST_QUOTE || length > LONGEST_QUOTE)
            merit *= 1e-3; /* only for want of a better one */
        if (merit <= list[QUOTES_KEPT - 1].merit)
            continue;
        buffer_t text = {0};
        reviews_put_text(&text, result, row, &documents[row], span[0], span[1]);
        insert(list, text.bytes, merit);
        free(text.bytes);
    }
    return 0;
}

int quotes_add(quotes_t *quotes, const ctrf_result_t *result, const report_document_t *documents,
               ctrf_error_t *error) {
    bool two_sided = ctrf_model_task(quotes->model) == CTRF_TASK_REGRESSION;
    for (size_t topic = 0; topic < ctrf_model_topic_count(quotes->model); topic++) {
        if (offer(quotes, result, documents, topic, CTRF_RANK_PROBABLE, 0, error))
            return -1;
        for (size_t output = 0; output < ctrf_model_output_count(quotes->model); output++) {
            if (offer(quotes, result, documents, topic, CTRF_RANK_PRAISING, output, error))
                return -1;
            if (two_sided &&
                offer(quotes, result, documents, topic, CTRF_RANK_DAMNING, output, error))
                return -1;
        }
    }
    return 0;
}
