#include "host/walk.h"

#include "base/error.h"

#include <unistd.h>

/* Counting pairs takes many allocations, so one scenario does it for all. */
#define TINY "topics=3 max_rounds=2 detail=full mentions=true smoothing=0.25 "
const scenario scenarios[SCENARIOS] = {
    {"default", ctrf_fit_mle, 6, AS_TEXT | RATED | ASPECT, false, TINY "polarity_lexicon=superb,1"},
    {"paper", ctrf_fit_mle, 8, AS_TEXT | RATED, false, TINY "preset=paper log_response=true"},
    {"paper by max-margin", ctrf_fit_maxmargin, 8, AS_TOKENS | RATED, false,
     TINY "preset=paper english_features=false correlated=all"},
    {"classes", ctrf_fit_maxmargin, 12, AS_COUNTS | LABELLED, false, TINY "max_bigrams=0"},
    {"streamed and spilled", ctrf_fit_mle, 12, AS_TOKENS | RATED, true,
     TINY "max_bigrams=0 memory_mb=0 scratch_directory=."},
    {"threaded", ctrf_fit_maxmargin, 70, AS_TEXT | RATED, false, TINY "max_bigrams=0 threads=3"},
    {"unsupervised", ctrf_fit_mle, 42, AS_TEXT, false, TINY "topics=auto max_rounds=1"},
};

enum { ROOM = 1 << 22 };

static review reviews[70];
static float token_values[REVIEW_TOKENS];

__attribute__((constructor)) static void make_reviews(void) {
    for (size_t i = 0; i < COUNT_OF(reviews); i++) {
        planted_review(i, &reviews[i]);
        /* Words that a locale's case rules or decimal comma would change. */
        append_token(&reviews[i], i % 2 ? "FINE" : "İSTANBUL", false, 0);
        append_token(&reviews[i], i % 3 ? "4.5" : "DIRTY", false, 0);
    }
    for (size_t i = 0; i < REVIEW_TOKENS; i++)
        token_values[i] = (float)(i % 3) * 0.7F;
}

static ctrf_status_t add_document(walk *w, ctrf_corpus_t *corpus, size_t number) {
    const review *made = &reviews[number];
    int form = w->scenario->form;
    CTRF_TRY(add_review(corpus, made, form, &w->error));
    if (form & ASPECT && number % 3)
        CTRF_TRY(set_newest_response(corpus, "aspect", (double)made->count, &w->error));
    if (!(form & AS_TOKENS))
        return CTRF_OK;
    size_t newest = ctrf_corpus_size(corpus) - 1;
    CTRF_TRY(ctrf_corpus_set_categories(corpus, "paid", newest, number % 2 ? "TRUE" : "2.00",
                                        (size_t[]){0, 4}, 1, &w->error));
    CTRF_TRY(
        ctrf_corpus_set_numbers(corpus, "nights", newest, token_values + number / 2, 1, &w->error));
    CTRF_TRY(ctrf_corpus_add_feature(corpus, CTRF_FEATURE_TOKEN, "stress", token_values,
                                     made->count, &w->error));
    CTRF_TRY(ctrf_corpus_add_feature(corpus, CTRF_FEATURE_LINK, "bond", token_values + 1,
                                     made->count, &w->error));
    return ctrf_corpus_add_feature(corpus, CTRF_FEATURE_DOCUMENT, "price", token_values + number, 1,
                                   &w->error);
}

static void absorb(uint64_t *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *digest = ctrf_mix(*digest + 1 + ((const uint8_t *)bytes)[i]);
}

static ctrf_status_t gather(walk *w) {
    ctrf_status_t status = ctrf_corpus_create(&w->corpus, &w->error);
    for (size_t i = 0; status == CTRF_OK && i < w->scenario->documents; i++)
        status = add_document(w, w->corpus, i);
    if (status != CTRF_OK)
        ctrf_corpus_free(w->corpus);
    return status;
}

static int32_t rewind_source(void *user) {
    ((walk *)user)->streamed = 0;
    return 0;
}

static int32_t read_source(void *user, ctrf_corpus_t *batch) {
    walk *w = user;
    if (w->on_stream)
        w->on_stream();
    while (w->streamed < w->scenario->documents && ctrf_corpus_size(batch) < 5)
        if (add_document(w, batch, w->streamed++) != CTRF_OK)
            return 1;
    return 0;
}

