/* Fits a model to a few made-up reviews, predicts a rating, and saves the model if given a path.
 *
 *     cc minimal.c $(pkg-config --cflags --libs ctrf) -o minimal && ./minimal model.ctrf
 */
#include "check.h"

#include <string.h>

/* Five opinions of each, from worst to best. */
static const char *const rooms[] = {
    "The room was filthy and the bed was broken.", "The bed was lumpy and the room was dark.",
    "The room had a bed and a shower.", "The room was clean and the bed was soft.",
    "The room was spotless and the bed was wonderful."};
static const char *const staff[] = {
    "Rude staff ignored us at the desk.", "Slow staff kept us at the desk.",
    "Staff at the desk gave us keys.", "Polite staff met us at the desk.",
    "Friendly staff spoiled us at the desk."};

int main(int argc, char **argv) {
    ctrf_error_t error;
    ctrf_corpus_t *corpus;
    check(ctrf_corpus_create(&corpus, &error), &error);
    for (size_t i = 0; i < 100; i++) {
        size_t room = i % 5, desk = i / 5 % 5;
        char text[128];
        snprintf(text, sizeof text, "%s %s", rooms[room], staff[desk]);
        double rating = 1 + (double)(room + desk) / 2;
        check(ctrf_corpus_add_text(corpus, text, strlen(text), &error), &error);
        check(ctrf_corpus_set_responses(corpus, "rating", i, &rating, 1, &error), &error);
    }

    ctrf_options_t *options;
    ctrf_model_t *model;
    check(ctrf_options_create(&options, &error), &error);
    check(ctrf_options_set(options, "topics", "2", &error), &error);
    check(ctrf_fit_mle(corpus, options, &model, &error), &error);

    const char *review = "A spotless room, a wonderful bed and friendly staff.";
    ctrf_result_t *result;
    ctrf_corpus_clear(corpus);
    check(ctrf_corpus_add_text(corpus, review, strlen(review), &error), &error);
    check(ctrf_result_create(&result, &error), &error);
    check(ctrf_infer(model, corpus, NULL, result, &error), &error);
    printf("%.1f stars: %s\n", ctrf_result_predictions(result)[0], review);

    if (argc > 1)
        check(ctrf_model_save(model, argv[1], &error), &error);
    ctrf_result_free(result);
    ctrf_model_free(model);
    ctrf_options_free(options);
    ctrf_corpus_free(corpus);
    return 0;
}
