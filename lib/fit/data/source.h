/* Passes over the caller's documents, held or streamed. */
#ifndef CTRF_FIT_DATA_SOURCE_H
#define CTRF_FIT_DATA_SOURCE_H

#include "base/index.h"
#include "base/pool.h"
#include "corpus/fingerprint.h"

/* How passes treat the documents with one digest. Going by digests, not places, lets a stream give
 * its documents in another order each time. */
typedef struct {
    uint32_t wanted, visited; /* how many of them to visit, and how many this pass has */
    uint64_t group;
} ctrf_exception;

/* Set the first three, and zero the rest. */
typedef struct {
    const ctrf_corpus_t *corpus;
    ctrf_pool *pool;
    ctrf_cluster *cluster;

    /* Once documents are chosen. Those with no exception are visited, and are in no group. */
    bool chosen;
    size_t wanted;   /* their number */
    uint64_t digest; /* of all documents, in any order */
    ctrf_index digests;
    CTRF_VECTOR(ctrf_exception) exceptions;
} ctrf_source;

void ctrf_source_free(ctrf_source *source);

/* The next few chosen documents. */
typedef struct {
    const ctrf_corpus_t *batch;
    size_t count;
    const uint32_t *documents; /* their places in the batch */
    const uint64_t *groups;    /* equal for documents that must be held out together; or 0 */
    size_t number;             /* of the first, among those that are chosen */
    size_t offset;             /* the caller's number for the batch's document 0 */
} ctrf_visit;

typedef ctrf_status_t (*ctrf_visit_fn)(void *context, const ctrf_visit *visit, ctrf_error_t *error);

/* Names the visit's document `i` in an error. */
static inline ctrf_status_t ctrf_in_visit(ctrf_status_t status, const ctrf_visit *visit, size_t i,
                                          ctrf_error_t *error) {
    return ctrf_in_document(status, visit->offset + visit->documents[i], error);
}

/* No visit crosses a multiple of this, so that work done there falls at the same document however
 * a source cuts its batches. */
enum { CTRF_WINDOW = 8192 };

/* Visits all documents, or once some are chosen, those. Then it also fails if a stream gives other
 * documents than it did before. */
ctrf_status_t ctrf_source_pass(ctrf_source *source, ctrf_visit_fn visit, void *context,
                               ctrf_error_t *error);

/* The failure of such a stream. */
ctrf_status_t ctrf_source_changed(ctrf_error_t *error);

/* Each array has an item for each of the source's documents. */
ctrf_status_t ctrf_source_choose(ctrf_source *source, const ctrf_fingerprint *prints,
                                 const ctrf_flags *left_out, const uint64_t *groups,
                                 ctrf_error_t *error);

#endif
