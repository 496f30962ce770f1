/* Topics that come back the same, with names, a measured stability, and no more than the text
 * bears.
 */
#include "model/results.h"

/* Sentences of words from one of `subjects` lists, the first the commonest. With a `blur`, that
 * share of the words comes from the next list; with one below 0, each comes from any list. */
static ctrf_corpus_t *made_corpus(uint64_t sample, size_t documents, int subjects, double blur) {
    enum { SENTENCES = 4, SENTENCE_WORDS = 6, WORDS = 30 };
    ctrf_random random = ctrf_random_stream(7, sample);
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t d = 0; d < documents; d++) {
        review made = {0};
        for (size_t s = 0; s < SENTENCES; s++) {
            int subject = (int)(subjects * pow(ctrf_random_uniform(&random), 1.5));
            for (size_t i = 0; i < SENTENCE_WORDS; i++) {
                int list = (subject + (ctrf_random_uniform(&random) < blur)) % subjects;
                list = blur < 0 ? (int)ctrf_random_below(&random, (size_t)subjects) : list;
                append_planted_word(&made, list, ctrf_random_below(&random, WORDS), !i);
            }
        }
        OK(add_review, corpus, &made, AS_TOKENS);
    }
    return corpus;
}

static ctrf_model_t *fit_made(ctrf_corpus_t *corpus, ctrf_options_t *options) {
    ctrf_model_t *model = fit_by_options(ctrf_fit_mle, corpus, options);
    ctrf_corpus_free(corpus);
    return model;
}

/* The Bhattacharyya coefficient of two topics' words. */
static double likeness(const ctrf_model_t *one, size_t k, const ctrf_model_t *other, size_t j) {
    size_t topics = ctrf_model_topic_count(one);
    double sum = 0;
    for (size_t w = 0; w < ctrf_model_word_count(one); w++) {
        ptrdiff_t there = find_word(other, ctrf_model_word(one, w, NULL));
        if (there >= 0)
            sum += sqrtf(ctrf_model_word_probabilities(one)[w * topics + k] *
                         ctrf_model_word_probabilities(other)[(size_t)there * topics + j]);
    }
    return sum;
}

static void other_seeds_and_samples_give_the_same_topics(void **state) {
    (void)state;
    enum { TOPICS = 9 };
    const char *settings[] = {"topics=9 seed=1", "topics=9 seed=2", "topics=9 seed=3"};
    ctrf_model_t *first = fit_made(made_corpus(0, 600, TOPICS, 0.2), options_with(settings[0]));
    for (size_t i = 1; i < COUNT_OF(settings); i++) {
        ctrf_model_t *other = fit_made(made_corpus(i, 600, TOPICS, 0.2), options_with(settings[i]));
        for (size_t k = 0; k < TOPICS; k++) {
            double best = 0;
            for (size_t j = 0; j < TOPICS; j++)
                best = fmax(best, likeness(first, k, other, j));
            assert_at_least(best, 0.93);
            assert_between(ctrf_model_topic_stabilities(other)[k], 0.9, 1);
        }
        ctrf_model_free(other);
    }
    ctrf_model_free(first);
}

static void topics_of_text_without_subjects_are_marked_unstable(void **state) {
    (void)state;
    ctrf_model_t *model = fit_made(made_corpus(0, 600, 6, -1), options_with("topics=6"));
    double mean = 0;
    for (size_t k = 0; k < 6; k++)
        mean += ctrf_model_topic_stabilities(model)[k] / 6;
    assert_between(mean, 0, CTRF_STABLE);
    ctrf_model_free(model);
}

static void anchored_topics_follow_a_change_less_far(void **state) {
    (void)state;
    ctrf_model_t *start = fit_made(made_corpus(0, 400, 4, 0), options_with("topics=4"));
    const char *settings[] = {"warm_documents=all anchored=false", "warm_documents=all"};
    double kept[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        ctrf_model_t *model =
            fit_made(made_corpus(1, 400, 4, 0.4), starting_from(start, settings[i]));
        for (size_t k = 0; k < 4; k++) {
            kept[i] += likeness(start, k, model, k) / 4;
            assert_string_equal(ctrf_model_topic_name(model, k), ctrf_model_topic_name(start, k));
            assert_near(ctrf_model_topic_stabilities(model)[k],
                        ctrf_model_topic_stabilities(start)[k], 0);
        }
        ctrf_model_free(model);
    }
    assert_at_least(kept[1], kept[0] + 0.005);
    ctrf_model_free(start);
}

static void a_topic_is_named_by_two_of_its_words(void **state) {
    (void)state;
    ctrf_model_t *model = fit_recipe(&(recipe){ctrf_fit_mle, RATED, ""}, 400, "topics=4"), *loaded;
    size_t matches[PLANTED_TOPICS];
    assert_at_least(match_planted_topics(model, matches), 0.9);
    void *bytes = saved_bytes(model);
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(model), &loaded);
    for (int topic = 0; topic < PLANTED_TOPICS; topic++) {
        const char *name = ctrf_model_topic_name(model, matches[topic]);
        assert_int_equal(planted_topic_of(name), topic);
        assert_non_null(strstr(name, ", "));
        assert_string_equal(ctrf_model_topic_name(loaded, matches[topic]), name);
    }
    free(bytes);
    ctrf_model_free(loaded);
    ctrf_model_free(model);
}

static void little_text_gets_fewer_topics_unless_their_number_is_set(void **state) {
    (void)state;
    ctrf_model_t *model = fit_made(made_corpus(0, 105, 4, 0), options_with(""));
    assert_int_equal(ctrf_model_topic_count(model), 4);
    assert_string_equal(ctrf_model_option(model, "topics"), "4");
    assert_non_null(strstr(ctrf_model_warning(model), "only 4 topics"));
    ctrf_model_free(model);

    const char *settings[] = {"topics=20", ""};
    for (size_t i = 0; i < 2; i++) {
        model = fit_made(made_corpus(0, i ? 2600 : 105, 20, 0), options_with(settings[i]));
        assert_int_equal(ctrf_model_topic_count(model), 20);
        assert_null(strstr(ctrf_model_warning(model), "text enough"));
        ctrf_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_seeds_and_samples_give_the_same_topics),
        cmocka_unit_test(topics_of_text_without_subjects_are_marked_unstable),
        cmocka_unit_test(anchored_topics_follow_a_change_less_far),
        cmocka_unit_test(a_topic_is_named_by_two_of_its_words),
        cmocka_unit_test(little_text_gets_fewer_topics_unless_their_number_is_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
