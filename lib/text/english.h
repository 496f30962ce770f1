/* The paper's English features: part of speech, polarity, denial and phrase links. */
#ifndef CTRF_TEXT_ENGLISH_H
#define CTRF_TEXT_ENGLISH_H

#include "text/tokens.h"

/* Bit numbers in a token's mark. A link bit joins the token to the next one. */
enum {
    CTRF_ENGLISH_ADJECTIVE,
    CTRF_ENGLISH_NOUN,
    CTRF_ENGLISH_ADVERB,
    CTRF_ENGLISH_VERB,
    CTRF_ENGLISH_POSITIVE, /* these four: any word that is not an adjective */
    CTRF_ENGLISH_NEGATIVE,
    CTRF_ENGLISH_DENIED_POSITIVE,
    CTRF_ENGLISH_DENIED_NEGATIVE,
    CTRF_ENGLISH_POSITIVE_ADJECTIVE,
    CTRF_ENGLISH_NEGATIVE_ADJECTIVE,
    CTRF_ENGLISH_DENIED_POSITIVE_ADJECTIVE,
    CTRF_ENGLISH_DENIED_NEGATIVE_ADJECTIVE,
    CTRF_ENGLISH_FIRST_LINK,
    CTRF_ENGLISH_PHRASE = CTRF_ENGLISH_FIRST_LINK, /* both in one noun or verb phrase */
    CTRF_ENGLISH_CONJUNCTION, /* on every link from the word before "and" or "or" into the next */
    CTRF_ENGLISH_FEATURES
};

extern const char *const ctrf_english_feature_names[CTRF_ENGLISH_FEATURES];

/* The built-in tables. A model stores the ones it was fitted with. */
const void *ctrf_builtin_tagger(size_t *size);
const char *ctrf_builtin_polarity(void);

typedef struct ctrf_english ctrf_english;

/* `tagger` must outlive the annotator, and is checked, since it may come from a damaged file
 * (CTRF_ERROR_FORMAT). `polarity` has a word and a signed number on each line; a bad line is
 * CTRF_ERROR_ARGUMENT. `denying` is a word list. */
ctrf_status_t ctrf_english_create(const void *tagger, size_t tagger_size, const char *polarity,
                                  const char *denying, ctrf_text_rules rules,
                                  ctrf_english **english, ctrf_error_t *error);
void ctrf_english_free(ctrf_english *english);

/* Sets one mark for each case-folded token. `marks` may grow past that, as scratch. */
ctrf_status_t ctrf_english_annotate(const ctrf_english *english, const ctrf_tokens *tokens,
                                    ctrf_ids *marks, ctrf_error_t *error);

#endif
