#include "fit/data/text_scan.h"

#include "text/units.h"

/* A rare word is better read as its parts, which recur: one that is seen once or, in a longer text,
 * too seldom for topics and less than once in this many words. */
enum { FEWEST_USES = 2, RARE_AMONG = 10000 };

/* What a sequence of ICU's words needs to become one word. In text from a few templates, whole
 * clauses would pass, so it must also be varied. */
enum { FEWEST_SEQUENCE_USES = 8, FEWEST_DISTINCT_WORDS = 2000 };
static const double LEAST_COHESION = 0.25;

/* The proposals are cut back to this many whenever there are twice as many. */
enum { MOST_PROPOSALS = 500000 };

/* A stray name in another script is not worth a second pass. */
static const double LEAST_UNSPACED_SHARE = 0.001;

/* Even a Turkish or Azerbaijani review of three words has an "ı" more often than this. */
static const double LEAST_DOTLESS_SHARE = 0.4;

/* A seed or a listed word counts as at least this share of the text, so that it is likelier whole
 * than as any two common parts. */
static const double SEED_SHARE = 1.0 / 200, LISTED_SHARE = 1.0 / 2000;

ctrf_status_t ctrf_text_scan_open(ctrf_text_scan *scan, ctrf_text_rules rules, size_t workers,
                                  ctrf_error_t *error) {
    scan->proposing = ctrf_rules_2(rules);
    scan->proposals.width = 1;
    CTRF_TRY(CTRF_NEW(scan->workers, workers, error));
    for (size_t i = 0; i < workers; i++)
        scan->workers[i].proposals.width = 1;
    return ctrf_language_counts_open(&scan->languages, workers, error);
}

void ctrf_text_scan_free(ctrf_text_scan *scan) {
    for (size_t i = 0; i < scan->languages.workers; i++) {
        ctrf_word_breaker_free(&scan->workers[i].breaker);
        ctrf_tally_free(&scan->workers[i].proposals);
    }
    free(scan->workers);
    ctrf_tally_free(&scan->proposals);
    ctrf_language_counts_free(&scan->languages);
}

static bool has_dotless_i(const ctrf_bytes *words) {
    static const char letter[] = "ı";
    for (size_t i = 0; i < words->size; i++) {
        const char *found = memchr(words->at + i, letter[0], words->size - i);
        if (!found)
            return false;
        i = (size_t)(found - words->at);
        if (found[1] == letter[1])
            return true;
    }
    return false;
}

ctrf_status_t ctrf_text_scan_add(ctrf_text_scan *scan, size_t worker, const ctrf_tokens *tokens,
                                 bool raw, ctrf_error_t *error) {
    ctrf_text_worker *own = &scan->workers[worker];
    own->tokens += tokens->list.size;
    own->documents += tokens->list.size > 0;
    own->dotless += has_dotless_i(&tokens->words);
    ctrf_language_counts_add(&scan->languages, worker, tokens);
    return scan->proposing ? ctrf_propose_words(&own->breaker, tokens, raw, &own->proposals, error)
                           : CTRF_OK;
}

ctrf_status_t ctrf_text_scan_collect(ctrf_text_scan *scan, ctrf_error_t *error) {
    ctrf_tally *all = &scan->proposals;
    for (size_t i = 0; i < scan->languages.workers; i++)
        CTRF_TRY(ctrf_tally_absorb(all, &scan->workers[i].proposals, error));
    if (ctrf_strings_size(&all->keys) <= 2 * (size_t)MOST_PROPOSALS)
        return CTRF_OK;
    return ctrf_tally_prune(all, ctrf_tally_threshold(all, 1, MOST_PROPOSALS), error);
}

typedef struct {
    double uses;
    size_t distinct;
} word_totals;

/* Leaves their sequences out. */
static word_totals count_words(const ctrf_tally *proposals) {
    word_totals totals = {0};
    for (size_t id = 0; id < proposals->counters.size; id++) {
        size_t length;
        const char *key = ctrf_strings_get(&proposals->keys, id, &length);
        if (strlen(key) < length)
            continue;
        totals.uses += (double)proposals->counters.at[id];
        totals.distinct++;
    }
    return totals;
}

