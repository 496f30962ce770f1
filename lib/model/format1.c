/* Format 1 has its parts in a fixed order, with no tags. An array is a 64-bit count and then its
 * items. What 0.1.0 had as constants in its code becomes data here. */
#include "model/format1.h"

#include <math.h>

enum { OPTION_COUNT = 32, STEM_LETTERS = 5, LARGEST_FEATURE_VALUE = 5 };

static const ctrf_emphasis EMPHASIS = {.opening = 0.8F,
                                       .opening_decay = 0.846F,
                                       .opening_reach = 32,
                                       .closing = 0.25F,
                                       .closing_decay = 0.967F,
                                       .closing_reach = 120,
                                       .typical_sentence = 15,
                                       .before_contrast = 0.6F,
                                       .denial_reach = 4};

static void read_bytes(ctrf_archive *archive, void *to, size_t size) {
    const char *bytes = ctrf_archive_take(archive, size);
    if (bytes)
        ctrf_copy(to, bytes, size);
}
#define READ(archive, value) read_bytes(archive, &(value), sizeof(value))

/* Makes a zeroed item for each of an array's items, which take `saved_size` bytes in the file. */
static void open_array(ctrf_archive *archive, void *slot, size_t *size, size_t *capacity,
                       size_t item_size, size_t saved_size) {
    uint64_t count = 0;
    READ(archive, count);
    if (count > (archive->size - archive->position) / saved_size)
        ctrf_archive_refuse(archive, "a count is larger than the file");
    if (archive->status == CTRF_OK)
        archive->status = ctrf_allocate(slot, count, item_size, archive->error);
    *size = *capacity = archive->status == CTRF_OK ? count : 0;
}
#define OPEN_ARRAY(archive, vector, saved_size)                                                    \
    open_array(archive, &(vector).at, &(vector).size, &(vector).capacity, CTRF_ITEM_SIZE(vector),  \
               saved_size)
#define READ_NUMBERS(archive, vector)                                                              \
    (OPEN_ARRAY(archive, vector, CTRF_ITEM_SIZE(vector)),                                          \
     read_bytes(archive, (vector).at, (vector).size * CTRF_ITEM_SIZE(vector)))

static void read_strings(ctrf_archive *archive, ctrf_strings *strings) {
    uint64_t count = 0;
    READ(archive, count);
    ctrf_archive_take_strings(archive, strings, count, 0);
}

static const char *read_text(ctrf_archive *archive) {
    size_t left = archive->size - archive->position;
    const char *text =
        ctrf_archive_take(archive, strnlen(archive->from + archive->position, left) + 1);
    return text ? text : "";
}

/* Keys and values, then an empty key. */
static void read_options(ctrf_archive *archive, ctrf_options_t *options) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const char *key = read_text(archive), *value = read_text(archive);
        if (archive->status == CTRF_OK)
            archive->status = ctrf_options_restore(options, key, value, archive->error);
    }
    if (*read_text(archive))
        ctrf_archive_refuse(archive, "its options do not end");
}

static void read_vocabulary(ctrf_archive *archive, ctrf_vocabulary *vocabulary) {
    read_strings(archive, &vocabulary->words);
    READ_NUMBERS(archive, vocabulary->frequencies);
    read_strings(archive, &vocabulary->feature_names);
    OPEN_ARRAY(archive, vocabulary->features, 12);
    for (size_t m = 0; m < vocabulary->features.size; m++) {
        READ(archive, vocabulary->features.at[m].kind);
        READ(archive, vocabulary->features.at[m].centre);
        READ(archive, vocabulary->features.at[m].scale);
    }
    vocabulary->largest_value = LARGEST_FEATURE_VALUE;
}

static void read_topics(ctrf_archive *archive, ctrf_topics *topics) {
    READ_NUMBERS(archive, topics->shares);
    READ_NUMBERS(archive, topics->probabilities);
    READ_NUMBERS(archive, topics->means);
    READ_NUMBERS(archive, topics->covariances);
    READ_NUMBERS(archive, topics->precisions);
    READ_NUMBERS(archive, topics->log_determinants);
}

static void read_outputs(ctrf_archive *archive, ctrf_readout *readout) {
    _Static_assert(CTRF_LINK_POINTS == 5 && CTRF_QUANTILES == 201 && CTRF_INTERVAL_BINS == 8,
                   "format 1 has these sizes, so others need a conversion");
    READ(archive, readout->task);
    read_strings(archive, &readout->names);
    OPEN_ARRAY(archive, readout->outputs, 96);
    for (size_t i = 0; i < readout->outputs.size; i++) {
        ctrf_output *output = &readout->outputs.at[i];
        double *fields[] = {&output->mean,      &output->deviation, &output->low,  &output->high,
                            &output->intercept, &output->slope,     &output->shift};
        for (size_t field = 0; field < CTRF_LENGTH(fields); field++)
            READ(archive, *fields[field]);
        READ(archive, output->link);
    }
    OPEN_ARRAY(archive, readout->bins, 808);
    for (size_t i = 0; i < readout->bins.size; i++) {
        READ(archive, readout->bins.at[i].least_score);
        READ(archive, readout->bins.at[i].quantiles);
    }
}

