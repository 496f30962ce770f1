#include "model/histogram.h"

#include "base/memory.h"

#include <math.h>

/* The first grid has 2^80 cells to a unit, finer than any response that can be fitted. */
enum { FINEST_EXPONENT = 81 };
/* By then two cells hold every response that a corpus takes. */
enum { MOST_COARSENESS = FINEST_EXPONENT + 64 };

static double cell_of(const ctrf_histogram *histogram, double value) {
    if (!histogram->coarseness)
        return value;
    return floor(ldexp(value, FINEST_EXPONENT - (int)histogram->coarseness));
}

static void join(ctrf_histogram_bin *bin, ctrf_histogram_bin other) {
    *bin = (ctrf_histogram_bin){fmin(bin->low, other.low), fmax(bin->high, other.high),
                                bin->count + other.count};
}

static void coarsen(ctrf_histogram *histogram) {
    ctrf_histogram_bin *bins = histogram->bins;
    uint32_t size = 0;
    histogram->coarseness++;
    for (uint32_t i = 0; i < histogram->size; i++) {
        if (size && cell_of(histogram, bins[size - 1].low) == cell_of(histogram, bins[i].low))
            join(&bins[size - 1], bins[i]);
        else
            bins[size++] = bins[i];
    }
    histogram->size = size;
}

static void add_bin(ctrf_histogram *histogram, ctrf_histogram_bin bin) {
    ctrf_histogram_bin *at = histogram->bins, *end = at + histogram->size;
    while (at < end && at->high < bin.low)
        at++;
    double cell = cell_of(histogram, bin.low);
    if (at > histogram->bins && cell_of(histogram, at[-1].low) == cell) {
        join(at - 1, bin);
    } else if (at < end && cell_of(histogram, at->low) == cell) {
        join(at, bin);
    } else {
        memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
        *at = bin;
        for (histogram->size++; histogram->size > CTRF_HISTOGRAM_BINS;)
            coarsen(histogram);
    }
}

void ctrf_histogram_add(ctrf_histogram *histogram, double value) {
    /* Adding 0 turns -0 into 0. */
    add_bin(histogram, (ctrf_histogram_bin){value + 0.0, value + 0.0, 1});
}

void ctrf_histogram_merge(ctrf_histogram *sum, const ctrf_histogram *part) {
    while (sum->coarseness < part->coarseness)
        coarsen(sum);
    for (uint32_t i = 0; i < part->size; i++)
        add_bin(sum, part->bins[i]);
}

bool ctrf_histogram_is_sound(const ctrf_histogram *histogram) {
    bool sound = histogram->size <= CTRF_HISTOGRAM_BINS && histogram->coarseness <= MOST_COARSENESS;
    double last = -0x1p63;
    for (uint32_t i = 0; sound && i < histogram->size; last = histogram->bins[i++].high) {
        const ctrf_histogram_bin *bin = &histogram->bins[i];
        sound = bin->low > last && bin->high >= bin->low && bin->high < 0x1p63 && bin->count >= 1 &&
                bin->count < 0x1p63;
    }
    return sound;
}
