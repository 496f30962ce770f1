#include "text_support.h"

enum {
    SPEECH = 0xF << CTRF_ENGLISH_ADJECTIVE,
    POLARITY = 0xFF << CTRF_ENGLISH_POSITIVE,
    PHRASE = 1 << CTRF_ENGLISH_PHRASE,
    CONJUNCTION = 1 << CTRF_ENGLISH_CONJUNCTION
};

/* `expected` lists, as word:feature, each feature of `mask` that is set. */
static void check_with(const char *polarity, const char *text, uint32_t mask,
                       const char *expected) {
    ctrf_english *english = english_with(polarity);
    ctrf_tokens tokens = {0};
    ctrf_ids marks = {0};
    MUST(tokenize_copy(text, strlen(text), CTRF_LATEST_RULES, NULL, &tokens));
    MUST(ctrf_english_annotate(english, &tokens, &marks, NULL));
    assert_int_equal(marks.size, tokens.list.size);
    char found[1024] = "";
    for (size_t i = 0, used = 0; i < marks.size; i++)
        for (int bit = 0; bit < CTRF_ENGLISH_FEATURES; bit++)
            if ((marks.at[i] & mask) >> bit & 1)
                used += (size_t)snprintf(found + used, sizeof found - used, "%s%.*s:%s",
                                         used ? " " : "", (int)tokens.list.at[i].length,
                                         tokens.words.at + tokens.list.at[i].word,
                                         ctrf_english_feature_names[bit]);
    ctrf_english_free(english);
    ctrf_tokens_free(&tokens);
    free(marks.at);
    assert_string_equal(found, expected);
}

static void check(const char *text, uint32_t mask, const char *expected) {
    check_with(ctrf_builtin_polarity(), text, mask, expected);
}

static void parts_of_speech(void **state) {
    (void)state;
    check("", SPEECH, "");
    check("They quickly clean the clean rooms.", SPEECH,
          "quickly:adverb clean:verb clean:adjective rooms:noun");
    check("We book a book", SPEECH, "book:verb book:noun");
    check("a well-appointed suite", SPEECH, "well-appointed:adjective suite:noun");
}

static void polarity_and_denial(void **state) {
    (void)state;
    check("We loved the spotless room but hated its filthy bath.", POLARITY,
          "loved:positive spotless:positive_adjective hated:negative filthy:negative_adjective");
    const char *const denials[] = {"It isn't good", "It isn’t good", "It isnt good",
                                   "It is not good", "It is not, in my view, good"};
    for (size_t i = 0; i < CTRF_LENGTH(denials); i++)
        check(denials[i], POLARITY, "good:denied_positive_adjective");
    check("It is not, in my own view, good", POLARITY, "good:positive_adjective");
    check("It was not. It was bad", POLARITY, "bad:negative_adjective");
    check("Not bad. No problems. I cannot recommend it", POLARITY,
          "bad:denied_negative_adjective problems:denied_negative recommend:denied_positive");
    check("The food we used to buy was usually black and absolutely large", POLARITY, "");
}

static void links(void **state) {
    (void)state;
    check("The front desk did not answer in time.", PHRASE,
          "the:phrase front:phrase did:phrase not:phrase");
    check("clean and quiet rooms", CONJUNCTION, "clean:conjunction and:conjunction");
    check("tea, or the coffee there", CONJUNCTION,
          "tea:conjunction ,:conjunction or:conjunction the:conjunction");
    check("And so on and. Tea but coffee", CONJUNCTION, "");
}

static void own_lexicon(void **state) {
    (void)state;
    const char *lexicon =
        "\uFEFF# mine\r\nPOOL\t+0.5\r\n\r\n bar,-2e-1 \rgym 1\ngym -0.0\ncafé -1,5";
    check_with(lexicon, "the good pool, the bar, the gym, the Cafe\u0301", POLARITY,
               "pool:positive bar:negative café:negative");
    const char *const bad[] = {"a 1\npool", "a 1\r\npool nice", "\npool 1x",
                               "\npool -",  "\nold pool 1",     "\npool 1e"};
    size_t size;
    const void *tagger = ctrf_builtin_tagger(&size);
    for (size_t i = 0; i < CTRF_LENGTH(bad); i++) {
        ctrf_english *english = NULL;
        ctrf_error_t error;
        assert_int_equal(
            ctrf_english_create(tagger, size, bad[i], "", CTRF_LATEST_RULES, &english, &error),
            CTRF_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "line 2"));
        assert_null(english);
    }
}

static void assert_valid_marks(const ctrf_tokens *tokens, const ctrf_ids *marks) {
    for (size_t i = 0; i < marks->size; i++) {
        uint32_t mark = marks->at[i];
        assert_true(mark >> CTRF_ENGLISH_FEATURES == 0);
        assert_true(__builtin_popcount(mark & SPEECH) <= 1 &&
                    __builtin_popcount(mark & POLARITY) <= 1);
        if (i + 1 == marks->size || tokens->list.at[i + 1].flags & CTRF_TOKEN_SENTENCE)
            assert_false(mark & (PHRASE | CONJUNCTION));
    }
}

static void any_tagger_contents_are_safe(void **state) {
    (void)state;
    ctrf_random random = ctrf_random_stream(2, 0);
    size_t size;
    const void *builtin = ctrf_builtin_tagger(&size);
    char *block;
    MUST(CTRF_NEW(block, size + 1, NULL));
    char *tagger = block + 1; /* misaligned, as it may be in a model file */
    ctrf_english *english = NULL;
    assert_int_equal(ctrf_english_create(tagger, size, "", "", CTRF_LATEST_RULES, &english, NULL),
                     CTRF_ERROR_FORMAT);
    assert_int_equal(
        ctrf_english_create(builtin, size - 1, "", "", CTRF_LATEST_RULES, &english, NULL),
        CTRF_ERROR_FORMAT);
    memcpy(tagger, builtin, size);
    MUST(ctrf_english_create(tagger, size, "good 1\nroom -1", "not", CTRF_LATEST_RULES, &english,
                             NULL));

    ctrf_bytes text = {0};
    ctrf_tokens tokens = {0};
    ctrf_ids marks = {0};
    for (int round = 0; round < 2000; round++) {
        random_text(&random, ctrf_random_below(&random, 200), &text);
        MUST(tokenize_copy(text.at, text.size, CTRF_LATEST_RULES, NULL, &tokens));
        MUST(ctrf_tokens_append(&tokens, text.at, 0, 0, false, CTRF_LATEST_RULES, NULL));
        MUST(ctrf_english_annotate(english, &tokens, &marks, NULL));
        assert_valid_marks(&tokens, &marks);
        for (int i = 0; i < 500; i++)
            tagger[ctrf_random_below(&random, size)] = (char)ctrf_random_next(&random);
        if (round >= 1997) /* the extreme weights */
            memset(tagger, round % 2 ? INT8_MAX : INT8_MIN, size);
    }
    ctrf_english_free(english);
    ctrf_tokens_free(&tokens);
    free(marks.at);
    free(text.at);
    free(block);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_of_speech),
                                       cmocka_unit_test(polarity_and_denial),
                                       cmocka_unit_test(links), cmocka_unit_test(own_lexicon),
                                       cmocka_unit_test(any_tagger_contents_are_safe)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
