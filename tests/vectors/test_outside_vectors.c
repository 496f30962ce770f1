/* The built-in word vectors, and the reader of word2vec's text form. */
#include "support/check.h"
#include "vectors/builtin.h"
#include "vectors/word2vec.h"

#include <unistd.h>

static double cosine(const char *a, const char *b) {
    float first[CTRF_BUILTIN_DIMENSIONS], second[CTRF_BUILTIN_DIMENSIONS];
    REQUIRE(ctrf_builtin_vector(a, strlen(a), first), "no vector for %s", a);
    REQUIRE(ctrf_builtin_vector(b, strlen(b), second), "no vector for %s", b);
    double sum = 0;
    for (size_t j = 0; j < CTRF_BUILTIN_DIMENSIONS; j++)
        sum += first[j] * second[j];
    return sum;
}

static void related_words_lie_closer_than_others(void **state) {
    (void)state;
    const char *pairs[][2] = {
        {"waiter", "waitress"}, {"cheap", "price"}, {"lasagna", "pasta"}, {"sofa", "couch"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_at_least(cosine(pairs[i][0], pairs[i][1]), 0.35);
        assert_at_most(cosine(pairs[i][0], "volcano"), 0.25);
    }
}

static void every_listed_word_is_found(void **state) {
    (void)state;
    float vector[CTRF_BUILTIN_DIMENSIONS];
    assert_at_least((double)ctrf_builtin_vector_count(), 40000);
    for (size_t i = 0; i < ctrf_builtin_vector_count(); i++) {
        size_t length;
        const char *word = ctrf_builtin_vector_word(i, &length);
        assert_true(ctrf_builtin_vector(word, length, vector));
    }
}

static void case_and_inflection_are_seen_through(void **state) {
    (void)state;
    assert_near(cosine("Pizza", "pizza"), 1, 1e-5);
    assert_near(cosine("waitresses", "waitress"), 1, 1e-5);
    assert_near(cosine("tastiest", "tasty"), 1, 1e-5);
    float vector[CTRF_BUILTIN_DIMENSIONS];
    const char *unknown[] = {"", "s", "zzzzq", "味道", "pizzapizzapizzapizzas"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        assert_false(ctrf_builtin_vector(unknown[i], strlen(unknown[i]), vector));
}

/* Reads the vectors of "tea", "café" and "absent" from a file of these bytes. */
static ctrf_status_t read_bytes(const char *bytes, size_t size, ctrf_word2vec *vectors,
                                ctrf_error_t *error) {
    char path[] = "/tmp/ctrf-vectors-XXXXXX";
    int file = mkstemp(path);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size, "cannot write %s", path);
    close(file);
    ctrf_strings words = {0};
    OK(ctrf_strings_add, &words, "tea", 3, NULL);
    OK(ctrf_strings_add, &words, "café", strlen("café"), NULL);
    OK(ctrf_strings_add, &words, "absent", 6, NULL);
    *vectors = (ctrf_word2vec){.words = &words, .count = 3, .rules = CTRF_LATEST_RULES};
    ctrf_status_t status = ctrf_word2vec_read(vectors, path, error);
    vectors->words = NULL;
    ctrf_strings_free(&words);
    unlink(path);
    return status;
}

static void expect_the_plain_vectors(const char *text) {
    ctrf_word2vec vectors;
    OK(read_bytes, text, strlen(text), &vectors);
    assert_int_equal(vectors.dimensions, 2);
    assert_memory_equal(vectors.rows.at, ((float[]){1, -2, 0.5F, 0.25F, 0, 0}), 6 * sizeof(float));
    free(vectors.rows.at);
}

static void files_as_people_save_them_give_the_same_vectors(void **state) {
    (void)state;
    expect_the_plain_vectors("3 2\ntea 1 -2\nmilk 3 3\ncafé 0.5 0.25\n");
    expect_the_plain_vectors("tea 1 -2\ncafé 5e-1 .25");
    expect_the_plain_vectors("\xEF\xBB\xBF"
                             "900 2\r\ntea\t1\t-2 \r\n\r\nCAFÉ 0.5 0.25 \r\ncafé 9 9\r\n");
    expect_the_plain_vectors("milk 3 3\ntea time 7 7\ntea 1 -2\ncafé 0.5 0.25\n");
}

static void lines_may_straddle_the_buffer(void **state) {
    (void)state;
    enum { LINES = 300000 };
    static const char filler[] = "milk 3 3\n", last[] = "tea 1 -2\ncafé 0.5 0.25\n";
    char *text = zeroed(LINES * strlen(filler) + sizeof last, 1);
    for (size_t i = 0; i < LINES; i++)
        memcpy(text + i * strlen(filler), filler, sizeof filler);
    memcpy(text + LINES * strlen(filler), last, sizeof last);
    expect_the_plain_vectors(text);
    free(text);
}

static void a_bad_file_is_refused_with_its_line_and_cause(void **state) {
    (void)state;
#define CASE(bytes, message)                                                                       \
    { bytes, sizeof(bytes) - 1, message }
    const struct {
        const char *bytes;
        size_t size;
        const char *message;
    } cases[] = {CASE("2 2\ntea 1\n", "line 2: it has 1 numbers in place of 2"),
                 CASE("tea 1,5 2\n", "line 1: a value is not a finite number"),
                 CASE("tea nan 2\n", "line 1: a value is not a finite number"),
                 CASE("1 2\ntea \0\0\x80?\0\0\0@\n", "line 2: this is not word2vec's text form"),
                 CASE("1 99999\n", "line 1: a word needs 1 to 2048 numbers"),
                 CASE("", "the file has none")};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ctrf_word2vec vectors;
        ctrf_error_t error;
        assert_int_equal(read_bytes(cases[i].bytes, cases[i].size, &vectors, &error),
                         CTRF_ERROR_INPUT);
        assert_contains(error.message, cases[i].message);
        free(vectors.rows.at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(related_words_lie_closer_than_others),
        cmocka_unit_test(every_listed_word_is_found),
        cmocka_unit_test(case_and_inflection_are_seen_through),
        cmocka_unit_test(files_as_people_save_them_give_the_same_vectors),
        cmocka_unit_test(lines_may_straddle_the_buffer),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
