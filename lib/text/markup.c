#include "text/markup.h"

#include "text/characters.h"

enum { LONGEST_TAG = 2048 };

static const ctrf_short block_tags[] = {
    {"br"},   {"p"},    {"div"},   {"li"},      {"ul"},      {"ol"},    {"dl"},    {"dt"},
    {"dd"},   {"tr"},   {"td"},    {"th"},      {"table"},   {"thead"}, {"tbody"}, {"hr"},
    {"h1"},   {"h2"},   {"h3"},    {"h4"},      {"h5"},      {"h6"},    {"pre"},   {"html"},
    {"head"}, {"body"}, {"title"}, {"section"}, {"article"}, {"center"}};
static const ctrf_short inline_tags[] = {
    {"a"},    {"b"},   {"i"},    {"u"},    {"s"},     {"em"},  {"strong"}, {"span"},
    {"font"}, {"img"}, {"sub"},  {"sup"},  {"small"}, {"big"}, {"code"},   {"strike"},
    {"del"},  {"ins"}, {"mark"}, {"cite"}, {"abbr"},  {"tt"},  {"wbr"}};
static const ctrf_short later_block_tags[] = {{"header"},
                                              {"footer"},
                                              {"nav"},
                                              {"main"},
                                              {"aside"},
                                              {"figure"},
                                              {"caption"},
                                              {"tfoot"},
                                              {"form"},
                                              {"meta"},
                                              {"link"},
                                              {"iframe"},
                                              {{'n', 'o', 's', 'c', 'r', 'i', 'p', 't'}}};

/* Words before the '>' must hold an '=', so that "a<b and c>d" is no tag. */
static const char *read_attributes(const char *at, ctrf_input in) {
    bool words = false, assigns = false;
    for (const char *start = at; at - start < LONGEST_TAG;) {
        ctrf_char c = ctrf_read_char(at, in);
        bool blank = c.kind == CTRF_CHAR_SPACE || c.code == '/';
        if (c.code == '>')
            return !words || assigns ? at + c.size : NULL;
        if (c.kind == CTRF_CHAR_END || c.code == '<' || (at == start && !blank))
            break;
        words |= !blank;
        assigns |= c.code == '=';
        at += c.size;
    }
    return NULL;
}

/* The letters and digits at `at` as a short word, of which only the first eight count. */
static uint64_t read_name(const char *at, ctrf_input in, size_t *length) {
    *length = 0;
    while (at + *length < in.end &&
           (ctrf_ascii_letter(at[*length]) || ctrf_ascii_digit(at[*length])))
        ++*length;
    return ctrf_short_word(at, CTRF_MIN(*length, 8));
}

/* The end of the next closing tag of this name, or NULL. */
static const char *closing_tag_end(const char *at, ctrf_input in, uint64_t name) {
    for (ctrf_char c; (c = ctrf_read_char(at, in)).size;) {
        at += c.size;
        size_t length;
        if (c.code != '<' || at == in.end || *at != '/' || read_name(at + 1, in, &length) != name)
            continue;
        const char *end = read_attributes(at + 1 + length, in);
        if (end)
            return end;
    }
    return NULL;
}

static const char *comment_end(const char *at, ctrf_input in) {
    for (; in.end - at > 2; at++) {
        if (at[0] != '-' || at[1] != '-')
            continue;
        ctrf_char c = ctrf_read_char(at + 2, in);
        if (c.code == '>')
            return at + 2 + c.size;
    }
    return NULL;
}

/* The end of a comment, or of a script or style with its body; NULL if none starts here. One that
 * is never closed keeps its body, which may be the rest of a review. */
static const char *read_hidden(const char *at, ctrf_input in, ctrf_unclosed *unclosed) {
    if (in.end - at > 3 && !memcmp(at, "!--", 3)) {
        const char *end = unclosed->comment ? NULL : comment_end(at + 3, in);
        unclosed->comment = !end;
        return end;
    }
    size_t length;
    bool closes = at < in.end && *at == '/';
    uint64_t name = read_name(at + closes, in, &length);
    bool *lacks_end = name == (ctrf_short){"script"}.bytes  ? &unclosed->script
                      : name == (ctrf_short){"style"}.bytes ? &unclosed->style
                                                            : NULL;
    const char *body = lacks_end ? read_attributes(at + closes + length, in) : NULL;
    if (!body || closes || *lacks_end)
        return body;
    const char *end = closing_tag_end(body, in, name);
    *lacks_end = !end;
    return end ? end : body;
}

const char *ctrf_read_tag(const char *at, ctrf_input in, ctrf_unclosed *unclosed,
                          bool *breaks_line) {
    const char *hidden = ctrf_rules_2(in.rules) ? read_hidden(at, in, unclosed) : NULL;
    *breaks_line = false;
    if (hidden)
        return hidden;
    at += at < in.end && *at == '/';
    size_t length;
    uint64_t name = read_name(at, in, &length);
    *breaks_line = length == 10
                       ? name == (ctrf_short){{'b', 'l', 'o', 'c', 'k', 'q', 'u', 'o'}}.bytes
                       : CTRF_LISTED(name, block_tags) ||
                             (ctrf_rules_2(in.rules) && CTRF_LISTED(name, later_block_tags));
    return *breaks_line || CTRF_LISTED(name, inline_tags) ? read_attributes(at + length, in) : NULL;
}
