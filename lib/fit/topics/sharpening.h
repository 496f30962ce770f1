/* In EM one response is outweighed by a hundred words. So where the response is fed back,
 * sharpening rounds follow, which move the parameters by its pull alone while held-out predictions
 * improve. */
#ifndef CTRF_FIT_TOPICS_SHARPENING_H
#define CTRF_FIT_TOPICS_SHARPENING_H

#include "fit/topics/em.h"

/* Updates `objective`, the held-out one for each word. */
ctrf_status_t ctrf_sharpen(ctrf_em *em, double *objective, ctrf_error_t *error);

#endif
