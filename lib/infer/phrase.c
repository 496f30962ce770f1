#include "infer/phrase.h"

#include "base/random.h"
#include "text/sentences.h"

#include <math.h>

/* Passages of about this many tokens make the best examples. */
static const float EXAMPLE_TOKENS = 12;

/* A word with a fainter valence is an opinion only in its context, and makes no phrase unless
 * it is denied: "no showers". */
static const float LEAST_VALENCE = 2;
/* A quote's quality is multiplied by these for each end that is at a pause or a contrast, for each
 * that is inside a clause, and if another topic is mentioned in the same words. */
static const float AT_PAUSE = 0.8F, INSIDE_CLAUSE = 0.4F, SHARED = 0.6F;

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

static bool is_listed(const ctrf_phrase_source *source, const ctrf_strings *list, size_t token) {
    const ctrf_token *word = &source->tokens->list.at[token];
    return ctrf_strings_find_padded(list, source->tokens->words.at + word->word, word->length) !=
           CTRF_NONE;
}

static bool denies(const ctrf_phrase_source *source, size_t token) {
    return is_listed(source, &source->model->pipeline.denying_words, token);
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
            float score = topics->probabilities.at[word * topics->count + span.topic] /
                          (float)(distance * distance);
            best = score > most ? (uint32_t)i : best;
            most = CTRF_MAX(most, score);
        }
    }
    return best;
}

/* These widen a phrase to a denial that bears on it. */
static uint32_t take_denial_before(const ctrf_phrase_source *source, ctrf_span span,
                                   uint32_t first) {
    const ctrf_token *list = source->tokens->list.at;
    for (uint32_t i = first;
         i > span.first && i + DENIAL_REACH > first && is_word(source, i - 1);) {
        if (!denies(source, --i))
            continue;
        bool clitic = i > span.first && is_word(source, i - 1) &&
                      list[i - 1].end == list[i].start &&
                      !(source->tokens->words.at[list[i].word] & 0x80); /* "would" and "n't" */
        return i - clitic;
    }
    return first;
}

static uint32_t take_denial_after(const ctrf_phrase_source *source, ctrf_span span, uint32_t last) {
    const ctrf_strings *denials = &source->model->pipeline.denying_words_after;
    for (uint32_t i = last + 1; ctrf_strings_size(denials) && i < span.end &&
                                i <= last + DENIAL_REACH && is_word(source, i);
         i++)
        if (is_listed(source, denials, i))
            return i;
    return last;
}

/* The share of the span's valence that is on the side of `polarity`. */
static float one_sidedness(const ctrf_phrase_source *source, ctrf_span span, int32_t polarity) {
    float sum = 0, size = 0;
    for (uint32_t i = span.first; i < span.end; i++) {
        sum += source->reader->values.at[i];
        size += fabsf(source->reader->values.at[i]);
    }
    return polarity && size > 0 ? (1 + (float)polarity * sum / size) / 2 : 1;
}

static bool is_pause(const ctrf_phrase_source *source, size_t token) {
    const ctrf_token *mark = &source->tokens->list.at[token];
    return !is_word(source, token) &&
           ctrf_is_pause(source->tokens->words.at + mark->word, mark->length);
}

static bool is_contrast(const ctrf_phrase_source *source, size_t token) {
    return is_listed(source, &source->model->pipeline.contrast_words, token);
}

/* How well a quote can start or end just before this token. */
static float break_quality(const ctrf_phrase_source *source, size_t token) {
    if (token == source->record->count.tokens ||
        source->record->tokens[token] & CTRF_OPENS_SENTENCE)
        return 1;
    return is_pause(source, token - 1) || is_pause(source, token) || is_contrast(source, token)
               ? AT_PAUSE
               : INSIDE_CLAUSE;
}

/* Fills in what concerns the mention as a quote. */
static ctrf_phrase judge_quote(const ctrf_phrase_source *source, ctrf_span span, int32_t polarity) {
    float opening = break_quality(source, span.first),
          sided = one_sidedness(source, span, polarity);
    uint32_t first = span.first;
    if (opening == AT_PAUSE && first + 1 < span.end)
        first += is_contrast(source, first);
    return (ctrf_phrase){.quote_start = source->tokens->list.at[first].start,
                         .quality = ctrf_example_quality(span.confidence, span.end - first) *
                                    sided * sided * opening * break_quality(source, span.end)};
}

static ctrf_phrase find_phrase(const ctrf_phrase_source *source, ctrf_span span, int32_t polarity) {
    ctrf_phrase phrase = judge_quote(source, span, polarity);
    uint32_t opinion = polarity ? find_opinion(source, span, polarity) : CTRF_NONE;
    if (opinion == CTRF_NONE)
        return phrase;
    uint32_t target = find_target(source, span, opinion);
    uint32_t first = take_denial_before(source, span, CTRF_MIN(opinion, target));
    uint32_t last = take_denial_after(source, span, CTRF_MAX(opinion, target));
    uint64_t sum = 0;
    bool denied = last > CTRF_MAX(opinion, target);
    for (uint32_t i = first; i <= last; i++) {
        if (denies(source, i))
            denied = true;
        else if (is_site(source, i))
            sum += ctrf_mix(ctrf_word_of(source->record->tokens[i]) + 1);
    }
    if (first == last || (!denied && fabsf(source->reader->values.at[opinion]) < LEAST_VALENCE))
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
    const ctrf_span *spans = finder->spans.at;
    for (size_t i = 0, count = finder->spans.size; i < count; i++) {
        phrases->at[first + i] = find_phrase(source, spans[i], polarities[i]);
        if ((i > 0 && spans[i - 1].end > spans[i].first) ||
            (i + 1 < count && spans[i + 1].first < spans[i].end))
            phrases->at[first + i].quality *= SHARED;
    }
    return CTRF_OK;
}
