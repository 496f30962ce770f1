#include "fit/data/languages.h"

/* The start of a document is enough to tell its language. */
enum { TOKENS_READ = 128, FEWEST_DISTINCT = 2 };

/* Function words are a fifth to a half of most languages' text, but only a tenth of Turkish or
 * Korean. Look-alikes from another language stay below that. */
static const double LEAST_LISTED_SHARE = 0.1;

/* Where fewer documents than this show a language, they are too short or have had their function
 * words removed, and those that seem to show one are accidents. */
static const double LEAST_TOLD_SHARE = 0.2;

/* One worker's counts: these totals, then each language's documents, then each word's uses. */
enum { DOCUMENTS, TOLD_DOCUMENTS, WORDS, TOTALS };
enum { FIRST_WORD = TOTALS + CTRF_MOST_LANGUAGES };

/* A word's uses: all, those in documents of a known language of its own script, and of those, for
 * each kind of list, the ones whose language has it on that list. */
enum { USES, TOLD_USES, LISTED_USES, WORD_COUNTS = LISTED_USES + CTRF_LIST_KINDS };

/* Vietnamese letters start with 0xE1, as Burmese and Khmer ones do. */
static bool is_latin(const char *word) {
    const uint8_t *bytes = (const uint8_t *)word;
    return bytes[0] < 0xCA || (bytes[0] == 0xE1 && bytes[1] >= 0xB8);
}

static ctrf_status_t add_list(ctrf_language_counts *c, size_t language, size_t kind,
                              ctrf_strings *list, ctrf_error_t *error) {
    ctrf_table_text text = c->languages.at[language].lists[kind];
    ctrf_strings_clear(list);
    CTRF_TRY(ctrf_read_words(text.at, text.size, CTRF_LATEST_RULES, list, error));
    for (size_t i = 0; i < ctrf_strings_size(list); i++) {
        size_t length;
        const char *word = ctrf_strings_get(list, i, &length);
        uint32_t id;
        CTRF_TRY(ctrf_strings_add(&c->words, word, length, &id, error));
        if (id == c->listings.size)
            CTRF_TRY(CTRF_PUSH(c->listings, ((ctrf_listing){.latin = is_latin(word)}), error));
        c->listings.at[id].languages[kind] |= UINT64_C(1) << language;
        c->listings.at[id].any |= UINT64_C(1) << language;
        c->latin |= (uint64_t)is_latin(word) << language;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_language_counts_open(ctrf_language_counts *c, size_t workers,
                                        ctrf_error_t *error) {
    ctrf_builtin_languages(&c->languages);
    ctrf_strings list = {0};
    ctrf_status_t status = CTRF_OK;
    for (size_t i = 0; status == CTRF_OK && i < c->languages.count * CTRF_LIST_KINDS; i++)
        status = add_list(c, i / CTRF_LIST_KINDS, i % CTRF_LIST_KINDS, &list, error);
    ctrf_strings_free(&list);
    CTRF_TRY(status);
    c->workers = workers;
    c->stride = FIRST_WORD + WORD_COUNTS * c->listings.size;
    return CTRF_ZEROED(c->counts, workers * c->stride, error);
}

void ctrf_language_counts_free(ctrf_language_counts *c) {
    ctrf_strings_free(&c->words);
    CTRF_FREE_ALL(c->listings.at, c->counts.at);
}

void ctrf_language_counts_clear(ctrf_language_counts *c) {
    memset(c->counts.at, 0, c->counts.size * sizeof *c->counts.at);
}

/* The languages that list most of a document's `count` listed words; none if that is too few of
 * its `words`. */
static uint64_t tell_language(const ctrf_language_counts *c, const uint32_t *ids, size_t count,
                              size_t words) {
    uint8_t votes[CTRF_MOST_LANGUAGES] = {0};
    for (size_t i = 0; i < count; i++)
        for (uint64_t rest = c->listings.at[ids[i]].any; rest; rest &= rest - 1)
            votes[__builtin_ctzll(rest)]++;
    uint8_t most = 0;
    uint64_t best = 0;
    for (size_t language = 0; language < c->languages.count; language++) {
        best = votes[language] > most ? 0 : best;
        most = CTRF_MAX(most, votes[language]);
        best |= (uint64_t)(votes[language] == most) << language;
    }
    size_t distinct = 0;
    for (size_t i = 0, last = SIZE_MAX; i < count && distinct < FEWEST_DISTINCT; i++) {
        if (ids[i] == last || !(c->listings.at[ids[i]].any & best))
            continue;
        last = ids[i];
        distinct++;
    }
    return distinct == FEWEST_DISTINCT && most >= LEAST_LISTED_SHARE * (double)words ? best : 0;
}

void ctrf_language_counts_add(ctrf_language_counts *c, size_t worker, const ctrf_tokens *document) {
    uint32_t ids[TOKENS_READ];
    size_t count = 0, words = 0;
    for (size_t i = 0; i < CTRF_MIN(document->list.size, TOKENS_READ); i++) {
        const ctrf_token *token = &document->list.at[i];
        ids[count] =
            ctrf_strings_find_padded(&c->words, document->words.at + token->word, token->length);
        count += ids[count] != CTRF_NONE;
        words += token->flags & CTRF_TOKEN_WORD;
    }
    uint64_t languages = tell_language(c, ids, count, words);
    double *counts = c->counts.at + worker * c->stride;
    counts[DOCUMENTS] += words > 0;
    counts[TOLD_DOCUMENTS] += languages != 0;
    counts[WORDS] += (double)words;
    if (languages && !(languages & (languages - 1)))
        counts[TOTALS + __builtin_ctzll(languages)]++;
    for (size_t i = 0; i < count; i++) {
        const ctrf_listing *listing = &c->listings.at[ids[i]];
        double *uses = counts + FIRST_WORD + WORD_COUNTS * (size_t)ids[i];
        uses[USES]++;
        /* "The" in a Thai review is English still. */
        if (!(languages & (listing->latin ? c->latin : ~c->latin)))
            continue;
        uses[TOLD_USES]++;
        for (size_t kind = 0; kind < CTRF_LIST_KINDS; kind++)
            uses[LISTED_USES + kind] += (listing->languages[kind] & languages) != 0;
    }
}

static bool documents_tell(const ctrf_language_counts *c) {
    return c->counts.at[TOLD_DOCUMENTS] >= LEAST_TOLD_SHARE * c->counts.at[DOCUMENTS];
}

static uint32_t largest(const double *values, size_t count, double floor) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return values[best] > floor ? best : CTRF_NONE;
}

/* The language of all the text taken as one document. */
static uint32_t pooled_language(const ctrf_language_counts *c) {
    double votes[CTRF_MOST_LANGUAGES] = {0};
    size_t distinct[CTRF_MOST_LANGUAGES] = {0};
    for (size_t id = 0; id < c->listings.size; id++) {
        double uses = c->counts.at[FIRST_WORD + WORD_COUNTS * id + USES];
        for (uint64_t rest = uses > 0 ? c->listings.at[id].any : 0; rest; rest &= rest - 1) {
            votes[__builtin_ctzll(rest)] += uses;
            distinct[__builtin_ctzll(rest)]++;
        }
    }
    uint32_t best = largest(votes, c->languages.count, LEAST_LISTED_SHARE * c->counts.at[WORDS]);
    return best != CTRF_NONE && distinct[best] >= FEWEST_DISTINCT ? best : CTRF_NONE;
}

ctrf_status_t ctrf_language_counts_finish(ctrf_language_counts *c, ctrf_cluster *cluster,
                                          ctrf_error_t *error) {
    double *counts = c->counts.at;
    for (size_t worker = 1; worker < c->workers; worker++)
        for (size_t i = 0; i < c->stride; i++)
            counts[i] += counts[worker * c->stride + i];
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, counts, c->stride, error));
    c->main = documents_tell(c) ? largest(counts + TOTALS, c->languages.count, 0) : CTRF_NONE;
    c->main = c->main == CTRF_NONE ? pooled_language(c) : c->main;
    c->recognised = 2 * counts[TOLD_DOCUMENTS] > counts[DOCUMENTS];
    return CTRF_OK;
}

