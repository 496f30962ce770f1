#include "infer/explain.h"

#include <math.h>

void ctrf_explainer_free(ctrf_explainer *explainer) {
    ctrf_reading_free(&explainer->reading);
    free(explainer->owners.at);
    free(explainer->rates.at);
    free(explainer->owned.at);
    free(explainer->counts.at);
}

ctrf_status_t ctrf_explainer_find_owners(ctrf_explainer *explainer, const ctrf_record *record,
                                         size_t topic_words, ctrf_error_t *error) {
    enum { FAR = 1 << 22 }; /* further than any document is long */
    uint32_t count = record->count.tokens, sites = record->count.sites;
    CTRF_TRY(CTRF_RESIZE(explainer->owners, count, error));
    uint32_t *restrict owners = explainer->owners.at;
    const uint32_t *tokens = record->tokens;

    /* Forwards, the distance to the site before; backwards, the choice between it and the next. */
    uint32_t distance = FAR;
    for (uint32_t i = 0; i < count; i++) {
        distance |= !!(tokens[i] & CTRF_OPENS_SENTENCE) * FAR;
        owners[i] = distance = (distance + 1) & (ctrf_is_site(tokens[i], topic_words) - 1U);
    }
    uint32_t next = sites;
    distance = FAR;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t is_site = !owners[i];
        next -= is_site;
        distance = (distance + 1) & (is_site - 1);
        uint32_t nearest = next - (owners[i] < distance);
        owners[i] = owners[i] & distance & FAR ? sites : nearest;
        distance |= !!(tokens[i] & CTRF_OPENS_SENTENCE) * FAR;
    }
    return CTRF_OK;
}

ctrf_status_t ctrf_explainer_read(ctrf_explainer *explainer, const ctrf_model_t *model,
                                  const ctrf_record *record, size_t channels, ctrf_error_t *error) {
    explainer->channels = channels;
    explainer->feature_rows = model->readout.feature_rows;
    if (!channels)
        return CTRF_OK;
    CTRF_TRY(ctrf_check_cells(record->count.tokens, channels, error));
    CTRF_TRY(ctrf_read_terms(&explainer->reading, &model->readout.terms, record, error));
    CTRF_TRY(ctrf_explainer_find_owners(explainer, record, model->topics.words, error));
    return CTRF_ZEROED(explainer->rates, explainer->reading.found.size * channels, error);
}

void ctrf_explainer_split_polarities(ctrf_explainer *explainer) {
    const ctrf_found_term *found = explainer->reading.found.at;
    size_t count = explainer->reading.found.size;
    float *praise = explainer->rates.at, *blame = praise + count, squares = 0;
    for (size_t i = 1; i < count; i++) {
        float amount = found[i].emphasis * ctrf_saturation(&found[i]);
        squares += amount * amount;
    }
    float norm = ctrf_term_norm(squares);
    for (size_t i = 1; i < count; i++) {
        float rate = norm * ctrf_saturation(&found[i]) * praise[i];
        praise[i] = CTRF_MAX(rate, 0);
        blame[i] = CTRF_MIN(rate, 0);
    }
}

static void set_rates(ctrf_explainer *explainer, const ctrf_readout *readout) {
    const ctrf_found_term *found = explainer->reading.found.at;
    size_t count = explainer->reading.found.size, width = readout->term_width;
    float *restrict rates = explainer->rates.at;
    if (ctrf_readout_has_polarity(readout)) {
        for (size_t i = 1; i < count; i++)
            rates[i] = readout->term_rows.at[found[i].term];
        ctrf_explainer_split_polarities(explainer);
        return;
    }
    float squares = 0;
    for (size_t i = 1; i < count; i++) {
        const float *row = readout->term_rows.at + found[i].term * width;
        float saturation = ctrf_saturation(&found[i]);
        float scaled = saturation * found[i].emphasis * row[CTRF_TERM_SCALE];
        squares += scaled * scaled;
        rates[i] = saturation * row[CTRF_TERM_WEIGHTS];
        for (size_t c = 1; c < explainer->channels; c++)
            rates[c * count + i] = saturation * row[CTRF_TERM_WEIGHTS + c];
    }
    float norm = ctrf_term_norm(squares);
    for (size_t i = 0; i < explainer->rates.size; i++)
        rates[i] *= norm;
}

/* What the pair that ends with a token adds to a channel. */
static float pair_amount(const ctrf_explainer *explainer, size_t token, size_t channel) {
    const ctrf_reading *reading = &explainer->reading;
    return reading->emphases.at[token] *
           explainer->rates.at[channel * reading->found.size + reading->pairs.at[token]];
}

