/* From real results to a summary; batches, merging and saving. */
#include "summary/opinions.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { REVIEWS = 300 };

static const char *group_of(size_t number) {
    return (const char *[]){"east", "west", "west", NULL, "north"}[number % 5];
}

/* Later batches stretch the span from weeks to months. */
static double time_of(size_t number) {
    return number % 7 ? YEAR_2020 + 1.5 * DAY * (double)number : NAN;
}

static void add_range(ctrf_summary_t *summary, size_t first, size_t count) {
    ctrf_corpus_t *corpus = planted_corpus(PLANTED_TEST + first, count, AS_TEXT | RATED);
    ctrf_result_t *result = infer_with(planted_model(), corpus, "mentions=true");
    const char *groups[REVIEWS];
    double times[REVIEWS];
    for (size_t i = 0; i < count; i++) {
        groups[i] = group_of(first + i);
        times[i] = time_of(first + i);
    }
    OK(ctrf_summary_add, summary, planted_model(), corpus, result, groups, times);
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
}

static ctrf_summary_t *summary_of(size_t first, size_t count) {
    ctrf_summary_t *summary = empty_summary(NULL);
    add_range(summary, first, count);
    return summary;
}

/* Each measure of one review, from the public results alone. Sentiment is NaN without a mention. */
static void measure_plainly(const ctrf_result_t *result, size_t document, size_t topic,
                            double *values) {
    double count = 0, sum = 0, lost = 0;
    memset(values, 0, MEASURES * sizeof *values);
    for (size_t i = 0; i < ctrf_result_mention_count(result, document); i++) {
        if (ctrf_result_mention_topics(result, document)[i] != topic)
            continue;
        int32_t polarity = ctrf_result_mention_polarities(result, document)[i];
        values[CTRF_MEASURE_MENTIONS] = 1;
        if (polarity)
            values[polarity < 0 ? CTRF_MEASURE_COMPLAINTS : CTRF_MEASURE_PRAISE] = 1;
        lost += polarity < 0 ? ctrf_result_mention_contributions(result, document)[i] : 0;
        sum += ctrf_result_mention_sentiments(result, document)[i];
        count++;
    }
    values[CTRF_MEASURE_SENTIMENT] = count > 0 ? sum / count : NAN;
    values[CTRF_MEASURE_COST] =
        ctrf_model_link(planted_model(), 0, ctrf_result_scores(result)[document] - lost) -
        ctrf_result_predictions(result)[document];
}

static void measures_are_what_the_header_says(void **state) {
    (void)state;
    ctrf_summary_t *summary = summary_of(0, REVIEWS);
    ctrf_corpus_t *corpus = planted_corpus(PLANTED_TEST, REVIEWS, AS_TEXT);
    ctrf_result_t *result = infer_with(planted_model(), corpus, "mentions=true");
    size_t east = part_named(summary, CTRF_PART_GROUP, "east");
    double totals[MEASURES] = {0}, ratings = 0, predictions = 0;
    for (size_t cell = 0; cell < (size_t)TOPICS * MEASURES; cell++) {
        size_t topic = cell / MEASURES;
        int32_t measure = (int32_t)(cell % MEASURES);
        double sum = 0, count = 0, values[MEASURES];
        for (size_t i = 0; i < REVIEWS; i += 5) {
            measure_plainly(result, i, topic, values);
            sum += isnan(values[measure]) ? 0 : values[measure];
            count += !isnan(values[measure]);
        }
        estimates found = estimates_of(summary, CTRF_PART_GROUP, east, measure);
        assert_near(found.at[topic][CTRF_ESTIMATE_OBSERVED], sum / count, 1e-6);
        totals[measure] += fabs(sum);
    }
    for (size_t measure = 0; measure < MEASURES; measure++)
        assert_at_least(totals[measure], 1);
    for (size_t i = 0; i < REVIEWS; i += 5) {
        review made;
        planted_review(PLANTED_TEST + i, &made);
        ratings += made.rating * 5 / REVIEWS;
        predictions += ctrf_result_predictions(result)[i] * 5 / REVIEWS;
    }
    assert_near(ctrf_summary_response(summary, CTRF_PART_GROUP, east), ratings, 1e-9);
    assert_near(ctrf_summary_prediction(summary, CTRF_PART_GROUP, east), predictions, 1e-9);
    double total = ctrf_model_link(planted_model(), 0, ctrf_model_intercept(planted_model(), 0));
    for (size_t topic = 0; topic < TOPICS; topic++)
        total += ctrf_summary_topic_effects(summary, 0)[topic];
    assert_near(total, ctrf_summary_prediction(summary, CTRF_PART_ALL, 0), 1e-5);
    ctrf_result_free(result);
    ctrf_corpus_free(corpus);
    ctrf_summary_free(summary);
}

