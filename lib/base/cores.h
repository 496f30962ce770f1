/* How many cores this process may use. */
#ifndef CTRF_BASE_CORES_H
#define CTRF_BASE_CORES_H

#include <stddef.h>

/* The smaller of the CPU affinity and the cgroup quota, and at least 1. */
size_t ctrf_allowed_cores(void);

/* The tightest quota, in cores rounded up, on the process whose groups `membership` lists, under
 * the hierarchy mounted at `mount`. SIZE_MAX if there is none. */
size_t ctrf_cgroup_cores(const char *membership, const char *mount);

#endif
