#include "input/ldac.h"

#include "input/numbers.h"
#include "input/source.h"

#include <ctype.h>
#include <stdio.h>

int vocabulary_read(const char *path, const char *encoding, vocabulary_t *vocabulary,
                    ctrf_error_t *error) {
    if (read_text_file(path, encoding, &vocabulary->text, error))
        return -1;
    for (slice_t rest = slice_of(vocabulary->text.bytes); rest.length > 0;)
        LIST_PUSH(vocabulary->words, trimmed(take_until(&rest, '\n')));
    return 0;
}

void vocabulary_free(vocabulary_t *vocabulary) {
    free(vocabulary->text.bytes);
    free(vocabulary->words.items);
}

static slice_t take_entry(slice_t *rest) {
    *rest = trimmed(*rest);
    slice_t entry = {rest->bytes, 0};
    while (entry.length < rest->length && !isspace((unsigned char)entry.bytes[entry.length]))
        entry.length++;
    skip_bytes(rest, entry.length);
    return entry;
}

static bool parse_pair(slice_t entry, size_t *word, size_t *count) {
    return parse_count(take_until(&entry, ':'), word) && parse_count(entry, count);
}

bool looks_like_ldac(slice_t line) {
    size_t distinct, word, count;
    if (!parse_count(take_entry(&line), &distinct))
        return false;
    return line.length > 0 && line.bytes[0] == ' ' && parse_pair(take_entry(&line), &word, &count);
}

int ldac_parse(slice_t line, const vocabulary_t *vocabulary, tokens_t *tokens,
               ctrf_error_t *error) {
    size_t stated, found = 0, word, count;
    slice_t entry = take_entry(&line);
    if (!parse_count(entry, &stated))
        return FAIL(error, "a line of LDA-C starts with its number of distinct words, not '%s'",
                    excerpt(entry.bytes, entry.length).text);
    for (; (entry = take_entry(&line)).length > 0; found++) {
        if (!parse_pair(entry, &word, &count))
            return FAIL(error, "'%s' is not a word's number, a colon and a whole count",
                        excerpt(entry.bytes, entry.length).text);
        if (vocabulary->text.bytes && word >= vocabulary->words.count)
            return FAIL(error, "word %zu is not in the vocabulary, which has %zu, counted from 0",
                        word, vocabulary->words.count);
        if (count == 0)
            continue;
        char name[24];
        if (!vocabulary->text.bytes)
            snprintf(name, sizeof name, "w%zu", word);
        tokens_add(tokens, vocabulary->text.bytes ? vocabulary->words.items[word] : slice_of(name),
                   true);
        LIST_PUSH(tokens->occurrences, (uint32_t)count);
    }
    if (found != stated)
        return FAIL(error, "the line says that it has %zu distinct words, but has %zu", stated,
                    found);
    return 0;
}
