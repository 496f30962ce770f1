/* Forks, threads, signals, stacks and the cores that a process is allowed. */
#include "host/walk.h"
#include "platform/cores.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>

/* Wide enough for OpenBLAS to use its own threads. */
static const char WIDE[] = "topics=160 max_rounds=1 max_bigrams=0 threads=2";

typedef struct {
    ctrf_corpus_t *corpus;
    ctrf_options_t *options;
    atomic_bool stop;
    bool fitted;
} fitting;

static bool fit_once(fitting *job) {
    ctrf_model_t *model;
    bool fitted = ctrf_fit_mle(job->corpus, job->options, &model, NULL) == CTRF_OK;
    ctrf_model_free(model);
    return fitted;
}

static void *fit_until_stopped(void *argument) {
    fitting *job = argument;
    do
        job->fitted = fit_once(job);
    while (job->fitted && !job->stop);
    return NULL;
}

static fitting wide_fit(void) {
    return (fitting){.corpus = planted_corpus(0, 70, RATED), .options = options_with(WIDE)};
}

static void end_fitting(fitting *job) {
    ctrf_corpus_free(job->corpus);
    ctrf_options_free(job->options);
}

static bool walks_to(void *digest) {
    walk w = begin_walk(THREADED);
    return take_walk(&w) && end_walk(&w) == *(uint64_t *)digest;
}

static bool fits_wide(void *job) {
    return fit_once(job);
}

static void a_child_can_fit_load_and_infer_after_a_threaded_fit(void **state) {
    (void)state;
    fitting job = wide_fit();
    assert_true(fit_once(&job));
    uint64_t digest = digest_of_walk(THREADED);
    assert_int_equal(status_of_child(walks_to, &digest), 0);
    assert_int_equal(status_of_child(fits_wide, &job), 0);
    assert_true(fit_once(&job));
    end_fitting(&job);
}

static void a_fork_in_the_middle_of_another_threads_fit_is_safe(void **state) {
    (void)state;
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
    skip(); /* its allocator's locks do not survive such a fork */
#endif
#endif
    uint64_t digest = digest_of_walk(THREADED);
    fitting job = wide_fit();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fit_until_stopped, &job), 0);
    int statuses = 0;
    for (int i = 0; i < 20; i++)
        statuses |= status_of_child(walks_to, &digest);
    job.stop = true;
    pthread_join(thread, NULL);
    assert_int_equal(statuses, 0);
    assert_true(job.fitted);
    end_fitting(&job);
}

void daxpy_(const int *n, const double *factor, const double *x, const int *x_step, double *y,
            const int *y_step);

/* A fork stops OpenBLAS's threads, and its next caller starts them in that caller's mode. */
static bool blas_keeps_subnormals_after_a_fit(void *job) {
    enum { COUNT = 100000 };
    static double x[COUNT], y[COUNT];
    bool kept = fit_once(job);
    for (size_t i = 0; i < COUNT; i++)
        x[i] = 1e-310;
    daxpy_(&(int){COUNT}, &(double){1}, x, &(int){1}, y, &(int){1});
    for (size_t i = 0; i < COUNT; i++)
        kept &= y[i] > 0;
    return kept;
}

static void the_hosts_own_blas_calls_keep_their_arithmetic(void **state) {
    (void)state;
    fitting job = wide_fit();
    assert_int_equal(status_of_child(blas_keeps_subnormals_after_a_fit, &job), 0);
    end_fitting(&job);
}

static bool fits_on_a_small_stack(void *argument) {
    enum { STACK = 256 << 10 };
    fitting *job = argument;
    pthread_attr_t small;
    pthread_t thread;
    job->stop = true;
    return !pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, STACK) &&
           !pthread_create(&thread, &small, fit_until_stopped, job) &&
           !pthread_join(thread, NULL) && job->fitted;
}

static void a_fit_needs_little_stack(void **state) {
    (void)state;
    fitting job = wide_fit();
    assert_int_equal(status_of_child(fits_on_a_small_stack, &job), 0);
    end_fitting(&job);
}

