#include "corpus/record.h"

#include "base/random.h"
#include "corpus/categories.h"

enum { KEPT_FLAGS = CTRF_TOKEN_WORD | CTRF_TOKEN_SENTENCE | CTRF_TOKEN_NUMBER };

void ctrf_vocabulary_free(ctrf_vocabulary *vocabulary) {
    ctrf_strings_free(&vocabulary->words);
    free(vocabulary->frequencies.at);
    ctrf_seed_phrases_free(&vocabulary->phrases);
    ctrf_strings_free(&vocabulary->feature_names);
    free(vocabulary->features.at);
}

double ctrf_vocabulary_total(const ctrf_vocabulary *vocabulary) {
    double total = 0;
    for (size_t word = 0; word < vocabulary->frequencies.size; word++)
        total += vocabulary->frequencies.at[word];
    return total;
}

void ctrf_encoder_free(ctrf_encoder *encoder) {
    ctrf_annotation_free(&encoder->annotation);
    ctrf_index_free(&encoder->index);
    CTRF_FREE_ALL(encoder->tokens.at, encoder->positions.at, encoder->set_numbers.at,
                  encoder->features.at, encoder->set_ends.at, encoder->known.at, encoder->unseen.at,
                  encoder->entries.at, encoder->keys.at, encoder->sites.at, encoder->linked.at,
                  encoder->phrase.at);
}

ctrf_status_t ctrf_check_cells(size_t tokens, size_t width, ctrf_error_t *error) {
    if (tokens * width <= CTRF_MAX_DOCUMENT_CELLS)
        return CTRF_OK;
    return CTRF_FAIL(error, CTRF_ERROR_LIMIT,
                     "%zu tokens times %zu topics or outputs pass the limit of %d", tokens, width,
                     CTRF_MAX_DOCUMENT_CELLS);
}

ctrf_record ctrf_record_view(const void *block) {
    ctrf_record record;
    memcpy(&record.count, block, sizeof record.count);
    record.sites = (const ctrf_site *)((const char *)block + sizeof record.count);
    record.tokens = (const uint32_t *)(record.sites + record.count.sites);
    record.features = record.tokens + record.count.tokens;
    record.set_ends = record.features + record.count.features;
    record.entries = (const ctrf_entry *)(record.set_ends + record.count.sets);
    return record;
}

/* The number of a word or else of its stem, with CTRF_IS_STEM. */
static uint32_t find_word(const ctrf_vocabulary *vocabulary, const char *word, size_t length) {
    uint32_t number = ctrf_strings_find_padded(&vocabulary->words, word, length);
    if (number != CTRF_NONE)
        return number;
    size_t stem = ctrf_prefix_length(word, length, vocabulary->stem_letters);
    number = stem ? ctrf_strings_find_padded(&vocabulary->words, word, stem) : number;
    return ctrf_word_of(number) | CTRF_IS_STEM;
}

/* Most tokens are short words that lie in their home slots. Those are found without a branch, so
 * that their cache misses overlap. Lists the others in `rest`, and returns their number. */
static size_t find_at_home(ctrf_encoder *e, ctrf_strings table, uint32_t *restrict rest) {
    const ctrf_token *list = e->annotation.tokens.list.at;
    const char *words = e->annotation.tokens.words.at;
    uint32_t *restrict numbered = e->tokens.at;
    uint64_t *restrict heads = e->keys.at;
    size_t tokens = e->tokens.size, left = 0;
    for (size_t i = 0; i < tokens; i++) {
        heads[i] = ctrf_slot_head(words + list[i].word, list[i].length);
        numbered[i] = (uint32_t)ctrf_strings_home(&table, heads[i]);
        __builtin_prefetch(&table.slots[numbered[i]]);
    }
    for (size_t i = 0; i < tokens; i++) {
        const ctrf_string_slot *slot = &table.slots[numbered[i]];
        numbered[i] = (slot->number - 1) | (list[i].flags & KEPT_FLAGS) << 24;
        rest[left] = (uint32_t)i;
        left += !ctrf_slot_holds(slot, heads[i], list[i].length);
    }
    return left;
}

