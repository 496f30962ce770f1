#include "readout/block.h"

ctrf_status_t ctrf_allocate_term_rows(ctrf_floats *rows, size_t terms, size_t width,
                                      const ctrf_floats *old, const ctrf_ids *origins,
                                      ctrf_error_t *error) {
    CTRF_TRY(CTRF_ZEROED(*rows, terms * width, error));
    for (size_t term = 0; old && term < origins->size; term++)
        for (size_t i = 0; i < width; i++)
            rows->at[term * width + i] = old->at[origins->at[term] * width + i];
    return CTRF_OK;
}
