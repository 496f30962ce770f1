#include "text/extent.h"

static const ctrf_short clitics[] = {{"s"}, {"m"}, {"d"}, {"ll"}, {"re"}, {"ve"}};
static const ctrf_short elisions[] = {{"l"},      {"d"},      {"j"},      {"m"},    {"n"},
                                      {"s"},      {"t"},      {"c"},      {"qu"},   {"jusqu"},
                                      {"lorsqu"}, {"puisqu"}, {"quoiqu"}, {"dell"}, {"all"},
                                      {"nell"},   {"sull"},   {"dall"},   {"un"}};
static const ctrf_short domains[] = {{"com"}, {"org"}, {"net"}, {"edu"}, {"gov"},
                                     {"co"},  {"uk"},  {"fr"},  {"io"}};
static const ctrf_short schemes[] = {{"http"}, {"https"}, {"ftp"}};

static bool among(int32_t code, const char *marks) {
    return code > 0 && code < 128 && strchr(marks, code);
}

static bool spells(const char *start, const char *stop, ctrf_short word) {
    return ctrf_short_word(start, (size_t)(stop - start)) == word.bytes;
}

/* The end of the English clitic that follows an apostrophe, or NULL. */
static const char *clitic_end(const char *at, ctrf_input in) {
    size_t length;
    return CTRF_LISTED(ctrf_short_word_at(at, in, &length), clitics) ? at + length : NULL;
}

/* Where the word from `start` ends, given an apostrophe from `at` to `after` and then a letter;
 * NULL if it goes on, as "o'clock" does. */
static const char *cut_at_apostrophe(const char *start, const char *at, const char *after,
                                     ctrf_input in) {
    size_t length;
    if (ctrf_ascii_lower(at[-1]) == 'n' && ctrf_short_word_at(after, in, &length) == 't')
        return at - 1 == start || spells(start, at, (ctrf_short){"ain"}) ? after + 1 : at - 1;
    if (clitic_end(after, in))
        return at;
    int32_t next = ctrf_ascii_lower(ctrf_read_char(after, in).code);
    bool elides = (next >= 128 || among(next, "aeiouyh")) &&
                  CTRF_LISTED(ctrf_short_word(start, (size_t)(at - start)), elisions);
    return elides ? after : NULL;
}

/* The end of "e.g." or "U.S.A", or NULL. */
static const char *initials_end(const char *start, ctrf_input in) {
    const char *at = start;
    while (in.end - at >= 2 && ctrf_ascii_letter(at[0]) && at[1] == '.')
        at += 2;
    size_t length;
    if (at > start && ctrf_short_word_at(at, in, &length) && length == 1 && (*at | 32) != 'i')
        at++;
    return at - start >= 3 ? at : NULL;
}

/* The end of a web address whose first word ends at `at`, or NULL. */
static const char *address_end(const char *start, const char *at, ctrf_input in) {
    bool scheme = in.end - at > 3 && !memcmp(at, "://", 3) &&
                  CTRF_LISTED(ctrf_short_word(start, (size_t)(at - start)), schemes);
    if (!scheme && !(*at == '.' && spells(start, at, (ctrf_short){"www"})))
        return NULL;
    for (const char *scan = at;;) {
        ctrf_char c = ctrf_read_char(scan, in);
        scan += c.size;
        if (ctrf_is_alphanumeric(c) || c.code == '/')
            at = scan;
        else if (!among(c.code, ".:-_?=&%#~+@"))
            return at;
    }
}

/* Whether `mark` holds together the word from `start`, between `last` and `next`. */
static bool joins(const char *start, const char *at, ctrf_input in, ctrf_char last, ctrf_char mark,
                  ctrf_char next) {
    if (mark.code == '-' || mark.code == '_' || mark.code == '@')
        return true;
    if (last.kind == CTRF_CHAR_DIGIT && next.kind == CTRF_CHAR_DIGIT)
        return among(mark.code, ".,/:");
    if (mark.code != '&' && mark.code != '.')
        return false;
    size_t length;
    uint64_t word = ctrf_short_word_at(at + mark.size, in, &length);
    if (mark.code == '&') /* "B&B" */
        return word && length == 1 && at - start <= 2;
    return !next.capital && CTRF_LISTED(word, domains);
}

