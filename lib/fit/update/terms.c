#include "fit/update/terms.h"

#include "fit/readout/pairs.h"
#include "readout/blocks.h"

#include <math.h>

enum { NEW_PAIRS_ONE_IN = 8 }; /* the room that is kept free of inherited pairs */

typedef struct {
    const ctrf_model_t *base;
    ctrf_readout *readout;
    ctrf_ids origins; /* each term's number in the base model, or 0 */
} heir;

static ctrf_status_t append_term(heir *h, size_t old_term, bool seen, ctrf_error_t *error) {
    CTRF_TRY(CTRF_PUSH(h->origins, (uint32_t)old_term, error));
    CTRF_TRY(CTRF_PUSH(h->readout->terms.valences,
                       seen ? h->base->readout.terms.valences.at[old_term] : 0, error));
    return CTRF_PUSH(h->readout->terms.documents,
                     seen ? h->base->readout.terms.documents.at[old_term] : 0, error);
}

/* A new word has so far been read as its stem, and goes on from there. */
static ctrf_status_t inherit_words(heir *h, ctrf_error_t *error) {
    const ctrf_strings *words = &h->readout->vocabulary->words;
    const ctrf_vocabulary *old = &h->base->vocabulary;
    CTRF_TRY(append_term(h, 0, false, error));
    for (size_t word = 0; word < ctrf_strings_size(words); word++) {
        size_t length;
        const char *text = ctrf_strings_get(words, word, &length);
        uint32_t known = ctrf_strings_find_padded(&old->words, text, length);
        bool seen = known != CTRF_NONE;
        if (!seen && old->stem_letters)
            known = ctrf_strings_find_padded(&old->words, text,
                                             ctrf_prefix_length(text, length, old->stem_letters));
        for (int denied = 0; denied < 2; denied++)
            CTRF_TRY(append_term(h, known == CTRF_NONE ? 0 : ctrf_word_term(known, denied), seen,
                                 error));
    }
    return CTRF_OK;
}

/* The fewest documents that leave at most `room` of the pairs. */
static float least_documents(const float *documents, size_t pairs, size_t room) {
    float least = 0;
    for (size_t kept = pairs; kept > room;) {
        least = floorf(least + least / 4 + 1);
        kept = 0;
        for (size_t pair = 0; pair < pairs; pair++)
            kept += documents[pair] >= least;
    }
    return least;
}

static ctrf_status_t translate_pairs(heir *h, size_t room, const ctrf_ids *numbers,
                                     ctrf_error_t *error) {
    const ctrf_readout *old = &h->base->readout;
    ctrf_pair_table *pairs = &h->readout->terms.pairs;
    size_t first = ctrf_first_pair_term(&old->terms), count = old->terms.pairs.keys.size;
    float least = least_documents(old->terms.documents.at + first, count, room);
    for (size_t pair = 0; pair < count; pair++) {
        uint64_t key = ctrf_renumber_pair(old->terms.pairs.keys.at[pair], numbers);
        if (!key || old->terms.documents.at[first + pair] < least)
            continue;
        size_t before = pairs->keys.size;
        CTRF_TRY(ctrf_pair_table_add(pairs, key, error));
        if (pairs->keys.size > before)
            CTRF_TRY(append_term(h, first + pair, true, error));
    }
    return CTRF_OK;
}

static ctrf_status_t inherit_pairs(heir *h, size_t room, ctrf_error_t *error) {
    const ctrf_strings *old = &h->base->vocabulary.words;
    size_t most = CTRF_MIN(h->base->readout.terms.pairs.keys.size, room);
    CTRF_TRY(
        ctrf_pair_table_reserve(&h->readout->terms.pairs, most + most / NEW_PAIRS_ONE_IN, error));
    ctrf_ids numbers = {0};
    CTRF_TRY(CTRF_RESIZE(numbers, ctrf_strings_size(old), error));
    for (size_t word = 0; word < numbers.size; word++)
        numbers.at[word] = ctrf_strings_translate(old, word, &h->readout->vocabulary->words);
    ctrf_status_t status = translate_pairs(h, room, &numbers, error);
    free(numbers.at);
    return status;
}

static ctrf_status_t inherit(heir *h, const ctrf_training_set *set, ctrf_error_t *error) {
    if (ctrf_readout_reads_terms(h->readout)) {
        size_t room = ctrf_room_for_pairs(set, h->readout);
        CTRF_TRY(inherit_words(h, error));
        CTRF_TRY(inherit_pairs(h, room - room / NEW_PAIRS_ONE_IN, error));
        CTRF_TRY(ctrf_add_pairs(set, h->readout, error));
        while (h->origins.size < ctrf_term_count(&h->readout->terms))
            CTRF_TRY(append_term(h, 0, false, error));
    }
    return ctrf_blocks_allocate(h->readout, &h->base->readout, &h->origins, error);
}

ctrf_status_t ctrf_inherit_terms(const ctrf_training_set *set, const ctrf_model_t *base,
                                 ctrf_readout *readout, ctrf_error_t *error) {
    heir h = {.base = base, .readout = readout};
    ctrf_status_t status = inherit(&h, set, error);
    free(h.origins.at);
    return status;
}
