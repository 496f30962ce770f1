/* Each feature's count in each topic, over the document's words, times a weight. Feature 0 gives
 * the topic shares, and with them the paper's eta . z.
 *
 * The columns are a constant, and then for each feature its K topics and their total. The shares
 * sum to 1, so in the model their weights take up the constant. */
#include "readout/block.h"

#include <math.h>

static const float *weights_of(const ctrf_readout *readout, size_t output) {
    return readout->counts.weights.at + output * readout->counts.features * readout->topics;
}

static ctrf_status_t count_features(const ctrf_readout *readout, ctrf_explainer *explainer,
                                    ctrf_error_t *error) {
    const ctrf_record *record = explainer->record;
    const ctrf_topic_view *view = &explainer->view;
    size_t stride = view->stride, sites = record->count.sites;
    CTRF_TRY(CTRF_ZEROED(explainer->feature_counts, record->count.features * stride, error));
    float *counts = memcpy(explainer->feature_counts.at, view->shares, stride * sizeof *counts);
    const ctrf_entry *entry = record->entries;
    for (size_t s = 0; s < record->count.token_sets; s++)
        for (; entry < record->entries + record->set_ends[s]; entry++)
            if (entry->feature && record->features[entry->feature] < readout->counts.features)
                view->kernel->add_scaled(
                    counts + entry->feature * stride, entry->value / (float)CTRF_MAX(sites, 1),
                    sites ? view->set_counts + 2 * s * stride : view->shares, stride);
    return CTRF_OK;
}

static ctrf_status_t score(const ctrf_readout *readout, ctrf_explainer *explainer,
                           double *contributions, ctrf_error_t *error) {
    const ctrf_record *record = explainer->record;
    size_t topics = readout->topics;
    CTRF_TRY(count_features(readout, explainer, error));
    for (size_t output = 0; output < readout->outputs.size; output++)
        for (size_t m = 0; m < record->count.features; m++)
            if (record->features[m] < readout->counts.features)
                ctrf_add_products(contributions + output * topics,
                                  weights_of(readout, output) + record->features[m] * topics,
                                  explainer->feature_counts.at + m * explainer->view.stride,
                                  topics);
    return CTRF_OK;
}

/* What the block would add if every site had this set and this posterior. */
static double set_contribution(const ctrf_readout *readout, const ctrf_record *record, size_t set,
                               const float *weights, const float *posterior) {
    size_t topics = readout->topics;
    if (set >= record->count.token_sets)
        return ctrf_weigh(weights, posterior, topics);
    double sum = 0;
    for (size_t e = set ? record->set_ends[set - 1] : 0; e < record->set_ends[set]; e++) {
        size_t row = record->features[record->entries[e].feature];
        if (row < readout->counts.features)
            sum += record->entries[e].value * ctrf_weigh(weights + row * topics, posterior, topics);
    }
    return sum;
}

/* The weights of the shares have a common part, which only makes the intercept that of an average
 * document. On the modelled words alone it would turn faint praise into blame, so it is moved to
 * every token in proportion to what that token already says. */
static void explain_output(const ctrf_readout *readout, const ctrf_explainer *explainer,
                           size_t output, float *contributions) {
    const double LEAST_SIZE = 1e-9; /* so that tokens that say nothing share it evenly */
    const ctrf_record *record = explainer->record;
    const float *weights = weights_of(readout, output);
    size_t outputs = readout->outputs.size, count = record->count.tokens;
    size_t sites = record->count.sites;
    double common = ctrf_weigh(weights, readout->mean_shares, readout->topics), size = 0;
    for (size_t i = 0; i < count; i++) {
        float *contribution = &contributions[i * outputs + output];
        if (!sites || ctrf_is_site(record->tokens[i], explainer->view.topic_words)) {
            size_t set = sites ? record->sites[explainer->owners.at[i]].set : 0;
            double own =
                set_contribution(readout, record, set, weights, ctrf_token_topics(explainer, i));
            *contribution += (float)((own - common) / (double)(sites ? sites : count));
        }
        size += fabsf(*contribution) + LEAST_SIZE;
    }
    for (size_t i = 0; i < count; i++) {
        float *contribution = &contributions[i * outputs + output];
        *contribution += (float)(common * (fabsf(*contribution) + LEAST_SIZE) / size);
    }
}

static void explain(const ctrf_readout *readout, const ctrf_explainer *explainer,
                    float *contributions) {
    for (size_t output = 0; output < readout->outputs.size; output++)
        explain_output(readout, explainer, output, contributions);
}

static void transfer(ctrf_archive *archive, ctrf_readout *readout) {
    CTRF_ARCHIVE_VALUE(archive, "counts.features", readout->counts.features);
    CTRF_ARCHIVE_VECTOR(archive, "counts.weights", readout->counts.weights);
}

static size_t weight_count(const ctrf_readout *readout) {
    return readout->outputs.size * readout->counts.features * readout->topics;
}

