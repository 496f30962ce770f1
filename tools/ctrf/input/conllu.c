#include "input/conllu.h"

#include "input/numbers.h"

#include <float.h>
#include <math.h>

enum { ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, COLUMNS };
enum { MAX_PHRASE_DEPTH = 8 };

static const struct {
    const char *feature, *tags;
} WORD_CLASSES[] = {
    {"adjective", "ADJ"}, {"noun", "NOUN|PROPN"}, {"adverb", "ADV"}, {"verb", "VERB|AUX"}};

/* The relations that keep a word in its head's noun or verb phrase, with any subtype. */
static const char PHRASE_RELATIONS[] = "det|amod|nummod|compound|flat|fixed|aux|advmod";

static bool is_phrase_relation(slice_t relation) {
    return is_one_of(relation, "nmod:poss") ||
           is_one_of(take_until(&relation, ':'), PHRASE_RELATIONS);
}

/* A feature's value on one token. The values wait here until the number of tokens is known. */
typedef struct {
    size_t token, name;
    int32_t kind;
    float value;
} mark_t;

typedef struct {
    record_t *record;
    buffer_t names;
    LIST(mark_t) marks;
    LIST(size_t) phrase_heads; /* for each word of the sentence; its own place if it has none */
    bool has_newdoc;
    bool comments_above; /* its own stood above its "newdoc", so the next one's will too */
} document_t;

static void mark(document_t *document, size_t token, int32_t kind, slice_t name, float value) {
    size_t stored = buffer_store(&document->names, name.bytes, name.length);
    LIST_PUSH(document->marks, (mark_t){token, stored, kind, value});
}

static int read_own_features(document_t *document, size_t token, slice_t misc,
                             ctrf_error_t *error) {
    while (misc.length > 0) {
        slice_t entry = take_until(&misc, '|');
        bool link = take_prefix(&entry, "Link:");
        if (!link && !take_prefix(&entry, "Feature:"))
            continue;
        slice_t name = take_until(&entry, '=');
        double value;
        if (!parse_real(entry, &value) || fabs(value) > FLT_MAX)
            return FAIL(error, "feature '%s' has the value '%s', which is not a usable number",
                        excerpt(name.bytes, name.length).text,
                        excerpt(entry.bytes, entry.length).text);
        mark(document, token, link ? CTRF_FEATURE_LINK : CTRF_FEATURE_TOKEN, name, (float)value);
    }
    return 0;
}

static int read_word(document_t *document, slice_t line, ctrf_error_t *error) {
    slice_t cells[COLUMNS];
    size_t count = 0, id, head;
    for (; count < COLUMNS && line.length > 0; count++)
        cells[count] = take_until(&line, '\t');
    if (count < COLUMNS || trimmed(line).length > 0)
        return FAIL(error, "a word in CoNLL-U has %d columns, parted by tabs", COLUMNS);
    /* 1-2 is a contraction, whose parts follow; 1.1 is a word that is only understood. */
    if (memchr(cells[ID].bytes, '-', cells[ID].length) ||
        memchr(cells[ID].bytes, '.', cells[ID].length))
        return 0;
    tokens_t *tokens = &document->record->tokens;
    size_t place = document->phrase_heads.count, token = tokens_count(tokens);
    if (!parse_count(cells[ID], &id) || id != place + 1)
        return FAIL(error, "the word's number is '%s', where %zu or a blank line should be",
                    excerpt(cells[ID].bytes, cells[ID].length).text, place + 1);
    tokens_add(tokens, cells[FORM], place == 0);
    for (size_t i = 0; i < COUNT_OF(WORD_CLASSES); i++)
        if (is_one_of(cells[UPOS], WORD_CLASSES[i].tags))
            mark(document, token, CTRF_FEATURE_TOKEN, slice_of(WORD_CLASSES[i].feature), 1);
    if (place > 0 && is_one_of(cells[UPOS], "CCONJ")) {
        mark(document, token - 1, CTRF_FEATURE_LINK, slice_of("conjunction"), 1);
        mark(document, token, CTRF_FEATURE_LINK, slice_of("conjunction"), 1);
    }
    bool in_phrase =
        is_phrase_relation(cells[DEPREL]) && parse_count(cells[HEAD], &head) && head > 0;
    LIST_PUSH(document->phrase_heads, in_phrase ? head - 1 : place);
    return read_own_features(document, token, trimmed(cells[MISC]), error);
}

