/* The model file, which docs/format.md describes. */
#include "base/frame.h"
#include "model/format1.h"
#include "model/topic_names.h"
#include "model/valence.h"
#include "platform/float_mode.h"
#include "readout/blocks.h"

/* Each kept option's key and value, both ending with NUL. */
static void write_options(ctrf_archive *archive, const ctrf_options_t *options) {
    for (size_t row = 0; row < CTRF_OPTION_COUNT; row++) {
        const char *key = ctrf_option_table[row].key, *value = options->given[row];
        if (!ctrf_option_table[row].kept)
            continue;
        ctrf_archive_put(archive, key, strlen(key) + 1);
        ctrf_archive_put(archive, value, strlen(value) + 1);
    }
}

static void read_options(ctrf_archive *archive, const char *text, size_t size,
                         ctrf_options_t *options) {
    const char *end = text + size;
    if (size && end[-1])
        ctrf_archive_refuse(archive, "an option has no end");
    while (archive->status == CTRF_OK && text < end) {
        const char *key = text, *value = key + strlen(key) + 1;
        if (value == end) {
            ctrf_archive_refuse(archive, "an option has no value");
            return;
        }
        text = value + strlen(value) + 1;
        ctrf_status_t status = ctrf_options_restore(options, key, value, archive->error);
        if (status == CTRF_ERROR_ARGUMENT)
            ctrf_archive_refuse_newer(archive, "option", key);
        else
            archive->status = status;
    }
}

static void transfer_options(ctrf_archive *archive, ctrf_options_t *options) {
    ctrf_archive measure = {0};
    if (!archive->from)
        write_options(&measure, options);
    const char *text = ctrf_archive_section(archive, "options", &measure.position);
    if (!archive->from)
        write_options(archive, options);
    else if (text)
        read_options(archive, text, measure.position, options);
}

static void transfer_vocabulary(ctrf_archive *archive, ctrf_vocabulary *vocabulary) {
    ctrf_archive_strings(archive, "words", &vocabulary->words, 0);
    CTRF_ARCHIVE_VECTOR(archive, "words.frequencies", vocabulary->frequencies);
    CTRF_ARCHIVE_VALUE(archive, "words.stem_letters", vocabulary->stem_letters);
    ctrf_archive_strings(archive, "features", &vocabulary->feature_names, 0);
    CTRF_ARCHIVE_MEMBER(archive, "features.kinds", vocabulary->features, kind);
    CTRF_ARCHIVE_MEMBER(archive, "features.centres", vocabulary->features, centre);
    CTRF_ARCHIVE_MEMBER(archive, "features.scales", vocabulary->features, scale);
    CTRF_ARCHIVE_VALUE(archive, "features.largest_value", vocabulary->largest_value);
}

static void transfer_topics(ctrf_archive *archive, ctrf_topics *topics) {
    CTRF_ARCHIVE_VECTOR(archive, "topics.shares", topics->shares);
    CTRF_ARCHIVE_VECTOR(archive, "topics.probabilities", topics->probabilities);
    CTRF_ARCHIVE_VECTOR(archive, "topics.stabilities", topics->stabilities);
    CTRF_ARCHIVE_VECTOR(archive, "topics.means", topics->means);
    CTRF_ARCHIVE_VECTOR(archive, "topics.covariances", topics->covariances);
    CTRF_ARCHIVE_VECTOR(archive, "topics.precisions", topics->precisions);
    CTRF_ARCHIVE_VECTOR(archive, "topics.log_determinants", topics->log_determinants);
    CTRF_ARCHIVE_VECTOR(archive, "named.topics", topics->named.topics);
    CTRF_ARCHIVE_VECTOR(archive, "named.memberships", topics->named.memberships);
    CTRF_ARCHIVE_VALUE(archive, "named.sharpness", topics->named.sharpness);
    CTRF_ARCHIVE_VALUE(archive, "named.taught", topics->named.taught);
}

static void transfer_training(ctrf_archive *archive, ctrf_training *training) {
    CTRF_ARCHIVE_VALUE(archive, "training.method", training->method);
    CTRF_ARCHIVE_VALUE(archive, "training.stop_reason", training->stop_reason);
    CTRF_ARCHIVE_VALUE(archive, "training.rounds", training->rounds);
    CTRF_ARCHIVE_VALUE(archive, "training.documents", training->documents);
    CTRF_ARCHIVE_VALUE(archive, "training.full_fit_documents", training->full_fit_documents);
    CTRF_ARCHIVE_VALUE(archive, "training.digest", training->digest);
    CTRF_ARCHIVE_VALUE(archive, "training.penalty", training->penalty.value);
    CTRF_ARCHIVE_VALUE(archive, "training.penalty_documents", training->penalty.documents);
    CTRF_ARCHIVE_VALUE(archive, "training.penalty_loss", training->penalty.loss);
    CTRF_ARCHIVE_VALUE(archive, "training.copies", training->copies);
    CTRF_ARCHIVE_VALUE(archive, "training.start_hash", training->start_hash);
    CTRF_ARCHIVE_VECTOR(archive, "training.sketch", training->sketch.entries);
    CTRF_ARCHIVE_VALUE(archive, "training.sketch_partial", training->sketch.partial);
}

