#include "fit/data/moments.h"

#include "base/memory.h"
#include "base/random.h"

/* An outlier is this many times further from the middle 96% than that is wide. */
static const double FENCE = 4;
enum { FEWEST_TO_JUDGE = 20, TAIL_ONE_IN = 50 };

/* Chan, Golub and LeVeque's update, which stays accurate when the mean dwarfs the spread. */
void ctrf_moments_merge(ctrf_moments *sum, ctrf_moments part) {
    if (part.count == 0)
        return;
    double count = sum->count + part.count, gap = part.mean - sum->mean;
    sum->low = sum->count > 0 ? CTRF_MIN(sum->low, part.low) : part.low;
    sum->high = sum->count > 0 ? CTRF_MAX(sum->high, part.high) : part.high;
    sum->squares += part.squares + gap * gap * sum->count * part.count / count;
    sum->mean += gap * (part.count / count);
    sum->count = count;
    sum->graded += part.graded;
}

void ctrf_moments_add(ctrf_moments *sum, double value) {
    ctrf_moments_merge(sum, (ctrf_moments){1, value, 0, value, value, value != 0 && value != 1});
}

static void offer(ctrf_distribution *distribution, size_t slot, uint16_t priority, float value) {
    if (priority > distribution->priorities[slot]) {
        distribution->priorities[slot] = priority;
        distribution->sample[slot] = value;
    }
}

void ctrf_distribution_sample(ctrf_distribution *distribution, double value, uint64_t ticket) {
    uint64_t chance = ctrf_mix(ticket + 1);
    offer(distribution, chance % CTRF_SAMPLE_SLOTS, (uint16_t)(chance >> 48 | 1), (float)value);
}

void ctrf_distribution_merge(ctrf_distribution *sum, const ctrf_distribution *part) {
    ctrf_moments_merge(&sum->moments, part->moments);
    ctrf_histogram_merge(&sum->histogram, &part->histogram);
    for (size_t slot = 0; slot < CTRF_SAMPLE_SLOTS; slot++)
        offer(sum, slot, part->priorities[slot], part->sample[slot]);
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

ctrf_moments ctrf_moments_without_outliers(const ctrf_distribution *distribution) {
    ctrf_moments all = distribution->moments, inside = {0};
    double sorted[CTRF_SAMPLE_SLOTS];
    size_t count = 0;
    for (size_t slot = 0; slot < CTRF_SAMPLE_SLOTS; slot++)
        if (distribution->priorities[slot])
            sorted[count++] = distribution->sample[slot];
    if (count < FEWEST_TO_JUDGE)
        return all;
    qsort(sorted, count, sizeof *sorted, ascending);
    double low = sorted[1 + count / TAIL_ONE_IN], high = sorted[count - 2 - count / TAIL_ONE_IN];
    double reach = FENCE * (high - low);
    if (reach == 0 || (all.low >= low - reach && all.high <= high + reach))
        return all;
    for (size_t i = 0; i < count; i++)
        if (sorted[i] >= low - reach && sorted[i] <= high + reach)
            ctrf_moments_add(&inside, sorted[i]);
    return (ctrf_moments){all.count,
                          inside.mean,
                          inside.squares * all.count / inside.count,
                          all.low >= low - reach ? all.low : inside.low,
                          all.high <= high + reach ? all.high : inside.high,
                          all.graded};
}
