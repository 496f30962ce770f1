#include "text/markup.h"

#include "text/characters.h"

enum { LONGEST_ENTITY = 10, LONGEST_TAG = 2048 };

/* U+00A0 to U+00FF, in order. */
static const ctrf_short latin_entities[] = {
    {"nbsp"},   {"iexcl"},  {"cent"},   {"pound"},  {"curren"}, {"yen"},    {"brvbar"}, {"sect"},
    {"uml"},    {"copy"},   {"ordf"},   {"laquo"},  {"not"},    {"shy"},    {"reg"},    {"macr"},
    {"deg"},    {"plusmn"}, {"sup2"},   {"sup3"},   {"acute"},  {"micro"},  {"para"},   {"middot"},
    {"cedil"},  {"sup1"},   {"ordm"},   {"raquo"},  {"frac14"}, {"frac12"}, {"frac34"}, {"iquest"},
    {"Agrave"}, {"Aacute"}, {"Acirc"},  {"Atilde"}, {"Auml"},   {"Aring"},  {"AElig"},  {"Ccedil"},
    {"Egrave"}, {"Eacute"}, {"Ecirc"},  {"Euml"},   {"Igrave"}, {"Iacute"}, {"Icirc"},  {"Iuml"},
    {"ETH"},    {"Ntilde"}, {"Ograve"}, {"Oacute"}, {"Ocirc"},  {"Otilde"}, {"Ouml"},   {"times"},
    {"Oslash"}, {"Ugrave"}, {"Uacute"}, {"Ucirc"},  {"Uuml"},   {"Yacute"}, {"THORN"},  {"szlig"},
    {"agrave"}, {"aacute"}, {"acirc"},  {"atilde"}, {"auml"},   {"aring"},  {"aelig"},  {"ccedil"},
    {"egrave"}, {"eacute"}, {"ecirc"},  {"euml"},   {"igrave"}, {"iacute"}, {"icirc"},  {"iuml"},
    {"eth"},    {"ntilde"}, {"ograve"}, {"oacute"}, {"ocirc"},  {"otilde"}, {"ouml"},   {"divide"},
    {"oslash"}, {"ugrave"}, {"uacute"}, {"ucirc"},  {"uuml"},   {"yacute"}, {"thorn"},  {"yuml"}};

static const struct {
    ctrf_short name;
    int32_t code;
} other_entities[] = {
    {{"amp"}, 0x26},      {{"quot"}, 0x22},     {{"apos"}, 0x27},     {{"lt"}, 0x3C},
    {{"gt"}, 0x3E},       {{"AMP"}, 0x26},      {{"QUOT"}, 0x22},     {{"LT"}, 0x3C},
    {{"GT"}, 0x3E},       {{"lsquo"}, 0x2018},  {{"rsquo"}, 0x2019},  {{"sbquo"}, 0x201A},
    {{"ldquo"}, 0x201C},  {{"rdquo"}, 0x201D},  {{"bdquo"}, 0x201E},  {{"lsaquo"}, 0x2039},
    {{"rsaquo"}, 0x203A}, {{"ndash"}, 0x2013},  {{"mdash"}, 0x2014},  {{"hellip"}, 0x2026},
    {{"bull"}, 0x2022},   {{"euro"}, 0x20AC},   {{"trade"}, 0x2122},  {{"OElig"}, 0x152},
    {{"oelig"}, 0x153},   {{"Scaron"}, 0x160},  {{"scaron"}, 0x161},  {{"Yuml"}, 0x178},
    {{"ensp"}, 0x2002},   {{"emsp"}, 0x2003},   {{"thinsp"}, 0x2009}, {{"zwnj"}, 0x200C},
    {{"zwj"}, 0x200D},    {{"lrm"}, 0x200E},    {{"rlm"}, 0x200F},    {{"prime"}, 0x2032},
    {{"Prime"}, 0x2033},  {{"larr"}, 0x2190},   {{"rarr"}, 0x2192},   {{"uarr"}, 0x2191},
    {{"darr"}, 0x2193},   {{"hearts"}, 0x2665}, {{"star"}, 0x2606},   {{"starf"}, 0x2605},
    {{"check"}, 0x2713},  {{"minus"}, 0x2212},  {{"le"}, 0x2264},     {{"ge"}, 0x2265},
    {{"ne"}, 0x2260},     {{"asymp"}, 0x2248},  {{"infin"}, 0x221E},  {{"dagger"}, 0x2020},
    {{"permil"}, 0x2030}};

