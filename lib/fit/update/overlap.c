#include "fit/update/overlap.h"

/* Stock phrases are left out of the shares if at least one entry in so many is something else. */
enum { TELLING_ONE_IN = 10 };

/* A document, of any rank, whose text the sketch has. */
typedef struct {
    uint64_t entry;
    uint32_t first; /* the place of the text's first entry */
    uint32_t document, rank;
    uint16_t is_copy, matched;
} candidate;

typedef struct {
    const ctrf_sketch *sketch;
    bool telling_only;
    CTRF_VECTOR(candidate) own;
    ctrf_bytes all;
    ctrf_flags matched; /* for each entry */
    ctrf_ids taken;     /* for the first entry of a run of like ones: how many have been tried */
} matcher;

static bool has_text(const ctrf_sketch *sketch, size_t place, uint64_t entry) {
    return place < sketch->entries.size && ctrf_same_text(sketch->entries.at[place], entry);
}

/* A long text that the model has several times, with different ratings, is a placeholder. */
static bool is_telling(const ctrf_sketch *sketch, size_t place) {
    uint64_t entry = sketch->entries.at[place];
    return entry & CTRF_ENTRY_DISTINCTIVE && !has_text(sketch, place + 1, entry) &&
           !(place && has_text(sketch, place - 1, entry));
}

/* Counts the documents that the sketch can tell about, in sums[0], and those it has, in sums[1]. */
static ctrf_status_t look_up(matcher *m, uint32_t rank, const ctrf_fingerprint *prints,
                             const ctrf_flags *is_copy, uint8_t *seen, double sums[2],
                             ctrf_error_t *error) {
    for (uint32_t d = 0; d < is_copy->size; d++) {
        uint64_t entry = ctrf_sketch_entry(&prints[d]), text = entry & ~(uint64_t)CTRF_ENTRY_DETAIL;
        if (prints[d].weightless || !ctrf_sketch_samples(m->sketch, text))
            continue;
        uint32_t first = (uint32_t)ctrf_sketch_find(m->sketch, text);
        bool found = has_text(m->sketch, first, entry);
        bool telling = found ? is_telling(m->sketch, first) : prints[d].distinctive;
        if (!is_copy->at[d] && (telling || !m->telling_only)) {
            sums[0]++;
            sums[1] += found;
        }
        if (!found)
            continue;
        seen[d] = telling ? CTRF_SEEN_TEXT : 0;
        CTRF_TRY(CTRF_PUSH(m->own, ((candidate){entry, first, d, rank, is_copy->at[d], 0}), error));
    }
    return CTRF_OK;
}

/* Pairs entries with documents one to one, and returns the number of pairs. */
static size_t match_exactly(matcher *m, candidate *list, size_t count) {
    const ctrf_entries *entries = &m->sketch->entries;
    size_t pairs = 0;
    for (candidate *c = list; c < list + count; c++) {
        size_t first = ctrf_sketch_find(m->sketch, c->entry);
        size_t place = first < entries->size ? first + m->taken.at[first] : first;
        if (c->is_copy || place == entries->size || entries->at[place] != c->entry)
            continue;
        m->taken.at[first]++;
        m->matched.at[place] = c->matched = true;
        pairs++;
    }
    return pairs;
}

/* Pairs those that are left by their texts alone. */
static void match_texts(matcher *m, const candidate *list, size_t count) {
    memset(m->taken.at, 0, m->taken.size * sizeof *m->taken.at);
    for (const candidate *c = list; c < list + count; c++) {
        for (bool paired = c->matched; !paired; m->taken.at[c->first]++) {
            size_t place = c->first + m->taken.at[c->first];
            if (!has_text(m->sketch, place, c->entry))
                break;
            paired = !m->matched.at[place];
            m->matched.at[place] = true;
        }
    }
}

static ctrf_status_t measure(matcher *m, ctrf_cluster *cluster, const ctrf_fingerprint *prints,
                             const ctrf_flags *is_copy, ctrf_overlap *overlap,
                             ctrf_error_t *error) {
    size_t entries = m->sketch->entries.size, telling = 0, given = 0;
    for (size_t place = 0; place < entries; place++)
        telling += is_telling(m->sketch, place);
    m->telling_only = telling * TELLING_ONE_IN >= entries;

    double sums[2] = {0, 0};
    CTRF_TRY(CTRF_ZEROED(overlap->seen, is_copy->size, error));
    CTRF_TRY(look_up(m, (uint32_t)cluster->rank, prints, is_copy, overlap->seen.at, sums, error));
    CTRF_TRY(CTRF_CLUSTER_SUM(cluster, sums, 2, error));
    overlap->known = sums[1] / CTRF_MAX(sums[0], 1);

    CTRF_TRY(
        ctrf_cluster_gather(cluster, m->own.at, m->own.size * sizeof *m->own.at, &m->all, error));
    CTRF_TRY(CTRF_ZEROED(m->matched, entries, error));
    CTRF_TRY(CTRF_ZEROED(m->taken, entries, error));
    candidate *list = (candidate *)m->all.at;
    size_t count = m->all.size / sizeof *list;
    overlap->unchanged = match_exactly(m, list, count) == entries;
    match_texts(m, list, count);
    for (const candidate *c = list; c < list + count; c++)
        if (c->matched && c->rank == cluster->rank)
            overlap->seen.at[c->document] |= CTRF_SEEN_EXACTLY;
    for (size_t place = 0; place < entries; place++)
        given += m->matched.at[place] && (!m->telling_only || is_telling(m->sketch, place));
    overlap->given = (double)given / (double)CTRF_MAX(m->telling_only ? telling : entries, 1);
    return CTRF_OK;
}

ctrf_status_t ctrf_measure_overlap(ctrf_cluster *cluster, const ctrf_sketch *sketch,
                                   const ctrf_fingerprint *prints, const ctrf_flags *is_copy,
                                   ctrf_overlap *overlap, ctrf_error_t *error) {
    matcher m = {.sketch = sketch};
    ctrf_status_t status = measure(&m, cluster, prints, is_copy, overlap, error);
    CTRF_FREE_ALL(m.own.at, m.all.at, m.matched.at, m.taken.at);
    return status;
}
