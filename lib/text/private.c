#include "text/private.h"

#include "text/phone_numbers.h"

const char ctrf_email_mask[] = "<email>";
static const char url_mask[] = "<url>", phone_mask[] = "<phone>", card_mask[] = "<card>";

/* A search gives up after this many marks, which keeps the time linear. */
enum { MOST_MARKS = 12, LONGEST_GLANCE = 48 };

/* Endings that make a web address with no path. Those that are words, such as "it" and "no", would
 * catch a full stop that lacks its space. */
static const ctrf_short top_domains[] = {
    {"com"}, {"org"}, {"net"}, {"edu"}, {"gov"}, {"info"}, {"biz"}, {"io"}, {"co"}, {"eu"},
    {"uk"},  {"fr"},  {"de"},  {"nl"},  {"ch"},  {"pl"},   {"cz"},  {"dk"}, {"fi"}, {"gr"},
    {"hu"},  {"pt"},  {"ru"},  {"ua"},  {"tr"},  {"br"},   {"mx"},  {"nz"}, {"cn"}, {"jp"},
    {"kr"},  {"tw"},  {"hk"},  {"sg"},  {"th"},  {"vn"},   {"xyz"}};

static bool among(int32_t code, const char *marks) {
    return code > 0 && code < 128 && strchr(marks, code);
}

static bool in_name(ctrf_char c) {
    return c.kind >= CTRF_CHAR_INVISIBLE;
}

static const char *name_end(const char *at, ctrf_input in) {
    for (ctrf_char c; in_name(c = ctrf_read_char(at, in));)
        at += c.size;
    return at;
}

/* The end of names joined by single `marks`, and in `dotted` whether a dot was among those. */
static const char *joined_end(const char *at, ctrf_input in, const char *marks, bool *dotted) {
    at = name_end(at, in);
    for (int count = 0; count < MOST_MARKS; count++) {
        ctrf_char c = ctrf_read_char(at, in);
        if (!among(c.code, marks) || (c.code == '.' && !in_name(ctrf_read_char(at + c.size, in))))
            break;
        *dotted |= c.code == '.';
        at = name_end(at + c.size, in);
    }
    return at;
}

static const char *email_end(const char *at, ctrf_input in) {
    bool dotted = false;
    at = joined_end(at, in, "._%+-'=", &dotted);
    ctrf_char sign = ctrf_read_char(at, in);
    if (sign.code != '@' || !in_name(ctrf_read_char(at + sign.size, in)))
        return NULL;
    dotted = false;
    at = joined_end(at + sign.size, in, ".-", &dotted);
    return dotted && !ctrf_ascii_digit(at[-1]) ? at : NULL; /* not "dinner@7.30" */
}

/* Takes in all that an address may hold, less the marks that end it. */
static const char *path_end(const char *at, ctrf_input in) {
    for (const char *scan = at;;) {
        ctrf_char c = ctrf_read_char(scan, in);
        scan += c.size;
        if (in_name(c) || among(c.code, "/="))
            at = scan;
        else if (!among(c.code, ".:-_?&%#~+@!$*,;'()[]|"))
            return at;
    }
}

static bool path_follows(const char *at, ctrf_input in) {
    ctrf_char c = ctrf_read_char(at, in), next = ctrf_read_char(at + c.size, in);
    return (c.code == '/' && in_name(next)) || (c.code == ':' && next.kind == CTRF_CHAR_DIGIT);
}

/* "It.Com" starts a sentence, where "it.com" and "IT.COM" do not. */
static bool is_top_domain(const char *label, const char *end, ctrf_input in) {
    size_t length = (size_t)(end - label);
    if (length < 2 || !ctrf_ascii_letter(label[0]) || !ctrf_ascii_letter(label[1]) ||
        (label[0] ^ label[1]) & 32)
        return false;
    bool capitals = label[0] < 'a';
    if (CTRF_LISTED(ctrf_short_word(label, length), top_domains) && (length > 2 || !capitals))
        return true;
    return length <= 3 && !capitals && end < in.end && *end == '/' && path_follows(end, in) &&
           (length == 2 || ctrf_short_word(label, length) == (ctrf_short){"app"}.bytes);
}

