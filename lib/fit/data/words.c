#include "fit/data/words.h"

#include "text/units.h"

enum { FEWEST_TOPIC_WORDS = 100 };
/* Word vectors can place a rare word in a named topic. With fewer topic words than this, taking
 * those seen twice gave 5 to 8% more sentences the right topic. */
enum { FEWEST_FOR_NAMED_TOPICS = 2000, LEAST_FOR_NAMED_TOPICS = 2 };
/* Enough letters to tell most words apart, and few enough to drop most endings. */
enum { STEM_LETTERS = 5 };

/* For learned stop words; see is_over_frequent. Shares are of all tokens. */
static const double FEWEST_TO_JUDGE = 30, MOST_PER_DOCUMENT = 1.5, UBIQUITOUS_SHARE = 0.004;
static const double LEAST_LISTED_SHARE = 0.2; /* a stop list that fits covers twice this */
static const double FREQUENT_SHARE = 0.0002, SELDOM_CLOSING = 0.25; /* of the average word's rate */
/* Prose is far above the first and below the second; see mark_topic_words. */
static const double LEAST_LETTERED_SHARE = 0.4, MOST_LONE_SHARE = 0.25;

typedef struct {
    const char *text;
    uint32_t length;
    bool lettered, lone, seed, for_topics;
    bool part;           /* of a phrase that is a seed */
    bool debris;         /* a mark, or a piece that breaking words left over */
    bool old_topic_word; /* of the model that is being updated */
    uint64_t count, old_count, closings;
} candidate;

typedef struct {
    const ctrf_word_criteria *criteria;
    const ctrf_settings *settings;
    size_t documents;
    bool lists_fit; /* the built-in stop words are those of most documents' language */
    ctrf_vocabulary *vocabulary;
    CTRF_VECTOR(candidate) words;
    ctrf_tokens scratch;
    ctrf_tally stems;
} chooser;

