#include "model/word_signs.h"

#include "text/characters.h"

/* The built-in lexicon has 7% or more of the commonest words of English reviews, 3% of those of
 * newsgroups, and under 2% of those of French reviews. */
static const double LEAST_COVERAGE = 0.024;
enum { FEWEST_LISTED = 3, COMMONEST_WORDS = 2000, LONGEST_FOLDED = 32 };

bool ctrf_has_builtin_lexicon(const ctrf_model_t *model) {
    const char *given = ctrf_model_settings(model)->polarity_lexicon;
    return !strcmp(given, "builtin") || !strcmp(given, ctrf_builtin_polarity());
}

uint32_t ctrf_find_folded(const ctrf_strings *words, const char *word, size_t length) {
    char folded[LONGEST_FOLDED];
    if (length > sizeof folded)
        return ctrf_strings_find(words, word, length);
    for (size_t i = 0; i < length; i++)
        folded[i] = (char)ctrf_ascii_lower(word[i]);
    return ctrf_strings_find(words, folded, length);
}

float ctrf_lexicon_sign(const ctrf_lexicon *lexicon, const char *word, size_t length) {
    uint32_t number = ctrf_find_folded(&lexicon->words, word, length);
    uint8_t roles = number == CTRF_NONE ? 0 : lexicon->roles.at[number + 1];
    return (float)(!!(roles & CTRF_ROLE_POSITIVE) - !!(roles & CTRF_ROLE_NEGATIVE));
}

static bool covers(const ctrf_lexicon *lexicon, const ctrf_vocabulary *vocabulary) {
    size_t count = CTRF_MIN(vocabulary->topic_words, COMMONEST_WORDS), listed = 0;
    for (size_t word = 0; word < count; word++) {
        size_t length;
        const char *text = ctrf_strings_get(&vocabulary->words, word, &length);
        listed += ctrf_lexicon_sign(lexicon, text, length) != 0;
    }
    return listed >= FEWEST_LISTED && (double)listed > LEAST_COVERAGE * (double)count;
}

ctrf_status_t ctrf_model_lexicon(const ctrf_model_t *model, ctrf_lexicon *lexicon,
                                 ctrf_error_t *error) {
    bool builtin = ctrf_has_builtin_lexicon(model);
    const char *text =
        builtin ? ctrf_builtin_polarity() : ctrf_model_settings(model)->polarity_lexicon;
    CTRF_TRY(ctrf_lexicon_read(lexicon, text, "", model->pipeline.rules, error));
    if (builtin && !covers(lexicon, &model->vocabulary))
        ctrf_strings_clear(&lexicon->words);
    return CTRF_OK;
}
