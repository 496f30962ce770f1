/* Synthetic reviews of four sentences. Each praises, blames or says nothing, and the rating is 1
 * plus one for each that praises and a half for each that says nothing. Review n is always the
 * same.
 *
 * English ones read "the room was lovely". Foreign ones read "n3 v1 good7 ...", with 40 words each
 * of praise, "good<j>", and of blame, "bad<j>", which no lexicon has. */
#ifndef CTRF_TESTS_MODEL_OPINIONS_H
#define CTRF_TESTS_MODEL_OPINIONS_H

#include "model/results.h"

enum { OPINION_TEST = 100000, OPINION_BYTES = 400 };

typedef struct {
    bool english;
    double praise; /* the mean share of opinions that praise; 0 stands for a half */
    double offset,
        factor; /* the response is offset + factor * rating; a factor of 0 stands for 1 */
    const char *classes[2]; /* if given: the labels below 3 and from 3 on, in place of a response */
    bool unrated, unrelated; /* no response; or one that is noise */
    bool commas; /* the best reviews have commas, and ratings on a scale twice as long */
} opinion_plan;

static inline double write_opinions(const opinion_plan *plan, size_t number, char *text) {
    static const char *const nouns[] = {"room", "bed", "breakfast", "pool", "lobby", "view"};
    static const char *const words[3][6] = {
        {"dirty", "terrible", "noisy", "awful", "shabby", "disappointing"},
        {"upstairs", "blue", "booked", "included", "nearby", "square"},
        {"lovely", "excellent", "pleasant", "wonderful", "perfect", "beautiful"}};
    static const char *const foreign[] = {"bad", "plain", "good"};
    ctrf_random random = ctrf_random_stream(12, number);
    double mood = ctrf_random_uniform(&random) < (plan->praise ? plan->praise : 0.5) ? 0.95 : 0.1;
    double rating = 1;
    bool commas = plan->commas && mood > 0.5 && number % 4 == 0;
    for (size_t s = 0; s < 4; s++) {
        size_t side = ctrf_random_below(&random, 4) == 0    ? 1
                      : ctrf_random_uniform(&random) < mood ? 2
                                                            : 0;
        unsigned noun = ctrf_random_below(&random, 6), word = ctrf_random_below(&random, 240);
        const char *pause = commas ? "," : "";
        if (plan->english)
            text += sprintf(text, "The %s%s was %s. ", nouns[noun], pause, words[side][word % 6]);
        else
            text +=
                sprintf(text, "N%u%s v%u %s%u! ", noun, pause, word / 40, foreign[side], word % 40);
        rating += (double)side / 2;
    }
    return plan->unrelated ? random_normal(&random) : commas ? 2 * rating : rating;
}

static inline ctrf_corpus_t *opinion_corpus(opinion_plan plan, size_t first, size_t count) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t i = 0; i < count; i++) {
        char text[OPINION_BYTES];
        double rating = write_opinions(&plan, first + i, text);
        OK(ctrf_corpus_add_text, corpus, text, strlen(text));
        if (plan.classes[0])
            OK(ctrf_corpus_set_label, corpus, i, plan.classes[rating >= (plan.unrelated ? 0 : 3)]);
        else if (!plan.unrated)
            OK(set_newest_response, corpus, "rating",
               plan.offset + (plan.factor ? plan.factor : 1) * rating);
    }
    return corpus;
}

/* Frees `options`. */
static inline ctrf_model_t *fit_opinions(opinion_plan plan, size_t first, size_t count,
                                         ctrf_options_t *options) {
    ctrf_corpus_t *corpus = opinion_corpus(plan, first, count);
    OK(ctrf_options_set, options, "topics", "2");
    OK(ctrf_options_set, options, "max_rounds", "2");
    ctrf_model_t *model = fit_by_options(ctrf_fit_mle, corpus, options);
    ctrf_corpus_free(corpus);
    return model;
}

typedef struct {
    double prediction, sentiment; /* of the first output, and of the first sentence */
    int polarity;
} verdict;

static inline verdict judge(const ctrf_model_t *model, const char *text) {
    ctrf_corpus_t *corpus = corpus_of_texts(&text, 1);
    ctrf_result_t *result = infer_with(model, corpus, "detail=tokens");
    verdict found = {ctrf_model_output_count(model) ? ctrf_result_predictions(result)[0] : NAN,
                     ctrf_result_sentence_sentiments(result, 0)[0],
                     ctrf_result_sentence_polarities(result, 0)[0]};
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    return found;
}

#endif
