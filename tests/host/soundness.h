/* What holds of every result, whatever the model and the text. The fuzz targets use this too. */
#ifndef CTRF_TESTS_HOST_SOUNDNESS_H
#define CTRF_TESTS_HOST_SOUNDNESS_H

#include <ctrf/ctrf.h>

/* Names the first part of a result that is not finite or not in range; NULL if there is none. */
const char *flaw_in_result(const ctrf_model_t *model, const ctrf_result_t *result);

/* The same of a document's spans, which must lie in order within its `length` bytes. */
const char *flaw_in_spans(const ctrf_result_t *result, size_t document, size_t length);

/* A model file has its format's version and its own size at these offsets, and ends in a checksum.
 */
enum { VERSION_OFFSET = 8, SIZE_OFFSET = 16, FRAME_BYTES = 32 };

/* Repairs the stated size and the checksum of a changed file of at least FRAME_BYTES. */
void reseal(void *file, size_t size);

#endif
