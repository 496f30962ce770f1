#include "infer/clauses.h"

#include "text/sentences.h"

/* A word with this much evidence for its topic is telling. */
static const float TELLING = 0.3F;

/* A guess that is likelier than not stands. */
static uint32_t likeliest(const float *chances, size_t count, uint32_t guess) {
    if (chances[guess] > 0.5F)
        return guess;
    uint32_t best = 0;
    for (uint32_t k = 1; k < count; k++)
        best = chances[k] > chances[best] ? k : best;
    return best;
}

/* A free topic has no memberships. In their place stands the share of the word's uses that the
 * topic's own part accounts for. */
static ctrf_site_reading read_site(const ctrf_clauses *c, size_t site, uint32_t guess) {
    const ctrf_topics *topics = &c->model->topics;
    const float *posterior = ctrf_posterior_of(c->posterior, site);
    size_t word = c->record->sites[site].word;
    uint32_t topic = likeliest(posterior, topics->count, guess), name = topics->names.at[topic];
    if (topics->named.topics.size) {
        /* The chain may carry a topic over a word or two that clearly tell of another. */
        const float *memberships = ctrf_memberships_of(&topics->named, word);
        uint32_t best =
            likeliest(memberships, topics->named.topics.size, name == CTRF_NONE ? 0 : name);
        if (name != CTRF_NONE || memberships[best] >= TELLING)
            return (ctrf_site_reading){topics->named.topics.at[best], memberships[best]};
    }
    const float *emissions = topics->emissions.at + word * topics->stride;
    float own = c->shares.at[topic] * (emissions[topic] - topics->background.at[word]);
    return (ctrf_site_reading){topic,
                               posterior[topic] * own /
                                   topics->kernel->dot(c->shares.at, emissions, topics->stride)};
}

static void add_site(ctrf_clauses *c, size_t site, float *strongest) {
    ctrf_site_reading read = c->readings.at[site];
    const ctrf_topics *topics = &c->model->topics;
    ctrf_clause *clause = &c->list[c->count - 1];
    size_t names = topics->named.topics.size;
    clause->words++;
    if (names) {
        const float *memberships = ctrf_memberships_of(&topics->named, c->record->sites[site].word);
        float *evidence = c->evidence.at + (c->count - 1) * names;
        for (size_t name = 0; name < names; name++)
            evidence[name] += memberships[name];
    }
    if (topics->names.at[read.topic] != CTRF_NONE)
        return;
    if (read.topic != clause->free_topic && read.evidence > *strongest) {
        clause->free_topic = read.topic;
        clause->free_evidence = 0;
    }
    if (read.topic == clause->free_topic) {
        clause->free_evidence += read.evidence;
        *strongest = CTRF_MAX(*strongest, read.evidence);
    }
}

static bool is_contrast(const ctrf_clauses *c, size_t i) {
    const ctrf_token *token = &c->tokens->list.at[i];
    return ctrf_strings_find_padded(&c->model->pipeline.contrast_words,
                                    c->tokens->words.at + token->word, token->length) != CTRF_NONE;
}

static bool is_pause(const ctrf_clauses *c, size_t i) {
    const ctrf_token *token = &c->tokens->list.at[i];
    return !(token->flags & (CTRF_TOKEN_WORD | CTRF_TOKEN_NUMBER)) &&
           ctrf_is_pause(c->tokens->words.at + token->word, token->length);
}

/* Where the clause that starts at the next token ends, and what opens the one after it. */
static ctrf_break find_end(const ctrf_clauses *c, uint32_t *end, uint32_t *end_site) {
    const uint32_t *tokens = c->record->tokens;
    size_t topic_words = c->model->topics.words;
    uint32_t telling = CTRF_NONE, site = c->site;
    uint32_t gap = CTRF_NONE,
             gap_site = 0; /* the last run of other tokens since the telling word */
    bool after_site = false;
    for (uint32_t i = c->token;; i++) {
        *end = i;
        *end_site = site;
        if (i > c->token &&
            (i == c->record->count.tokens || tokens[i] & CTRF_OPENS_SENTENCE || is_contrast(c, i)))
            return CTRF_BREAK_CONTRAST;
        if (i > c->token && is_pause(c, i - 1))
            return CTRF_BREAK_PAUSE;
        bool is_site = ctrf_is_site(tokens[i], topic_words);
        if (after_site && !is_site) {
            gap = i;
            gap_site = site;
        }
        after_site = is_site;
        if (!is_site)
            continue;
        ctrf_site_reading read = c->readings.at[site++];
        if (read.evidence < TELLING)
            continue;
        if (telling != CTRF_NONE && telling != read.topic && gap != CTRF_NONE) {
            *end = gap;
            *end_site = gap_site;
            return CTRF_BREAK_TOPIC;
        }
        telling = read.topic;
        gap = CTRF_NONE;
    }
}

void ctrf_clauses_free(ctrf_clauses *c) {
    CTRF_FREE_ALL(c->shares.at, c->readings.at, c->evidence.at);
}

ctrf_status_t ctrf_clauses_begin(ctrf_clauses *c, const ctrf_model_t *model,
                                 const ctrf_tokens *tokens, const ctrf_record *record,
                                 const ctrf_posterior *posterior, ctrf_error_t *error) {
    const ctrf_topics *topics = &model->topics;
    c->model = model;
    c->tokens = tokens;
    c->record = record;
    c->posterior = posterior;
    c->token = c->site = 0;
    CTRF_TRY(CTRF_ZEROED(c->shares, topics->stride, error));
    memcpy(c->shares.at, topics->shares.at, topics->count * sizeof(float));
    CTRF_TRY(CTRF_RESIZE(c->readings, record->count.sites, error));
    for (size_t site = 0; site < record->count.sites; site++)
        c->readings.at[site] = read_site(c, site, site ? c->readings.at[site - 1].topic : 0);
    return CTRF_RESERVE(c->evidence, CTRF_MOST_CLAUSES * topics->named.topics.size, error);
}

bool ctrf_clauses_next(ctrf_clauses *c) {
    size_t names = c->model->topics.named.topics.size;
    if (c->token == c->record->count.tokens)
        return false;
    ctrf_break opening = CTRF_BREAK_CONTRAST;
    c->count = 0;
    do {
        uint32_t end, end_site;
        ctrf_break next = find_end(c, &end, &end_site);
        memset(c->evidence.at + c->count * names, 0, names * sizeof(float));
        c->list[c->count++] =
            (ctrf_clause){.first = c->token,
                          .end = end - (end - 1 > c->token && is_pause(c, end - 1)),
                          .opening = opening,
                          .free_topic = CTRF_NONE};
        float strongest = 0;
        for (; c->site < end_site; c->site++)
            add_site(c, c->site, &strongest);
        c->token = end;
        opening = next;
    } while (c->count < CTRF_MOST_CLAUSES && c->token < c->record->count.tokens &&
             !(c->record->tokens[c->token] & CTRF_OPENS_SENTENCE));
    return true;
}
