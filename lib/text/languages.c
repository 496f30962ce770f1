#include "text/languages.h"

static const char *const kind_names[CTRF_LIST_KINDS] = {"stop]", "denying]", "denying_after]",
                                                        "contrast]"};

static bool is_named(const ctrf_language *language, const char *name, size_t length) {
    return language->name.size == length && !memcmp(language->name.at, name, length);
}

void ctrf_builtin_languages(ctrf_languages *languages) {
    *languages = (ctrf_languages){0};
    ctrf_language *language = NULL;
    for (const char *at = strchr(ctrf_builtin_language_table(), '['); at; at = strchr(at, '[')) {
        const char *name = at + 1, *kind = strchr(name, ' ') + 1;
        size_t length = (size_t)(kind - 1 - name);
        if (!language || !is_named(language, name, length)) {
            language = &languages->at[languages->count++];
            language->name = (ctrf_table_text){name, length};
        }
        const char *words = strchr(kind, '\n') + 1;
        at = strchr(words, '[');
        at = at ? at : words + strlen(words);
        for (size_t i = 0; i < CTRF_LIST_KINDS; i++)
            if (!strncmp(kind, kind_names[i], strlen(kind_names[i])))
                language->lists[i] = (ctrf_table_text){words, (size_t)(at - words)};
    }
}

uint32_t ctrf_language_named(const ctrf_languages *languages, const char *name) {
    size_t length = strlen(name);
    for (uint32_t i = 0; i < languages->count; i++)
        if (is_named(&languages->at[i], name, length))
            return i;
    return CTRF_NONE;
}
