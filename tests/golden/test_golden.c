/* Saved models keep loading, and keep their predictions, on every instruction set. The models and
 * answers were written by released versions and stand for users' files: a failure here is a fault
 * in the library, and is never mended by remaking them. */
#include "golden/answers.h"
#include "kernel/kernel.h"

/* In stars or shares. A tenth of what docs/embedding.md allows, since these texts are short. */
static const double TOLERANCE = 1e-4;

#define GOLDEN(name) CTRF_SOURCE "/tests/golden/" name

typedef struct {
    const char *model, *texts, *answers;
    golden_form form;
    bool spans;
} golden_case;

#define REVIEWS(name)                                                                              \
    { GOLDEN(name ".ctrf"), GOLDEN("texts.txt"), GOLDEN(name ".txt"), GOLDEN_TEXT, false }
#define AWKWARD(model, answers, form)                                                              \
    { GOLDEN(model ".ctrf"), GOLDEN("0.1.0/texts.txt"), GOLDEN(answers ".txt"), form, true }
#define RELEASED(name, form) AWKWARD("0.1.0/" name, "0.1.0/" name, form)

static const golden_case CASES[] = {
    REVIEWS("default"),
    REVIEWS("paper"),
    AWKWARD("default", "0.1.0/default", GOLDEN_TEXT),
    AWKWARD("paper", "0.1.0/paper", GOLDEN_TEXT),
    RELEASED("awkward", GOLDEN_TEXT),  /* knows the addresses, markup and scripts of the texts */
    RELEASED("cased", GOLDEN_TEXT),    /* the same with fold_case=false and its own word lists */
    RELEASED("chinese", GOLDEN_TEXT),  /* Chinese alone */
    RELEASED("classes", GOLDEN_TEXT),  /* three classes */
    RELEASED("counts", GOLDEN_COUNTS), /* bags of words */
    RELEASED("features", GOLDEN_FEATURES), /* a number and two categories */
    RELEASED("margin", GOLDEN_TEXT),       /* max-margin, log_response, unbounded, seed words */
    RELEASED("polarity", GOLDEN_TEXT),     /* word_weights=false */
    RELEASED("responses", GOLDEN_TEXT),    /* two responses, one often missing */
    RELEASED("tokens", GOLDEN_TOKENS),     /* own tokens, with a token feature and a link */
    RELEASED("trained", GOLDEN_TEXT),      /* the first 200 lines of training.tsv */
    RELEASED("unsupervised", GOLDEN_TEXT), /* no response */
    RELEASED("updated", GOLDEN_TEXT),      /* 160 lines of training.tsv, updated with 40 more */
};

static char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    REQUIRE(file && getdelim(&text, &capacity, '\0', file) > 0, "cannot read %s", path);
    (void)fclose(file);
    return text;
}

static double largest_difference(const ctrf_model_t *model, const golden_case *golden) {
    ctrf_corpus_t *corpus = golden_documents(golden->texts, golden->form);
    char *found = golden_answers(model, corpus, golden->spans), *saved = read_file(golden->answers);
    char *ours = found, *theirs = saved;
    double largest = 0;
    for (size_t row = 0; row < ctrf_corpus_size(corpus); row++, ours++, theirs++) {
        for (size_t column = 0; *ours != '\n' || *theirs != '\n'; column++) {
            REQUIRE(*ours == *theirs || !column, "%s, text %zu: the rows differ in length",
                    golden->answers, row);
            REQUIRE(*theirs, "%s ends at text %zu", golden->answers, row);
            double value = strtod(ours, &ours), expected = strtod(theirs, &theirs);
            REQUIRE(fabs(value - expected) <= TOLERANCE, "%s, text %zu, column %zu: %.7f, not %.7f",
                    golden->answers, row, column, value, expected);
            largest = fmax(largest, fabs(value - expected));
        }
    }
    assert_string_equal(theirs, "");
    free(found);
    free(saved);
    ctrf_corpus_free(corpus);
    return largest;
}

static void every_kernel_gives_the_saved_answers(void **state) {
    (void)state;
    for (size_t i = 0; ctrf_usable_kernel(i); i++) {
        const char *kernel = ctrf_usable_kernel(i)->name;
        setenv("CTRF_KERNEL", kernel, 1);
        assert_string_equal(ctrf_best_kernel()->name, kernel);
        double largest = 0;
        for (const golden_case *golden = CASES; golden < CASES + COUNT_OF(CASES); golden++) {
            ctrf_model_t *model;
            OK(ctrf_model_load, golden->model, &model);
            largest = fmax(largest, largest_difference(model, golden));
            ctrf_model_free(model);
        }
        print_message("%s: within %.1e\n", kernel, largest);
    }
    unsetenv("CTRF_KERNEL");
}

