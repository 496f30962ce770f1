#include "text_support.h"

ctrf_status_t tokenize_copy(const char *text, size_t length, bool fold_case, ctrf_tokens *tokens) {
    char *copy;
    MUST(CTRF_NEW(copy, length, NULL));
    ctrf_copy(copy, text, length);
    memset(copy + length, 's', CTRF_SLACK);
    ctrf_status_t status = ctrf_tokenize(copy, length, fold_case, tokens, NULL);
    free(copy);
    return status;
}

void random_text(ctrf_random *random, size_t pieces, ctrf_bytes *text) {
    static const char *const fragments[] = {
        " ",      " ",      " ",        " ",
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
        "🇫",      "\u1100", "\u1161",   "incomprehensibilities"};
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
    MUST(ctrf_english_create(tagger, size, polarity, ctrf_builtin_denying_words, &english, NULL));
    return english;
}
