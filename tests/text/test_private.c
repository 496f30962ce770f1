#include "text_support.h"

static void check(const char *text, const char *expected) {
    assert_reads(text, strlen(text), CTRF_LATEST_RULES, NULL, expected);
}

/* Each is checked inside a sentence, and as a caller's own token. */
static void check_all(const char *const *items, size_t count, const char *mask) {
    char text[256 + CTRF_SLACK] = "", expected[64];
    ctrf_tokens tokens = {0};
    (void)snprintf(expected, sizeof expected, "try %s now", mask);
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(text, sizeof text, "Try %s now", items[i]);
        check(text, expected);
        uint32_t end = (uint32_t)snprintf(text, sizeof text, "Try%snow", items[i]);
        MUST(ctrf_tokens_take(&tokens, text, (uint32_t[]){3, end - 3, end}, (uint8_t[]){1, 0, 0}, 3,
                              CTRF_LATEST_RULES, NULL));
        assert_tokens(&tokens, expected);
    }
    ctrf_tokens_free(&tokens);
}

static void addresses(void **state) {
    (void)state;
    const char *const emails[] = {"ann@example.org",
                                  "Ann.Lee+shop@mail.example.co.uk",
                                  "o'neil_2@ex-ample.museum",
                                  "5550104477@example.org",
                                  "jörg@müller.example",
                                  "ann&#64;example.org",
                                  "ａｎｎ＠ｅｘａｍｐｌｅ．ｏｒｇ",
                                  "a.b.c@example.org"};
    check_all(emails, CTRF_LENGTH(emails), "<email>");
    const char *const urls[] = {"https://example.org/a_(b)?c=1&d=%20#e",
                                "HTTP://EXAMPLE.ORG",
                                "www.example.museum/ann",
                                "example.com",
                                "EXAMPLE.COM",
                                "shop.ann-lee.example.de/x",
                                "example.ly/3xY",
                                "sftp://ann:secret@example.org:22/",
                                "example.org:8080/a"};
    check_all(urls, CTRF_LENGTH(urls), "<url>");
    check("(ann@example.org). See example.org/a, or 邮箱ann@example.org谢谢",
          "( <email> ) . | see <url> , or 邮箱 <email> 谢谢");
}

static void numbers(void **state) {
    (void)state;
    const char *const phones[] = {"555-010-4477",        "(555) 010-4477",
                                  "+1 555 010 4477",     "5550104477",
                                  "555.010.4477",        "555-0147",
                                  "1-800-555-0100",      "06 39 98 12 34",
                                  "06.39.98.12.34",      "+33 6 39 98 12 34",
                                  "+49 (0)30 23125 678", "030/23125678",
                                  "612 345 678",         "91234567",
                                  "tel-555-010-4477",    "０３－１２３４－５６７８",
                                  "٠٥٥٥٠١٠٤٤٧٧",         "555\u00A0010\u20134477",
                                  "212 555 1000"};
    check_all(phones, CTRF_LENGTH(phones), "<phone>");
    const char *const cards[] = {"4111111111111111", "4111 1111 1111 1111", "4111-1111-1111-1111",
                                 "3782 822463 10005"};
    check_all(cards, CTRF_LENGTH(cards), "<card>");
    check("Tel:555-010-4477. 电话13800138001。", "tel : <phone> . | 电话 <phone> 。");
}

static void dates_amounts_and_run_on_sentences_stay(void **state) {
    (void)state;
    const char *const texts[] = {"on 2019-10-12 10:30",
                                 "12.10.2019",
                                 "10/12/19 10:30",
                                 "2019-2020",
                                 "1500-2000",
                                 "1 500 000",
                                 "1.250.000",
                                 "1,234,567",
                                 "12345.67",
                                 "1 2 3 4 5 6 7 8 9",
                                 "10.30-11.30",
                                 "room 1204",
                                 "1500000",
                                 "sku1234567",
                                 "dinner@7.30",
                                 "nice.it was.Com",
                                 "good.bed/bath",
                                 "in 2019. 1204 rooms",
                                 "34-26-36",
                                 "5/5 10/10"};
    ctrf_tokens masked = {0}, plain = {0};
    for (size_t i = 0; i < CTRF_LENGTH(texts); i++) {
        MUST(tokenize_copy(texts[i], strlen(texts[i]), CTRF_LATEST_RULES, NULL, &masked));
        MUST(tokenize_copy(texts[i], strlen(texts[i]), UNMASKED, NULL, &plain));
        if (masked.words.size != plain.words.size ||
            memcmp(masked.words.at, plain.words.at, plain.words.size) != 0)
            fail_msg("'%s' was masked", texts[i]);
    }
    ctrf_tokens_free(&masked);
    ctrf_tokens_free(&plain);
}

/* Spaces part the tokens of `spaced`. */
static void check_own(const char *spaced, const char *expected) {
    char text[128 + CTRF_SLACK] = "";
    uint32_t ends[16], size = 0, count = 0;
    for (const char *at = spaced;; at++) {
        if (*at && *at != ' ')
            text[size++] = *at;
        else
            ends[count++] = size;
        if (!*at)
            break;
    }
    ctrf_tokens tokens = {0};
    MUST(ctrf_tokens_take(&tokens, text, ends, (uint8_t[16]){1}, count, CTRF_LATEST_RULES, NULL));
    assert_tokens(&tokens, expected);
    ctrf_tokens_free(&tokens);
}

static void own_tokens_keep_their_number(void **state) {
    (void)state;
    check_own("call ( 555 ) 010 - 4477 now", "call ( <phone> ) <phone> - <phone> now");
    check_own("card 4111 1111 1111 1111", "card <card> <card> <card> <card>");
    check_own("mail ann @ example.museum now", "mail <email> @ <email> now");
    check_own("mailto:ann@example.org //example.org/ann", "<email> <url>");
    check_own("dinner @ 7.30 for 2 or 3", "dinner @ 7.30 for 2 or 3");
    check_own("1048575 204 3311 8872 5550104477", "1048575 204 3311 8872 <phone>");
}

static void older_rules_and_the_option_mask_nothing(void **state) {
    (void)state;
    const char text[] = "ann@example.org 555-010-4477";
    ctrf_text_rules old = RULES_1;
    old.mask_private = true;
    assert_reads(text, strlen(text), old, NULL, text);
    assert_reads(text, strlen(text), UNMASKED, NULL, text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(addresses), cmocka_unit_test(numbers),
                                       cmocka_unit_test(dates_amounts_and_run_on_sentences_stay),
                                       cmocka_unit_test(own_tokens_keep_their_number),
                                       cmocka_unit_test(older_rules_and_the_option_mask_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