/* Seeds first, then by count; the bytes break ties, since a tally's order depends on threads. */
static int compare(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->seed != b->seed)
        return b->seed - a->seed;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    int order = memcmp(a->text, b->text, CTRF_MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static bool lists(const ctrf_strings *list, const candidate *word) {
    return ctrf_strings_find_padded(list, word->text, word->length) != CTRF_NONE;
}

static void recall(const ctrf_earlier_words *earlier, candidate *word) {
    uint32_t known =
        earlier ? ctrf_strings_find_padded(&earlier->vocabulary->words, word->text, word->length)
                : CTRF_NONE;
    if (known == CTRF_NONE)
        return;
    word->old_topic_word = known < earlier->vocabulary->topic_words;
    word->old_count = earlier->counts.at[known];
}

/* A phrase is no token, and a seed that the documents lack may still have an outside vector. */
static ctrf_status_t list_unseen_seeds(chooser *c, const ctrf_tally *tally, ctrf_error_t *error) {
    const ctrf_strings *seeds = &c->criteria->seeds->words;
    for (size_t seed = 0; seed < ctrf_strings_size(seeds); seed++) {
        size_t length;
        candidate word = {.text = ctrf_strings_get(seeds, seed, &length), .seed = true};
        word.length = (uint32_t)length;
        if (!lists(&tally->keys, &word))
            CTRF_TRY(CTRF_PUSH(c->words, word, error));
    }
    return CTRF_OK;
}

static ctrf_status_t list_candidates(chooser *c, const ctrf_tally *tally, uint64_t least,
                                     ctrf_error_t *error) {
    c->words.size = 0;
    CTRF_TRY(CTRF_RESERVE(c->words, ctrf_strings_size(&tally->keys), error));
    for (size_t id = 0; id < ctrf_strings_size(&tally->keys); id++) {
        size_t length;
        const uint64_t *counters = ctrf_tally_at(tally, id);
        candidate word = {.text = ctrf_strings_get(&tally->keys, id, &length),
                          .count = counters[CTRF_OCCURRENCES],
                          .closings = counters[CTRF_CLOSINGS]};
        word.length = (uint32_t)length;
        word.seed = lists(&c->criteria->seeds->words, &word);
        word.part = lists(&c->criteria->seeds->parts, &word);
        recall(c->criteria->earlier, &word);
        if (length && (word.count >= least || word.seed || word.part || word.old_topic_word))
            c->words.at[c->words.size++] = word;
    }
    if (tally != &c->stems)
        CTRF_TRY(list_unseen_seeds(c, tally, error));
    qsort(c->words.at, c->words.size, sizeof *c->words.at, compare);
    /* A word has two terms, and may bring a stem with two more. Half the room is left for pairs. */
    const ctrf_readout *readout = c->criteria->readout;
    size_t room = CTRF_MAX_MODEL_CELLS / 8 /
                  (ctrf_readout_has(readout, CTRF_BLOCK_WORDS) ? readout->outputs.size : 1);
    c->words.size = CTRF_MIN(c->words.size, CTRF_MIN(room, c->settings->max_words));
    return CTRF_OK;
}

typedef struct {
    double tokens, marks, lettered, lone, closings, listed;
} totals;

static bool has_builtin_stop_words(const ctrf_pipeline *pipeline) {
    return pipeline->builtin_lists >> CTRF_LIST_STOP & 1;
}

static bool is_mark(const candidate *word, uint32_t flags) {
    return !(flags & (CTRF_TOKEN_WORD | CTRF_TOKEN_NUMBER)) &&
           ctrf_read_char(word->text, ctrf_normal_input(word->text, word->length)).kind ==
               CTRF_CHAR_PUNCTUATION;
}

static ctrf_status_t find_letters(chooser *c, totals *total, ctrf_error_t *error) {
    const ctrf_pipeline *pipeline = c->criteria->pipeline;
    bool fragments = pipeline->dictionary.counts.size && has_builtin_stop_words(pipeline);
    *total = (totals){0};
    for (candidate *word = c->words.at; word < c->words.at + c->words.size; word++) {
        c->scratch.list.size = c->scratch.words.size = 0;
        CTRF_TRY(ctrf_tokens_append(&c->scratch, word->text, 0, word->length, true, pipeline->rules,
                                    error));
        word->lettered = c->scratch.list.at[0].flags & CTRF_TOKEN_WORD;
        word->lone = ctrf_prefix_length(word->text, word->length, 1) == word->length &&
                     !ctrf_is_one_syllable(word->text, word->length);
        bool mark = is_mark(word, c->scratch.list.at[0].flags);
        word->debris = mark || (fragments && ctrf_is_fragment(word->text, word->length));
        double count = (double)(word->count - CTRF_MIN(word->old_count, word->count));
        total->lone += word->lettered && word->lone ? count : 0;
        total->tokens += count;
        total->marks += mark ? count : 0;
        total->lettered += word->lettered ? count : 0;
        total->closings += word->lettered ? (double)word->closings : 0;
        total->listed += lists(&pipeline->stop_words, word) ? count : 0;
    }
    return CTRF_OK;
}

/* Finds stop words without a list. Some are simply in most documents. The others are articles,
 * prepositions and the like: frequent, and hardly ever the last word of a clause. That test also
 * catches a few content words, so it is kept for text that the stop list does not fit. */
static bool is_over_frequent(const chooser *c, const candidate *word, const totals *total) {
    double count = (double)word->count, share = count / total->tokens;
    if (count < FEWEST_TO_JUDGE ||
        c->criteria->earlier) /* in a few new documents, the news itself is everywhere */
        return false;
    if (count > MOST_PER_DOCUMENT * (double)c->documents && share > UBIQUITOUS_SHARE)
        return true;
    return !c->lists_fit && total->listed < LEAST_LISTED_SHARE * total->tokens &&
           share > FREQUENT_SHARE &&
           (double)word->closings / count < SELDOM_CLOSING * total->closings / total->lettered;
}

/* Marks the words of the topics, and returns their number. An update judges only the words that
 * were too rare to be judged before. */
static size_t mark_topic_words(chooser *c, const totals *total, uint64_t least, bool learn) {
    /* Where most tokens have no letter, they are codes or symbols, and all of them count. */
    bool codes = total->lettered < LEAST_LETTERED_SHARE * (total->tokens - total->marks);
    /* Single letters are initials and debris, unless the script makes words of them. */
    bool letters = total->lone > MOST_LONE_SHARE * total->lettered;
    size_t marked = 0;
    for (candidate *word = c->words.at; word < c->words.at + c->words.size; word++) {
        word->for_topics = word->seed || word->old_topic_word ||
                           ((word->count >= least || word->part) && word->old_count < least &&
                            word->count > word->old_count &&
                            ((word->lettered && (letters || !word->lone)) || codes) &&
                            !word->debris && !lists(&c->criteria->pipeline->stop_words, word) &&
                            !(learn && !codes && !word->part && is_over_frequent(c, word, total)));
        marked += word->for_topics && word->count;
    }
    return marked;
}

static ctrf_status_t choose_topic_words(chooser *c, const ctrf_tally *tally, ctrf_error_t *error) {
    const ctrf_settings *settings = c->settings;
    bool insisted = c->criteria->firm_min_count;
    uint64_t least = settings->min_count;
    for (;; least /= 2) {
        totals total;
        uint64_t listed =
            ctrf_readout_reads_terms(c->criteria->readout) ? CTRF_READOUT_MIN_COUNT : least;
        CTRF_TRY(list_candidates(c, tally, CTRF_MIN(least, listed), error));
        CTRF_TRY(find_letters(c, &total, error));
        size_t marked = mark_topic_words(c, &total, least, settings->learned_stop_words);
        if (marked < FEWEST_TOPIC_WORDS)
            marked = mark_topic_words(c, &total, least, false);
        if (c->criteria->seeds->topics.size && !insisted && marked < FEWEST_FOR_NAMED_TOPICS &&
            least / 2 >= LEAST_FOR_NAMED_TOPICS)
            continue;
        if (marked >= FEWEST_TOPIC_WORDS || (marked && (insisted || least == 1)))
            return CTRF_OK;
        if (insisted || least == 1)
            return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                             "the documents have no word, other than stop words, that reaches a "
                             "min_count of %zu",
                             (size_t)least);
    }
}

