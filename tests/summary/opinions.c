#include "summary/opinions.h"

const rates USUAL = {{0.30, 0.12, 0.04, 0.01}, {0.25, 0.50, 0.10, 0.30}, {0.10, 0.05, 0.05, 0.02}};

/* Sentiments are spread evenly about these, and costs exponentially. */
static const double MEAN_STRENGTH = 0.6, MEAN_COST = 0.5;

double true_value(const rates *truth, int32_t measure, size_t topic) {
    double complaints = truth->complaints[topic], praise = truth->praise[topic];
    double mentions = complaints + praise + truth->neutral[topic];
    return (double[]){mentions, complaints, praise,
                      MEAN_STRENGTH * (praise - complaints) / mentions,
                      MEAN_COST * complaints}[measure];
}

const ctrf_model_t *planted_model(void) {
    static ctrf_model_t *model;
    if (!model) {
        ctrf_corpus_t *corpus = planted_corpus(0, 400, AS_TEXT | RATED);
        model = fit_with(corpus, "topics=4");
        ctrf_corpus_free(corpus);
    }
    return model;
}

ctrf_summary_t *empty_summary(const char *period) {
    ctrf_summary_t *summary;
    OK(ctrf_summary_create, planted_model(), 0, period, &summary);
    return summary;
}

void add_drawn(ctrf_summary_t *summary, ctrf_random *random, const rates *truth, size_t reviews,
               const char *group, double time) {
    ctrf_review *drawn = zeroed(reviews, sizeof *drawn);
    ctrf_summary_mention *mentions = zeroed(reviews * TOPICS, sizeof *mentions);
    for (size_t i = 0; i < reviews; i++) {
        drawn[i] = (ctrf_review){.group = group,
                                 .time = time,
                                 .prediction = 3,
                                 .response = NAN,
                                 .first_mention = i * TOPICS};
        for (uint32_t topic = 0; topic < TOPICS; topic++) {
            double draw = ctrf_random_uniform(random) - truth->complaints[topic];
            if (draw >= truth->praise[topic] + truth->neutral[topic])
                continue;
            int32_t polarity = draw < 0 ? -1 : draw < truth->praise[topic];
            double strength = MEAN_STRENGTH + 0.6 * (ctrf_random_uniform(random) - 0.5);
            double cost = -MEAN_COST * log1p(-ctrf_random_uniform(random));
            mentions[i * TOPICS + drawn[i].mentions++] =
                (ctrf_summary_mention){.topic = topic,
                                       .polarity = polarity,
                                       .sentiment = (float)(polarity * strength),
                                       .cost = polarity < 0 ? (float)cost : 0};
        }
    }
    OK(ctrf_summary_add_reviews, summary, drawn, reviews, mentions);
    free(mentions);
    free(drawn);
}

void add_said(ctrf_summary_t *summary, const char *text, float sentiment, uint32_t key,
              const char *group) {
    uint32_t length = (uint32_t)strlen(text);
    ctrf_summary_mention mention = {.polarity = sentiment < 0 ? -1 : 1,
                                    .sentiment = sentiment,
                                    .quality = 1,
                                    .span = {0, length},
                                    .phrase_span = {0, length},
                                    .phrase = key};
    ctrf_review said = {
        .group = group, .time = NAN, .response = NAN, .text = {text, .end = length}, .mentions = 1};
    OK(ctrf_summary_add_reviews, summary, &said, 1, &mention);
}

estimates estimates_of(ctrf_summary_t *summary, int32_t kind, size_t part, int32_t measure) {
    estimates found;
    OK(ctrf_summary_analyze, summary);
    OK(ctrf_summary_estimates, summary, kind, part, 1, measure, &found.at[0][0]);
    return found;
}

size_t part_named(ctrf_summary_t *summary, int32_t kind, const char *name) {
    size_t part;
    OK(ctrf_summary_analyze, summary);
    OK(ctrf_summary_find_part, summary, kind, name, &part);
    assert_string_equal(ctrf_summary_part_name(summary, kind, part), name);
    return part;
}
