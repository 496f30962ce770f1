/* The few words of a mention that say most, such as "food was cold". */
#ifndef CTRF_INFER_PHRASE_H
#define CTRF_INFER_PHRASE_H

#include "infer/sentiment.h"
#include "infer/spans.h"

typedef struct {
    uint32_t start, end; /* in bytes */
    /* The same for the same topic words and denial, in any order: "cold food". 0 if there is no
     * phrase. */
    uint32_t key;
    uint32_t quote_start; /* of the mention, past a "but" that ties it to the clause before */
    float quality;        /* from 0 to 1: of the whole mention, as a quote on its topic */
} ctrf_phrase;

/* What the phrases of one document are found in. */
typedef struct {
    const ctrf_model_t *model;
    const ctrf_tokens *tokens;
    const ctrf_record *record;
    const ctrf_sentiment_reader *reader;
} ctrf_phrase_source;

typedef CTRF_VECTOR(ctrf_phrase) ctrf_phrase_list;

/* Writes the phrase of each of the finder's spans, from place `first` of the list on. */
ctrf_status_t ctrf_find_phrases(ctrf_phrase_list *phrases, size_t first,
                                const ctrf_phrase_source *source, const ctrf_span_finder *finder,
                                const int32_t *polarities, ctrf_error_t *error);

/* From 0 to 1: how well a passage serves as an example of a topic that it is so surely on. */
float ctrf_example_quality(float confidence, size_t tokens);

/* A passage's contribution, on a scale that is the same in documents of any length. */
float ctrf_example_weight(float contribution, size_t document_length);

#endif