static const ctrf_short block_tags[] = {
    {"br"},   {"p"},    {"div"},   {"li"},      {"ul"},      {"ol"},    {"dl"},    {"dt"},
    {"dd"},   {"tr"},   {"td"},    {"th"},      {"table"},   {"thead"}, {"tbody"}, {"hr"},
    {"h1"},   {"h2"},   {"h3"},    {"h4"},      {"h5"},      {"h6"},    {"pre"},   {"html"},
    {"head"}, {"body"}, {"title"}, {"section"}, {"article"}, {"center"}};
static const ctrf_short inline_tags[] = {
    {"a"},    {"b"},   {"i"},    {"u"},    {"s"},     {"em"},  {"strong"}, {"span"},
    {"font"}, {"img"}, {"sub"},  {"sup"},  {"small"}, {"big"}, {"code"},   {"strike"},
    {"del"},  {"ins"}, {"mark"}, {"cite"}, {"abbr"},  {"tt"},  {"wbr"}};

static int32_t named_entity(const char *name, size_t length) {
    ctrf_short key = {.bytes = 0};
    if (length > sizeof key)
        return -1;
    memcpy(key.text, name, length);
    for (size_t i = 0; i < CTRF_LENGTH(other_entities); i++)
        if (other_entities[i].name.bytes == key.bytes)
            return other_entities[i].code;
    for (size_t i = 0; i < CTRF_LENGTH(latin_entities); i++)
        if (latin_entities[i].bytes == key.bytes)
            return 0xA0 + (int32_t)i;
    return -1;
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

/* Reads what follows the '&'. Leaves `code` alone and returns 0 if that is no entity. */
static size_t read_entity_body(const char *at, const char *end, int32_t *code) {
    bool numeric = at < end && *at == '#';
    const char *name = at + numeric, *stop = name;
    while (stop < end && stop - name < LONGEST_ENTITY &&
           (ctrf_ascii_letter(*stop) || ctrf_ascii_digit(*stop)))
        stop++;
    if (stop == name || stop == end || *stop != ';')
        return 0;
    int32_t found = (numeric ? numeric_entity : named_entity)(name, (size_t)(stop - name));
    if (found < 0)
        return 0;
    *code = found;
    return (size_t)(stop + 1 - at);
}

size_t ctrf_read_entity(const char *at, const char *end, int32_t *code) {
    size_t size = 1;
    *code = '&';
    /* Scraped text is often escaped more than once: "&amp;quot;". */
    for (int depth = 0; depth < 4 && *code == '&'; depth++)
        size += read_entity_body(at + size, end, code);
    return size > 1 ? size : 0;
}

/* Words before the '>' must hold an '=', so that "a<b and c>d" is no tag. */
static const char *read_attributes(const char *at, const char *end) {
    bool words = false, assigns = false;
    for (const char *start = at; at - start < LONGEST_TAG;) {
        ctrf_char c = ctrf_read_char(at, end);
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

const char *ctrf_read_tag(const char *at, const char *end, bool *breaks_line) {
    at += at < end && *at == '/';
    size_t length = 0;
    while (at + length < end && (ctrf_ascii_letter(at[length]) || ctrf_ascii_digit(at[length])))
        length++;
    uint64_t name = ctrf_short_word(at, CTRF_MIN(length, 8));
    *breaks_line = length == 10
                       ? name == (ctrf_short){{'b', 'l', 'o', 'c', 'k', 'q', 'u', 'o'}}.bytes
                       : CTRF_LISTED(name, block_tags);
    return *breaks_line || CTRF_LISTED(name, inline_tags) ? read_attributes(at + length, end)
                                                          : NULL;
}
