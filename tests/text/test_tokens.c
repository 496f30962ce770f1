#include "text_support.h"

static const ctrf_dictionary no_words;

#define CHECK_1(text, expected) assert_reads(text, sizeof(text) - 1, RULES_1, &no_words, expected)
#define CHECK_2(text, expected) assert_reads(text, sizeof(text) - 1, UNMASKED, &no_words, expected)
#define CHECK(text, expected) (CHECK_1(text, expected), CHECK_2(text, expected))

static void words_and_numbers(void **state) {
    (void)state;
    CHECK("", "");
    CHECK(" \n\t", "");
    CHECK("Check-in, wi-fi and a B&B - 5-star", "check-in , wi-fi and a b&b - 5-star");
    CHECK("4.5 or 4/5 of 1,000 at 10:30, $20", "4.5 or 4/5 of 1,000 at 10:30 , $ 20");
    CHECK("bed/bath--fine,clean", "bed / bath -- fine , clean");
    CHECK("wow!!!! so..... so… ok?! :-) :(", "wow !! | so ... | so ... | ok ? ! | :-) :(");
    CHECK("👍🏽👍 ❤️ 🇫🇷🇩🇪 ★★",
          "👍🏽 👍 ❤ 🇫🇷 🇩🇪 ★ ★");
    CHECK_1("很好。不错！Wifi快", "很 好 。 | 不 错 ！ | wifi 快");
    CHECK_2("很好。不错！Ｗｉｆｉ快，１０：３０", "很 好 。 | 不 错 ! | wifi 快 ， 10:30");
}

static void normal_form(void **state) {
    (void)state;
    CHECK("HÔTEL ho\u0302tel Straße ПРИВЕТ ΟΔΟΣ οδος", "hôtel hôtel strasse привет οδοσ οδοσ");
    CHECK("\uFEFFbreak\u00ADfast “nice”\u00A0‘view’", "breakfast \" nice \" ' view '");
    CHECK("e\u0302\u0323 \u1100\u1161", "ệ 가");
    const char mixed[] = "The HO\u0302TEL ISN’T bad";
    assert_reads(mixed, strlen(mixed), (ctrf_text_rules){.version = 2}, NULL,
                 "The HÔTEL IS N'T bad");
}

static void clitics_and_elisions(void **state) {
    (void)state;
    CHECK("isn't isn’t isn`t isnt is n't", "is n't is n't is n't isnt is n't");
    CHECK("can't won't cannot ain't", "ca n't wo n't can not ain't");
    CHECK("It's I'd we'll shouldn't've guests' it 's",
          "it 's i 'd we 'll should n't 've guests ' it 's");
    CHECK("L'hôtel n’est qu'à o'clock aujourd'hui", "l' hôtel n' est qu' à o'clock aujourd'hui");
}

static void markup(void **state) {
    (void)state;
    CHECK("bed &amp; bath &#34;ok&#x22; &amp;quot;", "bed & bath \" ok \" \"");
    CHECK("isn&#39;t don&#146;t caf&eacute; &Eacute;t&#233;&nbsp;x", "is n't do n't café été x");
    CHECK("one<br />two<BR>three&lt;br/&gt;four</p><blockquote>five",
          "one | two | three | four | five");
    CHECK("<b>very</b> <a href=\"http://x.org/\">good</a>", "very good");
    CHECK("a < b <3 a<b and c>d <sigh>", "a < b < 3 a < b and c > d < sigh >");
    CHECK("&nosuch; &#; &#xD800; &am", "& nosuch ; & # ; \uFFFD & am");
}

static void entities_of_rules_2(void **state) {
    (void)state;
    CHECK_1("a&nbsp b &ccaron;aj", "a & nbsp b & ccaron ; aj");
    CHECK_2("a&nbsp b&nbspc&amp;nbsp d &ccaron;aj &Ccaron;&yacy;", "a b c d čaj čя");
    CHECK_2("caf&eacutes &quotok&quot isn&#39t a&amp b 5&deg", "cafés \" ok \" is n't a & b 5 °");
    CHECK_2("&CounterClockwiseContourIntegral; &zwnj;&Aacute;", "∳ á");
    CHECK("clean&not cheap&ample co&ltd fax&copy", "clean & not cheap & ample co & ltd fax & copy");
}

static void scripts_styles_and_comments(void **state) {
    (void)state;
    CHECK_1("<style>p</style>", "< style > p < / style >");
    CHECK_2("good <script type=\"a\">if (a<b) x = '</p>';</SCRIPT > bed", "good bed");
    CHECK_2("<style>p { color: red }</style>one <!-- two --> three", "one three");
    CHECK_2("a &lt;script&gt;x&lt;/script&gt; b <script>y</script>c", "a b c");
    CHECK_2("no <style> at all <!-- really", "no at all < ! | -- really");
    CHECK_2("<meta charset=utf-8>one</footer>two", "one | two");
}

