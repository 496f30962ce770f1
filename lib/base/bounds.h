/* Checking numbers that come from a file. */
#ifndef CTRF_BASE_BOUNDS_H
#define CTRF_BASE_BOUNDS_H

#include "base/memory.h"

/* False if any is NaN. */
static inline bool ctrf_all_within(const ctrf_floats *values, float low, float high) {
    int outside = 0;
    for (size_t i = 0; i < values->size; i++)
        outside |= !(values->at[i] >= low) | !(values->at[i] <= high);
    return !outside;
}

#endif
