#include "vectors/builtin.h"

#include "base/memory.h"
#include "platform/embed.h"
#include "text/characters.h"

#include <math.h>

enum { WORD_BYTES = 16, SHORTEST_BASE = 3 };

/* The table is a sorted array of these. */
typedef struct {
    char word[WORD_BYTES];                       /* in lower case, filled up with NUL */
    uint8_t levels[CTRF_BUILTIN_DIMENSIONS / 2]; /* 0 to 15, the first of two in the low bits */
} entry;

CTRF_EMBED(ctrf_vector_table, "english.bin");
static const entry *const ENTRIES = (const entry *)ctrf_vector_table;

static const float MIDDLE_LEVEL = 7.5F;

/* Endings to try, each with what the base form has in its place. */
static const char ENDINGS[][2][5] = {
    {"s", ""},    {"es", ""},   {"ies", "y"}, {"ed", "e"}, {"ed", ""},   {"ied", "y"},
    {"ing", "e"}, {"ing", ""},  {"est", "e"}, {"est", ""}, {"ier", "y"}, {"iest", "y"},
    {"ly", ""},   {"ness", ""}, {"er", "e"},  {"er", ""},  {"y", "e"},   {"y", ""}};

size_t ctrf_builtin_vector_count(void) {
    return ctrf_vector_table_size / sizeof(entry);
}

const char *ctrf_builtin_vector_word(size_t number, size_t *length) {
    *length = strnlen(ENTRIES[number].word, WORD_BYTES);
    return ENTRIES[number].word;
}

/* The entry of `stem` followed by `ending`, or NULL. */
static const entry *find(const char *stem, size_t length, const char *ending) {
    char key[WORD_BYTES] = {0};
    if (length + strlen(ending) > WORD_BYTES)
        return NULL;
    for (size_t i = 0; i < length; i++)
        key[i] = (char)ctrf_ascii_lower(stem[i]);
    ctrf_copy(key + length, ending, strlen(ending));
    for (size_t low = 0, high = ctrf_builtin_vector_count(); low < high;) {
        size_t middle = (low + high) / 2;
        int order = memcmp(key, ENTRIES[middle].word, WORD_BYTES);
        if (!order)
            return &ENTRIES[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static const entry *find_base_form(const char *word, size_t length) {
    const entry *found = NULL;
    for (size_t i = 0; !found && i < CTRF_LENGTH(ENDINGS); i++) {
        size_t cut = strlen(ENDINGS[i][0]), stem = length - cut;
        if (length < cut + SHORTEST_BASE || memcmp(word + stem, ENDINGS[i][0], cut) != 0)
            continue;
        found = find(word, stem, ENDINGS[i][1]);
        /* As in "chopped". */
        if (!found && !*ENDINGS[i][1] && word[stem - 1] == word[stem - 2])
            found = find(word, stem - 1, "");
    }
    return found;
}

bool ctrf_builtin_vector(const char *word, size_t length, float vector[CTRF_BUILTIN_DIMENSIONS]) {
    const entry *found = find(word, length, "");
    found = found ? found : find_base_form(word, length);
    if (!found)
        return false;
    float squares = 0;
    for (size_t j = 0; j < CTRF_BUILTIN_DIMENSIONS; j++) {
        vector[j] = (float)(found->levels[j / 2] >> j % 2 * 4 & 15) - MIDDLE_LEVEL;
        squares += vector[j] * vector[j];
    }
    float scale = 1 / sqrtf(squares);
    for (size_t j = 0; j < CTRF_BUILTIN_DIMENSIONS; j++)
        vector[j] *= scale;
    return true;
}
