#include "platform/cores.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Reads a small file as a string, which is empty if the file cannot be read. */
static void read_text(const char *directory, const char *name, char *text, size_t capacity) {
    char path[PATH_MAX];
    ssize_t size = 0;
    if (snprintf(path, sizeof path, "%s%s", directory, name) < (int)sizeof path) {
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file >= 0) {
            size = read(file, text, capacity - 1);
            close(file);
        }
    }
    text[size > 0 ? size : 0] = '\0';
}

static size_t quota_of(const char *directory, bool unified) {
    char text[64];
    char *rest;
    read_text(directory, unified ? "/cpu.max" : "/cpu.cfs_quota_us", text, sizeof text);
    long quota = strtol(text, &rest, 10);
    if (!unified) {
        read_text(directory, "/cpu.cfs_period_us", text, sizeof text);
        rest = text;
    }
    long period = strtol(rest, NULL, 10);
    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

/* A group is bound by each of its ancestors too. */
static size_t tightest_quota(const char *mount, const char *group, bool unified) {
    char directory[PATH_MAX];
    (void)snprintf(directory, sizeof directory, "%s%s%s", mount, unified ? "" : "/cpu", group);
    size_t cores = SIZE_MAX;
    for (;;) {
        cores = fewer(cores, quota_of(directory, unified));
        char *slash = strrchr(directory, '/');
        if (!slash || (size_t)(slash - directory) < strlen(mount))
            return cores;
        *slash = '\0';
    }
}

size_t ctrf_cgroup_cores(const char *membership, const char *mount) {
    char text[4096];
    read_text(membership, "", text, sizeof text);
    size_t cores = SIZE_MAX;
    char *rest;
    /* Each line is "number:controllers:group"; version 2 lists no controllers. */
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(controllers + 1, ':') : NULL;
        if (!group)
            continue;
        bool unified = group == controllers + 1;
        *controllers = *group = ',';
        if (unified || memmem(controllers, (size_t)(group - controllers) + 1, ",cpu,", 5))
            cores = fewer(cores, tightest_quota(mount, group + 1, unified));
    }
    return cores;
}

size_t ctrf_allowed_cores(void) {
#if defined(__linux__)
    cpu_set_t allowed[8];
    size_t cores = sched_getaffinity(0, sizeof allowed, allowed) == 0
                       ? (size_t)CPU_COUNT_S(sizeof allowed, allowed)
                       : 1;
    return fewer(cores, ctrf_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup"));
#else
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
#endif
}