static ctrf_status_t add_candidates(chooser *c, ctrf_error_t *error) {
    for (const candidate *word = c->words.at; word < c->words.at + c->words.size; word++)
        CTRF_TRY(ctrf_strings_add(&c->vocabulary->words, word->text, word->length, NULL, error));
    return CTRF_OK;
}

static ctrf_status_t add_stems(chooser *c, const ctrf_tally *tally, ctrf_error_t *error) {
    for (size_t id = 0; id < ctrf_strings_size(&tally->keys); id++) {
        size_t length;
        const char *word = ctrf_strings_get(&tally->keys, id, &length);
        size_t stem = ctrf_prefix_length(word, length, c->vocabulary->stem_letters);
        if (ctrf_strings_find_padded(&c->vocabulary->words, word, stem) != CTRF_NONE)
            continue;
        uint64_t *counters = ctrf_tally_of(&c->stems, word, stem, error);
        if (!counters)
            return error->status;
        *counters += *ctrf_tally_at(tally, id);
    }
    CTRF_TRY(list_candidates(c, &c->stems, CTRF_READOUT_MIN_COUNT, error));
    return add_candidates(c, error);
}

static ctrf_status_t choose(chooser *c, const ctrf_tally *tally, ctrf_error_t *error) {
    const ctrf_word_criteria *criteria = c->criteria;
    ctrf_vocabulary *vocabulary = c->vocabulary;
    CTRF_TRY(choose_topic_words(c, tally, error));
    for (const candidate *word = c->words.at; word < c->words.at + c->words.size; word++) {
        if (!word->for_topics)
            continue;
        CTRF_TRY(ctrf_strings_add(&vocabulary->words, word->text, word->length, NULL, error));
        CTRF_TRY(CTRF_PUSH(vocabulary->frequencies, (float)CTRF_MAX(word->count, 1), error));
    }
    vocabulary->topic_words = vocabulary->frequencies.size;
    if (criteria->earlier)
        vocabulary->stem_letters = criteria->earlier->vocabulary->stem_letters;
    else if (ctrf_readout_has(criteria->readout, CTRF_BLOCK_WORDS))
        vocabulary->stem_letters = STEM_LETTERS;
    if (ctrf_readout_reads_terms(criteria->readout))
        CTRF_TRY(add_candidates(c, error));
    return vocabulary->stem_letters ? add_stems(c, tally, error) : CTRF_OK;
}

ctrf_status_t ctrf_choose_words(const ctrf_scan *scan, const ctrf_word_criteria *criteria,
                                ctrf_vocabulary *vocabulary, ctrf_error_t *error) {
    chooser c = {.criteria = criteria,
                 .settings = &criteria->pipeline->options->settings,
                 .documents = scan->all_documents,
                 .lists_fit =
                     scan->text.languages.recognised && has_builtin_stop_words(criteria->pipeline),
                 .vocabulary = vocabulary,
                 .stems.width = CTRF_WORD_COUNTERS};
    ctrf_status_t status = choose(&c, &scan->words, error);
    free(c.words.at);
    ctrf_tokens_free(&c.scratch);
    ctrf_tally_free(&c.stems);
    return status;
}
