#include "model/orientation.h"

#include "platform/libc.h"
#include "text/characters.h"

#include <math.h>

/* Ratings agree with the lexicon by 0.3 to 0.8, and a response such as a date by under 0.05. */
static const float LEAST_AGREEMENT = 0.15F;
/* Among many classes of subjects a few agree by chance, so more is asked of the average class. */
static const float LEAST_CLASS_AGREEMENT = 0.3F;

/* The cosine between the weights of the topics' words and their signs in the lexicon, over the
 * training documents. */
static float agreement(const ctrf_readout *readout, const ctrf_lexicon *lexicon, size_t output) {
    double products = 0, signs = 0, weights = 0;
    for (size_t word = 0; word < readout->vocabulary->topic_words; word++) {
        size_t length, term = ctrf_word_term(word, false);
        const char *text = ctrf_strings_get(&readout->vocabulary->words, word, &length);
        double sign = ctrf_lexicon_sign(lexicon, text, length);
        double weight = ctrf_learned_weight(readout, term, output);
        double documents = readout->terms.documents.at[term];
        products += documents * sign * weight;
        signs += documents * sign * sign;
        weights += documents * weight * weight;
    }
    return signs * weights > 0 ? (float)(products / sqrt(signs * weights)) : 0;
}

static bool begins(const char *name, const char *prefix) {
    while (*prefix && ctrf_ascii_lower(*name) == *prefix)
        name++, prefix++;
    return !*prefix;
}

/* Whether the name is "pos", or the first letters are those of "positive" in many languages. */
static bool is_named(const char *name, const char *abbreviation, const char *stem) {
    return begins(name, stem) || (begins(name, abbreviation) && !name[strlen(abbreviation)]);
}

/* A class's number, if all are numbers, or else the sign of its name. */
static void read_labels(const ctrf_readout *readout, float *tones) {
    bool numbers = true;
    for (size_t c = 0; c < readout->outputs.size; c++) {
        const char *name = ctrf_strings_get(&readout->names, c, NULL);
        char *end;
        double number = ctrf_strtod(name, &end);
        numbers &= end > name && !*end && fabs(number) < 1e9;
        tones[c] = numbers ? (float)number : 0;
    }
    for (size_t c = 0; !numbers && c < readout->outputs.size; c++) {
        const char *name = ctrf_strings_get(&readout->names, c, NULL);
        tones[c] = (float)(is_named(name, "pos", "positi") -
                           (is_named(name, "neg", "negati") || begins(name, "négati")));
    }
}

/* Stretches the tones of classes from -1 to 1, unless they span no more than `least`. */
static void spread(float *tones, size_t count, float least) {
    float low = INFINITY, high = -INFINITY;
    for (size_t c = 0; c < count; c++) {
        low = CTRF_MIN(low, tones[c]);
        high = CTRF_MAX(high, tones[c]);
    }
    for (size_t c = 0; c < count; c++)
        tones[c] = high - low > least ? (2 * tones[c] - low - high) / (high - low) : 0;
}

static bool are_about_sentiment(const ctrf_readout *readout, const float *agreements) {
    double mean = 0;
    for (size_t c = 0; c < readout->outputs.size; c++)
        mean += fabsf(agreements[c]) / (double)readout->outputs.size;
    return mean > LEAST_CLASS_AGREEMENT;
}

bool ctrf_find_tones(const ctrf_readout *readout, const ctrf_lexicon *lexicon, float *tones) {
    size_t count = readout->outputs.size;
    bool judged = ctrf_strings_size(&lexicon->words), classes = readout->task == CTRF_TASK_CLASSES;
    memset(tones, 0, count * sizeof *tones);
    if (!ctrf_readout_reads_terms(readout))
        return false;
    for (size_t output = 0; output < count; output++)
        tones[output] = judged ? agreement(readout, lexicon, output) : 1;
    if (classes && !judged)
        read_labels(readout, tones);
    if (classes)
        spread(tones, count,
               !judged                               ? 0
               : are_about_sentiment(readout, tones) ? 2 * LEAST_AGREEMENT
                                                     : INFINITY);
    for (size_t output = 0; !classes && output < count; output++)
        tones[output] = fabsf(tones[output]) < LEAST_AGREEMENT ? 0 : copysignf(1, tones[output]);
    bool found = false;
    for (size_t output = 0; output < count; output++)
        found |= tones[output] != 0;
    return found;
}
