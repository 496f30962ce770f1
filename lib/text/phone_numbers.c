#include "text/phone_numbers.h"

/* In digits. Local numbers are as short as many amounts, so they must be more regular. */
enum { SHORTEST_NATIONAL = 9, SHORTEST_AMONG_CODES = 10, SHORTEST_CARD = 13 };
enum { MOST_GROUPS = 12, MOST_LONE_DIGITS = 2, LONGEST_GAP = 3, LONGEST_AMOUNT = 12 };

/* The groups of digits in a number. */
typedef struct {
    size_t count, digits, lone_digits;
    struct {
        size_t digits;
        uint32_t value; /* of its last four digits */
        int32_t gap;    /* the first mark after it */
    } at[MOST_GROUPS];
    bool dialled; /* it has a plus sign, brackets or a leading zero */
    const char *end;
} groups;

static bool is_dash(int32_t code) {
    return code == '-' || ctrf_within(code, 0x2012, 0x2015) || code == 0x2212 || code == 0x30FC;
}

/* The start of the next group: after one dot or stroke, or a few blanks, dashes and brackets. */
static const char *pass_gap(const char *at, ctrf_input in) {
    for (int count = 0; count <= LONGEST_GAP; count++) {
        ctrf_char c = ctrf_read_char(at, in);
        if (c.kind == CTRF_CHAR_DIGIT)
            return at;
        at += c.size;
        if (!count && c.code == '.')
            return ctrf_read_char(at, in).kind == CTRF_CHAR_DIGIT ? at : NULL;
        bool blank = c.kind == CTRF_CHAR_SPACE && (c.code >= ' ' || c.code == '\t');
        if (!blank && !is_dash(c.code) && c.code != '(' && c.code != ')' && c.code != '/')
            break;
    }
    return NULL;
}

static void read_groups(const char *at, ctrf_input in, groups *g) {
    ctrf_char c = ctrf_read_char(at, in);
    g->count = g->digits = g->lone_digits = 0;
    g->dialled = c.code == '+' || c.code == '0';
    at += c.kind == CTRF_CHAR_DIGIT ? 0 : c.size;
    for (; at && g->count < MOST_GROUPS; at = pass_gap(at, in)) {
        size_t digits = 0;
        uint32_t value = 0;
        for (; (c = ctrf_read_char(at, in)).kind == CTRF_CHAR_DIGIT; at += c.size, digits++)
            value = (value * 10 + (uint32_t)(c.code & 15)) % 10000;
        if (!digits || (digits == 1 && g->lone_digits == MOST_LONE_DIGITS))
            return;
        g->dialled |= g->count && g->at[g->count - 1].gap == ')';
        g->lone_digits += digits == 1;
        g->at[g->count].digits = digits;
        g->at[g->count].value = value;
        g->at[g->count++].gap = c.kind == CTRF_CHAR_SPACE ? ' ' : c.code;
        g->digits += digits;
        g->end = at;
    }
}

static bool is_year(const groups *g, size_t i) {
    return g->at[i].digits == 4 && ctrf_within((int32_t)g->at[i].value, 1900, 2099);
}

static bool is_day_or_month(const groups *g, size_t i) {
    return g->at[i].digits <= 2 && g->at[i].value <= 31;
}

static bool starts_with_date(const groups *g) {
    if (g->count < 3 || g->at[0].gap != g->at[1].gap || !is_day_or_month(g, 1))
        return false;
    if (is_year(g, 0) ? is_day_or_month(g, 2) : is_day_or_month(g, 0) && is_year(g, 2))
        return g->count == 3 || g->at[2].gap != g->at[1].gap;
    return is_day_or_month(g, 0) && g->at[2].digits == 2 && g->at[0].gap != ' ' &&
           g->at[2].gap != g->at[1].gap && g->at[0].gap == '/';
}

/* "1 500 000", "12345.67", "1500-2000" or "2019-2020". */
static bool is_amount(const groups *g) {
    const size_t last = g->count - 1;
    if (g->digits > LONGEST_AMOUNT)
        return false;
    if (g->at[last].value % 1000 == 0 && (last ? g->at[last].digits == 3 : g->digits < 10))
        return true;
    if (g->count != 2)
        return false;
    if (g->at[0].gap == '.')
        return g->at[1].digits <= 2;
    return (g->at[0].value % 50 == 0 && g->at[1].value % 50 == 0) ||
           (is_year(g, 0) && is_year(g, 1));
}

static bool is_regular(const groups *g) {
    for (size_t i = 1; i + 1 < g->count; i++)
        if (g->at[i].gap != g->at[0].gap)
            return false;
    return !g->lone_digits;
}

const char *ctrf_phone_number_end(const char *at, ctrf_input in, bool codes, bool *card) {
    groups g;
    read_groups(at, in, &g);
    if (g.digits < (codes && g.count == 1 ? SHORTEST_AMONG_CODES : CTRF_SHORTEST_PHONE_NUMBER) ||
        starts_with_date(&g))
        return NULL;
    if (!g.dialled && (is_amount(&g) || (g.digits < SHORTEST_NATIONAL && !is_regular(&g))))
        return NULL;
    *card = !g.dialled && g.digits >= SHORTEST_CARD;
    return g.end;
}
