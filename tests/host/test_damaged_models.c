/* Model files that are cut, changed, forged or from the future. */
#include "host/host.h"
#include "model/model.h"

static ctrf_model_t *model;
static unsigned char *file;
static size_t size;

/* Loads from a block of exactly this size, so that AddressSanitizer sees a read past its end. */
static ctrf_status_t load(size_t length, ctrf_model_t **loaded) {
    void *copy = malloc(length + !length);
    REQUIRE(copy, "no memory");
    memcpy(copy, file, length);
    long bytes = watch.bytes, blocks = watch.blocks;
    ctrf_status_t status = ctrf_model_load_memory(copy, length, loaded, NULL);
    long taken = watch.bytes - bytes, kept = watch.blocks - blocks;
    free(copy);
    assert_at_most(taken, 40 * length + 20000);
    assert_true(status == CTRF_OK || (!*loaded && !kept));
    return status;
}

static void assert_refused(size_t length, const char *change, size_t place) {
    ctrf_model_t *loaded;
    ctrf_status_t status = load(length, &loaded);
    REQUIRE(status == CTRF_ERROR_FORMAT, "%s (%zu) gave status %d", change, place, status);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    for (size_t length = 0; length < size; length++)
        assert_refused(length, "a cut", length);
    assert_refused(size + 1, "an extra byte", size);
    ctrf_model_t *loaded;
    for (size_t length = 0; length < size; length += 1 + length / 2) {
        write_file("cut.ctrf", file, length);
        FAILS(CTRF_ERROR_FORMAT, "cut.ctrf", ctrf_model_load, "cut.ctrf", &loaded);
    }
}

static void every_flipped_byte_is_refused(void **state) {
    (void)state;
    for (size_t i = 0; i < size; i++) {
        const unsigned char flips[] = {0xFF, (unsigned char)(1 << i % 8)};
        for (size_t f = 0; f < COUNT_OF(flips); f++) {
            file[i] ^= flips[f];
            assert_refused(size, "a flip", i);
            file[i] ^= flips[f];
        }
    }
}

static void a_truncation_with_a_valid_checksum_is_refused(void **state) {
    (void)state;
    for (size_t length = size - 1; length >= FRAME_BYTES; length--) {
        reseal(file, length);
        assert_refused(length, "a resealed cut", length);
    }
}

/* Most such changes only alter a weight or a word. */
static void a_changed_byte_with_a_valid_checksum_is_refused_or_harmless(void **state) {
    (void)state;
    ctrf_corpus_t *corpus = planted_corpus(0, 1, AS_TEXT);
    ctrf_options_t *options = options_with("detail=full");
    ctrf_result_t *result;
    OK(ctrf_result_create, &result);
    size_t refused = 0;
    for (size_t i = SIZE_OFFSET + sizeof(uint64_t); i < size - sizeof(uint64_t); i++) {
        unsigned char original = file[i];
        file[i] = i / 4 % 2 ? 0x7F : original ^ 0x40; /* in a float's last byte, far out of scale */
        reseal(file, size);
        ctrf_model_t *loaded;
        ctrf_status_t status = load(size, &loaded);
        file[i] = original;
        if (status != CTRF_OK) {
            /* A changed tag or option may look like one from a later release. */
            assert_true(status == CTRF_ERROR_FORMAT || status == CTRF_ERROR_VERSION);
            refused++;
            continue;
        }
        OK(ctrf_infer, loaded, corpus, options, result);
        assert_sound(loaded, result);
        ctrf_model_free(loaded);
    }
    assert_between(refused, 500, size - 500);
    ctrf_result_free(result);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
}