static ctrf_status_t number_words(ctrf_encoder *e, const ctrf_vocabulary *vocabulary,
                                  ctrf_error_t *error) {
    const ctrf_token *list = e->annotation.tokens.list.at;
    const char *words = e->annotation.tokens.words.at;
    size_t tokens = e->annotation.tokens.list.size;
    CTRF_TRY(CTRF_RESIZE(e->tokens, tokens, error));
    CTRF_TRY(CTRF_RESERVE(e->positions, tokens, error));
    CTRF_TRY(CTRF_RESERVE(e->keys, tokens, error));
    ctrf_string_slot free_slot = {0};
    ctrf_strings table = vocabulary->words;
    table.slots = table.slots ? table.slots : &free_slot;
    uint32_t *numbered = e->tokens.at, *rest = e->positions.at;
    size_t left = find_at_home(e, table, rest);
    for (size_t i = 0; i < left; i++) {
        const ctrf_token *token = &list[rest[i]];
        numbered[rest[i]] = find_word(vocabulary, words + token->word, token->length) |
                            (token->flags & KEPT_FLAGS) << 24;
    }
    return CTRF_OK;
}

/* Fills the positions of the sites, and whether each shares a sentence with the one before. */
static ctrf_status_t find_sites(ctrf_encoder *e, const ctrf_vocabulary *vocabulary,
                                ctrf_record_sizes *count, ctrf_error_t *error) {
    uint32_t tokens = (uint32_t)e->tokens.size, topic_words = (uint32_t)vocabulary->topic_words;
    CTRF_TRY(CTRF_RESERVE(e->linked, tokens, error));
    CTRF_TRY(CTRF_RESERVE(e->set_numbers, tokens, error));
    const ctrf_token *list = e->annotation.tokens.list.at;
    const uint32_t *numbered = e->tokens.at;
    uint32_t *restrict positions = e->positions.at, *restrict sentence_of = e->set_numbers.at;
    uint32_t sites = 0, known = 0, sentences = 0;
    for (uint32_t i = 0; i < tokens; i++) {
        uint32_t modelled = ctrf_is_site(numbered[i], topic_words);
        sentences += (numbered[i] & CTRF_OPENS_SENTENCE) != 0;
        positions[sites] = i;
        sentence_of[sites] = sentences;
        sites += modelled;
        /* One byte that is neither letter nor digit is punctuation, which any text has. */
        uint32_t telling = (numbered[i] & (CTRF_IS_WORD | CTRF_IS_NUMBER)) | list[i].length >> 1;
        known += modelled | ((telling != 0) & !(numbered[i] & CTRF_IS_STEM));
    }
    float *restrict linked = e->linked.at;
    linked[0] = 0;
    for (uint32_t t = 1; t < sites; t++)
        linked[t] = (float)(sentence_of[t] == sentence_of[t - 1]);
    *count = (ctrf_record_sizes){
        .sites = sites, .tokens = tokens, .known_words = known, .sentences = sentences};
    return CTRF_OK;
}

/* Kept sorted, so that the order in which features were given changes nothing. */
static ctrf_status_t add_known(ctrf_encoder *e, uint32_t feature, const float *values,
                               ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESERVE(e->known, e->known.size + 1, error));
    for (size_t i = 0; i < e->known.size; i++)
        if (e->known.at[i].feature == feature)
            return CTRF_OK; /* two spellings of one category */
    size_t place = e->known.size++;
    for (; place && e->known.at[place - 1].feature > feature; place--)
        e->known.at[place] = e->known.at[place - 1];
    e->known.at[place] = (ctrf_known_feature){feature, CTRF_NONE, values};
    return CTRF_OK;
}

/* A model may hold a category under another spelling than the library's, or under several. */
static uint32_t find_feature(const ctrf_strings *names, const ctrf_feature_values *feature) {
    if (feature->kind != CTRF_FEATURE_DOCUMENT)
        return ctrf_strings_find(names, feature->name, strlen(feature->name));
    return ctrf_find_category_feature(names,
                                      feature->given_name ? feature->given_name : feature->name);
}

/* Lists the document's link features, or its others, that the model knows. */
static ctrf_status_t list_known(ctrf_encoder *e, const ctrf_vocabulary *vocabulary, bool links,
                                ctrf_error_t *error) {
    const ctrf_strings *names = &vocabulary->feature_names;
    e->known.size = 0;
    uint32_t neighbour =
        ctrf_strings_find(names, CTRF_NEIGHBOUR_FEATURE, strlen(CTRF_NEIGHBOUR_FEATURE));
    if (links && neighbour != CTRF_NONE)
        CTRF_TRY(add_known(e, neighbour, NULL, error));
    for (size_t i = 0; i < e->annotation.features.size; i++) {
        const ctrf_feature_values *given = &e->annotation.features.at[i];
        if ((given->kind == CTRF_FEATURE_LINK) != links)
            continue;
        uint32_t feature = find_feature(names, given);
        if (feature == CTRF_NONE) {
            if (given->kind == CTRF_FEATURE_DOCUMENT)
                CTRF_TRY(CTRF_PUSH(e->unseen, given->name, error));
            continue;
        }
        int32_t kind = vocabulary->features.at[feature].kind;
        if (kind != given->kind)
            return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                             "'%.100s' is a %s feature here, and a %s feature in the model",
                             given->name, ctrf_feature_kind_name(given->kind),
                             ctrf_feature_kind_name(kind));
        CTRF_TRY(add_known(e, feature, given->values, error));
    }
    return CTRF_OK;
}