/* The same of that pair and the token's own word together. */
static float token_amount(const ctrf_explainer *explainer, size_t token, size_t channel) {
    const ctrf_reading *reading = &explainer->reading;
    const float *rates = explainer->rates.at + channel * reading->found.size;
    return reading->emphases.at[token] *
           (rates[reading->words.at[token]] + rates[reading->pairs.at[token]]);
}

ctrf_status_t ctrf_explainer_count(ctrf_explainer *explainer, const ctrf_record *record,
                                   const ctrf_posterior *posterior, ctrf_error_t *error) {
    const ctrf_objective *o = &posterior->objective;
    const ctrf_kernel *kernel = posterior->topics->kernel;
    size_t stride = o->stride, sites = record->count.sites, channels = explainer->channels;
    CTRF_TRY(CTRF_ZEROED(explainer->counts, (record->count.features + channels) * stride, error));
    float *counts = explainer->counts.at;
    memcpy(counts, posterior->shares, stride * sizeof *counts);
    const ctrf_entry *entry = record->entries;
    for (size_t s = 0; s < o->token_sets; s++)
        for (; entry < record->entries + record->set_ends[s]; entry++)
            if (entry->feature && record->features[entry->feature] < explainer->feature_rows)
                kernel->add_scaled(counts + entry->feature * stride,
                                   entry->value / (float)CTRF_MAX(sites, 1),
                                   sites ? o->counts + 2 * s * stride : posterior->shares, stride);
    if (!channels)
        return CTRF_OK;

    CTRF_TRY(CTRF_ZEROED(explainer->owned, (sites + 1) * channels, error));
    for (size_t c = 0; c < channels; c++) {
        float *restrict owned = explainer->owned.at + c * (sites + 1);
        for (size_t i = 0; i < record->count.tokens; i++)
            owned[explainer->owners.at[i]] += token_amount(explainer, i, c);
        float *row = counts + (record->count.features + c) * stride;
        kernel->mix_rows(row, o->marginals, posterior->forest.node_of.at, owned, sites, stride);
        kernel->add_scaled(row, owned[sites], posterior->shares, stride);
    }
    return CTRF_OK;
}

static void add_products(double *sums, const float *weights, const float *counts, size_t count) {
    for (size_t k = 0; k < count; k++)
        sums[k] += (double)weights[k] * counts[k];
}

ctrf_status_t ctrf_explain(ctrf_explainer *explainer, const ctrf_model_t *model,
                           const ctrf_record *record, const ctrf_posterior *posterior,
                           double *contributions, ctrf_error_t *error) {
    const ctrf_readout *readout = &model->readout;
    size_t topics = model->topics.count, stride = model->topics.stride;
    memset(contributions, 0, readout->outputs.size * topics * sizeof *contributions);
    if (!ctrf_record_tells(record) || !readout->outputs.size)
        return CTRF_OK;
    size_t words = ctrf_readout_has_word_weights(readout) ? readout->outputs.size : 0;
    CTRF_TRY(ctrf_explainer_read(explainer, model, record,
                                 words + readout->rows - readout->feature_rows, error));
    if (readout->term_width)
        set_rates(explainer, readout);
    CTRF_TRY(ctrf_explainer_count(explainer, record, posterior, error));

    const float *counts = explainer->counts.at;
    const float *channels = counts + record->count.features * stride;
    for (size_t output = 0; output < readout->outputs.size; output++) {
        const float *weights = readout->topic_weights.at + output * readout->rows * topics;
        double *sums = contributions + output * topics;
        for (size_t m = 0; m < record->count.features; m++)
            if (record->features[m] < readout->feature_rows)
                add_products(sums, weights + record->features[m] * topics, counts + m * stride,
                             topics);
        for (size_t row = readout->feature_rows; row < readout->rows; row++)
            add_products(sums, weights + row * topics,
                         channels + (row - readout->feature_rows) * stride, topics);
        for (size_t k = 0; words && k < topics; k++)
            sums[k] += channels[output * stride + k];
    }
    return CTRF_OK;
}

