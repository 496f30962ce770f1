/* Models that release 0.1.0 saved. */
#ifndef CTRF_MODEL_FORMAT1_H
#define CTRF_MODEL_FORMAT1_H

#include "model/model.h"

/* Reads what stands inside the frame, and converts it to what a format 2 file would hold. */
void ctrf_read_format1(ctrf_archive *archive, ctrf_model_t *model);

#endif
