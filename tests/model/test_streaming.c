/* Fits from a source that is read piece by piece. */
#include "model/results.h"

typedef struct {
    size_t documents, batch;
    int form;
    const uint32_t *order; /* the number of each review; NULL for 0, 1, 2 and so on */
    /* From the second pass on. */
    ptrdiff_t added;
    size_t shift;
    size_t failing_call; /* counted from 1, over both callbacks */

    size_t calls, passes, next;
} source;

static int32_t rewind_source(void *user) {
    source *s = user;
    s->next = 0;
    s->passes++;
    return ++s->calls == s->failing_call;
}

/* The batches differ from pass to pass. */
static int32_t read_source(void *user, ctrf_corpus_t *batch) {
    source *s = user;
    bool later = s->passes > 1;
    size_t end = s->documents + (size_t)(later * s->added);
    for (size_t i = 0; i < s->batch + later && s->next < end; i++, s->next++) {
        size_t number = s->order ? s->order[s->next] : s->next + later * s->shift;
        if (add_planted(batch, number, 1, s->form, NULL))
            return 1;
    }
    return ++s->calls == s->failing_call;
}

static ctrf_corpus_t *streamed(source *s) {
    ctrf_corpus_t *corpus;
    OK(ctrf_corpus_create_streamed, read_source, rewind_source, s, &corpus);
    return corpus;
}

static ctrf_model_t *fit_source(source s, const recipe *how, const char *more) {
    char settings[256];
    snprintf(settings, sizeof settings, "%s %s", how->settings, more);
    ctrf_corpus_t *corpus = streamed(&s);
    ctrf_model_t *model = fit_by(how->method, corpus, settings);
    ctrf_corpus_free(corpus);
    return model;
}

static void batches_and_memory_leave_the_model_alone(void **state) {
    (void)state;
    static const struct {
        size_t batch;
        const char *settings;
    } ways[] = {{1, "topics=4 max_rounds=3"},
                {37, "topics=4 max_rounds=3 memory_mb=0"},
                {1000, "topics=4 max_rounds=3 memory_mb=0 threads=3"}};
    for (const recipe *how = RECIPES; how < RECIPES + RECIPE_COUNT; how++) {
        ctrf_model_t *held = fit_recipe(how, 200, ways[0].settings);
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            source s = {.documents = 200, .batch = ways[i].batch, .form = how->form};
            ctrf_model_t *model = fit_source(s, how, ways[i].settings);
            assert_true(same_model(model, held));
            ctrf_model_free(model);
        }
        ctrf_model_free(held);
    }
}

/* Large enough that a round sees only part of it, and that it overflows from memory to disk. */
static void a_large_source_gives_the_model_of_a_held_corpus(void **state) {
    (void)state;
    source s = {.documents = 17000, .batch = 999, .form = RATED};
    ctrf_model_t *held = fit_recipe(RECIPES, s.documents, "topics=4 max_rounds=3");
    ctrf_model_t *model = fit_source(s, RECIPES, "topics=4 max_rounds=3 memory_mb=4 threads=2");
    assert_true(same_model(model, held));
    assert_at_least(test_score(model, AS_TEXT), 0.75);
    ctrf_model_free(held);
    ctrf_model_free(model);
}

static void a_source_sorted_by_rating_fits_as_well(void **state) {
    (void)state;
    enum { DOCUMENTS = 1500 };
    static uint32_t order[DOCUMENTS];
    sort_by_rating(order, DOCUMENTS);
    source sorted = {.documents = DOCUMENTS, .batch = 100, .form = RATED, .order = order};
    const recipe recipes[] = {{ctrf_fit_mle, RATED, ""},
                              {ctrf_fit_maxmargin, RATED, "preset=paper"}};
    for (const recipe *how = recipes; how < recipes + COUNT_OF(recipes); how++) {
        ctrf_model_t *mixed = fit_recipe(how, DOCUMENTS, PINNED_TOPICS);
        ctrf_model_t *model = fit_source(sorted, how, PINNED_TOPICS " memory_mb=0");
        assert_near(test_score(model, AS_TEXT), test_score(mixed, AS_TEXT), 0.04);
        ctrf_model_free(mixed);
        ctrf_model_free(model);
    }
}

static void assert_source_fails(source s, ctrf_status_t status) {
    ctrf_corpus_t *corpus = streamed(&s);
    assert_fit_fails(corpus, options_with("topics=2 max_rounds=1"), status, "source");
    ctrf_corpus_free(corpus);
}

static void a_source_that_changes_is_refused(void **state) {
    (void)state;
    static const ptrdiff_t changes[] = {1, -1, -100};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_source_fails(
            (source){.documents = 100, .batch = 30, .form = RATED, .added = changes[i]},
            CTRF_ERROR_INPUT);
}

/* A generator that is not really rewound, and goes on to as many new documents. */
static void a_source_that_moves_on_is_refused(void **state) {
    (void)state;
    assert_source_fails((source){.documents = 100, .batch = 30, .form = RATED, .shift = 100},
                        CTRF_ERROR_INPUT);
}

static void any_failing_call_stops_the_fit(void **state) {
    (void)state;
    source sound = {.documents = 100, .batch = 30, .form = RATED}, counted = sound;
    ctrf_corpus_t *corpus = streamed(&counted);
    ctrf_model_free(fit_with(corpus, "topics=2 max_rounds=1"));
    ctrf_corpus_free(corpus);
    assert_at_least((double)counted.calls, 6);
    for (sound.failing_call = 1; sound.failing_call <= counted.calls; sound.failing_call++)
        assert_source_fails(sound, CTRF_ERROR_CALLBACK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_and_memory_leave_the_model_alone),
        cmocka_unit_test(a_large_source_gives_the_model_of_a_held_corpus),
        cmocka_unit_test(a_source_sorted_by_rating_fits_as_well),
        cmocka_unit_test(a_source_that_changes_is_refused),
        cmocka_unit_test(a_source_that_moves_on_is_refused),
        cmocka_unit_test(any_failing_call_stops_the_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