static const char *url_end(const char *start, ctrf_input in) {
    const char *at = name_end(start, in), *found = NULL;
    if (in.end - at > 3 && !memcmp(at, "://", 3))
        return path_end(at, in);
    bool www = ctrf_short_word(start, (size_t)(at - start)) == (ctrf_short){"www"}.bytes;
    for (int count = 0; count < MOST_MARKS; count++) {
        ctrf_char mark = ctrf_read_char(at, in);
        const char *label = at + mark.size;
        if ((mark.code != '.' && mark.code != '-') || (at = name_end(label, in)) == label)
            break;
        if (mark.code == '.' && www)
            return path_end(at, in);
        if (mark.code == '.' && is_top_domain(label, at, in))
            found = at;
    }
    if (!found)
        return NULL;
    return path_follows(found, in) || (found < in.end && *found == '?') ? path_end(found, in)
                                                                        : found;
}

static ctrf_private find_address(const char *at, ctrf_input in) {
    const char *end = email_end(at, in);
    return end ? (ctrf_private){end, ctrf_email_mask} : (ctrf_private){url_end(at, in), url_mask};
}

static ctrf_private find_number(const char *at, ctrf_input in, bool codes) {
    bool card = false;
    const char *end = ctrf_phone_number_end(at, in, codes, &card);
    return (ctrf_private){end, card ? card_mask : phone_mask};
}

ctrf_private ctrf_find_private(const char *start, const char *stop, ctrf_input in, bool codes) {
    bool inside = false, after_digit = false, lettered = false;
    for (const char *at = start; at < stop;) {
        ctrf_char c = ctrf_read_char(at, in);
        bool digit = c.kind == CTRF_CHAR_DIGIT;
        ctrf_private found = {0};
        if (!inside && ctrf_is_alphanumeric(c))
            found = find_address(at, in);
        if (!found.end && ((digit && !after_digit) || c.code == '+' || c.code == '('))
            found = find_number(at, in, codes || lettered);
        if (found.end)
            return (ctrf_private){CTRF_MAX(found.end, stop), found.mask};
        inside = in_name(c);
        after_digit = digit;
        lettered |= c.kind == CTRF_CHAR_LETTER;
        lettered &= c.code != ':' && c.kind != CTRF_CHAR_SPACE;
        at += c.size;
    }
    return (ctrf_private){0};
}

/* Entities and other scripts' digits and dashes are left to the full search. */
static bool may_be_number(const char *at, ctrf_input in) {
    size_t digits = 0;
    for (const char *end = at + CTRF_MIN(in.end - at, LONGEST_GLANCE); at < end; at++) {
        digits += ctrf_ascii_digit(*at);
        if (*at == '&' || *at & 0x80)
            return true;
        if (*at > '9')
            break;
    }
    return digits >= CTRF_SHORTEST_PHONE_NUMBER;
}

/* Not a sentence that lacks the space before it. */
static bool may_be_domain(const char *at) {
    return ctrf_ascii_letter(at[0]) && (at[0] >= 'a' || (ctrf_ascii_letter(at[1]) && at[1] < 'a'));
}

bool ctrf_may_be_private(const char *start, ctrf_input in, ctrf_char first) {
    const char full_width = (char)0xEF; /* the first byte of such a digit, dot or "@" */
    if (!ctrf_is_alphanumeric(first))
        return (first.code == '+' || first.code == '(') && may_be_number(start, in);
    if (first.kind == CTRF_CHAR_DIGIT && may_be_number(start, in))
        return true;
    if (ctrf_short_word(start, 3) == (ctrf_short){"www"}.bytes)
        return true;
    for (const char *at = start; at < in.end && (uint8_t)*at > ' '; at++) {
        if (at - start == LONGEST_GLANCE || *at == '@' || *at == full_width)
            return true;
        if (*at > ':' || *at & 0x80)
            continue;
        if (*at == '&' || (*at == ':' && at[1] == '/') || (*at == '.' && may_be_domain(at + 1)) ||
            (at > start && ctrf_ascii_digit(*at) && may_be_number(at, in)))
            return true;
    }
    return false;
}

bool ctrf_is_mask(const char *word, size_t length) {
    const char *const masks[] = {ctrf_email_mask, url_mask, phone_mask, card_mask};
    for (size_t i = 0; length && *word == '<' && i < CTRF_LENGTH(masks); i++)
        if (length == strlen(masks[i]) && !memcmp(word, masks[i], length))
            return true;
    return false;
}
