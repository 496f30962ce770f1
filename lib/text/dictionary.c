#include "text/dictionary.h"

#include "text/units.h"

/* Costs are in sixteenths of a bit. An unknown unit is a quarter as likely as a word seen once. */
enum { FRACTION_BITS = 4, UNKNOWN_SURCHARGE = 2 << FRACTION_BITS };

void ctrf_dictionary_free(ctrf_dictionary *dictionary) {
    ctrf_strings_free(&dictionary->words);
    CTRF_FREE_ALL(dictionary->counts.at, dictionary->prefixes.at);
    *dictionary = (ctrf_dictionary){0};
}

ctrf_status_t ctrf_dictionary_add(ctrf_dictionary *dictionary, const char *word, size_t length,
                                  uint64_t count, ctrf_error_t *error) {
    uint32_t id, bounded = (uint32_t)CTRF_MIN(count, UINT32_MAX);
    CTRF_TRY(ctrf_strings_add(&dictionary->words, word, length, &id, error));
    if (id == dictionary->counts.size)
        return CTRF_PUSH(dictionary->counts, bounded, error);
    dictionary->counts.at[id] = CTRF_MAX(dictionary->counts.at[id], bounded);
    return CTRF_OK;
}

/* Mitchell's logarithm: exact at powers of two, and linear between them. */
static uint32_t log_of(uint64_t count) {
    uint32_t zeros = (uint32_t)__builtin_clzll(count | 1);
    return (63 - zeros) << FRACTION_BITS | (uint32_t)(count << zeros << 1 >> (64 - FRACTION_BITS));
}

static inline uint64_t extend(uint64_t hash, uint64_t unit) {
    return ((hash >> 32 | hash << 32) ^ unit) * 0x9E3779B97F4A7C15U;
}

static inline uint64_t key_of(uint64_t hash) {
    return hash >> 16 | 1;
}

/* The prefix's slot, or the free one where it belongs. */
static inline ctrf_word_prefix *locate(const ctrf_dictionary *dictionary, uint64_t hash) {
    size_t mask = dictionary->prefixes.size - 1;
    for (size_t i = hash >> 36;; i++) {
        ctrf_word_prefix *slot = &dictionary->prefixes.at[i & mask];
        if (slot->key == key_of(hash) || !slot->key)
            return slot;
    }
}

static void index_word(ctrf_dictionary *dictionary, size_t id, uint32_t cost) {
    size_t length;
    const char *at = ctrf_strings_get(&dictionary->words, id, &length);
    ctrf_input in = ctrf_normal_input(at, length);
    uint64_t hash = 0;
    for (size_t units = 0; at < in.end && units < CTRF_LONGEST_WORD; units++) {
        const char *end = ctrf_read_unit(at, in, ctrf_read_char(at, in)).end;
        hash = extend(hash, ctrf_unit_key(at, (size_t)(end - at)));
        ctrf_word_prefix *slot = locate(dictionary, hash);
        slot->key = key_of(hash);
        if (end == in.end)
            slot->cost = cost;
        else if (units + 1 < CTRF_LONGEST_WORD)
            slot->continues = true;
        at = end;
    }
}

ctrf_status_t ctrf_dictionary_open(ctrf_dictionary *dictionary, ctrf_error_t *error) {
    if (ctrf_strings_size(&dictionary->words) != dictionary->counts.size)
        return CTRF_FAIL(
            error, CTRF_ERROR_FORMAT,
            "the model is damaged: its dictionary's words and counts differ in number");
    uint64_t total = 0;
    size_t characters = 0, slots = 1;
    for (size_t id = 0; id < dictionary->counts.size; id++)
        total += dictionary->counts.at[id];
    for (size_t id = 0; id < dictionary->counts.size; id++) {
        size_t length;
        const char *at = ctrf_strings_get(&dictionary->words, id, &length);
        for (ctrf_input in = ctrf_normal_input(at, length); at < in.end; characters++)
            at += ctrf_read_char(at, in).size;
    }
    while (slots <= 2 * characters)
        slots *= 2;
    CTRF_TRY(CTRF_ZEROED(dictionary->prefixes, slots, error));
    dictionary->unknown_cost = log_of(total) + UNKNOWN_SURCHARGE;
    for (size_t id = 0; id < dictionary->counts.size; id++)
        index_word(dictionary, id, 1 + log_of(total) - log_of(dictionary->counts.at[id]));
    return CTRF_OK;
}

/* Viterbi's recurrence from the right: best[i] = min over words w at i of cost(w) + best[i + |w|].
 */
void ctrf_dictionary_break(const ctrf_dictionary *dictionary, const uint64_t *keys, size_t count,
                           uint8_t *lengths) {
    if (!dictionary->prefixes.size) {
        memset(lengths, 0, count);
        return;
    }
    uint32_t best[CTRF_LONGEST_RUN + 1];
    best[count] = 0;
    for (size_t i = count; i-- > 0;) {
        uint32_t least = dictionary->unknown_cost + best[i + 1];
        size_t length = 0;
        uint64_t hash = 0;
        for (size_t end = i; end < count && end - i < CTRF_LONGEST_WORD;) {
            hash = extend(hash, keys[end++]);
            ctrf_word_prefix prefix = *locate(dictionary, hash);
            if (prefix.cost && prefix.cost + best[end] <= least) {
                least = prefix.cost + best[end];
                length = end - i;
            }
            if (!prefix.continues)
                break;
        }
        best[i] = least;
        lengths[i] = (uint8_t)length;
    }
}
