#include "text/sentences.h"

/* Hard-wrapped prose has lines between these widths. */
enum { NARROWEST_WRAP = 40, WIDEST_WRAP = 100, RAGGED_MARGIN = 10 };

/* In bytes: 16 characters, or about four words. */
enum { SHORTEST_THAI_SENTENCE = 48 };

/* Words of up to four letters, which are compared several at a time. */
typedef union {
    char text[4];
    uint32_t bytes;
} tiny;

static inline bool among(uint64_t word, const tiny *list, size_t count) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= -(uint32_t)(list[i].bytes == (uint32_t)word);
    return found;
}

static const tiny titles[] = {{"mr"},   {"mrs"}, {"ms"},  {"dr"}, {"prof"}, {"st"},   {"ste"},
                              {"mt"},   {"jr"},  {"sr"},  {"vs"}, {"mme"},  {"mlle"}, {"sgt"},
                              {"capt"}, {"lt"},  {"rev"}, {"cf"}, {"eg"},   {"ie"}};
static const tiny abbreviations[] = {
    {"etc"},  {"appt"}, {"apt"}, {"ave"}, {"blvd"}, {"rd"},  {"dept"}, {"inc"}, {"ltd"}, {"corp"},
    {"esp"},  {"incl"}, {"ft"},  {"sq"},  {"oz"},   {"lb"},  {"lbs"},  {"hr"},  {"hrs"}, {"min"},
    {"mins"}, {"jan"},  {"feb"}, {"aug"}, {"sept"}, {"oct"}, {"nov"},  {"dec"}};
static const ctrf_short openers[] = {
    {"the"}, {"a"},    {"an"},   {"i"},     {"we"},    {"it"},      {"he"},   {"she"}, {"they"},
    {"you"}, {"this"}, {"that"}, {"there"}, {"these"}, {"my"},      {"our"},  {"but"}, {"and"},
    {"so"},  {"if"},   {"when"}, {"in"},    {"as"},    {"however"}, {"also"}, {"then"}};

static uint64_t short_form(const ctrf_tokens *tokens, const ctrf_token *token) {
    return ctrf_short_word(tokens->words.at + token->word, token->length);
}

/* Thai, Khmer, Burmese, Tibetan, Devanagari's double stroke, Armenian and Ethiopic. */
static bool is_later_terminator(int32_t code) {
    return code == 0xE5A || code == 0xE5B || code == 0x17D4 || code == 0x17D5 || code == 0x104B ||
           code == 0xF0D || code == 0x965 || code == 0x589 || code == 0x1362 || code == 0x1367;
}

static bool is_terminator(int32_t code, ctrf_text_rules rules) {
    if (code < 128)
        return code == '.' || code == '!' || code == '?';
    /* After the ellipsis: doubled marks, then CJK, Arabic and Devanagari ones. */
    return code == CTRF_ELLIPSIS || code == 0x203C || (code >= 0x2047 && code <= 0x2049) ||
           code == 0x3002 || code == 0xFF01 || code == 0xFF0E || code == 0xFF1F || code == 0xFF61 ||
           code == 0x61F || code == 0x6D4 || code == 0x964 ||
           (ctrf_rules_2(rules) && is_later_terminator(code));
}

static bool is_closer(int32_t code, ctrf_text_rules rules) {
    return code == ')' || code == ']' || code == 0xBB || code == 0x300D || code == 0x300F ||
           code == 0xFF09 ||
           (ctrf_rules_2(rules) && (code == 0x3009 || code == 0x300B || code == 0x3011));
}

ctrf_boundary ctrf_boundary_of_stop(const ctrf_tokens *tokens, const ctrf_token *word,
                                    bool touches) {
    uint64_t form = short_form(tokens, word);
    if (word->length == 1 && word->flags & CTRF_TOKEN_WORD) {
        bool initial = word->flags & CTRF_TOKEN_CAPITAL || (!touches && form != 'a');
        return initial && form != 'i' ? CTRF_BOUNDARY_IF_OPENER : CTRF_BOUNDARY_STOP;
    }
    if (word->length > sizeof(tiny))
        return form == (ctrf_short){"approx"}.bytes ? CTRF_BOUNDARY_IF_CAPITAL : CTRF_BOUNDARY_STOP;
    if (among(form, titles, CTRF_LENGTH(titles)))
        return CTRF_BOUNDARY_IF_OPENER;
    return among(form, abbreviations, CTRF_LENGTH(abbreviations)) ? CTRF_BOUNDARY_IF_CAPITAL
                                                                  : CTRF_BOUNDARY_STOP;
}

