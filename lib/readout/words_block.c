/* A weight for each term, on its TF-IDF:
 *
 *   sum over terms of weight * amount / sqrt(sum over terms of (scale * amount)^2)
 *
 * A term's scale is the deviation of its weight's prior, of which the inverse document frequency is
 * a factor. A column is a term, and its cell the amount: the fit applies the norm itself, since
 * each of its folds has scales of its own. */
#include "readout/block.h"

#include <math.h>

static void set_rates(const ctrf_readout *readout, ctrf_explainer *explainer) {
    enum { AHEAD = 64 }; /* rows lie far apart, so this many are fetched at once */
    const ctrf_found_term *found = explainer->reading.found.at;
    size_t count = explainer->reading.found.size, outputs = readout->outputs.size;
    float *restrict rates = explainer->words.rates.at, squares = 0;
    for (size_t i = 1; i < CTRF_MIN(count, (size_t)AHEAD + 1); i++)
        __builtin_prefetch(ctrf_term_row(readout, found[i].term));
    for (size_t i = 1; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(ctrf_term_row(readout, found[i + AHEAD].term));
        const float *row = ctrf_term_row(readout, found[i].term);
        float saturation = ctrf_saturation(&found[i]);
        float scaled = saturation * found[i].emphasis * row[CTRF_TERM_SCALE];
        squares += scaled * scaled;
        rates[i] = saturation * row[CTRF_TERM_WEIGHTS];
    }
    for (size_t i = 1; outputs > 1 && i < count; i++) {
        const float *weights = ctrf_term_row(readout, found[i].term) + CTRF_TERM_WEIGHTS;
        for (size_t output = 1; output < outputs; output++)
            rates[output * count + i] = ctrf_saturation(&found[i]) * weights[output];
    }
    float norm = ctrf_term_norm(squares);
    for (size_t i = 0; i < count * outputs; i++)
        rates[i] *= norm;
}

static ctrf_status_t score(const ctrf_readout *readout, ctrf_explainer *explainer,
                           double *contributions, ctrf_error_t *error) {
    CTRF_TRY(ctrf_channels_open(&explainer->words, explainer, readout->outputs.size, error));
    set_rates(readout, explainer);
    CTRF_TRY(ctrf_channels_split(&explainer->words, explainer, error));
    for (size_t output = 0; output < readout->outputs.size; output++)
        for (size_t k = 0; k < readout->topics; k++)
            contributions[output * readout->topics + k] +=
                explainer->words.topics.at[output * explainer->view.stride + k];
    return CTRF_OK;
}

/* The share of a pair's weight that is shown on its first token: half, or all before punctuation.
 */
static float share_before(const uint32_t *tokens, size_t second) {
    if (tokens[second] & CTRF_OPENS_SENTENCE)
        return 0;
    bool first_is_word = tokens[second - 1] & CTRF_IS_WORD, is_word = tokens[second] & CTRF_IS_WORD;
    return first_is_word == is_word ? 0.5F : (float)first_is_word;
}

static void explain(const ctrf_readout *readout, const ctrf_explainer *explainer,
                    float *contributions) {
    const ctrf_channels *channels = &explainer->words;
    const ctrf_reading *reading = &explainer->reading;
    size_t outputs = readout->outputs.size;
    for (size_t i = 0; i < explainer->record->count.tokens; i++) {
        float share = share_before(explainer->record->tokens, i);
        for (size_t output = 0; output < outputs; output++) {
            float handed = share * ctrf_pair_amount(channels, reading, i, output);
            contributions[i * outputs + output] +=
                ctrf_token_amount(channels, reading, i, output) - handed;
            contributions[(i - (i > 0)) * outputs + output] += handed;
        }
    }
}

static double word_effect(const ctrf_readout *readout, size_t word, size_t topic, size_t output) {
    (void)topic;
    return ctrf_term_row(readout, ctrf_word_term(word, false))[CTRF_TERM_WEIGHTS + output];
}

static void transfer(ctrf_archive *archive, ctrf_readout *readout) {
    CTRF_ARCHIVE_VECTOR(archive, "word_weights", readout->word_rows);
}

static size_t columns(const ctrf_readout *readout) {
    return ctrf_term_count(&readout->terms);
}

static bool is_sound(const ctrf_readout *readout) {
    if (readout->word_rows.size != columns(readout) * ctrf_term_width(readout))
        return false;
    for (size_t term = 0; term < columns(readout); term++)
        if (!(fabsf(ctrf_term_row(readout, term)[CTRF_TERM_SCALE]) < CTRF_LARGEST_TERM_SCALE))
            return false;
    return ctrf_all_within(&readout->word_rows, -CTRF_LARGEST_WEIGHT, CTRF_LARGEST_WEIGHT);
}

/* Needs only the explainer's reading. */
static ctrf_status_t write_cells(const ctrf_readout *readout, ctrf_explainer *explainer,
                                 uint32_t first, ctrf_cell_list *cells, ctrf_error_t *error) {
    (void)readout;
    const ctrf_reading *reading = &explainer->reading;
    CTRF_TRY(CTRF_RESERVE(*cells, cells->size + reading->found.size, error));
    ctrf_cell *cell = cells->at + cells->size;
    for (size_t i = 1; i < reading->found.size; i++)
        *cell++ =
            (ctrf_cell){first + reading->found.at[i].term, ctrf_amount(&reading->found.at[i])};
    cells->size = (size_t)(cell - cells->at);
    return CTRF_OK;
}

static ctrf_status_t allocate(ctrf_readout *readout, const ctrf_readout *old,
                              const ctrf_ids *origins, ctrf_error_t *error) {
    return ctrf_allocate_term_rows(&readout->word_rows, columns(readout), ctrf_term_width(readout),
                                   old ? &old->word_rows : NULL, origins, error);
}

static void take_weights(ctrf_readout *readout, size_t output, const float *solved) {
    double slope = readout->outputs.at[output].slope;
    for (size_t term = 1, count = columns(readout); term < count; term++)
        ctrf_term_row(readout, term)[CTRF_TERM_WEIGHTS + output] = (float)(slope * solved[term]);
}

static void give_weights(const ctrf_readout *readout, size_t output, float *solved) {
    float inverse = (float)(1 / readout->outputs.at[output].slope);
    for (size_t term = 1, count = columns(readout); term < count; term++)
        solved[term] = ctrf_term_row(readout, term)[CTRF_TERM_WEIGHTS + output] * inverse;
}

const ctrf_readout_block ctrf_words_block = {.score = score,
                                             .explain = explain,
                                             .word_effect = word_effect,
                                             .transfer = transfer,
                                             .is_sound = is_sound,
                                             .columns = columns,
                                             .write_cells = write_cells,
                                             .allocate = allocate,
                                             .take_weights = take_weights,
                                             .give_weights = give_weights};
