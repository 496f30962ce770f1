/* A list of named numbers. */
#ifndef CTRF_MODEL_FIGURES_H
#define CTRF_MODEL_FIGURES_H

#include "base/memory.h"

typedef struct {
    char name[28];
    int32_t output;
    double value;
} ctrf_figure;

struct ctrf_figures {
    CTRF_VECTOR(ctrf_figure) list;
};

/* Leaves out a value that is not finite. */
ctrf_status_t ctrf_figures_add(ctrf_figures_t *figures, const char *name, int32_t output,
                               double value, ctrf_error_t *error);

#endif
