/* What an update takes over from its base model. */
#include "fit/update.h"

#include <math.h>

/* Stiffness is there to stop the common terms, all pulling one way, from following a lopsided
 * batch. Terms of fewer documents than this seldom meet, and need less of it. */
static const float COMMON_TERM = 100;

static ctrf_status_t copy_names(ctrf_strings *to, const ctrf_strings *from, ctrf_error_t *error) {
    for (size_t i = 0; i < ctrf_strings_size(from); i++) {
        size_t length;
        const char *name = ctrf_strings_get(from, i, &length);
        CTRF_TRY(ctrf_strings_add(to, name, length, NULL, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_inherit_features(ctrf_fit *fit, ctrf_error_t *error) {
    const ctrf_vocabulary *old = &fit->base->vocabulary;
    ctrf_vocabulary *vocabulary = &fit->model->vocabulary;
    CTRF_TRY(copy_names(&vocabulary->feature_names, &old->feature_names, error));
    return CTRF_APPEND(vocabulary->features, old->features.at, old->features.size, error);
}

/* The link and the intervals stay too: new documents are seldom a fair sample to fit them to. */
ctrf_status_t ctrf_inherit_outputs(ctrf_fit *fit, ctrf_error_t *error) {
    const ctrf_readout *old = &fit->base->readout;
    ctrf_readout *readout = &fit->model->readout;
    readout->task = old->task;
    CTRF_TRY(copy_names(&readout->names, &old->names, error));
    CTRF_TRY(CTRF_APPEND(readout->outputs, old->outputs.at, old->outputs.size, error));
    CTRF_TRY(CTRF_APPEND(readout->bins, old->bins.at, old->bins.size, error));
    fit->responses = old->task == CTRF_TASK_CLASSES ? 1 : old->outputs.size;
    fit->labelled = fit->witnesses = fit->earlier + fit->all_documents;
    for (size_t i = 0; old->task == CTRF_TASK_REGRESSION && i < old->outputs.size; i++) {
        const ctrf_output *output = &old->outputs.at[i];
        double ends[2];
        ctrf_readout_range(old, i, ends);
        for (size_t end = 0; end < 2; end++)
            CTRF_TRY(CTRF_PUSH(fit->target_ends,
                               (float)((ends[end] - output->mean) / output->deviation), error));
    }
    return CTRF_OK;
}

uint64_t ctrf_inherited_count(const ctrf_model_t *base, size_t word) {
    if (word < base->vocabulary.topic_words)
        return (uint64_t)fminf(base->vocabulary.frequencies.at[word], 1e15F);
    if (!base->readout.term_width)
        return 0;
    const float *documents = base->readout.term_documents.at + ctrf_word_term(word, false);
    return (uint64_t)fmaxf(documents[0] + documents[1], CTRF_READOUT_MIN_COUNT);
}

ctrf_status_t ctrf_inherit_counts(const ctrf_fit *fit, ctrf_tally *words, ctrf_error_t *error) {
    const ctrf_strings *old = &fit->base->vocabulary.words;
    for (size_t word = 0; word < ctrf_strings_size(old); word++) {
        size_t length;
        const char *text = ctrf_strings_get(old, word, &length);
        uint64_t *counters = ctrf_tally_of(words, text, length, error);
        if (!counters)
            return error->status;
        counters[CTRF_OCCURRENCES] += ctrf_inherited_count(fit->base, word);
    }
    return CTRF_OK;
}

static ctrf_status_t append_term(ctrf_fit *fit, size_t old_term, bool seen, ctrf_error_t *error) {
    const ctrf_readout *old = &fit->base->readout;
    ctrf_readout *readout = &fit->model->readout;
    CTRF_TRY(CTRF_APPEND(readout->term_rows, old->term_rows.at + old_term * old->term_width,
                         old->term_width, error));
    return CTRF_PUSH(readout->term_documents, seen ? old->term_documents.at[old_term] : 0, error);
}

/* A new word has so far been read as its stem, and goes on from there. */
ctrf_status_t ctrf_inherit_terms(ctrf_fit *fit, ctrf_error_t *error) {
    const ctrf_strings *words = &fit->model->vocabulary.words;
    const ctrf_vocabulary *old = &fit->base->vocabulary;
    CTRF_TRY(append_term(fit, 0, false, error));
    for (size_t word = 0; word < ctrf_strings_size(words); word++) {
        size_t length;
        const char *text = ctrf_strings_get(words, word, &length);
        uint32_t known = ctrf_strings_find_padded(&old->words, text, length);
        bool seen = known != CTRF_NONE;
        if (!seen && old->stem_letters)
            known = ctrf_strings_find_padded(&old->words, text,
                                             ctrf_prefix_length(text, length, old->stem_letters));
        for (int denied = 0; denied < 2; denied++)
            CTRF_TRY(append_term(fit, known == CTRF_NONE ? 0 : ctrf_word_term(known, denied), seen,
                                 error));
    }
    return CTRF_OK;
}

/* The fewest documents that leave at most `room` of the pairs. */
static float least_documents(const float *documents, size_t pairs, size_t room) {
    float least = 0;
    for (size_t kept = pairs; kept > room;) {
        least = floorf(least * 1.25F + 1);
        kept = 0;
        for (size_t pair = 0; pair < pairs; pair++)
            kept += documents[pair] >= least;
    }
    return least;
}

static ctrf_status_t translate_pairs(ctrf_fit *fit, size_t room, const ctrf_ids *numbers,
                                     ctrf_error_t *error) {
    const ctrf_readout *old = &fit->base->readout;
    ctrf_strings *pairs = &fit->model->readout.terms.pairs;
    size_t first = ctrf_first_pair_term(&old->terms), count = ctrf_strings_size(&old->terms.pairs);
    float least = least_documents(old->term_documents.at + first, count, room);
    for (size_t pair = 0; pair < count; pair++) {
        uint64_t key = 0;
        memcpy(&key, ctrf_strings_get(&old->terms.pairs, pair, NULL), CTRF_PAIR_BYTES);
        key = ctrf_renumber_pair(key, numbers);
        if (!key || old->term_documents.at[first + pair] < least)
            continue;
        size_t before = ctrf_strings_size(pairs);
        CTRF_TRY(ctrf_strings_add(pairs, (const char *)&key, CTRF_PAIR_BYTES, NULL, error));
        if (ctrf_strings_size(pairs) > before)
            CTRF_TRY(append_term(fit, first + pair, true, error));
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_inherit_pairs(ctrf_fit *fit, size_t room, ctrf_error_t *error) {
    const ctrf_strings *old = &fit->base->vocabulary.words;
    size_t most = CTRF_MIN(ctrf_strings_size(&fit->base->readout.terms.pairs), room);
    CTRF_TRY(ctrf_strings_reserve(&fit->model->readout.terms.pairs, most + most / 8,
                                  (most + most / 8) * CTRF_PAIR_BYTES, error));
    ctrf_ids numbers = {0};
    CTRF_TRY(CTRF_RESIZE(numbers, ctrf_strings_size(old), error));
    for (size_t word = 0; word < numbers.size; word++)
        numbers.at[word] = ctrf_strings_translate(old, word, &fit->model->vocabulary.words);
    ctrf_status_t status = translate_pairs(fit, room, &numbers, error);
    free(numbers.at);
    return status;
}

/* Undoes what the readout's fit did to keep its weights. New features have none yet. */
static void take_topic_weights(const ctrf_design *design, size_t output, float *weights) {
    const ctrf_readout *old = &design->fit->base->readout;
    const ctrf_output *scale = &old->outputs.at[output];
    const ctrf_topics *topics = &design->fit->model->topics;
    size_t added = design->fit->model->readout.rows - old->rows;
    for (size_t row = 0; row < old->rows; row++) {
        const float *kept = old->topic_weights.at + (output * old->rows + row) * topics->count;
        float *solved =
            weights + ctrf_topic_column(design, row < old->feature_rows ? row : row + added, 0);
        double shift = row ? 0 : scale->shift - scale->intercept;
        for (size_t k = 0; k < topics->count; k++)
            solved[k] = (float)((kept[k] - shift) / scale->slope);
    }
    for (size_t k = 0; k < topics->count; k++)
        weights[design->constant] +=
            weights[ctrf_topic_column(design, 0, k)] * topics->shares.at[k];
}

static void take_weights(const ctrf_design *design, ctrf_fold *fold) {
    const ctrf_readout *readout = &design->fit->model->readout;
    memset(fold->weights.at, 0, fold->weights.size * sizeof(float));
    for (size_t output = 0; output < readout->outputs.size; output++) {
        float *weights = fold->weights.at + output * design->columns;
        float inverse = (float)(1 / readout->outputs.at[output].slope);
        take_topic_weights(design, output, weights);
        for (size_t term = 1; ctrf_readout_has_word_weights(readout) && term < design->terms;
             term++) {
            const float *row = readout->term_rows.at + term * readout->term_width;
            weights[term] = row[CTRF_TERM_WEIGHTS + output] * inverse;
            if (row[CTRF_TERM_SCALE] > 0)
                fold->variances.at[term] = row[CTRF_TERM_SCALE] * row[CTRF_TERM_SCALE];
        }
    }
}

/* How many earlier documents had a column. Topic counts are taken to be as common as they are now.
 */
static float earlier_documents(const ctrf_design *design, size_t column) {
    const ctrf_fit *fit = design->fit;
    if (column < design->terms)
        return fit->model->readout.term_documents.at[column];
    const double *sums = design->topic_sums.at;
    if (column >= ctrf_topic_column(design, fit->base->readout.feature_rows, 0) &&
        column < ctrf_topic_column(design, fit->model->readout.feature_rows, 0))
        return 0;
    return (float)((double)fit->earlier * sums[2 * (column - design->constant)] / sums[0]);
}

/* The earlier documents' loss, as a function of the weights, is replaced by a parabola in each
 * weight around its old value, steeper for each document that had it. */
ctrf_status_t ctrf_inherit_weights(ctrf_design *design, ctrf_error_t *error) {
    const ctrf_fit *fit = design->fit;
    const ctrf_readout *readout = &fit->model->readout;
    bool logistic = !fit->margin && (readout->bounded || readout->task == CTRF_TASK_CLASSES);
    double curvature = logistic ? 0.2 : 1; /* of one document's loss in its score */
    float stiffness = (float)(curvature / ctrf_figures_find(&fit->base->figures, "penalty", -1));
    for (ctrf_fold *fold = design->folds; fold <= design->folds + design->fold_count; fold++)
        take_weights(design, fold);
    ctrf_fold *whole = &design->folds[design->fold_count];
    CTRF_TRY(CTRF_RESIZE(whole->stiffened, design->columns, error));
    for (size_t column = 0; column < design->columns; column++) {
        float seen = earlier_documents(design, column);
        whole->stiffened.at[column] =
            whole->variances.at[column] / (1 + stiffness * seen * seen / (seen + COMMON_TERM));
    }
    return CTRF_OK;
}
