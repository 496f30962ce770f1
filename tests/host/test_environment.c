/* The host's locale, floating-point mode and standard streams. */
#include "host/walk.h"

#include <ctype.h>
#include <fenv.h>
#include <locale.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void results_are_the_same_in_any_locale(void **state) {
    (void)state;
#ifdef LOCALES
    static const char *const locales[] = {"tr_TR.ISO-8859-9", "tr_TR.UTF-8", "de_DE.ISO-8859-1"};
    setenv("LOCPATH", LOCALES, 1);
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        for (size_t s = DEFAULT; s <= PAPER; s++) {
            assert_non_null(setlocale(LC_ALL, locales[i]));
            assert_string_equal(localeconv()->decimal_point, ",");
            assert_int_equal(tolower('I') != 'i', locales[i][0] == 't');
            uint64_t digest = digest_of_walk(s);
            assert_string_equal(setlocale(LC_ALL, NULL), locales[i]);
            assert_non_null(setlocale(LC_ALL, "C"));
            assert_int_equal(digest, digest_of_walk(s));
        }
    }
#else
    print_message("needs Debian's package \"locales\"\n");
    skip();
#endif
}

static femode_t host_mode;
static int callbacks, departures;

static void check_mode(void) {
    femode_t mode;
    memset(&mode, 0, sizeof mode);
    fegetmode(&mode);
    /* The flag that was raised before stays raised, and no other joins it. */
    departures +=
        memcmp(&mode, &host_mode, sizeof mode) != 0 || fetestexcept(FE_ALL_EXCEPT) != FE_INEXACT;
}

static void check_mode_in_callback(void) {
    callbacks++;
    check_mode();
}

static int32_t check_mode_on_progress(void *user, const char *stage, double fraction) {
    (void)user, (void)stage, (void)fraction;
    check_mode_in_callback();
    return 0;
}

static void the_floating_point_mode_is_left_as_found_and_changes_no_result(void **state) {
    (void)state;
    watch.hurried = true;
    for (size_t s = 0; s < SCENARIOS; s++) {
        walk w = begin_walk(s);
        w.on_stream = check_mode_in_callback;
        OK(ctrf_options_set_progress, w.options, check_mode_on_progress, NULL);
        for (const step *next = steps; next < steps + WALK_STEPS; next++) {
            fesetenv(FE_DFL_ENV);
            feraiseexcept(FE_INEXACT);
            fesetround(FE_UPWARD);
            feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
            fegetmode(&host_mode);
            ctrf_status_t status = ctrf_options_set(w.options, "link_strength", "3.3", NULL);
            status |= next->take(&w);
            check_mode();
            fesetenv(FE_DFL_ENV);
            assert_int_equal(status, CTRF_OK);
            REQUIRE(!departures, "%s, %s: the mode was not the host's", w.scenario->name,
                    next->name);
        }
        walk plain = begin_walk(s);
        OK(ctrf_options_set, plain.options, "link_strength", "3.3");
        assert_true(take_walk(&plain));
        assert_int_equal(end_walk(&w), end_walk(&plain));
    }
    assert_at_least(callbacks, 100);
    watch.hurried = false;
}

static bool walks_and_fails_into(void *file) {
    bool as_expected =
        dup2(*(int *)file, STDOUT_FILENO) > 0 && dup2(*(int *)file, STDERR_FILENO) > 0;
    for (size_t s = 0; s < SCENARIOS; s++) {
        walk w = begin_walk(s);
        ctrf_model_t *model;
        as_expected &= take_walk(&w) && ctrf_model_load("absent", &model, NULL) != CTRF_OK &&
                       ctrf_model_load_memory("rubbish", 7, &model, NULL) != CTRF_OK &&
                       ctrf_options_set(w.options, "topics", "0", NULL) != CTRF_OK;
        end_walk(&w);
    }
    return fflush(NULL) == 0 && as_expected;
}

static void nothing_is_printed(void **state) {
    (void)state;
    int file = memfd_create("streams", 0);
    struct stat about;
    assert_int_equal(fflush(NULL), 0);
    assert_int_equal(status_of_child(walks_and_fails_into, &file), 0);
    assert_int_equal(fstat(file, &about), 0);
    assert_int_equal(about.st_size, 0);
    close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        /* First, so that the library reads its defaults under a decimal comma. */
        cmocka_unit_test(results_are_the_same_in_any_locale),
        cmocka_unit_test(the_floating_point_mode_is_left_as_found_and_changes_no_result),
        cmocka_unit_test(nothing_is_printed),
    };
    return RUN_IN_HOST(tests);
}