/* A feature's value at a site or, for a link, from the site before. Site SIZE_MAX has only the
 * document's features. */
static inline float value_at(const ctrf_encoder *e, int32_t kind, const float *given, size_t site) {
    const uint32_t *positions = e->positions.at;
    if (kind == CTRF_FEATURE_DOCUMENT)
        return *given;
    if (kind == CTRF_FEATURE_TOKEN)
        return site == SIZE_MAX ? 0 : given[positions[site]];
    if (!given || !site)
        return e->linked.at[site];
    return e->linked.at[site] * ctrf_joined_link(given, positions[site - 1], positions[site]);
}

static inline uint64_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Gives each site a key that is the same where all its values are, and 0 where all are 0. A
 * document's features are the same everywhere. */
static ctrf_status_t make_keys(ctrf_encoder *e, const ctrf_vocabulary *vocabulary, size_t sites,
                               ctrf_error_t *error) {
    CTRF_TRY(CTRF_ZEROED(e->keys, sites, error));
    uint64_t *restrict keys = e->keys.at;
    const uint32_t *positions = e->positions.at;
    for (size_t f = 0; f < e->known.size; f++) {
        const float *given = e->known.at[f].values;
        int32_t kind = vocabulary->features.at[e->known.at[f].feature].kind;
        uint64_t factor = ctrf_mix(f + 1) | 1;
        if (kind == CTRF_FEATURE_TOKEN) {
#pragma GCC unroll 4
            for (size_t t = 0; t < sites; t++)
                keys[t] += bits_of(given[positions[t]]) * factor;
        } else if (kind == CTRF_FEATURE_LINK) {
            for (size_t t = 0; t < sites; t++) /* adding 0 turns -0 into 0 */
                keys[t] += bits_of(value_at(e, CTRF_FEATURE_LINK, given, t) + 0.0F) * factor;
        }
    }
    return CTRF_OK;
}

/* Writes the set of one site's values. */
static ctrf_status_t add_set(ctrf_encoder *e, const ctrf_vocabulary *vocabulary, bool links,
                             size_t site, ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESERVE(e->entries, e->entries.size + e->known.size + 1, error));
    if (!links)
        e->entries.at[e->entries.size++] = (ctrf_entry){0, 1};
    for (size_t f = 0; f < e->known.size; f++) {
        ctrf_known_feature *known = &e->known.at[f];
        const ctrf_feature *feature = &vocabulary->features.at[known->feature];
        double value = ((double)value_at(e, feature->kind, known->values, site) - feature->centre) *
                       feature->scale;
        if (value == 0)
            continue;
        if (known->local == CTRF_NONE) {
            known->local = (uint32_t)e->features.size;
            CTRF_TRY(CTRF_PUSH(e->features, known->feature, error));
        }
        value = CTRF_CLAMP(value, -vocabulary->largest_value, vocabulary->largest_value);
        e->entries.at[e->entries.size++] = (ctrf_entry){known->local, (float)value};
    }
    return CTRF_PUSH(e->set_ends, (uint32_t)e->entries.size, error);
}

/* Without features that vary, all sites have one token set, and all that are linked one link set.
 */
static ctrf_status_t add_plain_sets(ctrf_encoder *e, const ctrf_vocabulary *vocabulary, bool links,
                                    size_t sites, uint32_t *restrict numbers, ctrf_error_t *error) {
    memset(numbers, 0, sites * sizeof *numbers);
    if (!links)
        return sites || e->known.size ? add_set(e, vocabulary, false, SIZE_MAX, error) : CTRF_OK;
    if (!e->known.size)
        return CTRF_OK;
    const float *linked = e->linked.at;
    for (size_t t = 0; t < sites; t++)
        numbers[t] = linked[t] != 0;
    for (size_t t = 0; t < sites; t++)
        if (numbers[t])
            return add_set(e, vocabulary, true, t, error);
    return CTRF_OK;
}

