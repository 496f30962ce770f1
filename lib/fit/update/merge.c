#include "fit/update/merge.h"

#include "model/warning.h"

/* A base model with no histograms leaves none, since those of the new documents would mislead. */
static ctrf_status_t record_histograms(ctrf_model_t *model, const ctrf_model_t *base,
                                       const ctrf_scan *scan, ctrf_error_t *error) {
    const ctrf_readout *readout = &model->readout;
    const ctrf_distributions *named =
        readout->task == CTRF_TASK_CLASSES ? &scan->labels : &scan->responses;
    CTRF_TRY(base
                 ? CTRF_APPEND(model->histograms, base->histograms.at, base->histograms.size, error)
                 : CTRF_ZEROED(model->histograms, readout->outputs.size, error));
    for (size_t output = 0; output < model->histograms.size; output++) {
        uint32_t entry = ctrf_strings_translate(&readout->names, output, &named->names);
        if (entry != CTRF_NONE)
            ctrf_histogram_merge(&model->histograms.at[output], &named->list.at[entry].histogram);
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_record_documents(ctrf_model_t *model, const ctrf_model_t *base,
                                    ctrf_decision *decision, const ctrf_scan *scan,
                                    ctrf_error_t *error) {
    ctrf_training *training = &model->training;
    training->documents = training->full_fit_documents = scan->all_documents;
    training->copies = decision->copies;
    training->digest = decision->digest;
    training->sketch = decision->selection.sketch;
    decision->selection.sketch = (ctrf_sketch){0};
    if (base) {
        const ctrf_sketch *earlier = &base->training.sketch;
        training->documents += base->training.documents;
        training->full_fit_documents = base->training.full_fit_documents;
        training->sketch.partial = earlier->partial;
        CTRF_TRY(
            ctrf_sketch_add(&training->sketch, earlier->entries.at, earlier->entries.size, error));
    }
    return record_histograms(model, base, scan, error);
}

static void drop_held_out_figures(ctrf_figures_t *figures) {
    size_t kept = 0;
    for (size_t i = 0; i < figures->list.size; i++)
        if (strncmp(figures->list.at[i].name, "heldout_", strlen("heldout_")) != 0)
            figures->list.at[kept++] = figures->list.at[i];
    figures->list.size = kept;
}

ctrf_status_t ctrf_merge_with_base(ctrf_model_t *model, const ctrf_model_t *base,
                                   const ctrf_decision *decision, ctrf_error_t *error) {
    const ctrf_training *training = &model->training;
    size_t added = decision->selection.originals + training->copies -
                   CTRF_MIN(training->copies, base->training.copies);
    CTRF_TRY(ctrf_figures_add(&model->figures, "added_documents", -1, (double)added, error));
    if (!decision->cumulative && decision->known)
        CTRF_TRY(ctrf_figures_add(&model->figures, "known_documents", -1, (double)decision->known,
                                  error));
    double kept = (double)base->training.documents / (double)training->documents;
    for (size_t i = 0; i < model->effects.size; i++)
        model->effects.at[i] =
            (float)((1 - kept) * model->effects.at[i] + kept * base->effects.at[i]);
    if (decision->unchecked) {
        drop_held_out_figures(&model->figures);
        CTRF_TRY(ctrf_warn(&model->warning, error,
                           "The starting model may have seen some of these documents before, and "
                           "cannot tell which, so they were all added and there is no score."));
    }
    if (!model->effects.size || training->documents <= 2 * training->full_fit_documents)
        return CTRF_OK;
    return ctrf_warn(&model->warning, error,
                     "Updates have brought most of the model's documents. A fit on all "
                     "of them together would predict better.");
}

ctrf_status_t ctrf_copy_base(ctrf_model_t **model, const ctrf_model_t *base, ctrf_error_t *error) {
    ctrf_model_free(*model);
    *model = NULL;
    size_t size = ctrf_model_saved_size(base);
    char *bytes;
    CTRF_TRY(CTRF_NEW(bytes, size, error));
    ctrf_status_t status = ctrf_model_save_memory(base, bytes, size, error);
    if (status == CTRF_OK)
        status = ctrf_model_load_memory(bytes, size, model, error);
    free(bytes);
    CTRF_TRY(status);
    (*model)->figures.list.size = 0;
    return CTRF_ZEROED((*model)->warning, 1, error);
}
