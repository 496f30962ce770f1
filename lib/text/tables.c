/* The built-in tables. tools/english makes the first two. */
#include "platform/embed.h"
#include "text/english.h"
#include "text/languages.h"

CTRF_EMBED(ctrf_tagger_table, "tagger.bin");
CTRF_EMBED(ctrf_polarity_table, "polarity.txt");
CTRF_EMBED(ctrf_language_table, "languages.txt");

const void *ctrf_builtin_tagger(size_t *size) {
    *size = ctrf_tagger_table_size;
    return ctrf_tagger_table;
}

const char *ctrf_builtin_polarity(void) {
    return ctrf_polarity_table;
}

const char *ctrf_builtin_language_table(void) {
    return ctrf_language_table;
}
