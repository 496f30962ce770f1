#include "fit/update/merge.h"

#include "model/warning.h"

ctrf_status_t ctrf_merge_with_base(ctrf_model_t *model, const ctrf_model_t *base,
                                   ctrf_error_t *error) {
    ctrf_training *training = &model->training;
    CTRF_TRY(ctrf_figures_add(&model->figures, "added_documents", -1, (double)training->documents,
                              error));
    training->documents += base->training.documents;
    training->full_fit_documents = base->training.full_fit_documents;
    training->digest += base->training.digest;
    double kept = (double)base->training.documents / (double)training->documents;
    for (size_t i = 0; i < model->effects.size; i++)
        model->effects.at[i] =
            (float)((1 - kept) * model->effects.at[i] + kept * base->effects.at[i]);
    if (!model->effects.size || training->documents <= 2 * training->full_fit_documents)
        return CTRF_OK;
    return ctrf_warn(&model->warning, error,
                     "Updates have brought most of the model's documents. A fit on all "
                     "of them together would predict better.");
}
