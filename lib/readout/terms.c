#include "readout/terms.h"

#include <math.h>

enum { DENIES = 1 << 24, CONTRASTS = 1 << 25, DENIES_BACK = 1 << 26 };
enum { SENTENCE_EDGE = CTRF_UNKNOWN_WORD - 1 };
/* A pair's key is its first stem, its second stem above that, and these. */
static const uint64_t DENIED_PAIR = UINT64_C(1) << 48, ANY_PAIR = UINT64_C(1) << 49;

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
    ctrf_pair_table_transfer(archive, "terms.pairs", &terms->pairs);
    CTRF_ARCHIVE_VECTOR(archive, "terms.documents", terms->documents);
    CTRF_ARCHIVE_VECTOR(archive, "terms.valences", terms->valences);
}

void ctrf_terms_free(ctrf_terms *terms) {
    CTRF_FREE_ALL(terms->traits.at, terms->documents.at, terms->valences.at);
    ctrf_pair_table_free(&terms->pairs);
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
    CTRF_FREE_ALL(reading->emphases.at, reading->words.at, reading->pairs.at, reading->keys.at,
                  reading->found.at, reading->turns.at, reading->firsts.at, reading->places.at);
}

static uint32_t traits_of(const ctrf_terms *terms, uint32_t token) {
    uint32_t traits = terms->traits.at[CTRF_MIN(ctrf_word_of(token), terms->traits.size - 1)];
    return token & CTRF_IS_STEM ? ctrf_word_of(traits) : traits;
}

/* In a bag of words every token is a sentence, and order means nothing. */
static bool is_bag(const ctrf_record *record) {
    return record->count.sentences == record->count.tokens;
}

static void deny(ctrf_reading *reading, size_t token) {
    if (reading->words.at[token])
        reading->words.at[token] =
            (uint32_t)ctrf_word_term((reading->words.at[token] - 1) / 2, true);
    if (reading->keys.at[token])
        reading->keys.at[token] |= DENIED_PAIR;
}

static bool ends_denial(uint32_t token, uint32_t traits) {
    return traits & (DENIES | CONTRASTS) || !(token & (CTRF_IS_WORD | CTRF_IS_NUMBER));
}

static void deny_forwards(ctrf_reading *reading, const ctrf_terms *terms, const ctrf_record *record,
                          size_t denier) {
    size_t end = CTRF_MIN(record->count.tokens, denier + 1 + terms->emphasis.denial_reach);
    for (size_t i = denier + 1; i < end; i++) {
        uint32_t token = record->tokens[i];
        if (token & CTRF_OPENS_SENTENCE || ends_denial(token, traits_of(terms, token)))
            return;
        deny(reading, i);
    }
}

/* Denies the words before each one such as Japanese "ない", as far as a denial reaches forwards. */
static void deny_backwards(ctrf_reading *reading, const ctrf_terms *terms,
                           const ctrf_record *record) {
    uint32_t reach = 0;
    for (size_t i = record->count.tokens; i-- > 0;) {
        uint32_t token = record->tokens[i], traits = traits_of(terms, token);
        if (ends_denial(token, traits))
            reach = 0;
        if (traits & DENIES_BACK) {
            reach = terms->emphasis.denial_reach;
        } else if (reach) {
            reach--;
            deny(reading, i);
        }
        reach = token & CTRF_OPENS_SENTENCE ? 0 : reach;
    }
}

/* Fills the words and keys as if nothing were denied, and the turns. It has masks in place of
 * branches, which would be taken at random. */
static void read_tokens(ctrf_reading *reading, const ctrf_terms *terms, const ctrf_record *record) {
    size_t count = record->count.tokens, turn_count = 0;
    const uint32_t *tokens = record->tokens;
    uint32_t *restrict words = reading->words.at, *restrict turns = reading->turns.at;
    uint32_t *restrict stems = reading->places.at;
    uint64_t *restrict keys = reading->keys.at;
    const uint32_t *traits = terms->traits.at, unknown = (uint32_t)terms->traits.size - 1;
    stems[0] = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t token = tokens[i], own = traits[CTRF_MIN(ctrf_word_of(token), unknown)];
        stems[i + 1] = own;
        turns[turn_count] = (uint32_t)i;
        turn_count += ((own & (DENIES | CONTRASTS)) | (token & CTRF_OPENS_SENTENCE)) != 0;
    }
    reading->turns.size = turn_count;
    uint64_t present = is_bag(record) ? 0 : UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = ctrf_word_of(tokens[i]), stem = ctrf_word_of(stems[i + 1]);
        uint32_t before = ctrf_word_of(stems[i]);
        before = tokens[i] & CTRF_OPENS_SENTENCE ? SENTENCE_EDGE : before;
        words[i] = (uint32_t)ctrf_word_term(word, false) & -(uint32_t)(word != CTRF_UNKNOWN_WORD);
        keys[i] = (before | (uint64_t)stem << 24 | ANY_PAIR) & present;
    }
}

