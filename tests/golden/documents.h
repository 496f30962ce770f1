/* The documents that golden models are asked about. Saved answers depend on every detail here, so a
 * new kind of document needs a new form. */
#ifndef CTRF_TESTS_GOLDEN_DOCUMENTS_H
#define CTRF_TESTS_GOLDEN_DOCUMENTS_H

#include "support/shortcuts.h"

typedef enum {
    GOLDEN_TEXT,
    GOLDEN_FEATURES, /* text with the features "price", "city=NAME" and "verified=True" or False */
    GOLDEN_TOKENS,   /* parted at spaces, with the token feature "long" and the link "short" */
    GOLDEN_COUNTS    /* the same words as a bag */
} golden_form;

/* The form named "text", "features", "tokens" or "counts". */
golden_form golden_form_named(const char *name);

/* `number` chooses the document features. */
void add_golden_document(ctrf_corpus_t *corpus, golden_form form, const char *text, size_t number);

/* A document for each line of a file. */
ctrf_corpus_t *golden_documents(const char *path, golden_form form);

#endif
