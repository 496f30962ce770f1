/* Input at and past the limits in ctrf.h. Work is measured in bytes allocated, and bytes that must
 * not be read lie in pages that cannot be. */
#include "base/files.h"
#include "host/host.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static const size_t PAST_31_BITS = ((size_t)1 << 31) + 5, PAST_32_BITS = ((size_t)1 << 32) + 5;

/* Refused, with at most `megabytes` allocated on the way. */
#define PAST_A_LIMIT(megabytes, part, ...)                                                         \
    do {                                                                                           \
        long bytes_ = watch.bytes;                                                                 \
        FAILS(CTRF_ERROR_LIMIT, part, __VA_ARGS__);                                                \
        assert_at_most(watch.bytes - bytes_, (megabytes)*1e6);                                     \
    } while (0)

static void *map_zeros(size_t size, int protection) {
    void *pages = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(pages != MAP_FAILED, "cannot map %zu bytes", size);
    return pages;
}

static void sizes_past_the_limits_are_refused_unread(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    void *unreadable = map_zeros(4096, PROT_NONE);
    const size_t lengths[] = {CTRF_MAX_DOCUMENT_BYTES + 1, PAST_31_BITS, PAST_32_BITS, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        size_t offsets[] = {0, lengths[i]};
        PAST_A_LIMIT(0, "document 0", ctrf_corpus_add_text, corpus, unreadable, lengths[i]);
        PAST_A_LIMIT(0, "bytes", ctrf_corpus_add_tokens, corpus, unreadable, offsets, NULL, 1);
        PAST_A_LIMIT(0, "tokens", ctrf_corpus_add_tokens, corpus, unreadable, unreadable, NULL,
                     lengths[i]);
        if (i)
            PAST_A_LIMIT(0, "documents", ctrf_corpus_add_texts, corpus, unreadable, unreadable,
                         lengths[i]);
    }
    /* In 32 bits these would add up to 1. */
    PAST_A_LIMIT(0, "tokens", ctrf_corpus_add_counts, corpus, unreadable, ((size_t[]){0, 1, 2}),
                 ((uint32_t[]){UINT32_MAX, 2}), 2);
    PAST_A_LIMIT(0, "bytes", ctrf_corpus_add_counts, corpus, unreadable, ((size_t[]){0, 1 << 16}),
                 &(uint32_t){1 << 16}, 1);
    assert_int_equal(ctrf_corpus_size(corpus), 0);
    munmap(unreadable, 4096);
    ctrf_corpus_free(corpus);
}

static void a_corpus_holds_more_than_two_gigabytes(void **state) {
    (void)state;
    enum { TEXTS = 129 };
    size_t offsets[TEXTS + 1], length;
    for (size_t i = 0; i <= TEXTS; i++)
        offsets[i] = i * CTRF_MAX_DOCUMENT_BYTES - (i == TEXTS ? 100 : 0);
    char *zeros = map_zeros(offsets[TEXTS], PROT_READ);
    ctrf_corpus_t *corpus = empty_corpus();
    /* Room for the last document too, since growing would need both sizes at once. */
    OK(ctrf_corpus_add_texts, corpus, zeros, offsets, TEXTS);
    ctrf_corpus_clear(corpus);
    offsets[TEXTS] -= 100;
    OK(ctrf_corpus_add_texts, corpus, zeros, offsets, TEXTS);
    OK(ctrf_corpus_add_tokens, corpus, "bedbath", ((size_t[]){0, 3, 7}), NULL, 2);
    const char *token = ctrf_corpus_token(corpus, TEXTS, 1, &length);
    assert_int_equal(length, 4);
    assert_memory_equal(token, "bath", 4);
    ctrf_corpus_free(corpus);
    munmap(zeros, offsets[TEXTS]);
}

static void files_past_four_gigabytes_are_addressed_whole(void **state) {
    (void)state;
    int file = open("sparse", O_RDWR | O_CREAT, 0600);
    char far[4], near[4];
    assert_true(ctrf_write_at(file, "bath", 4, PAST_32_BITS) &&
                ctrf_read_at(file, far, 4, PAST_32_BITS) && ctrf_read_at(file, near, 4, 5));
    assert_memory_equal(far, "bath", 4);
    assert_memory_equal(near, "\0\0\0", 4);
    close(file);

    /* A model followed by exactly 2^32 bytes, and a huge file of another kind. */
    ctrf_model_t *model = quick_model(10, RATED, ""), *loaded;
    OK(ctrf_model_save, model, "padded.ctrf");
    assert_int_equal(truncate("padded.ctrf", (off_t)(ctrf_model_saved_size(model) + (1UL << 32))),
                     0);
    long bytes = watch.bytes;
    FAILS(CTRF_ERROR_FORMAT, "damaged", ctrf_model_load, "padded.ctrf", &loaded);
    FAILS(CTRF_ERROR_FORMAT, "not a ctrf model", ctrf_model_load, "sparse", &loaded);
    assert_int_equal(watch.bytes, bytes);
    ctrf_model_free(model);
}