/* The boundary that the last token leaves behind it. */
static ctrf_boundary boundary_after(const ctrf_tokens *tokens, const char *text, ctrf_input in,
                                    ctrf_char first) {
    const ctrf_token *token = &tokens->list.at[tokens->list.size - 1];
    if (token->flags & CTRF_TOKEN_WORD) /* "a.m." */
        return text[token->end - 1] == '.' ? CTRF_BOUNDARY_IF_OPENER : CTRF_BOUNDARY_NONE;
    if (!is_terminator(first.code, in.rules))
        return CTRF_BOUNDARY_NONE;
    if (first.code != '.' || token->length > 1 || tokens->list.size == 1)
        return CTRF_BOUNDARY_STOP;
    bool touches = token[-1].end == token->start;
    if (!touches && ctrf_read_char(text + token->end, in).kind == CTRF_CHAR_DIGIT) /* " .5" */
        return CTRF_BOUNDARY_NONE;
    if (token[-1].flags == (CTRF_TOKEN_NUMBER | CTRF_TOKEN_SENTENCE) && token[-1].length <= 2)
        return CTRF_BOUNDARY_NONE; /* "1. The bed" */
    return ctrf_boundary_of_stop(tokens, token - 1, touches);
}

/* Whether a mark after a full stop still belongs to the sentence that it ends. */
static bool trails(const ctrf_token *token, ctrf_char first, ctrf_text_rules rules) {
    if (token->flags & (CTRF_TOKEN_WORD | CTRF_TOKEN_NUMBER))
        return false;
    bool quote = first.code == '"' || first.code == '\'';
    return is_terminator(first.code, rules) || is_closer(first.code, rules) ||
           first.kind == CTRF_CHAR_PICTURE || (quote && token[-1].end == token->start);
}

ctrf_boundary ctrf_place_token(ctrf_tokens *tokens, const char *text, ctrf_input in,
                               ctrf_boundary before) {
    ctrf_token *token = &tokens->list.at[tokens->list.size - 1];
    ctrf_char first = ctrf_read_char(text + token->start, in);
    ctrf_boundary after = boundary_after(tokens, text, in, first);
    if (before == CTRF_BOUNDARY_NONE)
        return after;
    if (before != CTRF_BOUNDARY_BREAK && trails(token, first, in.rules))
        return CTRF_MAX(before, after);
    bool opens = before == CTRF_BOUNDARY_BREAK;
    if (before == CTRF_BOUNDARY_STOP)
        opens = first.code != ',' && first.code != ';';
    else if (!opens && first.capital)
        opens = before == CTRF_BOUNDARY_IF_CAPITAL ||
                (CTRF_LISTED(short_form(tokens, token), openers) &&
                 ctrf_read_char(text + token->end, in).code != '.');
    token->flags |= opens ? CTRF_TOKEN_SENTENCE : 0;
    return after;
}

/* Thai and Lao have no full stop, but a space. It also sets off names, numbers and the items of a
 * list, so it counts only after a long run, and before more of the script. */
ctrf_boundary ctrf_boundary_of_run(ctrf_char first, const char *start, const char *end,
                                   ctrf_input in) {
    if (first.code >= 0xF00 || end - start < SHORTEST_THAI_SENTENCE || end == in.end || *end != ' ')
        return CTRF_BOUNDARY_NONE;
    while (end < in.end && *end == ' ')
        end++;
    ctrf_char next = ctrf_read_char(end, in);
    bool repeats = next.code == 0xE46 || next.code == 0xEC6; /* the sign that doubles a word */
    return next.kind == CTRF_CHAR_UNSPACED && !repeats ? CTRF_BOUNDARY_STOP : CTRF_BOUNDARY_NONE;
}

bool ctrf_is_pause(const char *word, size_t length) {
    if (length == 1)
        return *word == ',' || *word == ';' || *word == ':';
    if (!(*word & 0x80))
        return false;
    /* Full-width, ideographic and half-width marks, then Arabic, Burmese and Ethiopic ones. */
    ctrf_char c = ctrf_read_char(word, (ctrf_input){word + length, CTRF_LATEST_RULES});
    return c.code == 0xFF0C || c.code == ';' || c.code == ':' || c.code == 0x3001 ||
           c.code == 0xFF64 || c.code == 0x60C || c.code == 0x61B || c.code == 0x104A ||
           c.code == 0x1363;
}

/* Characters before the first `stop` or line feed, counted only as far as matters. */
static size_t width_until(const char *at, const char *end, char stop) {
    size_t size = (size_t)CTRF_MIN(end - at, 3 * WIDEST_WRAP), width = 0;
    const char *found = memchr(at, '\n', size);
    size = found ? (size_t)(found - at) : size;
    found = memchr(at, stop, size);
    size = found ? (size_t)(found - at) : size;
    for (size_t i = 0; i < size; i++)
        width += (at[i] & 0xC0) != 0x80;
    return CTRF_MIN(width, WIDEST_WRAP + 1);
}

bool ctrf_line_ends_sentence(const char *line, const char *line_end, const char *next,
                             ctrf_input in) {
    if (line_end[-1] == ',' || line_end[-1] == ';')
        return false;
    size_t above = width_until(line, line_end, '\r'), below = width_until(next, in.end, '\r');
    /* A wrapping program would have kept the next word on this line. */
    bool had_room = above + 1 + width_until(next, in.end, ' ') + RAGGED_MARGIN < below;
    ctrf_char first = ctrf_read_char(next, in);
    if (first.kind == CTRF_CHAR_LETTER && !first.capital)
        return had_room;
    bool bullet = first.code == '-' || first.code == '*' || first.code == 0x2022;
    return had_room || bullet || above < NARROWEST_WRAP || CTRF_MAX(above, below) > WIDEST_WRAP;
}
