#include "fit/update/variances.h"

#include <math.h>

/* Each earlier document with a column narrows its prior by this much of a document's cost. A term
 * of fewer documents than COMMON_TERM is a small part of each, and is narrowed less. */
static const float STIFFNESS = 0.1F, COMMON_TERM = 100;
/* A prior deviation for each unit of inverse document frequency, as for a faint polarity. */
static const float TERM_DEVIATION = 0.5F, FAMILY_DEVIATION = 0.4F;
/* Old terms keep their scales, and a new one's is only this share of its deviation. Documents thus
 * keep their norms, and the old weights their meaning. */
static const float NEW_SCALE = 0.3F;
/* A term of one document says nothing of any other. */
static const float FEWEST_DOCUMENTS = 2;

/* The documents that have a column. */
typedef struct {
    float earlier, now;
} usage;

static float idf_at(const ctrf_design *design, float documents) {
    float all = (float)design->set->targets.most_labelled;
    return documents < FEWEST_DOCUMENTS ? 0 : 1 + fmaxf(logf((all + 1) / (documents + 1)), 0);
}

/* Topic counts are taken to have been as common as they are now, but for those of new features. */
static void count_documents(const ctrf_design *design, const ctrf_model_t *base, usage *columns) {
    size_t words = design->families.size ? ctrf_first_pair_term(&design->readout->terms) : 0;
    for (size_t term = 1; term < design->terms; term++)
        columns[term] =
            (usage){design->readout->terms.documents.at[term], design->term_documents.at[term]};
    for (size_t term = 1; term < words; term++) {
        columns[ctrf_family_column(design, term)].earlier += columns[term].earlier;
        columns[ctrf_family_column(design, term)].now += columns[term].now;
    }
    const double *sums = design->topic_sums.at;
    for (size_t place = 0; place < design->columns - design->constant; place++)
        if (place < ctrf_counts_block.columns(&base->readout) ||
            place >= ctrf_counts_block.columns(design->readout))
            columns[design->constant + place].earlier =
                (float)((double)base->training.documents * sums[2 * place] / sums[0]);
}

/* Sets a term's scales, and returns its deviation. The new documents' polarity of it, which the
 * last fold's variance holds so far, counts for their share of its documents. */
static float set_term(ctrf_design *design, size_t term, usage used) {
    float *variance = &design->folds[design->fold_count].variances.at[term];
    float scale = ctrf_term_row(design->readout, term)[CTRF_TERM_SCALE];
    float idf = idf_at(design, used.earlier + used.now);
    float deviation = fmaxf(scale, TERM_DEVIATION * idf);
    if (used.now >= FEWEST_DOCUMENTS) {
        float share = used.now / (used.earlier + used.now + FEWEST_DOCUMENTS);
        deviation += share * (sqrtf(*variance) * idf / idf_at(design, used.now) - deviation);
    }
    design->folds[0].variances.at[term] = scale * scale;
    scale = scale > 0 ? scale : NEW_SCALE * TERM_DEVIATION * idf;
    *variance = scale * scale;
    return deviation;
}

ctrf_status_t ctrf_set_update_variances(ctrf_design *design, const ctrf_model_t *base, double cost,
                                        ctrf_error_t *error) {
    ctrf_fold *whole = &design->folds[design->fold_count];
    usage *columns;
    CTRF_TRY(CTRF_ZEROED(whole->stiffened, design->columns, error));
    CTRF_TRY(CTRF_NEW(columns, design->columns, error));
    count_documents(design, base, columns);
    size_t first = ctrf_readout_has(design->readout, CTRF_BLOCK_WORDS) ? 1 : design->constant;
    for (size_t column = first; column < design->columns; column++) {
        usage used = columns[column];
        float deviation = column < design->terms ? set_term(design, column, used)
                          : column < design->constant
                              ? FAMILY_DEVIATION * idf_at(design, used.earlier + used.now)
                              : sqrtf(whole->variances.at[column]);
        float earlier = used.earlier * used.earlier / (used.earlier + COMMON_TERM);
        whole->stiffened.at[column] =
            deviation * deviation / (1 + STIFFNESS * (float)cost * earlier);
    }
    free(columns);
    return CTRF_OK;
}