static ctrf_model_t *saved_again(const ctrf_model_t *model) {
    void *bytes = saved_bytes(model);
    ctrf_model_t *again;
    OK(ctrf_model_load_memory, bytes, ctrf_model_saved_size(model), &again);
    free(bytes);
    return again;
}

static void saving_again_changes_no_answer(void **state) {
    (void)state;
    for (const golden_case *golden = CASES; golden < CASES + COUNT_OF(CASES); golden++) {
        ctrf_model_t *model;
        OK(ctrf_model_load, golden->model, &model);
        ctrf_model_t *again = saved_again(model);
        ctrf_corpus_t *corpus = golden_documents(golden->texts, golden->form);
        char *before = golden_answers(model, corpus, true);
        char *after = golden_answers(again, corpus, true);
        assert_string_equal(before, after);
        assert_true(same_model(model, again));
        free(before);
        free(after);
        ctrf_corpus_free(corpus);
        ctrf_model_free(again);
        ctrf_model_free(model);
    }
}

static ctrf_model_t *released(const char *name) {
    char path[sizeof GOLDEN("0.1.0/") + 32];
    (void)snprintf(path, sizeof path, "%s%s.ctrf", GOLDEN("0.1.0/"), name);
    ctrf_model_t *model;
    OK(ctrf_model_load, path, &model);
    ctrf_model_t *again = saved_again(model);
    ctrf_model_free(model);
    return again;
}

static void names_options_and_figures_are_kept(void **state) {
    (void)state;
    ctrf_model_t *classes = released("classes"), *features = released("features");
    ctrf_model_t *margin = released("margin"), *updated = released("updated");
    assert_int_equal(ctrf_model_task(classes), CTRF_TASK_CLASSES);
    assert_string_equal(ctrf_model_output_name(classes, 2), "middle");
    assert_true(find_feature(features, "verified=True") > 0);
    assert_true(find_feature(features, "city=São Paulo") > 0);
    assert_string_equal(ctrf_model_option(features, "text_columns"), "text");
    assert_string_equal(ctrf_model_topic_name(margin, 0), "service");
    assert_string_equal(ctrf_model_option(margin, "log_response"), "true");
    assert_near(ctrf_figures_find(ctrf_model_figures(margin), "maxmargin", -1), 1, 0);
    assert_near(ctrf_figures_find(ctrf_model_figures(updated), "documents", -1), 200, 0);
    assert_near(ctrf_figures_find(ctrf_model_figures(updated), "added_documents", -1), 40, 0);
    ctrf_model_free(classes);
    ctrf_model_free(features);
    ctrf_model_free(margin);
    ctrf_model_free(updated);
}

/* Each line is a rating, a tab and a text. */
static ctrf_corpus_t *rated_documents(const char *path) {
    ctrf_corpus_t *corpus = empty_corpus();
    char *lines = read_file(path), *rest = NULL, *text;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        double rating = strtod(line, &text);
        add_golden_document(corpus, GOLDEN_TEXT, text + 1, 0);
        OK(ctrf_corpus_set_responses, corpus, "rating", ctrf_corpus_size(corpus) - 1, &rating, 1);
    }
    free(lines);
    return corpus;
}

/* It has only the sum of their digests to know them by. The file has ten more than it has seen. */
static void a_released_model_knows_its_own_documents(void **state) {
    (void)state;
    ctrf_model_t *start = released("trained");
    ctrf_corpus_t *corpus = rated_documents(GOLDEN("0.1.0/training.tsv"));
    ctrf_options_t *options = options_with("");
    OK(ctrf_options_set_start, options, start);
    ctrf_model_t *model = fit_by_options(ctrf_fit_mle, corpus, options);
    assert_near(ctrf_figures_find(ctrf_model_figures(model), "documents", -1), 210, 0);
    assert_near(ctrf_figures_find(ctrf_model_figures(model), "added_documents", -1), 10, 0);
    ctrf_model_free(model);
    ctrf_model_free(start);
    ctrf_corpus_free(corpus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_the_saved_answers),
        cmocka_unit_test(saving_again_changes_no_answer),
        cmocka_unit_test(names_options_and_figures_are_kept),
        cmocka_unit_test(a_released_model_knows_its_own_documents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
