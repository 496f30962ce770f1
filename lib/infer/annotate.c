/* Writing out what the pipeline sees, as a corpus of tokens. */
#include "base/pool.h"
#include "corpus/word_breaks.h"
#include "model/model.h"

typedef struct {
    const ctrf_pipeline *pipeline;
    ctrf_pipeline *own; /* the same, if there is no model */
    ctrf_word_breaker breaker;
    ctrf_tally proposals;
    const ctrf_corpus_t *corpus;
    ctrf_corpus_t *annotated;
    ctrf_annotation annotation;
    ctrf_ids kept; /* the tokens that stay */
    ctrf_bytes words;
    CTRF_VECTOR(size_t) offsets;
    ctrf_flags starts;
    ctrf_floats values;
} writer;

static ctrf_status_t write_tokens(writer *w, bool raw, ctrf_error_t *error) {
    const ctrf_settings *settings = &w->pipeline->options->settings;
    const ctrf_tokens *tokens = &w->annotation.tokens;
    bool keep_all = settings->word_weights || settings->learned_polarity, opens = true;
    w->kept.size = w->words.size = w->offsets.size = w->starts.size = 0;
    CTRF_TRY(CTRF_PUSH(w->offsets, 0, error));
    for (uint32_t i = 0; i < tokens->list.size; i++) {
        const ctrf_token *token = &tokens->list.at[i];
        const char *word = tokens->words.at + token->word;
        opens |= (token->flags & CTRF_TOKEN_SENTENCE) != 0;
        if (!keep_all && ((raw && !(token->flags & CTRF_TOKEN_WORD)) ||
                          (ctrf_strings_find_padded(&w->pipeline->stop_words, word,
                                                    token->length) != CTRF_NONE)))
            continue;
        CTRF_TRY(CTRF_PUSH(w->kept, i, error));
        CTRF_TRY(CTRF_APPEND(w->words, word, token->length, error));
        CTRF_TRY(CTRF_PUSH(w->offsets, w->words.size, error));
        CTRF_TRY(CTRF_PUSH(w->starts, opens, error));
        opens = false;
    }
    return ctrf_corpus_add_tokens(w->annotated, w->words.at, w->offsets.at, w->starts.at,
                                  w->kept.size, error);
}

static ctrf_status_t write_feature(writer *w, const ctrf_feature_values *feature,
                                   ctrf_error_t *error) {
    if (feature->kind == CTRF_FEATURE_DOCUMENT)
        return ctrf_corpus_add_feature(w->annotated, feature->kind, feature->name, feature->values,
                                       1, error);
    size_t count = w->kept.size;
    const uint32_t *kept = w->kept.at;
    CTRF_TRY(CTRF_ZEROED(w->values, count, error));
    bool present = false;
    for (size_t i = 0; i < count; i++) {
        if (feature->kind == CTRF_FEATURE_TOKEN)
            w->values.at[i] = feature->values[kept[i]];
        else if (i + 1 < count && !w->starts.at[i + 1])
            w->values.at[i] = ctrf_joined_link(feature->values, kept[i], kept[i + 1]);
        present |= w->values.at[i] != 0;
    }
    return present ? ctrf_corpus_add_feature(w->annotated, feature->kind, feature->name,
                                             w->values.at, count, error)
                   : CTRF_OK;
}

/* Without a model, ICU's words for one document are the dictionary for that document. */
static ctrf_status_t annotate(writer *w, size_t document, ctrf_error_t *error) {
    CTRF_TRY(ctrf_annotate(w->pipeline, w->corpus, document, &w->annotation, error));
    if (!w->own || !ctrf_rules_2(w->own->rules) || !w->corpus->documents.at[document].raw)
        return CTRF_OK;
    CTRF_TRY(ctrf_propose_words(&w->breaker, &w->annotation.tokens, true, &w->proposals, error));
    if (!w->proposals.counters.size)
        return CTRF_OK;
    ctrf_dictionary *dictionary = &w->own->dictionary;
    for (size_t id = 0; id < w->proposals.counters.size; id++) {
        size_t length;
        const char *word = ctrf_strings_get(&w->proposals.keys, id, &length);
        if (!memchr(word, CTRF_BETWEEN_PARTS, length))
            CTRF_TRY(ctrf_dictionary_add(dictionary, word, length, 1, error));
    }
    CTRF_TRY(ctrf_dictionary_open(dictionary, error));
    CTRF_TRY(ctrf_annotate(w->pipeline, w->corpus, document, &w->annotation, error));
    ctrf_dictionary_free(dictionary);
    ctrf_tally_free(&w->proposals);
    return CTRF_OK;
}

static ctrf_status_t write_document(void *context, size_t document, size_t worker,
                                    ctrf_error_t *error) {
    (void)worker;
    writer *w = context;
    CTRF_TRY(ctrf_in_document(annotate(w, document, error), document, error));
    CTRF_TRY(write_tokens(w, w->corpus->documents.at[document].raw, error));
    for (size_t i = 0; i < w->annotation.features.size; i++)
        CTRF_TRY(write_feature(w, &w->annotation.features.at[i], error));
    return CTRF_OK;
}

/* A pool of one takes the documents in order. */
static ctrf_status_t write_all(writer *w, const ctrf_options_t *options, const fenv_t *host,
                               ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_create(&w->annotated, error));
    ctrf_pool pool;
    ctrf_status_t status = ctrf_pool_start(&pool, options, 1, host, error);
    ctrf_pool_stage(&pool, "annotating", 0, 1);
    if (status == CTRF_OK)
        status = ctrf_pool_run(&pool, w->corpus->documents.size, write_document, w, error);
    ctrf_pool_stop(&pool);
    return status;
}

ctrf_status_t ctrf_corpus_annotate(const ctrf_corpus_t *corpus, const ctrf_model_t *model,
                                   const ctrf_options_t *options, ctrf_corpus_t **annotated,
                                   ctrf_error_t *error) {
    CTRF_REQUIRE(annotated, error);
    *annotated = NULL;
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_pipeline own = {0};
    writer w = {.pipeline = model ? &model->pipeline : &own,
                .own = model ? NULL : &own,
                .proposals.width = 1,
                .corpus = corpus};
    options = ctrf_options_or_default(options);
    ctrf_status_t status = model ? CTRF_OK : ctrf_pipeline_create(&own, options, NULL, error);
    if (status == CTRF_OK)
        status = write_all(&w, options, &host, error);
    if (status == CTRF_OK)
        *annotated = w.annotated;
    else
        ctrf_corpus_free(w.annotated);
    ctrf_pipeline_free(&own);
    ctrf_word_breaker_free(&w.breaker);
    ctrf_tally_free(&w.proposals);
    ctrf_annotation_free(&w.annotation);
    CTRF_FREE_ALL(w.kept.at, w.words.at, w.offsets.at, w.starts.at, w.values.at);
    return status;
}