static ctrf_status_t fit_into(walk *w, ctrf_model_t **model) {
    if (!w->scenario->streamed)
        return w->scenario->method(w->corpus, w->options, model, &w->error);
    ctrf_corpus_t *source;
    CTRF_TRY(ctrf_corpus_create_streamed(read_source, rewind_source, w, &source, &w->error));
    ctrf_error_t error;
    ctrf_status_t status = w->scenario->method(source, w->options, model, &error);
    ctrf_corpus_free(source);
    if (status != CTRF_OK && status != CTRF_ERROR_CALLBACK) /* the source has left its own cause */
        w->error = error;
    return status == CTRF_OK ? CTRF_OK : w->error.status;
}

static ctrf_status_t fit(walk *w) {
    return fit_into(w, &w->model);
}

static ctrf_status_t absorb_model(walk *w, const ctrf_model_t *model) {
    CTRF_TRY(ctrf_model_save_memory(model, w->room, ROOM, &w->error));
    absorb(&w->digest, w->room, ctrf_model_saved_size(model));
    return CTRF_OK;
}

static ctrf_status_t save_and_load(walk *w) {
    ctrf_model_t *loaded;
    CTRF_TRY(ctrf_model_save(w->model, w->path, &w->error));
    CTRF_TRY(ctrf_model_load(w->path, &loaded, &w->error));
    ctrf_model_free(w->model);
    w->model = loaded;
    return absorb_model(w, loaded);
}

static ctrf_status_t infer_into(walk *w, ctrf_result_t *result) {
    uint32_t pairs[6];
    size_t found;
    CTRF_TRY(ctrf_infer(w->model, w->corpus, w->options, result, &w->error));
    CTRF_TRY(
        ctrf_result_top_sentences(result, 0, CTRF_RANK_PROBABLE, 0, pairs, 3, &found, &w->error));
    size_t size = ctrf_result_size(result), outputs = ctrf_model_output_count(w->model);
    absorb(&w->digest, pairs, 2 * found * sizeof *pairs);
    absorb(&w->digest, ctrf_result_objectives(result), size * sizeof(double));
    absorb(&w->digest, ctrf_result_predictions(result), size * outputs * sizeof(double));
    for (size_t d = 0; d < size; d++)
        absorb(&w->digest, ctrf_result_token_contributions(result, d),
               ctrf_result_token_count(result, d) * outputs * sizeof(float));
    for (size_t d = 0; d < size; d++)
        absorb(&w->digest, ctrf_result_mention_sentiments(result, d),
               ctrf_result_mention_count(result, d) * sizeof(float));
    absorb(&w->digest, &(double){ctrf_model_link(w->model, 0, 0.3)}, sizeof(double));
    return CTRF_OK;
}

static ctrf_status_t infer(walk *w) {
    ctrf_result_t *result;
    CTRF_TRY(ctrf_result_create(&result, &w->error));
    ctrf_status_t status = infer_into(w, result);
    ctrf_result_free(result);
    return status;
}

static ctrf_status_t rank_words(walk *w) {
    uint32_t words[10];
    size_t found;
    CTRF_TRY(ctrf_model_top_words(w->model, 1, CTRF_RANK_DISTINCTIVE, 0, words, COUNT_OF(words),
                                  &found, &w->error));
    absorb(&w->digest, words, found * sizeof *words);
    return CTRF_OK;
}

static ctrf_status_t evaluate(walk *w) {
    ctrf_figures_t *figures;
    CTRF_TRY(ctrf_evaluate(w->model, w->corpus, w->options, &figures, &w->error));
    for (size_t i = 0; i < ctrf_figures_count(figures); i++)
        absorb(&w->digest, &(double){ctrf_figures_value(figures, i)}, sizeof(double));
    ctrf_figures_free(figures);
    return CTRF_OK;
}

static ctrf_status_t annotate(walk *w) {
    ctrf_corpus_t *annotated;
    CTRF_TRY(ctrf_corpus_annotate(w->corpus, NULL, w->options, &annotated, &w->error));
    for (size_t d = 0; d < ctrf_corpus_size(annotated); d++) {
        for (size_t t = 0, length; t < ctrf_corpus_token_count(annotated, d); t++) {
            const char *token = ctrf_corpus_token(annotated, d, t, &length);
            absorb(&w->digest, token, length);
        }
    }
    ctrf_corpus_free(annotated);
    return CTRF_OK;
}

static ctrf_status_t fit_from_model(walk *w, const char *documents) {
    ctrf_model_t *model;
    unlink(w->path); /* or another try would resume the one that failed */
    CTRF_TRY(ctrf_options_set(w->options, "checkpoint", w->path, &w->error));
    CTRF_TRY(ctrf_options_set(w->options, "warm_documents", documents, &w->error));
    CTRF_TRY(ctrf_options_set_start(w->options, w->model, &w->error));
    CTRF_TRY(ctrf_options_set_prior(w->options, w->model, &w->error));
    CTRF_TRY(fit_into(w, &model));
    ctrf_status_t status = absorb_model(w, model);
    ctrf_model_free(model);
    return status;
}

