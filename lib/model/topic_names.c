#include "model/topic_names.h"

#include <stdio.h>

enum { WORDS_IN_NAME = 2, FREQUENT_WORDS = 4096, LONGEST_WORD = 48 };
/* Words that begin with the same letters, such as "room" and "rooms", count as one. */
enum { SHARED_LETTERS = 3 };

typedef struct {
    const ctrf_topics *topics;
    const ctrf_vocabulary *vocabulary;
    ctrf_floats mixtures; /* each word's probability over all topics; 0 once it is in a name */
    ctrf_bytes name;
} namer;

static bool begin_alike(const ctrf_strings *words, size_t a, size_t b) {
    size_t length;
    const char *text = ctrf_strings_get(words, a, &length);
    return !strncmp(text, ctrf_strings_get(words, b, NULL),
                    ctrf_prefix_length(text, length, SHARED_LETTERS));
}

/* A name's word is frequent in its topic, and seldom anywhere else. */
static size_t best_word(const namer *n, size_t topic, size_t unlike) {
    size_t best = SIZE_MAX;
    float most = 0;
    for (size_t word = 0; word < n->mixtures.size; word++) {
        float probability = n->topics->probabilities.at[word * n->topics->count + topic];
        float lift = n->mixtures.at[word] > 0 ? probability / n->mixtures.at[word] : 0;
        float score = probability * lift * lift;
        if (score > most &&
            (unlike == SIZE_MAX || !begin_alike(&n->vocabulary->words, unlike, word))) {
            most = score;
            best = word;
        }
    }
    return best;
}

static ctrf_status_t add_name(namer *n, size_t topic, ctrf_strings *names, ctrf_error_t *error) {
    n->name.size = 0;
    for (size_t i = 0, word = SIZE_MAX; i < WORDS_IN_NAME; i++) {
        word = best_word(n, topic, word);
        if (word == SIZE_MAX)
            break;
        size_t length;
        const char *text = ctrf_strings_get(&n->vocabulary->words, word, &length);
        CTRF_TRY(CTRF_APPEND(n->name, ", ", i ? 2 : 0, error));
        CTRF_TRY(CTRF_APPEND(n->name, text, length, error));
        n->mixtures.at[word] = 0;
    }
    if (n->name.size)
        CTRF_TRY(ctrf_strings_add(names, n->name.at, n->name.size, NULL, error));
    /* With no word left, or one that spells another's name. */
    for (size_t number = topic; ctrf_strings_size(names) == topic; number++) {
        char numbered[32];
        int length = snprintf(numbered, sizeof numbered, "topic %zu", number);
        CTRF_TRY(ctrf_strings_add(names, numbered, (size_t)length, NULL, error));
    }
    return CTRF_OK;
}

/* A word that only deleted documents had must not live on in a name. */
static bool words_are_known(const char *name, const ctrf_strings *words) {
    const char *comma = strstr(name, ", ");
    size_t length = comma ? (size_t)(comma - name) : strlen(name);
    return ctrf_strings_find(words, name, length) != CTRF_NONE &&
           (!comma || ctrf_strings_find(words, comma + 2, strlen(comma + 2)) != CTRF_NONE);
}

static ctrf_status_t keep_or_add_name(namer *n, size_t topic, const ctrf_strings *earlier,
                                      ctrf_strings *names, ctrf_error_t *error) {
    const char *name = earlier && topic < ctrf_strings_size(earlier)
                           ? ctrf_strings_get(earlier, topic, NULL)
                           : NULL;
    if (name && words_are_known(name, &n->vocabulary->words))
        CTRF_TRY(ctrf_strings_add(names, name, strlen(name), NULL, error));
    return ctrf_strings_size(names) > topic ? CTRF_OK : add_name(n, topic, names, error);
}

ctrf_status_t ctrf_make_topic_names(const ctrf_topics *topics, const ctrf_vocabulary *vocabulary,
                                    const ctrf_strings *earlier, ctrf_strings *names,
                                    ctrf_error_t *error) {
    if (ctrf_strings_size(names) == topics->count)
        return CTRF_OK;
    namer n = {.topics = topics, .vocabulary = vocabulary};
    CTRF_TRY(CTRF_ZEROED(n.mixtures, CTRF_MIN(topics->words, FREQUENT_WORDS), error));
    for (size_t word = 0; word < n.mixtures.size; word++) {
        size_t length;
        const char *text = ctrf_strings_get(&vocabulary->words, word, &length);
        for (size_t k = 0; length <= LONGEST_WORD && strlen(text) == length && k < topics->count;
             k++)
            n.mixtures.at[word] +=
                topics->shares.at[k] * topics->probabilities.at[word * topics->count + k];
    }
    ctrf_status_t status = CTRF_OK;
    for (size_t topic = ctrf_strings_size(names); topic < topics->count && status == CTRF_OK;
         topic++)
        status = keep_or_add_name(&n, topic, earlier, names, error);
    CTRF_FREE_ALL(n.mixtures.at, n.name.at);
    return status;
}