static bool any_varies(const ctrf_encoder *e, const ctrf_vocabulary *vocabulary) {
    for (size_t f = 0; f < e->known.size; f++)
        if (e->known.at[f].values &&
            vocabulary->features.at[e->known.at[f].feature].kind != CTRF_FEATURE_DOCUMENT)
            return true;
    return false;
}

/* Appends the token sets or the link sets, and leaves each site's in `numbers`. */
static ctrf_status_t add_sets(ctrf_encoder *e, const ctrf_vocabulary *vocabulary, bool links,
                              size_t sites, uint32_t *numbers, ctrf_error_t *error) {
    CTRF_TRY(list_known(e, vocabulary, links, error));
    if (!sites || !any_varies(e, vocabulary))
        return add_plain_sets(e, vocabulary, links, sites, numbers, error);
    CTRF_TRY(make_keys(e, vocabulary, sites, error));
    CTRF_TRY(ctrf_index_reset(&e->index, sites + 1, error));
    if (links)
        ctrf_index_number(&e->index, 0);
    for (size_t t = 0; t < sites; t++) {
        size_t seen = e->index.keys.size;
        numbers[t] = ctrf_index_number(&e->index, e->keys.at[t]);
        if (numbers[t] == seen)
            CTRF_TRY(add_set(e, vocabulary, links, t, error));
    }
    return CTRF_OK;
}

/* Gives the sites inside each phrase the phrase's word. */
static ctrf_status_t mark_phrases(ctrf_encoder *e, const ctrf_seed_phrases *phrases,
                                  ctrf_error_t *error) {
    for (size_t i = 0, t = 0; t < e->sites.size;) {
        uint32_t word;
        CTRF_TRY(ctrf_seed_phrases_match(phrases, &e->annotation.tokens, i, &e->phrase, &word, &i,
                                         error));
        for (; t < e->sites.size && e->positions.at[t] < i; t++)
            if (word != CTRF_NONE)
                e->sites.at[t].word = word;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_encode(ctrf_encoder *e, const ctrf_vocabulary *vocabulary, ctrf_bytes *blocks,
                          ctrf_error_t *error) {
    ctrf_record_sizes count;
    CTRF_TRY(number_words(e, vocabulary, error));
    CTRF_TRY(find_sites(e, vocabulary, &count, error));
    e->features.size = e->set_ends.size = e->entries.size = e->unseen.size = 0;
    CTRF_TRY(CTRF_PUSH(e->features, 0, error));
    CTRF_TRY(CTRF_RESIZE(e->sites, count.sites, error));
    CTRF_TRY(CTRF_RESERVE(e->set_numbers, 2 * (size_t)count.sites, error));

    uint32_t *sets = e->set_numbers.at, *links = sets + count.sites;
    CTRF_TRY(add_sets(e, vocabulary, false, count.sites, sets, error));
    count.token_sets = (uint32_t)e->set_ends.size;
    CTRF_TRY(add_sets(e, vocabulary, true, count.sites, links, error));
    const uint32_t *tokens = e->tokens.at, *positions = e->positions.at;
    ctrf_site *sites = e->sites.at;
    for (size_t t = 0; t < count.sites; t++)
        sites[t] = ctrf_make_site(ctrf_word_of(tokens[positions[t]]), sets[t], links[t]);
    if (vocabulary->phrases.words.size)
        CTRF_TRY(mark_phrases(e, &vocabulary->phrases, error));
    count.features = (uint32_t)e->features.size;
    count.sets = (uint32_t)e->set_ends.size;
    count.entries = (uint32_t)e->entries.size;

    const struct {
        const void *bytes;
        size_t size;
    } parts[] = {{&count, sizeof count},
                 {e->sites.at, count.sites * sizeof *e->sites.at},
                 {e->tokens.at, count.tokens * sizeof *e->tokens.at},
                 {e->features.at, count.features * sizeof *e->features.at},
                 {e->set_ends.at, count.sets * sizeof *e->set_ends.at},
                 {e->entries.at, count.entries * sizeof *e->entries.at}};
    for (size_t i = 0; i < CTRF_LENGTH(parts); i++)
        CTRF_TRY(CTRF_APPEND(*blocks, parts[i].bytes, parts[i].size, error));
    size_t padding = blocks->size % 8;
    return CTRF_APPEND(*blocks, "\0\0\0", padding, error);
}
