/* The back-end of a recommender. It fills in missing ratings from the text, then gives each item's
 * profile, what it is liked and disliked for, and which other is most like it.
 *
 *     recommender model.ctrf examples/reviews.jsonl hotel
 *
 * The file is JSON Lines, with "text", perhaps "rating", and the item's name in the field given.
 */
#include "check.h"

#include <jansson.h>

static ctrf_error_t error;
#define CHECK(function, ...) check(function(__VA_ARGS__, &error), &error)

static void add_reviews(ctrf_summary_t *summary, const ctrf_model_t *model, FILE *file,
                        const char *field) {
    ctrf_options_t *options;
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
    CHECK(ctrf_options_create, &options);
    CHECK(ctrf_options_set, options, "mentions", "true");
    CHECK(ctrf_corpus_create, &corpus);
    CHECK(ctrf_result_create, &result);
    for (size_t number = 1; fscanf(file, " ") != EOF && !feof(file); number++) {
        json_t *review = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
        const char *text, *item;
        size_t length;
        if (json_unpack(review, "{ss% ss}", "text", &text, &length, field, &item))
            fail("each line must be JSON with a text and an item");
        ctrf_corpus_clear(corpus);
        CHECK(ctrf_corpus_add_text, corpus, text, length);
        CHECK(ctrf_infer, model, corpus, options, result);
        CHECK(ctrf_summary_add, summary, model, corpus, result, &item, NULL);
        if (!json_is_number(json_object_get(review, "rating")))
            printf("review %zu reads like %.1f\n", number, ctrf_result_predictions(result)[0]);
        json_decref(review);
    }
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    ctrf_options_free(options);
}

static void print_item(const ctrf_summary_t *summary, size_t item) {
    uint32_t best;
    double similarity;
    size_t found, width = 2 * ctrf_summary_topic_count(summary);
    printf("%s, %zu reviews\n", ctrf_summary_part_name(summary, CTRF_PART_GROUP, item),
           ctrf_summary_reviews(summary, CTRF_PART_GROUP, item));
    CHECK(ctrf_summary_standouts, summary, item, CTRF_RANK_PRAISING, &best, 1, &found);
    if (found)
        printf("  liked for     %s\n", ctrf_summary_topic_name(summary, best));
    CHECK(ctrf_summary_standouts, summary, item, CTRF_RANK_DAMNING, &best, 1, &found);
    if (found)
        printf("  disliked for  %s\n", ctrf_summary_topic_name(summary, best));
    CHECK(ctrf_summary_similar_groups, summary, item, 0, &best, &similarity, 1, &found);
    if (found)
        printf("  most like     %s\n", ctrf_summary_part_name(summary, CTRF_PART_GROUP, best));
    printf("  profile      ");
    for (size_t i = 0; i < width; i++)
        printf(" %.3f", ctrf_summary_profiles(summary)[item * width + i]);
    printf("\n");
}

int main(int argc, char **argv) {
    FILE *file = argc == 4 ? fopen(argv[2], "r") : NULL;
    if (!file)
        fail("usage: recommender MODEL REVIEWS FIELD");
    ctrf_model_t *model;
    ctrf_summary_t *summary;
    CHECK(ctrf_model_load, argv[1], &model);
    if (ctrf_model_task(model) != CTRF_TASK_REGRESSION)
        fail("this example needs a model of ratings");
    CHECK(ctrf_summary_create, model, 0, NULL, &summary);
    add_reviews(summary, model, file, argv[3]);
    CHECK(ctrf_summary_analyze, summary);
    for (size_t item = 0; item < ctrf_summary_part_count(summary, CTRF_PART_GROUP); item++)
        print_item(summary, item);
    ctrf_summary_free(summary);
    ctrf_model_free(model);
    return fclose(file);
}
