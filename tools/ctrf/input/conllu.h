/* Documents of CoNLL-U. */
#ifndef CTRF_COMMAND_CONLLU_H
#define CTRF_COMMAND_CONLLU_H

#include "input/record.h"
#include "input/source.h"

/* Reads from one "# newdoc" to the next, or one sentence if it has no such comment. Comments like
 * "# rating = 4" become fields. Returns 1, or 0 at the end. */
int conllu_document(source_t *source, record_t *record, ctrf_error_t *error);

#endif
