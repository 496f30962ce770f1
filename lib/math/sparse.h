/* Sparse vectors. */
#ifndef CTRF_MATH_SPARSE_H
#define CTRF_MATH_SPARSE_H

#include "base/memory.h"

typedef struct {
    uint32_t term;
    float value;
} ctrf_cell;

typedef struct {
    const ctrf_cell *at;
    size_t size;
} ctrf_cells;

typedef CTRF_VECTOR(ctrf_cell) ctrf_cell_list;

#endif