static bool is_sound(const ctrf_readout *readout) {
    size_t features = readout->counts.features;
    return (features == 1 || features == readout->vocabulary->features.size) &&
           readout->counts.weights.size == weight_count(readout) &&
           ctrf_all_within(&readout->counts.weights, -CTRF_LARGEST_WEIGHT, CTRF_LARGEST_WEIGHT);
}

static size_t column_of(const ctrf_readout *readout, size_t feature) {
    return 1 + feature * (readout->topics + 1);
}

static size_t columns(const ctrf_readout *readout) {
    return column_of(readout, readout->counts.features);
}

static ctrf_status_t write_cells(const ctrf_readout *readout, ctrf_explainer *explainer,
                                 uint32_t first, ctrf_cell_list *cells, ctrf_error_t *error) {
    const ctrf_record *record = explainer->record;
    size_t topics = readout->topics;
    CTRF_TRY(count_features(readout, explainer, error));
    CTRF_TRY(CTRF_RESERVE(*cells, cells->size + record->count.features * (topics + 1), error));
    const float *counts = explainer->feature_counts.at;
    cells->at[cells->size++] = (ctrf_cell){first, 1};
    ctrf_push_topic_cells(cells, first + 1, counts, readout->mean_shares, topics);
    for (size_t m = 1; m < record->count.features; m++) {
        size_t feature = record->features[m];
        if (feature >= readout->counts.features ||
            readout->vocabulary->features.at[feature].kind == CTRF_FEATURE_LINK)
            continue;
        uint32_t column = first + (uint32_t)column_of(readout, feature);
        float total =
            ctrf_push_topic_cells(cells, column, counts + m * explainer->view.stride, NULL, topics);
        cells->at[cells->size++] = (ctrf_cell){column + (uint32_t)topics, total};
    }
    return CTRF_OK;
}

/* The constant and the shares, then for each other feature its topics and its total. */
static ctrf_column_group group(const ctrf_readout *readout, size_t number) {
    const double CONSTANT_LENGTH = 0.14, SHARES_LENGTH = 0.1, LEAST_SHARES_SPREAD = 0.2;
    size_t topics = readout->topics, first = column_of(readout, number / 2);
    if (number == 0)
        return (ctrf_column_group){0, 1, CONSTANT_LENGTH, 1};
    if (number == 1)
        return (ctrf_column_group){1, topics, SHARES_LENGTH, LEAST_SHARES_SPREAD};
    if (number / 2 >= readout->counts.features)
        return (ctrf_column_group){0};
    return ctrf_count_group(first, topics, number % 2);
}

/* A warm start numbers its new features after the old ones. */
static ctrf_status_t allocate(ctrf_readout *readout, const ctrf_readout *old,
                              const ctrf_ids *origins, ctrf_error_t *error) {
    (void)origins;
    if (weight_count(readout) > CTRF_MAX_MODEL_CELLS)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT,
                         "outputs times features times topics pass the limit of %d",
                         CTRF_MAX_MODEL_CELLS);
    CTRF_TRY(CTRF_ZEROED(readout->counts.weights, weight_count(readout), error));
    for (size_t output = 0; old && output < old->outputs.size; output++)
        memcpy((float *)weights_of(readout, output), weights_of(old, output),
               old->counts.features * old->topics * sizeof(float));
    return CTRF_OK;
}

/* The shares' weights take up whatever the score's constant part has beyond the intercept.
 * Contributions then say how a document differs from an average one. */
static void take_weights(ctrf_readout *readout, size_t output, const float *solved) {
    const ctrf_output *scale = &readout->outputs.at[output];
    size_t topics = readout->topics;
    float *weights = (float *)weights_of(readout, output);
    double constant = solved[0];
    for (size_t k = 0; k < topics; k++)
        constant -= solved[1 + k] * readout->mean_shares[k];
    for (size_t m = 0; m < readout->counts.features; m++) {
        const float *own = solved + column_of(readout, m);
        double shared = m ? own[topics] : constant, shift = m ? 0 : scale->shift - scale->intercept;
        for (size_t k = 0; k < topics; k++)
            weights[m * topics + k] = (float)(scale->slope * (own[k] + shared) + shift);
    }
}

static void give_weights(const ctrf_readout *readout, size_t output, float *solved) {
    const ctrf_output *scale = &readout->outputs.at[output];
    size_t topics = readout->topics;
    const float *weights = weights_of(readout, output);
    for (size_t m = 0; m < readout->counts.features; m++) {
        double shift = m ? 0 : scale->shift - scale->intercept;
        for (size_t k = 0; k < topics; k++)
            solved[column_of(readout, m) + k] =
                (float)((weights[m * topics + k] - shift) / scale->slope);
    }
    for (size_t k = 0; k < topics; k++)
        solved[0] += solved[1 + k] * readout->mean_shares[k];
}

const ctrf_readout_block ctrf_counts_block = {.score = score,
                                              .explain = explain,
                                              .group = group,
                                              .transfer = transfer,
                                              .is_sound = is_sound,
                                              .columns = columns,
                                              .write_cells = write_cells,
                                              .allocate = allocate,
                                              .take_weights = take_weights,
                                              .give_weights = give_weights};
