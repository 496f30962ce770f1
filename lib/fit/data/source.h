/* Passes over the caller's documents, held or streamed. */
#ifndef CTRF_FIT_DATA_SOURCE_H
#define CTRF_FIT_DATA_SOURCE_H

#include "base/pool.h"
#include "corpus/corpus.h"

typedef struct {
    const ctrf_corpus_t *corpus;
    ctrf_pool *pool;
    ctrf_cluster *cluster;
    size_t skipped; /* documents at the front that a pass does not visit */
    /* Set by a pass: of the documents that it visited and skipped, in any order. */
    uint64_t digest, skipped_digest;
} ctrf_source;

/* Visits documents `first` up to `end` of `batch`; the first is number `number` of those that
 * are not skipped. */
typedef ctrf_status_t (*ctrf_visit_fn)(void *context, const ctrf_corpus_t *batch, size_t first,
                                       size_t end, size_t number, ctrf_error_t *error);

/* No visit crosses a multiple of this, so that work done there falls at the same document however
 * a source cuts its batches. */
enum { CTRF_WINDOW = 8192 };

ctrf_status_t ctrf_source_pass(ctrf_source *source, ctrf_visit_fn visit, void *context,
                               ctrf_error_t *error);

#endif
