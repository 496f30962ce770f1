/* What a fit remembers of a document to find its copies, and to know it again on another day. It
 * depends on the document's bytes alone, not on how any model reads them. */
#ifndef CTRF_CORPUS_FINGERPRINT_H
#define CTRF_CORPUS_FINGERPRINT_H

#include "corpus/corpus.h"

enum { CTRF_MINHASH_BINS = 16 };

typedef struct {
    uint64_t text;      /* a hash of the bytes */
    uint64_t digest;    /* of all that the document holds */
    uint32_t responses; /* of its responses or label */
    bool distinctive;   /* too long for two people to write alike by chance */
    bool weightless;    /* its weight is 0, so that a fit leaves it out */
    /* One-permutation MinHash (Li, Owen and Zhang, NIPS 2012) of a distinctive text's runs of
     * letters and digits. Two texts agree in a bin about as often as they share a run. An empty bin
     * is CTRF_NONE. */
    uint32_t minima[CTRF_MINHASH_BINS];
} ctrf_fingerprint;

void ctrf_fingerprint_of(const ctrf_corpus_t *corpus, size_t document, ctrf_fingerprint *print);

/* Its digest alone: a hash of all that it holds, whichever corpus it is in. */
uint64_t ctrf_corpus_digest(const ctrf_corpus_t *corpus, size_t document);

#endif
