/* ctrf_evaluate against the same figures worked out from predictions and documents. */
#include "model/results.h"

enum { TRAIN = 200, TEST = 90, TOP = 10 };

static double response_of(size_t number, size_t output) {
    review made;
    planted_review(number, &made);
    return output == 0 ? made.rating : number % 3 == 2 ? NAN : planted_aspect(&made);
}

static double on_scale(double value, bool logged) {
    return logged ? log(value) : value;
}

static double mean_response(size_t first, size_t count, size_t output, bool logged) {
    double sum = 0, present = 0;
    for (size_t number = first; number < first + count; number++) {
        double response = response_of(number, output);
        sum += isnan(response) ? 0 : on_scale(response, logged);
        present += !isnan(response);
    }
    return sum / present;
}

static void check_response(const ctrf_model_t *model, const ctrf_corpus_t *test, size_t output,
                           bool logged) {
    ctrf_result_t *result = infer_with(model, test, "");
    double train_mean = mean_response(0, TRAIN, output, logged);
    double test_mean = mean_response(PLANTED_TEST, TEST, output, logged);
    double count = 0, errors = 0, spread = 0, trivial = 0, covered = 0;
    for (size_t d = 0; d < TEST; d++) {
        double given = response_of(PLANTED_TEST + d, output), truth = on_scale(given, logged);
        if (isnan(given))
            continue;
        const double *ends = ctrf_result_intervals(result) + 2 * (2 * d + output);
        count++;
        errors += pow(truth - on_scale(ctrf_result_predictions(result)[2 * d + output], logged), 2);
        spread += pow(truth - test_mean, 2);
        trivial += pow(truth - train_mean, 2);
        covered += ends[0] - 1e-9 <= given && given <= ends[1] + 1e-9;
    }
    int32_t about = (int32_t)output;
    assert_near(evaluated(model, test, "r2", about), 1 - errors / spread, 1e-9);
    assert_near(evaluated(model, test, "rmse", about), sqrt(errors / count), 1e-9);
    assert_near(evaluated(model, test, "trivial_rmse", about), sqrt(trivial / count), 1e-9);
    assert_near(evaluated(model, test, "coverage", about), covered / count, 1e-9);
    ctrf_result_free(result);
}

static void figures_of_responses(void **state) {
    (void)state;
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, TEST, RATED | ASPECT);
    ctrf_corpus_t *partial = planted_corpus(PLANTED_TEST, TEST, ASPECT);
    for (size_t logged = 0; logged < 2; logged++) {
        recipe how = {ctrf_fit_mle, RATED | ASPECT, logged ? "log_response=true" : ""};
        ctrf_model_t *model = fit_recipe(&how, TRAIN, "topics=4");
        check_response(model, test, 0, logged);
        check_response(model, test, 1, logged);
        assert_near(evaluated(model, test, "documents", -1), TEST, 0);
        /* Responses are matched by name, and one that is absent has no figures. */
        check_response(model, partial, 1, logged);
        assert_true(isnan(evaluated(model, partial, "rmse", 0)));
        ctrf_model_free(model);
    }
    ctrf_corpus_free(test);
    ctrf_corpus_free(partial);
}

static double count_label(size_t first, size_t count, const char *label) {
    double found = 0;
    for (size_t number = first; number < first + count; number++) {
        review made;
        planted_review(number, &made);
        found += !strcmp(planted_label(&made), label);
    }
    return found;
}

