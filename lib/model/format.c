/* The model file, which docs/format.md describes. */
#include "base/files.h"
#include "model/archive.h"
#include "model/model.h"
#include "platform/float_mode.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FORMAT_VERSION = 1 };

/* This frame and the closing checksum are the same in every version. */
typedef struct {
    char magic[8];
    uint64_t version, size;
} header;

static const header EXPECTED = {"\x89"
                                "CTRF\r\n",
                                FORMAT_VERSION, 0};

_Static_assert(sizeof(ctrf_feature) == 12 && sizeof(ctrf_output) == 96 &&
                   sizeof(ctrf_error_bin) == 808 && sizeof(ctrf_figure) == 40,
               "these are written as they are, so a change needs a new format version");

/* Reading: steps over a string that ends with NUL. */
static const char *read_text(ctrf_archive *archive) {
    const char *text = archive->from + archive->position;
    const char *end = memchr(text, '\0', archive->size - archive->position);
    if (end)
        archive->position += (size_t)(end - text) + 1;
    else
        ctrf_archive_refuse(archive, "it ends too early");
    return end ? text : "";
}

/* Each kept option's key and value, in the order of the table, then an empty key. */
static void transfer_options(ctrf_archive *archive, ctrf_options_t *options) {
    for (size_t row = 0; row <= CTRF_OPTION_COUNT && archive->status == CTRF_OK; row++) {
        if (row < CTRF_OPTION_COUNT && !ctrf_option_table[row].kept)
            continue;
        const char *key = row < CTRF_OPTION_COUNT ? ctrf_option_table[row].key : "";
        if (!archive->from) {
            ctrf_archive_bytes(archive, (char *)key, strlen(key) + 1);
            if (*key)
                ctrf_archive_bytes(archive, options->given[row], strlen(options->given[row]) + 1);
        } else if (strcmp(read_text(archive), key) != 0) {
            ctrf_archive_refuse(archive, "an option is missing or unknown");
        } else if (*key) {
            const char *value = read_text(archive);
            if (archive->status == CTRF_OK)
                archive->status = ctrf_options_set(options, key, value, archive->error);
        }
    }
}

static void transfer_model(ctrf_archive *archive, ctrf_model_t *model) {
    transfer_options(archive, model->pipeline.options);
    CTRF_ARCHIVE_VECTOR(archive, model->pipeline.tagger);

    ctrf_archive_strings(archive, &model->vocabulary.words, 0);
    CTRF_ARCHIVE_VECTOR(archive, model->vocabulary.frequencies);
    ctrf_archive_strings(archive, &model->vocabulary.feature_names, 0);
    CTRF_ARCHIVE_VECTOR(archive, model->vocabulary.features);

    CTRF_ARCHIVE_VECTOR(archive, model->topics.shares);
    CTRF_ARCHIVE_VECTOR(archive, model->topics.probabilities);
    CTRF_ARCHIVE_VECTOR(archive, model->topics.means);
    CTRF_ARCHIVE_VECTOR(archive, model->topics.covariances);
    CTRF_ARCHIVE_VECTOR(archive, model->topics.precisions);
    CTRF_ARCHIVE_VECTOR(archive, model->topics.log_determinants);

    CTRF_ARCHIVE_VALUE(archive, model->readout.task);
    ctrf_archive_strings(archive, &model->readout.names, 0);
    CTRF_ARCHIVE_VECTOR(archive, model->readout.outputs);
    CTRF_ARCHIVE_VECTOR(archive, model->readout.bins);
    CTRF_ARCHIVE_VECTOR(archive, model->readout.topic_weights);
    ctrf_archive_strings(archive, &model->readout.terms.pairs, CTRF_PAIR_BYTES);
    CTRF_ARCHIVE_VECTOR(archive, model->readout.term_rows);
    CTRF_ARCHIVE_VECTOR(archive, model->readout.term_documents);

    CTRF_ARCHIVE_VALUE(archive, model->digest);
    CTRF_ARCHIVE_VECTOR(archive, model->effects);
    CTRF_ARCHIVE_VECTOR(archive, model->figures.list);
    CTRF_ARCHIVE_VALUE(archive, model->stop_reason);
    CTRF_ARCHIVE_VECTOR(archive, model->warning);
}

size_t ctrf_model_saved_size(const ctrf_model_t *model) {
    if (!model)
        return 0;
    ctrf_archive archive = {.position = sizeof(header)};
    transfer_model(&archive, (ctrf_model_t *)model);
    return archive.position + sizeof(uint64_t);
}

ctrf_status_t ctrf_model_save_memory(const ctrf_model_t *model, void *bytes, size_t capacity,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    CTRF_REQUIRE(bytes, error);
    header frame = EXPECTED;
    frame.size = ctrf_model_saved_size(model);
    if (capacity < frame.size)
        return CTRF_FAIL(error, CTRF_ERROR_ARGUMENT, "the model needs %zu bytes, not %zu",
                         (size_t)frame.size, capacity);
    ctrf_archive archive = {.to = bytes};
    CTRF_ARCHIVE_VALUE(&archive, frame);
    transfer_model(&archive, (ctrf_model_t *)model);
    uint64_t checksum = XXH3_64bits(bytes, archive.position);
    CTRF_ARCHIVE_VALUE(&archive, checksum);
    return CTRF_OK;
}

ctrf_status_t ctrf_model_save(const ctrf_model_t *model, const char *path, ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    CTRF_REQUIRE(path, error);
    size_t size = ctrf_model_saved_size(model);
    char *bytes;
    CTRF_TRY(CTRF_NEW(bytes, size, error));
    ctrf_status_t status = ctrf_model_save_memory(model, bytes, size, error);
    if (status == CTRF_OK)
        status = ctrf_replace_file(path, bytes, size, error);
    free(bytes);
    return status;
}

