#include "dictionary.h"

#include <stdio.h>

/* A word skips the classifier if it is this frequent and has another tag this rarely. */
enum { SURE_COUNT = 30, SURE_ODDS = 200, SECOND_TAG_ODDS = 50 };

typedef struct {
    uint32_t of[CTRF_TAGS];
} tag_counts;

/* The class is the set of parts of speech and the commonest of them. That one also stands in for
 * the tags of a word that the treebank lacks; if it can only be an adjective, that settles it. */
static uint32_t entry_of_parts(const char *parts) {
    static const char letters[] = "narv";
    uint32_t set = 0, first = (uint32_t)(strchr(letters, *parts) - letters);
    uint32_t sure = strcmp(parts, "a") ? 0 : CTRF_ENTRY_SURE;
    for (; *parts; parts++)
        set |= 1U << (strchr(letters, *parts) - letters);
    return (set << 2 | first) << CTRF_ENTRY_CLASS_SHIFT | sure | (CTRF_TAG_NOUN + first) * 0x11;
}

static ctrf_status_t add_word(word_classes *classes, const char *word, size_t length,
                              uint32_t entry, ctrf_error_t *error) {
    uint32_t id;
    CTRF_TRY(ctrf_strings_add(&classes->words, word, length, &id, error));
    if (id == classes->entries.size)
        return CTRF_PUSH(classes->entries, entry, error);
    classes->entries.at[id] = entry;
    return CTRF_OK;
}

ctrf_status_t word_classes_read(word_classes *classes, const treebank *bank, const char *path,
                                ctrf_error_t *error) {
    for (size_t s = 0; s < bank->size; s++) {
        const ctrf_tokens *tokens = &bank->at[s].tokens;
        for (const ctrf_token *t = tokens->list.at; t < tokens->list.at + tokens->list.size; t++)
            CTRF_TRY(add_word(classes, tokens->words.at + t->word, t->length, 0, error));
    }
    FILE *file = fopen(path, "r");
    if (!file)
        return CTRF_FAIL_IO(error, "open", path);
    ctrf_status_t status = CTRF_OK;
    char word[128], parts[8];
    for (int fields; !status && (fields = fscanf(file, "%127s %4[narv]", word, parts)) != EOF;)
        status = fields == 2 ? add_word(classes, word, strlen(word), entry_of_parts(parts), error)
                             : CTRF_FAIL(error, CTRF_ERROR_INPUT, "%s: '%s' has no parts of speech",
                                         path, word);
    fclose(file);
    return status;
}

static uint32_t entry_of_counts(const tag_counts *counts, uint32_t wordnet_entry) {
    uint32_t total = 0, first = 0, second;
    for (uint32_t tag = 0; tag < CTRF_TAGS; tag++) {
        total += counts->of[tag];
        first = counts->of[tag] > counts->of[first] ? tag : first;
    }
    if (!total)
        return wordnet_entry;
    second = first;
    for (uint32_t tag = 0, most = total / SECOND_TAG_ODDS; tag < CTRF_TAGS; tag++)
        if (tag != first && counts->of[tag] > most)
            most = counts->of[second = tag];
    bool sure = total >= SURE_COUNT && (total - counts->of[first]) * SURE_ODDS <= total;
    return (wordnet_entry & ~(uint32_t)(CTRF_ENTRY_TAGS | CTRF_ENTRY_SURE)) | CTRF_ENTRY_SEEN |
           (sure ? CTRF_ENTRY_SURE : 0) | second << 4 | first;
}

/* A word whose buckets are all full stays unknown. */
static void insert(ctrf_tagger *tagger, uint64_t hash, uint32_t entry) {
    for (size_t choice = 0; choice < CTRF_CHOICES; choice++) {
        ctrf_bucket *bucket = &tagger->dictionary[ctrf_bucket_of(hash, choice)];
        for (size_t i = 0; i < CTRF_BUCKET_SIZE; i++)
            if (!bucket->checks[i]) {
                bucket->checks[i] = ctrf_check_of(hash);
                bucket->entries[i] = (uint16_t)entry;
                return;
            }
    }
}

ctrf_status_t dictionary_build(ctrf_tagger *tagger, const word_classes *classes,
                               const treebank *bank, size_t skip, size_t resume,
                               ctrf_error_t *error) {
    tag_counts *counts;
    CTRF_TRY(CTRF_NEW(counts, classes->entries.size, error));
    for (size_t s = 0; s < bank->size; s++) {
        const ctrf_tokens *tokens = &bank->at[s].tokens;
        for (size_t i = 0; i < tokens->list.size && (s < skip || s >= resume); i++) {
            const ctrf_token *t = &tokens->list.at[i];
            uint32_t id = ctrf_strings_find(&classes->words, tokens->words.at + t->word, t->length);
            counts[id].of[bank->at[s].tags.at[i]]++;
        }
    }
    memset(tagger->dictionary, 0, sizeof tagger->dictionary);
    for (size_t id = 0; id < classes->entries.size; id++) {
        size_t length;
        const char *word = ctrf_strings_get(&classes->words, id, &length);
        uint32_t entry = entry_of_counts(&counts[id], classes->entries.at[id]);
        if (entry)
            insert(tagger, ctrf_tagger_hash(word, length), entry);
    }
    free(counts);
    return CTRF_OK;
}
