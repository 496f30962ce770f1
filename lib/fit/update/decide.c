#include "fit/update/decide.h"

#include "fit/update/overlap.h"

#include <math.h>
#include <stdio.h>

/* Shares of the starting model's documents. */
static const double NEARLY_ALL = 0.9, NEARLY_NONE = 0.1;
/* The share of an update's documents that may be old: if they can all be told and passed over, and
 * if only a sample can. */
static const double MOST_KNOWN = 0.5, MOST_HIDDEN = 0.05;
/* Without a sketch, a corpus under this share of the model's documents cannot be all of them. */
static const double LEAST_REPLACEMENT = 2.0 / 3;
/* Updates lose a little against a full fit, so given every document, one is due at this growth. */
static const double MOST_GROWTH = 1.25;

typedef struct {
    const ctrf_warm_start *warm;
    ctrf_source *source;
    ctrf_decision *decision;
    ctrf_inventory inventory;
    ctrf_overlap overlap;
} decider;

/* Where the sketch does not list them all, the model's documents can still be told by the sum of
 * their digests, if they come first. Returns their number, or 0. */
static size_t find_prefix(const decider *d) {
    uint64_t digest = 0;
    for (size_t i = 0; d->source->cluster->size == 1 && i < d->inventory.prints.size; i++) {
        digest += d->inventory.prints.at[i].weightless ? 0 : d->inventory.prints.at[i].digest;
        if (digest == d->warm->start->training.digest)
            return i + 1;
    }
    return 0;
}

/* Leaves in the overlap's flags the documents that an update would pass over. */
static void mark_known(decider *d) {
    bool whole = ctrf_sketch_is_whole(&d->warm->start->training.sketch);
    size_t prefix = whole ? 0 : find_prefix(d);
    d->decision->cumulative = whole ? d->overlap.unchanged : prefix > 0;
    ctrf_flags *seen = &d->overlap.seen;
    for (size_t i = 0; i < seen->size; i++)
        seen->at[i] =
            prefix ? i < prefix
                   : seen->at[i] & (d->decision->cumulative ? CTRF_SEEN_EXACTLY : CTRF_SEEN_TEXT);
}

static ctrf_status_t ask_to_choose(const decider *d, ctrf_error_t *error) {
    const ctrf_training *training = &d->warm->start->training;
    char found[CTRF_REASON_BYTES];
    if (training->sketch.partial)
        (void)snprintf(found, sizeof found,
                       "the starting model began in ctrf 0.1, which kept no record of documents, "
                       "so it cannot tell how many of its %zu are among these %zu",
                       (size_t)training->documents, d->inventory.originals);
    else
        (void)snprintf(found, sizeof found,
                       "the starting model already knows %.0f%% of these %zu documents, and they "
                       "hold %.0f%% of its %zu",
                       100 * d->overlap.known, d->inventory.originals, 100 * d->overlap.given,
                       (size_t)training->documents);
    return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                     "%s. Set warm_documents=new to add the new ones and keep all it knows, or "
                     "warm_documents=all to fit these alone and forget the rest",
                     found);
}

/* When the user has not chosen, and the corpus does not hold the model's documents as they were. */
static ctrf_status_t judge_overlap(decider *d, ctrf_error_t *error) {
    const ctrf_model_t *start = d->warm->start;
    const ctrf_sketch *sketch = &start->training.sketch;
    double size = (double)d->inventory.originals / (double)start->training.documents;
    /* Topics learned without responses are a good start for any documents that have some. */
    if (start->readout.task == CTRF_TASK_UNSUPERVISED && d->inventory.has_responses)
        return CTRF_OK;
    if (d->overlap.given >= NEARLY_ALL && (!sketch->partial || size >= NEARLY_ALL))
        return CTRF_OK;
    bool sampled = sketch->entries.size == CTRF_SKETCH_ENTRIES;
    d->decision->unchecked = !sketch->entries.size;
    d->decision->update = !sketch->entries.size
                              ? size < LEAST_REPLACEMENT
                              : d->overlap.given <= NEARLY_NONE &&
                                    d->overlap.known <= (sampled ? MOST_HIDDEN : MOST_KNOWN);
    return d->decision->update ? CTRF_OK : ask_to_choose(d, error);
}

