/* Linear models by dual coordinate descent (Ho and Lin, JMLR 2012; Shalev-Shwartz and Zhang, JMLR
 * 2013). With a prior variance v for each weight, repeated steps over the rows x solve
 *
 *   minimise over w   sum(w^2 / 2v) + cost * sum over rows of loss(w . x)
 *
 * through one dual variable alpha for each row, keeping w = v * sum(alpha x). The margin loss makes
 * this an epsilon-SVR, whose alpha is the paper's alpha - alpha*. */
#ifndef CTRF_MATH_DUAL_H
#define CTRF_MATH_DUAL_H

#include "math/sparse.h"

/* What a row's score should be. */
typedef struct {
    enum {
        CTRF_LOSS_NONE,     /* the row has no target */
        CTRF_LOSS_SQUARED,  /* (score - low)^2 / 2 */
        CTRF_LOSS_LOGISTIC, /* cross-entropy of logistic(score) against the probability `low` */
        CTRF_LOSS_MARGIN    /* the distance from [low, high], either of which may be infinite */
    } loss;
    double low, high;
} ctrf_goal;

/* The best alpha for a row whose score is `base + curvature * alpha`. `guess` speeds the search. */
double ctrf_dual_optimum(ctrf_goal goal, double cost, double base, double curvature, double guess);

/* `factor` times the sparse vector `scaled`, plus `plain`. No term stands twice. */
typedef struct {
    ctrf_cells scaled, plain;
    float factor;
    float squares; /* sum(v x^2) */
} ctrf_row;

/* sum(v x^2) */
float ctrf_cells_squares(ctrf_cells cells, const float *variances);
float ctrf_row_score(const ctrf_row *row, const float *weights);

/* Moves one row's alpha to its optimum. Each of several ranks passes their number as `ranks`, and
 * they average their weights now and then (CoCoA+: Ma et al., ICML 2015). */
void ctrf_dual_step(const ctrf_row *row, ctrf_goal goal, double cost, size_t ranks,
                    const float *variances, float *weights, float *alpha);

#endif
