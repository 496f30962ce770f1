#include "support/planted.h"

double random_normal(ctrf_random *random) {
    double radius = sqrt(-2 * log(1 - ctrf_random_uniform(random)));
    return radius * cos(2 * M_PI * ctrf_random_uniform(random));
}

void append_token(review *made, const char *word, bool opens_sentence, int topic) {
    size_t n = made->count++, length = strlen(word);
    REQUIRE(n < REVIEW_TOKENS && made->offsets[n] + length < sizeof made->bytes, "%s overflows",
            word);
    memcpy(made->bytes + made->offsets[n], word, length + 1);
    made->offsets[n + 1] = made->offsets[n] + length;
    made->sentence_starts[n] = opens_sentence;
    made->topics[n] = topic;
}

void append_planted_word(review *made, int topic, unsigned word, bool opens_sentence) {
    char spelling[32];
    snprintf(spelling, sizeof spelling, "t%dw%u", topic, word);
    append_token(made, spelling, opens_sentence, topic);
}

static void append_sentence(review *made, int topic, ctrf_random *random) {
    size_t words = 5 + ctrf_random_below(random, 4);
    for (size_t n = 0; n < words; n++) {
        /* Low numbers are the commonest. */
        double place = pow(ctrf_random_uniform(random), 1.3);
        append_planted_word(made, topic, (unsigned)(place * PLANTED_WORDS), n == 0);
        if (n == 1)
            append_token(made, "the", false, topic);
    }
}

void planted_review(size_t number, review *made) {
    static const double worth[PLANTED_TOPICS] = {-1.1, -0.4, 0.4, 1.1};
    ctrf_random random = ctrf_random_stream(2010, number);
    *made = (review){.rating = 3 + 0.18 * random_normal(&random)};
    int favourites[2] = {(int)ctrf_random_below(&random, PLANTED_TOPICS), 0};
    favourites[1] = (int)ctrf_random_below(&random, PLANTED_TOPICS);
    size_t sentences = 4 + ctrf_random_below(&random, 4);
    for (size_t s = 0; s < sentences; s++) {
        uint32_t choice = ctrf_random_below(&random, 5);
        int topic =
            choice < 4 ? favourites[choice % 2] : (int)ctrf_random_below(&random, PLANTED_TOPICS);
        append_sentence(made, topic, &random);
        uint32_t opinion = ctrf_random_below(&random, 5);
        if (opinion < 2) {
            append_token(made, opinion ? "superb" : "dreadful", false, topic);
            made->rating += opinion ? 0.25 : -0.25;
        }
    }
    for (size_t n = 0; n < made->count; n++) {
        made->shares[made->topics[n]] += 1 / (double)made->count;
        made->rating += worth[made->topics[n]] / (double)made->count;
    }
    made->rating = fmin(5, fmax(1, made->rating));
}

double planted_aspect(const review *made) {
    return 10 + 10 * made->shares[1];
}

const char *planted_label(const review *made) {
    return made->rating < 2.7 ? "low" : made->rating < 3.3 ? "middle" : "high";
}

static ctrf_status_t add_as_text(ctrf_corpus_t *corpus, const review *made, ctrf_error_t *error) {
    char text[sizeof made->bytes + 2 * REVIEW_TOKENS];
    size_t length = 0;
    for (size_t n = 0; n < made->count; n++) {
        size_t size = made->offsets[n + 1] - made->offsets[n];
        memcpy(text + length, made->bytes + made->offsets[n], size);
        length += size;
        if (n + 1 == made->count || made->sentence_starts[n + 1])
            text[length++] = '!';
        text[length++] = ' ';
    }
    return ctrf_corpus_add_text(corpus, text, length, error);
}

