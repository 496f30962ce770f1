/* Saved models keep loading, and keep their predictions, on every instruction set. Nothing here
 * fits, so a failure means that users' files would break or change. remake.sh makes the files. */
#include "golden/answers.h"
#include "kernel/kernel.h"

/* In stars or shares. A tenth of what docs/embedding.md allows, since these texts are short. */
static const double TOLERANCE = 1e-4;

#define GOLDEN(name) CTRF_SOURCE "/tests/golden/" name

static double largest_difference(const char *model, const char *expected_path) {
    size_t count;
    answer *rows = golden_answers(model, GOLDEN("texts.txt"), &count);
    FILE *file = fopen(expected_path, "r");
    REQUIRE(file && count, "cannot read %s or the texts", expected_path);
    char line[20 * COLUMNS];
    double largest = 0;
    for (size_t d = 0; d < count; d++) {
        char *next = fgets(line, sizeof line, file);
        REQUIRE(next, "%s ends at row %zu", expected_path, d);
        for (size_t column = 0; column < COLUMNS; column++) {
            double expected = strtod(next, &next), gap = fabs(rows[d][column] - expected);
            REQUIRE(gap <= TOLERANCE, "text %zu, column %zu: %.7f, not %.7f", d, column,
                    rows[d][column], expected);
            largest = fmax(largest, gap);
        }
    }
    assert_null(fgets(line, sizeof line, file));
    (void)fclose(file);
    free(rows);
    return largest;
}

static void every_kernel_gives_the_saved_answers(void **state) {
    const char *const *paths = *state;
    for (size_t i = 0; ctrf_usable_kernel(i); i++) {
        const char *kernel = ctrf_usable_kernel(i)->name;
        setenv("CTRF_KERNEL", kernel, 1);
        assert_string_equal(ctrf_best_kernel()->name, kernel);
        print_message("%s: within %.1e\n", kernel, largest_difference(paths[0], paths[1]));
    }
}

int main(void) {
    const char *standard[] = {GOLDEN("default.ctrf"), GOLDEN("default.txt")};
    const char *paper[] = {GOLDEN("paper.ctrf"), GOLDEN("paper.txt")};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_kernel_gives_the_saved_answers, standard),
        cmocka_unit_test_prestate(every_kernel_gives_the_saved_answers, paper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
