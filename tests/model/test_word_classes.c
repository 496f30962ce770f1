/* Features that follow from the word must not turn topics into classes of words. */
#include "model/results.h"

#include <jansson.h>
#include <zlib.h>

enum { TAGS = 4, MOST_TOPICS = 10 };
static const char *const TAG_NAMES[TAGS] = {"adjective", "noun", "adverb", "verb"};

/* TAGS if the token has none. */
static size_t tag_of(const ctrf_corpus_t *tagged, size_t document, size_t token) {
    for (size_t f = 0; f < ctrf_corpus_feature_count(tagged, document); f++) {
        const char *name;
        int32_t kind;
        const float *values = ctrf_corpus_feature(tagged, document, f, &name, &kind);
        for (size_t tag = 0; values[token] != 0 && tag < TAGS; tag++)
            if (!strcmp(name, TAG_NAMES[tag]))
                return tag;
    }
    return TAGS;
}

/* The mutual information, in nats, of tag and topic in a model fitted to `corpus`. */
static double tag_information(const ctrf_corpus_t *corpus, const ctrf_corpus_t *tagged,
                              const char *settings) {
    ctrf_model_t *model = fit_with(corpus, settings);
    ctrf_result_t *result = infer_with(model, tagged, "detail=full");
    size_t topics = ctrf_model_topic_count(model);
    double joint[TAGS + 1][MOST_TOPICS] = {{0}}, by_tag[TAGS + 1] = {0};
    double by_topic[MOST_TOPICS] = {0}, total = 0, information = 0;
    for (size_t d = 0; d < ctrf_corpus_size(tagged); d++) {
        for (size_t n = 0; n < ctrf_result_token_count(result, d); n++) {
            size_t tag = tag_of(tagged, d, n);
            for (size_t k = 0; k < topics; k++) {
                double phi = ctrf_result_token_posteriors(result, d)[n * topics + k];
                joint[tag][k] += phi;
                by_tag[tag] += phi;
                by_topic[k] += phi;
                total += phi;
            }
        }
    }
    for (size_t tag = 0; tag <= TAGS; tag++)
        for (size_t k = 0; k < topics; k++)
            if (joint[tag][k] > 0)
                information +=
                    joint[tag][k] / total * log(joint[tag][k] * total / by_tag[tag] / by_topic[k]);
    print_message("%s, %zu features: %.3f nats\n", settings, ctrf_model_feature_count(model),
                  information);
    ctrf_result_free(result);
    ctrf_model_free(model);
    return information;
}

/* A word's tag follows from its last digit, and so is unrelated to its planted topic. `value`
 * stands for "present". Half the words are moved to other topics, to give EM less to go by. */
static ctrf_corpus_t *tagged_reviews(float value) {
    ctrf_corpus_t *corpus = empty_corpus();
    for (size_t number = 0; number < 400; number++) {
        ctrf_random random = ctrf_random_stream(3, number);
        review made;
        planted_review(number, &made);
        float tags[TAGS][REVIEW_TOKENS] = {{0}};
        for (size_t n = 0; n < made.count; n++) {
            char *word = made.bytes + made.offsets[n];
            tags[made.bytes[made.offsets[n + 1] - 1] % TAGS][n] = value;
            if (planted_topic_of(word) >= 0 && ctrf_random_below(&random, 2))
                word[1] = (char)('0' + ctrf_random_below(&random, PLANTED_TOPICS));
        }
        OK(add_review, corpus, &made, AS_TOKENS);
        for (size_t tag = 0; value != 0 && tag < TAGS; tag++)
            OK(ctrf_corpus_add_feature, corpus, CTRF_FEATURE_TOKEN, TAG_NAMES[tag], tags[tag],
               made.count);
    }
    return corpus;
}

/* Topics that were word classes would share over 1 nat with the tags. */
static void a_users_own_tags_leave_topics_alone(void **state) {
    (void)state;
    static const char *const settings[] = {"topics=8 preset=paper", "topics=8"};
    ctrf_corpus_t *bare = tagged_reviews(0), *flags = tagged_reviews(1);
    ctrf_corpus_t *graded = tagged_reviews(-7.5F);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        double featureless = tag_information(bare, flags, settings[i]);
        assert_at_most(tag_information(flags, flags, settings[i]), featureless + 0.1);
        assert_at_most(tag_information(graded, graded, settings[i]), featureless + 0.1);
    }
    ctrf_corpus_free(bare);
    ctrf_corpus_free(flags);
    ctrf_corpus_free(graded);
}

/* Every fourth review, up to `count` of them. */
static ctrf_corpus_t *hotel_reviews(size_t count) {
    gzFile file = gzopen(CTRF_DATA "/hotel/train.jsonl.gz", "rb");
    if (!file)
        skip();
    ctrf_corpus_t *corpus = empty_corpus();
    static char line[1 << 16];
    for (size_t i = 0; ctrf_corpus_size(corpus) < count && gzgets(file, line, sizeof line); i++) {
        if (i % 4)
            continue;
        json_t *object = json_loads(line, 0, NULL), *text = json_object_get(object, "text");
        OK(ctrf_corpus_add_text, corpus, json_string_value(text), json_string_length(text));
        OK(set_newest_response, corpus, "rating",
           json_number_value(json_object_get(object, "rating")));
        json_decref(object);
    }
    gzclose(file);
    return corpus;
}

static void english_tags_leave_hotel_topics_alone(void **state) {
    (void)state;
    ctrf_corpus_t *reviews = hotel_reviews(1000), *tagged;
    ctrf_options_t *options = options_with("preset=paper");
    OK(ctrf_corpus_annotate, reviews, NULL, options, &tagged);
    double featureless =
        tag_information(reviews, tagged, "preset=paper topics=10 english_features=false");
    assert_at_most(tag_information(reviews, tagged, "preset=paper topics=10"), featureless + 0.1);
    ctrf_options_free(options);
    ctrf_corpus_free(reviews);
    ctrf_corpus_free(tagged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_users_own_tags_leave_topics_alone),
        cmocka_unit_test(english_tags_leave_hotel_topics_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
