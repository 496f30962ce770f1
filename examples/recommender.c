/* The back-end of a recommender. It pools each item's reviews into a profile of topic shares and
 * effects, then says what the item is liked and disliked for, and which other is most like it.
 *
 *     recommender model.ctrf examples/reviews.jsonl hotel
 *
 * The file is JSON Lines, with the review in "text" and the item's name in the field given.
 */
#include "check.h"

#include <jansson.h>
#include <math.h>

/* A profile is pulled towards the average as if by this many average reviews, so that an item with
 * one review does not look extreme. */
enum { PRIOR_REVIEWS = 5 };

typedef struct {
    const char *name;
    double reviews;
    double *profile; /* K shares, then K effects: first their sums, then how unusual they are */
} item_t;

typedef struct {
    size_t topics, count;
    item_t *items;
    json_t *numbers; /* from an item's name to its place in `items` */
} catalogue_t;

static void *enough(void *memory) {
    if (!memory)
        fail("out of memory");
    return memory;
}

static item_t *find_item(catalogue_t *catalogue, const char *name) {
    json_t *number = json_object_get(catalogue->numbers, name);
    if (number && catalogue->items)
        return &catalogue->items[json_integer_value(number)];
    size_t place = catalogue->count++;
    if (json_object_set_new(catalogue->numbers, name, json_integer((json_int_t)place)))
        fail("out of memory");
    catalogue->items = enough(realloc(catalogue->items, catalogue->count * sizeof(item_t)));
    catalogue->items[place] =
        (item_t){.name = json_object_iter_key(json_object_iter_at(catalogue->numbers, name)),
                 .profile = enough(calloc(2 * catalogue->topics, sizeof(double)))};
    return &catalogue->items[place];
}

static void pool_reviews(catalogue_t *catalogue, const ctrf_model_t *model, FILE *file,
                         const char *field) {
    ctrf_error_t error;
    ctrf_corpus_t *corpus;
    ctrf_result_t *result;
    check(ctrf_corpus_create(&corpus, &error), &error);
    check(ctrf_result_create(&result, &error), &error);
    while (fscanf(file, " ") != EOF && !feof(file)) {
        json_error_t problem;
        json_t *review = json_loadf(file, JSON_DISABLE_EOF_CHECK, &problem);
        const char *text, *name;
        size_t length;
        if (!review ||
            json_unpack_ex(review, &problem, 0, "{ss% ss}", "text", &text, &length, field, &name))
            fail(problem.text);
        ctrf_corpus_clear(corpus);
        check(ctrf_corpus_add_text(corpus, text, length, &error), &error);
        check(ctrf_infer(model, corpus, NULL, result, &error), &error);
        if (ctrf_result_known_words(result)[0] > 0) {
            item_t *item = find_item(catalogue, name);
            item->reviews++;
            for (size_t topic = 0; topic < catalogue->topics; topic++) {
                item->profile[topic] += ctrf_result_topics(result)[topic];
                item->profile[catalogue->topics + topic] += ctrf_result_effects(result)[topic];
            }
        }
        json_decref(review);
    }
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
}

/* What all items share says nothing about any, so profiles become differences from the average. */
static void centre_profiles(catalogue_t *catalogue) {
    item_t *items = catalogue->items;
    for (size_t cell = 0; cell < 2 * catalogue->topics; cell++) {
        double sum = 0, reviews = 0;
        for (size_t i = 0; i < catalogue->count; i++) {
            sum += items[i].profile[cell];
            reviews += items[i].reviews;
        }
        for (size_t i = 0; i < catalogue->count; i++)
            items[i].profile[cell] = (items[i].profile[cell] - items[i].reviews * sum / reviews) /
                                     (items[i].reviews + PRIOR_REVIEWS);
    }
}

static double cosine(const double *a, const double *b, size_t count) {
    double ab = 0, aa = 0, bb = 0;
    for (size_t i = 0; i < count; i++) {
        ab += a[i] * b[i];
        aa += a[i] * a[i];
        bb += b[i] * b[i];
    }
    return aa * bb > 0 ? ab / sqrt(aa * bb) : 0;
}

/* Alike in what people write about, and in what they think of it. */
static void print_nearest(const catalogue_t *catalogue, const item_t *item) {
    const item_t *nearest = NULL;
    double best = -INFINITY;
    size_t topics = catalogue->topics;
    for (size_t i = 0; i < catalogue->count; i++) {
        const item_t *other = &catalogue->items[i];
        double similarity = (cosine(item->profile, other->profile, topics) +
                             cosine(item->profile + topics, other->profile + topics, topics)) /
                            2;
        if (other != item && similarity > best) {
            best = similarity;
            nearest = other;
        }
    }
    if (nearest)
        printf("  most like     %s (%.2f)\n", nearest->name, best);
}

/* The topic that is furthest from the average to one `side`, +1 or -1. */
static void print_opinion(const ctrf_model_t *model, const item_t *item, const char *verdict,
                          double side) {
    size_t topics = ctrf_model_topic_count(model), best = 0;
    const double *effects = item->profile + topics;
    for (size_t topic = 1; topic < topics; topic++)
        if (side * effects[topic] > side * effects[best])
            best = topic;
    if (side * effects[best] <= 0)
        return;
    ctrf_error_t error;
    uint32_t words[4];
    size_t found;
    check(ctrf_model_top_words(model, best, CTRF_RANK_DISTINCTIVE, 0, words, 4, &found, &error),
          &error);
    printf("  %-13s", verdict);
    for (size_t i = 0; i < found; i++)
        printf(" %s", ctrf_model_word(model, words[i], NULL));
    printf(" (%+.2f)\n", effects[best]);
}

int main(int argc, char **argv) {
    if (argc != 4)
        fail("usage: recommender MODEL REVIEWS FIELD");
    ctrf_error_t error;
    ctrf_model_t *model;
    check(ctrf_model_load(argv[1], &model, &error), &error);
    if (ctrf_model_task(model) != CTRF_TASK_REGRESSION)
        fail("this example needs a model of ratings");
    FILE *file = fopen(argv[2], "r");
    if (!file)
        fail("cannot open the reviews");

    catalogue_t catalogue = {.topics = ctrf_model_topic_count(model),
                             .numbers = enough(json_object())};
    pool_reviews(&catalogue, model, file, argv[3]);
    fclose(file);
    centre_profiles(&catalogue);
    for (size_t i = 0; i < catalogue.count; i++) {
        const item_t *item = &catalogue.items[i];
        printf("%s, %.0f reviews\n", item->name, item->reviews);
        print_opinion(model, item, "liked for", 1);
        print_opinion(model, item, "disliked for", -1);
        print_nearest(&catalogue, item);
    }

    for (size_t i = 0; i < catalogue.count; i++)
        free(catalogue.items[i].profile);
    free(catalogue.items);
    json_decref(catalogue.numbers);
    ctrf_model_free(model);
    return 0;
}
