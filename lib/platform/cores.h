/* How many cores this process may use. */
#ifndef CTRF_PLATFORM_CORES_H
#define CTRF_PLATFORM_CORES_H

#include <stddef.h>

/* At least 1. On Linux, the smaller of the CPU affinity and the cgroup quota. */
size_t ctrf_allowed_cores(void);

/* The tightest quota, in cores rounded up, on the process whose groups `membership` lists, under
 * the hierarchy mounted at `mount`. SIZE_MAX if there is none. */
size_t ctrf_cgroup_cores(const char *membership, const char *mount);

#endif
