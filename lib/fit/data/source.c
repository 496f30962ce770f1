#include "fit/data/source.h"

static ctrf_status_t visit_batch(ctrf_source *source, const ctrf_corpus_t *batch, size_t *number,
                                 ctrf_visit_fn visit, void *context, ctrf_error_t *error) {
    for (size_t i = 0; i < batch->documents.size; i++)
        *(*number + i < source->skipped ? &source->skipped_digest : &source->digest) +=
            ctrf_corpus_digest(batch, i);
    if (batch->documents.size > CTRF_MAX_DOCUMENTS - *number)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "a fit takes at most %d documents",
                         CTRF_MAX_DOCUMENTS);
    size_t first =
        CTRF_MIN(batch->documents.size, source->skipped - CTRF_MIN(*number, source->skipped));
    for (*number += first; first < batch->documents.size;) {
        size_t place = *number - source->skipped;
        size_t count = CTRF_MIN(batch->documents.size - first, CTRF_WINDOW - place % CTRF_WINDOW);
        CTRF_TRY(visit(context, batch, first, first + count, place, error));
        first += count;
        *number += count;
    }
    return CTRF_OK;
}

static ctrf_status_t stream(ctrf_source *source, ctrf_corpus_t *batch, ctrf_visit_fn visit,
                            void *context, ctrf_error_t *error) {
    for (size_t number = 0;;) {
        ctrf_corpus_clear(batch);
        ctrf_float_mode_leave(source->pool->host_mode);
        bool rewound = number || !source->corpus->rewind(source->corpus->user);
        bool read = rewound && !source->corpus->read(source->corpus->user, batch);
        ctrf_float_mode_enter();
        if (!read)
            return CTRF_FAIL(error, CTRF_ERROR_CALLBACK,
                             "the source's %s callback failed at document %zu",
                             rewound ? "read" : "rewind", number);
        if (!batch->documents.size)
            return CTRF_OK;
        CTRF_TRY(visit_batch(source, batch, &number, visit, context, error));
    }
}

ctrf_status_t ctrf_source_pass(ctrf_source *source, ctrf_visit_fn visit, void *context,
                               ctrf_error_t *error) {
    source->digest = source->skipped_digest = 0;
    if (!source->corpus->read)
        return visit_batch(source, source->corpus, &(size_t){0}, visit, context, error);
    ctrf_corpus_t *batch;
    CTRF_TRY(ctrf_corpus_create(&batch, error));
    ctrf_status_t status = stream(source, batch, visit, context, error);
    ctrf_corpus_free(batch);
    return status;
}