double ctrf_sum_contributions(const ctrf_model_t *model, size_t output, const double *contributions,
                              double *effects) {
    const ctrf_readout *readout = &model->readout;
    double intercept = readout->outputs.at[output].intercept, sum = 0;
    for (size_t k = 0; k < model->topics.count; k++)
        sum += contributions[k];
    /* The slope of the link's chord from the intercept to the score. */
    double step = fabs(sum) < 1e-7 ? 1e-7 : sum;
    double slope = 1;
    if (readout->bounded || readout->log_response) {
        double from = ctrf_readout_link(readout, output, intercept);
        double to = ctrf_readout_link(readout, output, intercept + step);
        slope = (ctrf_readout_to_user(readout, output, to) -
                 ctrf_readout_to_user(readout, output, from)) /
                step;
    }
    for (size_t k = 0; k < model->topics.count; k++)
        effects[k] = CTRF_CLAMP(slope * contributions[k], -1e30, 1e30);
    return intercept + sum;
}

static double weigh(const float *weights, const float *posterior, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += (double)weights[k] * posterior[k];
    return sum;
}

/* What the rows of feature counts would add if every site had this set and this posterior. */
static double set_contribution(const ctrf_model_t *model, const ctrf_record *record, size_t set,
                               const float *weights, const float *posterior) {
    size_t topics = model->topics.count;
    if (set >= record->count.token_sets)
        return weigh(weights, posterior, topics);
    double sum = 0;
    for (size_t e = set ? record->set_ends[set - 1] : 0; e < record->set_ends[set]; e++) {
        size_t row = record->features[record->entries[e].feature];
        if (row < model->readout.feature_rows)
            sum += record->entries[e].value * weigh(weights + row * topics, posterior, topics);
    }
    return sum;
}

/* The share of a pair's weight that is shown on its first token: half, or all before punctuation.
 */
static float share_before(const uint32_t *tokens, size_t second) {
    if (tokens[second] & CTRF_OPENS_SENTENCE)
        return 0;
    bool first_is_word = tokens[second - 1] & CTRF_IS_WORD, is_word = tokens[second] & CTRF_IS_WORD;
    return first_is_word == is_word ? 0.5F : (float)first_is_word;
}

/* The weights of the shares have a common part, which only makes the intercept that of an average
 * document. On the modelled words alone it would turn faint praise into blame, so it is moved to
 * every token in proportion to what that token already says. */
static void spread_common_part(const ctrf_model_t *model, const ctrf_record *record, size_t output,
                               float *contributions) {
    size_t outputs = model->readout.outputs.size, count = record->count.tokens;
    size_t sites = record->count.sites;
    double common = weigh(ctrf_model_topic_weights(model, output), model->topics.shares.at,
                          model->topics.count);
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        float *contribution = &contributions[i * outputs + output];
        if (!sites || ctrf_is_site(record->tokens[i], model->topics.words))
            *contribution -= (float)(common / (double)(sites ? sites : count));
        size += fabsf(*contribution) + 1e-9;
    }
    for (size_t i = 0; i < count; i++) {
        float *contribution = &contributions[i * outputs + output];
        *contribution += (float)(common * (fabsf(*contribution) + 1e-9) / size);
    }
}

void ctrf_explain_tokens(const ctrf_explainer *explainer, const ctrf_model_t *model,
                         const ctrf_record *record, const ctrf_posterior *posterior,
                         float *contributions) {
    const ctrf_readout *readout = &model->readout;
    size_t topics = model->topics.count, outputs = readout->outputs.size;
    size_t count = record->count.tokens;
    memset(contributions, 0, count * outputs * sizeof *contributions);
    for (size_t i = 0; ctrf_record_tells(record) && i < count; i++) {
        size_t owner = explainer->owners.at[i];
        const float *phi = ctrf_owner_topics(posterior, owner);
        for (size_t output = 0; output < outputs; output++) {
            const float *weights = readout->topic_weights.at + output * readout->rows * topics;
            double sum = 0;
            if (ctrf_is_site(record->tokens[i], model->topics.words))
                sum = set_contribution(model, record, record->sites[owner].set, weights, phi) /
                      record->count.sites;
            else if (!record->count.sites)
                sum = set_contribution(model, record, 0, weights, phi) / (double)count;
            for (size_t row = readout->feature_rows; row < readout->rows; row++)
                sum += token_amount(explainer, i, row - readout->feature_rows) *
                       weigh(weights + row * topics, phi, topics);
            if (ctrf_readout_has_word_weights(readout)) {
                float handed = share_before(record->tokens, i) * pair_amount(explainer, i, output);
                sum += token_amount(explainer, i, output) - handed;
                contributions[(i - (i > 0)) * outputs + output] += handed;
            }
            contributions[i * outputs + output] = (float)sum;
        }
    }
    for (size_t output = 0; ctrf_record_tells(record) && output < outputs; output++)
        spread_common_part(model, record, output, contributions);
}
