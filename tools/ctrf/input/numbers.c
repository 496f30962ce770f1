#include "input/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 64 };

static const char MISSING_MARKS[] = "na|n/a|#n/a|<na>|n.a.|nan|null|none|\\N|-|--|–|—|?|.";
static const char SCALE_WORDS[] = "out of|of|von|sur|de|su|van";
static const char UNIT_WORDS[] =
    "star|stars|-star|star rating|point|points|bubbles|*|★|stern|sterne|"
    "sternen|étoile|étoiles|estrella|estrellas|stelle|sterren";

bool parse_real(slice_t text, double *value) {
    char digits[LONGEST_NUMBER], *end;
    size_t whole;
    if (parse_count(text, &whole)) {
        *value = (double)whole;
        return true;
    }
    if (text.length == 0 || text.length >= sizeof digits)
        return false;
    memcpy(digits, text.bytes, text.length);
    digits[text.length] = '\0';
    *value = strtod(digits, &end);
    return strspn(digits, "0123456789+-.eE") == text.length && !*end && isfinite(*value);
}

bool parse_count(slice_t text, size_t *count) {
    *count = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!isdigit((unsigned char)text.bytes[i]))
            return false;
        *count = *count * 10 + (size_t)(text.bytes[i] - '0');
    }
    return text.length > 0 && text.length <= 9;
}

/* Whether `mark` could be parting thousands, as in 1,234. */
static bool could_group(const char *digits, char mark) {
    size_t lead = strspn(digits, "0123456789");
    return lead >= 1 && lead <= 3 && digits[0] != '0' && digits[lead] == mark &&
           strspn(digits + lead + 1, "0123456789") == 3;
}

static bool continues_number(slice_t text, size_t at) {
    char byte = text.bytes[at];
    if (byte == 'e' || byte == 'E')
        return at + 1 < text.length && !isalpha((unsigned char)text.bytes[at + 1]);
    if (byte == '+' || byte == '-')
        return at > 0 && tolower((unsigned char)text.bytes[at - 1]) == 'e';
    return isdigit((unsigned char)byte) || byte == '.' || byte == ',';
}

static number_outcome_t take_number(slice_t *rest, bool decimal_comma, double *value) {
    bool negative = take_prefix(rest, "-") || take_prefix(rest, "−");
    if (!negative)
        take_prefix(rest, "+");
    char digits[LONGEST_NUMBER] = "";
    size_t length = 0;
    for (; length < rest->length && length + 1 < sizeof digits && continues_number(*rest, length);
         length++)
        digits[length] = rest->bytes[length];
    skip_bytes(rest, length);
    *rest = trimmed(*rest);
    if (could_group(digits, decimal_comma ? '.' : ','))
        return NUMBER_AMBIGUOUS;
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    if (!parse_real((slice_t){digits, length}, value))
        return NUMBER_UNREADABLE;
    *value = negative ? -*value : *value;
    return NUMBER_READ;
}

static bool take_word(slice_t *rest, const char *words) {
    size_t length = 0;
    while (length < rest->length && !isdigit((unsigned char)rest->bytes[length]))
        length++;
    if (!is_one_of(trimmed((slice_t){rest->bytes, length}), words))
        return false;
    skip_bytes(rest, length);
    return true;
}

static bool parse_star_signs(slice_t text, rating_t *rating) {
    while (take_prefix(&text, "★") || take_prefix(&text, "⭐")) {
        take_prefix(&text, "\xEF\xB8\x8F"); /* asks for the emoji form */
        rating->value++;
    }
    while (take_prefix(&text, "☆"))
        continue;
    return text.length == 0;
}

number_outcome_t parse_rating(slice_t text, bool decimal_comma, rating_t *rating) {
    text = trimmed(text);
    *rating = (rating_t){0};
    if (!decimal_comma && parse_real(text, &rating->value))
        return NUMBER_READ;
    rating->value = 0;
    if (text.length == 0 || is_one_of(text, MISSING_MARKS))
        return NUMBER_MISSING;
    if (parse_star_signs(text, rating))
        return NUMBER_READ;
    take_prefix(&text, "'"); /* a spreadsheet's sign for a number kept as text */
    number_outcome_t outcome = take_number(&text, decimal_comma, &rating->value);
    if (outcome != NUMBER_READ)
        return outcome;
    if (take_prefix(&text, "%")) {
        rating->scale = 100;
    } else if (take_word(&text, "/") || take_word(&text, SCALE_WORDS)) {
        /* "9/5" is more likely a date than a rating. */
        if (take_number(&text, decimal_comma, &rating->scale) != NUMBER_READ ||
            rating->value > rating->scale)
            return NUMBER_UNREADABLE;
    }
    return text.length == 0 || is_one_of(text, UNIT_WORDS) ? NUMBER_READ : NUMBER_UNREADABLE;
}
