#include "fit/update/inherit.h"

#include <math.h>

ctrf_status_t ctrf_inherit_features(const ctrf_model_t *base, ctrf_vocabulary *vocabulary,
                                    ctrf_error_t *error) {
    const ctrf_vocabulary *old = &base->vocabulary;
    vocabulary->largest_value = old->largest_value;
    CTRF_TRY(ctrf_strings_add_all(&vocabulary->feature_names, &old->feature_names, error));
    return CTRF_APPEND(vocabulary->features, old->features.at, old->features.size, error);
}

ctrf_status_t ctrf_inherit_outputs(const ctrf_model_t *base, const ctrf_scan *scan,
                                   ctrf_readout *readout, ctrf_targets *targets,
                                   ctrf_error_t *error) {
    const ctrf_readout *old = &base->readout;
    targets->task = readout->task = old->task;
    readout->log_response = old->log_response;
    readout->bounded = old->bounded;
    readout->blocks = old->blocks;
    readout->terms.emphasis = old->terms.emphasis;
    CTRF_TRY(ctrf_strings_add_all(&readout->names, &old->names, error));
    CTRF_TRY(CTRF_APPEND(readout->outputs, old->outputs.at, old->outputs.size, error));
    CTRF_TRY(CTRF_APPEND(readout->bins, old->bins.at, old->bins.size, error));
    targets->outputs = old->outputs.size;
    targets->width = old->task == CTRF_TASK_CLASSES ? 1 : old->outputs.size;
    targets->labelled = targets->most_labelled = base->training.documents + scan->all_documents;
    for (size_t i = 0; old->task == CTRF_TASK_REGRESSION && i < old->outputs.size; i++) {
        const ctrf_output *output = &old->outputs.at[i];
        double ends[2];
        ctrf_readout_range(old, i, ends);
        for (size_t end = 0; end < 2; end++)
            CTRF_TRY(CTRF_PUSH(targets->ends,
                               (float)((ends[end] - output->mean) / output->deviation), error));
    }
    return CTRF_OK;
}

/* How often the base model has seen one of its words, at the least. */
static uint64_t count_of(const ctrf_model_t *base, size_t word) {
    if (word < base->vocabulary.topic_words)
        return (uint64_t)fminf(base->vocabulary.frequencies.at[word], 1e15F);
    if (!ctrf_readout_reads_terms(&base->readout))
        return 0;
    const float *documents = base->readout.terms.documents.at + ctrf_word_term(word, false);
    return (uint64_t)fmaxf(documents[0] + documents[1], CTRF_READOUT_MIN_COUNT);
}

ctrf_status_t ctrf_inherit_words(const ctrf_model_t *base, ctrf_scan *scan,
                                 ctrf_earlier_words *earlier, ctrf_error_t *error) {
    const ctrf_strings *old = &base->vocabulary.words;
    earlier->vocabulary = &base->vocabulary;
    CTRF_TRY(CTRF_RESIZE(earlier->counts, ctrf_strings_size(old), error));
    for (size_t word = 0; word < ctrf_strings_size(old); word++) {
        size_t length;
        const char *text = ctrf_strings_get(old, word, &length);
        uint64_t *counters = ctrf_tally_of(&scan->words, text, length, error);
        if (!counters)
            return error->status;
        counters[CTRF_OCCURRENCES] += earlier->counts.at[word] = count_of(base, word);
    }
    return CTRF_OK;
}
