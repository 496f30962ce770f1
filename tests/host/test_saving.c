/* Files that cannot be written or read, and kills while saving. */
#include "host/walk.h"

#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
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

static void a_link_to_a_file_yet_to_be_made_stays_a_link(void **state) {
    (void)state;
    struct stat about;
    assert_int_equal(mkdir("links", 0700), 0);
    assert_int_equal(symlink("../tonight.ctrf", "links/second"), 0);
    assert_int_equal(symlink("links/second", "first"), 0);
    OK(ctrf_model_save, new_model, "first");
    assert_true(holds("tonight.ctrf", new_model));
    assert_true(lstat("first", &about) == 0 && S_ISLNK(about.st_mode));
    assert_true(lstat("links/second", &about) == 0 && S_ISLNK(about.st_mode));

    assert_int_equal(symlink("circle", "circle"), 0);
    assert_int_equal(symlink("absent/model.ctrf", "nowhere"), 0);
    FAILS(CTRF_ERROR_IO, "symbolic links", ctrf_model_save, new_model, "circle");
    FAILS(CTRF_ERROR_IO, "No such file", ctrf_model_save, new_model, "nowhere");
    assert_true(lstat("nowhere", &about) == 0 && S_ISLNK(about.st_mode));
}

static bool refuses_each_name_of_a_log(void *unused) {
    (void)unused;
    static const char *const names[] = {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "output"};
    bool refused = dup2(open("log", O_WRONLY | O_APPEND), STDOUT_FILENO) >= 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        refused &= ctrf_model_save(new_model, names[i], NULL) == CTRF_ERROR_IO;
    return refused;
}

static void the_file_behind_standard_output_is_never_replaced(void **state) {
    (void)state;
    struct stat about;
    write_file("log", "line\n", 5);
    assert_int_equal(symlink("/dev/stdout", "output"), 0);
    assert_int_equal(status_of_child(refuses_each_name_of_a_log, NULL), 0);
    assert_true(stat("log", &about) == 0 && about.st_size == 5);
}

/* Users, each with a group of the same number, and a group that both are in. */
enum { SERVICE = 61001, COLLEAGUE = 61002, TEAM = 61003 };

static void save_old_model_for(uid_t user, gid_t group, mode_t mode) {
    OK(ctrf_model_save, old_model, "owned.ctrf");
    if (geteuid() != 0 || chown("owned.ctrf", user, group) != 0)
        skip(); /* only root can make another user's file */
    assert_int_equal(chmod("owned.ctrf", mode), 0);
}

static void assert_owned(const ctrf_model_t *model, uid_t user, gid_t group, mode_t mode) {
    struct stat about;
    assert_true(holds("owned.ctrf", model));
    assert_int_equal(stat("owned.ctrf", &about), 0);
    assert_int_equal(about.st_uid, user);
    assert_int_equal(about.st_gid, group);
    assert_int_equal(about.st_mode & 0777, mode);
}

static void root_leaves_a_file_with_its_owner(void **state) {
    (void)state;
    save_old_model_for(SERVICE, TEAM, 0640);
    OK(ctrf_model_save, new_model, "owned.ctrf");
    assert_owned(new_model, SERVICE, TEAM, 0640);
}

static bool colleague_saves_with(void *status) {
    return setgroups(1, &(gid_t){TEAM}) == 0 && setgid(COLLEAGUE) == 0 && setuid(COLLEAGUE) == 0 &&
           ctrf_model_save(new_model, "owned.ctrf", NULL) == *(ctrf_status_t *)status;
}

static void another_user_may_save_unless_that_locks_a_reader_out(void **state) {
    (void)state;
    ctrf_status_t saved = CTRF_OK, refused = CTRF_ERROR_IO;
    save_old_model_for(SERVICE, TEAM, 0660);
    assert_int_equal(chmod(".", 0777), 0);
    size_t entries = count_entries(".");
    assert_int_equal(status_of_child(colleague_saves_with, &saved), 0);
    assert_owned(new_model, COLLEAGUE, TEAM, 0660);

    save_old_model_for(SERVICE, SERVICE, 0644);
    assert_int_equal(status_of_child(colleague_saves_with, &saved), 0);
    assert_owned(new_model, COLLEAGUE, COLLEAGUE, 0644);

    save_old_model_for(SERVICE, TEAM, 0600);
    assert_int_equal(status_of_child(colleague_saves_with, &refused), 0);
    assert_owned(old_model, SERVICE, TEAM, 0600);

    save_old_model_for(COLLEAGUE, SERVICE, 0640);
    assert_int_equal(status_of_child(colleague_saves_with, &refused), 0);
    assert_owned(old_model, COLLEAGUE, SERVICE, 0640);
    assert_int_equal(count_entries("."), entries);
    assert_int_equal(chmod(".", 0700), 0);
}

static void an_access_list_is_kept(void **state) {
    (void)state;
    static const char NAME[] = "system.posix_acl_access";
    /* As setfacl writes user::rw,user:SERVICE:r,group::-,mask::r,other::- in Linux's version 2. */
    enum { NO_ID = -1, READ = 4 << 16, WRITE = 2 << 16 };
    static const int32_t list[] = {2,     0x01 | READ | WRITE, NO_ID, 0x02 | READ, SERVICE, 0x04,
                                   NO_ID, 0x10 | READ,         NO_ID, 0x20,        NO_ID};
    char kept[2 * sizeof list];
    OK(ctrf_model_save, old_model, "listed.ctrf");
    if (setxattr("listed.ctrf", NAME, list, sizeof list, 0) != 0)
        skip(); /* this file system has no access lists */
    OK(ctrf_model_save, new_model, "listed.ctrf");
    assert_int_equal(getxattr("listed.ctrf", NAME, kept, sizeof kept), sizeof list);
    assert_memory_equal(kept, list, sizeof list);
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
        cmocka_unit_test(a_link_to_a_file_yet_to_be_made_stays_a_link),
        cmocka_unit_test(the_file_behind_standard_output_is_never_replaced),
        cmocka_unit_test(root_leaves_a_file_with_its_owner),
        cmocka_unit_test(another_user_may_save_unless_that_locks_a_reader_out),
        cmocka_unit_test(an_access_list_is_kept),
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
