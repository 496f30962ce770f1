/* Naming a topic by its words. */
#ifndef CTRF_MODEL_TOPIC_NAMES_H
#define CTRF_MODEL_TOPIC_NAMES_H

#include "corpus/record.h"
#include "model/topics.h"

/* Adds to `names` one for each topic that they lack, such as "shower, bathroom". No two are the
 * same. A topic keeps its name in `earlier`, which may be NULL, while that is made of known words.
 */
ctrf_status_t ctrf_make_topic_names(const ctrf_topics *topics, const ctrf_vocabulary *vocabulary,
                                    const ctrf_strings *earlier, ctrf_strings *names,
                                    ctrf_error_t *error);

#endif
