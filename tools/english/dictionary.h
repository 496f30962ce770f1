/* The tagger's dictionary, from a treebank's counts and WordNet's parts of speech. */
#ifndef CTRF_ENGLISH_DICTIONARY_H
#define CTRF_ENGLISH_DICTIONARY_H

#include "treebank.h"

/* Words in the order that they claim places, with their WordNet entries (0 for none). */
typedef struct {
    ctrf_strings words;
    ctrf_ids entries;
} word_classes;

/* Lists the treebank's words, then those of the file that list_word_classes.py writes. */
ctrf_status_t word_classes_read(word_classes *classes, const treebank *bank, const char *path,
                                ctrf_error_t *error);

/* Replaces the dictionary, counting all sentences but those from `skip` up to `resume`. */
ctrf_status_t dictionary_build(ctrf_tagger *tagger, const word_classes *classes,
                               const treebank *bank, size_t skip, size_t resume,
                               ctrf_error_t *error);

#endif
