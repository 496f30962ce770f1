#include "text_support.h"

#include "text/private.h"

#include <utf8proc.h>

static ctrf_dictionary dictionary;

static void assert_same_tokens(const ctrf_tokens *a, const ctrf_tokens *b) {
    assert_int_equal(a->list.size, b->list.size);
    assert_int_equal(a->words.size, b->words.size);
    if (a->list.size) {
        assert_memory_equal(a->list.at, b->list.at, a->list.size * sizeof *a->list.at);
        assert_memory_equal(a->words.at, b->words.at, a->words.size);
    }
}

/* Between tokens there may be only white space, stray accents and tags. */
static void assert_nothing_lost(const char *at, const char *end, ctrf_text_rules rules) {
    for (bool in_tag = false; at < end;) {
        ctrf_char c = ctrf_read_char(at, (ctrf_input){end, rules});
        in_tag |= c.code == '<';
        assert_true(in_tag || c.kind == CTRF_CHAR_SPACE || c.kind == CTRF_CHAR_INVISIBLE ||
                    c.kind == CTRF_CHAR_ACCENT);
        in_tag &= c.code != '>';
        at += c.size;
    }
}

static void assert_printable(const char *word, size_t length) {
    assert_true(length > 0);
    for (utf8proc_ssize_t size; length; word += size, length -= (size_t)size) {
        int32_t code;
        size = utf8proc_iterate((const uint8_t *)word, (utf8proc_ssize_t)length, &code);
        assert_true(size > 0 && code > ' ');
    }
}

/* Tokenises `text` into `tokens`, and checks them against their own spans. */
static void check_text(const ctrf_bytes *text, ctrf_text_rules rules, ctrf_tokens *tokens) {
    MUST(tokenize_copy(text->at, text->size, rules, &dictionary, tokens));
    ctrf_tokens again = {0};
    uint32_t end = 0;
    for (size_t i = 0; i < tokens->list.size; i++) {
        const ctrf_token *token = &tokens->list.at[i];
        assert_true(end <= token->start && token->start < token->end && token->end <= text->size);
        assert_nothing_lost(text->at + end, text->at + token->start, rules);
        assert_printable(tokens->words.at + token->word, token->length);
        MUST(ctrf_tokens_append(&again, text->at, token->start, token->end,
                                !i || token->flags & CTRF_TOKEN_SENTENCE, rules, NULL));
        if (ctrf_is_mask(tokens->words.at + token->word, token->length)) {
            again.words.size = token->word;
            MUST(CTRF_APPEND(again.words, tokens->words.at + token->word, token->length, NULL));
            again.list.at[i] = *token;
        }
        end = token->end;
    }
    assert_nothing_lost(text->at + end, text->at + text->size, rules);
    assert_same_tokens(tokens, &again);
    ctrf_tokens_free(&again);
}

static void replace_all(ctrf_bytes *text, const char *bytes, char by) {
    for (size_t i = 0; i < text->size; i++)
        if (text->at[i] && strchr(bytes, text->at[i]))
            text->at[i] = by;
}

static void random_texts(void **state) {
    (void)state;
    ctrf_random random = ctrf_random_stream(1, 0);
    ctrf_bytes text = {0};
    ctrf_tokens tokens = {0}, general = {0};
    for (int round = 0; round < 6000; round++) {
        ctrf_text_rules rules = {
            .version = round % 3 ? 2 : 1, .fold_case = round % 4, .mask_private = round % 5};
        random_text(&random, ctrf_random_below(&random, 120), &text);
        check_text(&text, rules, &tokens);
        /* The fast path takes no word before a tab. */
        replace_all(&text, "\r\n\v\f", ' ');
        check_text(&text, rules, &tokens);
        replace_all(&text, " ", '\t');
        check_text(&text, rules, &general);
        assert_same_tokens(&tokens, &general);
    }
    ctrf_tokens_free(&tokens);
    ctrf_tokens_free(&general);
    free(text.at);
}

static void letters_fold_as_utf8proc_does(void **state) {
    (void)state;
    ctrf_tokens tokens = {0};
    for (int32_t code = 0x80; code < 0xD800; code++) {
        char text[16] = "x";
        size_t length = 1 + (size_t)utf8proc_encode_char(code, (uint8_t *)text + 1);
        ctrf_char_kind kind = ctrf_read_char(text + 1, (ctrf_input){text + length, RULES_1}).kind;
        uint8_t *expected = NULL;
        utf8proc_ssize_t size =
            utf8proc_map((uint8_t *)text, (utf8proc_ssize_t)length, &expected,
                         UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STABLE);
        memcpy(text + length, " y ", sizeof " y ");
        MUST(tokenize_copy(text, length + 3, RULES_1, NULL, &tokens));
        assert_int_equal(tokens.list.at[0].end == length, kind >= CTRF_CHAR_INVISIBLE);
        if (kind >= CTRF_CHAR_ACCENT) {
            assert_int_equal(tokens.list.at[0].length, size);
            assert_memory_equal(tokens.words.at, expected, (size_t)size);
        }
        free(expected);
    }
    ctrf_tokens_free(&tokens);
}

