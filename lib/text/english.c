#include "text/english.h"

#include "text/characters.h"
#include "text/lexicon.h"
#include "text/tagger.h"

enum { DENIAL_REACH = 4, WORD_OR_NUMBER = CTRF_TOKEN_WORD | CTRF_TOKEN_NUMBER };

const char *const ctrf_english_feature_names[CTRF_ENGLISH_FEATURES] = {"adjective",
                                                                       "noun",
                                                                       "adverb",
                                                                       "verb",
                                                                       "positive",
                                                                       "negative",
                                                                       "denied_positive",
                                                                       "denied_negative",
                                                                       "positive_adjective",
                                                                       "negative_adjective",
                                                                       "denied_positive_adjective",
                                                                       "denied_negative_adjective",
                                                                       "phrase",
                                                                       "conjunction"};

struct ctrf_english {
    const ctrf_tagger *tagger;
    ctrf_lexicon lexicon;
};

ctrf_status_t ctrf_english_create(const void *tagger, size_t tagger_size, const char *polarity,
                                  const char *denying, ctrf_text_rules rules,
                                  ctrf_english **english, ctrf_error_t *error) {
    if (tagger_size != sizeof(ctrf_tagger) ||
        memcmp(tagger, CTRF_TAGGER_FORMAT, strlen(CTRF_TAGGER_FORMAT)) != 0)
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT,
                         "the tagger's table is damaged: its size (%zu bytes) or header is wrong",
                         tagger_size);
    ctrf_english *made;
    CTRF_TRY(CTRF_NEW(made, 1, error));
    made->tagger = tagger;
    ctrf_status_t status = ctrf_lexicon_read(&made->lexicon, polarity, denying, rules, error);
    if (status == CTRF_OK)
        *english = made;
    else
        ctrf_english_free(made);
    return status;
}

void ctrf_english_free(ctrf_english *english) {
    if (english)
        ctrf_lexicon_free(&english->lexicon);
    free(english);
}

static void mark_words(const ctrf_lexicon *lexicon, const char *words, const ctrf_token *tokens,
                       const ctrf_tagged *tagged, size_t count, uint32_t *marks) {
    int denied_for = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t roles = ctrf_lexicon_roles(lexicon, words + tokens[i].word, tokens[i].length);
        int first = tagged[i].tag == CTRF_TAG_ADJECTIVE ? CTRF_ENGLISH_POSITIVE_ADJECTIVE
                                                        : CTRF_ENGLISH_POSITIVE;
        first += denied_for > 0 ? CTRF_ENGLISH_DENIED_POSITIVE - CTRF_ENGLISH_POSITIVE : 0;
        marks[i] = ctrf_mark_of_tag[tagged[i].tag] | tagged[i].linked << CTRF_ENGLISH_PHRASE |
                   (roles & (CTRF_ROLE_POSITIVE | CTRF_ROLE_NEGATIVE)) << first;
        denied_for -= (tokens[i].flags & WORD_OR_NUMBER) != 0;
        denied_for = roles & CTRF_ROLE_DENYING ? DENIAL_REACH : denied_for;
    }
}

/* Whether a word only leads up to the next, as in "and the bed" or "and very clean". */
static bool leads_in(const ctrf_tagged *t) {
    return t->tag == CTRF_TAG_DETERMINER
               ? t->linked
               : t->tag == CTRF_TAG_ADVERB && t[1].tag == CTRF_TAG_ADJECTIVE;
}

/* The links run from the word before the conjunction to the word after it, over punctuation and
 * words that lead in, so that they survive when those are dropped as stop words. */
static void mark_conjunctions(const char *words, const ctrf_token *tokens,
                              const ctrf_tagged *tagged, size_t count, uint32_t *marks) {
    static const ctrf_short conjunctions[] = {{"and"}, {"or"}, {"&"}};
    for (size_t i = 1; i < count; i++) {
        if (tagged[i].tag != CTRF_TAG_CONJUNCTION ||
            !CTRF_LISTED(ctrf_short_word(words + tokens[i].word, tokens[i].length), conjunctions))
            continue;
        size_t before = i - 1, after = i + 1;
        while (before && !(tokens[before].flags & WORD_OR_NUMBER))
            before--;
        while (after < count &&
               (!(tokens[after].flags & WORD_OR_NUMBER) || leads_in(&tagged[after])))
            after++;
        if (after < count && tokens[before].flags & WORD_OR_NUMBER)
            for (; before < after; before++)
                marks[before] |= 1U << CTRF_ENGLISH_CONJUNCTION;
        i = after - 1;
    }
}

ctrf_status_t ctrf_english_annotate(const ctrf_english *english, const ctrf_tokens *tokens,
                                    ctrf_ids *marks, ctrf_error_t *error) {
    const size_t total = tokens->list.size, stride = sizeof(ctrf_tagged) / sizeof *marks->at;
    CTRF_TRY(CTRF_RESIZE(*marks, total, error));
    for (size_t start = 0, count; start < total; start += count) {
        const ctrf_token *sentence = tokens->list.at + start;
        for (count = 1; start + count < total && !(sentence[count].flags & CTRF_TOKEN_SENTENCE);)
            count++;
        CTRF_TRY(CTRF_RESERVE(*marks, total + (count + 2 * (size_t)CTRF_MARGIN) * stride, error));
        ctrf_tagged *tagged = (ctrf_tagged *)(marks->at + total) + CTRF_MARGIN;
        ctrf_tagger_describe(english->tagger, tokens->words.at, sentence, count, tagged);
        ctrf_tagger_run(english->tagger, tagged, count);
        mark_words(&english->lexicon, tokens->words.at, sentence, tagged, count, marks->at + start);
        mark_conjunctions(tokens->words.at, sentence, tagged, count, marks->at + start);
    }
    return CTRF_OK;
}
