#include "readout/terms.h"

#include <math.h>

enum { DENIES = 1 << 24, CONTRASTS = 1 << 25, DENIES_BACK = 1 << 26 };
enum { SENTENCE_EDGE = CTRF_UNKNOWN_WORD - 1 };

/* Reviews give their verdict first and last, in short sentences, and after a "but". */
const ctrf_emphasis ctrf_default_emphasis = {.opening = 0.8F,
                                             .opening_decay = 0.846F,
                                             .opening_reach = 32,
                                             .closing = 0.25F,
                                             .closing_decay = 0.967F,
                                             .closing_reach = 120,
                                             .typical_sentence = 15,
                                             .before_contrast = 0.6F,
                                             .denial_reach = 4};

bool ctrf_emphasis_is_sound(const ctrf_emphasis *e) {
    const float shares[] = {e->opening / 100, e->opening_decay,           e->closing / 100,
                            e->closing_decay, e->typical_sentence / 1000, e->before_contrast};
    for (size_t i = 0; i < CTRF_LENGTH(shares); i++)
        if (!(shares[i] >= 0 && shares[i] <= 1))
            return false;
    return e->denial_reach < 32;
}

void ctrf_terms_transfer(ctrf_archive *archive, ctrf_terms *terms) {
    CTRF_ARCHIVE_VALUE(archive, "terms.opening", terms->emphasis.opening);
    CTRF_ARCHIVE_VALUE(archive, "terms.opening_decay", terms->emphasis.opening_decay);
    CTRF_ARCHIVE_VALUE(archive, "terms.opening_reach", terms->emphasis.opening_reach);
    CTRF_ARCHIVE_VALUE(archive, "terms.closing", terms->emphasis.closing);
    CTRF_ARCHIVE_VALUE(archive, "terms.closing_decay", terms->emphasis.closing_decay);
    CTRF_ARCHIVE_VALUE(archive, "terms.closing_reach", terms->emphasis.closing_reach);
    CTRF_ARCHIVE_VALUE(archive, "terms.typical_sentence", terms->emphasis.typical_sentence);
    CTRF_ARCHIVE_VALUE(archive, "terms.before_contrast", terms->emphasis.before_contrast);
    CTRF_ARCHIVE_VALUE(archive, "terms.denial_reach", terms->emphasis.denial_reach);
    ctrf_archive_strings(archive, "terms.pairs", &terms->pairs, CTRF_PAIR_BYTES);
    CTRF_ARCHIVE_VECTOR(archive, "terms.documents", terms->documents);
    CTRF_ARCHIVE_VECTOR(archive, "terms.valences", terms->valences);
}

void ctrf_terms_free(ctrf_terms *terms) {
    CTRF_FREE_ALL(terms->traits.at, terms->documents.at, terms->valences.at);
    ctrf_strings_free(&terms->pairs);
}

static void flag_words(ctrf_terms *terms, const ctrf_vocabulary *vocabulary,
                       const ctrf_strings *list, uint32_t flag) {
    for (size_t i = 0; i < ctrf_strings_size(list); i++) {
        uint32_t word = ctrf_strings_translate(list, i, &vocabulary->words);
        if (word != CTRF_NONE)
            terms->traits.at[word] |= flag;
    }
}

ctrf_status_t ctrf_terms_open(ctrf_terms *terms, const ctrf_vocabulary *vocabulary,
                              const ctrf_pipeline *pipeline, ctrf_error_t *error) {
    size_t words = ctrf_strings_size(&vocabulary->words);
    CTRF_TRY(CTRF_RESIZE(terms->traits, words + 1, error));
    for (size_t word = 0; word < words; word++) {
        size_t length;
        const char *text = ctrf_strings_get(&vocabulary->words, word, &length);
        length = ctrf_prefix_length(text, length, vocabulary->stem_letters);
        terms->traits.at[word] =
            ctrf_word_of(ctrf_strings_find_padded(&vocabulary->words, text, length));
    }
    terms->traits.at[words] = CTRF_UNKNOWN_WORD;
    flag_words(terms, vocabulary, &pipeline->denying_words, DENIES);
    flag_words(terms, vocabulary, &pipeline->denying_words_after, DENIES_BACK);
    flag_words(terms, vocabulary, &pipeline->contrast_words, CONTRASTS);
    terms->denies_back = ctrf_strings_size(&pipeline->denying_words_after) > 0;
    return CTRF_OK;
}

