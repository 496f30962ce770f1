/* Tagged and chunked sentences, read from CoNLL-U. */
#ifndef CTRF_ENGLISH_TREEBANK_H
#define CTRF_ENGLISH_TREEBANK_H

#include "text/tagger.h"

typedef struct {
    ctrf_tokens tokens;
    ctrf_flags tags, links; /* one of each for a token */
} tagged_sentence;

typedef CTRF_VECTOR(tagged_sentence) treebank;

/* Appends the sentences of a file, gzipped or not. Phrases are derived from the dependencies.
 * With `add_hyphenated`, a sentence with "well - kept" also comes as the tokeniser gives it. */
ctrf_status_t treebank_read(treebank *bank, const char *path, bool add_hyphenated,
                            ctrf_error_t *error);
void treebank_free(treebank *bank);

/* Adds a word to the end of a sentence. */
ctrf_status_t sentence_add(tagged_sentence *sentence, const char *word, ctrf_tag tag, bool linked,
                           ctrf_error_t *error);
void sentence_free(tagged_sentence *sentence);

/* Shares of the tokens that a tagger gets right. */
typedef struct {
    double classes, tags, links;
} treebank_scores;

ctrf_status_t treebank_score(const treebank *bank, const ctrf_tagger *tagger,
                             treebank_scores *scores, ctrf_error_t *error);

/* Room for one sentence and its margins. */
typedef CTRF_VECTOR(ctrf_tagged) tagged_buffer;

/* Describes the sentence at `buffer->at + CTRF_MARGIN`. */
ctrf_status_t sentence_describe(const tagged_sentence *sentence, const ctrf_tagger *tagger,
                                tagged_buffer *buffer, ctrf_error_t *error);

#endif
