#include "golden/answers.h"

static ctrf_corpus_t *read_lines(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "cannot read %s", path);
    ctrf_corpus_t *corpus = empty_corpus();
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;)
        OK(ctrf_corpus_add_text, corpus, line, (size_t)length);
    free(line);
    (void)fclose(file);
    return corpus;
}

answer *golden_answers(const char *model, const char *texts, size_t *count) {
    ctrf_model_t *loaded;
    OK(ctrf_model_load, model, &loaded);
    assert_int_equal(ctrf_model_topic_count(loaded), GOLDEN_TOPICS);
    ctrf_corpus_t *corpus = read_lines(texts);
    ctrf_result_t *result = infer_with(loaded, corpus, "detail=tokens");
    *count = ctrf_result_size(result);
    answer *rows = zeroed(*count, sizeof *rows);
    for (size_t d = 0; d < *count; d++) {
        double *next = rows[d];
        *next++ = ctrf_result_known_words(result)[d];
        *next++ = (double)ctrf_result_token_count(result, d);
        *next++ = (double)ctrf_result_sentence_count(result, d);
        *next++ = ctrf_result_predictions(result)[d];
        *next++ = ctrf_result_intervals(result)[2 * d];
        *next++ = ctrf_result_intervals(result)[2 * d + 1];
        for (size_t k = 0; k < GOLDEN_TOPICS; k++) {
            next[k] = ctrf_result_effects(result)[d * GOLDEN_TOPICS + k];
            next[GOLDEN_TOPICS + k] = ctrf_result_topics(result)[d * GOLDEN_TOPICS + k];
        }
    }
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    ctrf_model_free(loaded);
    return rows;
}
