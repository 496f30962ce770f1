/* A vector of CTRF_LANES floats, in the compiler's portable notation. */
#ifndef CTRF_KERNEL_VECTOR_H
#define CTRF_KERNEL_VECTOR_H

#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { LANES = CTRF_LANES };

#define VECTOR_OF(type, lanes) type __attribute__((vector_size((lanes) * sizeof(type)), may_alias))
typedef VECTOR_OF(float, LANES) vec;
typedef VECTOR_OF(int32_t, LANES) ivec;

#define INLINE static inline __attribute__((always_inline))

INLINE vec splat(float x) {
    return x - (vec){0};
}

/* The portable notation has no maximum, and compilers do not find x86's from a comparison. */
#if defined(__AVX512F__) && CTRF_LANES == 16
#define larger(a, b) ((vec)_mm512_max_ps(a, b))
#define smaller(a, b) ((vec)_mm512_min_ps(a, b))
#elif defined(__AVX2__) && CTRF_LANES == 8
#define larger(a, b) ((vec)_mm256_max_ps(a, b))
#define smaller(a, b) ((vec)_mm256_min_ps(a, b))
#else
INLINE vec choose(ivec mask, vec yes, vec no) {
    return (vec)((mask & (ivec)yes) | (~mask & (ivec)no));
}

INLINE vec larger(vec a, vec b) {
    return choose(a > b, a, b);
}

INLINE vec smaller(vec a, vec b) {
    return choose(a < b, a, b);
}
#endif

/* Shuffles with one pattern, QUAD(first lane), in every four lanes. */
#if CTRF_LANES == 4
#define SHUFFLE(a, b, QUAD) __builtin_shufflevector(a, b, QUAD(0))
#elif CTRF_LANES == 8
#define SHUFFLE(a, b, QUAD) __builtin_shufflevector(a, b, QUAD(0), QUAD(4))
#else
#define SHUFFLE(a, b, QUAD) __builtin_shufflevector(a, b, QUAD(0), QUAD(4), QUAD(8), QUAD(12))
#endif
#define FLIP(i, distance)                                                                          \
    (i) ^ (distance), ((i) + 1) ^ (distance), ((i) + 2) ^ (distance), ((i) + 3) ^ (distance)
#define FLIP1(i) FLIP(i, 1)
#define FLIP2(i) FLIP(i, 2)
#define FLIP4(i) FLIP(i, 4)
#define FLIP8(i) FLIP(i, 8)
#define ZIP_LOW(i) (i), (i) + CTRF_LANES, (i) + 1, (i) + 1 + CTRF_LANES
#define ZIP_HIGH(i) ZIP_LOW((i) + 2)
#define JOIN_LOW(i) (i), (i) + 1, (i) + CTRF_LANES, (i) + 1 + CTRF_LANES
#define JOIN_HIGH(i) JOIN_LOW((i) + 2)

/* The vector with each lane i moved to lane i ^ distance. */
#define SWAPPED(v, distance) SHUFFLE(v, v, FLIP##distance)

/* Adds up every four lanes. */
INLINE vec fold_quads(vec v) {
#if CTRF_LANES > 8
    v += SWAPPED(v, 8);
#endif
#if CTRF_LANES > 4
    v += SWAPPED(v, 4);
#endif
    return v;
}

typedef VECTOR_OF(float, 4) quad;

/* The sums of the lanes of four vectors. */
INLINE quad totals(const vec v[4]) {
    vec first = SHUFFLE(v[0], v[1], ZIP_LOW) + SHUFFLE(v[0], v[1], ZIP_HIGH);
    vec second = SHUFFLE(v[2], v[3], ZIP_LOW) + SHUFFLE(v[2], v[3], ZIP_HIGH);
    vec sums = fold_quads(SHUFFLE(first, second, JOIN_LOW) + SHUFFLE(first, second, JOIN_HIGH));
    return __builtin_shufflevector(sums, sums, 0, 1, 2, 3);
}

/* The sum of the lanes, in every lane. */
INLINE vec total(vec v) {
    v = fold_quads(v);
    v += SWAPPED(v, 2);
    return v + SWAPPED(v, 1);
}

/* The largest lane, in every lane. */
INLINE vec largest(vec v) {
#if CTRF_LANES > 8
    v = larger(v, SWAPPED(v, 8));
#endif
#if CTRF_LANES > 4
    v = larger(v, SWAPPED(v, 4));
#endif
    v = larger(v, SWAPPED(v, 2));
    return larger(v, SWAPPED(v, 1));
}

/* exp of x held within [low, high]: 2^n exp(r), with |r| <= log(2) / 2 and a Taylor series. */
INLINE vec exp_within(vec x, float low, float high) {
    x = smaller(larger(x, splat(low)), splat(high));
    vec shifted = x * 1.44269504F + 0x1.8p23F; /* leaves n in the low bits */
    vec n = shifted - 0x1.8p23F;
    vec r = x - n * 0.693359375F + n * 2.12194440e-4F;
    vec series = r * (1.0F / 720) + 1.0F / 120;
    series = (((series * r + 1.0F / 24) * r + 1.0F / 6) * r + 0.5F) * r + 1;
    typedef VECTOR_OF(uint32_t, LANES) uvec;
    return (vec)((uvec)(series * r + 1) + ((uvec)shifted << 23));
}

/* log of positive x = 2^n m, with m near 1: n log(2) + 2 atanh((m - 1) / (m + 1)). */
INLINE vec logarithm(vec x) {
    ivec n = ((ivec)x - 0x3F3504F3) >> 23; /* the bits of the square root of 1/2 */
    vec m = (vec)((ivec)x - n * (1 << 23));
    vec t = (m - 1) / (m + 1);
    vec square = t * t;
    vec series = ((square * (2.0F / 7) + 2.0F / 5) * square + 2.0F / 3) * square + 2;
    return __builtin_convertvector(n, vec) * 0.693147181F + t * series;
}

#endif