ctrf_status_t ctrf_read_keys(ctrf_reading *reading, const ctrf_terms *terms,
                             const ctrf_record *record, ctrf_error_t *error) {
    size_t count = record->count.tokens;
    CTRF_TRY(CTRF_RESIZE(reading->words, count, error));
    CTRF_TRY(CTRF_RESIZE(reading->keys, count, error));
    CTRF_TRY(CTRF_RESERVE(reading->turns, count, error));
    CTRF_TRY(CTRF_RESERVE(reading->places, count + 1, error));
    read_tokens(reading, terms, record);
    for (size_t t = 0; t < reading->turns.size; t++)
        if (traits_of(terms, record->tokens[reading->turns.at[t]]) & DENIES)
            deny_forwards(reading, terms, record, reading->turns.at[t]);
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

/* Rewrites up to FILL_STEP values past the end, which a vector's slack allows. */
static void fill(float *values, size_t count, float value) {
    enum { FILL_STEP = CTRF_SLACK / sizeof(float) };
    for (size_t i = 0; i < count; i += FILL_STEP)
        for (size_t j = 0; j < FILL_STEP; j++)
            values[i + j] = value;
}

static void set_emphases(ctrf_reading *reading, const ctrf_terms *terms,
                         const ctrf_record *record) {
    size_t count = record->count.tokens;
    float *restrict emphases = reading->emphases.at;
    if (is_bag(record)) {
        fill(emphases, count, 1);
        return;
    }
    const ctrf_emphasis e = terms->emphasis;
    size_t start = 0, contrast = 0; /* of the sentence so far */
    for (size_t t = 0; t <= reading->turns.size; t++) {
        size_t i = t < reading->turns.size ? reading->turns.at[t] : count;
        if (i == count || record->tokens[i] & CTRF_OPENS_SENTENCE) {
            float brevity = sqrtf(sqrtf(e.typical_sentence / (float)CTRF_MAX(i - start, 1)));
            fill(emphases + start, contrast - start, brevity * e.before_contrast);
            fill(emphases + contrast, i - contrast, brevity);
            start = contrast = i;
        } else if (traits_of(terms, record->tokens[i]) & CONTRASTS) {
            contrast = i;
        }
    }
    float extra = e.opening;
    for (size_t i = 0; i < CTRF_MIN(count, e.opening_reach); i++, extra *= e.opening_decay)
        emphases[i] *= 1 + extra;
    extra = e.closing;
    for (size_t i = 0; i < CTRF_MIN(count, e.closing_reach); i++, extra *= e.closing_decay)
        emphases[count - 1 - i] *= 1 + extra;
}

/* Replaces each token's term by its place in `found`. No loop both reads and writes `firsts`: the
 * processor would wait for each store before the next load, since the same term often comes again.
 */
static void count_terms(ctrf_reading *reading, uint32_t *restrict terms) {
    ctrf_found_term *restrict found = reading->found.at;
    uint32_t *restrict firsts = reading->firsts.at, *restrict places = reading->places.at;
    const float *emphases = reading->emphases.at;
    uint32_t count = (uint32_t)reading->emphases.size, size = (uint32_t)reading->found.size;
    for (uint32_t i = count; i-- > 0;)
        __builtin_prefetch(&firsts[terms[i]], 1);
    for (uint32_t i = count; i-- > 0;)
        firsts[terms[i]] = i;
    firsts[0] = count;
    places[count] = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t term = terms[i], first = firsts[term];
        places[i] = size;
        found[size] = (ctrf_found_term){.term = term};
        size += first == i;
        terms[i] = first;
    }
    for (uint32_t i = 0; i < count; i++) {
        ctrf_found_term *term = &found[terms[i] = places[terms[i]]];
        term->count++;
        term->emphasis += emphases[i];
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
    CTRF_TRY(CTRF_RESERVE(reading->firsts, ctrf_term_count(terms), error));
    set_emphases(reading, terms, record);
    reading->found.at[0] = (ctrf_found_term){0};
    reading->found.size = 1;
    count_terms(reading, reading->words.at);
    reading->found_words = reading->found.size;
    if (terms->pairs.keys.size) {
        ctrf_pair_table_find_all(&terms->pairs, reading->keys.at, count,
                                 (uint32_t)ctrf_first_pair_term(terms), reading->pairs.at);
        count_terms(reading, reading->pairs.at);
    }
    return CTRF_OK;
}