/* A warm start, with its start as a prior too, that saves a checkpoint after every round. */
static ctrf_status_t refit(walk *w) {
    return w->scenario->streamed ? fit_from_model(w, "auto") : CTRF_OK;
}

/* With one document that the model knows, and three that are new. */
static ctrf_status_t update(walk *w) {
    if (w->scenario != scenarios)
        return CTRF_OK;
    ctrf_corpus_t *earlier = w->corpus;
    ctrf_status_t status = ctrf_corpus_create(&w->corpus, &w->error);
    for (size_t i = 0; status == CTRF_OK && i < 4; i++)
        status = add_document(w, w->corpus, w->scenario->documents - 1 + i);
    if (status == CTRF_OK)
        status = fit_from_model(w, "new");
    ctrf_corpus_free(w->corpus);
    w->corpus = earlier;
    return status;
}

const step steps[WALK_STEPS] = {
    {"gather", gather, false},
    {"fit", fit, true},
    {"save and load", save_and_load, false},
    {"infer", infer, true},
    {"rank words", rank_words, false},
    {"evaluate", evaluate, true},
    {"annotate", annotate, true},
    {"refit", refit, false},
    {"update", update, false},
};

walk begin_walk(size_t scenario_number) {
    static unsigned serial;
    walk w = {.scenario = &scenarios[scenario_number],
              .options = options_with(scenarios[scenario_number].settings),
              .room = zeroed(ROOM, 1)};
    /* Given now, so that giving it again in a step leaves the number of blocks as it is. */
    OK(ctrf_options_set, w.options, "checkpoint", "");
    OK(ctrf_options_set, w.options, "warm_documents", "auto");
    OK(ctrf_options_set, w.options, "checkpoint_seconds", "0");
    if (w.scenario == scenarios) {
        OK(ctrf_options_set, w.options, "seed_words",
           "first: t0w0, fine, fine dirty, absent; second");
        for (size_t i = 0; i < 3; i++)
            OK(ctrf_options_add_example, w.options, "t1w0 fine", 9 - i,
               (const char *[]){"second", "stray"}, 2 - i / 2);
    }
    (void)snprintf(w.path, sizeof w.path, "walk-%u.ctrf", serial++);
    return w;
}

bool take_walk(walk *w) {
    for (const step *next = steps; next < steps + WALK_STEPS; next++) {
        if (next->take(w) != CTRF_OK) {
            (void)fprintf(stderr, "%s, %s: %s\n", w->scenario->name, next->name, w->error.message);
            return false;
        }
    }
    return true;
}

uint64_t end_walk(walk *w) {
    ctrf_options_free(w->options);
    ctrf_corpus_free(w->corpus);
    ctrf_model_free(w->model);
    free(w->room);
    unlink(w->path);
    return w->digest;
}

uint64_t digest_of_walk(size_t scenario_number) {
    walk w = begin_walk(scenario_number);
    assert_true(take_walk(&w));
    return end_walk(&w);
}

long disturb_every_step(size_t scenario_number, disturbance disturb, ctrf_status_t expected) {
    walk w = begin_walk(scenario_number);
    size_t files = count_entries("/proc/self/fd");
    long total = 0;
    for (const step *next = steps; next < steps + WALK_STEPS; next++) {
        long blocks = watch.blocks, number = 0;
        ctrf_status_t status;
        for (; disturb(&w, next, number, &status); number++) {
            REQUIRE(status == expected && w.error.status == expected && *w.error.message,
                    "%s, %s, disturbance %ld: status %d (%s)", w.scenario->name, next->name, number,
                    status, w.error.message);
            REQUIRE(watch.blocks == blocks, "%s, %s, disturbance %ld: %ld blocks leaked (%s)",
                    w.scenario->name, next->name, number, watch.blocks - blocks, w.error.message);
            assert_int_equal(watch.threads_started, watch.threads_joined);
            w.error = (ctrf_error_t){0};
        }
        REQUIRE(status == CTRF_OK, "%s, %s: %s", w.scenario->name, next->name, w.error.message);
        total += number;
    }
    assert_int_equal(end_walk(&w), digest_of_walk(scenario_number));
    assert_int_equal(count_entries("/proc/self/fd"), files);
    return total;
}