static size_t phrase_of(const document_t *document, size_t word) {
    for (int depth = 0; depth < MAX_PHRASE_DEPTH && word < document->phrase_heads.count; depth++)
        word = document->phrase_heads.items[word];
    return word;
}

static void end_sentence(document_t *document) {
    size_t count = document->phrase_heads.count;
    size_t first = tokens_count(&document->record->tokens) - count;
    for (size_t i = 0; i + 1 < count; i++)
        if (phrase_of(document, i) == phrase_of(document, i + 1))
            mark(document, first + i, CTRF_FEATURE_LINK, slice_of("phrase"), 1);
    document->phrase_heads.count = 0;
}

/* Returns false for the comment that opens the next document. */
static bool read_comment(document_t *document, slice_t comment) {
    record_t *record = document->record;
    comment = trimmed(comment);
    if (take_prefix(&comment, "newdoc")) {
        if (document->has_newdoc || tokens_count(&record->tokens) > 0)
            return false;
        document->has_newdoc = true;
        document->comments_above = record->fields.count > 0;
    }
    slice_t name = trimmed(take_until(&comment, '='));
    if (comment.length > 0 && !is_one_of(name, "text|sent_id|newpar id") &&
        record->fields.count < MAX_FIELDS)
        record_add(record, name, FIELD_TEXT, trimmed(comment));
    return true;
}

/* The comments just above a "newdoc" are that document's. So the source's mark stays before a run
 * of comments until a later line shows whose they are. */
static int read_lines(source_t *source, document_t *document, ctrf_error_t *error) {
    record_t *record = document->record;
    size_t start = source_offset(source), own_fields = 0;
    bool undecided = false;
    record->line = 0;
    for (;;) {
        if (!undecided) {
            source_mark(source);
            own_fields = record->fields.count;
        }
        slice_t line;
        int found = source_line(source, &line, error);
        if (found <= 0)
            return found;
        if (trimmed(line).length == 0) {
            end_sentence(document);
            if (!document->has_newdoc && tokens_count(&record->tokens) > 0)
                return 0;
            undecided &= document->comments_above;
            continue;
        }
        if (record->line == 0)
            record->line = source_line_number(source);
        if (source_offset(source) - start > MAX_RECORD_BYTES)
            return FAIL_AT(source, record->line, error,
                           "the document is longer than the limit of %zu MB",
                           MAX_RECORD_BYTES >> 20);
        bool had_newdoc = document->has_newdoc;
        if (!take_prefix(&line, "#")) {
            undecided = false;
            if (read_word(document, line, error))
                return FAIL_HERE(source, error, "%s", error->message);
        } else if (read_comment(document, line)) {
            undecided =
                tokens_count(&record->tokens) > 0 || (had_newdoc && document->comments_above);
        } else {
            source_return(source);
            record->fields.count = own_fields;
            return 0;
        }
    }
}

int conllu_document(source_t *source, record_t *record, ctrf_error_t *error) {
    document_t document = {.record = record};
    int status = read_lines(source, &document, error);
    source_unmark(source);
    end_sentence(&document);
    for (size_t i = 0; !status && i < document.marks.count; i++) {
        mark_t set = document.marks.items[i];
        slice_t name = slice_of(document.names.bytes + set.name);
        float *values = tokens_feature(&record->tokens, set.kind, name, error);
        if (values)
            values[set.token] = set.value;
        else
            status = FAIL_AT(source, record->line, error, "%s", error->message);
    }
    free(document.names.bytes);
    free(document.marks.items);
    free(document.phrase_heads.items);
    return status ? -1 : document.has_newdoc || tokens_count(&record->tokens) > 0;
}
