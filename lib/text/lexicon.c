#include "text/lexicon.h"

#include "text/characters.h"
#include "text/normal.h"

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static const char *skip_digits(const char *at, const char *end, bool *nonzero) {
    for (; at < end && ctrf_ascii_digit(*at); at++)
        *nonzero |= *at != '0';
    return at;
}

/* Only a number's sign matters, so no locale can change how it reads. */
static bool read_sign(const char *at, const char *end, uint8_t *role) {
    bool negative = at < end && *at == '-', nonzero = false, ignored = false;
    const char *digits = at + (negative || (at < end && *at == '+'));
    at = skip_digits(digits, end, &nonzero);
    bool point = at < end && (*at == '.' || *at == ',');
    at = skip_digits(at + point, end, &nonzero);
    if (at - digits == point)
        return false;
    if (end - at >= 2 && ctrf_ascii_lower(*at) == 'e')
        at = skip_digits(at + 1 + (end - at > 2 && (at[1] == '-' || at[1] == '+')), end, &ignored);
    *role = !nonzero ? 0 : negative ? CTRF_ROLE_NEGATIVE : CTRF_ROLE_POSITIVE;
    return at == end;
}

static ctrf_status_t read_line(ctrf_lexicon *lexicon, const char *at, const char *end, size_t line,
                               ctrf_text_rules rules, ctrf_bytes *form, ctrf_error_t *error) {
    while (at < end && is_blank(*at))
        at++;
    while (at < end && is_blank(end[-1]))
        end--;
    if (at == end || (*at == '#' && (at + 1 == end || is_blank(at[1]))))
        return CTRF_OK;
    const char *word_end = at + 1;
    while (word_end < end && !is_blank(*word_end) && *word_end != ',')
        word_end++;
    const char *number = word_end;
    while (number < end && (is_blank(*number) || (number == word_end && *number == ',')))
        number++;
    uint8_t role;
    if (!read_sign(number, end, &role))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "polarity lexicon, line %zu: '%.*s' is not one word and a number", line,
                         (int)CTRF_MIN(end - at, 60), at);
    uint32_t flags, id;
    form->size = 0;
    CTRF_TRY(ctrf_normalize(at, (ctrf_input){word_end, rules}, form, &flags, error));
    CTRF_TRY(ctrf_strings_add(&lexicon->words, form->at, form->size, &id, error));
    if (id + 1 == lexicon->roles.size)
        return CTRF_PUSH(lexicon->roles, role, error);
    lexicon->roles.at[id + 1] = (lexicon->roles.at[id + 1] & CTRF_ROLE_DENYING) | role;
    return CTRF_OK;
}

ctrf_status_t ctrf_lexicon_read(ctrf_lexicon *lexicon, const char *polarity, const char *denying,
                                ctrf_text_rules rules, ctrf_error_t *error) {
    size_t bytes = strlen(polarity);
    CTRF_TRY(ctrf_strings_reserve(&lexicon->words, bytes / 10, bytes, error));
    CTRF_TRY(ctrf_read_word_list(denying, rules, &lexicon->words, error));
    CTRF_TRY(CTRF_ZEROED(lexicon->roles, ctrf_strings_size(&lexicon->words) + 1, error));
    memset(lexicon->roles.at + 1, CTRF_ROLE_DENYING, lexicon->roles.size - 1);

    ctrf_bytes form = {0};
    ctrf_status_t status = CTRF_OK;
    const char *at = polarity + (strncmp(polarity, "\xEF\xBB\xBF", 3) ? 0 : 3);
    for (size_t line = 1; status == CTRF_OK && *at; line++) {
        const char *end = at + strcspn(at, "\r\n");
        status = read_line(lexicon, at, end, line, rules, &form, error);
        at = end + (*end == '\r');
        at += *at == '\n';
    }
    free(form.at);
    for (size_t id = 0; id < ctrf_strings_size(&lexicon->words); id++) {
        size_t length;
        const char *word = ctrf_strings_get(&lexicon->words, id, &length);
        uint32_t bit = ctrf_filter_bit(word, length);
        lexicon->filter[bit / 8] |= 1U << bit % 8;
    }
    return status;
}

void ctrf_lexicon_free(ctrf_lexicon *lexicon) {
    ctrf_strings_free(&lexicon->words);
    free(lexicon->roles.at);
}