/* An entity never takes the quick way of describing a character. */
static void characters_read_as_their_entities_do(void **state) {
    (void)state;
    for (int32_t code = 0x80; code < 0x10000; code += code == 0xD7FF ? 0x801 : 1) {
        char bytes[4], entity[16];
        const char *end = bytes + utf8proc_encode_char(code, (uint8_t *)bytes);
        int size = snprintf(entity, sizeof entity, "&#%d;", (int)code);
        for (uint8_t version = 1; version <= 2; version++) {
            ctrf_text_rules rules = {.version = version};
            ctrf_char a = ctrf_read_char(bytes, (ctrf_input){end, rules});
            ctrf_char b = ctrf_read_char(entity, (ctrf_input){entity + size, rules});
            assert_true(a.code == b.code && a.kind == b.kind && a.capital == b.capital);
            assert_int_equal(a.size, end - bytes);
        }
    }
}

/* A rule that rescanned its input would not finish these. */
static void long_repeats(void **state) {
    (void)state;
    const char *const units[] = {"a",     "É",       "e\u0301\u0323",
                                 "a-",    "a.",      "1.",
                                 "n't",   "!",       "&amp;",
                                 "<a ",   "<b",      "www.",
                                 "www.-", "http://", "\n",
                                 "a\n",   "& ",      "👍\u200D",
                                 "\xFF",  "ab.",     "1 ",
                                 "12-",   "(",       "a@",
                                 "<!--",  "好",      "ก",
                                 "เ",     "ー"};
    ctrf_bytes text = {0};
    ctrf_tokens tokens = {0};
    ctrf_ids marks = {0};
    ctrf_english *english = english_with("");
    for (size_t i = 0; i < CTRF_LENGTH(units); i++) {
        repeat_text(units[i], 400000 / strlen(units[i]), &text);
        check_text(&text, CTRF_LATEST_RULES, &tokens);
        MUST(ctrf_english_annotate(english, &tokens, &marks, NULL));
    }
    repeat_text("<script><style>", 40000, &text);
    check_text(&text, CTRF_LATEST_RULES, &tokens);
    assert_int_equal(tokens.list.size, 0);
    ctrf_english_free(english);
    ctrf_tokens_free(&tokens);
    free(marks.at);
    free(text.at);
}

static void limits_and_memory(void **state) {
    (void)state;
    ctrf_bytes text = {0};
    ctrf_tokens tokens = {0};
    repeat_text("a", 1 << 20, &text);
    check_text(&text, CTRF_LATEST_RULES, &tokens);
    assert_int_equal(tokens.list.at[0].length, 1 << 20);
    assert_true(tokens.list.capacity < 1000);

    repeat_text("a ", CTRF_MAX_DOCUMENT_TOKENS + 1, &text);
    assert_int_equal(tokenize_copy(text.at, text.size, CTRF_LATEST_RULES, NULL, &tokens),
                     CTRF_ERROR_LIMIT);
    ctrf_tokens warm = tokens;
    MUST(tokenize_copy(text.at, text.size - 2, CTRF_LATEST_RULES, NULL, &tokens));
    assert_int_equal(tokens.list.size, CTRF_MAX_DOCUMENT_TOKENS);
    assert_ptr_equal(tokens.list.at, warm.list.at);
    assert_ptr_equal(tokens.words.at, warm.words.at);

    repeat_text("坏", CTRF_MAX_DOCUMENT_TOKENS + 1, &text);
    assert_int_equal(tokenize_copy(text.at, text.size, UNMASKED, &dictionary, &tokens),
                     CTRF_ERROR_LIMIT);

    repeat_text(" ", CTRF_MAX_DOCUMENT_BYTES + 1, &text);
    assert_int_equal(tokenize_copy(text.at, text.size, CTRF_LATEST_RULES, NULL, &tokens),
                     CTRF_ERROR_LIMIT);
    ctrf_tokens_free(&tokens);
    free(text.at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_texts), cmocka_unit_test(letters_fold_as_utf8proc_does),
        cmocka_unit_test(characters_read_as_their_entities_do), cmocka_unit_test(long_repeats),
        cmocka_unit_test(limits_and_memory)};
    dictionary_of("很好 好好 コー กก เกา", &dictionary);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ctrf_dictionary_free(&dictionary);
    return failures;
}
