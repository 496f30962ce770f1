/* Praise and blame by topic, times a weight: the sums of the terms' positive and of their negative
 * polarities, each split by the tokens' topic posteriors.
 *
 * The columns are praise's K topics, then praise plus blame; blame's K topics, then praise less
 * blame. */
#include "readout/block.h"

enum { PRAISE, BLAME, SIDES };

static const float *weights_of(const ctrf_readout *readout, size_t output, size_t side) {
    return readout->polarity.weights.at + (output * SIDES + side) * readout->topics;
}

/* From the explainer's polarities to its channels. */
static ctrf_status_t split(ctrf_explainer *explainer, ctrf_error_t *error) {
    const ctrf_found_term *found = explainer->reading.found.at;
    size_t count = explainer->reading.found.size;
    CTRF_TRY(ctrf_channels_open(&explainer->polarity, explainer, SIDES, error));
    float *praise = explainer->polarity.rates.at, *blame = praise + count, squares = 0;
    for (size_t i = 1; i < count; i++)
        squares += ctrf_amount(&found[i]) * ctrf_amount(&found[i]);
    float norm = ctrf_term_norm(squares);
    for (size_t i = 1; i < count; i++) {
        float rate = norm * ctrf_saturation(&found[i]) * explainer->polarities.at[i];
        praise[i] = CTRF_MAX(rate, 0);
        blame[i] = CTRF_MIN(rate, 0);
    }
    return ctrf_channels_split(&explainer->polarity, explainer, error);
}

static ctrf_status_t score(const ctrf_readout *readout, ctrf_explainer *explainer,
                           double *contributions, ctrf_error_t *error) {
    const ctrf_reading *reading = &explainer->reading;
    CTRF_TRY(CTRF_RESIZE(explainer->polarities, reading->found.size, error));
    for (size_t i = 1; i < reading->found.size; i++)
        explainer->polarities.at[i] = readout->polarity.of_terms.at[reading->found.at[i].term];
    CTRF_TRY(split(explainer, error));
    for (size_t output = 0; output < readout->outputs.size; output++)
        for (size_t side = 0; side < SIDES; side++)
            ctrf_add_products(
                contributions + output * readout->topics, weights_of(readout, output, side),
                explainer->polarity.topics.at + side * explainer->view.stride, readout->topics);
    return CTRF_OK;
}

static void explain(const ctrf_readout *readout, const ctrf_explainer *explainer,
                    float *contributions) {
    size_t outputs = readout->outputs.size;
    for (size_t i = 0; i < explainer->record->count.tokens; i++)
        for (size_t output = 0; output < outputs; output++)
            for (size_t side = 0; side < SIDES; side++)
                contributions[i * outputs + output] +=
                    ctrf_token_amount(&explainer->polarity, &explainer->reading, i, side) *
                    (float)ctrf_weigh(weights_of(readout, output, side),
                                      ctrf_token_topics(explainer, i), readout->topics);
}

static double word_effect(const ctrf_readout *readout, size_t word, size_t topic, size_t output) {
    float polarity = readout->polarity.of_terms.at[ctrf_word_term(word, false)];
    return polarity * weights_of(readout, output, polarity < 0 ? BLAME : PRAISE)[topic];
}

static void transfer(ctrf_archive *archive, ctrf_readout *readout) {
    CTRF_ARCHIVE_VECTOR(archive, "polarity.terms", readout->polarity.of_terms);
    CTRF_ARCHIVE_VECTOR(archive, "polarity.weights", readout->polarity.weights);
}

static size_t weight_count(const ctrf_readout *readout) {
    return readout->outputs.size * SIDES * readout->topics;
}

static bool is_sound(const ctrf_readout *readout) {
    const ctrf_floats *terms = &readout->polarity.of_terms, *weights = &readout->polarity.weights;
    return terms->size == ctrf_term_count(&readout->terms) &&
           weights->size == weight_count(readout) &&
           ctrf_all_within(terms, -CTRF_LARGEST_TERM_SCALE, CTRF_LARGEST_TERM_SCALE) &&
           ctrf_all_within(weights, -CTRF_LARGEST_WEIGHT, CTRF_LARGEST_WEIGHT);
}

static size_t column_of(const ctrf_readout *readout, size_t side) {
    return side * (readout->topics + 1);
}

static size_t columns(const ctrf_readout *readout) {
    return column_of(readout, SIDES);
}

/* The fit sets the explainer's polarities, which must not have seen the document's response. */
static ctrf_status_t write_cells(const ctrf_readout *readout, ctrf_explainer *explainer,
                                 uint32_t first, ctrf_cell_list *cells, ctrf_error_t *error) {
    uint32_t topics = (uint32_t)readout->topics,
             second = first + (uint32_t)column_of(readout, BLAME);
    CTRF_TRY(split(explainer, error));
    CTRF_TRY(CTRF_RESERVE(*cells, cells->size + columns(readout), error));
    const float *rows = explainer->polarity.topics.at;
    float praise = ctrf_push_topic_cells(cells, first, rows, NULL, topics);
    float blame = ctrf_push_topic_cells(cells, second, rows + explainer->view.stride, NULL, topics);
    cells->at[cells->size++] = (ctrf_cell){first + topics, praise + blame};
    cells->at[cells->size++] = (ctrf_cell){second + topics, praise - blame};
    return CTRF_OK;
}

static ctrf_column_group group(const ctrf_readout *readout, size_t number) {
    return number / 2 < SIDES
               ? ctrf_count_group(column_of(readout, number / 2), readout->topics, number % 2)
               : (ctrf_column_group){0};
}

static ctrf_status_t allocate(ctrf_readout *readout, const ctrf_readout *old,
                              const ctrf_ids *origins, ctrf_error_t *error) {
    CTRF_TRY(CTRF_ZEROED(readout->polarity.weights, weight_count(readout), error));
    if (old)
        memcpy(readout->polarity.weights.at, old->polarity.weights.at,
               weight_count(old) * sizeof(float));
    return ctrf_allocate_term_rows(&readout->polarity.of_terms, ctrf_term_count(&readout->terms), 1,
                                   old ? &old->polarity.of_terms : NULL, origins, error);
}

static void take_weights(ctrf_readout *readout, size_t output, const float *solved) {
    size_t topics = readout->topics;
    double sum = solved[topics], difference = solved[column_of(readout, BLAME) + topics];
    for (size_t side = 0; side < SIDES; side++) {
        float *weights = (float *)weights_of(readout, output, side);
        double shared = side == PRAISE ? sum + difference : sum - difference;
        for (size_t k = 0; k < topics; k++)
            weights[k] = (float)(readout->outputs.at[output].slope *
                                 (solved[column_of(readout, side) + k] + shared));
    }
}

static void give_weights(const ctrf_readout *readout, size_t output, float *solved) {
    for (size_t side = 0; side < SIDES; side++)
        for (size_t k = 0; k < readout->topics; k++)
            solved[column_of(readout, side) + k] =
                (float)(weights_of(readout, output, side)[k] / readout->outputs.at[output].slope);
}

const ctrf_readout_block ctrf_polarity_block = {.score = score,
                                                .explain = explain,
                                                .word_effect = word_effect,
                                                .group = group,
                                                .transfer = transfer,
                                                .is_sound = is_sound,
                                                .columns = columns,
                                                .write_cells = write_cells,
                                                .allocate = allocate,
                                                .take_weights = take_weights,
                                                .give_weights = give_weights};