/* Each output's topic weights were rows of features, then of praise and blame. */
static ctrf_status_t part_polarity_weights(ctrf_readout *readout, size_t topics,
                                           ctrf_error_t *error) {
    ctrf_floats *all = &readout->counts.weights;
    size_t kept = readout->counts.features * topics, width = kept + 2 * topics;
    if (all->size != readout->outputs.size * width)
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT,
                         "the model is damaged: its sizes are impossible");
    for (size_t output = 0; output < readout->outputs.size; output++) {
        const float *weights = all->at + output * width;
        CTRF_TRY(CTRF_APPEND(readout->polarity.weights, weights + kept, width - kept, error));
        memmove(all->at + output * kept, weights, kept * sizeof *weights);
    }
    all->size = readout->outputs.size * kept;
    return CTRF_OK;
}

/* The kind of readout followed from the options. */
static void read_weights(ctrf_archive *archive, ctrf_model_t *model) {
    const ctrf_settings *settings = ctrf_model_settings(model);
    ctrf_readout *readout = &model->readout;
    bool regression = readout->task == CTRF_TASK_REGRESSION, supervised = readout->outputs.size;
    bool words = supervised && settings->word_weights;
    bool polarity = regression && settings->learned_polarity && !words;
    readout->log_response = regression && settings->log_response;
    readout->bounded = regression && settings->bounded;
    readout->blocks = (supervised ? 1U << CTRF_BLOCK_COUNTS : 0) |
                      (polarity ? 1U << CTRF_BLOCK_POLARITY : 0) |
                      (words ? 1U << CTRF_BLOCK_WORDS : 0);
    readout->counts.features =
        settings->feature_counts ? (uint32_t)model->vocabulary.features.size : 1;
    readout->terms.emphasis = EMPHASIS;
    model->vocabulary.stem_letters = words ? STEM_LETTERS : 0;

    ctrf_floats *term_rows = polarity ? &readout->polarity.of_terms : &readout->word_rows;
    READ_NUMBERS(archive, readout->counts.weights);
    ctrf_pair_table_take(archive, &readout->terms.pairs);
    READ_NUMBERS(archive, *term_rows);
    READ_NUMBERS(archive, readout->terms.documents);
    if (polarity && archive->status == CTRF_OK)
        archive->status = part_polarity_weights(readout, model->topics.shares.size, archive->error);
}

static void read_figures(ctrf_archive *archive, ctrf_figures_t *figures) {
    enum { NAME_BYTES = 28 };
    OPEN_ARRAY(archive, figures->list, 40);
    for (size_t i = 0; i < figures->list.size; i++) {
        read_bytes(archive, figures->list.at[i].name, NAME_BYTES);
        if (figures->list.at[i].name[NAME_BYTES - 1])
            ctrf_archive_refuse(archive, "a figure's name has no end");
        READ(archive, figures->list.at[i].output);
        READ(archive, figures->list.at[i].value);
    }
}

/* 0 if the figure is absent. */
static double figure(const ctrf_model_t *model, const char *name) {
    return fmin(fmax(ctrf_figures_find(&model->figures, name, -1), 0), 1e15);
}

/* What a warm start needs stood among the figures. */
static void convert_training(ctrf_model_t *model) {
    ctrf_training *training = &model->training;
    training->method =
        figure(model, "maxmargin") == 1 ? CTRF_METHOD_MARGIN : CTRF_METHOD_LIKELIHOOD;
    training->sketch.partial = true;
    training->rounds = (uint64_t)figure(model, "rounds");
    training->documents = (uint64_t)figure(model, "documents");
    training->full_fit_documents = (uint64_t)figure(model, "full_fit_documents");
    training->penalty = (ctrf_penalty){figure(model, "penalty"), figure(model, "penalty_documents"),
                                       figure(model, "penalty_loss")};
}

void ctrf_read_format1(ctrf_archive *archive, ctrf_model_t *model) {
    read_options(archive, model->pipeline.options);
    READ_NUMBERS(archive, model->pipeline.tagger);
    read_vocabulary(archive, &model->vocabulary);
    read_topics(archive, &model->topics);
    read_outputs(archive, &model->readout);
    read_weights(archive, model);
    READ(archive, model->training.digest);
    READ_NUMBERS(archive, model->effects);
    read_figures(archive, &model->figures);
    READ(archive, model->training.stop_reason);
    READ_NUMBERS(archive, model->warning);
    if (archive->position != archive->size)
        ctrf_archive_refuse(archive, "bytes follow its end");
    if (archive->status == CTRF_OK)
        convert_training(model);
}