static const char *numbered(size_t number) {
    static char name[24];
    (void)snprintf(name, sizeof name, "w%zu", number);
    return name;
}

static void too_many_names_are_refused(void **state) {
    (void)state;
    ctrf_corpus_t *rated = planted_corpus(0, 1, AS_TEXT), *labelled = planted_corpus(0, 1, AS_TEXT);
    for (size_t i = 0; i < CTRF_MAX_OUTPUTS; i++) {
        OK(set_newest_response, rated, numbered(i), 1);
        OK(ctrf_corpus_set_label, labelled, 0, numbered(i));
    }
    PAST_A_LIMIT(0, "'extra'", set_newest_response, rated, "extra", 1);
    PAST_A_LIMIT(0, "'extra'", ctrf_corpus_set_label, labelled, 0, "extra");

    ctrf_corpus_t *featured = planted_corpus(0, 1, AS_TEXT);
    const float one = 1;
    for (size_t i = 0; i < CTRF_MAX_FEATURES; i++)
        OK(ctrf_corpus_add_feature, featured, CTRF_FEATURE_DOCUMENT, numbered(i), &one, 1);
    PAST_A_LIMIT(0, "'extra'", ctrf_corpus_add_feature, featured, CTRF_FEATURE_DOCUMENT, "extra",
                 &one, 1);

    /* Each is within its own limit, but their covariances would take 17 GB. */
    ctrf_options_t *options = options_with("topics=1024");
    ctrf_model_t *model;
    PAST_A_LIMIT(50, "limit", ctrf_fit_mle, featured, options, &model);
    FAILS(CTRF_ERROR_ARGUMENT, "1..1024", ctrf_options_set, options, "topics", "1025");
    ctrf_options_free(options);
    ctrf_corpus_free(featured);
    ctrf_corpus_free(labelled);
    ctrf_corpus_free(rated);
}

static void a_model_with_too_many_words_times_topics_is_refused(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i <= CTRF_MAX_MODEL_CELLS / CTRF_MAX_TOPICS; i++)
        OK(ctrf_corpus_add_text, corpus, numbered(i), strlen(numbered(i)));
    ctrf_options_t *options = options_with("topics=1024 min_count=1");
    ctrf_model_t *model;
    PAST_A_LIMIT(200, "max_words", ctrf_fit_mle, corpus, options, &model);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
}

/* Its neighbours are scored, and it is not cut short in silence. */
static void assert_one_document_too_long(size_t words, const char *settings, double megabytes) {
    char *text = repeated("t0w0 ", words, "");
    ctrf_corpus_t *corpus = corpus_of_texts((const char *[]){"t1w0", text, "t2w0"}, 3);
    ctrf_options_t *options = options_with(settings);
    ctrf_model_t *model;
    PAST_A_LIMIT(megabytes, "document 1", ctrf_fit_mle, corpus, options, &model);

    model = quick_model(30, RATED, settings);
    long bytes = watch.bytes;
    ctrf_result_t *result = infer_with(model, corpus, "detail=full");
    assert_at_most(watch.bytes - bytes, megabytes * 1e6);
    assert_memory_equal(ctrf_result_statuses(result),
                        ((ctrf_status_t[]){CTRF_OK, CTRF_ERROR_LIMIT, CTRF_OK}),
                        3 * sizeof(ctrf_status_t));
    assert_memory_equal(ctrf_result_known_words(result), ((uint32_t[]){1, 0, 1}),
                        3 * sizeof(uint32_t));
    assert_sound(model, result);
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
    free(text);
}

static void a_document_with_too_many_tokens_or_cells_is_refused(void **state) {
    (void)state;
    assert_one_document_too_long(CTRF_MAX_DOCUMENT_TOKENS + 1, "min_count=1", 200);
    assert_one_document_too_long(CTRF_MAX_DOCUMENT_CELLS / 128 + 1,
                                 "min_count=1 learned_stop_words=false topics=128", 200);
}

static void a_document_at_the_limit_is_scored(void **state) {
    (void)state;
    char *text = repeated("t0w0 ", CTRF_MAX_DOCUMENT_TOKENS, "");
    ctrf_corpus_t *corpus = corpus_of_texts((const char *[]){text}, 1);
    ctrf_model_t *model = quick_model(30, RATED, "");
    ctrf_result_t *result = infer_with(model, corpus, "");
    assert_int_equal(ctrf_result_known_words(result)[0], CTRF_MAX_DOCUMENT_TOKENS);
    assert_sound(model, result);
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_corpus_free(corpus);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_past_the_limits_are_refused_unread),
        cmocka_unit_test(a_corpus_holds_more_than_two_gigabytes),
        cmocka_unit_test(files_past_four_gigabytes_are_addressed_whole),
        cmocka_unit_test(too_many_names_are_refused),
        cmocka_unit_test(a_model_with_too_many_words_times_topics_is_refused),
        cmocka_unit_test(a_document_with_too_many_tokens_or_cells_is_refused),
        cmocka_unit_test(a_document_at_the_limit_is_scored),
    };
    return RUN_IN_HOST(tests);
}
