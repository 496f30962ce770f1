/* Where sentences end. The tokeniser carries a boundary from each token to the next. */
#ifndef CTRF_TEXT_SENTENCES_H
#define CTRF_TEXT_SENTENCES_H

#include "text/characters.h"
#include "text/tokens.h"

/* From the weakest to the strongest. */
typedef enum {
    CTRF_BOUNDARY_NONE,
    CTRF_BOUNDARY_IF_OPENER,  /* after "Mr." or an initial: ends before "The", not before "Smith" */
    CTRF_BOUNDARY_IF_CAPITAL, /* after "etc." */
    CTRF_BOUNDARY_STOP,       /* ends once closing quotes and brackets have passed */
    CTRF_BOUNDARY_BREAK       /* ends here */
} ctrf_boundary;

/* Marks the last token if it opens a sentence, and returns the boundary after it. */
ctrf_boundary ctrf_place_token(ctrf_tokens *tokens, const char *text, ctrf_input in,
                               ctrf_boundary before);

/* The boundary that a full stop makes after `word`. */
ctrf_boundary ctrf_boundary_of_stop(const ctrf_tokens *tokens, const ctrf_token *word,
                                    bool touches);

/* The boundary after a run of unspaced script, which starts at `start` with `first`. */
ctrf_boundary ctrf_boundary_of_run(ctrf_char first, const char *start, const char *end,
                                   ctrf_input in);

/* Whether a token is a comma, semicolon or colon, in any script. */
bool ctrf_is_pause(const char *word, size_t length);

/* Whether a single line break, between a line that is not empty and `next`, ends a sentence. */
bool ctrf_line_ends_sentence(const char *line, const char *line_end, const char *next,
                             ctrf_input in);

#endif
