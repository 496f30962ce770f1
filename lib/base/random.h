/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef CTRF_BASE_RANDOM_H
#define CTRF_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} ctrf_random;

/* Spreads every bit of `x` over the result. */
static inline uint64_t ctrf_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

/* One of many independent streams from one seed. */
static inline ctrf_random ctrf_random_stream(uint64_t seed, uint64_t stream) {
    return (ctrf_random){ctrf_mix(ctrf_mix(seed + 1) + stream)};
}

static inline uint64_t ctrf_random_next(ctrf_random *random) {
    return ctrf_mix(random->state += 0x9E3779B97F4A7C15U);
}

/* In [0, 1). */
static inline double ctrf_random_uniform(ctrf_random *random) {
    return (double)(ctrf_random_next(random) >> 11) * 0x1p-53;
}

/* In [0, bound), for a bound up to 2^32. */
static inline uint32_t ctrf_random_below(ctrf_random *random, size_t bound) {
    return (uint32_t)(((ctrf_random_next(random) >> 32) * bound) >> 32);
}

/* Fills `order` with 0 to count - 1, shuffled. */
static inline void ctrf_random_order(ctrf_random *random, uint32_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t other = ctrf_random_below(random, i + 1);
        order[i] = (uint32_t)i;
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
}

#endif
