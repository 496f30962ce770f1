#include "model/results.h"

const recipe RECIPES[] = {
    {ctrf_fit_mle, RATED, ""},
    {ctrf_fit_maxmargin, RATED | ASPECT | AS_TOKENS, "log_response=true"},
    {ctrf_fit_mle, RATED | AS_COUNTS, "word_weights=false"},
    {ctrf_fit_maxmargin, RATED, "preset=paper"},
    {ctrf_fit_mle, RATED, "english_features=true feedback=1"},
    {ctrf_fit_mle, LABELLED, ""},
    {ctrf_fit_maxmargin, LABELLED | AS_TOKENS, "preset=paper"},
    {ctrf_fit_mle, AS_TEXT, ""},
};
const size_t RECIPE_COUNT = COUNT_OF(RECIPES);

ctrf_model_t *fit_recipe(const recipe *how, size_t documents, const char *more) {
    char settings[256];
    snprintf(settings, sizeof settings, "%s %s", how->settings, more);
    ctrf_corpus_t *train = planted_corpus(0, documents, how->form);
    ctrf_model_t *model = fit_by(how->method, train, settings);
    ctrf_corpus_free(train);
    return model;
}

double test_score(const ctrf_model_t *model, int form) {
    enum { DOCUMENTS = 400 };
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, DOCUMENTS, form & (AS_TOKENS | AS_COUNTS));
    ctrf_result_t *result = infer_with(model, test, "");
    const uint32_t *classes = ctrf_result_classes(result);
    double right = 0, errors = 0, sum = 0, squares = 0;
    for (size_t d = 0; d < DOCUMENTS; d++) {
        review made;
        planted_review(PLANTED_TEST + d, &made);
        if (classes)
            right += !strcmp(ctrf_model_output_name(model, classes[d]), planted_label(&made));
        errors += pow(
            made.rating - ctrf_result_predictions(result)[d * ctrf_model_output_count(model)], 2);
        sum += made.rating;
        squares += made.rating * made.rating;
    }
    double score = classes ? right / DOCUMENTS : 1 - errors / (squares - sum * sum / DOCUMENTS);
    ctrf_result_free(result);
    ctrf_corpus_free(test);
    return score;
}

static int by_rating(const void *left, const void *right, void *ratings) {
    double a = ((double *)ratings)[*(const uint32_t *)left];
    double b = ((double *)ratings)[*(const uint32_t *)right];
    return (a > b) - (a < b);
}

void sort_by_rating(uint32_t *order, size_t count) {
    double *ratings = zeroed(count, sizeof *ratings);
    for (uint32_t number = 0; number < count; number++) {
        review made;
        planted_review(number, &made);
        ratings[number] = made.rating;
        order[number] = number;
    }
    qsort_r(order, count, sizeof *order, by_rating, ratings);
    free(ratings);
}

double model_figure(const ctrf_model_t *model, const char *name, int32_t output) {
    return ctrf_figures_find(ctrf_model_figures(model), name, output);
}

size_t largest_of(const float *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

static void assert_same_bytes(const char *what, const void *one, const void *other, size_t size) {
    REQUIRE(!size || !memcmp(one, other, size), "the two documents differ in %s", what);
}

#define SAME_ROW(getter, width)                                                                    \
    assert_same_bytes(#getter, getter(one) + first * (width), getter(other) + second * (width),    \
                      sizeof *getter(one) * (width))
#define SAME_DETAIL(getter, count)                                                                 \
    assert_same_bytes(#getter, getter(one, first), getter(other, second),                          \
                      sizeof *getter(one, first) * (count))

void assert_same_document(const ctrf_model_t *model, const ctrf_result_t *one, size_t first,
                          const ctrf_result_t *other, size_t second) {
    size_t topics = ctrf_model_topic_count(model), outputs = ctrf_model_output_count(model);
    SAME_ROW(ctrf_result_statuses, 1);
    SAME_ROW(ctrf_result_known_words, 1);
    SAME_ROW(ctrf_result_topics, topics);
    SAME_ROW(ctrf_result_objectives, 1);
    SAME_ROW(ctrf_result_predictions, outputs);
    SAME_ROW(ctrf_result_scores, outputs);
    SAME_ROW(ctrf_result_contributions, outputs * topics);
    SAME_ROW(ctrf_result_effects, outputs * topics);
    if (ctrf_result_intervals(one))
        SAME_ROW(ctrf_result_intervals, 2 * outputs);

    size_t tokens = ctrf_result_token_count(one, first);
    size_t sentences = ctrf_result_sentence_count(one, first);
    assert_int_equal(tokens, ctrf_result_token_count(other, second));
    assert_int_equal(sentences, ctrf_result_sentence_count(other, second));
    SAME_DETAIL(ctrf_result_token_spans, 2 * tokens);
    SAME_DETAIL(ctrf_result_token_topics, tokens);
    SAME_DETAIL(ctrf_result_token_contributions, tokens * outputs);
    SAME_DETAIL(ctrf_result_token_posteriors, tokens * topics);
    SAME_DETAIL(ctrf_result_sentence_topics, sentences);
    SAME_DETAIL(ctrf_result_sentence_contributions, sentences * outputs);
    SAME_DETAIL(ctrf_result_feature_weights, ctrf_model_feature_count(model) * topics);
}

void assert_fit_fails(const ctrf_corpus_t *corpus, ctrf_options_t *options, ctrf_status_t status,
                      const char *part) {
    ctrf_model_t *model;
    ctrf_error_t error;
    assert_int_equal(ctrf_fit_mle(corpus, options, &model, &error), status);
    assert_contains(error.message, part);
    assert_null(model);
    ctrf_options_free(options);
}

ctrf_options_t *starting_from(const ctrf_model_t *start, const char *settings) {
    ctrf_options_t *options = options_with(settings);
    OK(ctrf_options_set_start, options, start);
    return options;
}

/* The topic of `model` whose words overlap most with those of `topic` in `old` must be that one. */
static void assert_same_topic(const ctrf_model_t *old, const ctrf_model_t *model, size_t topic) {
    size_t topics = ctrf_model_topic_count(old);
    float *overlaps = zeroed(topics, sizeof *overlaps);
    for (size_t w = 0; w < ctrf_model_word_count(old); w++) {
        ptrdiff_t word = find_word(model, ctrf_model_word(old, w, NULL));
        for (size_t k = 0; word >= 0 && k < topics; k++)
            overlaps[k] += fminf(ctrf_model_word_probabilities(old)[w * topics + topic],
                                 ctrf_model_word_probabilities(model)[(size_t)word * topics + k]);
    }
    assert_int_equal(largest_of(overlaps, topics), topic);
    assert_at_least(overlaps[topic], 0.6);
    free(overlaps);
}

void assert_same_numbers(const ctrf_model_t *old, const ctrf_model_t *model) {
    assert_int_equal(ctrf_model_topic_count(model), ctrf_model_topic_count(old));
    for (size_t k = 0; k < ctrf_model_topic_count(old); k++)
        if (ctrf_model_topic_shares(old)[k] > 0.05)
            assert_same_topic(old, model, k);
}