static void figures_of_classes(void **state) {
    (void)state;
    ctrf_model_t *model = fit_recipe(&(recipe){ctrf_fit_mle, LABELLED, ""}, TRAIN, "topics=4");
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, TEST, LABELLED);
    /* A class that the model has never seen counts as missed; a document without one is left out.
     */
    OK(add_planted, test, 0, 2, AS_TEXT);
    OK(ctrf_corpus_set_label, test, TEST, "unheard of");
    const char *commonest = "high";
    for (size_t c = 0; c < ctrf_model_output_count(model); c++)
        if (count_label(0, TRAIN, ctrf_model_output_name(model, c)) >
            count_label(0, TRAIN, commonest))
            commonest = ctrf_model_output_name(model, c);
    ctrf_result_t *result = infer_with(model, test, "");
    double right = 0;
    for (size_t d = 0; d < TEST; d++)
        right += count_label(PLANTED_TEST + d, 1,
                             ctrf_model_output_name(model, ctrf_result_classes(result)[d]));
    assert_near(evaluated(model, test, "accuracy", -1), right / (TEST + 1), 1e-12);
    assert_near(evaluated(model, test, "trivial_accuracy", -1),
                count_label(PLANTED_TEST, TEST, commonest) / (TEST + 1), 1e-12);
    ctrf_result_free(result);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
}

/* The model's number for a token of a corpus, or -1. */
static ptrdiff_t word_at(const ctrf_model_t *model, const ctrf_corpus_t *corpus, size_t d,
                         size_t n) {
    size_t length;
    const char *token = ctrf_corpus_token(corpus, d, n, &length);
    char word[32];
    snprintf(word, sizeof word, "%.*s", (int)length, token);
    return find_word(model, word);
}

static double share_with_both(const bool *has, size_t words, size_t a, size_t b) {
    double documents = 0;
    for (size_t d = 0; d < TEST; d++)
        documents += has[d * words + a] && has[d * words + b];
    return documents / TEST;
}

static void coherence_and_diversity(void **state) {
    (void)state;
    enum { TOPICS = 7 };
    ctrf_model_t *model = fit_recipe(&(recipe){ctrf_fit_mle, AS_TOKENS, ""}, TRAIN, "topics=7");
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, TEST, AS_TOKENS);
    size_t words = ctrf_model_word_count(model), found;
    bool *has = zeroed((TEST + 1) * words, sizeof *has), *listed = has + TEST * words;
    for (size_t d = 0; d < TEST; d++)
        for (size_t n = 0; n < ctrf_corpus_token_count(test, d); n++)
            if (word_at(model, test, d, n) >= 0)
                has[d * words + (size_t)word_at(model, test, d, n)] = true;
    double npmi = 0, distinct = 0;
    for (size_t k = 0; k < TOPICS; k++) {
        uint32_t top[TOP];
        OK(ctrf_model_top_words, model, k, CTRF_RANK_PROBABLE, 0, top, TOP, &found);
        for (size_t a = 0; a < TOP; a++) {
            distinct += !listed[top[a]];
            listed[top[a]] = true;
            for (size_t b = 0; b < a; b++) {
                double both = share_with_both(has, words, top[a], top[b]);
                double apart = share_with_both(has, words, top[a], top[a]) *
                               share_with_both(has, words, top[b], top[b]);
                npmi += both > 0 ? log(apart) / log(both) - 1 : -1;
            }
        }
    }
    assert_near(evaluated(model, test, "npmi", -1), npmi / (TOPICS * TOP * (TOP - 1) / 2.0), 1e-9);
    assert_near(evaluated(model, test, "diversity", -1), distinct / (TOPICS * TOP), 1e-12);
    free(has);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
}

/* The mean log frequency of the words in every second sentence. */
static double completion_by_frequency(const ctrf_model_t *model, const ctrf_corpus_t *test) {
    const float *frequencies = ctrf_model_word_frequencies(model);
    double total = 0, sum = 0, count = 0;
    for (size_t w = 0; w < ctrf_model_word_count(model); w++)
        total += frequencies[w];
    for (size_t d = 0; d < TEST; d++) {
        for (size_t n = 0, opened = 0; n < ctrf_corpus_token_count(test, d); n++) {
            opened += ctrf_corpus_sentence_starts(test, d)[n];
            ptrdiff_t word = word_at(model, test, d, n);
            if (opened % 2 || word < 0)
                continue;
            sum += log(frequencies[word] / total);
            count++;
        }
    }
    return sum / count;
}

