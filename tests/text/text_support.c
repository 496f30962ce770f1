#include "text_support.h"

#include "text/languages.h"

ctrf_status_t tokenize_copy(const char *text, size_t length, ctrf_text_rules rules,
                            const ctrf_dictionary *dictionary, ctrf_tokens *tokens) {
    char *copy;
    MUST(CTRF_NEW(copy, length, NULL));
    ctrf_copy(copy, text, length);
    memset(copy + length, 's', CTRF_SLACK);
    ctrf_status_t status = ctrf_tokenize(copy, length, rules, dictionary, tokens, NULL);
    free(copy);
    return status;
}

void assert_tokens(const ctrf_tokens *tokens, const char *expected) {
    char found[1024] = "";
    for (size_t i = 0, used = 0; i < tokens->list.size; i++) {
        const ctrf_token *token = &tokens->list.at[i];
        const char *gap = token->flags & CTRF_TOKEN_SENTENCE ? " | " : " ";
        used += (size_t)snprintf(found + used, sizeof found - used, "%s%.*s", i ? gap : "",
                                 (int)token->length, tokens->words.at + token->word);
    }
    assert_string_equal(found, expected);
}

void assert_reads(const char *text, size_t length, ctrf_text_rules rules,
                  const ctrf_dictionary *dictionary, const char *expected) {
    ctrf_tokens tokens = {0};
    MUST(tokenize_copy(text, length, rules, dictionary, &tokens));
    assert_tokens(&tokens, expected);
    ctrf_tokens_free(&tokens);
}

void dictionary_of(const char *words, ctrf_dictionary *dictionary) {
    for (; *words; words += strspn(words, " ")) {
        size_t length = strcspn(words, ": ");
        uint64_t count = words[length] == ':' ? strtoul(words + length + 1, NULL, 10) : 10;
        MUST(ctrf_dictionary_add(dictionary, words, length, count, NULL));
        words += strcspn(words, " ");
    }
    MUST(ctrf_dictionary_open(dictionary, NULL));
}

void random_text(ctrf_random *random, size_t pieces, ctrf_bytes *text) {
    static const char *const fragments[] = {" ",      " ",      " ",        " ",
                                            ". ",     ", ",     ".",        "!",
                                            "'",      "’",      "-",        "\"",
                                            "\n",     "\r\n",   "&",        ";",
                                            "#",      "<",      ">",        ":",
                                            ")",      "/",      "a",        "I",
                                            "n",      "t",      "s",        "l",
                                            "The ",   "room",   "not ",     "and ",
                                            "good ",  "Mr",     "etc",      "cannot",
                                            "www",    "com",    "http://",  "br",
                                            "amp;",   "&#39;",  "&eacute;", "4",
                                            "é",      "É",      "ß",        "\u0301",
                                            "\u0323", "\u00AD", "\u200D",   "\uFE0F",
                                            "привет", "Я",      "ς",        "好",
                                            "。",     "…",      "👍",        "🏽",
                                            "🇫",      "\u1100", "\u1161",   "incomprehensibilities",
                                            "很好",   "'s ",    "ai",       "'d",
                                            "Б",      "x-y",    "? ",       "! ",
                                            ": ",     ") ",     "क",        "\u093C",
                                            "\u094D", "\u093E", "가",       "コ",
                                            "ー",     "か",     "\u3099",   "เ",
                                            "ก",      "\u0E48", "\u0E38",   "า",
                                            "\u17D2", "İ",      "Ａ",       "！",
                                            "&nbsp",  "@",      "555",      "+",
                                            "("};
    text->size = 0;
    MUST(CTRF_RESERVE(*text, 1, NULL));
    for (size_t i = 0; i < pieces; i++) {
        const char *fragment = fragments[ctrf_random_below(random, CTRF_LENGTH(fragments))];
        if (ctrf_random_below(random, 12))
            MUST(CTRF_APPEND(*text, fragment, strlen(fragment), NULL));
        else
            MUST(CTRF_PUSH(*text, (char)ctrf_random_next(random), NULL));
    }
}

void repeat_text(const char *unit, size_t count, ctrf_bytes *text) {
    size_t length = strlen(unit);
    MUST(CTRF_RESIZE(*text, count * length, NULL));
    for (size_t i = 0; i < text->size; i++)
        text->at[i] = unit[i % length];
}

ctrf_english *english_with(const char *polarity) {
    size_t size;
    const void *tagger = ctrf_builtin_tagger(&size);
    ctrf_english *english;
    ctrf_languages languages;
    ctrf_builtin_languages(&languages);
    ctrf_table_text list = languages.at[CTRF_LANGUAGE_ENGLISH].lists[CTRF_LIST_DENYING];
    char denying[1024];
    (void)snprintf(denying, sizeof denying, "%.*s", (int)list.size, list.at);
    MUST(ctrf_english_create(tagger, size, polarity, denying, CTRF_LATEST_RULES, &english, NULL));
    return english;
}
