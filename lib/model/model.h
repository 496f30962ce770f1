/* A fitted model. */
#ifndef CTRF_MODEL_MODEL_H
#define CTRF_MODEL_MODEL_H

#include "model/edits.h"
#include "model/figures.h"
#include "model/histogram.h"
#include "model/seeds.h"
#include "model/sketch.h"
#include "model/topics.h"
#include "readout/readout.h"

enum { CTRF_METHOD_LIKELIHOOD, CTRF_METHOD_MARGIN };

/* The readout's penalty; all zeros if there is none. */
typedef struct {
    double value;
    double documents, loss; /* that it was chosen on, and held out there */
} ctrf_penalty;

/* What a later fit needs to know of this one. Users see some of it again among the figures. */
typedef struct {
    int32_t method, stop_reason;
    uint64_t rounds;
    uint64_t documents, full_fit_documents; /* without copies; 0 in a checkpoint */
    uint64_t copies;
    uint64_t digest;     /* of the documents and copies; in a checkpoint, a hash of its fit */
    uint64_t start_hash; /* in a checkpoint, of the model that its fit started from */
    ctrf_sketch sketch;
    ctrf_penalty penalty;
} ctrf_training;

struct ctrf_model {
    ctrf_pipeline pipeline;
    ctrf_seeds seeds;
    ctrf_vocabulary vocabulary;
    ctrf_topics topics;
    ctrf_strings automatic_names; /* of the topics */
    ctrf_readout readout;

    ctrf_edits edits;
    ctrf_training training;
    CTRF_VECTOR(ctrf_histogram) histograms; /* one for each output, or none */
    ctrf_floats effects;                    /* outputs by K */
    ctrf_figures_t figures;
    ctrf_bytes warning; /* with its NUL */
};

static inline const ctrf_settings *ctrf_model_settings(const ctrf_model_t *model) {
    return &model->pipeline.options->settings;
}

/* The number among the seeds' names of a topic's name, or CTRF_NONE. In a model of 0.1.0 the names
 * are those of the first topics. */
static inline uint32_t ctrf_model_seed_name(const ctrf_model_t *model, size_t topic) {
    if (model->topics.named.topics.size)
        return ctrf_name_of_topic(&model->topics.named, topic);
    return topic < ctrf_strings_size(&model->seeds.names) ? (uint32_t)topic : CTRF_NONE;
}

/* Shows the readout the vocabulary and the topics, once those are final. */
void ctrf_model_lend_to_readout(ctrf_model_t *model);

/* Refuses a model, read from a file, whose parts cannot have come from a fit. */
ctrf_status_t ctrf_model_check(const ctrf_model_t *model, ctrf_error_t *error);

#endif
