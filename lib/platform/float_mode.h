/* The library computes in one floating-point mode, whatever the host's: round to nearest, no traps,
 * and subnormals flushed to zero, since tiny probabilities would otherwise cost 100 cycles each. */
#ifndef CTRF_PLATFORM_FLOAT_MODE_H
#define CTRF_PLATFORM_FLOAT_MODE_H

#include <fenv.h>

/* Switches to the library's mode and returns the one that was in force. */
fenv_t ctrf_float_mode_enter(void);
void ctrf_float_mode_leave(const fenv_t *host);

/* Holds the library's mode until the enclosing block ends. */
#define CTRF_OWN_FLOAT_MODE(host)                                                                  \
    const fenv_t host __attribute__((cleanup(ctrf_float_mode_leave), unused)) =                    \
        ctrf_float_mode_enter()

#endif
