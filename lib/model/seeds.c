#include "model/seeds.h"

static const char BLANKS[] = " \t\r\v\f";
/* Besides the comma: its full-width and ideographic forms, each of three bytes. */
static const char *const WIDE_COMMAS[] = {"\xEF\xBC\x8C", "\xE3\x80\x81"};

typedef struct {
    ctrf_seeds *seeds;
    ctrf_text_rules rules;
    ctrf_bytes text, joined;
    ctrf_tokens tokens;
} parser;

void ctrf_seeds_free(ctrf_seeds *seeds) {
    ctrf_strings_free(&seeds->names);
    ctrf_strings_free(&seeds->words);
    ctrf_strings_free(&seeds->phrases);
    ctrf_strings_free(&seeds->parts);
    CTRF_FREE_ALL(seeds->alone.at, seeds->topics.at, seeds->phrase_seeds.at);
}

/* Leaves the tokens' normal forms in `joined`, with a space between each two. */
static ctrf_status_t join_tokens(parser *p, ctrf_error_t *error) {
    p->joined.size = 0;
    for (size_t i = 0; i < p->tokens.list.size; i++) {
        const ctrf_token *token = &p->tokens.list.at[i];
        if (p->joined.size && token->length)
            CTRF_TRY(CTRF_PUSH(p->joined, ' ', error));
        CTRF_TRY(CTRF_APPEND(p->joined, p->tokens.words.at + token->word, token->length, error));
    }
    return CTRF_OK;
}

/* Split at blanks alone, so that a seed can also be one of a caller's own tokens, such as "c++". */
static ctrf_status_t normalise(parser *p, const char *seed, ctrf_error_t *error) {
    p->tokens.list.size = p->tokens.words.size = 0;
    for (size_t at = strspn(seed, BLANKS), end; seed[at]; at = end + strspn(seed + end, BLANKS)) {
        end = at + strcspn(seed + at, BLANKS);
        CTRF_TRY(ctrf_tokens_append(&p->tokens, seed, (uint32_t)at, (uint32_t)end, false, p->rules,
                                    error));
    }
    return join_tokens(p, error);
}

static ctrf_status_t add_phrase(parser *p, const char *seed, uint32_t number, ctrf_error_t *error) {
    ctrf_seeds *seeds = p->seeds;
    CTRF_TRY(ctrf_tokenize(seed, strlen(seed), p->rules, NULL, &p->tokens, error));
    if (p->tokens.list.size < 2)
        return CTRF_OK;
    for (const ctrf_token *token = p->tokens.list.at;
         token < p->tokens.list.at + p->tokens.list.size; token++)
        CTRF_TRY(ctrf_strings_add(&seeds->parts, p->tokens.words.at + token->word, token->length,
                                  NULL, error));
    uint32_t phrase;
    CTRF_TRY(join_tokens(p, error));
    CTRF_TRY(ctrf_strings_add(&seeds->phrases, p->joined.at, p->joined.size, &phrase, error));
    return phrase < seeds->phrase_seeds.size ? CTRF_OK
                                             : CTRF_PUSH(seeds->phrase_seeds, number, error);
}

static ctrf_status_t add_seed(parser *p, const char *seed, uint32_t topic, ctrf_error_t *error) {
    ctrf_seeds *seeds = p->seeds;
    uint32_t number;
    CTRF_TRY(normalise(p, seed, error));
    if (!p->joined.size)
        return CTRF_OK;
    CTRF_TRY(ctrf_strings_add(&seeds->words, p->joined.at, p->joined.size, &number, error));
    if (number == seeds->topics.size) {
        CTRF_TRY(CTRF_PUSH(seeds->topics, topic, error));
        return add_phrase(p, seed, number, error);
    }
    if (seeds->topics.at[number] == topic)
        return CTRF_OK;
    return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "seed_words: '%.100s' is in two topics",
                     ctrf_strings_get(&seeds->words, number, NULL));
}

static void plain_commas(char *list) {
    for (size_t i = 0; i < CTRF_LENGTH(WIDE_COMMAS); i++)
        for (char *comma = list; (comma = strstr(comma, WIDE_COMMAS[i]));)
            memset(comma, ',', strlen(WIDE_COMMAS[i]));
}

static ctrf_status_t add_topic(parser *p, char *entry, ctrf_error_t *error) {
    ctrf_seeds *seeds = p->seeds;
    size_t colon = strcspn(entry, ":"), length = colon, before = seeds->topics.size;
    while (length && strchr(BLANKS, entry[length - 1]))
        length--;
    if (!length || (!entry[colon] && strchr(entry, ',')))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "seed_words: '%.100s' is neither 'name: seed, seed' nor one name; part "
                         "topics by ';' or by lines",
                         entry);
    if (ctrf_strings_find(&seeds->names, entry, length) != CTRF_NONE)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "seed_words: '%.100s' repeats a name", entry);
    uint32_t topic;
    CTRF_TRY(ctrf_strings_add(&seeds->names, entry, length, &topic, error));
    char *list = entry + colon + (entry[colon] != '\0'), *rest;
    plain_commas(list);
    for (char *seed = strtok_r(list, ",", &rest); seed; seed = strtok_r(NULL, ",", &rest))
        CTRF_TRY(add_seed(p, seed, topic, error));
    entry[length] = '\0';
    CTRF_TRY(CTRF_PUSH(seeds->alone, seeds->topics.size == before, error));
    return seeds->topics.size == before ? add_seed(p, entry, topic, error) : CTRF_OK;
}

static ctrf_status_t parse(parser *p, const ctrf_settings *settings, ctrf_error_t *error) {
    CTRF_TRY(CTRF_APPEND(p->text, settings->seed_words, strlen(settings->seed_words) + 1, error));
    size_t most = settings->topics ? settings->topics : CTRF_MAX_TOPICS;
    char *rest;
    for (char *entry = strtok_r(p->text.at, ";\n", &rest); entry;
         entry = strtok_r(NULL, ";\n", &rest)) {
        entry += strspn(entry, BLANKS);
        if (*entry)
            CTRF_TRY(add_topic(p, entry, error));
    }
    if (ctrf_strings_size(&p->seeds->names) > most)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "seed_words names %zu topics of only %zu",
                         ctrf_strings_size(&p->seeds->names), most);
    return CTRF_OK;
}

ctrf_status_t ctrf_seeds_parse(ctrf_seeds *seeds, const ctrf_settings *settings,
                               ctrf_error_t *error) {
    parser p = {.seeds = seeds, .rules = ctrf_rules_of(settings)};
    ctrf_status_t status = parse(&p, settings, error);
    CTRF_FREE_ALL(p.text.at, p.joined.at);
    ctrf_tokens_free(&p.tokens);
    return status;
}

ctrf_status_t ctrf_seeds_open_phrases(const ctrf_seeds *seeds, ctrf_vocabulary *vocabulary,
                                      ctrf_error_t *error) {
    for (size_t i = 0; i < seeds->phrase_seeds.size; i++) {
        uint32_t word =
            ctrf_strings_translate(&seeds->words, seeds->phrase_seeds.at[i], &vocabulary->words);
        if (word < vocabulary->topic_words)
            CTRF_TRY(ctrf_seed_phrases_add(
                &vocabulary->phrases, ctrf_strings_get(&seeds->phrases, i, NULL), word, error));
    }
    return CTRF_OK;
}
