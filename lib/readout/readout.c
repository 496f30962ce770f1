#include "readout/readout.h"

#include "corpus/categories.h"

#include "corpus/missing.h"

#include <math.h>

/* Past these, exp gives 0 or infinity. */
static const double LARGEST_SCORE = 100, LARGEST_LOGARITHM = 700;

void ctrf_readout_free(ctrf_readout *readout) {
    ctrf_strings_free(&readout->names);
    ctrf_terms_free(&readout->terms);
    CTRF_FREE_ALL(readout->outputs.at, readout->bins.at, readout->counts.weights.at,
                  readout->polarity.of_terms.at, readout->polarity.weights.at,
                  readout->word_rows.at);
}

void ctrf_readout_transfer(ctrf_archive *archive, ctrf_readout *readout) {
    CTRF_ARCHIVE_VALUE(archive, "task", readout->task);
    ctrf_archive_strings(archive, "outputs", &readout->names, 0);
    CTRF_ARCHIVE_VALUE(archive, "outputs.logarithmic", readout->log_response);
    CTRF_ARCHIVE_VALUE(archive, "outputs.bounded", readout->bounded);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.links", readout->outputs, link);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.means", readout->outputs, mean);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.deviations", readout->outputs, deviation);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.lows", readout->outputs, low);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.highs", readout->outputs, high);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.intercepts", readout->outputs, intercept);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.slopes", readout->outputs, slope);
    CTRF_ARCHIVE_MEMBER(archive, "outputs.shifts", readout->outputs, shift);
    CTRF_ARCHIVE_MEMBER(archive, "intervals.quantiles", readout->bins, quantiles);
    CTRF_ARCHIVE_MEMBER(archive, "intervals.least_scores", readout->bins, least_score);
    ctrf_terms_transfer(archive, &readout->terms);
}

ctrf_status_t ctrf_to_fitted_scale(bool log_response, const char *name, double *value,
                                   ctrf_error_t *error) {
    if (log_response && *value <= 0)
        return CTRF_FAIL(error, CTRF_ERROR_INPUT,
                         "response '%.100s' is %g, and log_response needs it above 0", name,
                         *value);
    if (log_response)
        *value = log(*value);
    return CTRF_OK;
}

ctrf_status_t ctrf_readout_response(const ctrf_readout *readout, const char *missing, size_t output,
                                    const ctrf_corpus_t *corpus, size_t document, double *value,
                                    ctrf_error_t *error) {
    const char *name = ctrf_strings_get(&readout->names, output, NULL);
    uint32_t response = ctrf_strings_translate(&readout->names, output, &corpus->response_names);
    *value = response == CTRF_NONE ? NAN : ctrf_corpus_response(corpus, response, document);
    *value = ctrf_is_missing(missing, *value) ? NAN : *value;
    return ctrf_to_fitted_scale(readout->log_response, name, value, error);
}

uint32_t ctrf_readout_class(const ctrf_readout *readout, const ctrf_corpus_t *corpus,
                            size_t document) {
    uint32_t label = corpus->documents.at[document].label;
    return label == CTRF_NONE ? label
                              : ctrf_find_category(&readout->names,
                                                   ctrf_strings_get(&corpus->labels, label, NULL));
}

size_t ctrf_readout_commonest(const ctrf_readout *readout) {
    size_t commonest = 0;
    for (size_t i = 1; i < readout->outputs.size; i++)
        if (readout->outputs.at[i].mean > readout->outputs.at[commonest].mean)
            commonest = i;
    return commonest;
}

void ctrf_readout_range(const ctrf_readout *readout, size_t output, double ends[2]) {
    const ctrf_output *scale = &readout->outputs.at[output];
    ends[0] = readout->log_response ? log(scale->low) : scale->low;
    ends[1] = readout->log_response ? log(scale->high) : scale->high;
}

