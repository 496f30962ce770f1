/* A clause is about the topic that the chain's posterior gives most of its words. */
#include "infer/spans.h"

#include "text/sentences.h"

/* A clause counts as if it had this many more words on no topic, so a short one is less sure. */
static const float UNSURE_WORDS = 0.5F;
/* Below this, a clause's words are spread over several topics and mention none. */
static const float LEAST_CONFIDENCE = 0.4F;

void ctrf_span_finder_free(ctrf_span_finder *finder) {
    CTRF_FREE_ALL(finder->spans.at, finder->sums.at);
}

static bool is_contrast(const ctrf_model_t *model, const ctrf_tokens *tokens, size_t i) {
    const ctrf_token *token = &tokens->list.at[i];
    return ctrf_strings_find_padded(&model->pipeline.contrast_words, tokens->words.at + token->word,
                                    token->length) != CTRF_NONE;
}

static bool is_pause(const ctrf_tokens *tokens, size_t i) {
    return ctrf_is_pause(tokens->words.at + tokens->list.at[i].word, tokens->list.at[i].length);
}

/* `joins` says that only a pause parts the clause from the last span. */
static ctrf_status_t add_clause(ctrf_span_finder *finder, ctrf_span clause, bool joins,
                                ctrf_error_t *error) {
    ctrf_span *last = joins ? &finder->spans.at[finder->spans.size - 1] : NULL;
    if (!last || last->topic != clause.topic)
        return CTRF_PUSH(finder->spans, clause, error);
    last->end = clause.end;
    last->confidence = CTRF_MAX(last->confidence, clause.confidence);
    return CTRF_OK;
}

ctrf_status_t ctrf_find_spans(ctrf_span_finder *finder, const ctrf_model_t *model,
                              const ctrf_tokens *tokens, const ctrf_record *record,
                              const ctrf_posterior *posterior, ctrf_error_t *error) {
    const ctrf_topics *topics = &model->topics;
    uint32_t count = record->count.tokens, site = 0;
    bool joins = false;
    finder->spans.size = 0;
    for (uint32_t i = 0; i < count;) {
        CTRF_TRY(CTRF_ZEROED(finder->sums, topics->stride, error));
        float *sums = finder->sums.at;
        ctrf_span clause = {.first = i};
        uint32_t first_site = site;
        joins &= !(record->tokens[i] & CTRF_OPENS_SENTENCE) && !is_contrast(model, tokens, i);
        do {
            if (ctrf_is_site(record->tokens[i], topics->words))
                topics->kernel->add_scaled(sums, 1, ctrf_posterior_of(posterior, site++),
                                           topics->stride);
        } while (++i < count && !(record->tokens[i] & CTRF_OPENS_SENTENCE) &&
                 !is_pause(tokens, i - 1) && !is_contrast(model, tokens, i));
        clause.end = i - (i - 1 > clause.first && is_pause(tokens, i - 1));
        for (uint32_t k = 1; k < topics->count; k++)
            clause.topic = sums[k] > sums[clause.topic] ? k : clause.topic;
        clause.confidence = sums[clause.topic] / ((float)(site - first_site) + UNSURE_WORDS);
        if (clause.confidence >= LEAST_CONFIDENCE)
            CTRF_TRY(add_clause(finder, clause, joins, error));
        joins = clause.confidence >= LEAST_CONFIDENCE;
    }
    return CTRF_OK;
}