static ctrf_status_t decide(decider *d, ctrf_error_t *error) {
    const ctrf_training *training = &d->warm->start->training;
    ctrf_decision *decision = d->decision;
    CTRF_TRY(ctrf_measure_overlap(d->source->cluster, &training->sketch, d->inventory.prints.at,
                                  &d->inventory.is_copy, &d->overlap, error));
    mark_known(d);
    decision->given = decision->cumulative ? 1 : training->sketch.partial ? NAN : d->overlap.given;
    if (d->warm->warm_documents == CTRF_WARM_NEW) {
        decision->update = true;
        decision->unchecked = !decision->cumulative && d->overlap.known > MOST_HIDDEN &&
                              training->sketch.entries.size == CTRF_SKETCH_ENTRIES;
    } else if (d->warm->warm_documents == CTRF_WARM_AUTO) {
        if (!decision->cumulative)
            return judge_overlap(d, error);
        decision->update =
            d->inventory.originals > training->documents &&
            (double)d->inventory.originals <= MOST_GROWTH * (double)training->full_fit_documents;
    }
    return CTRF_OK;
}

static ctrf_status_t select_and_scan(decider *d, ctrf_scan *scan, ctrf_error_t *error) {
    ctrf_decision *decision = d->decision;
    CTRF_TRY(ctrf_select_documents(d->source, &d->inventory,
                                   decision->update ? d->overlap.seen.at : NULL,
                                   &decision->selection, error));
    decision->known = d->inventory.originals - decision->selection.originals;
    decision->copies = d->inventory.copies;
    decision->digest = d->inventory.digest;
    if (decision->update && !decision->cumulative) {
        decision->copies = d->warm->start->training.copies + decision->selection.copies;
        decision->digest = d->warm->start->training.digest + decision->selection.digest;
    }
    if (!decision->selection.originals)
        return CTRF_OK;
    CTRF_TRY(ctrf_scan_documents(scan, d->source, d->warm->pipeline, error));
    return ctrf_scan_share(scan, d->source, error);
}

static ctrf_status_t run(decider *d, ctrf_scan *scan, ctrf_error_t *error) {
    const ctrf_warm_start *warm = d->warm;
    ctrf_decision *decision = d->decision;
    size_t earlier = warm->start ? warm->start->training.documents : 0;
    if (warm->warm_documents == CTRF_WARM_NEW && !earlier)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT,
                         "warm_documents=new needs a finished model to start from");
    CTRF_TRY(ctrf_take_inventory(d->source, warm->pipeline->options->settings.keep_copies,
                                 &d->inventory, error));
    decision->given = NAN;
    if (earlier)
        CTRF_TRY(decide(d, error));
    CTRF_TRY(select_and_scan(d, scan, error));

    char reason[CTRF_REASON_BYTES];
    if (!decision->update || !scan->all_documents || !ctrf_find_obstacle(warm, scan, reason))
        return CTRF_OK;
    if (!decision->cumulative || warm->warm_documents == CTRF_WARM_NEW)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "these %zu documents cannot be added to the starting model's %zu, since "
                         "%s. Give the old ones too, or set warm_documents=all to fit these alone",
                         scan->all_documents, earlier, reason);
    decision->update = false;
    return select_and_scan(d, scan, error);
}

ctrf_status_t ctrf_decide_and_scan(const ctrf_warm_start *warm, ctrf_source *source,
                                   ctrf_decision *decision, ctrf_scan *scan, ctrf_error_t *error) {
    decider d = {.warm = warm, .source = source, .decision = decision};
    ctrf_status_t status = run(&d, scan, error);
    ctrf_inventory_free(&d.inventory);
    free(d.overlap.seen.at);
    return status;
}
