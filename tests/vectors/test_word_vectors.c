/* Word vectors from sentences: the PPMI and its SVD against their definitions, and the joined rows.
 */
#include "base/random.h"
#include "fit/topics/ppmi.h"
#include "fit/topics/vectors.h"
#include "support/check.h"

enum { GROUPS = 6, EACH = 50, WORDS = GROUPS * EACH, SENTENCES = 4000, LENGTH = 6 };

static void start_pool(ctrf_pool *pool, size_t threads) {
    static fenv_t mode;
    fegetenv(&mode);
    ctrf_options_t options = *ctrf_options_or_default(NULL);
    options.settings.threads = threads;
    OK(ctrf_pool_start, pool, &options, threads, &mode);
}

static void ppmi_matches_its_definition(void **state) {
    (void)state;
    uint32_t words[] = {0, 1, CTRF_NONE, 0, 1, 3, CTRF_NONE, 0, 2, CTRF_NONE};
    ctrf_sentence_sample sample = {{words, COUNT_OF(words), COUNT_OF(words)}};
    ctrf_pool pool;
    ctrf_sparse matrix = {0};
    start_pool(&pool, 1);
    OK(ctrf_ppmi, &matrix, &sample, 4, 3, &pool);
    double q[] = {pow(4, 0.75), pow(3, 0.75), pow(2, 0.75)}, sum = q[0] + q[1] + q[2];
    const uint32_t ends[] = {2, 3, 4, 6}, columns[] = {1, 2, 0, 0, 0, 1};
    const double chances[] = {2.0 / 3, 1.0 / 3, 1, 1, 0.5, 0.5};
    assert_memory_equal(matrix.ends.at, ends, sizeof ends);
    assert_memory_equal(matrix.columns.at, columns, sizeof columns);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        assert_near(matrix.values.at[i], log(chances[i] * sum / q[columns[i]]), 1e-5);
    ctrf_sparse_free(&matrix);
    ctrf_pool_stop(&pool);
}

/* The matrix (0 9; 4 0) has singular values 9 and 4, and a third row is projected on its axes. */
static void the_svd_scales_by_the_root_of_the_singular_values(void **state) {
    (void)state;
    ctrf_sparse matrix = {{(uint32_t[]){1, 2, 4}, 3, 3},
                          {(uint32_t[]){1, 0, 0, 1}, 4, 4},
                          {(float[]){9, 4, 2, 6}, 4, 4}};
    _Alignas(CTRF_ALIGNMENT) float rows[3][CTRF_SVD_RANK];
    const float expected[3][CTRF_SVD_RANK] = {{3, 0}, {0, 2}, {2, 1}};
    ctrf_pool pool;
    start_pool(&pool, 1);
    OK(ctrf_svd_project, &matrix, 2, *rows, CTRF_SVD_RANK, ctrf_best_kernel(), &pool);
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < CTRF_SVD_RANK; j++)
            assert_near(fabsf(rows[i][j]), expected[i][j], 1e-3);
    ctrf_pool_stop(&pool);
}

/* Each sentence takes its words from one group. The words are `names`, or else made up. */
static ctrf_word_vectors learn(const char *const *names, size_t count, size_t threads) {
    ctrf_vocabulary vocabulary = {.topic_words = count};
    for (size_t word = 0; word < count; word++) {
        char made_up[32];
        snprintf(made_up, sizeof made_up, "w%zu", word);
        const char *name = names ? names[word] : made_up;
        OK(ctrf_strings_add, &vocabulary.words, name, strlen(name), NULL);
        OK(CTRF_PUSH, vocabulary.frequencies, 1);
    }
    ctrf_sentence_sample sample = {0};
    ctrf_random random = ctrf_random_stream(1, 1);
    for (size_t s = 0; !names && s < SENTENCES; s++) {
        for (size_t i = 0; i < LENGTH; i++)
            OK(CTRF_PUSH, sample.words, s % GROUPS + GROUPS * ctrf_random_below(&random, EACH));
        OK(CTRF_PUSH, sample.words, CTRF_NONE);
    }
    ctrf_pool pool;
    start_pool(&pool, threads);
    ctrf_word_vectors vectors = {0};
    ctrf_vector_sources sources = {.vocabulary = &vocabulary,
                                   .sample = &sample,
                                   .outside = "builtin",
                                   .kernel = ctrf_best_kernel(),
                                   .pool = &pool};
    OK(ctrf_learn_word_vectors, &vectors, &sources);
    ctrf_pool_stop(&pool);
    ctrf_vocabulary_free(&vocabulary);
    free(sample.words.at);
    return vectors;
}

static double cosine(const ctrf_word_vectors *vectors, size_t a, size_t b) {
    return ctrf_best_kernel()->dot(ctrf_word_vector(vectors, a), ctrf_word_vector(vectors, b),
                                   vectors->width);
}

static void words_of_one_group_point_one_way_at_any_thread_count(void **state) {
    (void)state;
    ctrf_word_vectors one = learn(NULL, WORDS, 1), three = learn(NULL, WORDS, 3);
    for (size_t a = 0; a < WORDS; a++) {
        assert_near(cosine(&one, a, a), 1, 1e-5);
        double means[GROUPS] = {0};
        for (size_t b = 0; b < WORDS; b++)
            means[b % GROUPS] += cosine(&one, a, b) / EACH;
        for (size_t group = 0; group < GROUPS; group++)
            assert_true(group == a % GROUPS ? means[group] > 0.3 : means[group] < 0);
    }
    assert_memory_equal(one.rows.at, three.rows.at, one.rows.size * sizeof(float));
    CTRF_FREE_ALL(one.rows.at, three.rows.at);
}

static void only_english_takes_the_built_in_vectors(void **state) {
    (void)state;
    const char *english[] = {"waiter", "waitress", "pasta", "sea-view", "ocean", "loud", "zzzzq"};
    const char *french[] = {"pain", "fromage", "serveuse", "très", "chambre", "plat", "accueil"};
    ctrf_word_vectors vectors = learn(english, COUNT_OF(english), 1);
    assert_near(vectors.coverage, 6.0 / 7, 1e-6);
    assert_at_least(cosine(&vectors, 0, 1), cosine(&vectors, 0, 2) + 0.3);
    assert_at_least(cosine(&vectors, 3, 4), cosine(&vectors, 3, 5) + 0.3);
    assert_near(cosine(&vectors, 6, 6), 0, 0);
    free(vectors.rows.at);
    vectors = learn(french, COUNT_OF(french), 1);
    assert_near(vectors.coverage, 0, 0);
    free(vectors.rows.at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ppmi_matches_its_definition),
        cmocka_unit_test(the_svd_scales_by_the_root_of_the_singular_values),
        cmocka_unit_test(words_of_one_group_point_one_way_at_any_thread_count),
        cmocka_unit_test(only_english_takes_the_built_in_vectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