static ctrf_status_t add_as_counts(ctrf_corpus_t *corpus, const review *made, ctrf_error_t *error) {
    review bag = {0};
    uint32_t occurrences[REVIEW_TOKENS] = {0};
    for (size_t n = 0; n < made->count; n++) {
        const char *word = made->bytes + made->offsets[n];
        size_t size = made->offsets[n + 1] - made->offsets[n], i = 0;
        while (i < bag.count && (bag.offsets[i + 1] - bag.offsets[i] != size ||
                                 memcmp(bag.bytes + bag.offsets[i], word, size) != 0))
            i++;
        if (i == bag.count) {
            memcpy(bag.bytes + bag.offsets[i], word, size);
            bag.offsets[++bag.count] = bag.offsets[i] + size;
        }
        occurrences[i]++;
    }
    return ctrf_corpus_add_counts(corpus, bag.bytes, bag.offsets, occurrences, bag.count, error);
}

ctrf_status_t set_newest_response(ctrf_corpus_t *corpus, const char *name, double value,
                                  ctrf_error_t *error) {
    return ctrf_corpus_set_responses(corpus, name, ctrf_corpus_size(corpus) - 1, &value, 1, error);
}

ctrf_status_t add_review(ctrf_corpus_t *corpus, const review *made, int form, ctrf_error_t *error) {
    ctrf_status_t status;
    if (form & AS_TOKENS)
        status = ctrf_corpus_add_tokens(corpus, made->bytes, made->offsets, made->sentence_starts,
                                        made->count, error);
    else
        status = (form & AS_COUNTS ? add_as_counts : add_as_text)(corpus, made, error);
    if (!status && form & RATED)
        status = set_newest_response(corpus, "rating", made->rating, error);
    if (!status && form & LABELLED)
        status =
            ctrf_corpus_set_label(corpus, ctrf_corpus_size(corpus) - 1, planted_label(made), error);
    return status;
}

ctrf_status_t add_planted(ctrf_corpus_t *corpus, size_t first, size_t count, int form,
                          ctrf_error_t *error) {
    ctrf_status_t status = CTRF_OK;
    for (size_t number = first; !status && number < first + count; number++) {
        review made;
        planted_review(number, &made);
        status = add_review(corpus, &made, form, error);
        if (!status && form & ASPECT)
            status = set_newest_response(corpus, "aspect",
                                         number % 3 == 2 ? NAN : planted_aspect(&made), error);
    }
    return status;
}

ctrf_corpus_t *planted_corpus(size_t first, size_t count, int form) {
    ctrf_corpus_t *corpus = empty_corpus();
    OK(add_planted, corpus, first, count, form);
    return corpus;
}

int planted_topic_of(const char *word) {
    bool planted = word[0] == 't' && word[1] >= '0' && word[1] < '0' + PLANTED_TOPICS;
    return planted && word[2] == 'w' ? word[1] - '0' : -1;
}

static size_t best_match(const ctrf_model_t *model, int planted) {
    size_t topics = ctrf_model_topic_count(model), best = 0;
    const float *probabilities = ctrf_model_word_probabilities(model);
    double most = 0;
    for (size_t k = 0; k < topics; k++) {
        double mass = 0;
        for (size_t w = 0; w < ctrf_model_word_count(model); w++)
            if (planted_topic_of(ctrf_model_word(model, w, NULL)) == planted)
                mass += probabilities[w * topics + k];
        if (mass > most) {
            most = mass;
            best = k;
        }
    }
    return best;
}

double match_planted_topics(const ctrf_model_t *model, size_t matches[PLANTED_TOPICS]) {
    double least = 1;
    for (int planted = 0; planted < PLANTED_TOPICS; planted++) {
        matches[planted] = best_match(model, planted);
        uint32_t words[10];
        size_t found, own = 0, foreign = 0;
        OK(ctrf_model_top_words, model, matches[planted], CTRF_RANK_PROBABLE, 0, words,
           COUNT_OF(words), &found);
        for (size_t i = 0; i < found; i++) {
            int topic = planted_topic_of(ctrf_model_word(model, words[i], NULL));
            own += topic == planted;
            foreign += topic != planted && topic >= 0;
        }
        least = fmin(least, own ? (double)own / (double)(own + foreign) : 0);
        for (int earlier = 0; earlier < planted; earlier++)
            if (matches[earlier] == matches[planted])
                least = 0;
    }
    return least;
}
