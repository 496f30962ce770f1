#include "fit/data/source.h"

typedef struct {
    ctrf_source *source;
    ctrf_visit_fn run;
    void *context;
    ctrf_visit visit;
    uint64_t digest;
    uint32_t documents[CTRF_WINDOW];
    uint64_t groups[CTRF_WINDOW];
} pass;

void ctrf_source_free(ctrf_source *source) {
    ctrf_index_free(&source->digests);
    free(source->exceptions.at);
}

ctrf_status_t ctrf_source_changed(ctrf_error_t *error) {
    return CTRF_FAIL(error, CTRF_ERROR_INPUT, "the source gave other documents on a later pass");
}

static ctrf_exception *exception_for(const ctrf_source *source, uint64_t digest) {
    uint32_t number = ctrf_index_find(&source->digests, digest);
    return number == CTRF_NONE ? NULL : &source->exceptions.at[number];
}

ctrf_status_t ctrf_source_choose(ctrf_source *source, const ctrf_fingerprint *prints,
                                 const ctrf_flags *left_out, const uint64_t *groups,
                                 ctrf_error_t *error) {
    size_t most = 0;
    for (size_t d = 0; d < left_out->size; d++)
        most += left_out->at[d] || groups[d];
    CTRF_TRY(ctrf_index_reset(&source->digests, most, error));
    for (size_t d = 0; d < left_out->size; d++)
        if (left_out->at[d] || groups[d])
            ctrf_index_number(&source->digests, prints[d].digest);
    CTRF_TRY(CTRF_ZEROED(source->exceptions, source->digests.keys.size, error));
    source->chosen = true;
    source->wanted = source->digest = 0;
    for (size_t d = 0; d < left_out->size; d++) {
        source->digest += prints[d].digest;
        source->wanted += !left_out->at[d];
        ctrf_exception *exception = exception_for(source, prints[d].digest);
        if (exception && !left_out->at[d])
            *exception = (ctrf_exception){.wanted = exception->wanted + 1, .group = groups[d]};
    }
    return CTRF_OK;
}

static ctrf_status_t hand_over(pass *p, ctrf_error_t *error) {
    ctrf_visit *visit = &p->visit;
    if (p->source->chosen && visit->number + visit->count > p->source->wanted)
        return ctrf_source_changed(error);
    CTRF_TRY(visit->count ? p->run(p->context, visit, error)
                          : ctrf_pool_report(p->source->pool, error));
    visit->number += visit->count;
    visit->count = 0;
    return CTRF_OK;
}

static ctrf_status_t visit_batch(pass *p, const ctrf_corpus_t *batch, ctrf_error_t *error) {
    const ctrf_source *source = p->source;
    ctrf_visit *visit = &p->visit;
    if (batch->documents.size > CTRF_MAX_DOCUMENTS - visit->offset)
        return CTRF_FAIL(error, CTRF_ERROR_LIMIT, "a fit takes at most %d documents",
                         CTRF_MAX_DOCUMENTS);
    bool hashes = source->chosen && (source->corpus->read || source->exceptions.size);
    visit->batch = batch;
    for (uint32_t d = 0; d < batch->documents.size; d++) {
        uint64_t digest = hashes ? ctrf_corpus_digest(batch, d) : 0;
        ctrf_exception *exception = hashes ? exception_for(source, digest) : NULL;
        p->digest += digest;
        if (exception && exception->visited++ >= exception->wanted)
            continue;
        p->documents[visit->count] = d;
        p->groups[visit->count++] = exception ? exception->group : 0;
        if ((visit->number + visit->count) % CTRF_WINDOW == 0)
            CTRF_TRY(hand_over(p, error));
    }
    CTRF_TRY(hand_over(p, error));
    visit->offset += batch->documents.size;
    return CTRF_OK;
}

static ctrf_status_t stream(pass *p, ctrf_corpus_t *batch, ctrf_error_t *error) {
    const ctrf_source *source = p->source;
    do {
        ctrf_corpus_clear(batch);
        ctrf_float_mode_leave(source->pool->host_mode);
        bool rewound = p->visit.offset || !source->corpus->rewind(source->corpus->user);
        bool read = rewound && !source->corpus->read(source->corpus->user, batch);
        ctrf_float_mode_enter();
        if (!read)
            return CTRF_FAIL(error, CTRF_ERROR_CALLBACK,
                             "the source's %s callback failed at document %zu",
                             rewound ? "read" : "rewind", p->visit.offset);
        CTRF_TRY(visit_batch(p, batch, error));
    } while (batch->documents.size);
    bool same = p->digest == source->digest && p->visit.number == source->wanted;
    return same || !source->chosen ? CTRF_OK : ctrf_source_changed(error);
}

ctrf_status_t ctrf_source_pass(ctrf_source *source, ctrf_visit_fn visit, void *context,
                               ctrf_error_t *error) {
    pass *p;
    CTRF_TRY(CTRF_NEW(p, 1, error));
    p->source = source;
    p->run = visit;
    p->context = context;
    p->visit = (ctrf_visit){.documents = p->documents, .groups = p->groups};
    for (size_t i = 0; i < source->exceptions.size; i++)
        source->exceptions.at[i].visited = 0;
    ctrf_corpus_t *batch = NULL;
    ctrf_status_t status = source->corpus->read ? ctrf_corpus_create(&batch, error)
                                                : visit_batch(p, source->corpus, error);
    if (batch)
        status = stream(p, batch, error);
    ctrf_corpus_free(batch);
    free(p);
    return status;
}