/* Returns how many phrases it compared. */
static size_t assert_same_excerpts(const ctrf_summary_t *one, const ctrf_summary_t *other,
                                   int32_t kind, size_t part, size_t topic, int32_t ranking) {
    const char *quote = ctrf_summary_quote(one, kind, part, topic, ranking, -1, 0, NULL);
    const char *twin = ctrf_summary_quote(other, kind, part, topic, ranking, -1, 0, NULL);
    assert_string_equal(quote ? quote : "", twin ? twin : "");
    const char *phrases[2][3];
    uint32_t counts[2][3];
    size_t found[2];
    OK(ctrf_summary_phrases, one, kind, part, topic, ranking, phrases[0], counts[0], 3, &found[0]);
    OK(ctrf_summary_phrases, other, kind, part, topic, ranking, phrases[1], counts[1], 3,
       &found[1]);
    assert_int_equal(found[0], found[1]);
    for (size_t i = 0; i < found[0]; i++) {
        assert_int_equal(counts[0][i], counts[1][i]);
        assert_int_equal(strlen(phrases[0][i]), strlen(phrases[1][i]));
    }
    return found[0];
}

static void assert_same(ctrf_summary_t *one, ctrf_summary_t *other) {
    OK(ctrf_summary_analyze, one);
    OK(ctrf_summary_analyze, other);
    size_t phrases = 0;
    for (int32_t kind = 0; kind < CTRF_KINDS; kind++) {
        assert_int_equal(ctrf_summary_part_count(one, kind), ctrf_summary_part_count(other, kind));
        for (size_t part = 0; part < ctrf_summary_part_count(one, kind); part++) {
            assert_string_equal(ctrf_summary_part_name(one, kind, part),
                                ctrf_summary_part_name(other, kind, part));
            assert_near(ctrf_summary_response(one, kind, part),
                        ctrf_summary_response(other, kind, part), 1e-9);
            for (int32_t measure = 0; measure < MEASURES; measure++) {
                estimates a = estimates_of(one, kind, part, measure),
                          b = estimates_of(other, kind, part, measure);
                for (size_t i = 0; i < (size_t)TOPICS * FIELDS; i++)
                    if (!isnan(a.at[i / FIELDS][i % FIELDS]))
                        assert_near(b.at[i / FIELDS][i % FIELDS], a.at[i / FIELDS][i % FIELDS],
                                    1e-9);
            }
            for (size_t topic = 0; topic < TOPICS; topic++)
                for (int32_t ranking = CTRF_RANK_PRAISING; ranking <= CTRF_RANK_DAMNING; ranking++)
                    phrases += assert_same_excerpts(one, other, kind, part, topic, ranking);
        }
    }
    assert_true(phrases > 0);
    for (size_t topic = 0; topic < TOPICS; topic++) {
        assert_string_equal(ctrf_summary_topic_name(one, topic),
                            ctrf_summary_topic_name(other, topic));
        assert_near(ctrf_summary_topic_shares(one)[topic], ctrf_summary_topic_shares(other)[topic],
                    1e-6);
        assert_near(ctrf_summary_topic_effects(one, 0)[topic],
                    ctrf_summary_topic_effects(other, 0)[topic], 1e-6);
        assert_non_null(
            ctrf_summary_quote(other, CTRF_PART_ALL, 0, topic, CTRF_RANK_PROBABLE, -1, 0, NULL));
    }
}

static char *saved(const ctrf_summary_t *summary) {
    char *bytes = zeroed(ctrf_summary_saved_size(summary), 1);
    OK(ctrf_summary_save_memory, summary, bytes, ctrf_summary_saved_size(summary));
    return bytes;
}

static void batches_merging_and_saving_change_nothing(void **state) {
    (void)state;
    ctrf_summary_t *whole = summary_of(0, REVIEWS), *batched = empty_summary(NULL);
    for (size_t first = 0; first < REVIEWS; first += 20) {
        add_range(batched, first, 20);
        assert_int_equal(ctrf_summary_part_count(batched, CTRF_PART_ALL), 0);
        OK(ctrf_summary_analyze, batched);
    }
    assert_same(whole, batched);

    ctrf_summary_t *merged = summary_of(50, 50), *early = summary_of(0, 50),
                   *late = summary_of(100, 200);
    OK(ctrf_summary_merge, merged, late);
    OK(ctrf_summary_merge, merged, early);
    assert_same(whole, merged);

    ctrf_summary_t *loaded;
    OK(ctrf_summary_save, late, "pooling.summary");
    OK(ctrf_summary_load, "pooling.summary", &loaded);
    assert_int_equal(remove("pooling.summary"), 0);
    assert_same(late, loaded);
    add_range(loaded, 0, 100);
    assert_same(whole, loaded);
    ctrf_summary_t *all[] = {whole, batched, merged, early, late, loaded};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        ctrf_summary_free(all[i]);
}