static ctrf_status_t add_earlier(ctrf_tally *proposals, const ctrf_dictionary *earlier,
                                 ctrf_error_t *error) {
    for (size_t id = 0; id < earlier->counts.size; id++) {
        size_t length;
        const char *word = ctrf_strings_get(&earlier->words, id, &length);
        uint64_t *count = ctrf_tally_of(proposals, word, length, error);
        if (!count)
            return error->status;
        *count += earlier->counts.at[id];
    }
    return CTRF_OK;
}

typedef struct {
    const char *text;
    size_t length;
    uint64_t count;
} proposal;

static int compare_proposals(const void *left, const void *right) {
    const proposal *a = left, *b = right;
    int order = memcmp(a->text, b->text, CTRF_MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* Whether a sequence is one word: its count is near the geometric mean of its parts' counts.
 * Japanese endings cohere with every stem and with each other, so they never join; nor do the
 * seeds and listed words, which are all that the dictionary holds so far. */
static bool coheres(const ctrf_tally *proposals, const ctrf_dictionary *dictionary,
                    const proposal *sequence) {
    double product = 1;
    for (const char *part = sequence->text; part < sequence->text + sequence->length;
         part += strlen(part) + 1) {
        uint32_t id = ctrf_strings_find(&proposals->keys, part, strlen(part));
        if (id == CTRF_NONE || ctrf_is_hiragana(part, strlen(part)) ||
            ctrf_strings_find(&dictionary->words, part, strlen(part)) != CTRF_NONE)
            return false;
        product *= (double)sequence->count / (LEAST_COHESION * (double)proposals->counters.at[id]);
    }
    return sequence->count >= FEWEST_SEQUENCE_USES && product >= 1;
}

static ctrf_status_t add_joined(ctrf_dictionary *dictionary, const proposal *p, ctrf_bytes *word,
                                ctrf_error_t *error) {
    word->size = 0;
    for (const char *part = p->text; part < p->text + p->length; part += strlen(part) + 1)
        CTRF_TRY(CTRF_APPEND(*word, part, strlen(part), error));
    return ctrf_dictionary_add(dictionary, word->at, word->size, p->count, error);
}

/* In the order of their bytes, since a tally's own depends on threads. */
static ctrf_status_t add_proposals(ctrf_dictionary *dictionary, const ctrf_tally *proposals,
                                   uint64_t least, ctrf_error_t *error) {
    bool varied = count_words(proposals).distinct >= FEWEST_DISTINCT_WORDS;
    proposal *sorted;
    size_t count = 0;
    CTRF_TRY(CTRF_NEW(sorted, proposals->counters.size, error));
    for (size_t id = 0; id < proposals->counters.size; id++) {
        proposal *p = &sorted[count];
        p->text = ctrf_strings_get(&proposals->keys, id, &p->length);
        p->count = proposals->counters.at[id];
        count += p->count >= least &&
                 (strlen(p->text) == p->length || (varied && coheres(proposals, dictionary, p)));
    }
    qsort(sorted, count, sizeof *sorted, compare_proposals);
    ctrf_bytes word = {0};
    ctrf_status_t status = CTRF_OK;
    for (size_t i = 0; status == CTRF_OK && i < count; i++)
        status = add_joined(dictionary, &sorted[i], &word, error);
    CTRF_FREE_ALL(sorted, word.at);
    return status;
}

/* Adds each run of unspaced script in `text`, whole. */
static ctrf_status_t add_runs(ctrf_pipeline *pipeline, const char *text, size_t size, double count,
                              ctrf_error_t *error) {
    ctrf_bytes padded = {0};
    ctrf_tokens runs = {0};
    ctrf_status_t status = CTRF_APPEND(padded, text, size, error);
    if (status == CTRF_OK)
        status = ctrf_tokenize(padded.at, size, pipeline->rules, NULL, &runs, error);
    for (size_t i = 0; status == CTRF_OK && i < runs.list.size; i++) {
        const char *word = runs.words.at + runs.list.at[i].word;
        if (ctrf_is_unspaced(word, runs.list.at[i].length))
            status = ctrf_dictionary_add(&pipeline->dictionary, word, runs.list.at[i].length,
                                         (uint64_t)count + 1, error);
    }
    free(padded.at);
    ctrf_tokens_free(&runs);
    return status;
}

/* ICU cuts Japanese "ません" in two, and no list could then name it. */
static ctrf_status_t add_listed(ctrf_pipeline *pipeline, const ctrf_languages *languages,
                                double count, ctrf_error_t *error) {
    for (size_t kind = 0; kind < CTRF_LIST_KINDS; kind++) {
        const char *own = ctrf_pipeline_list_text(pipeline, kind);
        if (!(pipeline->builtin_lists >> kind & 1)) {
            CTRF_TRY(add_runs(pipeline, own, strlen(own), count, error));
            continue;
        }
        for (size_t i = 0; i < languages->count; i++) {
            ctrf_table_text list = languages->at[i].lists[kind];
            CTRF_TRY(add_runs(pipeline, list.at, list.size, count, error));
        }
    }
    return CTRF_OK;
}

static ctrf_status_t build_dictionary(ctrf_text_scan *scan, ctrf_pipeline *pipeline,
                                      const ctrf_pipeline *base, double tokens,
                                      ctrf_cluster *cluster, ctrf_error_t *error) {
    const ctrf_settings *settings = &pipeline->options->settings;
    CTRF_TRY(ctrf_text_scan_collect(scan, error));
    CTRF_TRY(ctrf_tally_share(&scan->proposals, cluster, error));
    if (base)
        CTRF_TRY(add_earlier(&scan->proposals, &base->dictionary, error));
    double total = count_words(&scan->proposals).uses;
    CTRF_TRY(add_runs(pipeline, settings->seed_words, strlen(settings->seed_words),
                      SEED_SHARE * total, error));
    if (total <= LEAST_UNSPACED_SHARE * tokens && !pipeline->dictionary.counts.size)
        return CTRF_OK;
    uint64_t least =
        CTRF_MIN(CTRF_MAX((uint64_t)total / RARE_AMONG, FEWEST_USES), settings->min_count);
    CTRF_TRY(add_listed(pipeline, &scan->languages.languages, LISTED_SHARE * total, error));
    return add_proposals(&pipeline->dictionary, &scan->proposals, least, error);
}

ctrf_status_t ctrf_settle_tokens(ctrf_text_scan *scan, ctrf_pipeline *pipeline,
                                 const ctrf_pipeline *base, ctrf_cluster *cluster, bool *changed,
                                 ctrf_error_t *error) {
    *changed = false;
    CTRF_TRY(ctrf_language_counts_finish(&scan->languages, cluster, error));
    if (!scan->proposing)
        return CTRF_OK;
    scan->proposing = false;
    enum { TOKENS, DOCUMENTS, DOTLESS, SUMS };
    double sums[SUMS] = {0};
    for (size_t i = 0; i < scan->languages.workers; i++) {
        sums[TOKENS] += (double)scan->workers[i].tokens;
        sums[DOCUMENTS] += (double)scan->workers[i].documents;
        sums[DOTLESS] += (double)scan->workers[i].dotless;
    }
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, sums, SUMS, error));
    pipeline->dotless_i =
        base ? base->dotless_i : sums[DOTLESS] > LEAST_DOTLESS_SHARE * sums[DOCUMENTS];
    CTRF_TRY(build_dictionary(scan, pipeline, base, sums[TOKENS], cluster, error));
    *changed = pipeline->dotless_i || pipeline->dictionary.counts.size;
    return *changed ? ctrf_pipeline_open(pipeline, error) : CTRF_OK;
}