void ctrf_reading_free(ctrf_reading *reading) {
    free(reading->emphases.at);
    free(reading->words.at);
    free(reading->pairs.at);
    free(reading->keys.at);
    free(reading->found.at);
    free(reading->places.at);
}

static uint32_t traits_of(const ctrf_terms *terms, uint32_t token) {
    uint32_t traits = terms->traits.at[CTRF_MIN(ctrf_word_of(token), terms->traits.size - 1)];
    return token & CTRF_IS_STEM ? ctrf_word_of(traits) : traits;
}

/* In a bag of words every token is a sentence, and order means nothing. */
static bool is_bag(const ctrf_record *record) {
    return record->count.sentences == record->count.tokens;
}

/* Denies the words before each one such as Japanese "ない", as far as a denial reaches forwards. */
static void deny_backwards(ctrf_reading *reading, const ctrf_terms *terms,
                           const ctrf_record *record) {
    uint32_t reach = 0;
    for (size_t i = record->count.tokens; i-- > 0;) {
        uint32_t token = record->tokens[i], traits = traits_of(terms, token);
        if (traits & (DENIES | CONTRASTS) || !(token & (CTRF_IS_WORD | CTRF_IS_NUMBER)))
            reach = 0;
        if (traits & DENIES_BACK) {
            reach = terms->emphasis.denial_reach;
        } else if (reach) {
            reach--;
            if (reading->words.at[i])
                reading->words.at[i] = (uint32_t)ctrf_word_term(ctrf_word_of(token), true);
            if (reading->keys.at[i])
                reading->keys.at[i] |= UINT64_C(1) << 48;
        }
        reach = token & CTRF_OPENS_SENTENCE ? 0 : reach;
    }
}

ctrf_status_t ctrf_read_keys(ctrf_reading *reading, const ctrf_terms *terms,
                             const ctrf_record *record, ctrf_error_t *error) {
    size_t count = record->count.tokens;
    CTRF_TRY(CTRF_RESIZE(reading->words, count, error));
    CTRF_TRY(CTRF_RESIZE(reading->keys, count, error));
    uint32_t *restrict words = reading->words.at;
    uint64_t *restrict keys = reading->keys.at;
    uint64_t previous = 0, present = is_bag(record) ? 0 : UINT64_MAX;
    uint32_t reach = 0, full_reach = (1U << terms->emphasis.denial_reach) - 1;
    /* Masks in place of branches, which would be taken at random. */
    for (size_t i = 0; i < count; i++) {
        uint32_t token = record->tokens[i], traits = traits_of(terms, token);
        uint32_t continues = !(token & CTRF_OPENS_SENTENCE);
        uint32_t plain =
            !(traits & (DENIES | CONTRASTS)) & !!(token & (CTRF_IS_WORD | CTRF_IS_NUMBER));
        reach &= -(continues & plain);
        uint32_t denied = reach & 1;
        reach = reach >> 1 | !!(traits & DENIES) * full_reach;

        uint32_t word = ctrf_word_of(token);
        uint64_t stem = ctrf_word_of(traits);
        words[i] = (uint32_t)ctrf_word_term(word, denied) & -(uint32_t)(word != CTRF_UNKNOWN_WORD);
        previous = SENTENCE_EDGE ^ ((SENTENCE_EDGE ^ previous) & -(uint64_t)continues);
        keys[i] = (previous | stem << 24 | (uint64_t)(2 + denied) << 48) & present;
        previous = stem;
    }
    if (terms->denies_back)
        deny_backwards(reading, terms, record);
    return CTRF_OK;
}

uint64_t ctrf_renumber_pair(uint64_t key, const ctrf_ids *numbers) {
    for (int shift = 0; shift <= 24; shift += 24) {
        uint64_t word = ctrf_word_of((uint32_t)(key >> shift));
        if (word >= numbers->size)
            continue; /* an unknown word, or the edge of a sentence */
        if (numbers->at[word] == CTRF_NONE)
            return 0;
        key ^= (word ^ numbers->at[word]) << shift;
    }
    return key;
}

