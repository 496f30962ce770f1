#include "platform/blas_limits.h"

#include <stddef.h>
#include <sys/mman.h>

/* A mapping like OpenBLAS's own, which counts against the limits but takes no memory. */
enum {
    PROBE_ACCESS = PROT_READ | PROT_WRITE,
    PROBE_FLAGS = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE
};

#if defined(__GLIBC__) && defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))

/* OpenBLAS's constructor starts a thread for each core that the loading thread may run on. Where
 * the limits leave no room for them, that thread is held to one core until our own constructor,
 * which runs later. The only code of ours that runs before a dependency's constructor is an
 * indirect function's resolver. It runs while the loader is still at work, so it may call nothing
 * outside this file: hence the bare system calls, and this file's flags in CMakeLists.txt. */

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

enum { MOST_CORES = 8192, WORD_BITS = 64, WORDS = MOST_CORES / WORD_BITS };
static unsigned long allowed_cores[WORDS], one_core[WORDS];
static bool held_to_one_core;

/* Negative on failure. mmap's last two arguments are those of an anonymous mapping. */
static long system_call(long number, long a, long b, long c, long d) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = -1,
                     x5 __asm__("x5") = 0;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#endif
}

static bool can_map(long bytes) {
    long address = system_call(SYS_mmap, 0, bytes, PROBE_ACCESS, PROBE_FLAGS);
    return address >= 0 && system_call(SYS_munmap, address, bytes, 0, 0) == 0;
}

/* The limit is on the user's threads. Their number is not known, so all the system's stand in. */
static bool can_start_threads(long count) {
    static struct rlimit limit;
    static struct sysinfo system;
    return system_call(SYS_getrlimit, RLIMIT_NPROC, (long)&limit, 0, 0) < 0 ||
           system_call(SYS_sysinfo, (long)&system, 0, 0, 0) < 0 ||
           limit.rlim_cur >= (rlim_t)(system.procs + count);
}

static bool set_affinity(const unsigned long *cores) {
    return system_call(SYS_sched_setaffinity, 0, sizeof allowed_cores, (long)cores, 0) == 0;
}

static void hold_to_one_core_if_limited(void) {
    long bytes =
        system_call(SYS_sched_getaffinity, 0, sizeof allowed_cores, (long)allowed_cores, 0);
    long cores = 0;
    for (long core = 0; core < 8 * bytes; core++) {
        unsigned long bit = allowed_cores[core / WORD_BITS] & 1UL << core % WORD_BITS;
        if (bit && cores++ == 0)
            one_core[core / WORD_BITS] = bit;
    }
    /* Twice the buffers, so that they leave the program at least half of its room. */
    if (cores > 1 &&
        !(can_map((2 * cores * CTRF_BLAS_BUFFER_MB) << 20) && can_start_threads(cores)))
        held_to_one_core = set_affinity(one_core);
}

static void restore_affinity(void) {
    if (held_to_one_core)
        set_affinity(allowed_cores);
}

__attribute__((used)) static void (*resolve_before_constructors(void))(void) {
    hold_to_one_core_if_limited();
    return restore_affinity;
}

void ctrf_blas_has_started(void)
    __attribute__((ifunc("resolve_before_constructors"), visibility("hidden")));

__attribute__((constructor)) static void after_blas_constructor(void) {
    ctrf_blas_has_started();
}

#else

static bool can_map(long bytes) {
    void *address = mmap(NULL, (size_t)bytes, PROBE_ACCESS, PROBE_FLAGS, -1, 0);
    return address != MAP_FAILED && munmap(address, (size_t)bytes) == 0;
}

#endif

bool ctrf_has_room(int megabytes) {
    return can_map((long)megabytes << 20);
}
