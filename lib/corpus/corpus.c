/* Adding documents to a corpus, and reading them back. Each call first claims all the memory that
 * it needs, so that a failure changes nothing. */
#include "corpus/corpus.h"

ctrf_status_t ctrf_corpus_create(ctrf_corpus_t **corpus, ctrf_error_t *error) {
    CTRF_REQUIRE(corpus, error);
    *corpus = NULL;
    return CTRF_NEW(*corpus, 1, error);
}

ctrf_status_t ctrf_corpus_create_streamed(ctrf_read_fn read, ctrf_rewind_fn rewind, void *user,
                                          ctrf_corpus_t **corpus, ctrf_error_t *error) {
    CTRF_REQUIRE(corpus, error);
    *corpus = NULL;
    CTRF_REQUIRE(read, error);
    CTRF_REQUIRE(rewind, error);
    CTRF_TRY(CTRF_NEW(*corpus, 1, error));
    (*corpus)->read = read;
    (*corpus)->rewind = rewind;
    (*corpus)->user = user;
    return CTRF_OK;
}

void ctrf_corpus_free(ctrf_corpus_t *corpus) {
    if (!corpus)
        return;
    free(corpus->documents.at);
    free(corpus->bytes.at);
    free(corpus->token_ends.at);
    free(corpus->sentence_starts.at);
    ctrf_strings_free(&corpus->feature_names);
    free(corpus->feature_kinds.at);
    free(corpus->columns.at);
    free(corpus->values.at);
    ctrf_strings_free(&corpus->given_names);
    free(corpus->category_name.at);
    free(corpus->pending.at);
    ctrf_strings_free(&corpus->labels);
    ctrf_strings_free(&corpus->response_names);
    for (size_t i = 0; i < corpus->responses.size; i++)
        free(corpus->responses.at[i].at);
    free(corpus->responses.at);
    free(corpus);
}

void ctrf_corpus_clear(ctrf_corpus_t *corpus) {
    if (!corpus)
        return;
    corpus->documents.size = corpus->bytes.size = 0;
    corpus->token_ends.size = corpus->sentence_starts.size = 0;
    corpus->feature_kinds.size = corpus->columns.size = corpus->values.size = 0;
    ctrf_strings_clear(&corpus->feature_names);
    ctrf_strings_clear(&corpus->given_names);
    ctrf_strings_clear(&corpus->labels);
    ctrf_strings_clear(&corpus->response_names);
    for (size_t i = 0; i < corpus->responses.size; i++)
        corpus->responses.at[i].size = 0;
}

size_t ctrf_corpus_size(const ctrf_corpus_t *corpus) {
    return corpus ? corpus->documents.size : 0;
}

ctrf_status_t ctrf_corpus_require_held(const ctrf_corpus_t *corpus, const char *function,
                                       ctrf_error_t *error) {
    if (!corpus)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "%s: 'corpus' is NULL", function);
    if (corpus->read)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "%s: a streamed corpus can only be fitted",
                         function);
    return CTRF_OK;
}

static ctrf_status_t check_size(size_t document, size_t size, size_t limit, const char *unit,
                                ctrf_error_t *error) {
    if (size <= limit)
        return CTRF_OK;
    return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "document %zu: %zu %s, and the limit is %zu",
                     document, size, unit, limit);
}

ctrf_status_t ctrf_check_offsets(const char *bytes, const size_t *offsets, size_t count,
                                 ctrf_error_t *error) {
    if (count && (!offsets || (!bytes && offsets[count] != offsets[0])))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "'bytes' or 'offsets' is NULL");
    for (size_t i = 0; i < count; i++)
        if (offsets[i + 1] < offsets[i])
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "offsets[%zu] is below offsets[%zu]",
                             i + 1, i);
    return CTRF_OK;
}

static ctrf_status_t make_room(ctrf_corpus_t *corpus, size_t documents, size_t bytes, size_t tokens,
                               ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESERVE(corpus->documents, corpus->documents.size + documents, error));
    CTRF_TRY(CTRF_RESERVE(corpus->bytes, corpus->bytes.size + bytes, error));
    CTRF_TRY(CTRF_RESERVE(corpus->token_ends, corpus->token_ends.size + tokens, error));
    return CTRF_RESERVE(corpus->sentence_starts, corpus->token_ends.size + tokens, error);
}

static ctrf_status_t check_count(const ctrf_corpus_t *corpus, size_t added, ctrf_error_t *error) {
    if (added > CTRF_MAX_DOCUMENTS - corpus->documents.size)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "a corpus holds at most %d documents",
                         CTRF_MAX_DOCUMENTS);
    return CTRF_OK;
}

