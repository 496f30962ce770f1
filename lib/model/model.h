/* A fitted model. */
#ifndef CTRF_MODEL_MODEL_H
#define CTRF_MODEL_MODEL_H

#include "model/figures.h"
#include "model/seeds.h"
#include "model/topics.h"
#include "readout/readout.h"

struct ctrf_model {
    ctrf_pipeline pipeline;
    ctrf_seeds seeds;
    ctrf_vocabulary vocabulary;
    ctrf_topics topics;
    ctrf_readout readout;

    uint64_t digest;     /* of the training documents, by which an update knows them again */
    ctrf_floats effects; /* outputs by K */
    ctrf_figures_t figures;
    int32_t stop_reason;
    ctrf_bytes warning; /* with its NUL */
};

static inline const ctrf_settings *ctrf_model_settings(const ctrf_model_t *model) {
    return &model->pipeline.options->settings;
}

/* Builds the topics' tables for the best kernel. */
ctrf_status_t ctrf_model_derive_topics(const ctrf_model_t *model, ctrf_topics *topics,
                                       ctrf_error_t *error);

/* Refuses a model, read from a file, whose parts cannot have come from a fit. */
ctrf_status_t ctrf_model_check(const ctrf_model_t *model, ctrf_error_t *error);

#endif
