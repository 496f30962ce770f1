#include "infer/forest.h"

/* Sharing only saves work, so the search for a twin may give up. */
enum { MOST_SIBLINGS = 6, WIDEST_VECTOR = 16 };
/* Sites times topics. A forest sweeps faster, but past this it could take more than 50 MB. */
enum { MOST_FOREST_CELLS = 1 << 20 };

void ctrf_forest_free(ctrf_forest *forest) {
    free(forest->nodes.at);
    free(forest->ends.at);
    free(forest->through.at);
    free(forest->set_sizes.at);
    free(forest->node_of.at);
    free(forest->prefixes.at);
    free(forest->places.at);
}

static uint32_t find_child(ctrf_prefix *prefixes, uint32_t *count, uint32_t parent,
                           ctrf_site site) {
    uint32_t child = prefixes[parent].child;
    for (size_t tries = 0; child && tries < MOST_SIBLINGS; tries++) {
        if (prefixes[child].set == site.set && prefixes[child].link == site.link)
            return child;
        child = prefixes[child].sibling;
    }
    prefixes[*count] = (ctrf_prefix){.set = site.set,
                                     .link = site.link,
                                     .parent = parent,
                                     .depth = prefixes[parent].depth + 1,
                                     .sibling = prefixes[parent].child};
    return prefixes[parent].child = (*count)++;
}

/* The prior chains do not see the words, so those that begin alike share nodes: without features,
 * all of a document's sentences are one chain. The first prefixes are the roots, one for each set.
 * Leaves each site's depth in `node_of`, and returns the greatest. */
static uint32_t merge_prefixes(ctrf_forest *forest, const ctrf_record *record) {
    ctrf_prefix *prefixes = forest->prefixes.at;
    uint32_t count = record->count.token_sets, current = 0, deepest = 0;
    for (uint32_t set = 0; set < count; set++)
        prefixes[set] = (ctrf_prefix){.set = set};
    for (size_t t = 0; t < record->count.sites; t++) {
        ctrf_site site = record->sites[t];
        current = site.link ? find_child(prefixes, &count, current, site) : site.set;
        prefixes[current].through++;
        forest->node_of.at[t] = prefixes[current].depth;
        deepest = CTRF_MAX(deepest, prefixes[current].depth);
    }
    forest->prefixes.size = count;
    return deepest;
}

static uint32_t whole_groups(uint32_t nodes) {
    return (nodes + CTRF_GROUP - 1) / CTRF_GROUP * CTRF_GROUP;
}

/* A counting sort: leaves in `places` the first node of each depth. */
static size_t find_places(ctrf_forest *forest) {
    uint32_t *places = forest->places.at;
    for (size_t i = 0; i < forest->prefixes.size; i++)
        places[forest->prefixes.at[i].depth] +=
            forest->prefixes.at[i].through + (forest->prefixes.at[i].through > 0);
    forest->roots = whole_groups(places[0]);
    uint32_t nodes = 0;
    for (size_t depth = 0; depth < forest->places.size; depth++) {
        uint32_t here = places[depth];
        places[depth] = nodes;
        nodes += whole_groups(here);
    }
    return nodes;
}

static ctrf_node node_of_site(const ctrf_record *record, size_t site, uint32_t stride,
                              uint32_t parent) {
    ctrf_site own = record->sites[site];
    return (ctrf_node){own.word * stride, 2 * own.set * stride,
                       2 * (record->count.token_sets - 1 + own.link) * stride, parent};
}

static ctrf_status_t list_in_order(ctrf_forest *forest, const ctrf_record *record, uint32_t stride,
                                   ctrf_error_t *error) {
    CTRF_TRY(CTRF_RESIZE(forest->nodes, record->count.sites, error));
    forest->roots = 0;
    for (uint32_t t = 0; t < record->count.sites; t++) {
        forest->nodes.at[t] = node_of_site(record, t, stride, record->sites[t].link ? t - 1 : t);
        forest->node_of.at[t] = t;
        forest->set_sizes.at[record->sites[t].set]++;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_forest_build(ctrf_forest *forest, const ctrf_record *record,
                                const ctrf_topics *topics, ctrf_error_t *error) {
    size_t sites = record->count.sites;
    uint32_t before_links = record->count.token_sets - 1, stride = (uint32_t)topics->stride;
    uint32_t ones = (uint32_t)topics->words * stride;
    CTRF_TRY(CTRF_RESIZE(forest->node_of, sites, error));
    CTRF_TRY(CTRF_ZEROED(forest->set_sizes, record->count.token_sets, error));
    forest->in_order = sites * CTRF_MAX(topics->count, (size_t)WIDEST_VECTOR) > MOST_FOREST_CELLS;
    if (forest->in_order)
        return list_in_order(forest, record, stride, error);
    CTRF_TRY(CTRF_RESERVE(forest->prefixes, record->count.token_sets + sites, error));
    size_t depths = merge_prefixes(forest, record) + (size_t)1;
    CTRF_TRY(CTRF_ZEROED(forest->places, depths, error));
    size_t count = find_places(forest);
    CTRF_TRY(CTRF_RESIZE(forest->nodes, count, error));
    CTRF_TRY(CTRF_ZEROED(forest->ends, count, error));
    CTRF_TRY(CTRF_ZEROED(forest->through, count + WIDEST_VECTOR, error));
    ctrf_node *nodes = forest->nodes.at;
    float *ends = forest->ends.at, *through = forest->through.at;
    for (size_t n = 0; n < count; n++)
        nodes[n] = (ctrf_node){ones, stride, (2 * record->count.sets - 1) * stride, 0};

    for (size_t i = 0; i < forest->prefixes.size; i++) {
        ctrf_prefix *prefix = &forest->prefixes.at[i];
        if (!prefix->through)
            continue;
        uint32_t n = prefix->place = forest->places.at[prefix->depth]++;
        uint32_t parent = forest->prefixes.at[prefix->parent].place;
        float chains = (float)prefix->through;
        nodes[n] = (ctrf_node){ones, (2 * prefix->set + 1) * stride,
                               (2 * (before_links + prefix->link) + 1) * stride, parent};
        ends[n] = chains;
        through[n] = -chains;
        forest->set_sizes.at[prefix->set] += chains;
        if (prefix->depth)
            ends[parent] -= chains;
    }

    uint32_t previous = 0;
    for (size_t t = 0; t < sites; t++) {
        uint32_t n = forest->places.at[forest->node_of.at[t]]++;
        nodes[n] = node_of_site(record, t, stride, previous);
        __builtin_prefetch(topics->emissions.at + nodes[n].emission);
        __builtin_prefetch(topics->emissions.at + nodes[n].emission + stride - 1);
        ends[n] = (float)(t + 1 == sites || !record->sites[t + 1].link);
        through[n] = 1;
        previous = forest->node_of.at[t] = n;
    }
    return CTRF_OK;
}
