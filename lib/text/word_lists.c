#include "text/normal.h"

/* The tokeniser splits "isn't", so listing that word must list its "n't". */
static ctrf_status_t add_entry(const ctrf_bytes *form, ctrf_strings *words, ctrf_error_t *error) {
    if (form->size > 3 && !memcmp(form->at + form->size - 3, "n't", 3))
        CTRF_TRY(ctrf_strings_add(words, "n't", 3, NULL, error));
    return form->size ? ctrf_strings_add(words, form->at, form->size, NULL, error) : CTRF_OK;
}

static bool parts_words(char byte) {
    return byte == ' ' || byte == ',' || (byte >= '\t' && byte <= '\r');
}

/* The size of the ideographic or full-width comma or space at `at`, or 0. */
static size_t wide_separator(const char *at, const char *end, ctrf_text_rules rules) {
    bool found = ctrf_rules_2(rules) && *at & 0x80 && end - at >= 3 &&
                 (!memcmp(at, "、", 3) || !memcmp(at, "，", 3) || !memcmp(at, "\u3000", 3));
    return found ? 3 : 0;
}

ctrf_status_t ctrf_read_words(const char *list, size_t size, ctrf_text_rules rules,
                              ctrf_strings *words, ctrf_error_t *error) {
    ctrf_bytes form = {0};
    ctrf_status_t status = CTRF_OK;
    for (size_t at = 0, start = 0; status == CTRF_OK && start < size; at++) {
        size_t gap =
            at == size || parts_words(list[at]) ? 1 : wide_separator(list + at, list + size, rules);
        if (!gap)
            continue;
        uint32_t flags;
        form.size = 0;
        if (at > start)
            status =
                ctrf_normalize(list + start, (ctrf_input){list + at, rules}, &form, &flags, error);
        if (status == CTRF_OK)
            status = add_entry(&form, words, error);
        start = at + gap;
        at = start - 1;
    }
    free(form.at);
    return status;
}