static ctrf_document *open_document(ctrf_corpus_t *corpus, bool raw) {
    ctrf_document *document = &corpus->documents.at[corpus->documents.size++];
    *document = (ctrf_document){.byte = corpus->bytes.size,
                                .token = corpus->token_ends.size,
                                .column = corpus->columns.size,
                                .label = CTRF_NONE,
                                .weight = 1,
                                .raw = raw};
    return document;
}

static void put_bytes(ctrf_corpus_t *corpus, ctrf_document *document, const char *bytes,
                      const size_t *span) {
    size_t length = span[1] - span[0];
    if (length)
        memcpy(corpus->bytes.at + corpus->bytes.size, bytes + span[0], length);
    corpus->bytes.size += length;
    document->bytes += (uint32_t)length;
}

static void put_token(ctrf_corpus_t *corpus, ctrf_document *document, const char *bytes,
                      const size_t *span, bool opens_sentence) {
    put_bytes(corpus, document, bytes, span);
    corpus->token_ends.at[corpus->token_ends.size++] = document->bytes;
    corpus->sentence_starts.at[corpus->sentence_starts.size++] =
        opens_sentence || !document->tokens;
    document->tokens++;
}

ctrf_status_t ctrf_corpus_add_texts(ctrf_corpus_t *corpus, const char *bytes, const size_t *offsets,
                                    size_t count, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_TRY(check_count(corpus, count, error));
    CTRF_TRY(ctrf_check_offsets(bytes, offsets, count, error));
    for (size_t i = 0; i < count; i++)
        CTRF_TRY(check_size(corpus->documents.size + i, offsets[i + 1] - offsets[i],
                            CTRF_MAX_DOCUMENT_BYTES, "bytes", error));
    CTRF_TRY(make_room(corpus, count, count ? offsets[count] - offsets[0] : 0, 0, error));
    for (size_t i = 0; i < count; i++)
        put_bytes(corpus, open_document(corpus, true), bytes, offsets + i);
    return CTRF_OK;
}

ctrf_status_t ctrf_corpus_add_text(ctrf_corpus_t *corpus, const char *text, size_t length,
                                   ctrf_error_t *error) {
    return ctrf_corpus_add_texts(corpus, text, (size_t[]){0, length}, 1, error);
}

static size_t space_at(const char *text, size_t length) {
    if (length && (*text == ' ' || (*text >= '\t' && *text <= '\r')))
        return 1;
    return length > 1 && text[0] == '\xC2' && text[1] == '\xA0' ? 2 : 0;
}

size_t ctrf_trim(const char **text, size_t length) {
    for (size_t space; (space = space_at(*text, length)); length -= space)
        *text += space;
    while (length) {
        if (space_at(*text + length - 1, 1))
            length--;
        else if (length > 1 && space_at(*text + length - 2, 2) == 2)
            length -= 2;
        else
            break;
    }
    return length;
}

/* A blank line ends the sentence, as a title has no full stop. */
static const char BETWEEN_PARTS[] = "\n\n";

/* The size of a document of several parts, which is also written if `corpus` is not NULL. */
static size_t join_parts(ctrf_corpus_t *corpus, const char *bytes, const size_t *offsets,
                         size_t parts) {
    ctrf_document *document = corpus ? open_document(corpus, true) : NULL;
    size_t size = 0;
    for (const size_t *span = offsets; span < offsets + parts; span++) {
        if (span[0] == span[1] || !ctrf_trim(&(const char *){bytes + span[0]}, span[1] - span[0]))
            continue;
        size_t gap = size ? sizeof BETWEEN_PARTS - 1 : 0;
        size += gap + span[1] - span[0];
        if (document) {
            put_bytes(corpus, document, BETWEEN_PARTS, (size_t[]){0, gap});
            put_bytes(corpus, document, bytes, span);
        }
    }
    return size;
}

ctrf_status_t ctrf_corpus_add_joined_texts(ctrf_corpus_t *corpus, const char *bytes,
                                           const size_t *offsets, size_t count, size_t parts,
                                           ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_TRY(check_count(corpus, count, error));
    if (!parts || parts > CTRF_MAX_DOCUMENT_TOKENS)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "'parts' is %zu, and must be from 1 to %d",
                         parts, CTRF_MAX_DOCUMENT_TOKENS);
    CTRF_TRY(ctrf_check_offsets(bytes, offsets, count * parts, error));
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = join_parts(NULL, bytes, offsets + i * parts, parts);
        CTRF_TRY(
            check_size(corpus->documents.size + i, size, CTRF_MAX_DOCUMENT_BYTES, "bytes", error));
        total += size;
    }
    CTRF_TRY(make_room(corpus, count, total, 0, error));
    for (size_t i = 0; i < count; i++)
        join_parts(corpus, bytes, offsets + i * parts, parts);
    return CTRF_OK;
}

