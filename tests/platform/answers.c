/* answers TEXTS SCRATCH MODEL... prints, in full precision, what each model says of each line of
 * TEXTS, after a journey through the file SCRATCH. It needs only the public header and a C library,
 * so that the output of one library or system can be compared with another's. */
#include "../../examples/check.h"

#include <string.h>

static ctrf_error_t error;

#define PRINT(values, count)                                                                       \
    do {                                                                                           \
        printf("%s", #values);                                                                     \
        for (size_t i = 0; (values) && i < (count); i++)                                           \
            printf(" %.17g", (double)(values)[i]);                                                 \
        putchar('\n');                                                                             \
    } while (0)

static void print_document(const ctrf_result_t *result, size_t d, size_t topics, size_t outputs) {
    size_t tokens = ctrf_result_token_count(result, d);
    size_t sentences = ctrf_result_sentence_count(result, d);
    size_t mentions = ctrf_result_mention_count(result, d);
    PRINT(ctrf_result_token_spans(result, d), 2 * tokens);
    PRINT(ctrf_result_token_contributions(result, d), tokens * outputs);
    PRINT(ctrf_result_token_posteriors(result, d), tokens * topics);
    PRINT(ctrf_result_sentence_sentiments(result, d), sentences);
    PRINT(ctrf_result_mention_spans(result, d), 2 * mentions);
    PRINT(ctrf_result_mention_sentiments(result, d), mentions);
    PRINT(ctrf_result_mention_confidences(result, d), mentions);
}

static void print_answers(const ctrf_model_t *model, const ctrf_corpus_t *corpus,
                          const ctrf_options_t *options) {
    ctrf_result_t *result;
    check(ctrf_result_create(&result, &error), &error);
    check(ctrf_infer(model, corpus, options, result, &error), &error);
    size_t documents = ctrf_result_size(result);
    size_t topics = ctrf_model_topic_count(model), outputs = ctrf_model_output_count(model);
    PRINT(ctrf_result_statuses(result), documents);
    PRINT(ctrf_result_topics(result), documents * topics);
    PRINT(ctrf_result_predictions(result), documents * outputs);
    PRINT(ctrf_result_intervals(result), documents * outputs * 2);
    PRINT(ctrf_result_contributions(result), documents * outputs * topics);
    for (size_t d = 0; d < documents; d++)
        print_document(result, d, topics, outputs);
    ctrf_result_free(result);
}

static ctrf_corpus_t *read_lines(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        fail("cannot read the texts");
    ctrf_corpus_t *corpus;
    check(ctrf_corpus_create(&corpus, &error), &error);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0)
        check(ctrf_corpus_add_text(corpus, line, strlen(line), &error), &error);
    free(line);
    (void)fclose(file);
    return corpus;
}

int main(int count, char **arguments) {
    if (count < 4)
        fail("usage: answers TEXTS SCRATCH MODEL...");
    ctrf_corpus_t *corpus = read_lines(arguments[1]);
    ctrf_options_t *options;
    check(ctrf_options_create(&options, &error), &error);
    check(ctrf_options_set(options, "threads", "3", &error), &error);
    check(ctrf_options_set(options, "detail", "full", &error), &error);
    check(ctrf_options_set(options, "mentions", "true", &error), &error);
    check(ctrf_options_set(options, "interval", "0.75", &error), &error);

    ctrf_model_t *model;
    for (int i = 3; i < count; i++) {
        check(ctrf_model_load(arguments[i], &model, &error), &error);
        check(ctrf_model_save(model, arguments[2], &error), &error);
        ctrf_model_free(model);
        check(ctrf_model_load(arguments[2], &model, &error), &error);
        print_answers(model, corpus, options);
        ctrf_model_free(model);
    }
    if (ctrf_model_load("absent/model.ctrf", &model, &error) != CTRF_OK)
        puts(error.message);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
    return 0;
}