static ctrf_extent word_extent(const char *start, ctrf_input in, ctrf_char last) {
    const char *at = start + last.size, *cut = *at == '.' ? initials_end(start, in) : NULL;
    bool normal = last.normal, letter = last.kind == CTRF_CHAR_LETTER;
    while (!cut) {
        for (; at < in.end && ctrf_ascii_letter(*at); at++) {
            last.kind = CTRF_CHAR_LETTER;
            letter = true;
        }
        ctrf_char c = ctrf_read_char(at, in);
        if (c.kind == CTRF_CHAR_PUNCTUATION) {
            ctrf_char next = ctrf_read_char(at + c.size, in);
            if ((cut = address_end(start, at, in))) {
                normal = false;
                break;
            }
            if (!ctrf_is_alphanumeric(next))
                break;
            if (c.code == '\'' && next.kind == CTRF_CHAR_LETTER)
                cut = cut_at_apostrophe(start, at, at + c.size, in);
            else if (!joins(start, at, in, last, c, next))
                break;
        } else if (c.kind < CTRF_CHAR_INVISIBLE) {
            break;
        }
        normal &= c.normal;
        letter |= c.kind == CTRF_CHAR_LETTER;
        last = c;
        at += c.size;
    }
    if (!cut)
        cut = spells(start, at, (ctrf_short){"cannot"}) ? start + 3 : at;
    return (ctrf_extent){cut, normal && letter};
}

static bool is_flag_half(int32_t code) {
    return code >= 0x1F1E6 && code <= 0x1F1FF;
}

/* Takes in the accents, skin tones and joined pictures that make one sign with `first`. */
static const char *sign_end(const char *at, ctrf_input in, ctrf_char first) {
    bool wants_half = is_flag_half(first.code), joined = false;
    for (;;) {
        ctrf_char c = ctrf_read_char(at, in);
        bool tone = c.code >= 0x1F3FB && c.code <= 0x1F3FF;
        bool part = first.kind == CTRF_CHAR_PICTURE && c.kind == CTRF_CHAR_PICTURE &&
                    (tone || joined || (wants_half && is_flag_half(c.code)));
        if (!part && c.kind != CTRF_CHAR_ACCENT && c.kind != CTRF_CHAR_INVISIBLE)
            return at;
        wants_half = false;
        joined = c.code == 0x200D;
        at += c.size;
    }
}

/* The end of a face such as ":-)" whose eyes stand before `at`, or NULL. */
static const char *face_end(const char *at, ctrf_input in) {
    at += at < in.end && *at == '-';
    if (at == in.end || (*at != ')' && *at != '('))
        return NULL;
    return ctrf_is_alphanumeric(ctrf_read_char(at + 1, in)) ? NULL : at + 1;
}

static const char *punctuation_end(const char *at, ctrf_input in, int32_t mark) {
    const char *cut = mark == '\''                 ? clitic_end(at, in)
                      : mark == ':' || mark == ';' ? face_end(at, in)
                                                   : NULL;
    if (cut)
        return cut;
    for (ctrf_char c; (c = ctrf_read_char(at, in)).code == mark;)
        at += c.size;
    return at;
}

ctrf_extent ctrf_token_extent(const char *at, ctrf_input in, ctrf_char first) {
    if (ctrf_is_alphanumeric(first))
        return word_extent(at, in, first);
    const char *clitic = *at == '\'' ? clitic_end(at + 1, in) : NULL;
    if (clitic)
        return (ctrf_extent){clitic, true};
    if (first.kind == CTRF_CHAR_PUNCTUATION)
        return (ctrf_extent){punctuation_end(at + first.size, in, first.code), false};
    const char *stop = sign_end(at + first.size, in, first);
    bool bare = first.kind == CTRF_CHAR_UNSPACED && stop == at + first.size;
    return (ctrf_extent){stop, bare && first.normal};
}
