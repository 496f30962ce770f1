/* OpenBLAS has no way to fail. If it cannot map a work buffer it tries for ever, and if it cannot
 * start a thread it ends the process. So ctrf looks at the limits before OpenBLAS meets them. */
#ifndef CTRF_PLATFORM_BLAS_LIMITS_H
#define CTRF_PLATFORM_BLAS_LIMITS_H

#include <stdbool.h>

/* OpenBLAS maps 128 MiB for each of its threads, and for a caller; the rest is a thread's stack. */
enum { CTRF_BLAS_BUFFER_MB = 136 };

/* Whether the limits would let this much more be mapped now. */
bool ctrf_has_room(int megabytes);

#endif