/* Without evidence, the lists are those of English and of the main language. */
static bool belongs(const ctrf_language_counts *c, size_t id, size_t kind) {
    const ctrf_listing *listing = &c->listings.at[id];
    const double *uses = c->counts.at + FIRST_WORD + WORD_COUNTS * id;
    if (documents_tell(c) && 2 * uses[LISTED_USES + kind] != uses[TOLD_USES])
        return 2 * uses[LISTED_USES + kind] > uses[TOLD_USES];
    if (c->main != CTRF_NONE && listing->any >> c->main & 1)
        return listing->languages[kind] >> c->main & 1;
    return listing->languages[kind] >> CTRF_LANGUAGE_ENGLISH & 1;
}

static ctrf_status_t write_list(const ctrf_language_counts *c, size_t kind,
                                const ctrf_strings *settled, const ctrf_pipeline *pipeline,
                                ctrf_bytes *text, ctrf_error_t *error) {
    const char *old = settled ? ctrf_pipeline_list_text(pipeline, kind) : "";
    text->size = 0;
    CTRF_TRY(CTRF_APPEND(*text, old, strlen(old), error));
    for (size_t id = 0; id < c->listings.size; id++) {
        size_t length;
        const char *word = ctrf_strings_get(&c->words, id, &length);
        if (!belongs(c, id, kind) ||
            (settled &&
             (ctrf_strings_find(settled, word, length) != CTRF_NONE ||
              ctrf_strings_find(ctrf_pipeline_list(pipeline, kind), word, length) != CTRF_NONE)))
            continue;
        CTRF_TRY(CTRF_APPEND(*text, " ", text->size > 0, error));
        CTRF_TRY(CTRF_APPEND(*text, word, length, error));
    }
    return CTRF_PUSH(*text, '\0', error);
}

ctrf_status_t ctrf_choose_lists(const ctrf_language_counts *c, const ctrf_strings *settled,
                                ctrf_pipeline *pipeline, ctrf_error_t *error) {
    ctrf_bytes text = {0};
    ctrf_status_t status = CTRF_OK;
    for (size_t kind = 0; status == CTRF_OK && kind < CTRF_LIST_KINDS; kind++) {
        if (!(pipeline->builtin_lists >> kind & 1))
            continue;
        status = write_list(c, kind, settled, pipeline, &text, error);
        if (status == CTRF_OK)
            status = ctrf_options_set(pipeline->options, ctrf_list_keys[kind], text.at, error);
    }
    free(text.at);
    CTRF_TRY(status);
    return ctrf_pipeline_open(pipeline, error);
}
