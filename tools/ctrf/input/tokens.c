#include "input/tokens.h"

#include <float.h>
#include <math.h>

const char *const FEATURE_FIELDS[FEATURE_KINDS] = {
    [CTRF_FEATURE_TOKEN] = "features",
    [CTRF_FEATURE_LINK] = "links",
    [CTRF_FEATURE_DOCUMENT] = "document_features",
};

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
    LIST_PUSH(tokens->offsets, tokens->bytes.length);
    LIST_PUSH(tokens->sentence_starts, opens_sentence);
}

static size_t value_count(const tokens_t *tokens, int32_t kind) {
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
    size_t first = tokens->values.count, count = value_count(tokens, kind);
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

/* A list inside the list of words is a sentence. */
static int read_words(tokens_t *tokens, json_t *words, bool nested, ctrf_error_t *error) {
    for (size_t i = 0; i < json_array_size(words); i++) {
        json_t *word = json_array_get(words, i);
        if (json_is_string(word))
            tokens_add(tokens, (slice_t){json_string_value(word), json_string_length(word)}, !i);
        else if (nested || !json_is_array(word))
            return FAIL(error, "token %zu is not a string", tokens_count(tokens));
        else if (read_words(tokens, word, true, error))
            return -1;
    }
    return 0;
}

static int read_sentence_starts(tokens_t *tokens, json_t *starts, ctrf_error_t *error) {
    if (starts && !json_is_array(starts))
        return FAIL(error, "'sentence_starts' must be a list of token numbers");
    double previous = -1;
    for (size_t i = 0; i < json_array_size(starts); i++) {
        json_t *start = json_array_get(starts, i);
        double token = json_is_number(start) ? json_number_value(start) : -1;
        if (token <= previous || token >= (double)tokens_count(tokens) || token != floor(token))
            return FAIL(error, "'sentence_starts' must hold rising token numbers, from 0 to %zd",
                        (ssize_t)tokens_count(tokens) - 1);
        tokens->sentence_starts.items[(size_t)token] = 1;
        previous = token;
    }
    return 0;
}

static int read_feature(tokens_t *tokens, int32_t kind, const char *name, json_t *given,
                        ctrf_error_t *error) {
    size_t count = value_count(tokens, kind);
    bool listed = kind != CTRF_FEATURE_DOCUMENT;
    if (listed && (!json_is_array(given) || json_array_size(given) != count))
        return FAIL(error, "feature '%s' must be a list with one number for each of %zu token%s",
                    shown(name).text, count, plural(count));
    float *values = tokens_feature(tokens, kind, slice_of(name), error);
    for (size_t i = 0; values && i < count; i++) {
        json_t *value = listed ? json_array_get(given, i) : given;
        double number = json_is_true(value) ? 1 : json_number_value(value);
        if (!(json_is_number(value) || json_is_boolean(value)) || fabs(number) > FLT_MAX)
            return FAIL(error, "value %zu of feature '%s' is not a number within %.1e of 0", i,
                        shown(name).text, FLT_MAX);
        values[i] = (float)number;
    }
    return values ? 0 : -1;
}

int tokens_from_json(tokens_t *tokens, json_t *words, json_t *sentence_starts,
                     json_t *const features[FEATURE_KINDS], ctrf_error_t *error) {
    if (!json_is_array(words))
        return FAIL(error, "the tokens must be a list of strings");
    if (read_words(tokens, words, false, error) ||
        read_sentence_starts(tokens, sentence_starts, error))
        return -1;
    for (int32_t kind = 0; kind < FEATURE_KINDS; kind++) {
        if (features[kind] && !json_is_object(features[kind]))
            return FAIL(error, "'%s' must be an object with an entry for each feature",
                        FEATURE_FIELDS[kind]);
        const char *name;
        json_t *values;
        json_object_foreach(features[kind], name, values) {
            if (!json_is_null(values) && read_feature(tokens, kind, name, values, error))
                return -1;
        }
    }
    return 0;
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
                                         value_count(tokens, feature.kind), error);
    }
    return checked(status);
}