static void completion_lies_between_frequencies_and_the_truth(void **state) {
    (void)state;
    const recipe how = {ctrf_fit_mle, AS_TOKENS, "background=0"};
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, TEST, AS_TOKENS);
    ctrf_model_t *one = fit_recipe(&how, 2 * TRAIN, "topics=1");
    ctrf_model_t *several = fit_recipe(&how, 2 * TRAIN, "topics=6");
    double trivial = completion_by_frequency(one, test);
    assert_near(evaluated(one, test, "trivial_completion", -1), trivial, 1e-5);
    assert_near(evaluated(one, test, "completion", -1), trivial, 0.01);
    /* Being told each word's topic would be worth log 4. */
    assert_between(evaluated(several, test, "completion", -1) - trivial, 0.8, log(PLANTED_TOPICS));
    ctrf_model_free(one);
    ctrf_model_free(several);
    ctrf_corpus_free(test);
}

static void balanced_accuracy_and_log_loss(void **state) {
    (void)state;
    ctrf_model_t *model = fit_recipe(&(recipe){ctrf_fit_mle, LABELLED, ""}, TRAIN, "topics=4");
    ctrf_corpus_t *test = planted_corpus(PLANTED_TEST, TEST, LABELLED);
    ctrf_result_t *result = infer_with(model, test, "");
    double recalls = 0, loss = 0;
    for (size_t d = 0; d < TEST; d++) {
        review made;
        planted_review(PLANTED_TEST + d, &made);
        size_t truth = 0;
        while (strcmp(ctrf_model_output_name(model, truth), planted_label(&made)) != 0)
            truth++;
        recalls += (ctrf_result_classes(result)[d] == truth) /
                   count_label(PLANTED_TEST, TEST, planted_label(&made));
        loss -= log(ctrf_result_predictions(result)[3 * d + truth]);
    }
    assert_near(evaluated(model, test, "balanced_accuracy", -1), recalls / 3, 1e-9);
    assert_near(evaluated(model, test, "log_loss", -1), loss / TEST, 1e-9);
    ctrf_result_free(result);
    ctrf_corpus_free(test);
    ctrf_model_free(model);
}

static void a_weight_counts_like_so_many_documents(void **state) {
    (void)state;
    static const char *const NAMES[][4] = {
        {"r2", "rmse", "trivial_rmse", "coverage"},
        {"accuracy", "trivial_accuracy", "balanced_accuracy", "log_loss"}};
    for (size_t classes = 0; classes < 2; classes++) {
        int form = classes ? LABELLED : RATED;
        ctrf_model_t *model = fit_recipe(&(recipe){ctrf_fit_mle, form, ""}, TRAIN, "topics=4");
        ctrf_corpus_t *weighted = planted_corpus(PLANTED_TEST, TEST, form);
        ctrf_corpus_t *repeated = empty_corpus();
        for (size_t d = 0; d < TEST; d++) {
            OK(ctrf_corpus_set_weights, weighted, d, &(double){(double)(d % 4) / 8}, 1);
            for (size_t i = 0; i < d % 4; i++)
                OK(add_planted, repeated, PLANTED_TEST + d, 1, form);
        }
        for (size_t i = 0; i < COUNT_OF(*NAMES); i++)
            assert_near(evaluated(model, weighted, NAMES[classes][i], classes ? -1 : 0),
                        evaluated(model, repeated, NAMES[classes][i], classes ? -1 : 0), 1e-9);
        ctrf_corpus_free(weighted);
        ctrf_corpus_free(repeated);
        ctrf_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_of_responses),
        cmocka_unit_test(figures_of_classes),
        cmocka_unit_test(balanced_accuracy_and_log_loss),
        cmocka_unit_test(a_weight_counts_like_so_many_documents),
        cmocka_unit_test(coherence_and_diversity),
        cmocka_unit_test(completion_lies_between_frequencies_and_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
