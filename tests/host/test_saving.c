/* Files that cannot be written or read, and kills while saving. */
#include "host/walk.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FILE_CHANGES = FILE_WRITE | FILE_SYNC | FILE_CLOSE | FILE_RENAME };
static const char PATH[] = "model.ctrf";
static ctrf_model_t *old_model, *new_model;

static bool holds(const char *path, const ctrf_model_t *expected) {
    ctrf_model_t *model;
    OK(ctrf_model_load, path, &model);
    bool same = same_model(model, expected);
    ctrf_model_free(model);
    return same;
}

/* Saves the new model over the old, and returns how many calls came before the rename. */
static long calls_before_rename(void) {
    OK(ctrf_model_save, old_model, PATH);
    fail_after(FILE_CHANGES, INT32_MAX);
    OK(ctrf_model_save, new_model, PATH);
    assert_false(fault_struck());
    assert_true(holds(PATH, new_model));
    return (long)strcspn(watch.file_calls, "r");
}

static void the_bytes_reach_the_disk_before_the_name_and_then_the_name_does(void **state) {
    (void)state;
    assert_at_least(calls_before_rename(), 5);
    assert_string_equal(watch.file_calls + strspn(watch.file_calls, "w"), "scrsc");
}

static void a_failed_call_is_an_error_and_leaves_the_old_file_alone(void **state) {
    (void)state;
    long calls = calls_before_rename();
    OK(ctrf_model_save, old_model, PATH);
    size_t entries = count_entries("."), files = count_entries("/proc/self/fd");
    for (long passing = 0; passing <= calls; passing++) {
        fail_after(FILE_CHANGES, passing);
        FAILS(CTRF_ERROR_IO, "'model.ctrf': No space left", ctrf_model_save, new_model, PATH);
        assert_true(fault_struck());
        assert_true(holds(PATH, old_model));
        assert_int_equal(count_entries("."), entries);
        assert_int_equal(count_entries("/proc/self/fd"), files);
    }
}

static bool save_until_killed(void *passing) {
    die_after(FILE_CHANGES, *(long *)passing);
    return ctrf_model_save(new_model, PATH, NULL) == CTRF_OK;
}

static void a_kill_at_any_point_leaves_a_whole_file(void **state) {
    (void)state;
    long calls = calls_before_rename();
    OK(ctrf_model_save, old_model, PATH);
    for (long passing = 0; passing <= calls + 1; passing++) {
        int status = status_of_child(save_until_killed, &passing);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_true(holds(PATH, passing <= calls ? old_model : new_model));
    }
}

static bool fails_under_a_file_size_limit(void *unused) {
    (void)unused;
    ctrf_corpus_t *corpus = planted_corpus(0, 50, RATED);
    ctrf_options_t *spilling = options_with("topics=3 memory_mb=0 scratch_directory=.");
    ctrf_model_t *model;
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, 2000}) == 0 &&
           ctrf_model_save(new_model, PATH, NULL) == CTRF_ERROR_IO &&
           ctrf_fit_mle(corpus, spilling, &model, NULL) == CTRF_ERROR_IO;
}

static void a_file_size_limit_is_an_error_and_not_a_signal(void **state) {
    (void)state;
    OK(ctrf_model_save, old_model, PATH);
    assert_int_equal(status_of_child(fails_under_a_file_size_limit, NULL), 0);
    assert_true(holds(PATH, old_model));
}

static void a_link_stays_a_link_and_a_private_file_private(void **state) {
    (void)state;
    struct stat about;
    OK(ctrf_model_save, old_model, "private.ctrf");
    assert_int_equal(chmod("private.ctrf", 0600), 0);
    assert_int_equal(symlink("private.ctrf", "current.ctrf"), 0);
    OK(ctrf_model_save, new_model, "current.ctrf");
    assert_true(lstat("current.ctrf", &about) == 0 && S_ISLNK(about.st_mode));
    assert_true(stat("private.ctrf", &about) == 0 && (about.st_mode & 0777) == 0600);
    assert_true(holds("private.ctrf", new_model));
}

static void a_path_that_is_not_a_file_is_refused_without_waiting(void **state) {
    (void)state;
    ctrf_model_t *model;
    char *long_path = repeated("directory/", 1000, PATH);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const char *const paths[] = {"pipe", ".", "", "absent/model.ctrf", long_path};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        FAILS(CTRF_ERROR_IO, "cannot", ctrf_model_save, new_model, paths[i]);
        FAILS(CTRF_ERROR_IO, "cannot", ctrf_model_load, paths[i], &model);
    }
    free(long_path);
}

static bool fail_transfer(walk *w, const step *next, long number, ctrf_status_t *status) {
    fail_after(FILE_READ | FILE_WRITE, number);
    *status = next->take(w);
    return fault_struck();
}

static void each_read_and_write_of_a_spilled_fit_may_fail(void **state) {
    (void)state;
    size_t entries = count_entries(".");
    watch.short_writes = false;
    assert_at_least(disturb_every_step(SPILLED, fail_transfer, CTRF_ERROR_IO), 50);
    assert_int_equal(count_entries("."), entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_reach_the_disk_before_the_name_and_then_the_name_does),
        cmocka_unit_test(a_failed_call_is_an_error_and_leaves_the_old_file_alone),
        cmocka_unit_test(a_kill_at_any_point_leaves_a_whole_file),
        cmocka_unit_test(a_file_size_limit_is_an_error_and_not_a_signal),
        cmocka_unit_test(a_link_stays_a_link_and_a_private_file_private),
        cmocka_unit_test(a_path_that_is_not_a_file_is_refused_without_waiting),
        cmocka_unit_test(each_read_and_write_of_a_spilled_fit_may_fail),
    };
    old_model = quick_model(10, RATED, "seed=1");
    new_model = quick_model(10, RATED, "seed=2");
    watch.short_writes = true;
    int failures = RUN_IN_HOST(tests);
    ctrf_model_free(old_model);
    ctrf_model_free(new_model);
    return failures;
}
