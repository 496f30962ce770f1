/* Stacking (Wolpert, 1992): each source's weights join the solver's own with the factor that does
 * best on the held-out documents. A source that does not clearly help there is left out. The score
 * stays linear in the terms, so scoring costs no more. */
#ifndef CTRF_FIT_READOUT_STACKING_H
#define CTRF_FIT_READOUT_STACKING_H

#include "fit/readout/penalty.h"
#include "fit/readout/sources.h"

/* Changes the search's best weights and their trial alike, and reports each source's share.
 * `parameters` gets the number of factors that were kept, for each response. */
ctrf_status_t ctrf_stack(ctrf_penalty_search *search, const ctrf_sources *sources,
                         double *parameters, ctrf_figures_t *figures, ctrf_error_t *error);

#endif
