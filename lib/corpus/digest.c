/* Models keep the sum of their documents' digests, so this hash is a part of the file format. */
#include "corpus/corpus.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t of_name(const ctrf_strings *names, size_t id) {
    size_t length;
    const char *name = ctrf_strings_get(names, id, &length);
    return XXH3_64bits(name, length);
}

/* Readers of one file differ in whether they keep the white space around a text. */
static uint64_t of_text(const char *text, size_t length) {
    while (length && (unsigned char)text[length - 1] <= ' ')
        length--;
    for (; length && (unsigned char)*text <= ' '; length--)
        text++;
    return XXH3_64bits(text, length);
}

/* Named parts are summed, since their order means nothing. */
uint64_t ctrf_corpus_digest(const ctrf_corpus_t *corpus, size_t number) {
    const ctrf_document *document = &corpus->documents.at[number];
    uint64_t sum = document->label == CTRF_NONE ? 0 : of_name(&corpus->labels, document->label);
    for (size_t i = 0; i < ctrf_strings_size(&corpus->response_names); i++) {
        double value = ctrf_corpus_response(corpus, i, number);
        if (!isnan(value))
            sum += XXH3_64bits_withSeed(&value, sizeof value, of_name(&corpus->response_names, i));
    }
    for (size_t i = 0; i < document->columns; i++) {
        const ctrf_column *column = &corpus->columns.at[document->column + i];
        bool single = corpus->feature_kinds.at[column->feature] == CTRF_FEATURE_DOCUMENT;
        sum += XXH3_64bits_withSeed(corpus->values.at + column->value,
                                    (single ? 1 : document->tokens) * sizeof(float),
                                    of_name(&corpus->feature_names, column->feature));
    }
    if (document->tokens) {
        sum += XXH3_64bits(corpus->token_ends.at + document->token,
                           document->tokens * sizeof(uint32_t));
        sum += XXH3_64bits(corpus->sentence_starts.at + document->token, document->tokens);
    }
    uint64_t parts[2] = {sum, 0};
    if (document->bytes)
        parts[1] = of_text(corpus->bytes.at + document->byte, document->bytes);
    return XXH3_64bits(parts, sizeof parts);
}