/* `bytes` holds at least the header if `size` is large enough for one. */
static ctrf_status_t check_frame(const void *bytes, size_t size, header *frame,
                                 ctrf_error_t *error) {
    *frame = (header){0};
    ctrf_copy(frame, bytes, CTRF_MIN(size, sizeof *frame));
    if (memcmp(frame->magic, EXPECTED.magic, sizeof frame->magic) != 0)
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT, "this is not a ctrf model");
    if (frame->size != size || size < sizeof *frame + sizeof(uint64_t))
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT,
                         "the model is cut short or damaged: it has %zu bytes and states %llu",
                         size, (unsigned long long)frame->size);
    return CTRF_OK;
}

/* Builds what the file leaves out. */
static ctrf_status_t open_model(ctrf_model_t *model, ctrf_error_t *error) {
    const ctrf_settings *settings = ctrf_model_settings(model);
    model->topics.count = model->topics.shares.size;
    model->topics.words = model->vocabulary.topic_words = model->vocabulary.frequencies.size;
    model->topics.features = model->vocabulary.features.size;
    ctrf_readout_shape(&model->readout, settings, model->topics.features);
    model->vocabulary.stems = ctrf_readout_has_word_weights(&model->readout);
    CTRF_TRY(ctrf_seeds_parse(&model->seeds, settings, error));
    CTRF_TRY(ctrf_pipeline_open(&model->pipeline, error));
    CTRF_TRY(ctrf_terms_open(&model->readout.terms, &model->vocabulary, &model->pipeline, error));
    CTRF_TRY(ctrf_model_check(model, error));
    return ctrf_model_derive_topics(model, &model->topics, error);
}

static ctrf_status_t read_model(const char *bytes, size_t size, ctrf_model_t *model,
                                ctrf_error_t *error) {
    CTRF_TRY(ctrf_options_create(&model->pipeline.options, error));
    ctrf_archive archive = {
        .from = bytes, .position = sizeof(header), .size = size, .error = error};
    transfer_model(&archive, model);
    if (archive.position != size)
        ctrf_archive_refuse(&archive, "bytes follow its end");
    CTRF_TRY(archive.status);
    return open_model(model, error);
}

ctrf_status_t ctrf_model_load_memory(const void *bytes, size_t size, ctrf_model_t **model,
                                     ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    *model = NULL;
    CTRF_REQUIRE(bytes, error);
    CTRF_OWN_FLOAT_MODE(host);
    header frame;
    CTRF_TRY(check_frame(bytes, size, &frame, error));
    uint64_t checksum;
    size -= sizeof checksum;
    memcpy(&checksum, (const char *)bytes + size, sizeof checksum);
    if (checksum != XXH3_64bits(bytes, size) || frame.version == 0)
        return CTRF_FAIL(error, CTRF_ERROR_FORMAT, "the model is damaged: its checksum is wrong");
    if (frame.version > FORMAT_VERSION)
        return CTRF_FAIL(
            error, CTRF_ERROR_VERSION,
            "the model has format %llu, and ctrf %s reads up to format %d: upgrade ctrf",
            (unsigned long long)frame.version, CTRF_VERSION, FORMAT_VERSION);

    CTRF_TRY(CTRF_NEW(*model, 1, error));
    ctrf_error_t cause;
    ctrf_status_t status = read_model(bytes, size, *model, &cause);
    if (status == CTRF_OK)
        return CTRF_OK;
    ctrf_model_free(*model);
    *model = NULL;
    if (status == CTRF_ERROR_MEMORY || status == CTRF_ERROR_FORMAT)
        return CTRF_FAIL(error, status, "%s", cause.message);
    return CTRF_FAIL(error, CTRF_ERROR_FORMAT, "the model is damaged: %s", cause.message);
}

/* Looks at the header first, so that a huge file of another kind is refused at once. */
static ctrf_status_t read_file(int file, const char *path, ctrf_bytes *bytes, ctrf_error_t *error) {
    struct stat about;
    header first, frame;
    if (fstat(file, &about) != 0)
        return CTRF_FAIL_IO(error, "read", path);
    if (!S_ISREG(about.st_mode))
        return CTRF_FAIL(error, CTRF_ERROR_IO, "cannot read '%.300s': not a regular file", path);
    size_t size = (size_t)about.st_size;
    if (!ctrf_read_at(file, &first, CTRF_MIN(size, sizeof first), 0))
        return CTRF_FAIL_IO(error, "read", path);
    CTRF_TRY(check_frame(&first, size, &frame, error));
    CTRF_TRY(CTRF_RESIZE(*bytes, size, error));
    return ctrf_read_at(file, bytes->at, size, 0) ? CTRF_OK : CTRF_FAIL_IO(error, "read", path);
}

ctrf_status_t ctrf_model_load(const char *path, ctrf_model_t **model, ctrf_error_t *error) {
    CTRF_REQUIRE(model, error);
    *model = NULL;
    CTRF_REQUIRE(path, error);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not block */
    if (file < 0)
        return CTRF_FAIL_IO(error, "open", path);
    ctrf_bytes bytes = {0};
    ctrf_error_t cause;
    ctrf_status_t status = read_file(file, path, &bytes, &cause);
    close(file);
    if (status == CTRF_OK)
        status = ctrf_model_load_memory(bytes.at, bytes.size, model, &cause);
    free(bytes.at);
    if (status == CTRF_ERROR_IO)
        return CTRF_FAIL(error, status, "%s", cause.message);
    return status == CTRF_OK ? CTRF_OK
                             : CTRF_FAIL(error, status, "%.300s: %s", path, cause.message);
}
