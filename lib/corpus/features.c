/* Giving documents their features. Each call stages its columns, and places them only once nothing
 * more can fail. */
#include "corpus/corpus.h"

const char *ctrf_feature_kind_name(int32_t kind) {
    static const char *const names[] = {"token", "link", "document"};
    return names[kind];
}

/* Not isfinite or isnan, which would run in the host's floating-point mode. */
enum { INFINITE_BITS = 0x7F800000 }; /* NaN has more */

static uint32_t unsigned_bits(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits & INT32_MAX;
}

static ctrf_status_t check_values(const ctrf_document *document, int32_t kind, const char *name,
                                  const float *values, size_t count, ctrf_error_t *error) {
    bool whole = kind == CTRF_FEATURE_DOCUMENT;
    if (!whole && document->raw)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "%s feature '%.100s' needs tokens, not text",
                         ctrf_feature_kind_name(kind), name);
    size_t wanted = whole ? 1 : document->tokens;
    if (count != wanted)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "feature '%.100s' has %zu values, not %zu",
                         name, count, wanted);
    if ((document->columns + (size_t)1) * count > CTRF_MAX_DOCUMENT_CELLS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "tokens times features pass the limit of %d",
                         CTRF_MAX_DOCUMENT_CELLS);
    for (size_t i = 0; i < count; i++) {
        if (unsigned_bits(&values[i]) >= INFINITE_BITS)
            return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                             "value %zu of feature '%.100s' is %s, and must be finite", i, name,
                             unsigned_bits(&values[i]) > INFINITE_BITS ? "NaN" : "infinite");
    }
    return CTRF_OK;
}

static ctrf_status_t check_name(const ctrf_corpus_t *corpus, const ctrf_document *document,
                                int32_t kind, const char *name, ctrf_error_t *error) {
    if (!*name || !strcmp(name, CTRF_DEFAULT_FEATURE) || !strcmp(name, CTRF_NEIGHBOUR_FEATURE))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the feature name '%s' is reserved", name);
    uint32_t feature = ctrf_strings_find(&corpus->feature_names, name, strlen(name));
    if (feature == CTRF_NONE && corpus->feature_kinds.size == CTRF_MAX_FEATURES)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "feature '%.100s' is past the limit of %d names",
                         name, CTRF_MAX_FEATURES);
    if (feature != CTRF_NONE && corpus->feature_kinds.at[feature] != kind)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT, "'%.100s' is already a %s feature", name,
                         ctrf_feature_kind_name(corpus->feature_kinds.at[feature]));
    for (size_t i = document->column; i < document->column + document->columns; i++)
        if (corpus->columns.at[i].feature == feature)
            return CTRF_FAIL(error, CTRF_ERROR_INPUT, "feature '%.100s' is given twice", name);
    return CTRF_OK;
}

/* What a document gets where its value is missing. */
static const ctrf_column NO_COLUMN = {.feature = CTRF_NONE};

static ctrf_status_t stage(ctrf_corpus_t *corpus, size_t number, int32_t kind, const char *name,
                           const float *values, size_t count, ctrf_error_t *error) {
    const ctrf_document *document = &corpus->documents.at[number];
    CTRF_TRY(ctrf_in_document(check_name(corpus, document, kind, name, error), number, error));
    CTRF_TRY(
        ctrf_in_document(check_values(document, kind, name, values, count, error), number, error));
    CTRF_TRY(CTRF_RESERVE(corpus->values, corpus->values.size + count, error));
    CTRF_TRY(CTRF_RESERVE(corpus->pending, corpus->pending.size + 1, error));
    CTRF_TRY(CTRF_RESERVE(corpus->columns, corpus->columns.size + corpus->pending.size + 1, error));
    CTRF_TRY(CTRF_RESERVE(corpus->feature_kinds, corpus->feature_kinds.size + 1, error));
    uint32_t feature;
    CTRF_TRY(ctrf_strings_add(&corpus->feature_names, name, strlen(name), &feature, error));
    corpus->feature_kinds.size = ctrf_strings_size(&corpus->feature_names);
    corpus->feature_kinds.at[feature] = (uint8_t)kind;
    corpus->pending.at[corpus->pending.size++] =
        (ctrf_column){corpus->values.size, feature, CTRF_NONE};
    return CTRF_APPEND(corpus->values, values, count, error);
}

/* Puts the staged columns after those of their documents, from `first` on. A document's columns lie
 * together, so those of later documents move up. */
