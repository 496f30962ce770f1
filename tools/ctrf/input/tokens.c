#include "input/tokens.h"

void tokens_clear(tokens_t *tokens) {
    buffer_clear(&tokens->bytes);
    buffer_clear(&tokens->names);
    tokens->offsets.count = tokens->sentence_starts.count = tokens->occurrences.count = 0;
    tokens->features.count = tokens->values.count = 0;
    LIST_PUSH(tokens->offsets, 0);
}

void tokens_free(tokens_t *tokens) {
    free(tokens->bytes.bytes);
    free(tokens->names.bytes);
    free(tokens->offsets.items);
    free(tokens->sentence_starts.items);
    free(tokens->occurrences.items);
    free(tokens->features.items);
    free(tokens->values.items);
}

void tokens_add(tokens_t *tokens, slice_t word, bool opens_sentence) {
    buffer_add(&tokens->bytes, word.bytes, word.length);
    tokens_end_word(tokens, opens_sentence);
}

void tokens_end_word(tokens_t *tokens, bool opens_sentence) {
    LIST_PUSH(tokens->offsets, tokens->bytes.length);
    LIST_PUSH(tokens->sentence_starts, opens_sentence);
}

size_t tokens_value_count(const tokens_t *tokens, int32_t kind) {
    return kind == CTRF_FEATURE_DOCUMENT ? 1 : tokens_count(tokens);
}

float *tokens_feature(tokens_t *tokens, int32_t kind, slice_t name, ctrf_error_t *error) {
    for (size_t i = 0; i < tokens->features.count; i++) {
        token_feature_t known = tokens->features.items[i];
        const char *known_name = tokens->names.bytes + known.name;
        if (known.kind == kind && strlen(known_name) == name.length &&
            memcmp(known_name, name.bytes, name.length) == 0)
            return tokens->values.items + known.first;
    }
    size_t first = tokens->values.count, count = tokens_value_count(tokens, kind);
    if (tokens->features.count >= CTRF_MAX_FEATURES || first + count > CTRF_MAX_DOCUMENT_CELLS) {
        describe(error, "a document may have %d features, and %d values in all", CTRF_MAX_FEATURES,
                 CTRF_MAX_DOCUMENT_CELLS);
        return NULL;
    }
    size_t stored = buffer_store(&tokens->names, name.bytes, name.length);
    LIST_PUSH(tokens->features, (token_feature_t){kind, stored, first});
    tokens->values.count += count;
    tokens->values.items =
        grow(tokens->values.items, &tokens->values.capacity, tokens->values.count, sizeof(float));
    return memset(tokens->values.items + first, 0, count * sizeof(float));
}

int tokens_to_corpus(const tokens_t *tokens, ctrf_corpus_t *corpus, ctrf_error_t *error) {
    const char *bytes = tokens->bytes.bytes;
    size_t count = tokens_count(tokens);
    if (tokens->occurrences.count > 0)
        return checked(ctrf_corpus_add_counts(corpus, bytes, tokens->offsets.items,
                                              tokens->occurrences.items, count, error));
    ctrf_status_t status = ctrf_corpus_add_tokens(corpus, bytes, tokens->offsets.items,
                                                  tokens->sentence_starts.items, count, error);
    for (size_t i = 0; !status && i < tokens->features.count; i++) {
        token_feature_t feature = tokens->features.items[i];
        status = ctrf_corpus_add_feature(corpus, feature.kind, tokens->names.bytes + feature.name,
                                         tokens->values.items + feature.first,
                                         tokens_value_count(tokens, feature.kind), error);
    }
    return checked(status);
}
