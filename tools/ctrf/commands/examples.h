/* The file of --examples: JSON Lines with a "text" and its "aspects". */
#ifndef CTRF_COMMAND_EXAMPLES_H
#define CTRF_COMMAND_EXAMPLES_H

#include <ctrf/ctrf.h>

int read_examples(const char *path, ctrf_options_t *options, ctrf_error_t *error);

#endif
