#include "text/entities.h"

#include "text/characters.h"

enum { LONGEST_NAME = 31, LONGEST_NUMBER = 10, LONGEST_BARE_NAME = 6 };

/* Where a name counts without its semicolon. */
enum { NEVER, BEFORE_NO_LETTER, ALWAYS };

typedef struct {
    char name[LONGEST_NAME + 1];
    uint32_t code : 24;
    uint32_t bare : 2;
    uint32_t in_rules_1 : 1;
} entity;

/* In the order of their bytes. */
static const entity entities[] = {
#include "text/tables/entities.inc"
};

static int compare_names(const void *name, const void *row) {
    return strcmp(name, ((const entity *)row)->name);
}

static const entity *find_name(const char *name, size_t length) {
    char key[LONGEST_NAME + 1] = "";
    memcpy(key, name, length);
    return bsearch(key, entities, CTRF_LENGTH(entities), sizeof *entities, compare_names);
}

static int32_t numeric_entity(const char *digits, size_t length) {
    bool hex = length > 1 && ctrf_ascii_lower(*digits) == 'x';
    int64_t code = 0;
    for (size_t i = hex; i < length; i++) {
        int32_t digit = ctrf_ascii_lower(digits[i]);
        if (!ctrf_ascii_digit(digit) && (!hex || digit > 'f'))
            return -1;
        code = code * (hex ? 16 : 10) + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? CTRF_REPLACEMENT : (int32_t)code;
}

/* `length` letters and digits are at `name`. Returns how many of them are an entity, or 0. */
static size_t read_without_semicolon(const char *name, size_t length, bool numeric, int32_t *code) {
    if (numeric) {
        size_t digits = 0;
        while (digits < length && ctrf_ascii_digit(name[digits]))
            digits++;
        if (digits < 2 || digits > LONGEST_NUMBER) /* "rooms #1&#2" */
            return 0;
        *code = numeric_entity(name, digits);
        return digits;
    }
    for (size_t size = CTRF_MIN(length, LONGEST_BARE_NAME); size > 1; size--) {
        const entity *found = find_name(name, size);
        bool letter_follows = size < length && ctrf_ascii_letter(name[size]);
        if (found && found->bare >= (letter_follows ? ALWAYS : BEFORE_NO_LETTER)) {
            *code = (int32_t)found->code;
            return size;
        }
    }
    return 0;
}

/* The character of a whole name or number, or -1. */
static int32_t look_up(const char *name, size_t length, bool numeric, ctrf_text_rules rules) {
    if (numeric)
        return length <= LONGEST_NUMBER ? numeric_entity(name, length) : -1;
    const entity *found = find_name(name, length);
    return found && (found->in_rules_1 || ctrf_rules_2(rules)) ? (int32_t)found->code : -1;
}

/* Reads what follows the '&'. Leaves `code` alone and returns 0 if that is no entity. */
static size_t read_entity_body(const char *at, ctrf_input in, int32_t *code) {
    bool numeric = at < in.end && *at == '#';
    const char *name = at + numeric, *stop = name;
    while (stop < in.end && stop - name < LONGEST_NAME &&
           (ctrf_ascii_letter(*stop) || ctrf_ascii_digit(*stop)))
        stop++;
    size_t length = (size_t)(stop - name);
    bool closed = length && stop < in.end && *stop == ';';
    int32_t found = closed ? look_up(name, length, numeric, in.rules) : -1;
    if (found >= 0) {
        *code = found;
        return numeric + length + 1;
    }
    length = ctrf_rules_2(in.rules) ? read_without_semicolon(name, length, numeric, code) : 0;
    return length ? numeric + length : 0;
}

size_t ctrf_read_entity(const char *at, ctrf_input in, int32_t *code) {
    size_t size = 1;
    *code = '&';
    /* Scraped text is often escaped more than once: "&amp;quot;". */
    for (int depth = 0; depth < 4 && *code == '&'; depth++)
        size += read_entity_body(at + size, in, code);
    return size > 1 ? size : 0;
}