/* The library itself writes the file, so its frame is sound. */
#define REFUSED_WITH(field, value)                                                                 \
    do {                                                                                           \
        __typeof__(model->field) original_ = model->field;                                         \
        model->field = (value);                                                                    \
        size_t length_ = ctrf_model_saved_size(model);                                             \
        OK(ctrf_model_save_memory, model, file, size);                                             \
        model->field = original_;                                                                  \
        assert_refused(length_, #field " = " #value, 0);                                           \
    } while (0)

static void impossible_contents_are_refused(void **state) {
    (void)state;
    REFUSED_WITH(topics.probabilities.at[0], NAN);
    REFUSED_WITH(topics.probabilities.at[0], -0.5F);
    REFUSED_WITH(topics.probabilities.at[0], 0.99F);
    REFUSED_WITH(topics.probabilities.size, 3);
    REFUSED_WITH(topics.shares.size, 0);
    REFUSED_WITH(topics.shares.size, 2);
    REFUSED_WITH(topics.means.at[0], INFINITY);
    REFUSED_WITH(topics.covariances.at[0], -1);
    REFUSED_WITH(topics.covariances.at[1], 50);
    REFUSED_WITH(topics.precisions.at[0], 0);
    REFUSED_WITH(topics.log_determinants.size, 0);
    REFUSED_WITH(vocabulary.frequencies.at[0], 0);
    REFUSED_WITH(vocabulary.features.at[1].kind, 3);
    REFUSED_WITH(vocabulary.features.at[1].scale, NAN);
    REFUSED_WITH(vocabulary.features.size, 0);
    REFUSED_WITH(vocabulary.words.ends.size, 1);
    REFUSED_WITH(readout.task, CTRF_TASK_UNSUPERVISED);
    REFUSED_WITH(readout.task, CTRF_TASK_CLASSES);
    REFUSED_WITH(readout.task, -1);
    REFUSED_WITH(readout.outputs.at[0].intercept, NAN);
    REFUSED_WITH(readout.outputs.at[0].low, 1000);
    REFUSED_WITH(readout.bins.size, 1);
    REFUSED_WITH(readout.blocks, 0);
    REFUSED_WITH(readout.counts.features, 1000);
    REFUSED_WITH(readout.counts.weights.at[0], 3e38F);
    REFUSED_WITH(readout.word_rows.size, 3);
    REFUSED_WITH(readout.terms.documents.size, 3);
    REFUSED_WITH(readout.outputs.at[0].slope, NAN);
    REFUSED_WITH(training.stop_reason, 7);
    REFUSED_WITH(training.penalty.value, NAN);
    REFUSED_WITH(readout.terms.emphasis.denial_reach, 40);
    REFUSED_WITH(vocabulary.largest_value, NAN);
    REFUSED_WITH(warning.size, 0);
    REFUSED_WITH(warning.at[model->warning.size - 1], 'x');
}

static void a_newer_format_has_its_own_error(void **state) {
    (void)state;
    ctrf_model_t *loaded;
    file[VERSION_OFFSET]++;
    memset(file + FRAME_BYTES, 0xAB, size / 2); /* nothing but the frame can be relied on */
    reseal(file, size);
    FAILS(CTRF_ERROR_VERSION, "upgrade", ctrf_model_load_memory, file, size, &loaded);
    write_file("newer.ctrf", file, size);
    FAILS(CTRF_ERROR_VERSION, "newer.ctrf", ctrf_model_load, "newer.ctrf", &loaded);
}

/* Replaces the first `old` in the file, and returns the new size. */
static size_t splice(const char *old, size_t old_size, const char *fresh, size_t fresh_size) {
    unsigned char *at = memmem(file, size, old, old_size);
    REQUIRE(at && fresh_size <= old_size, "no '%s' in the file", old);
    memcpy(at, fresh, fresh_size);
    memmove(at + fresh_size, at + old_size, size - (size_t)(at - file) - old_size);
    return size - (old_size - fresh_size);
}

static void a_section_or_option_of_a_later_release_asks_for_an_upgrade(void **state) {
    (void)state;
    const char *names[][2] = {{"topics.means", "topics.moods"}, {"max_rounds", "max_sounds"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        OK(ctrf_model_save_memory, model, file, size);
        reseal(file, splice(names[i][0], strlen(names[i][0]), names[i][1], strlen(names[i][1])));
        ctrf_model_t *loaded;
        FAILS(CTRF_ERROR_VERSION, names[i][1], ctrf_model_load_memory, file, size, &loaded);
    }
}

static void a_model_from_before_an_option_existed_gets_the_old_behaviour(void **state) {
    (void)state;
    char option[32] = "text_rules";
    size_t length = sizeof "text_rules";
    length += (size_t)sprintf(option + length, "%s", ctrf_model_option(model, "text_rules")) + 1;
    size_t shorter = splice(option, length, "", 0);
    unsigned char *section_size = file + SIZE_OFFSET + sizeof(uint64_t) + sizeof "options";
    uint64_t bytes;
    memcpy(&bytes, section_size, sizeof bytes);
    bytes -= length;
    memcpy(section_size, &bytes, sizeof bytes);
    reseal(file, shorter);
    ctrf_model_t *loaded;
    assert_int_equal(load(shorter, &loaded), CTRF_OK);
    assert_string_equal(ctrf_model_option(loaded, "text_rules"), "1");
    ctrf_model_free(loaded);
}

static int mend_file(void **state) {
    (void)state;
    ctrf_model_t *loaded;
    OK(ctrf_model_save_memory, model, file, size);
    reseal(file, size);
    assert_int_equal(load(size, &loaded), CTRF_OK);
    ctrf_model_free(loaded);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_truncation_is_refused, mend_file),
        cmocka_unit_test_setup(every_flipped_byte_is_refused, mend_file),
        cmocka_unit_test_setup(a_truncation_with_a_valid_checksum_is_refused, mend_file),
        cmocka_unit_test_setup(a_changed_byte_with_a_valid_checksum_is_refused_or_harmless,
                               mend_file),
        cmocka_unit_test_setup(impossible_contents_are_refused, mend_file),
        cmocka_unit_test_setup(a_newer_format_has_its_own_error, mend_file),
        cmocka_unit_test_setup(a_section_or_option_of_a_later_release_asks_for_an_upgrade,
                               mend_file),
        cmocka_unit_test_setup(a_model_from_before_an_option_existed_gets_the_old_behaviour,
                               mend_file),
    };
    model = quick_model(6, RATED, "max_words=20 stop_words=the denying_words=not");
    size = ctrf_model_saved_size(model);
    file = saved_bytes(model);
    int failures = RUN_IN_HOST(tests);
    free(file);
    ctrf_model_free(model);
    return failures;
}
