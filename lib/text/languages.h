/* The built-in lists of function words, by language. */
#ifndef CTRF_TEXT_LANGUAGES_H
#define CTRF_TEXT_LANGUAGES_H

#include "base/memory.h"

typedef enum {
    CTRF_LIST_STOP,
    CTRF_LIST_DENYING,
    CTRF_LIST_DENYING_AFTER,
    CTRF_LIST_CONTRAST,
    CTRF_LIST_KINDS
} ctrf_list_kind;

/* A set of languages is the bits of one number. */
enum { CTRF_MOST_LANGUAGES = 64, CTRF_LANGUAGE_ENGLISH = 0 };

/* A piece of the built-in table; it does not end with NUL. */
typedef struct {
    const char *at;
    size_t size;
} ctrf_table_text;

typedef struct {
    ctrf_table_text name, lists[CTRF_LIST_KINDS]; /* white space parts a list's words */
} ctrf_language;

typedef struct {
    ctrf_language at[CTRF_MOST_LANGUAGES];
    size_t count;
} ctrf_languages;

void ctrf_builtin_languages(ctrf_languages *languages);

/* The number of the language with this English name in lower case, or CTRF_NONE. */
uint32_t ctrf_language_named(const ctrf_languages *languages, const char *name);

/* The text of lib/text/tables/languages.txt. */
const char *ctrf_builtin_language_table(void);

#endif
