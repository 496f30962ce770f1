#include "text_support.h"

#include "text/units.h"

static void check(const char *words, const char *text, const char *expected) {
    ctrf_dictionary dictionary = {0};
    dictionary_of(words, &dictionary);
    assert_reads(text, strlen(text), CTRF_LATEST_RULES, &dictionary, expected);
    ctrf_dictionary_free(&dictionary);
}

static void the_likeliest_words_win_over_the_longest(void **state) {
    (void)state;
    check("研究:50 研究生:5 生命:40 命:1 起源", "研究生命起源", "研究 生命 起源");
    check("研究:5 研究生:50 生命:1 命:40 起源", "研究生命起源", "研究生 命 起源");
    check("味道 服务", "味道太差，wifi服务3分", "味道 太 差 ， wifi 服务 3 分");
}

static void unknown_sounds_stay_together(void **state) {
    (void)state;
    check("部屋 が", "部屋がアメニティ豊富", "部屋 が アメニティ 豊 富");
    check("กิน อร่อย", "กินพิซซ่าอร่อย", "กิน พิซซ่า อร่อย");
}

static void no_word_parts_a_vowel_from_its_consonant(void **state) {
    (void)state;
    check("ก:1000 มา", "เกมากา", "เก มา กา");
    check("ស:1000 រ:1000", "ស្រស", "ស្រ ស");
    check("コ:1000 ヒ:1000", "ヒコーヒ", "ヒ コー ヒ");
}

static void words_are_found_in_their_normal_form(void **state) {
    (void)state;
    check("ごはん 味道", "こ\u3099はん味&#36947;味\u200D道", "ごはん 味道 味道");
    check("นุ่ม ดี", "น\u0E48\u0E38มดี", "นุ่ม ดี");
}

static void without_a_dictionary_a_run_is_one_token(void **state) {
    (void)state;
    const char text[] = "お風呂の広さ, อร่อยมาก";
    assert_reads(text, strlen(text), CTRF_LATEST_RULES, NULL, "お風呂の広さ , อร่อยมาก");
}

static void sentences_end_at_each_scripts_marks(void **state) {
    (void)state;
    check("", "《好。》坏？对", "《 好 。 》 | 坏 ? | 对");
    check("", "ល្អ។ថ្លៃ", "ល្អ ។ | ថ្លៃ");
    check("", "ကောင်း၊ဈေး။ကြီး", "ကောင်း ၊ ဈေး ။ | ကြီး");
    check("", "አሪፍ። ውድ", "አሪፍ ። | ውድ");
    check("", "อาหารอร่อยมากจริง ราคา แพง", "อาหารอร่อยมากจริง | ราคา แพง");
    check("", "อาหารอร่อยมากจริง ๆ", "อาหารอร่อยมากจริง ๆ");
    check("", "อาหารอร่อยมากจริง 20 บาท", "อาหารอร่อยมากจริง 20 บาท");
}

static void a_long_run_loses_nothing(void **state) {
    (void)state;
    ctrf_dictionary dictionary = {0};
    ctrf_bytes text = {0};
    ctrf_tokens tokens = {0};
    dictionary_of("味道", &dictionary);
    repeat_text("味道", 3 * (size_t)CTRF_LONGEST_RUN, &text);
    MUST(tokenize_copy(text.at, text.size, CTRF_LATEST_RULES, &dictionary, &tokens));
    assert_int_equal(tokens.list.size, 3 * CTRF_LONGEST_RUN);
    assert_int_equal(tokens.words.size, text.size);
    assert_memory_equal(tokens.words.at, text.at, text.size);
    ctrf_tokens_free(&tokens);
    ctrf_dictionary_free(&dictionary);
    free(text.at);
}

static bool is_fragment(const char *word) {
    return ctrf_is_fragment(word, strlen(word));
}

static void fragments_are_told_from_short_words(void **state) {
    (void)state;
    assert_true(is_fragment("っ") && is_fragment("えて") && is_fragment("ク") &&
                is_fragment("กกก"));
    assert_false(is_fragment("床") || is_fragment("きれい") || is_fragment("パン") ||
                 is_fragment("รถ") || is_fragment("谢谢") || is_fragment("방"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_likeliest_words_win_over_the_longest),
                                       cmocka_unit_test(unknown_sounds_stay_together),
                                       cmocka_unit_test(no_word_parts_a_vowel_from_its_consonant),
                                       cmocka_unit_test(words_are_found_in_their_normal_form),
                                       cmocka_unit_test(without_a_dictionary_a_run_is_one_token),
                                       cmocka_unit_test(sentences_end_at_each_scripts_marks),
                                       cmocka_unit_test(a_long_run_loses_nothing),
                                       cmocka_unit_test(fragments_are_told_from_short_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
