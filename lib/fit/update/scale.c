/* A batch need not be a fair sample. If it was picked by its texts, such as those of one poor
 * product, its mean rating is still the mean prediction. If it was picked by its ratings, such as
 * all complaints, its mean prediction is still R^2 times its mean rating, both standardised.
 * Ratings on another scale fit neither. */
#include "fit/update/scale.h"

#include <math.h>

/* Both must be missed by this many deviations of the response, and this many standard errors. */
static const double LEAST_GAP = 0.5, LEAST_ERRORS = 3;

typedef struct {
    double count, ratings, predictions, rating_squares, prediction_squares, products;
} sums;

static sums sum_trial(const ctrf_readout *readout, ctrf_trial trial, size_t output) {
    const ctrf_output *scale = &readout->outputs.at[output];
    sums s = {0};
    for (size_t i = 0; i < trial.count; i++) {
        const float *row = trial.rows + i * ctrf_trial_width(trial.targets);
        double rating = row[trial.targets->outputs + output];
        double fitted =
            ctrf_readout_link(readout, output, scale->slope * row[output] + scale->shift);
        double prediction = (fitted - scale->mean) / scale->deviation;
        if (!isnan(rating))
            s = (sums){s.count + 1,
                       s.ratings + rating,
                       s.predictions + prediction,
                       s.rating_squares + rating * rating,
                       s.prediction_squares + prediction * prediction,
                       s.products + rating * prediction};
    }
    return s;
}

static double correlation_of(sums s) {
    double covariance = s.products - s.ratings * s.predictions / s.count;
    double variances = (s.rating_squares - s.ratings * s.ratings / s.count) *
                       (s.prediction_squares - s.predictions * s.predictions / s.count);
    return variances > 1e-9 ? covariance / sqrt(variances) : 0;
}

static bool is_shifted(sums s, double r2) {
    double rating = s.ratings / s.count, prediction = s.predictions / s.count;
    double by_texts = fabs(rating - prediction), by_ratings = fabs(prediction - r2 * rating);
    return by_texts > fmax(LEAST_GAP, LEAST_ERRORS * sqrt((1 - r2) / s.count)) &&
           by_ratings > fmax(LEAST_GAP, LEAST_ERRORS * sqrt(r2 * (1 - r2) / s.count));
}

ctrf_status_t ctrf_check_scales(const ctrf_model_t *base, ctrf_trial trial, ctrf_error_t *error) {
    const ctrf_readout *readout = &base->readout;
    /* The penalty's loss is the held-out squared error of standardised responses. */
    double r2 = CTRF_CLAMP(1 - base->training.penalty.loss, 0, 1);
    for (size_t i = 0; readout->task == CTRF_TASK_REGRESSION && i < readout->outputs.size; i++) {
        const ctrf_output *scale = &readout->outputs.at[i];
        sums s = sum_trial(readout, trial, i);
        double correlation = correlation_of(s);
        bool reversed = correlation * sqrt(s.count - 1) < -LEAST_ERRORS;
        /* Texts that the model cannot read, as in another language, show nothing. */
        bool readable = correlation > sqrt(r2) / 2;
        if (!(reversed || (readable && is_shifted(s, r2))))
            continue;
        double given = scale->mean + scale->deviation * s.ratings / s.count;
        double read = scale->mean + scale->deviation * s.predictions / s.count;
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "the new values of '%.100s' seem to be on another scale than the starting "
                         "model's, which is %g to %g: they average %.3g where their texts read "
                         "like %.3g%s. Convert them, or set check_ratings=false to add them as "
                         "they are",
                         ctrf_strings_get(&readout->names, i, NULL), scale->low, scale->high,
                         ctrf_readout_to_user(readout, i, given),
                         ctrf_readout_to_user(readout, i, read),
                         reversed ? ", and they fall as the texts improve" : "");
    }
    return CTRF_OK;
}
