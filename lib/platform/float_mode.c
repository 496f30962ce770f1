#include "platform/float_mode.h"

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

fenv_t ctrf_float_mode_enter(void) {
    fenv_t host;
    fegetenv(&host);
#if defined(__x86_64__)
    _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    fesetround(FE_TONEAREST); /* the C library reads the x87 mode */
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(1UL << 24));
#else
    fesetenv(FE_DFL_ENV);
#endif
    return host;
}

void ctrf_float_mode_leave(const fenv_t *host) {
    fesetenv(host);
}