static void transfer_report(ctrf_archive *archive, ctrf_model_t *model) {
    CTRF_ARCHIVE_MEMBER(archive, "histograms", model->histograms, bins);
    CTRF_ARCHIVE_MEMBER(archive, "histograms.sizes", model->histograms, size);
    CTRF_ARCHIVE_MEMBER(archive, "histograms.coarseness", model->histograms, coarseness);
    CTRF_ARCHIVE_VECTOR(archive, "effects", model->effects);
    CTRF_ARCHIVE_MEMBER(archive, "figures", model->figures.list, name);
    CTRF_ARCHIVE_MEMBER(archive, "figures.outputs", model->figures.list, output);
    CTRF_ARCHIVE_MEMBER(archive, "figures.values", model->figures.list, value);
    CTRF_ARCHIVE_VECTOR(archive, "warning", model->warning);
}

static void transfer_model(ctrf_archive *archive, void *object) {
    ctrf_model_t *model = object;
    transfer_options(archive, model->pipeline.options);
    ctrf_pipeline_transfer(archive, &model->pipeline);
    transfer_vocabulary(archive, &model->vocabulary);
    transfer_topics(archive, &model->topics);
    ctrf_archive_strings(archive, "topics.automatic_names", &model->automatic_names, 0);
    ctrf_readout_transfer(archive, &model->readout);
    ctrf_blocks_transfer(archive, &model->readout);
    transfer_training(archive, &model->training);
    ctrf_edits_transfer(archive, &model->edits);
    /* Last, since no model lacks it: a file that is cut between sections is then refused. */
    transfer_report(archive, model);
}

static const ctrf_file_kind MODEL_FILE = {"\x89"
                                          "CTRF\r\n",
                                          2, "model", transfer_model};

size_t ctrf_model_saved_size(const ctrf_model_t *model) {
    return model ? ctrf_frame_size(&MODEL_FILE, model) : 0;
}

ctrf_status_t ctrf_model_save_memory(const ctrf_model_t *model, void *bytes, size_t capacity,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    CTRF_REQUIRE(bytes, error);
    return ctrf_frame_write(&MODEL_FILE, model, bytes, capacity, error);
}

ctrf_status_t ctrf_model_save(const ctrf_model_t *model, const char *path, ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    CTRF_REQUIRE(path, error);
    return ctrf_frame_save(&MODEL_FILE, model, path, error);
}

/* Builds what the file leaves out. */
static ctrf_status_t open_model(ctrf_model_t *model, ctrf_error_t *error) {
    CTRF_TRY(ctrf_options_complete(model->pipeline.options, error));
    const ctrf_settings *settings = ctrf_model_settings(model);
    model->topics.count = model->topics.shares.size;
    model->topics.words = model->vocabulary.topic_words = model->vocabulary.frequencies.size;
    model->topics.features = model->vocabulary.features.size;
    ctrf_model_lend_to_readout(model);
    CTRF_TRY(ctrf_seeds_parse(&model->seeds, settings, error));
    CTRF_TRY(ctrf_pipeline_open(&model->pipeline, error));
    CTRF_TRY(ctrf_terms_open(&model->readout.terms, &model->vocabulary, &model->pipeline, error));
    CTRF_TRY(ctrf_model_check(model, error));
    CTRF_TRY(ctrf_make_topic_names(&model->topics, &model->vocabulary, NULL,
                                   &model->automatic_names, error));
    CTRF_TRY(ctrf_edits_open(model, error));
    if (model->topics.named.topics.size)
        CTRF_TRY(ctrf_seeds_open_phrases(&model->seeds, &model->vocabulary, error));
    if (!model->readout.terms.valences.size)
        CTRF_TRY(ctrf_derive_valences(model, error));
    return ctrf_topics_derive(&model->topics, ctrf_best_kernel(), model->vocabulary.frequencies.at,
                              (ctrf_background){settings->background, settings->background_power},
                              error);
}

static ctrf_status_t read_model(const void *bytes, size_t size, ctrf_model_t **model,
                                ctrf_error_t *error) {
    ctrf_archive archive;
    uint64_t version;
    CTRF_TRY(ctrf_frame_open(&MODEL_FILE, bytes, size, &archive, &version, error));
    CTRF_TRY(CTRF_NEW(*model, 1, error));
    CTRF_TRY(ctrf_options_create(&(*model)->pipeline.options, error));
    if (version == 1)
        ctrf_read_format1(&archive, *model);
    else
        transfer_model(&archive, *model);
    CTRF_TRY(ctrf_archive_finish(&archive));
    return open_model(*model, error);
}

ctrf_status_t ctrf_model_load_memory(const void *bytes, size_t size, ctrf_model_t **model,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    *model = NULL;
    CTRF_REQUIRE(bytes, error);
    CTRF_OWN_FLOAT_MODE(host);
    ctrf_error_t cause;
    ctrf_status_t status = read_model(bytes, size, model, &cause);
    if (status == CTRF_OK)
        return CTRF_OK;
    ctrf_model_free(*model);
    *model = NULL;
    if (status == CTRF_ERROR_MEMORY || status == CTRF_ERROR_FORMAT || status == CTRF_ERROR_VERSION)
        return CTRF_FAIL(error, status, "%s", cause.message);
    return CTRF_FAIL(error, CTRF_ERROR_FORMAT, "the model is damaged: %s", cause.message);
}

static ctrf_status_t load(const void *bytes, size_t size, void *model, ctrf_error_t *error) {
    return ctrf_model_load_memory(bytes, size, model, error);
}

ctrf_status_t ctrf_model_load(const char *path, ctrf_model_t **model, ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    *model = NULL;
    CTRF_REQUIRE(path, error);
    return ctrf_frame_load(&MODEL_FILE, path, load, model, error);
}
