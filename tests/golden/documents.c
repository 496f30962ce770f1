#include "golden/documents.h"

enum { MOST_WORDS = 512, MOST_BYTES = 4096 };

typedef struct {
    size_t count, offsets[MOST_WORDS + 1];
    char bytes[MOST_BYTES];
    uint8_t sentence_starts[MOST_WORDS + 1];
} words;

golden_form golden_form_named(const char *name) {
    static const char *const NAMES[] = {"text", "features", "tokens", "counts"};
    size_t form = 0;
    while (form < COUNT_OF(NAMES) && strcmp(name, NAMES[form]) != 0)
        form++;
    REQUIRE(form < COUNT_OF(NAMES), "there is no form '%s'", name);
    return (golden_form)form;
}

/* A full stop at the end of a word is dropped, and ends the sentence. */
static void split(const char *text, words *found) {
    REQUIRE(strlen(text) < MOST_BYTES, "a text is too long");
    *found = (words){.sentence_starts = {1}};
    for (size_t span; (span = strcspn(text += strspn(text, " \n"), " \n")); text += span) {
        REQUIRE(found->count < MOST_WORDS, "a text has too many words");
        bool stops = span > 1 && text[span - 1] == '.';
        size_t start = found->offsets[found->count++];
        memcpy(found->bytes + start, text, span - stops);
        found->offsets[found->count] = start + span - stops;
        found->sentence_starts[found->count] = stops;
    }
}

static void add_words(ctrf_corpus_t *corpus, golden_form form, const char *text) {
    words found;
    split(text, &found);
    uint32_t occurrences[MOST_WORDS];
    float is_long[MOST_WORDS], is_short[MOST_WORDS];
    for (size_t i = 0; i < found.count; i++) {
        size_t length = found.offsets[i + 1] - found.offsets[i];
        occurrences[i] = 1 + length % 2;
        is_long[i] = length > 6 ? (float)length : 0;
        is_short[i] = length < 6 ? 1 : 0;
    }
    if (form == GOLDEN_COUNTS) {
        OK(ctrf_corpus_add_counts, corpus, found.bytes, found.offsets, occurrences, found.count);
        return;
    }
    OK(ctrf_corpus_add_tokens, corpus, found.bytes, found.offsets, found.sentence_starts,
       found.count);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_TOKEN, "long", is_long, found.count);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_LINK, "short", is_short, found.count);
}

/* Training saw only the first five prices and the first three cities. */
static void add_features(ctrf_corpus_t *corpus, size_t number) {
    static const float PRICES[] = {40, 60, 80, 100, 120, 5000, -3000, NAN}, ONE = 1;
    static const char *const CITIES[] = {"city=Leeds", "city=São Paulo", "city=7", "city=Oslo"};
    const float *price = &PRICES[number % COUNT_OF(PRICES)];
    if (!isnan(*price))
        OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT, "price", price, 1);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT,
       CITIES[number / COUNT_OF(PRICES) % COUNT_OF(CITIES)], &ONE, 1);
    OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_DOCUMENT,
       number % 3 ? "verified=True" : "verified=False", &ONE, 1);
}

void add_golden_document(ctrf_corpus_t *corpus, golden_form form, const char *text, size_t number) {
    if (form == GOLDEN_TOKENS || form == GOLDEN_COUNTS)
        add_words(corpus, form, text);
    else
        OK(ctrf_corpus_add_text, corpus, text, strlen(text));
    if (form == GOLDEN_FEATURES)
        add_features(corpus, number);
}

ctrf_corpus_t *golden_documents(const char *path, golden_form form) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file, "cannot read %s", path);
    ctrf_corpus_t *corpus = empty_corpus();
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        add_golden_document(corpus, form, line, ctrf_corpus_size(corpus));
    free(line);
    (void)fclose(file);
    return corpus;
}
