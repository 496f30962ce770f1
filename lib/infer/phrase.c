#include "infer/phrase.h"

#include "base/random.h"

#include <math.h>

/* Passages of about this many tokens make the best examples. */
static const float EXAMPLE_TOKENS = 12;

enum {
    TARGET_REACH = 4, /* tokens from an opinion to what it is about: "food was not very good" */
    DENIAL_REACH = 3  /* tokens from a denial to its word: "not a very good" */
};

float ctrf_example_quality(float confidence, size_t tokens) {
    float length = (float)tokens / EXAMPLE_TOKENS;
    return confidence * confidence * 2 * length / (1 + length * length);
}

/* A token's share of a score falls with the square root of its document's length. */
float ctrf_example_weight(float contribution, size_t document_length) {
    return contribution * sqrtf((float)document_length);
}

static bool is_word(const ctrf_phrase_source *source, size_t token) {
    return source->record->tokens[token] & CTRF_IS_WORD;
}

static bool is_site(const ctrf_phrase_source *source, size_t token) {
    return ctrf_is_site(source->record->tokens[token], source->model->topics.words);
}

static bool denies(const ctrf_phrase_source *source, size_t token) {
    const ctrf_token *word = &source->tokens->list.at[token];
    return ctrf_strings_find_padded(&source->model->pipeline.denying_words,
                                    source->tokens->words.at + word->word,
                                    word->length) != CTRF_NONE;
}

/* The topic word that leans most to the side of `polarity`, or CTRF_NONE. */
static uint32_t find_opinion(const ctrf_phrase_source *source, ctrf_span span, int32_t polarity) {
    uint32_t best = CTRF_NONE;
    float most = 0;
    for (uint32_t i = span.first; i < span.end; i++) {
        float value = (float)polarity * source->reader->values.at[i];
        if (value > most && is_site(source, i)) {
            most = value;
            best = i;
        }
    }
    return best;
}

/* The word near an opinion that is most probable in the topic, or else the opinion itself. */
static uint32_t find_target(const ctrf_phrase_source *source, ctrf_span span, uint32_t opinion) {
    const ctrf_topics *topics = &source->model->topics;
    uint32_t best = opinion;
    float most = 0;
    for (int64_t step = -1; step <= 1; step += 2) {
        for (int64_t distance = 1, i = opinion + step;
             distance <= TARGET_REACH && i >= span.first && i < span.end && is_word(source, i);
             distance++, i += step) {
            if (!is_site(source, i))
                continue;
            size_t word = ctrf_word_of(source->record->tokens[i]);
            float score =
                topics->probabilities.at[word * topics->count + span.topic] / (float)(distance + 1);
            best = score > most ? (uint32_t)i : best;
            most = CTRF_MAX(most, score);
        }
    }
    return best;
}

static ctrf_phrase find_phrase(const ctrf_phrase_source *source, ctrf_span span, int32_t polarity) {
    ctrf_phrase phrase = {.quality = ctrf_example_quality(span.confidence, span.end - span.first)};
    uint32_t opinion = polarity ? find_opinion(source, span, polarity) : CTRF_NONE;
    if (opinion == CTRF_NONE)
        return phrase;
    uint32_t target = find_target(source, span, opinion);
    uint32_t first = CTRF_MIN(opinion, target), last = CTRF_MAX(opinion, target);
    for (uint32_t i = first;
         i > span.first && i + DENIAL_REACH > first && is_word(source, i - 1);) {
        if (denies(source, --i)) {
            first = i;
            break;
        }
    }
    uint64_t sum = 0;
    bool denied = false;
    for (uint32_t i = first; i <= last; i++) {
        if (denies(source, i))
            denied = true;
        else if (is_site(source, i))
            sum += ctrf_mix(ctrf_word_of(source->record->tokens[i]) + 1);
    }
    if (first == last)
        return phrase;
    phrase.start = source->tokens->list.at[first].start;
    phrase.end = source->tokens->list.at[last].end;
    phrase.key = (uint32_t)(ctrf_mix(sum + denied) >> 32) | 1U << 31;
    return phrase;
}

ctrf_status_t ctrf_find_phrases(ctrf_phrase_list *phrases, size_t first,
                                const ctrf_phrase_source *source, const ctrf_span_finder *finder,
                                const int32_t *polarities, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(*phrases, first + finder->spans.size, error));
    for (size_t i = 0; i < finder->spans.size; i++)
        phrases->at[first + i] = find_phrase(source, finder->spans.at[i], polarities[i]);
    return CTRF_OK;
}