/* Token i stands occurrences[i] times, or once if that is NULL. */
static ctrf_status_t make_room_for_tokens(ctrf_corpus_t *corpus, const char *bytes,
                                          const size_t *offsets, const uint32_t *occurrences,
                                          size_t count, ctrf_error_t *error) {
    size_t number = corpus->documents.size, tokens = 0, size = 0;
    CTRF_TRY(check_count(corpus, 1, error));
    CTRF_TRY(check_size(number, count, CTRF_MAX_DOCUMENT_TOKENS, "tokens", error));
    CTRF_TRY(ctrf_check_offsets(bytes, offsets, count, error));
    for (size_t i = 0; i < count; i++) {
        size_t times = occurrences ? occurrences[i] : 1, length = offsets[i + 1] - offsets[i];
        CTRF_TRY(check_size(number, length, CTRF_MAX_DOCUMENT_BYTES, "bytes", error));
        tokens += times;
        size += times * length;
    }
    CTRF_TRY(check_size(number, tokens, CTRF_MAX_DOCUMENT_TOKENS, "tokens", error));
    CTRF_TRY(check_size(number, size, CTRF_MAX_DOCUMENT_BYTES, "bytes", error));
    return make_room(corpus, 1, size, tokens, error);
}

ctrf_status_t ctrf_corpus_add_tokens(ctrf_corpus_t *corpus, const char *bytes,
                                     const size_t *offsets, const uint8_t *sentence_starts,
                                     size_t count, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    CTRF_TRY(make_room_for_tokens(corpus, bytes, offsets, NULL, count, error));
    ctrf_document *document = open_document(corpus, false);
    for (size_t i = 0; i < count; i++)
        put_token(corpus, document, bytes, offsets + i, sentence_starts && sentence_starts[i]);
    return CTRF_OK;
}

/* A bag is a document in which every token is a sentence. */
ctrf_status_t ctrf_corpus_add_counts(ctrf_corpus_t *corpus, const char *bytes,
                                     const size_t *offsets, const uint32_t *occurrences,
                                     size_t count, ctrf_error_t *error) {
    CTRF_TRY(ctrf_corpus_require_held(corpus, __func__, error));
    if (count)
        CTRF_REQUIRE(occurrences, error);
    CTRF_TRY(make_room_for_tokens(corpus, bytes, offsets, occurrences, count, error));
    ctrf_document *document = open_document(corpus, false);
    for (size_t i = 0; i < count; i++)
        for (size_t copy = 0; copy < occurrences[i]; copy++)
            put_token(corpus, document, bytes, offsets + i, true);
    return CTRF_OK;
}

static const ctrf_document *find_document(const ctrf_corpus_t *corpus, size_t document) {
    return document < ctrf_corpus_size(corpus) ? &corpus->documents.at[document] : NULL;
}

const char *ctrf_corpus_text(const ctrf_corpus_t *corpus, size_t document, size_t *length) {
    const ctrf_document *found = find_document(corpus, document);
    if (length)
        *length = found ? found->bytes : 0;
    return found ? corpus->bytes.at + found->byte : NULL;
}

size_t ctrf_corpus_token_count(const ctrf_corpus_t *corpus, size_t document) {
    const ctrf_document *found = find_document(corpus, document);
    return found ? found->tokens : 0;
}

const char *ctrf_corpus_token(const ctrf_corpus_t *corpus, size_t document, size_t token,
                              size_t *length) {
    if (length)
        *length = 0;
    const ctrf_document *found = find_document(corpus, document);
    if (!found || token >= found->tokens)
        return NULL;
    const uint32_t *ends = corpus->token_ends.at + found->token;
    uint32_t start = token ? ends[token - 1] : 0;
    if (length)
        *length = ends[token] - start;
    return corpus->bytes.at + found->byte + start;
}

const uint8_t *ctrf_corpus_sentence_starts(const ctrf_corpus_t *corpus, size_t document) {
    const ctrf_document *found = find_document(corpus, document);
    return found ? corpus->sentence_starts.at + found->token : NULL;
}

size_t ctrf_corpus_feature_count(const ctrf_corpus_t *corpus, size_t document) {
    const ctrf_document *found = find_document(corpus, document);
    return found ? found->columns : 0;
}

const float *ctrf_corpus_feature(const ctrf_corpus_t *corpus, size_t document, size_t feature,
                                 const char **name, int32_t *kind) {
    const ctrf_document *found = find_document(corpus, document);
    if (!found || feature >= found->columns)
        return NULL;
    const ctrf_column *column = &corpus->columns.at[found->column + feature];
    if (name)
        *name = ctrf_strings_get(&corpus->feature_names, column->feature, NULL);
    if (kind)
        *kind = corpus->feature_kinds.at[column->feature];
    return corpus->values.at + column->value;
}
