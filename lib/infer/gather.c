/* A result's arrays of varying length, for all its documents at once. */
#include "corpus/corpus.h"
#include "infer/result.h"

/* Every such array holds uint32_t, int32_t or float. */
enum { VALUE_BYTES = 4 };

typedef enum { COUNTS, SINGLE, SPANS, BY_OUTPUT } layout;

typedef struct {
    const char *name;
    size_t (*count)(const ctrf_result_t *, size_t);
    layout layout;
    /* One of these is set, unless the layout is COUNTS. */
    const uint32_t *(*numbers)(const ctrf_result_t *, size_t);
    const int32_t *(*signs)(const ctrf_result_t *, size_t);
    const float *(*reals)(const ctrf_result_t *, size_t);
} array_kind;

#define ARRAY(unit, field, how, getter)                                                            \
    { #unit "_" #field, ctrf_result_##unit##_count, how, .getter = ctrf_result_##unit##_##field }
#define UNIT(unit)                                                                                 \
    {#unit "_count", ctrf_result_##unit##_count, .layout = COUNTS},                                \
        ARRAY(unit, spans, SPANS, numbers), ARRAY(unit, topics, SINGLE, numbers),                  \
        ARRAY(unit, contributions, BY_OUTPUT, reals)

static const array_kind ARRAYS[] = {
    UNIT(token),
    UNIT(sentence),
    ARRAY(sentence, sentiments, SINGLE, reals),
    ARRAY(sentence, polarities, SINGLE, signs),
    UNIT(mention),
    ARRAY(mention, sentiments, SINGLE, reals),
    ARRAY(mention, polarities, SINGLE, signs),
    ARRAY(mention, confidences, SINGLE, reals),
};

static const array_kind *find_array(const char *name) {
    for (size_t i = 0; i < sizeof ARRAYS / sizeof *ARRAYS; i++)
        if (!strcmp(ARRAYS[i].name, name))
            return &ARRAYS[i];
    return NULL;
}

static size_t value_count(const ctrf_result_t *result, const array_kind *kind, size_t document) {
    if (kind->layout == COUNTS)
        return 1;
    size_t width = kind->layout == BY_OUTPUT ? result->outputs : kind->layout == SPANS ? 2 : 1;
    return width * kind->count(result, document);
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* The first byte from `at` on that continues a character, or `length`. */
static size_t next_continuation(const char *text, size_t at, size_t length) {
    for (uint64_t word; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    while (at < length && !continues_character(text[at]))
        at++;
    return at;
}

/* Offsets mostly rise, so one walk through the text serves them all. */
static void count_in_characters(const char *text, size_t length, uint32_t *offsets, size_t count) {
    size_t next = next_continuation(text, 0, length);
    if (next == length)
        return;
    uint32_t reached = 0, skipped = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = (uint32_t)CTRF_MIN(offsets[i], length);
        if (offset > next || offset < reached) {
            for (size_t at = next; at < offset; at++)
                skipped += continues_character(text[at]);
            for (size_t at = offset; at < reached; at++)
                skipped -= continues_character(text[at]);
            next = next_continuation(text, offset, length);
        }
        reached = offset;
        offsets[i] = offset - skipped;
    }
}

static void copy_document(const ctrf_result_t *result, const array_kind *kind,
                          const ctrf_corpus_t *corpus, size_t document, uint32_t *values,
                          size_t count) {
    if (kind->layout == COUNTS)
        *values = (uint32_t)kind->count(result, document);
    else if (kind->reals)
        memcpy(values, kind->reals(result, document), count * VALUE_BYTES);
    else if (kind->signs)
        memcpy(values, kind->signs(result, document), count * VALUE_BYTES);
    else
        memcpy(values, kind->numbers(result, document), count * VALUE_BYTES);
    if (kind->layout == SPANS && corpus) {
        const ctrf_document *source = &corpus->documents.at[document];
        count_in_characters(corpus->bytes.at + source->byte, source->bytes, values, count);
    }
}

ctrf_status_t ctrf_result_gather(const ctrf_result_t *result, const char *array,
                                 const ctrf_corpus_t *corpus, void *values, size_t capacity,
                                 ctrf_error_t *error) {
    CTRF_REQUIRE(result, error);
    CTRF_REQUIRE(array, error);
    CTRF_REQUIRE(values, error);
    const array_kind *kind = find_array(array);
    if (!kind)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "a result has no array '%.100s'", array);
    if (corpus && ctrf_corpus_size(corpus) != result->size)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "the corpus has %zu documents, and the result %zu",
                         ctrf_corpus_size(corpus), result->size);
    size_t total = 0;
    for (size_t document = 0; document < result->size; document++)
        total += value_count(result, kind, document);
    if (total > capacity)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "'%s' has %zu values, and 'capacity' is %zu",
                         array, total, capacity);
    uint32_t *next = values;
    for (size_t document = 0; document < result->size; document++) {
        size_t count = value_count(result, kind, document);
        if (count)
            copy_document(result, kind, corpus, document, next, count);
        next += count;
    }
    return CTRF_OK;
}
