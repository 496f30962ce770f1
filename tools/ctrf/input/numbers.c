#include "input/numbers.h"

#include "base/buffer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

enum {
    LONGEST_NUMBER = 64,
    LONGEST_NULL_MARK = 9,
    /* Room for "3 - Neither agree nor disagree", and not for a review that mentions a number. */
    MOST_RATING_WORDS = 6,
    LONGEST_RATING = 120
};

/* Of R, pandas, Python, SQL, MySQL, JavaScript, Excel and SPSS. */
static const char NULL_MARKS[] =
    "NA|<NA>|NaN|nan|NaT|N/A|n/a|NULL|null|(null)|[NULL]|\\N|undefined|"
    "#N/A|#NULL!|#VALUE!|#REF!|#NAME?|#DIV/0!";
static const char RANGE_WORDS[] = "to|or|and|bis|oder|à|a|ou|o";
/* Beside these a number is not itself: a multiple, or what Excel makes of 4/5. */
static const char CHANGING_WORDS[] = "k|m|b|bn|thousand|million|billion|half|"
                                     "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|"
                                     "mai|okt|dez|ene|abr|avr|janv|févr|mars|mär|mrz|月|日";

static const char MISSING_MARKS[] = "na|n/a|#n/a|<na>|n.a.|nan|null|none|\\N|-|--|–|—|?|.";
static const char SCALE_WORDS[] = "out of|of|von|sur|de|su|van";
static const char UNIT_WORDS[] =
    "star|stars|-star|star rating|point|points|bubbles|*|★|stern|sterne|"
    "sternen|étoile|étoiles|estrella|estrellas|stelle|sterren";

bool is_null_mark(slice_t text) {
    return text.length <= LONGEST_NULL_MARK && is_exactly_one_of(text, NULL_MARKS);
}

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
    rating->value += take_prefix(&text, "½") ? 0.5 : 0;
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
    if (text.length > LONGEST_RATING)
        return NUMBER_UNREADABLE;
    if (text.length == 0 || is_one_of(text, MISSING_MARKS) || is_null_mark(text))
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

/* Unicode keeps each script's ten digits together, from 0 up. */
static char ascii_digit(utf8proc_int32_t digit) {
    int before = 0;
    while (utf8proc_category(digit - before - 1) == UTF8PROC_CATEGORY_ND)
        before++;
    return (char)('0' + before % 10);
}

/* Copies `text` with any script's digits as ASCII. Fails on what changes a number: ½, < or ~. */
static bool with_ascii_digits(slice_t text, char *out) {
    enum { ARABIC_DECIMAL_POINT = 0x66B, WIDE_FULL_STOP = 0xFF0E };
    while (text.length > 0) {
        utf8proc_int32_t character;
        utf8proc_ssize_t width = utf8proc_iterate((const utf8proc_uint8_t *)text.bytes,
                                                  (utf8proc_ssize_t)text.length, &character);
        if (width < 0 || character == 0 || character == '<' || character == '>' ||
            character == '~' || utf8proc_category(character) == UTF8PROC_CATEGORY_NO)
            return false;
        if (utf8proc_category(character) == UTF8PROC_CATEGORY_ND)
            *out++ = ascii_digit(character);
        else if (character == ARABIC_DECIMAL_POINT || character == WIDE_FULL_STOP)
            *out++ = '.';
        else
            out = (char *)memcpy(out, text.bytes, (size_t)width) + width;
        skip_bytes(&text, (size_t)width);
    }
    *out = '\0';
    return true;
}

static bool is_letter(const char *at) {
    bool dash = strncmp(at, "–", 3) == 0 || strncmp(at, "—", 3) == 0 || strncmp(at, "−", 3) == 0;
    return isalpha((unsigned char)*at) || ((unsigned char)*at >= 0x80 && !dash);
}

/* The length of the number at `at`, with a sign or point unless that ends the word before. */
static size_t number_length(const char *at, bool after_word) {
    size_t length = 0;
    if (!after_word) {
        length = *at == '-' ? 1 : strncmp(at, "−", 3) == 0 ? 3 : 0;
        length += at[length] == '.';
    }
    if (!isdigit((unsigned char)at[length]))
        return 0;
    while (isdigit((unsigned char)at[length]) ||
           ((at[length] == '.' || at[length] == ',') && isdigit((unsigned char)at[length + 1])))
        length++;
    return length;
}

/* Some languages put the scale first, so it is the larger number, and must be a usual one. */
static number_outcome_t pair_with_scale(const double *numbers, bool slashed, rating_t *rating) {
    *rating = (rating_t){fmin(numbers[0], numbers[1]), fmax(numbers[0], numbers[1])};
    bool usual = rating->scale == 5 || rating->scale == 10 || rating->scale == 100;
    return (slashed ? numbers[0] <= numbers[1] : usual) ? NUMBER_READ : NUMBER_UNREADABLE;
}

number_outcome_t parse_worded_rating(slice_t text, bool decimal_comma, rating_t *rating) {
    char plain[LONGEST_RATING + 1] = "";
    number_outcome_t outcome = parse_rating(text, decimal_comma, rating);
    text = trimmed(text);
    if (outcome != NUMBER_UNREADABLE || text.length > LONGEST_RATING ||
        !with_ascii_digits(text, plain))
        return outcome;
    if ((outcome = parse_rating(slice_of(plain), decimal_comma, rating)) != NUMBER_UNREADABLE)
        return outcome;
    double numbers[2];
    size_t count = 0, words = 0;
    bool worded = false, slashed = false; /* between the two numbers */
    for (const char *at = plain; *at;) {
        slice_t piece = {at, number_length(at, at > plain && !strchr(" (:=", at[-1]))};
        if (piece.length > 0) {
            at += piece.length;
            if (count == COUNT_OF(numbers))
                return NUMBER_UNREADABLE;
            if ((outcome = take_number(&piece, decimal_comma, &numbers[count++])) != NUMBER_READ)
                return outcome;
        } else if (is_letter(at)) {
            while (is_letter(at))
                at++;
            piece.length = (size_t)(at - piece.bytes);
            bool range = count == 1 && is_one_of(piece, RANGE_WORDS) && strpbrk(at, "0123456789");
            if (++words > MOST_RATING_WORDS || range || is_one_of(piece, CHANGING_WORDS))
                return NUMBER_UNREADABLE;
            worded |= count == 1;
        } else {
            slashed |= count == 1 && *at == '/';
            at += (unsigned char)*at >= 0x80 ? 3 : 1; /* a dash, or ASCII */
        }
    }
    *rating = (rating_t){count ? numbers[0] : 0, 0};
    if (words == 0 || count == 0 || (count == 2 && !worded && !slashed))
        return NUMBER_UNREADABLE;
    return count == 1 ? NUMBER_READ : pair_with_scale(numbers, slashed && !worded, rating);
}
