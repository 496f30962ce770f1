/* What a saved model's bytes give away. */
#include "support/shortcuts.h"

enum { DOCUMENTS = 60, MOST_TOKENS = 16 };
typedef enum { RAW_TEXT, OWN_TOKENS, WORD_COUNTS } input_form;

static const char *const secrets[] = {"quokka.wombat@numbat.example",
                                      "https://dunnart.example/bilby", "555-010-4477",
                                      "4111 2468 1357 9753"};
/* A stem is five letters, and each group of a card could be a word. */
static const char *const traces[] = {"quokk", "wombat",   "numbat", "dunna", "bilby",
                                     "555-0", "010-4477", "2468",   "9753"};

static void add_words(ctrf_corpus_t *corpus, const char *const *words, size_t count,
                      input_form form) {
    char bytes[256];
    size_t offsets[MOST_TOKENS + 1] = {0};
    uint32_t occurrences[MOST_TOKENS];
    for (size_t i = 0; i < count; i++) {
        int size = snprintf(bytes + offsets[i], sizeof bytes - offsets[i], "%s%s", words[i],
                            form == RAW_TEXT ? " " : "");
        offsets[i + 1] = offsets[i] + (size_t)size;
        occurrences[i] = 2;
    }
    if (form == RAW_TEXT)
        OK(ctrf_corpus_add_text, corpus, bytes, offsets[count]);
    else if (form == OWN_TOKENS)
        OK(ctrf_corpus_add_tokens, corpus, bytes, offsets, NULL, count);
    else
        OK(ctrf_corpus_add_counts, corpus, bytes, offsets, occurrences, count);
}

static ctrf_model_t *fit_on_secrets(input_form form, const char *settings) {
    ctrf_corpus_t *corpus = empty_corpus();
    double ratings[DOCUMENTS];
    for (size_t d = 0; d < DOCUMENTS; d++) {
        const char *words[] = {d % 2 ? "lovely" : "dirty", d % 3 ? "room" : "pool", "contact",
                               secrets[d % COUNT_OF(secrets)], "today"};
        add_words(corpus, words, COUNT_OF(words), form);
        ratings[d] = (double)(d % 2);
    }
    OK(ctrf_corpus_set_responses, corpus, "rating", 0, ratings, DOCUMENTS);
    ctrf_model_t *model = fit_with(corpus, settings);
    ctrf_corpus_free(corpus);
    return model;
}

static bool holds(const ctrf_model_t *model, const char *text) {
    char *bytes = saved_bytes(model);
    size_t size = ctrf_model_saved_size(model), length = strlen(text);
    bool found = false;
    for (size_t i = 0; i + length <= size; i++)
        found |= !memcmp(bytes + i, text, length);
    free(bytes);
    return found;
}

static void no_form_of_input_stores_them(void **state) {
    (void)state;
    const char *const masks[] = {"<email>", "<url>", "<phone>", "<card>"};
    for (input_form form = RAW_TEXT; form <= WORD_COUNTS; form++) {
        ctrf_model_t *model = fit_on_secrets(form, "topics=2 max_rounds=2");
        for (size_t i = 0; i < COUNT_OF(traces); i++)
            REQUIRE(!holds(model, traces[i]), "form %d stores '%s'", (int)form, traces[i]);
        for (size_t i = 0; i < COUNT_OF(masks); i++)
            assert_true(holds(model, masks[i]) && find_word(model, masks[i]) < 0);
        ctrf_model_free(model);
    }
}

static void the_option_keeps_them(void **state) {
    (void)state;
    for (input_form form = RAW_TEXT; form <= WORD_COUNTS; form++) {
        ctrf_model_t *model = fit_on_secrets(form, "topics=2 max_rounds=2 mask_private=false");
        for (size_t i = 0; i < COUNT_OF(traces); i++)
            REQUIRE(holds(model, traces[i]), "form %d lacks '%s'", (int)form, traces[i]);
        ctrf_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_form_of_input_stores_them),
                                       cmocka_unit_test(the_option_keeps_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
