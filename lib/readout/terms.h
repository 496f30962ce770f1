/* The terms that carry word weights, and how much of each a document has.
 *
 * A term is a word, or a pair of neighbouring stems, each either denied or not. Term 0 stands for
 * all unknown ones, and has no weight. */
#ifndef CTRF_READOUT_TERMS_H
#define CTRF_READOUT_TERMS_H

#include "corpus/record.h"
#include "readout/pair_table.h"

/* How a token's place weighs on its terms. A token's emphasis is the product of
 *   1 + opening * opening_decay ^ (tokens before it), within opening_reach of the text's start;
 *   the same from the text's end;
 *   (typical_sentence / the tokens in its sentence) ^ 1/4;
 *   before_contrast, if a contrast word follows in its sentence. */
typedef struct {
    float opening, opening_decay, closing, closing_decay, typical_sentence, before_contrast;
    uint32_t opening_reach, closing_reach;
    uint32_t denial_reach; /* the tokens that a denying word denies */
} ctrf_emphasis;

/* For new fits. A saved model has its own. */
extern const ctrf_emphasis ctrf_default_emphasis;

bool ctrf_emphasis_is_sound(const ctrf_emphasis *emphasis);

typedef struct {
    ctrf_emphasis emphasis;
    ctrf_ids traits;  /* for each word, then for an unknown one: its stem's number, and flags */
    bool denies_back; /* some words deny those before them */
    ctrf_pair_table pairs;
    ctrf_floats documents; /* how many training documents had each term, if the score reads terms */
    ctrf_floats valences;  /* how much each praises or blames; see model/valence.h */
} ctrf_terms;

void ctrf_terms_free(ctrf_terms *terms);

void ctrf_terms_transfer(ctrf_archive *archive, ctrf_terms *terms);

/* Derives the traits. */
ctrf_status_t ctrf_terms_open(ctrf_terms *terms, const ctrf_vocabulary *vocabulary,
                              const ctrf_pipeline *pipeline, ctrf_error_t *error);

static inline size_t ctrf_word_term(size_t word, bool denied) {
    return 1 + 2 * word + denied;
}

static inline size_t ctrf_first_pair_term(const ctrf_terms *terms) {
    return ctrf_word_term(terms->traits.size - 1, false);
}

static inline size_t ctrf_term_count(const ctrf_terms *terms) {
    return ctrf_first_pair_term(terms) + terms->pairs.keys.size;
}

/* A pair's key with each word's number replaced by its entry in `numbers`; 0 if one is CTRF_NONE.
 */
uint64_t ctrf_renumber_pair(uint64_t key, const ctrf_ids *numbers);

/* One distinct term of a document. */
typedef struct {
    uint32_t term;
    float count, emphasis; /* its occurrences, and the sum of their emphases */
} ctrf_found_term;

/* Repeats count for less and less: at most twice the first occurrence. */
static inline float ctrf_saturation(const ctrf_found_term *found) {
    return 2 / (found->count + 1);
}

/* The term frequency of TF-IDF. */
static inline float ctrf_amount(const ctrf_found_term *found) {
    return found->emphasis * ctrf_saturation(found);
}

/* One over a document's norm, from the sum of its terms' squared scaled amounts. */
static inline float ctrf_term_norm(float squares) {
    const float LEAST_SQUARES = 1e-3F; /* for a document with no known term */
    return 1 / __builtin_sqrtf(squares + LEAST_SQUARES);
}

/* Reusable. All zeros is empty. */
typedef struct {
    /* For each token. */
    ctrf_floats emphases;
    ctrf_ids words, pairs;      /* its terms and, once counted, their places in `found` */
    CTRF_VECTOR(uint64_t) keys; /* of the pair that ends with it; 0 if there is none */

    CTRF_VECTOR(ctrf_found_term) found; /* the words, then the pairs; the first is term 0 */
    size_t found_words;
    ctrf_ids turns;  /* the tokens that open a sentence, deny or contrast */
    ctrf_ids firsts; /* for each term of the document, its first token; stale for other terms */
    ctrf_ids places; /* for each token that is the first of its term, the term's place in `found` */
} ctrf_reading;

void ctrf_reading_free(ctrf_reading *reading);

/* Fills `words`, `keys` and `turns` alone. */
ctrf_status_t ctrf_read_keys(ctrf_reading *reading, const ctrf_terms *terms,
                             const ctrf_record *record, ctrf_error_t *error);

ctrf_status_t ctrf_read_terms(ctrf_reading *reading, const ctrf_terms *terms,
                              const ctrf_record *record, ctrf_error_t *error);

#endif
