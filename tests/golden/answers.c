#include "golden/answers.h"

static void print_reals(FILE *stream, const double *rows, size_t row, size_t width) {
    for (size_t i = 0; rows && i < width; i++)
        (void)fprintf(stream, " %.7f", rows[row * width + i]);
}

static void print_checksum(FILE *stream, const uint32_t *spans, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < 2 * count; i++)
        sum = 31 * sum + spans[i];
    (void)fprintf(stream, " %u", sum);
}

char *golden_answers(const ctrf_model_t *model, const ctrf_corpus_t *corpus, bool spans) {
    size_t topics = ctrf_model_topic_count(model), outputs = ctrf_model_output_count(model), size;
    ctrf_result_t *result = infer_with(model, corpus, "detail=tokens");
    char *text = NULL;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream, "no memory for the answers");
    for (size_t d = 0; d < ctrf_result_size(result); d++) {
        size_t tokens = ctrf_result_token_count(result, d);
        size_t sentences = ctrf_result_sentence_count(result, d);
        (void)fprintf(stream, "%u %zu %zu", ctrf_result_known_words(result)[d], tokens, sentences);
        print_reals(stream, ctrf_result_predictions(result), d, outputs);
        print_reals(stream, ctrf_result_intervals(result), d, 2 * outputs);
        print_reals(stream, ctrf_result_effects(result), d, outputs * topics);
        for (size_t k = 0; k < topics; k++)
            (void)fprintf(stream, " %.7f", ctrf_result_topics(result)[d * topics + k]);
        if (spans) {
            print_checksum(stream, ctrf_result_token_spans(result, d), tokens);
            print_checksum(stream, ctrf_result_sentence_spans(result, d), sentences);
        }
        (void)fputc('\n', stream);
    }
    REQUIRE(fclose(stream) == 0, "no memory for the answers");
    ctrf_result_free(result);
    return text;
}
