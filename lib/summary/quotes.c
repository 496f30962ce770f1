#include "summary/quotes.h"

#include "summary/folding.h"

/* Quotes that share this much of all their words are alike. Unrelated ones share up to 0.3. */
static const float ALIKE = 0.5F;

/* The multiplier of Fibonacci hashing, which mixes a number into its top bits. */
static const uint64_t FIBONACCI = 0x9E3779B97F4A7C15U;

/* Scripts that UTF-8 gives three bytes include those without spaces. */
enum { THREE_BYTE_LEAD = 0xE0 };

ctrf_status_t ctrf_quotes_reserve(ctrf_quotes *quotes, size_t capacity, ctrf_arena *arena,
                                  ctrf_error_t *error) {
    if (quotes->capacity)
        return CTRF_OK;
    void *room;
    CTRF_TRY(ctrf_arena_take(arena, capacity * sizeof(ctrf_quote), &room, error));
    if (room)
        *quotes = (ctrf_quotes){.at = room, .capacity = (uint16_t)capacity};
    return CTRF_OK;
}

/* `text` ends with a byte that is in no word. No branch depends on where a word ends. */
static void note_words(uint64_t *words, const unsigned char *text, size_t length) {
    uint64_t word = 0, low = 0, high = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned byte = text[i] | (text[i] < 0x80 ? 0x20 : 0);
        bool inside = (byte - 'a' < 26) | ((unsigned)text[i] - '0' < 10) | (byte >= 0x80);
        bool ends = !inside | (byte >= THREE_BYTE_LEAD);
        uint64_t bit = (uint64_t)(ends & (word != 0)) << (word >> 58), half = -(word >> 57 & 1);
        low |= bit & ~half;
        high |= bit & half;
        word = ((word & -(uint64_t)!ends) + (byte & -(uint64_t)inside)) * FIBONACCI;
    }
    words[0] = low;
    words[1] = high;
}

void ctrf_quote_make(ctrf_quote *quote, const ctrf_passage *passage, float merit) {
    quote->merit = merit;
    ctrf_passage_copy(passage, quote->text, sizeof quote->text);
    size_t length = strlen(quote->text);
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= (unsigned char)quote->text[i];
    char folded[CTRF_FOLDED_SIZE];
    if (bits & 0x80)
        note_words(quote->words, (unsigned char *)folded,
                   ctrf_fold_words(quote->text, length, folded));
    else
        note_words(quote->words, (unsigned char *)quote->text, length + 1);
}

static bool alike(const ctrf_quote *one, const ctrf_quote *other) {
    int both = 0, either = 0;
    for (size_t i = 0; i < CTRF_LENGTH(one->words); i++) {
        both += __builtin_popcountll(one->words[i] & other->words[i]);
        either += __builtin_popcountll(one->words[i] | other->words[i]);
    }
    return (float)both >= ALIKE * (float)either;
}

void ctrf_quotes_offer(ctrf_quotes *quotes, const ctrf_quote *quote) {
    if (!ctrf_quotes_want(quotes, quote->merit))
        return;
    size_t place = 0;
    for (; place < quotes->size && quotes->at[place].merit >= quote->merit; place++)
        if (alike(&quotes->at[place], quote))
            return;
    size_t kept = place;
    for (size_t i = place; i < quotes->size; i++)
        if (!alike(&quotes->at[i], quote) && kept++ != i)
            quotes->at[kept - 1] = quotes->at[i];
    kept = CTRF_MIN(kept, quotes->capacity - 1U);
    memmove(quotes->at + place + 1, quotes->at + place, (kept - place) * sizeof *quote);
    quotes->at[place] = *quote;
    quotes->size = (uint16_t)(kept + 1);
    quotes->least = quotes->size == quotes->capacity ? quotes->at[kept].merit : 0;
}

void ctrf_quotes_offer_all(ctrf_quotes *quotes, const ctrf_quotes *others) {
    for (size_t i = 0; i < others->size; i++)
        ctrf_quotes_offer(quotes, &others->at[i]);
}