static void set_emphases(float *restrict emphases, const ctrf_terms *terms,
                         const ctrf_record *record) {
    size_t count = record->count.tokens;
    if (is_bag(record)) {
        for (size_t i = 0; i < count; i++)
            emphases[i] = 1;
        return;
    }
    const ctrf_emphasis e = terms->emphasis;
    size_t end = count;
    float contrast = 1;
    for (size_t i = count; i-- > 0;) {
        emphases[i] = contrast;
        if (traits_of(terms, record->tokens[i]) & CONTRASTS)
            contrast = e.before_contrast;
        if (record->tokens[i] & CTRF_OPENS_SENTENCE) {
            float brevity = sqrtf(sqrtf(e.typical_sentence / (float)(end - i)));
            while (end > i)
                emphases[--end] *= brevity;
            contrast = 1;
        }
    }
    float extra = e.opening;
    for (size_t i = 0; i < CTRF_MIN(count, e.opening_reach); i++, extra *= e.opening_decay)
        emphases[i] *= 1 + extra;
    extra = e.closing;
    for (size_t i = 0; i < CTRF_MIN(count, e.closing_reach); i++, extra *= e.closing_decay)
        emphases[count - 1 - i] *= 1 + extra;
}

static void find_pairs(ctrf_reading *reading, const ctrf_terms *terms) {
    const ctrf_strings table = terms->pairs;
    const uint64_t *keys = reading->keys.at;
    uint32_t first = (uint32_t)ctrf_first_pair_term(terms);
    for (size_t i = 0; i < reading->keys.size; i++)
        ctrf_strings_prefetch(&table, (const char *)&keys[i], CTRF_PAIR_BYTES);
    for (size_t i = 0; i < reading->keys.size; i++) {
        uint32_t pair = ctrf_strings_find_padded(&table, (const char *)&keys[i], CTRF_PAIR_BYTES);
        reading->pairs.at[i] = (first + pair) & -(uint32_t)(pair != CTRF_NONE);
        __builtin_prefetch(&reading->places.at[reading->pairs.at[i]]);
    }
}

/* Replaces each token's term by its place in `found`. Entries of `places` count from `origin`,
 * which rises with each document, so older ones need no clearing. */
static void count_terms(ctrf_reading *reading, uint32_t *restrict terms) {
    ctrf_found_term *restrict found = reading->found.at;
    uint32_t *restrict places = reading->places.at;
    const float *emphases = reading->emphases.at;
    uint32_t size = (uint32_t)reading->found.size, origin = reading->origin;
    for (size_t i = 0; i < reading->emphases.size; i++) {
        uint32_t term = terms[i], place = places[term] - origin, fresh = places[term] < origin;
        place ^= (place ^ size) & -fresh;
        found[size].term = term;
        size += fresh;
        terms[i] = place;
        places[term] = origin + place;
    }
    for (size_t place = reading->found.size; place < size; place++)
        found[place].count = found[place].emphasis = 0;
    for (size_t i = 0; i < reading->emphases.size; i++) {
        found[terms[i]].count++;
        found[terms[i]].emphasis += emphases[i];
    }
    reading->found.size = size;
}

ctrf_status_t ctrf_read_terms(ctrf_reading *reading, const ctrf_terms *terms,
                              const ctrf_record *record, ctrf_error_t *error) {
    size_t count = record->count.tokens;
    CTRF_TRY(ctrf_read_keys(reading, terms, record, error));
    CTRF_TRY(CTRF_RESIZE(reading->emphases, count, error));
    CTRF_TRY(CTRF_ZEROED(reading->pairs, count, error));
    CTRF_TRY(CTRF_RESERVE(reading->found, 2 * count + 2, error));
    reading->origin += (uint32_t)reading->found.size;
    if (reading->places.size < ctrf_term_count(terms) || reading->origin > INT32_MAX) {
        CTRF_TRY(CTRF_ZEROED(reading->places, ctrf_term_count(terms), error));
        reading->origin = 1;
    }
    reading->places.at[0] = reading->origin;
    set_emphases(reading->emphases.at, terms, record);
    reading->found.at[0] = (ctrf_found_term){0};
    reading->found.size = 1;
    count_terms(reading, reading->words.at);
    reading->found_words = reading->found.size;
    if (ctrf_strings_size(&terms->pairs)) {
        find_pairs(reading, terms);
        count_terms(reading, reading->pairs.at);
    }
    return CTRF_OK;
}