static void place(ctrf_corpus_t *corpus, size_t first) {
    const ctrf_column *pending = corpus->pending.at;
    size_t count = corpus->pending.size, shift = 0;
    for (size_t i = 0; i < count; i++)
        shift += pending[i].feature != CTRF_NONE;
    corpus->columns.size += shift;
    for (size_t number = corpus->documents.size; shift;) {
        ctrf_document *document = &corpus->documents.at[--number];
        ctrf_column *columns = corpus->columns.at + document->column;
        bool gains = number - first < count && pending[number - first].feature != CTRF_NONE;
        shift -= gains;
        if (shift)
            memmove(columns + shift, columns, document->columns * sizeof *columns);
        document->column += shift;
        if (gains)
            columns[shift + document->columns++] = pending[number - first];
    }
}

ctrf_status_t ctrf_corpus_add_feature(ctrf_corpus_t *corpus, int32_t kind, const char *name,
                                      const float *values, size_t count, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_REQUIRE(name, error);
    if (count)
        CTRF_REQUIRE(values, error);
    if (kind < CTRF_FEATURE_TOKEN || kind > CTRF_FEATURE_DOCUMENT)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "%d is not a kind of feature", kind);
    if (!corpus->documents.size)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "add a document before its features");
    size_t newest = corpus->documents.size - 1;
    corpus->pending.size = 0;
    CTRF_TRY(stage(corpus, newest, kind, name, values, count, error));
    place(corpus, newest);
    return CTRF_OK;
}

static ctrf_status_t write_name(ctrf_bytes *out, const char *name, const char *value, size_t length,
                                ctrf_error_t *error) {
    out->size = 0;
    CTRF_TRY(CTRF_APPEND(*out, name, strlen(name), error));
    CTRF_TRY(CTRF_PUSH(*out, '=', error));
    CTRF_TRY(CTRF_APPEND(*out, value, length, error));
    return CTRF_PUSH(*out, '\0', error);
}

static ctrf_status_t stage_category(ctrf_corpus_t *corpus, size_t number, const char *name,
                                    const char *value, size_t length, ctrf_error_t *error) {
    length = ctrf_trim(&value, length);
    if (!length)
        return CTRF_PUSH(corpus->pending, NO_COLUMN, error);
    if (memchr(value, '\0', length))
        return ctrf_in_document(
            CTRF_FAIL(error, CTRF_ERROR_INPUT, "'%.100s' holds a NUL byte", name), number, error);
    const char *spelled;
    size_t spelled_length = ctrf_category_spell(value, length, &spelled);
    ctrf_bytes *whole = &corpus->category_name;
    CTRF_TRY(write_name(whole, name, spelled, spelled_length, error));
    CTRF_TRY(stage(corpus, number, CTRF_FEATURE_DOCUMENT, whole->at, &(float){1}, 1, error));
    if (spelled_length == length && !memcmp(spelled, value, length))
        return CTRF_OK;
    CTRF_TRY(write_name(whole, name, value, length, error));
    return ctrf_strings_add(&corpus->given_names, whole->at, whole->size - 1,
                            &corpus->pending.at[corpus->pending.size - 1].given_name, error);
}

/* Places the staged columns, or after a failure forgets the names that came with them. */
static ctrf_status_t finish(ctrf_corpus_t *corpus, size_t first, size_t names,
                            ctrf_status_t status) {
    if (status == CTRF_OK) {
        place(corpus, first);
    } else {
        ctrf_strings_truncate(&corpus->feature_names, names);
        corpus->feature_kinds.size = names;
    }
    return status;
}

ctrf_status_t ctrf_corpus_set_numbers(ctrf_corpus_t *corpus, const char *name, size_t first,
                                      const float *values, size_t count, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_REQUIRE(name, error);
    if (count)
        CTRF_REQUIRE(values, error);
    CTRF_TRY(ctrf_corpus_check_range(corpus, first, count, error));
    size_t names = corpus->feature_kinds.size;
    ctrf_status_t status = CTRF_OK;
    corpus->pending.size = 0;
    for (size_t i = 0; status == CTRF_OK && i < count; i++)
        status = unsigned_bits(&values[i]) > INFINITE_BITS
                     ? CTRF_PUSH(corpus->pending, NO_COLUMN, error)
                     : stage(corpus, first + i, CTRF_FEATURE_DOCUMENT, name, &values[i], 1, error);
    return finish(corpus, first, names, status);
}

ctrf_status_t ctrf_corpus_set_categories(ctrf_corpus_t *corpus, const char *name, size_t first,
                                         const char *bytes, const size_t *offsets, size_t count,
                                         ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_REQUIRE(name, error);
    CTRF_TRY(ctrf_corpus_check_range(corpus, first, count, error));
    CTRF_TRY(ctrf_check_offsets(bytes, offsets, count, error));
    size_t names = corpus->feature_kinds.size;
    ctrf_status_t status = CTRF_OK;
    corpus->pending.size = 0;
    for (size_t i = 0; status == CTRF_OK && i < count; i++)
        status = stage_category(corpus, first + i, name, bytes ? bytes + offsets[i] : "",
                                offsets[i + 1] - offsets[i], error);
    return finish(corpus, first, names, status);
}