/* With the checksum made right again, so that the reader's own checks are what stands in the way.
 */
static void a_damaged_summary_is_refused_or_harmless(void **state) {
    (void)state;
    ctrf_summary_t *summary = summary_of(0, 12), *loaded;
    size_t size = ctrf_summary_saved_size(summary), refused = 0, tries = 1500;
    char *bytes = saved(summary);
    ctrf_random random = {1};
    for (size_t i = 0; i < tries; i++) {
        size_t place = ctrf_random_below(&random, size - sizeof(uint64_t));
        char before = bytes[place];
        bytes[place] = (char)(before ^ 1 << ctrf_random_below(&random, 8));
        uint64_t checksum = XXH3_64bits(bytes, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
        ctrf_status_t status = ctrf_summary_load_memory(bytes, size, &loaded, NULL);
        assert_true(status == CTRF_OK || status == CTRF_ERROR_FORMAT ||
                    status == CTRF_ERROR_VERSION);
        refused += status != CTRF_OK;
        for (int32_t kind = 0; loaded && kind < CTRF_KINDS; kind++)
            estimates_of(loaded, kind, 0, (int32_t)(i % MEASURES));
        ctrf_summary_free(loaded);
        bytes[place] = before;
    }
    assert_between((double)refused / (double)tries, 0.05, 0.95);
    free(bytes);
    ctrf_summary_free(summary);
}

#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        assert_int_not_equal(call, CTRF_OK);                                                       \
        assert_contains(error.message, words);                                                     \
    } while (0)

static void misuse_is_explained(void **state) {
    (void)state;
    const ctrf_model_t *model = planted_model();
    ctrf_corpus_t *corpus = planted_corpus(0, 60, AS_TEXT | RATED), *empty = empty_corpus();
    ctrf_model_t *another = fit_with(corpus, "topics=4");
    ctrf_result_t *plain = infer_with(model, corpus, ""),
                  *result = infer_with(model, corpus, "mentions=true");
    ctrf_summary_t *summary = empty_summary(NULL), *weekly = empty_summary("week"), *made;
    ctrf_error_t error;
    estimates found;
    double times[60] = {[3] = 1585094400000};
    assert_refused(ctrf_summary_create(model, 1, NULL, &made, &error), "no output 1");
    assert_refused(ctrf_summary_create(model, 0, "decade", &made, &error), "'decade'");
    assert_refused(ctrf_summary_add(summary, model, corpus, plain, NULL, NULL, &error),
                   "mentions=true");
    assert_refused(ctrf_summary_add(summary, another, corpus, result, NULL, NULL, &error),
                   "another model");
    assert_refused(ctrf_summary_add(summary, model, empty, result, NULL, NULL, &error),
                   "the corpus 0");
    assert_refused(ctrf_summary_add(summary, model, corpus, result, NULL, times, &error),
                   "document 3");
    assert_refused(ctrf_summary_merge(summary, weekly, &error), "auto and week");
    assert_refused(ctrf_summary_merge(summary, summary, &error), "itself");
    assert_refused(ctrf_summary_trends(summary, 0, &found.at[0][0], &error),
                   "ctrf_summary_analyze");
    assert_true(isnan(estimates_of(summary, CTRF_PART_ALL, 0, 0).at[0][CTRF_ESTIMATE_VALUE]));
    assert_refused(
        ctrf_summary_estimates(summary, CTRF_PART_GROUP, 0, 1, 0, &found.at[0][0], &error),
        "no group 0");
    assert_refused(ctrf_summary_trends(summary, 5, &found.at[0][0], &error), "no measure 5");
    assert_refused(ctrf_summary_find_part(summary, CTRF_PART_GROUP, "x", &(size_t){0}, &error),
                   "'x'");
    void *bytes = saved_bytes(model);
    assert_refused(ctrf_summary_load_memory(bytes, ctrf_model_saved_size(model), &made, &error),
                   "not a ctrf summary");
    free(bytes);
    ctrf_summary_free(weekly);
    ctrf_summary_free(summary);
    ctrf_result_free(result);
    ctrf_result_free(plain);
    ctrf_model_free(another);
    ctrf_corpus_free(empty);
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_are_what_the_header_says),
        cmocka_unit_test(batches_merging_and_saving_change_nothing),
        cmocka_unit_test(a_damaged_summary_is_refused_or_harmless),
        cmocka_unit_test(misuse_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
