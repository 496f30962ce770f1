/* In JSON, what belongs to an output stands alone for one response, and is an object with a member
 * for each output if there are several, or classes. */
#ifndef CTRF_COMMAND_OUTPUTS_H
#define CTRF_COMMAND_OUTPUTS_H

#include "output/json.h"

#include <ctrf/ctrf.h>

static inline bool has_named_outputs(const ctrf_model_t *model) {
    return ctrf_model_output_count(model) > 1 || ctrf_model_task(model) == CTRF_TASK_CLASSES;
}

/* For a loop over the outputs that writes one value each. It writes what goes around them, and
 * nothing at all for a model without outputs. */
static inline bool put_each_output(buffer_t *out, const ctrf_model_t *model, const char *key,
                                   size_t output) {
    size_t count = ctrf_model_output_count(model);
    bool named = has_named_outputs(model);
    if (output == 0 && count > 0)
        put_key(out, key);
    if (named && output == 0)
        buffer_char(out, '{');
    if (named && output < count)
        put_key(out, ctrf_model_output_name(model, output));
    if (named && output == count)
        buffer_char(out, '}');
    return output < count;
}

#endif