static void turkish_i(void **state) {
    (void)state;
    CHECK_1("İyi", "i\u0307yi");
    CHECK_2("İyi I\u0307YI\u0307 i\u0307yi iyi kırık It", "iyi iyi iyi iyi kırık it");
    ctrf_text_rules turkish = CTRF_LATEST_RULES;
    turkish.dotless_i = true;
    const char text[] = "KIRIK Işık İYİ I\u0307yi ali@I.com";
    assert_reads(text, strlen(text), turkish, NULL, "kırık ışık iyi iyi <email>");
}

static void sentences(void **state) {
    (void)state;
    CHECK("Nice hotel.Next day", "nice hotel . | next day");
    CHECK("the cracks . life with mr . smith", "the cracks . | life with mr . smith");
    CHECK("He said \"Go.\" We went (fast!) Then", "he said \" go . \" | we went ( fast ! ) | then");
    CHECK("Dr. J. K. Lee of St. Louis", "dr . j . k . lee of st . louis");
    CHECK("On Main St. The end", "on main st . | the end");
    CHECK("towels etc. were there, etc. Rooms", "towels etc . were there , etc . | rooms");
    CHECK("e.g. at 5 p.m. We left the U.S.A", "e.g. at 5 p.m. | we left the u.s.a");
    CHECK("See https://a.org/b?c=1. Or hotels.com, me@a.net",
          "see https://a.org/b?c=1 . | or hotels.com , me@a.net");
    CHECK("1. Bed at .5 m", "1 . bed at . 5 m");
}

static void line_breaks(void **state) {
    (void)state;
    CHECK("one\n\ntwo\r\n \r\nthree", "one | two | three");
    CHECK("Great stay\r\nWe loved it", "great stay | we loved it");
    CHECK("great top\nthis fits as well as any that i own",
          "great top | this fits as well as any that i own");
    CHECK("the room was\nvery clean", "the room was very clean");
    CHECK("Dear all,\nWe came", "dear all , we came");
    CHECK("We took the early train from the coast and reached\nLondon in time for a late breakfast "
          "at the hotel",
          "we took the early train from the coast and reached london in time for a late breakfast "
          "at the hotel");
}

static void broken_bytes(void **state) {
    (void)state;
    CHECK("one\0two", "one two");
    CHECK("h\xF4tel \xED\xA0\x80 caf\xC3", "h \uFFFD tel \uFFFD\uFFFD caf \uFFFD");
}

static void flags_and_spans(void **state) {
    (void)state;
    const char text[] = "Caf&eacute; 4.5! 2nd";
    const uint32_t expected[][3] = {
        {0, 11, CTRF_TOKEN_WORD | CTRF_TOKEN_CAPITAL | CTRF_TOKEN_SENTENCE},
        {12, 15, CTRF_TOKEN_NUMBER},
        {15, 16, 0},
        {17, 20, CTRF_TOKEN_WORD | CTRF_TOKEN_SENTENCE}};
    ctrf_tokens tokens = {0};
    MUST(tokenize_copy(text, strlen(text), UNMASKED, NULL, &tokens));
    assert_int_equal(tokens.list.size, CTRF_LENGTH(expected));
    for (size_t i = 0; i < CTRF_LENGTH(expected); i++) {
        const ctrf_token *token = &tokens.list.at[i];
        const uint32_t found[] = {token->start, token->end, token->flags};
        assert_memory_equal(found, expected[i], sizeof found);
    }
    ctrf_tokens_free(&tokens);
}

static bool has(const ctrf_strings *words, const char *word) {
    return ctrf_strings_find(words, word, strlen(word)) != CTRF_NONE;
}

static void word_lists(void **state) {
    (void)state;
    ctrf_strings words = {0};
    MUST(ctrf_read_word_list("\uFEFFThe,the ,\r\nNA\u0303O\tisn’t\n", UNMASKED, &words, NULL));
    assert_int_equal(ctrf_strings_size(&words), 4);
    assert_true(has(&words, "the") && has(&words, "não") && has(&words, "n't"));
    ctrf_strings_clear(&words);
    MUST(ctrf_read_word_list("味道、服务，价格", UNMASKED, &words, NULL));
    assert_int_equal(ctrf_strings_size(&words), 3);
    assert_true(has(&words, "服务") && has(&words, "价格"));
    ctrf_strings_free(&words);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(words_and_numbers),
                                       cmocka_unit_test(normal_form),
                                       cmocka_unit_test(clitics_and_elisions),
                                       cmocka_unit_test(markup),
                                       cmocka_unit_test(entities_of_rules_2),
                                       cmocka_unit_test(scripts_styles_and_comments),
                                       cmocka_unit_test(turkish_i),
                                       cmocka_unit_test(sentences),
                                       cmocka_unit_test(line_breaks),
                                       cmocka_unit_test(broken_bytes),
                                       cmocka_unit_test(flags_and_spans),
                                       cmocka_unit_test(word_lists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
