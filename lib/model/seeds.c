#include "model/seeds.h"

#include "corpus/pipeline.h"

static const char BLANKS[] = " \t\r";

void ctrf_seeds_free(ctrf_seeds *seeds) {
    ctrf_strings_free(&seeds->names);
    ctrf_strings_free(&seeds->words);
    free(seeds->topics.at);
}

static ctrf_status_t add_words(ctrf_seeds *seeds, const ctrf_strings *words, uint32_t topic,
                               ctrf_error_t *error) {
    if (!ctrf_strings_size(words))
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "seed_words: topic '%.100s' has no words",
                         ctrf_strings_get(&seeds->names, topic, NULL));
    for (size_t i = 0; i < ctrf_strings_size(words); i++) {
        size_t length;
        const char *word = ctrf_strings_get(words, i, &length);
        uint32_t id;
        CTRF_TRY(ctrf_strings_add(&seeds->words, word, length, &id, error));
        if (id < seeds->topics.size)
            return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "seed_words: '%.100s' is in two topics",
                             word);
        CTRF_TRY(CTRF_PUSH(seeds->topics, topic, error));
    }
    return CTRF_OK;
}

static ctrf_status_t add_topic(ctrf_seeds *seeds, const char *entry, ctrf_text_rules rules,
                               ctrf_error_t *error) {
    size_t colon = strcspn(entry, ":"), length = colon;
    while (length && strchr(BLANKS, entry[length - 1]))
        length--;
    if (!length || !entry[colon])
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "seed_words: '%.100s' is not of the form 'name: word, word'", entry);
    if (ctrf_strings_find(&seeds->names, entry, length) != CTRF_NONE)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "seed_words: '%.100s' repeats a name", entry);
    uint32_t topic;
    CTRF_TRY(ctrf_strings_add(&seeds->names, entry, length, &topic, error));
    ctrf_strings words = {0};
    ctrf_status_t status = ctrf_read_word_list(entry + colon + 1, rules, &words, error);
    if (status == CTRF_OK)
        status = add_words(seeds, &words, topic, error);
    ctrf_strings_free(&words);
    return status;
}

ctrf_status_t ctrf_seeds_parse(ctrf_seeds *seeds, const ctrf_settings *settings,
                               ctrf_error_t *error) {
    ctrf_bytes text = {0};
    CTRF_TRY(CTRF_APPEND(text, settings->seed_words, strlen(settings->seed_words) + 1, error));
    ctrf_status_t status = CTRF_OK;
    char *rest;
    for (char *entry = strtok_r(text.at, ";\n", &rest); entry && status == CTRF_OK;
         entry = strtok_r(NULL, ";\n", &rest)) {
        entry += strspn(entry, BLANKS);
        if (*entry)
            status = add_topic(seeds, entry, ctrf_rules_of(settings), error);
    }
    free(text.at);
    size_t most = settings->topics ? settings->topics : CTRF_MAX_TOPICS;
    if (status == CTRF_OK && ctrf_strings_size(&seeds->names) > most)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "seed_words names %zu topics of only %zu",
                         ctrf_strings_size(&seeds->names), most);
    return status;
}
