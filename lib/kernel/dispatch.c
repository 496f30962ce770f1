#include "kernel/kernel.h"

#include "platform/libc.h"

#include <string.h>

extern const ctrf_kernel ctrf_kernel_baseline, ctrf_kernel_avx2, ctrf_kernel_avx512;

const ctrf_kernel *ctrf_usable_kernel(size_t index) {
    const ctrf_kernel *usable[3] = {0};
    size_t count = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        if (__builtin_cpu_supports("avx512f"))
            usable[count++] = &ctrf_kernel_avx512;
        usable[count++] = &ctrf_kernel_avx2;
    }
#endif
    usable[count++] = &ctrf_kernel_baseline;
    return index < count ? usable[index] : NULL;
}

const ctrf_kernel *ctrf_best_kernel(void) {
    const char *forced = ctrf_getenv("CTRF_KERNEL");
    for (size_t i = 0; forced && ctrf_usable_kernel(i); i++)
        if (!strcmp(ctrf_usable_kernel(i)->name, forced))
            return ctrf_usable_kernel(i);
    return ctrf_usable_kernel(0);
}
