/* The HTML tags that review text carries. */
#ifndef CTRF_TEXT_MARKUP_H
#define CTRF_TEXT_MARKUP_H

#include "text/rules.h"

/* The ends that the rest of a text is known to lack, so that none is searched for twice. */
typedef struct {
    bool script, style, comment;
} ctrf_unclosed;

/* The end of the tag whose '<' stands just before `at`, or NULL if there is none. A script, style
 * or comment counts as one tag with its body. `unclosed` starts as zeros for each text. */
const char *ctrf_read_tag(const char *at, ctrf_input in, ctrf_unclosed *unclosed,
                          bool *breaks_line);

#endif