static void no_thread_outlives_its_call_or_takes_the_hosts_signals(void **state) {
    (void)state;
    long started = watch.threads_started, open_to_signals = watch.threads_open_to_signals;
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    walk w = begin_walk(THREADED);
    for (size_t i = 0; i < WALK_STEPS; i++) {
        assert_int_equal(steps[i].take(&w), CTRF_OK);
        assert_int_equal(watch.threads_joined, watch.threads_started);
    }
    end_walk(&w);
    assert_true(watch.threads_started > started);
    assert_int_equal(watch.threads_open_to_signals, open_to_signals);
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    assert_true(sigismember(&mask, SIGUSR2) && !sigismember(&mask, SIGTERM));
}

static long threads_of_a_default_fit(void) {
    long before = watch.threads_started;
    ctrf_model_free(quick_model(100, RATED, "threads=0"));
    return 1 + watch.threads_started - before;
}

static void the_default_thread_count_follows_the_affinity(void **state) {
    (void)state;
    cpu_set_t allowed, few;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    size_t quota = ctrf_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    CPU_ZERO(&few);
    for (int cpu = 0; cpu < CPU_SETSIZE && CPU_COUNT(&few) < 3; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        CPU_SET(cpu, &few);
        size_t cores = (size_t)CPU_COUNT(&few);
        assert_int_equal(sched_setaffinity(0, sizeof few, &few), 0);
        assert_int_equal(threads_of_a_default_fit(), cores < quota ? cores : quota);
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
}

static void put(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

static size_t cores_in(const char *membership) {
    put("membership", membership);
    return ctrf_cgroup_cores("membership", "groups");
}

static void the_tightest_cgroup_quota_counts(void **state) {
    (void)state;
    static const char *const directories[] = {"groups", "groups/pod", "groups/pod/app",
                                              "groups/cpu", "groups/cpu/old"};
    for (size_t i = 0; i < COUNT_OF(directories); i++)
        assert_int_equal(mkdir(directories[i], 0700), 0);
    put("cpu.max", "1 100000\n"); /* outside the hierarchy */
    assert_int_equal(ctrf_cgroup_cores("absent", "groups"), SIZE_MAX);
    assert_int_equal(cores_in("0::/pod/app\n"), SIZE_MAX);

    put("groups/pod/app/cpu.max", "max 100000\n");
    assert_int_equal(cores_in("0::/pod/app\n"), SIZE_MAX);
    put("groups/pod/cpu.max", "250000 100000\n");
    assert_int_equal(cores_in("0::/pod/app\n"), 3);
    put("groups/pod/app/cpu.max", "5000 100000\n");
    assert_int_equal(cores_in("0::/pod/app\n"), 1);

    /* Version 1. */
    put("groups/cpu/old/cpu.cfs_quota_us", "-1\n");
    put("groups/cpu/old/cpu.cfs_period_us", "50000\n");
    assert_int_equal(cores_in("4:cpu,cpuacct:/old\n"), SIZE_MAX);
    put("groups/cpu/old/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(cores_in("9:memory:/pod\n4:cpuacct,cpu:/old\n"), 4);
    assert_int_equal(cores_in("3:cpuset:/old\nnonsense\n:\n"), SIZE_MAX);

    /* A container sees its own group at the root, whatever its membership says. */
    put("groups/cpu.max", "600000 100000\n");
    assert_int_equal(cores_in("0::/\n"), 6);
    assert_int_equal(cores_in("0::/not/mounted/here\n"), 6);
    put("groups/cpu.max", "600000 0\n");
    assert_int_equal(cores_in("0::/\n"), SIZE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_thread_outlives_its_call_or_takes_the_hosts_signals),
        cmocka_unit_test(a_child_can_fit_load_and_infer_after_a_threaded_fit),
        cmocka_unit_test(a_fork_in_the_middle_of_another_threads_fit_is_safe),
        cmocka_unit_test(the_hosts_own_blas_calls_keep_their_arithmetic),
        cmocka_unit_test(a_fit_needs_little_stack),
        cmocka_unit_test(the_default_thread_count_follows_the_affinity),
        cmocka_unit_test(the_tightest_cgroup_quota_counts),
    };
    return RUN_IN_HOST(tests);
}