void ctrf_link_basis(double score, double basis[CTRF_LINK_POINTS]) {
    double p = 1 / (1 + exp(-CTRF_CLAMP(score, -LARGEST_SCORE, LARGEST_SCORE))), q = 1 - p;
    basis[0] = q * q * q * q;
    basis[1] = 4 * q * q * q * p;
    basis[2] = 6 * q * q * p * p;
    basis[3] = 4 * q * p * p * p;
    basis[4] = p * p * p * p;
}

double ctrf_readout_link(const ctrf_readout *readout, size_t output, double score) {
    if (!readout->bounded)
        return score;
    const ctrf_output *scale = &readout->outputs.at[output];
    double basis[CTRF_LINK_POINTS], fitted = 0;
    ctrf_link_basis(score, basis);
    for (size_t i = 0; i < CTRF_LINK_POINTS; i++)
        fitted += basis[i] * scale->link[i];
    double ends[2];
    ctrf_readout_range(readout, output, ends);
    return CTRF_CLAMP(fitted, ends[0], ends[1]);
}

double ctrf_readout_to_user(const ctrf_readout *readout, size_t output, double fitted) {
    const ctrf_output *scale = &readout->outputs.at[output];
    double value = readout->log_response
                       ? exp(CTRF_CLAMP(fitted, -LARGEST_LOGARITHM, LARGEST_LOGARITHM))
                       : fitted;
    return readout->bounded ? CTRF_CLAMP(value, scale->low, scale->high) : value;
}

double ctrf_sum_contributions(const ctrf_readout *readout, size_t output,
                              const double *contributions, double *effects) {
    const double SHORTEST_CHORD = 1e-7,
                 LARGEST_EFFECT = 1e30; /* an effect may be kept as a float */
    double intercept = readout->outputs.at[output].intercept, sum = 0;
    for (size_t k = 0; k < readout->topics; k++)
        sum += contributions[k];
    /* The slope of the link's chord from the intercept to the score. */
    double step = fabs(sum) < SHORTEST_CHORD ? SHORTEST_CHORD : sum;
    double slope = 1;
    if (readout->bounded || readout->log_response) {
        double from = ctrf_readout_link(readout, output, intercept);
        double to = ctrf_readout_link(readout, output, intercept + step);
        slope = (ctrf_readout_to_user(readout, output, to) -
                 ctrf_readout_to_user(readout, output, from)) /
                step;
    }
    for (size_t k = 0; k < readout->topics; k++)
        effects[k] = CTRF_CLAMP(slope * contributions[k], -LARGEST_EFFECT, LARGEST_EFFECT);
    return intercept + sum;
}

static double quantile(const ctrf_error_bin *bin, double share) {
    double place = share * (CTRF_QUANTILES - 1);
    size_t below = (size_t)place;
    double low = bin->quantiles[below], high = bin->quantiles[below + 1];
    return low + (place - (double)below) * (high - low);
}

void ctrf_readout_interval(const ctrf_readout *readout, size_t output, double score, double level,
                           double ends[2]) {
    const ctrf_error_bin *bin = readout->bins.at + output * CTRF_INTERVAL_BINS;
    for (size_t i = 1; i < CTRF_INTERVAL_BINS && bin[1].least_score <= score; i++)
        bin++;
    double fitted = ctrf_readout_link(readout, output, score);
    ends[0] =
        ctrf_readout_to_user(readout, output, fitted + fmin(0, quantile(bin, 0.5 - level / 2)));
    ends[1] =
        ctrf_readout_to_user(readout, output, fitted + fmax(0, quantile(bin, 0.5 + level / 2)));
}

uint32_t ctrf_softmax(const double *scores, size_t count, double *probabilities) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = scores[i] > scores[best] ? i : best;
    double top = scores[best], total = 0;
    for (size_t i = 0; i < count; i++)
        total += probabilities[i] = exp(scores[i] - top);
    for (size_t i = 0; i < count; i++)
        probabilities[i] /= total;
    return best;
}
